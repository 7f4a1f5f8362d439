//! Readings of the clock, busy-waits and `Math.random`.

use crate::predict::Margin;

use super::{list_orders, options_for_javascript};
use crate::test_support::predict_orders;

fn branches_on_clock(text: &str) -> bool {
    predict_orders(text, options_for_javascript("node24")).margin == Margin::Unknown
}

#[test]
fn a_reading_that_is_only_printed_is_not_searched() {
    for text in [
        "const start = Date.now(); setTimeout(() => console.log(`${Date.now() - start}ms`))",
        "const since = (t) => Math.round(performance.now() - t); console.log(since(0).toFixed(1))",
        "function log(text) { console.log(text) } log('at ' + new Date().toISOString())",
        "(async () => ({ at: Date.now() }))().then(({ at }) => console.log(at))",
        "console.time(); console.timeEnd()",
        "const end = Date.now() + 30; while (Date.now() < end);",
    ] {
        assert!(!branches_on_clock(text), "{text}");
    }
}

#[test]
fn a_reading_that_can_decide_something_is() {
    for text in [
        "console.log(Date.now() % 2 === 0)",
        "const job = {}; job.at = Date.now(); console.log(job.at > 0)",
        "const job = { at: Date.now() }; console.log(Object.values(job)[0] > 0)",
        "setTimeout(() => {}, performance.now())",
        "const at = Date.now(); console.log(at); if (at) console.log(1)",
        "let log = (text) => console.log(text); log = (n) => n > 1; log(Date.now())",
        "const start = Date.now(); console.log(1); while (Date.now() - start < 30);",
    ] {
        assert!(branches_on_clock(text), "{text}");
    }
}

#[test]
fn an_empty_counting_loop_takes_its_time_at_once() {
    let timers = "setTimeout(() => console.log('timer'), 1000); setImmediate(() => console.log('immediate'));";
    assert_eq!(
        list_orders(&format!("{timers} for (let i = 0; i < 2e10; i++) {{}}"), "node24"),
        ["timer | immediate"]
    );
    assert_eq!(
        list_orders(&format!("{timers} for (let i = 0; i < 2e7; i++) {{}}"), "node24"),
        ["immediate | timer"]
    );
}

#[test]
fn a_counting_loop_leaves_its_counters_as_it_would() {
    let text = "var i, n = 0, down = 3e8, text = '1';
        for (i = 5; i <= 1e9 + 0.5; i++) n += 1;
        while (down--);
        for (let k = 0; k < 9; k++) text += 1;
        console.log(i, n, down, text)";
    assert_eq!(list_orders(text, "node24"), ["1000000001 999999996 -1 1111111111"]);
}

#[test]
fn a_loop_that_adds_up_its_counter_gets_nodes_total() {
    let text = "let small = 0, large = 4e15, text = '';
        for (let i = 0; i < 1e7; i++) small += i;
        for (let i = 1e9; i > 99e7; i--) { large += i }
        for (let i = 0; i < 9; i++) text += i;
        console.log(small, large, text)";
    assert_eq!(
        list_orders(text, "node24"),
        ["49999995000000 13950000007490100 012345678"]
    );
}

#[test]
fn random_numbers_repeat_and_make_the_prediction_sampled() {
    let text = "console.log(Math.random(), Math.random())";
    assert_eq!(list_orders(text, "node24"), list_orders(text, "node24"));
    assert!(predict_orders(text, options_for_javascript("node24")).is_sampled());
}

#[test]
fn the_first_print_is_slow_on_stderr_too() {
    let text = "setTimeout(() => console.log('timeout'), 8); setImmediate(() => console.log('immediate'));
        console.error('first')";
    assert_eq!(
        list_orders(text, "node24"),
        ["immediate | timeout", "timeout | immediate"]
    );
}

#[test]
fn string_placeholder_inspects_a_date_unless_it_has_its_own_to_string() {
    let text = "class A extends Date {}; class B extends Date { toString() { return 'b' } }
        console.log('%s|%s|%s', new Date(0), new A(0), new B(0))";
    assert_eq!(
        list_orders(text, "node24"),
        ["1970-01-01T00:00:00.000Z|A 1970-01-01T00:00:00.000Z|b"]
    );
}
