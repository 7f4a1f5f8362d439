//! A priced zone: a set of schedules, as a difference-bound matrix over clock variables, with a linear cost.
//!
//! The cost of a schedule is its slip. Variables are numbered in chronological order, so none is less than an earlier
//! one. That constraint is implicit: only a variable with another constraint gets a row, so a thousand timers do not
//! need a million bounds.

use pathfinding::matrix::Matrix;
use pathfinding::prelude::kuhn_munkres_min;
use smallvec::SmallVec;

/// The bound of an unconstrained difference. It exceeds any sum of real bounds, and sums of it do not overflow.
pub(crate) const UNBOUNDED: i64 = 1 << 50;

/// Identifies the unknown part of a point in time. Variable 0 is the start of the run.
pub(crate) type ClockVariable = u32;

/// The constraint `left − right ≤ bound`, on the variables of two rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint {
    pub left_row: usize,
    pub right_row: usize,
    pub bound: i64,
}

impl Constraint {
    /// Returns the constraint that holds exactly where this one does not, since time is an integer.
    pub(crate) fn negate(self) -> Constraint {
        Constraint {
            left_row: self.right_row,
            right_row: self.left_row,
            bound: -self.bound - 1,
        }
    }
}

/// A set of assignments to clock variables, each with its slip.
///
/// The slip is `constant_slip`, plus the latest variable, plus each variable times its coefficient.
#[derive(Clone, Debug)]
pub(crate) struct Zone {
    /// The variables that have a row, in increasing order.
    variables: SmallVec<[ClockVariable; 12]>,
    coefficients: SmallVec<[i32; 12]>,
    pub constant_slip: i64,
    /// The row-major matrix of upper bounds on `row − column`. It is always canonical: no bound is looser than the
    /// others imply.
    bounds: Vec<i64>,
}

impl Zone {
    /// Returns the zone that has only variable 0.
    pub(crate) fn new() -> Zone {
        Zone {
            variables: smallvec::smallvec![0],
            coefficients: smallvec::smallvec![-1],
            constant_slip: 0,
            bounds: vec![0],
        }
    }

    pub(crate) fn variables(&self) -> &[ClockVariable] {
        &self.variables
    }

    /// Returns the number of entries in the matrix.
    pub(crate) fn bound_count(&self) -> usize {
        self.bounds.len()
    }

    /// Returns the upper bound on the variable of `left_row` minus that of `right_row`.
    pub(crate) fn get_bound(&self, left_row: usize, right_row: usize) -> i64 {
        self.bounds[left_row * self.variables.len() + right_row]
    }

    pub(crate) fn get_coefficient(&self, row: usize) -> i32 {
        self.coefficients[row]
    }

    pub(crate) fn add_to_coefficient(&mut self, row: usize, increment: i32) {
        self.coefficients[row] += increment;
    }

    /// Returns the row of `variable`, and inserts one if it has none. An insertion shifts the later rows.
    pub(crate) fn get_or_insert_row(&mut self, variable: ClockVariable) -> usize {
        match self.variables.binary_search(&variable) {
            Ok(row) => row,
            Err(row) => {
                self.insert_row(row, variable);
                row
            }
        }
    }

    /// Inserts `variable` at `new_row`, constrained only to lie between its neighbours.
    fn insert_row(&mut self, new_row: usize, variable: ClockVariable) {
        let old_count = self.variables.len();
        let mut bounds = Vec::with_capacity((old_count + 1) * (old_count + 1));
        for row in 0..=old_count {
            // The new variable inherits the upper bounds of its successor, and the lower bounds of its predecessor.
            let source_row = if row > new_row { row - 1 } else { row };
            let row_start = bounds.len();
            match self.bounds.get(source_row * old_count..(source_row + 1) * old_count) {
                Some(source_bounds) => {
                    let (before, after) = source_bounds.split_at(new_row);
                    bounds.extend_from_slice(before);
                    bounds.push(before.last().copied().unwrap_or(UNBOUNDED));
                    bounds.extend_from_slice(after);
                }
                None => bounds.resize(row_start + old_count + 1, UNBOUNDED),
            }
            bounds[row_start + row] = 0;
        }
        self.bounds = bounds;
        self.variables.insert(new_row, variable);
        self.coefficients.insert(new_row, 0);
    }

    /// Returns whether every schedule of the zone satisfies `constraint`.
    pub(crate) fn implies(&self, constraint: Constraint) -> bool {
        self.get_bound(constraint.left_row, constraint.right_row) <= constraint.bound
    }

