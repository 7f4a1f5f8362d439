//! How time passes for the loop: clock samples, estimated costs, the first print and the skew of `Date.now()`.

use super::{DelayCause, Host, InputChoice, InputKind, StepContext, Stream, Warning};
use crate::base::source::Span;
use crate::runtime::{DurationRange, FIRST_PRINT, WorkMeter, WorkUnit};

/// The number of turns that do not sleep which is estimated to take one millisecond.
pub(crate) const TURNS_PER_MS: u32 = 500;

/// Callbacks and requests are reported to the meter in batches of this size, which keeps their path short.
const WORK_BATCH_SIZE: u16 = 1024;

/// The speed of the machine in a run that measures its own work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum MachineSpeed {
    Baseline,
    Fastest,
    Slowest,
}

/// Turns the program's work into time. The history of callbacks determines all fields except `fixed_speed`.
#[derive(Clone, Debug, Default)]
pub(super) struct WorkEstimator {
    meter: WorkMeter,
    /// The number of callbacks and of requests so far, modulo 2¹⁶.
    callback_count: u16,
    request_count: u16,
    /// Whether the program has read a clock value that it may act on.
    pub is_measured: bool,
    /// Chosen at the first estimate after the program began to measure. Every value of a range would be another run
    /// of the guest, so the search samples the speed instead.
    pub fixed_speed: Option<MachineSpeed>,
}

/// The offset between `Date.now()` and the loop's clock.
///
/// Both count whole milliseconds, but they do not tick at the same instant. A busy-wait on `Date.now()` can therefore
/// end one millisecond early by the loop's clock, which counts as 1 ms of slip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum DateSkew {
    Synchronized,
    /// Synchronized, and a busy-wait has ended on time since the last clock sample. No timer can distinguish that
    /// wait from the next one, so the choice is not offered again until the next sample.
    SynchronizedAfterWait,
    /// `Date.now()` is one tick ahead, which is the maximum.
    Ahead,
}

impl DateSkew {
    /// Returns the milliseconds by which `Date.now()` is ahead of the loop's clock.
    pub(super) fn offset_ms(self) -> u64 {
        u64::from(self == DateSkew::Ahead)
    }
}

impl<H: Host> StepContext<'_, H> {
    /// Samples the host's clock and caches the sample, as `uv_update_time` does.
    pub(super) fn update_time(&mut self) -> H::Instant {
        let now = self.host.sample_clock();
        self.state.cached_time = Some(now);
        if self.state.date_skew == DateSkew::SynchronizedAfterWait {
            self.state.date_skew = DateSkew::Synchronized;
        }
        now
    }

    /// Returns the later of `first` and `second`.
    pub(super) fn select_later(&mut self, first: H::Instant, second: H::Instant) -> H::Instant {
        if self.host.has_reached(first, second) {
            first
        } else {
            second
        }
    }

    /// Returns the earlier of `first` and `second`.
    pub(super) fn select_earlier(&mut self, first: H::Instant, second: H::Instant) -> H::Instant {
        if self.host.has_reached(second, first) {
            first
        } else {
            second
        }
    }

    /// Counts a turn that did not sleep, and advances the clock once for each [`TURNS_PER_MS`] of them.
    ///
    /// The time is slip if `delays_other_work`, since that work could have run sooner.
    pub(super) fn count_non_blocking_turn(&mut self, delays_other_work: bool) {
        self.state.non_blocking_turn_count += 1;
        if self.state.non_blocking_turn_count.is_multiple_of(TURNS_PER_MS) {
            let cause = if delays_other_work {
                DelayCause::Slip
            } else {
                DelayCause::Turns
            };
            self.host.advance_clock(1, cause);
            self.warn_of_estimate(cause);
        }
    }

    fn warn_of_estimate(&mut self, cause: DelayCause) {
        if self.state.sources.has_timers() {
            self.host.emit_warning(Warning::Estimate(cause));
        }
    }

    #[inline]
    pub(super) fn count_callback(&mut self) {
        self.state.work.callback_count = self.state.work.callback_count.wrapping_add(1);
        if self.state.work.callback_count.is_multiple_of(WORK_BATCH_SIZE) {
            self.perform_work(WorkUnit::Callback, WORK_BATCH_SIZE.into());
        }
    }

    #[inline]
    pub(super) fn count_request(&mut self) {
        self.state.work.request_count = self.state.work.request_count.wrapping_add(1);
        if self.state.work.request_count.is_multiple_of(WORK_BATCH_SIZE) {
            self.perform_work(WorkUnit::Request, WORK_BATCH_SIZE.into());
        }
    }

    /// Accounts for `unit_count` units of work, and advances the clock once the work is no longer negligible.
    #[inline(never)]
    pub(super) fn perform_work(&mut self, unit: WorkUnit, unit_count: u64) {
        self.state.work.meter.add_work(unit, unit_count);
        let Some(range) = self.state.work.meter.take_estimate() else {
            return;
        };
        if self.state.work.is_measured {
            let duration_ms = self.select_duration_by_speed(range);
            self.host.advance_clock(duration_ms, DelayCause::Compute);
        } else {
            self.host.advance_clock_by_range(range, DelayCause::Compute);
        }
        self.warn_of_estimate(DelayCause::Compute);
    }

    fn select_duration_by_speed(&mut self, range: DurationRange) -> u32 {
        const SPEEDS: [MachineSpeed; 3] = [MachineSpeed::Baseline, MachineSpeed::Fastest, MachineSpeed::Slowest];
        let speed = self.state.work.fixed_speed.get_or_insert_with(|| {
            let choice = InputChoice {
                kind: InputKind::Speed,
                option_count: SPEEDS.len() as u8,
                is_exhaustive: false,
                span: Span::NONE,
            };
            SPEEDS[self.host.choose_input(choice)]
        });
        match speed {
            MachineSpeed::Baseline => range.baseline_ms,
            MachineSpeed::Fastest => range.min_ms,
            MachineSpeed::Slowest => range.max_ms,
        }
    }

    /// Blocks until `Date.now()` has advanced by `duration_ms`, which is at least 1.
    pub(super) fn wait_for_date(&mut self, mut duration_ms: u32) {
        if self.state.date_skew == DateSkew::Synchronized && self.state.sources.has_timers() {
            self.state.date_skew = DateSkew::SynchronizedAfterWait;
            if self.host.choose_option(2) == 1 {
                self.state.date_skew = DateSkew::Ahead;
                duration_ms -= 1;
                self.host.advance_clock(1, DelayCause::Skew);
            }
        }
        self.host.advance_clock(duration_ms, DelayCause::Busy);
    }

    /// Advances the clock if this print to `stream` is the one in which Node sets up its standard streams.
    pub(super) fn apply_first_print_delay(&mut self, stream: Stream) {
        if self.state.has_printed || self.state.profile.is_browser() {
            return;
        }
        // Whichever stream Node sets up first is the slow one. The baseline schedule counts stdout alone.
        let is_slow = match stream {
            Stream::Stdout => true,
            Stream::Stderr if self.state.has_used_stderr => false,
            Stream::Stderr => {
                self.state.has_used_stderr = true;
                self.state.sources.has_timers() && self.host.choose_option(2) == 1
            }
        };
        if is_slow {
            self.state.has_printed = true;
            self.host.advance_clock_by_range(FIRST_PRINT, DelayCause::FirstPrint);
        }
    }
}
