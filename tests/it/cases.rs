//! The commands against orders that were recorded from real Node.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::support::{resolve_project_path, run_loopdsl};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct RecordedOrder {
    stdout: Vec<String>,
    exit_code: Option<i32>,
    slip_ms: u64,
}

#[derive(Deserialize)]
struct PredictionJson {
    complete: bool,
    orders: Vec<RecordedOrder>,
}

/// Each program's path, runtime and recorded orders, the baseline order first.
fn load_recordings(directory_name: &str) -> Vec<(String, String, Vec<RecordedOrder>)> {
    let text = std::fs::read_to_string(resolve_project_path(&format!(
        "tests/cases/{directory_name}/orders.json"
    )))
    .unwrap();
    let programs: BTreeMap<String, BTreeMap<String, Vec<RecordedOrder>>> = serde_json::from_str(&text).unwrap();
    let flatten_program = |(name, runtimes): (String, BTreeMap<_, _>)| {
        runtimes
            .into_iter()
            .map(move |(runtime, orders)| (format!("tests/cases/{directory_name}/{name}"), runtime, orders))
    };
    let recordings: Vec<_> = programs.into_iter().flat_map(flatten_program).collect();
    assert!(recordings.len() > 10);
    recordings
}

fn predict_json(path: &str, runtime: &str, slack: &str) -> PredictionJson {
    let output = run_loopdsl(&["predict", path, "--runtime", runtime, "--slack", slack, "--json"], "");
    serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{path} on {runtime}: {}", output.stderr))
}

fn run_and_capture(arguments: &[&str]) -> (Vec<String>, Option<i32>) {
    let output = run_loopdsl(arguments, "");
    (output.stdout.lines().map(String::from).collect(), output.exit_code)
}

fn assert_recorded_orders(directory_name: &str) {
    for (path, runtime, mut recorded) in load_recordings(directory_name) {
        let PredictionJson { complete, mut orders } = predict_json(&path, &runtime, "5");
        assert!(complete, "{path} on {runtime}");
        assert_eq!(orders[0], recorded[0], "the calm order of {path} on {runtime}");
        orders.sort();
        // The recordings hold no stderr, so orders that differ only there are one.
        orders.dedup_by_key(|order| (order.stdout.clone(), order.exit_code));
        recorded.sort();
        assert_eq!(orders, recorded, "{path} on {runtime}");
    }
}

#[test]
fn loop_programs_have_the_recorded_orders_and_slips() {
    assert_recorded_orders("loop");
}

#[test]
fn javascript_programs_have_the_recorded_orders_and_slips() {
    assert_recorded_orders("js");
}

#[test]
fn engine_edge_cases_have_the_recorded_orders() {
    assert_recorded_orders("engine");
}

#[test]
fn module_programs_have_the_recorded_orders() {
    assert_recorded_orders("modules");
}

#[test]
fn virtual_run_prints_the_baseline_order() {
    for (path, runtime, recorded) in load_recordings("loop") {
        let baseline = (recorded[0].stdout.clone(), recorded[0].exit_code);
        assert_eq!(
            run_and_capture(&["run", "--virtual", &path, "--runtime", &runtime]),
            baseline,
            "{path} on {runtime}"
        );
    }
}

#[test]
fn real_run_prints_a_recorded_order() {
    // A busy machine can slip further than the recordings go, so a run may need repeating.
    const MAX_ATTEMPTS: usize = 20;
    for (path, _, recorded) in load_recordings("loop")
        .into_iter()
        .filter(|(_, runtime, _)| runtime == "node24")
    {
        for attempt in 1.. {
            let output = run_and_capture(&["run", &path]);
            let is_output = |order: &RecordedOrder| (&order.stdout, order.exit_code) == (&output.0, output.1);
            if recorded.iter().any(is_output) {
                break;
            }
            assert!(
                attempt < MAX_ATTEMPTS,
                "{path} never prints an order that Node printed: {output:?}"
            );
            assert!(
                predict_json(&path, "node24", "100000").orders.iter().any(is_output),
                "{path}: no slip gives {output:?}"
            );
        }
    }
}

#[test]
fn api_programs_print_recorded_baseline_output() {
    for (path, runtime, recorded_orders) in load_recordings("api") {
        let expected_output = (recorded_orders[0].stdout.clone(), recorded_orders[0].exit_code);
        let actual_output = run_and_capture(&["run", "--virtual", &path, "--runtime", &runtime]);
        assert_eq!(actual_output, expected_output, "{path} on {runtime}");
    }
}
