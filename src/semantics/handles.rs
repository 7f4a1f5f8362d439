//! The state machine of a timer, immediate or animation frame: what `clear`, `refresh`, `ref`, `unref` and firing do.
//!
//! A guest stores one [`HandleState`] with each handle object. A transition that the loop must know about returns
//! the [`Request`] to send.

use crate::base::source::Span;
use crate::event_loop::{CallbackId, Handle, Origin, Request, Timer};

/// The function that created a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HandleKind {
    /// `setTimeout`
    Timeout,
    /// `setInterval`
    Interval,
    /// `setImmediate`
    Immediate,
    /// `requestAnimationFrame`
    Frame,
}

impl HandleKind {
    /// Returns whether the handle is a `Timeout` object, which has `refresh` and converts to a number.
    pub(crate) fn is_timer(self) -> bool {
        matches!(self, HandleKind::Timeout | HandleKind::Interval)
    }

    /// Returns the name of the constructor of Node's handle object.
    pub(crate) fn class_name(self) -> &'static str {
        if self.is_timer() { "Timeout" } else { "Immediate" }
    }

    /// Returns the loop's description of a handle of this kind. Only timers use `delay`, which is the program's
    /// argument converted to a number.
    #[inline]
    pub(crate) fn to_loop_handle(self, callback: CallbackId, delay: f64) -> Handle {
        match self {
            HandleKind::Immediate => Handle::Immediate(callback),
            HandleKind::Frame => Handle::Frame(callback),
            HandleKind::Timeout | HandleKind::Interval => Handle::Timer(Timer {
                callback,
                delay,
                repeats: self == HandleKind::Interval,
            }),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    /// The loop holds the handle. An interval keeps this status while its callback runs.
    Scheduled,
    /// The callback is running, and the loop no longer holds the handle.
    Running,
    /// The callback has returned. `refresh` schedules a timer again.
    Fired,
    /// The handle was cleared while it was scheduled or running. It cannot be scheduled again.
    Cancelled,
}

/// The state of one handle object.
///
/// Each `handle` or `timer` parameter is the result of [`HandleKind::to_loop_handle`] for that object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HandleState {
    kind: HandleKind,
    status: Status,
    is_referenced: bool,
    has_callback: bool,
}

impl HandleState {
    /// Returns the state of a new handle. The guest sends [`create_start_request`] for it.
    #[inline]
    pub(crate) fn new(kind: HandleKind) -> HandleState {
        HandleState {
            kind,
            status: Status::Scheduled,
            is_referenced: true,
            has_callback: true,
        }
    }

    /// Returns the function that created the handle.
    pub(crate) fn kind(self) -> HandleKind {
        self.kind
    }

    /// Returns whether the loop holds the handle, and so may still call its [`CallbackId`].
    pub(crate) fn is_scheduled(self) -> bool {
        self.status == Status::Scheduled
    }

    /// Returns whether the handle still has its callback, which clearing removes.
    pub(crate) fn has_callback(self) -> bool {
        self.has_callback
    }

    /// Returns whether the handle is scheduled or its callback is running.
    pub(crate) fn is_active(self) -> bool {
        matches!(self.status, Status::Scheduled | Status::Running)
    }

    /// Returns Node's `_destroyed`. An immediate is destroyed before its callback runs, and a timer afterwards.
    pub(crate) fn is_destroyed(self) -> bool {
        if self.kind.is_timer() {
            !self.is_active()
        } else {
            !self.is_scheduled()
        }
    }

    /// Returns the result of `hasRef()`. A timer keeps its flag after it is destroyed, and an immediate does not.
    pub(crate) fn has_ref(self) -> bool {
        self.is_referenced && (self.kind.is_timer() || self.is_scheduled())
    }

    /// Records that the loop has called the handle, and returns whether the guest must run the callback.
    /// In either case the guest then calls [`finish_callback`](Self::finish_callback), even after a throw.
    #[inline]
    pub(crate) fn start_callback(&mut self) -> bool {
        if self.kind != HandleKind::Interval {
            self.status = Status::Running;
        }
        self.has_callback
    }

    /// Records that the callback has ended. A handle that its callback refreshed or cleared keeps that status.
    #[inline]
    pub(crate) fn finish_callback(&mut self) {
        if self.status == Status::Running {
            self.status = Status::Fired;
        }
    }

    /// Applies `clearTimeout`, `clearInterval`, `clearImmediate` or `cancelAnimationFrame`, called at `span`.
    ///
    /// A timeout that has already fired only loses its callback. `refresh` still schedules it, it then keeps the loop
    /// alive, and a second `clearTimeout` has no effect.
    #[must_use]
    pub(crate) fn clear(&mut self, handle: Handle, span: Span) -> Option<Request> {
        let had_callback = std::mem::replace(&mut self.has_callback, false);
        if !had_callback || !self.is_active() {
            return None;
        }

        let was_scheduled = self.is_scheduled();
        self.status = Status::Cancelled;
        if !was_scheduled {
            return None;
        }
        Some(Request::Clear(handle, span))
    }

