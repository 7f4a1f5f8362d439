//! The errors of `loopdsl quiz` and `loopdsl generate`.

use std::io;
use std::path::PathBuf;

use crate::quiz::{InvalidPuzzle, StoreError};

/// The reason that `quiz` or `generate` did not complete.
#[derive(Debug, thiserror::Error)]
pub(in crate::cli) enum QuizError {
    #[error("seed {seed} gives no puzzle; try another")]
    GenerationFailed { seed: u64 },
    #[error("the program and the answer cannot both come from standard input")]
    StdinUsedTwice,
    #[error("the built-in puzzles each set their own runtime and slack; name a file, or try `--topic versions`")]
    SettingsWithoutFile,
    #[error(transparent)]
    InvalidPuzzle(InvalidPuzzle),
    #[error("{} holds no .loop, JavaScript or TypeScript puzzle", .0.display())]
    NoPuzzleInDirectory(PathBuf),
    #[error("there is no puzzle to ask")]
    NoQuestion,
    #[error("cannot use the terminal: {0}; try `--plain`")]
    TerminalFailed(io::Error),
    #[error("cannot read the answer: {0}")]
    InputFailed(io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}
