//! What a learner reads after a mistake, and what the fix makes of it.

use std::fmt::Write;

use crate::dsl::syntax;
use crate::runtime::Profile;

use super::{apply_fix, create_source, parse_errors, parse_valid};

/// Applies fixes, one at a time, until the program is right.
#[track_caller]
fn assert_fixed_text(text: &str, expected: &str) {
    let mut text = text.to_owned();
    for _ in 0..10 {
        let Err(errors) = syntax::parse_program(&create_source(&text)) else {
            break;
        };
        let fix = errors.iter().find_map(|error| error.fix.as_ref());
        text = apply_fix(&text, fix.unwrap_or_else(|| panic!("no fix for {text:?}: {errors:?}")));
    }
    parse_valid(&text);
    assert_eq!(text, expected);
}

#[test]
fn each_javascript_construct_has_a_fix() {
    for (javascript, expected) in [
        ("setTimeout(() => { log 1 }, 0)", "timeout 0 { log 1 }"),
        ("setTimeout(() => console.log(1), 5);", "timeout 5 { log(1) };"),
        (
            "setInterval(function () {\n  log 1\n}, 1 + 2)",
            "interval 1 + 2 {\n  log 1\n}",
        ),
        ("fn f() { }\nsetImmediate(f)", "fn f() { }\nimmediate { f() }"),
        ("setTimeout(async () => { await 1 })", "timeout async { await 1 }"),
        ("setTimeout 5 { }", "timeout 5 { }"),
        ("timeout(() => { log 1 }, 0)", "timeout 0 { log 1 }"),
        ("process.nextTick(() => { log 1 })", "tick { log 1 }"),
        ("nextTick { log 1 }", "tick { log 1 }"),
        ("queueMicrotask(() => {})", "microtask {}"),
        ("readfile { }", "readFile { }"),
        (
            "fs.readFile('a', 'utf8', (err, data) => { log data })",
            "readFile 'a' { err, data => log data }",
        ),
        (
            "process.on('exit', code => { log code })",
            "on exit { code => log code }",
        ),
        ("Promise.resolve().then(() => { log 1 })", "promise { log 1 }"),
        (
            "Promise.resolve(1).then(v => v + 1)",
            "resolved(1) then { v => return v + 1 }",
        ),
        (
            "promise { }\n  .catch((e) => { log e })",
            "promise { }\n  catch { e => log e }",
        ),
        ("promise { }.then { }", "promise { } then { }"),
        (
            "new Promise((resolve) => { resolve(1) })",
            "new promise { resolve => resolve(1) }",
        ),
        ("throw new Error('x')", "throw error('x')"),
        ("console.log(1, 2)", "log(1, 2)"),
        (
            "const a = 1; var b = a === 1; log b !== a",
            "let a = 1; let b = a == 1; log b != a",
        ),
        ("async function f(a) { }", "async fn f(a) { }"),
        ("let f = (a, b) => a + b", "let f = fn (a, b) { return a + b }"),
        ("let f = a => { log a }", "let f = fn (a) { log a }"),
        ("tick { (a) => log a }", "tick { a => log a }"),
        ("log “don’t”, ‘a’", "log \"don’t\", \"a\""),
        ("log \"a”", "log \"a\""),
        ("let i = 0; i++; --i", "let i = 0; i += 1; i -= 1"),
        ("for (let i = 0; i < 3; i++) { }", "for i in 0..3 { }"),
        ("for (const x of [1]) { }", "for x in [1] { }"),
        ("try { } catch (e) { log e }", "try { } catch { e => log e }"),
        (
            "let h = timeout { }; h.unref(); clearTimeout(h)",
            "let h = timeout { }; unref(h); clear(h)",
        ),
        ("requestAnimationFrame(() => { })", "frame { }"),
    ] {
        assert_fixed_text(javascript, expected);
    }
}

#[test]
fn typos_have_fixes() {
    for (text, expected) in [
        ("fn f() { }; tick f", "fn f() { }; tick { f() }"),
        ("fn f() { }; timeout 5 f", "fn f() { }; timeout 5 { f() }"),
        ("fn f() { }; timeout f", "fn f() { }; timeout { f() }"),
        (
            "fn f(v) { }; promise { } then f",
            "fn f(v) { }; promise { } then { value => return f(value) }",
        ),
        ("tick log 1", "tick { log 1 }"),
        ("if 1 log 2", "if 1 { log 2 }"),
        ("if 1\n{ }", "if 1 { }"),
        ("timout 5 { }", "timeout 5 { }"),
        ("imediate { }", "immediate { }"),
        ("promise { } than { }", "promise { } then { }"),
        ("Log 1", "log 1"),
        ("busy 5", "busy(5)"),
        ("on exti { }", "on exit { }"),
        ("let total = 1; log totl", "let total = 1; log total"),
        ("slep(1)", "sleep(1)"),
        ("count = 1", "let count = 1"),
        ("log 1 2", "log 1, 2"),
        ("tick { } tick { }", "tick { }; tick { }"),
        ("tick { await 1 }", "tick async { await 1 }"),
        ("all(1, 2)", "all([1, 2])"),
        ("timeout 2sec { }", "timeout 2s { }"),
        ("log 07, 09, .5", "log 7, 9, 0.5"),
        ("tick { log \"a }", "tick { log \"a\" }"),
        ("tick { log 1\nlog 2", "tick { log 1 }\nlog 2"),
        (
            "tick {\n  tick {\n    log 1\n}\n",
            "tick {\n  tick {\n    log 1\n  }\n}\n",
        ),
        ("tick { log(1 }", "tick { log(1) }"),
        ("log [1)", "log [1]"),
        ("log 1)", "log 1"),
        ("while 1 { tick { break } }", "while 1 { tick { return } }"),
        ("log 1\u{200b}", "log 1"),
    ] {
        assert_fixed_text(text, expected);
    }
}