    /// Applies `timer.refresh()`, called at `origin`.
    #[must_use]
    pub(crate) fn refresh(&mut self, timer: Timer, origin: Origin) -> Option<Request> {
        if self.status == Status::Cancelled {
            return None;
        }

        self.status = Status::Scheduled;
        Some(Request::Refresh {
            timer,
            is_referenced: self.is_referenced,
            origin,
        })
    }

    /// Applies `ref()` if `is_referenced` and otherwise `unref()`, called at `span`.
    #[must_use]
    pub(crate) fn set_referenced(&mut self, handle: Handle, is_referenced: bool, span: Span) -> Option<Request> {
        let was_referenced = std::mem::replace(&mut self.is_referenced, is_referenced);
        if was_referenced == is_referenced || !self.is_scheduled() {
            return None;
        }
        Some(Request::Reference(handle, is_referenced, span))
    }
}

/// Returns the request that schedules the new `handle`, created at `origin`.
#[inline]
pub(crate) fn create_start_request(handle: Handle, origin: Origin) -> Request {
    match handle {
        Handle::Timer(timer) => Request::Timer(timer, origin),
        Handle::Immediate(callback) => Request::Immediate(callback, origin),
        Handle::Frame(callback) => Request::Frame(callback, origin),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Primitive;

    const TIMER: Timer = Timer {
        callback: CallbackId(7),
        delay: 5.0,
        repeats: false,
    };
    const HANDLE: Handle = Handle::Timer(TIMER);
    const ORIGIN: Origin = Origin {
        primitive: Primitive::Timeout,
        span: Span::NONE,
    };

    fn create_fired_timeout() -> HandleState {
        let mut state = HandleState::new(HandleKind::Timeout);
        assert!(state.start_callback());
        state.finish_callback();
        state
    }

    #[test]
    fn clearing_scheduled_timeout_cancels_it_permanently() {
        let mut state = HandleState::new(HandleKind::Timeout);
        assert_eq!(
            state.clear(HANDLE, Span::NONE),
            Some(Request::Clear(HANDLE, Span::NONE))
        );
        assert_eq!(state.clear(HANDLE, Span::NONE), None);
        assert_eq!(state.refresh(TIMER, ORIGIN), None);
        assert!(state.is_destroyed() && state.has_ref());
    }

    #[test]
    fn timeout_cleared_after_firing_is_refreshed_without_its_callback() {
        let mut state = create_fired_timeout();
        assert_eq!(state.clear(HANDLE, Span::NONE), None);
        assert!(state.refresh(TIMER, ORIGIN).is_some());
        assert!(!state.is_destroyed());

        assert_eq!(state.clear(HANDLE, Span::NONE), None);
        assert!(state.is_scheduled());
        assert!(!state.start_callback());
    }

    #[test]
    fn timeout_cleared_by_its_callback_cannot_be_refreshed() {
        let mut state = HandleState::new(HandleKind::Timeout);
        state.start_callback();
        assert!(!state.is_destroyed());
        assert_eq!(state.clear(HANDLE, Span::NONE), None);
        assert_eq!(state.refresh(TIMER, ORIGIN), None);
    }

    #[test]
    fn timeout_refreshed_by_its_callback_stays_scheduled() {
        let mut state = HandleState::new(HandleKind::Timeout);
        state.start_callback();
        assert!(state.refresh(TIMER, ORIGIN).is_some());
        state.finish_callback();
        assert!(state.is_scheduled());
    }

    #[test]
    fn interval_is_scheduled_during_its_callback() {
        let mut state = HandleState::new(HandleKind::Interval);
        state.start_callback();
        assert!(state.clear(HANDLE, Span::NONE).is_some());
    }

    #[test]
    fn unref_after_firing_applies_to_next_refresh() {
        let mut state = create_fired_timeout();
        assert_eq!(state.set_referenced(HANDLE, false, Span::NONE), None);
        let expected = Request::Refresh {
            timer: TIMER,
            is_referenced: false,
            origin: ORIGIN,
        };
        assert_eq!(state.refresh(TIMER, ORIGIN), Some(expected));
    }

    #[test]
    fn only_a_change_of_reference_sends_a_request() {
        let mut state = HandleState::new(HandleKind::Timeout);
        assert_eq!(state.set_referenced(HANDLE, true, Span::NONE), None);
        assert!(state.set_referenced(HANDLE, false, Span::NONE).is_some());
    }

    #[test]
    fn immediate_is_destroyed_and_unreferenced_during_its_callback() {
        let mut state = HandleState::new(HandleKind::Immediate);
        assert!(state.has_ref());
        state.start_callback();
        assert!(state.is_destroyed() && !state.has_ref());
    }
}
