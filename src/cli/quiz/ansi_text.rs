//! Formats questions and feedback as text with ANSI styles, for the line-oriented and non-interactive modes.

use crate::cli::terminal::{self, BOLD, CYAN, DIM, GREEN, RED, YELLOW, escape_controls};
use crate::quiz::{Paragraph, ParagraphStyle, Question};

/// Expands the tabs in `line`, and escapes its other control characters.
pub(super) fn sanitize_source_line(line: &str) -> String {
    escape_controls(&line.replace('\t', "  "))
}

/// Formats `heading`, the listing and the shuffled lines of `question`. `as_javascript` translates a `.loop` program.
pub(super) fn format_question(question: &Question, heading: &str, as_javascript: bool) -> String {
    let heading = escape_controls(heading);
    let runtime_description = question.puzzle.describe_runtime();
    let mut text = format!("{BOLD}{heading}{BOLD:#} {DIM}({runtime_description}){DIM:#}\n\n");
    for (line_number, line) in question.puzzle.create_listing(as_javascript).iter_lines() {
        text += &format!("{DIM}{line_number:>3} │{DIM:#} {}\n", sanitize_source_line(line));
    }

    text += "\nIn what order do these lines print?";
    if question.has_optional_lines() {
        text += " Not all of them have to.";
    }
    text.push('\n');
    for line in &question.shuffled_lines {
        text += &format!("  {}\n", escape_controls(line));
    }
    text
}

/// Formats `paragraphs` with coloured labels, wrapped to the terminal's width.
pub(super) fn format_paragraphs(paragraphs: &[Paragraph]) -> String {
    paragraphs.iter().map(format_paragraph).collect()
}

fn format_paragraph(paragraph: &Paragraph) -> String {
    let label_style = match paragraph.style {
        ParagraphStyle::Success => GREEN.bold(),
        ParagraphStyle::Error => RED,
        ParagraphStyle::Notice => YELLOW,
        ParagraphStyle::Explanation => CYAN,
        ParagraphStyle::Detail => DIM,
    };
    let indent = if paragraph.style == ParagraphStyle::Detail {
        "  "
    } else {
        ""
    };
    let mut text = String::new();
    if !paragraph.label.is_empty() {
        text += &format!("{label_style}{}{label_style:#} ", paragraph.label);
    }
    text += &escape_controls(&paragraph.text);
    terminal::format_paragraph(indent, text.trim_end())
}