#[test]
fn a_programs_own_names_are_not_javascript_globals() {
    parse_valid("fn setTimeout(f) { }; setTimeout(1); let nextTick = 1; let const = 2; log const");
    assert_eq!(parse_errors("fn nextTick(f) { }; nextTick(1); log nothing").len(), 1);
}

#[test]
fn messages_name_the_mistake() {
    let mut report = String::new();
    for text in [
        "const fs = require('fs');\nsetTimeout(() => console.log(1), 0);\nconsole.log(2);",
        "tick { log 1 }\nsetTimeout(() => { console.log(1) }, 0)",
        "fn f() { }\ntick f",
        "tick",
        "timeout 5, { }",
        "later { log 1 }",
        "let close = 1",
        "fn f(tick) { }",
        "tick { a, on => }",
        "let = 1",
        "let x =",
        "let x 1",
        "log 1 +",
        "log 1,",
        "log (1 2)",
        "log [1,, 2]",
        "log `a ${}`",
        "log `a ${1",
        "/* never",
        "{ log 1 }",
        "let o = { a: 1 }",
        "log 1\nelse { }",
        "then { }",
        "if 1 { a => }",
        "log 1 ? 2 : 3",
        "log 1 & 2",
        "log 1\n  * 2",
        "for i 0..3 { }",
        "for i in 0.. { }",
        "for (;;) { }",
        "fn f(a b) { }",
        "fn f { }",
        "async",
        "new Date()",
        "on { }",
        "on 'exit' { }",
        "try { }",
        "class A { }",
        "let a = [1]; a[0] = 2",
        "let a = [1]; a.push(2)",
        "let a = [1]; a.",
        "let a; let a",
        "for x in [1] { x = 2 }",
        "if 1 { let a = 1 }\nlog a",
        "log hello",
        "log Math.random()",
        "let s = sleep",
        "busy()",
        "break",
        "log 3px",
        r#"log "\u12""#,
        "log @",
    ] {
        writeln!(report, "{}", text.replace('\n', "⏎")).unwrap();
        for error in parse_errors(text) {
            let help = error.help.or(error.fix.map(|fix| fix.title)).unwrap_or_default();
            writeln!(report, "    [{}] {} — {help}", &text[error.span.range()], error.message).unwrap();
        }
    }
    insta::assert_snapshot!(report);
}

#[test]
fn a_runtime_reports_the_span_of_each_unsupported_feature() {
    let list_unsupported = |runtime, module, text: &str| {
        let errors = syntax::check_runtime(&parse_valid(text), &Profile::from_name(runtime).unwrap(), module);
        errors
            .iter()
            .map(|error| text[error.span.range()].to_owned())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let recent_features = "microtask { }; any([]); allSettled([]); unref(timeout 1.5 { }); on uncaughtException { }";
    assert_eq!(
        list_unsupported("node10", false, recent_features),
        "microtask any allSettled unref 1.5 on"
    );
    assert_eq!(list_unsupported("node18", false, recent_features), "");
    assert_eq!(
        list_unsupported("browser", false, "tick { immediate { } }; read(); exit(); frame { }"),
        "tick immediate read exit"
    );
    assert_eq!(
        list_unsupported("node24", false, "tick { frame { } }; postMessage { }; mutation { }"),
        "frame postMessage mutation"
    );
    assert_eq!(
        list_unsupported("node24", false, "async { await 1 }\nif 1 { await 2 }\nreturn"),
        "await"
    );
    assert_eq!(
        list_unsupported("node24", true, "await 1\ntick { return }\nreturn"),
        "return"
    );

    let error = &syntax::check_runtime(&parse_valid("frame { }"), &Profile::default(), false)[0];
    assert!(
        error
            .help
            .as_ref()
            .is_some_and(|help| help.contains("`immediate`") && help.contains("@runtime browser"))
    );
    let error = &syntax::check_runtime(&parse_valid("await 1"), &Profile::default(), false)[0];
    assert_eq!(apply_fix("await 1", error.fix.as_ref().unwrap()), "// @module\nawait 1");
}
