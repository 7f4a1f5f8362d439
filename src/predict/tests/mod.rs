//! Checks the search against the enumeration of every schedule, and against itself without its reductions.

mod enumeration;
mod javascript_programs;
mod programs;

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::reductions::Reductions;
use super::{Budget, Margin, Prediction, predict, predict_with_reductions};
use crate::Options;
use crate::event_loop::Termination;
use crate::javascript::with_stack;
use crate::program::Program;
use crate::run::simulate;
use crate::test_support::{create_proptest_config, load_program, options_for_runtime, predict_orders};
use crate::trace::OutputLine;
use enumeration::enumerate_orders;
use javascript_programs::{generate_clock_program, generate_join_program};
use programs::{GeneratedProgram, generate_loop_program};

const STEP_LIMIT: u64 = 10_000_000;

fn format_output(lines: &[OutputLine], termination: &Termination) -> String {
    let texts: Vec<&str> = lines.iter().map(|line| &*line.text).collect();
    format!("{} ({:?})", texts.join(" "), termination.exit_code())
}

/// Returns the minimum slip of each output of `prediction`.
fn collect_min_slips(prediction: &Prediction) -> BTreeMap<String, u64> {
    let orders = prediction.orders.iter().rev();
    orders
        .map(|order| (format_output(&order.lines, &order.termination), order.slip))
        .collect()
}

fn assert_orders_replay(program: &Program, prediction: &Prediction) {
    for order in &prediction.orders {
        let replay = simulate(program, order.solve_schedule(program), STEP_LIMIT);
        assert_eq!((&replay.lines, replay.slip), (&order.lines, order.slip));
    }
}

/// Compares the search with the enumeration of up to `max_run_count` schedules, on `default_case_count` of `programs`.
fn assert_search_matches_enumeration(
    programs: impl Strategy<Value = GeneratedProgram>,
    default_case_count: u32,
    max_run_count: u32,
) {
    let config = create_proptest_config(default_case_count);
    let case_count = config.cases;
    let racing_count = Cell::new(0);
    let result = TestRunner::new(config).run(&programs, |generated| {
        let program = generated.load_or_reject()?;
        let expected = enumerate_orders(&program, max_run_count).ok_or(TestCaseError::reject("too many schedules"))?;
        racing_count.set(racing_count.get() + u32::from(expected.len() > 1));

        let prediction = predict(&program, Budget::DEFAULT).unwrap();
        prop_assert!(prediction.complete);
        prop_assert_eq!(collect_min_slips(&prediction), expected);
        Ok(())
    });
    result.unwrap();
    // Rejecting the programs with many schedules must not leave only those with one order.
    let racing_count = racing_count.get();
    assert!(
        racing_count * 3 >= case_count,
        "only {racing_count} of {case_count} programs race"
    );
}

#[test]
fn search_finds_the_orders_and_slips_of_enumeration() {
    let max_run_count = if cfg!(debug_assertions) { 3_000 } else { 100_000 };
    assert_search_matches_enumeration(generate_loop_program(), 120, max_run_count);
}

#[test]
fn search_finds_the_orders_and_slips_of_enumeration_in_javascript() {
    let max_run_count = if cfg!(debug_assertions) { 400 } else { 5_000 };
    with_stack(|| assert_search_matches_enumeration(generate_clock_program(), 20, max_run_count));
}

#[test]
fn commutation_and_joins_give_the_same_orders_on_as_off() {
    let config = create_proptest_config(30);
    let case_count = config.cases;
    let single_order_count = Cell::new(0);
    let without_joins = Reductions {
        explores_joins: false,
        ..Reductions::ALL
    };
    let without_either = Reductions {
        merges_commuting_histories: false,
        ..without_joins
    };
    let result = TestRunner::new(config).run(&generate_join_program(), |generated| {
        let program = generated.load_or_reject()?;
        let budget = Budget {
            search: 30_000_000,
            margin: 0,
            ..Budget::DEFAULT
        };
        let predict_with =
            |reductions| with_stack(|| predict_with_reductions(&program, budget, reductions, &mut |_| true).unwrap());
        let expected = predict_with(without_either);
        prop_assume!(expected.complete);
        single_order_count.set(single_order_count.get() + u32::from(expected.orders.len() == 1));
        for reductions in [without_joins, Reductions::ALL] {
            let prediction = predict_with(reductions);
            prop_assert_eq!(
                collect_min_slips(&prediction),
                collect_min_slips(&expected),
                "{:?}",
                reductions
            );
            assert_orders_replay(&program, &prediction);
        }
        Ok(())
    });
    result.unwrap();
    assert!(
        (1..case_count).contains(&single_order_count.get()),
        "the programs must include both kinds"
    );
}

#[test]
fn search_that_is_cut_short_finds_orders_that_begin_differently() {
    let program = load_program(
        "for i in 0..4 { readFile { readFile { readFile { log i + 8 }; log i + 4 }; log i } }",
        Options::default(),
    );
    let prediction = predict(
        &program,
        Budget {
            search: 2_000_000,
            ..Budget::DEFAULT
        },
    )
    .unwrap();
    let first_lines: BTreeSet<&str> = prediction.orders.iter().map(|order| order.stdout()[0]).collect();

    assert!(prediction.is_cut_short && !prediction.complete);
    assert_eq!(Vec::from_iter(first_lines), ["0", "1", "2", "3"]);
    assert_orders_replay(&program, &prediction);
}

