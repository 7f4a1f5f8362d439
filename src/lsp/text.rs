//! A document's text, and conversion between its byte offsets and the protocol's UTF-16 positions.

use std::path::PathBuf;

use line_index::{TextSize, WideEncoding, WideLineCol};
use tower_lsp::lsp_types::{Position, Range, TextDocumentContentChangeEvent, TextEdit};

use crate::base::source::{Source, Span};

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// White space with the length of a byte-order mark, in both UTF-8 and UTF-16.
const BYTE_ORDER_MARK_PLACEHOLDER: &str = "\u{2000}";

/// The text of one version of a document.
pub(super) struct DocumentText {
    /// The text exactly as the editor has it.
    pub(super) raw: String,
    /// The text at the same offsets, normalised so that its lines and columns are the editor's.
    pub(super) source: Source,
}

impl DocumentText {
    pub(super) fn new(name: String, path: Option<PathBuf>, raw: String) -> DocumentText {
        let mut normalized = raw.clone();
        // `Source` would drop a byte-order mark, and so shift every offset.
        if raw.starts_with(BYTE_ORDER_MARK) {
            normalized.replace_range(..BYTE_ORDER_MARK.len(), BYTE_ORDER_MARK_PLACEHOLDER);
        }
        // The protocol ends a line at a lone carriage return.
        for (offset, _) in raw.match_indices('\r') {
            if !raw[offset + 1..].starts_with('\n') {
                normalized.replace_range(offset..=offset, "\n");
            }
        }
        DocumentText {
            source: Source::new(name, path, &normalized),
            raw,
        }
    }

    /// Returns the text after `change`.
    pub(super) fn apply_change(&self, change: TextDocumentContentChangeEvent) -> DocumentText {
        let raw = match change.range {
            Some(range) => {
                let replaced = self.range_to_span(range).range();
                [&self.raw[..replaced.start], &change.text, &self.raw[replaced.end..]].concat()
            }
            None => change.text,
        };
        DocumentText::new(self.source.name.clone(), self.source.path.clone(), raw)
    }

    /// Returns the byte offset of `position`, clamped to the end of its line or of the text.
    pub(super) fn position_to_offset(&self, position: Position) -> usize {
        let line_index = self.source.line_index();
        let text = &self.source.text;
        let Some(line_range) = line_index.line(position.line) else {
            return text.len();
        };
        let line_length = text[line_range].trim_end_matches(['\r', '\n']).len() as u32;
        let utf16_position = WideLineCol {
            line: position.line,
            col: position.character.min(line_length),
        };
        let column = match line_index.to_utf8(WideEncoding::Utf16, utf16_position) {
            Some(utf8_position) => utf8_position.col.min(line_length),
            None => line_length,
        };
        text.floor_char_boundary(usize::from(line_range.start()) + column as usize)
    }

    /// Returns the span of `range`, whose ends may be in either order.
    pub(super) fn range_to_span(&self, range: Range) -> Span {
        let start = self.position_to_offset(range.start);
        let end = self.position_to_offset(range.end);
        Span::new(start.min(end), start.max(end))
    }

    /// Returns the position of `offset`, rounded down to a character boundary.
    pub(super) fn offset_to_position(&self, offset: u32) -> Position {
        let offset = TextSize::new(self.source.text.floor_char_boundary(offset as usize) as u32);
        let line_index = self.source.line_index();
        let utf16_position = line_index
            .to_wide(WideEncoding::Utf16, line_index.line_col(offset))
            .expect("a character boundary has a UTF-16 position");
        Position::new(utf16_position.line, utf16_position.col)
    }

    pub(super) fn span_to_range(&self, span: Span) -> Range {
        Range::new(self.offset_to_position(span.start), self.offset_to_position(span.end))
    }

    pub(super) fn create_edit(&self, span: Span, new_text: String) -> TextEdit {
        TextEdit::new(self.span_to_range(span), new_text)
    }

    /// Returns at most one edit that turns the text into `new_text`, and excludes equal lines at either end.
    pub(super) fn compute_edits(&self, new_text: &str) -> Vec<TextEdit> {
        let old_text = &*self.source.text;
        if old_text == new_text {
            return Vec::new();
        }
        let prefix_length = measure_equal_lines(old_text.split_inclusive('\n'), new_text.split_inclusive('\n'));
        let suffix_length = measure_equal_lines(
            old_text[prefix_length..].split_inclusive('\n').rev(),
            new_text[prefix_length..].split_inclusive('\n').rev(),
        );
        let span = Span::new(prefix_length, old_text.len() - suffix_length);
        vec![self.create_edit(span, new_text[prefix_length..new_text.len() - suffix_length].into())]
    }
}

/// Returns the length in bytes of the leading lines that `old_lines` and `new_lines` share.
fn measure_equal_lines<'a>(
    old_lines: impl Iterator<Item = &'a str>,
    new_lines: impl Iterator<Item = &'a str>,
) -> usize {
    old_lines
        .zip(new_lines)
        .take_while(|(old_line, new_line)| old_line == new_line)
        .map(|(line, _)| line.len())
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_text(raw: &str) -> DocumentText {
        DocumentText::new("test.loop".into(), None, raw.into())
    }

    #[test]
    fn columns_count_utf16_code_units() {
        let text = create_text("\u{feff}😀a\rb\r\nc");
        for (offset, line, character) in [(3, 0, 1), (7, 0, 3), (9, 1, 0), (12, 2, 0)] {
            assert_eq!(text.offset_to_position(offset), Position::new(line, character));
            assert_eq!(text.position_to_offset(Position::new(line, character)), offset as usize);
        }
    }

    #[test]
    fn positions_past_an_end_are_clamped() {
        let text = create_text("ab\r\nc");
        assert_eq!(text.position_to_offset(Position::new(0, 99)), 2);
        assert_eq!(text.position_to_offset(Position::new(9, 0)), 5);
        assert_eq!(text.offset_to_position(99), Position::new(1, 1));
    }
}
