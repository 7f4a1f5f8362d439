//! Prepares the text that the grammar parses: it checks the nesting depth, and replaces with spaces each comment and
//! each line break that does not end a statement.

use super::MAX_NESTING;
use super::errors::{self, ParseResult, SyntaxError};
use super::operators::joins_lines;
use super::tokens::{TokenKind, Tokens};

/// The input of the grammar.
pub(super) struct Layout {
    /// It has the length of the source, so offsets agree.
    pub(super) text: String,
    /// An upper bound on the grammar's recursion depth.
    pub(super) max_depth: usize,
}

/// The top level, or the inside of one pair of brackets.
#[derive(Default)]
struct NestingLevel {
    /// Whether a line break here can end a statement.
    holds_statements: bool,
    /// The depth at the opening bracket.
    base_depth: usize,
    /// The keywords in the current statement whose arguments nest without brackets, as in `log log log 1`.
    open_keyword_count: usize,
    /// Whether one of those keywords is `log`, whose arguments continue after a comma.
    is_in_log: bool,
}

impl NestingLevel {
    fn current_depth(&self) -> usize {
        self.base_depth + self.open_keyword_count
    }

    fn end_statement(&mut self) {
        self.open_keyword_count = 0;
        self.is_in_log = false;
    }
}

/// Computes the layout of `tokens`. Fails on an unclosed literal, an unmatched bracket or excessive nesting.
pub(super) fn compute_layout(tokens: &Tokens) -> ParseResult<Layout> {
    let mut text = String::with_capacity(tokens.text.len());
    let mut max_depth = 0;
    let mut level = NestingLevel {
        holds_statements: true,
        ..NestingLevel::default()
    };
    let mut outer_levels = Vec::new();
    let mut is_balanced = true;
    // The significant tokens on either side of the current one.
    let mut previous_text = "";
    let mut next_index = 0;

    for (index, token) in tokens.list.iter().enumerate() {
        let token_text = tokens.token_text(index);
        if !token.is_significant() {
            next_index = next_index.max(index);
            while tokens
                .list
                .get(next_index)
                .is_some_and(|next_token| !next_token.is_significant())
            {
                next_index += 1;
            }
            let ends_statement = level.holds_statements
                && token_text.contains(['\n', '\r'])
                && !joins_lines(previous_text)
                && !matches!(tokens.token_text(next_index), "then" | "catch" | "finally" | "else");
            text.push_str(&tokens.text[text.len()..token.span.start as usize]);
            text.push(if ends_statement { '\n' } else { ' ' });
            text.extend(std::iter::repeat_n(' ', token_text.len() - 1));
            if ends_statement {
                level.end_statement();
            }
            continue;
        }

        previous_text = token_text;
        match (token.kind, token_text) {
            (TokenKind::Unclosed, _) => return Err(errors::report_unclosed_literal(tokens, index).into()),
            (TokenKind::Open, _) => {
                is_balanced &= token.matching_bracket().is_some();
                let inner_level = NestingLevel {
                    holds_statements: token_text == "{",
                    base_depth: level.current_depth() + 1,
                    ..NestingLevel::default()
                };
                outer_levels.push(std::mem::replace(&mut level, inner_level));
            }
            (TokenKind::Close, _) => {
                is_balanced &= token.matching_bracket().is_some();
                level = outer_levels.pop().unwrap_or(level);
            }
            (TokenKind::Keyword, "log") if !tokens.text[token.span.end as usize..].starts_with('(') => {
                level.open_keyword_count += 1;
                level.is_in_log = true;
            }
            (TokenKind::Keyword, "timeout" | "interval" | "readFile") if !has_simple_argument(tokens, index) => {
                level.open_keyword_count += 1;
            }
            (TokenKind::Symbol, ",") if !level.is_in_log => level.end_statement(),
            (TokenKind::Symbol, ";") | (TokenKind::Middle, _) => level.end_statement(),
            _ => {}
        }
        max_depth = max_depth.max(level.current_depth());
        if max_depth > MAX_NESTING {
            return Err(SyntaxError::NestingTooDeep.to_diagnostic(token.span).into());
        }
    }

    if !is_balanced {
        return Err(errors::report_unbalanced_brackets(tokens).into());
    }
    text.push_str(&tokens.text[text.len()..]);
    Ok(Layout { text, max_depth })
}

/// Whether at most one token lies between the keyword at `keyword_index` and its callback, so that nothing nests.
fn has_simple_argument(tokens: &Tokens, keyword_index: usize) -> bool {
    tokens.token_text(keyword_index + 1) == "{"
        || tokens.ends_operand(keyword_index + 1) && tokens.token_text(keyword_index + 2) == "{"
}
