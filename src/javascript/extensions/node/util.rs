//! `util`

use super::DEEP_EQUAL;
use crate::javascript::engine::{
    Attributes, Engine, Exports, Extension, JsResult, Object, ObjectExt, include_script, inspect_op,
};

pub(super) static EXTENSION: Extension = Extension {
    name: "node/util",
    exports: Exports::Native(create_exports),
    modules: &[("util", None)],
    ..Extension::EMPTY
};

pub(super) static FUNCTIONS: Extension = Extension {
    name: "node/util-functions",
    exports: Exports::Script {
        bytecode: include_script!("node/util-functions"),
        ops: &[],
    },
    ..Extension::EMPTY
};

fn create_exports(engine: &Engine) -> JsResult<Object> {
    let util = engine.create_object()?;
    let inspect = engine.create_function("inspect", inspect_op)?;
    inspect.define_property("custom", engine.get_registered_symbol("nodejs.util.inspect.custom")?)?;
    engine.match_api_surface(&inspect, "util.inspect")?;
    util.define_property("inspect", inspect)?;
    let format = engine.create_function("format", |engine, arguments| {
        engine.to_value(engine.format_arguments(arguments.values)?)
    })?;
    util.define_property("format", format)?;
    engine.define_lazy_exports(&util, &FUNCTIONS, &["promisify", "callbackify", "inherits"])?;
    engine.define_lazy_property(&util, "types", Attributes::Enumerable, |engine| {
        let types: Object = engine.load_extension(&FUNCTIONS)?.get("types")?;
        engine.match_api_surface(&types, "util.types")?;
        Ok(types)
    })?;
    engine.define_lazy_exports(&util, &DEEP_EQUAL, &["isDeepStrictEqual"])?;
    Ok(util)
}
