//! Operations on paths that access no file.

use std::path::{Component, Path, PathBuf};

/// Removes each `..` of the absolute `path` together with the component before it.
pub(super) fn normalize_path(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            normalized.pop();
        } else {
            normalized.push(component);
        }
    }
    normalized
}

/// Formats `path` relative to `directory`, with `/` as the separator. Both are absolute and normalized.
pub(super) fn format_relative_path(directory: &Path, path: &Path) -> String {
    let shared_count = directory
        .components()
        .zip(path.components())
        .take_while(|(left, right)| left == right)
        .count();
    let mut components = vec!["..".into(); directory.components().count() - shared_count];
    for component in path.components().skip(shared_count) {
        components.push(component.as_os_str().to_string_lossy());
    }
    components.join("/")
}
