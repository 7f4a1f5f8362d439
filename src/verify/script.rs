//! The file that Node runs for a program.

use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::VerifyError;
use crate::base::Language;
use crate::program::Program;

/// A file that Node runs in the same way as loopdsl runs the program.
pub(crate) enum NodeScript {
    /// The program's own file.
    Original(PathBuf),
    /// A copy or a translation, whose extension states its module type. Dropping it deletes it.
    Temporary(NamedTempFile),
}

impl NodeScript {
    /// Returns the script for `program`.
    pub(crate) fn prepare(program: &Program) -> Result<NodeScript, VerifyError> {
        let translation = program.translate_to_javascript();
        let has_forced_module_type = program.options.module.is_some() || program.directives.is_module;
        if translation.is_none() && !has_forced_module_type && is_saved_as_loaded(program) {
            return Ok(NodeScript::Original(program.files.main_path().to_owned()));
        }

        let suffix = match (program.is_module, program.options.language.is_typescript()) {
            (true, true) => ".mts",
            (true, false) => ".mjs",
            (false, true) => ".cts",
            (false, false) => ".cjs",
        };
        let mut builder = tempfile::Builder::new();
        builder.prefix(".loopdsl-").suffix(suffix);
        // Relative imports resolve only from the program's directory, but that may be read-only.
        let mut file = builder
            .tempfile_in(program.files.directory())
            .or_else(|_| builder.tempfile())?;
        file.write_all(translation.as_deref().unwrap_or(&program.source.text).as_bytes())?;
        Ok(NodeScript::Temporary(file))
    }

    /// Returns the absolute path to pass to Node.
    pub(crate) fn path(&self) -> &Path {
        match self {
            NodeScript::Original(path) => path,
            NodeScript::Temporary(file) => file.path(),
        }
    }
}

/// Whether the file of `program` has its text, and an extension that names its language.
fn is_saved_as_loaded(program: &Program) -> bool {
    let Some(path) = &program.source.path else { return false };
    Language::from_path(path) == Some(program.options.language)
        && path.is_file()
        && std::fs::read_to_string(path).is_ok_and(|text| text.trim_start_matches('\u{feff}') == &*program.source.text)
}
