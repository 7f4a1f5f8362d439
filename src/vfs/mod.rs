//! The files that a program can see.
//!
//! A [`FileSystem`] stores files, on disk or in memory. [`Files`] is one program's view of a file system: it adds the
//! program's own text and its `@file` stubs, applies a [`FileAccessPolicy`], and caches what was read.

mod file_system;
mod file_url;
mod files;
mod memory;
mod module_type;
mod node_error;
mod os;
mod outcome;
mod path;
#[cfg(feature = "cli")]
pub(crate) mod writer;

pub(crate) use file_system::{FileKind, FileSystem, Metadata};
pub(crate) use file_url::{convert_path_to_url, convert_url_to_path};
pub use files::FileAccessPolicy;
pub(crate) use files::{FileAccessError, FileAccessResult, Files, MAX_FILE_BYTES};
pub(crate) use memory::MemoryFileSystem;
pub(crate) use os::OsFileSystem;
pub(crate) use outcome::{FileError, FileOperation, FileOutcome};
