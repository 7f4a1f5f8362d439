//! Node's own callbacks at the start of the check phase, such as `destroy` hooks.

use super::{Concurrency, EventSource, Liveness};
use crate::event_loop::{CallbackId, Fingerprint};

/// The native immediates. They are never referenced.
#[derive(Clone, Debug, Default)]
pub(crate) struct NativeImmediates {
    callbacks: Vec<CallbackId>,
}

impl NativeImmediates {
    pub(crate) fn is_empty(&self) -> bool {
        self.callbacks.is_empty()
    }

    pub(crate) fn push(&mut self, callback: CallbackId) {
        self.callbacks.push(callback);
    }

    pub(crate) fn take_all(&mut self) -> Vec<CallbackId> {
        std::mem::take(&mut self.callbacks)
    }
}

impl<T> EventSource<T> for NativeImmediates {
    fn has_entries(&self) -> bool {
        !self.is_empty()
    }

    fn liveness(&self) -> Liveness {
        Liveness::Inactive
    }

    fn concurrency(&self) -> Concurrency {
        Concurrency {
            has_unreferenced_work: !self.is_empty(),
            ..Concurrency::default()
        }
    }

    fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>) {
        fingerprint.add_sequence(&self.callbacks);
    }
}
