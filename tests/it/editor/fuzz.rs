//! Random edits. After them the server must know the same as if the final text had been sent whole.

use std::cell::RefCell;

use loopdsl::{Options, Program, Source};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::client::{Editor, offset_to_position, splits_crlf};
use crate::syntax::generators::{arbitrary_fragment, arbitrary_program, create_config};

const REQUESTS: &[&str] = &[
    "hover",
    "completion",
    "definition",
    "references",
    "prepareRename",
    "rename",
    "documentSymbol",
    "foldingRange",
    "formatting",
    "codeAction",
    "inlayHint",
];

fn floor_to_boundary(text: &str, offset: usize) -> usize {
    let offset = text.floor_char_boundary(offset);
    offset - usize::from(splits_crlf(text, offset))
}

/// What does not depend on how quickly the server's worker answers.
fn collect_responses(editor: &mut Editor) -> Vec<Value> {
    let mut responses = vec![editor.wait_for_diagnostics().into(), editor.render_hints().into()];
    let params = json!({
        "range": editor.get_full_range(),
        "newName": "renamed",
        "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1 },
        "options": { "tabSize": 2, "insertSpaces": true },
    });
    responses.extend(
        REQUESTS
            .iter()
            .map(|request| editor.request_at_cursor(request, params.clone()))
            .skip(1),
    );
    responses
}

/// Returns the messages of the errors that the library gives for `text`, in the form that the server sends.
fn list_load_errors(text: &str) -> Vec<String> {
    let errors = Program::load(Source::new("Untitled-1", None, text), Options::default())
        .err()
        .unwrap_or_default();
    let format_message = |error: loopdsl::Diagnostic| match error.help {
        Some(help) => format!("{}\n{help}", error.message),
        None => error.message,
    };
    errors.into_iter().map(format_message).collect()
}

#[test]
fn edits_leave_the_server_with_the_editors_text() {
    let editor = RefCell::new(Editor::with_document(""));
    let edits = prop::collection::vec((any::<Index>(), 0..12usize, arbitrary_fragment(), any::<bool>()), 1..6);
    // Each case is some thirty round trips.
    let config = ProptestConfig {
        cases: create_config().cases / 8,
        ..create_config()
    };
    let outcome = TestRunner::new(config).run(&(arbitrary_program(), edits, any::<Index>()), |(mut text, edits, cursor)| {
        let editor = &mut *editor.borrow_mut();
        editor.replace_text(&text);
        let mut changes = Vec::new();
        for (start_position, length, new_text, is_sent) in edits {
            let start = floor_to_boundary(&text, start_position.index(text.len() + 1));
            let end = floor_to_boundary(&text, start + length).max(start);
            let new_text = new_text.replace('‸', "");
            changes.push(
                json!({ "range": { "start": offset_to_position(&text, start), "end": offset_to_position(&text, end) }, "text": new_text }),
            );
            text.replace_range(start..end, &new_text);
            if is_sent {
                editor.send_changes(&text, std::mem::take(&mut changes).into());
            }
        }
        text.insert(floor_to_boundary(&text, cursor.index(text.len() + 1)), '‸');
        let after_edits = collect_responses(editor.send_changes(&text, changes.into()));
        let expected_messages = list_load_errors(&editor.text);
        if !expected_messages.is_empty() {
            let diagnostics = after_edits[0].as_array().unwrap();
            let messages: Vec<_> = diagnostics.iter().map(|diagnostic| diagnostic["message"].clone()).collect();
            prop_assert_eq!(messages, expected_messages);
        }
        editor.request_hover();
        prop_assert_eq!(after_edits, collect_responses(editor.replace_text(&text)));
        // The server survives a worker that panics or aborts, but that worker writes to their shared stderr.
        prop_assert_eq!(editor.read_stderr(), "");
        Ok(())
    });
    outcome.unwrap();
}
