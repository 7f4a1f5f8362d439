//! What LSP 3.17 and JSON-RPC 2.0 require of a server: error responses, client capabilities and its lifetime.

use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use wait_timeout::ChildExt;

use super::client::Editor;

const EXIT_TIMEOUT: Duration = Duration::from_secs(30);

/// Starts a server for a client with `capabilities`, and opens `text`.
fn open_with_capabilities(capabilities: Value, text: &str) -> Editor {
    let mut editor = Editor::initialize(json!({ "capabilities": capabilities }));
    editor
        .open_document("untitled:Untitled-1", "loop", text)
        .wait_for_diagnostics();
    editor
}

fn request_code_actions(editor: &mut Editor, only: Value) -> Value {
    editor.request_at_cursor(
        "codeAction",
        json!({ "range": editor.get_full_range(), "context": { "diagnostics": [], "only": only } }),
    )
}

#[test]
fn dollar_request_gets_method_not_found_and_dollar_notification_is_ignored() {
    let mut editor = Editor::with_document("log 1");
    editor.send_notification("$/foo", json!({}));
    editor.send_message(r#"{"jsonrpc":"2.0","id":"a","method":"$/foo"}"#);
    let response = editor.wait_for_message(|message| message.get("error").is_some());
    assert_eq!(
        (&response["id"], &response["error"]["code"]),
        (&json!("a"), &json!(-32601))
    );
}

#[test]
fn malformed_messages_get_error_responses() {
    let mut editor = Editor::with_document("log 1");
    for (body, id, code) in [
        ("{ not json", Value::Null, -32700),
        ("[]", Value::Null, -32600),
        (r#"{"jsonrpc":"2.0"}"#, Value::Null, -32600),
        (r#"{"jsonrpc":"2.0","id":71}"#, json!(71), -32600),
        (r#"{"jsonrpc":"2.0","id":72,"method":5}"#, json!(72), -32600),
        (r#"{"jsonrpc":"1.0","id":"b","method":"shutdown"}"#, json!("b"), -32600),
        (r#"{"jsonrpc":"2.0","id":{},"method":"shutdown"}"#, Value::Null, -32600),
        (
            r#"{"jsonrpc":"2.0","id":73,"method":"shutdown","params":1}"#,
            json!(73),
            -32600,
        ),
    ] {
        editor.send_message(body);
        let response = editor.wait_for_message(|message| message.get("error").is_some());
        assert_eq!(
            (response.get("id"), &response["error"]["code"]),
            (Some(&id), &json!(code)),
            "{body}"
        );
    }
    assert_eq!(editor.render_hints(), "log 1«#1»");
}

#[test]
fn code_actions_are_filtered_by_requested_kind() {
    let mut editor = Editor::with_document("console.log(1)");
    for (only, expected_count) in [
        (Value::Null, 1),
        (json!(["refactor", "quickfix"]), 1),
        (json!(["source.organizeImports"]), 0),
        (json!(["quickfix.other"]), 0),
    ] {
        assert_eq!(
            request_code_actions(&mut editor, only.clone())
                .as_array()
                .unwrap()
                .len(),
            expected_count,
            "{only}"
        );
    }
}

#[test]
fn client_without_code_action_literals_gets_a_command_that_applies_the_fix() {
    let mut editor = open_with_capabilities(json!({ "workspace": { "applyEdit": true } }), "console.log(1)");
    let action = request_code_actions(&mut editor, Value::Null)[0].take();
    assert_eq!((action["command"].is_string(), action.get("edit")), (true, None));
    let params = json!({ "command": action["command"], "arguments": action["arguments"] });
    editor.execute_command(action["command"].as_str().unwrap(), action["arguments"].clone());
    let request = editor.wait_for_message(|message| message["method"] == "workspace/applyEdit");
    assert_eq!(
        editor.apply_edits(&request["params"]["edit"]["changes"][&editor.uri]),
        "log(1)"
    );

    editor.replace_text("log 'edited'").wait_for_diagnostics();
    assert_eq!(
        editor.send_request("workspace/executeCommand", params)["error"]["code"],
        -32801
    );
}

#[test]
fn client_that_cannot_apply_edits_gets_no_code_actions() {
    let mut editor = open_with_capabilities(json!({}), "console.log(1)");
    assert_eq!(request_code_actions(&mut editor, Value::Null), json!([]));
}

#[test]
fn client_without_hierarchical_symbols_gets_a_flat_list() {
    let mut editor = open_with_capabilities(json!({}), "fn f() { let x = 1 }");
    let symbols = editor.request_at_cursor("documentSymbol", json!({}));
    let describe = |symbol: &Value| json!([symbol["name"], symbol["containerName"], symbol["location"]["uri"]]);
    let described: Value = symbols.as_array().unwrap().iter().map(describe).collect();
    assert_eq!(described, json!([["f", null, editor.uri], ["x", "f", editor.uri]]));
}

#[test]
fn client_without_markdown_gets_plain_text() {
    let prefers_plain_text = json!({ "textDocument": { "hover": { "contentFormat": ["plaintext", "markdown"] } } });
    for capabilities in [json!({}), prefers_plain_text] {
        let mut editor = open_with_capabilities(capabilities, "‸log 'a_*b*'");
        assert_eq!(
            editor.request_at_cursor("hover", json!({}))["contents"]["kind"],
            "plaintext"
        );
        let hover = editor.request_hover();
        assert!(
            hover.starts_with("#1\n\n- It prints \"a_*b*\" as line 1 of the output.\n"),
            "{hover}"
        );
        assert!(hover.ends_with("\n\nconsole.log('a_*b*')"), "{hover}");
    }
}

#[test]
fn related_information_needs_the_client_capability() {
    let mut editor = open_with_capabilities(json!({}), "");
    assert_eq!(
        editor.replace_text("let a; let a").wait_for_diagnostics()[0].get("relatedInformation"),
        None
    );
    assert!(
        Editor::with_document("")
            .replace_text("let a; let a")
            .wait_for_diagnostics()[0]["relatedInformation"]
            .is_array()
    );
}

#[test]
fn server_exits_when_the_client_process_dies() {
    // Any process that waits on its input can stand for the editor.
    let mut client = Command::new(env!("CARGO_BIN_EXE_loopdsl"))
        .arg("lsp")
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut editor = Editor::initialize(json!({ "capabilities": {}, "processId": client.id() }));
    // `wait_timeout` would close the server's input, which also ends it.
    let _input = editor.server.stdin.take();
    assert_eq!(editor.server.wait_timeout(Duration::from_millis(1500)).unwrap(), None);
    client.kill().unwrap();
    client.wait().unwrap();
    assert_eq!(
        editor
            .server
            .wait_timeout(EXIT_TIMEOUT)
            .unwrap()
            .map(|status| status.code()),
        Some(Some(1))
    );
}
