//! The calls that schedule or print, recognised from tokens, so that a file with syntax errors still has them.

use crate::base::Language;
use crate::base::source::Span;
use crate::dsl::syntax::Tree;
use crate::dsl::syntax::tokens::{TokenKind, Tokens};
use crate::runtime::{PRIMITIVES, Primitive};

/// The most tokens that are scanned for the end of a call. Without a limit, a minified line takes quadratic time.
const MAX_CALL_TOKENS: usize = 200;

/// One use of a scheduling primitive in the text.
#[derive(Clone, Copy, Debug)]
pub(super) struct SchedulingCall {
    pub(super) primitive: Primitive,
    /// The keyword or the callee's name, without the arguments.
    pub(super) span: Span,
}

/// Locates calls in the tokens of a document.
pub(super) struct CallIndex<'a> {
    tokens: Tokens<'a>,
    is_loop_language: bool,
}

impl<'a> CallIndex<'a> {
    /// Indexes `text`, reusing the tokens of `tree` if there is one.
    pub(super) fn new(text: &'a str, language: Language, tree: Option<&Tree>) -> CallIndex<'a> {
        let tokens = match tree {
            Some(tree) => Tokens {
                text,
                list: tree.tokens.clone(),
            },
            None => Tokens::tokenize(text),
        };
        CallIndex {
            tokens,
            is_loop_language: language == Language::Loop,
        }
    }

    /// Returns the scheduling calls in source order.
    pub(super) fn find_scheduling_calls(&self) -> Vec<SchedulingCall> {
        let shadowed_primitives: Vec<Primitive> = (0..self.tokens.list.len())
            .filter(|index| matches!(self.tokens.token_text(*index), "let" | "fn"))
            .filter_map(|index| Primitive::from_keyword(self.tokens.token_text(index + 1)))
            .collect();

        let mut calls = Vec::new();
        for (index, token) in self.tokens.list.iter().enumerate() {
            let primitive = if self.is_loop_language {
                self.recognize_loop_primitive(index, &shadowed_primitives)
            } else {
                self.recognize_javascript_primitive(index)
            };
            if let Some(primitive) = primitive {
                calls.push(SchedulingCall {
                    primitive,
                    span: token.span,
                });
            }
        }
        calls
    }

    fn recognize_loop_primitive(&self, index: usize, shadowed_primitives: &[Primitive]) -> Option<Primitive> {
        let previous_text = self.tokens.token_text(index.wrapping_sub(1));
        let is_keyword = match self.tokens.token_kind(index)? {
            TokenKind::Keyword => true,
            TokenKind::Name if self.tokens.token_text(index + 1) == "(" && previous_text != "." => false,
            _ => return None,
        };
        match Primitive::from_keyword(self.tokens.token_text(index))? {
            Primitive::Promise if previous_text == "new" => None,
            Primitive::Catch | Primitive::Finally if self.is_try_clause(index) => None,
            primitive if !is_keyword && shadowed_primitives.contains(&primitive) => None,
            primitive => Some(primitive),
        }
    }

    /// Recognises only the unambiguous names, for JavaScript that does not compile.
    fn recognize_javascript_primitive(&self, index: usize) -> Option<Primitive> {
        let name = self.tokens.token_text(index);
        let is_method = self.tokens.token_text(index.wrapping_sub(1)) == ".";
        if name == "await" && !is_method {
            return Some(Primitive::Await);
        }
        if self.tokens.token_text(index + 1) != "(" {
            return None;
        }
        let info = PRIMITIVES
            .iter()
            .find(|info| info.javascript_name.trim_start_matches("process.") == name)?;
        match info.primitive {
            Primitive::Then | Primitive::Catch | Primitive::Finally | Primitive::Tick if is_method => {
                Some(info.primitive)
            }
            Primitive::Timeout
            | Primitive::Interval
            | Primitive::Immediate
            | Primitive::Microtask
            | Primitive::Frame => Some(info.primitive),
            _ => None,
        }
    }

    /// Returns the last token before `index` that is not white space or a comment.
    fn find_previous_significant(&self, index: usize) -> Option<usize> {
        self.tokens.list[..index]
            .iter()
            .rposition(|token| token.is_significant())
    }

    /// Returns the token in front of the bracketed block that precedes `index`.
    fn find_previous_block_keyword(&self, index: usize) -> Option<usize> {
        let block_end = self.find_previous_significant(index)?;
        self.find_previous_significant(self.tokens.list[block_end].matching_bracket()?)
    }

    /// Whether the `catch` or `finally` at `index` belongs to a `try` statement, not to a promise.
    fn is_try_clause(&self, index: usize) -> bool {
        let Some(keyword_index) = self.find_previous_block_keyword(index) else {
            return false;
        };
        match self.tokens.token_text(keyword_index) {
            "try" => true,
            "catch" => self
                .find_previous_block_keyword(keyword_index)
                .is_some_and(|outer_index| self.tokens.token_text(outer_index) == "try"),
            _ => false,
        }
    }

    /// Returns the offset for a hint about the call at `callee_span`: the end of the call, or of its first line.
    pub(super) fn find_hint_offset(&self, callee_span: Span) -> u32 {
        let callee_index = self.tokens.find_token_index(callee_span.end.saturating_sub(1) as usize);
        let is_log = self.tokens.token_text(callee_index) == "log";
        let closing_bracket = self.get_call_terminator(callee_index, callee_span);

        let mut end_offset = callee_span.end;
        let mut depth = 0;
        for (index, token) in self
            .tokens
            .list
            .iter()
            .enumerate()
            .skip(callee_index + 1)
            .take(MAX_CALL_TOKENS)
        {
            let token_text = self.tokens.token_text(index);
            let is_separator = token_text == ";" || token_text == "," && !is_log;
            match token.kind {
                TokenKind::Newline => return end_offset,
                TokenKind::Close | TokenKind::Middle if depth == 0 => return end_offset,
                TokenKind::Symbol if depth == 0 && is_separator => return end_offset,
                TokenKind::Comment | TokenKind::Blank => continue,
                TokenKind::Open => depth += 1,
                TokenKind::Close => depth -= 1,
                _ => {}
            }
            end_offset = token.span.end;
            if depth == 0 && Some(token_text) == closing_bracket {
                return end_offset;
            }
        }

        let is_scan_truncated = callee_index + 1 + MAX_CALL_TOKENS < self.tokens.list.len();
        if is_scan_truncated { callee_span.end } else { end_offset }
    }

    /// Returns the bracket that ends the call at `callee_index`, or `None` if the call takes the rest of the statement.
    fn get_call_terminator(&self, callee_index: usize, callee_span: Span) -> Option<&'static str> {
        let callee = self.tokens.token_text(callee_index);
        let has_parentheses = self.tokens.token_text(callee_index + 1) == "("
            && self.tokens.list[callee_index + 1].span.start == callee_span.end;
        let is_function = !self.is_loop_language || self.tokens.token_kind(callee_index) == Some(TokenKind::Name);
        match callee {
            "await" => None,
            "log" if !has_parentheses => None,
            "log" => Some(")"),
            _ if has_parentheses && is_function => Some(")"),
            _ => Some("}"),
        }
    }

    /// Returns the span of the name or keyword that a cursor at `offset` is in, or directly after.
    pub(super) fn find_identifier(&self, offset: usize) -> Option<Span> {
        let index = self.tokens.find_token_index(offset);
        [index, index.wrapping_sub(1)]
            .into_iter()
            .filter_map(|index| self.tokens.list.get(index))
            .find(|token| {
                matches!(token.kind, TokenKind::Name | TokenKind::Keyword) && token.span.contains_cursor(offset)
            })
            .map(|token| token.span)
    }
}
