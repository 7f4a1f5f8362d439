//! Routes each request of a guest to its queue.

use super::sources::timers::effective_delay_ms;
use super::{
    CallbackId, DelayCause, FileRequest, GuestEvent, Handle, Host, InputChoice, Instant, Origin, PoolWork, Request,
    Scheduler, StepContext, Stream, Timer, Warning,
};
use crate::base::source::Span;
use crate::runtime::{Queue, WorkUnit};

/// A long text costs as much as one write for each this many of its bytes.
const BYTES_PER_WRITE: u64 = 4096;

impl<H: Host> Scheduler for StepContext<'_, H> {
    #[inline]
    fn queue_tick(&mut self, callback: CallbackId, origin: Origin) {
        self.notify_queued(callback, origin);
        // Node drops ticks once the process is exiting.
        if self.state.process.is_exiting {
            return;
        }
        match self.state.profile.misconception {
            None => self.state.sources.ticks.push(callback),
            Some(model) => self.queue_with_misconception(model, Queue::Ticks, callback),
        }
    }

    #[inline]
    fn queue_microtask(&mut self, callback: CallbackId, origin: Origin) {
        self.notify_queued(callback, origin);
        match self.state.profile.misconception {
            None => self.state.sources.microtasks.push(callback),
            Some(model) => self.queue_with_misconception(model, Queue::Microtasks, callback),
        }
    }

    fn send_request(&mut self, request: Request) {
        self.count_request();
        let misconception = self.state.profile.misconception;
        if !misconception.is_some_and(|model| self.intercept_request(model, &request)) {
            self.route_request(request);
        }
        self.detect_race();
    }

    fn print(&mut self, stream: Stream, text: &str, span: Span) {
        self.notify_observer(|observer| observer.print(stream, text, span));
        self.host.print(stream, text, span);
        self.apply_first_print_delay(stream);
        self.perform_work(WorkUnit::Write, 1 + text.len() as u64 / BYTES_PER_WRITE);
    }

    fn read_clock(&mut self) -> u64 {
        self.state.may_race = true;
        self.state.reads_clock = true;
        self.state.work.is_measured = true;
        self.host.read_wall_clock() + self.state.date_skew.offset_ms()
    }

    fn peek_clock(&mut self) -> u64 {
        self.state.reads_clock = true;
        self.host.peek_wall_clock() + self.state.date_skew.offset_ms()
    }

    fn choose_input(&mut self, choice: InputChoice) -> usize {
        self.state.may_race = true;
        let option = self.host.choose_input(choice);
        self.notify_observer(|observer| observer.choose_input(choice, option));
        option
    }

    fn is_traced(&self) -> bool {
        self.host.is_observed()
    }

    fn record_event(&mut self, event: GuestEvent) {
        self.notify_observer(|observer| observer.record_guest_event(event));
    }
}

