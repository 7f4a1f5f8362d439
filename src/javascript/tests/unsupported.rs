//! What is not modelled is refused by name and place.

use super::{expect_error_at, list_orders};

fn assert_unsupported(text: &str, runtime: &str, token: &str, message: &str) {
    assert_eq!(expect_error_at(text, runtime), (token.into(), message.into()), "{text}");
}

#[test]
fn modules_and_members_are_named() {
    for (text, token, message) in [
        (
            "require('node:http')",
            "require",
            "the module `node:http` is not modelled",
        ),
        (
            "import pad from 'left-pad'",
            "'left-pad'",
            "the package `left-pad` is not installed",
        ),
        (
            "require('fs').writeFile('a', 'b')",
            "writeFile",
            "`fs.writeFile` is not modelled",
        ),
        ("const { watch } = require('fs')", "watch", "`fs.watch` is not modelled"),
        (
            "import { open } from 'fs/promises'",
            "open",
            "`fs.promises.open` is not modelled",
        ),
        ("import * as fs from 'fs'; fs.rm('a')", "rm", "`fs.rm` is not modelled"),
        ("process.stdin.resume()", "stdin", "`process.stdin` is not modelled"),
        ("let a; fetch('a')", "fetch", "`fetch` is not modelled"),
        ("import('net')", "import", "the module `net` is not modelled"),
    ] {
        assert_unsupported(text, "node24", token, message);
    }
}

#[test]
fn the_program_cannot_catch_a_refusal() {
    for text in [
        "try { require('net') } catch {}",
        "Promise.resolve().then(() => require('net')).catch(() => {})",
        "(async function* () { try { await 0; require('net') } catch {} })().next()",
    ] {
        assert_unsupported(text, "node24", "require", "the module `net` is not modelled");
    }
}

#[test]
fn code_that_never_runs_is_not_refused() {
    assert_eq!(
        list_orders(
            "if (typeof window !== 'undefined') window.a(); false && fetch(); console.log(1)",
            "node24"
        ),
        ["1"]
    );
}

#[test]
fn node_10_refuses_what_differs_and_is_not_modelled() {
    for (text, token, name) in [
        ("setTimeout(() => {}).unref()", "unref", "unref"),
        ("require('timers/promises')", "'timers/promises'", "timers/promises"),
        ("require('async_hooks')", "'async_hooks'", "async_hooks"),
    ] {
        assert_unsupported(text, "node10", token, &format!("`{name}` is not modelled on node10"));
    }
    assert_unsupported(
        "setTimeout(() => {}, 2.5)",
        "node10",
        "setTimeout",
        "a delay with a fraction is not modelled on node10",
    );
}

#[test]
fn api_is_absent_before_its_first_version() {
    for (name, older_runtime, newer_runtime) in [
        ("queueMicrotask", "node10", "node18"),
        ("AbortController", "node10", "node18"),
        ("Promise.any", "node10", "node18"),
        ("Promise.withResolvers", "node20", "node22"),
        ("Array.fromAsync", "node20", "node22"),
        ("Promise.try", "node22", "node24"),
    ] {
        let text = format!("console.log(typeof {name})");
        assert_eq!(list_orders(&text, older_runtime), ["undefined"], "{name}");
        assert_eq!(list_orders(&text, newer_runtime), ["function"], "{name}");
    }
}

#[test]
fn unmodelled_api_is_refused_through_every_kind_of_access() {
    for (text, name) in [
        ("typeof Blob", "Blob"),
        ("globalThis['Text' + 'Encoder']", "TextEncoder"),
        ("const copy = { ...require('perf_hooks') }", "perf_hooks."),
        ("import { rm } from 'fs'", "fs.rm"),
        ("import * as fs from 'fs'; fs['r' + 'm']('a')", "fs.rm"),
        ("require('fs').statSync('.').mtimeMs", "Stats.mtimeMs"),
        ("setTimeout(() => {})._idleStart", "Timeout._idleStart"),
        ("Buffer.alloc(8).swap16()", "Buffer.prototype.swap16"),
        ("/(a)/.test('a'); RegExp.$1", "RegExp.$1"),
    ] {
        let (_span_text, message) = expect_error_at(text, "node24");
        assert!(
            message.starts_with(&format!("`{name}")) && message.ends_with("is not modelled"),
            "{text}: {message}"
        );
    }
}

#[test]
fn delegation_is_refused_where_its_turns_would_be_wrong() {
    let text = "async function* inner() { yield 1 } async function* outer() { yield* inner() }
        const numbers = outer();
        numbers.next().then(() => { numbers.return(); Promise.resolve().then(() => 0).then(() => 0).then(() => 0) })";
    assert_unsupported(
        text,
        "node18",
        "yield",
        "`yield*` in an async generator is not modelled on node18",
    );
    assert_unsupported(
        text,
        "node24",
        "yield",
        "leaving an async `yield*` early while other microtasks wait is not modelled",
    );
}

#[test]
fn node_10_takes_three_turns_to_await_a_promise() {
    let text = "(async () => { await Promise.resolve(); console.log('await') })();
        Promise.resolve().then(() => console.log(1)).then(() => console.log(2)).then(() => console.log(3))";
    assert_eq!(list_orders(text, "node10"), ["1 | 2 | await | 3"]);
    assert_eq!(list_orders(text, "node24"), ["await | 1 | 2 | 3"]);
}

#[test]
fn hooks_refuse_the_resources_that_they_would_miss() {
    let text = "require('async_hooks').createHook({ init() {} }).enable(); Promise.resolve().then(() => {})";
    assert_unsupported(text, "node24", "then", "`async_hooks` are not modelled for promises");
}

#[test]
fn a_syntax_error_is_at_its_token() {
    assert_eq!(expect_error_at("let a = 1;\nlet b = a +* 2", "node24").0, "*");
    assert_eq!(expect_error_at("import 'fs';\nlet b = );", "node24").0, ")");
}
