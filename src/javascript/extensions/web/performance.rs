//! `performance`, which is also all that is modelled of `perf_hooks`.

use crate::javascript::engine::{Engine, Exports, Extension, JsResult, Object, ObjectExt, STARTUP_MS};

pub(super) static EXTENSION: Extension = Extension {
    name: "web/performance",
    exports: Exports::Native(create_exports),
    globals: &["performance"],
    modules: &[("perf_hooks", None)],
    api_objects: &["performance"],
    ..Extension::EMPTY
};

fn create_exports(engine: &Engine) -> JsResult<Object> {
    let performance = engine.create_object()?;
    let now = engine.create_function("now", |engine, _| engine.to_value(engine.read_uptime_ms()?))?;
    performance.define_property("now", now)?;
    performance.define_property("timeOrigin", engine.start_date_ms().saturating_sub(STARTUP_MS) as f64)?;

    let exports = engine.create_object()?;
    exports.define_property("performance", performance)?;
    Ok(exports)
}
