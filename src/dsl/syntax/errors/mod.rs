//! The diagnostics for text that is not a program, worded for a learner.
//!
//! A fix never changes the meaning of text that has one in JavaScript. Where the tokens cannot show that, there is no
//! fix, and the message gives the reason.

mod brackets;
mod javascript;
mod syntax_error;
mod unexpected;

pub(super) use brackets::{report_unbalanced_brackets, report_unclosed_literal};
pub(super) use syntax_error::{EscapeError, SyntaxError};
pub(super) use unexpected::report_unexpected_token;

use super::tokens::Tokens;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use javascript::JsSyntaxHints;

/// The result of a pass that stops at its first error.
pub(super) type ParseResult<T> = Result<T, Box<Diagnostic>>;

/// The edits of a fix: each a span and its new text.
pub(super) type Edits = Vec<(Span, String)>;

/// The most errors that are reported for one file.
pub(super) const MAX_ERRORS: usize = 50;

/// The help for JavaScript that `.loop` cannot express.
const KEEP_JAVASCRIPT: &str = "The file can stay JavaScript: save it as a `.js` file.";

/// Returns the diagnostics for a file whose parse stopped at `error`.
///
/// JavaScript syntax is often the cause, and all of that can be found in `tokens`.
pub(super) fn explain_syntax_error(tokens: &Tokens, error: Diagnostic) -> Vec<Diagnostic> {
    let hints = JsSyntaxHints::find_all(tokens);
    let unexplained_errors = if hints.explains_span(error.span) {
        Vec::new()
    } else {
        vec![error]
    };
    hints.merge_with_errors(unexplained_errors)
}

/// Replaces the name resolution `errors` that come from JavaScript which parses as `.loop`, like `console.log(1)`.
pub(super) fn explain_name_errors(tokens: &Tokens, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if errors.is_empty() {
        return errors;
    }
    let mut hints = JsSyntaxHints::find_all(tokens);
    hints.retain_causes(&errors);
    errors.retain(|error| !hints.explains_span(error.span));
    hints.merge_with_errors(errors)
}

/// Returns the one of `candidates` with the least edit distance to `name`, if it is close. A tie goes to the first.
pub(super) fn find_closest_match<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const MAX_NAME_LENGTH: usize = 64;
    let name = name.to_lowercase();
    let max_distance = match name.chars().count() {
        0..=2 => 0,
        3..=5 => 1,
        6..=MAX_NAME_LENGTH => 2,
        _ => return None,
    };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 2 * max_distance)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= max_distance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Adds to `error` a fix that replaces its span with `suggestion`, if there is one.
pub(super) fn add_suggestion(error: Diagnostic, suggestion: Option<&str>) -> Diagnostic {
    let Some(suggestion) = suggestion else {
        return error;
    };
    let edits = create_replacement(error.span, suggestion);
    error
        .with_help(format!("Did you mean `{suggestion}`?"))
        .with_fix(format!("Change to `{suggestion}`"), edits)
}

/// Returns the edit that inserts `text` at `offset`.
pub(super) fn create_insertion(offset: u32, text: &str) -> Edits {
    create_replacement(create_span(offset, offset), text)
}

/// Returns the edit that replaces `span` with `text`.
pub(super) fn create_replacement(span: Span, text: &str) -> Edits {
    vec![(span, text.to_owned())]
}

/// Returns the span from `start` to `end` in the main file.
pub(super) fn create_span(start: u32, end: u32) -> Span {
    Span::new(start as usize, end as usize)
}

/// Returns the part of `span` that holds its leading `prefix`.
pub(super) fn get_prefix_span(span: Span, prefix: &str) -> Span {
    create_span(span.start, span.start + prefix.len() as u32)
}

/// Shortens the user's `text` to a part of one line, for a message.
fn truncate_text(text: &str) -> String {
    const MAX_CHARACTERS: usize = 30;
    let first_line = text.lines().next().unwrap_or_default();
    let excerpt: String = first_line
        .chars()
        .take(MAX_CHARACTERS)
        .filter(|character| !character.is_control())
        .collect();
    if excerpt.len() < text.len() {
        excerpt + "…"
    } else {
        excerpt
    }
}
