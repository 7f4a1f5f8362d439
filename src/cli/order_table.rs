//! Orders as text: side by side with their shared lines shown once, or summarized if there are many.

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::terminal::{self, DIM, YELLOW, escape_controls, format_paragraph};
use crate::event_loop::Stream;
use crate::explain::{describe_slip, format_count};
use crate::predict::Order;

const COLUMN_SEPARATOR: &str = " │ ";
const MAX_CELL_WIDTH: usize = 48;
/// A longer block of rows is abbreviated to its first [`HEAD_ROW_COUNT`] and last [`TAIL_ROW_COUNT`] rows.
const MAX_ROW_COUNT: usize = 60;
const HEAD_ROW_COUNT: usize = 20;
const TAIL_ROW_COUNT: usize = 10;
pub(super) const MAX_SUMMARY_LINE_COUNT: usize = 24;
const MAX_SLIP_GROUP_COUNT: usize = 12;

/// Whether long output is abbreviated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verbosity {
    Abbreviated,
    Full,
}

/// Returns the number of `order`, whose index is `order_index`, with its slip.
pub(super) fn format_heading(order_index: usize, order: &Order) -> String {
    format!("{}: {}", order_index + 1, describe_slip(order_index, order.slip))
}

/// Joins the first `max_line_count` of `lines` into one row, with an ellipsis if there are more.
pub(super) fn join_lines(lines: &[impl AsRef<str>], max_line_count: usize) -> String {
    let mut cells: Vec<&str> = lines.iter().take(max_line_count).map(AsRef::as_ref).collect();
    if lines.len() > max_line_count {
        cells.push("…");
    }
    cells.join(" | ")
}

/// Returns the lines of `order` for display: stderr is labelled, and an abnormal termination comes last.
pub(super) fn format_lines(order: &Order) -> Vec<String> {
    let format_line = |stream, text: &str| match stream {
        Stream::Stdout => escape_controls(text),
        Stream::Stderr => format!("[stderr] {}", escape_controls(text)),
    };
    let mut lines: Vec<String> = order
        .lines
        .iter()
        .map(|line| format_line(line.stream, &line.text))
        .collect();
    if let Some(message) = order.fatal_message() {
        lines.push(format_line(Stream::Stderr, message));
    }
    match order.termination.exit_code() {
        _ if order.exceeds_step_limit() => lines.push("[still running at the limit]".into()),
        Some(0) | None => {}
        Some(exit_code) => lines.push(format!("[exit code {exit_code}]")),
    }
    lines
}

/// Formats the non-empty `orders` side by side, between the lines that all share at their start and at their end.
pub(super) fn format_table(orders: &[Order], verbosity: Verbosity) -> String {
    let columns: Vec<Vec<String>> = orders.iter().map(format_lines).collect();
    let first_column = &columns[0];
    if let [order] = orders {
        if first_column.is_empty() {
            return format!("  {DIM}(no output){DIM:#}\n");
        }
        return format_rows(
            first_column,
            if order.exceeds_step_limit() {
                verbosity
            } else {
                Verbosity::Full
            },
        );
    }

    let (prefix_length, suffix_length) = measure_common_affixes(&columns);
    let mut differing_columns = Vec::new();
    for (order_index, (order, lines)) in orders.iter().zip(&columns).enumerate() {
        differing_columns.push(Column {
            heading: format_heading(order_index, order),
            lines: &lines[prefix_length..lines.len() - suffix_length],
        });
    }
    format_rows(&first_column[..prefix_length], verbosity)
        + &format_columns(&differing_columns, terminal::get_width(), verbosity)
        + &format_rows(&first_column[first_column.len() - suffix_length..], verbosity)
}

/// Formats the first of `orders`, with the range of positions that each of its lines takes in the others.
pub(super) fn format_summary(orders: &[Order]) -> String {
    let display_lines = format_lines(&orders[0]);
    let summarized_lines = &display_lines[..orders[0].lines.len().min(MAX_SUMMARY_LINE_COUNT)];
    let max_line_length = summarized_lines
        .iter()
        .map(|line| line.chars().count())
        .max()
        .unwrap_or(0);
    let width = max_line_length.min(MAX_CELL_WIDTH);

    let mut text = format!("  {DIM}The order with no delays, and where else each line can stand:{DIM:#}\n");
    for (line_index, line) in summarized_lines.iter().enumerate() {
        let positions = describe_positions(orders, line_index);
        text += &if positions.is_empty() {
            format!("  {line}\n")
        } else {
            format!("  {line:<width$}  {YELLOW}{positions}{YELLOW:#}\n")
        };
    }
    let omitted_count = display_lines.len() - summarized_lines.len();
    if omitted_count > 0 {
        text += &format!("  {DIM}… {}{DIM:#}\n", format_count(omitted_count, "more line"));
    }

    let slip_groups: Vec<String> = orders
        .chunk_by(|left, right| left.slip == right.slip)
        .take(MAX_SLIP_GROUP_COUNT)
        .map(|group| format!("{} at {} ms", group.len(), group[0].slip))
        .collect();
    let footer = format!(
        "Orders by how far the machine must fall behind: {}. `--full` or `--json` lists them all.",
        slip_groups.join(", ")
    );
    text + "\n" + &format_paragraph("", &footer)
}

