//! Programs that are long, deep or non-terminating.

use crate::event_loop::{EventLoop, Termination};
use crate::host::{Console, SimulatedHost};
use crate::{Schedule, base::source::Span, event_loop};

use super::{capture_output, load_program, run_to_termination};

#[derive(Default)]
struct OutputCapture(String);

impl Console for OutputCapture {
    fn print(&mut self, _: event_loop::Stream, text: &str, _: Span) {
        self.0 += text;
    }

    fn emit_warning(&mut self, _: event_loop::Warning) {}
}

#[test]
fn a_chain_of_ticks_takes_constant_memory() {
    let program =
        load_program("fn next(n) { let me = [fn () { return me }]; if n > 0 { tick { next(n - 1) } } }; next(100000)");
    let (mut guest, mut capture) = (program.create_guest(None), OutputCapture::default());
    let mut host = SimulatedHost::new(Schedule::calm(), &program.files, &mut capture);
    let mut event_loop = EventLoop::new(program.profile, false);
    while event_loop.step(&mut *guest, &mut host).is_none() {}
    assert!(
        guest.step_count() > 100_000 && guest.size_in_bytes() < 1 << 20,
        "{} bytes",
        guest.size_in_bytes()
    );
}

#[test]
fn fork_continues_independently() {
    let program = load_program("let n = 0; async { for i in 0..2 { await sleep(1); log n += 1 } }");
    let (mut guest, mut capture) = (program.create_guest(None), OutputCapture::default());
    let mut host = SimulatedHost::new(Schedule::calm(), &program.files, &mut capture);
    let mut event_loop = EventLoop::new(program.profile, false);
    event_loop.step(&mut *guest, &mut host);
    for (mut event_loop, mut guest) in [(event_loop.clone(), guest.fork().unwrap()), (event_loop, guest)] {
        while event_loop.step(&mut *guest, &mut host).is_none() {}
    }
    assert_eq!(capture.0, "1\n2\n1\n2\n");
}

#[test]
fn long_chains_are_marked_and_dropped_without_recursion() {
    let text = "let head = new promise { }; let p = head; let list = []; let text = ''
        for i in 0..200000 { p = p then { }; list = [list]; text += 'piece' }
        try { `${list}` } catch { e => log e.name }
        log head, list, text[999999]";
    assert_eq!(
        capture_output(&load_program(text)),
        "RangeError | Promise { <pending> } [ [ [ [Array] ] ] ] e"
    );
}

#[test]
fn deep_and_long_source_compiles() {
    let deep = format!("{}log 1{}", "tick { ".repeat(450), " }".repeat(450));
    let long = format!(
        "resolved(){} then {{ log 0{} }}",
        " then { }".repeat(5000),
        " + 1".repeat(5000)
    );
    assert_eq!(
        (
            capture_output(&load_program(&deep)),
            capture_output(&load_program(&long))
        ),
        ("1".into(), "5000".into())
    );
}

#[test]
fn step_limit_reports_the_non_terminating_construct() {
    for (text, expected_span_text) in [
        (
            "fn work() { for i in 0..100 { } }; for j in 0..2 { while true { work() } }",
            "while true",
        ),
        ("try { while 1 > 0 { } } catch { } finally { }", "while 1 > 0"),
        (
            "fn f() { try { f() } finally { f() } }; f()",
            "fn f() { try { f() } finally { f() } }",
        ),
        ("busy(1 / 0)", "busy"),
    ] {
        let Termination::StepLimitExceeded(span) = run_to_termination(text, 100_000) else {
            panic!("{text}")
        };
        assert_eq!(&text[span.range()], expected_span_text);
    }
}

#[test]
fn run_that_exhausts_memory_is_truncated_and_keeps_its_output() {
    let text = format!(
        "log 'so far'; let list = []; while true {{ list = [list{}] }}",
        ", 0".repeat(5000)
    );
    let outcome = crate::run::simulate(&load_program(&text), Schedule::calm(), crate::Budget::DEFAULT.run);
    assert!(
        matches!(outcome.summary.termination, Termination::StepLimitExceeded(_)) && &*outcome.lines[0].text == "so far"
    );
}

#[test]
fn exponentially_growing_string_exceeds_a_limit() {
    let text = "let list = [1]; for i in 0..60 { list = [list, list] }; log `${list}`";
    assert!(matches!(
        run_to_termination(text, 100_000),
        Termination::StepLimitExceeded(_)
    ));
    let text = "let text = 'ab'; for i in 0..27 { text += text }; log text[0]";
    let Termination::Aborted(diagnostic) = run_to_termination(text, crate::Budget::DEFAULT.run) else {
        panic!("expected an aborted run")
    };
    assert_eq!(diagnostic.message, "the program holds more than 128 MB of values");
}
