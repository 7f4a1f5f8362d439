//! Semantic tokens, fix-all, and which JavaScript documents are analysed.

use serde_json::{Value, json};

use super::client::Editor;

fn request_actions(editor: &mut Editor, only: Value) -> Vec<Value> {
    let params = json!({ "range": editor.get_full_range(), "context": { "diagnostics": [], "only": only } });
    editor
        .request_at_cursor("codeAction", params)
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn semantic_tokens_classify_each_line_in_utf16() {
    let mut editor = Editor::with_document("/* 😀\r\nb */ let a = '😀' + 1\r\ntick { log a.length }");
    let legend = editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"].clone();
    let data = editor.request_at_cursor("semanticTokens/full", json!({}))["data"].take();
    let (mut line, mut column) = (0, 0);
    let mut tokens = Vec::new();
    for token in serde_json::from_value::<Vec<usize>>(data).unwrap().chunks(5) {
        line += token[0];
        column = if token[0] == 0 { column + token[1] } else { token[1] };
        let range = json!({ "start": { "line": line, "character": column }, "end": { "line": line, "character": column + token[2] } });
        tokens.push(format!(
            "{}:{}",
            legend[token[3]].as_str().unwrap(),
            editor.get_text_in_range(&range)
        ));
    }
    assert_eq!(
        tokens.join(", "),
        "comment:/* 😀, comment:b */, keyword:let, variable:a, operator:=, string:'😀', operator:+, number:1, \
         type:tick, function:log, variable:a, property:length"
    );
}

#[test]
fn fix_all_applies_every_fix_but_guesses() {
    let mut editor =
        Editor::with_document("let total = 1\nsetImmediate(() => { console.log(total) })\nconsole.log(2)\nlog totl\n");
    for only in [json!(["source.fixAll"]), json!(["source"]), Value::Null] {
        let actions = request_actions(&mut editor, only);
        let edits = &actions.last().unwrap()["edit"]["changes"][&editor.uri];
        assert_eq!(
            editor.apply_edits(edits),
            "let total = 1\nimmediate { log(total) }\nlog(2)\nlog totl\n"
        );
    }
    editor.replace_text("log 1").wait_for_diagnostics();
    assert_eq!(request_actions(&mut editor, json!(["source.fixAll"])), [] as [Value; 0]);
}

#[test]
fn formatting_reports_syntax_error() {
    let mut editor = Editor::with_document("log 1\ntick {");
    let options = json!({ "options": { "tabSize": 2, "insertSpaces": true } });
    assert_eq!(editor.request_at_cursor("formatting", options), Value::Null);
    let message = editor.wait_for_message(|message| message["method"] == "window/showMessage");
    assert!(
        message["params"]["message"]
            .as_str()
            .unwrap()
            .contains("error on line 2"),
        "{message}"
    );
}

#[test]
fn documentation_tags_do_not_start_analysis() {
    let mut editor = Editor::start(Value::Null);
    editor.open_document(
        "untitled:a",
        "javascript",
        "// @module\n// @title Helpers\nconsole.log(1)",
    );
    assert!(!editor.render_hints().contains('«'));
}

#[test]
fn document_can_be_enabled_before_it_is_opened() {
    let mut editor = Editor::start(Value::Null);
    editor.execute_command("loopdsl.server.toggleFile", json!(["untitled:a", true]));
    editor
        .open_document("untitled:a", "javascript", "console.log(1)")
        .wait_for_diagnostics();
    editor.execute_command("loopdsl.server.toggleFile", json!(["untitled:a", true]));
    editor.wait_for_diagnostics();
    assert_eq!(editor.render_hints(), "console.log(1)«#1»");
}
