//! A browser's timers and animation frames, which a program knows by their ids.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use crate::base::cost;
use crate::base::source::Span;
use crate::event_loop::{CallbackId, Handle, Request};
use crate::javascript::engine::{
    Arguments, Attributes, Engine, Exports, Extension, JsResult, ObjectExt, Op, STARTUP_MS, Value, ValueExt,
};
use crate::runtime::Primitive;
use crate::semantics::handles::{HandleKind, create_start_request};

pub(super) static EXTENSION: Extension = Extension {
    name: "dom/timers",
    exports: Exports::Native(|engine| {
        let exports = engine.create_object()?;
        engine.define_methods(&exports, FUNCTIONS, Attributes::Enumerable)?;
        Ok(exports)
    }),
    globals: &[
        "setTimeout",
        "setInterval",
        "clearTimeout",
        "clearInterval",
        "requestAnimationFrame",
        "cancelAnimationFrame",
    ],
    ..Extension::EMPTY
};

const FUNCTIONS: &[(&str, Op)] = &[
    ("setTimeout", |engine, arguments| {
        set_timer(engine, arguments, HandleKind::Timeout, Primitive::Timeout)
    }),
    ("setInterval", |engine, arguments| {
        set_timer(engine, arguments, HandleKind::Interval, Primitive::Interval)
    }),
    ("clearTimeout", |engine, arguments| {
        engine.get_state::<TimerState>().timers.cancel(engine, arguments.get(0))
    }),
    ("clearInterval", |engine, arguments| {
        engine.get_state::<TimerState>().timers.cancel(engine, arguments.get(0))
    }),
    ("requestAnimationFrame", request_frame),
    ("cancelAnimationFrame", |engine, arguments| {
        engine.get_state::<TimerState>().frames.cancel(engine, arguments.get(0))
    }),
];

#[derive(Default)]
struct TimerState {
    timers: HandleTable,
    frames: HandleTable,
}

/// The scheduled handles that share one sequence of ids.
#[derive(Default)]
struct HandleTable {
    last_id: Cell<u32>,
    scheduled: RefCell<FxHashMap<u32, (CallbackId, Handle)>>,
}

impl HandleTable {
    /// Returns the new id.
    fn insert(&self, callback: CallbackId, handle: Handle) -> u32 {
        self.last_id.update(|id| id.wrapping_add(1));
        self.scheduled
            .borrow_mut()
            .insert(self.last_id.get(), (callback, handle));
        self.last_id.get()
    }

    fn remove(&self, id: u32) -> Option<(CallbackId, Handle)> {
        self.scheduled.borrow_mut().remove(&id)
    }

    fn cancel(&self, engine: &Engine, id: &Value) -> JsResult<Value> {
        if let Some((callback, handle)) = self.remove(id.to_number()? as u32) {
            engine.unregister_callback(callback);
            engine.send_request(Request::Clear(handle, engine.get_call_span()));
        }
        Ok(engine.undefined())
    }
}

#[derive(Clone)]
struct TimerTask {
    id: u32,
    callback: CallbackId,
    span: Span,
    repeats: bool,
    handler: Value,
    arguments: Vec<Value>,
}

impl TimerTask {
    fn register(self, engine: &Engine) {
        engine.register_callback(self.callback, self.span, move |engine, _| self.run(engine));
    }

    fn run(self, engine: &Engine) -> JsResult<()> {
        super::page::begin_later_task(engine);
        if self.repeats {
            self.clone().register(engine);
        } else {
            engine.get_state::<TimerState>().timers.remove(self.id);
        }
        if self.handler.is_function() {
            engine.call(&self.handler, &engine.global(), &self.arguments)?;
        }
        Ok(())
    }
}

/// `setTimeout(handler, delay, ...arguments)` or `setInterval`.
fn set_timer(engine: &Engine, arguments: Arguments, kind: HandleKind, primitive: Primitive) -> JsResult<Value> {
    let origin = engine.get_origin(primitive);
    let handler = arguments.get(0).clone();
    // A browser compiles a handler that is not a function, which does nothing for `undefined` or a number.
    if !(handler.is_function() || handler.is_nullish() || handler.is_number()) {
        return Err(engine.abort_unsupported_call("a timer whose callback is text is not modelled"));
    }
    engine.consume_steps(cost::JS_CREATE_HANDLE)?;
    let callback = engine.create_callback_id();
    let handle = kind.to_loop_handle(callback, arguments.get(1).to_number()?);
    let id = engine.get_state::<TimerState>().timers.insert(callback, handle);
    let repeats = kind == HandleKind::Interval;
    TimerTask {
        id,
        callback,
        span: origin.span,
        repeats,
        handler,
        arguments: arguments.rest(2).to_vec(),
    }
    .register(engine);
    engine.send_request(create_start_request(handle, origin));
    engine.to_value(id)
}

/// `requestAnimationFrame(callback)`
fn request_frame(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let function = engine.check_callback("callback", arguments.get(0))?;
    engine.consume_steps(cost::JS_CREATE_HANDLE)?;
    let origin = engine.get_origin(Primitive::Frame);
    let callback = engine.create_callback_id();
    let id = engine
        .get_state::<TimerState>()
        .frames
        .insert(callback, Handle::Frame(callback));
    engine.register_callback(callback, origin.span, move |engine, _| {
        super::page::begin_later_task(engine);
        engine.get_state::<TimerState>().frames.remove(id);
        // The search branches on the frame's timestamp only for a callback that declares a parameter.
        let length = function
            .as_object()
            .and_then(|function| function.get_own_value("length"));
        let takes_timestamp = length.is_some_and(|length| length.is_truthy());
        let timestamp_ms = if takes_timestamp {
            engine.read_uptime_ms()?
        } else {
            (STARTUP_MS + engine.peek_clock()) as f64
        };
        engine
            .call(&function, &engine.undefined(), &[engine.to_value(timestamp_ms)?])
            .map(drop)
    });
    engine.send_request(Request::Frame(callback, origin));
    engine.to_value(id)
}
