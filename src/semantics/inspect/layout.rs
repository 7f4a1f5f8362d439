//! Line breaking: an object is printed on one line, with one entry on each line, or as a grid.

use unicode_width::UnicodeWidthStr;

use super::shape::InspectOptions;

/// The width of the `, ` between two entries.
const SEPARATOR_WIDTH: usize = 2;
/// The columns that Node leaves unused when it tests whether an object fits on one line.
const RESERVED_LINE_WIDTH: usize = 10;
const MIN_GRID_ENTRIES: usize = 7;
const MAX_GRID_COLUMNS: usize = 15;
/// The approximate height of a character, divided by its width.
const CHARACTER_ASPECT_RATIO: f64 = 2.5;

/// An object's formatted entries, and the text around them.
#[derive(Default)]
pub(super) struct Block {
    /// The text before `opening`, such as `[Function: f]`.
    pub(super) label: String,
    /// The text up to and including the bracket, such as `Map(2) {`.
    pub(super) opening: String,
    pub(super) is_list: bool,
    /// Whether a grid aligns its cells to the right.
    pub(super) is_numeric: bool,
    pub(super) entries: Vec<String>,
}

impl Block {
    pub(super) fn closing_bracket(&self) -> char {
        if self.is_list { ']' } else { '}' }
    }

    /// Returns the text of the object. `inner_levels` is the depth, relative to this object, of the object whose
    /// contents the printer entered last.
    pub(super) fn lay_out(self, indent_width: usize, inner_levels: usize, options: &InspectOptions) -> String {
        let label = &self.label;
        let label_separator = if label.is_empty() { "" } else { " " };
        let opening = &self.opening;
        let closing = self.closing_bracket();

        let grid_rows = self.build_grid_rows(indent_width, options);
        if grid_rows.is_none() && inner_levels < options.compact_levels && self.fits_on_line(indent_width, options) {
            return format!(
                "{label}{label_separator}{opening} {} {closing}",
                self.entries.join(", ")
            );
        }

        let indent = " ".repeat(indent_width);
        let lines = grid_rows.as_ref().unwrap_or(&self.entries);
        let body = lines.join(&format!(",\n{indent}  "));
        format!("{label}{label_separator}{opening}\n{indent}  {body}\n{indent}{closing}")
    }

    fn fits_on_line(&self, indent_width: usize, options: &InspectOptions) -> bool {
        let entries_width: usize = self
            .entries
            .iter()
            .map(|entry| count_code_units(entry) + SEPARATOR_WIDTH)
            .sum();
        let prefix_width = indent_width + count_code_units(&self.label) + count_code_units(&self.opening);
        let has_line_break = self.entries.iter().chain([&self.label]).any(|text| text.contains('\n'));
        prefix_width + entries_width + RESERVED_LINE_WIDTH <= options.line_width && !has_line_break
    }

    /// Returns the rows of a list that has many short entries, or `None` for any other object.
    fn build_grid_rows(&self, indent_width: usize, options: &InspectOptions) -> Option<Vec<String>> {
        if !self.is_list || self.entries.len() < MIN_GRID_ENTRIES {
            return None;
        }

        // The entry "... 5 more items" has a row of its own.
        let cell_count = self.entries.len() - usize::from(self.entries.len() > options.max_items);
        let (cells, trailer) = self.entries.split_at(cell_count);
        let cell_widths: Vec<usize> = cells.iter().map(|cell| cell.width()).collect();
        let available_width = options.line_width.saturating_sub(indent_width);
        let column_count = choose_column_count(&cell_widths, self.entries.len(), available_width)
            .min(options.compact_levels.saturating_mul(4));
        if column_count <= 1 {
            return None;
        }

        let mut column_widths = vec![0; column_count];
        for (index, cell_width) in cell_widths.into_iter().enumerate() {
            let column_width = &mut column_widths[index % column_count];
            *column_width = cell_width.max(*column_width);
        }
        let rows = cells
            .chunks(column_count)
            .map(|row| self.format_grid_row(row, &column_widths));
        Some(rows.chain(trailer.iter().cloned()).collect())
    }

    fn format_grid_row(&self, cells: &[String], column_widths: &[usize]) -> String {
        let mut line = String::new();
        for (column, cell) in cells.iter().enumerate() {
            let padding = " ".repeat(column_widths[column] - cell.width());
            let is_last = column + 1 == cells.len();
            if self.is_numeric {
                line.push_str(&padding);
            }
            line.push_str(cell);
            if !is_last {
                line.push_str(", ");
            }
            if !is_last && !self.is_numeric {
                line.push_str(&padding);
            }
        }
        line
    }
}

/// Returns the number of columns that makes a grid look square, or 1 if the cells are too wide or too uneven.
fn choose_column_count(cell_widths: &[usize], entry_count: usize, available_width: usize) -> usize {
    let max_width = cell_widths.iter().copied().fold(0, usize::max) + SEPARATOR_WIDTH;
    let total_width: usize = cell_widths.iter().map(|width| width + SEPARATOR_WIDTH).sum();
    let is_uneven = max_width > 8 && total_width <= max_width * 5;
    if max_width * 3 >= available_width || is_uneven {
        return 1;
    }

    let mean_padding = max_width as f64 - total_width as f64 / entry_count as f64;
    let biased_width = (max_width as f64 - 3.0 - mean_padding.sqrt()).max(1.0);
    let square_side = (CHARACTER_ASPECT_RATIO * biased_width * cell_widths.len() as f64).sqrt();
    let column_count = (square_side / biased_width).round() as usize;
    column_count.min(available_width / max_width).min(MAX_GRID_COLUMNS)
}

/// Returns the number of UTF-16 code units in `text`, which is its `length` in JavaScript.
pub(super) fn count_code_units(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.encode_utf16().count()
    }
}

/// Returns text such as `... 5 more items`. `noun` is singular.
pub(super) fn format_omitted_count(count: usize, noun: &str) -> String {
    format!("... {count} more {noun}{}", get_plural_suffix(count))
}

pub(super) fn get_plural_suffix(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}
