//! The interpreter's test programs, translated to JavaScript.

use std::collections::BTreeSet;
use std::fs;

use crate::test_support::{load_program, predict_orders};
use crate::{Language, Options};

/// The programs that JavaScript does not run as Node does: QuickJS's longest string is twice as long as V8's, and
/// `net` is not modelled.
const EXCLUDED_PROGRAMS: &[&str] = &[
    "a-string-has-a-longest-length.loop",
    "callbacks-get-nodes-arguments.loop",
];

#[test]
fn translation_has_the_orders_that_node_printed() {
    let directory = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/interpreter");
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if EXCLUDED_PROGRAMS.iter().any(|name| path.ends_with(name)) {
            continue;
        }
        let program = load_program(&fs::read_to_string(&path).unwrap(), Options::default());
        let options = Options {
            language: Language::Js,
            ..Options::default()
        };
        let prediction = predict_orders(&program.translate_to_javascript().unwrap(), options);
        let predicted: BTreeSet<Vec<&str>> = prediction
            .orders
            .iter()
            .map(|order| order.stdout().into_iter().map(str::trim).collect())
            .collect();
        let expected: BTreeSet<Vec<&str>> = program
            .directives
            .expects
            .iter()
            .map(|expect| expect.lines.iter().map(String::as_str).collect())
            .collect();
        assert_eq!(predicted, expected, "{}", path.display());
    }
}
