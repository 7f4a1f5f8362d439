//! Rejected promises that have no handler, until the runtime reports them.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Concurrency, EventSource, Liveness};
use crate::event_loop::{Fingerprint, PromiseId};

/// The runtime's promise rejection tracker.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rejections {
    /// The promises that were rejected since the last report, each with whether it still lacks a handler.
    unreported: IndexMap<PromiseId, bool, FxBuildHasher>,
    /// The promises of a report in progress that it has not reached, and that still lack a handler.
    in_report: FxHashSet<PromiseId>,
    /// The promises that got a handler after they were reported.
    handled_late: Vec<PromiseId>,
}

impl Rejections {
    /// Returns whether a new report would have nothing to emit.
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.unreported.is_empty() && self.handled_late.is_empty()
    }

    /// Records that `promise` was rejected with no handler.
    pub(crate) fn add_rejection(&mut self, promise: PromiseId) {
        let (index, previous_entry) = self.unreported.insert_full(promise, true);
        // The guest has reused the id of a handled promise.
        if previous_entry.is_some() {
            self.unreported.move_index(index, self.unreported.len() - 1);
        }
    }

    /// Records that the rejected `promise` got its first handler.
    pub(crate) fn mark_handled(&mut self, promise: PromiseId) {
        match self.unreported.get_mut(&promise) {
            Some(is_unhandled) => *is_unhandled = false,
            None if self.in_report.remove(&promise) => {}
            None => self.handled_late.push(promise),
        }
        while let Some((_, false)) = self.unreported.last() {
            self.unreported.pop();
        }
    }

    pub(crate) fn take_handled_late(&mut self) -> Vec<PromiseId> {
        std::mem::take(&mut self.handled_late)
    }

    /// Moves the promises that still lack a handler into a report, and returns them in the order of their rejection.
    pub(crate) fn begin_report(&mut self) -> Vec<PromiseId> {
        let mut promises = Vec::new();
        for (promise, is_unhandled) in self.unreported.drain(..) {
            if is_unhandled {
                promises.push(promise);
            }
        }
        self.in_report.extend(&promises);
        promises
    }

    /// Removes `promise` from its report. Returns false if it got a handler since the report began.
    pub(crate) fn mark_reported(&mut self, promise: PromiseId) -> bool {
        self.in_report.remove(&promise)
    }

    /// Ends the report. Those of `retried_promises` that it did not reach come first in the next report.
    pub(crate) fn end_report(&mut self, retried_promises: &[PromiseId]) {
        let unreached = std::mem::take(&mut self.in_report);
        if unreached.is_empty() {
            return;
        }
        let newer_rejections = std::mem::take(&mut self.unreported);
        for promise in retried_promises {
            if unreached.contains(promise) {
                self.unreported.insert(*promise, true);
            }
        }
        self.unreported.extend(newer_rejections);
    }
}

impl<T> EventSource<T> for Rejections {
    fn has_entries(&self) -> bool {
        !self.is_empty()
    }

    fn liveness(&self) -> Liveness {
        Liveness::Inactive
    }

    fn concurrency(&self) -> Concurrency {
        // Node reports them within the drain. The browser's report is a timer, and counts as one.
        Concurrency::default()
    }

    fn write_fingerprint(&self, _: &mut Fingerprint<T>) {
        // Every change here is a request or a call, so the history of callbacks determines the whole state.
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn promise_handled_before_the_report_is_not_reported() {
        let mut rejections = Rejections::default();
        rejections.add_rejection(PromiseId(1));
        rejections.add_rejection(PromiseId(2));
        rejections.mark_handled(PromiseId(1));

        assert_eq!(rejections.begin_report(), [PromiseId(2)]);
        assert_eq!(rejections.take_handled_late(), []);
    }

    #[test]
    fn promise_handled_after_its_report_is_handled_late() {
        let mut rejections = Rejections::default();
        rejections.add_rejection(PromiseId(1));
        rejections.begin_report();
        assert!(rejections.mark_reported(PromiseId(1)));
        rejections.mark_handled(PromiseId(1));

        assert_eq!(rejections.take_handled_late(), [PromiseId(1)]);
    }

    #[test]
    fn unreached_promises_precede_newer_rejections() {
        let mut rejections = Rejections::default();
        rejections.add_rejection(PromiseId(1));
        let batch = rejections.begin_report();
        rejections.add_rejection(PromiseId(2));
        rejections.end_report(&batch);

        assert_eq!(rejections.begin_report(), [PromiseId(1), PromiseId(2)]);
    }
}
