//! `console`

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use crate::event_loop::Stream;
use crate::javascript::engine::{
    Arguments, Attributes, Engine, Exports, Extension, JsResult, Object, ObjectExt, Op, Value, ValueExt,
    include_script, inspect_op,
};

pub(super) static EXTENSION: Extension = Extension {
    name: "web/console",
    exports: Exports::Native(create_exports),
    globals: &["console"],
    modules: &[("console", Some("console"))],
    ..Extension::EMPTY
};

pub(super) static TABLE: Extension = Extension {
    name: "web/console-table",
    exports: Exports::Script {
        bytecode: include_script!("web/console-table"),
        ops: &[("log", log)],
    },
    ..Extension::EMPTY
};

const GROUP_INDENT_WIDTH: usize = 2;

const METHODS: &[(&str, Op)] = &[
    ("log", log),
    ("info", log),
    ("debug", log),
    ("dirxml", log),
    ("error", log_error),
    ("warn", log_error),
    ("trace", |engine, arguments| {
        write_labelled(engine, "Trace", arguments.values)
    }),
    ("assert", assert),
    ("dir", |engine, arguments| {
        write_line(engine, Stream::Stdout, inspect_op(engine, arguments)?.to_text()?)
    }),
    ("group", begin_group),
    ("groupCollapsed", begin_group),
    ("groupEnd", end_group),
    ("count", increment_count),
    ("countReset", reset_count),
    ("time", start_timer),
    ("timeLog", |engine, arguments| {
        log_elapsed_time(engine, arguments, "timeLog")
    }),
    ("timeEnd", |engine, arguments| {
        log_elapsed_time(engine, arguments, "timeEnd")
    }),
    // It does nothing unless stdout is a terminal.
    ("clear", |engine, _| Ok(engine.undefined())),
];

/// Writes text to a stream.
type Writer = fn(&Engine, Stream, &str) -> JsResult<()>;

/// Reports a message about a misused label.
type WarningHandler = fn(&Engine, &str) -> JsResult<()>;

#[derive(Default)]
struct ConsoleState {
    indent_width: Cell<usize>,
    counts: RefCell<FxHashMap<String, u64>>,
    timer_starts_ms: RefCell<FxHashMap<String, u64>>,
    writer: Cell<Option<Writer>>,
    warning_handler: Cell<Option<WarningHandler>>,
}

/// Sends the console's output through `writer` instead of printing it directly.
pub(crate) fn set_writer(engine: &Engine, writer: Writer) {
    engine.get_state::<ConsoleState>().writer.set(Some(writer));
}

/// Sends the console's own warnings to `handler` instead of stderr.
pub(crate) fn set_warning_handler(engine: &Engine, handler: WarningHandler) {
    engine.get_state::<ConsoleState>().warning_handler.set(Some(handler));
}

fn report_warning(engine: &Engine, message: &str) -> JsResult<Value> {
    match engine.get_state::<ConsoleState>().warning_handler.get() {
        Some(handle_warning) => handle_warning(engine, message).map(|()| engine.undefined()),
        None => write_line(engine, Stream::Stderr, format!("Warning: {message}")),
    }
}

fn create_exports(engine: &Engine) -> JsResult<Object> {
    let console = engine.create_object()?;
    engine.define_methods(&console, METHODS, Attributes::Enumerable)?;
    engine.define_lazy_exports(&console, &TABLE, &["table"])?;
    let exports = engine.create_object()?;
    exports.define_property("console", console)?;
    Ok(exports)
}

fn write_line(engine: &Engine, stream: Stream, mut line: String) -> JsResult<Value> {
    let state = engine.get_state::<ConsoleState>();
    if state.indent_width.get() > 0 {
        let indent = " ".repeat(state.indent_width.get());
        line = indent.clone() + &line.replace('\n', &format!("\n{indent}"));
    }
    line.push('\n');
    let write = state.writer.get().unwrap_or(Engine::print);
    write(engine, stream, &line)?;
    Ok(engine.undefined())
}

