//! `loopdsl quiz` and `loopdsl generate`, through the binary.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::run_loopdsl;

const PUZZLE_SOURCE: &str = "// @title Two <b>queues</b>\n// @hint First\n// @hint Second\n// @lesson Ticks *win*.\n\
    log 'main'\npromise { log 'p' }\ntick { log 't' }\n// @expect main | t | p\n";
const TYPESCRIPT_SOURCE: &str =
    "const fence: string = '```';\nsetImmediate(() => console.log(fence));\nconsole.log('<i>');\n";

/// Runs `loopdsl quiz` in `home_directory`, which also stores its progress. Asserts success, and returns stdout.
fn run_quiz(home_directory: &Path, arguments: &[&str], stdin: &str) -> String {
    let assertion = assert_cmd::Command::new(env!("CARGO_BIN_EXE_loopdsl"))
        .env("LOOPDSL_HOME", home_directory)
        .current_dir(home_directory)
        .arg("quiz")
        .args(arguments)
        .write_stdin(stdin)
        .assert()
        .success();
    String::from_utf8(assertion.get_output().stdout.clone()).unwrap()
}

/// Creates a directory with two puzzles, and a module that prints nothing.
fn create_puzzle_directory() -> TempDir {
    let directory = TempDir::new().unwrap();
    fs::write(directory.path().join("1.loop"), PUZZLE_SOURCE).unwrap();
    fs::write(directory.path().join("2.ts"), TYPESCRIPT_SOURCE).unwrap();
    fs::write(directory.path().join("helper.js"), "exports.one = 1;\n").unwrap();
    directory
}

/// Returns the exit code and the fields `correct`, `first_wrong` and `misconception` for `answer_text`, as an array.
fn grade_answer(answer_text: &str) -> Value {
    let output = run_loopdsl(&["quiz", "-", "--answer", answer_text, "--json"], PUZZLE_SOURCE);
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    assert!(!report["explanation"].as_str().unwrap().is_empty());
    json!([
        output.exit_code,
        report["correct"],
        report["first_wrong"],
        report["misconception"]
    ])
}

#[test]
fn grade_is_reported_in_json_and_exit_code() {
    assert_eq!(grade_answer("main | t | p"), json!([0, true, null, null]));
    assert_eq!(
        grade_answer("main | p | t"),
        json!([1, false, 2, "promises-before-ticks"])
    );
    assert_eq!(grade_answer("t | main | p"), json!([1, false, 1, null]));
    assert_eq!(grade_answer("mian | t | p"), json!([2, null, null, null]));
}

#[test]
fn question_omits_directives_and_shuffles_lines() {
    let output = run_loopdsl(&["quiz", "-", "--question", "--json"], PUZZLE_SOURCE);
    let question: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(question["title"], "Two <b>queues</b>");
    assert_eq!(question["hints"], json!(["First", "Second"]));
    assert_eq!(question["code"], "log 'main'\npromise { log 'p' }\ntick { log 't' }\n");
    assert_eq!(question["lines"].as_array().unwrap().len(), 3);
    assert_ne!(question["lines"], json!(["main", "t", "p"]));
}

#[test]
fn answer_flag_stores_no_progress() {
    let directory = create_puzzle_directory();
    run_quiz(directory.path(), &["1.loop", "--answer", "-"], "main\r\nt\r\np\r\n");
    assert!(!directory.path().join("progress.json").exists());
}

#[test]
fn line_mode_asks_each_puzzle_in_directory() {
    let directory = create_puzzle_directory();
    let output = run_quiz(directory.path(), &["."], "mian\nmain, p, t\n?\n?\n?\n:js\n<i>\n```\n");
    insta::assert_snapshot!(output);
}

#[test]
fn export_escapes_markdown_in_user_text() {
    let directory = create_puzzle_directory();
    let worksheet = run_quiz(directory.path(), &[".", "--export"], "");
    // The title is the random name of the directory.
    let (_title_line, output) = worksheet.split_once('\n').unwrap();
    insta::assert_snapshot!(output);
}