impl<H: Host> StepContext<'_, H> {
    #[inline]
    fn route_request(&mut self, request: Request) {
        match request {
            Request::Timer(timer, origin) => self.start_timer(timer, origin),
            Request::Refresh {
                timer,
                is_referenced,
                origin,
            } => self.refresh_timer(timer, is_referenced, origin),
            Request::Immediate(callback, origin) => {
                self.notify_queued(callback, origin);
                self.state.sources.immediates.push(callback);
            }
            Request::NativeImmediate(callback) => self.state.sources.native_immediates.push(callback),
            Request::Pending(callback, origin) => {
                self.notify_queued(callback, origin);
                self.state.sources.pending.push(callback);
            }
            Request::Close(callback, origin) => {
                self.notify_queued(callback, origin);
                self.state.sources.closing_handles.push(callback);
            }
            Request::File {
                callback,
                operation,
                path,
                origin,
            } => {
                self.submit_pool_job(callback, PoolWork::File(FileRequest { operation, path }), origin);
            }
            Request::Computation {
                callback,
                duration_micros,
                origin,
            } => {
                let duration = WorkUnit::MeasuredMicrosecond.estimate_duration(duration_micros);
                self.submit_pool_job(callback, PoolWork::Computation(duration), origin);
            }
            Request::PoolSize(thread_count) => self.state.sources.pool.set_thread_count(thread_count),
            Request::Frame(callback, origin) => {
                self.notify_queued(callback, origin);
                self.request_frame(callback);
            }
            Request::Message(callback, origin) => {
                self.notify_queued(callback, origin);
                self.state.sources.messages.push(callback);
            }
            Request::PageTask(callback, origin) => {
                self.notify_queued(callback, origin);
                self.state.sources.page.tasks.push(callback, ());
            }
            Request::ContinueTask(callback, origin) => {
                self.notify_queued(callback, origin);
                self.state.sources.page.continuations.push(callback, ());
            }
            Request::Clear(handle, span) => self.clear_handle(handle, span),
            Request::Reference(handle, is_referenced, span) => self.set_referenced(handle, is_referenced, span),
            Request::Busy(duration_ms) => self.host.advance_clock(duration_ms, DelayCause::Busy),
            Request::WaitForDate(duration_ms) => self.wait_for_date(duration_ms),
            Request::Work(unit, unit_count) => self.perform_work(unit, unit_count),
            Request::Rejected(promise) => self.state.sources.rejections.add_rejection(promise),
            Request::Handled(promise) => self.state.sources.rejections.mark_handled(promise),
            Request::ExitCode(code) => self.state.process.exit_code = Some(code),
            Request::ModuleRunning(is_running) => self.state.process.is_module_running = is_running,
            Request::Warning(diagnostic) => self.host.emit_warning(Warning::Guest(diagnostic)),
        }
    }

    #[inline]
    fn notify_queued(&mut self, callback: CallbackId, origin: Origin) {
        self.notify_observer(|observer| observer.queue_callback(callback, origin));
    }

    fn start_timer(&mut self, timer: Timer, origin: Origin) {
        let (delay_ms, due) = if self.state.profile.is_browser() {
            self.start_browser_timer(timer)
        } else {
            (effective_delay_ms(timer), self.start_node_timer(timer, true))
        };
        self.notify_observer(|observer| observer.start_timer(timer, origin, delay_ms, due.as_millis()));
    }

    fn refresh_timer(&mut self, timer: Timer, is_referenced: bool, origin: Origin) {
        let due = self.refresh_node_timer(timer, is_referenced);
        // A timer that was found due still runs if it is refreshed just before its callback.
        self.state.may_race = self.state.may_race || self.state.sources.timers.count() > 1;
        let delay_ms = effective_delay_ms(timer);
        self.notify_observer(|observer| observer.refresh_timer(timer, origin, delay_ms, due.as_millis()));
    }

    fn submit_pool_job(&mut self, callback: CallbackId, work: PoolWork, origin: Origin) {
        let path = match &work {
            PoolWork::File(request) => request.path.as_deref(),
            PoolWork::Computation(_) => None,
        };
        self.notify_observer(|observer| observer.submit_pool_job(callback, origin, path));
        let result = match &work {
            PoolWork::File(request) => self.host.submit_job(callback, request),
            PoolWork::Computation(_) => None,
        };
        let is_computation = matches!(work, PoolWork::Computation(_));
        let submission_time = if is_computation { Some(self.update_time()) } else { None };
        self.state
            .sources
            .pool
            .submit_job(callback, work, result, origin.span, submission_time);
    }

    fn clear_handle(&mut self, handle: Handle, span: Span) {
        self.notify_observer(|observer| observer.clear_callback(handle.callback(), span));
        let sources = &mut self.state.sources;
        match handle {
            Handle::Timer(timer) if self.state.profile.is_browser() => sources.browser_timers.remove(timer.callback),
            Handle::Timer(timer) => self.clear_node_timer(timer),
            Handle::Immediate(callback) => sources.immediates.remove(callback),
            Handle::Frame(callback) => sources.frames.remove(callback),
        }
    }

    fn set_referenced(&mut self, handle: Handle, is_referenced: bool, span: Span) {
        self.notify_observer(|observer| observer.set_referenced(handle.callback(), is_referenced, span));
        match handle {
            Handle::Timer(timer) => self.state.sources.timers.set_referenced(timer, is_referenced),
            Handle::Immediate(callback) => self.state.sources.immediates.set_referenced(callback, is_referenced),
            Handle::Frame(_) => {}
        }
    }
}
