//! Chooses the font size, the columns of the table, and the rows of each slide.

use unicode_width::UnicodeWidthStr;

use super::canvas::wrap_text;
use super::timeline::{Entry, Timeline};
use crate::base::source::Source;

pub(super) const SLIDE_WIDTH: f32 = 1920.0;
pub(super) const SLIDE_HEIGHT: f32 = 1080.0;
pub(super) const MARGIN: f32 = 48.0;
/// The top of the source panel and of the table's header.
pub(super) const CONTENT_TOP: f32 = 136.0;
pub(super) const ROWS_TOP: f32 = 180.0;
pub(super) const CONTENT_BOTTOM: f32 = 1004.0;
pub(super) const MIN_FONT_SIZE: f32 = 18.0;
/// The horizontal distance between the vertical lines of two arrows.
pub(super) const TRACK_WIDTH: f32 = 14.0;
/// Arrows beyond this many at once are not drawn. The legend then says so.
pub(super) const MAX_TRACK_COUNT: usize = 8;

/// The font sizes that are tried, largest first.
const FONT_SIZES: [f32; 6] = [30.0, 27.0, 24.0, 22.0, 20.0, MIN_FONT_SIZE];
/// The advance of a monospace character, and an upper bound on the mean advance of a sans-serif one, in em.
pub(super) const CHARACTER_WIDTH_EM: f32 = 0.603;
const ROW_HEIGHT_EM: f32 = 1.55;
const SOURCE_LINE_HEIGHT_EM: f32 = 1.4;
/// The columns of the source panel that the line numbers and the padding take.
pub(super) const SOURCE_GUTTER_COLUMNS: usize = 6;
const MIN_TEXT_COLUMNS: usize = 16;
/// Source and output lines up to these widths are not wrapped for the sake of a larger font.
const PREFERRED_SOURCE_COLUMNS: usize = 56;
const PREFERRED_OUTPUT_COLUMNS: usize = 36;
/// When a timeline takes several slides, a larger font may narrow the source and the output to these widths.
const LEGIBLE_SOURCE_COLUMNS: usize = 44;
const LEGIBLE_OUTPUT_COLUMNS: usize = 24;
/// The factor by which rows may grow to fill a slide.
const MAX_ROW_STRETCH: f32 = 1.8;
const PANEL_GAP: f32 = 28.0;

/// A timeline entry, or the part of its output that is on one slide.
pub(super) struct Row {
    /// An index into [`Timeline::entries`].
    pub(super) entry_index: usize,
    /// Whether the entry began on an earlier slide.
    pub(super) is_continuation: bool,
    pub(super) top: f32,
    /// The height, in lines.
    pub(super) line_count: usize,
    /// The wrapped output, each line with whether it is an error.
    pub(super) output: Vec<(String, bool)>,
}

/// The geometry that all slides of one timeline share. The fields that end in `_left` are x coordinates, in order.
#[derive(Default)]
pub(super) struct Layout {
    pub(super) font_size: f32,
    /// The size of the headings, the lane names and the clock.
    pub(super) small_font_size: f32,
    pub(super) row_height: f32,
    pub(super) source_line_height: f32,
    pub(super) source_columns: usize,
    pub(super) source_width: f32,
    pub(super) turn_left: f32,
    pub(super) arrows_left: f32,
    pub(super) callback_left: f32,
    /// The width of a callback's number.
    pub(super) badge_width: f32,
    /// The left edge of each lane, and then the right edge of the last.
    pub(super) lane_edges: Vec<f32>,
    pub(super) output_left: f32,
    output_columns: usize,
    /// Whether the source and the output have the columns that they need, up to the preferred widths.
    has_preferred_widths: bool,
    pub(super) slides: Vec<Vec<Row>>,
    /// Whether the timeline goes on after the last slide.
    pub(super) is_truncated: bool,
}

