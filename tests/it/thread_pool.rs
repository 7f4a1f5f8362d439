//! `crypto` jobs on the thread pool, `UV_THREADPOOL_SIZE`, and the environment of a program.

use crate::support::run_loopdsl;

/// Logs when each of five hashes completes, rounded to the duration of one hash.
const FIVE_HASHES_SOURCE: &str = "
    const crypto = require('crypto');
    const start = Date.now();
    for (let index = 0; index < 5; index++) {
      crypto.pbkdf2('a', 'b', 100000, 64, 'sha512', () => console.log(Math.round((Date.now() - start) / 49)));
    }";

fn run_virtually(source_text: &str) -> Vec<String> {
    let output = run_loopdsl(&["run", "--virtual", "--lang", "js", "-"], source_text);
    assert_eq!(output.exit_code, Some(0), "{}", output.stderr);
    output.stdout.lines().map(String::from).collect()
}

/// Runs loopdsl with `arguments` and the variable `SECRET`, and returns its stdout followed by its stderr.
fn run_with_secret(arguments: &[&str], source_text: &str) -> String {
    let output = assert_cmd::Command::new(env!("CARGO_BIN_EXE_loopdsl"))
        .env("SECRET", "inherited-value")
        .args(arguments)
        .args(["--lang", "js", "-"])
        .write_stdin(source_text)
        .output()
        .unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn fifth_hash_waits_for_one_of_four_threads() {
    assert_eq!(run_virtually(FIVE_HASHES_SOURCE), ["1", "1", "1", "1", "2"]);
}

#[test]
fn pool_size_is_set_by_directive_or_early_assignment() {
    for prefix in ["// @env UV_THREADPOOL_SIZE=2\n", "process.env.UV_THREADPOOL_SIZE = 2;"] {
        assert_eq!(
            run_virtually(&format!("{prefix}{FIVE_HASHES_SOURCE}")),
            ["1", "1", "2", "2", "3"]
        );
    }
    let late_assignment = format!("{FIVE_HASHES_SOURCE}\nprocess.env.UV_THREADPOOL_SIZE = 1;");
    assert_eq!(run_virtually(&late_assignment), ["1", "1", "1", "1", "2"]);
}

#[test]
fn excessive_derivation_is_refused() {
    let source_text = "require('crypto').pbkdf2Sync('a', 'b', 2 ** 31 - 1, 64, 'sha512')";
    let output = run_loopdsl(&["predict", "--lang", "js", "-"], source_text);
    assert_eq!(output.exit_code, Some(2));
    assert!(output.stderr.contains("limit of 10 s"), "{}", output.stderr);
}

#[test]
fn result_names_inherited_variable_but_not_its_value() {
    let output = run_with_secret(&["predict"], "console.log(process.env.SECRET.length)");
    assert!(output.contains("15") && output.contains("`SECRET`"), "{output}");
    assert!(!output.contains("inherited-value"), "{output}");
}

#[test]
fn directive_overrides_inherited_variable() {
    let output = run_with_secret(&["run"], "// @env SECRET=a=b c\nconsole.log(process.env.SECRET)");
    assert_eq!(output, "a=b c\n");
}

#[test]
fn confined_view_does_not_inherit_variables() {
    let source_text = "console.log(process.env.SECRET)";
    assert!(run_with_secret(&["view", "-o", "-"], source_text).contains("inherited-value"));
    let page = run_with_secret(&["view", "--confine", "-o", "-"], source_text);
    assert!(page.contains("<script") && !page.contains("inherited-value"));
}
