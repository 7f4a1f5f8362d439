//! The reference for the search: runs a program under every schedule within its slack.

use std::collections::BTreeMap;

use super::{STEP_LIMIT, format_output};
use crate::host::SchedulePolicy;
use crate::program::Program;
use crate::run::simulate_with_policy;
use crate::runtime::DurationRange;

/// One decision of a schedule.
struct Decision {
    value: i64,
    value_count: i64,
}

/// Enumerates every sequence of decisions depth first, one sequence for each run.
#[derive(Default)]
struct ScheduleEnumerator {
    decisions: Vec<Decision>,
    next_decision_index: usize,
    remaining_slack_ms: i64,
}

impl ScheduleEnumerator {
    /// Returns the current sequence's next decision, a value below `value_count`.
    fn take_decision(&mut self, value_count: i64) -> i64 {
        if self.next_decision_index == self.decisions.len() {
            self.decisions.push(Decision { value: 0, value_count });
        }
        self.next_decision_index += 1;
        self.decisions[self.next_decision_index - 1].value
    }

    /// Moves to the next sequence. Returns false if there is none.
    fn advance_sequence(&mut self) -> bool {
        while let Some(decision) = self.decisions.pop() {
            if decision.value + 1 < decision.value_count {
                self.decisions.push(Decision {
                    value: decision.value + 1,
                    ..decision
                });
                return true;
            }
        }
        false
    }
}

impl SchedulePolicy for &mut ScheduleEnumerator {
    fn choose_slip_ms(&mut self, _: i64) -> i64 {
        let slip_ms = self.take_decision(self.remaining_slack_ms + 1);
        self.remaining_slack_ms -= slip_ms;
        slip_ms
    }

    fn choose_duration_ms(&mut self, range: DurationRange) -> u32 {
        range.min_ms + self.take_decision(i64::from(range.max_ms - range.min_ms) + 1) as u32
    }

    fn choose_option(&mut self, option_count: usize, _: usize) -> usize {
        self.take_decision(option_count as i64) as usize
    }

    fn choose_idle_ms(&mut self, range: DurationRange) -> u32 {
        self.choose_duration_ms(range)
    }
}

/// Returns the minimum slip of each output, or `None` if `program` has more than `max_run_count` schedules.
pub(crate) fn enumerate_orders(program: &Program, max_run_count: u32) -> Option<BTreeMap<String, u64>> {
    let mut enumerator = ScheduleEnumerator::default();
    let mut min_slips = BTreeMap::new();
    for _ in 0..max_run_count {
        enumerator.next_decision_index = 0;
        enumerator.remaining_slack_ms = program.slack.into();
        let result = simulate_with_policy(program, &mut enumerator, STEP_LIMIT);
        if result.slip <= program.slack.into() {
            let output = format_output(&result.lines, &result.summary.termination);
            let min_slip = min_slips.entry(output).or_insert(result.slip);
            *min_slip = result.slip.min(*min_slip);
        }
        if !enumerator.advance_sequence() {
            return Some(min_slips);
        }
    }
    None
}
