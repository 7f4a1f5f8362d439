//! What the engine tells the event loop, in the order in which it happened.

use super::{Engine, JsResult, SCHEDULER};
use crate::base::cost;
use crate::base::diagnostic::Diagnostic;
use crate::event_loop::{GuestEvent, Request, Scheduler, Stream};
use crate::javascript::compile::SiteKind;
use crate::semantics::random::RandomUse;

impl Engine {
    /// Reports the promise jobs that QuickJS has queued and the functions that have been left since the last call.
    #[inline]
    pub(crate) fn flush_events(&self) {
        self.report_new_jobs();
        if self.is_traced {
            self.report_left_frames();
        }
    }

    /// Calls `send` with the loop, after [`Engine::flush_events`].
    pub(super) fn with_scheduler<T>(&self, send: impl FnOnce(&mut dyn Scheduler) -> T) -> T {
        self.flush_events();
        self.with_scheduler_unflushed(send)
    }

    /// Calls `send` with the loop, which first learns of any time that a busy-wait has taken.
    pub(super) fn with_scheduler_unflushed<T>(&self, send: impl FnOnce(&mut dyn Scheduler) -> T) -> T {
        SCHEDULER.with(|scheduler| {
            self.clock.flush_pending_delay(scheduler);
            send(scheduler)
        })
    }

    /// Reports everything that is left at the end of a call.
    pub(super) fn finish_call(&self) {
        self.flush_work();
        self.with_scheduler(|_| ());
        self.finish_footprint();
        self.leave_all_frames();
    }

    pub(crate) fn send_request(&self, request: Request) {
        self.flush_work();
        self.clock.invalidate_sample();
        self.with_scheduler(|scheduler| scheduler.send_request(request));
    }

    /// `Math.random()`
    pub(crate) fn draw_random_number(&self) -> f64 {
        let random_use = match self.get_current_site().map(|site| site.kind) {
            Some(SiteKind::Call { random_use, .. }) => random_use,
            _ => RandomUse::Unknown,
        };
        let span = self.get_call_span();
        self.with_scheduler(|scheduler| self.random.borrow_mut().draw_number(random_use, span, scheduler))
    }

    /// Adds `event` to the trace, if the run is traced.
    pub(crate) fn record_event(&self, event: GuestEvent) {
        if self.is_traced {
            self.with_scheduler(|scheduler| scheduler.record_event(event));
        }
    }

    /// Writes `text` to `stream`, on behalf of the call in progress.
    pub(crate) fn print(&self, stream: Stream, text: &str) -> JsResult<()> {
        self.consume_steps(cost::JS_PRINT + text.len() as u64)?;
        let span = self.get_call_span();
        self.flush_work();
        self.clock.invalidate_sample();
        self.with_scheduler(|scheduler| scheduler.print(stream, text, span));
        Ok(())
    }

    /// Attaches `warning` to the result, unless it already has one with the same message.
    pub(crate) fn emit_warning(&self, warning: Diagnostic) {
        /// More than a result shows.
        const MAX_WARNING_COUNT: usize = 100;
        let mut messages = self.warnings.borrow_mut();
        if messages.len() < MAX_WARNING_COUNT && !messages.contains(&warning.message) {
            messages.push(warning.message.clone());
            self.send_request(Request::Warning(warning.into()));
        }
    }
}
