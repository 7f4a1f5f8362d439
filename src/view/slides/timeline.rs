//! The table of a slide: each callback with its turn, its time, what queued it, its phase and its output.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::canvas::{
    Canvas, ERROR_COLOUR, GRID_COLOUR, MUTED_COLOUR, PANEL_COLOUR, Rectangle, TextStyle, WHITE, truncate_text,
};
use super::layout::{
    CHARACTER_WIDTH_EM, CONTENT_TOP, Layout, MARGIN, MAX_TRACK_COUNT, MIN_FONT_SIZE, ROWS_TOP, Row, SLIDE_WIDTH,
    TRACK_WIDTH,
};
use crate::base::source::Span;
use crate::explain::Analysis;
use crate::view::data::{PackedTrace, Step};
use crate::view::diagram::{LoopDiagram, QueueView};
use crate::view::tables::InternTables;

const MAX_LABEL_COLUMNS: usize = 24;
const MAX_FILE_NAME_COLUMNS: usize = 14;
/// A callback that runs for this long is drawn taller. A slow first print is shorter than this.
const MIN_BLOCKING_MS: i64 = 20;
/// The colour of the arrows on each track, so that neighbours can be told apart.
const TRACK_COLOURS: [&str; 4] = ["#8791a1", "#1b2230", "#c2570c", "#2f6fde"];

/// One callback's execution, or output of the runtime itself between callbacks.
pub(super) struct Entry<'a> {
    pub(super) label: String,
    /// The line of the call that scheduled it, as text.
    pub(super) location: String,
    pub(super) span: Option<Span>,
    pub(super) turn: u64,
    pub(super) clock_ms: i64,
    /// Each line with whether it is an error.
    pub(super) output: Vec<(&'a str, bool)>,
    /// `None` for output of the runtime.
    pub(super) callback: Option<Callback<'a>>,
}

/// What only a callback's entry has.
pub(super) struct Callback<'a> {
    /// Its position in the order of execution. The script is 0.
    number: usize,
    pub(super) queue: &'a QueueView,
    node_index: usize,
    duration_ms: i64,
    /// The entry that queued it.
    parent_index: Option<usize>,
    /// The last entry that it queued.
    last_child_index: Option<usize>,
    /// The track of the arrows to the entries that it queued, if one is free.
    track: Option<usize>,
}

/// A phase in which some callback runs.
pub(super) struct Lane {
    node_index: usize,
    pub(super) name: &'static str,
}

/// The entries of one order, in the order of execution.
pub(super) struct Timeline<'a> {
    pub(super) entries: Vec<Entry<'a>>,
    pub(super) lanes: Vec<Lane>,
    diagram: &'a LoopDiagram,
}

impl<'a> Entry<'a> {
    fn new(label: &str, step: &Step) -> Entry<'a> {
        Entry {
            label: truncate_text(label, MAX_LABEL_COLUMNS),
            location: String::new(),
            span: None,
            turn: step.turn,
            clock_ms: step.clock_ms,
            output: Vec::new(),
            callback: None,
        }
    }

    /// Returns the minimum height in lines, which grows by two for each factor of ten in the duration.
    pub(super) fn count_lines(&self) -> usize {
        match &self.callback {
            Some(callback) if callback.duration_ms >= MIN_BLOCKING_MS => {
                (2.0 * (callback.duration_ms as f64).log10()).round() as usize
            }
            _ => 1,
        }
    }
}

