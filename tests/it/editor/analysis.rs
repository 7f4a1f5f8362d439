//! Hints, hovers and warnings, which come from running the program.

use serde_json::{Value, json};

use super::client::Editor;

#[track_caller]
fn assert_hover_contains(marked: &str, phrases: &[&str]) {
    let hover = Editor::with_document(marked).request_hover();
    for phrase in phrases {
        assert!(hover.contains(phrase), "{phrase:?} is not in:\n{hover}");
    }
}

#[test]
fn hints_give_phase_queue_and_output_position() {
    let program = "timeout 0 { log 'a' }\nimmediate { log 'b' }\nreadFile { err =>\n  tick { log '😀名' } // c\r\n}\n\
        async { await 1; try { } catch { } }\nfor i in 0..2 { promise { } then { log i } }\n\
        clear(timeout 50 { immediate { } })";
    insta::assert_snapshot!(Editor::with_document(program).render_hints().replace('\r', ""));
}

#[test]
fn a_hover_tells_what_happens_in_this_program() {
    assert_hover_contains(
        "readFile { ti‸ck { } }",
        &["nextTick queue", "in the poll phase", "process.nextTick(() => {})"],
    );
    assert_hover_contains(
        "‸timeout 0 { log 1 }\nimmediate { log 2 }",
        &["**timers phase**, timer list", "Node treats 0 as 1", "races"],
    );
    assert_hover_contains(
        "tick { }\npromise { } then‸ { }",
        &["microtask queue", ".then(() => {})"],
    );
    assert_hover_contains("tick { }\n‸promise { }", &["runs after the `tick` on line 1"]);
    assert_hover_contains("async { ‸await 1 }", &["microtask queue", "await 1"]);
    assert_hover_contains("for i in 0..3 { ‸immediate { } }", &["3 times"]);
    assert_hover_contains("clear(‸timeout 5 { })", &["never runs"]);
    assert_hover_contains("if false { ‸tick { } }", &["never runs"]);
    assert_hover_contains("tick { ‸log 'a' }; log 'b'", &["#2", "\"a\""]);
    assert_hover_contains("‸busy(1)", &["Blocks the loop", "Date.now()"]);
    assert_eq!(
        Editor::with_document("let ‸a = 'tick'; try { } catch { }").request_hover(),
        ""
    );
    assert_eq!(Editor::with_document("try { } ‸catch { }").request_hover(), "");
}

#[test]
fn a_half_typed_file_keeps_its_phases_and_queues() {
    let text = "‸immediate { log 1 }\ntimeout 5 {\n  log 'a";
    assert_hover_contains(text, &["**check phase**, immediate list", "setImmediate"]);
    assert_eq!(
        Editor::with_document(text).render_hints(),
        "immediate { log 1 }«check · immediate list»\ntimeout 5 {«timers · timer list»\n  log 'a"
    );
}

#[test]
fn a_race_is_a_warning_that_points_at_the_other_side() {
    let mut editor = Editor::with_document("");
    let warnings = editor
        .replace_text("timeout 0 { log 1 }\nimmediate { log 2 }")
        .wait_for_diagnostics();
    let ranges = [
        &warnings[0]["range"],
        &warnings[0]["relatedInformation"][0]["location"]["range"],
    ];
    let mut sides = ranges.map(|range| editor.get_text_in_range(range));
    sides.sort();
    assert_eq!(
        (warnings.len(), &warnings[0]["severity"], sides),
        (1, &json!(2), ["immediate", "timeout"])
    );
}

#[test]
fn output_in_a_hover_stays_text() {
    assert_hover_contains(
        "‸log '[a](command:b) <i>*c*</i> `d`'",
        &[r"\[a\](command:b) \<i\>\*c\*\</i\> \`d\`"],
    );
    assert_hover_contains("‸tick { log '```' }", &["````javascript\n"]);
}

#[test]
fn each_kind_of_hint_has_a_setting() {
    let mut editor = Editor::start(json!({ "hints": { "phases": false } }));
    editor
        .open_document("untitled:1", "loop", "immediate { log 1 }")
        .wait_for_diagnostics();
    assert_eq!(editor.render_hints(), "immediate { log 1«#1» }");
    let settings = json!({ "loopdsl": { "hints": { "phases": true, "order": false } } });
    editor.send_notification("workspace/didChangeConfiguration", json!({ "settings": settings }));
    editor.wait_for_message(|message| message["method"] == "workspace/inlayHint/refresh");
    assert_eq!(editor.render_hints(), "immediate { log 1 }«check · immediate list»");
}

#[test]
fn one_command_hides_everything_that_reveals_the_order() {
    let mut editor = Editor::with_document("‸timeout 0 { log 1 }\nimmediate { log 2 }");
    editor.execute_command("loopdsl.server.toggleHints", json!([]));
    assert_eq!(
        (editor.wait_for_diagnostics(), editor.render_hints()),
        (vec![], editor.text.clone())
    );
    assert!(editor.request_hover().contains("timers phase") && !editor.request_hover().contains("races"));
    editor.execute_command("loopdsl.server.toggleHints", json!([]));
    assert_eq!(editor.wait_for_diagnostics().len(), 1);
    assert!(editor.render_hints().contains("#1–2"));
}

#[test]
fn a_directive_overrides_the_runtime_setting() {
    let mut editor = Editor::with_document("frame { }");
    editor.send_notification(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "runtime": "browser" } }),
    );
    assert_eq!(editor.wait_for_diagnostics(), Vec::<Value>::new());
    assert_eq!(
        editor
            .replace_text("// @runtime node20\nframe { }")
            .wait_for_diagnostics()
            .len(),
        1
    );
}

#[test]
fn javascript_is_analyzed_only_with_a_directive_or_on_request() {
    let program = "// @file is not for us\n‸setImmediate(() => console.log('😀'));";
    let mut editor = Editor::start(Value::Null);
    editor.open_document("untitled:1", "javascript", program);
    assert_eq!(
        (editor.render_hints(), editor.request_hover()),
        (editor.text.clone(), String::new())
    );

    editor
        .replace_text(&program.replace("@file is not for us", "@runtime node20"))
        .wait_for_diagnostics();
    assert!(
        editor
            .render_hints()
            .ends_with("console.log('😀')«#1»)«check · immediate list»;"),
        "{}",
        editor.render_hints()
    );
    assert!(editor.request_hover().contains("check phase"));

    editor.open_document(
        "untitled:2",
        "typescript",
        "const a: number = 1;\nPromise.resolve(a).‸then(console.log);",
    );
    editor.execute_command("loopdsl.server.toggleFile", json!([editor.uri]));
    editor.wait_for_diagnostics();
    assert!(editor.request_hover().contains("microtask queue"));
    editor.execute_command("loopdsl.server.toggleFile", json!([editor.uri]));
    assert_eq!(editor.render_hints(), editor.text);
}