proptest! {
    #![proptest_config(create_proptest_config(120))]

    #[test]
    fn each_order_replays_with_its_slip_and_the_margin_is_the_next_slip(mut generated in generate_loop_program()) {
        const LARGE_SLACK_MS: u32 = 60;
        let program = generated.load_or_reject()?;
        let prediction = predict(&program, Budget::DEFAULT).unwrap();
        generated.options.slack = Some(LARGE_SLACK_MS);
        let wider_prediction = predict(&generated.load_or_reject()?, Budget::QUICK).unwrap();

        assert_orders_replay(&program, &wider_prediction);
        match (prediction.margin, wider_prediction.orders.get(prediction.orders.len())) {
            (Margin::At(slip), Some(next_order)) => prop_assert_eq!(slip, next_order.slip),
            (Margin::At(slip), None) => prop_assert!(slip > LARGE_SLACK_MS.into() || !wider_prediction.complete),
            (Margin::None, next_order) => prop_assert!(next_order.is_none()),
            (Margin::Unknown, _) => {}
        }
    }

    #[test]
    fn each_reduction_gives_the_same_orders_on_as_off(generated in generate_loop_program()) {
        let program = generated.load_or_reject()?;
        let budget = Budget { margin: 0, ..Budget::QUICK };
        let reduced_prediction = predict(&program, budget).unwrap();
        for reductions in [
            Reductions { projects_start: false, ..Reductions::ALL },
            Reductions { completes_steps_eagerly: false, ..Reductions::ALL },
            Reductions { ends_lone_polls: false, ..Reductions::ALL },
        ] {
            let prediction = predict_with_reductions(&program, budget, reductions, &mut |_| true).unwrap();
            prop_assume!(prediction.complete && reduced_prediction.complete);
            prop_assert_eq!(collect_min_slips(&reduced_prediction), collect_min_slips(&prediction), "{:?}", reductions);
        }
    }
}

#[test]
fn schedule_replays_wherever_the_browser_timer_buffer_wraps() {
    let text =
        "timeout 18 { log 0 }; timeout 0 { timeout 0 { log 1 }; log 2 }; timeout 0 { log 3 }; timeout 2 { log 4 }";
    let program = load_program(text, options_for_runtime("browser"));
    let prediction = predict(&program, Budget::DEFAULT).unwrap();
    assert!(prediction.orders.len() > 1);
    assert_orders_replay(&program, &prediction);
}

#[test]
fn margin_is_the_slip_that_lets_a_longer_timer_run_first() {
    let predict_margin = |text| predict_orders(text, options_for_runtime("node24")).margin;
    assert_eq!(
        predict_margin("timeout 1000 { log 'long' }; timeout 0 { log 'short' }"),
        Margin::At(999)
    );
    assert_eq!(
        predict_margin("timeout 0 { log 'short' }; timeout 1000 { log 'long' }"),
        Margin::None
    );
}

#[test]
fn immediate_can_run_between_any_two_of_many_equal_timers() {
    let text = "for i in 0..60 { timeout 0 { log i } }; immediate { log 'immediate' }";
    let prediction = predict_orders(text, options_for_runtime("node24"));
    assert!(prediction.complete);
    assert_eq!(prediction.orders.len(), 61);
}

#[test]
fn fifth_read_waits_for_a_thread_but_can_still_finish_first() {
    let count_first_lines = |runtime| {
        let prediction = predict_orders("for i in 0..5 { readFile { log i } }", options_for_runtime(runtime));
        assert!(prediction.complete);
        prediction
            .orders
            .iter()
            .map(|order| order.stdout()[0])
            .collect::<BTreeSet<_>>()
            .len()
    };
    assert_eq!(count_first_lines("node24"), 5);
    // With one step for each read, the fifth cannot start until another has finished.
    assert_eq!(count_first_lines("node26"), 4);
}

#[test]
fn program_that_spins_until_its_read_completes_terminates() {
    let text = "let done = false; readFile { done = true }
        fn spin() { if done { log 'done' } else { immediate { spin() } } }; spin()";
    let prediction = predict_orders(text, options_for_runtime("node24"));
    assert!(prediction.complete);
    assert_eq!(
        prediction.orders.iter().map(|order| order.stdout()).collect::<Vec<_>>(),
        [["done"]]
    );
}

#[test]
fn exhausted_budget_makes_the_prediction_incomplete() {
    let program = load_program(
        "for i in 0..10 { timeout 10 - i { log i } }",
        options_for_runtime("node24"),
    );
    let prediction = predict(
        &program,
        Budget {
            search: 20_000,
            ..Budget::DEFAULT
        },
    )
    .unwrap();
    assert_eq!((prediction.complete, prediction.margin), (false, Margin::Unknown));
}
