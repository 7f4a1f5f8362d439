//! Programs that never end, or would break the engine.

use crate::event_loop::Termination;
use crate::run::simulate;
use crate::{Schedule, Source};

use super::{expect_error, expect_error_at, list_orders, options_for_javascript};
use crate::test_support::load_program;

fn simulate_to_termination(text: &str) -> Termination {
    simulate(
        &load_program(text, options_for_javascript("node24")),
        Schedule::calm(),
        1_000_000,
    )
    .summary
    .termination
}

#[test]
fn an_endless_loop_is_cut_off_at_its_keyword() {
    for text in [
        "let a; while (true) {}",
        "for (;;) try { while (true); } catch {} finally { continue }",
    ] {
        let Termination::StepLimitExceeded(span) = simulate_to_termination(text) else {
            panic!("{text} should not end")
        };
        assert_eq!(&text[span.range()], "while");
    }
}

#[test]
fn runaway_recursion_is_a_range_error() {
    for text in [
        "function f() { f() } f()",
        "function f() { [1].forEach(f) } f()",
        "({ get a() { return this.a } }).a",
    ] {
        let Termination::Crashed { error: fatal, .. } = simulate_to_termination(text) else {
            panic!("{text} should crash")
        };
        assert_eq!(fatal.thrown.text, "RangeError: Maximum call stack size exceeded");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let deep = |open: &str, close: &str| format!("{}1{}", open.repeat(20_000), close.repeat(20_000));
    for text in [
        deep("[", "]"),
        deep("(/*)*/", ")"),
        deep("!", ""),
        deep("a=>", ""),
        deep("1+", ""),
        deep("if(1)", ""),
    ] {
        let message = expect_error(Source::new("a.js", None, &text), options_for_javascript("node24")).message;
        assert!(message.contains("nested more than"), "{message}");
    }
}

#[test]
fn deep_data_is_a_range_error() {
    let text = "let a = []; for (let i = 0; i < 200000; i++) a = [a];
        for (const f of [() => JSON.stringify(a), () => a.flat(Infinity)]) try { f() } catch (e) { console.log(e.name) }";
    assert_eq!(list_orders(text, "node24"), ["RangeError | RangeError"]);
}

#[test]
fn long_call_chain_is_not_deep_nesting() {
    let text = format!(
        "Promise.resolve(0){}.then(console.log)",
        ".then((n) => n + 1)".repeat(1000)
    );
    assert_eq!(list_orders(&text, "node24"), ["1000"]);
}

#[test]
fn catastrophic_regular_expression_is_named() {
    let (token, message) = expect_error_at("/^(a+)+$/.test('a'.repeat(60) + 'b')", "node24");
    assert_eq!(
        (&*token, &*message),
        ("test", "this regular expression takes too long to match")
    );
}

#[test]
fn memory_limit_cannot_be_caught() {
    let (_, message) = expect_error_at(
        "const all = []; for (;;) try { all.push(new Uint8Array(1e8)) } catch {}",
        "node24",
    );
    assert_eq!(message, "the program needs more than 600 MB of memory");
}

#[test]
fn linear_builtins_count_toward_the_step_limit() {
    for text in [
        "const a = new Array(1e5).fill(0); for (;;) a.indexOf(1)",
        "const a = new Uint8Array(1e7); for (;;) a.fill(1)",
        "const s = 'x'.repeat(1e6); for (;;) s.includes('y')",
        "const a = new Array(1e4).fill(0); for (;;) a.sort()",
        "new Array(2 ** 32 - 1).join()",
        "Array.prototype.reverse.call({ length: 2 ** 53 - 1 })",
    ] {
        let termination = simulate_to_termination(text);
        assert!(matches!(termination, Termination::StepLimitExceeded(_)), "{text}");
    }
}

#[test]
fn step_limit_is_not_turned_into_a_rejection() {
    for text in [
        "new Promise(() => { for (;;); }).catch(() => {})",
        "(async function* () { for (;;); })().next().catch(() => {})",
    ] {
        let termination = simulate_to_termination(text);
        assert!(matches!(termination, Termination::StepLimitExceeded(_)), "{text}");
    }
}

#[test]
fn concatenation_past_the_maximum_length_is_catchable() {
    let text = "let text = 'a'; try { for (;;) text += text } catch (error) { console.log(String(error)) }";
    assert_eq!(list_orders(text, "node24"), ["RangeError: Invalid string length"]);
}
