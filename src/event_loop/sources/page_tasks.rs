//! The browser's tasks for the page itself, and the steps of a task that wait for a microtask checkpoint.

use super::callback_queue::CallbackQueue;
use super::{Concurrency, EventSource, Liveness};
use crate::event_loop::Fingerprint;

/// The work of a page, other than timers, messages and frames.
#[derive(Clone, Debug, Default)]
pub(crate) struct PageTasks {
    /// The tasks of the HTML parser, the load events and the user's clicks, each of which queues the next.
    pub tasks: CallbackQueue<()>,
    /// The remaining steps of the running task, such as an event's next listener. It is empty between two tasks.
    pub continuations: CallbackQueue<()>,
}

impl<T> EventSource<T> for PageTasks {
    fn has_entries(&self) -> bool {
        !self.tasks.is_empty() || !self.continuations.is_empty()
    }

    fn liveness(&self) -> Liveness {
        Liveness::Ready.only_if(EventSource::<T>::has_entries(self))
    }

    fn concurrency(&self) -> Concurrency {
        Concurrency::from_independent_sequences(usize::from(!self.tasks.is_empty()))
    }

    fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>) {
        fingerprint.add_sequence(self.tasks.iter());
        fingerprint.add_sequence(self.continuations.iter());
    }
}
