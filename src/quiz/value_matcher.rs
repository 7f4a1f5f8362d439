//! Recognizes the lines of an answer that have the form of an output line, but other values.
//!
//! Such a line is a wrong prediction, such as `i: 0` for `i: 3`. Any other unknown line is taken to be a typo.

use rustc_hash::FxHashSet;

use super::answer_parser::{match_line_terminator, match_separator};
use crate::dsl::syntax::tokens::{TokenKind, Tokens};

const VALUE_KEYWORDS: &[&str] = &["undefined", "null", "true", "false", "NaN", "Infinity"];
/// The limit on the answer's bytes times the candidate lines' bytes, which bounds the time of a search.
const MAX_COMPARISON_COST: usize = 50_000_000;

/// The type of a token that can be a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ValueType {
    Number,
    /// One of [`VALUE_KEYWORDS`], which a variable of any type may have by mistake.
    Keyword,
    /// The content of a string literal of the program.
    String,
}

/// The cheapest known way to parse the answer up to some offset.
#[derive(Clone, Copy)]
struct PathNode<'a> {
    /// The total number of substituted values.
    cost: usize,
    previous_offset: usize,
    /// The line that ends at this offset, or `None` for a separator.
    line: Option<&'a str>,
}

/// A parser for answers that contain wrong values.
pub(super) struct ValueMatcher {
    /// The contents of the program's string literals, trimmed and not empty.
    string_literals: FxHashSet<String>,
    /// The string literals that are the only argument of a `log` or `console.log`.
    logged_literals: FxHashSet<String>,
}

impl ValueMatcher {
    /// Collects the string literals of `source_text`, which is `.loop`, JavaScript or TypeScript.
    pub(super) fn new(source_text: &str) -> ValueMatcher {
        let tokens = Tokens::tokenize(source_text).filter_tokens(|token| !token.is_trivia());
        let mut string_literals = FxHashSet::default();
        let mut logged_literals = FxHashSet::default();
        for index in 0..tokens.list.len() {
            if tokens.token_kind(index) != Some(TokenKind::Text) {
                continue;
            }
            let quoted_text = tokens.token_text(index);
            let content = quoted_text[1..quoted_text.len() - 1].trim();
            if content.is_empty() {
                continue;
            }
            string_literals.insert(content.to_owned());
            if is_only_log_argument(&tokens, index) {
                logged_literals.insert(content.to_owned());
            }
        }
        ValueMatcher {
            string_literals,
            logged_literals,
        }
    }

    /// Returns whether the program has a statement that logs exactly `text`, whether or not it runs.
    pub(super) fn is_logged_literal(&self, text: &str) -> bool {
        self.logged_literals.contains(text)
    }

    /// Returns whether `answer_line` is `output_line` with at least one value replaced.
    pub(super) fn differs_only_in_values(&self, answer_line: &str, output_line: &str) -> bool {
        match self.match_line(answer_line, output_line) {
            Some((length, substitution_count)) => length == answer_line.len() && substitution_count > 0,
            None => false,
        }
    }

