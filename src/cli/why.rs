//! `loopdsl why`.

use unicode_width::UnicodeWidthStr;

use super::error::{CommandResult, EXIT_CODE_SUCCESS};
use super::settings::ProgramArgs;
use super::terminal::{self, BOLD, DIM, YELLOW, escape_controls, format_paragraph};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Severity;
use crate::explain::{Analysis, Explanation, Report, format_count, quote_output};

/// A wider output line has its reason below it, not beside it.
const MAX_LINE_COLUMN_WIDTH: usize = 24;

/// The arguments of `loopdsl why`.
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// A line of the output, or a part of one; `text#2` is the second line with that text
    #[arg(value_name = "A", allow_negative_numbers = true)]
    first_line: Option<String>,
    /// Another line
    #[arg(value_name = "B", allow_negative_numbers = true)]
    second_line: Option<String>,
    /// Write the answer as JSON
    #[arg(long)]
    json: bool,
}

/// Explains the whole output, the position of one line, or the order of two.
pub(super) fn run_command(args: Args) -> CommandResult {
    let analysis = args.program.settings.analyse_program(args.program.load_program()?)?;
    let arguments: Vec<&str> = args
        .first_line
        .iter()
        .chain(&args.second_line)
        .map(String::as_str)
        .collect();
    let report = analysis.create_report(&arguments)?;
    if args.json {
        terminal::write_json(&report.to_json(&analysis));
    } else {
        terminal::write_styled(&format_report(&analysis, &report));
    }
    Ok(EXIT_CODE_SUCCESS)
}

fn format_report(analysis: &Analysis, report: &Report) -> String {
    let mut blocks = vec![format_sentences(&report.notes), format_line_reasons(report)];
    for (heading, race) in &report.races {
        blocks.push(format_paragraph(
            "",
            &format!("{YELLOW}{heading}.{YELLOW:#} {}", race.cause),
        ));
    }
    for section in &report.sections {
        let mut block = String::new();
        if section.is_order_specific {
            let schedule = analysis.explainer(section.order_index).describe_schedule();
            block = format_paragraph(
                "",
                &format!("{DIM}In order {}, {schedule}{DIM:#}", section.order_index + 1),
            );
        }
        blocks.push(block + &format_explanation(analysis, &section.explanation));
    }
    blocks.push(format_sentences(&report.conclusions));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn format_sentences(sentences: &[String]) -> String {
    sentences
        .iter()
        .map(|sentence| format_paragraph("", sentence))
        .collect()
}

/// Formats each output line of `report` with its number and its reason.
fn format_line_reasons(report: &Report) -> String {
    let texts: Vec<String> = report
        .lines
        .iter()
        .map(|reason| quote_output(&reason.line.text))
        .collect();
    let column_width = texts
        .iter()
        .map(|text| text.width())
        .filter(|width| *width <= MAX_LINE_COLUMN_WIDTH)
        .max()
        .unwrap_or_default();
    let mut output = String::new();
    for (index, (text, reason)) in texts.iter().zip(&report.lines).enumerate() {
        let numbered_text = format!("{:>3}  {text}", index + 1);
        let prefix = match column_width.checked_sub(text.width()) {
            Some(padding) => numbered_text + &" ".repeat(padding + 2),
            None => {
                output += &(numbered_text + "\n");
                " ".repeat(column_width + 7)
            }
        };
        output += &format_paragraph(&prefix, &reason.sentence);
    }
    if report.omitted_line_count > 0 {
        output += &format!(
            "     {DIM}… {}{DIM:#}\n",
            format_count(report.omitted_line_count, "more line")
        );
    }
    output
}

/// Formats the claim and the deciding fact of `explanation`, then its source excerpt, and then its steps.
fn format_explanation(analysis: &Analysis, explanation: &Explanation) -> String {
    let summary = escape_controls(explanation.summary.lines().next().unwrap_or_default());
    let mut text = format_paragraph("", &format!("{BOLD}{summary}.{BOLD:#} {}", explanation.reason));
    if !explanation.labels.is_empty() {
        let mut diagnostic = explanation.to_diagnostic(DiagnosticCode::Explanation, Severity::Note);
        diagnostic.message.clear();
        // The first line of a rendered diagnostic holds only its severity and its message.
        text.extend(diagnostic.render(&analysis.sources).split_inclusive('\n').skip(1));
    }
    for step in &explanation.steps {
        text += &format_paragraph(" - ", step);
    }
    text
}
