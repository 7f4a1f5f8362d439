//! Setting and running the browser's timers, as Chromium does.

use crate::event_loop::sources::browser_timers::BrowserTimer;
use crate::event_loop::{Call, Guest, Host, INTERNAL_CALLBACK, Instant, StepContext, StepResult, Timer};

/// A timer that is nested deeper than this waits at least [`CLAMPED_DELAY_MS`].
const MAX_UNCLAMPED_NESTING_LEVEL: u8 = 5;
const CLAMPED_DELAY_MS: u32 = 4;
/// A late interval skips a repetition that is less than its period, divided by this, away.
const MIN_GAP_DIVISOR: u32 = 20;
/// To wake less often, Chromium lets a timer of at least this delay wait for one that is due within [`LEEWAY_MS`].
pub(crate) const LONG_DELAY_MS: u32 = 32;
/// The time by which Chromium may defer a timer of at least [`LONG_DELAY_MS`].
pub(crate) const LEEWAY_MS: u8 = 8;

/// Returns the delay of `timer` if it is set at `nesting_level`.
fn clamp_delay_ms(timer: Timer, nesting_level: u8) -> u32 {
    // Web IDL converts the argument to a `long`, which wraps at 32 bits.
    let wrapped_delay = (timer.delay % 2f64.powi(32)) as i64 as i32;
    let min_delay_ms = if nesting_level > MAX_UNCLAMPED_NESTING_LEVEL {
        CLAMPED_DELAY_MS
    } else {
        0
    };
    (wrapped_delay.max(0) as u32).max(min_delay_ms)
}

impl<H: Host> StepContext<'_, H> {
    /// Starts `timer`, and returns its clamped delay and the instant at which it is due.
    pub(crate) fn start_browser_timer(&mut self, timer: Timer) -> (u32, H::Instant) {
        let delay_ms = clamp_delay_ms(timer, self.state.task.timer_nesting_level);
        let due = self.compute_due_time(delay_ms);
        let sequence_number = self.state.sources.browser_timers.allocate_sequence_number();
        self.insert_browser_timer(timer, delay_ms, due, sequence_number);
        (delay_ms, due)
    }

    /// Runs the first timer, which is due.
    pub(super) fn run_browser_timer(&mut self, guest: &mut dyn Guest) -> StepResult {
        let entry = self
            .state
            .sources
            .browser_timers
            .entries
            .pop_front()
            .expect("a timer was chosen");
        let callback = entry.timer.callback;
        if callback == INTERNAL_CALLBACK {
            return self.run_rejection_report(entry.sequence_number, guest);
        }
        self.state.task.timer_nesting_level = entry.nesting_level;
        self.notify_observer(|observer| observer.start_callback(callback));
        if entry.timer.repeats {
            let due = self.rearm_browser_interval(entry);
            self.notify_observer(|observer| observer.rearm_timer(callback, due.as_millis()));
            self.detect_race();
        }
        self.run_with_checkpoint(Call::Callback(callback), guest)
    }

    /// Sets an interval again, before its callback runs, and returns the instant at which it is due.
    ///
    /// The due times stay multiples of the period from the first one, however late the interval runs.
    fn rearm_browser_interval(&mut self, entry: BrowserTimer<H::Instant>) -> H::Instant {
        let now = self.compute_due_time(0);
        let next_delay_ms = clamp_delay_ms(entry.timer, entry.nesting_level);
        let (period_start, sequence_number) = if entry.delay_ms == 0 {
            (now, self.state.sources.browser_timers.allocate_sequence_number())
        } else {
            let limit = now.add_ms((entry.delay_ms / MIN_GAP_DIVISOR).into());
            (
                self.skip_missed_periods(entry.due, entry.delay_ms.into(), limit),
                entry.sequence_number,
            )
        };
        let due = period_start.add_ms(next_delay_ms.into());
        self.insert_browser_timer(entry.timer, next_delay_ms, due, sequence_number);
        due
    }

    /// Advances `start` by as many whole periods as fit up to `limit`.
    fn skip_missed_periods(&mut self, mut start: H::Instant, period_ms: i64, limit: H::Instant) -> H::Instant {
        // An exponential search passes a long stall in few comparisons.
        while self.host.has_reached(limit, start.add_ms(period_ms)) {
            let mut stride_ms = period_ms;
            while self.host.has_reached(limit, start.add_ms(2 * stride_ms)) {
                stride_ms *= 2;
            }
            start = start.add_ms(stride_ms);
        }
        start
    }

    /// Returns the instant at which a timer of `delay_ms` is due if it is set now.
    pub(super) fn compute_due_time(&mut self, delay_ms: u32) -> H::Instant {
        match self.state.task.start {
            // A timer with no delay is queued at once, so it precedes any that becomes due during the running task.
            Some(task_start) if delay_ms == 0 => task_start,
            _ => self.update_time().add_ms(delay_ms.into()),
        }
    }

    /// Inserts a timer at its sorted position.
    pub(super) fn insert_browser_timer(&mut self, timer: Timer, delay_ms: u32, due: H::Instant, sequence_number: u64) {
        let entry = BrowserTimer {
            timer,
            due,
            nesting_level: self.state.task.timer_nesting_level.saturating_add(1),
            leeway_ms: if delay_ms >= LONG_DELAY_MS { LEEWAY_MS } else { 0 },
            delay_ms,
            sequence_number,
            preceding_message_count: if delay_ms == 0 {
                Some(self.state.sources.messages.posted_count())
            } else {
                None
            },
        };
        let mut index = self.find_sorted_index(&entry);

        // A long timer that is due sooner stays ahead if its task is already queued, or in a browser with no leeway.
        let task_start = self.state.task.start;
        let entries = &mut self.state.sources.browser_timers.entries;
        while let Some(other) = entries.get_mut(index)
            && other.leeway_ms > entry.leeway_ms
            && self.host.has_reached(due, other.due)
            && (task_start.is_some_and(|start| self.host.has_reached(start, other.due))
                || self.host.choose_option(2) == 1)
        {
            other.leeway_ms = 0;
            index += 1;
        }
        entries.insert(index, entry);
    }

    /// Returns the index of `entry` in the order of due time plus leeway, and then of sequence number.
    fn find_sorted_index(&mut self, entry: &BrowserTimer<H::Instant>) -> usize {
        // The comparisons of `VecDeque::partition_point` depend on where the buffer wraps, but a replay must send the
        // same comparisons to the host.
        let entries = &self.state.sources.browser_timers.entries;
        let mut start_index = 0;
        let mut end_index = entries.len();
        while start_index < end_index {
            let middle_index = start_index.midpoint(end_index);
            let other = &entries[middle_index];
            let tie_break_ms = i64::from(other.sequence_number < entry.sequence_number);
            let offset_ms = i64::from(entry.leeway_ms) - i64::from(other.leeway_ms) + tie_break_ms;
            if self.host.has_reached(entry.due.add_ms(offset_ms), other.due.add_ms(1)) {
                start_index = middle_index + 1;
            } else {
                end_index = middle_index;
            }
        }
        start_index
    }
}
