//! The list of `setImmediate` callbacks.

use super::callback_queue::CallbackQueue;
use super::{Concurrency, EventSource, Liveness};
use crate::event_loop::{CallbackId, Fingerprint};

/// The immediates, and the progress of the check phase through them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Immediates {
    /// The value of each entry is whether it is referenced.
    pub queue: CallbackQueue<bool>,
    referenced_count: usize,
    /// Whether the previous step ran an immediate of the batch to its end.
    pub has_run_immediate: bool,
    /// Whether the check phase has a batch that has not yet ended without a throw.
    pub is_batch_outstanding: bool,
}

impl Immediates {
    /// Appends `callback` as a referenced immediate.
    pub(crate) fn push(&mut self, callback: CallbackId) {
        self.queue.push(callback, true);
        self.referenced_count += 1;
    }

    /// Pops the first immediate, whether or not it is in the batch.
    pub(crate) fn pop(&mut self) -> Option<CallbackId> {
        let (callback, is_referenced) = self.queue.pop()?;
        self.referenced_count -= usize::from(is_referenced);
        Some(callback)
    }

    pub(crate) fn pop_from_batch(&mut self) -> Option<CallbackId> {
        if self.queue.has_batch() { self.pop() } else { None }
    }

    pub(crate) fn remove(&mut self, callback: CallbackId) {
        if self.queue.remove(callback) == Some(true) {
            self.referenced_count -= 1;
        }
    }

    pub(crate) fn set_referenced(&mut self, callback: CallbackId, is_referenced: bool) {
        if let Some(flag) = self.queue.get_mut(callback) {
            self.referenced_count = self.referenced_count + usize::from(is_referenced) - usize::from(*flag);
            *flag = is_referenced;
        }
    }

    /// Returns whether an immediate may be unreferenced. A tombstone counts as one, which is conservative.
    pub(crate) fn has_unreferenced(&self) -> bool {
        self.queue.slot_count() > self.referenced_count
    }
}

impl<T> EventSource<T> for Immediates {
    fn has_entries(&self) -> bool {
        !self.queue.is_empty()
    }

    fn liveness(&self) -> Liveness {
        Liveness::Ready.only_if(self.referenced_count > 0)
    }

    fn concurrency(&self) -> Concurrency {
        Concurrency {
            has_phase_ordered_work: !self.queue.is_empty(),
            independent_sequence_count: 0,
            has_unreferenced_work: self.has_unreferenced(),
        }
    }

    fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>) {
        fingerprint.add_sequence(self.queue.iter());
        fingerprint.add_value((self.has_run_immediate, self.is_batch_outstanding));
    }
}
