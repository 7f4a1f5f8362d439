//! What `why`, `check` and `predict` tell a person.

mod counterfactual;

use insta::assert_snapshot;

use crate::support::run_loopdsl;

fn capture_output(command: &str, text: &str, rest: &[&str]) -> String {
    let output = run_loopdsl(&[&[command, "-"], rest].concat(), text);
    output.stdout + &output.stderr
}

macro_rules! snapshot_tests {
    ($($name:ident: $command:literal $text:literal $rest:expr;)*) => {$(
        #[test]
        fn $name() {
            assert_snapshot!(capture_output($command, $text, &$rest));
        }
    )*};
}

snapshot_tests! {
    a_tick_goes_before_a_promise: "why" "promise { log 'p' }\ntick { log 't' }" ["t", "p"];
    a_question_the_wrong_way_round_is_corrected: "why" "// @module\ntick { log 't' }\npromise { log 'p' }" ["t", "p"];
    the_shorter_chain_ends_first: "why" "promise { return resolved(0) }\n  then { log 'slow' }\npromise { } then { log 'fast' }" ["fast", "slow"];
    a_race_shows_both_schedules_and_a_fix: "why" "timeout 0 { log 't' }\nimmediate { log 'i' }" ["t", "i"];
    after_io_the_check_phase_comes_first: "why" "readFile {\n  timeout 0 { log 't' }\n  immediate { log 'i' }\n}" ["i", "t"];
    one_line_is_traced_to_the_script: "why" "timeout 5 {\n  tick { log 'late' }\n}\nlog 'main'" ["late"];
    a_cleared_timer_never_prints: "why" "let h = timeout 9 { log 'x' }\ntick { clear(h) }" ["x"];
    a_line_after_an_endless_wait_never_prints: "why" "async {\n  await new promise { }\n  log 'x'\n}" ["x"];
    a_late_handler_shows_both_moments: "why" "let p = rejected(error('boom'))\ntimeout 0 { p catch { log 'caught' } }" [];
    a_try_around_a_timer_catches_nothing: "why" "try {\n  timeout 0 { throw error('boom') }\n} catch { e => log 'caught' }" [];
    a_starved_loop_is_named: "check" "fn again() { tick { again() } }\nagain()\ntimeout 0 { log 'never' }" [];
    wrong_and_missing_expectations_are_errors: "check" "// @expect t | i\n// @expect t | x\ntimeout 0 { log 't' }\nimmediate { log 'i' }" [];
    racing_lines_stand_side_by_side: "predict" "log 'a'\ntick { log 'n' }\npromise { log 'p' }\nreadFile { log 'r' }\ntimeout 2 { log 't' }\non exit { log 'z' }" [];
    many_orders_get_a_summary: "predict" "log 'main'\nfor i in 0..4 { readFile { log i } }" [];
    versions_are_grouped_with_their_change: "predict" "async { await resolved(0); log 'a' }\npromise { log 'b' }" ["--runtime", "all"];
    the_trace_shows_who_queued_what: "run" "timeout 5 { tick { log 'a' } }\nimmediate { log 'b' }" ["--virtual", "--trace"];
}

macro_rules! why_snapshot_tests {
    ($($name:ident: $file:literal $arguments:expr;)*) => {$(
        #[test]
        fn $name() {
            let arguments: &[&str] = &$arguments;
            let output = run_loopdsl(&[&["why", concat!("tests/fixtures/why/", $file)], arguments].concat(), "");
            assert_snapshot!(output.stdout + &output.stderr);
        }
    )*};
}

why_snapshot_tests! {
    awaited_sleeps_are_ordered_by_their_delays: "awaited-sleeps.js" ["fast", "slow"];
    json_has_the_rule_and_its_values: "awaited-sleeps.js" ["fast", "slow", "--json"];
    argument_matches_part_of_a_line: "settles-once.js" ["success1"];
    second_resolve_has_no_effect: "settles-once.js" ["success2"];
    callbacks_share_a_var: "var-in-loop.js" ["0"];
    event_is_emitted_before_its_listener: "sequential-once-misses-event.js" ["saw ready"];
    error_event_has_no_listener_yet: "error-event-without-listener.js" [];
    equal_timers_read_the_clock_separately: "immediate-splits-equal-timers.js" ["immediate", "second timer"];
    ambiguous_argument_lists_its_matches: "immediate-splits-equal-timers.js" ["timer"];
    abort_timeout_does_not_keep_node_alive: "abort-timeout-is-unreferenced.js" ["aborted"];
    reads_from_one_call_are_distinguished: "reads-finish-out-of-order.js" ["read a", "read b"];
    executor_runs_at_once: "executor-runs-synchronously.js" ["executor", "script"];
    each_line_gets_a_reason: "script-microtask-timer.js" [];
    top_level_await_rethrows: "rejected-top-level-await/main.mjs" [];
}

#[test]
fn page_cites_the_throws_that_reject_promises() {
    let page = run_loopdsl(&["view", "tests/fixtures/why/throw-after-await.js", "-o", "-"], "").stdout;
    assert!(page.contains("the `throw` on line 5."));
    assert!(page.contains("the `throw` on line 11."));
}

#[test]
fn page_says_that_a_top_level_await_throws() {
    let page = run_loopdsl(
        &[
            "view",
            "tests/fixtures/why/rejected-top-level-await/main.mjs",
            "-o",
            "-",
        ],
        "",
    )
    .stdout;
    assert!(page.contains("the `await` on line 3 of main.mjs throws its error"));
    assert!(page.contains("so the module fails"));
}
