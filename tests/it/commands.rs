//! The command line's contract: streams, JSON, exit codes and bad input.

use serde_json::{Value, json};

use crate::support::run_loopdsl;

fn predict_json(text: &str, flags: &[&str]) -> Value {
    let output = run_loopdsl(&[&["predict", "-", "--json"], flags].concat(), text);
    assert_eq!(output.exit_code, Some(0), "{}", output.stderr);
    let mut prediction: Value = serde_json::from_str(&output.stdout).unwrap();
    for order in prediction["orders"].as_array_mut().into_iter().flatten() {
        order.as_object_mut().unwrap().shift_remove("replay").unwrap();
    }
    prediction
}

fn assert_rejected(arguments: &[&str], stdin: impl Into<Vec<u8>>, expected_message: &str) {
    let output = run_loopdsl(arguments, stdin);
    assert_eq!((output.exit_code, output.stdout.as_str()), (Some(2), ""));
    assert!(output.stderr.contains(expected_message), "{}", output.stderr);
}

#[test]
fn prediction_has_the_documented_fields() {
    let order = |lines: [&str; 2], slip| json!({ "stdout": lines, "stderr": [], "exit_code": 0, "slip_ms": slip });
    let orders = [order(["i", "t"], 0), order(["t", "i"], 1)];
    assert_eq!(
        predict_json("timeout 0 { log 't' }; immediate { log 'i' }", &[]),
        json!({ "runtime": "node24", "module": false, "slack_ms": 5, "complete": true, "next_slip_ms": null, "orders": orders }),
    );
}

#[test]
fn flag_overrides_a_directive_in_any_letter_case() {
    let prediction = predict_json("// @runtime node10\n// @slack 9\nlog 1", &["--runtime", "NODE20"]);
    assert_eq!(
        (&prediction["runtime"], &prediction["slack_ms"]),
        (&json!("node20"), &json!(9))
    );
}

#[test]
fn endless_program_reports_its_partial_output_and_location() {
    for (text, location) in [
        ("log 'a'\nwhile true { }", "line 2"),
        ("log 'a'\n\ninterval 10 { }", "`interval` on line 3"),
    ] {
        let prediction = predict_json(text, &[]);
        assert_eq!(
            (&prediction["complete"], prediction.get("next_slip_ms")),
            (&json!(false), None)
        );
        assert_eq!(
            (
                &prediction["orders"][0]["stdout"],
                &prediction["orders"][0]["exit_code"]
            ),
            (&json!(["a"]), &Value::Null)
        );
        assert!(prediction["remarks"].to_string().contains(location), "{prediction}");
    }
}

#[test]
fn run_passes_on_the_programs_code_and_keeps_errors_off_stdout() {
    let output = run_loopdsl(&["run", "-"], "log 'a'\ntick { throw error('boom') }");
    assert_eq!((output.stdout.as_str(), output.exit_code), ("a\n", Some(1)));
    assert!(
        output.stderr.contains("Error: boom") && output.stderr.contains("<stdin>:2:"),
        "{}",
        output.stderr
    );
}

#[test]
fn json_trace_is_one_event_a_line() {
    let output = run_loopdsl(
        &["run", "-", "--virtual", "--trace", "--json"],
        "readFile {\n  tick { log 'a' }\n}",
    );
    let events: Vec<Value> = output
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let tick = events
        .iter()
        .find(|event| event["event"] == "start" && event["queue"] == "nextTick")
        .unwrap();
    let field_values = ["turn", "phase", "line", "id", "scheduled_by"].map(|field| tick[field].clone());
    assert_eq!(field_values, [json!(4), json!("poll"), json!(2), json!(3), json!(2)]);
    assert_eq!(events.last(), Some(&json!({ "event": "exit", "exit_code": 0 })));
}

#[test]
fn failed_read_gives_nodes_code_and_a_warning() {
    let output = run_loopdsl(
        &["run", "-"],
        "readFile 'none.txt' { e => log e.code; readFile 'src' { e => log e.code } }",
    );
    assert_eq!(output.stdout, "ENOENT\nEISDIR\n");
    assert!(output.stderr.contains("@file none.txt"));
}

#[test]
fn unreadable_input_names_its_cause() {
    assert_rejected(&["run", "none.loop"], "", "no such file");
    assert_rejected(&["run", "src"], "", "folder");
    assert_rejected(&["run", "LICENSE"], "", "--lang");
    assert_rejected(&["run", "-"], b"log '\xe9'".to_vec(), "not UTF-8");
    assert_rejected(
        &["run", "-"],
        "log 1".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        "UTF-16",
    );
    assert_rejected(&["run", "-"], "(".repeat(100_000), "nest");
    assert_rejected(&["run", "-", "--runtime", "all"], "", "only `predict`");
}

#[cfg(unix)]
#[test]
fn device_is_not_read() {
    assert_rejected(&["predict", "-"], "readFile '/dev/zero' { }", "only regular files");
}

#[test]
fn empty_program_prints_nothing() {
    assert_eq!(
        predict_json("", &[])["orders"],
        json!([{ "stdout": [], "stderr": [], "exit_code": 0, "slip_ms": 0 }])
    );
}

#[test]
fn file_with_bom_and_crlf_gives_the_same_result() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("my énigme.LOOP");
    std::fs::write(
        &path,
        "\u{feff}#!/usr/bin/env loopdsl\r\n// @expect 1 | 2 \r\n\r\npromise {\r\n\tlog 2 \r\n}\r\ntick { log 1 }",
    )
    .unwrap();
    assert_eq!(run_loopdsl(&["run", path.to_str().unwrap()], "").stdout, "1\n2\n");
    assert_eq!(
        run_loopdsl(&["check", directory.path().to_str().unwrap()], "").stdout,
        "1 file: 0 errors, 0 warnings\n"
    );
}

#[test]
fn check_fails_on_errors_and_passes_on_warnings() {
    let get_exit_code = |text| run_loopdsl(&["check", "-"], text).exit_code;
    assert_eq!(get_exit_code("timeout 0 { log 1 }; immediate { log 2 }"), Some(0));
    assert_eq!(
        get_exit_code("// @expect 1 | 2\ntimeout 0 { log 1 }; immediate { log 2 }"),
        Some(1)
    );
    assert_eq!(get_exit_code("log nothing"), Some(1));
}

#[test]
fn every_example_prints_what_it_expects() {
    let output = run_loopdsl(&["check", "examples"], "");
    assert_eq!(output.exit_code, Some(0), "{}", output.stdout);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_an_endless_run_with_its_output_written() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};
    let mut command = Command::new(env!("CARGO_BIN_EXE_loopdsl"));
    let mut child = command
        .args(["run", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(b"for i in 0..200 { log i }\nwhile true { }")
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line == "199"));
    assert!(
        Command::new("kill")
            .args(["-INT", &child.id().to_string()])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
