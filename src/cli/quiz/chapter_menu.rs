//! The chapter menu of the full-screen quiz.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{List, ListState};

use super::progress_report::{ProgressRow, format_column_headers};
use crate::quiz::{Progress, Session, Topic};

/// The index of the last row, which starts practice on all topics. Each other row has the index of its topic.
const PRACTICE_ROW_INDEX: usize = Topic::ALL.len();
const ROW_COUNT: usize = PRACTICE_ROW_INDEX + 1;

/// A list of the chapters with their progress, and its selection.
pub(super) struct ChapterMenu {
    selected_index: usize,
    pub(super) heading: String,
}

impl ChapterMenu {
    /// Creates a menu that selects the current chapter of `session`, or else the practice row.
    pub(super) fn new(session: &Session) -> ChapterMenu {
        let selected_index = match session.get_chapter_topic() {
            Some(topic) => topic as usize,
            None => PRACTICE_ROW_INDEX,
        };
        ChapterMenu {
            selected_index,
            heading: "Chapters".into(),
        }
    }

    /// Creates a menu that reports the result of the chapter `topic`, and selects the next row.
    pub(super) fn from_finished_chapter(topic: Topic, progress: &Progress) -> ChapterMenu {
        let stats = progress.compute_topic_stats(topic);
        let heading = format!(
            "End of \"{}\": {} of {} solved",
            stats.title, stats.solved_count, stats.puzzle_count
        );
        ChapterMenu {
            selected_index: topic as usize + 1,
            heading,
        }
    }

    /// Returns the selected topic, or `None` for the practice row.
    pub(super) fn get_selected_topic(&self) -> Option<Topic> {
        Topic::ALL.get(self.selected_index).copied()
    }

    pub(super) fn select_next_row(&mut self) {
        self.selected_index = (self.selected_index + 1) % ROW_COUNT;
    }

    pub(super) fn select_previous_row(&mut self) {
        self.selected_index = (self.selected_index + ROW_COUNT - 1) % ROW_COUNT;
    }

    /// Renders the chapters, then the active misconceptions of `progress`, into `area`.
    pub(super) fn render_menu(&self, frame: &mut Frame, area: Rect, progress: &Progress) {
        let [_margin_area, header_area, list_area, misconception_area] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Length(1),
            Constraint::Length(ROW_COUNT as u16 + 1),
            Constraint::Fill(1),
        ])
        .areas(area);

        frame.render_widget(format!("   {}", format_column_headers()).dim(), header_area);
        let list = List::new(build_chapter_rows(progress))
            .highlight_symbol(" ▸ ")
            .highlight_style(Style::new().bold());
        let mut list_state = ListState::default().with_selected(Some(self.selected_index));
        frame.render_stateful_widget(list, list_area, &mut list_state);
        frame.render_widget(List::new(build_misconception_rows(progress)), misconception_area);
    }
}

fn build_chapter_rows(progress: &Progress) -> Vec<Line<'static>> {
    let mut rows = Vec::new();
    for topic in Topic::ALL {
        let row = ProgressRow::new(&progress.compute_topic_stats(*topic));
        rows.push(Line::from(vec![
            row.title.into(),
            row.filled_bar.green(),
            row.empty_bar.dim(),
            row.count_columns.into(),
        ]));
    }
    rows.push(Line::from("Endless practice, on every topic"));
    rows
}

fn build_misconception_rows(progress: &Progress) -> Vec<Line<'static>> {
    let active_misconceptions = progress.list_active_misconceptions();
    if active_misconceptions.is_empty() {
        return Vec::new();
    }
    let mut rows = vec![Line::from(
        "   Practice leans towards your mistakes. You answered as if:",
    )];
    for (misconception, _stats) in active_misconceptions {
        rows.push(Line::from(format!("     {}", misconception.description)).yellow());
    }
    rows
}
