//! Pins every JSON format that scripts read. Serde derives wire names from Rust names, so a rename must not pass
//! unnoticed.

use std::path::Path;

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{resolve_project_path, run_loopdsl};

/// Uses each scheduling primitive of Node, and causes each kind of trace event.
const NODE_PROGRAM: &str = "
on uncaughtException { log 'caught' }
on unhandledRejection { log 'unhandled' }
async fn work() { await sleep(2); await read('missing') }
work() catch { log 'failed' } finally { log 'done' }
let handle = interval 1 { clear(handle) }
unref(timeout 50 { log 'unreferenced' })
timeout 0 { busy(1); throw 'boom' }
immediate { pending { log 'pending' }; close { log 'close' } }
tick { microtask { log 'microtask' } }
promise { return promise { throw 'rejected' } } then { log 'skipped' }
";

const BROWSER_PROGRAM: &str = "frame { log 'frame' }; postMessage { log 'message' }; mutation { log 'mutation' }";

const RACE: &str = "timeout 0 { log 'timeout' }; immediate { log 'immediate' }; readFile { log 'read' }";

const PUZZLE: &str = "log 'start'; promise { log 'promise' }; tick { log 'tick' }";

fn capture_stdout(arguments: &[&str], program: &str) -> String {
    let output = run_loopdsl(arguments, program);
    assert!(
        !output.stdout.is_empty(),
        "{arguments:?} printed nothing: {}",
        output.stderr
    );
    output.stdout
}

fn capture_progress_report(home_directory: &Path) -> String {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_loopdsl"));
    command
        .env("LOOPDSL_HOME", home_directory)
        .args(["quiz", "--progress", "--json"]);
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

#[test]
fn trace_on_node() {
    assert_snapshot!(capture_stdout(
        &["run", "-", "--virtual", "--trace", "--json"],
        NODE_PROGRAM
    ));
}

#[test]
fn trace_in_browser() {
    let arguments = ["run", "-", "--virtual", "--trace", "--json", "--runtime", "browser"];
    assert_snapshot!(capture_stdout(&arguments, BROWSER_PROGRAM));
}

#[test]
fn prediction_with_schedules() {
    assert_snapshot!(capture_stdout(&["predict", "-", "--json", "--schedules"], RACE));
}

#[test]
fn prediction_with_stderr_and_clock_skew() {
    let program = "setTimeout(() => console.error('timeout'), 3); setImmediate(() => { throw new Error('boom') });
        const end = Date.now() + 3; while (Date.now() < end);";
    let json = capture_stdout(&["predict", "-", "--lang", "js", "--json", "--schedules"], program);
    let mut prediction: Value = serde_json::from_str(&json).unwrap();
    for order in prediction["orders"].as_array_mut().unwrap() {
        // The token of a program that reads the clock holds today's date.
        order.as_object_mut().unwrap().shift_remove("replay").unwrap();
    }
    assert_snapshot!(prediction.to_string());
}

#[test]
fn prediction_with_remarks() {
    assert_snapshot!(capture_stdout(
        &["predict", "-", "--json"],
        "readFile 'missing' { log 'read' }"
    ));
}

#[test]
fn prediction_on_all_runtimes() {
    let program = "immediate { log 1; promise { log 2 } }; immediate { log 3 }";
    assert_snapshot!(capture_stdout(&["predict", "-", "--json", "--runtime", "all"], program));
}

#[test]
fn quiz_question() {
    assert_snapshot!(capture_stdout(
        &["quiz", "-", "--question", "--json", "--seed", "1"],
        PUZZLE
    ));
}

#[test]
fn quiz_grades() {
    let answers = [
        "start | tick | promise",
        "start | promise | tick",
        "start | tikc | promise",
    ];
    let grades = answers.map(|answer| capture_stdout(&["quiz", "-", "--json", "--answer", answer], PUZZLE));
    assert_snapshot!(grades.concat());
}

#[test]
fn quiz_progress_report() {
    let home_directory = tempfile::tempdir().unwrap();
    let stored_progress = resolve_project_path("tests/it/quiz/progress-v1.json");
    std::fs::copy(stored_progress, home_directory.path().join("progress.json")).unwrap();
    let report: Value = serde_json::from_str(&capture_progress_report(home_directory.path())).unwrap();
    assert_snapshot!(format!("{report:#}"));
}
