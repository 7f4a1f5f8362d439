//! The server's module type and runtime, and the request that gives them to a client.

use serde_json::{Value, json};
use url::Url;

use super::client::Editor;
use crate::execution_mode::{PROGRAM, create_module_package};

fn request_configuration(editor: &mut Editor, uri: &str, text: &str) -> Value {
    let document = json!({ "uri": uri, "languageId": "javascript", "version": 1, "text": text });
    editor.send_request("loopdsl/runConfiguration", json!({ "textDocument": document }))["result"].take()
}

#[test]
fn document_has_module_type_of_package_in_parent_directory() {
    let sandbox = create_module_package();
    let uri = Url::from_file_path(sandbox.get_path("src/unsaved.js")).unwrap();
    let mut editor = Editor::start(Value::Null);
    editor
        .open_document(uri.as_str(), "javascript", &format!("// @runtime node24\n{PROGRAM}"))
        .wait_for_diagnostics();
    let hinted = editor.render_hints();
    assert!(hinted.contains("console.log('promise')«#1»"), "{hinted}");
}

#[test]
fn configuration_names_language_path_and_runtime_setting() {
    let path = std::env::temp_dir().join("a.mjs");
    let uri = Url::from_file_path(&path).unwrap();
    let mut editor = Editor::start(json!({ "runtime": "node22" }));
    assert_eq!(
        request_configuration(
            &mut editor,
            uri.as_str(),
            "// // @runtime node10\nlet text = '// @runtime node18'"
        ),
        json!({ "language": "mjs", "runtime": "node22", "path": path, "runtimeRanges": [] }),
    );
}

#[test]
fn configuration_locates_whole_value_of_runtime_directive() {
    let mut editor = Editor::start(json!({ "runtime": "node22" }));
    let range = json!({ "start": { "line": 1, "character": 12 }, "end": { "line": 1, "character": 19 } });
    assert_eq!(
        request_configuration(&mut editor, "untitled:Untitled-1", "\n// @runtime node 20\n"),
        json!({ "language": "js", "runtime": "node20", "path": null, "runtimeRanges": [range] }),
    );
}
