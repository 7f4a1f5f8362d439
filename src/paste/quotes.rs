//! Replaces typographic quotes that delimit strings, and invisible characters between tokens.
//!
//! The parser locates each one, so the same characters in a string, a comment or a regular expression stay.

use super::Change;
use crate::base::Language;
use crate::dsl::syntax::tokens::{TokenKind, Tokens};
use crate::javascript::Outline;

const SINGLE_QUOTES: [char; 4] = ['‘', '’', '‚', '′'];
const DOUBLE_QUOTES: [char; 4] = ['“', '”', '„', '″'];
/// The zero-width space and the word joiner.
const INVISIBLE_CHARACTERS: [char; 2] = ['\u{200b}', '\u{2060}'];
/// Each replacement parses the text again. This bounds the bytes that are parsed in all.
const MAX_PARSED_BYTES: usize = 4 << 20;

/// Whether `character` is one that [`replace_stray_characters`] may replace.
pub(super) fn is_stray_character(character: char) -> bool {
    SINGLE_QUOTES.contains(&character)
        || DOUBLE_QUOTES.contains(&character)
        || INVISIBLE_CHARACTERS.contains(&character)
}

/// Returns `code` with each stray character replaced by one ASCII character, and the kinds that were replaced.
pub(super) fn replace_stray_characters(code: &str, language: Language) -> (String, Vec<Change>) {
    let mut code = code.to_owned();
    let mut changes = Vec::new();
    for _ in 0..MAX_PARSED_BYTES / code.len().max(1) {
        let Some((offset, character)) = find_stray_character(&code, language) else {
            break;
        };
        let change = if INVISIBLE_CHARACTERS.contains(&character) {
            code.replace_range(offset..offset + character.len_utf8(), " ");
            Change::InvisibleCharacters
        } else if replace_delimiters(&mut code, offset, character).is_some() {
            Change::TypographicQuotes
        } else {
            break;
        };
        if !changes.contains(&change) {
            changes.push(change);
        }
    }
    (code, changes)
}

/// Returns the first stray character that is outside every token, with its offset.
fn find_stray_character(code: &str, language: Language) -> Option<(usize, char)> {
    if language == Language::Html || !code.contains(is_stray_character) {
        return None;
    }
    let read_stray = |offset: usize| {
        Some((
            offset,
            code.get(offset..)?
                .chars()
                .next()
                .filter(|character| is_stray_character(*character))?,
        ))
    };
    if language != Language::Loop {
        return read_stray(Outline::parse(code, language.is_typescript()).err()?.offset);
    }
    let tokens = Tokens::tokenize(code);
    let mut symbols = tokens.list.iter().filter(|token| token.kind == TokenKind::Symbol);
    symbols.find_map(|token| read_stray(token.span.start as usize))
}

/// Replaces the quote `opener` at `offset` and the quote that closes it. Returns `None` if its line has none.
fn replace_delimiters(code: &mut String, offset: usize, opener: char) -> Option<()> {
    let (closers, straight_quote, other_quote) = if SINGLE_QUOTES.contains(&opener) {
        (SINGLE_QUOTES, '\'', '"')
    } else {
        (DOUBLE_QUOTES, '"', '\'')
    };
    let content_start = offset + opener.len_utf8();
    let line = code[content_start..].lines().next()?;
    let mut candidates = line.match_indices(|character| closers.contains(&character) || character == straight_quote);
    // An apostrophe, as in `it’s`, is followed by text and not by punctuation.
    let ends_operand = |(index, quote): &(usize, &str)| {
        let rest = line[index + quote.len()..].trim_start();
        rest.is_empty() || rest.starts_with([')', ',', ';', '+', ']', '}', ':', '.', '?', '=', '/'])
    };
    let (content_length, closer) = candidates.clone().find(ends_operand).or_else(|| candidates.next())?;

    let content = &line[..content_length];
    let delimiter = [straight_quote, other_quote]
        .into_iter()
        .find(|quote| !content.contains(*quote))?;
    let literal = format!("{delimiter}{content}{delimiter}");
    code.replace_range(offset..content_start + content_length + closer.len(), &literal);
    Some(())
}
