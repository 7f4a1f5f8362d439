//! What every front end reports about a prediction as a whole.

use super::{Analysis, create_warning_diagnostic};
use crate::predict::{Budget, Margin, Order, Prediction, PredictionJson};
use crate::program::Program;

/// Divides the step limit of a traced run, which retains far more for each step.
const TRACE_STEP_DIVISOR: u64 = 5;

impl Analysis {
    /// Combines `program` with the `prediction` that was made within `budget`.
    pub(crate) fn from_budget(program: Program, prediction: Prediction, budget: Budget) -> Analysis {
        Analysis::new(program, prediction, budget.run / TRACE_STEP_DIVISOR)
    }

    /// Returns what `predict --json` prints. [`Prediction::to_json`] documents the parameters.
    pub(crate) fn create_prediction_json(
        &self,
        replay_step_limit: Option<u64>,
        selected_indices: Option<&[usize]>,
    ) -> PredictionJson<'_> {
        let mut json = self
            .prediction
            .to_json(&self.program, replay_step_limit, selected_indices);
        for warning in &self.prediction.warnings {
            json.warnings
                .push(create_warning_diagnostic(warning).format_summary(&self.sources));
        }
        json.warnings.extend(self.explain_step_limit());
        json
    }

    /// Explains the first order that exceeds the step limit, if there is one.
    pub(crate) fn explain_step_limit(&self) -> Option<String> {
        let order_index = self.prediction.orders.iter().position(Order::exceeds_step_limit)?;
        Some(self.explain_termination(order_index).to_paragraph())
    }

    /// Returns the condition under which the program has no other order, as a clause.
    pub(crate) fn describe_margin(&self) -> String {
        match self.prediction.margin {
            Margin::None => "however slow the machine is".into(),
            Margin::At(slip_ms) => format!("unless the machine falls {slip_ms} ms behind"),
            Margin::Unknown => format!("if the machine falls at most {} ms behind", self.program.slack),
        }
    }
}
