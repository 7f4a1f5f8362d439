//! The contract between the loop and a host, which provides a clock, a way to wait, and the thread pool.

use std::fmt::Debug;
use std::sync::Arc;

use serde::Serialize;

use super::{CallbackId, FileRequest, InputChoice, Observer, Stream, Warning};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::runtime::DurationRange;
use crate::vfs::FileOutcome;

/// A point in time on the host's clock. The loop can add to an instant, but only the host can compare two.
pub(crate) trait Instant: Copy + Debug {
    /// Returns the instant `duration_ms` later.
    fn add_ms(self, duration_ms: i64) -> Self;

    /// Returns the milliseconds since the start of the run, or `None` if the host's time is symbolic.
    fn as_millis(self) -> Option<i64>;
}

/// Whole milliseconds since the start of the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Millis(pub i64);

impl Instant for Millis {
    fn add_ms(self, duration_ms: i64) -> Millis {
        Millis(self.0 + duration_ms)
    }

    fn as_millis(self) -> Option<i64> {
        Some(self.0)
    }
}

/// Why the clock advances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum DelayCause {
    /// The loop sleeps until a timer is due.
    Sleep,
    /// The program blocks.
    Busy,
    /// Node sets up a standard stream.
    FirstPrint,
    /// An estimate for many turns that did not sleep.
    Turns,
    /// An estimate for the program's own work: computation, output, or loading a module.
    Compute,
    /// The machine falls behind.
    Slip,
    /// `Date.now()` ticks ahead of the loop's clock, which stands still. This counts as slip.
    Skew,
}

impl DelayCause {
    /// Returns whether time with this cause counts against the slack.
    pub fn is_slip(self) -> bool {
        matches!(self, DelayCause::Slip | DelayCause::Skew)
    }
}

/// How long a poll may block.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PollTimeout<T> {
    /// The poll returns at once.
    Zero,
    /// The poll may block for the time from the latest clock sample to this instant.
    Until(T),
    /// The poll blocks until a pool step completes.
    Infinite,
}

/// What ended a poll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PollOutcome {
    /// The job of this callback is the first to have completed its current step.
    Completed(CallbackId),
    /// The poll slept until its timeout.
    TimedOut,
    /// The poll did not sleep, and no step has completed.
    Empty,
}

/// A pool job that has a thread, as a poll sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunningJob {
    pub callback: CallbackId,
    /// Whether the current step is not the last, so that its completion only starts the next step.
    pub is_intermediate_step: bool,
    /// When a computation completes in the baseline schedule. `None` for a file operation, or if time is symbolic.
    pub baseline_completion_ms: Option<i64>,
}

/// The outcome of a pool job, or the reason why the program may not run it. The loop fills in the span of the error.
pub(crate) type PoolResult = Result<Arc<FileOutcome>, Box<Diagnostic>>;

/// The machine on which the loop runs: real, simulated or symbolic.
///
/// The *baseline* schedule is the one in which nothing is late and every choice is option 0.
pub(crate) trait Host {
    type Instant: Instant;

    /// Samples the loop's clock. Any amount of slip may precede the sample.
    fn sample_clock(&mut self) -> Self::Instant;

    /// Adds the time spent since the latest sample to that sample, with no slip.
    fn flush_pending_delay(&mut self);

    /// Returns whether `now` is at or past `deadline`.
    fn has_reached(&mut self, now: Self::Instant, deadline: Self::Instant) -> bool;

    /// Lets `duration_ms` pass while code runs.
    fn advance_clock(&mut self, duration_ms: u32, cause: DelayCause);

    /// Lets any duration of `range` pass while code runs. None of them is slip.
    fn advance_clock_by_range(&mut self, range: DurationRange, cause: DelayCause);

    /// Returns the milliseconds since the start of the run, for a program that may branch on the value.
    fn read_wall_clock(&mut self) -> u64;

    /// Returns the milliseconds since the start of the run, for a program that only prints the value.
    fn peek_wall_clock(&mut self) -> u64 {
        self.read_wall_clock()
    }

    /// Starts the first step of the file job of `callback`. Returns the result if the host already has it.
    fn submit_job(&mut self, callback: CallbackId, request: &FileRequest) -> Option<PoolResult>;

    /// Starts a further step of the file job of `callback`.
    fn submit_next_step(&mut self, _callback: CallbackId) {}

    /// Returns the result that [`Host::submit_job`] did not have, once the first step has completed.
    fn take_job_result(&mut self, _callback: CallbackId) -> Option<PoolResult> {
        None
    }

    /// Waits up to `timeout` for one of `running_jobs`, which are in submission order, to complete its current step.
    fn poll(&mut self, timeout: PollTimeout<Self::Instant>, running_jobs: &[RunningJob]) -> PollOutcome;

    /// Returns the next of `running_jobs` that the latest poll found complete, or `None` to end the poll phase.
    fn take_next_completion(&mut self, running_jobs: &[RunningJob]) -> Option<CallbackId>;

    /// Makes a choice that the runtime is free to make, and returns an index below `option_count`.
    fn choose_option(&mut self, option_count: usize) -> usize;

    /// Returns the index of the option that an input of the program takes.
    fn choose_input(&mut self, choice: InputChoice) -> usize;

    /// Sleeps until any instant from `earliest` to `latest`, or not at all if that has passed. None of it is slip.
    ///
    /// The baseline schedule wakes as near to `baseline_ms` as it can, or at `latest` if that is `None`.
    fn idle_until(&mut self, earliest: Self::Instant, latest: Self::Instant, baseline_ms: Option<i64>);

    /// Writes `text`, which the call at `span` printed, to `stream`.
    fn print(&mut self, stream: Stream, text: &str, span: Span);

    /// Reports something that the result depends on.
    fn emit_warning(&mut self, warning: Warning);

    /// Returns whether [`Host::observer`] returns an observer.
    fn is_observed(&self) -> bool;

    /// Returns the observer that records this run, if there is one.
    fn observer(&mut self) -> Option<&mut dyn Observer>;
}
