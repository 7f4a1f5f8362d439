//! The browser's animation frame callbacks.

use super::callback_queue::CallbackQueue;
use super::{Concurrency, EventSource, Liveness};
use crate::event_loop::{CallbackId, Fingerprint};

/// The callbacks of `requestAnimationFrame`.
#[derive(Clone, Debug)]
pub(crate) struct FrameCallbacks<T> {
    queue: CallbackQueue<()>,
    /// The latest instant of the next frame, if one has been requested.
    pub deadline: Option<T>,
}

impl<T> Default for FrameCallbacks<T> {
    fn default() -> Self {
        FrameCallbacks {
            queue: CallbackQueue::default(),
            deadline: None,
        }
    }
}

impl<T> FrameCallbacks<T> {
    pub(crate) fn push(&mut self, callback: CallbackId) {
        self.queue.push(callback, ());
    }

    /// Cancels `callback`, and the frame too if no other callback is waiting.
    pub(crate) fn remove(&mut self, callback: CallbackId) {
        self.queue.remove(callback);
        if self.queue.is_empty() {
            self.deadline = None;
        }
    }

    /// Selects the current callbacks for the frame that begins.
    pub(crate) fn begin_frame(&mut self) {
        self.queue.begin_batch();
        self.deadline = None;
    }

    /// Pops the next callback that was waiting when the frame began.
    pub(crate) fn pop(&mut self) -> Option<CallbackId> {
        let (callback, ()) = self.queue.pop_from_batch()?;
        Some(callback)
    }
}

impl<T: Copy> EventSource<T> for FrameCallbacks<T> {
    fn has_entries(&self) -> bool {
        !self.queue.is_empty()
    }

    fn liveness(&self) -> Liveness {
        Liveness::Waiting.only_if(self.has_entries())
    }

    fn concurrency(&self) -> Concurrency {
        Concurrency::from_independent_sequences(usize::from(self.has_entries()))
    }

    fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>) {
        fingerprint.add_instant(self.deadline);
        fingerprint.add_sequence(self.queue.iter());
    }
}
