//! The errors in text that the grammar accepts, and those for the limits on size and depth.

use super::{
    KEEP_JAVASCRIPT, add_suggestion, create_insertion, create_replacement, find_closest_match, get_prefix_span,
};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::dsl::syntax::tree::{ExpressionKind, ProcessEvent};
use crate::dsl::syntax::{MAX_NESTING, MAX_SOURCE_BYTES};

/// An error that is found before name resolution.
pub(crate) enum SyntaxError<'a> {
    SourceTooLarge,
    NestingTooDeep,
    /// A `try` statement has neither `catch` nor `finally`.
    IncompleteTry,
    /// The left operand of an assignment is `target`, not a name. `equals_span` is the operator, if it is a plain `=`.
    InvalidAssignmentTarget {
        target: &'a ExpressionKind,
        equals_span: Option<Span>,
    },
    /// `on` names an event that the process does not emit.
    UnknownEvent {
        name: &'a str,
    },
    InvalidNumber {
        literal: &'a str,
    },
    /// `literal` starts with a redundant 0. It has the decimal `value`, and ends in `unit`.
    LeadingZero {
        literal: &'a str,
        value: f64,
        unit: &'a str,
    },
    UnknownUnit {
        digits: &'a str,
        unit: &'a str,
    },
    /// `is_valid_javascript` holds for an octal or lone surrogate escape.
    InvalidEscape {
        error: EscapeError,
        is_valid_javascript: bool,
    },
}

/// What is wrong with an escape in a string.
#[derive(Debug, thiserror::Error)]
pub(crate) enum EscapeError {
    #[error(r"Octal escapes are not supported. Write the code in hexadecimal, as in `\x1b`.")]
    Octal,
    #[error(r"`\x` takes two hexadecimal digits.")]
    InvalidHexadecimal,
    #[error(r"`\u` takes the code of a whole character, as in `\u00e9` or `\u{{1f600}}`.")]
    InvalidUnicode,
}

impl SyntaxError<'_> {
    /// Returns the diagnostic for this error at `span`.
    pub(crate) fn to_diagnostic(&self, span: Span) -> Diagnostic {
        let create_literal_error = |message: String| Diagnostic::error(DiagnosticCode::InvalidLiteral, span, message);
        match *self {
            SyntaxError::SourceTooLarge => {
                let message = format!("This program is larger than the limit of {} MB", MAX_SOURCE_BYTES >> 20);
                Diagnostic::error(DiagnosticCode::FileSizeLimit, span, message)
            }
            SyntaxError::NestingTooDeep => {
                let message = format!("This is nested too deeply: the limit is {MAX_NESTING} levels");
                Diagnostic::error(DiagnosticCode::NestingLimit, span, message)
                    .with_help("Move the inner part into a `fn`, or give it a name with `let`.")
            }
            SyntaxError::IncompleteTry => {
                let message = "`try` needs a `catch` or a `finally`";
                Diagnostic::error(DiagnosticCode::UnexpectedToken, get_prefix_span(span, "try"), message)
                    .with_fix("Add `finally { }`", create_insertion(span.end, " finally { }"))
            }
            SyntaxError::InvalidAssignmentTarget { target, equals_span } => {
                let error = Diagnostic::error(
                    DiagnosticCode::InvalidAssignment,
                    span,
                    "Only a name can be assigned to",
                );
                match (target, equals_span) {
                    (ExpressionKind::Chain { .. }, _) => {
                        error.with_help("Lists and properties can be read, but not changed.")
                    }
                    // JavaScript can assign to both of these.
                    (ExpressionKind::Group(_), _) => error.with_help("Remove the parentheses."),
                    (ExpressionKind::List(_), _) => {
                        error.with_help(format!("`.loop` has no destructuring. {KEEP_JAVASCRIPT}"))
                    }
                    (_, Some(equals_span)) => {
                        error.with_fix("To compare, write `==`", create_replacement(equals_span, "=="))
                    }
                    (_, None) => error,
                }
            }
            SyntaxError::UnknownEvent { name } => {
                let event_names = ProcessEvent::ALL.map(ProcessEvent::name);
                let error = Diagnostic::error(DiagnosticCode::UnknownName, span, format!("There is no `{name}` event"))
                    .with_help(format!("The events are `{}`.", event_names.join("`, `")));
                add_suggestion(error, find_closest_match(name, event_names))
            }
            SyntaxError::InvalidNumber { literal } => create_literal_error(format!("`{literal}` is not a number"))
                .with_help("A name cannot start with a digit."),
            SyntaxError::LeadingZero { literal, value, unit } => {
                let decimal = format!("{}{unit}", ryu_js::Buffer::new().format(value));
                let error = create_literal_error("A number cannot start with an extra 0".into())
                    .with_label("JavaScript may read this as octal");
                match u64::from_str_radix(literal, 8) {
                    Ok(octal) if octal as f64 != value => error.with_help(format!(
                        "JavaScript reads it as {octal}: write `{octal}` or `{decimal}`. {KEEP_JAVASCRIPT}"
                    )),
                    _ => error.with_fix(format!("Write `{decimal}`"), create_replacement(span, &decimal)),
                }
            }
            SyntaxError::UnknownUnit { digits, unit } => {
                let error = create_literal_error(format!("`{unit}` is not a unit"))
                    .with_label("a number may end in `ms` or `s`");
                let replacement = match unit.to_lowercase().as_str() {
                    "ms" | "msec" | "millis" | "milliseconds" => format!("{digits}ms"),
                    "s" | "sec" | "secs" | "second" | "seconds" => format!("{digits}s"),
                    _ => return error,
                };
                error.with_fix(format!("Write `{replacement}`"), create_replacement(span, &replacement))
            }
            SyntaxError::InvalidEscape {
                ref error,
                is_valid_javascript,
            } => {
                let diagnostic = create_literal_error("This escape is not valid".into());
                if is_valid_javascript {
                    return diagnostic.with_help(format!("{error} {KEEP_JAVASCRIPT}"));
                }
                let edits = create_replacement(get_prefix_span(span, r"\"), r"\\");
                diagnostic
                    .with_help(error.to_string())
                    .with_fix("Write a plain backslash", edits)
            }
        }
    }
}