impl<'a> Timeline<'a> {
    pub(super) fn new(
        analysis: &Analysis,
        trace: &PackedTrace,
        diagram: &'a LoopDiagram,
        tables: &'a InternTables,
    ) -> Timeline<'a> {
        let mut entries = Vec::<Entry>::new();
        let mut entry_by_item = FxHashMap::default();
        let mut output_lines = trace.output.iter().peekable();
        for (step_index, step) in trace.steps.iter().enumerate() {
            if let Some(item_index) = step.running_item
                && trace.items[item_index].start_step == Some(step_index)
            {
                let item = &trace.items[item_index];
                let end_step = &trace.steps[item.end_step.unwrap_or(trace.steps.len() - 1)];
                let mut entry = Entry::new(tables.get_text(item.label), step);
                entry.span = tables.get_span(item.location);
                entry.location = entry
                    .span
                    .map(|span| format_location(analysis, span))
                    .unwrap_or_default();
                entry.callback = Some(Callback {
                    number: entry_by_item.len(),
                    queue: &diagram.queues[item.queue_index],
                    node_index: step.node_index,
                    duration_ms: end_step.clock_ms - step.clock_ms,
                    parent_index: item.parent_item.and_then(|parent| entry_by_item.get(&parent).copied()),
                    last_child_index: None,
                    track: None,
                });
                entry_by_item.insert(item_index, entries.len());
                entries.push(entry);
            }

            while let Some(line) = output_lines.next_if(|line| line.step_index <= step_index) {
                // The last step reports the error that ended the process, which need not be the last callback's.
                let is_fatal = step_index + 1 == trace.steps.len();
                let follows_callback = entries.last().is_none_or(|entry| entry.callback.is_some());
                if follows_callback && (is_fatal || step.running_item.is_none()) || entries.is_empty() {
                    entries.push(Entry::new(if is_fatal { "crash" } else { "runtime" }, step));
                }
                let entry = entries.last_mut().expect("an entry was added if there was none");
                entry.output.push((tables.get_text(line.text), line.is_error));
            }
        }