impl Layout {
    /// Returns the layout with the largest font that shows all of `source` and `timeline` on one slide, or else the one
    /// with the fewest slides, of which there are at most `max_slide_count`.
    pub(super) fn choose(timeline: &Timeline, source: &Source, max_slide_count: usize) -> Layout {
        for font_size in FONT_SIZES {
            let mut layout = Layout::measure_columns(timeline, source, font_size);
            layout.paginate(timeline, layout.count_lines_per_slide(), 1);
            if layout.has_preferred_widths && !layout.is_truncated && layout.fits_source(source) {
                layout.stretch_rows();
                return layout;
            }
        }
        let mut layout = Layout::measure_columns(timeline, source, MIN_FONT_SIZE);
        layout.paginate(timeline, layout.count_lines_per_slide(), max_slide_count);
        for font_size in FONT_SIZES {
            let mut candidate = Layout::measure_columns(timeline, source, font_size);
            candidate.paginate(timeline, candidate.count_lines_per_slide(), layout.slides.len());
            let has_legible_columns = candidate.source_columns >= layout.source_columns.min(LEGIBLE_SOURCE_COLUMNS)
                && candidate.output_columns >= layout.output_columns.min(LEGIBLE_OUTPUT_COLUMNS);
            if has_legible_columns && !candidate.is_truncated && candidate.fits_source(source) {
                layout = candidate;
                break;
            }
        }
        layout.balance_slides(timeline);
        layout.stretch_rows();
        layout
    }

    pub(super) fn character_width(&self) -> f32 {
        self.font_size * CHARACTER_WIDTH_EM
    }

    /// Returns how many lines the source panel holds.
    pub(super) fn count_source_lines(&self) -> usize {
        ((CONTENT_BOTTOM - CONTENT_TOP) / self.source_line_height) as usize - 1
    }

    fn count_lines_per_slide(&self) -> usize {
        ((CONTENT_BOTTOM - ROWS_TOP) / self.row_height) as usize
    }

    fn fits_source(&self, source: &Source) -> bool {
        let lines = source.text.trim().lines().take(self.count_source_lines() + 1);
        lines
            .map(|line| wrap_text(line, self.source_columns).len())
            .sum::<usize>()
            <= self.count_source_lines()
    }

    fn measure_columns(timeline: &Timeline, source: &Source, font_size: f32) -> Layout {
        let small_font_size = (font_size * 0.75).round().max(MIN_FONT_SIZE);
        let character_width = font_size * CHARACTER_WIDTH_EM;
        let measure_small = |columns: usize| columns as f32 * small_font_size * CHARACTER_WIDTH_EM;
        let find_max = |measure: &dyn Fn(&Entry) -> usize| timeline.entries.iter().map(measure).max().unwrap_or(0);

        let turn_width = measure_small(find_max(&|entry| entry.turn.to_string().len()).max(4));
        let clock_width = measure_small(find_max(&|entry| entry.clock_ms.to_string().len()) + 4);
        let arrows_width = timeline.count_tracks() as f32 * TRACK_WIDTH + 32.0;
        let badge_width = measure_small(timeline.entries.len().to_string().len()) + font_size;
        let callback_width = badge_width
            + (find_max(&|entry| entry.label.width()) + 2) as f32 * character_width
            + measure_small(find_max(&|entry| entry.location.width()) + 1);
        let lane_widths: Vec<f32> = timeline
            .lanes
            .iter()
            .map(|lane| measure_small(lane.name.len()) + 6.0)
            .collect();
        let table_width = turn_width + clock_width + arrows_width + callback_width + lane_widths.iter().sum::<f32>();

        // The source and the output share the remaining width.
        let remaining_width = SLIDE_WIDTH - 2.0 * MARGIN - PANEL_GAP - table_width - character_width;
        let text_columns = ((remaining_width / character_width) as usize).saturating_sub(SOURCE_GUTTER_COLUMNS);
        let source_demand = source
            .text
            .lines()
            .map(|line| line.replace('\t', "  ").width())
            .max()
            .unwrap_or(0);
        let output_demand = find_max(&|entry| entry.output.iter().map(|(text, _)| text.width()).max().unwrap_or(0));
        let source_demand = source_demand.max(MIN_TEXT_COLUMNS);
        let output_share = output_demand.clamp(MIN_TEXT_COLUMNS / 2, (text_columns * 2 / 5).max(MIN_TEXT_COLUMNS));
        let source_columns = source_demand
            .min(text_columns.saturating_sub(output_share))
            .max(MIN_TEXT_COLUMNS);
        let output_columns = text_columns.saturating_sub(source_columns).max(MIN_TEXT_COLUMNS / 2);

        let source_width = (source_columns + SOURCE_GUTTER_COLUMNS) as f32 * character_width;
        let turn_left = MARGIN + source_width + PANEL_GAP;
        let callback_left = turn_left + turn_width + clock_width + arrows_width;
        let mut lane_edges = vec![callback_left + callback_width];
        for (index, width) in lane_widths.iter().enumerate() {
            lane_edges.push(lane_edges[index] + width);
        }
        Layout {
            font_size,
            small_font_size,
            row_height: (font_size * ROW_HEIGHT_EM).round(),
            source_line_height: (font_size * SOURCE_LINE_HEIGHT_EM).round(),
            source_columns,
            source_width,
            turn_left,
            arrows_left: turn_left + turn_width + clock_width,
            callback_left,
            badge_width,
            output_left: lane_edges[lane_widths.len()] + character_width,
            lane_edges,
            output_columns,
            has_preferred_widths: source_columns + output_columns <= text_columns
                && source_columns >= source_demand.min(PREFERRED_SOURCE_COLUMNS)
                && output_columns >= output_demand.min(PREFERRED_OUTPUT_COLUMNS),
            ..Layout::default()
        }
    }

