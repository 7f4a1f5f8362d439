//! `loopdsl quiz --progress`, and the table rows that it shares with the chapter menu.

use std::path::Path;

use serde_json::{Value, json};

use super::QuizError;
use super::file_store::FileStore;
use crate::cli::error::{CommandResult, EXIT_CODE_SUCCESS};
use crate::cli::terminal::{self, BOLD, DIM, GREEN, format_paragraph};
use crate::explain::format_count;
use crate::quiz::{Progress, ProgressStore, Topic, TopicStats};

const PROGRESS_BAR_WIDTH: usize = 10;

/// The cells of one chapter's row, padded to align with [`format_column_headers`].
pub(super) struct ProgressRow {
    pub(super) title: String,
    pub(super) filled_bar: String,
    pub(super) empty_bar: String,
    /// The solved, unaided and practice columns.
    pub(super) count_columns: String,
}

impl ProgressRow {
    pub(super) fn new(stats: &TopicStats) -> ProgressRow {
        let filled_width = stats.solved_count * PROGRESS_BAR_WIDTH / stats.puzzle_count.max(1);
        let solved_ratio = format!("{}/{}", stats.solved_count, stats.puzzle_count);
        let practice_ratio = if stats.practice_question_count > 0 {
            format!("{}/{}", stats.practice_correct_count, stats.practice_question_count)
        } else {
            String::new()
        };
        ProgressRow {
            title: format!("{:<21}", stats.title),
            filled_bar: "█".repeat(filled_width),
            empty_bar: "░".repeat(PROGRESS_BAR_WIDTH - filled_width),
            count_columns: format!("{solved_ratio:>8}{:>9}{practice_ratio:>10}", stats.unaided_count),
        }
    }
}

/// Returns the header row for a table of [`ProgressRow`]s.
pub(super) fn format_column_headers() -> String {
    format!(
        "{:<21}{:PROGRESS_BAR_WIDTH$}{:>8}{:>9}{:>10}",
        "chapter", "", "solved", "unaided", "practice"
    )
}

/// Prints the stored progress of each topic and the active misconceptions, as JSON if `as_json` is set.
pub(super) fn print_progress_report(as_json: bool) -> CommandResult {
    let store = FileStore::from_environment().map_err(QuizError::Store)?;
    let progress = store.load_progress().map_err(QuizError::Store)?;
    let topic_stats: Vec<TopicStats> = Topic::ALL
        .iter()
        .map(|topic| progress.compute_topic_stats(*topic))
        .collect();

    if as_json {
        let misconceptions = serialize_misconceptions(&progress);
        terminal::write_json(&json!({ "topics": topic_stats, "misconceptions": misconceptions }));
    } else {
        let table = format_topic_table(&topic_stats, &store.get_file_path());
        terminal::write_styled(&(table + &format_misconceptions(&progress)));
    }
    Ok(EXIT_CODE_SUCCESS)
}

fn serialize_misconceptions(progress: &Progress) -> Vec<Value> {
    progress
        .list_active_misconceptions()
        .iter()
        .map(|(misconception, stats)| json!({ "id": misconception.id, "seen": stats.occurrence_count }))
        .collect()
}

fn format_topic_table(topic_stats: &[TopicStats], progress_path: &Path) -> String {
    let mut text = format!("{DIM}{:<10}{}{DIM:#}\n", "topic", format_column_headers());
    for stats in topic_stats {
        let row = ProgressRow::new(stats);
        let progress_bar = format!("{GREEN}{}{GREEN:#}{DIM}{}{DIM:#}", row.filled_bar, row.empty_bar);
        let line = format!(
            "{:<10}{}{progress_bar}{}",
            stats.topic_name, row.title, row.count_columns
        );
        text += line.trim_end();
        text.push('\n');
    }

    let solved_count: usize = topic_stats.iter().map(|stats| stats.solved_count).sum();
    let puzzle_count: usize = topic_stats.iter().map(|stats| stats.puzzle_count).sum();
    text += &format!("\n{BOLD}{solved_count} of {puzzle_count} solved.{BOLD:#} ");
    text += &format!("{DIM}Kept in {}{DIM:#}\n", progress_path.display());
    text
}

fn format_misconceptions(progress: &Progress) -> String {
    let active_misconceptions = progress.list_active_misconceptions();
    if active_misconceptions.is_empty() {
        return String::new();
    }
    let mut text = String::from("\n`loopdsl quiz --practice` works on these. You answered as if:\n");
    for (misconception, stats) in active_misconceptions {
        let frequency = format_count(stats.occurrence_count as usize, "time");
        text += &format_paragraph(
            "  ",
            &format!("{} {DIM}({frequency}){DIM:#}", misconception.description),
        );
    }
    text
}
