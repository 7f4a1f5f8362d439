//! Finding one order among many, and running it: `predict --failing` and `--grep`, `run --order` and `--replay`.

use serde_json::Value;

use crate::support::run_loopdsl;

/// Crashes if the second read completes first.
const FLAKY_PROGRAM: &str = "let config = null
readFile { config = 'loaded'; log 'config' }
readFile { if !config { throw error('no config') }; log 'user' }
immediate { log 'immediate' }
timeout 0 { log 'timeout' }";

fn predict_json(program: &str, flags: &[&str]) -> (Value, Option<i32>) {
    let output = run_loopdsl(&[&["predict", "-", "--json"], flags].concat(), program);
    (
        serde_json::from_str(&output.stdout).expect(&output.stderr),
        output.exit_code,
    )
}

fn get_orders(prediction: &Value) -> &[Value] {
    prediction["orders"].as_array().unwrap()
}

fn assert_run_prints(program: &str, flags: &[&str], order: &Value) {
    let output = run_loopdsl(&[&["run", "-"], flags].concat(), program);
    assert_eq!(
        Value::from_iter(output.stdout.lines()),
        order["stdout"],
        "{flags:?}: {}",
        output.stderr
    );
    assert_eq!(Value::from(output.exit_code), order["exit_code"]);
}

#[test]
fn every_order_runs_by_number_and_by_token() {
    let (prediction, _) = predict_json(FLAKY_PROGRAM, &[]);
    assert!(get_orders(&prediction).len() > 6);
    for (index, order) in get_orders(&prediction).iter().enumerate() {
        assert_run_prints(FLAKY_PROGRAM, &["--order", &(index + 1).to_string()], order);
        assert_run_prints(FLAKY_PROGRAM, &["--replay", order["replay"].as_str().unwrap()], order);
    }
}

#[test]
fn failing_lists_only_failures_with_their_numbers_and_exits_with_1() {
    let (prediction, _) = predict_json(FLAKY_PROGRAM, &[]);
    let (failures, exit_code) = predict_json(FLAKY_PROGRAM, &["--failing"]);
    let numbered_orders = (1..).zip(get_orders(&prediction));
    let expected_numbers = numbered_orders
        .filter(|(_, order)| order["exit_code"] == 1)
        .map(|(number, _)| number);
    let actual_numbers = get_orders(&failures)
        .iter()
        .map(|order| order["number"].as_u64().unwrap());

    assert_eq!(exit_code, Some(1));
    assert_eq!(Vec::from_iter(actual_numbers), Vec::<u64>::from_iter(expected_numbers));
}

#[test]
fn failing_exits_with_0_if_no_order_fails() {
    let (prediction, exit_code) = predict_json("timeout 0 { log 1 }; immediate { log 2 }", &["--failing"]);
    assert_eq!((get_orders(&prediction).len(), exit_code), (0, Some(0)));
}

#[test]
fn unsettled_top_level_await_is_a_failure() {
    assert_eq!(
        predict_json("await new promise { }", &["--failing", "--module"]).1,
        Some(1)
    );
}

#[test]
fn grep_matches_part_of_a_line_or_of_the_fatal_error() {
    for (text, expected_exit_code) in [("use", 0), ("no conf", 1)] {
        let (prediction, exit_code) = predict_json(FLAKY_PROGRAM, &["--grep", text]);
        assert_eq!(exit_code, Some(0));
        assert!(!get_orders(&prediction).is_empty());
        assert!(
            get_orders(&prediction)
                .iter()
                .all(|order| order["exit_code"] == expected_exit_code)
        );
    }
}

#[test]
fn summary_groups_orders_by_how_they_end() {
    let report = run_loopdsl(&["predict", "-"], FLAKY_PROGRAM).stdout;
    assert!(
        report.contains("orders: exit code 0") && report.contains("orders: crash with Error: no config"),
        "{report}"
    );
}

#[test]
fn failure_just_past_the_slack_is_shown_and_replays() {
    let program = "let done = false; timeout 10 { if !done { throw 'too slow' } }; timeout 1 { done = true }";
    let (prediction, _) = predict_json(program, &[]);
    let failure = &prediction["next_failure"];

    assert_eq!(
        (&failure["slip_ms"], &failure["exit_code"]),
        (&Value::from(9), &Value::from(1))
    );
    assert_run_prints(program, &["--replay", failure["replay"].as_str().unwrap()], failure);
    assert!(run_loopdsl(&["predict", "-"], program).stdout.contains("too slow"));
}

#[test]
fn token_sets_its_runtime() {
    let program = "immediate { log 1; promise { log 2 } }; immediate { log 3 }";
    let (prediction, _) = predict_json(program, &["--runtime", "node10"]);
    let order = &get_orders(&prediction)[0];
    assert_run_prints(program, &["--replay", order["replay"].as_str().unwrap()], order);
}

/// Users store tokens, so this one must never be edited.
#[test]
fn token_of_format_version_1_replays() {
    let arguments = [
        "run",
        "tests/cases/loop/timeout-or-immediate.loop",
        "--replay",
        "r1.qaI-aAZub2RlMjQAAAEPAgEBAxAAAA",
    ];
    assert_eq!(run_loopdsl(&arguments, "").stdout, "timeout\nimmediate\n");
}

#[test]
fn unusable_token_or_order_number_is_rejected_before_the_program_runs() {
    let (prediction, _) = predict_json(FLAKY_PROGRAM, &[]);
    let token = get_orders(&prediction)[0]["replay"].as_str().unwrap();
    for (flags, program, expected_message) in [
        (&["--replay", token][..], "log 'other'", "other source text"),
        (&["--replay", token, "--runtime", "node20"], FLAKY_PROGRAM, "node24"),
        (&["--replay", "r1.!"], FLAKY_PROGRAM, "damaged"),
        (&["--replay", "r9.AAAA"], FLAKY_PROGRAM, "version 9"),
        (&["--order", "2"], "log 1", "no order 2"),
    ] {
        let output = run_loopdsl(&[&["run", "-"], flags].concat(), program);
        assert_eq!((output.exit_code, output.stdout.as_str()), (Some(2), ""));
        assert!(output.stderr.contains(expected_message), "{}", output.stderr);
    }
}
