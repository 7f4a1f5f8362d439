//! The interface of a read-only file system.

use std::fmt::Debug;
use std::io;
use std::path::{Path, PathBuf};

/// What a path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    /// A regular file.
    File,
    /// A directory.
    Directory,
    /// A symbolic link. Only [`FileSystem::symlink_metadata`] reports it.
    Symlink,
    /// A device, a pipe or a socket.
    Special,
}

/// The attributes of a file that a program can observe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Metadata {
    /// What the path names.
    pub kind: FileKind,
    /// The size in bytes.
    pub size: u64,
}

/// A read-only file system. Its methods follow the functions of the same names in `std::fs` and `std::path`.
pub(crate) trait FileSystem: Debug + Send + Sync {
    /// Joins `path` to the working directory, without accessing any file.
    fn absolute(&self, path: &Path) -> io::Result<PathBuf>;

    /// Returns the attributes of `path`, following symbolic links.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    /// Returns the attributes of `path`, without following a symbolic link in its last component.
    fn symlink_metadata(&self, path: &Path) -> io::Result<Metadata>;

    /// Returns the first `max_bytes` bytes of the regular file `path`, whatever size its metadata claims.
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>>;

    /// Returns the target of the symbolic link `path`.
    fn read_link(&self, path: &Path) -> io::Result<PathBuf>;

    /// Returns the absolute form of the existing `path`, with every symbolic link resolved.
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf>;
}
