//! A schedule: every decision that the machine makes in one run.

use serde::{Deserialize, Serialize};

use crate::event_loop::{InputChoice, RunningJob, Stream};
use crate::runtime::DurationRange;

/// Makes the decisions of the simulated host.
pub(crate) trait SchedulePolicy {
    /// Returns the slip before the loop's next clock sample, when the clock reads `clock_ms`.
    fn choose_slip_ms(&mut self, clock_ms: i64) -> i64;

    /// Returns a duration within `range`.
    fn choose_duration_ms(&mut self, range: DurationRange) -> u32;

    /// Returns an index below `option_count`, which is at least 2. The baseline schedule takes `baseline_option`.
    fn choose_option(&mut self, option_count: usize, baseline_option: usize) -> usize;

    /// Chooses among `running_jobs`. If `option_count` exceeds their number, the last option completes none.
    fn choose_completion(
        &mut self,
        _running_jobs: &[RunningJob],
        option_count: usize,
        baseline_option: usize,
    ) -> usize {
        self.choose_option(option_count, baseline_option)
    }

    /// Returns the option that an input of the program takes. `choice` has at least 2 options.
    fn choose_input(&mut self, choice: InputChoice) -> usize {
        self.choose_option(choice.option_count.into(), 0)
    }

    /// Returns the duration of a sleep of the runtime's choosing, within `range`.
    fn choose_idle_ms(&mut self, range: DurationRange) -> u32;

    /// Returns the milliseconds to add to the time that the program reads. The loop's own clock is unaffected.
    fn get_reading_offset(&mut self, _reading: ClockReading) -> u64 {
        0
    }
}

/// What a program does with a value of the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClockReading {
    /// It may act on the value.
    Observed,
    /// It only prints the value.
    Printed,
}

/// Every decision that the machine makes in one run: when the clock ticks, and when pool jobs complete.
///
/// A schedule is a plain value that can be replayed. Where it specifies nothing, the run follows [`Schedule::calm`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    /// The duration of each estimate that is a range, in order.
    pub(crate) durations_ms: Vec<u32>,
    /// Sorted by sample index.
    pub(crate) clock_bounds: Vec<ClockBound>,
    /// The option of each choice that has more than one.
    pub(crate) choices: Vec<u8>,
    pub(crate) idle_durations_ms: Vec<u32>,
    cursor: ReplayCursor,
}

/// A lower bound on one clock sample of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ClockBound {
    /// The number of samples that the loop takes before this one.
    pub sample_index: u64,
    pub min_time_ms: i64,
}

/// How much of a [`Schedule`] a replay has consumed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct ReplayCursor {
    sample_count: u64,
    clock_bound_index: usize,
    duration_index: usize,
    choice_index: usize,
    idle_index: usize,
}

impl Schedule {
    /// Returns the baseline schedule: the machine never falls behind, and each pool step completes by the next poll.
    pub fn calm() -> Schedule {
        Schedule::default()
    }
}

/// Returns the next of `durations_ms`, clamped to `range`, or the baseline if there is none.
fn take_next_duration(durations_ms: &[u32], index: &mut usize, range: DurationRange) -> u32 {
    let duration_ms = durations_ms.get(*index).copied().unwrap_or(range.baseline_ms);
    *index += 1;
    duration_ms.clamp(range.min_ms, range.max_ms)
}

impl SchedulePolicy for Schedule {
    fn choose_slip_ms(&mut self, clock_ms: i64) -> i64 {
        let sample_index = self.cursor.sample_count;
        self.cursor.sample_count += 1;
        match self.clock_bounds.get(self.cursor.clock_bound_index) {
            Some(bound) if bound.sample_index == sample_index => {
                self.cursor.clock_bound_index += 1;
                (bound.min_time_ms - clock_ms).max(0)
            }
            _ => 0,
        }
    }

    fn choose_duration_ms(&mut self, range: DurationRange) -> u32 {
        take_next_duration(&self.durations_ms, &mut self.cursor.duration_index, range)
    }

    fn choose_option(&mut self, option_count: usize, baseline_option: usize) -> usize {
        let choice = self.choices.get(self.cursor.choice_index);
        self.cursor.choice_index += 1;
        choice.map_or(baseline_option, |choice| usize::from(*choice).min(option_count - 1))
    }

    fn choose_idle_ms(&mut self, range: DurationRange) -> u32 {
        take_next_duration(&self.idle_durations_ms, &mut self.cursor.idle_index, range)
    }
}

/// What the machine did from one poll to the next, in terms with which a real Node can be steered.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct PollRecord {
    /// The jobs that completed a step, each as its index among the jobs that were running then, oldest first.
    #[serde(rename = "finished")]
    pub completed_indices: Vec<usize>,
    /// Whether the poll slept until a timer was due.
    #[serde(rename = "slept")]
    pub has_slept: bool,
    pub slips: Vec<SlipRecord>,
    /// The number of clock samples since the poll after which `Date.now()` gets a tick ahead, if it does.
    #[serde(rename = "skew_after", skip_serializing_if = "Option::is_none")]
    pub skew_sample_index: Option<u32>,
    /// The stream of the slow first print, if that comes before the next poll.
    #[serde(rename = "first_print", skip_serializing_if = "Option::is_none")]
    pub first_print_stream: Option<Stream>,
}

/// One jump of the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct SlipRecord {
    /// The number of clock samples between the poll and the jump.
    #[serde(rename = "reading")]
    pub sample_index: u32,
    #[serde(rename = "ms")]
    pub duration_ms: i64,
}
