//! The nextTick queue and the microtask queue.

use std::collections::VecDeque;

use super::{Concurrency, EventSource, Liveness};
use crate::event_loop::{CallbackId, Fingerprint};

/// A first-in, first-out queue that a drain empties. Its callbacks cannot be cancelled.
#[derive(Clone, Debug, Default)]
pub(crate) struct JobQueue {
    callbacks: VecDeque<CallbackId>,
}

impl JobQueue {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.callbacks.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.callbacks.len()
    }

    #[inline]
    pub(crate) fn push(&mut self, callback: CallbackId) {
        self.callbacks.push_back(callback);
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<CallbackId> {
        self.callbacks.pop_front()
    }
}

impl<T> EventSource<T> for JobQueue {
    fn has_entries(&self) -> bool {
        !self.is_empty()
    }

    fn liveness(&self) -> Liveness {
        Liveness::Inactive
    }

    fn concurrency(&self) -> Concurrency {
        // A drain runs these before the loop takes any other callback.
        Concurrency::default()
    }

    fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>) {
        fingerprint.add_sequence(&self.callbacks);
    }
}
