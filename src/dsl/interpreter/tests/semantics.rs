//! Programs beside what real Node printed for them. tests/real/node-expectations.sh confirms those lines.

use std::collections::BTreeSet;
use std::fs;

use crate::Budget;
use crate::event_loop::Termination;

use super::{STEP_LIMIT, load_program, run_program, run_to_termination};

#[test]
fn each_program_prints_what_node_printed() {
    let directory = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/interpreter");
    let paths: Vec<_> = fs::read_dir(directory)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!paths.is_empty());
    for path in paths {
        let program = load_program(&fs::read_to_string(&path).unwrap());
        let lines: Vec<String> = run_program(&program)
            .lines
            .iter()
            .map(|line| line.text.trim().to_owned())
            .collect();
        assert_eq!(lines, program.directives.expects[0].lines, "{}", path.display());
        let prediction = crate::predict(&program, Budget::DEFAULT).unwrap();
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
        assert!(prediction.complete, "{}", path.display());
        assert_eq!(predicted, expected, "{}", path.display());
    }
}

#[test]
fn uncaught_error_reports_the_span_of_the_first_throw() {
    for text in [
        "try { throw error('boom') } finally { }",
        "promise { throw error('boom') } then { } finally { }",
        "async fn inner() { throw error('boom') }; async { await inner() }",
    ] {
        let Termination::Crashed { code: 1, error } = run_to_termination(text, STEP_LIMIT) else {
            panic!("{text}")
        };
        assert_eq!(
            (&*error.thrown.text, &text[error.thrown.span.range()]),
            ("Error: boom", "throw error('boom')")
        );
    }
}

#[test]
fn unsupported_operation_aborts_at_its_span() {
    for (text, expected_span_text) in [
        ("try { log [1].map } catch { }", "[1].map"),
        ("log (timeout { })._idleStart", "(timeout { })._idleStart"),
        ("readFile 0 { }", "readFile"),
        ("exit(1.5)", "exit"),
        ("busy('5')", "busy"),
        ("unref(close { })", "unref"),
        ("// @runtime node10\ntimeout 5 / 2 { }", "timeout"),
    ] {
        let Termination::Aborted(diagnostic) = run_to_termination(text, STEP_LIMIT) else {
            panic!("{text}")
        };
        assert_eq!(&text[diagnostic.span.range()], expected_span_text);
    }
}
