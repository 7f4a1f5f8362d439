//! Charges steps for the built-ins whose time grows with their receiver's length.
//!
//! QuickJS does not poll for interrupts inside them and they allocate little, so the step limit would not see them.

use crate::base::cost;
use crate::javascript::engine::{Arguments, Engine, Extension, JsResult, Object, ObjectExt, Op, Value, ValueExt};

pub(super) static EXTENSION: Extension = Extension {
    name: "language/linear_builtins",
    on_start: Some(install),
    ..Extension::EMPTY
};

const VISIT_ELEMENTS: Op = call_metered::<{ cost::JS_VISITED_ELEMENTS_PER_STEP }>;
const MOVE_ELEMENTS: Op = call_metered::<{ cost::JS_MOVED_ELEMENTS_PER_STEP }>;

const ARRAY_METHODS: &[(&str, Op)] = &[
    ("copyWithin", VISIT_ELEMENTS),
    ("fill", VISIT_ELEMENTS),
    ("includes", search_elements),
    ("indexOf", search_elements),
    ("join", VISIT_ELEMENTS),
    ("lastIndexOf", VISIT_ELEMENTS),
    ("reverse", VISIT_ELEMENTS),
    ("shift", MOVE_ELEMENTS),
    ("splice", MOVE_ELEMENTS),
    ("unshift", VISIT_ELEMENTS),
];
const STRING_METHODS: &[(&str, Op)] = &[("includes", search_elements), ("indexOf", search_elements)];
const TYPED_ARRAY_METHODS: &[(&str, Op)] = &[("fill", MOVE_ELEMENTS)];

/// A search of more elements than this is charged in full before it starts. Only a sparse array is as long.
const MAX_DEFERRED_LENGTH: u64 = 1 << 30;

fn install(engine: &Engine) -> JsResult<()> {
    let get_prototype = |class: &str| engine.global().get::<_, Object>(class)?.get::<_, Object>("prototype");
    for (prototype, methods) in [
        (Some(get_prototype("Array")?), ARRAY_METHODS),
        (Some(get_prototype("String")?), STRING_METHODS),
        (get_prototype("Uint8Array")?.get_prototype(), TYPED_ARRAY_METHODS),
    ] {
        let prototype = prototype.expect("typed arrays share a prototype");
        for (name, op) in methods {
            engine.wrap_method(&prototype, name, *op)?;
        }
    }
    Ok(())
}

/// Returns the length of `receiver`, or 0 if reading it could run the program's code.
fn peek_length(receiver: &Value) -> u64 {
    let length = match receiver.as_object() {
        None => return receiver.get_string_length().unwrap_or(0),
        Some(object) if object.is_proxy() => None,
        Some(object) if object.is_any_typed_array() => object.get("length").ok(),
        Some(object) => object.get_own_value("length"),
    };
    length.and_then(|length: Value| length.as_number()).unwrap_or(0.0) as u64
}

fn call_metered<const ELEMENTS_PER_STEP: u64>(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    engine.consume_steps(peek_length(arguments.this) / ELEMENTS_PER_STEP)?;
    engine.call(&arguments.captures[0], arguments.this, arguments.values)
}

/// `indexOf` or `includes`, which is charged afterwards, for the elements between its start and the match.
fn search_elements(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let length = peek_length(arguments.this);
    if length > MAX_DEFERRED_LENGTH {
        return VISIT_ELEMENTS(engine, arguments);
    }
    let result = engine.call(&arguments.captures[0], arguments.this, arguments.values)?;
    let start_index = arguments.get(1).as_number().unwrap_or(0.0) as u64;
    let end_index = match result.as_number() {
        Some(match_index) if match_index >= 0.0 => match_index as u64,
        None if result.is_truthy() => length / 2,
        _ => length,
    };
    engine.consume_steps(end_index.saturating_sub(start_index) / cost::JS_VISITED_ELEMENTS_PER_STEP)?;
    Ok(result)
}
