//! Renders questions as a worksheet with an answer key, in Markdown or as a printable HTML page.
//!
//! A question shows only its number, runtime and source. Its title, its output lines and the way in which it ends would
//! each reveal part of the answer, so they are in the key.

use std::rc::Rc;

use indexmap::IndexSet;

use super::Question;
use super::output_filter::OutputFilter;
use crate::event_loop::Termination;
use crate::predict::Order;

const INSTRUCTIONS: &str = "Write what each program prints, in order. If it crashes or never ends, say so. Where several \
    orders are possible, any one of them is right.";
const STYLESHEET: &str = include_str!("worksheet.css");
/// The number of lines that the answer key lists for a run that does not terminate.
const MAX_NON_TERMINATING_LINES: usize = 10;
/// The maximum number of solutions that the answer key lists for one puzzle.
const MAX_LISTED_SOLUTIONS: usize = 24;
const MIN_FENCE_LENGTH: usize = 3;
/// The characters that are Markdown syntax at any position.
const INLINE_MARKUP_CHARACTERS: &str = "\\`*_[]<>#&|~$";
/// The characters that start a list item when only digits precede them.
const LIST_MARKER_CHARACTERS: &str = "-+.)";

/// The file format of a worksheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WorksheetFormat {
    Markdown,
    /// A self-contained page with space for the answers, whose key starts on a new sheet when it is printed.
    Html,
}

/// Renders `questions` under the heading `title`. `as_javascript` translates the `.loop` programs.
pub(crate) fn render_worksheet(
    title: &str,
    questions: &[Rc<Question>],
    as_javascript: bool,
    format: WorksheetFormat,
) -> String {
    let header = format!("# {}\n\n{INSTRUCTIONS}\n", escape_markdown(title));
    let mut question_sections = Vec::new();
    let mut answer_sections = Vec::new();
    for (index, question) in questions.iter().enumerate() {
        let number = index + 1;
        let puzzle_title = escape_markdown(&question.puzzle.title);
        question_sections.push(format!(
            "\n## Puzzle {number}\n\n{}",
            render_question(question, as_javascript)
        ));
        answer_sections.push(format!(
            "\n## {number}. {puzzle_title}\n\n{}",
            render_solutions(question)
        ));
    }
    match format {
        WorksheetFormat::Markdown => {
            format!(
                "{header}{}\n---\n\n# Answer key\n{}",
                question_sections.concat(),
                answer_sections.concat()
            )
        }
        WorksheetFormat::Html => render_html_page(title, &header, &question_sections, &answer_sections),
    }
}

/// Converts the Markdown texts `header`, `question_sections` and `answer_sections` to a page named `title`.
fn render_html_page(title: &str, header: &str, question_sections: &[String], answer_sections: &[String]) -> String {
    let mut html = String::from("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>");
    pulldown_cmark::html::push_html(&mut html, std::iter::once(pulldown_cmark::Event::Text(title.into())));
    html += &format!("</title>\n<style>\n{STYLESHEET}</style>\n{}", convert_to_html(header));
    for section in question_sections {
        html += &format!("<section class=\"question\">\n{}</section>\n", convert_to_html(section));
    }
    html += "<h1 class=\"answer-key\">Answer key</h1>\n";
    for section in answer_sections {
        html += &format!("<section>\n{}</section>\n", convert_to_html(section));
    }
    html + "</html>\n"
}

/// Converts `markdown`, in which all user text is escaped or is code.
fn convert_to_html(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(markdown));
    html
}

fn render_question(question: &Question, as_javascript: bool) -> String {
    let puzzle = &question.puzzle;
    let runtime_description = puzzle.describe_runtime();
    let source_text = puzzle.create_listing(as_javascript).text;
    let fence = "`".repeat(MIN_FENCE_LENGTH.max(count_max_consecutive_backticks(&source_text) + 1));
    let language = match puzzle.program.options.language.extension() {
        "loop" if as_javascript => "js",
        extension => extension,
    };
    format!("On {runtime_description}:\n\n{fence}{language}\n{source_text}{fence}\n\nOutput:\n")
}

