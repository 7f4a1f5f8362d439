//! Random schedules, on which a search spends the rest of its budget once it cannot finish.
//!
//! The uniform-cost search is depth first within one slip, so the orders that it finds first differ only near their end.
//! These schedules reach the others. Each one either deviates from the baseline at few points (delay bounding), or
//! gives each pool job a random priority (probabilistic concurrency testing, PCT), so that one whole chain of steps
//! overtakes another.

use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;

use crate::event_loop::{InputChoice, InputKind, RunningJob};
use crate::host::{ClockBound, Schedule, SchedulePolicy};
use crate::runtime::DurationRange;

/// The probability of a deviation at each choice, for each strategy in turn.
const DEVIATION_PROBABILITIES: [f64; 4] = [0.03, 0.1, 0.3, 1.0];

/// Makes the decisions of one run at random, and records them as a [`Schedule`].
pub(crate) struct RandomPolicy {
    pub schedule: Schedule,
    /// The number of clock samples so far.
    pub sample_count: u64,
    rng: Rng,
    deviation_probability: f64,
    /// Determines the priority of each pool job, if the run uses priorities.
    priority_seed: Option<u64>,
    /// The index of the clock sample before which each millisecond of slip occurs, in decreasing order.
    slip_sample_indices: Vec<u64>,
    varies_date: bool,
}

impl RandomPolicy {
    /// Creates the policy of run `run_index`. It spreads at most `slack_ms` of slip over `expected_sample_count` samples.
    pub(crate) fn new(run_index: u64, slack_ms: u32, expected_sample_count: u64, varies_date: bool) -> RandomPolicy {
        const MAX_SLIP_MS: u32 = 1000;
        let mut rng = Rng::with_seed(run_index);
        let slip_ms = rng.u32(..=slack_ms.min(MAX_SLIP_MS));
        let mut slip_sample_indices: Vec<u64> = (0..slip_ms).map(|_| rng.u64(..=expected_sample_count)).collect();
        // One long stall and several short ones reach different orders.
        if rng.bool()
            && let Some(&first_index) = slip_sample_indices.first()
        {
            slip_sample_indices.fill(first_index);
        }
        slip_sample_indices.sort_unstable_by(|first, second| second.cmp(first));
        RandomPolicy {
            schedule: Schedule::calm(),
            sample_count: 0,
            deviation_probability: DEVIATION_PROBABILITIES[run_index as usize % DEVIATION_PROBABILITIES.len()],
            priority_seed: if rng.bool() { Some(rng.u64(..)) } else { None },
            slip_sample_indices,
            varies_date,
            rng,
        }
    }

    fn should_deviate(&mut self) -> bool {
        self.rng.f64() < self.deviation_probability
    }

    fn record_choice(&mut self, option: usize) -> usize {
        self.schedule.choices.push(option as u8);
        option
    }

    /// Draws a duration from `range`, with extra weight on its ends and its baseline.
    fn draw_duration_ms(&mut self, range: DurationRange) -> u32 {
        match self.rng.u8(..4) {
            0 => range.min_ms,
            1 => range.max_ms,
            2 => range.baseline_ms,
            _ => self.rng.u32(range.min_ms..=range.max_ms),
        }
    }
}

impl SchedulePolicy for RandomPolicy {
    fn choose_slip_ms(&mut self, clock_ms: i64) -> i64 {
        let sample_index = self.sample_count;
        self.sample_count += 1;
        let mut slip_ms = 0;
        while self
            .slip_sample_indices
            .pop_if(|index| *index == sample_index)
            .is_some()
        {
            slip_ms += 1;
        }
        if slip_ms > 0 {
            self.schedule.clock_bounds.push(ClockBound {
                sample_index,
                min_time_ms: clock_ms + slip_ms,
            });
        }
        slip_ms
    }

    fn choose_duration_ms(&mut self, range: DurationRange) -> u32 {
        let duration_ms = self.draw_duration_ms(range);
        self.schedule.durations_ms.push(duration_ms);
        duration_ms
    }

    fn choose_option(&mut self, option_count: usize, baseline_option: usize) -> usize {
        let option = if self.should_deviate() {
            self.rng.usize(..option_count)
        } else {
            baseline_option
        };
        self.record_choice(option)
    }

    fn choose_completion(&mut self, running_jobs: &[RunningJob], option_count: usize, baseline_option: usize) -> usize {
        let Some(priority_seed) = self.priority_seed else {
            return self.choose_option(option_count, baseline_option);
        };
        let compute_priority = |index: &usize| {
            let mut hasher = DefaultHasher::new();
            (priority_seed, running_jobs.get(*index).map(|job| job.callback)).hash(&mut hasher);
            hasher.finish()
        };
        // Ending the poll has a priority too, which lets a job that has just been resubmitted run again first.
        let option = (0..option_count)
            .max_by_key(compute_priority)
            .expect("a choice has options");
        let may_skip = self
            .schedule
            .choices
            .last()
            .is_some_and(|choice| usize::from(*choice) < running_jobs.len());
        if option == running_jobs.len() && !may_skip {
            let best_job = (0..running_jobs.len()).max_by_key(compute_priority);
            return self.record_choice(best_job.unwrap_or(option));
        }
        self.record_choice(option)
    }

    fn choose_input(&mut self, choice: InputChoice) -> usize {
        let is_fixed = choice.kind == InputKind::Date && !self.varies_date;
        let option = if is_fixed {
            0
        } else {
            self.rng.usize(..usize::from(choice.option_count))
        };
        self.record_choice(option)
    }

    fn choose_idle_ms(&mut self, range: DurationRange) -> u32 {
        let duration_ms = self.draw_duration_ms(range);
        self.schedule.idle_durations_ms.push(duration_ms);
        duration_ms
    }
}
