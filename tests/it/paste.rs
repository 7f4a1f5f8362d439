//! Pasted text on the command line. `src/paste/tests.rs` tests each form.

use crate::sandbox::Sandbox;

const FENCED: &str = "Try this:\n\n```js\nsetTimeout(() => console.log('b'));\nconsole.log('a');\n```\n";

#[test]
fn standard_input_and_text_files_are_cleaned_with_one_note() {
    let sandbox = Sandbox::with_files(&[("a.txt", FENCED), ("B.MD", FENCED), ("c.js", FENCED)]);
    for file in ["-", "a.txt", "B.MD", "c.js"] {
        let output = sandbox.run(&format!("run {file}"), FENCED);
        assert_eq!(output.stdout, "a\nb\n");
        assert_eq!(output.stderr, "note: removed the Markdown around the code on line 4\n");
    }
}

#[test]
fn plain_javascript_needs_no_flag_and_gets_no_note() {
    let output = Sandbox::with_files(&[]).run("run -", "console.log('a')");
    assert_eq!((output.stdout.as_str(), output.stderr.as_str()), ("a\n", ""));
}

#[test]
fn error_has_position_in_pasted_text() {
    let output = Sandbox::with_files(&[]).run("run -", "Look:\n> ```js\n> console.log(‘é’ 2)\n> ```\n");
    assert_eq!(output.exit_code, Some(2));
    assert!(output.stderr.contains("<stdin>:3:19"), "{}", output.stderr);
}

#[test]
fn markdown_with_several_blocks_asks_which() {
    let sandbox = Sandbox::with_files(&[("a.md", &format!("{FENCED}\n```loop\nlog 'c'\n```"))]);
    let output = sandbox.run("run a.md", "");
    assert_eq!(output.exit_code, Some(2));
    assert!(
        output.stderr.contains("choose one with `--block N`"),
        "{}",
        output.stderr
    );
    assert_eq!(sandbox.run("run a.md --block 2", "").stdout, "c\n");
}

#[test]
fn program_with_only_browser_names_runs_in_browser_and_says_so() {
    let sandbox = Sandbox::with_files(&[]);
    let program = "requestAnimationFrame(() => console.log('frame'))";
    let output = sandbox.run("predict - --json", program);
    assert!(
        output.stdout.starts_with(r#"{"runtime":"browser""#),
        "{}",
        output.stderr
    );
    assert!(
        output.stderr.contains("runs in the browser runtime"),
        "{}",
        output.stderr
    );
    assert_eq!(sandbox.run("predict - --runtime node24", program).exit_code, Some(2));
}
