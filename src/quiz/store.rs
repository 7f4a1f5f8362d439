//! The interface to the persistent storage of progress.

use std::io;
use std::path::PathBuf;

use super::Progress;

/// The reason that stored progress cannot be loaded or saved.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("there is no data folder to keep progress in; set LOOPDSL_HOME to one")]
    NoDataDirectory,
    #[error(
        "{} is damaged ({reason}), and was left as it is; mend it, or move it away to start afresh",
        path.display()
    )]
    Corrupt { path: PathBuf, reason: String },
    #[error(
        "{} was written by a newer loopdsl (format {version}), and was left as it is; upgrade to use it",
        path.display()
    )]
    UnsupportedVersion { path: PathBuf, version: u64 },
    #[error("cannot use {}: {error}", path.display())]
    Io { path: PathBuf, error: io::Error },
}

/// Persistent storage for one learner's [`Progress`], which concurrent sessions may share.
pub(crate) trait ProgressStore {
    /// Returns the stored progress, or the default if none is stored yet.
    fn load_progress(&self) -> Result<Progress, StoreError>;

    /// Atomically loads the stored progress, calls `apply_change` on it, and saves and returns the result.
    ///
    /// On an error, the stored progress is unchanged.
    fn update_progress(&self, apply_change: &dyn Fn(&mut Progress)) -> Result<Progress, StoreError>;
}
