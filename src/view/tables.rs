//! Interns the texts and the source locations that the traces of a page share.

use std::borrow::Cow;
use std::collections::BTreeSet;

use indexmap::IndexSet;
use line_index::{TextSize, WideEncoding};
use rustc_hash::FxBuildHasher;

use super::data::{Location, LocationIndex, TextIndex};
use super::redaction::PathRedactor;
use crate::base::source::{Source, Span};
use crate::program::Program;

/// The distinct texts and spans of a page or an SVG, in order of first use.
pub(super) struct InternTables {
    texts: IndexSet<String>,
    spans: IndexSet<Span, FxBuildHasher>,
    redactor: PathRedactor,
    /// Whether a path in any text was made relative.
    pub(super) has_redacted_path: bool,
}

impl InternTables {
    /// Creates empty tables for the traces of `program`.
    pub(super) fn new(program: &Program) -> InternTables {
        let directory = program.files.directory();
        let real_directory = program.files.resolve_real_path(directory);
        InternTables {
            texts: IndexSet::new(),
            spans: IndexSet::default(),
            redactor: PathRedactor::new(&[directory, &real_directory], &program.source.text),
            has_redacted_path: false,
        }
    }

    /// Returns `text` without the location of the program. Every text of a page or an SVG passes through here.
    pub(super) fn redact_paths<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let redacted = self.redactor.redact_paths(text);
        self.has_redacted_path |= matches!(redacted, Cow::Owned(_));
        redacted
    }

    /// Returns the index of the redacted `text`, which is added if it is new.
    pub(super) fn intern_text(&mut self, text: &str) -> TextIndex {
        let text = self.redact_paths(text);
        match self.texts.get_index_of(&*text) {
            Some(index) => index,
            None => self.texts.insert_full(text.into_owned()).0,
        }
    }

    /// Returns the index of `span`, which is added if it is new.
    pub(super) fn intern_span(&mut self, span: Span) -> LocationIndex {
        if span.is_none() {
            None
        } else {
            Some(self.spans.insert_full(span).0)
        }
    }

    pub(super) fn get_text(&self, index: TextIndex) -> &str {
        &self.texts[index]
    }

    pub(super) fn get_span(&self, index: LocationIndex) -> Option<Span> {
        Some(self.spans[index?])
    }

    pub(super) fn into_texts(self) -> Vec<String> {
        self.texts.into_iter().collect()
    }

    /// Lists the main file and each file that a span refers to, in ascending order, as indices into the sources.
    pub(super) fn list_referenced_files(&self) -> Vec<u32> {
        let files: BTreeSet<u32> = self.spans.iter().map(|span| span.file).chain([0]).collect();
        files.into_iter().collect()
    }

    /// Converts each span in `sources` to a location, whose file is an index into [`Self::list_referenced_files`].
    pub(super) fn list_locations(&self, sources: &[Source]) -> Vec<Location> {
        let referenced_files = self.list_referenced_files();
        let mut locations = Vec::new();
        for span in &self.spans {
            let source = &sources[span.file as usize];
            let (line, column) = find_utf16_position(source, span.start).unwrap_or((1, 1));
            let (end_line, end_column) = find_utf16_position(source, span.end).unwrap_or((line, column));
            let file_index = referenced_files
                .binary_search(&span.file)
                .expect("each span's file is listed") as u32;
            locations.push(Location {
                file_index,
                line,
                column,
                end_line,
                end_column,
            });
        }
        locations
    }
}

/// Returns the line and the UTF-16 column of `offset`, both from 1, or `None` if it is not a character boundary.
fn find_utf16_position(source: &Source, offset: u32) -> Option<(u32, u32)> {
    let line_index = source.line_index();
    let position = line_index.to_wide(WideEncoding::Utf16, line_index.try_line_col(TextSize::new(offset))?)?;
    Some((position.line + 1, position.col + 1))
}