    /// Intersects the zone with `constraint`, whose negation it must not imply.
    pub(crate) fn add_constraint(&mut self, constraint: Constraint) {
        let row_count = self.variables.len();
        for row in 0..row_count {
            let bound_to_left = self.get_bound(row, constraint.left_row);
            let bound_to_right = bound_to_left + constraint.bound;
            if bound_to_left >= UNBOUNDED || bound_to_right >= self.get_bound(row, constraint.right_row) {
                continue;
            }
            for column in 0..row_count {
                let bound_from_right = self.bounds[constraint.right_row * row_count + column];
                let bound = &mut self.bounds[row * row_count + column];
                if bound_from_right < UNBOUNDED {
                    *bound = (bound_to_right + bound_from_right).min(*bound);
                }
            }
        }
    }

    /// Projects the zone onto the variables for which `is_live` holds. The others must have a coefficient of 0.
    pub(crate) fn retain_variables(&mut self, is_live: impl Fn(ClockVariable) -> bool) {
        let old_count = self.variables.len();
        let live_rows: SmallVec<[usize; 16]> = (0..old_count).filter(|row| is_live(self.variables[*row])).collect();
        let new_count = live_rows.len();
        for (new_row, old_row) in live_rows.iter().enumerate() {
            self.variables[new_row] = self.variables[*old_row];
            self.coefficients[new_row] = self.coefficients[*old_row];
            for (new_column, old_column) in live_rows.iter().enumerate() {
                self.bounds[new_row * new_count + new_column] = self.bounds[old_row * old_count + old_column];
            }
        }
        self.variables.truncate(new_count);
        self.coefficients.truncate(new_count);
        self.bounds.truncate(new_count * new_count);
    }

    /// Returns the minimum slip of any schedule in the zone.
    pub(crate) fn compute_min_slip(&self) -> i64 {
        self.minimize_slip(|row, column| self.get_bound(row, column))
    }

    /// Returns the minimum slip of the schedules in the zone that satisfy `constraint`.
    pub(crate) fn compute_min_slip_under(&self, constraint: Constraint) -> i64 {
        self.minimize_slip(|row, column| {
            let bound = self.get_bound(row, column);
            match (
                self.get_bound(row, constraint.left_row),
                self.get_bound(constraint.right_row, column),
            ) {
                (UNBOUNDED, _) | (_, UNBOUNDED) => bound,
                (bound_to_left, bound_from_right) => bound.min(bound_to_left + constraint.bound + bound_from_right),
            }
        })
    }

    fn minimize_slip(&self, get_bound: impl Fn(usize, usize) -> i64) -> i64 {
        let last_row = self.variables.len() - 1;
        let coefficients = (0..=last_row).map(|row| self.coefficients[row] + i32::from(row == last_row));
        self.constant_slip + minimize_linear_cost(coefficients, get_bound)
    }

    /// Returns whether this zone contains every schedule of `other` at no more slip. Their rows must correspond.
    pub(crate) fn subsumes(&self, other: &Zone) -> bool {
        let is_superset = self
            .bounds
            .iter()
            .zip(&other.bounds)
            .all(|(bound, other_bound)| bound >= other_bound);
        if !is_superset {
            return false;
        }
        let coefficient_pairs = other.coefficients.iter().zip(&self.coefficients);
        let differences = coefficient_pairs.map(|(other_coefficient, coefficient)| other_coefficient - coefficient);
        let min_difference = minimize_linear_cost(differences, |row, column| other.get_bound(row, column));
        other.constant_slip - self.constant_slip + min_difference >= 0
    }
}

