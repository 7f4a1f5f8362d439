//! The errors and exit codes of commands.

use std::io;
use std::path::PathBuf;

use super::quiz::QuizError;
use super::terminal;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{NotTextError, Source};
use crate::dsl::syntax::MAX_SOURCE_BYTES;
use crate::explain::{ReportError, format_count};
use crate::paste::PasteError;
use crate::predict::ReplayTokenError;
use crate::verify::VerifyError;

pub(super) const EXIT_CODE_SUCCESS: u8 = 0;
/// The exit code for bad usage, an unreadable or unsupported program, or an exceeded limit.
pub(super) const EXIT_CODE_ERROR: u8 = 2;
/// A shell's exit code for a process that Ctrl-C ended.
pub(super) const EXIT_CODE_INTERRUPTED: u8 = 130;

/// The exit code of a command that completed, or the reason why it did not.
pub(super) type CommandResult = Result<u8, CommandError>;

/// Returns the exit code of a command that checks a condition: 0 if it `has_passed`, and otherwise 1.
pub(super) fn exit_code_for(has_passed: bool) -> u8 {
    u8::from(!has_passed)
}

/// Why a command did not complete. Each ends the process with [`EXIT_CODE_ERROR`].
#[derive(Debug, thiserror::Error)]
pub(super) enum CommandError {
    /// The program has errors. The spans of `diagnostics` index into `sources`.
    #[error("the program has errors")]
    InvalidProgram {
        diagnostics: Vec<Diagnostic>,
        sources: Vec<Source>,
    },
    #[error(transparent)]
    Quiz(#[from] QuizError),
    #[error(transparent)]
    Verify(#[from] VerifyError),
    #[error(transparent)]
    ReplayToken(#[from] ReplayTokenError),

    #[error("`--path {}` describes standard input, so it needs `-` as the file", .0.display())]
    PathWithoutStdin(PathBuf),
    #[error("only `predict` takes `--runtime all`")]
    AllRuntimesUnsupported,
    #[error("{} is not a .loop, JavaScript or TypeScript file; `--lang` can name its language", .0.display())]
    UnknownLanguage(PathBuf),
    #[error("cannot read {name}: {source}")]
    ReadFailed { name: String, source: ReadError },
    #[error("cannot write {name}: {source}")]
    WriteFailed { name: String, source: io::Error },
    #[error(transparent)]
    DirectoryWalkFailed(#[from] walkdir::Error),

    #[error("there is no .loop, JavaScript or TypeScript file to check")]
    NothingToCheck,
    #[error("there is no .loop file to format")]
    NothingToFormat,
    #[error("{name} is not a .loop file, and `fmt` formats only those")]
    NotFormattable { name: String },
    #[error("{name} is not a .loop program, so there is nothing to translate")]
    NotTranslatable { name: String },
    #[error("cannot start the loop: {0}")]
    HostFailed(io::Error),
    #[error("the language server failed: {0}")]
    ServerFailed(io::Error),

    #[error("a page shows one runtime; only `predict` takes `--runtime all`")]
    AllRuntimesInPage,
    #[error("there is no order {order_number}: this program has {}", format_count(*order_count, "order"))]
    NoSuchOrder { order_number: usize, order_count: usize },
    #[error("`view` writes .html or .svg, so it leaves {} alone", .0.display())]
    UnsupportedOutputFormat(PathBuf),
    #[error(
        "the program was loaded from {path} or reads it, so `view` leaves {path} alone; give `-o` another name",
        path = .0.display()
    )]
    OutputIsInput(PathBuf),
    #[error("a further slide would replace {}, so `view` writes nothing; give `-o` another name", .0.display())]
    SlidePathTaken(PathBuf),

    #[error(transparent)]
    Unanswerable(#[from] ReportError),
}

impl CommandError {
    /// Writes the error to standard error.
    pub(super) fn report(&self) {
        match self {
            CommandError::InvalidProgram { diagnostics, sources } => terminal::write_diagnostics(diagnostics, sources),
            _ => terminal::write_error(&self.to_string()),
        }
    }
}

/// Why a source file cannot be read.
#[derive(Debug, thiserror::Error)]
pub(super) enum ReadError {
    #[error("there is no such file")]
    NotFound,
    #[error("it is a folder; name a file in it")]
    IsDirectory,
    #[error("it is larger than the limit of {} MB", MAX_SOURCE_BYTES >> 20)]
    TooLarge,
    #[error(transparent)]
    NotText(#[from] NotTextError),
    #[error(transparent)]
    Paste(#[from] PasteError),
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> ReadError {
        match error.kind() {
            io::ErrorKind::NotFound => ReadError::NotFound,
            io::ErrorKind::IsADirectory => ReadError::IsDirectory,
            _ => ReadError::Io(error),
        }
    }
}
