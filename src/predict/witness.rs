//! Solves the constraints of one path of the search for a concrete schedule of minimum slip.

use super::clock::SymbolicInstant;
use super::zone::{ClockVariable, UNBOUNDED};
use crate::host::{ClockBound, Schedule};
use crate::runtime::DurationRange;

/// What the symbolic clock did along one path.
#[derive(Default)]
pub(crate) struct Witness {
    /// The decisions that are already concrete.
    pub schedule: Schedule,
    pub samples: Vec<SymbolicInstant>,
    /// The estimates since the latest sample.
    pub pending_estimates: Vec<DurationRange>,
    /// The earlier estimates, grouped by the sample that followed them.
    estimate_groups: Vec<(Vec<DurationRange>, ExtraDuration)>,
    /// The variable at which each idle sleep starts, or `None` if the loop did not sleep. It ends at the next variable.
    pub idle_starts: Vec<Option<ClockVariable>>,
    /// In the order of elimination.
    pub eliminated: Vec<EliminatedVariable>,
}

/// How much a group of estimates took beyond the sum of their minimums.
#[derive(Clone, Copy)]
pub(crate) enum ExtraDuration {
    Exact(i64),
    /// The difference between this variable and the next.
    IntervalFrom(ClockVariable),
}

/// A variable that a projection removed, with what determines its value once the others have theirs.
pub(crate) struct EliminatedVariable {
    pub variable: ClockVariable,
    /// Whether its greatest possible value gives the minimum slip, rather than its least.
    pub is_maximized: bool,
    pub bounds: Vec<RelativeBounds>,
}

/// The maximum time by which an eliminated variable can precede and follow `variable`.
pub(crate) struct RelativeBounds {
    pub variable: ClockVariable,
    pub max_before_ms: i64,
    pub max_after_ms: i64,
}

impl EliminatedVariable {
    /// Returns the optimal value, given the `values` of the variables that were eliminated later.
    fn compute_value(&self, values: &[Option<i64>]) -> Option<i64> {
        let mut lower_bound: Option<i64> = None;
        let mut upper_bound: Option<i64> = None;
        for bounds in &self.bounds {
            let Some(other_value) = values[bounds.variable as usize] else {
                continue;
            };
            if bounds.max_before_ms < UNBOUNDED {
                lower_bound = lower_bound.max(Some(other_value - bounds.max_before_ms));
            }
            if bounds.max_after_ms < UNBOUNDED {
                let candidate = other_value + bounds.max_after_ms;
                upper_bound = Some(upper_bound.map_or(candidate, |bound| bound.min(candidate)));
            }
        }
        if self.is_maximized {
            upper_bound.or(lower_bound)
        } else {
            lower_bound.or(upper_bound)
        }
    }
}

impl Witness {
    /// Makes the pending estimates a group that took `extra_duration`.
    pub(crate) fn close_estimates(&mut self, extra_duration: ExtraDuration) {
        self.estimate_groups
            .push((std::mem::take(&mut self.pending_estimates), extra_duration));
    }

    /// Returns the schedule. Every variable that had a row, except `latest_variable`, must have been eliminated.
    pub(crate) fn solve(self, latest_variable: ClockVariable) -> Schedule {
        let values = self.assign_values(latest_variable);
        let measure_interval = |start: ClockVariable| values[start as usize + 1] - values[start as usize];

        let mut schedule = self.schedule;
        for (estimates, extra_duration) in &self.estimate_groups {
            let mut remaining_ms = match *extra_duration {
                ExtraDuration::Exact(extra_ms) => extra_ms,
                ExtraDuration::IntervalFrom(start) => measure_interval(start),
            };
            for range in estimates {
                let extra_ms = remaining_ms.min((range.max_ms - range.min_ms).into());
                remaining_ms -= extra_ms;
                schedule.durations_ms.push(range.min_ms + extra_ms as u32);
            }
        }
        schedule.idle_durations_ms = self
            .idle_starts
            .iter()
            .map(|start| start.map_or(0, measure_interval) as u32)
            .collect();
        for (sample_index, sample) in (0..).zip(&self.samples) {
            let min_time_ms = values[sample.variable as usize] + sample.offset_ms;
            schedule.clock_bounds.push(ClockBound {
                sample_index,
                min_time_ms,
            });
        }
        schedule.clock_bounds.dedup_by_key(|bound| bound.min_time_ms);
        schedule
    }

    /// Returns the value of each variable by back-substitution, with variable 0 at 0.
    fn assign_values(&self, latest_variable: ClockVariable) -> Vec<i64> {
        let mut values = vec![None; latest_variable as usize + 1];
        values[latest_variable as usize] = Some(0);
        for eliminated in self.eliminated.iter().rev() {
            values[eliminated.variable as usize] = eliminated.compute_value(&values);
        }

        // A variable that never had a row equals its predecessor.
        let start_value = values[0].unwrap_or(0);
        let mut previous_value = 0;
        let mut normalized_values = Vec::with_capacity(values.len());
        for value in values {
            previous_value = value.map_or(previous_value, |value| value - start_value);
            normalized_values.push(previous_value);
        }
        normalized_values
    }
}

#[cfg(test)]
mod tests {
    use super::super::choices::ChoicePath;
    use super::super::clock::SymbolicClock;
    use super::*;
    use crate::event_loop::Instant;

    /// Solves the path on which a timer of `delay_ms` is due at the next sample, with or without a first print between.
    fn solve_due_timer(delay_ms: i64, has_first_print: bool) -> Schedule {
        let mut clock = SymbolicClock::new();
        clock.witness = Some(Witness::default());
        clock.choices.restart(ChoicePath::from_slice(&[0]));
        let timer_start = clock.take_sample();
        if has_first_print {
            clock.add_estimate(crate::runtime::FIRST_PRINT);
        }
        let now = clock.take_sample();
        assert!(clock.has_reached(now, timer_start.add_ms(delay_ms)));

        clock.project_onto(&[now.variable]);
        clock.witness.take().unwrap().solve(now.variable)
    }

    fn list_clock_bounds(schedule: &Schedule) -> Vec<(u64, i64)> {
        schedule
            .clock_bounds
            .iter()
            .map(|bound| (bound.sample_index, bound.min_time_ms))
            .collect()
    }

    #[test]
    fn sample_slips_no_more_than_its_constraint_needs() {
        assert_eq!(list_clock_bounds(&solve_due_timer(4, false)), [(0, 0), (1, 4)]);
    }

    #[test]
    fn first_print_takes_its_maximum_before_any_slip() {
        let schedule = solve_due_timer(17, true);
        assert_eq!(schedule.durations_ms, [15]);
        assert_eq!(list_clock_bounds(&schedule), [(0, 0), (1, 17)]);
    }
}
