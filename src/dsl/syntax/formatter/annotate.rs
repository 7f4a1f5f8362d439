//! The formatter's first pass: it decides the spacing of each token, and measures it.

use unicode_width::UnicodeWidthStr;

use crate::dsl::syntax::operators::joins_lines;
use crate::dsl::syntax::tokens::{TokenKind, Tokens};

/// A token to print, with what precedes it. Semicolons are not among them.
pub(super) struct AnnotatedToken<'a> {
    pub(super) text: &'a str,
    pub(super) kind: TokenKind,
    /// The line breaks before it in the source.
    pub(super) line_break_count: usize,
    /// Whether a `;` separates it from the previous statement.
    pub(super) follows_semicolon: bool,
    pub(super) needs_space: bool,
    /// Whether it is the `then`, `catch` or `finally` of a promise.
    pub(super) is_handler: bool,
    /// Whether it continues the statement, if it starts a line.
    pub(super) is_continuation: bool,
    /// For an opening bracket, the index of the closing one.
    pub(super) close_index: usize,
    /// The width of the tokens up to and including this one, if they were on one line.
    pub(super) cumulative_width: usize,
    /// The line breaks in the source up to the end of this token.
    pub(super) cumulative_line_breaks: usize,
}

/// A bracket whose match has not been reached.
struct OpenBracket {
    /// Its index among the annotated tokens.
    index: usize,
    /// Whether it starts a `try` block, or the `catch` block of one.
    is_try_block: bool,
}

/// The state of the pass. "Previous" means the last token that is neither a comment nor a semicolon.
struct Annotator<'a, 't> {
    tokens: &'t Tokens<'a>,
    output: Vec<AnnotatedToken<'a>>,
    open_brackets: Vec<OpenBracket>,
    previous_index: Option<usize>,
    previous_is_prefix_operator: bool,
    /// Whether a `catch` or `finally` after the previous token belongs to a `try` statement.
    is_in_try_statement: bool,
    has_pending_semicolon: bool,
}

/// Annotates `tokens`, which must parse and have no white space among them.
pub(super) fn annotate_tokens<'a>(tokens: &Tokens<'a>) -> Vec<AnnotatedToken<'a>> {
    let mut annotator = Annotator {
        tokens,
        output: Vec::with_capacity(tokens.list.len()),
        open_brackets: Vec::new(),
        previous_index: None,
        previous_is_prefix_operator: false,
        is_in_try_statement: false,
        has_pending_semicolon: false,
    };
    let mut previous_end = 0;
    let mut line_break_count = 0;
    for (index, token) in tokens.list.iter().enumerate() {
        let gap = &tokens.text[previous_end..token.span.start as usize];
        previous_end = token.span.end as usize;
        line_break_count = line_break_count.max(count_line_breaks(gap));
        if tokens.token_text(index) == ";" {
            annotator.has_pending_semicolon = true;
        } else {
            annotator.add_token(index, gap, line_break_count);
            line_break_count = 0;
        }
    }
    annotator.output
}

impl Annotator<'_, '_> {
    /// Annotates the token at `index`, which follows the white space `gap` and `line_break_count` line breaks.
    fn add_token(&mut self, index: usize, gap: &str, mut line_break_count: usize) {
        let kind = self.tokens.list[index].kind;
        let is_comment = kind == TokenKind::Comment;
        let text = self.tokens.token_text(index);
        let text = if is_comment { text.trim_end() } else { text };
        let previous_text = self.previous_index.map_or("", |index| self.tokens.token_text(index));
        let follows_comment = self.output.last().is_some_and(|token| token.kind == TokenKind::Comment);

        let is_clause = kind == TokenKind::Keyword && matches!(text, "then" | "catch" | "finally" | "else");
        let is_handler = is_clause && text != "else" && !self.is_in_try_statement;
        let closes_empty_block = text == "}" && previous_text == "{";
        if (is_clause && !is_handler || closes_empty_block) && !follows_comment {
            line_break_count = 0;
        }

        let follows_semicolon = self.has_pending_semicolon && !matches!(previous_text, "" | "{" | "=>") && text != "}";
        let follows_operand =
            self.previous_index.is_some_and(|index| self.tokens.ends_operand(index)) && !follows_semicolon;
        let follows_keyword = self
            .previous_index
            .is_some_and(|index| self.tokens.list[index].kind == TokenKind::Keyword);
        let is_attached = match (previous_text, text) {
            _ if is_comment || follows_comment || follows_semicolon => false,
            // A space after `log` changes its meaning.
            ("log", "(") if follows_keyword => gap.is_empty(),
            ("-", "-") | ("+", "+") => false,
            ("{", "}") | ("(" | "[" | "." | "..", _) | (_, ")" | "]" | "," | "." | "..") => true,
            (_, "(" | "[") if follows_operand => true,
            _ => {
                self.previous_is_prefix_operator
                    || previous_text.ends_with("${")
                    || text.len() > 1 && text.starts_with('}')
            }
        };

        let is_in_block = self
            .open_brackets
            .last()
            .is_none_or(|bracket| self.output[bracket.index].text == "{");
        let separator_width = usize::from(!is_attached) + usize::from(follows_semicolon && !is_comment);
        let previous_width = self.output.last().map_or(0, |token| token.cumulative_width);
        let previous_line_breaks = self.output.last().map_or(0, |token| token.cumulative_line_breaks);
        self.output.push(AnnotatedToken {
            text,
            kind,
            line_break_count,
            follows_semicolon,
            needs_space: !is_attached,
            is_handler,
            is_continuation: is_handler || joins_lines(previous_text) && (previous_text != "," || is_in_block),
            close_index: 0,
            cumulative_width: previous_width + separator_width + text.width(),
            cumulative_line_breaks: previous_line_breaks + line_break_count + count_line_breaks(text),
        });

        if !is_comment {
            let starts_statement = follows_semicolon || line_break_count > 0 && is_in_block;
            self.previous_is_prefix_operator =
                text == "!" || matches!(text, "+" | "-") && (!follows_operand || starts_statement);
            self.previous_index = Some(index);
            self.has_pending_semicolon = false;
            self.track_nesting(kind, text);
        }
    }

    /// Updates the bracket stack and the `try` state for the token that was just added.
    fn track_nesting(&mut self, kind: TokenKind, text: &str) {
        let index = self.output.len() - 1;
        self.is_in_try_statement = match kind {
            TokenKind::Open => {
                self.open_brackets.push(OpenBracket {
                    index,
                    is_try_block: self.is_in_try_statement,
                });
                false
            }
            TokenKind::Close => {
                let bracket = self
                    .open_brackets
                    .pop()
                    .expect("the brackets of a parsed program match");
                self.output[bracket.index].close_index = index;
                bracket.is_try_block
            }
            TokenKind::Keyword => text == "try" || text == "catch" && self.is_in_try_statement,
            _ => false,
        };
    }
}

fn count_line_breaks(text: &str) -> usize {
    text.matches('\n').count().max(text.matches('\r').count())
}
