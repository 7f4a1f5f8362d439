//! Source files, and spans in them.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use line_index::{LineIndex, TextSize};
use serde::{Deserialize, Serialize};

/// A range of bytes in one of a program's source files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The index of the file in [`Program::sources`](crate::Program::sources). The main file is 0.
    pub file: u32,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
}

impl Span {
    /// The span of the runtime's own code, which has no position in the program.
    pub const NONE: Span = Span {
        file: 0,
        start: 0,
        end: 0,
    };

    /// Returns the span from byte `start` to byte `end` of the main file.
    pub fn new(start: usize, end: usize) -> Span {
        Span {
            file: 0,
            start: start as u32,
            end: end as u32,
        }
    }

    /// Returns whether this is [`Span::NONE`].
    pub fn is_none(self) -> bool {
        self == Span::NONE
    }

    /// Returns the byte range, with which [`Source::text`] can be indexed.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Returns the span from the start of this one to the end of `last`.
    pub(crate) fn extend_to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    /// Returns whether a cursor at `offset` is inside the span or at either edge.
    pub(crate) fn contains_cursor(self, offset: usize) -> bool {
        (self.start as usize..=self.end as usize).contains(&offset)
    }

    /// Returns the file of the span among `sources`, or `None` for [`Span::NONE`].
    pub(crate) fn find_source(self, sources: &[Source]) -> Option<&Source> {
        if self.is_none() {
            None
        } else {
            sources.get(self.file as usize)
        }
    }
}

/// The error for bytes that are not source text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "it is not UTF-8 text, or holds a NUL byte; if it was saved as UTF-16 (\"Unicode\") or the like, save it as UTF-8"
)]
pub(crate) struct NotTextError;

/// Decodes `bytes` as UTF-8. NUL is rejected, since UTF-16 without a byte-order mark is often valid UTF-8.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<&str, NotTextError> {
    match std::str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => Ok(text),
        _ => Err(NotTextError),
    }
}

/// One source file.
#[derive(Clone, Debug)]
pub struct Source {
    /// The name of the file in messages.
    pub name: String,
    /// The location of the file, or `None` if it has never been saved.
    pub path: Option<PathBuf>,
    /// The text, without a byte-order mark.
    pub text: Arc<str>,
    line_index: OnceLock<LineIndex>,
}

impl Source {
    /// Creates a source from `text`. Imports and file reads are resolved against the directory of `path`.
    pub fn new(name: impl Into<String>, path: Option<PathBuf>, text: &str) -> Source {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).into();
        Source {
            name: name.into(),
            path,
            text,
            line_index: OnceLock::new(),
        }
    }

    pub(crate) fn line_index(&self) -> &LineIndex {
        self.line_index.get_or_init(|| LineIndex::new(&self.text))
    }

    /// Returns the line of byte `offset`, counted from 1.
    pub fn line_number(&self, offset: u32) -> u32 {
        let position = self.line_index().try_line_col(TextSize::new(offset));
        position.map_or(1, |position| position.line + 1)
    }

    /// Returns the column of byte `offset`, counted in characters from 1.
    pub fn column_number(&self, offset: u32) -> u32 {
        let Some(position) = self.line_index().try_line_col(TextSize::new(offset)) else {
            return 1;
        };
        let line_start = offset - position.col;
        let prefix = self.text.get(line_start as usize..offset as usize).unwrap_or_default();
        prefix.chars().count() as u32 + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_and_ignore_the_byte_order_mark() {
        let source = Source::new("a.loop", None, "\u{feff}one\r\né x");
        let offset = source.text.find('x').unwrap() as u32;
        assert_eq!((source.line_number(offset), source.column_number(offset)), (2, 3));
    }

    #[test]
    fn utf16_without_a_byte_order_mark_is_not_text() {
        assert_eq!(decode_text(b"l\0o\0g\0"), Err(NotTextError));
    }
}
