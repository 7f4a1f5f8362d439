//! Timers and immediates, and their `Timeout` and `Immediate` objects.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::async_hooks::AsyncResource;
use crate::base::cost;
use crate::base::source::Span;
use crate::event_loop::{CallbackId, Handle};
use crate::javascript::engine::{
    Arguments, Attributes, Engine, Exports, Extension, JsResult, Object, ObjectExt, Op, Value, ValueExt, include_script,
};
use crate::runtime::{Feature, Primitive};
use crate::semantics::arguments::{check_delay, normalize_delay};
use crate::semantics::handles::{HandleKind, HandleState, create_start_request};

pub(super) static EXTENSION: Extension = Extension {
    name: "node/timers",
    exports: Exports::Native(create_exports),
    globals: &[
        "setTimeout",
        "setInterval",
        "setImmediate",
        "clearTimeout",
        "clearInterval",
        "clearImmediate",
    ],
    modules: &[("timers", None)],
    ..Extension::EMPTY
};

pub(super) static PROMISES: Extension = Extension {
    name: "node/timer-promises",
    exports: Exports::Script {
        bytecode: include_script!("node/timer-promises"),
        ops: &[],
    },
    modules: &[("timers/promises", None)],
    required_feature: Some(Feature::NewerLibraries),
    ..Extension::EMPTY
};

const FUNCTIONS: &[(&str, Op)] = &[
    ("setTimeout", |engine, arguments| {
        schedule(engine, arguments, HandleKind::Timeout)
    }),
    ("setInterval", |engine, arguments| {
        schedule(engine, arguments, HandleKind::Interval)
    }),
    ("setImmediate", |engine, arguments| {
        schedule(engine, arguments, HandleKind::Immediate)
    }),
    ("clearTimeout", clear_timer),
    ("clearInterval", clear_timer),
    ("clearImmediate", clear_immediate),
];

const HANDLE_METHODS: &[(&str, Op)] = &[
    ("ref", |engine, arguments| set_referenced(engine, arguments, "ref")),
    ("unref", |engine, arguments| set_referenced(engine, arguments, "unref")),
    ("hasRef", has_ref),
];
const TIMEOUT_METHODS: &[(&str, Op)] = &[("refresh", refresh), ("close", close)];

#[derive(Default)]
struct TimerState {
    /// The names of the warnings that Node emits only once, and has emitted.
    emitted_warnings: RefCell<Vec<&'static str>>,
    /// By class name.
    prototypes: RefCell<FxHashMap<&'static str, Object>>,
    /// The active timers whose id the program has seen, which `clearTimeout` accepts in place of the object.
    timers_by_id: RefCell<FxHashMap<u32, Object>>,
}

/// The data of a handle object. Its captures are the callback, the async context and the callback's arguments.
struct HandleData {
    callback: CallbackId,
    handle: Handle,
    /// The call that created it.
    span: Span,
    state: Cell<HandleState>,
    resource: Cell<AsyncResource>,
}

/// A `Timeout` or `Immediate` object.
#[derive(Clone)]
struct HandleObject {
    object: Object,
    data: Rc<HandleData>,
}

impl HandleObject {
    fn from_value(engine: &Engine, value: &Value) -> Option<HandleObject> {
        Some(HandleObject {
            object: value.as_object()?.clone(),
            data: engine.get_host_data(value)?,
        })
    }

    fn is_timer(&self) -> bool {
        self.data.state.get().kind().is_timer()
    }

    /// Applies `transition` to the state, and destroys the async resource if that makes the handle inactive.
    fn update<T>(&self, engine: &Engine, transition: impl FnOnce(&mut HandleState) -> T) -> JsResult<T> {
        let old_state = self.data.state.get();
        let mut new_state = old_state;
        let result = transition(&mut new_state);
        self.data.state.set(new_state);
        if new_state.is_destroyed() != old_state.is_destroyed() {
            self.object.define_property("_destroyed", new_state.is_destroyed())?;
        }
        if old_state.is_active() && !new_state.is_active() {
            let resource = self.data.resource.get();
            engine
                .get_state::<TimerState>()
                .timers_by_id
                .borrow_mut()
                .remove(&resource.id);
            resource.queue_destroy(engine);
        }
        Ok(result)
    }

