//! Reports uncaught errors and unhandled rejections to the window's listeners.

use super::window;
use crate::event_loop::Stream;
use crate::javascript::engine::{Arguments, Attributes, Engine, Exports, Extension, JsResult, Value, ValueExt};

pub(super) static EXTENSION: Extension = Extension {
    name: "dom/errors",
    exports: Exports::Native(|engine| {
        let exports = engine.create_object()?;
        engine.define_methods(
            &exports,
            &[("reportException", report_exception)],
            Attributes::Enumerable,
        )?;
        Ok(exports)
    }),
    ..Extension::EMPTY
};

/// Fires the event `event_type` at the window, and returns whether a listener cancelled it.
///
/// `arguments` are the error or the reason, and then the promise if there is one.
pub(crate) fn emit_on_window(engine: &Engine, event_type: &str, arguments: &[Value]) -> JsResult<bool> {
    let Some(window) = engine.get_loaded_extension(&window::EXTENSION) else {
        return Ok(false);
    };
    let arguments = [&[engine.to_value(event_type)?], arguments].concat();
    Ok(engine.call_method(&window, "fireErrorEvent", &arguments)?.is_truthy())
}

/// `reportException(error)`, for what a listener or an observer threw, which does not stop the others.
fn report_exception(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    if !emit_on_window(engine, "error", arguments.values)? {
        engine.print(
            Stream::Stderr,
            &format!("Uncaught {}\n", engine.format_thrown_value(arguments.get(0))),
        )?;
    }
    Ok(engine.undefined())
}
