//! Classifies the tokens of a `.loop` text for syntax highlighting. It works on a text with errors too.

use crate::base::source::Span;
use crate::dsl::syntax::Builtin;
use crate::dsl::syntax::tokens::{TokenKind, Tokens};
use crate::runtime::Primitive;

/// What a highlighted range is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HighlightKind {
    Keyword,
    /// A keyword that schedules a callback.
    Primitive,
    Function,
    Variable,
    Property,
    String,
    Number,
    Operator,
    Comment,
}

/// Returns the highlighted ranges of `text` in source order. None is empty or contains a line ending.
pub(crate) fn find_highlights(text: &str) -> Vec<(Span, HighlightKind)> {
    let tokens = Tokens::tokenize(text);
    let mut highlights = Vec::new();
    for (index, token) in tokens.list.iter().enumerate() {
        let Some(kind) = classify_token(&tokens, index) else {
            continue;
        };
        let mut start = token.span.start as usize;
        for line in tokens.token_text(index).split_inclusive('\n') {
            let length = line.trim_end_matches(['\r', '\n']).len();
            if length > 0 {
                highlights.push((Span::new(start, start + length), kind));
            }
            start += line.len();
        }
    }
    highlights
}

fn classify_token(tokens: &Tokens, index: usize) -> Option<HighlightKind> {
    let text = tokens.token_text(index);
    let previous_text = tokens.token_text(index.wrapping_sub(1));
    let is_called = tokens.token_text(index + 1) == "(";
    Some(match tokens.token_kind(index)? {
        TokenKind::Keyword if text == "log" => HighlightKind::Function,
        TokenKind::Keyword if matches!(text, "await" | "catch" | "finally") => HighlightKind::Keyword,
        TokenKind::Keyword if Primitive::from_keyword(text).is_some() => HighlightKind::Primitive,
        TokenKind::Keyword => HighlightKind::Keyword,
        TokenKind::Name if previous_text == "." => HighlightKind::Property,
        TokenKind::Name if is_called && Builtin::from_name(text).and_then(Builtin::primitive).is_some() => {
            HighlightKind::Primitive
        }
        TokenKind::Name if is_called => HighlightKind::Function,
        TokenKind::Name => HighlightKind::Variable,
        TokenKind::Number => HighlightKind::Number,
        TokenKind::Comment => HighlightKind::Comment,
        TokenKind::Unclosed if text.starts_with("/*") => HighlightKind::Comment,
        TokenKind::Text | TokenKind::Middle | TokenKind::Unclosed => HighlightKind::String,
        TokenKind::Open | TokenKind::Close if text.contains('`') => HighlightKind::String,
        TokenKind::Symbol if !matches!(text, "," | ";" | "." | ":") => HighlightKind::Operator,
        _ => return None,
    })
}
