//! A small editor. In the text of a document, `‸` marks the cursor.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

/// An LSP client with one current document.
pub(crate) struct Editor {
    pub server: Child,
    /// The stderr of the server and its workers.
    stderr_file: NamedTempFile,
    messages: Receiver<Value>,
    /// What the server has sent without a request, and no test has waited for yet.
    unhandled_messages: Vec<Value>,
    request_count: i64,
    pub capabilities: Value,
    pub uri: String,
    pub text: String,
    pub version: i64,
    cursor: Value,
}

/// The protocol's position for a byte offset.
pub(crate) fn offset_to_position(text: &str, offset: usize) -> Value {
    let before = text[..offset].replace("\r\n", "\n");
    let lines: Vec<&str> = before.split(['\n', '\r']).collect();
    json!({ "line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count() })
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|length| *length > 0)?;
    }
    let length = header.strip_prefix("Content-Length: ")?.trim().parse().ok()?;
    serde_json::from_reader(output.take(length)).ok()
}

impl Editor {
    /// Starts a server for a client with every capability that the server uses.
    pub(crate) fn start(options: Value) -> Editor {
        let capabilities = json!({
            "textDocument": {
                "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } },
                "completion": { "completionItem": { "snippetSupport": true } },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
                "hover": { "contentFormat": ["markdown", "plaintext"] },
                "publishDiagnostics": { "relatedInformation": true },
            },
            "workspace": { "inlayHint": { "refreshSupport": true } },
        });
        Editor::initialize(json!({ "capabilities": capabilities, "initializationOptions": options }))
    }

    /// Starts a server, and sends it `initialize` with `params`.
    pub(crate) fn initialize(params: Value) -> Editor {
        let stderr_file = NamedTempFile::new().unwrap();
        let mut server = Command::new(env!("CARGO_BIN_EXE_loopdsl"))
            .args(["lsp", "--stdio"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr_file.reopen().unwrap())
            .spawn()
            .unwrap();
        let (sender, messages) = mpsc::channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            while let Some(message) = read_message(&mut output) {
                if sender.send(message).is_err() {
                    break;
                }
            }
        });

