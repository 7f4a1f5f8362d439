//! The part of each line of a text that belongs to a program.

use std::ops::Range;

/// One line of the original text, without its line ending.
pub(super) struct ExcerptLine<'a> {
    /// The number of characters that were removed before `code`.
    removed_columns: usize,
    pub(super) code: &'a str,
}

impl ExcerptLine<'_> {
    pub(super) fn is_blank(&self) -> bool {
        self.code.trim().is_empty()
    }

    /// Removes the first `byte_count` bytes of the code.
    pub(super) fn remove_prefix(&mut self, byte_count: usize) {
        self.removed_columns += self.code[..byte_count].chars().count();
        self.code = &self.code[byte_count..];
    }
}

/// A program within a text. It has one entry for each line of the text, so line numbers are kept.
pub(super) struct Excerpt<'a> {
    pub(super) lines: Vec<ExcerptLine<'a>>,
}

impl<'a> Excerpt<'a> {
    /// Returns the whole of `text`.
    pub(super) fn from_text(text: &'a str) -> Excerpt<'a> {
        Excerpt {
            lines: text
                .lines()
                .map(|code| ExcerptLine {
                    removed_columns: 0,
                    code,
                })
                .collect(),
        }
    }

    /// Returns the parts of `text` that are in `ranges`, which are in ascending order.
    pub(super) fn from_ranges(text: &'a str, mut ranges: &[Range<usize>]) -> Excerpt<'a> {
        let mut lines = Vec::new();
        let mut line_start = 0;
        for line in text.split_inclusive('\n') {
            let line_end = line_start + line.trim_end_matches(['\r', '\n']).len();
            ranges = &ranges[ranges.partition_point(|range| range.end <= line_start)..];
            let Some(first_range) = ranges.first() else { break };
            let overlap_count = ranges.partition_point(|range| range.start < line_end);
            let start = first_range.start.clamp(line_start, line_end);
            let end = ranges[..overlap_count]
                .last()
                .map_or(start, |range| range.end.min(line_end));
            lines.push(ExcerptLine {
                removed_columns: text[line_start..start].chars().count(),
                code: &text[start..end],
            });
            line_start += line.len();
        }
        Excerpt { lines }
    }

    /// Returns the code alone, with a line feed after each line.
    pub(super) fn join_lines(&self) -> String {
        self.lines.iter().flat_map(|line| [line.code, "\n"]).collect()
    }

    /// Indents each line of `code` by what was removed from it. `code` has the lines of [`Excerpt::join_lines`].
    ///
    /// A line that starts inside one of `literal_ranges` is not indented, since that would change the literal's value.
    pub(super) fn restore_columns(&self, code: &str, literal_ranges: &[Range<usize>]) -> String {
        let multiline_ranges: Vec<_> = literal_ranges
            .iter()
            .filter(|range| code.as_bytes()[range.start..range.end].contains(&b'\n'))
            .collect();
        let mut text = String::new();
        let mut offset = 0;
        for (line, code_line) in self.lines.iter().zip(code.split_inclusive('\n')) {
            let is_in_literal = multiline_ranges
                .iter()
                .any(|range| range.start < offset && offset < range.end);
            if !is_in_literal && !line.is_blank() {
                text += &" ".repeat(line.removed_columns);
            }
            text += code_line;
            offset += code_line.len();
        }
        text
    }
}
