//! The token list in which JavaScript is recognised.

use rustc_hash::FxHashSet;

use super::structure::find_enclosing_brackets;
use crate::base::source::Span;
use crate::dsl::syntax::tokens::{Token, TokenKind, Tokens};
use crate::runtime::Primitive;

/// The significant tokens of a file, with its declarations. Its methods take indices into `tokens`.
pub(super) struct JsScanner<'a> {
    pub(super) tokens: Tokens<'a>,
    /// The program's own names, which never refer to JavaScript's globals.
    declared_names: FxHashSet<&'a str>,
    /// The indices of the tokens that declare those names.
    pub(super) declarations: FxHashSet<usize>,
    /// For each token, the index of the innermost opening bracket around it.
    pub(super) enclosing_brackets: Vec<Option<usize>>,
}

impl<'a> JsScanner<'a> {
    pub(super) fn new(tokens: &Tokens<'a>) -> JsScanner<'a> {
        let tokens = tokens.filter_tokens(Token::is_significant);
        let mut scanner = JsScanner {
            enclosing_brackets: find_enclosing_brackets(&tokens),
            tokens,
            declared_names: FxHashSet::default(),
            declarations: FxHashSet::default(),
        };
        scanner.declarations = scanner.find_declarations();
        scanner.declared_names = scanner
            .declarations
            .iter()
            .map(|index| scanner.token_text(*index))
            .collect();
        scanner
    }

    /// Returns the text of the token at `index`, which is empty past either end.
    pub(super) fn token_text(&self, index: usize) -> &'a str {
        self.tokens.token_text(index)
    }

    /// Returns the span from the start of the token at `first` to the end of the token at `last`.
    pub(super) fn get_span(&self, first: usize, last: usize) -> Span {
        self.tokens.list[first].span.extend_to(self.tokens.list[last].span)
    }

    /// Returns the source text from the token at `first` to the token at `last`.
    pub(super) fn get_text(&self, first: usize, last: usize) -> &'a str {
        &self.tokens.text[self.get_span(first, last).range()]
    }

    /// If the token at `index` is `opening_bracket`, returns the index of the bracket that closes it.
    pub(super) fn find_closing_bracket(&self, index: usize, opening_bracket: &str) -> Option<usize> {
        if self.token_text(index) != opening_bracket {
            return None;
        }
        self.tokens.list[index].matching_bracket()
    }

    pub(super) fn is_name(&self, index: usize) -> bool {
        self.tokens.token_kind(index) == Some(TokenKind::Name)
    }

    /// Whether the program declares `name` anywhere.
    pub(super) fn is_declared(&self, name: &str) -> bool {
        self.declared_names.contains(name)
    }

    /// Whether the token at `index` is a free identifier: neither a property nor a name that the program declares.
    pub(super) fn is_free(&self, index: usize) -> bool {
        self.get_previous(index) != "." && !self.is_declared(self.token_text(index))
    }

    /// Whether the file has a construct that is `.loop` and not JavaScript.
    pub(super) fn has_loop_code(&self) -> bool {
        (0..self.tokens.list.len()).any(|index| match self.token_text(index) {
            ".." => true,
            "log" => self.is_free(index),
            "catch" | "finally" | "await" => false,
            keyword => {
                let has_argument = self.token_text(index + 1) == "{"
                    || matches!(
                        self.tokens.token_kind(index + 1),
                        Some(TokenKind::Number | TokenKind::Text)
                    );
                self.tokens.token_kind(index) == Some(TokenKind::Keyword)
                    && has_argument
                    && Primitive::from_keyword(keyword).is_some()
            }
        })
    }

    /// Splits the tokens between the brackets at `open` and `close` at `separator`.
    ///
    /// Returns the first and last index of each non-empty item.
    pub(super) fn split_list(&self, open: usize, close: usize, separator: &str) -> Vec<(usize, usize)> {
        let mut items = Vec::new();
        let mut item_start = open + 1;
        for index in self.iter_outer_tokens(open + 1, close) {
            if index == close || self.token_text(index) == separator {
                if item_start < index {
                    items.push((item_start, index - 1));
                }
                item_start = index + 1;
            }
        }
        items
    }
}
