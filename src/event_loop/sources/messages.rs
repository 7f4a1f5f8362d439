//! The browser's task source for posted messages.

use super::callback_queue::CallbackQueue;
use super::{Concurrency, EventSource, Liveness};
use crate::event_loop::{CallbackId, Fingerprint};

/// The tasks of `postMessage`, in the order in which they were posted.
#[derive(Clone, Debug, Default)]
pub(crate) struct MessageQueue {
    queue: CallbackQueue<()>,
}

impl MessageQueue {
    pub(crate) fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub(crate) fn push(&mut self, callback: CallbackId) {
        self.queue.push(callback, ());
    }

    pub(crate) fn pop(&mut self) -> Option<CallbackId> {
        let (callback, ()) = self.queue.pop()?;
        Some(callback)
    }

    /// Returns the number of messages that have been posted in this run.
    pub(crate) fn posted_count(&self) -> u64 {
        self.queue.next_sequence_number()
    }

    /// Returns the number of messages that have been delivered in this run.
    pub(crate) fn delivered_count(&self) -> u64 {
        self.queue.front_sequence_number()
    }
}

impl<T> EventSource<T> for MessageQueue {
    fn has_entries(&self) -> bool {
        !self.is_empty()
    }

    fn liveness(&self) -> Liveness {
        Liveness::Ready.only_if(!self.is_empty())
    }

    fn concurrency(&self) -> Concurrency {
        Concurrency::from_independent_sequences(usize::from(!self.is_empty()))
    }

    fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>) {
        fingerprint.add_sequence(self.queue.iter());
    }
}
