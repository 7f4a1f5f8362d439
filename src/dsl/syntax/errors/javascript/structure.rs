//! Statements, blocks and functions, recognised from tokens in text that mixes JavaScript and `.loop`.

use std::ops::Range;

use super::JsScanner;
use crate::dsl::syntax::tokens::{TokenKind, Tokens};
use crate::runtime::Primitive;

/// Returns, for each token, the index of the innermost opening bracket around it.
pub(super) fn find_enclosing_brackets(tokens: &Tokens) -> Vec<Option<usize>> {
    let mut open_brackets = Vec::new();
    let mut enclosing_brackets = Vec::with_capacity(tokens.list.len());
    for (index, token) in tokens.list.iter().enumerate() {
        if token.kind == TokenKind::Close && token.matching_bracket().is_some() {
            open_brackets.pop();
        }
        enclosing_brackets.push(open_brackets.last().copied());
        if token.kind == TokenKind::Open && token.matching_bracket().is_some() {
            open_brackets.push(index);
        }
    }
    enclosing_brackets
}

impl<'a> JsScanner<'a> {
    /// Returns the text of the token before `index`, which is empty for the first token.
    pub(super) fn get_previous(&self, index: usize) -> &'a str {
        self.token_text(index.wrapping_sub(1))
    }

    /// Whether a line break separates the token at `index` from the previous one.
    pub(super) fn starts_line(&self, index: usize) -> bool {
        let (Some(previous), Some(token)) = (self.tokens.list.get(index.wrapping_sub(1)), self.tokens.list.get(index))
        else {
            return false;
        };
        self.tokens.text[previous.span.end as usize..token.span.start as usize].contains(['\n', '\r'])
    }

    /// Whether JavaScript continues an expression at the token at `index`, where `.loop` starts a new statement.
    pub(super) fn is_line_continuation(&self, index: usize) -> bool {
        let token_text = self.token_text(index);
        (matches!(token_text, "+" | "-" | "(" | "[") || token_text.starts_with('`'))
            && self.starts_line(index)
            && self.tokens.ends_operand(index - 1)
            && self.get_previous(index) != "}"
    }

    /// Whether the token at `index` is at the top level or directly inside braces.
    pub(super) fn is_at_statement_level(&self, index: usize) -> bool {
        self.enclosing_brackets[index].is_none_or(|open| self.token_text(open) == "{")
    }

    /// Whether the operand at `index` is the first token of a statement.
    pub(super) fn starts_statement(&self, index: usize) -> bool {
        let follows_boundary = match self.get_previous(index) {
            "" | ";" | "{" | "else" => true,
            "++" | "--" => self.starts_line(index),
            "=>" => self.find_callback_parameters(index - 1).is_some(),
            // Two operands are adjacent only across the end of a statement, or of an `if` or loop header.
            _ => self.tokens.ends_operand(index - 1),
        };
        follows_boundary && self.is_at_statement_level(index)
    }

    /// Whether the token at `index` is the last token of a statement.
    pub(super) fn ends_statement(&self, index: usize) -> bool {
        let next = index + 1;
        let starts_operand = matches!(self.tokens.token_kind(next), Some(TokenKind::Name | TokenKind::Keyword))
            || matches!(self.token_text(next), "++" | "--");
        let is_handler = matches!(self.token_text(next), "then" | "catch" | "finally");
        matches!(self.token_text(next), "" | ";" | "}") || self.starts_line(next) && starts_operand && !is_handler
    }

    /// Returns the parameter tokens of a `.loop` callback, `{ a, b => …`, whose `=>` is at `arrow`.
    pub(super) fn find_callback_parameters(&self, arrow: usize) -> Option<Range<usize>> {
        let open = (0..arrow).rfind(|index| !self.is_name(*index) && self.token_text(*index) != ",")?;
        if self.token_text(open) == "{" {
            Some(open + 1..arrow)
        } else {
            None
        }
    }

    /// Returns the indices from `first` to `last`, without those inside brackets.
    pub(super) fn iter_outer_tokens(&self, first: usize, last: usize) -> impl Iterator<Item = usize> {
        let get_next = |index: &usize| {
            Some(
                self.tokens
                    .list
                    .get(*index)?
                    .matching_bracket()
                    .unwrap_or(*index)
                    .max(*index)
                    + 1,
            )
        };
        std::iter::successors(Some(first), get_next).take_while(move |index| *index <= last)
    }

    /// Returns the tokens of the innermost brackets around `index`, or of the whole file.
    pub(super) fn get_block_range(&self, index: usize) -> Range<usize> {
        match self.enclosing_brackets[index] {
            Some(open) => {
                open..self.tokens.list[open]
                    .matching_bracket()
                    .unwrap_or(self.tokens.list.len())
            }
            None => 0..self.tokens.list.len(),
        }
    }

    /// Returns the tokens of the innermost function around `index` with its parameters, or of the whole file.
    ///
    /// A function that is not recognised counts as a block, so the range is never too small.
    pub(super) fn get_function_range(&self, index: usize) -> Range<usize> {
        for open in self.iter_enclosing_brackets(index) {
            if let (Some(start), Some(close)) = (self.find_function_start(open), self.find_closing_bracket(open, "{")) {
                return start..close;
            }
        }
        0..self.tokens.list.len()
    }

    /// Returns the opening brackets around `index`, innermost first.
    pub(super) fn iter_enclosing_brackets(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.enclosing_brackets[index], |open| self.enclosing_brackets[*open])
    }

    /// If the brace at `open` starts a function body, returns the index at which the parameters start.
    fn find_function_start(&self, open: usize) -> Option<usize> {
        let previous = open.checked_sub(1)?;
        match self.token_text(previous) {
            "=>" => {
                let parameters_end = previous.checked_sub(1)?;
                Some(
                    self.tokens.list[parameters_end]
                        .matching_bracket()
                        .unwrap_or(parameters_end),
                )
            }
            ")" => self.tokens.list[previous]
                .matching_bracket()
                .filter(|start| self.is_function_parameter_list(*start)),
            "catch" | "finally" => None,
            _ if self.starts_function(previous) => Some(open),
            _ if matches!(self.get_previous(previous), "timeout" | "interval" | "on") => Some(open),
            _ => None,
        }
    }

    /// Whether the parenthesis at `open` follows `function` or `fn`, with or without a name.
    pub(super) fn is_function_parameter_list(&self, open: usize) -> bool {
        let is_keyword = |index: usize| matches!(self.get_previous(index), "function" | "fn");
        is_keyword(open) || self.is_name(open.wrapping_sub(1)) && is_keyword(open - 1)
    }

    /// Whether the token at `index` introduces a function or a callback.
    pub(super) fn starts_function(&self, index: usize) -> bool {
        match self.token_text(index) {
            "=>" | "function" | "fn" | "async" | "thenable" => true,
            "await" => false,
            keyword => {
                self.tokens.token_kind(index) == Some(TokenKind::Keyword) && Primitive::from_keyword(keyword).is_some()
            }
        }
    }

    /// Whether the brace at `open` starts the body of a loop.
    pub(super) fn is_loop_body(&self, open: usize) -> bool {
        let mut index = open;
        while !matches!(self.get_previous(index), "" | ";" | "{" | "}") {
            index = self.tokens.list[index - 1]
                .matching_bracket()
                .unwrap_or(index)
                .min(index - 1);
            if matches!(self.token_text(index), "for" | "while" | "do") {
                return true;
            }
        }
        false
    }

    /// Returns the last token of the expression that starts at `first`.
    pub(super) fn find_expression_end(&self, first: usize) -> Option<usize> {
        let mut last = self
            .tokens
            .list
            .get(first)?
            .matching_bracket()
            .unwrap_or(first)
            .max(first);
        while let Some(next) = self.tokens.list.get(last + 1) {
            let is_complete = self.tokens.ends_operand(last) || matches!(self.token_text(last), "++" | "--");
            let follows_block =
                self.token_text(last) == "}" && self.starts_line(last + 1) && next.kind == TokenKind::Open;
            if matches!(next.kind, TokenKind::Close | TokenKind::Middle)
                || matches!(self.token_text(last + 1), "," | ";")
                || follows_block
                || is_complete && self.ends_statement(last)
            {
                break;
            }
            last = next.matching_bracket().unwrap_or(last + 1);
        }
        Some(last)
    }
}
