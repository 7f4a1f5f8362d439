//! The errors that V8 and Node throw at a program, as data, and their text on each runtime.

use super::inspect::quote_string;
use super::number::{format_number, number_to_string};
use crate::runtime::Profile;

/// The longest string, in UTF-16 code units, that `ERR_INVALID_ARG_TYPE` shows whole, and the prefix of a longer one.
const MAX_RECEIVED_STRING_LENGTH: usize = 28;
const RECEIVED_STRING_PREFIX_LENGTH: usize = 25;
/// The longest inspected value that `ERR_INVALID_ARG_VALUE` shows.
const MAX_RECEIVED_VALUE_LENGTH: usize = 128;

/// What an error message can say about a value of any guest.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ValueSummary {
    /// `undefined`
    Undefined,
    /// `null`
    Null,
    /// A boolean.
    Boolean(bool),
    /// A number.
    Number(f64),
    /// A bigint's digits, with no `n`.
    BigInt(String),
    /// A string.
    String(String),
    /// A symbol's description.
    Symbol(String),
    /// A function's name, which may be empty.
    Function(String),
    /// The name of an object's constructor.
    Instance(String),
    /// The inspected text of an object that has no constructor.
    NullPrototype(String),
}

/// An error that V8 or Node throws. A field named `expression` is source text, as V8 prints it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each variant's comment names its fields")]
pub(crate) enum GuestError<'a> {
    /// The call stack is full.
    StackOverflow,
    /// A string would exceed V8's maximum length.
    InvalidStringLength,
    /// The variable `name` is used before its declaration has run.
    UninitializedVariable { name: &'a str },
    /// The value of `expression` is called.
    NotAFunction { expression: &'a str },
    /// `for...of` iterates over the value of `expression`.
    ExpressionNotIterable { expression: &'a str },
    /// A built-in function such as `Promise.all` iterates over `value`.
    ValueNotIterable { value: &'a ValueSummary },
    /// The property `key` of `null` or `undefined` is read. V8 omits a key that is not a primitive.
    PropertyOfNullish {
        is_null: bool,
        key: &'a str,
        is_key_primitive: bool,
    },
    /// A promise is resolved with itself.
    PromiseCycle,
    /// Every input of `Promise.any` was rejected.
    AllPromisesRejected,
    /// A promise was rejected with a `reason` that is not an error, and has no handler.
    UnhandledRejection { reason: &'a str },
    /// The callback `parameter` of a timer, `nextTick` or `fs` function is `received`, which is not a function.
    InvalidCallback {
        parameter: &'a str,
        received: &'a ValueSummary,
    },
    /// `parameter` is `received`. `expected` follows "must be", as in `of type function`. A `parameter` with a dot
    /// names a property of an options object.
    InvalidArgumentType {
        parameter: &'a str,
        expected: &'a str,
        received: &'a ValueSummary,
    },
    /// The `path` of an `fs` function is `received`, which is not a string, a `Buffer` or a URL.
    InvalidPathType { received: &'a ValueSummary },
    /// The `path` of an `fs` function contains U+0000.
    NullByteInPath { path: &'a str },
}

/// The properties of an error object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ErrorText {
    /// `error.name`, such as `TypeError`. It is also the constructor's name, except that Node 10 appends the code.
    pub name: &'static str,
    /// `error.code`, which only Node's own errors have.
    pub code: Option<&'static str>,
    /// `error.message`
    pub message: String,
}

impl ErrorText {
    /// Returns the name of the error's constructor.
    pub(crate) fn class_name(&self) -> &'static str {
        self.name
            .split_once(' ')
            .map_or(self.name, |(class_name, _)| class_name)
    }
}

impl GuestError<'_> {
    /// Returns the error's name, code and message on the runtime `profile`.
    pub(crate) fn to_text(self, profile: &Profile) -> ErrorText {
        let is_legacy = profile.has_legacy_error_messages;
        let code = self.get_code(is_legacy);
        let name = match (self, code) {
            (GuestError::StackOverflow | GuestError::InvalidStringLength, _) => "RangeError",
            (GuestError::UninitializedVariable { .. }, _) => "ReferenceError",
            (GuestError::AllPromisesRejected, _) => "AggregateError",
            (GuestError::UnhandledRejection { .. }, _) => "UnhandledPromiseRejection",
            (_, Some("ERR_INVALID_CALLBACK")) => "TypeError [ERR_INVALID_CALLBACK]",
            (_, Some("ERR_INVALID_ARG_TYPE")) if is_legacy => "TypeError [ERR_INVALID_ARG_TYPE]",
            (_, Some("ERR_INVALID_ARG_VALUE")) if is_legacy => "TypeError [ERR_INVALID_ARG_VALUE]",
            _ => "TypeError",
        };
        let legacy_message = if is_legacy { self.format_legacy_message() } else { None };
        let message = legacy_message.unwrap_or_else(|| self.format_message());
        ErrorText { name, code, message }
    }

    fn get_code(self, is_legacy: bool) -> Option<&'static str> {
        match self {
            GuestError::UnhandledRejection { .. } => Some("ERR_UNHANDLED_REJECTION"),
            GuestError::InvalidCallback { .. } if is_legacy => Some("ERR_INVALID_CALLBACK"),
            GuestError::InvalidCallback { .. }
            | GuestError::InvalidArgumentType { .. }
            | GuestError::InvalidPathType { .. } => Some("ERR_INVALID_ARG_TYPE"),
            GuestError::NullByteInPath { .. } => Some("ERR_INVALID_ARG_VALUE"),
            _ => None,
        }
    }

    fn format_message(self) -> String {
        match self {
            GuestError::StackOverflow => "Maximum call stack size exceeded".into(),
            GuestError::InvalidStringLength => "Invalid string length".into(),
            GuestError::UninitializedVariable { name } => format!("Cannot access '{name}' before initialization"),
            GuestError::NotAFunction { expression } => format!("{expression} is not a function"),
            GuestError::ExpressionNotIterable { expression } => match expression.strip_suffix("(...)") {
                Some(callee) => format_call_not_iterable(callee),
                None => format!("{expression} is not iterable"),
            },
            GuestError::ValueNotIterable { value } => {
                let subject = match value {
                    ValueSummary::Null | ValueSummary::Boolean(_) | ValueSummary::Number(_) => {
                        format!("{} {}", value.type_name(), value.format_for_v8())
                    }
                    _ => value.type_name().into(),
                };
                format!("{subject} is not iterable (cannot read property Symbol(Symbol.iterator))")
            }
            GuestError::PropertyOfNullish {
                is_null,
                key,
                is_key_primitive,
            } => {
                let object = format_nullish(is_null);
                if is_key_primitive {
                    format!("Cannot read properties of {object} (reading '{key}')")
                } else {
                    format!("Cannot read properties of {object}")
                }
            }
            GuestError::PromiseCycle => "Chaining cycle detected for promise #<Promise>".into(),
            GuestError::AllPromisesRejected => "All promises were rejected".into(),
            GuestError::UnhandledRejection { reason } => format!(
                "This error originated either by throwing inside of an async function without a catch block, or by \
                 rejecting a promise which was not handled with .catch(). The promise rejected with the reason \
                 \"{reason}\"."
            ),
            GuestError::InvalidCallback { parameter, received } => {
                format_invalid_type(parameter, "of type function", &received.format_for_node())
            }
            GuestError::InvalidArgumentType {
                parameter,
                expected,
                received,
            } => format_invalid_type(parameter, expected, &received.format_for_node()),
            GuestError::InvalidPathType { received } => {
                let expected = "of type string or an instance of Buffer or URL";
                format_invalid_type("path", expected, &received.format_for_node())
            }
            GuestError::NullByteInPath { path } => {
                format_null_byte_in_path("a string, Uint8Array, or URL", &quote_string(path))
            }
        }
    }

    /// Returns Node 10's message, if it differs from the current one.
    fn format_legacy_message(self) -> Option<String> {
        let message = match self {
            GuestError::UninitializedVariable { name } => format!("{name} is not defined"),
            GuestError::ExpressionNotIterable { expression } if expression.ends_with("(...)") => {
                format_call_not_iterable(expression)
            }
            GuestError::ValueNotIterable {
                value: value @ (ValueSummary::Undefined | ValueSummary::Null),
            } => {
                format!(
                    "Cannot read property 'Symbol(Symbol.iterator)' of {}",
                    value.type_name()
                )
            }
            GuestError::ValueNotIterable {
                value: ValueSummary::Function(_),
            } => return None,
            GuestError::ValueNotIterable { value } => format!("{} is not iterable", value.format_for_v8()),
            GuestError::PropertyOfNullish { is_null, key, .. } => {
                format!("Cannot read property '{key}' of {}", format_nullish(is_null))
            }
            GuestError::InvalidCallback { .. } => "Callback must be a function".into(),
            GuestError::InvalidArgumentType {
                parameter,
                expected,
                received,
            } => {
                let expected = expected.replace("function", "Function");
                format_invalid_type(parameter, &expected, &format!("type {}", received.type_name()))
            }
            GuestError::InvalidPathType { received } => {
                let expected = "one of type string, Buffer, or URL";
                format_invalid_type("path", expected, &format!("type {}", received.type_name()))
            }
            GuestError::NullByteInPath { path } => {
                let quoted_path = quote_string(path).replace("\\x00", "\\u0000");
                format_null_byte_in_path("a string or Uint8Array", &quoted_path)
            }
            _ => return None,
        };
        Some(message)
    }
}

impl ValueSummary {
    /// Returns the result of `typeof`.
    fn type_name(&self) -> &'static str {
        match self {
            ValueSummary::Undefined => "undefined",
            ValueSummary::Boolean(_) => "boolean",
            ValueSummary::Number(_) => "number",
            ValueSummary::BigInt(_) => "bigint",
            ValueSummary::String(_) => "string",
            ValueSummary::Symbol(_) => "symbol",
            ValueSummary::Function(_) => "function",
            ValueSummary::Null | ValueSummary::Instance(_) | ValueSummary::NullPrototype(_) => "object",
        }
    }

    /// Returns the text that V8 puts in a message for the value, without running any of the program's code.
    pub(crate) fn format_for_v8(&self) -> String {
        match self {
            ValueSummary::Undefined => "undefined".into(),
            ValueSummary::Null => "null".into(),
            ValueSummary::Boolean(boolean) => boolean.to_string(),
            ValueSummary::Number(number) => number_to_string(*number),
            ValueSummary::BigInt(text) | ValueSummary::String(text) | ValueSummary::Function(text) => text.clone(),
            ValueSummary::Symbol(description) => format!("Symbol({description})"),
            ValueSummary::Instance(class_name) if class_name == "Array" => "[object Array]".into(),
            ValueSummary::Instance(class_name) => format!("#<{class_name}>"),
            ValueSummary::NullPrototype(_) => "[object Object]".into(),
        }
    }

    /// Returns the text that follows "Received" in `ERR_INVALID_ARG_TYPE`.
    fn format_for_node(&self) -> String {
        let primitive_text = match self {
            ValueSummary::Undefined | ValueSummary::Null => return self.format_for_v8(),
            ValueSummary::Function(name) => return format!("function {name}"),
            ValueSummary::Instance(class_name) => return format!("an instance of {class_name}"),
            ValueSummary::NullPrototype(text) => return text.clone(),
            ValueSummary::Boolean(_) | ValueSummary::Symbol(_) => self.format_for_v8(),
            ValueSummary::Number(number) => format_number(*number),
            ValueSummary::BigInt(digits) => format!("{digits}n"),
            ValueSummary::String(text) => {
                let text = truncate(text, MAX_RECEIVED_STRING_LENGTH, RECEIVED_STRING_PREFIX_LENGTH);
                if text.contains('\'') {
                    serde_json::Value::String(text).to_string()
                } else {
                    format!("'{text}'")
                }
            }
        };
        format!("type {} ({primitive_text})", self.type_name())
    }
}

fn format_nullish(is_null: bool) -> &'static str {
    if is_null { "null" } else { "undefined" }
}

fn format_call_not_iterable(callee: &str) -> String {
    format!("{callee} is not a function or its return value is not iterable")
}

fn format_invalid_type(parameter: &str, expected: &str, received: &str) -> String {
    let role = if parameter.contains('.') {
        "property"
    } else {
        "argument"
    };
    format!("The \"{parameter}\" {role} must be {expected}. Received {received}")
}

fn format_null_byte_in_path(expected: &str, quoted_path: &str) -> String {
    let received = truncate(quoted_path, MAX_RECEIVED_VALUE_LENGTH, MAX_RECEIVED_VALUE_LENGTH);
    format!("The argument 'path' must be {expected} without null bytes. Received {received}")
}

/// Returns `text` if it has at most `max_length` UTF-16 code units, and otherwise the first `prefix_length` and `...`.
fn truncate(text: &str, max_length: usize, prefix_length: usize) -> String {
    let code_units: Vec<u16> = text.encode_utf16().take(max_length + 1).collect();
    if code_units.len() <= max_length {
        return text.into();
    }
    String::from_utf16_lossy(&code_units[..prefix_length]) + "..."
}

#[cfg(test)]
mod tests;
