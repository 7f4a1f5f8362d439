//! `JSON.parse`, with V8's messages for the usual mistakes, and the time that large texts take.

use crate::base::cost;
use crate::javascript::engine::{Arguments, Engine, Extension, JsResult, Value, ValueExt};

pub(super) static EXTENSION: Extension = Extension {
    name: "language/json",
    on_start: Some(|engine| {
        let json = engine.get_intrinsic("JSON")?;
        engine.wrap_method(&json, "parse", parse_json)?;
        engine.wrap_method(&json, "stringify", stringify_json)
    }),
    ..Extension::EMPTY
};

/// V8 quotes a text of up to this length whole, and otherwise half as much on each side of the error.
const MAX_QUOTED_LENGTH: usize = 20;

/// Parsing or generating a byte of JSON takes as long as copying it this many times.
const PASSES_PER_BYTE: usize = 6;

fn stringify_json(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let result = engine.call(&arguments.captures[0], arguments.this, arguments.values)?;
    if let Some(text) = result.as_text() {
        engine.report_processed_bytes(text.len() * PASSES_PER_BYTE);
    }
    Ok(result)
}

fn parse_json(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let text = arguments.get(0).to_text()?;
    engine.consume_steps(cost::JS_JSON_BYTE * text.len() as u64)?;
    engine.report_processed_bytes(text.len() * PASSES_PER_BYTE);
    if let Some(message) = describe_syntax_error(&text) {
        return Err(engine.throw(engine.create_error("SyntaxError", &message)));
    }
    // Converting the argument again would call its `toString` twice.
    let source = if arguments.get(0).is_string() {
        arguments.get(0).clone()
    } else {
        engine.to_value(text)?
    };
    engine.call(
        &arguments.captures[0],
        arguments.this,
        &[source, arguments.get(1).clone()],
    )
}

/// Returns V8's message for `text`, or `None` if it is valid or its error is a rare one.
fn describe_syntax_error(text: &str) -> Option<String> {
    let error = serde_json::from_str::<serde::de::IgnoredAny>(text).err()?;
    if ["undefined", "NaN", "[object Object]"].contains(&text) {
        return Some(format!("\"{text}\" is not valid JSON"));
    }
    let line = error.line();
    let line_start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let offset = if error.is_eof() {
        text.len()
    } else {
        (line_start + error.column()).saturating_sub(1)
    };
    let (before, after) = text.split_at_checked(offset)?;

    let reason = error.to_string();
    let has_reason = |prefix| reason.starts_with(prefix);
    let summary = if has_reason("EOF while parsing a string") {
        "Unterminated string in JSON"
    } else if has_reason("trailing characters") {
        "Unexpected non-whitespace character after JSON"
    } else if before.trim_end().ends_with('{') {
        "Expected property name or '}' in JSON"
    } else if has_reason("key must be a string") {
        "Expected double-quoted property name in JSON"
    } else if has_reason("expected `,` or `}`") || has_reason("EOF while parsing an object") {
        "Expected ',' or '}' after property value in JSON"
    } else if error.is_eof() {
        return Some("Unexpected end of JSON input".into());
    } else if has_reason("expected value") || has_reason("expected ident") {
        let token = after.chars().next()?;
        return Some(format!(
            "Unexpected token '{token}', {} is not valid JSON",
            quote_around(text, offset)?
        ));
    } else {
        return None;
    };
    Some(format!(
        "{summary} at position {offset} (line {line} column {})",
        offset - line_start + 1
    ))
}

fn quote_around(text: &str, offset: usize) -> Option<String> {
    let radius = if text.len() > MAX_QUOTED_LENGTH {
        MAX_QUOTED_LENGTH / 2
    } else {
        text.len()
    };
    let start = offset.saturating_sub(radius);
    let end = text.len().min(offset + radius);
    let prefix = if start > 0 { "..." } else { "" };
    let suffix = if end < text.len() { "..." } else { "" };
    Some(format!("{prefix}\"{}\"{suffix}", text.get(start..end)?))
}
