//! Node's validation of paths, callbacks and delays.

use super::errors::{ErrorText, GuestError, ValueSummary};
use crate::base::source::Span;
use crate::base::{DiagnosticCode, diagnostic::Diagnostic};
use crate::runtime::{Feature, Profile};
use crate::vfs::FileOperation;

/// The largest timer delay in milliseconds.
const MAX_DELAY_MS: f64 = i32::MAX as f64;

/// Why an argument was not accepted.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ArgumentError {
    /// Node throws this error, which the program can catch.
    Thrown(ErrorText),
    /// Node accepts the argument, but its effect is not modelled. The run is aborted.
    Unsupported(UnsupportedArgument),
}

/// An argument whose effect is not modelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnsupportedArgument {
    /// A number in the position of a path.
    FileDescriptor,
    /// A delay that is not an integer, on a runtime that does not truncate it.
    FractionalDelay {
        /// The name of the runtime.
        runtime_name: &'static str,
    },
}

impl UnsupportedArgument {
    /// Returns the diagnostic for the call at `span`.
    pub(crate) fn to_diagnostic(self, span: Span) -> Diagnostic {
        match self {
            UnsupportedArgument::FileDescriptor => {
                let message = "reading a file descriptor is not modelled";
                Diagnostic::error(DiagnosticCode::UnsupportedApi, span, message)
                    .with_help("give the file's path, in quotes")
            }
            UnsupportedArgument::FractionalDelay { runtime_name } => {
                let message = format!("a delay with a fraction is not modelled on {runtime_name}");
                Diagnostic::error(DiagnosticCode::UnsupportedOnRuntime, span, message)
                    .with_help("use whole milliseconds")
            }
        }
    }
}

/// Checks the `delay` of `setTimeout` or `setInterval`, already converted to a number.
#[inline]
pub(crate) fn check_delay(delay: f64, profile: &Profile) -> Result<(), UnsupportedArgument> {
    if !profile.supports(Feature::FractionalDelays) && delay > 1.0 && delay.fract() > 0.0 {
        return Err(UnsupportedArgument::FractionalDelay {
            runtime_name: profile.name,
        });
    }
    Ok(())
}

/// Returns the `_idleTimeout` of a timer that was created with `delay`: 1 for a delay that is out of range or NaN.
pub(crate) fn normalize_delay(delay: f64) -> f64 {
    if (1.0..=MAX_DELAY_MS).contains(&delay) {
        delay
    } else {
        1.0
    }
}

/// Checks the `path` argument of the `fs` function that performs `operation`, and returns its text. The guest passes
/// a `Buffer` or a file URL as the [`ValueSummary::String`] that it converts to.
///
/// The callback and synchronous forms throw the error at once. `fs.promises.readFile` awaits an inner promise that is
/// rejected with it, and so rejects one microtask later.
pub(crate) fn check_path(
    path: ValueSummary,
    operation: FileOperation,
    profile: &Profile,
) -> Result<String, ArgumentError> {
    let error = match &path {
        ValueSummary::String(text) if !text.contains('\0') => return Ok(text.clone()),
        ValueSummary::String(text) => GuestError::NullByteInPath { path: text },
        ValueSummary::Number(number) if operation == FileOperation::Read && is_file_descriptor(*number) => {
            return Err(ArgumentError::Unsupported(UnsupportedArgument::FileDescriptor));
        }
        _ => GuestError::InvalidPathType { received: &path },
    };
    Err(ArgumentError::Thrown(error.to_text(profile)))
}

fn is_file_descriptor(number: f64) -> bool {
    number == f64::from(number as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_path_on_default_runtime(path: ValueSummary) -> Result<String, ArgumentError> {
        check_path(path, FileOperation::Read, &Profile::default())
    }

    fn get_error_code(path: ValueSummary) -> Option<&'static str> {
        match check_path_on_default_runtime(path) {
            Err(ArgumentError::Thrown(error)) => error.code,
            other => panic!("expected a thrown error, got {other:?}"),
        }
    }

    #[test]
    fn path_must_be_a_string_without_null_bytes() {
        let valid_path = ValueSummary::String("a.txt".into());
        assert_eq!(check_path_on_default_runtime(valid_path), Ok("a.txt".into()));
        assert_eq!(
            get_error_code(ValueSummary::String("a\0b".into())),
            Some("ERR_INVALID_ARG_VALUE")
        );
        assert_eq!(get_error_code(ValueSummary::Null), Some("ERR_INVALID_ARG_TYPE"));
        assert_eq!(get_error_code(ValueSummary::Number(1.5)), Some("ERR_INVALID_ARG_TYPE"));
    }

    #[test]
    fn file_descriptor_is_unsupported() {
        let expected = ArgumentError::Unsupported(UnsupportedArgument::FileDescriptor);
        assert_eq!(check_path_on_default_runtime(ValueSummary::Number(0.0)), Err(expected));
    }

    #[test]
    fn promise_read_accepts_no_file_descriptor() {
        let result = check_path(
            ValueSummary::Number(0.0),
            FileOperation::PromiseRead,
            &Profile::default(),
        );
        assert!(matches!(result, Err(ArgumentError::Thrown(_))));
    }

    #[test]
    fn fractional_delay_is_unsupported_only_on_node10() {
        let node10 = Profile::from_name("node10").unwrap();
        assert!(check_delay(1.5, &node10).is_err());
        assert!(check_delay(0.5, &node10).is_ok());
        assert!(check_delay(1.5, &Profile::default()).is_ok());
    }

    #[test]
    fn delay_out_of_range_is_one_millisecond() {
        let delays = [0.0, -1.0, f64::NAN, 2147483648.0, 2147483647.0, 2.5];
        assert_eq!(delays.map(normalize_delay), [1.0, 1.0, 1.0, 1.0, 2147483647.0, 2.5]);
    }
}
