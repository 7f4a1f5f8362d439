//! The formatter's second pass: it chooses line breaks and indentation, and writes the text.

use unicode_width::UnicodeWidthStr;

use super::annotate::AnnotatedToken;
use crate::dsl::syntax::tokens::TokenKind;

const MAX_LINE_WIDTH: usize = 100;
const INDENT_WIDTH: usize = 2;
/// How far a comment looks for the code whose indentation it takes. Without a limit, that takes quadratic time.
const MAX_COMMENT_LOOKAHEAD: usize = 16;

/// A bracket whose match has not been printed.
#[derive(Clone, Copy)]
struct OpenBracket {
    /// The indentation of its line.
    indentation: usize,
    /// Whether it holds statements that each get a line.
    is_expanded: bool,
    /// The index of the first token of its first statement, after any parameters.
    body_index: usize,
}

/// The state of the pass.
struct Printer<'a> {
    tokens: &'a [AnnotatedToken<'a>],
    line_ending: &'a str,
    output: String,
    open_brackets: Vec<OpenBracket>,
    /// The indentation of the current line, or of the bracket that was closed last on it.
    indentation: usize,
    column: usize,
    /// Whether the next token that is not a comment must start a line.
    is_line_break_pending: bool,
}

/// Prints `tokens`, and ends each line with `line_ending`.
pub(super) fn print_tokens(tokens: &[AnnotatedToken], line_ending: &str) -> String {
    let mut printer = Printer {
        tokens,
        line_ending,
        output: String::new(),
        open_brackets: Vec::new(),
        indentation: 0,
        column: 0,
        is_line_break_pending: false,
    };
    for index in 0..tokens.len() {
        printer.print_separator(index);
        printer.print_token(index);
    }
    if !tokens.is_empty() {
        printer.output.push_str(line_ending);
    }
    printer.output
}

impl Printer<'_> {
    /// Prints the line break, semicolon or space before the token at `index`.
    fn print_separator(&mut self, index: usize) {
        let token = &self.tokens[index];
        let is_comment = token.kind == TokenKind::Comment;
        let is_closing = matches!(token.kind, TokenKind::Close | TokenKind::Middle);
        let bracket = self.open_brackets.last().copied();
        let is_expanded = bracket.is_none_or(|bracket| bracket.is_expanded);
        let body_index = bracket.map_or(0, |bracket| bracket.body_index);
        let is_parameter = is_expanded && index < body_index;

        self.is_line_break_pending |= is_expanded && (index == body_index || is_closing || token.follows_semicolon);
        let starts_line = index == 0
            || token.line_break_count > 0 && !is_parameter
            || self.is_line_break_pending && !is_comment
            || is_expanded && self.should_wrap_handler(index);
        if !starts_line {
            let separator = if token.follows_semicolon && !is_comment {
                "; "
            } else if token.needs_space {
                " "
            } else {
                ""
            };
            self.output.push_str(separator);
            self.column += separator.len();
            return;
        }

        if index > 0 {
            self.output.push_str(self.line_ending);
            let keeps_blank_line =
                token.line_break_count > 1 && index != body_index && !is_closing && !token.is_continuation;
            if keeps_blank_line {
                self.output.push_str(self.line_ending);
            }
        }
        let continuation_indent = if self.is_continuation_line(index) {
            INDENT_WIDTH
        } else {
            0
        };
        self.indentation = match bracket {
            Some(bracket) if is_closing => bracket.indentation,
            Some(bracket) => bracket.indentation + INDENT_WIDTH + continuation_indent,
            None => continuation_indent,
        };
        self.output.extend(std::iter::repeat_n(' ', self.indentation));
        self.column = self.indentation;
        self.is_line_break_pending = false;
    }

    fn print_token(&mut self, index: usize) {
        let token = &self.tokens[index];
        self.output.push_str(token.text);
        self.column += token.text.width();
        match token.kind {
            TokenKind::Open => {
                let is_empty = token.close_index == index + 1;
                self.open_brackets.push(OpenBracket {
                    indentation: self.indentation,
                    is_expanded: token.text == "{"
                        && !is_empty
                        && !self.fits_on_line(index, token.close_index, self.column),
                    body_index: self.find_body_index(index),
                });
            }
            TokenKind::Close => {
                let bracket = self
                    .open_brackets
                    .pop()
                    .expect("the brackets of a parsed program match");
                self.indentation = bracket.indentation;
            }
            _ => {}
        }
    }

    /// Whether the tokens after `start_index`, up to `last_index`, are on one source line and fit from `column`.
    fn fits_on_line(&self, start_index: usize, last_index: usize, column: usize) -> bool {
        let start = &self.tokens[start_index];
        let last = &self.tokens[last_index];
        start.cumulative_line_breaks == last.cumulative_line_breaks
            && column + last.cumulative_width - start.cumulative_width <= MAX_LINE_WIDTH
    }

    /// Whether the token at `index` starts a promise handler that is too wide here, and fits on a line of its own.
    fn should_wrap_handler(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        if !token.is_handler || self.column <= self.indentation + 1 {
            return false;
        }
        let brace = self.tokens[index..]
            .iter()
            .find(|token| token.text == "{")
            .expect("a handler has a callback");
        let keyword_width = token.text.len() + 1;
        !self.fits_on_line(index, brace.close_index, self.column + keyword_width)
            && self.fits_on_line(
                index,
                brace.close_index,
                self.indentation + INDENT_WIDTH + keyword_width,
            )
    }

    /// Whether a line that starts at `index` continues a statement. A comment takes this from the code after it.
    fn is_continuation_line(&self, index: usize) -> bool {
        let mut upcoming_tokens = self.tokens[index..].iter().take(MAX_COMMENT_LOOKAHEAD);
        upcoming_tokens
            .find(|token| token.kind != TokenKind::Comment)
            .is_some_and(|token| token.is_continuation)
    }

    /// Returns the index after the bracket at `open_index`, or after the parameters and `=>` that follow it.
    fn find_body_index(&self, open_index: usize) -> usize {
        let is_parameter_token = |token: &&AnnotatedToken| token.kind == TokenKind::Name || token.text == ",";
        let arrow_index = open_index
            + 1
            + self.tokens[open_index + 1..]
                .iter()
                .take_while(is_parameter_token)
                .count();
        match self.tokens.get(arrow_index) {
            Some(token) if token.text == "=>" => arrow_index + 1,
            _ => open_index + 1,
        }
    }
}