    /// Makes the loop's next call of the callback id run this handle.
    fn register(&self, engine: &Engine) {
        let handle = self.clone();
        engine.register_callback(self.data.callback, self.data.span, move |engine, _| handle.fire(engine));
    }

    fn fire(&self, engine: &Engine) -> JsResult<()> {
        let has_callback = self.update(engine, HandleState::start_callback)?;
        if self.data.state.get().is_scheduled() {
            self.register(engine);
        }
        let captures = engine.get_host_captures(&self.object).unwrap_or_default();
        let mut exception = None;
        if let ([callback, async_context, arguments @ ..], true) = (&captures[..], has_callback) {
            engine.replace_async_context(Some(async_context.clone()).filter(|context| !context.is_undefined()));
            if let Err(error) = self.data.resource.get().call(engine, callback, &self.object, arguments) {
                exception = Some(engine.catch(error)?);
            }
        }
        self.update(engine, HandleState::finish_callback)?;
        exception.map_or(Ok(()), |exception| Err(engine.ctx().throw(exception)))
    }

    fn clear(&self, engine: &Engine) -> JsResult<()> {
        let span = engine.get_call_span();
        if self.is_timer() && self.data.state.get().is_active() {
            self.object.define_property("_idleTimeout", -1)?;
        }
        if let Some(request) = self.update(engine, |state| state.clear(self.data.handle, span))? {
            engine.unregister_callback(self.data.callback);
            engine.send_request(request);
        }
        Ok(())
    }
}

fn create_exports(engine: &Engine) -> JsResult<Object> {
    let timers = engine.create_object()?;
    engine.define_methods(&timers, FUNCTIONS, Attributes::Enumerable)?;
    engine.define_lazy_property(&timers, "promises", Attributes::Enumerable, |engine| {
        engine.load_extension(&PROMISES)
    })?;

    let promisify_key = engine.get_registered_symbol("nodejs.util.promisify.custom")?;
    for name in ["setTimeout", "setImmediate"] {
        let get_promise_version: Op =
            |engine, arguments| engine.load_extension(&PROMISES)?.get(arguments.captures[0].clone());
        let getter = engine.create_closure(get_promise_version, &[engine.to_value(name)?], None)?;
        let function: Object = timers.get(name)?;
        function.define_accessor(
            promisify_key.clone(),
            &getter,
            &engine.undefined(),
            Attributes::NonEnumerable,
        )?;
    }
    Ok(timers)
}

fn get_prototype(engine: &Engine, kind: HandleKind) -> JsResult<Object> {
    let state = engine.get_state::<TimerState>();
    if let Some(prototype) = state.prototypes.borrow().get(kind.class_name()) {
        return Ok(prototype.clone());
    }
    let prototype = engine.create_object()?;
    let constructor = engine.create_function(kind.class_name(), |engine, _| Ok(engine.undefined()))?;
    prototype.define_non_enumerable("constructor", constructor)?;
    engine.define_methods(&prototype, HANDLE_METHODS, Attributes::NonEnumerable)?;
    if kind.is_timer() {
        engine.define_methods(&prototype, TIMEOUT_METHODS, Attributes::NonEnumerable)?;
        let to_primitive = engine.create_function("[Symbol.toPrimitive]", get_timer_id)?;
        prototype.define_non_enumerable(engine.get_well_known_symbol("toPrimitive")?, to_primitive)?;
    }
    define_internal_fields(engine, &prototype, kind)?;
    if engine.profile.has_api("Symbol", "dispose") {
        let dispose = engine.create_function("[Symbol.dispose]", |engine, arguments| {
            close(engine, arguments).map(|_| engine.undefined())
        })?;
        prototype.define_non_enumerable(engine.get_well_known_symbol("dispose")?, dispose)?;
    }
    engine.match_api_surface(&prototype, kind.class_name())?;
    state
        .prototypes
        .borrow_mut()
        .insert(kind.class_name(), prototype.clone());
    Ok(prototype)
}

