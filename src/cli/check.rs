//! `loopdsl check`.

use std::path::{Path, PathBuf};

use super::error::{CommandError, CommandResult, EXIT_CODE_ERROR, exit_code_for};
use super::input::collect_files;
use super::settings::Settings;
use super::terminal;
use crate::base::DiagnosticCode;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::{Source, Span};
use crate::explain::{check_expectations, format_count};
use crate::predict::Order;

/// The arguments of `loopdsl check`.
#[derive(clap::Args)]
pub(super) struct Args {
    /// Files or folders, or - for standard input
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

/// Reports the diagnostics of each file, and fails if any is an error.
pub(super) fn run_command(args: Args) -> CommandResult {
    args.settings.stdin.validate(&args.paths)?;
    let files = collect_files(&args.paths, |_| true)?;
    if files.is_empty() {
        return Err(CommandError::NothingToCheck);
    }

    let mut checked_file_count = 0;
    let mut error_count = 0;
    let mut warning_count = 0;
    for file in &files {
        match check_file(file, &args.settings) {
            Ok((diagnostics, sources)) | Err(CommandError::InvalidProgram { diagnostics, sources }) => {
                checked_file_count += 1;
                error_count += count_with_severity(&diagnostics, Severity::Error);
                warning_count += count_with_severity(&diagnostics, Severity::Warning);
                terminal::write_styled(&terminal::render_diagnostics(&diagnostics, &sources));
            }
            Err(error) => error.report(),
        }
    }

    terminal::write_styled(&format!(
        "{}: {}, {}\n",
        format_count(checked_file_count, "file"),
        format_count(error_count, "error"),
        format_count(warning_count, "warning")
    ));
    if checked_file_count < files.len() {
        return Ok(EXIT_CODE_ERROR);
    }
    Ok(exit_code_for(error_count == 0))
}

fn count_with_severity(diagnostics: &[Diagnostic], severity: Severity) -> usize {
    diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == severity)
        .count()
}

/// Returns the diagnostics of `file`, and the sources that their spans index into.
fn check_file(file: &Path, settings: &Settings) -> Result<(Vec<Diagnostic>, Vec<Source>), CommandError> {
    let analysis = settings.analyse_program(settings.load_program(file)?)?;
    let prediction = &analysis.prediction;
    let mut diagnostics = check_expectations(&analysis.program, prediction);
    if prediction.is_cut_short && !prediction.orders.iter().any(Order::exceeds_step_limit) {
        let name = &analysis.program.source.name;
        let message = format!("The search of {name} was cut short, so there may be more to warn of");
        diagnostics.push(Diagnostic::warning(DiagnosticCode::SearchLimit, Span::NONE, message));
    }
    for input in &prediction.sampled_inputs {
        let message = format!("Not every run was checked: {}", input.describe(&analysis.sources));
        diagnostics.push(Diagnostic::warning(DiagnosticCode::SearchLimit, input.span, message));
    }
    diagnostics.extend(analysis.collect_warnings());
    Ok((diagnostics, analysis.sources))
}
