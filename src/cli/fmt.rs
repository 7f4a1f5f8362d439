//! `loopdsl fmt`.

use std::path::{Path, PathBuf};

use super::error::{CommandError, CommandResult, EXIT_CODE_ERROR, exit_code_for};
use super::input::{StdinArgs, collect_files, is_stdin, read_text};
use super::terminal;
use crate::base::Language;
use crate::dsl::syntax;
use crate::vfs::writer::rewrite_file;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The arguments of `loopdsl fmt`.
#[derive(clap::Args)]
pub(super) struct Args {
    /// .loop files or folders, or - to format standard input to standard output
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Change nothing; name the files that are not formatted, and fail if there are any
    #[arg(long = "check")]
    is_check_only: bool,
    #[command(flatten)]
    stdin: StdinArgs,
}

/// Formats or checks each file. An error in one file does not stop the others.
pub(super) fn run_command(args: Args) -> CommandResult {
    args.stdin.validate(&args.paths)?;
    let files = collect_files(&args.paths, |language| language == Language::Loop)?;
    if files.is_empty() {
        return Err(CommandError::NothingToFormat);
    }

    let mut were_all_formatted = true;
    let mut has_error = false;
    for file in &files {
        match format_file(file, &args) {
            Ok(was_formatted) => were_all_formatted &= was_formatted,
            Err(error) => {
                error.report();
                has_error = true;
            }
        }
    }
    if has_error {
        return Ok(EXIT_CODE_ERROR);
    }
    Ok(exit_code_for(were_all_formatted || !args.is_check_only))
}

/// Formats or checks `file`, and returns whether it was already formatted.
fn format_file(file: &Path, args: &Args) -> Result<bool, CommandError> {
    let text = read_text(file)?;
    let source = args.stdin.create_source(file, &text);
    let name = source.name.clone();
    if source
        .path
        .as_deref()
        .is_some_and(|path| Language::from_path(path) != Some(Language::Loop))
    {
        return Err(CommandError::NotFormattable { name });
    }
    let mut formatted_text = syntax::format_source(&source).map_err(|diagnostics| CommandError::InvalidProgram {
        diagnostics,
        sources: vec![source],
    })?;
    if text.starts_with(BYTE_ORDER_MARK) {
        formatted_text.insert(0, BYTE_ORDER_MARK);
    }

    let was_formatted = formatted_text == text;
    if is_stdin(file) && !args.is_check_only {
        terminal::write_raw(formatted_text.as_bytes());
    } else if args.is_check_only && !was_formatted {
        terminal::write_styled(&format!("{name} is not formatted\n"));
    } else if !was_formatted {
        if let Err(source) = rewrite_file(file, formatted_text.as_bytes()) {
            return Err(CommandError::WriteFailed { name, source });
        }
        terminal::write_styled(&format!("formatted {name}\n"));
    }
    Ok(was_formatted)
}
