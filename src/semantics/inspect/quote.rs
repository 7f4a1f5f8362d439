//! The quoting of strings and property keys inside another value.

use super::layout::{count_code_units, format_omitted_count};
use super::shape::PropertyKey;

/// `maxStringLength`, in UTF-16 code units.
const MAX_STRING_LENGTH: usize = 10_000;
/// A string of at most this length is never split into lines.
const MIN_SPLIT_LENGTH: usize = 16;

/// Quotes and truncates `text`. A string that does not fit in `line_width` is split after each of its newlines.
pub(super) fn format_string(text: &str, line_width: usize, indent_width: usize) -> String {
    let mut length = 0;
    let truncation_offset = text.find(|character: char| {
        length += character.len_utf16();
        length > MAX_STRING_LENGTH
    });
    let (visible, omitted) = text.split_at(truncation_offset.unwrap_or(text.len()));
    let trailer = if omitted.is_empty() {
        String::new()
    } else {
        format_omitted_count(count_code_units(omitted), "character")
    };

    let available_width = line_width.saturating_sub(indent_width + 4);
    if count_code_units(visible) <= available_width.max(MIN_SPLIT_LENGTH) {
        return quote_string(visible) + &trailer;
    }
    let lines: Vec<String> = visible.split_inclusive('\n').map(quote_string).collect();
    lines.join(&format!(" +\n{}", " ".repeat(indent_width + 2))) + &trailer
}

/// Returns the text before the colon of a property.
pub(super) fn format_key(key: &PropertyKey) -> String {
    match key {
        PropertyKey::Name(name) if name == "__proto__" => "['__proto__']".into(),
        PropertyKey::Name(name) if is_unquoted_key(name) => name.clone(),
        PropertyKey::Name(name) => quote_string(name),
        PropertyKey::Symbol(description) => format!("Symbol({})", escape_string(description, '\'')),
        PropertyKey::Hidden(name) => format!("[{name}]"),
    }
}

fn is_unquoted_key(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || character == '_')
}

/// Escapes `text` and encloses it in the first kind of quotes that it does not contain, or else in single quotes.
pub(in crate::semantics) fn quote_string(text: &str) -> String {
    let needs_escape = |quote: char| text.contains(quote) || (quote == '`' && text.contains("${"));
    let quote = ['\'', '"', '`']
        .into_iter()
        .find(|quote| !needs_escape(*quote))
        .unwrap_or('\'');
    format!("{quote}{}{quote}", escape_string(text, quote))
}

fn escape_string(text: &str, quote: char) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => escaped.push_str("\\n"),
            '\t' => escaped.push_str("\\t"),
            '\r' => escaped.push_str("\\r"),
            '\u{8}' => escaped.push_str("\\b"),
            '\u{c}' => escaped.push_str("\\f"),
            _ if character == '\\' || character == quote => escaped.extend(['\\', character]),
            _ if character.is_control() => escaped.push_str(&format!("\\x{:02X}", u32::from(character))),
            _ => escaped.push(character),
        }
    }
    escaped
}
