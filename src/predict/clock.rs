//! A clock that stands for every schedule at once.
//!
//! Each sample is a new variable, and each comparison that can have either result is a choice point.

use super::choices::ChoicePoints;
use super::witness::{ExtraDuration, Witness};
use super::zone::{ClockVariable, Constraint, Zone};
use crate::base::cost;
use crate::event_loop::Instant;
use crate::runtime::DurationRange;

/// Where a program acts on the clock, up to this many consecutive values are each tried. Later ones are sampled.
const MAX_ENUMERATED_VALUE_COUNT: i64 = 32;

/// A point in time, as a clock variable plus a known offset.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SymbolicInstant {
    pub variable: ClockVariable,
    pub offset_ms: i64,
}

impl SymbolicInstant {
    /// The start of the run.
    pub(crate) const START: SymbolicInstant = SymbolicInstant {
        variable: 0,
        offset_ms: 0,
    };
}

impl Instant for SymbolicInstant {
    fn add_ms(self, duration_ms: i64) -> SymbolicInstant {
        SymbolicInstant {
            offset_ms: self.offset_ms + duration_ms,
            ..self
        }
    }

    fn as_millis(self) -> Option<i64> {
        None
    }
}

/// The part of the clock that belongs to a search state.
#[derive(Clone, Debug)]
pub(crate) struct ClockState {
    pub zone: Zone,
    /// The latest sample, or the end of the sleep after it.
    pub latest: SymbolicInstant,
    /// The time spent since `latest`. A sleep that libuv computes from its cached time precedes it.
    pub pending_ms: i64,
    /// How much more than `pending_ms` the estimated work since `latest` can have taken.
    pub pending_spread_ms: i64,
}

impl ClockState {
    pub(crate) fn new() -> ClockState {
        ClockState {
            zone: Zone::new(),
            latest: SymbolicInstant::START,
            pending_ms: 0,
            pending_spread_ms: 0,
        }
    }

    /// Returns the constraint that `now` is at or past `deadline`.
    fn create_reached_constraint(&mut self, now: SymbolicInstant, deadline: SymbolicInstant) -> Constraint {
        // An insertion shifts rows, so both must exist before either index is taken.
        self.zone.get_or_insert_row(now.variable);
        Constraint {
            left_row: self.zone.get_or_insert_row(deadline.variable),
            right_row: self.zone.get_or_insert_row(now.variable),
            bound: now.offset_ms - deadline.offset_ms,
        }
    }

    fn require_reached(&mut self, now: SymbolicInstant, deadline: SymbolicInstant) {
        let constraint = self.create_reached_constraint(now, deadline);
        self.zone.add_constraint(constraint);
    }

    /// Lets time pass as slip, until `due` or later.
    pub(crate) fn slip_until(&mut self, due: SymbolicInstant) {
        self.latest.variable += 1;
        self.require_reached(self.latest, due);
    }

    /// Lets time pass that is not slip, until `limit` at most. Returns the variable at which that interval starts.
    fn add_free_interval(&mut self, limit: SymbolicInstant) -> ClockVariable {
        let start_variable = self.latest.variable;
        let start_row = self.zone.get_or_insert_row(start_variable);
        self.zone.add_to_coefficient(start_row, 1);
        self.latest.variable += 1;
        let end_row = self.zone.get_or_insert_row(self.latest.variable);
        self.zone.add_to_coefficient(end_row, -1);
        self.require_reached(limit, self.latest);
        start_variable
    }
}

/// The clock of the symbolic host.
pub(crate) struct SymbolicClock {
    pub state: ClockState,
    pub choices: ChoicePoints,
    /// Present only while a path is replayed to solve for its schedule.
    pub witness: Option<Witness>,
    /// The steps that the search has consumed outside the guest.
    pub step_count: u64,
    /// Whether [`Self::concretize_time_ms`] has left out possible values.
    pub has_skipped_values: bool,
}

impl SymbolicClock {
    pub(crate) fn new() -> SymbolicClock {
        SymbolicClock {
            state: ClockState::new(),
            choices: ChoicePoints::default(),
            witness: None,
            step_count: 0,
            has_skipped_values: false,
        }
    }

    pub(crate) fn update_witness(&mut self, update: impl FnOnce(&mut Witness)) {
        if let Some(witness) = &mut self.witness {
            update(witness);
        }
    }

    /// Adds work that takes any duration of `range`.
    pub(crate) fn add_estimate(&mut self, range: DurationRange) {
        self.state.pending_ms += i64::from(range.min_ms);
        self.state.pending_spread_ms += i64::from(range.max_ms - range.min_ms);
        self.update_witness(|witness| witness.pending_estimates.push(range));
    }

    /// Moves the time that was spent since the latest sample into that sample.
    pub(crate) fn flush_pending_delay(&mut self) {
        let spread_ms = std::mem::take(&mut self.state.pending_spread_ms);
        if spread_ms > 0 {
            let start_variable = self.state.add_free_interval(self.state.latest.add_ms(spread_ms));
            self.update_witness(|witness| witness.close_estimates(ExtraDuration::IntervalFrom(start_variable)));
        }
        self.state.latest.offset_ms += std::mem::take(&mut self.state.pending_ms);
    }

