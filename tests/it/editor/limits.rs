//! Programs that would hurt an editor.

use std::fs;

use serde_json::Value;
use tower_lsp::lsp_types::Url;

use super::client::Editor;

#[test]
fn analysis_of_an_endless_or_exponential_program_is_truncated() {
    let mut editor = Editor::with_document("");
    let explosive = "for i in 0..40 { readFile { log i } }";
    for program in [
        "while true { }",
        "fn f() { tick { f() } }; f()",
        "interval { log 1 }",
        explosive,
    ] {
        editor.replace_text(program).wait_for_diagnostics();
        assert!(
            editor.render_hints().contains("analysis cut short"),
            "{}",
            editor.render_hints()
        );
    }
}

#[test]
fn javascript_that_never_returns_does_not_block_the_server() {
    let mut editor = Editor::start(Value::Null);
    editor
        .open_document("untitled:1", "javascript", "// @slack 5\n")
        .wait_for_diagnostics();
    for program in [
        "while (true) {}",
        "/(a+)+b/.test('a'.repeat(99))",
        "for (let a = [];;) a.push('x'.repeat(1e8))",
    ] {
        editor.replace_text(&format!("// @slack 5\n{program}"));
        assert!(
            editor.render_hints().contains("analysis cut short"),
            "{}",
            editor.render_hints()
        );
        editor
            .replace_text("// @slack 5\nconsole.log(1)")
            .wait_for_diagnostics();
        assert_eq!(editor.render_hints(), "// @slack 5\nconsole.log(1)«#1»");
    }
}

#[test]
fn only_files_in_the_documents_directory_are_read() {
    let outside = tempfile::tempdir().unwrap();
    let directory = outside.path().join("my puzzles é");
    fs::create_dir(&directory).unwrap();
    fs::write(outside.path().join("out.txt"), "outside").unwrap();
    fs::write(directory.join("in.txt"), "inside").unwrap();
    let uri = Url::from_file_path(directory.join("a.loop")).unwrap();
    let mut editor = Editor::start(Value::Null);
    assert!(
        editor
            .open_document(uri.as_str(), "loop", "readFile 'in.txt' { e, data => ‸log data }")
            .wait_for_diagnostics()
            .is_empty()
    );
    assert!(editor.request_hover().contains("\"inside\""));
    let diagnostics = editor
        .replace_text("readFile '../out.txt' { e, data => ‸log data }")
        .wait_for_diagnostics();
    assert!(
        diagnostics[0]["message"]
            .as_str()
            .unwrap()
            .contains("outside this document's folder")
    );
    assert!(!editor.request_hover().contains("\"outside\""));
}
