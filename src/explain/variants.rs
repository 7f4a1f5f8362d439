//! The same program on other runtimes, or as the other kind of file.

use std::collections::HashSet;

use crate::base::diagnostic::Diagnostic;
use crate::predict::{Budget, Order, Prediction, predict};
use crate::program::Program;
use crate::runtime::{Profile, RUNTIMES};

/// Gives a profile one trait of a newer one.
type Upgrade = fn(&mut Profile, &Profile);

/// Each difference between two profiles that can change an order.
const CHANGES: &[(&str, Upgrade)] = &[
    (
        "since Node 11, ticks and microtasks run between two timers or two immediates",
        |old, new| {
            old.drains_between_callbacks = new.drains_between_callbacks;
            old.timer_handle_per_list = new.timer_handle_per_list;

            old.updates_time_before_poll = new.updates_time_before_poll;
        },
    ),
    (
        "since Node 12, `await` on a promise takes one microtask, not three",
        |old, new| old.await_wraps_promises = new.await_wraps_promises,
    ),
    ("since Node 15, an unhandled rejection ends the process", |old, new| {
        old.rejections_are_fatal = new.rejections_are_fatal
    }),
    (
        "by Node 18, pending callbacks also run right after the poll",
        |old, new| old.max_pending_reruns = new.max_pending_reruns,
    ),
    (
        "by Node 18, reading a file takes fewer round trips through the thread pool",
        |old, new| {
            (
                old.read_chunk_bytes,
                old.promise_read_chunk_bytes,
                old.promise_reads_past_end,
            ) = (
                new.read_chunk_bytes,
                new.promise_read_chunk_bytes,
                new.promise_reads_past_end,
            );
        },
    ),
    (
        "since Node 20, timers run at the end of each turn, not at its start",
        |old, new| {
            old.timers_run_last = new.timers_run_last;
            old.timers_phase_repeats = new.timers_phase_repeats;
        },
    ),
    (
        "in Node 20, unhandled rejections are reported as one batch",
        |old, new| old.reports_rejections_in_bulk = new.reports_rejections_in_bulk,
    ),
    (
        "in Node 22, a module's top level starts before the loop, not in its poll phase",
        |old, new| old.module_starts_in_poll = new.module_starts_in_poll,
    ),
    (
        "a module's failure takes another number of microtasks to be reported",
        |old, new| old.module_failure_microtask_count = new.module_failure_microtask_count,
    ),
    (
        "in Node 22, `exit` listeners see code 13 for an `await` that never settles",
        |old, new| {
            old.exit_listeners_see_unsettled = new.exit_listeners_see_unsettled;
        },
    ),
    (
        "a promise read's result takes another number of microtasks to arrive",
        |old, new| old.promise_read_microtask_counts = new.promise_read_microtask_counts,
    ),
    (
        "in Node 24, `for await` closes a generator that yields a rejected promise",
        |old, new| old.closes_on_rejection = new.closes_on_rejection,
    ),
    (
        "in Node 26, a small file is read in one round trip through the thread pool, not four",
        |old, new| old.reads_in_one_pool_step = new.reads_in_one_pool_step,
    ),
];

/// Runtimes on which a program has the same orders.
pub(crate) struct RuntimeGroup {
    /// The program as each runtime loads it, with its prediction; oldest first.
    pub(crate) members: Vec<(Program, Prediction)>,
    /// What separates the first of them from the runtime before it.
    pub(crate) changes: Vec<&'static str>,
}

fn have_same_orders(first: &Prediction, second: &Prediction) -> bool {
    first.orders.iter().collect::<HashSet<_>>() == second.orders.iter().collect()
}

/// Groups the runtimes by the orders of the program that `load_program` returns for each. Also returns the errors of
/// each runtime that cannot run it.
pub(crate) fn group_by_runtime(
    load_program: impl Fn(Profile) -> Result<Program, Vec<Diagnostic>>,
    budget: Budget,
) -> (Vec<RuntimeGroup>, Vec<(Profile, Vec<Diagnostic>)>) {
    let predict_on = |profile| -> Result<(Program, Prediction), Vec<Diagnostic>> {
        let program = load_program(profile)?;
        let prediction = predict(&program, budget).map_err(|error| vec![*error])?;
        Ok((program, prediction))
    };
    let mut groups = Vec::<RuntimeGroup>::new();
    let mut rejections = Vec::new();
    let mut previous_result: Option<(Profile, Prediction)> = None;
    for profile in RUNTIMES {
        let (program, prediction) = match predict_on(*profile) {
            Ok(result) => result,
            Err(errors) => {
                rejections.push((*profile, errors));
                continue;
            }
        };
        let older_result = previous_result.replace((*profile, prediction.clone()));
        if let Some(group) = groups
            .iter_mut()
            .find(|group| have_same_orders(&group.members[0].1, &prediction))
        {
            group.members.push((program, prediction));
            continue;
        }

        let changes = match older_result {
            None => Vec::new(),
            Some(_) if profile.is_browser() => {
                vec!["the browser has a loop of its own, with no phases and no 1 ms floor for timers"]
            }
            Some(older_result) => {
                find_effective_changes(older_result, profile, |hybrid| Some(predict_on(hybrid).ok()?.1))
            }
        };
        groups.push(RuntimeGroup {
            members: vec![(program, prediction)],
            changes,
        });
    }
    (groups, rejections)
}

/// Upgrades the profile of `older_result` to `newer_profile` one trait at a time, and returns the descriptions of the
/// traits that change the orders.
fn find_effective_changes(
    older_result: (Profile, Prediction),
    newer_profile: &Profile,
    predict_on: impl Fn(Profile) -> Option<Prediction>,
) -> Vec<&'static str> {
    let (mut hybrid_profile, mut prediction) = older_result;
    let mut changes = Vec::new();
    for (description, upgrade) in CHANGES {
        let previous_profile = hybrid_profile;
        upgrade(&mut hybrid_profile, newer_profile);
        if hybrid_profile != previous_profile
            && let Some(upgraded_prediction) = predict_on(hybrid_profile)
        {
            if !have_same_orders(&prediction, &upgraded_prediction) {
                changes.push(*description);
            }
            prediction = upgraded_prediction;
        }
    }
    changes
}

/// Returns an order of the same lines that shows how `program` differs as a module, or as CommonJS if it is a module.
pub(crate) fn find_order_of_other_module_type(program: &Program, prediction: &Prediction) -> Option<Order> {
    let baseline = prediction.orders.first()?;
    if baseline.lines.len() < 2 || program.profile.is_browser() || !prediction.complete {
        return None;
    }
    let other_program = program
        .reload(|options| options.module = Some(!program.is_module))
        .ok()?;
    // Unless modules start in another phase, only their first drain differs, which the baseline order shows.
    let search = if program.profile.module_starts_in_poll {
        Budget::QUICK.search
    } else {
        0
    };
    let mut other_orders = predict(
        &other_program,
        Budget {
            search,
            ..Budget::QUICK
        },
    )
    .ok()?
    .orders
    .into_iter();
    let other_baseline = other_orders.next()?;

    let sort_output = |order: &Order| {
        let mut lines: Vec<_> = order.lines.iter().map(|line| line.text.clone()).collect();
        lines.sort();
        (lines, order.termination.exit_code())
    };
    if sort_output(&other_baseline) != sort_output(baseline) {
        return None;
    }
    if other_baseline != *baseline {
        return Some(other_baseline);
    }
    other_orders.find(|order| !prediction.orders.contains(order))
}
