//! Writes results to stdout and messages to stderr. Colour follows the terminal and `NO_COLOR`.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

use super::error::{EXIT_CODE_ERROR, EXIT_CODE_SUCCESS};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::Source;
use crate::predict::SearchProgress;

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const RED: Style = AnsiColor::Red.on_default().bold();
pub(super) const GREEN: Style = AnsiColor::Green.on_default();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default();
pub(super) const CYAN: Style = AnsiColor::Cyan.on_default();

/// The maximum number of diagnostics that are rendered for one file.
const MAX_DIAGNOSTIC_COUNT: usize = 20;
/// How long a search runs before it shows its progress bar.
const PROGRESS_BAR_DELAY: Duration = Duration::from_millis(300);
/// The width in columns when stdout is not a terminal.
const DEFAULT_WIDTH: usize = 100;
const MIN_WIDTH: usize = 40;
const MAX_WIDTH: usize = 140;

/// Ends the process if a write to stdout failed: silently if the reader has closed the pipe.
fn exit_on_write_error(result: io::Result<()>) {
    match result {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(EXIT_CODE_SUCCESS.into()),
        Err(error) => {
            write_error(&format!("cannot write the output: {error}"));
            std::process::exit(EXIT_CODE_ERROR.into());
        }
    }
}

/// Writes `text` to stdout, without its ANSI styles if colour is off.
pub(super) fn write_styled(text: &str) {
    if io::stdout().is_terminal() {
        exit_on_write_error(anstream::stdout().write_all(text.as_bytes()));
        return;
    }
    let mut buffer = anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&io::stdout()));
    exit_on_write_error(buffer.write_all(text.as_bytes()));
    write_raw(&buffer.into_inner());
}

/// Writes `bytes` to stdout unchanged, and flushes it.
pub(super) fn write_raw(bytes: &[u8]) {
    let mut stdout = io::stdout().lock();
    exit_on_write_error(stdout.write_all(bytes).and_then(|()| stdout.flush()));
}

/// Writes `value` to stdout as one line of JSON.
pub(super) fn write_json(value: &impl serde::Serialize) {
    let mut bytes = serde_json::to_vec(value).expect("every result has a JSON form");
    bytes.push(b'\n');
    write_raw(&bytes);
}

/// Writes `text` to stderr, without its ANSI styles if colour is off.
pub(super) fn write_stderr(text: &str) {
    // There is nowhere left to report a failure of stderr.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// Writes `message` to stderr, labelled as an error.
pub(super) fn write_error(message: &str) {
    write_stderr(&format!("{RED}error:{RED:#} {message}\n"));
}

/// Writes `message` to stderr, labelled as a note.
pub(super) fn write_note(message: &str) {
    write_stderr(&format_note(message));
}

fn format_note(message: &str) -> String {
    format!("{CYAN}note:{CYAN:#} {message}\n")
}

/// Writes `diagnostics`, whose spans index into `sources`, to stderr.
pub(super) fn write_diagnostics(diagnostics: &[Diagnostic], sources: &[Source]) {
    write_stderr(&render_diagnostics(diagnostics, sources));
}

/// Renders each error and warning with an excerpt of `sources`, and each note as one line.
pub(super) fn render_diagnostics(diagnostics: &[Diagnostic], sources: &[Source]) -> String {
    let mut text = String::new();
    for diagnostic in diagnostics.iter().take(MAX_DIAGNOSTIC_COUNT) {
        text += &match diagnostic.severity {
            Severity::Note => format_note(&diagnostic.format_summary(sources)),
            _ => diagnostic.render(sources),
        };
    }
    if diagnostics.len() > MAX_DIAGNOSTIC_COUNT {
        text += &format!("… and {} more\n", diagnostics.len() - MAX_DIAGNOSTIC_COUNT);
    }
    text
}

/// Returns the number of columns that text may fill.
pub(super) fn get_width() -> usize {
    if io::stdout().is_terminal()
        && let Ok((column_count, _)) = ratatui::crossterm::terminal::size()
    {
        return usize::from(column_count).clamp(MIN_WIDTH, MAX_WIDTH);
    }
    DEFAULT_WIDTH
}

/// Wraps `text`, with `prefix` before its first line and an indent of the same width before the others.
pub(super) fn format_paragraph(prefix: &str, text: &str) -> String {
    let indent = " ".repeat(textwrap::core::display_width(prefix));
    // Output that is piped is not wrapped, so that a sentence can be searched for.
    let width = if io::stdout().is_terminal() {
        get_width()
    } else {
        usize::MAX
    };
    let options = textwrap::Options::new(width)
        .initial_indent(prefix)
        .subsequent_indent(&indent)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::fill(text, options) + "\n"
}

/// Escapes the control characters of `text`, so that a program's output cannot break a table or control the terminal.
pub(super) fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            escaped.extend(character.escape_debug());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Returns a progress callback that never cancels the search, and shows a bar after [`PROGRESS_BAR_DELAY`].
pub(super) fn create_progress_reporter() -> impl FnMut(SearchProgress) -> bool {
    let start_time = Instant::now();
    let mut progress_bar = None;
    move |progress| {
        if start_time.elapsed() > PROGRESS_BAR_DELAY {
            let progress_bar = progress_bar.get_or_insert_with(create_progress_bar);
            progress_bar.set_position((progress.used_budget_fraction * 100.0) as u64);
            progress_bar.set_message(format!(
                "{} orders so far, with delays of up to {} ms",
                progress.order_count, progress.slip
            ));
        }
        true
    }
}

fn create_progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("searching {bar:24} {percent}% of the budget, {msg}");
    ProgressBar::new(100).with_style(style.expect("the template is valid"))
}
