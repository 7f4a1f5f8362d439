//! Corners of the loop. Each expected output is what the translation printed on that version of Node.

use crate::support::{options_for_runtime, predict_orders};

fn predict_baseline(runtime: &str, text: &str) -> (String, Option<i32>) {
    let order = &predict_orders(text, options_for_runtime(runtime)).orders[0];
    (order.stdout().join(" "), order.termination.exit_code())
}

fn assert_baseline(runtime: &str, text: &str, output: &str, exit_code: i32) {
    assert_eq!(
        predict_baseline(runtime, text),
        (output.into(), Some(exit_code)),
        "on {runtime}"
    );
}

#[test]
fn exit_listeners_see_code_13_since_node_22() {
    let text = "// @module\non exit { code => log code }\nawait new promise { }";
    assert_baseline("node20", text, "0", 13);
    assert_baseline("node22", text, "13", 13);
}

#[test]
fn throw_from_uncaught_exception_listener_exits_with_7_and_no_exit_event() {
    assert_baseline(
        "node24",
        "on exit { log 'exit' }; on uncaughtException { log 'h'; throw 3 }; throw 2",
        "h",
        7,
    );
}

#[test]
fn exit_listener_can_change_the_code_of_a_crash() {
    assert_baseline(
        "node24",
        "on exit { code => log code; exit(4) }; on exit { log 'two' }; throw 2",
        "1",
        4,
    );
}

#[test]
fn throw_from_an_exit_listener_skips_its_promise_jobs() {
    let text = "on exit { log 'exit'; promise { log 'p' }; throw 1 }";
    assert_baseline("node24", text, "exit", 1);
    assert_baseline(
        "node24",
        &format!("on uncaughtException {{ log 'h' }}; {text}"),
        "exit h",
        0,
    );
}

#[test]
fn rejections_are_reported_as_a_batch_since_node_20() {
    let text = "on unhandledRejection { e => log 'u' + e; b catch { log 'c' } }; rejected(1); let b = rejected(2)";
    assert_baseline("node18", text, "u1 c", 0);
    assert_baseline("node20", text, "u1 u2 c c", 0);
}

#[test]
fn throwing_rejection_listener_loses_the_rest_of_the_batch_since_node_20() {
    let text = "on uncaughtException { e => log 'h' + e }
        on unhandledRejection { e => log 'u' + e; tick { log 't' }; throw e }
        rejected(1); rejected(2); timeout 5 { log 'T' }";
    assert!(predict_baseline("node18", text).0.contains("u2"));
    assert!(!predict_baseline("node24", text).0.contains("u2"));
}

#[test]
fn large_file_takes_a_pool_step_for_each_chunk() {
    let count_turns = |runtime, size, read| {
        let text = format!(
            "// @file big {size}\nlet n = 1; let done = false; {read} {{ done = true; log n }}
            fn spin() {{ if !done {{ n += 1; immediate {{ spin() }} }} }}; immediate {{ spin() }}"
        );
        let program = crate::support::load_program(&text, options_for_runtime(runtime));
        loopdsl::run::simulate(&program, loopdsl::Schedule::calm(), 1_000_000).lines[0]
            .text
            .to_string()
    };
    assert_eq!(
        ["node10", "node24", "node26"].map(|runtime| count_turns(runtime, 524_289, "readFile 'big'")),
        ["68", "5", "4"]
    );
    assert_eq!(
        ["node10", "node24", "node26"].map(|runtime| count_turns(runtime, 524_288, "read('big') then")),
        ["36", "4", "1"]
    );
}

#[test]
fn handled_throw_in_the_script_is_followed_by_a_drain() {
    assert_baseline(
        "node24",
        "on uncaughtException { }; microtask { log 'm' }; pending { log 'p' }; throw 1",
        "m p",
        0,
    );
}

#[test]
fn earlier_work_does_not_make_the_poll_oversleep() {
    let text = "timeout 1 { busy(3) }; timeout 10 { log 'a'; immediate { log 'i' } }; timeout 12 { log 'b' }";
    ["node10", "node18", "node24"]
        .into_iter()
        .for_each(|runtime| assert_baseline(runtime, text, "a i b", 0));
}

#[test]
fn cleared_timer_closes_a_handle_on_node_10() {
    let text = "let n = 0; on beforeExit { log 'b'; n += 1; if n < 3 { clear(timeout 5 { }) } }";
    assert_baseline("node10", text, "b b b", 0);
    assert_baseline("node24", text, "b", 0);
}

#[test]
fn error_for_reading_a_directory_names_it_on_node_26() {
    let text = "readFile '.' { e => log e.message }";
    assert_baseline("node24", text, "EISDIR: illegal operation on a directory, read", 0);
    assert_baseline("node26", text, "EISDIR: illegal operation on a directory, read '.'", 0);
}

#[test]
fn baseline_poll_completes_one_job_for_each_thread() {
    let text = "for i in 0..5 { readFile { log 'r' + i; immediate { log 'i' + i } } }";
    assert_baseline("node26", text, "r0 r1 r2 r3 i0 i1 i2 i3 r4 i4", 0);
}
