//! `util.format`, which produces the line that `console.log` prints.

use super::printer::inspect_value;
use super::shape::{InspectOptions, ObjectKind, Shape, ValueSource};
use crate::semantics::number::{format_number, parse_float, parse_int, string_to_number};

/// The characters that consume an argument when they follow `%`.
const SPECIFIERS: &str = "sdifjoOc";

/// Returns the text of `console.log(...arguments)`, with no newline.
pub(crate) fn format_arguments<S: ValueSource>(source: &mut S, arguments: &[S::Value]) -> String {
    let Some((first, mut remaining)) = arguments.split_first() else {
        return String::new();
    };
    let mut line = match source.describe_value(first, 0) {
        Shape::String(text) if remaining.is_empty() || !text.contains('%') => text,
        Shape::String(template) => expand_template(source, &template, &mut remaining),
        _ => inspect_value(source, first, InspectOptions::default()),
    };

    for value in remaining {
        let text = match source.describe_value(value, 0) {
            Shape::String(text) => text,
            _ => inspect_value(source, value, InspectOptions::default()),
        };
        line.push(' ');
        line.push_str(&text);
    }
    line
}

/// Replaces each specifier in `template` with a value that it removes from the front of `arguments`.
fn expand_template<S: ValueSource>(source: &mut S, template: &str, arguments: &mut &[S::Value]) -> String {
    let mut line = String::new();
    let mut characters = template.chars();
    while let Some(character) = characters.next() {
        if character != '%' {
            line.push(character);
            continue;
        }
        match (characters.next(), arguments.split_first()) {
            (Some('%') | None, _) => line.push('%'),
            (Some(specifier), Some((value, remaining))) if SPECIFIERS.contains(specifier) => {
                line.push_str(&format_specifier(source, specifier, value));
                *arguments = remaining;
            }
            (Some(other), _) => line.extend(['%', other]),
        }
    }
    line
}

/// Formats `value` for `specifier`, which is one of [`SPECIFIERS`].
fn format_specifier<S: ValueSource>(source: &mut S, specifier: char, value: &S::Value) -> String {
    let default_options = InspectOptions::default();
    match (specifier, source.describe_value(value, 0)) {
        ('c', _) => String::new(),
        ('j', _) => source.convert_to_json(value),
        ('o', _) => {
            let options = InspectOptions {
                max_depth: 4,
                shows_length: true,
                ..default_options
            };
            inspect_value(source, value, options)
        }
        ('O', _) => inspect_value(source, value, default_options),
        ('s', Shape::String(text)) => text,
        ('s', Shape::Object(object))
            if matches!(object.kind, ObjectKind::Function { .. } | ObjectKind::Class { .. })
                || source.has_custom_to_string(value) =>
        {
            source.convert_to_string(value)
        }
        ('s', _) | ('d' | 'i', Shape::BigInt(_)) => {
            let options = InspectOptions {
                max_depth: 0,
                ..default_options
            };
            inspect_value(source, value, options)
        }
        (_, Shape::Symbol(_)) | ('d', Shape::Undefined) => "NaN".into(),
        ('d', Shape::Null) => "0".into(),
        ('d', Shape::Bool(boolean)) => u8::from(boolean).to_string(),
        ('d', Shape::Number(number)) => format_number(number),
        ('d', Shape::String(text)) => format_number(string_to_number(&text)),
        ('d', _) => format_number(source.convert_to_number(value)),
        ('i', _) => format_number(parse_int(&source.convert_to_string(value))),
        _ => format_number(parse_float(&source.convert_to_string(value))),
    }
}
