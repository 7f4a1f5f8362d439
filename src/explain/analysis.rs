//! A prediction together with the traces of its orders.

use std::ops::Range;
use std::sync::OnceLock;

use super::explainer::TraceExplainer;
use super::race::Race;
use super::trace_index::TraceIndex;
use crate::base::source::Source;
use crate::host::Schedule;
use crate::predict::Prediction;
use crate::program::Program;
use crate::run;
use crate::trace::Trace;

/// Races, warnings and hovers are read from at most this many orders, with about this many records in all.
const MAX_TRACED_ORDER_COUNT: usize = 12;
const MAX_TRACED_RECORD_COUNT: usize = 20_000;

/// The step limit for tracing a run that does not end. It is enough to show what keeps the run going.
const NON_TERMINATING_STEP_LIMIT: u64 = 3_000_000;

const SHORT_RUN_STEP_LIMIT: u64 = 1_000_000;

/// A program and its prediction. Each order is traced when it is first needed.
pub(crate) struct Analysis {
    pub(crate) program: Program,
    pub(crate) prediction: Prediction,
    pub(crate) sources: Vec<Source>,
    pub(super) step_limit: u64,
    traces: Vec<OnceLock<Box<IndexedTrace>>>,
    pub(super) races: OnceLock<Vec<Race>>,
}

/// A trace with its indexes.
pub(super) struct IndexedTrace {
    pub(super) trace: Trace,
    index: TraceIndex,
}

impl IndexedTrace {
    pub(super) fn new(trace: Trace, sources: &[Source]) -> IndexedTrace {
        let index = TraceIndex::new(&trace, sources);
        IndexedTrace { trace, index }
    }

    /// Returns the explainer of this trace, which must be one of `program`.
    pub(super) fn explainer<'a>(&'a self, program: &'a Program, sources: &'a [Source]) -> TraceExplainer<'a> {
        TraceExplainer {
            program,
            sources,
            trace: &self.trace,
            index: &self.index,
        }
    }
}

impl Analysis {
    /// `step_limit` bounds each traced run, and so the number of its records.
    pub(crate) fn new(program: Program, prediction: Prediction, step_limit: u64) -> Analysis {
        let traces = prediction.orders.iter().map(|_| OnceLock::new()).collect();
        Analysis {
            sources: program.sources(),
            program,
            prediction,
            step_limit,
            traces,
            races: OnceLock::new(),
        }
    }

    /// Returns the trace of order `order_index`.
    pub(crate) fn trace(&self, order_index: usize) -> &Trace {
        self.explainer(order_index).trace
    }

    /// Returns the explainer for the trace of order `order_index`.
    pub(crate) fn explainer(&self, order_index: usize) -> TraceExplainer<'_> {
        let indexed_trace = self.traces[order_index].get_or_init(|| {
            let order = &self.prediction.orders[order_index];
            let step_limit = if order.exceeds_step_limit() {
                self.step_limit.min(NON_TERMINATING_STEP_LIMIT)
            } else {
                self.step_limit
            };
            let trace = run::record_trace(&self.program, order.solve_schedule(&self.program), step_limit);
            Box::new(IndexedTrace::new(trace, &self.sources))
        });
        indexed_trace.explainer(&self.program, &self.sources)
    }

    /// Traces the first order if it ends within [`SHORT_RUN_STEP_LIMIT`], so that a long run is not paid for twice.
    pub(super) fn find_short_baseline_trace(&self) -> Option<IndexedTrace> {
        let trace = run::record_trace(&self.program, Schedule::calm(), SHORT_RUN_STEP_LIMIT);
        if trace.is_truncated {
            return None;
        }
        Some(IndexedTrace::new(trace, &self.sources))
    }

    /// Returns the number of orders that are worth tracing without a request for them.
    pub(super) fn get_trace_limit(&self) -> usize {
        (MAX_TRACED_RECORD_COUNT / self.trace(0).records.len().max(1)).clamp(2, MAX_TRACED_ORDER_COUNT)
    }

    /// Returns the indices of the orders that warnings and hovers are read from.
    pub(super) fn get_traced_orders(&self) -> Range<usize> {
        0..self.prediction.orders.len().min(self.get_trace_limit())
    }

    /// Returns whether the traced orders are all that there are, and each is traced to its end.
    pub(crate) fn is_fully_traced(&self) -> bool {
        let mut order_indices = self.get_traced_orders();
        self.prediction.complete
            && order_indices.len() == self.prediction.orders.len()
            && order_indices.all(|order_index| !self.trace(order_index).is_truncated)
    }

    /// Returns a sentence for each reason that the prediction may lack orders.
    pub(crate) fn describe_incompleteness(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.prediction.is_cut_short {
            sentences.push("The search was cut short, so there may be more orders.".into());
        }
        for input in &self.prediction.sampled_inputs {
            sentences.push(super::text::capitalize_sentence(&input.describe(&self.sources)));
        }
        sentences
    }
}
