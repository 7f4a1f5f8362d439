//! The source panel of a slide: the whole program if it fits, and otherwise the lines around the slide's callbacks.

use std::collections::{BTreeMap, BTreeSet};

use super::canvas::{Canvas, PANEL_COLOUR, Rectangle, TextStyle, truncate_text, wrap_text};
use super::layout::{CONTENT_TOP, Layout, MARGIN, Row, SOURCE_GUTTER_COLUMNS};
use super::timeline::Timeline;
use crate::explain::Analysis;

/// A longer source line, such as minified code, is cut off.
const MAX_ROWS_PER_LINE: usize = 4;

/// A line of one of the program's files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LineId {
    file_index: u32,
    line_index: usize,
}

/// One line of the panel.
enum ListingRow {
    /// A file's name, or the mark of omitted lines.
    Separator(String),
    Code {
        line: LineId,
        is_first: bool,
        text: String,
    },
}

/// Draws the source for the slide that has `rows`, and returns the indices of the files that it shows.
pub(super) fn draw_listing(
    canvas: &mut Canvas,
    analysis: &Analysis,
    timeline: &Timeline,
    layout: &Layout,
    rows: &[Row],
) -> BTreeSet<u32> {
    // Each line that schedules a callback of this slide has the colour of that callback's queue.
    let mut line_colours = BTreeMap::new();
    for entry in rows.iter().map(|row| &timeline.entries[row.entry_index]) {
        if let (Some(span), Some(callback)) = (entry.span, &entry.callback) {
            let line_index = analysis.sources[span.file as usize].line_number(span.start) as usize - 1;
            line_colours
                .entry(LineId {
                    file_index: span.file,
                    line_index,
                })
                .or_insert(callback.queue.colours[0]);
        }
    }
    let listing = select_listing(analysis, line_colours.keys().copied().collect(), layout);

    let line_height = layout.source_line_height;
    let height = (listing.len() + 1) as f32 * line_height;
    let panel = Rectangle {
        left: MARGIN,
        top: CONTENT_TOP,
        width: layout.source_width,
        height,
        radius: 10.0,
    };
    canvas.fill_rectangle(panel, PANEL_COLOUR, 1.0);
    let code_left = MARGIN + (SOURCE_GUTTER_COLUMNS - 1) as f32 * layout.character_width();
    let style = TextStyle::mono(layout.font_size);
    let mut file_indices = BTreeSet::new();
    for (index, row) in listing.iter().enumerate() {
        let middle = CONTENT_TOP + (index + 1) as f32 * line_height;
        match row {
            ListingRow::Separator(text) => canvas.draw_label(code_left, middle, style.muted().bold(), text),
            ListingRow::Code { line, is_first, text } => {
                file_indices.insert(line.file_index);
                let mut number_style = TextStyle::mono(layout.small_font_size).muted().aligned_right();
                if let Some(colour) = line_colours.get(line) {
                    let band = Rectangle {
                        top: middle - line_height / 2.0,
                        height: line_height,
                        radius: 0.0,
                        ..panel
                    };
                    canvas.fill_rectangle(band, colour, 0.1);
                    number_style = number_style.bold().with_colour(colour);
                }
                if *is_first {
                    let number = (line.line_index + 1).to_string();
                    canvas.draw_label(code_left - layout.character_width(), middle, number_style, &number);
                }
                canvas.draw_label(code_left, middle, style, text);
            }
        }
    }
    file_indices
}

/// Returns the listing with the most context around `anchors` that fits the panel.
fn select_listing(analysis: &Analysis, mut anchors: BTreeSet<LineId>, layout: &Layout) -> Vec<ListingRow> {
    let file_lines: Vec<Vec<&str>> = analysis
        .sources
        .iter()
        .map(|source| source.text.trim_end().lines().collect())
        .collect();
    let find_first_code_line = |file_index: u32| {
        file_lines[file_index as usize]
            .iter()
            .position(|line| !line.trim().is_empty())
            .unwrap_or(0)
    };
    if anchors.iter().all(|anchor| anchor.file_index != 0) {
        anchors.insert(LineId {
            file_index: 0,
            line_index: find_first_code_line(0),
        });
    }

    let capacity = layout.count_source_lines();
    let mut listing = Vec::new();
    for context_line_count in (0..=capacity).rev() {
        let mut lines = BTreeSet::new();
        for &LineId { file_index, line_index } in &anchors {
            let start = line_index
                .saturating_sub(context_line_count)
                .max(find_first_code_line(file_index));
            let end = (line_index + context_line_count + 1).min(file_lines[file_index as usize].len());
            lines.extend((start..end).map(|line_index| LineId { file_index, line_index }));
        }
        listing = format_lines(analysis, &file_lines, &lines, layout.source_columns);
        if listing.len() <= capacity {
            break;
        }
    }
    listing.truncate(capacity);
    listing
}

/// Wraps `lines` to `max_columns`, with a separator at each gap and before each file but the main one.
fn format_lines(
    analysis: &Analysis,
    file_lines: &[Vec<&str>],
    lines: &BTreeSet<LineId>,
    max_columns: usize,
) -> Vec<ListingRow> {
    let mut listing = Vec::new();
    let mut previous_line: Option<LineId> = None;
    for &line in lines {
        if line.file_index != previous_line.map_or(0, |previous| previous.file_index) {
            let name = analysis
                .program
                .files
                .get_relative_name(&analysis.sources[line.file_index as usize]);
            listing.push(ListingRow::Separator(truncate_text(&name, max_columns)));
        } else if previous_line.is_some_and(|previous| previous.line_index + 1 < line.line_index) {
            listing.push(ListingRow::Separator("⋮".into()));
        }
        let text = truncate_text(
            file_lines[line.file_index as usize][line.line_index],
            max_columns * MAX_ROWS_PER_LINE,
        );
        for (index, text) in wrap_text(&text, max_columns).into_iter().enumerate() {
            listing.push(ListingRow::Code {
                line,
                is_first: index == 0,
                text,
            });
        }
        previous_line = Some(line);
    }
    listing
}
