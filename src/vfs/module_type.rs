//! Decides whether a file is an ES module, as Node does before it looks at the file's syntax.

use std::path::Path;

use super::Files;
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;

impl Files {
    /// Returns whether `extension` or the nearest `package.json` makes a file an ES module, or `None` if neither says.
    ///
    /// `path` need not exist. It is `None` where packages do not apply: for text that is saved nowhere, and in a
    /// browser. Fails if the nearest `package.json` is not valid JSON.
    pub(crate) fn resolve_module_type(
        &self,
        extension: &str,
        path: Option<&Path>,
    ) -> Result<Option<bool>, Box<Diagnostic>> {
        match (extension.to_ascii_lowercase().as_str(), path) {
            ("mjs" | "mts", _) => Ok(Some(true)),
            ("cjs" | "cts", _) => Ok(Some(false)),
            (_, Some(path)) => self.find_package_type(path),
            (_, None) => Ok(None),
        }
    }

    /// Reads `"type"` from the nearest `package.json` above `path`. As in Node, the search starts from the target of
    /// a symbolic link and stops at `node_modules`.
    fn find_package_type(&self, path: &Path) -> Result<Option<bool>, Box<Diagnostic>> {
        let real_path = self.resolve_real_path(path);
        for directory in real_path.ancestors().skip(1) {
            if directory.ends_with("node_modules") {
                break;
            }
            let manifest_path = directory.join("package.json");
            let Some(bytes) = self.read_without_policy(&manifest_path) else {
                continue;
            };
            let text = String::from_utf8_lossy(&bytes);
            let manifest: serde_json::Value =
                serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
                    let message = format!("{} is not valid: {error}", manifest_path.display());
                    Diagnostic::error(DiagnosticCode::InvalidPackageManifest, Span::NONE, message)
                })?;
            return Ok(match manifest["type"].as_str() {
                Some("module") => Some(true),
                Some("commonjs") => Some(false),
                _ => None,
            });
        }
        Ok(None)
    }
}
