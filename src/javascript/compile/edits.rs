//! Insertions into a text.

use oxc::span::Span;

use super::positions::OffsetMap;

/// A list of insertions. Of two that wrap the same range, the earlier one is outermost.
#[derive(Default)]
pub(super) struct Edits {
    insertions: Vec<Insertion>,
}

struct Insertion {
    offset: u32,
    /// Orders insertions at one offset: suffixes innermost first, then prefixes outermost first.
    rank: isize,
    text: String,
}

impl Edits {
    pub(crate) fn insert(&mut self, offset: u32, text: impl Into<String>) {
        let rank = self.insertions.len() as isize;
        self.insertions.push(Insertion {
            offset,
            rank,
            text: text.into(),
        });
    }

    pub(crate) fn wrap(&mut self, range: Span, prefix: impl Into<String>, suffix: impl Into<String>) {
        self.insert(range.start, prefix);
        let rank = -(self.insertions.len() as isize);
        self.insertions.push(Insertion {
            offset: range.end,
            rank,
            text: suffix.into(),
        });
    }

    /// Returns `text` with the insertions, and the map from the result back to `text`.
    pub(crate) fn apply(mut self, text: &str) -> (String, OffsetMap) {
        self.insertions
            .sort_unstable_by_key(|insertion| (insertion.offset, insertion.rank));
        let mut edited_text = String::new();
        let mut offset_map = OffsetMap::default();
        let mut copied_length = 0;
        for insertion in self.insertions {
            edited_text += &text[copied_length..insertion.offset as usize];
            offset_map.push_inserted(edited_text.len() as u32, insertion.offset);
            edited_text += &insertion.text;
            offset_map.push_copied(edited_text.len() as u32, insertion.offset);
            copied_length = insertion.offset as usize;
        }
        edited_text += &text[copied_length..];
        (edited_text, offset_map)
    }
}
