//! I/O errors as Node reports them.

use std::io::ErrorKind;

use super::FileError;

/// Returns Node's error for a `syscall` on `path` that failed with `kind`. The error of a `read` carries no path.
pub(super) fn create_node_error(kind: ErrorKind, syscall: &'static str, path: &str) -> FileError {
    let (code, errno, description) = match kind {
        ErrorKind::NotFound => ("ENOENT", -2, "no such file or directory"),
        ErrorKind::PermissionDenied => ("EACCES", -13, "permission denied"),
        ErrorKind::NotADirectory => ("ENOTDIR", -20, "not a directory"),
        ErrorKind::IsADirectory => ("EISDIR", -21, "illegal operation on a directory"),
        ErrorKind::InvalidFilename => ("ENAMETOOLONG", -36, "name too long"),
        ErrorKind::InvalidInput => ("EINVAL", -22, "invalid argument"),
        _ => ("EIO", -5, "i/o error"),
    };
    let mut error = FileError {
        code,
        errno,
        syscall,
        path: None,
        message: format!("{code}: {description}, {syscall}"),
    };
    if syscall != "read" {
        error.path = Some(path.to_owned());
        error.message += &format!(" '{path}'");
    }
    error
}
