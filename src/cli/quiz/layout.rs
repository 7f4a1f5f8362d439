//! Renders the full-screen quiz: a header, the source and answer panes, the feedback pane, and a footer of key hints.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, List, ListState, Padding, Paragraph, Wrap};

use super::answer_pane::{self, AnswerRows};
use super::language_prompt::render_language_prompt;
use super::screen::Screen;
use super::styled_text;
use crate::cli::terminal::escape_controls;
use crate::quiz::{Grade, QuestionState, Session};

const MIN_TERMINAL_WIDTH: u16 = 40;
const MIN_TERMINAL_HEIGHT: u16 = 12;
/// The columns that the borders and padding of a pane occupy. The source pane has no left padding.
const PANE_BORDER_WIDTH: u16 = 4;
const SOURCE_PANE_BORDER_WIDTH: u16 = 3;
const PANE_BORDER_HEIGHT: usize = 2;
/// The size of the largest group of puzzles for which the header has one indicator per puzzle.
const MAX_PROGRESS_INDICATORS: usize = 20;

/// An entry of the footer.
#[derive(Clone, Copy)]
struct KeyHint {
    key_label: &'static str,
    action_label: &'static str,
}

impl KeyHint {
    const fn new(key_label: &'static str, action_label: &'static str) -> KeyHint {
        KeyHint {
            key_label,
            action_label,
        }
    }
}

const CHAPTER_MENU_KEY_HINTS: &[KeyHint] = &[
    KeyHint::new("↑↓", "choose"),
    KeyHint::new("Enter", "open"),
    KeyHint::new("p", "practise it"),
    KeyHint::new("Esc", "back"),
    KeyHint::new("q", "quit"),
];
const LANGUAGE_PROMPT_KEY_HINTS: &[KeyHint] = &[
    KeyHint::new("↑↓", "choose"),
    KeyHint::new("Enter", "start"),
    KeyHint::new("Esc", "quit"),
];
const TEXT_INPUT_KEY_HINTS: &[KeyHint] = &[
    KeyHint::new("Enter", "place"),
    KeyHint::new("⌫", "erase"),
    KeyHint::new("Esc", "clear"),
];

/// The content of a pane that scrolls vertically, and the labels of the keys that scroll it.
struct ScrollablePane {
    block: Block<'static>,
    rows: Vec<Line<'static>>,
    up_key_label: &'static str,
    down_key_label: &'static str,
}

impl ScrollablePane {
    /// Renders the rows from `scroll_offset`, which it clamps, and the number of hidden rows on each border.
    fn render_rows(self, frame: &mut Frame, area: Rect, scroll_offset: &mut usize) {
        let visible_row_count = usize::from(self.block.inner(area).height);
        let hidden_row_count = self.rows.len().saturating_sub(visible_row_count);
        *scroll_offset = hidden_row_count.min(*scroll_offset);

        let top_label = build_overflow_label(*scroll_offset, self.up_key_label);
        let bottom_label = build_overflow_label(hidden_row_count - *scroll_offset, self.down_key_label);
        let block = self.block.title_top(top_label).title_bottom(bottom_label);
        let visible_rows = self.rows.into_iter().skip(*scroll_offset);
        frame.render_widget(List::new(visible_rows).block(block), area);
    }
}

fn build_overflow_label(hidden_row_count: usize, key_label: &str) -> Line<'static> {
    let text = match hidden_row_count {
        0 => String::new(),
        _ => format!(" {hidden_row_count} more: {key_label} "),
    };
    Line::from(text.reset().yellow()).right_aligned()
}

/// Renders `screen` into `frame`, and clamps its scroll offsets.
pub(super) fn render_screen(frame: &mut Frame, screen: &mut Screen) {
    let area = frame.area();
    if area.width < MIN_TERMINAL_WIDTH || area.height < MIN_TERMINAL_HEIGHT {
        let message =
            format!("The quiz needs {MIN_TERMINAL_WIDTH} columns and {MIN_TERMINAL_HEIGHT} rows. Ctrl-C quits.");
        frame.render_widget(Paragraph::new(message).wrap(Wrap { trim: true }), area);
        return;
    }

    let [header_area, body_area, footer_area] =
        Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)]).areas(area);
    if let Some(is_javascript_selected) = screen.language_selection {
        render_header(frame, header_area, "The event loop quiz", Line::default());
        render_language_prompt(frame, body_area, is_javascript_selected);
        render_footer(frame, footer_area, LANGUAGE_PROMPT_KEY_HINTS);
    } else if let Some(menu) = &screen.chapter_menu {
        render_header(frame, header_area, &menu.heading, build_status_line(screen));
        menu.render_menu(frame, body_area, &screen.session.progress);
        render_footer(frame, footer_area, CHAPTER_MENU_KEY_HINTS);
    } else {
        let heading = escape_controls(&screen.session.format_heading());
        render_header(frame, header_area, &heading, build_status_line(screen));
        render_question(frame, body_area, screen);
        render_footer(frame, footer_area, &list_key_hints(screen));
    }
}

