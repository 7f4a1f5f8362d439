//! `process`

use std::cell::Cell;

use super::{async_hooks, environment, events, stdio, ticks, warnings};
use crate::event_loop::{Completion, Request};
use crate::javascript::engine::{
    Arguments, Attributes, Engine, Exports, Extension, JsResult, Object, ObjectExt, Op, QueueKind, Value, ValueExt,
};

pub(super) static EXTENSION: Extension = Extension {
    name: "node/process",
    exports: Exports::Native(create_exports),
    globals: &["process"],
    modules: &[("process", Some("process"))],
    ..Extension::EMPTY
};

const NANOSECONDS_PER_MS: f64 = 1e6;
const NANOSECONDS_PER_SECOND: f64 = 1e9;

/// The value of `process.platform`. A WebAssembly build reports Linux.
const PLATFORM_NAME: &str = if cfg!(windows) {
    "win32"
} else if cfg!(target_os = "macos") {
    "darwin"
} else {
    "linux"
};

const METHODS: &[(&str, Op)] = &[
    ("nextTick", ticks::next_tick),
    ("exit", exit),
    ("cwd", |engine, _| {
        engine.to_value(&*engine.code.files().directory().to_string_lossy())
    }),
    ("chdir", change_directory),
    ("uptime", |engine, _| engine.to_value(engine.read_uptime_ms()? / 1e3)),
];

/// The properties that `process` has as an `EventEmitter`.
const EMITTER_PROPERTIES: &[&str] = &[
    "_events",
    "_eventsCount",
    "_maxListeners",
    "eventNames",
    "getMaxListeners",
    "rawListeners",
    "on",
    "once",
    "off",
    "emit",
    "addListener",
    "prependListener",
    "prependOnceListener",
    "removeListener",
    "removeAllListeners",
    "listeners",
    "listenerCount",
    "setMaxListeners",
];

#[derive(Default)]
struct ProcessState {
    exit_code: Cell<Option<i32>>,
}

fn create_exports(engine: &Engine) -> JsResult<Object> {
    let process = engine.create_object()?;
    engine.define_methods(&process, METHODS, Attributes::Enumerable)?;
    for &name in EMITTER_PROPERTIES {
        engine.define_lazy_property(&process, name, Attributes::NonEnumerable, move |engine| {
            let process: Object = engine.load_extension(&EXTENSION)?.get("process")?;
            events::initialize_process_emitter(engine, &process)?;
            process.get::<_, Value>(name)
        })?;
    }
    engine.define_lazy_exports(&process, &warnings::EXTENSION, &["emitWarning"])?;
    engine.define_lazy_exports(&process, &environment::EXTENSION, &["env"])?;
    engine.define_lazy_exports(&process, &stdio::EXTENSION, &["stdout", "stderr"])?;

    process.define_non_enumerable(engine.get_well_known_symbol("toStringTag")?, "process")?;
    process.define_property("platform", PLATFORM_NAME)?;
    process.define_property("argv", vec!["node", &engine.code.files().main_path().to_string_lossy()])?;

    let version = format!("{}.0.0", engine.profile.major_version.unwrap_or_default());
    let versions = engine.create_object()?;
    versions.define_property("node", &version)?;
    engine.match_api_surface(&versions, "process.versions")?;
    process.define_property("versions", versions)?;
    process.define_property("version", format!("v{version}"))?;

    let hrtime = engine.create_function("hrtime", read_high_resolution_time)?;
    engine.define_methods(&hrtime, &[("bigint", read_nanoseconds)], Attributes::Enumerable)?;
    process.define_property("hrtime", hrtime)?;

    let getter = engine.create_closure(get_exit_code, &[], None)?;
    let setter = engine.create_closure(set_exit_code, &[], None)?;
    process.define_accessor("exitCode", &getter, &setter, Attributes::Enumerable)?;

    let exports = engine.create_object()?;
    exports.define_property("process", process)?;
    Ok(exports)
}

