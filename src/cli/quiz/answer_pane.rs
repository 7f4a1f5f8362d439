//! The rows of the answer pane: the answer editor, a graded answer, or the solution.

use std::cmp::Ordering;

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::answer_editor::AnswerEditor;
use crate::cli::terminal::escape_controls;
use crate::quiz::{Grade, Question, QuestionState, Session};

/// The columns that a row's number and status symbol occupy.
const GUTTER_WIDTH: usize = 5;
const SUBMIT_LABEL: &str = "check my answer";
/// The input and its cursor fit in the minimum width of the pane, which is that of [`SUBMIT_LABEL`].
const MAX_VISIBLE_INPUT_CHARACTERS: usize = SUBMIT_LABEL.len() - 1;

/// The content of the answer pane.
pub(super) struct AnswerRows {
    pub(super) rows: Vec<Line<'static>>,
    /// The row that scrolling must keep visible.
    pub(super) focused_row_index: usize,
}

/// Returns the number of columns that the widest row for `question` needs.
pub(super) fn compute_content_width(question: &Question) -> usize {
    let mut max_line_width = SUBMIT_LABEL.len();
    for line in &question.shuffled_lines {
        max_line_width = max_line_width.max(escape_controls(line).width());
    }
    GUTTER_WIDTH + max_line_width
}

/// Returns the rows for the question state of `session`. `editor` supplies an answer that is not yet submitted.
pub(super) fn build_answer_rows(session: &Session, editor: &AnswerEditor) -> AnswerRows {
    match &session.question_state {
        QuestionState::AwaitingAnswer => build_editor_rows(editor),
        QuestionState::SolutionRevealed => build_uniform_rows(&session.get_question().solutions[0], "✓".green()),
        QuestionState::Graded { answer_lines, grade } => match grade {
            Grade::Correct => build_uniform_rows(answer_lines, "✓".green()),
            Grade::Incorrect(mismatch) => build_mismatch_rows(answer_lines, mismatch.line_index),
            Grade::Inconclusive => build_uniform_rows(answer_lines, "?".yellow()),
        },
    }
}

fn build_numbered_row(index: usize, status_symbol: Span<'static>, text: &str) -> Line<'static> {
    let number = format!("{:>2} ", index + 1);
    Line::from(vec![
        number.dim(),
        status_symbol,
        " ".into(),
        escape_controls(text).into(),
    ])
}

/// Returns a row for each of `lines`, all with the same `status_symbol`.
fn build_uniform_rows(lines: &[String], status_symbol: Span<'static>) -> AnswerRows {
    let mut rows = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        rows.push(build_numbered_row(index, status_symbol.clone(), line));
    }
    AnswerRows {
        rows,
        focused_row_index: 0,
    }
}

/// Returns the rows of an answer whose first incorrect or missing line is at `mismatch_index`.
fn build_mismatch_rows(answer_lines: &[String], mismatch_index: usize) -> AnswerRows {
    let mut lines: Vec<&str> = answer_lines.iter().map(String::as_str).collect();
    if mismatch_index == lines.len() {
        lines.push("…");
    }
    let mut rows = Vec::new();
    for (index, line) in lines.into_iter().enumerate() {
        rows.push(match index.cmp(&mismatch_index) {
            Ordering::Less => build_numbered_row(index, "✓".green(), line),
            Ordering::Equal => build_numbered_row(index, "✗".bold(), line).red(),
            Ordering::Greater => build_numbered_row(index, " ".into(), line).dim(),
        });
    }
    AnswerRows {
        rows,
        focused_row_index: mismatch_index,
    }
}

/// Returns the rows of the partial answer, the input, and the menu of remaining lines.
fn build_editor_rows(editor: &AnswerEditor) -> AnswerRows {
    let mut rows = build_uniform_rows(&editor.answer_lines, " ".into()).rows;
    if !editor.remaining_lines.is_empty() {
        let character_count = editor.input_text.chars().count();
        let hidden_character_count = character_count.saturating_sub(MAX_VISIBLE_INPUT_CHARACTERS);
        let visible_input: String = editor.input_text.chars().skip(hidden_character_count).collect();
        rows.push(build_numbered_row(rows.len(), " ".into(), &format!("{visible_input}_")).cyan());
    }
    rows.push(Line::default());
    let focused_row_index = rows.len() + editor.selected_index;

    let mut menu_items: Vec<Span> = editor
        .remaining_lines
        .iter()
        .map(|line| escape_controls(line).into())
        .collect();
    if editor.can_submit() {
        menu_items.push(SUBMIT_LABEL.green());
    }
    for (index, menu_item) in menu_items.into_iter().enumerate() {
        if index == editor.selected_index {
            rows.push(Line::from(vec!["   ▸ ".bold(), menu_item.reversed()]));
        } else {
            rows.push(Line::from(vec!["     ".into(), menu_item]));
        }
    }
    AnswerRows {
        rows,
        focused_row_index,
    }
}
