//! The values of number and string literals.

use std::str::CharIndices;

use super::errors::{EscapeError, ParseResult, SyntaxError};
use crate::base::source::Span;

/// Returns the value of the number `literal` at `span`, in milliseconds if it has a unit.
pub(super) fn parse_number(literal: &str, span: Span) -> ParseResult<f64> {
    let stripped = literal.replace('_', "");
    if let Some(value) = parse_prefixed_integer(&stripped) {
        return Ok(value as f64);
    }

    let digits = stripped.trim_end_matches(char::is_alphabetic);
    let unit = &stripped[digits.len()..];
    let has_leading_zero = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let error = match (digits.parse::<f64>(), unit) {
        (Err(_), _) => SyntaxError::InvalidNumber { literal },
        (Ok(value), _) if has_leading_zero => SyntaxError::LeadingZero { literal, value, unit },
        (Ok(value), "" | "ms") => return Ok(value),
        // An exponent keeps 1.1s at exactly 1100, which multiplication would not.
        (Ok(value), "s") => return Ok(format!("{digits}e3").parse().unwrap_or(value * 1000.0)),
        (Ok(_), _) => SyntaxError::UnknownUnit { digits, unit },
    };
    Err(error.to_diagnostic(span).into())
}

/// Parses a hexadecimal, octal or binary `literal`.
fn parse_prefixed_integer(literal: &str) -> Option<u128> {
    let radix = match literal.get(..2)? {
        "0x" | "0X" => 16,
        "0o" | "0O" => 8,
        "0b" | "0B" => 2,
        _ => return None,
    };
    u128::from_str_radix(&literal[2..], radix).ok()
}

/// Applies JavaScript's escapes to `content`, the text between two quotes, which starts at `content_offset`.
pub(super) fn unescape_string(content: &str, content_offset: usize) -> ParseResult<String> {
    if !content.contains(['\\', '\r']) {
        return Ok(content.to_owned());
    }
    let mut value = String::with_capacity(content.len());
    let mut characters = content.char_indices();
    while let Some((offset, character)) = characters.next() {
        match character {
            '\\' => match parse_escape(&mut characters) {
                Ok(escaped_character) => value.extend(escaped_character),
                Err(error) => {
                    let span = Span::new(content_offset + offset, content_offset + characters.offset());
                    let is_valid_javascript = is_javascript_escape(&content[offset + 1..]);
                    return Err(SyntaxError::InvalidEscape {
                        error,
                        is_valid_javascript,
                    }
                    .to_diagnostic(span)
                    .into());
                }
            },
            // A template has the same value whichever line endings its file has.
            '\r' => {
                consume_prefix(&mut characters, "\n");
                value.push('\n');
            }
            _ => value.push(character),
        }
    }
    Ok(value)
}

/// Whether `after_backslash` starts an octal or surrogate escape, which JavaScript accepts and `.loop` does not.
fn is_javascript_escape(after_backslash: &str) -> bool {
    match after_backslash.strip_prefix('u') {
        Some(code) => code.trim_start_matches(['{', '0']).starts_with(['d', 'D']),
        None => after_backslash.starts_with(|character: char| character.is_ascii_digit()),
    }
}

/// Parses the `characters` after a backslash. An escaped line ending gives `None`.
fn parse_escape(characters: &mut CharIndices) -> Result<Option<char>, EscapeError> {
    let Some((_, character)) = characters.next() else {
        return Ok(None);
    };
    let escaped_character = match character {
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        'b' => '\u{8}',
        'f' => '\u{c}',
        'v' => '\u{b}',
        '0' if !characters.as_str().starts_with(|next: char| next.is_ascii_digit()) => '\0',
        '0'..='9' => return Err(EscapeError::Octal),
        'x' => parse_hexadecimal(characters, 2)
            .and_then(char::from_u32)
            .ok_or(EscapeError::InvalidHexadecimal)?,
        'u' => parse_unicode_escape(characters).ok_or(EscapeError::InvalidUnicode)?,
        '\r' => {
            consume_prefix(characters, "\n");
            return Ok(None);
        }
        '\n' | '\u{2028}' | '\u{2029}' => return Ok(None),
        _ => character,
    };
    Ok(Some(escaped_character))
}

/// Parses the `characters` after `\u`: a code point in braces, a code unit, or a surrogate pair.
fn parse_unicode_escape(characters: &mut CharIndices) -> Option<char> {
    if consume_prefix(characters, "{") {
        let code_point = parse_hexadecimal(characters, characters.as_str().find('}')?)?;
        characters.next();
        return char::from_u32(code_point);
    }
    let first_unit = parse_hexadecimal(characters, 4)?;
    if let Some(character) = char::from_u32(first_unit) {
        return Some(character);
    }
    if !consume_prefix(characters, r"\u") {
        return None;
    }
    let second_unit = parse_hexadecimal(characters, 4)?;
    char::decode_utf16([first_unit as u16, second_unit as u16]).next()?.ok()
}

fn parse_hexadecimal(characters: &mut CharIndices, digit_count: usize) -> Option<u32> {
    let digits = characters.as_str().get(..digit_count)?;
    if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    consume_prefix(characters, digits);
    u32::from_str_radix(digits, 16).ok()
}

/// Advances `characters` past `prefix`, and returns whether they started with it.
fn consume_prefix(characters: &mut CharIndices, prefix: &str) -> bool {
    if !characters.as_str().starts_with(prefix) {
        return false;
    }
    for _ in prefix.chars() {
        characters.next();
    }
    true
}
