//! Reads calls and blocks from source text. It is lexical, so it serves `.loop`, JavaScript and TypeScript alike.

use std::ops::Range;

use super::text::is_identifier_character;
use crate::base::source::{Source, Span};
use crate::dsl::syntax::tokens::{TokenKind, Tokens};

/// The maximum number of bytes that are searched for the end of an argument list.
const MAX_ARGUMENT_BYTES: usize = 4000;
/// A sentence replaces longer arguments with an ellipsis.
const MAX_QUOTED_ARGUMENT_BYTES: usize = 28;

/// Returns the text of `span`, which is empty for [`Span::NONE`].
pub(super) fn get_span_text(span: Span, sources: &[Source]) -> &str {
    let text = span
        .find_source(sources)
        .and_then(|source| source.text.get(span.range()));
    text.unwrap_or_default()
}

/// Returns the part of `call_span` before its arguments. `.loop` reports a whole call, and JavaScript only its callee.
pub(super) fn narrow_to_callee(call_span: Span, sources: &[Source]) -> Span {
    match get_span_text(call_span, sources).find('(') {
        Some(length) if length > 0 => Span {
            end: call_span.start + length as u32,
            ..call_span
        },
        _ => call_span,
    }
}

/// Returns the arguments of the call whose callee ends with `span`, if they are in parentheses.
pub(super) fn find_argument_text(span: Span, sources: &[Source]) -> Option<&str> {
    let arguments = span
        .find_source(sources)?
        .text
        .get(span.end as usize..)?
        .strip_prefix('(')?;
    let mut depth = 0;
    for (offset, byte) in arguments.bytes().take(MAX_ARGUMENT_BYTES).enumerate() {
        match byte {
            b'(' => depth += 1,
            b')' if depth == 0 => return Some(&arguments[..offset]),
            b')' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Returns the callee that ends with `span`, with its receivers: `AbortSignal.timeout` for `timeout`.
pub(super) fn get_callee_text(span: Span, sources: &[Source]) -> &str {
    let Some(prefix) = span
        .find_source(sources)
        .and_then(|source| source.text.get(..span.end as usize))
    else {
        return "";
    };
    let before_callee = prefix[..span.start as usize]
        .trim_end_matches(|character| is_identifier_character(character) || character == '.');
    prefix[before_callee.len()..].trim_start_matches('.')
}

/// Formats the call whose callee ends with `span` as code in a sentence: "`wait(1000)`".
pub(super) fn format_call(span: Span, sources: &[Source]) -> String {
    let callee = get_callee_text(span, sources);
    match find_argument_text(span, sources) {
        Some(arguments) if arguments.len() <= MAX_QUOTED_ARGUMENT_BYTES && !arguments.contains(['\n', '`']) => {
            format!("`{callee}({arguments})`")
        }
        Some(_) => format!("`{callee}(…)`"),
        None => format!("`{callee}`"),
    }
}

/// Returns the span of `new Promise`, if the function at `function_span` is written as its argument.
pub(super) fn find_promise_constructor(function_span: Span, sources: &[Source]) -> Option<Span> {
    let prefix = function_span
        .find_source(sources)?
        .text
        .get(..function_span.start as usize)?;
    let mut head = prefix.trim_end();
    head = head.strip_suffix('(').unwrap_or(head).trim_end();
    if head.ends_with('>') {
        // TypeScript's type arguments.
        head = head.rsplit_once('<')?.0;
    }
    let before_name = head.strip_suffix("Promise").or(head.strip_suffix("promise"))?;
    let before_new = before_name.trim_end().strip_suffix("new")?;
    Some(Span {
        file: function_span.file,
        ..Span::new(before_new.len(), head.len())
    })
}

/// The tokens of one file, without comments.
pub(super) struct FileTokens<'a> {
    pub(super) file_index: u32,
    pub(super) tokens: Tokens<'a>,
}

impl<'a> FileTokens<'a> {
    pub(super) fn new(file_index: u32, source: &'a Source) -> FileTokens<'a> {
        FileTokens {
            file_index,
            tokens: Tokens::tokenize(&source.text).filter_tokens(|token| !token.is_trivia()),
        }
    }

    pub(super) fn get_text(&self, index: usize) -> &'a str {
        self.tokens.token_text(index)
    }

    pub(super) fn get_span(&self, index: usize) -> Span {
        Span {
            file: self.file_index,
            ..self.tokens.list[index].span
        }
    }

    /// Returns the text of the string or template piece at `index`, without its delimiters.
    pub(super) fn get_literal_text(&self, index: usize) -> Option<&'a str> {
        let text = self.get_text(index);
        let is_literal = match self.tokens.token_kind(index)? {
            TokenKind::Text | TokenKind::Middle => true,
            TokenKind::Open => text.starts_with('`'),
            TokenKind::Close => text.ends_with('`'),
            _ => false,
        };
        if !is_literal {
            return None;
        }
        let content = &text[1..];
        Some(
            content
                .strip_suffix("${")
                .unwrap_or(content.get(..content.len().checked_sub(1)?)?)
                .trim(),
        )
    }

    /// Returns the token that starts at `span`, if that is in this file.
    pub(super) fn find_token(&self, span: Span) -> Option<usize> {
        if span.is_none() || span.file != self.file_index {
            return None;
        }
        let index = self.tokens.find_token_index(span.start as usize);
        self.tokens.list.get(index).and(Some(index))
    }

    /// Iterates over the opening brackets around the token at `index`, innermost first.
    pub(super) fn iter_enclosing_brackets(&self, index: usize) -> impl Iterator<Item = usize> {
        (0..index).rev().filter(move |open_index| {
            let token = &self.tokens.list[*open_index];
            token.kind == TokenKind::Open && token.matching_bracket() > Some(index)
        })
    }

    /// Returns the tokens after `index`, up to the end of its statement or of its enclosing bracket.
    pub(super) fn find_statement_rest(&self, index: usize) -> Range<usize> {
        self.scan_forward(index, |next_index| {
            self.get_text(next_index) == ";" || self.tokens.token_kind(next_index) == Some(TokenKind::Newline)
        })
    }

    /// Returns the tokens after the statement at `index`, up to the end of the enclosing bracket.
    pub(super) fn find_block_rest(&self, index: usize) -> Range<usize> {
        self.find_statement_rest(index).end..self.scan_forward(index, |_| false).end
    }

    /// Returns the tokens that hold the callback of the call at `index`: its arguments, or in `.loop` its block.
    pub(super) fn find_callback_range(&self, index: usize) -> Range<usize> {
        let statement = self.find_statement_rest(index);
        let mut open_index = statement.start;
        while open_index < statement.end {
            let close_index = self.skip_brackets(open_index);
            let is_argument_list =
                open_index == index + 1 && self.get_text(open_index) == "(" && self.get_text(close_index + 1) != "{";
            if is_argument_list || self.get_text(open_index) == "{" {
                return open_index..close_index;
            }
            open_index = close_index + 1;
        }
        index..index
    }

    /// Returns whether the token at `index` begins a statement.
    pub(super) fn starts_statement(&self, index: usize) -> bool {
        let previous_index = (0..index).rfind(|index| self.tokens.token_kind(*index) != Some(TokenKind::Newline));
        let Some(previous_index) = previous_index else {
            return true;
        };
        match self.get_text(previous_index) {
            ";" | "{" | "}" => true,
            // After `if (…)`, the next line is still part of that statement.
            ")" => {
                let keyword_index = self.tokens.list[previous_index]
                    .matching_bracket()
                    .and_then(|open| open.checked_sub(1));
                previous_index + 1 < index
                    && keyword_index.is_some_and(|index| !["if", "for", "while"].contains(&self.get_text(index)))
            }
            "else" => false,
            // The first statement of a `.loop` block follows its parameters.
            "=>" => self
                .iter_enclosing_brackets(index)
                .next()
                .is_some_and(|open| self.get_text(open) == "{" && previous_index - open <= 4),
            _ => previous_index + 1 < index && self.tokens.token_kind(previous_index) != Some(TokenKind::Symbol),
        }
    }

    /// Returns the tokens after `index` that precede the end of its bracket, or the first token at its nesting level
    /// that satisfies `is_end`.
    fn scan_forward(&self, index: usize, is_end: impl Fn(usize) -> bool) -> Range<usize> {
        let mut end_index = index + 1;
        while self
            .tokens
            .token_kind(end_index)
            .is_some_and(|kind| kind != TokenKind::Close)
            && !is_end(end_index)
        {
            end_index = self.skip_brackets(end_index) + 1;
        }
        index + 1..end_index
    }

    /// Returns the closing bracket of the token at `index`, or `index` if that is not an opening bracket.
    fn skip_brackets(&self, index: usize) -> usize {
        match self.tokens.list[index].matching_bracket() {
            Some(close_index) if close_index > index => close_index,
            _ => index,
        }
    }
}