    /// Spreads the rows over the height that the fullest slide leaves free.
    fn stretch_rows(&mut self) {
        let count_lines = |rows: &Vec<Row>| rows.iter().map(|row| row.line_count).sum::<usize>();
        let max_line_count = self.slides.iter().map(count_lines).fold(1, usize::max);
        let row_height = ((CONTENT_BOTTOM - ROWS_TOP) / max_line_count as f32)
            .min(self.row_height * MAX_ROW_STRETCH)
            .floor();
        for row in self.slides.iter_mut().flatten() {
            row.top = ROWS_TOP + (row.top - ROWS_TOP) / self.row_height * row_height;
        }
        self.row_height = row_height;
    }

    /// Returns the height of a callback's number and of its mark in a lane.
    pub(super) fn badge_height(&self) -> f32 {
        (self.row_height - 6.0).min(self.font_size * 1.7).round()
    }

    /// Shortens the slides as far as their number allows, so that the last is not nearly empty.
    fn balance_slides(&mut self, timeline: &Timeline) {
        let slide_count = self.slides.len();
        if self.is_truncated || slide_count == 1 {
            return;
        }
        let total_line_count: usize = self.slides.iter().flatten().map(|row| row.line_count).sum();
        for line_capacity in total_line_count.div_ceil(slide_count)..=self.count_lines_per_slide() {
            self.paginate(timeline, line_capacity, slide_count);
            if !self.is_truncated {
                return;
            }
        }
    }

    /// Distributes the entries of `timeline` over at most `max_slide_count` slides of `line_capacity` lines.
    fn paginate(&mut self, timeline: &Timeline, line_capacity: usize, max_slide_count: usize) {
        self.slides = vec![Vec::new()];
        self.is_truncated = false;
        let mut used_line_count = 0;
        for (entry_index, entry) in timeline.entries.iter().enumerate() {
            let output = self.wrap_output(entry, line_capacity * max_slide_count + 1);
            let mut chunks: Vec<_> = output.chunks(line_capacity).collect();
            if chunks.is_empty() {
                chunks.push(&[]);
            }
            for (chunk_index, chunk) in chunks.into_iter().enumerate() {
                let min_line_count = if chunk_index == 0 {
                    entry.count_lines().min(line_capacity)
                } else {
                    1
                };
                let line_count = chunk.len().max(min_line_count);
                if used_line_count + line_count > line_capacity {
                    if self.slides.len() == max_slide_count {
                        self.is_truncated = true;
                        return;
                    }
                    self.slides.push(Vec::new());
                    used_line_count = 0;
                }
                let top = ROWS_TOP + used_line_count as f32 * self.row_height;
                let row = Row {
                    entry_index,
                    is_continuation: chunk_index > 0,
                    top,
                    line_count,
                    output: chunk.to_vec(),
                };
                self.slides.last_mut().expect("there is a slide").push(row);
                used_line_count += line_count;
            }
        }
    }

    /// Wraps the output of `entry` to the output column, and stops once there are `max_line_count` lines.
    fn wrap_output(&self, entry: &Entry, max_line_count: usize) -> Vec<(String, bool)> {
        let mut lines = Vec::new();
        for (text, is_error) in &entry.output {
            if lines.len() >= max_line_count {
                break;
            }
            lines.extend(
                wrap_text(text, self.output_columns)
                    .into_iter()
                    .map(|line| (line, *is_error)),
            );
        }
        lines
    }
}
