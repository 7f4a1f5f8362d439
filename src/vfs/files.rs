//! One program's view of a file system.

use std::collections::{HashMap, HashSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::node_error::create_node_error;
use super::path::{format_relative_path, normalize_path};
use super::{FileKind, FileOperation, FileOutcome, FileSystem, Metadata};
use crate::base::DiagnosticCode;
use crate::base::source::{NotTextError, Source};

/// The size of the largest file that a program may read, and of the largest `@file` stub.
pub(crate) const MAX_FILE_BYTES: u64 = 256 << 20;

/// Which files a program may access.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FileAccessPolicy {
    /// Any regular file.
    #[default]
    Unrestricted,
    /// Regular files in or below the program's directory. This is for a document that the user has only opened.
    ProgramDirectory,
}

/// Why an access aborts the run, unlike an I/O error, which the program sees. Each variant holds the path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FileAccessError {
    /// The [`FileAccessPolicy`] forbids the path.
    #[error("`{0}` is outside this document's folder, so the editor does not read it")]
    Denied(String),
    /// The path names a device, a pipe or a socket.
    #[error("`{0}` is a device, a pipe or a socket, and only regular files are modelled")]
    SpecialFile(String),
    /// The file exceeds [`MAX_FILE_BYTES`].
    #[error("`{0}` is larger than the limit of {limit} MB", limit = MAX_FILE_BYTES >> 20)]
    TooLarge(String),
    /// A source file is not UTF-8 text.
    #[error("cannot read `{0}`: {1}")]
    NotText(String, NotTextError),
}

impl FileAccessError {
    /// Returns the code of the diagnostic that reports this error.
    pub(crate) fn code(&self) -> DiagnosticCode {
        match self {
            FileAccessError::Denied(_) => DiagnosticCode::FileAccessDenied,
            FileAccessError::SpecialFile(_) => DiagnosticCode::SpecialFile,
            FileAccessError::TooLarge(_) => DiagnosticCode::FileSizeLimit,
            FileAccessError::NotText(..) => DiagnosticCode::NotText,
        }
    }

    fn with_path(mut self, display_path: &str) -> FileAccessError {
        let (Self::Denied(path) | Self::SpecialFile(path) | Self::TooLarge(path) | Self::NotText(path, _)) = &mut self;
        *path = display_path.to_owned();
        self
    }
}

/// The outer error aborts the run. The inner result is what the program sees.
pub(crate) type FileAccessResult<T> = Result<io::Result<T>, FileAccessError>;

/// A file that the program sees in place of whatever the file system has at its path.
#[derive(Debug)]
enum VirtualFile {
    /// The main file, whose text may be unsaved.
    Main(Arc<str>),
    /// An `@file` stub of `size` bytes.
    Stub { size: u64 },
}

/// One program's view of a [`FileSystem`]. Each `&Path` parameter is absolute unless its method says otherwise.
#[derive(Debug)]
pub(crate) struct Files {
    file_system: Arc<dyn FileSystem>,
    policy: FileAccessPolicy,
    main_path: PathBuf,
    /// False if the program has no path, and so no directory of its own.
    has_directory: bool,
    virtual_files: HashMap<PathBuf, VirtualFile>,
    /// Each file is read once, so that every schedule of a search sees the same bytes.
    content_cache: Mutex<HashMap<PathBuf, Arc<[u8]>>>,
    /// The main file, and every path that loading or running the program has accessed.
    accessed_paths: Mutex<HashSet<PathBuf>>,
}

