//! The built-in functions that are wrapped before every program.

use crate::event_loop::Request;
use crate::javascript::engine::{Arguments, Engine, Extension, JsResult, Op, Value, ValueExt};

pub(super) static EXTENSION: Extension = Extension {
    name: "language/builtins",
    on_start: Some(install),
    ..Extension::EMPTY
};

const WRAPPERS: &[(&str, Op)] = &[
    ("Function.prototype.toString", get_function_text),
    ("Math.random", |engine, _| engine.to_value(engine.draw_random_number())),
    ("Array.prototype.sort", sort_array),
    ("Atomics.wait", wait),
];

fn install(engine: &Engine) -> JsResult<()> {
    engine.global().remove("InternalError")?;
    for (path, op) in WRAPPERS.iter().filter(|(path, _)| Engine::has_builtin(path)) {
        let (owner, name) = engine.resolve_global_path(path)?;
        engine.wrap_method(&owner, name, *op)?;
    }
    Ok(())
}

/// `Function.prototype.toString`, without the probes.
fn get_function_text(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let text = engine.call(&arguments.captures[0], arguments.this, &[])?.to_text()?;
    if let Some(header) = text.strip_suffix("{\n    [native code]\n}") {
        return engine.to_value(format!("{header}{{ [native code] }}"));
    }
    engine.to_value(engine.find_original_text(&text).unwrap_or(text))
}

/// `Array.prototype.sort`, whose time is reported here unless a comparator's calls account for it.
fn sort_array(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    /// The default comparison converts each element to a string, which costs as much as copying this many bytes.
    const BYTES_PER_COMPARISON: usize = 16;
    if let Some(array) = arguments.this.as_array().filter(|_| arguments.get(0).is_undefined()) {
        let length = array.len().max(1);
        engine.consume_steps(length as u64 * u64::from(length.ilog2()))?;
        engine.report_processed_bytes(length.saturating_mul(length.ilog2() as usize * BYTES_PER_COMPARISON));
    }
    engine.call(&arguments.captures[0], arguments.this, arguments.values)
}

/// `Atomics.wait(array, index, expected, timeout)`, which sleeps because no other thread can wake it.
fn wait(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let current = engine.call_method(&engine.global().get("Atomics")?, "load", arguments.values)?;
    if !current.strict_eq(arguments.get(2)) {
        return engine.to_value("not-equal");
    }
    let timeout_ms = arguments.get(3).to_number()?;
    if !timeout_ms.is_finite() || engine.profile.is_browser() {
        return Err(engine.abort_unsupported("Atomics.wait"));
    }
    engine.send_request(Request::Busy(timeout_ms.ceil() as u32));
    engine.to_value("timed-out")
}
