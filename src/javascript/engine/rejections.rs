//! Tracks the promises that were rejected with no handler.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::{Engine, Value};
use crate::base::source::Span;
use crate::event_loop::{GuestEvent, PromiseId, Request};

/// A promise that had no handler when it was rejected.
#[derive(Clone)]
pub(crate) struct Rejection {
    pub promise: Value,
    pub reason: Value,
    /// Where it was rejected, or where its reason was thrown.
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Rejections {
    /// The promises that still have no handler.
    ids: RefCell<FxHashMap<Value, PromiseId>>,
    by_id: RefCell<FxHashMap<PromiseId, Rejection>>,
    /// Once the loop has reported one rejection, it may ask about others that have been handled since.
    retains_handled: Cell<bool>,
}

impl Engine {
    /// The specification's `HostPromiseRejectionTracker`.
    pub(super) fn track_rejection(&self, promise: Value, reason: Value, is_handled: bool) {
        if self.is_aborted() {
            return;
        }
        if is_handled {
            self.track_late_handler(&promise);
        } else if !self.is_module_promise() {
            self.track_unhandled_rejection(promise, reason);
        }
    }

    fn track_unhandled_rejection(&self, promise: Value, reason: Value) {
        self.complete_aggregate_error(&reason);
        // A function that has just thrown has set the site to its `throw`, which a flush would undo.
        let span = match self.find_latest_site() {
            Some(site) => site.span,
            None => self.find_throw_span(&reason).unwrap_or(self.get_running_span()),
        };
        self.set_throw_span(&reason, span);
        self.flush_events();
        let id = if self.is_traced {
            self.track_pending_promise(&promise)
        } else {
            self.create_promise_id()
        };
        self.record_settlement(&promise, false, || span);
        self.rejections.ids.borrow_mut().insert(promise.clone(), id);
        self.rejections
            .by_id
            .borrow_mut()
            .insert(id, Rejection { promise, reason, span });
        self.send_request(Request::Rejected(id));
    }

    fn track_late_handler(&self, promise: &Value) {
        let Some(id) = self.rejections.ids.borrow_mut().remove(promise) else {
            return;
        };
        if !self.rejections.retains_handled.get() {
            self.rejections.by_id.borrow_mut().remove(&id);
        }
        // An `await` has already marked its function as suspended, but the handler is added from inside it.
        let event = GuestEvent::Handle {
            promise: id,
            span: self.get_reacting_span(),
        };
        self.report_new_jobs();
        self.clock.invalidate_sample();
        self.with_scheduler_unflushed(|scheduler| {
            if self.is_traced {
                scheduler.record_event(event);
            }
            scheduler.send_request(Request::Handled(id));
        });
    }

    pub(super) fn find_rejection_id(&self, promise: &Value) -> Option<PromiseId> {
        self.rejections.ids.borrow().get(promise).copied()
    }

    /// Returns the rejection `id`, which the loop is reporting as unhandled.
    pub(crate) fn get_unhandled_rejection(&self, id: PromiseId) -> Option<Rejection> {
        self.rejections.retains_handled.set(true);
        self.rejections.by_id.borrow().get(&id).cloned()
    }

    /// Removes and returns the rejection `id`, which got a handler after it was reported.
    pub(crate) fn take_handled_rejection(&self, id: PromiseId) -> Option<Rejection> {
        self.rejections.by_id.borrow_mut().remove(&id)
    }
}
