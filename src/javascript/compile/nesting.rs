//! Limits nesting before a recursive-descent parser can overflow the stack.

use oxc::span::GetSpan;

use super::parse::ParsedFile;
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;

const MAX_BRACKET_DEPTH: usize = 250;
/// Each link of a `then` chain adds two levels.
const MAX_TREE_DEPTH: u32 = 2500;

/// Counts brackets without tokenizing `text`. [`check_tree_depth`] catches the nesting that this misses.
pub(super) fn check_bracket_depth(text: &str, file: u32) -> Result<(), Vec<Diagnostic>> {
    let mut bracket_depth = 0_usize;
    // The TypeScript parser first tries each `<` as a bracket, which takes quadratic time.
    let mut angle_depth = 0_usize;
    for (offset, byte) in (0..).zip(text.bytes()) {
        match byte {
            b'(' | b'[' | b'{' => bracket_depth += 1,
            b')' | b']' | b'}' => bracket_depth = bracket_depth.saturating_sub(1),
            b'<' => angle_depth += 1,
            b'>' => angle_depth = angle_depth.saturating_sub(1),
            b';' | b'\n' => angle_depth = 0,
            _ => {}
        }
        if bracket_depth.max(angle_depth) > MAX_BRACKET_DEPTH {
            let span = Span {
                file,
                start: offset,
                end: offset + 1,
            };
            let message = format!("brackets are nested more than {MAX_BRACKET_DEPTH} deep");
            return Err(vec![Diagnostic::error(DiagnosticCode::NestingLimit, span, message)]);
        }
    }
    Ok(())
}

/// Calls `parse` with enough stack for one level of recursion per token of `text`.
pub(super) fn with_parser_stack<T>(text: &str, parse: impl FnOnce() -> T) -> T {
    const BYTES_PER_TOKEN: usize = if cfg!(debug_assertions) { 4096 } else { 1024 };
    let token_count = text.bytes().filter(u8::is_ascii_punctuation).count() + text.split_ascii_whitespace().count();
    let stack_bytes = (512 << 10) + token_count * BYTES_PER_TOKEN;
    stacker::maybe_grow(stack_bytes, stack_bytes, parse)
}

pub(super) fn check_tree_depth(file: &ParsedFile) -> Result<(), Vec<Diagnostic>> {
    let nodes = file.semantic.nodes();
    let mut depths = vec![0; nodes.len()];
    for node in nodes.iter() {
        let depth = depths[nodes.parent_id(node.id()).index()] + 1;
        if depth > MAX_TREE_DEPTH {
            let span = file.stripped.map_token(node.span().start);
            let message = format!("this code is nested more than {MAX_TREE_DEPTH} levels deep");
            return Err(vec![Diagnostic::error(DiagnosticCode::NestingLimit, span, message)]);
        }
        depths[node.id().index()] = depth;
    }
    Ok(())
}
