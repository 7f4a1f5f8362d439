//! Records the subscriptions and events of an `EventEmitter` or an `EventTarget` in the trace.

use std::cell::RefCell;

use indexmap::IndexSet;

use crate::event_loop::GuestEvent;
use crate::javascript::engine::{Arguments, Engine, JsResult, Value, ValueExt};

/// The emitters that the trace mentions. The id of each is its index.
#[derive(Default)]
struct TracedEmitters(RefCell<IndexSet<Value>>);

fn get_emitter_id(engine: &Engine, emitter: &Value) -> u32 {
    let emitters = engine.get_state::<TracedEmitters>();
    let (index, _is_new) = emitters.0.borrow_mut().insert_full(emitter.clone());
    index as u32
}

/// Formats `event_name`, which may be a symbol, without running any code of the program.
pub(crate) fn format_event_name(engine: &Engine, event_name: &Value) -> JsResult<String> {
    match event_name.as_text() {
        Some(text) => Ok(text),
        None if event_name.is_object() => Ok("[object]".into()),
        None => engine.format_arguments(std::slice::from_ref(event_name)),
    }
}

/// `reportSubscription(emitter, eventName)`
pub(crate) fn report_subscription(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    if engine.is_traced {
        engine.record_event(GuestEvent::Subscribe {
            emitter: get_emitter_id(engine, arguments.get(0)),
            event: format_event_name(engine, arguments.get(1))?.into(),
            span: engine.get_call_span(),
        });
    }
    Ok(engine.undefined())
}

/// `reportEmit(emitter, eventName, listenerCount)`
pub(crate) fn report_emit(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    if engine.is_traced {
        engine.record_event(GuestEvent::Emit {
            emitter: get_emitter_id(engine, arguments.get(0)),
            event: format_event_name(engine, arguments.get(1))?.into(),
            listener_count: arguments.get(2).to_number()? as u32,
            span: engine.get_call_span(),
        });
    }
    Ok(engine.undefined())
}
