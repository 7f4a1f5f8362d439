//! Maps positions in generated text back to the text that it was generated from.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::source::Span;

/// The byte offset of each line start, by ECMAScript's line terminators.
#[derive(Debug)]
pub(super) struct LineStarts {
    offsets: Vec<u32>,
    is_ascii: bool,
}

impl LineStarts {
    pub(crate) fn new(text: &str) -> LineStarts {
        let mut offsets = vec![0];
        for (offset, terminator) in text.match_indices(['\n', '\r', '\u{2028}', '\u{2029}']) {
            if !text[offset..].starts_with("\r\n") {
                offsets.push((offset + terminator.len()) as u32);
            }
        }
        LineStarts {
            offsets,
            is_ascii: text.is_ascii(),
        }
    }

    /// Returns the byte offset in `text` of a zero-based `line` and `column`, clamped to the end of `text`.
    ///
    /// `column_width` gives the number of columns that one character occupies.
    pub(crate) fn find_offset(&self, text: &str, line: u32, column: u32, column_width: fn(char) -> usize) -> u32 {
        let text_end = text.len() as u32;
        let line_start = self.offsets.get(line as usize).copied().unwrap_or(text_end);
        if self.is_ascii {
            return line_start.saturating_add(column).min(text_end);
        }
        let mut column_count = 0;
        for (offset, character) in text[line_start as usize..].char_indices() {
            column_count += column_width(character);
            if column_count > column as usize {
                return line_start + offset as u32;
            }
        }
        text_end
    }
}

/// Maps offsets in generated text to offsets in its original. The default is the identity.
#[derive(Debug, Default)]
pub(super) struct OffsetMap {
    /// Sorted by `generated_start`.
    segments: Vec<Segment>,
}

#[derive(Debug)]
struct Segment {
    generated_start: u32,
    original_start: u32,
    /// Whether the segment is absent from the original, so that all of it maps to `original_start`.
    is_inserted: bool,
}

impl OffsetMap {
    /// Starts a segment that was copied from the original. `generated_start` must not decrease between calls.
    pub(crate) fn push_copied(&mut self, generated_start: u32, original_start: u32) {
        self.segments.push(Segment {
            generated_start,
            original_start,
            is_inserted: false,
        });
    }

    /// Starts a segment that was inserted at `original_start`. `generated_start` must not decrease between calls.
    pub(crate) fn push_inserted(&mut self, generated_start: u32, original_start: u32) {
        self.segments.push(Segment {
            generated_start,
            original_start,
            is_inserted: true,
        });
    }

    pub(crate) fn map_offset(&self, generated_offset: u32) -> u32 {
        let segment_count = self
            .segments
            .partition_point(|segment| segment.generated_start <= generated_offset);
        match self.segments[..segment_count].last() {
            Some(segment) if segment.is_inserted => segment.original_start,
            Some(segment) => segment.original_start + (generated_offset - segment.generated_start),
            None => generated_offset,
        }
    }
}

/// A file as JavaScript without type annotations.
#[derive(Debug)]
pub(super) struct StrippedSource {
    /// The value of [`Span::file`] for this file.
    pub file: u32,
    pub text: Arc<str>,
    pub to_source: OffsetMap,
    /// The source offset at which each function ends, by the source offset of its start. Empty for JavaScript.
    pub function_ends: FxHashMap<u32, u32>,
}

impl StrippedSource {
    /// Wraps `text` unchanged.
    pub(crate) fn new(file: u32, text: Arc<str>) -> StrippedSource {
        StrippedSource {
            file,
            text,
            to_source: OffsetMap::default(),
            function_ends: FxHashMap::default(),
        }
    }

    /// Returns the source span of `range`, which must contain no type annotation in the source.
    pub(crate) fn map_range(&self, range: Range<u32>) -> Span {
        let start = self.to_source.map_offset(range.start);
        Span {
            file: self.file,
            start,
            end: start + (range.end - range.start),
        }
    }

    /// Returns the source span of the function definition at `range`.
    pub(crate) fn map_function_range(&self, range: Range<u32>) -> Span {
        let span = self.map_range(range);
        Span {
            end: self.function_ends.get(&span.start).copied().unwrap_or(span.end),
            ..span
        }
    }

    /// Returns the source span of the identifier or keyword that starts at `offset`, or else of one character.
    pub(crate) fn map_token(&self, offset: u32) -> Span {
        let rest = self.text.get(offset as usize..).unwrap_or_default();
        let identifier_length = rest.find(|ch: char| ch != '$' && !unicode_ident::is_xid_continue(ch));
        let first_character_length = rest.chars().next().map_or(0, char::len_utf8);
        let length = identifier_length.unwrap_or(rest.len()).max(first_character_length);
        self.map_range(offset..offset + length as u32)
    }
}
