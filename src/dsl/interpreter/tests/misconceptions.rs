//! The misconception models that the interpreter implements. Each test gives the actual and the modelled output.

use crate::runtime::MisconceptionModel;

use super::{capture_output, load_program};

fn assert_misconception_output(
    misconception: MisconceptionModel,
    text: &str,
    actual_output: &str,
    misconception_output: &str,
) {
    let program = load_program(text);
    assert_eq!(
        (
            &*capture_output(&program),
            &*capture_output(&program.with_misconception(misconception))
        ),
        (actual_output, misconception_output)
    );
}

#[test]
fn executor_runs_in_a_microtask() {
    let text = "new promise { resolve => log 1; resolve() } then { log 3 }; log 2";
    assert_misconception_output(MisconceptionModel::ExecutorIsAsync, text, "1 | 2 | 3", "2 | 1 | 3");
}

#[test]
fn chain_runs_to_its_end_without_interleaving() {
    let text = "promise { log 'a1' } then { log 'a2' } then { log 'a3' }; promise { log 'b1' } then { log 'b2' }";
    assert_misconception_output(
        MisconceptionModel::ChainRunsAtOnce,
        text,
        "a1 | b1 | a2 | b2 | a3",
        "a1 | a2 | a3 | b1 | b2",
    );
    let text = "promise { log 'a' } finally { log 'b' } then { log 'c' }; promise { log 'd' }";
    assert_misconception_output(
        MisconceptionModel::ChainRunsAtOnce,
        text,
        "a | d | b | c",
        "a | b | c | d",
    );
}

#[test]
fn async_function_starts_in_a_microtask() {
    let text = "async fn f(a) { log a; await null; return 3 }; f(1) then { v => log v }; log 2";
    assert_misconception_output(MisconceptionModel::AsyncStartsLater, text, "1 | 2 | 3", "2 | 1 | 3");
}

#[test]
fn await_suspends_its_callers() {
    let text = "async fn f() { await null; log 1; log await sleep(10) then { return 2 } }; f(); log 3";
    assert_misconception_output(MisconceptionModel::AwaitBlocks, text, "3 | 1 | 2", "1 | 2 | 3");
    let text = "promise { async { try { await sleep(1) then { throw 1 } } catch { e => log e } }; return 2 } then { v => log v }";
    assert_misconception_output(MisconceptionModel::AwaitBlocks, text, "2 | 1", "1 | 2");
}

#[test]
fn returned_promise_takes_no_extra_microtasks() {
    let text = "promise { return resolved('a') } then { v => log v }; promise { log 1 } then { log 2 } then { log 3 }";
    assert_misconception_output(
        MisconceptionModel::ReturnedPromiseIsFree,
        text,
        "1 | 2 | 3 | a",
        "1 | a | 2 | 3",
    );
}
