//! Finding and reading the source files that a command is given.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::error::{CommandError, ReadError};
use crate::base::Language;
use crate::base::source::{Source, decode_text};
use crate::dsl::syntax::MAX_SOURCE_BYTES;

/// The arguments that describe a program on standard input.
#[derive(clap::Args, Clone)]
pub(super) struct StdinArgs {
    /// Where the text on standard input is saved: this decides its language, module type, imports and reads
    #[arg(long = "path", value_name = "FILE")]
    saved_path: Option<PathBuf>,
}

impl StdinArgs {
    /// Fails if `--path` is given and none of `files` is `-`.
    pub(super) fn validate(&self, files: &[PathBuf]) -> Result<(), CommandError> {
        match &self.saved_path {
            Some(saved_path) if !files.iter().any(|file| is_stdin(file)) => {
                Err(CommandError::PathWithoutStdin(saved_path.clone()))
            }
            _ => Ok(()),
        }
    }

    /// Returns where the text of `file` is saved, or `None` for `-` without `--path`.
    pub(super) fn get_path<'a>(&'a self, file: &'a Path) -> Option<&'a Path> {
        if is_stdin(file) {
            self.saved_path.as_deref()
        } else {
            Some(file)
        }
    }

    /// Returns `text`, which was read from `file`, with its name and its path.
    pub(super) fn create_source(&self, file: &Path, text: &str) -> Source {
        let path = self.get_path(file);
        Source::new(get_display_name(path.unwrap_or(file)), path.map(Path::to_owned), text)
    }
}

/// Whether the argument `file` means standard input.
pub(super) fn is_stdin(file: &Path) -> bool {
    file == Path::new("-")
}

fn get_display_name(file: &Path) -> String {
    if is_stdin(file) {
        "<stdin>".into()
    } else {
        file.display().to_string()
    }
}

/// Reads `file`, or standard input for `-`. A byte-order mark is kept.
pub(super) fn read_text(file: &Path) -> Result<String, CommandError> {
    read_bounded_text(file).map_err(|source| CommandError::ReadFailed {
        name: get_display_name(file),
        source,
    })
}

fn read_bounded_text(file: &Path) -> Result<String, ReadError> {
    let reader: Box<dyn Read> = if is_stdin(file) {
        Box::new(io::stdin())
    } else if file.is_dir() {
        return Err(ReadError::IsDirectory);
    } else {
        Box::new(File::open(file)?)
    };
    let mut bytes = Vec::new();
    reader.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(ReadError::TooLarge);
    }
    Ok(decode_text(&bytes)?.to_owned())
}

/// Returns `paths` with each directory replaced by the files below it whose language `is_included`, sorted by name.
pub(super) fn collect_files(
    paths: &[PathBuf],
    is_included: impl Fn(Language) -> bool,
) -> Result<Vec<PathBuf>, CommandError> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry)) {
            let file = entry?.into_path();
            // Most HTML in a project is not a program to analyse, so a page must be named.
            let is_program = |language| language != Language::Html && is_included(language);
            if file.is_file() && Language::from_path(&file).is_some_and(is_program) {
                files.push(file);
            }
        }
    }
    Ok(files)
}

fn is_ignored(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.') || name == "node_modules" || name.ends_with(".d.ts")
}