impl Files {
    /// Creates the view of the program `main_source`. `stubs` are the paths and sizes of its `@file` directives.
    pub(crate) fn new(
        file_system: Arc<dyn FileSystem>,
        main_source: &Source,
        policy: FileAccessPolicy,
        stubs: &[(String, u64)],
    ) -> Files {
        let path = main_source
            .path
            .clone()
            .unwrap_or_else(|| PathBuf::from(&main_source.name));
        let mut files = Files {
            main_path: normalize_path(&file_system.absolute(&path).unwrap_or(path)),
            file_system,
            policy,
            has_directory: main_source.path.is_some(),
            virtual_files: HashMap::new(),
            content_cache: Mutex::default(),
            accessed_paths: Mutex::new(main_source.path.iter().cloned().collect()),
        };
        files
            .virtual_files
            .insert(files.main_path.clone(), VirtualFile::Main(main_source.text.clone()));
        // The first directive for a path takes precedence.
        for (path, size) in stubs.iter().rev() {
            files
                .virtual_files
                .insert(files.resolve_path(path), VirtualFile::Stub { size: *size });
        }
        files
    }

    /// Returns the underlying file system, which applies no policy.
    pub(crate) fn file_system(&self) -> &Arc<dyn FileSystem> {
        &self.file_system
    }

    /// Returns the program's `__filename`.
    pub(crate) fn main_path(&self) -> &Path {
        &self.main_path
    }

    /// Returns the program's `__dirname`, which is also its working directory.
    pub(crate) fn directory(&self) -> &Path {
        self.main_path.parent().unwrap_or(&self.main_path)
    }

    /// Joins `path` to the program's directory, and normalizes it without following symbolic links.
    pub(crate) fn resolve_path(&self, path: &str) -> PathBuf {
        normalize_path(&self.directory().join(path))
    }

    /// Makes `path` absolute, and resolves symbolic links in the part of it that exists. This applies no policy.
    pub(crate) fn resolve_real_path(&self, path: &Path) -> PathBuf {
        let absolute_path = self.file_system.absolute(path).unwrap_or_else(|_| path.to_owned());
        for ancestor in absolute_path.ancestors() {
            if let Ok(real_path) = self.file_system.canonicalize(ancestor) {
                let suffix = absolute_path.strip_prefix(ancestor).expect("an ancestor is a prefix");
                return normalize_path(&real_path.join(suffix));
            }
        }
        normalize_path(&absolute_path)
    }

    /// Returns the path of `source` relative to the program's directory, or its name if it has no path.
    pub(crate) fn get_relative_name(&self, source: &Source) -> String {
        match source.path.as_deref().map(|path| self.file_system.absolute(path)) {
            Some(Ok(path)) => format_relative_path(self.directory(), &normalize_path(&path)),
            Some(Err(_)) | None => source.name.clone(),
        }
    }

    /// Lists the main file, and every path that loading or running the program has accessed so far.
    pub(crate) fn list_accessed_paths(&self) -> Vec<PathBuf> {
        lock_mutex(&self.accessed_paths).iter().cloned().collect()
    }

    /// Returns the attributes of the regular file or directory `path`, following symbolic links.
    pub(crate) fn metadata(&self, path: &Path) -> FileAccessResult<Metadata> {
        self.record_access(path);
        if let Some(virtual_file) = self.virtual_files.get(path) {
            let size = match virtual_file {
                VirtualFile::Main(text) => text.len() as u64,
                VirtualFile::Stub { size } => *size,
            };
            return Ok(Ok(Metadata {
                kind: FileKind::File,
                size,
            }));
        }
        self.check_policy(path)?;
        match self.file_system.metadata(path) {
            Ok(metadata) if metadata.kind == FileKind::Special => {
                Err(FileAccessError::SpecialFile(path.display().to_string()))
            }
            result => Ok(result),
        }
    }

    /// Returns the attributes of `path`, without following a symbolic link in its last component.
    pub(crate) fn symlink_metadata(&self, path: &Path) -> FileAccessResult<Metadata> {
        if self.virtual_files.contains_key(path) {
            return self.metadata(path);
        }
        self.check_policy(path)?;
        Ok(self.file_system.symlink_metadata(path))
    }

