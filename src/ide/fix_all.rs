//! Applies every quick fix of a `.loop` text that needs no choice by the user.

use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;
use crate::dsl::syntax;

/// Each round parses the text again. This bounds the bytes that are parsed in all.
const MAX_PARSED_BYTES: usize = 1 << 20;
const MAX_ROUND_COUNT: usize = 200;

/// The result of [`apply_all_fixes`].
pub(crate) struct FixedText {
    pub(crate) text: String,
    pub(crate) fix_count: usize,
}

/// Applies the fixes of `text`, and then those that the result has, until none is left.
pub(crate) fn apply_all_fixes(text: &str) -> FixedText {
    let mut fixed = FixedText {
        text: text.to_owned(),
        fix_count: 0,
    };
    for _ in 0..MAX_ROUND_COUNT.min(MAX_PARSED_BYTES / text.len().max(1)) {
        let Err(errors) = syntax::parse_program(&Source::new("", None, &fixed.text)) else {
            break;
        };
        // One fix can invalidate the others, so each round applies only the first.
        let Some(fix) = errors
            .into_iter()
            .filter(|error| !is_guess(error))
            .find_map(|error| error.fix)
        else {
            break;
        };
        let mut edits = fix.edits;
        edits.sort_by_key(|(span, _)| span.start);
        for (span, replacement) in edits.iter().rev() {
            fixed.text.replace_range(span.range(), replacement);
        }
        fixed.fix_count += 1;
    }
    fixed
}

/// Whether the fix of `error` guesses at what the user meant, as a spelling correction does.
fn is_guess(error: &Diagnostic) -> bool {
    matches!(
        error.code,
        DiagnosticCode::UnknownName | DiagnosticCode::UnbalancedDelimiter
    )
}
