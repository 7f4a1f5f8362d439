//! What the parser makes of valid programs. The JavaScript shows how binding grouped them.

use crate::dsl::syntax::tree::{Binding, ExpressionKind, StatementKind};

use super::{parse_valid, translate};

#[track_caller]
fn assert_same_translation(one: &str, other: &str) {
    let translate_without_whitespace = |text| translate(text).split_whitespace().collect::<String>();
    assert_eq!(translate_without_whitespace(one), translate_without_whitespace(other));
}

fn evaluate_literal(literal: &str) -> String {
    match &parse_valid(literal).body.statements[0].kind {
        StatementKind::Expression(expression) => match &expression.kind {
            ExpressionKind::Number(number) => number.to_string(),
            ExpressionKind::Text(text) => text.clone(),
            other => format!("{other:?}"),
        },
        other => panic!("{other:?}"),
    }
}

fn find_binding(text: &str, name: &str) -> Binding {
    parse_valid(text)
        .bindings
        .iter()
        .find(|binding| binding.name == name)
        .unwrap()
        .clone()
}

#[test]
fn a_statement_continues_only_where_the_manual_says() {
    assert_same_translation("log 1 +\n 2,\n\n 3", "log 1 + 2, 3");
    assert_same_translation("log [\n1\n,\n2,\n], (1\n+ 2)", "log [1, 2], (1 + 2)");
    assert_same_translation(
        "promise { }\n\n  then { }\ncatch { }\nfinally { }",
        "promise { } then { } catch { } finally { }",
    );
    assert_same_translation("if 1 { }\nelse { }", "if 1 { } else { }");
    assert_same_translation("let a = 1\n-a\n(a)\n[a]", "let a = 1; -a; (a); [a]");
    assert_same_translation("all([tick {\n log 1\n -2\n}])", "all([tick { log 1; -2 }])");
    assert_same_translation("fn f() { return\n1 }", "fn f() { return; 1 }");
}

#[test]
fn log_with_a_space_takes_the_whole_expression() {
    assert_eq!(translate("log (1 + 2) * 3"), "console.log((1 + 2) * 3);\n");
    assert_eq!(translate("log(1 + 2) * 3"), "console.log(1 + 2) * 3;\n");
    assert_eq!(translate("log"), "console.log();\n");
}

#[test]
fn async_braces_after_a_keyword_are_its_callback() {
    assert_eq!(translate("timeout async { }"), "setTimeout(async () => {}, 0);\n");
    assert_eq!(
        translate("let d = 1; timeout d async { }"),
        "const d = 1;\nsetTimeout(async () => {}, d);\n"
    );
}

#[test]
fn a_name_may_start_with_a_reserved_word() {
    parse_valid(
        "let logs; let ticket; let inner; let thenx; let fnord; let asynchronous; let ñ名; logs = ticket + fnord + ñ名",
    );
    parse_valid("let x; log x.close, x.then, x.log\nlet exit = 1; on exit { log exit }");
}

#[test]
fn literals_have_javascripts_values() {
    for (literal, expected) in [
        ("1.1s", "1100"),
        ("20ms", "20"),
        ("1e3", "1000"),
        ("2.5e-1", "0.25"),
        ("0xff", "255"),
    ] {
        assert_eq!(evaluate_literal(literal), expected);
    }
    assert_eq!(evaluate_literal("1_000"), "1000");
    assert_eq!(
        evaluate_literal(r#""a\tb\x41\u00e9\u{1f600}\ud83d\ude00\q\"""#),
        "a\tbAé😀😀q\""
    );
    assert_eq!(evaluate_literal("'// # /*'"), "// # /*");
}

#[test]
fn line_endings_and_white_space_do_not_affect_the_result() {
    let clean = "let a = `x\ny`\nif a {\n  log a // c\n}\n";
    for variant in [
        clean.replace('\n', "\r\n"),
        clean.replace("  ", "\t"),
        clean.replace(' ', "\u{a0}").replace("\u{a0}c", " c"),
        format!("\u{feff}{clean}"),
        format!("#!/usr/bin/env loopdsl\n{}", clean.trim_end()),
    ] {
        assert_eq!(translate(&variant), translate(clean), "{variant:?}");
    }
}

#[test]
fn resolution_knows_what_is_captured_assigned_and_used_early() {
    let text = "let a = 1; let b = 2; b = a; let h = interval { clear(h); tick { log b } }";
    let get_flags = |name| {
        [find_binding(text, name)]
            .map(|binding| (binding.is_captured, binding.is_reassigned, binding.may_be_uninitialized))[0]
    };
    assert_eq!(
        [get_flags("a"), get_flags("b"), get_flags("h")],
        [(false, false, false), (true, true, false), (true, false, true)]
    );
    assert!(find_binding("f(); let x = 1; fn f() { log x }", "x").may_be_uninitialized);
    assert!(!find_binding("fn f() { let x = 1; log x }", "x").may_be_uninitialized);
}

#[test]
fn a_programs_own_name_shadows_a_built_in() {
    assert_eq!(
        translate("fn error(x) { }\nerror(1)"),
        "function error(x) {}\nerror(1);\n"
    );
}
