//! Where `view -o` may write.

use std::fs;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::cli::error::CommandError;
use crate::cli::terminal;
use crate::program::Program;
use crate::vfs::writer::{replace_atomically, resolve_symlinks};
use crate::view::SLIDE_MARKER;

/// What `view` renders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OutputFormat {
    Html,
    Svg,
}

impl OutputFormat {
    fn from_path(path: &Path) -> Option<OutputFormat> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "html" | "htm" => Some(OutputFormat::Html),
            "svg" => Some(OutputFormat::Svg),
            _ => None,
        }
    }
}

/// The validated argument of `-o`.
pub(super) enum Destination {
    Stdout,
    /// A device or a pipe, which has no contents to lose.
    Stream(PathBuf),
    File(PathBuf, OutputFormat),
}

impl Destination {
    /// Fails if `path`, or the file that it links to, is named as anything but a page or a picture.
    pub(super) fn from_argument(path: &Path) -> Result<Destination, CommandError> {
        if path == Path::new("-") {
            return Ok(Destination::Stdout);
        }
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
            return Ok(Destination::Stream(path.into()));
        }
        let target = resolve_symlinks(path).map_err(|error| create_write_error(path, error))?;
        let Some(format) = OutputFormat::from_path(path) else {
            return Err(CommandError::UnsupportedOutputFormat(path.into()));
        };
        if OutputFormat::from_path(&target).is_none() {
            return Err(CommandError::UnsupportedOutputFormat(target));
        }
        Ok(Destination::File(path.into(), format))
    }

    pub(super) fn get_format(&self) -> OutputFormat {
        match self {
            Destination::Stdout => OutputFormat::Html,
            Destination::Stream(path) => OutputFormat::from_path(path).unwrap_or(OutputFormat::Html),
            Destination::File(_, format) => *format,
        }
    }

    /// Writes `text`, unless that would replace an input of `program`. Call it after the program's last run.
    pub(super) fn write_output(&self, text: &str, program: &Program) -> Result<(), CommandError> {
        match self {
            Destination::Stdout => {
                terminal::write_raw(text.as_bytes());
                Ok(())
            }
            Destination::Stream(path) => fs::write(path, text).map_err(|error| create_write_error(path, error)),
            Destination::File(path, _) if is_program_input(path, program) => {
                Err(CommandError::OutputIsInput(path.clone()))
            }
            Destination::File(path, _) => {
                replace_atomically(path, text.as_bytes()).map_err(|error| create_write_error(path, error))
            }
        }
    }

    /// Writes the first of `documents` here, and the others beside it as `NAME-2.svg` and so on. Returns their paths.
    ///
    /// Nothing is written if one of the others would replace a file that is not an earlier slide.
    pub(super) fn write_slides(&self, documents: &[String], program: &Program) -> Result<Vec<PathBuf>, CommandError> {
        let Destination::File(first_path, _) = self else {
            self.write_output(&documents.concat(), program)?;
            return Ok(Vec::new());
        };
        let mut paths = vec![first_path.clone()];
        for slide_number in 2..=documents.len() {
            let mut name = first_path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{slide_number}.svg"));
            let path = first_path.with_file_name(name);
            if fs::symlink_metadata(&path).is_ok() && !is_slide(&path) {
                return Err(CommandError::SlidePathTaken(path));
            }
            paths.push(path);
        }
        if let Some(path) = paths.iter().find(|path| is_program_input(path, program)) {
            return Err(CommandError::OutputIsInput(path.clone()));
        }
        for (path, document) in paths.iter().zip(documents) {
            replace_atomically(path, document.as_bytes()).map_err(|error| create_write_error(path, error))?;
        }
        Ok(paths)
    }
}

fn is_slide(path: &Path) -> bool {
    path.is_file() && fs::read(path).is_ok_and(|bytes| bytes.starts_with(SLIDE_MARKER.as_bytes()))
}

/// Whether `path` is, under any name or link, standard input or a file that `program` has accessed.
fn is_program_input(path: &Path, program: &Program) -> bool {
    let Ok(output) = Handle::from_path(path) else {
        return false;
    };
    if Handle::stdin().is_ok_and(|stdin| stdin == output) {
        return true;
    }
    // Opening a pipe would block, and only a regular file can be the same as `output`.
    let mut inputs = program
        .files
        .list_accessed_paths()
        .into_iter()
        .filter(|input| input.is_file());
    inputs.any(|input| Handle::from_path(input).is_ok_and(|input| input == output))
}

fn create_write_error(path: &Path, source: std::io::Error) -> CommandError {
    CommandError::WriteFailed {
        name: path.display().to_string(),
        source,
    }
}
