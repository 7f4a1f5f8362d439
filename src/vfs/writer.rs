//! Writes files so that a failure leaves their old contents. Every command that replaces a file uses this module.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Linux's limit on the length of a chain of symbolic links.
const MAX_SYMLINK_DEPTH: usize = 40;
/// Keeps a staging file's name within the 255 bytes that file systems allow.
const MAX_STAGING_STEM_CHARS: usize = 50;
const STAGING_SUFFIX: &str = ".tmp";

/// Returns the path of the file that a write to `path` changes or creates, following dangling links too.
pub(crate) fn resolve_symlinks(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = path.to_owned();
    for _ in 0..MAX_SYMLINK_DEPTH {
        if !resolved.is_symlink() {
            return Ok(resolved);
        }
        resolved = get_directory(&resolved).join(fs::read_link(&resolved)?);
    }
    Err(io::Error::other("it is a cycle of symbolic links"))
}

/// Creates or replaces `path` in one rename, so that a reader sees all of the old contents or all of `contents`.
///
/// A symbolic link stays a link. An existing file keeps its mode, and its owner where this process may set it. Its
/// other hard links keep the old contents.
pub(crate) fn replace_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    let target = resolve_symlinks(path)?;
    let original = match get_writable_metadata(&target) {
        Ok(metadata) => Some(metadata),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let staged = stage_file(&target, contents, original.as_ref())?;
    Ok(staged.persist(&target)?)
}

/// Changes the contents of the existing file `path`, and keeps its symbolic links, hard links, owner and mode.
///
/// A rename is used where it keeps all of those. Otherwise the file is overwritten in place, with a backup.
pub(crate) fn rewrite_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let target = resolve_symlinks(path)?;
    let original = get_writable_metadata(&target)?;
    // Opening for writing checks this user's access, which a rename would bypass.
    let mut file = File::options().read(true).write(true).open(&target)?;
    if has_single_link(&original) {
        let staged = stage_file(&target, contents, Some(&original))?;
        if get_owner(&fs::metadata(&staged)?) == get_owner(&original) {
            drop(file);
            return Ok(staged.persist(&target)?);
        }
    }
    let old_contents = fs::read(&target)?;
    let backup = stage_file(&target, &old_contents, Some(&original))?;
    let Err(error) = overwrite_contents(&mut file, contents) else {
        return Ok(());
    };
    if overwrite_contents(&mut file, &old_contents).is_err() {
        let message = format!("{error}; its old contents are in {}", backup.keep()?.display());
        return Err(io::Error::new(error.kind(), message));
    }
    Err(error)
}

/// Deletes the staging files that killed writers of `path` left. The caller must exclude every live writer.
pub(crate) fn remove_staging_files(path: &Path) -> io::Result<()> {
    let target = resolve_symlinks(path)?;
    let prefix = get_staging_prefix(&target);
    for entry in fs::read_dir(get_directory(&target))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(&prefix) && name.ends_with(STAGING_SUFFIX) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

fn get_writable_metadata(path: &Path) -> io::Result<Metadata> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    Ok(metadata)
}

fn get_directory(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

fn get_staging_prefix(target: &Path) -> String {
    let name = target.file_name().map(OsString::from).unwrap_or_default();
    let stem: String = name.to_string_lossy().chars().take(MAX_STAGING_STEM_CHARS).collect();
    format!(".{stem}.loopdsl-")
}

/// Writes `contents` to a new file beside `target`, with the mode and, if permitted, the owner of `original`.
fn stage_file(target: &Path, contents: &[u8], original: Option<&Metadata>) -> io::Result<TempPath> {
    let directory = get_directory(target);
    let prefix = get_staging_prefix(target);
    let mut builder = tempfile::Builder::new();
    builder.prefix(&prefix).suffix(STAGING_SUFFIX);

    // An `O_TMPFILE` has no name until it is complete, so the kernel deletes it if the process is killed meanwhile.
    // Some file systems, such as NFS, have no such files.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
        use std::os::fd::AsRawFd;

        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        if let Ok(descriptor) = open(directory, flags, Mode::from_raw_mode(0o666)) {
            let mut file = File::from(descriptor);
            fill_file(&mut file, contents, original)?;
            let descriptor_path = format!("/proc/self/fd/{}", file.as_raw_fd());
            let link_file = |name: &Path| Ok(linkat(CWD, &descriptor_path, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
            if let Ok(staged) = builder.make_in(directory, link_file) {
                return Ok(staged.into_temp_path());
            }
        }
    }

    // `File::create_new` gives the mode that the umask allows, where `tempfile_in` would give 0600.
    let mut staged = builder.make_in(directory, |name| File::create_new(name))?;
    fill_file(staged.as_file_mut(), contents, original)?;
    Ok(staged.into_temp_path())
}

fn fill_file(file: &mut File, contents: &[u8], original: Option<&Metadata>) -> io::Result<()> {
    if let Some(original) = original {
        // Only root may give a file away. A change of owner clears the set-ID bits, so the mode is set after it.
        #[cfg(unix)]
        if let Some((user_id, group_id)) = get_owner(original) {
            let _ = std::os::unix::fs::fchown(&*file, None, Some(group_id));
            let _ = std::os::unix::fs::fchown(&*file, Some(user_id), None);
        }
        file.set_permissions(original.permissions())?;
    }
    file.write_all(contents)?;
    file.sync_all()
}

/// Truncates last, so that the blocks of the old contents stay allocated in case they must be restored.
fn overwrite_contents(file: &mut File, contents: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(contents)?;
    file.set_len(contents.len() as u64)?;
    file.sync_all()
}

#[cfg(unix)]
fn has_single_link(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) == 1
}

/// The standard library gives no link count here, so any file may have other links.
#[cfg(not(unix))]
fn has_single_link(_: &Metadata) -> bool {
    false
}

/// Returns the user ID and the group ID, on a platform that has them.
#[cfg(unix)]
fn get_owner(metadata: &Metadata) -> Option<(u32, u32)> {
    use std::os::unix::fs::MetadataExt;
    Some((metadata.uid(), metadata.gid()))
}

#[cfg(not(unix))]
fn get_owner(_: &Metadata) -> Option<(u32, u32)> {
    None
}
