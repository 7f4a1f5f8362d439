//! Two hosts of the loop: the real one, on mio and threads, and a simulated one with a virtual clock.

#[cfg(feature = "native")]
mod real;
#[cfg(feature = "native")]
mod real_clock;
mod schedule;
mod simulated;
#[cfg(feature = "native")]
mod system_inputs;
#[cfg(feature = "native")]
mod thread_pool;

use std::sync::Arc;

#[cfg(feature = "native")]
pub(crate) use real::RealHost;
pub use schedule::Schedule;
pub(crate) use schedule::{ClockBound, ClockReading, PollRecord, SchedulePolicy, SlipRecord};
pub(crate) use simulated::SimulatedHost;

use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::event_loop::{FileRequest, Millis, PoolResult, Stream, Warning};
use crate::runtime::DurationRange;
use crate::vfs::Files;

/// Where a host sends the program's output and warnings.
pub(crate) trait Console {
    /// Writes `text`, which the call at `span` printed, to `stream`.
    fn print(&mut self, stream: Stream, text: &str, span: Span);

    /// Records something that the result depends on.
    fn emit_warning(&mut self, warning: Warning);

    /// Makes the output so far visible, since the loop is about to block.
    fn flush(&mut self) {}

    /// Returns whether the console discards any further output.
    fn is_full(&self) -> bool {
        false
    }
}

/// Performs `request` on `files`. Every host computes the result of a file job with this function.
pub(crate) fn perform_file_request(files: &Files, request: &FileRequest) -> PoolResult {
    match files.perform_operation(request.operation, request.path.as_deref()) {
        Ok(outcome) => Ok(Arc::new(outcome)),
        Err(error) => Err(Box::new(Diagnostic::error(error.code(), Span::NONE, error.to_string()))),
    }
}

/// Returns the durations that `Host::idle_until` may sleep for, if the latest clock sample was `now_ms`.
fn compute_idle_range(now_ms: i64, earliest: Millis, latest: Millis, baseline_ms: Option<i64>) -> DurationRange {
    let measure_until = |instant_ms: i64| (instant_ms - now_ms).clamp(0, u32::MAX.into()) as u32;
    let min_ms = measure_until(earliest.0);
    let max_ms = measure_until(latest.0).max(min_ms);
    DurationRange {
        min_ms,
        baseline_ms: baseline_ms.map_or(max_ms, measure_until).clamp(min_ms, max_ms),
        max_ms,
    }
}
