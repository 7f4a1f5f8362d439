//! Each expected text was printed by the named version of Node.

use super::{GuestError, ValueSummary};
use crate::runtime::Profile;

fn format_error(error: GuestError, runtime_name: &str) -> String {
    let text = error.to_text(&Profile::from_name(runtime_name).unwrap());
    format!("{}: {}", text.name, text.message)
}

#[test]
fn invalid_callback_describes_received_value() {
    let cases = [
        (ValueSummary::Undefined, "undefined"),
        (ValueSummary::Null, "null"),
        (ValueSummary::Number(-0.0), "type number (-0)"),
        (ValueSummary::Boolean(true), "type boolean (true)"),
        (ValueSummary::BigInt("5".into()), "type bigint (5n)"),
        (ValueSummary::Symbol("s".into()), "type symbol (Symbol(s))"),
        (ValueSummary::String("it's".into()), "type string (\"it's\")"),
        (
            ValueSummary::String("a".repeat(28)),
            "type string ('aaaaaaaaaaaaaaaaaaaaaaaaaaaa')",
        ),
        (
            ValueSummary::String("a".repeat(29)),
            "type string ('aaaaaaaaaaaaaaaaaaaaaaaaa...')",
        ),
        (ValueSummary::Instance("Array".into()), "an instance of Array"),
    ];
    for (received, description) in cases {
        let error = GuestError::InvalidCallback {
            parameter: "callback",
            received: &received,
        };
        let expected = format!("TypeError: The \"callback\" argument must be of type function. Received {description}");
        assert_eq!(format_error(error, "node24"), expected);
        assert_eq!(
            format_error(error, "node10"),
            "TypeError [ERR_INVALID_CALLBACK]: Callback must be a function"
        );
    }
}

#[test]
fn null_byte_in_path_quotes_the_path() {
    let error = GuestError::NullByteInPath { path: "a\0b" };
    assert_eq!(
        format_error(error, "node24"),
        "TypeError: The argument 'path' must be a string, Uint8Array, or URL without null bytes. Received 'a\\x00b'"
    );
    assert_eq!(
        format_error(error, "node10"),
        "TypeError [ERR_INVALID_ARG_VALUE]: The argument 'path' must be a string or Uint8Array without null bytes. \
         Received 'a\\u0000b'"
    );
}

#[test]
fn invalid_path_type_lists_accepted_types() {
    let error = GuestError::InvalidPathType {
        received: &ValueSummary::Function("f".into()),
    };
    assert_eq!(
        format_error(error, "node24"),
        "TypeError: The \"path\" argument must be of type string or an instance of Buffer or URL. Received function f"
    );
    assert_eq!(
        format_error(error, "node10"),
        "TypeError [ERR_INVALID_ARG_TYPE]: The \"path\" argument must be one of type string, Buffer, or URL. \
         Received type function"
    );
}

#[test]
fn value_that_is_not_iterable_is_described() {
    let error = GuestError::ValueNotIterable {
        value: &ValueSummary::Number(5.0),
    };
    assert_eq!(
        format_error(error, "node24"),
        "TypeError: number 5 is not iterable (cannot read property Symbol(Symbol.iterator))"
    );
    assert_eq!(format_error(error, "node10"), "TypeError: 5 is not iterable");
}