    /// Returns the target of the symbolic link `path`.
    pub(crate) fn read_link(&self, path: &Path) -> FileAccessResult<PathBuf> {
        self.check_policy(path)?;
        Ok(self.file_system.read_link(path))
    }

    /// Resolves every symbolic link in `path`, which must exist or be the main file or a stub.
    pub(crate) fn canonicalize(&self, path: &Path) -> FileAccessResult<PathBuf> {
        if self.virtual_files.contains_key(path) {
            return Ok(Ok(self.resolve_real_path(path)));
        }
        self.check_policy(path)?;
        Ok(self.file_system.canonicalize(path))
    }

    /// Returns the contents of `path`, which are the same on every call.
    pub(crate) fn read(&self, path: &Path) -> FileAccessResult<Arc<[u8]>> {
        let create_size_error = || FileAccessError::TooLarge(path.display().to_string());
        match self.metadata(path)? {
            Err(error) => return Ok(Err(error)),
            Ok(metadata) if metadata.kind == FileKind::Directory => return Ok(Err(ErrorKind::IsADirectory.into())),
            Ok(metadata) if metadata.size > MAX_FILE_BYTES => return Err(create_size_error()),
            Ok(_) => {}
        }
        if let Some(bytes) = lock_mutex(&self.content_cache).get(path) {
            return Ok(Ok(bytes.clone()));
        }

        let bytes: Arc<[u8]> = match self.virtual_files.get(path) {
            Some(VirtualFile::Main(text)) => text.clone().into(),
            Some(VirtualFile::Stub { size }) => std::iter::repeat_n(b'x', *size as usize).collect(),
            None => match self.file_system.read(path, MAX_FILE_BYTES + 1) {
                Ok(bytes) if bytes.len() as u64 > MAX_FILE_BYTES => return Err(create_size_error()),
                Ok(bytes) => bytes.into(),
                Err(error) => return Ok(Err(error)),
            },
        };
        lock_mutex(&self.content_cache).insert(path.to_owned(), bytes.clone());
        Ok(Ok(bytes))
    }

    /// Returns Node's outcome of `operation` on `path`, which is as the program wrote it. `None` means the main file.
    pub(crate) fn perform_operation(
        &self,
        operation: FileOperation,
        path: Option<&str>,
    ) -> Result<FileOutcome, FileAccessError> {
        let display_path = path.unwrap_or_default();
        let is_stat = operation == FileOperation::Stat;
        let create_failure = |kind: ErrorKind| {
            let syscall = match kind {
                _ if is_stat => "stat",
                ErrorKind::IsADirectory => "read",
                _ => "open",
            };
            FileOutcome::Failed(create_node_error(kind, syscall, display_path))
        };
        let absolute_path = match path {
            Some("") => return Ok(create_failure(ErrorKind::NotFound)),
            Some(path) => self.resolve_path(path),
            None => self.main_path.clone(),
        };

        let rename_error = |error: FileAccessError| error.with_path(display_path);
        // POSIX resolves `a/..` only if `a` is a directory, while `absolute_path` is normalized lexically.
        for prefix in Path::new(display_path).ancestors() {
            if cfg!(not(windows))
                && prefix.ends_with("..")
                && let Some(parent) = prefix.parent()
            {
                match self.metadata(&self.resolve_path(&parent.to_string_lossy())) {
                    Ok(Err(error)) => return Ok(create_failure(error.kind())),
                    Ok(Ok(metadata)) if metadata.kind != FileKind::Directory => {
                        return Ok(create_failure(ErrorKind::NotADirectory));
                    }
                    // The access policy applies to the path that is read, and not to the directories that it passes.
                    Ok(Ok(_)) | Err(_) => {}
                }
            }
        }
        let result = if is_stat {
            self.metadata(&absolute_path)
                .map_err(rename_error)?
                .map(|metadata| FileOutcome::Stat {
                    is_file: metadata.kind == FileKind::File,
                    is_directory: metadata.kind == FileKind::Directory,
                    size: metadata.size,
                })
        } else {
            self.read(&absolute_path).map_err(rename_error)?.map(FileOutcome::Bytes)
        };
        Ok(result.unwrap_or_else(|error| create_failure(error.kind())))
    }