/// Describes where line `line_index` of the first order is in all `orders`. The result is empty if it never moves.
fn describe_positions(orders: &[Order], line_index: usize) -> String {
    let baseline_lines = &orders[0].lines;
    let text = &baseline_lines[line_index].text;
    let occurrence_index = baseline_lines[..line_index]
        .iter()
        .filter(|line| line.text == *text)
        .count();
    let mut line_numbers = Vec::new();
    for order in orders {
        let mut occurrences = order.lines.iter().enumerate().filter(|(_, line)| line.text == *text);
        if let Some((index, _)) = occurrences.nth(occurrence_index) {
            line_numbers.push(index + 1);
        }
    }

    let mut description = String::new();
    if let (Some(min_number), Some(max_number)) = (line_numbers.iter().min(), line_numbers.iter().max())
        && min_number != max_number
    {
        description += &format!("lines {min_number}–{max_number}");
    }
    if line_numbers.len() < orders.len() {
        description += " (or not at all)";
    }
    description
}

/// Indents `rows`, and omits the middle of a long block unless `verbosity` is full.
fn format_rows(rows: &[String], verbosity: Verbosity) -> String {
    if verbosity == Verbosity::Full || rows.len() <= MAX_ROW_COUNT {
        return rows.iter().map(|row| format!("  {row}\n")).collect();
    }
    let head = format_rows(&rows[..HEAD_ROW_COUNT], Verbosity::Full);
    let tail = format_rows(&rows[rows.len() - TAIL_ROW_COUNT..], Verbosity::Full);
    let omitted_count = rows.len() - HEAD_ROW_COUNT - TAIL_ROW_COUNT;
    format!("{head}  {DIM}… {omitted_count} more lines …{DIM:#}\n{tail}")
}

/// Returns the lengths of the common prefix and the common suffix of the non-empty `columns`. The two do not overlap.
fn measure_common_affixes(columns: &[Vec<String>]) -> (usize, usize) {
    let first_column = &columns[0];
    let min_length = columns.iter().map(Vec::len).min().expect("there is a column");
    let prefix_length = (0..min_length)
        .take_while(|index| columns.iter().all(|lines| lines[*index] == first_column[*index]))
        .count();
    let is_common_from_end = |offset: &usize| {
        let expected = &first_column[first_column.len() - offset];
        columns.iter().all(|lines| lines[lines.len() - offset] == *expected)
    };
    let suffix_length = (1..=min_length - prefix_length).take_while(is_common_from_end).count();
    (prefix_length, suffix_length)
}

/// The part of one order in which the orders differ.
struct Column<'a> {
    heading: String,
    lines: &'a [String],
}

/// Formats `columns` side by side, in as many blocks as `max_width` requires.
fn format_columns(columns: &[Column], max_width: usize, verbosity: Verbosity) -> String {
    let texts = columns
        .iter()
        .flat_map(|column| column.lines.iter().chain([&column.heading]));
    let max_text_width = texts.map(|text| text.width()).max().unwrap_or(0);
    let cell_width = match verbosity {
        Verbosity::Full => max_text_width,
        Verbosity::Abbreviated => max_text_width.min(MAX_CELL_WIDTH),
    };
    let columns_per_block = (max_width.saturating_sub(2) / (cell_width + COLUMN_SEPARATOR.width())).max(1);
    let row_count = columns.iter().map(|column| column.lines.len()).max().unwrap_or(0);

    let mut blocks = Vec::new();
    for block in columns.chunks(columns_per_block) {
        let mut rows = Vec::new();
        for row_index in 0..row_count {
            let get_line = |column: &Column| column.lines.get(row_index).cloned();
            let first_line = get_line(&columns[0]);
            rows.push(if columns.iter().all(|column| get_line(column) == first_line) {
                first_line.expect("the longest column has this row")
            } else {
                let lines = block.iter().map(|column| get_line(column).unwrap_or_default());
                join_cells(lines.map(|line| format_cell(&line, cell_width, YELLOW)))
            });
        }
        let headings = join_cells(
            block
                .iter()
                .map(|column| format_cell(&column.heading, cell_width, DIM.underline())),
        );
        blocks.push(format!("  {headings}\n{}", format_rows(&rows, verbosity)));
    }
    blocks.join("\n")
}

fn join_cells(cells: impl Iterator<Item = String>) -> String {
    let joined = cells
        .collect::<Vec<_>>()
        .join(&format!("{DIM}{COLUMN_SEPARATOR}{DIM:#}"));
    format!("{DIM}│{DIM:#} {joined}").trim_end().to_owned()
}

/// Truncates or pads `text` to `width` columns.
fn format_cell(text: &str, width: usize, style: Style) -> String {
    let visible_text = truncate_text(text, width);
    let padding = " ".repeat(width.saturating_sub(visible_text.width()));
    format!("{style}{visible_text}{style:#}{padding}")
}

/// Returns `text`, or its start and an ellipsis if it is wider than `max_width` columns.
fn truncate_text(text: &str, max_width: usize) -> String {
    if text.width() <= max_width {
        return text.to_owned();
    }
    let mut truncated = String::new();
    let mut used_width = 0;
    for character in text.chars() {
        used_width += character.width().unwrap_or(0);
        if used_width >= max_width {
            break;
        }
        truncated.push(character);
    }
    truncated + "…"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_prefix_and_suffix_do_not_overlap() {
        let split_lines = |text: &str| text.split(' ').map(String::from).collect::<Vec<_>>();
        assert_eq!(
            measure_common_affixes(&[split_lines("a b c d"), split_lines("a c b d")]),
            (1, 1)
        );
        assert_eq!(
            measure_common_affixes(&[split_lines("a a"), split_lines("a a a")]),
            (2, 0)
        );
    }

    #[test]
    fn truncation_counts_columns_of_wide_characters() {
        assert_eq!(truncate_text("日本語", 6), "日本語");
        assert_eq!(truncate_text("日本語", 4), "日…");
    }
}