    /// Returns a new sample, which any amount of slip may precede.
    pub(crate) fn take_sample(&mut self) -> SymbolicInstant {
        self.flush_pending_delay();
        self.state.latest.variable += 1;
        let sample = self.state.latest;
        self.update_witness(|witness| witness.samples.push(sample));
        sample
    }

    /// Returns whether `now` is at or past `deadline`, as a choice if the zone allows both.
    pub(crate) fn has_reached(&mut self, now: SymbolicInstant, deadline: SymbolicInstant) -> bool {
        // Variables are in chronological order, which decides most comparisons without the zone.
        if now.variable >= deadline.variable && now.offset_ms >= deadline.offset_ms {
            return true;
        }
        if now.variable <= deadline.variable && now.offset_ms < deadline.offset_ms {
            return false;
        }
        let constraint = self.state.create_reached_constraint(now, deadline);
        self.branch_on_constraint(constraint)
    }

    /// Returns whether `constraint` holds. If the zone allows both, chooses one side and restricts the zone to it.
    pub(crate) fn branch_on_constraint(&mut self, constraint: Constraint) -> bool {
        let zone = &mut self.state.zone;
        let bound_count = zone.bound_count() as u64;
        self.step_count += cost::ZONE_QUERY + bound_count / cost::QUERIED_BOUNDS_PER_STEP;
        if zone.implies(constraint) {
            return true;
        }
        if zone.implies(constraint.negate()) {
            return false;
        }
        self.step_count += cost::ZONE_SPLIT + bound_count / cost::SPLIT_BOUNDS_PER_STEP;
        let sides = [constraint, constraint.negate()];
        let side_index = self
            .choices
            .choose_option(sides.len(), |index| zone.compute_min_slip_under(sides[index]));
        zone.add_constraint(sides[side_index]);
        side_index == 0
    }

    /// Sleeps until `due`. Returns false if that instant had already been reached.
    pub(crate) fn sleep_until(&mut self, due: SymbolicInstant) -> bool {
        if self.has_reached(self.state.latest, due) {
            return false;
        }
        self.state.add_free_interval(due);
        self.state.require_reached(self.state.latest, due);
        true
    }

    /// Sleeps until any instant from `earliest` to `limit`.
    pub(crate) fn idle_until(&mut self, earliest: SymbolicInstant, limit: SymbolicInstant) {
        let start_variable = if self.has_reached(self.state.latest, limit) {
            None
        } else {
            Some(self.state.add_free_interval(limit))
        };
        if start_variable.is_some() {
            self.state.require_reached(self.state.latest, earliest);
        }
        self.update_witness(|witness| witness.idle_starts.push(start_variable));
    }

    /// Returns the minimum time since the start of the run. Variable 0 must not have been projected away.
    pub(crate) fn compute_min_time_ms(&mut self) -> i64 {
        let state = &mut self.state;
        let latest_row = state.zone.get_or_insert_row(state.latest.variable);
        state.latest.offset_ms + state.pending_ms - state.zone.get_bound(0, latest_row)
    }

    /// Chooses one value for the time since the start of the run, and restricts the zone to it.
    ///
    /// `current_slip` is a lower bound on the slip of the path so far.
    pub(crate) fn concretize_time_ms(&mut self, current_slip: i64) -> i64 {
        self.concretize_pending_spread(current_slip);

        // Each iteration chooses between the minimum value and all values from a stride beyond it.
        let latest_row = self.state.zone.get_or_insert_row(self.state.latest.variable);
        let create_upper_bound = |bound| Constraint {
            left_row: latest_row,
            right_row: 0,
            bound,
        };
        let initial_min_value = -self.state.zone.get_bound(0, latest_row);
        loop {
            let min_value = -self.state.zone.get_bound(0, latest_row);
            let enumerated_count = min_value - initial_min_value;
            let stride = if enumerated_count < MAX_ENUMERATED_VALUE_COUNT {
                1
            } else {
                enumerated_count
            };
            if self.branch_on_constraint(create_upper_bound(min_value + stride - 1)) {
                self.has_skipped_values |= stride > 1;
                self.state.zone.add_constraint(create_upper_bound(min_value));
                return self.compute_min_time_ms();
            }
        }
    }

    /// Chooses how much of `pending_spread_ms` the estimated work took.
    fn concretize_pending_spread(&mut self, current_slip: i64) {
        const SAMPLED_INTERVAL_COUNT: i64 = 4;
        let spread_ms = std::mem::take(&mut self.state.pending_spread_ms);
        if spread_ms == 0 {
            return;
        }
        let is_sampled = spread_ms > MAX_ENUMERATED_VALUE_COUNT;
        self.has_skipped_values |= is_sampled;
        let interval_count = if is_sampled { SAMPLED_INTERVAL_COUNT } else { spread_ms };
        let option = self
            .choices
            .choose_option(interval_count as usize + 1, |_| current_slip) as i64;
        let extra_ms = spread_ms * option / interval_count;
        self.state.pending_ms += extra_ms;
        self.update_witness(|witness| witness.close_estimates(ExtraDuration::Exact(extra_ms)));
    }
}