fn change_directory(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let files = engine.code.files();
    if files.resolve_path(&arguments.get(0).to_text()?) != files.directory() {
        return Err(engine.abort_unsupported_call("leaving the program's directory is not modelled"));
    }
    Ok(engine.undefined())
}

fn get_exit_code(engine: &Engine, _: Arguments) -> JsResult<Value> {
    engine.to_value(engine.get_state::<ProcessState>().exit_code.get())
}

fn set_exit_code(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let value = arguments.get(0);
    let mut exit_code = None;
    if !value.is_nullish() {
        if !(value.is_number() || value.is_string()) || value.to_number()?.fract() != 0.0 {
            return Err(engine.throw_invalid_argument_type("code", "of type number", value));
        }
        exit_code = Some(value.to_number()? as i64 as i32);
    }
    engine.get_state::<ProcessState>().exit_code.set(exit_code);
    engine.send_request(Request::ExitCode(exit_code.unwrap_or(0)));
    Ok(engine.undefined())
}

fn exit(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    if !arguments.get(0).is_undefined() {
        set_exit_code(engine, arguments)?;
    }
    Err(engine.abort(Completion::Exited(engine.get_call_span())))
}

/// `process.hrtime(earlier)`
fn read_high_resolution_time(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let mut nanoseconds = (engine.read_uptime_ms()? * NANOSECONDS_PER_MS).floor();
    if let Some(earlier) = arguments.get(0).as_object() {
        nanoseconds -= earlier.get::<_, Value>(0)?.to_number()? * NANOSECONDS_PER_SECOND;
        nanoseconds -= earlier.get::<_, Value>(1)?.to_number()?;
    }
    engine.to_value(vec![
        nanoseconds.div_euclid(NANOSECONDS_PER_SECOND),
        nanoseconds.rem_euclid(NANOSECONDS_PER_SECOND),
    ])
}

/// `process.hrtime.bigint()`
fn read_nanoseconds(engine: &Engine, _: Arguments) -> JsResult<Value> {
    Value::new_big_int(
        engine.ctx().clone(),
        (engine.read_uptime_ms()? * NANOSECONDS_PER_MS) as i64,
    )
}

/// Emits `event` on `process` as a callback of its own, and returns whether it had a listener.
pub(crate) fn emit_event(engine: &Engine, event: &str, arguments: &[Value]) -> JsResult<bool> {
    let Some(process) = events::get_process_emitter(engine) else {
        return Ok(false);
    };
    engine.begin_callback(QueueKind::Phase, engine.get_running_span());
    let arguments = [&[engine.to_value(event)?], arguments].concat();
    Ok(engine.call_method(&process, "emit", &arguments)?.is_truthy())
}

/// Emits `rejectionHandled` for `promise`. Without a listener Node emits a warning, whose text is not modelled.
pub(crate) fn emit_rejection_handled(engine: &Engine, promise: Value) -> JsResult<()> {
    if !emit_event(engine, "rejectionHandled", &[promise])?
        && let Some(process) = events::get_process_emitter(engine)
    {
        let listener_count = engine.call_method(&process, "listenerCount", &[engine.to_value("warning")?])?;
        if listener_count.to_number()? > 1.0 {
            return Err(engine.abort_unsupported("PromiseRejectionHandledWarning"));
        }
    }
    Ok(())
}

pub(crate) fn emit_before_exit(engine: &Engine, exit_code: i32) -> JsResult<()> {
    async_hooks::emit_queued_destroys(engine)?;
    emit_event(engine, "beforeExit", &[engine.to_value(exit_code)?]).map(drop)
}

pub(crate) fn emit_exit(engine: &Engine, exit_code: i32) -> JsResult<()> {
    ticks::stop_queueing_ticks(engine);
    if exit_code != 0 {
        engine.get_state::<ProcessState>().exit_code.set(Some(exit_code));
    }
    emit_event(engine, "exit", &[engine.to_value(exit_code)?]).map(drop)
}