/// Defines the fields for a handle's callback and arguments, by which libraries tell a timer from an immediate.
///
/// They are read-only accessors on `prototype`, so that they add nothing to the cost of a handle.
fn define_internal_fields(engine: &Engine, prototype: &Object, kind: HandleKind) -> JsResult<()> {
    let names = if kind.is_timer() {
        ["_onTimeout", "_timerArgs"]
    } else {
        ["_onImmediate", "_argv"]
    };
    let getters: [Op; 2] = [get_callback_field, get_arguments_field];
    for (name, getter) in names.into_iter().zip(getters) {
        let abort_assignment: Op = |engine, arguments| Err(engine.abort_unsupported(&arguments.captures[0].to_text()?));
        let setter = engine.create_closure(abort_assignment, &[engine.to_value(name)?], None)?;
        prototype.define_accessor(
            name,
            &engine.create_closure(getter, &[], None)?,
            &setter,
            Attributes::NonEnumerable,
        )?;
    }
    Ok(())
}

/// The getter of `_onTimeout` and `_onImmediate`.
fn get_callback_field(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let Some(handle) = HandleObject::from_value(engine, arguments.this) else {
        return Ok(engine.undefined());
    };
    let state = handle.data.state.get();
    if !state.has_callback() || !(handle.is_timer() || state.is_active()) {
        return Ok(if engine.profile.cleared_callback_is_null {
            engine.null()
        } else {
            engine.undefined()
        });
    }
    engine.to_value(
        engine
            .get_host_captures(arguments.this)
            .map(|captures| captures[0].clone()),
    )
}

/// The getter of `_timerArgs` and `_argv`.
fn get_arguments_field(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    match engine.get_host_captures(arguments.this).as_deref() {
        Some([_callback, _async_context, values @ ..]) if !values.is_empty() => engine.to_value(values.to_vec()),
        _ => Ok(engine.undefined()),
    }
}

/// Emits Node's warning if a timer's `delay` is replaced by 1 ms.
fn warn_of_invalid_delay(engine: &Engine, delay: f64) -> JsResult<()> {
    const OVERFLOW_WARNING: &str = "TimeoutOverflowWarning";
    let (name, problem) = if delay > f64::from(i32::MAX) {
        (OVERFLOW_WARNING, "does not fit into a 32-bit signed integer")
    } else if delay >= 0.0 || !engine.profile.warns_of_invalid_delays {
        return Ok(());
    } else if delay.is_nan() {
        ("TimeoutNaNWarning", "is not a number")
    } else {
        ("TimeoutNegativeWarning", "is a negative number")
    };
    if name != OVERFLOW_WARNING {
        let state = engine.get_state::<TimerState>();
        if state.emitted_warnings.borrow().contains(&name) {
            return Ok(());
        }
        state.emitted_warnings.borrow_mut().push(name);
    }
    let message = format!(
        "{} {problem}.\nTimeout duration was set to 1.",
        engine.to_value(delay)?.to_text()?
    );
    super::warnings::emit_process_warning(engine, name, &message)
}

fn get_primitive(kind: HandleKind) -> Primitive {
    match kind {
        HandleKind::Timeout => Primitive::Timeout,
        HandleKind::Interval => Primitive::Interval,
        HandleKind::Immediate => Primitive::Immediate,
        HandleKind::Frame => Primitive::Frame,
    }
}

