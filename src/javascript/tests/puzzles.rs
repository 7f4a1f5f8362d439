//! Puzzles in the styles that people publish, against what real Node printed for them.
//!
//! The recordings have no stack frames, and `#ms` in place of each duration.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Budget, Language, Options, Program, Source};
use serde::Deserialize;

use crate::test_support::{options_for_runtime, resolve_project_path};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Order {
    stdout: Vec<String>,
    exit_code: Option<i32>,
}

/// Replaces each number that is followed by `ms` or `s`, along with its unit.
fn mask_durations(line: &str) -> String {
    let Some(start) = line.find(|character: char| character.is_ascii_digit()) else {
        return line.into();
    };
    let rest = line[start..].trim_start_matches(|character: char| character.is_ascii_digit() || character == '.');
    let after_unit = ["ms", " ms", "s", " s"].iter().find_map(|unit| rest.strip_prefix(unit));
    match after_unit.filter(|after| !after.starts_with(char::is_alphanumeric)) {
        Some(after) => format!("{}#ms{}", &line[..start], mask_durations(after)),
        None => format!("{}{}", &line[..line.len() - rest.len()], mask_durations(rest)),
    }
}

fn predict_puzzle(name: &str, runtime: &str) -> Vec<Order> {
    let path = resolve_project_path("tests/cases/puzzles").join(name);
    let options = Options {
        language: Language::from_path(&path).unwrap(),
        ..options_for_runtime(runtime)
    };
    let source = Source::new(name, Some(path.clone()), &std::fs::read_to_string(path).unwrap());
    let prediction = crate::predict(&Program::load(source, options).unwrap(), Budget::DEFAULT).unwrap();
    assert!(prediction.complete, "{name}");
    let normalize = |order: &crate::Order| Order {
        stdout: order.stdout().into_iter().map(mask_durations).collect(),
        exit_code: order.termination.exit_code(),
    };
    prediction.orders.iter().map(normalize).collect()
}

#[test]
fn each_has_the_orders_that_node_printed() {
    let text = std::fs::read_to_string(resolve_project_path("tests/cases/puzzles/orders.json")).unwrap();
    let recordings: BTreeMap<String, BTreeMap<String, Vec<Order>>> = serde_json::from_str(&text).unwrap();
    assert!(recordings.len() >= 100);
    for (name, runtimes) in recordings {
        for (runtime, recorded) in runtimes {
            let predicted = crate::javascript::with_stack(|| predict_puzzle(&name, &runtime));
            assert_eq!(predicted[0], recorded[0], "the calm order of {name} on {runtime}");
            assert_eq!(
                BTreeSet::from_iter(&predicted),
                BTreeSet::from_iter(&recorded),
                "{name} on {runtime}"
            );
        }
    }
}
