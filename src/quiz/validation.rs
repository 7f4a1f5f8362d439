//! Which programs can be asked as questions.

use super::Question;
use crate::event_loop::Termination;

/// The maximum number of output lines of an interactive or exported question. `--answer` has no limit.
const MAX_QUESTION_LINES: usize = 200;

/// The reason that a program cannot be asked.
#[derive(Debug, thiserror::Error)]
pub(crate) enum InvalidPuzzle {
    #[error("{source_name} makes no puzzle: it does not end within the limit")]
    StepLimitExceeded { source_name: String },
    #[error("{source_name} makes no puzzle: it prints nothing")]
    EmptyOutput { source_name: String },
    #[error(
        "{source_name} makes no puzzle: it prints {line_count} lines, and the most that a quiz asks for is \
        {MAX_QUESTION_LINES}"
    )]
    TooManyLines { source_name: String, line_count: usize },
}

impl Question {
    /// Fails unless the program terminates and has 1 to [`MAX_QUESTION_LINES`] output lines.
    pub(crate) fn validate(&self) -> Result<(), InvalidPuzzle> {
        let source_name = self.puzzle.program.source.name.clone();
        let line_count = self.shuffled_lines.len();
        if self.analysis.prediction.orders[0].exceeds_step_limit() {
            return Err(InvalidPuzzle::StepLimitExceeded { source_name });
        }
        if line_count == 0 {
            return Err(InvalidPuzzle::EmptyOutput { source_name });
        }
        if line_count > MAX_QUESTION_LINES {
            return Err(InvalidPuzzle::TooManyLines {
                source_name,
                line_count,
            });
        }
        Ok(())
    }

    /// Accepts what [`Question::validate`] does, and a program that does not terminate or that crashes before it prints.
    pub(crate) fn validate_for_worksheet(&self) -> Result<(), InvalidPuzzle> {
        let orders = &self.analysis.prediction.orders;
        let can_crash = orders
            .iter()
            .any(|order| matches!(order.termination, Termination::Crashed { .. }));
        match self.validate() {
            Err(InvalidPuzzle::StepLimitExceeded { .. }) => Ok(()),
            Err(InvalidPuzzle::EmptyOutput { .. }) if can_crash => Ok(()),
            result => result,
        }
    }
}
