//! Every order that a program can print. `docs/search.md` explains the algorithm.
//!
//! The baseline schedule runs first, on the simulated host. If nothing in that run can race, it is the answer.
//! Otherwise `search` runs a uniform-cost search over priced zones: `stepper` advances the loop on a `symbolic_host`,
//! whose `clock` holds a `zone` of schedules instead of a time, and `memo` runs the user's code once for each distinct
//! `history` of calls. `witness` turns a path of the search back into a concrete schedule.

mod callback_ids;
mod choices;
mod clock;
mod concrete;
mod history;
mod json;
mod memo;
mod order;
mod order_set;
mod path_tree;
mod projection;
mod recorder;
mod reductions;
mod replay_path;
mod replay_token;
mod sampling;
mod search;
mod stepper;
mod symbolic_host;
#[cfg(test)]
mod tests;
mod witness;
mod zone;

pub(crate) use json::PredictionJson;
pub use order::Order;
pub(crate) use replay_token::{ReplayToken, ReplayTokenError};

use crate::base::diagnostic::Diagnostic;
use crate::event_loop::{DelayCause, SampledInput, Termination, Warning};
use crate::host::Schedule;
use crate::program::Program;
use crate::run;
use reductions::Reductions;
use search::{Search, SearchError};

/// The limits of a prediction, in steps of about 10 ns, so that a result is the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The limit for one run.
    pub run: u64,
    /// The limit for finding the orders within the slack.
    pub search: u64,
    /// The limit for finding the first order beyond the slack.
    pub margin: u64,
}

impl Budget {
    /// The budget of the command line.
    pub const DEFAULT: Budget = Budget {
        run: 60_000_000,
        search: 150_000_000,
        margin: 2_000_000,
    };
    /// A budget for an answer between two keystrokes.
    pub const QUICK: Budget = Budget {
        run: 3_000_000,
        search: 3_000_000,
        margin: 0,
    };

    /// Returns this budget with each limit multiplied by `factor`.
    pub fn scaled_by(self, factor: u64) -> Budget {
        Budget {
            run: self.run * factor,
            search: self.search * factor,
            margin: self.margin * factor,
        }
    }
}

/// The minimum slip beyond the slack that gives a new order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Margin {
    /// No amount of slip gives a new order.
    None,
    /// This many milliseconds of slip give a new order.
    At(u64),
    /// The budget ended the search for the margin, or the program reads the clock.
    Unknown,
}

/// The result of [`predict`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prediction {
    /// The order of [`Schedule::calm`], and then the others by increasing slip.
    pub orders: Vec<Order>,
    /// Whether `orders` has every order within the slack. It is false if the search was cut short or sampled.
    pub complete: bool,
    /// Whether the budget ended the search within the slack, or one of its runs.
    pub is_cut_short: bool,
    /// The inputs of which only some values were tried.
    pub sampled_inputs: Vec<SampledInput>,
    /// How much more slip gives a new order.
    pub margin: Margin,
    /// The first order beyond the slack, if `margin` is [`Margin::At`].
    pub margin_order: Option<Order>,
    /// What the result depends on.
    pub warnings: Vec<Warning>,
    /// Whether the program reads the clock, so that numbers in its output may differ from run to run.
    pub reads_clock: bool,
}

impl Prediction {
    /// Returns whether some input was only sampled, so that an unlisted order may be possible.
    pub fn is_sampled(&self) -> bool {
        !self.sampled_inputs.is_empty()
    }

    /// Returns the first order beyond the slack, if it is a failure.
    pub(crate) fn find_margin_failure(&self) -> Option<&Order> {
        self.margin_order.as_ref().filter(|order| order.is_failure())
    }
}

/// How far a search has got.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchProgress {
    pub order_count: usize,
    /// The slip of the states that are being expanded.
    pub slip: u64,
    pub used_budget_fraction: f64,
}

/// Lists every order that `program` can print within its slack.
///
/// # Errors
///
/// Fails if a run within the slack needs something that is not modelled, or exceeds a limit of size or memory.
///
/// ```
/// use loopdsl::{Budget, Options, Program, Source};
///
/// let source = Source::new("race.loop", None, "timeout 0 { log 'timeout' }; immediate { log 'immediate' }");
/// let program = Program::load(source, Options::default()).unwrap();
/// let prediction = loopdsl::predict(&program, Budget::DEFAULT).unwrap();
/// let orders: Vec<_> = prediction.orders.iter().map(|order| (order.stdout(), order.slip)).collect();
/// assert_eq!(orders, [(vec!["immediate", "timeout"], 0), (vec!["timeout", "immediate"], 1)]);
/// ```
pub fn predict(program: &Program, budget: Budget) -> Result<Prediction, Box<Diagnostic>> {
    predict_with_progress(program, budget, &mut |_| true)
}

/// Predicts as [`predict`] does. The search calls `report_progress` about once a millisecond, and stops if that returns
/// false.
pub(crate) fn predict_with_progress(
    program: &Program,
    budget: Budget,
    report_progress: &mut dyn FnMut(SearchProgress) -> bool,
) -> Result<Prediction, Box<Diagnostic>> {
    predict_with_reductions(program, budget, Reductions::ALL, report_progress)
}

fn predict_with_reductions(
    program: &Program,
    budget: Budget,
    mut reductions: Reductions,
    report_progress: &mut dyn FnMut(SearchProgress) -> bool,
) -> Result<Prediction, Box<Diagnostic>> {
    let run::RunResult {
        lines,
        mut warnings,
        summary,
        ..
    } = run::simulate(program, Schedule::calm(), budget.run);
    if let Termination::Aborted(diagnostic) = summary.termination {
        return Err(diagnostic.into());
    }
    let baseline = Order::new(lines, summary.termination.clone(), 0);
    if baseline.exceeds_step_limit() && !summary.may_race {
        // No duration changes what such a run prints.
        warnings.retain(|warning| *warning != Warning::Estimate(DelayCause::Compute));
    }
    if !summary.may_race {
        let complete = !baseline.exceeds_step_limit();
        let margin = if complete { Margin::None } else { Margin::Unknown };
        return Ok(Prediction {
            orders: vec![baseline],
            complete,
            is_cut_short: !complete,
            sampled_inputs: Vec::new(),
            margin,
            margin_order: None,
            warnings,
            reads_clock: summary.reads_clock,
        });
    }

    reductions.projects_start &= !summary.reads_clock;
    loop {
        match Search::new(program, budget, reductions, &summary).run(&baseline, report_progress) {
            Ok(mut prediction) => {
                for warning in prediction.warnings {
                    warning.add_to(&mut warnings);
                }
                prediction.warnings = warnings;
                return Ok(prediction);
            }
            Err(SearchError::UnsoundReduction(remaining_reductions)) => reductions = remaining_reductions,
            Err(SearchError::Aborted(diagnostic)) => return Err(diagnostic),
        }
    }
}