        let mut editor = Editor {
            server,
            stderr_file,
            messages,
            unhandled_messages: Vec::new(),
            request_count: 0,
            capabilities: Value::Null,
            uri: String::new(),
            text: String::new(),
            version: 0,
            cursor: Value::Null,
        };
        editor.capabilities = editor.send_request("initialize", params)["result"]["capabilities"].take();
        editor.send_notification("initialized", json!({}));
        editor
    }

    /// An editor with one unsaved `.loop` document, already analysed.
    pub(crate) fn with_document(marked_text: &str) -> Editor {
        let mut editor = Editor::start(Value::Null);
        editor
            .open_document("untitled:Untitled-1", "loop", marked_text)
            .wait_for_diagnostics();
        editor
    }

    /// Returns all that the server and its workers have written to stderr.
    pub(crate) fn read_stderr(&self) -> String {
        std::fs::read_to_string(self.stderr_file.path()).unwrap()
    }

    pub(crate) fn send_message(&mut self, body: &str) {
        let message = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.server
            .stdin
            .as_ref()
            .unwrap()
            .write_all(message.as_bytes())
            .unwrap();
    }

    pub(crate) fn send_notification(&mut self, method: &str, params: Value) {
        self.send_message(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// The whole response, with its `result` or `error`.
    pub(crate) fn send_request(&mut self, method: &str, params: Value) -> Value {
        self.request_count += 1;
        let id = self.request_count;
        self.send_message(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string());
        self.wait_for_message(|message| message["id"] == id && message.get("method").is_none())
    }

    pub(crate) fn wait_for_message(&mut self, predicate: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unhandled_messages.iter().position(&predicate) {
            return self.unhandled_messages.remove(index);
        }
        loop {
            let message = self
                .messages
                .recv_timeout(Duration::from_secs(60))
                .expect("the server sent no message within 60 s");
            if message.get("method").is_some() && message.get("id").is_some() {
                let is_edit = message["method"] == "workspace/applyEdit";
                let result = if is_edit {
                    json!({ "applied": true })
                } else {
                    Value::Null
                };
                self.send_message(&json!({ "jsonrpc": "2.0", "id": message["id"], "result": result }).to_string());
            }
            if predicate(&message) {
                return message;
            }
            self.unhandled_messages.push(message);
        }
    }

    fn set_text(&mut self, marked_text: &str) {
        self.cursor = offset_to_position(marked_text, marked_text.find('‸').unwrap_or(0));
        self.text = marked_text.replace('‸', "");
        self.version += 1;
    }

    pub(crate) fn open_document(&mut self, uri: &str, language: &str, marked_text: &str) -> &mut Editor {
        self.set_text(marked_text);
        self.uri = uri.into();
        let document = json!({ "uri": uri, "languageId": language, "version": self.version, "text": self.text });
        self.send_notification("textDocument/didOpen", json!({ "textDocument": document }));
        self
    }

    pub(crate) fn replace_text(&mut self, marked_text: &str) -> &mut Editor {
        self.send_changes(marked_text, json!([{ "text": marked_text.replace('‸', "") }]))
    }

    /// Sends changes that make the text `marked_text`.
    pub(crate) fn send_changes(&mut self, marked_text: &str, changes: Value) -> &mut Editor {
        self.set_text(marked_text);
        let document = json!({ "uri": self.uri, "version": self.version });
        self.send_notification(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
        self
    }

    /// Waits for the analysis of the current text, and gives its diagnostics.
    pub(crate) fn wait_for_diagnostics(&mut self) -> Vec<Value> {
        let (uri, version) = (self.uri.clone(), self.version);
        let published =
            self.wait_for_message(|message| message["params"]["uri"] == uri && message["params"]["version"] == version);
        self.unhandled_messages
            .retain(|message| message["params"].get("diagnostics").is_none());
        published["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// A request about the document at its cursor.
    pub(crate) fn request_at_cursor(&mut self, request: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri });
        params["position"] = self.cursor.clone();
        let mut response = self.send_request(&format!("textDocument/{request}"), params);
        response
            .get_mut("error")
            .map(Value::take)
            .unwrap_or_else(|| response["result"].take())
    }

    pub(crate) fn execute_command(&mut self, name: &str, arguments: Value) {
        let response = self.send_request(
            "workspace/executeCommand",
            json!({ "command": name, "arguments": arguments }),
        );
        assert_eq!(response.get("error"), None);
    }

    /// On a busy machine the server may answer before its worker has, so it is asked until it has.
    pub(crate) fn request_hover(&mut self) -> String {
        let request_text = |_| {
            self.request_at_cursor("hover", json!({}))["contents"]["value"]
                .as_str()
                .unwrap_or_default()
                .to_owned()
        };
        (0..400)
            .map(request_text)
            .find(|hover| !hover.contains("still running"))
            .expect("the worker never answered")
    }

    pub(crate) fn get_full_range(&self) -> Value {
        json!({ "start": offset_to_position("", 0), "end": offset_to_position(&self.text, self.text.len()) })
    }

    pub(crate) fn find_offset(&self, position: &Value) -> usize {
        let mut boundaries = (0..=self.text.len()).filter(|offset| self.text.is_char_boundary(*offset));
        boundaries
            .find(|offset| offset_to_position(&self.text, *offset) == *position && !splits_crlf(&self.text, *offset))
            .unwrap()
    }

    pub(crate) fn get_text_in_range(&self, range: &Value) -> &str {
        &self.text[self.find_offset(&range["start"])..self.find_offset(&range["end"])]
    }

    /// The text after some of the protocol's edits.
    pub(crate) fn apply_edits(&self, edits: &Value) -> String {
        let get_edit_range =
            |edit: &Value| self.find_offset(&edit["range"]["start"])..self.find_offset(&edit["range"]["end"]);
        let mut edits: Vec<_> = edits
            .as_array()
            .into_iter()
            .flatten()
            .map(|edit| (get_edit_range(edit), &edit["newText"]))
            .collect();
        edits.sort_by_key(|(range, _)| range.start);
        let mut text = self.text.clone();
        edits
            .into_iter()
            .rev()
            .for_each(|(range, new_text)| text.replace_range(range, new_text.as_str().unwrap()));
        text
    }

    /// The text as the user sees it, with each hint in `«»`.
    pub(crate) fn render_hints(&mut self) -> String {
        let hints = self.request_at_cursor("inlayHint", json!({ "range": self.get_full_range() }));
        let insert = |hint: &Value| {
            let range = json!({ "start": hint["position"], "end": hint["position"] });
            json!({ "range": range, "newText": format!("«{}»", hint["label"].as_str().unwrap()) })
        };
        self.apply_edits(&hints.as_array().into_iter().flatten().map(insert).collect())
    }
}

pub(crate) fn splits_crlf(text: &str, offset: usize) -> bool {
    text[..offset].ends_with('\r') && text[offset..].starts_with('\n')
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