    /// Reads `path` if it is a readable regular file. The bytes may decide a module type, but must never reach the
    /// program.
    pub(super) fn read_without_policy(&self, path: &Path) -> Option<Vec<u8>> {
        if self.file_system.metadata(path).ok()?.kind != FileKind::File {
            return None;
        }
        self.record_access(path);
        self.file_system.read(path, MAX_FILE_BYTES).ok()
    }

    fn record_access(&self, path: &Path) {
        let mut accessed_paths = lock_mutex(&self.accessed_paths);
        if !accessed_paths.contains(path) {
            accessed_paths.insert(path.to_owned());
        }
    }

    fn check_policy(&self, path: &Path) -> Result<(), FileAccessError> {
        if self.policy == FileAccessPolicy::Unrestricted || self.is_in_program_directory(path) {
            return Ok(());
        }
        Err(FileAccessError::Denied(path.display().to_string()))
    }

    /// Whether `path` is in or below the program's directory, both as it is written and after following links.
    fn is_in_program_directory(&self, path: &Path) -> bool {
        if !self.has_directory {
            return false;
        }
        let Ok(real_directory) = self.file_system.canonicalize(self.directory()) else {
            return false;
        };
        let written_path = normalize_path(path);
        (written_path.starts_with(self.directory()) || written_path.starts_with(&real_directory))
            && self.resolve_real_path(path).starts_with(&real_directory)
    }
}

/// Locks `mutex` even if it is poisoned: each update is one insertion, so a panic leaves the data consistent.
fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::vfs::MemoryFileSystem;

    fn create_files(policy: FileAccessPolicy) -> Files {
        let file_system = MemoryFileSystem::default()
            .with_file("/package.json", r#"{ "type": "module" }"#)
            .with_file("/app/main.js", "saved")
            .with_file("/app/data.txt", "data")
            .with_symlink("/app/escape", "..");
        let source = Source::new("main.js", Some("/app/main.js".into()), "unsaved");
        Files::new(Arc::new(file_system), &source, policy, &[("stub.bin".into(), 3)])
    }

    fn read_text(files: &Files, path: &str) -> Result<String, FileAccessError> {
        Ok(match files.perform_operation(FileOperation::Read, Some(path))? {
            FileOutcome::Bytes(bytes) => String::from_utf8(bytes.to_vec()).unwrap(),
            FileOutcome::Failed(error) => error.message,
            FileOutcome::Stat { .. } => unreachable!(),
        })
    }

    #[test]
    fn reads_give_virtual_files_stored_files_or_node_errors() {
        let files = create_files(FileAccessPolicy::Unrestricted);
        for (path, expected) in [
            ("main.js", "unsaved"),
            ("stub.bin", "xxx"),
            ("escape/app/data.txt", "data"),
            ("missing", "ENOENT: no such file or directory, open 'missing'"),
            (".", "EISDIR: illegal operation on a directory, read"),
        ] {
            assert_eq!(read_text(&files, path).unwrap(), expected);
        }
    }

    #[test]
    fn confinement_denies_paths_and_links_that_leave_directory() {
        let files = create_files(FileAccessPolicy::ProgramDirectory);
        assert_eq!(read_text(&files, "data.txt").unwrap(), "data");
        for path in ["../package.json", "escape/package.json", "escape/missing"] {
            assert_eq!(read_text(&files, path), Err(FileAccessError::Denied(path.into())));
        }
        assert!(files.canonicalize(Path::new("/app/escape")).is_err());
        assert_eq!(
            files.resolve_module_type("js", Some(files.main_path())).unwrap(),
            Some(true)
        );
    }
}
