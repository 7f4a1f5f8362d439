//! The output buffer of the translation: indentation, blank lines and comments.

use super::names::NameMap;
use super::prelude;
use super::usage::UsageAnalysis;
use crate::base::source::{Source, Span};
use crate::dsl::syntax::directives::Tag;
use crate::dsl::syntax::tree::{Name, Tree};

/// Writes the JavaScript of `tree` to `output`.
pub(super) struct JsWriter<'a> {
    pub(super) tree: &'a Tree,
    pub(super) source_text: &'a str,
    pub(super) usage: &'a UsageAnalysis,
    pub(super) names: &'a NameMap,
    pub(super) is_module: bool,
    /// Whether it writes one expression for a hover, and so abbreviates long blocks.
    pub(super) is_excerpt: bool,
    /// The comments that have not been written, in source order.
    pub(super) pending_comments: &'a [Span],
    /// The offset up to which the source has been translated.
    pub(super) source_offset: u32,
    pub(super) indentation_level: usize,
    pub(super) output: String,
}

impl<'a> JsWriter<'a> {
    pub(super) fn new(
        tree: &'a Tree,
        source: &'a Source,
        usage: &'a UsageAnalysis,
        names: &'a NameMap,
        is_module: bool,
    ) -> JsWriter<'a> {
        JsWriter {
            tree,
            source_text: &source.text,
            usage,
            names,
            is_module,
            is_excerpt: false,
            pending_comments: &[],
            source_offset: 0,
            indentation_level: 0,
            output: String::new(),
        }
    }

    pub(super) fn write_str(&mut self, text: &str) {
        self.output.push_str(text);
    }

    /// Returns the JavaScript identifier for `name`.
    pub(super) fn translate_name(&self, name: Name) -> &'a str {
        self.names.get_variable_name(&self.source_text[name.span.range()])
    }

    pub(super) fn write_name(&mut self, name: Name) {
        self.write_str(self.translate_name(name));
    }

    pub(super) fn start_line(&mut self) {
        self.output.push('\n');
        self.output.extend(std::iter::repeat_n("  ", self.indentation_level));
    }

    /// Starts the line for the source at `offset`, after a blank line if the source has one.
    pub(super) fn start_line_at(&mut self, offset: u32) {
        let has_blank_line = self.get_skipped_source(offset).matches('\n').nth(1).is_some();
        if has_blank_line && !self.output.ends_with('{') {
            self.output.push('\n');
        }
        self.start_line();
    }

    /// Returns the source from `source_offset` to `offset`. It is empty for a comment inside a written statement.
    fn get_skipped_source(&self, offset: u32) -> &'a str {
        self.source_text
            .get(self.source_offset as usize..offset as usize)
            .unwrap_or_default()
    }

    /// Writes the pending comments that start before `offset`.
    pub(super) fn write_comments_before(&mut self, offset: u32) {
        let mut follows_code = self.source_offset > 0;
        while let Some((&span, remaining_comments)) = self.pending_comments.split_first()
            && span.start < offset
        {
            self.pending_comments = remaining_comments;
            let comment = self.source_text[span.range()].trim_end();
            let is_regenerated =
                Tag::parse(self.source_text, span).is_some_and(|tag| prelude::is_regenerated_directive(tag.name));
            let is_shebang = span.start == 0 && comment.starts_with("#!");
            if !is_regenerated && !is_shebang {
                if follows_code && !self.get_skipped_source(span.start).contains('\n') {
                    self.write_str(" ");
                } else {
                    self.start_line_at(span.start);
                }
                self.write_str(&translate_comment(comment));
                follows_code = false;
            }
            self.source_offset = self.source_offset.max(span.end);
        }
    }
}

fn translate_comment(comment: &str) -> String {
    let comment = match comment.strip_prefix('#') {
        Some(content) => format!("//{content}"),
        None => comment.to_owned(),
    };
    // JavaScript would end a line comment at U+2028 or U+2029, and run the rest.
    comment.replace(['\u{2028}', '\u{2029}'], " ").replace("\r\n", "\n")
}
