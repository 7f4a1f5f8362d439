//! `process.emitWarning`, and the warnings that Node itself emits.

use crate::event_loop::Stream;
use crate::javascript::engine::{Arguments, Engine, Exports, Extension, JsResult, Value, ValueExt, include_script};
use crate::javascript::extensions::web::console;

pub(super) static EXTENSION: Extension = Extension {
    name: "node/warnings",
    exports: Exports::Script {
        bytecode: include_script!("node/warnings"),
        ops: &[("writeStderr", write_stderr)],
    },
    on_start: Some(|engine| {
        console::set_warning_handler(engine, |engine, message| {
            emit_process_warning(engine, "Warning", message)
        });
        Ok(())
    }),
    ..Extension::EMPTY
};

/// Calls `process.emitWarning(message, name)`.
pub(super) fn emit_process_warning(engine: &Engine, name: &str, message: &str) -> JsResult<()> {
    let arguments = [engine.to_value(message)?, engine.to_value(name)?];
    engine
        .call_method(&engine.load_extension(&EXTENSION)?, "emitWarning", &arguments)
        .map(drop)
}

/// Node's own listener of the `warning` event.
pub(super) fn print_warning(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    engine.call_method(&engine.load_extension(&EXTENSION)?, "printWarning", arguments.values)
}

/// `writeStderr(text)`
fn write_stderr(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    super::stdio::write_console_output(engine, Stream::Stderr, &arguments.get(0).to_text()?)?;
    Ok(engine.undefined())
}
