//! Folding ranges. They come from tokens, so they also work in a file with syntax errors.

use crate::base::source::Source;
use crate::dsl::syntax::tokens::{TokenKind, Tokens};

/// Lines that an editor can collapse. Lines count from 0, and `last_line` is hidden too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FoldingRange {
    pub(crate) first_line: u32,
    pub(crate) last_line: u32,
    pub(crate) is_comment: bool,
}

/// Returns the bracket pairs and comment runs of `source` that span several lines.
pub(crate) fn find_folding_ranges(source: &Source) -> Vec<FoldingRange> {
    let tokens = Tokens::tokenize(&source.text);
    let get_line = |offset| source.line_number(offset) - 1;

    let mut ranges: Vec<FoldingRange> = Vec::new();
    for (index, token) in tokens.list.iter().enumerate() {
        let first_line = get_line(token.span.start);
        if token.kind == TokenKind::Open
            && let Some(close_index) = token.matching_bracket()
        {
            // The closing bracket's line stays visible, because it may continue with `then {`.
            let last_line = get_line(tokens.list[close_index].span.end).saturating_sub(1);
            ranges.push(FoldingRange {
                first_line,
                last_line,
                is_comment: false,
            });
        } else if token.kind == TokenKind::Comment {
            let starts_line = index == 0 || get_line(tokens.list[index - 1].span.start) < first_line;
            if !starts_line {
                continue;
            }
            let last_line = get_line(token.span.end);
            match ranges.last_mut() {
                Some(previous) if previous.is_comment && previous.last_line + 1 == first_line => {
                    previous.last_line = last_line;
                }
                _ => ranges.push(FoldingRange {
                    first_line,
                    last_line,
                    is_comment: true,
                }),
            }
        }
    }
    ranges.retain(|range| range.first_line < range.last_line);
    ranges
}
