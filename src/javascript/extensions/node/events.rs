//! `events`, and the reporting of emitters and their listeners to the trace.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::warnings;
use crate::base::source::Span;
use crate::event_loop::GuestEvent;
use crate::javascript::engine::{Arguments, Engine, Exports, Extension, JsResult, Object, Value, include_script};
use crate::javascript::extensions::web::emitter_trace;
use crate::runtime::Feature;

pub(super) static EXTENSION: Extension = Extension {
    name: "node/events",
    exports: Exports::Script {
        bytecode: include_script!("node/events"),
        ops: &[
            ("reportNewListener", report_new_listener),
            ("reportEmit", report_emit),
            ("reportListenerCall", report_listener_call),
        ],
    },
    modules: &[("events", Some("EventEmitter"))],
    api_objects: &["EventEmitter.prototype"],
    ..Extension::EMPTY
};

pub(super) static PROMISES: Extension = Extension {
    name: "node/event-promises",
    exports: Exports::Script {
        bytecode: include_script!("node/event-promises"),
        ops: &[],
    },
    required_feature: Some(Feature::NewerLibraries),
    ..Extension::EMPTY
};

#[derive(Default)]
struct ProcessListeners {
    /// Set once `process` is initialized as an emitter.
    process: OnceCell<Value>,
    /// The call that added each listener.
    spans: RefCell<FxHashMap<Value, Span>>,
}

/// Makes `process` an `EventEmitter` with Node's own `warning` listener, unless it already is one.
///
/// This is deferred until the program uses an emitter method of `process`, because most programs use only `nextTick`.
pub(super) fn initialize_process_emitter(engine: &Engine, process: &Object) -> JsResult<()> {
    let listeners = engine.get_state::<ProcessListeners>();
    if listeners.process.get().is_none() {
        let exports = engine.load_extension(&EXTENSION)?;
        let warning_listener = engine
            .create_function("onWarning", warnings::print_warning)?
            .into_value();
        engine.call_method(
            &exports,
            "initializeProcess",
            &[process.as_value().clone(), warning_listener],
        )?;
        listeners.process.get_or_init(|| process.as_value().clone());
    }
    Ok(())
}

/// Returns `process`, if it is initialized as an emitter and so may have listeners.
pub(super) fn get_process_emitter(engine: &Engine) -> Option<Object> {
    engine
        .get_state::<ProcessListeners>()
        .process
        .get()?
        .as_object()
        .cloned()
}

/// `reportNewListener(emitter, eventName, listener)`
fn report_new_listener(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let listeners = engine.get_state::<ProcessListeners>();
    if listeners.process.get() != Some(arguments.get(0)) {
        return emitter_trace::report_subscription(engine, arguments);
    }
    let event_name = emitter_trace::format_event_name(engine, arguments.get(1))?;
    match event_name.as_str() {
        "uncaughtException" => engine.require_feature(Feature::UncaughtExceptionListeners, &event_name)?,
        // Node 10 also reports unhandled rejections as warnings.
        "warning" => engine.require_feature(Feature::NewerLibraries, &event_name)?,
        "multipleResolves" => {
            return Err(engine.abort_unsupported_call(&format!("the `{event_name}` event is not modelled")));
        }
        _ => {}
    }
    let span = engine.get_call_span();
    listeners.spans.borrow_mut().insert(arguments.get(2).clone(), span);
    engine.record_event(GuestEvent::Listen {
        event: event_name.into(),
        span,
    });
    Ok(engine.undefined())
}

/// `reportEmit(emitter, eventName, listenerCount)`. The trace shows the listeners of `process` as callbacks instead.
fn report_emit(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    if engine.get_state::<ProcessListeners>().process.get() == Some(arguments.get(0)) {
        return Ok(engine.undefined());
    }
    emitter_trace::report_emit(engine, arguments)
}

/// `reportListenerCall(emitter, listener)`
fn report_listener_call(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let listeners = engine.get_state::<ProcessListeners>();
    if listeners.process.get() != Some(arguments.get(0)) {
        return Ok(engine.undefined());
    }
    // Node's own listener has no span.
    let span = listeners.spans.borrow().get(arguments.get(1)).copied();
    if let Some(span) = span {
        engine.set_running_span(span);
        engine.record_event(GuestEvent::Listener { span });
    }
    Ok(engine.undefined())
}