/// Returns the minimum of the sum of each variable times its coefficient. The coefficients must sum to 0.
///
/// The dual of this linear program is an assignment problem, which pairs each unit of negative coefficient with a unit
/// of positive coefficient.
fn minimize_linear_cost(coefficients: impl Iterator<Item = i32>, get_bound: impl Fn(usize, usize) -> i64) -> i64 {
    let mut negative_rows = SmallVec::<[usize; 8]>::new();
    let mut positive_rows = SmallVec::<[usize; 8]>::new();
    for (row, coefficient) in coefficients.enumerate() {
        let rows = if coefficient < 0 {
            &mut negative_rows
        } else {
            &mut positive_rows
        };
        rows.extend(std::iter::repeat_n(row, coefficient.unsigned_abs() as usize));
    }
    let get_weight = |negative_index: usize, positive_index: usize| {
        get_bound(negative_rows[negative_index], positive_rows[positive_index])
    };
    let min_assignment = match negative_rows.len() {
        0 => 0,
        1 => get_weight(0, 0),
        2 => (get_weight(0, 0) + get_weight(1, 1)).min(get_weight(0, 1) + get_weight(1, 0)),
        unit_count => {
            let weights = Matrix::from_fn(unit_count, unit_count, |(row, column)| get_weight(row, column));
            kuhn_munkres_min(&weights).0
        }
    };
    -min_assignment
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::test_support::create_proptest_config;

    const HORIZON_MS: i64 = 5;

    /// Returns a zone over variables 0 to `last_variable`, whose rows equal their numbers.
    fn create_zone(last_variable: ClockVariable) -> Zone {
        let mut zone = Zone::new();
        for variable in 1..=last_variable {
            zone.get_or_insert_row(variable);
        }
        zone
    }

    fn require_gap(zone: &mut Zone, earlier_row: usize, later_row: usize, min_gap_ms: i64) {
        zone.add_constraint(Constraint {
            left_row: earlier_row,
            right_row: later_row,
            bound: -min_gap_ms,
        });
    }

    #[test]
    fn inserted_variable_lies_between_its_neighbours() {
        let mut zone = Zone::new();
        let row = zone.get_or_insert_row(2);
        zone.add_constraint(Constraint {
            left_row: row,
            right_row: 0,
            bound: 7,
        });
        let middle_row = zone.get_or_insert_row(1);

        assert_eq!(zone.variables(), [0, 1, 2]);
        assert_eq!((zone.get_bound(middle_row, 0), zone.get_bound(0, middle_row)), (7, 0));
        assert_eq!((zone.get_bound(2, middle_row), zone.get_bound(middle_row, 2)), (7, 0));
    }

    #[test]
    fn projection_keeps_the_constraints_implied_through_a_removed_variable() {
        let mut zone = create_zone(2);
        require_gap(&mut zone, 0, 1, 2);
        require_gap(&mut zone, 1, 2, 3);
        zone.retain_variables(|variable| variable != 1);

        assert_eq!(zone.get_bound(0, 1), -5);
        assert_eq!(zone.compute_min_slip(), 5);
    }

    #[test]
    fn subsumption_needs_a_superset_at_no_more_slip() {
        let large_zone = create_zone(1);
        let mut small_zone = large_zone.clone();
        require_gap(&mut small_zone, 0, 1, 1);
        assert!(large_zone.subsumes(&small_zone));
        assert!(!small_zone.subsumes(&large_zone));

        let costlier_zone = Zone {
            constant_slip: 1,
            ..large_zone
        };
        assert!(!costlier_zone.subsumes(&small_zone));
    }

    /// Returns every nondecreasing assignment to `variable_count` variables that starts at 0 and ends by the horizon.
    fn enumerate_assignments(variable_count: usize) -> Vec<Vec<i64>> {
        let mut assignments = vec![vec![0]];
        for _ in 1..variable_count {
            let extend_assignment = |prefix: Vec<i64>| {
                (prefix[prefix.len() - 1]..=HORIZON_MS).map(move |value| [&prefix[..], &[value]].concat())
            };
            assignments = assignments.into_iter().flat_map(extend_assignment).collect();
        }
        assignments
    }

    proptest! {
        #![proptest_config(create_proptest_config(200))]

        #[test]
        fn min_slip_equals_that_of_enumeration(
            constraints in prop::collection::vec((0..6usize, 0..6usize, -3..4i64), 0..6),
            free_intervals in prop::collection::vec(0..5usize, 0..4),
        ) {
            let mut zone = create_zone(5);
            zone.add_constraint(Constraint { left_row: 5, right_row: 0, bound: HORIZON_MS });
            let mut assignments = enumerate_assignments(6);
            for (left_row, right_row, bound) in constraints {
                let constraint = Constraint { left_row, right_row, bound };
                let is_satisfied = |values: &Vec<i64>| values[left_row] - values[right_row] <= bound;
                prop_assert_eq!(zone.implies(constraint.negate()), !assignments.iter().any(is_satisfied));
                if !zone.implies(constraint.negate()) {
                    zone.add_constraint(constraint);
                    assignments.retain(is_satisfied);
                }
            }
            for start_row in &free_intervals {
                zone.add_to_coefficient(*start_row, 1);
                zone.add_to_coefficient(start_row + 1, -1);
            }

            let compute_slip = |values: &Vec<i64>| {
                values[5] - free_intervals.iter().map(|row| values[row + 1] - values[*row]).sum::<i64>()
            };
            prop_assert_eq!(Some(zone.compute_min_slip()), assignments.iter().map(compute_slip).min());
        }
    }
}
