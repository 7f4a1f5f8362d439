//! Deep and long programs. Each would overflow the stack, or never end, if the parser let it.

use crate::dsl::syntax::{self, MAX_NESTING};
use crate::runtime::Profile;

use super::{create_source, parse_errors, parse_valid, translate};

const NESTING_DELIMITERS: &[(&str, &str)] = &[
    ("(", ")"),
    ("[", "]"),
    ("tick { ", " }"),
    ("if 1 { ", " }"),
    ("`${", "}`"),
    ("x(", ")"),
    ("!", ""),
    ("await ", ""),
    ("log ", ""),
    ("x = ", ""),
    ("timeout ", " { }"),
    ("x then { return ", " }"),
    ("1 || 1 && 1 == 1 < 1 + 1 * (", ")"),
];

fn create_nested_program(open: &str, inside: &str, close: &str, depth: usize) -> String {
    format!("let x\n{}{inside}{}", open.repeat(depth), close.repeat(depth))
}

fn assert_all_passes_succeed(text: &str) {
    syntax::check_runtime(&parse_valid(text), &Profile::default(), true);
    assert!(!translate(text).is_empty());
    assert!(syntax::format_source(&create_source(text)).is_ok());
}

#[test]
fn nesting_works_up_to_the_limit() {
    for (open, close) in NESTING_DELIMITERS {
        assert_all_passes_succeed(&create_nested_program(open, "1", close, MAX_NESTING));
    }
}

#[test]
fn deeper_nesting_is_an_error() {
    for (open, close) in NESTING_DELIMITERS {
        let depth = if open.len() == 1 { 100_000 } else { 3 * MAX_NESTING };
        let errors = parse_errors(&create_nested_program(open, "1", close, depth));
        assert!(errors[0].message.contains("nested too deeply"), "{open}: {errors:?}");
    }
}

#[test]
fn a_long_chain_is_not_deep() {
    for (start, link) in [
        ("1", " + 1"),
        ("promise { }", " then { }"),
        ("if 1 { }", " else if 1 { }"),
        ("[]", "[0]"),
    ] {
        assert_all_passes_succeed(&format!("{start}{}", link.repeat(20_000)));
    }
    assert_all_passes_succeed(&format!("[{}]", "timeout 1 + 1 { }, ".repeat(2 * MAX_NESTING)));
}

#[test]
fn an_error_deep_inside_is_found_without_exponential_backtracking() {
    let ambiguous_delimiters = [
        ("log (", ")"),
        ("[log 1, ", "]"),
        ("timeout async { ", " }"),
        ("log 1 + (", ")"),
        ("log x then { ", " }"),
    ];
    for (open, close) in NESTING_DELIMITERS.iter().chain(&ambiguous_delimiters) {
        let text = create_nested_program(open, "1 + ?", close, 60);
        assert_eq!(&text[parse_errors(&text)[0].span.range()], "?", "{open}");
    }
}
