//! libuv's pending queue: system errors whose callbacks were deferred.

use super::callback_queue::CallbackQueue;
use super::{Concurrency, EventSource, Liveness};
use crate::event_loop::{CallbackId, Fingerprint};

/// The callbacks that the pending phase runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct PendingQueue {
    queue: CallbackQueue<()>,
}

impl PendingQueue {
    pub(crate) fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub(crate) fn push(&mut self, callback: CallbackId) {
        self.queue.push(callback, ());
    }

    pub(crate) fn remove(&mut self, callback: CallbackId) {
        self.queue.remove(callback);
    }

    /// Selects the current callbacks for the phase that begins.
    pub(crate) fn begin_phase(&mut self) {
        self.queue.begin_batch();
    }

    /// Pops the next callback that was waiting when the phase began.
    pub(crate) fn pop(&mut self) -> Option<CallbackId> {
        let (callback, ()) = self.queue.pop_from_batch()?;
        Some(callback)
    }
}

impl<T> EventSource<T> for PendingQueue {
    fn has_entries(&self) -> bool {
        !self.is_empty()
    }

    fn liveness(&self) -> Liveness {
        Liveness::Ready.only_if(!self.is_empty())
    }

    fn concurrency(&self) -> Concurrency {
        Concurrency::from_phase_ordered_work(!self.is_empty())
    }

    fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>) {
        fingerprint.add_sequence(self.queue.iter());
    }
}
