//! The server's lifecycle, and invalid messages.

use serde_json::{Value, json};

use super::client::Editor;

#[test]
fn exit_code_tells_whether_shutdown_was_requested() {
    for (is_shut_down, code) in [(true, 0), (false, 1)] {
        let mut editor = Editor::with_document("log 1");
        if is_shut_down {
            assert_eq!(
                editor.send_request("shutdown", Value::Null).get("result"),
                Some(&Value::Null)
            );
        }
        editor.send_notification("exit", Value::Null);
        // `wait` would close its input, which ends registration too.
        let _input = editor.server.stdin.take();
        assert_eq!(editor.server.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn server_exits_at_the_end_of_its_input() {
    let mut editor = Editor::with_document("log 1");
    editor.replace_text("while true { }");
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn server_survives_invalid_messages() {
    let mut editor = Editor::with_document("log 1");
    for body in [
        "{ not json",
        "[]",
        r#"{"jsonrpc":"2.0"}"#,
        r#"{"jsonrpc":"2.0","id":999,"result":1}"#,
    ] {
        editor.send_message(body);
    }
    assert_eq!(editor.send_request("no/such", json!({}))["error"]["code"], -32601);
    assert_eq!(
        editor.send_request("textDocument/hover", json!({}))["error"]["code"],
        -32602
    );
    let elsewhere =
        json!({ "textDocument": { "uri": "file:///closed.loop" }, "position": { "line": 9, "character": 9 } });
    assert_eq!(
        editor.send_request("textDocument/hover", elsewhere)["result"],
        Value::Null
    );
    assert_eq!(editor.render_hints(), "log 1«#1»");
}

#[test]
fn lone_surrogate_does_not_shift_columns() {
    let mut editor = Editor::with_document("");
    (editor.version, editor.text) = (2, "log '?😀\\\\ud83d'".into());
    editor.send_message(
        r#"{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"textDocument":{"uri":"untitled:Untitled-1","version":2},
        "contentChanges":[{"text":"log '\ud83d\ud83d\ude00\\\\ud83d'"}]}}"#,
    );
    editor.wait_for_diagnostics();
    assert_eq!(editor.render_hints(), "log '?😀\\\\ud83d'«#1»");
}

#[test]
fn closing_a_document_clears_its_diagnostics() {
    let mut editor = Editor::with_document("log nothing");
    editor.send_notification(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri } }),
    );
    editor.wait_for_message(|message| message["params"]["diagnostics"] == json!([]));
}

#[test]
fn a_client_that_shares_javascript_is_offered_formatting_for_loop_alone() {
    assert_eq!(
        Editor::start(Value::Null).capabilities["documentFormattingProvider"],
        true
    );
    let mut editor = Editor::start(json!({ "sharesJavaScript": true }));
    assert_eq!(editor.capabilities.get("documentFormattingProvider"), None);
    let request = editor.wait_for_message(|message| message["method"] == "client/registerCapability");
    let registrations = request["params"]["registrations"].as_array().unwrap();
    let formatting = registrations
        .iter()
        .find(|registration| registration["method"] == "textDocument/formatting")
        .unwrap();
    assert_eq!(
        formatting["registerOptions"]["documentSelector"],
        json!([{ "language": "loop" }])
    );
}
