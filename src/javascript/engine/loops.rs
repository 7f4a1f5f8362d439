//! The time that loops take, and the fast-forwarding of those that only count.

use std::cell::Cell;

use super::{Arguments, Engine, JsResult, Value};
use crate::base::cost;
use crate::event_loop::Request;
use crate::javascript::compile::{ITERATIONS_PER_PROBE, SiteKind};
use crate::runtime::WorkUnit;

/// Below this, adding many increments at once gives exactly what adding one at a time would.
const MAX_EXACT_INTEGER: f64 = (1_u64 << 52) as f64;
/// The iterations that are left to run, so that the loop ends by its own condition.
const REMAINING_ITERATIONS: f64 = 3.0;
/// Summing more iterations than this would take seconds, so it is charged in full.
const MAX_SUMMED_ITERATIONS: u64 = 1 << 31;

impl Engine {
    /// Charges `steps` to the loop whose site is the first of `arguments`.
    fn consume_loop_steps(&self, arguments: Arguments, steps: u64) -> JsResult<()> {
        self.meter.add_steps(steps);
        self.check_limits();
        let span = self.get_site_span(arguments.get(0));
        self.meter.recent_loop_span.set(span);
        self.meter.locate_abort_reason(|| span);
        self.consume_steps(0)
    }
}

/// `__$.iterate(site)`: the program's loops have begun another [`ITERATIONS_PER_PROBE`] iterations.
pub(super) fn count_iterations(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    engine.sites.probe_object.set("n", ITERATIONS_PER_PROBE)?;
    if let Some(SiteKind::Loop(body)) = engine.find_site(arguments.get(0)).map(|site| site.kind) {
        let evaluated_nodes = u64::from(body.node_count) * u64::from(ITERATIONS_PER_PROBE);
        engine.consume_loop_steps(arguments, evaluated_nodes / cost::JS_LOOP_NODES_PER_STEP)?;
        // The loop that happens to be running stands for the whole batch.
        engine.add_loop_operations(u64::from(body.count_operations()) * u64::from(ITERATIONS_PER_PROBE));
    }
    Ok(engine.undefined())
}

/// `__$.skip(site, increment, bound, testedCounter, ...variables)`: returns how many iterations can be skipped.
pub(super) fn skip_iterations(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let get_exact_number = |value: &Value| value.as_number().filter(|number| number.abs() < MAX_EXACT_INTEGER);
    let is_integer = |value: &Value| get_exact_number(value).is_some_and(|number| number.fract() == 0.0);
    let iteration_count = match [1, 2, 3].map(|index| get_exact_number(arguments.get(index))) {
        [Some(increment), Some(bound), Some(counter)] if arguments.rest(3).iter().all(is_integer) => {
            ((bound - counter) * increment - REMAINING_ITERATIONS).floor().max(0.0)
        }
        _ => 0.0,
    };
    if iteration_count > 0.0 {
        engine.consume_loop_steps(arguments, cost::JS_COMPUTE_REQUEST)?;
        engine.send_request(Request::Work(WorkUnit::CountingIteration, iteration_count as u64));
    }
    engine.to_value(iteration_count)
}

/// `__$.sum(site, total, counter, increment, iterationCount)`: returns `total` after the iterations add their counter.
pub(super) fn sum_counter(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    thread_local! {
        /// The last operands and their result. A search runs the same loop again in each replay.
        static LAST_SUM: Cell<([f64; 4], f64)> = const { Cell::new(([f64::NAN; 4], 0.0)) };
    }
    let operands = [1, 2, 3, 4].map(|index| arguments.get(index).as_number().unwrap_or(0.0));
    let [initial_total, first_counter, increment, iteration_count] = operands;
    let iteration_count = iteration_count as u64;
    let iterations_per_step = if iteration_count > MAX_SUMMED_ITERATIONS {
        1
    } else {
        cost::JS_SUMMED_ITERATIONS_PER_STEP
    };
    engine.consume_loop_steps(arguments, iteration_count / iterations_per_step)?;

    let (last_operands, mut total) = LAST_SUM.get();
    if last_operands != operands {
        // A large total is rounded in each iteration, so no formula gives it.
        total = initial_total;
        for iteration in 0..iteration_count as i64 {
            total += first_counter + increment * iteration as f64;
        }
        LAST_SUM.set((operands, total));
    }
    engine.to_value(total)
}
