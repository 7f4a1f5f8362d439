//! The program's reads of the clock, and busy-waits on it.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::{Engine, JsResult, QueueKind};
use crate::base::source::Span;
use crate::event_loop::{ExternalInputs, Request, Scheduler};
use crate::javascript::compile::{ClockUse, SiteKind};
use crate::semantics::date::StartDate;

/// The time that Node takes to start, which `performance.now()` includes.
pub(crate) const STARTUP_MS: u64 = 25;

/// This many ticks or microtasks that poll the clock at one site are taken to be waiting for it.
const MIN_POLLING_CALLBACKS: u32 = 100;
const POLLING_CALLBACKS_PER_MS: u32 = 10;
/// The number of operations after which the fraction of a high-resolution time is one half.
const OPERATIONS_PER_HALF_MS: f64 = 300_000.0;

pub(super) struct Clock {
    start_date: Cell<StartDate>,
    has_read_date: Cell<bool>,
    high_resolution_read_count: Cell<u64>,
    /// The latest sample that the program may act on, in milliseconds since the run began.
    sample_ms: Cell<u64>,
    sample_state: Cell<SampleState>,
    /// The sites that have read the clock since the last callback of a phase.
    readers: RefCell<FxHashMap<Span, Reader>>,
    callback_count: Cell<u32>,
    /// Time spent in a busy-wait that the loop has not been told of, so that a long wait is one request.
    pending_delay_ms: Cell<u32>,
    is_pending_delay_by_date: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SampleState {
    /// The clock may have moved since the sample.
    Stale,
    /// The sample is good to measure from, but the search has not branched on it.
    Relative,
    Exact,
}

#[derive(Clone, Copy)]
struct Reader {
    /// The value of `callback_count` at the latest read.
    last_callback: u32,
    /// The number of callbacks that have read the clock here.
    callback_count: u32,
}

impl Clock {
    pub(crate) fn new(inputs: ExternalInputs) -> Clock {
        Clock {
            start_date: Cell::new(StartDate::new(inputs)),
            has_read_date: Cell::new(false),
            high_resolution_read_count: Cell::new(0),
            sample_ms: Cell::new(0),
            sample_state: Cell::new(SampleState::Stale),
            readers: RefCell::default(),
            callback_count: Cell::new(0),
            pending_delay_ms: Cell::new(0),
            is_pending_delay_by_date: Cell::new(false),
        }
    }

    pub(crate) fn invalidate_sample(&self) {
        self.sample_state.set(SampleState::Stale);
    }

    #[inline]
    pub(crate) fn flush_pending_delay(&self, scheduler: &mut dyn Scheduler) {
        match self.pending_delay_ms.take() {
            0 => {}
            delay_ms if self.is_pending_delay_by_date.get() => scheduler.send_request(Request::WaitForDate(delay_ms)),
            delay_ms => scheduler.send_request(Request::Busy(delay_ms)),
        }
    }

    /// Returns the time that passes before a read at `span`, or `None` if that read is not part of a wait.
    fn detect_wait(&self, span: Span, clock_use: ClockUse, is_in_new_iteration: bool) -> Option<u32> {
        let current_callback = self.callback_count.get();
        let mut readers = self.readers.borrow_mut();
        let new_reader = Reader {
            last_callback: current_callback.wrapping_sub(1),
            callback_count: 0,
        };
        let reader = readers.entry(span).or_insert(new_reader);
        if reader.last_callback == current_callback {
            return if is_in_new_iteration { Some(1) } else { None };
        }
        let earlier_count = reader.callback_count;
        *reader = Reader {
            last_callback: current_callback,
            callback_count: earlier_count + 1,
        };
        if earlier_count < MIN_POLLING_CALLBACKS || !(is_in_new_iteration || clock_use == ClockUse::Polled) {
            return None;
        }
        Some(u32::from(earlier_count.is_multiple_of(POLLING_CALLBACKS_PER_MS)))
    }
}

impl Engine {
    pub(super) fn begin_clock_callback(&self, queue_kind: QueueKind) {
        self.clock.callback_count.update(|count| count.wrapping_add(1));
        if queue_kind == QueueKind::Phase {
            self.clock.invalidate_sample();
            self.clock.readers.borrow_mut().clear();
        }
    }

