//! What the server does from the text alone.

use serde_json::{Value, json};

use super::client::Editor;

fn request_completion_labels(marked: &str) -> Vec<String> {
    let items = Editor::with_document(marked).request_at_cursor("completion", json!({}));
    items
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item["label"].as_str().unwrap().to_owned())
        .collect()
}

fn request_rename(marked: &str, name: &str) -> String {
    let mut editor = Editor::with_document(marked);
    let response = editor.request_at_cursor("rename", json!({ "newName": name }));
    response["message"]
        .as_str()
        .map_or_else(|| editor.apply_edits(&response["changes"][&editor.uri]), str::to_owned)
}

#[test]
fn an_error_appears_with_its_fix_and_goes_when_it_is_applied() {
    let mut editor = Editor::with_document("log 1");
    let errors = editor
        .replace_text("log '😀名'\r\nlog '😀'; setImmediate(() => { log 1 })")
        .wait_for_diagnostics();
    assert_eq!(
        (errors.len(), editor.get_text_in_range(&errors[0]["range"])),
        (1, "setImmediate")
    );
    let actions = editor.request_at_cursor(
        "codeAction",
        json!({ "range": errors[0]["range"], "context": { "diagnostics": errors } }),
    );
    let fixed = editor.apply_edits(&actions[0]["edit"]["changes"][&editor.uri]);
    assert_eq!(fixed, "log '😀名'\r\nlog '😀'; immediate { log 1 }");
    assert_eq!(editor.replace_text(&fixed).wait_for_diagnostics(), Vec::<Value>::new());
}

#[test]
fn completion_offers_the_names_in_scope_in_a_half_typed_file() {
    let results = request_completion_labels(
        "let outer = 1\ntick { let hidden = 2 }\nfn later(p) { readFile { err, data =>\n ti‸\n",
    );
    assert_eq!(results[..5], ["err", "data", "p", "outer", "later"]);
    let has_label = |label: &str| results.iter().any(|item| item == label);
    assert!(has_label("tick") && has_label("sleep") && !has_label("hidden") && !has_label("frame"));
}

#[test]
fn completion_depends_on_the_context() {
    assert_eq!(
        request_completion_labels("on ‸"),
        ["exit", "beforeExit", "uncaughtException", "unhandledRejection"]
    );
    assert_eq!(request_completion_labels("// @‸")[..2], ["runtime", "module"]);
    assert!(request_completion_labels("// @runtime n‸").contains(&"node20".into()));
    assert!(request_completion_labels("// @runtime browser\n‸").contains(&"frame".into()));
    assert!(
        request_completion_labels("log 'ti‸'").is_empty()
            && request_completion_labels("// ti‸").is_empty()
            && request_completion_labels("let ‸").is_empty()
    );
    let items = Editor::with_document("‸").request_at_cursor("completion", json!({}));
    let timeout = items
        .as_array()
        .unwrap()
        .iter()
        .find(|item| item["label"] == "timeout")
        .unwrap();
    assert_eq!(
        (&timeout["insertText"], &timeout["insertTextFormat"]),
        (&json!("timeout ${1:0} { $0 }"), &json!(2))
    );
}

#[test]
fn definition_and_references_follow_scope() {
    let mut editor = Editor::with_document("let a = 1\nfn f(a) { log a }\ntick { a‸ = a + unknown }");
    assert_eq!(
        editor.request_at_cursor("definition", json!({}))["range"]["start"],
        json!({ "line": 0, "character": 4 })
    );
    let results = editor.request_at_cursor("references", json!({ "context": { "includeDeclaration": false } }));
    let lines: Vec<_> = results
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item["range"]["start"]["line"].clone())
        .collect();
    assert_eq!(lines, [2, 2]);
    assert_eq!(
        editor.request_at_cursor("prepareRename", json!({}))["start"],
        json!({ "line": 2, "character": 7 })
    );
}

#[test]
fn rename_never_changes_what_a_program_means() {
    assert_eq!(
        request_rename("let ‸a = 1; fn f(a) { }; log `${a}`", "名"),
        "let 名 = 1; fn f(a) { }; log `${名}`"
    );
    assert_eq!(request_rename("let ‸a = 1", "tick"), "`tick` is a reserved word");
    assert_eq!(request_rename("let ‸a = 1", "b c"), "`b c` is not a name");
    assert_eq!(
        request_rename("‸sleep(1)", "b"),
        "Only a name that this program declares can be renamed"
    );
    for (text, name) in [
        ("let ‸a; let b", "b"),
        ("let ‸a; fn f(b) { log a }", "b"),
        ("let ‸a; sleep(1)", "sleep"),
    ] {
        assert!(
            request_rename(text, name).contains("already means something else"),
            "{text}"
        );
    }
}

#[test]
fn symbols_nest_and_blocks_fold() {
    let mut editor =
        Editor::with_document("// a\n// b\nfn f() {\n  let h = timeout 5 {\n    log 1\n  }\n}\npromise { } then { }");
    let symbols = editor.request_at_cursor("documentSymbol", json!({}));
    let names = ["/0", "/0/children/0", "/0/children/0/children/0", "/1", "/2"]
        .map(|pointer| &symbols.pointer(pointer).unwrap()["name"]);
    assert_eq!(names, ["f", "h", "timeout 5", "promise", "then"]);
    assert_eq!(
        editor.request_at_cursor("foldingRange", json!({})),
        json!([
            { "startLine": 0, "endLine": 1, "kind": "comment" },
            { "startLine": 2, "endLine": 5 },
            { "startLine": 3, "endLine": 4 },
        ])
    );
}

#[test]
fn formatting_edits_only_the_lines_that_change() {
    let options = json!({ "options": { "tabSize": 2, "insertSpaces": true } });
    let mut editor = Editor::with_document("log '😀'\r\ntick{log 1} // why\r\nlog 2\r\n");
    let edits = editor.request_at_cursor("formatting", options.clone());
    assert_eq!(editor.get_text_in_range(&edits[0]["range"]), "tick{log 1} // why\r\n");
    let formatted = editor.apply_edits(&edits);
    assert_eq!(formatted, "log '😀'\r\ntick { log 1 } // why\r\nlog 2\r\n");
    assert_eq!(
        editor
            .replace_text(&formatted)
            .request_at_cursor("formatting", options.clone()),
        json!([])
    );
    assert_eq!(
        editor.replace_text("tick {").request_at_cursor("formatting", options),
        Value::Null
    );
}
