//! The browser's mutation observers.

use std::collections::VecDeque;

use super::jobs::{Job, JobKind};
use super::machine::{ExecutionResult, Machine};
use super::object::RecordClass;
use super::value::{HeapRef, Value};
use crate::event_loop::Stream;
use crate::runtime::Primitive;

/// The observers whose nodes have changed.
#[derive(Clone, Debug, Default)]
pub(super) struct MutationObservers {
    pending_callbacks: VecDeque<Value>,
    is_microtask_queued: bool,
}

impl MutationObservers {
    /// Iterates over the values that the collector must keep.
    pub(super) fn roots(&self) -> impl Iterator<Item = Value> {
        self.pending_callbacks.iter().copied()
    }
}

impl Machine<'_> {
    /// Creates an observer with `callback`, and changes its node.
    pub(super) fn queue_observer(&mut self, callback: Value) {
        let observers = &mut self.state.observers;
        observers.pending_callbacks.push_back(callback);
        if !std::mem::replace(&mut observers.is_microtask_queued, true) {
            let job = Job::new(JobKind::NotifyObservers, self.site, Value::UNDEFINED, HeapRef::NONE);
            self.queue_microtask(job, Primitive::Mutation);
        }
    }

    /// Calls each observer that is pending now, in one microtask. A throw from one does not stop the others.
    pub(super) fn notify_observers(&mut self) -> ExecutionResult {
        self.state.observers.is_microtask_queued = false;
        for _ in 0..self.state.observers.pending_callbacks.len() {
            let callback = self.state.observers.pending_callbacks.pop_front();
            let callback = callback.expect("only this loop removes pending observers");

            let mutation_type = self.create_string("characterData");
            let record = self.create_record(RecordClass::Opaque("MutationRecord"), vec![("type", mutation_type)]);
            let records = self.create_list([record].into());
            let observer = self.create_record(RecordClass::Opaque("MutationObserver"), Vec::new());
            if let Err(abrupt) = self.invoke_callback(callback, &[records, observer]) {
                let thrown = self.describe_exception(abrupt.into_exception()?);
                self.scheduler
                    .print(Stream::Stderr, &format!("Uncaught {}\n", thrown.text), thrown.span);
            }
        }
        Ok(())
    }
}