    /// Splits `text` into `output_lines` and logged literals, with as few substituted values as possible.
    ///
    /// This is a shortest-path search over the byte offsets of `text`. Returns `None` if there is no such split, or if
    /// the search would exceed [`MAX_COMPARISON_COST`].
    pub(super) fn parse_answer(&self, text: &str, output_lines: &[&str]) -> Option<Vec<String>> {
        let mut logged_literals: Vec<&str> = self.logged_literals.iter().map(String::as_str).collect();
        logged_literals.sort_unstable();
        let candidate_bytes: usize = output_lines.iter().chain(&logged_literals).map(|line| line.len()).sum();
        if text.len().saturating_mul(candidate_bytes) > MAX_COMPARISON_COST {
            return None;
        }

        let mut nodes: Vec<Option<PathNode>> = vec![None; text.len() + 1];
        nodes[0] = Some(PathNode {
            cost: 0,
            previous_offset: 0,
            line: None,
        });
        for offset in 0..text.len() {
            let Some(PathNode { cost: path_cost, .. }) = nodes[offset] else {
                continue;
            };
            let remaining_text = &text[offset..];
            let mut relax_edge = |end_offset: usize, edge_cost: usize, line| {
                let cost = path_cost + edge_cost;
                if nodes[end_offset].is_none_or(|node| cost < node.cost) {
                    nodes[end_offset] = Some(PathNode {
                        cost,
                        previous_offset: offset,
                        line,
                    });
                }
            };
            if let Some(separator_length) = match_separator(remaining_text) {
                relax_edge(offset + separator_length, 0, None);
            }
            let output_matches = output_lines
                .iter()
                .filter_map(|line| self.match_line(remaining_text, line));
            let literal_matches = logged_literals
                .iter()
                .filter(|literal| remaining_text.starts_with(**literal))
                .map(|literal| (literal.len(), 1));
            for (length, edge_cost) in output_matches.chain(literal_matches) {
                if let Some(terminator_length) = match_line_terminator(text, offset + length) {
                    relax_edge(
                        offset + length + terminator_length,
                        edge_cost,
                        Some(&remaining_text[..length]),
                    );
                }
            }
        }

        let mut lines = Vec::new();
        let mut offset = text.len();
        while offset > 0 {
            let node = nodes[offset]?;
            lines.extend(node.line.map(String::from));
            offset = node.previous_offset;
        }
        lines.reverse();
        Some(lines)
    }

    /// Matches a prefix of `text` with `output_line`. Returns its byte length and the number of substituted values.
    fn match_line(&self, text: &str, output_line: &str) -> Option<(usize, usize)> {
        let mut remaining_text = text;
        let mut remaining_line = output_line;
        let mut substitution_count = 0;
        while let Some(expected_token) = take_token(&mut remaining_line) {
            let actual_token = take_token(&mut remaining_text)?;
            if actual_token == expected_token {
                continue;
            }
            let expected_type = self.classify_value(expected_token)?;
            let actual_type = self.classify_value(actual_token)?;
            if actual_type != expected_type && actual_type != ValueType::Keyword && expected_type != ValueType::Keyword
            {
                return None;
            }
            substitution_count += 1;
        }
        Some((text.len() - remaining_text.len(), substitution_count))
    }

    fn classify_value(&self, token: &str) -> Option<ValueType> {
        if measure_number(token) == Some(token.len()) {
            Some(ValueType::Number)
        } else if VALUE_KEYWORDS.contains(&token) {
            Some(ValueType::Keyword)
        } else if token.starts_with(char::is_alphabetic) && self.string_literals.contains(token) {
            Some(ValueType::String)
        } else {
            None
        }
    }
}

/// Returns whether the token at `index` is the argument in `log "text"` or `log("text")`.
fn is_only_log_argument(tokens: &Tokens, index: usize) -> bool {
    let get_preceding_text = |distance: usize| index.checked_sub(distance).map(|index| tokens.token_text(index));
    let following_text = tokens.token_text(index + 1).trim();
    match (get_preceding_text(2), get_preceding_text(1)) {
        (Some("log"), Some("(")) => following_text == ")",
        (_, Some("log")) => matches!(following_text, "" | ";" | "}"),
        _ => false,
    }
}

/// Removes and returns the first token of `text`: a number, a sequence of letters, or one other character.
fn take_token<'a>(text: &mut &'a str) -> Option<&'a str> {
    let first_character = text.chars().next()?;
    let length = if let Some(length) = measure_number(text) {
        length
    } else if first_character.is_alphabetic() {
        text.find(|character: char| !character.is_alphabetic())
            .unwrap_or(text.len())
    } else {
        first_character.len_utf8()
    };
    let (token, remaining_text) = text.split_at(length);
    *text = remaining_text;
    Some(token)
}

/// Returns the byte length of the decimal number, with an optional sign and fraction, at the start of `text`.
fn measure_number(text: &str) -> Option<usize> {
    let count_digits = |offset: usize| text[offset..].bytes().take_while(u8::is_ascii_digit).count();
    let sign_length = usize::from(text.starts_with('-'));
    let integer_end = sign_length + count_digits(sign_length);
    if integer_end == sign_length {
        return None;
    }
    if text[integer_end..].starts_with('.') && count_digits(integer_end + 1) > 0 {
        return Some(integer_end + 1 + count_digits(integer_end + 1));
    }
    Some(integer_end)
}
