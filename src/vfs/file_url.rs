//! Conversions between paths and `file:` URLs. The `url` crate has none for WebAssembly, where paths are POSIX paths.

use std::path::{Path, PathBuf};

use url::Url;

/// Returns the URL of `path`, or `None` if it is not absolute.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn convert_path_to_url(path: &Path) -> Option<Url> {
    Url::from_file_path(path).ok()
}

/// Returns the path of `url`, or `None` if it names no local file.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn convert_url_to_path(url: &Url) -> Option<PathBuf> {
    url.to_file_path().ok()
}

/// Returns the URL of `path`, or `None` if it is not absolute.
#[cfg(target_family = "wasm")]
pub(crate) fn convert_path_to_url(path: &Path) -> Option<Url> {
    let segments = path.strip_prefix("/").ok()?.iter().map(|name| name.to_string_lossy());
    let mut url = Url::parse("file:///").ok()?;
    url.path_segments_mut().ok()?.clear().extend(segments);
    Some(url)
}

/// Returns the path of `url`, or `None` if it names no local file.
#[cfg(target_family = "wasm")]
pub(crate) fn convert_url_to_path(url: &Url) -> Option<PathBuf> {
    if url.cannot_be_a_base() || !matches!(url.host_str(), None | Some("localhost")) {
        return None;
    }
    let path = percent_encoding::percent_decode_str(url.path()).decode_utf8_lossy();
    Some(path.into_owned().into())
}
