//! The text that names an object: `Map(2) {`, `[Function: f]`, `[Array]`.

use super::layout::format_omitted_count;
use super::shape::{ObjectKind, ObjectShape};

impl<V> ObjectKind<V> {
    /// Returns whether the contents are printed in square brackets.
    pub(super) fn is_list(&self) -> bool {
        matches!(self, ObjectKind::Array { .. } | ObjectKind::TypedArray { .. })
    }

    /// Returns whether there is no internal state to print between the brackets.
    pub(super) fn is_empty(&self) -> bool {
        match self {
            ObjectKind::Weak
            | ObjectKind::Pending
            | ObjectKind::Fulfilled(_)
            | ObjectKind::Rejected(_)
            | ObjectKind::ArrayBuffer { .. } => false,
            _ => self.item_count().is_none_or(|count| count == 0),
        }
    }

    fn item_count(&self) -> Option<usize> {
        match self {
            ObjectKind::Array { length, .. } | ObjectKind::TypedArray { length, .. } => Some(*length),
            ObjectKind::Set { size, .. } | ObjectKind::Map { size, .. } => Some(*size),
            _ => None,
        }
    }
}

/// Returns the class name, then `item_count` in parentheses, then the tag if the class name does not contain it.
fn format_type_name<V>(object: &ObjectShape<V>, item_count: Option<usize>) -> String {
    let size = match item_count {
        Some(count) => format!("({count})"),
        None => String::new(),
    };
    let tag = object.tag.as_deref().unwrap_or_default();
    match &object.class_name {
        Some(class_name) if class_name.contains(tag) => format!("{class_name}{size}"),
        Some(class_name) => format!("{class_name}{size} [{tag}]"),
        None if tag == "Module" => "[Module: null prototype]".into(),
        None if object.kind.is_list() => format!("[Array{size}: null prototype]"),
        None if tag.is_empty() => "[Object: null prototype]".into(),
        None => format!("[Object: null prototype] [{tag}]"),
    }
}

/// Returns the text up to and including the opening bracket of `object`.
pub(super) fn format_opening<V>(object: &ObjectShape<V>) -> String {
    match (&object.kind, format_type_name(object, None).as_str()) {
        (ObjectKind::Arguments, _) => "[Arguments] {".into(),
        (ObjectKind::Array { .. }, "Array") => "[".into(),
        (ObjectKind::Plain, "Object") => "{".into(),
        (kind, _) => {
            let bracket = if kind.is_list() { '[' } else { '{' };
            format!("{} {bracket}", format_type_name(object, kind.item_count()))
        }
    }
}

/// Returns the text of an `object` that is below the maximum depth.
pub(super) fn format_collapsed<V>(object: &ObjectShape<V>) -> String {
    match (&object.kind, &object.class_name) {
        (ObjectKind::RegExp(text), _) => text.clone(),
        (_, Some(_)) => format!("[{}]", format_type_name(object, None)),
        (_, None) => format_type_name(object, None),
    }
}

/// Returns the text of a function, class, error, date or regular expression, without its properties.
pub(super) fn format_label<V>(object: &ObjectShape<V>) -> Option<String> {
    let type_name = format_type_name(object, None);
    let label = match &object.kind {
        ObjectKind::Function { name } if name.is_empty() => format!("[{type_name} (anonymous)]"),
        ObjectKind::Function { name } => format!("[{type_name}: {name}]"),
        ObjectKind::Class { name, extends } => {
            let name = if name.is_empty() { "(anonymous)" } else { name };
            match extends {
                Some(base_class) => format!("[class {name} extends {base_class}]"),
                None => format!("[class {name}]"),
            }
        }
        ObjectKind::Error { name, summary } => format!("[{}]", format_error_summary(&type_name, name, summary)),
        ObjectKind::Date(text) | ObjectKind::RegExp(text) => match type_name.as_str() {
            "Date" | "RegExp" => text.clone(),
            _ => format!("{type_name} {text}"),
        },
        _ => return None,
    };
    Some(label)
}

/// Puts `class_name` in the `summary` of an error, so that a subclass that inherits `name` still shows its own.
fn format_error_summary(class_name: &str, name: &str, summary: &str) -> String {
    let Some(suffix) = summary.strip_prefix(name) else {
        return summary.into();
    };
    let is_whole_name = suffix.is_empty() || suffix.starts_with([':', '\n']);
    if !is_whole_name || !name.ends_with("Error") {
        return summary.into();
    }

    if class_name.contains(name) {
        format!("{class_name}{suffix}")
    } else {
        format!("{class_name} [{name}]{suffix}")
    }
}

/// Formats the first `max_count` of `bytes` in hexadecimal. `total_length` is the length of the whole buffer.
pub(super) fn format_bytes(bytes: &[u8], total_length: usize, max_count: usize) -> String {
    let mut parts: Vec<String> = bytes.iter().take(max_count).map(|byte| format!("{byte:02x}")).collect();
    if total_length > parts.len() {
        parts.push(format_omitted_count(total_length - parts.len(), "byte"));
    }
    parts.join(" ")
}
