//! `queueMicrotask`

use crate::base::cost;
use crate::javascript::engine::{Arguments, Attributes, Engine, Exports, Extension, JsResult, Value};
use crate::runtime::{Feature, Primitive};

pub(super) static EXTENSION: Extension = Extension {
    name: "web/microtask",
    exports: Exports::Native(|engine| {
        let exports = engine.create_object()?;
        engine.define_methods(&exports, &[("queueMicrotask", queue_microtask)], Attributes::Enumerable)?;
        Ok(exports)
    }),
    globals: &["queueMicrotask"],
    ..Extension::EMPTY
};

fn queue_microtask(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    engine.require_feature(Feature::QueueMicrotask, "queueMicrotask")?;
    let callback = engine.check_callback("callback", arguments.get(0))?;
    engine.consume_steps(cost::JS_QUEUE_CALLBACK)?;
    let origin = engine.get_origin(Primitive::Microtask);
    engine.queue_microtask(origin, move |engine| {
        engine.call(&callback, &engine.undefined(), &[]).map(drop)
    });
    Ok(engine.undefined())
}
