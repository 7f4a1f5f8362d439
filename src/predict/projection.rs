//! Projects a priced zone onto the variables that the loop still refers to, and keeps the minimum slip of each schedule.

use smallvec::SmallVec;

use super::clock::SymbolicClock;
use super::witness::{EliminatedVariable, RelativeBounds};
use super::zone::{ClockVariable, Constraint, UNBOUNDED};
use crate::base::cost;

/// With at most this many live variables, each gets a row, so that more states have equal keys.
const MAX_DENSE_VARIABLE_COUNT: usize = 24;

/// A bound on an eliminated variable: the variable of `row` plus `offset_ms`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct CandidateBound {
    row: usize,
    offset_ms: i64,
}

impl SymbolicClock {
    /// Eliminates every variable that is not in `live_variables`, which is sorted and includes the latest variable.
    pub(crate) fn project_onto(&mut self, live_variables: &[ClockVariable]) {
        let is_live = |variable: ClockVariable| live_variables.binary_search(&variable).is_ok();
        let mut dead_variables: SmallVec<[ClockVariable; 16]> = self
            .state
            .zone
            .variables()
            .iter()
            .copied()
            .filter(|variable| !is_live(*variable))
            .collect();
        self.insert_required_rows(live_variables, &dead_variables);

        let zone = &self.state.zone;
        self.step_count += (zone.bound_count() * (1 + dead_variables.len())) as u64 / cost::SCANNED_BOUNDS_PER_STEP;
        let mut remaining_variables: SmallVec<[ClockVariable; 24]> = zone.variables().into();
        while !dead_variables.is_empty() {
            // Variables with no cost go first, so that no coefficient is moved to one of them.
            let costless_index = dead_variables
                .iter()
                .position(|variable| self.get_coefficient(*variable) == 0);
            let variable = dead_variables.remove(costless_index.unwrap_or(0));
            remaining_variables.retain(|other| *other != variable);
            self.eliminate_variable(variable, &remaining_variables);
        }
        self.state.zone.retain_variables(is_live);
    }

    /// Gives a row to each live variable that needs one to retain the constraints of `dead_variables`.
    fn insert_required_rows(&mut self, live_variables: &[ClockVariable], dead_variables: &[ClockVariable]) {
        let mut insert_rows = |variables: &[ClockVariable]| {
            for variable in variables {
                self.state.zone.get_or_insert_row(*variable);
            }
        };
        if live_variables.len() <= MAX_DENSE_VARIABLE_COUNT {
            return insert_rows(live_variables);
        }
        // The constraints of a variable pass to its two live neighbours.
        for dead_variable in dead_variables {
            let next_index = live_variables.partition_point(|variable| variable < dead_variable);
            insert_rows(&live_variables[next_index.saturating_sub(1)..live_variables.len().min(next_index + 1)]);
        }
        insert_rows(&live_variables[live_variables.len() - 1..]);
    }

    fn get_coefficient(&mut self, variable: ClockVariable) -> i32 {
        let row = self.state.zone.get_or_insert_row(variable);
        self.state.zone.get_coefficient(row)
    }

    /// Eliminates `variable` at its cost-minimal bound, and moves its coefficient to the bounding variable, which is
    /// one of `remaining_variables`.
    fn eliminate_variable(&mut self, variable: ClockVariable, remaining_variables: &[ClockVariable]) {
        let zone = &mut self.state.zone;
        let row = zone.get_or_insert_row(variable);
        let coefficient = zone.get_coefficient(row);
        if coefficient == 0 && self.witness.is_none() {
            return;
        }
        let other_rows: SmallVec<[usize; 24]> = remaining_variables
            .iter()
            .map(|other| zone.get_or_insert_row(*other))
            .collect();
        if let Some(witness) = &mut self.witness {
            let bounds = remaining_variables
                .iter()
                .zip(&other_rows)
                .map(|(other, other_row)| RelativeBounds {
                    variable: *other,
                    max_before_ms: zone.get_bound(*other_row, row),
                    max_after_ms: zone.get_bound(row, *other_row),
                });
            witness.eliminated.push(EliminatedVariable {
                variable,
                is_maximized: coefficient < 0,
                bounds: bounds.collect(),
            });
        }
        if coefficient == 0 {
            return;
        }

        // A positive coefficient makes the greatest lower bound optimal, and a negative one the least upper bound.
        let uses_lower_bound = coefficient > 0;
        let mut candidates = SmallVec::new();
        for other_row in other_rows {
            let gap_ms = if uses_lower_bound {
                zone.get_bound(other_row, row)
            } else {
                zone.get_bound(row, other_row)
            };
            if gap_ms < UNBOUNDED {
                candidates.push(CandidateBound {
                    row: other_row,
                    offset_ms: if uses_lower_bound { -gap_ms } else { gap_ms },
                });
            }
        }
        if let Some(bound) = self.choose_tightest_bound(candidates, uses_lower_bound) {
            let zone = &mut self.state.zone;
            zone.add_to_coefficient(bound.row, coefficient);
            zone.add_to_coefficient(row, -coefficient);
            zone.constant_slip += i64::from(coefficient) * bound.offset_ms;
        }
    }

    /// Returns the tightest of `candidates`, and splits the zone where that differs between its schedules.
    fn choose_tightest_bound(
        &mut self,
        mut candidates: SmallVec<[CandidateBound; 24]>,
        are_lower_bounds: bool,
    ) -> Option<CandidateBound> {
        let create_tighter_constraint = |tighter: CandidateBound, looser: CandidateBound| {
            let (greater, lesser) = if are_lower_bounds {
                (tighter, looser)
            } else {
                (looser, tighter)
            };
            Constraint {
                left_row: lesser.row,
                right_row: greater.row,
                bound: greater.offset_ms - lesser.offset_ms,
            }
        };
        loop {
            let mut index = 0;
            while let Some(&candidate) = candidates.get(index) {
                let is_redundant = candidates.iter().any(|other| {
                    *other != candidate && self.state.zone.implies(create_tighter_constraint(*other, candidate))
                });
                if is_redundant {
                    candidates.remove(index);
                } else {
                    index += 1;
                }
            }
            let [first, second, ..] = candidates[..] else {
                return candidates.first().copied();
            };
            self.branch_on_constraint(create_tighter_constraint(first, second));
        }
    }
}
