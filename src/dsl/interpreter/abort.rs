//! The reasons for which the interpreter aborts a run, and their diagnostics.

use super::machine::{AbruptCompletion, Machine};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::event_loop::Completion;
use crate::semantics::arguments::UnsupportedArgument;

/// Why a run cannot continue. The program cannot catch it.
#[derive(Clone, Copy, Debug)]
pub(super) enum AbortReason<'a> {
    MemoryLimitExceeded {
        limit_bytes: usize,
    },
    UnsupportedArgument(UnsupportedArgument),
    /// The program reads the property `name`, which the value has in JavaScript.
    UnsupportedProperty {
        name: &'a str,
    },
    /// `ref`, `unref` or `refresh` is applied to a runtime object that is not a timer or an immediate.
    UnsupportedReceiver {
        method_name: &'a str,
    },
    BusyDurationIsString,
    BusyDurationTooLong,
    NonIntegerExitCode,
}

impl AbortReason<'_> {
    fn to_diagnostic(self, span: Span) -> Diagnostic {
        let (message, help) = match self {
            AbortReason::MemoryLimitExceeded { limit_bytes } => {
                let message = format!("the program holds more than {} MB of values", limit_bytes >> 20);
                return Diagnostic::error(DiagnosticCode::MemoryLimit, span, message)
                    .with_label("it passed the limit here")
                    .with_help("look for a list, a string or a queue that only grows");
            }
            AbortReason::UnsupportedArgument(argument) => return argument.to_diagnostic(span),
            AbortReason::UnsupportedProperty { name } => (
                format!("`{name}` is a part of JavaScript that `.loop` does not have"),
                "save the program as `.js` to use it",
            ),
            AbortReason::UnsupportedReceiver { method_name } => (
                format!("`{method_name}` is modelled only for timers and immediates"),
                "pass one of those",
            ),
            AbortReason::BusyDurationIsString => (
                "`busy` needs a number".into(),
                "JavaScript would join this to the time, as text",
            ),
            AbortReason::BusyDurationTooLong => (
                "`busy` can block for 24 days at most".into(),
                "to block for ever, use `while true { }`",
            ),
            AbortReason::NonIntegerExitCode => (
                "an exit code must be a whole number".into(),
                "Node's versions disagree about any other",
            ),
        };
        Diagnostic::error(DiagnosticCode::UnsupportedApi, span, message).with_help(help)
    }

    /// Returns the completion that aborts the run with a diagnostic at `span`.
    #[cold]
    pub(super) fn into_abrupt_completion(self, span: Span) -> AbruptCompletion {
        Completion::Aborted(Box::new(self.to_diagnostic(span))).into()
    }
}

impl Machine<'_> {
    /// Returns the completion that aborts the run at the current instruction.
    pub(super) fn abort_run(&self, reason: AbortReason) -> AbruptCompletion {
        reason.into_abrupt_completion(self.current_span())
    }
}