fn render_header(frame: &mut Frame, area: Rect, heading: &str, status_line: Line) {
    let status_width = status_line.width() as u16;
    let [heading_area, status_area] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(status_width)]).areas(area);
    frame.render_widget(format!(" {heading}").bold(), heading_area);
    frame.render_widget(status_line, status_area);
}

fn render_footer(frame: &mut Frame, area: Rect, key_hints: &[KeyHint]) {
    let mut line = Line::default();
    for hint in key_hints {
        line.push_span(format!(" {}", hint.key_label).bold());
        line.push_span(format!(" {} ", hint.action_label).dim());
    }
    frame.render_widget(line, area);
}

/// Returns the right part of the header: a store error, or an indicator for each puzzle of the group, or the score.
fn build_status_line(screen: &Screen) -> Line<'static> {
    let session = &*screen.session;
    if session.store_error.is_some() {
        return " progress is not being saved ".red().into();
    }
    if screen.chapter_menu.is_some() {
        return Line::default();
    }

    let group_range = session.puzzle_source.get_group_range(session.question_index);
    if (2..=MAX_PROGRESS_INDICATORS).contains(&group_range.len()) {
        let mut line = Line::from(" ");
        for question_index in group_range {
            line.push_span(build_progress_indicator(session, question_index));
        }
        line.push_span(" ");
        return line;
    }
    if session.attempted_count > 0 && group_range.len() != 1 {
        let score = format!(" {} of {} solved ", session.solved_count, session.attempted_count);
        return score.dim().into();
    }
    Line::default()
}

fn build_progress_indicator(session: &Session, question_index: usize) -> Span<'static> {
    if session.puzzle_source.is_solved(question_index, &session.progress) {
        "●".green()
    } else if question_index == session.question_index {
        "◉".bold()
    } else {
        "○".dim()
    }
}

/// Returns the key hints for the current question, by descending priority, because a narrow terminal truncates them.
fn list_key_hints(screen: &Screen) -> Vec<KeyHint> {
    let session = &*screen.session;
    if session.is_awaiting_answer() && screen.answer_editor.has_input() {
        return TEXT_INPUT_KEY_HINTS.to_vec();
    }

    let is_files = session.puzzle_source.is_files();
    let is_last_question = is_files && session.is_last_in_group();
    let mut hints = Vec::new();
    if session.is_question_finished() {
        hints.push(KeyHint::new("Enter", if is_last_question { "finish" } else { "next" }));
    } else {
        if !session.is_awaiting_answer() {
            hints.push(KeyHint::new("Enter", "try again"));
        } else if screen.answer_editor.get_selected_line().is_some() {
            hints.push(KeyHint::new("↑↓", "or type"));
            hints.push(KeyHint::new("Enter", "place"));
            hints.push(KeyHint::new("⌫", "undo"));
        } else {
            hints.push(KeyHint::new("Enter", "check"));
            hints.push(KeyHint::new("⌫", "undo"));
        }
        let help_label = if session.has_more_hints() { "hint" } else { "solution" };
        hints.push(KeyHint::new("?", help_label));
    }

    if session.get_question().puzzle.is_translatable() {
        let other_language = if session.displays_javascript { ".loop" } else { "JS" };
        hints.push(KeyHint::new("Tab", other_language));
    }
    if !session.is_question_finished() && !is_last_question {
        hints.push(KeyHint::new("→", "skip"));
    }
    hints.push(KeyHint::new("Esc", if is_files { "quit" } else { "menu" }));
    hints
}

