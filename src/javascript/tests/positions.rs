//! The trace points at the user's own words.

use crate::event_loop::GuestEvent;
use crate::javascript::CallRole;
use crate::runtime::Primitive;
use crate::trace::{Event, Trace};
use crate::{Language, Options, Schedule};

use super::options_for_javascript;
use crate::test_support::{load_program, predict_orders};

fn options_for_typescript() -> Options {
    Options {
        language: Language::Ts,
        ..options_for_javascript("node24")
    }
}

fn record_baseline_trace(text: &str, options: Options) -> Trace {
    crate::run::record_trace(&load_program(text, options), Schedule::calm(), 10_000_000)
}

/// The word that scheduled each job that ran, with the character after it, which tells equal words apart.
fn list_scheduling_tokens(text: &str, options: Options) -> Vec<String> {
    let trace = record_baseline_trace(text, options);
    let spans = trace.execution_order.iter().skip(1).map(|job| trace.jobs[*job].span);
    spans
        .map(|span| text[span.start as usize..span.end as usize + 1].into())
        .collect()
}

#[test]
fn each_job_has_the_call_that_queued_it() {
    let text = "let go; const p = new Promise((resolve) => { go = resolve });
        (async () => { await\tp })(); p.then (() => {}); p.catch(() => {}).then(String(setImmediate(go)));
        process?.nextTick(() => {});";
    let expected = ["nextTick(", "setImmediate(", "await\t", "then ", "catch(", "then("];
    assert_eq!(list_scheduling_tokens(text, options_for_javascript("node24")), expected);
    assert_eq!(
        list_scheduling_tokens(
            &text.replace('\n', "\r\n// é😀\u{2028}'😀';"),
            options_for_javascript("node24")
        ),
        expected
    );
}

#[test]
fn type_annotations_do_not_change_positions() {
    let text = "enum Size { Small } interface A { é: 1 }
        const wait = async <T,>(value: T): Promise<T> => { '😀' as string; await (value as T); return value };
        wait<number>(Size.Small).then<void>((n: number): void => void setTimeout (() => n!, 1));";
    assert_eq!(
        list_scheduling_tokens(text, options_for_typescript()),
        ["await ", "then<", "setTimeout "]
    );
}

#[test]
fn a_promise_returned_from_an_async_function_is_adopted_at_the_return() {
    assert_eq!(
        list_scheduling_tokens(
            "(async () => { return Promise.resolve() })()",
            options_for_javascript("node24")
        ),
        ["return ", "return "]
    );
}

#[test]
fn the_call_stack_is_entered_and_left() {
    let text = "class A { async run() { inner(); await 0; console.log(1) } } const inner = () => {}; new A().run()";
    let calls = record_baseline_trace(text, options_for_javascript("node24"))
        .records
        .into_iter()
        .filter_map(|record| match record.event {
            Event::Guest(GuestEvent::Enter { name, span }) => Some(format!("{name}: {}", &text[span.range()][..8])),
            Event::Guest(GuestEvent::Leave) => Some("leave".into()),
            _ => None,
        });
    assert_eq!(
        Vec::from_iter(calls),
        [
            "run: async ru",
            "inner: () => {}",
            "leave",
            "leave",
            "run: async ru",
            "leave"
        ]
    );
}

#[test]
fn a_crash_is_where_it_was_thrown_or_rejected() {
    for (text, token) in [
        ("const error = new Error(); setTimeout(() => { throw error })", "throw"),
        ("new Promise((_, refuse) => refuse(1))", "refuse"),
        ("(async () => { throw 1 })().then(() => {})", "throw"),
        ("let user; setImmediate(() => user.name)", "name"),
        ("const user = {}; String(user.greet())", "greet"),
        ("setTimeout(() => { let a = 1; missing(a) })", "missing"),
    ] {
        let crate::event_loop::Termination::Crashed { error: fatal, .. } =
            &predict_orders(text, options_for_javascript("node24")).orders[0].termination
        else {
            panic!("{text} should crash")
        };
        assert_eq!(&text[fatal.thrown.span.range()], token, "{text}");
    }
}

#[test]
fn a_name_used_too_early_is_the_one_that_is_named() {
    let text =
        "const id = setTimeout(() => clearTimeout(id)); try { early; let early } catch (e) { console.log(e.message) }";
    assert_eq!(
        super::list_orders(text, "node24"),
        ["Cannot access 'early' before initialization"]
    );
}

#[test]
fn calls_that_never_run_are_listed() {
    let text = "async function never(p: Promise<1>) { setTimeout(() => console.log(1)); await p.then(f) }";
    let program = load_program(text, options_for_typescript());
    let sites = program
        .javascript()
        .unwrap()
        .call_sites()
        .iter()
        .map(|site| (&text[site.span.range()], site.role));
    let [timeout, wait, then] = [Primitive::Timeout, Primitive::Await, Primitive::Then].map(CallRole::Schedules);
    assert_eq!(
        Vec::from_iter(sites),
        [
            ("setTimeout", timeout),
            ("log", CallRole::Prints),
            ("await", wait),
            ("then", then)
        ]
    );
}