/// `setTimeout(callback, delay, ...arguments)`, `setInterval` likewise, or `setImmediate(callback, ...arguments)`.
fn schedule(engine: &Engine, arguments: Arguments, kind: HandleKind) -> JsResult<Value> {
    let origin = engine.get_origin(get_primitive(kind));
    let function = engine.check_callback("callback", arguments.get(0))?;
    let (delay, callback_arguments) = if kind.is_timer() {
        (arguments.get(1).to_number()?, arguments.rest(2))
    } else {
        (0.0, arguments.rest(1))
    };
    check_delay(delay, &engine.profile)
        .map_err(|unsupported| engine.abort_with(unsupported.to_diagnostic(origin.span)))?;
    engine.consume_steps(cost::JS_CREATE_HANDLE)?;
    if !arguments.get(1).is_undefined() {
        warn_of_invalid_delay(engine, delay)?;
    }

    let callback = engine.create_callback_id();
    let data = Rc::new(HandleData {
        callback,
        handle: kind.to_loop_handle(callback, delay),
        span: origin.span,
        state: Cell::new(HandleState::new(kind)),
        resource: Cell::new(AsyncResource::new(engine)),
    });
    let captures = [
        &[function, engine.to_value(engine.get_async_context())?],
        callback_arguments,
    ]
    .concat();
    let object = engine.create_host_object(get_prototype(engine, kind)?, &captures, data.clone())?;
    if kind.is_timer() {
        let duration = engine.to_value(normalize_delay(delay))?;
        object.define_property("_idleTimeout", duration.clone())?;
        object.define_property(
            "_repeat",
            if kind == HandleKind::Interval {
                duration
            } else {
                engine.null()
            },
        )?;
    }
    object.define_property("_destroyed", false)?;
    data.resource
        .get()
        .emit_init(engine, kind.class_name(), Some(&object))?;

    let handle = HandleObject { object, data };
    handle.register(engine);
    engine.send_request(create_start_request(handle.data.handle, origin));
    Ok(handle.object.into_value())
}

/// `clearTimeout(timer)` or `clearInterval(timer)`, where `timer` may be an id.
fn clear_timer(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let mut timer = arguments.get(0).clone();
    if timer.is_number() || timer.is_string() {
        let id = timer.to_number()? as u32;
        timer = engine.to_value(engine.get_state::<TimerState>().timers_by_id.borrow().get(&id).cloned())?;
    }
    if let Some(handle) = HandleObject::from_value(engine, &timer).filter(HandleObject::is_timer) {
        handle.clear(engine)?;
    }
    Ok(engine.undefined())
}

fn clear_immediate(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    if let Some(handle) = HandleObject::from_value(engine, arguments.get(0)).filter(|handle| !handle.is_timer()) {
        handle.clear(engine)?;
    }
    Ok(engine.undefined())
}

fn close(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    if let Some(handle) = HandleObject::from_value(engine, arguments.this) {
        handle.clear(engine)?;
    }
    Ok(arguments.this.clone())
}

/// `timeout[Symbol.toPrimitive]()`
fn get_timer_id(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let Some(HandleObject { object, data }) = HandleObject::from_value(engine, arguments.this) else {
        return Ok(engine.undefined());
    };
    let id = data.resource.get().id;
    if data.state.get().is_active() {
        engine
            .get_state::<TimerState>()
            .timers_by_id
            .borrow_mut()
            .insert(id, object);
    }
    engine.to_value(id)
}

fn has_ref(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    engine.to_value(
        HandleObject::from_value(engine, arguments.this).is_some_and(|handle| handle.data.state.get().has_ref()),
    )
}

/// `method_name` is `ref` or `unref`.
fn set_referenced(engine: &Engine, arguments: Arguments, method_name: &str) -> JsResult<Value> {
    engine.require_feature(Feature::HandleMethods, method_name)?;
    if let Some(handle) = HandleObject::from_value(engine, arguments.this) {
        let span = engine.get_call_span();
        let is_referenced = method_name == "ref";
        if let Some(request) = handle.update(engine, |state| {
            state.set_referenced(handle.data.handle, is_referenced, span)
        })? {
            engine.send_request(request);
        }
    }
    Ok(arguments.this.clone())
}

fn refresh(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    engine.require_feature(Feature::HandleMethods, "refresh")?;
    if let Some(handle) = HandleObject::from_value(engine, arguments.this)
        && let Handle::Timer(timer) = handle.data.handle
    {
        let old_state = handle.data.state.get();
        let origin = engine.get_origin(get_primitive(old_state.kind()));
        if let Some(request) = handle.update(engine, |state| state.refresh(timer, origin))? {
            if !old_state.is_active() {
                handle.data.resource.set(AsyncResource::new(engine));
                handle
                    .data
                    .resource
                    .get()
                    .emit_init(engine, "Timeout", Some(&handle.object))?;
            }
            handle.register(engine);
            engine.send_request(request);
        }
    }
    Ok(arguments.this.clone())
}
