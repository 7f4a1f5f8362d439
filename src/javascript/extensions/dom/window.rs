//! The window as a target of events, and the message tasks behind `postMessage`.

use std::rc::Rc;

use crate::base::cost;
use crate::event_loop::{Origin, Request, Stream};
use crate::javascript::engine::{
    Arguments, Attributes, Engine, Exports, Extension, JsResult, ObjectExt, Op, Value, ValueExt, include_script,
};
use crate::runtime::Primitive;

pub(super) static EXTENSION: Extension = Extension {
    name: "dom/window",
    exports: Exports::Script {
        bytecode: include_script!("dom/window"),
        ops: OPS,
    },
    globals: &[
        "addEventListener",
        "removeEventListener",
        "dispatchEvent",
        "postMessage",
        "alert",
        "MessageChannel",
    ],
    on_start: Some(install),
    ..Extension::EMPTY
};

const OPS: &[(&str, Op)] = &[
    ("createMessagePoster", |engine, _| {
        engine.create_closure(
            queue_message_task,
            &[],
            Some(Rc::new(engine.get_origin(Primitive::PostMessage))),
        )
    }),
    ("runAfterMicrotasks", run_after_microtasks),
    ("printLine", |engine, arguments| {
        engine.print(Stream::Stdout, &(arguments.get(0).to_text()? + "\n"))?;
        Ok(engine.undefined())
    }),
];

/// The script defines these as accessors of the window.
const EVENT_HANDLERS: &[&str] = &[
    "onmessage",
    "onerror",
    "onunhandledrejection",
    "onrejectionhandled",
    "onload",
    "onpageshow",
    "onclick",
];

fn install(engine: &Engine) -> JsResult<()> {
    let window = engine.global();
    window.define_property("window", window.clone())?;
    window.define_property("self", window.clone())?;
    for name in EVENT_HANDLERS {
        let accessor = engine.create_closure(access_event_handler, &[engine.to_value(*name)?], None)?;
        window.define_accessor(*name, &accessor, &accessor, Attributes::Enumerable)?;
    }
    Ok(())
}

/// Loads the script, which replaces this accessor, and repeats the read or the assignment.
fn access_event_handler(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    engine.load_extension(&EXTENSION)?;
    let name = arguments.captures[0].clone();
    match arguments.values.first() {
        Some(handler) => engine.global().set(name, handler.clone()).map(|()| engine.undefined()),
        None => engine.global().get(name),
    }
}

/// Queues its argument as a message task of the `postMessage` call that is in its data.
fn queue_message_task(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let origin: Origin = *arguments.data();
    let deliver = arguments.get(0).clone();
    engine.consume_steps(cost::JS_CREATE_HANDLE)?;
    let callback = engine.create_callback_id();
    engine.register_callback(callback, origin.span, move |engine, _| {
        super::page::begin_later_task(engine);
        engine.call(&deliver, &engine.undefined(), &[]).map(drop)
    });
    engine.send_request(Request::Message(callback, origin));
    Ok(engine.undefined())
}

/// `runAfterMicrotasks(callback)`, which continues the running task after a microtask checkpoint.
fn run_after_microtasks(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let function = arguments.get(0).clone();
    if !engine.has_pending_microtasks() {
        return engine.call(&function, &engine.undefined(), &[]);
    }
    let origin = Origin {
        primitive: Primitive::Continuation,
        span: engine.get_running_span(),
    };
    let callback = engine.create_callback_id();
    engine.register_callback(callback, origin.span, move |engine, _| {
        engine.call(&function, &engine.undefined(), &[]).map(drop)
    });
    engine.send_request(Request::ContinueTask(callback, origin));
    Ok(engine.undefined())
}