fn render_solutions(question: &Question) -> String {
    let mut markdown = String::new();
    let prediction = &question.analysis.prediction;
    let solutions: IndexSet<String> = prediction.orders.iter().map(render_order).collect();
    let solution_count = solutions.len();
    let is_single_endless_run = prediction.orders.len() == 1 && prediction.orders[0].exceeds_step_limit();
    if prediction.is_sampled() {
        markdown += "The output depends on random numbers or on the date, so other outputs may be right too.\n\n";
    } else if !prediction.complete && !is_single_endless_run {
        markdown += "The search was cut short, so other orders may be right too.\n\n";
    }
    if solution_count > 1 {
        markdown += "A race: each of these is right.\n\n";
    }
    for solution in solutions.iter().take(MAX_LISTED_SOLUTIONS) {
        markdown += &format!("- {solution}\n");
    }
    if solution_count > MAX_LISTED_SOLUTIONS {
        let omitted_count = solution_count - MAX_LISTED_SOLUTIONS;
        markdown += &format!("- and {omitted_count} more, which `loopdsl predict --full` lists\n");
    }
    if !question.puzzle.lesson.is_empty() {
        markdown += &format!("\n{}\n", escape_outside_code_spans(&question.puzzle.lesson));
    }
    markdown
}

/// Renders the stdout lines of `order`, and its termination unless that is a normal exit.
fn render_order(order: &Order) -> String {
    let max_line_count = if order.exceeds_step_limit() {
        MAX_NON_TERMINATING_LINES
    } else {
        usize::MAX
    };
    let mut lines = OutputFilter::default().select_texts(&order.lines);
    let mut items: Vec<String> = lines.by_ref().take(max_line_count).map(format_code_span).collect();
    if lines.next().is_some() {
        items.push("…".into());
    }
    let output = if items.is_empty() {
        "no output".into()
    } else {
        items.join(" → ")
    };

    match &order.termination {
        Termination::Crashed { code, error } => {
            let error_text = format_code_span(&error.thrown.text);
            format!("{output}, then it crashes with {error_text} (exit code {code})")
        }
        Termination::StepLimitExceeded(_) => format!("{output}, and it does not end within the step limit"),
        termination => match termination.exit_code() {
            None | Some(0) => output,
            Some(code) => format!("{output}, then it exits with code {code}"),
        },
    }
}

fn count_max_consecutive_backticks(text: &str) -> usize {
    let backtick_sequences = text.split(|character| character != '`');
    backtick_sequences.map(str::len).max().unwrap_or(0)
}

/// Formats `text` as a code span, with each control character replaced by a space.
fn format_code_span(text: &str) -> String {
    let delimiter = "`".repeat(count_max_consecutive_backticks(text) + 1);
    let padding = if text.contains('`') { " " } else { "" };
    let content = text.replace(char::is_control, " ");
    format!("{delimiter}{padding}{content}{padding}{delimiter}")
}

/// Escapes `text`, except that pairs of single backticks remain code spans.
fn escape_outside_code_spans(text: &str) -> String {
    let has_unpaired_backtick = text.matches('`').count() % 2 == 1;
    if has_unpaired_backtick || text.contains("``") {
        return escape_markdown(text);
    }
    let mut markdown = String::new();
    for (index, segment) in text.split('`').enumerate() {
        let is_code = index % 2 == 1;
        if is_code {
            markdown += &format_code_span(segment);
        } else {
            markdown += &escape_markdown(segment);
        }
    }
    markdown
}

/// Escapes all Markdown syntax in `text`, and replaces each control character with a space.
fn escape_markdown(text: &str) -> String {
    let first_non_digit_offset = text.find(|character: char| !character.is_ascii_digit());
    let mut markdown = String::new();
    for (offset, character) in text.char_indices() {
        let is_list_marker = Some(offset) == first_non_digit_offset && LIST_MARKER_CHARACTERS.contains(character);
        if is_list_marker || INLINE_MARKUP_CHARACTERS.contains(character) {
            markdown.push('\\');
        }
        markdown.push(if character.is_control() { ' ' } else { character });
    }
    markdown
}