    /// Returns the number of callbacks that have started, which wraps around.
    pub(crate) fn callback_count(&self) -> u32 {
        self.clock.callback_count.get()
    }

    /// `Date.now()`
    pub(crate) fn read_date_ms(&self) -> JsResult<u64> {
        // All reads of a run must agree on the start date, so only the first can choose it.
        let is_first_read = !self.clock.has_read_date.replace(true);
        if is_first_read && self.may_act_on_date() {
            let span = self.get_call_span();
            let mut start_date = self.clock.start_date.get();
            self.with_scheduler(|scheduler| start_date.choose(span, scheduler));
            self.clock.start_date.set(start_date);
        }
        Ok(self.start_date_ms() + self.read_clock(true)?)
    }

    /// Returns the value of `Date.now()` at the start of the run.
    pub(crate) fn start_date_ms(&self) -> u64 {
        self.clock.start_date.get().as_millis()
    }

    fn may_act_on_date(&self) -> bool {
        matches!(self.find_clock_use(), ClockUse::Exact | ClockUse::Polled)
            || self.code.get_entry().get_instrumented(self.is_traced).depends_on_date
    }

    /// `performance.now()`. Its fraction grows with each read and with the program's work, and never reaches 1.
    pub(crate) fn read_uptime_ms(&self) -> JsResult<f64> {
        /// A read itself takes about a microsecond.
        const OPERATIONS_PER_READ: u64 = 300;
        let whole_ms = STARTUP_MS + self.read_clock(false)?;
        self.clock.high_resolution_read_count.update(|count| count + 1);
        let read_operation_count = self.clock.high_resolution_read_count.get() * OPERATIONS_PER_READ;
        let operation_count = self.count_operations().saturating_add(read_operation_count) as f64;
        Ok(whole_ms as f64 + operation_count / (operation_count + OPERATIONS_PER_HALF_MS))
    }

    fn find_clock_use(&self) -> ClockUse {
        match self.get_current_site().map(|site| site.kind) {
            Some(SiteKind::Call { clock_use, .. }) => clock_use,
            _ => ClockUse::Exact,
        }
    }

    /// Returns the milliseconds since the run began, for a sample that is only printed.
    pub(crate) fn peek_clock(&self) -> u64 {
        self.flush_work();
        self.with_scheduler(|scheduler| scheduler.peek_clock())
    }

    /// Returns the milliseconds since the run began, for the call in progress.
    fn read_clock(&self, is_date: bool) -> JsResult<u64> {
        let clock_use = self.find_clock_use();
        if clock_use == ClockUse::Printed {
            return Ok(self.peek_clock());
        }
        self.flush_work();
        self.flush_events();
        let is_in_new_iteration = self.sites.probe_object.get::<_, i32>("w")? != 0;
        self.sites.probe_object.set("w", 0)?;

        let clock = &self.clock;
        if let Some(delay_ms) = clock.detect_wait(self.get_call_span(), clock_use, is_in_new_iteration) {
            clock
                .pending_delay_ms
                .update(|pending_ms| pending_ms.saturating_add(delay_ms));
            clock.is_pending_delay_by_date.set(is_date);
            clock.sample_ms.update(|sample_ms| sample_ms + u64::from(delay_ms));
            return Ok(clock.sample_ms.get());
        }
        match (clock.sample_state.get(), clock_use) {
            (SampleState::Exact, _) | (SampleState::Relative, ClockUse::Relative) => {}
            (SampleState::Stale, ClockUse::Relative) => {
                clock.sample_ms.set(self.peek_clock());
                clock.sample_state.set(SampleState::Relative);
            }
            _ => {
                clock
                    .sample_ms
                    .set(self.with_scheduler(|scheduler| scheduler.read_clock()));
                clock.sample_state.set(SampleState::Exact);
            }
        }
        Ok(clock.sample_ms.get())
    }
}