fn log(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    write_line(engine, Stream::Stdout, engine.format_arguments(arguments.values)?)
}

fn log_error(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    write_line(engine, Stream::Stderr, engine.format_arguments(arguments.values)?)
}

fn write_labelled(engine: &Engine, label: &str, values: &[Value]) -> JsResult<Value> {
    let line = if values.is_empty() {
        label.into()
    } else {
        format!("{label}: {}", engine.format_arguments(values)?)
    };
    write_line(engine, Stream::Stderr, line)
}

fn assert(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    if arguments.get(0).is_truthy() {
        return Ok(engine.undefined());
    }
    write_labelled(engine, "Assertion failed", arguments.rest(1))
}

fn begin_group(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    if !arguments.values.is_empty() {
        log(engine, arguments)?;
    }
    engine
        .get_state::<ConsoleState>()
        .indent_width
        .update(|width| width + GROUP_INDENT_WIDTH);
    Ok(engine.undefined())
}

fn end_group(engine: &Engine, _: Arguments) -> JsResult<Value> {
    engine
        .get_state::<ConsoleState>()
        .indent_width
        .update(|width| width.saturating_sub(GROUP_INDENT_WIDTH));
    Ok(engine.undefined())
}

fn get_label(arguments: Arguments) -> JsResult<String> {
    if arguments.get(0).is_undefined() {
        Ok("default".into())
    } else {
        arguments.get(0).to_text()
    }
}

fn increment_count(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let label = get_label(arguments)?;
    let state = engine.get_state::<ConsoleState>();
    let count = *state
        .counts
        .borrow_mut()
        .entry(label.clone())
        .and_modify(|count| *count += 1)
        .or_insert(1);
    write_line(engine, Stream::Stdout, format!("{label}: {count}"))
}

fn reset_count(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let label = get_label(arguments)?;
    let removed_count = engine.get_state::<ConsoleState>().counts.borrow_mut().remove(&label);
    if removed_count.is_none() {
        return report_warning(engine, &format!("Count for '{label}' does not exist"));
    }
    Ok(engine.undefined())
}

fn start_timer(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let label = get_label(arguments)?;
    if engine
        .get_state::<ConsoleState>()
        .timer_starts_ms
        .borrow()
        .contains_key(&label)
    {
        return report_warning(engine, &format!("Label '{label}' already exists for console.time()"));
    }
    let now_ms = engine.peek_clock();
    engine
        .get_state::<ConsoleState>()
        .timer_starts_ms
        .borrow_mut()
        .entry(label)
        .or_insert(now_ms);
    Ok(engine.undefined())
}

/// `method_name` is `timeLog` or `timeEnd`.
fn log_elapsed_time(engine: &Engine, arguments: Arguments, method_name: &str) -> JsResult<Value> {
    let label = get_label(arguments)?;
    let state = engine.get_state::<ConsoleState>();
    let Some(start_ms) = state.timer_starts_ms.borrow().get(&label).copied() else {
        return report_warning(engine, &format!("No such label '{label}' for console.{method_name}()"));
    };
    let duration = format_duration(engine.peek_clock().saturating_sub(start_ms));
    let mut values = vec![
        engine.to_value("%s: %s")?,
        engine.to_value(&label)?,
        engine.to_value(duration)?,
    ];
    if method_name == "timeEnd" {
        state.timer_starts_ms.borrow_mut().remove(&label);
    } else {
        values.extend_from_slice(arguments.rest(1));
    }
    write_line(engine, Stream::Stdout, engine.format_arguments(&values)?)
}

fn format_duration(duration_ms: u64) -> String {
    let (seconds, milliseconds) = (duration_ms / 1000, duration_ms % 1000);
    match seconds {
        0 => format!("{milliseconds}ms"),
        1..60 => format!("{seconds}.{milliseconds:03}s"),
        _ => format!("{}:{:02}.{milliseconds:03} (m:ss.mmm)", seconds / 60, seconds % 60),
    }
}
