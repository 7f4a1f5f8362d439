//! libuv's closing handles, whose callbacks run last in, first out.

use super::{Concurrency, EventSource, Liveness};
use crate::event_loop::{CallbackId, Fingerprint};

/// The callbacks that the close phase runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct ClosingHandles {
    /// The handles that wait for the next close phase.
    waiting: Vec<CallbackId>,
    /// The handles that the current close phase has taken and not yet called back.
    batch: Vec<CallbackId>,
}

impl ClosingHandles {
    pub(crate) fn push(&mut self, callback: CallbackId) {
        self.waiting.push(callback);
    }

    /// Selects the waiting handles for the phase that begins.
    pub(crate) fn begin_phase(&mut self) {
        std::mem::swap(&mut self.waiting, &mut self.batch);
    }

    pub(crate) fn has_batch(&self) -> bool {
        !self.batch.is_empty()
    }

    /// Pops the handle of the batch that was closed last.
    pub(crate) fn pop(&mut self) -> Option<CallbackId> {
        self.batch.pop()
    }
}

impl<T> EventSource<T> for ClosingHandles {
    fn has_entries(&self) -> bool {
        !self.waiting.is_empty() || self.has_batch()
    }

    fn liveness(&self) -> Liveness {
        Liveness::Ready.only_if(!self.waiting.is_empty())
    }

    fn concurrency(&self) -> Concurrency {
        Concurrency::from_phase_ordered_work(EventSource::<T>::has_entries(self))
    }

    fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>) {
        fingerprint.add_sequence(&self.waiting);
        fingerprint.add_sequence(&self.batch);
    }
}
