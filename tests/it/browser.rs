//! The browser's loop against orders that Chromium printed, and against what the HTML standard fixes.

use std::collections::BTreeMap;
use std::path::Path;

use loopdsl::{Budget, Language, Options, Profile, Program, Schedule, Source, run};
use serde::Deserialize;

#[derive(Deserialize)]
struct RecordedOrder {
    stdout: Vec<String>,
}

fn load_browser_program(name: &str, text: &str) -> Program {
    let language = Language::from_path(Path::new(name)).unwrap();
    Program::load(
        Source::new(name, None, text),
        Options {
            language,
            runtime: Profile::from_name("browser"),
            ..Options::default()
        },
    )
    .unwrap()
}

/// Each order's stdout with `|` between its lines, the baseline order first.
fn list_orders(program: &Program) -> Vec<String> {
    let prediction = loopdsl::predict(
        program,
        Budget {
            margin: 0,
            ..Budget::DEFAULT
        },
    )
    .unwrap();
    assert!(prediction.complete);
    prediction
        .orders
        .iter()
        .map(|order| order.stdout().join(" | "))
        .collect()
}

#[track_caller]
fn assert_orders(text: &str, expected: &[&str]) {
    let mut actual_orders = list_orders(&load_browser_program("a.loop", text));
    actual_orders[1..].sort();
    assert_eq!(actual_orders, expected);
}

fn load_recordings() -> impl Iterator<Item = (Program, Vec<RecordedOrder>)> {
    let read_case_file = |name: &str| std::fs::read_to_string(Path::new("tests/cases/browser").join(name)).unwrap();
    let recorded: BTreeMap<String, Vec<RecordedOrder>> = serde_json::from_str(&read_case_file("orders.json")).unwrap();
    assert!(recorded.len() >= 60);
    recorded
        .into_iter()
        .map(move |(name, orders)| (load_browser_program(&name, &read_case_file(&name)), orders))
}

#[test]
fn every_order_that_chromium_printed_is_listed() {
    for (program, recorded) in load_recordings() {
        let predicted_orders = list_orders(&program);
        for RecordedOrder { stdout } in recorded {
            assert!(
                predicted_orders.contains(&stdout.join(" | ")),
                "{}: {stdout:?} is not in {predicted_orders:?}",
                program.source.name
            );
        }
    }
}

#[test]
fn each_listed_order_has_a_schedule_that_gives_it() {
    for (program, _) in load_recordings() {
        for order in loopdsl::predict(&program, Budget::QUICK)
            .unwrap()
            .orders
            .iter()
            .take(20)
        {
            let replayed = run::simulate(&program, order.solve_schedule(&program), Budget::QUICK.run);
            assert_eq!(
                (&replayed.lines, replayed.slip),
                (&order.lines, order.slip),
                "{}",
                program.source.name
            );
        }
    }
}

#[test]
fn microtasks_and_timers_of_one_delay_have_one_order() {
    for delay in [0, 1, 10] {
        let text =
            "timeout D { log 1; promise { log 2 }; timeout D { log 4 } }; timeout D { log 3; timeout D { log 5 } }";
        assert_orders(&text.replace('D', &delay.to_string()), &["1 | 2 | 3 | 4 | 5"]);
    }
}

#[test]
fn timer_never_passes_an_earlier_one_with_no_longer_delay() {
    assert_orders(
        "timeout 2 { log 1 }; timeout 3 { log 2 }; busy(9); timeout 3 { log 3 }",
        &["1 | 2 | 3"],
    );
}

#[test]
fn each_source_keeps_its_own_order_and_any_may_be_next() {
    let text = "timeout 0 { log 't' }; postMessage { log 'm1' }; postMessage { log 'm2' }";
    assert_orders(text, &["t | m1 | m2", "m1 | m2 | t", "m1 | t | m2"]);
}

#[test]
fn no_task_comes_between_the_callbacks_of_a_frame() {
    let text = "frame { log 1; microtask { log 2 }; timeout 0 { log 't' }; frame { log 'next' } }; frame { log 3 }";
    assert_orders(text, &["1 | 2 | 3 | t | next", "1 | 2 | 3 | next | t"]);
}

#[test]
fn frame_comes_within_17_ms_unless_the_machine_is_late() {
    assert_orders(
        "frame { log 'frame' }; timeout 10 { log 10 }",
        &["10 | frame", "frame | 10"],
    );
    assert_orders(
        "timeout 20 { log 20 }; frame { log 'frame' }",
        &["frame | 20", "20 | frame"],
    );
    assert_orders(
        "frame { log 'frame' }; timeout 20 { log 20 }",
        &["frame | 20", "20 | frame"],
    );
    assert_orders("frame { log 'frame' }; timeout 30 { log 30 }", &["frame | 30"]);
}

#[test]
fn endless_messages_starve_neither_a_timer_nor_a_frame() {
    for primitive in ["timeout 5", "frame"] {
        let text = format!(
            "let done = false; {primitive} {{ done = true }}; fn spin() {{ if !done {{ postMessage {{ spin() }} }} }}; spin()"
        );
        let outcome = run::simulate(
            &load_browser_program("a.loop", &text),
            Schedule::calm(),
            Budget::QUICK.run,
        );
        assert_eq!(outcome.summary.termination.exit_code(), Some(0), "{primitive}");
    }
}

#[test]
fn interval_passes_a_long_stall_at_once() {
    let text = "let n = 0; let h = interval 1 { n += 1; log n; if n == 2 { clear(h) } }; busy(2000000000)";
    assert_orders(text, &["1 | 2"]);
}
