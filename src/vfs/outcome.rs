//! The file operations that a program can request, and their outcomes.

use std::sync::Arc;

/// An asynchronous or synchronous file operation of Node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FileOperation {
    /// `fs.readFile`.
    Read,
    /// `fs.promises.readFile`.
    PromiseRead,
    /// `fs.stat` or `fs.promises.stat`.
    Stat,
}

/// What Node gives the program for a [`FileOperation`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FileOutcome {
    Bytes(Arc<[u8]>),
    Stat {
        is_file: bool,
        is_directory: bool,
        size: u64,
    },
    Failed(FileError),
}

/// A system error, with the properties that Node gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileError {
    /// The error code, such as `ENOENT`.
    pub code: &'static str,
    pub errno: i32,
    /// The system call that failed, such as `open`.
    pub syscall: &'static str,
    /// The path, if Node's error carries one.
    pub path: Option<String>,
    /// The whole of `error.message`.
    pub message: String,
}
