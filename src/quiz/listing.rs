//! A program's source as the quiz displays it, without the directives that reveal the answer.

use std::ops::Range;

use crate::dsl::syntax::Directives;
use crate::dsl::syntax::tokens::{TokenKind, Tokens};

/// The width of the source pane on a terminal of 80 columns.
const MAX_LINE_WIDTH: usize = 49;
const INDENT_WIDTH: usize = 2;

/// The displayed lines of a program, with their original line numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Listing {
    /// The lines, each terminated by a newline.
    pub(crate) text: String,
    /// The 1-based number of each line in the source file, which explanations refer to.
    pub(crate) line_numbers: Vec<usize>,
}

impl Listing {
    /// Removes the quiz directives from `source_text`, then the lines that contained nothing else, then leading and
    /// trailing empty lines.
    pub(super) fn new(source_text: &str) -> Listing {
        let stripped_text = strip_quiz_directives(&strip_html_quiz_directives(source_text));
        let mut numbered_lines: Vec<(usize, &str)> = Vec::new();
        for (index, (stripped_line, original_line)) in stripped_text.lines().zip(source_text.lines()).enumerate() {
            let line = stripped_line.trim_end();
            let was_directive_line = line.is_empty() && !original_line.trim().is_empty();
            let is_leading_empty_line = line.is_empty() && numbered_lines.is_empty();
            if !was_directive_line && !is_leading_empty_line {
                numbered_lines.push((index + 1, line));
            }
        }
        while numbered_lines.last().is_some_and(|(_, line)| line.is_empty()) {
            numbered_lines.pop();
        }

        let mut text = String::new();
        let mut line_numbers = Vec::new();
        for (line_number, line) in numbered_lines {
            text += line;
            text.push('\n');
            line_numbers.push(line_number);
        }
        Listing { text, line_numbers }
    }

    /// Iterates over the pairs of line number and line text.
    pub(crate) fn iter_lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.line_numbers.iter().copied().zip(self.text.lines())
    }
}

fn strip_quiz_directives(source_text: &str) -> String {
    let mut stripped_text = String::new();
    let mut copied_offset = 0;
    for token in &Tokens::tokenize(source_text).list {
        let range = token.span.range();
        if token.kind == TokenKind::Comment && is_quiz_directive(&source_text[range.clone()]) {
            stripped_text += &source_text[copied_offset..range.start];
            copied_offset = range.end;
        }
    }
    stripped_text + &source_text[copied_offset..]
}

/// Removes each quiz directive that is an HTML comment, and keeps its line breaks.
fn strip_html_quiz_directives(source_text: &str) -> String {
    let mut stripped_text = String::new();
    let mut remaining_text = source_text;
    while let Some((prefix, suffix)) = remaining_text.split_once("<!--")
        && let Some((comment, suffix)) = suffix.split_once("-->")
    {
        stripped_text += prefix;
        if comment.lines().any(|line| is_quiz_directive(&format!("// {line}"))) {
            stripped_text.extend(comment.matches('\n'));
        } else {
            stripped_text.extend(["<!--", comment, "-->"]);
        }
        remaining_text = suffix;
    }
    stripped_text + remaining_text
}

fn is_quiz_directive(comment: &str) -> bool {
    let Ok(directives) = Directives::parse(comment) else {
        return false;
    };
    !directives.expects.is_empty()
        || directives.title.is_some()
        || directives.topic.is_some()
        || !directives.hints.is_empty()
        || !directives.lesson.is_empty()
}

/// Inserts a line break before each statement of the blocks on a line that exceeds [`MAX_LINE_WIDTH`].
///
/// The translator preserves line numbers, so a one-line callback stays on one line however long its JavaScript is.
pub(super) fn break_long_lines(javascript: &str) -> String {
    let tokens = Tokens::tokenize(javascript);
    let mut output = String::new();
    let mut copied_offset = 0;
    let mut line_start_index = 0;
    for line_tokens in tokens.list.split_inclusive(|token| token.kind == TokenKind::Newline) {
        let token_indices = line_start_index..line_start_index + line_tokens.len();
        let last_token = line_tokens.last().expect("`split_inclusive` yields no empty slice");
        let line = javascript[copied_offset..last_token.span.range().end].trim_end();
        let line_indent = line.len() - line.trim_start().len();

        // For each unclosed bracket, whether it starts a block that is being split into lines.
        let mut bracket_stack: Vec<bool> = Vec::new();
        for index in token_indices.clone() {
            let token = &tokens.list[index];
            let range = token.span.range();
            let is_in_split_block = bracket_stack.last() == Some(&true);
            if token.kind == TokenKind::Close {
                bracket_stack.pop();
            }
            if is_in_split_block && matches!(tokens.token_text(index - 1), "{" | ";") {
                let block_depth = bracket_stack.iter().filter(|is_split| **is_split).count();
                output.push('\n');
                output += &" ".repeat(line_indent + INDENT_WIDTH * block_depth);
            } else {
                output += &javascript[copied_offset..range.start];
            }
            if token.kind == TokenKind::Open {
                bracket_stack.push(line.len() > MAX_LINE_WIDTH && is_block_start(&tokens, index, &token_indices));
            }
            copied_offset = range.end;
            output += &javascript[range];
        }
        line_start_index = token_indices.end;
    }
    output + &javascript[copied_offset..]
}

/// Returns whether the token at `index` opens a statement block that closes within `token_indices`.
fn is_block_start(tokens: &Tokens, index: usize, token_indices: &Range<usize>) -> bool {
    let Some(close_index) = tokens.list[index].matching_bracket() else {
        return false;
    };
    tokens.token_text(index) == "{" && token_indices.contains(&close_index) && tokens.token_text(close_index - 1) == ";"
}
