//! A file system in memory, for a platform without a disk and for tests.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use super::path::normalize_path;
use super::{FileKind, FileSystem, Metadata};

/// Linux's limit on the symbolic links that one lookup follows.
const MAX_SYMLINK_COUNT: usize = 40;

#[derive(Clone, Debug)]
#[cfg_attr(not(test), allow(dead_code, reason = "only tests add every kind of entry"))]
enum Entry {
    File(Vec<u8>),
    Directory,
    Symlink(PathBuf),
}

/// Files, directories and symbolic links with POSIX lookup rules. The working directory is the root.
#[derive(Clone, Debug)]
pub(crate) struct MemoryFileSystem {
    /// Keyed by canonical path. Every ancestor of a key is a key.
    entries: BTreeMap<PathBuf, Entry>,
}

impl Default for MemoryFileSystem {
    fn default() -> MemoryFileSystem {
        MemoryFileSystem {
            entries: BTreeMap::from([(PathBuf::from("/"), Entry::Directory)]),
        }
    }
}

#[cfg(any(test, feature = "wasm"))]
impl MemoryFileSystem {
    /// Adds a regular file at `path`, and the directories above it.
    pub(crate) fn with_file(self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> MemoryFileSystem {
        self.with_entry(path.as_ref(), Entry::File(contents.into()))
    }

    /// Adds a symbolic link at `path` that points to `target`, and the directories above it.
    #[cfg(test)]
    pub(crate) fn with_symlink(self, path: impl AsRef<Path>, target: impl Into<PathBuf>) -> MemoryFileSystem {
        self.with_entry(path.as_ref(), Entry::Symlink(target.into()))
    }

    fn with_entry(mut self, path: &Path, entry: Entry) -> MemoryFileSystem {
        let path = normalize_path(&Path::new("/").join(path));
        for directory in path.ancestors().skip(1) {
            self.entries.insert(directory.to_owned(), Entry::Directory);
        }
        self.entries.insert(path, entry);
        self
    }
}

impl MemoryFileSystem {
    /// Resolves `path` from the canonical `directory` to a key of `entries`. `symlink_count` counts the links followed.
    fn resolve_path(&self, directory: &Path, path: &Path, symlink_count: &mut usize) -> io::Result<PathBuf> {
        let mut resolved = directory.to_owned();
        for component in path.components() {
            if !matches!(self.get_entry(&resolved)?, Entry::Directory) {
                return Err(ErrorKind::NotADirectory.into());
            }
            let next = normalize_path(&resolved.join(component));
            resolved = match self.get_entry(&next)? {
                Entry::Symlink(_) if *symlink_count == MAX_SYMLINK_COUNT => {
                    return Err(io::Error::other("too many levels of symbolic links"));
                }
                Entry::Symlink(target) => {
                    *symlink_count += 1;
                    self.resolve_path(&resolved, target, symlink_count)?
                }
                Entry::File(_) | Entry::Directory => next,
            };
        }
        Ok(resolved)
    }

    fn get_entry(&self, canonical_path: &Path) -> io::Result<&Entry> {
        self.entries
            .get(canonical_path)
            .ok_or_else(|| ErrorKind::NotFound.into())
    }

    /// Looks up `path` without following a symbolic link in its last component.
    fn find_unresolved_entry(&self, path: &Path) -> io::Result<&Entry> {
        match (path.parent(), path.components().next_back()) {
            (Some(parent), Some(Component::Normal(name))) => self.get_entry(&self.canonicalize(parent)?.join(name)),
            _ => self.get_entry(&self.canonicalize(path)?),
        }
    }
}

impl FileSystem for MemoryFileSystem {
    fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(Path::new("/").join(path))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.symlink_metadata(&self.canonicalize(path)?)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<Metadata> {
        let (kind, size) = match self.find_unresolved_entry(path)? {
            Entry::File(contents) => (FileKind::File, contents.len()),
            Entry::Directory => (FileKind::Directory, 0),
            Entry::Symlink(target) => (FileKind::Symlink, target.as_os_str().len()),
        };
        Ok(Metadata {
            kind,
            size: size as u64,
        })
    }

    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        let Entry::File(contents) = self.get_entry(&self.canonicalize(path)?)? else {
            return Err(ErrorKind::IsADirectory.into());
        };
        let length = max_bytes.min(contents.len() as u64) as usize;
        Ok(contents[..length].to_vec())
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        match self.find_unresolved_entry(path)? {
            Entry::Symlink(target) => Ok(target.clone()),
            Entry::File(_) | Entry::Directory => Err(ErrorKind::InvalidInput.into()),
        }
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.resolve_path(Path::new("/"), path, &mut 0)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::vfs::OsFileSystem;

    #[test]
    fn lookups_agree_with_operating_system() {
        let directory = tempfile::tempdir().unwrap();
        let root = directory.path().canonicalize().unwrap();
        std::fs::create_dir_all(root.join("a/b")).unwrap();
        std::fs::write(root.join("a/b/c.txt"), "contents").unwrap();
        let mut memory = MemoryFileSystem::default().with_file(root.join("a/b/c.txt"), "contents");
        for (name, target) in [
            ("link", "a/b"),
            ("a/up", "../link/c.txt"),
            ("dangling", "missing"),
            ("cycle", "cycle"),
        ] {
            std::os::unix::fs::symlink(target, root.join(name)).unwrap();
            memory = memory.with_symlink(root.join(name), target);
        }

        for name in [
            "a",
            "a/up",
            "link",
            "link/..",
            "link/c.txt",
            "a/up/x",
            "missing/../a",
            "dangling",
            "cycle",
        ] {
            let path = root.join(name);
            let observe = |file_system: &dyn FileSystem| {
                (
                    file_system.canonicalize(&path).ok(),
                    file_system.metadata(&path).map(|metadata| metadata.kind).ok(),
                    file_system.symlink_metadata(&path).map(|metadata| metadata.kind).ok(),
                    file_system.read(&path, 4).ok(),
                    file_system.read_link(&path).ok(),
                )
            };
            assert_eq!(observe(&memory), observe(&OsFileSystem), "{name}");
        }
    }
}
