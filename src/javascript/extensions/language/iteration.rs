//! The probes of `for await` and of `yield*` in an async generator, which `iteration.ts` implements.

use rquickjs::promise::PromiseState;

use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::javascript::compile::SiteKind;
use crate::javascript::engine::{
    Arguments, Engine, Exports, Extension, JsResult, ObjectExt, Op, Value, ValueExt, include_script,
};

pub(super) static EXTENSION: Extension = Extension {
    name: "language/iteration",
    exports: Exports::Script {
        bytecode: include_script!("language/iteration"),
        ops: OPS,
    },
    on_start: Some(|engine| {
        engine.define_probe("forAwait", |engine, arguments| {
            call_export(engine, "adaptForAwait", arguments)
        })?;
        engine.define_probe("delegate", |engine, arguments| {
            call_export(engine, "adaptDelegation", arguments)
        })
    }),
    ..Extension::EMPTY
};

const OPS: &[(&str, Op)] = &[
    ("prepareAwait", |engine, arguments| {
        engine.probe_await(arguments.get(0), arguments.get(1), arguments.get(2))
    }),
    ("closesOnRejection", |engine, _| {
        engine.to_value(engine.profile.closes_on_rejection)
    }),
    ("getFulfillment", get_fulfillment),
    ("getCallbackCount", |engine, _| engine.to_value(engine.callback_count())),
    ("throwNotIterable", throw_not_iterable),
    ("checkEarlyReturn", check_early_return),
];

fn call_export(engine: &Engine, name: &str, arguments: Arguments) -> JsResult<Value> {
    engine.call_method(&engine.load_extension(&EXTENSION)?, name, arguments.values)
}

/// `getFulfillment(promise)`: returns `{ value }` if `promise` is fulfilled.
fn get_fulfillment(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let Some(promise) = arguments
        .get(0)
        .as_promise()
        .filter(|promise| promise.state() == PromiseState::Resolved)
    else {
        return Ok(engine.undefined());
    };
    let fulfillment = engine.create_object()?;
    fulfillment.define_property("value", promise.get_promise_result())?;
    Ok(fulfillment.into_value())
}

fn throw_not_iterable(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let message = match engine.find_site(arguments.get(0)).map(|site| site.kind) {
        Some(SiteKind::AsyncIteration { message }) => message,
        _ => "(intermediate value) is not async iterable".into(),
    };
    let error = engine.create_error("TypeError", &message)?.into_value();
    engine.set_throw_span(&error, engine.get_site_span(arguments.get(0)));
    Err(engine.ctx().throw(error))
}

/// QuickJS takes one microtask more than V8 to return through `yield*`, which only other microtasks can observe.
fn check_early_return(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    if !engine.has_pending_microtasks() {
        return Ok(engine.undefined());
    }
    let message = "leaving an async `yield*` early while other microtasks wait is not modelled";
    let diagnostic = Diagnostic::error(
        DiagnosticCode::UnsupportedSyntax,
        engine.get_site_span(arguments.get(0)),
        message,
    );
    Err(engine.abort_with(diagnostic.with_help("write `for await (const item of source) yield item` in its place")))
}
