//! Memoizes pure recursive functions, so that `fib(40)` is answered at once with the work that it would have been.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Arguments, Engine, JsResult, Value};

/// The first calls all run, so that the trace of a small recursion shows each of them.
const MIN_CALL_COUNT: u32 = 2000;
/// If this many results are stored, the calls evidently do not repeat, and memoization ends for the run.
const MAX_RESULT_COUNT: usize = 20_000;

/// A function, and the bits of each of its numeric arguments.
type CallKey = (Value, SmallVec<[u64; 3]>);

#[derive(Default)]
pub(super) struct Memoization {
    call_count: Cell<u32>,
    /// The result of each call, with the operations that it took.
    results: RefCell<FxHashMap<CallKey, (Value, u64)>>,
}

/// `__$.memoize(function)`: returns the function to call instead.
pub(super) fn memoize_function(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let call_count = &engine.memoization.call_count;
    if call_count.get() < MIN_CALL_COUNT {
        call_count.update(|count| count + 1);
        return Ok(arguments.get(0).clone());
    }
    engine.create_closure(call_memoized, std::slice::from_ref(arguments.get(0)), None)
}

fn call_memoized(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let function = &arguments.captures[0];
    let Some(argument_bits) = arguments.values.iter().map(encode_argument).collect() else {
        return engine.call(function, arguments.this, arguments.values);
    };
    let key = (function.clone(), argument_bits);
    let stored_result = engine.memoization.results.borrow().get(&key).cloned();
    if let Some((result, operation_count)) = stored_result {
        engine.add_read_only_operations(operation_count)?;
        return Ok(result);
    }

    let initial_operation_count = engine.count_read_only_operations();
    let result = engine.call(function, arguments.this, arguments.values)?;
    let operation_count = engine
        .count_read_only_operations()
        .saturating_sub(initial_operation_count);
    let mut results = engine.memoization.results.borrow_mut();
    results.insert(key, (result.clone(), operation_count));
    if results.len() >= MAX_RESULT_COUNT {
        engine.sites.probe_object.set("m", false)?;
    }
    Ok(result)
}

/// Returns the bits of a number. Any other value could change between calls, or have a side effect when converted.
fn encode_argument(value: &Value) -> Option<u64> {
    value.as_number().map(f64::to_bits)
}
