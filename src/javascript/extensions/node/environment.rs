//! `process.env`

use std::cell::Cell;

use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::event_loop::Request;
use crate::javascript::engine::{
    Arguments, Engine, Exports, Extension, JsResult, ObjectExt, Value, ValueExt, include_script,
};
use crate::runtime::environment::{POOL_SIZE_VARIABLE, parse_pool_thread_count};

pub(super) static EXTENSION: Extension = Extension {
    name: "node/environment",
    exports: Exports::Script {
        bytecode: include_script!("node/environment"),
        ops: &[
            ("createVariables", create_variables),
            ("reportRead", report_read),
            ("reportEnumeration", report_enumeration),
            ("reportWrite", report_write),
        ],
    },
    ..Extension::EMPTY
};

#[derive(Default)]
struct EnvironmentState {
    has_assigned_pool_size: Cell<bool>,
}

/// `createVariables()`
fn create_variables(engine: &Engine, _: Arguments) -> JsResult<Value> {
    let variables = engine.create_object()?;
    for (name, value) in engine.code.environment.iter_variables() {
        variables.define_property(name, value)?;
    }
    Ok(variables.into_value())
}

/// `reportRead(name)`
fn report_read(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    warn_of_dependency(engine, &arguments.get(0).to_text()?);
    Ok(engine.undefined())
}

/// Names the variable `name` in the result, unless `@env` fixes it. Its value may be a secret, so that is omitted.
fn warn_of_dependency(engine: &Engine, name: &str) {
    let environment = &engine.code.environment;
    if environment.declared_variables.contains_key(name) {
        return;
    }
    let is_set = environment
        .iter_variables()
        .any(|(variable_name, _)| variable_name == name);
    let state = if is_set { "set" } else { "not set" };
    let message = format!("the result depends on the environment variable `{name}`, which is {state} here");
    let warning = Diagnostic::warning(
        DiagnosticCode::EnvironmentDependency,
        engine.find_name_span(name),
        message,
    );
    engine.emit_warning(warning.with_help(format!("`// @env {name}=VALUE` fixes its value")));
}

/// Names [`POOL_SIZE_VARIABLE`] in the result if the size of the pool is inherited.
pub(super) fn report_pool_use(engine: &Engine) {
    let is_assigned = engine.get_state::<EnvironmentState>().has_assigned_pool_size.get();
    if !is_assigned && engine.code.environment.get_pool_thread_count().is_some() {
        warn_of_dependency(engine, POOL_SIZE_VARIABLE);
    }
}

/// `reportEnumeration()`
fn report_enumeration(engine: &Engine, _: Arguments) -> JsResult<Value> {
    let message = "the result depends on the whole environment, which the program lists";
    let span = engine.find_name_span("env");
    engine.emit_warning(Diagnostic::warning(
        DiagnosticCode::EnvironmentDependency,
        span,
        message,
    ));
    Ok(engine.undefined())
}

/// `reportWrite(name, value)`, where `value` is `undefined` for a deletion.
fn report_write(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let value = arguments.get(1).as_text();
    match arguments.get(0).to_text()?.as_str() {
        POOL_SIZE_VARIABLE => {
            let default_count = crate::event_loop::POOL_THREAD_COUNT as u16;
            engine.get_state::<EnvironmentState>().has_assigned_pool_size.set(true);
            // An ES module is read through the pool, which has therefore already started.
            if !engine.code.is_module() {
                engine.send_request(Request::PoolSize(
                    value.as_deref().map_or(default_count, parse_pool_thread_count),
                ));
            }
        }
        "TZ" if value.as_deref().is_some_and(|zone| zone != "UTC") => {
            return Err(engine.abort_unsupported("process.env.TZ"));
        }
        _ => {}
    }
    Ok(engine.undefined())
}