fn render_question(frame: &mut Frame, area: Rect, screen: &mut Screen) {
    let session = &*screen.session;
    let question = session.get_question();
    let preferred_answer_width = answer_pane::compute_content_width(question) + usize::from(PANE_BORDER_WIDTH);
    let answer_width = preferred_answer_width.min(usize::from(area.width) / 2) as u16;
    let source_width = usize::from(area.width - answer_width - SOURCE_PANE_BORDER_WIDTH);
    let feedback_width = usize::from(area.width - PANE_BORDER_WIDTH);

    let listing = question.puzzle.create_listing(session.displays_javascript);
    let source_rows = styled_text::build_source_rows(&listing, &find_highlighted_lines(session), source_width);
    let feedback_rows = styled_text::build_feedback_rows(&screen.feedback, feedback_width);
    let answer_rows = answer_pane::build_answer_rows(session, &screen.answer_editor);

    let top_row_count = source_rows.len().max(answer_rows.rows.len());
    let feedback_height = compute_feedback_height(area.height, top_row_count, feedback_rows.len());
    let [top_area, feedback_area] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(feedback_height)]).areas(area);
    let [source_area, answer_area] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(answer_width)]).areas(top_area);

    render_answer_pane(frame, answer_area, session, answer_rows);
    let source_pane = ScrollablePane {
        block: create_pane_block(&format_source_title(session)).padding(Padding::right(1)),
        rows: source_rows,
        up_key_label: "PgUp",
        down_key_label: "PgDn",
    };
    source_pane.render_rows(frame, source_area, &mut screen.source_scroll_offset);
    let feedback_pane = ScrollablePane {
        block: create_pane_block(""),
        rows: feedback_rows,
        up_key_label: "↑",
        down_key_label: "↓",
    };
    feedback_pane.render_rows(frame, feedback_area, &mut screen.feedback_scroll_offset);
}

/// Returns the height that fits `feedback_row_count`, after reserving up to half of `total_height` for the top panes.
fn compute_feedback_height(total_height: u16, top_row_count: usize, feedback_row_count: usize) -> u16 {
    if feedback_row_count == 0 {
        return 0;
    }
    let total_height = usize::from(total_height);
    let reserved_height = (top_row_count + PANE_BORDER_HEIGHT).min(total_height / 2);
    (feedback_row_count + PANE_BORDER_HEIGHT).min(total_height - reserved_height) as u16
}

fn render_answer_pane(frame: &mut Frame, area: Rect, session: &Session, answer_rows: AnswerRows) {
    let title = match session.question_state {
        QuestionState::SolutionRevealed => "Solution",
        _ => "Your order",
    };
    let mut block = create_pane_block(title);
    if session.get_question().has_optional_lines() && session.is_awaiting_answer() {
        block = block.title_bottom(" some may not print ".reset().yellow());
    }
    let mut list_state = ListState::default().with_selected(Some(answer_rows.focused_row_index));
    frame.render_stateful_widget(List::new(answer_rows.rows).block(block), area, &mut list_state);
}

fn format_source_title(session: &Session) -> String {
    let puzzle = &session.get_question().puzzle;
    let runtime_description = puzzle.describe_runtime();
    if session.displays_javascript && puzzle.is_translatable() {
        return format!("JavaScript on {runtime_description}");
    }
    format!(
        ".{} on {runtime_description}",
        puzzle.program.options.language.extension()
    )
}

/// Returns the border and padding of a pane. `title` may be empty.
fn create_pane_block(title: &str) -> Block<'static> {
    let padded_title = match title {
        "" => String::new(),
        _ => format!(" {title} "),
    };
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(Style::new().dim())
        .padding(Padding::horizontal(1))
        .title(padded_title.reset())
}

/// Returns the numbers of the lines in the main file that the explanation of an incorrect answer refers to.
fn find_highlighted_lines(session: &Session) -> Vec<usize> {
    let QuestionState::Graded {
        grade: Grade::Incorrect(mismatch),
        ..
    } = &session.question_state
    else {
        return Vec::new();
    };
    if !session.has_matching_line_numbers() {
        return Vec::new();
    }
    let source = &session.get_question().analysis.program.source;
    let mut line_numbers = Vec::new();
    for (span, _label) in &mismatch.explanation.labels {
        if span.file == 0 {
            line_numbers.push(source.line_number(span.start) as usize);
        }
    }
    line_numbers
}
