//! `all`, `race`, `any` and `allSettled`.

use super::jobs::{Job, JobKind};
use super::machine::{Exception, ExecutionResult, Machine};
use super::object::{OBJECT_BYTES, Object, RecordClass};
use super::promises::Outcome;
use super::value::{HeapRef, Value};
use crate::base::cost::interpreter as cost;
use crate::dsl::syntax::Builtin;
use crate::semantics::errors::GuestError;

/// The state of one call of a promise combinator.
#[derive(Clone, Copy, Debug)]
pub(super) struct Combinator {
    builtin: Builtin,
    /// The promise that the call returned.
    pub(super) promise: HeapRef,
    /// A list with one entry for each input.
    pub(super) results: HeapRef,
    /// The number of inputs that have not contributed to `results`.
    remaining_count: u32,
}

impl Machine<'_> {
    /// Calls the combinator `builtin` with `iterable`, and returns its promise.
    pub(super) fn start_combinator(&mut self, builtin: Builtin, iterable: Value) -> ExecutionResult<HeapRef> {
        let Some(inputs) = self.collect_items(iterable)? else {
            let value = &self.summarize_value(iterable)?;
            let error = self.create_error(GuestError::ValueNotIterable { value });
            return Ok(self.create_rejected_promise(self.create_exception(error)));
        };
        let input_count = self.state.heap.get_list(inputs).len();
        self.add_cost_checked(cost::COMBINATOR_INPUT * input_count as u64)?;
        // Each input may need a promise and a job.
        self.check_allocation(2 * input_count * OBJECT_BYTES)?;

        let combinator = Combinator {
            builtin,
            promise: self.create_promise(),
            results: self.allocate(Object::List(vec![Value::UNDEFINED; input_count].into())),
            remaining_count: input_count as u32,
        };
        let combinator_ref = self.allocate(Object::Combinator(combinator));
        for index in 0..input_count {
            let input = self.state.heap.get_list(inputs)[index];
            let input_promise = self.coerce_to_promise(input);
            let index = Value::from_internal_index(index as u32);
            self.subscribe_job(
                input_promise,
                Job::new(JobKind::CombinatorInput, self.site, index, combinator_ref),
            );
        }

        if input_count == 0 && builtin != Builtin::Race {
            self.finish_combinator(combinator);
        }
        Ok(combinator.promise)
    }

    /// Passes the `outcome` of the input at `index` to the combinator at `combinator_ref`.
    pub(super) fn accept_combinator_input(&mut self, combinator_ref: HeapRef, index: u32, outcome: Outcome) {
        let combinator = *self.state.heap.get_combinator(combinator_ref);
        if self.state.heap.get_promise(combinator.promise).outcome().is_some() {
            return;
        }

        let result = match (combinator.builtin, outcome) {
            (Builtin::All, Ok(value)) | (Builtin::Any, Err(Exception { value, .. })) => value,
            (Builtin::AllSettled, Ok(value)) => self.create_settlement_record("fulfilled", "value", value),
            (Builtin::AllSettled, Err(reason)) => self.create_settlement_record("rejected", "reason", reason.value),
            _ => return self.settle_promise(combinator.promise, outcome),
        };
        self.state.heap.get_list(combinator.results)[index as usize] = result;
        self.state.heap.get_combinator(combinator_ref).remaining_count -= 1;
        if combinator.remaining_count == 1 {
            self.finish_combinator(combinator);
        }
    }

    /// Creates one item of the result of `allSettled`.
    fn create_settlement_record(&mut self, status: &str, key: &'static str, value: Value) -> Value {
        let status = self.create_string(status);
        self.create_record(RecordClass::Plain, vec![("status", status), (key, value)])
    }

    /// Settles the promise of a `combinator` whose results are complete.
    fn finish_combinator(&mut self, combinator: Combinator) {
        let results = Value::from(combinator.results);
        if combinator.builtin != Builtin::Any {
            return self.settle_promise(combinator.promise, Ok(results));
        }

        let text = GuestError::AllPromisesRejected.to_text(&self.state.options.profile);
        let error = self.create_error_record(text.name, &text.message, vec![("errors", results)]);
        self.settle_promise(combinator.promise, Err(self.create_exception(error)));
    }
}
