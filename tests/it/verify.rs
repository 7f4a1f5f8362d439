//! `loopdsl verify`, with a shell script in the role of Node. `tests/real/verify.sh` runs it on Node itself.
#![cfg(unix)]

use crate::sandbox::Sandbox;
use crate::support::CommandOutput;

/// Verifies `program` against a Node 24 that executes `script`, which gets the program's path as `$1`.
fn verify(arguments: &str, program: &str, script: &str) -> (Sandbox, CommandOutput) {
    let node = format!("#!/bin/sh\n[ \"$1\" = --version ] && echo v24.1.0 && exit\n{script}\n");
    let sandbox = Sandbox::with_files(&[("a.js", program), ("a.loop", program), ("node.sh", &node)]);
    // Another process writes the executable: a descriptor that this one held open could leak into a concurrent test's
    // child, and make `exec` fail with ETXTBSY.
    let command = format!("cp node.sh node; chmod +x node; exec \"$0\" verify {arguments} --node ./node --runs 2");
    let output = sandbox.run_shell(&command, program);
    (sandbox, output)
}

/// Whether `verify` accepts `lines`, separated by ` | `, as the output of the JavaScript `program`.
#[track_caller]
fn accepts_output(program: &str, lines: &str) -> bool {
    let (_, output) = verify(
        "a.js",
        program,
        &format!("cat <<'END'\n{}\nEND", lines.replace(" | ", "\n")),
    );
    assert!(matches!(output.exit_code, Some(0 | 1)), "{}", output.stderr);
    output.exit_code == Some(0)
}

#[test]
fn predicted_order_passes_and_any_other_fails() {
    let program = "timeout 0 { log 'timeout' }; immediate { log 'immediate' }";
    let (sandbox, output) = verify("a.loop", program, "echo timeout; echo immediate");
    assert_eq!(output.exit_code, Some(0));
    assert!(
        output.stdout.contains("2 runs on Node v24.1.0, against node24"),
        "{}",
        output.stdout
    );
    assert_eq!(sandbox.list_files(), ["a.js", "a.loop", "node", "node.sh"]);

    for script in ["echo timeout", "echo timeout; echo immediate; exit 3"] {
        let (_, output) = verify("a.loop", program, script);
        assert_eq!(output.exit_code, Some(1));
        assert!(
            output.stdout.contains("2 runs printed an order that was not predicted"),
            "{}",
            output.stdout
        );
    }
}

#[test]
fn order_beyond_slack_passes_with_its_slip() {
    let program = "setTimeout(() => console.log('timeout'), 30); setImmediate(() => console.log('immediate'));";
    let (_, output) = verify("a.js", program, "echo timeout; echo immediate");
    assert_eq!(output.exit_code, Some(0));
    assert!(output.stdout.contains("slip 30 ms"), "{}", output.stdout);
}

#[test]
fn only_numbers_from_clock_may_differ() {
    let program = "const start = Date.now();
        for (const step of [1, 2]) console.log(`step ${step}`);
        setTimeout(() => console.log(`job 7 took ${Date.now() - start} ms`), 10);";
    assert!(accepts_output(program, "step 1 | step 2 | job 7 took 123 ms"));
    assert!(!accepts_output(program, "step 2 | step 1 | job 7 took 123 ms"));
    assert!(!accepts_output(program, "step 1 | step 2 | job 8 took 123 ms"));
    assert!(!accepts_output(program, "step 1 | step 2 | job 7 took  ms"));
}

#[test]
fn formatted_and_rounded_readings_may_differ() {
    let program = "console.time('task 1'); const start = performance.now();
        console.log(new Date().toISOString());
        console.log(Math.round((performance.now() - start) / 1000), 's');
        console.timeEnd('task 1');";
    assert!(accepts_output(
        program,
        "2031-07-19T08:15:42.987Z | 2 s | task 1: 4.217ms"
    ));
    assert!(!accepts_output(
        program,
        "2031-07-19T08:15:42.987Z | 2 s | task 2: 4.217ms"
    ));
}

#[test]
fn reading_that_also_controls_program_may_differ() {
    let program = "const start = Date.now();
        setTimeout(() => { const elapsed = Date.now() - start; if (elapsed < 500) console.log(1, elapsed); }, 10);";
    assert!(accepts_output(program, "1 321"));
    assert!(!accepts_output(program, "2 321"));
}

#[test]
fn standard_input_is_run_and_saved_file_is_untouched() {
    let (sandbox, output) = verify("- --path node.sh --lang js", "console.log('new')", "grep -o new \"$1\"");
    assert_eq!(output.exit_code, Some(0), "{}", output.stdout);
    assert!(sandbox.read_file("node.sh").starts_with("#!/bin/sh"));
    let (_, output) = verify("- --path unsaved.js", "console.log('new')", "grep -o new \"$1\"");
    assert_eq!(output.exit_code, Some(0), "{}", output.stdout);
}

#[test]
fn missing_node_is_reported() {
    let output = Sandbox::with_files(&[]).run("verify - --node ./missing", "log 1");
    assert_eq!(output.exit_code, Some(2));
    assert!(
        output.stderr.contains("cannot use `./missing` as Node"),
        "{}",
        output.stderr
    );
}
