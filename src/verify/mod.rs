//! Runs a program on a real Node, and compares what it printed with the prediction.

mod matching;
mod node;
mod script;

use std::io;
use std::path::PathBuf;

use indexmap::IndexMap;

pub(crate) use node::{NodeExecutable, NodeOutput};
pub(crate) use script::NodeScript;

use crate::predict::Prediction;
use crate::program::Program;
use matching::OrderMatcher;

/// The slack at which an unlisted output is searched for again, to tell a slow machine from a wrong model.
const WIDE_SLACK_MS: u32 = 100;

/// Why a program cannot be verified.
#[derive(Debug, thiserror::Error)]
pub(crate) enum VerifyError {
    #[error("cannot use `{}` as Node: {source}. Install Node, or name it with `--node PATH`", path.display())]
    UnusableNode { path: PathBuf, source: io::Error },
    #[error("`verify` runs Node, so it cannot check the browser's orders")]
    BrowserRuntime,
    #[error("this program does not end within the step limit, so there is no whole output to compare")]
    StepLimitExceeded,
    #[error("cannot run the program on Node: {0}")]
    RunFailed(#[from] io::Error),
}

/// The runs on Node, grouped by the order that each printed.
pub(crate) struct Comparison {
    /// For each order of the prediction, the number of runs that printed it.
    pub(crate) run_counts: Vec<u32>,
    /// The outputs that match no order of the prediction, in order of first appearance.
    pub(crate) unlisted_outputs: Vec<UnlistedOutput>,
}

/// An output of Node that the prediction does not list.
pub(crate) struct UnlistedOutput {
    pub(crate) output: NodeOutput,
    pub(crate) run_count: u32,
    /// The slip that produces it beyond the program's slack, or `None` if it was not predicted at all.
    pub(crate) slip_ms: Option<u64>,
}

impl Comparison {
    /// Matches `outputs`, each with its run count, against the `prediction` of `program`.
    ///
    /// `step_limit` bounds each replay. If an output is unlisted, `predict_orders` is called once, on the program with
    /// a wider slack.
    pub(crate) fn new(
        program: &Program,
        prediction: &Prediction,
        outputs: IndexMap<NodeOutput, u32>,
        step_limit: u64,
        predict_orders: impl FnOnce(&Program) -> Option<Prediction>,
    ) -> Comparison {
        let mut comparison = Comparison {
            run_counts: vec![0; prediction.orders.len()],
            unlisted_outputs: Vec::new(),
        };
        let matcher = OrderMatcher::new(program, prediction, step_limit);
        for (output, run_count) in outputs {
            match matcher.find_order(&output.lines, output.exit_code) {
                Some(order_index) => comparison.run_counts[order_index] += run_count,
                None => comparison.unlisted_outputs.push(UnlistedOutput {
                    output,
                    run_count,
                    slip_ms: None,
                }),
            }
        }

        if !comparison.unlisted_outputs.is_empty()
            && let Ok(wide_program) = program.reload(|options| options.slack = Some(WIDE_SLACK_MS.max(program.slack)))
            && let Some(wide_prediction) = predict_orders(&wide_program)
        {
            let matcher = OrderMatcher::new(&wide_program, &wide_prediction, step_limit);
            for unlisted in &mut comparison.unlisted_outputs {
                let order_index = matcher.find_order(&unlisted.output.lines, unlisted.output.exit_code);
                unlisted.slip_ms = order_index.map(|index| wide_prediction.orders[index].slip);
            }
        }
        comparison
    }

    /// Returns the number of runs whose output no slip explains.
    pub(crate) fn count_unpredicted_runs(&self) -> u32 {
        let unpredicted = self
            .unlisted_outputs
            .iter()
            .filter(|unlisted| unlisted.slip_ms.is_none());
        unpredicted.map(|unlisted| unlisted.run_count).sum()
    }
}