        let node_indices: BTreeSet<usize> = entries
            .iter()
            .filter_map(|entry| Some(entry.callback.as_ref()?.node_index))
            .collect();
        let create_lane = |node_index| Lane {
            node_index,
            name: diagram.nodes[node_index].name,
        };
        let mut timeline = Timeline {
            entries,
            lanes: node_indices.into_iter().map(create_lane).collect(),
            diagram,
        };
        timeline.assign_tracks();
        timeline
    }

    /// Gives each parent the first track that is free from its row to that of its last child.
    fn assign_tracks(&mut self) {
        for child_index in 0..self.entries.len() {
            if let Some(parent_index) = self
                .get_callback(child_index)
                .and_then(|callback| callback.parent_index)
                && let Some(parent) = &mut self.entries[parent_index].callback
            {
                parent.last_child_index = Some(child_index);
            }
        }
        let mut track_ends = [0; MAX_TRACK_COUNT];
        for (entry_index, entry) in self.entries.iter_mut().enumerate() {
            if let Some(callback) = &mut entry.callback
                && let Some(last_child_index) = callback.last_child_index
                && let Some(track) = track_ends.iter().position(|end_index| *end_index <= entry_index)
            {
                callback.track = Some(track);
                track_ends[track] = last_child_index;
            }
        }
    }

    fn get_callback(&self, entry_index: usize) -> Option<&Callback<'a>> {
        self.entries[entry_index].callback.as_ref()
    }

    fn list_callbacks(&self) -> impl Iterator<Item = &Callback<'a>> {
        self.entries.iter().filter_map(|entry| entry.callback.as_ref())
    }

    /// Returns the number of callbacks, apart from the script.
    pub(super) fn count_callbacks(&self) -> usize {
        self.list_callbacks().count().saturating_sub(1)
    }

    pub(super) fn count_tracks(&self) -> usize {
        self.list_callbacks()
            .filter_map(|callback| callback.track)
            .max()
            .map_or(0, |track| track + 1)
    }

    /// Draws the table's header and the `rows` of one slide.
    pub(super) fn draw_rows(&self, canvas: &mut Canvas, layout: &Layout, rows: &[Row]) {
        let bottom = rows
            .last()
            .map_or(ROWS_TOP, |row| row.top + row.line_count as f32 * layout.row_height);
        self.draw_header(canvas, layout, bottom);
        let small_style = TextStyle::sans(layout.small_font_size).muted();
        let mut previous_entry: Option<&Entry> = None;
        for row in rows {
            let entry = &self.entries[row.entry_index];
            let middle = row.top + layout.row_height / 2.0;
            if previous_entry.is_none_or(|previous| previous.turn != entry.turn) {
                canvas.stroke_path(
                    &format!("M{:.0} {}H{}", layout.turn_left, row.top, SLIDE_WIDTH - MARGIN),
                    GRID_COLOUR,
                    1.5,
                );
                if entry.turn > 0 {
                    canvas.draw_label(layout.turn_left + 6.0, middle, small_style, &entry.turn.to_string());
                }
            }
            if previous_entry.is_none_or(|previous| previous.clock_ms != entry.clock_ms) {
                canvas.draw_label(
                    layout.arrows_left,
                    middle,
                    small_style.aligned_right(),
                    &format!("{} ms", entry.clock_ms),
                );
            }
            self.draw_entry(canvas, layout, row);
            previous_entry = Some(entry);
        }
        self.draw_arrows(canvas, layout, rows, bottom);
    }

    fn draw_header(&self, canvas: &mut Canvas, layout: &Layout, bottom: f32) {
        let style = TextStyle::sans(layout.small_font_size).muted();
        let middle = (CONTENT_TOP + ROWS_TOP) / 2.0;
        for (index, lane) in self.lanes.iter().enumerate() {
            let left = layout.lane_edges[index];
            let width = layout.lane_edges[index + 1] - left;
            let background = Rectangle {
                left: left + 2.0,
                top: CONTENT_TOP,
                width: width - 4.0,
                height: bottom - CONTENT_TOP,
                radius: 6.0,
            };
            canvas.fill_rectangle(background, PANEL_COLOUR, 1.0);
            canvas.draw_label(
                left + width / 2.0,
                middle,
                TextStyle::sans(layout.small_font_size).centred(),
                lane.name,
            );
        }
        canvas.draw_label(layout.turn_left, middle, style, "turn");
        canvas.draw_label(layout.arrows_left, middle, style.aligned_right(), "time");
        canvas.draw_label(layout.callback_left, middle, style, "callback");
        canvas.draw_label(layout.output_left, middle, style, "output");
    }

    fn draw_entry(&self, canvas: &mut Canvas, layout: &Layout, row: &Row) {
        let entry = &self.entries[row.entry_index];
        let middle = row.top + layout.row_height / 2.0;
        for (index, (text, is_error)) in row.output.iter().enumerate() {
            let style = TextStyle::mono(layout.font_size);
            let style = if *is_error {
                style.with_colour(ERROR_COLOUR)
            } else {
                style
            };
            canvas.draw_label(
                layout.output_left,
                middle + index as f32 * layout.source_line_height,
                style,
                text,
            );
        }
        let label_left = layout.callback_left + layout.badge_width + layout.character_width() * 0.7;
        let label_style = TextStyle::mono(layout.font_size).bold();
        let Some(callback) = &entry.callback else {
            canvas.draw_label(label_left, middle, label_style.with_colour(ERROR_COLOUR), &entry.label);
            return;
        };

        let colour = callback.queue.colours[0];
        let badge_height = layout.badge_height();
        let radius = if callback.queue.is_drained {
            badge_height / 2.0
        } else {
            4.0
        };
        let badge = Rectangle {
            left: layout.callback_left,
            top: middle - badge_height / 2.0,
            width: layout.badge_width,
            height: badge_height,
            radius,
        };
        let small_style = TextStyle::sans(layout.small_font_size);
        canvas.fill_rectangle(badge, colour, 1.0);
        let number_style = small_style.bold().centred().with_colour(WHITE);
        canvas.draw_label(
            badge.left + badge.width / 2.0,
            middle,
            number_style,
            &callback.number.to_string(),
        );
        canvas.draw_label(label_left, middle, label_style.with_colour(colour), &entry.label);
        canvas.draw_label(
            layout.lane_edges[0] - 12.0,
            middle,
            small_style.muted().aligned_right(),
            &entry.location,
        );

        let is_blocking = callback.duration_ms >= MIN_BLOCKING_MS && !row.is_continuation;
        if is_blocking {
            let text = format!("blocks {} ms", callback.duration_ms);
            canvas.draw_label(
                label_left,
                middle + layout.row_height,
                small_style.bold().with_colour(colour),
                &text,
            );
        }
        let lane_index = self
            .lanes
            .iter()
            .position(|lane| lane.node_index == callback.node_index);
        let lane_edges = &layout.lane_edges[lane_index.expect("each callback's phase has a lane")..];
        let line_count = if is_blocking {
            entry.count_lines().min(row.line_count)
        } else {
            1
        };
        let mark = Rectangle {
            left: (lane_edges[0] + lane_edges[1] - badge_height) / 2.0,
            width: badge_height,
            height: (line_count - 1) as f32 * layout.row_height + badge_height,
            ..badge
        };
        canvas.fill_rectangle(mark, colour, 1.0);
    }

    /// Draws a vertical line from each parent, with an arrow to each child among `rows`, which end at `bottom`.
    ///
    /// If the parent is on an earlier slide, its line starts at the top.
    fn draw_arrows(&self, canvas: &mut Canvas, layout: &Layout, rows: &[Row], bottom: f32) {
        let (Some(first_row), Some(last_row)) = (rows.first(), rows.last()) else {
            return;
        };
        let find_row = |entry_index| {
            rows.iter()
                .find(|row| row.entry_index == entry_index && !row.is_continuation)
        };
        // An arrow arrives above the middle of a row and leaves below it, so that the two do not join.
        let get_arrival = |row: &Row| (row.top + layout.row_height / 2.0 - layout.badge_height() * 0.18).round();
        let tip = layout.callback_left - 1.0;
        for parent_index in 0..=last_row.entry_index {
            let Some(Callback {
                last_child_index: Some(last_child_index),
                track: Some(track),
                ..
            }) = self.get_callback(parent_index)
            else {
                continue;
            };
            if *last_child_index < first_row.entry_index + usize::from(first_row.is_continuation) {
                continue;
            }
            let colour = TRACK_COLOURS[track % TRACK_COLOURS.len()];
            let left = (layout.arrows_left + 14.0 + *track as f32 * TRACK_WIDTH).round();
            let start = match find_row(parent_index) {
                Some(row) => format!(
                    "M{tip:.0} {:.0}H{left}",
                    row.top + layout.row_height / 2.0 + layout.badge_height() * 0.33
                ),
                None => format!("M{left} {ROWS_TOP}"),
            };
            let end = find_row(*last_child_index).map_or(bottom, get_arrival);
            let mut path = format!("{start}V{end}");
            for row in rows.iter().filter(|row| !row.is_continuation) {
                if self
                    .get_callback(row.entry_index)
                    .is_some_and(|child| child.parent_index == Some(parent_index))
                {
                    path += &format!("M{left} {}H{:.0}", get_arrival(row), tip - 8.0);
                    canvas.draw_arrowhead(tip, get_arrival(row), colour);
                }
            }
            canvas.stroke_path(&path, colour, 2.5);
        }
    }

    /// Draws the name of each queue in use, and the meaning of an arrow, along `baseline`.
    pub(super) fn draw_legend(&self, canvas: &mut Canvas, baseline: f32) {
        const FONT_SIZE: f32 = MIN_FONT_SIZE + 2.0;
        let style = TextStyle::sans(FONT_SIZE).muted();
        let mut left = MARGIN;
        for queue in &self.diagram.queues {
            if self
                .list_callbacks()
                .any(|callback| std::ptr::eq(callback.queue, queue))
            {
                let radius = if queue.is_drained { 10.0 } else { 3.0 };
                let swatch = Rectangle {
                    left,
                    top: baseline - 17.0,
                    width: 20.0,
                    height: 20.0,
                    radius,
                };
                canvas.fill_rectangle(swatch, queue.colours[0], 1.0);
                canvas.draw_text(left + 28.0, baseline, style, queue.name);
                left += 48.0 + queue.name.len() as f32 * FONT_SIZE * CHARACTER_WIDTH_EM * 0.85;
            }
        }
        canvas.stroke_path(&format!("M{left:.0} {}h28", baseline - 7.0), MUTED_COLOUR, 2.5);
        canvas.draw_arrowhead(left + 36.0, baseline - 7.0, MUTED_COLOUR);
        let is_omitted = |callback: &Callback| callback.last_child_index.is_some() && callback.track.is_none();
        let omission = if self.list_callbacks().any(is_omitted) {
            " (some arrows are left out)"
        } else {
            ""
        };
        canvas.draw_text(
            left + 44.0,
            baseline,
            style,
            &format!("queued by the callback where the line starts{omission}"),
        );
    }
}

fn format_location(analysis: &Analysis, span: Span) -> String {
    let source = &analysis.sources[span.file as usize];
    let line_number = source.line_number(span.start);
    if span.file == 0 {
        return format!("line {line_number}");
    }
    let file_name = analysis.program.files.get_relative_name(source);
    format!("{}:{line_number}", truncate_text(&file_name, MAX_FILE_NAME_COLUMNS))
}
