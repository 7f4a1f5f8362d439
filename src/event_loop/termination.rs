//! How a run ends, and the warnings that accompany its result.

use super::{DelayCause, PromiseId, ThrownValue};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;

/// The maximum number of warnings that one result keeps.
const MAX_WARNING_COUNT: usize = 20;

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Termination {
    /// The loop ran out of work.
    Finished {
        /// The exit code.
        code: i32,
        /// Whether a top-level `await` was still pending.
        is_unsettled: bool,
    },
    /// The program called `exit`.
    Exited {
        /// The exit code.
        code: i32,
        /// The call of `exit`.
        span: Span,
    },
    /// An error reached the process and nothing handled it.
    Crashed {
        /// The exit code.
        code: i32,
        /// The uncaught error or unhandled rejection.
        error: FatalError,
    },
    /// The step limit ended the run, in the loop or function at this span if that is known.
    StepLimitExceeded(Span),
    /// The program needs something that is not modelled, or exceeded a limit of size or memory.
    Aborted(Diagnostic),
}

impl Termination {
    /// Returns the exit code as a shell sees it, or `None` if loopdsl stopped the run.
    pub fn exit_code(&self) -> Option<i32> {
        match self {
            Termination::Finished { code, .. }
            | Termination::Exited { code, .. }
            | Termination::Crashed { code, .. } => Some(code & 0xff),
            Termination::StepLimitExceeded(_) | Termination::Aborted(_) => None,
        }
    }
}

/// The error that ended a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FatalError {
    /// The thrown value, or the reason of the rejection.
    pub thrown: ThrownValue,
    /// The rejected promise, if the error was an unhandled rejection.
    pub(crate) rejection: Option<PromiseId>,
}

impl FatalError {
    pub(super) fn from_throw(thrown: ThrownValue) -> FatalError {
        FatalError {
            thrown,
            rejection: None,
        }
    }
}

/// Something that a result depends on, and that the user should know.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The program read a file that does not exist.
    MissingFile {
        /// The path as the program gave it.
        path: String,
        /// The call that read the file.
        span: Span,
    },
    /// An estimated duration advanced the clock while a timer was waiting.
    Estimate(DelayCause),
    /// The guest reported this.
    Guest(Box<Diagnostic>),
}

impl Warning {
    /// Appends the warning to `warnings`, unless the list already has it or is full.
    pub(crate) fn add_to(self, warnings: &mut Vec<Warning>) {
        if warnings.len() < MAX_WARNING_COUNT && !warnings.contains(&self) {
            warnings.push(self);
        }
    }
}
