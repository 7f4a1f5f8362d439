//! `process.stdout` and `process.stderr`, through which `console` writes.

use std::cell::Cell;
use std::rc::Rc;

use super::{async_hooks, ticks};
use crate::event_loop::Stream;
use crate::javascript::engine::{Arguments, Engine, Exports, Extension, Function, JsResult, Object, ObjectExt, Value};
use crate::javascript::extensions::web::{console, encoding};

pub(super) static EXTENSION: Extension = Extension {
    name: "node/stdio",
    exports: Exports::Native(create_exports),
    on_start: Some(|engine| {
        console::set_writer(engine, write_console_output);
        Ok(())
    }),
    ..Extension::EMPTY
};

#[derive(Default)]
struct StdioState {
    /// Whether the tick that follows a write is queued.
    is_after_write_queued: Cell<bool>,
}

fn get_stream_name(stream: Stream) -> &'static str {
    if stream == Stream::Stdout { "stdout" } else { "stderr" }
}

fn create_exports(engine: &Engine) -> JsResult<Object> {
    let exports = engine.create_object()?;
    for (stream, file_descriptor) in [(Stream::Stdout, 1), (Stream::Stderr, 2)] {
        let object = engine.create_object()?;
        let write = Function::from_value(engine.create_closure(write_chunk, &[], Some(Rc::new(stream)))?)?;
        object.define_property("write", write.with_name("write")?)?;
        object.define_property("fd", file_descriptor)?;

        engine.match_api_surface(&object, "process.stdout")?;
        exports.define_property(get_stream_name(stream), object)?;
    }
    Ok(exports)
}

pub(super) fn write_console_output(engine: &Engine, stream: Stream, text: &str) -> JsResult<()> {
    // A program may have replaced the stream's `write`, to capture what it logs.
    match engine.get_loaded_extension(&EXTENSION) {
        Some(streams) => engine
            .call_method(
                &streams.get(get_stream_name(stream))?,
                "write",
                &[engine.to_value(text)?],
            )
            .map(drop),
        None => write_text(engine, stream, text),
    }
}

fn write_text(engine: &Engine, stream: Stream, text: &str) -> JsResult<()> {
    engine.print(stream, text)?;
    // Node follows each batch of writes with a tick of its own, which only `async_hooks` can observe.
    if async_hooks::is_loaded(engine) && !engine.get_state::<StdioState>().is_after_write_queued.replace(true) {
        ticks::queue_tick(engine, engine.create_closure(finish_writes, &[], None)?, Vec::new())?;
    }
    Ok(())
}

fn finish_writes(engine: &Engine, _: Arguments) -> JsResult<Value> {
    engine.get_state::<StdioState>().is_after_write_queued.set(false);
    Ok(engine.undefined())
}

/// Returns the bytes of `chunk` if it is a string and `encoding` names one, and otherwise `chunk` itself.
pub(super) fn encode_chunk(engine: &Engine, chunk: &Value, encoding: &Value) -> JsResult<Value> {
    if !chunk.is_string() || !encoding.is_string() {
        return Ok(chunk.clone());
    }
    let buffer_class: Object = engine.load_extension(&super::BUFFER)?.get("Buffer")?;
    engine.call_method(&buffer_class, "from", &[chunk.clone(), encoding.clone()])
}

/// `stream.write(chunk, encoding, callback)`
fn write_chunk(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let Some(text) = encoding::get_text(&encode_chunk(engine, arguments.get(0), arguments.get(1))?) else {
        let expected = "of type string or an instance of Buffer, TypedArray, or DataView";
        return Err(engine.throw_invalid_argument_type("chunk", expected, arguments.get(0)));
    };
    write_text(engine, *arguments.data(), &text)?;
    if let Some(callback) = arguments.rest(1).iter().find(|argument| argument.is_function()) {
        ticks::queue_tick(engine, callback.clone(), vec![engine.null()])?;
    }
    engine.to_value(true)
}
