//! `process.nextTick`

use std::cell::Cell;

use super::async_hooks::AsyncResource;
use crate::base::cost;
use crate::javascript::engine::{Arguments, Engine, JsResult, Value};
use crate::runtime::Primitive;

#[derive(Default)]
struct TickState {
    is_exiting: Cell<bool>,
}

/// Drops every later tick, as Node does once the process is exiting.
pub(super) fn stop_queueing_ticks(engine: &Engine) {
    engine.get_state::<TickState>().is_exiting.set(true);
}

/// `process.nextTick(callback, ...arguments)`
pub(super) fn next_tick(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let callback = engine.check_callback("callback", arguments.get(0))?;
    queue_tick(engine, callback, arguments.rest(1).to_vec())?;
    Ok(engine.undefined())
}

/// Queues a tick that calls `callback` with `arguments`.
pub(super) fn queue_tick(engine: &Engine, callback: Value, arguments: Vec<Value>) -> JsResult<()> {
    if engine.get_state::<TickState>().is_exiting.get() {
        return Ok(());
    }
    engine.consume_steps(cost::JS_QUEUE_CALLBACK)?;
    let origin = engine.get_origin(Primitive::Tick);
    let resource = AsyncResource::new(engine);
    resource.emit_init(engine, "TickObject", None)?;
    engine.queue_tick(origin, move |engine| {
        let result = resource.call(engine, &callback, &engine.undefined(), &arguments);
        resource.queue_destroy(engine);
        result.map(drop)
    });
    Ok(())
}
