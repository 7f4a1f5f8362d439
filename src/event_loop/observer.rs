//! The contract between the loop and whatever records a run.

use super::{CallbackId, DelayCause, FatalError, GuestEvent, InputChoice, Origin, PromiseId, Stream, Timer};
use crate::base::source::Span;
use crate::runtime::Phase;

/// Receives each event of a run as it happens. An observer cannot influence the run.
///
/// A `due_ms` parameter is `None` if the host's time is symbolic.
pub(crate) trait Observer {
    /// The loop enters `phase` of iteration `turn`.
    fn enter_phase(&mut self, turn: u64, phase: Phase);

    /// The clock now reads `now_ms`, which may equal its previous value.
    fn update_clock(&mut self, now_ms: i64, cause: DelayCause);

    /// `callback`, which is neither a timer nor a pool job, joins the queue of its primitive.
    fn queue_callback(&mut self, callback: CallbackId, origin: Origin);

    /// `callback` waits for a pool job, which works on the file at `path` if that is given.
    fn submit_pool_job(&mut self, callback: CallbackId, origin: Origin, path: Option<&str>);

    /// `timer` starts with the effective delay `delay_ms`.
    fn start_timer(&mut self, timer: Timer, origin: Origin, delay_ms: u32, due_ms: Option<i64>);

    /// The program restarts a timer.
    fn refresh_timer(&mut self, timer: Timer, origin: Origin, delay_ms: u32, due_ms: Option<i64>);

    /// The runtime restarts an interval.
    fn rearm_timer(&mut self, callback: CallbackId, due_ms: Option<i64>);

    /// The call at `span` cancels `callback`.
    fn clear_callback(&mut self, callback: CallbackId, span: Span);

    /// The call at `span` sets whether `callback` keeps the loop alive.
    fn set_referenced(&mut self, callback: CallbackId, is_referenced: bool, span: Span);

    /// The top level of the program starts.
    fn start_script(&mut self);

    /// `callback` leaves its queue and starts.
    fn start_callback(&mut self, callback: CallbackId);

    /// The running call to the guest ends.
    fn end_callback(&mut self);

    /// The pool job of `callback` has completed `completed_steps` of its `total_steps`.
    fn complete_pool_step(&mut self, callback: CallbackId, completed_steps: u32, total_steps: u32);

    /// The call at `span` writes `text` to `stream`.
    fn print(&mut self, stream: Stream, text: &str, span: Span);

    /// The input `choice` takes the value with index `option`.
    fn choose_input(&mut self, choice: InputChoice, option: usize);

    /// The runtime reports that the rejected `promise` has no handler.
    fn report_unhandled_rejection(&mut self, promise: PromiseId);

    /// `error` reaches the process uncaught.
    fn report_uncaught_error(&mut self, error: &FatalError);

    /// The guest reports a call, a promise operation or a listener.
    fn record_guest_event(&mut self, event: GuestEvent);
}
