//! Recognises JavaScript in a `.loop` file, and reports how `.loop` writes it or why it cannot.

mod ambiguity;
mod bindings;
mod callbacks;
mod calls;
mod constructs;
mod loops;
mod scanner;
mod structure;

use super::{Edits, KEEP_JAVASCRIPT, MAX_ERRORS};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::dsl::syntax::tokens::Tokens;
use scanner::JsScanner;

/// How many hints follow the error that says that a whole file is JavaScript.
const MAX_HINTS_FOR_JAVASCRIPT_FILE: usize = 2;

/// The diagnostics for the JavaScript constructs in one file.
pub(super) struct JsSyntaxHints<'a> {
    scanner: JsScanner<'a>,
    hints: Vec<Diagnostic>,
}

/// The diagnostic for a construct of several tokens.
struct ScanMatch {
    hint: Diagnostic,
    /// The token at which the scan continues. A call's hint includes the header of its callback.
    next_index: usize,
}

impl ScanMatch {
    fn new(hint: Diagnostic, next_index: usize) -> ScanMatch {
        ScanMatch { hint, next_index }
    }
}

impl<'a> JsSyntaxHints<'a> {
    /// Finds the first [`MAX_ERRORS`] JavaScript constructs in `tokens`.
    pub(super) fn find_all(tokens: &Tokens<'a>) -> JsSyntaxHints<'a> {
        let scanner = JsScanner::new(tokens);
        let mut hints = Vec::new();
        let mut index = 0;
        while index < scanner.tokens.list.len() && hints.len() < MAX_ERRORS {
            if let Some(ScanMatch { hint, next_index }) =
                scanner.report_for_header(index).or_else(|| scanner.report_call(index))
            {
                hints.push(hint);
                index = next_index;
            } else {
                hints.extend(scanner.report_construct(index));
                index += 1;
            }
        }
        JsSyntaxHints { scanner, hints }
    }

    /// Retains the hints that explain one of `errors`.
    pub(super) fn retain_causes(&mut self, errors: &[Diagnostic]) {
        self.hints
            .retain(|hint| errors.iter().any(|error| covers_span(hint, error.span)));
    }

    /// Whether one of the hints explains an error at `span`.
    pub(super) fn explains_span(&self, span: Span) -> bool {
        self.hints.iter().any(|hint| covers_span(hint, span))
    }

    /// Returns the hints and `errors` in source order, or a short report if the whole file is JavaScript.
    pub(super) fn merge_with_errors(mut self, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        for error in &mut errors {
            self.scanner.remove_unsound_fix(error);
        }
        if !self.scanner.has_loop_code() {
            let is_javascript_file = self.hints.len() >= 2;
            self.guard_ambiguous_constructs(&mut errors);
            if is_javascript_file {
                let summary = create_error(self.hints[0].span, "This file is JavaScript, not `.loop`").with_help(
                    "Save it as a `.js` file, or pass `--lang js`: every command takes JavaScript as it is.",
                );
                self.hints.truncate(MAX_HINTS_FOR_JAVASCRIPT_FILE);
                self.hints.insert(0, summary);
                return self.hints;
            }
        }
        errors.extend(self.hints);
        errors.sort_by_key(|error| error.span.start);
        errors.truncate(MAX_ERRORS);
        errors
    }

    /// In a file with no `.loop` code yet, withholds the fixes that would turn JavaScript's `==` or line continuation
    /// into `.loop`'s, in the hints and in `errors`.
    fn guard_ambiguous_constructs(&mut self, errors: &mut [Diagnostic]) {
        let text = self.scanner.tokens.text;
        let is_strict_equality = |hint: &Diagnostic| matches!(&text[hint.span.range()], "===" | "!==");
        if self.hints.iter().all(is_strict_equality) {
            return;
        }
        // `===` is converted after the rest, so a `==` in such a file is always the author's own.
        self.hints.sort_by_key(is_strict_equality);
        for hint in self.hints.iter_mut().filter(|hint| is_strict_equality(hint)) {
            hint.fix = None;
        }
        if let Some(ambiguity) = self.scanner.find_ambiguous_construct() {
            for error in self.hints.iter_mut().chain(errors) {
                error.fix = None;
            }
            self.hints.insert(0, ambiguity);
        }
    }
}

/// Whether `error_span` is in, or directly after, the text that `hint` points at or would change.
fn covers_span(hint: &Diagnostic, error_span: Span) -> bool {
    let edited_spans = hint.fix.iter().flat_map(|fix| &fix.edits).map(|(span, _)| *span);
    edited_spans
        .chain([hint.span])
        .any(|span| error_span.start <= span.end + 1 && span.start < error_span.end)
}

fn create_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(DiagnosticCode::JavaScriptInLoop, span, message)
}

/// Reports that the `javascript` at `span` is written `equivalent` in `.loop`. `edits` are its fix.
fn report_equivalent(span: Span, javascript: &str, equivalent: &str, edits: Option<Edits>) -> Diagnostic {
    let error = create_error(span, format!("In `.loop`, `{javascript}` is written `{equivalent}`"))
        .with_label("this is JavaScript");
    match edits {
        Some(edits) => error.with_fix(format!("Write `{equivalent}`"), edits),
        None => error,
    }
}

/// Reports the `javascript` at `span`, with no fix. `reason` is a clause that says how `.loop` would differ.
fn report_no_equivalent(span: Span, javascript: &str, reason: &str) -> Diagnostic {
    create_error(
        span,
        format!("`.loop` has no equivalent of this `{javascript}`: {reason}"),
    )
    .with_label("this is JavaScript")
    .with_help(KEEP_JAVASCRIPT)
}