#[test]
fn worksheet_keeps_endless_and_crashing_programs_and_reveals_no_output() {
    let directory = TempDir::new().unwrap();
    let files = [
        (
            "1-endless.loop",
            "log 'go'\nfn again() { tick { again() } }\nagain()\ntimeout { log 'late' }",
        ),
        ("2-crash.loop", "log 40 + 2\ntick { throw error('bo' + 'om') }"),
        ("3-silent-crash.loop", "rejected(error('n' + 'o'))"),
        ("4-interval.loop", "interval 10 { log 'again' }"),
    ];
    for (file_name, source_text) in files {
        fs::write(directory.path().join(file_name), source_text).unwrap();
    }
    let worksheet = run_quiz(directory.path(), &[".", "--export"], "");
    let (_title_line, worksheet) = worksheet.split_once('\n').unwrap();
    let (questions, answer_key) = worksheet.split_once("# Answer key").unwrap();
    assert_eq!(questions.matches("## Puzzle").count(), files.len());
    for revealing_text in ["42", "boom", "endless", "silent"] {
        assert!(!questions.contains(revealing_text), "{revealing_text}");
    }
    insta::assert_snapshot!(answer_key);
}

#[test]
fn html_worksheet_escapes_user_text() {
    let parent_directory = TempDir::new().unwrap();
    let directory = parent_directory.path().join("a & b");
    fs::create_dir(&directory).unwrap();
    let source_text = "// @title <x-title>\n// @lesson <x-lesson> `<x-code>` ![a](b) [c](d)\n\
        log '</code></pre><x-' + 'line>'\n/*\n```\n<x-comment>\n*/\nthrow error('<x-error>')";
    fs::write(directory.join("1.loop"), source_text).unwrap();
    let html = run_quiz(&directory, &[".", "--export", "--html"], "");
    assert!(html.contains("<title>a &amp; b</title>"));
    for tag_name in ["title", "lesson", "code", "line", "comment", "error"] {
        assert!(html.contains(&format!("&lt;x-{tag_name}&gt;")), "{tag_name}");
    }
    for markup in ["<x-", "<img", "<a "] {
        assert!(!html.contains(markup), "{markup}");
    }
}

#[test]
fn language_choice_persists_across_sessions() {
    let directory = TempDir::new().unwrap();
    assert!(!run_quiz(directory.path(), &[], "").contains("console.log"));
    run_quiz(directory.path(), &[], ":js\n");
    assert!(run_quiz(directory.path(), &[], "").contains("console.log"));
    run_quiz(directory.path(), &[], ":js\n");
    assert!(!run_quiz(directory.path(), &[], "").contains("console.log"));
}

#[test]
fn question_flag_rejects_program_without_output() {
    let output = run_loopdsl(&["quiz", "-", "--question", "--json"], "let a = 1");
    assert_eq!(output.exit_code, Some(2));
    assert!(output.stderr.contains("prints nothing"), "{}", output.stderr);
}

#[test]
fn course_resumes_and_reports_progress() {
    let directory = TempDir::new().unwrap();
    assert!(run_quiz(directory.path(), &[], "start hello end\n").contains("Right."));
    assert!(run_quiz(directory.path(), &[], "").starts_with("The call stack 2/8"));

    let report: Value = serde_json::from_str(&run_quiz(directory.path(), &["--progress", "--json"], "")).unwrap();
    assert_eq!(report["topics"][0]["solved"], 1);
    assert_eq!(report["topics"][0]["unaided"], 1);
    assert!(run_quiz(directory.path(), &["--runtime", "browser"], "").starts_with("The browser 1/"));
}

#[test]
fn program_with_empty_or_excessive_output_is_rejected() {
    let cases = [
        ("let a = 1", "prints nothing"),
        ("for i in 0..201 { log i }", "prints 201 lines"),
    ];
    for (source_text, expected_message) in cases {
        let output = run_loopdsl(&["quiz", "-"], source_text);
        assert_eq!(output.exit_code, Some(2), "{}", output.stderr);
        assert!(output.stderr.contains(expected_message), "{}", output.stderr);
    }
}

#[test]
fn generated_puzzle_passes_check_with_its_solution() {
    let arguments = ["generate", "--seed=7", "--level=5", "--topic=RACES", "--solution"];
    let source_text = run_loopdsl(&arguments, "").stdout;
    assert!(source_text.matches("// @expect").count() > 1);
    assert_eq!(run_loopdsl(&["check", "-"], source_text).exit_code, Some(0));
    assert_eq!(run_loopdsl(&["generate", "--level", "6"], "").exit_code, Some(2));
}
