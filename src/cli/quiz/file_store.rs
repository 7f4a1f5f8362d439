//! Stores quiz progress in a JSON file.

#[cfg(test)]
mod tests;

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::quiz::{Progress, ProgressStore, StoreError};
use crate::vfs::writer::{remove_staging_files, replace_atomically};

const MAX_FILE_BYTES: u64 = 64 << 20;
/// Another process holds the lock only for one write, unless it was suspended during that write.
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);
const LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(2);

/// A [`ProgressStore`] that keeps `progress.json` and its lock file in one directory.
#[derive(Clone, Debug)]
pub(super) struct FileStore {
    directory: PathBuf,
}

impl FileStore {
    /// Creates a store in `directory`, which the first update creates if necessary.
    fn new(directory: impl Into<PathBuf>) -> FileStore {
        FileStore {
            directory: directory.into(),
        }
    }

    /// Returns the store in `LOOPDSL_HOME`, or else in the platform's data directory.
    pub(super) fn from_environment() -> Result<FileStore, StoreError> {
        if let Some(directory) = std::env::var_os("LOOPDSL_HOME")
            && !directory.is_empty()
        {
            return Ok(FileStore::new(directory));
        }
        let base_directories = directories::BaseDirs::new().ok_or(StoreError::NoDataDirectory)?;
        Ok(FileStore::new(base_directories.data_dir().join("loopdsl")))
    }

    pub(super) fn get_file_path(&self) -> PathBuf {
        self.directory.join("progress.json")
    }

    fn create_corruption_error(&self, reason: impl ToString) -> StoreError {
        StoreError::Corrupt {
            path: self.get_file_path(),
            reason: reason.to_string(),
        }
    }

    fn create_io_error(&self, error: impl Into<io::Error>) -> StoreError {
        StoreError::Io {
            path: self.get_file_path(),
            error: error.into(),
        }
    }

    /// Returns the text of the progress file, or `None` if it does not exist.
    fn read_file(&self) -> Result<Option<String>, StoreError> {
        let path = self.get_file_path();
        let read_result = match fs::metadata(&path) {
            Ok(metadata) if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES => {
                return Err(self.create_corruption_error("it is no progress file"));
            }
            Ok(_) => fs::read_to_string(&path),
            Err(error) => Err(error),
        };
        match read_result {
            Ok(text) => Ok(Some(text)),
            Err(error) => match error.kind() {
                ErrorKind::NotFound => Ok(None),
                ErrorKind::InvalidData => Err(self.create_corruption_error("it is not UTF-8 text")),
                _ => Err(self.create_io_error(error)),
            },
        }
    }

    /// Acquires the exclusive write lock within [`LOCK_TIMEOUT`]. Dropping the returned file releases it.
    fn acquire_lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.directory)?;
        let lock_file = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(self.directory.join("progress.lock"))?;
        let start_time = Instant::now();
        loop {
            match lock_file.try_lock() {
                Ok(()) => return Ok(lock_file),
                Err(TryLockError::WouldBlock) if start_time.elapsed() < LOCK_TIMEOUT => {
                    std::thread::sleep(LOCK_RETRY_INTERVAL);
                }
                Err(error) => return Err(error.into()),
            }
        }
    }
}

impl ProgressStore for FileStore {
    // Reading needs no lock, because a write replaces the file atomically.
    fn load_progress(&self) -> Result<Progress, StoreError> {
        let Some(text) = self.read_file()? else {
            return Ok(Progress::default());
        };
        Progress::from_json(&text, &self.get_file_path())
    }

    // The file is read again under the lock, so that concurrent sessions lose no update.
    fn update_progress(&self, apply_change: &dyn Fn(&mut Progress)) -> Result<Progress, StoreError> {
        let _lock_file = self.acquire_lock().map_err(|error| self.create_io_error(error))?;
        let mut progress = self.load_progress()?;
        apply_change(&mut progress);
        let text = progress.to_json();

        let path = self.get_file_path();
        // The lock excludes other writers, so any staging file is from a process that was killed. It contains no
        // progress that was reported as saved, and a failure to delete it must not prevent this save.
        let _ = remove_staging_files(&path);
        replace_atomically(&path, text.as_bytes()).map_err(|error| self.create_io_error(error))?;
        Ok(progress)
    }
}
