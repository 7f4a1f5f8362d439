//! How long Node takes for work whose duration can only be estimated.
//!
//! Each estimate is a range around what Node 24 took on the machine of `docs/measurements.md`. It leaves room for a
//! machine several times faster or slower, and for the difference between cheap and costly work of one kind.

/// A duration of which only the bounds are known. Any value in the range is free of slip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DurationRange {
    pub min_ms: u32,
    /// The duration in the baseline schedule.
    pub baseline_ms: u32,
    pub max_ms: u32,
}

/// The first print, during which Node sets up the stream.
pub(crate) const FIRST_PRINT: DurationRange = DurationRange {
    min_ms: 0,
    baseline_ms: 3,
    max_ms: 15,
};

/// Estimates are applied once their maximum reaches this. A program with less work in total has exact times.
const MIN_APPLIED_ESTIMATE_MS: u64 = 4;
/// After this many units of one kind, V8 has optimized the code that performs them.
const UNOPTIMIZED_UNIT_COUNT: u64 = 2_000_000;

const NANOSECOND: u64 = 1_000;
const MICROSECOND: u64 = 1_000 * NANOSECOND;
const MILLISECOND: u64 = 1_000 * MICROSECOND;

/// A unit of work that takes time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WorkUnit {
    /// One iteration of a loop that only counts or adds.
    CountingIteration,
    /// One iteration of any other loop, or one function call.
    Operation,
    /// One byte that a built-in function copies, scans or generates.
    ProcessedByte,
    /// One callback that the loop dispatches.
    Callback,
    /// One timer, immediate or other request.
    Request,
    /// One write to a standard stream.
    Write,
    /// One microsecond of work whose duration was measured, such as loading a module or computing a hash.
    MeasuredMicrosecond,
}

/// The duration of one [`WorkUnit`], in picoseconds.
struct UnitDuration {
    min: u64,
    baseline: u64,
    max: u64,
    /// The maximum once the code is optimized.
    optimized_max: u64,
}

impl WorkUnit {
    const COUNT: usize = WorkUnit::MeasuredMicrosecond as usize + 1;

    fn duration(self) -> UnitDuration {
        let (min, baseline, max, optimized_max) = match self {
            WorkUnit::CountingIteration => (NANOSECOND / 10, NANOSECOND, 12 * NANOSECOND, 5 * NANOSECOND),
            WorkUnit::Operation => (NANOSECOND / 4, 3 * NANOSECOND, 60 * NANOSECOND, 20 * NANOSECOND),
            WorkUnit::ProcessedByte => (NANOSECOND / 20, NANOSECOND, 12 * NANOSECOND, 12 * NANOSECOND),
            WorkUnit::Callback => (5 * NANOSECOND, 50 * NANOSECOND, 500 * NANOSECOND, 500 * NANOSECOND),
            WorkUnit::Request => (30 * NANOSECOND, 300 * NANOSECOND, 3 * MICROSECOND, 3 * MICROSECOND),
            WorkUnit::Write => (MICROSECOND, 5 * MICROSECOND, 25 * MICROSECOND, 25 * MICROSECOND),
            WorkUnit::MeasuredMicrosecond => (MICROSECOND / 4, MICROSECOND, 4 * MICROSECOND, 4 * MICROSECOND),
        };
        UnitDuration {
            min,
            baseline,
            max,
            optimized_max,
        }
    }

    /// Returns the duration of `unit_count` units, however short it is.
    pub(crate) fn estimate_duration(self, unit_count: u64) -> DurationRange {
        let mut meter = WorkMeter::default();
        meter.add_work(self, unit_count);
        meter.max_picoseconds = meter.max_picoseconds.saturating_add(MILLISECOND - 1);
        meter.take_whole_milliseconds()
    }
}

/// Adds up work until it amounts to a duration that is worth applying to the clock.
#[derive(Clone, Debug, Default)]
pub(crate) struct WorkMeter {
    min_picoseconds: u64,
    baseline_picoseconds: u64,
    max_picoseconds: u64,
    /// The units of each kind so far, up to [`UNOPTIMIZED_UNIT_COUNT`].
    unoptimized_counts: [u32; WorkUnit::COUNT],
}

impl WorkMeter {
    #[inline]
    pub(crate) fn add_work(&mut self, unit: WorkUnit, unit_count: u64) {
        let duration = unit.duration();
        let previous_count = &mut self.unoptimized_counts[unit as usize];
        let unoptimized_count = unit_count.min(UNOPTIMIZED_UNIT_COUNT - u64::from(*previous_count));
        *previous_count += unoptimized_count as u32;

        let add_product = |total: &mut u64, count: u64, picoseconds: u64| {
            *total = total.saturating_add(count.saturating_mul(picoseconds));
        };
        add_product(&mut self.min_picoseconds, unit_count, duration.min);
        add_product(&mut self.baseline_picoseconds, unit_count, duration.baseline);
        add_product(&mut self.max_picoseconds, unoptimized_count, duration.max);
        add_product(
            &mut self.max_picoseconds,
            unit_count - unoptimized_count,
            duration.optimized_max,
        );
    }

    /// Removes and returns the accumulated duration, unless it is still negligible.
    #[inline]
    pub(crate) fn take_estimate(&mut self) -> Option<DurationRange> {
        if self.max_picoseconds < MIN_APPLIED_ESTIMATE_MS * MILLISECOND {
            return None;
        }
        Some(self.take_whole_milliseconds())
    }

    /// Removes the whole milliseconds. The fractions remain, so that many short estimates add up correctly.
    fn take_whole_milliseconds(&mut self) -> DurationRange {
        let take_ms = |picoseconds: &mut u64, min_ms: u32| {
            let whole_ms = u32::try_from(*picoseconds / MILLISECOND)
                .unwrap_or(u32::MAX)
                .max(min_ms);
            *picoseconds = picoseconds.saturating_sub(u64::from(whole_ms) * MILLISECOND) % MILLISECOND;
            whole_ms
        };
        let min_ms = take_ms(&mut self.min_picoseconds, 0);
        let baseline_ms = take_ms(&mut self.baseline_picoseconds, min_ms);
        let max_ms = take_ms(&mut self.max_picoseconds, baseline_ms);
        DurationRange {
            min_ms,
            baseline_ms,
            max_ms,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_program_has_no_estimate() {
        let mut meter = WorkMeter::default();
        meter.add_work(WorkUnit::Operation, 10_000);
        meter.add_work(WorkUnit::Write, 100);
        assert_eq!(meter.take_estimate(), None);
    }

    #[test]
    fn many_short_estimates_add_up_to_one_long_estimate() {
        let mut meter = WorkMeter::default();
        let mut total_baseline_ms = 0;
        for _ in 0..1000 {
            meter.add_work(WorkUnit::Write, 200);
            total_baseline_ms += meter.take_estimate().unwrap().baseline_ms;
        }
        assert_eq!(
            total_baseline_ms,
            WorkUnit::Write.estimate_duration(200_000).baseline_ms
        );
    }

    #[test]
    fn estimate_saturates_instead_of_overflowing() {
        assert_eq!(
            WorkUnit::MeasuredMicrosecond.estimate_duration(u64::MAX).max_ms,
            u32::MAX
        );
    }
}
