//! `async_hooks`: async ids, hooks on timers, immediates and ticks, and the ops behind `AsyncLocalStorage`.

use std::cell::{Cell, RefCell};

use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::event_loop::{Completion, Origin, Request};
use crate::javascript::engine::{
    Arguments, Engine, Exports, Extension, JsResult, Object, ObjectExt, Op, Value, ValueExt, include_script,
};
use crate::runtime::{Feature, Primitive};

pub(super) static EXTENSION: Extension = Extension {
    name: "node/async-hooks",
    exports: Exports::Script {
        bytecode: include_script!("node/async-hooks"),
        ops: OPS,
    },
    modules: &[("async_hooks", None)],
    required_feature: Some(Feature::AsyncHooks),
    ..Extension::EMPTY
};

const OPS: &[(&str, Op)] = &[
    ("executionAsyncId", |engine, _| {
        engine.to_value(engine.get_state::<HookState>().running.get().id)
    }),
    ("triggerAsyncId", |engine, _| {
        engine.to_value(engine.get_state::<HookState>().running.get().trigger_id)
    }),
    ("setHookEnabled", set_hook_enabled),
    ("getContext", |engine, _| engine.to_value(engine.get_async_context())),
    ("setContext", |engine, arguments| {
        let context = if arguments.get(0).is_undefined() {
            None
        } else {
            Some(arguments.get(0).clone())
        };
        engine.to_value(engine.replace_async_context(context))
    }),
    ("createResource", create_resource),
    ("callInScope", |engine, arguments| {
        AsyncResource::from_arguments(arguments)?.call(engine, arguments.get(2), arguments.get(3), arguments.rest(4))
    }),
    ("destroyResource", |engine, arguments| {
        AsyncResource::from_arguments(arguments)?.queue_destroy(engine);
        Ok(engine.undefined())
    }),
];

/// The ids of something that calls back later.
#[derive(Clone, Copy, Default)]
pub(super) struct AsyncResource {
    pub id: u32,
    /// The resource that was running when this one was created.
    trigger_id: u32,
}

/// The top level of a CommonJS entry file.
const MAIN_RESOURCE: AsyncResource = AsyncResource { id: 1, trigger_id: 0 };

#[derive(Default)]
struct HookState {
    resource_count: Cell<u32>,
    running: Cell<AsyncResource>,
    /// For each enabled hook, the object that holds its callbacks.
    enabled_hooks: RefCell<Vec<Object>>,
    /// The resources whose `destroy` hooks have yet to run.
    destroyed_ids: RefCell<Vec<u32>>,
}

impl AsyncResource {
    pub(crate) fn new(engine: &Engine) -> AsyncResource {
        let state = engine.get_state::<HookState>();
        state.resource_count.update(|count| count.wrapping_add(1));
        AsyncResource {
            id: state.resource_count.get().wrapping_add(MAIN_RESOURCE.id),
            trigger_id: state.running.get().id,
        }
    }

    /// Reads the id and the trigger id from the first two arguments of an op.
    fn from_arguments(arguments: Arguments) -> JsResult<AsyncResource> {
        Ok(AsyncResource {
            id: arguments.get(0).to_number()? as u32,
            trigger_id: arguments.get(1).to_number()? as u32,
        })
    }

    /// Calls the `init` hooks with `type_name` and `object`, which defaults to an empty one.
    pub(crate) fn emit_init(self, engine: &Engine, type_name: &str, object: Option<&Value>) -> JsResult<()> {
        if !has_enabled_hooks(engine) {
            return Ok(());
        }
        let object = match object {
            Some(object) => object.clone(),
            None => engine.create_object()?.into_value(),
        };
        emit_hook(
            engine,
            "init",
            self.id,
            &[engine.to_value(type_name)?, engine.to_value(self.trigger_id)?, object],
        )
    }

    /// Calls `callback` as this resource, between the `before` and `after` hooks.
    pub(crate) fn call(self, engine: &Engine, callback: &Value, this: &Value, arguments: &[Value]) -> JsResult<Value> {
        self.run_in_scope(engine, || {
            emit_hook(engine, "before", self.id, &[])?;
            let result = engine
                .call(callback, this, arguments)
                .map_err(|error| engine.catch(error));
            match result {
                Ok(value) => emit_hook(engine, "after", self.id, &[]).map(|()| value),
                Err(exception) => {
                    let exception = exception?;
                    emit_hook(engine, "after", self.id, &[])?;
                    Err(engine.ctx().throw(exception))
                }
            }
        })
    }

    fn run_in_scope<T>(self, engine: &Engine, work: impl FnOnce() -> T) -> T {
        let state = engine.get_state::<HookState>();
        let outer_resource = state.running.replace(self);
        let result = work();
        state.running.set(outer_resource);
        result
    }

    /// Arranges for the `destroy` hooks to run, together with those of other resources, before the next immediates.
    pub(crate) fn queue_destroy(self, engine: &Engine) {
        let state = engine.get_state::<HookState>();
        if !state
            .enabled_hooks
            .borrow()
            .iter()
            .any(|hook| hook.get_own_value("destroy").is_some())
        {
            return;
        }
        state.destroyed_ids.borrow_mut().push(self.id);
        if state.destroyed_ids.borrow().len() == 1 {
            let callback = engine.create_callback_id();
            engine.register_callback(callback, Span::NONE, |engine, _| emit_queued_destroys(engine));
            engine.send_request(Request::NativeImmediate(callback));
        }
    }
}

/// Calls `run_entry` with the async id of the top level, which an ES module does not have.
pub(crate) fn run_in_main_scope<T>(engine: &Engine, run_entry: impl FnOnce() -> T) -> T {
    if engine.code.is_module() {
        run_entry()
    } else {
        MAIN_RESOURCE.run_in_scope(engine, run_entry)
    }
}

pub(super) fn is_loaded(engine: &Engine) -> bool {
    engine.get_loaded_extension(&EXTENSION).is_some()
}

fn has_enabled_hooks(engine: &Engine) -> bool {
    !engine.get_state::<HookState>().enabled_hooks.borrow().is_empty()
}

/// Aborts the run if a hook is enabled, because it would miss the resources of the operation at `origin`.
pub(super) fn reject_unobserved_operation(engine: &Engine, origin: Origin) {
    if !has_enabled_hooks(engine) {
        return;
    }
    let operation = match origin.primitive {
        Primitive::Read | Primitive::ReadFile | Primitive::Stat => "files",
        Primitive::Pbkdf2 | Primitive::Scrypt | Primitive::RandomBytes => "`crypto`",
        Primitive::Microtask => "`queueMicrotask`",
        _ => "promises",
    };
    let message = format!("`async_hooks` are not modelled for {operation}");
    let diagnostic = Diagnostic::error(DiagnosticCode::UnsupportedApi, origin.span, message)
        .with_help("hooks see timers, immediates and ticks; disable them before anything else");
    engine.request_abort(Completion::Aborted(diagnostic.into()));
}

pub(super) fn emit_queued_destroys(engine: &Engine) -> JsResult<()> {
    for id in engine.get_state::<HookState>().destroyed_ids.take() {
        emit_hook(engine, "destroy", id, &[])?;
    }
    Ok(())
}

/// Calls the callback `name` of each enabled hook with `id` and `more_arguments`.
fn emit_hook(engine: &Engine, name: &str, id: u32, more_arguments: &[Value]) -> JsResult<()> {
    let hooks = engine.get_state::<HookState>().enabled_hooks.borrow().clone();
    for hook in hooks {
        engine.call_method(&hook, name, &[&[engine.to_value(id)?], more_arguments].concat())?;
    }
    Ok(())
}

/// `setHookEnabled(callbacks, isEnabled)`
fn set_hook_enabled(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    engine.set_microtask_observer(Some(reject_unobserved_operation));
    let callbacks = Object::from_value(arguments.get(0).clone())?;
    let state = engine.get_state::<HookState>();
    let mut hooks = state.enabled_hooks.borrow_mut();
    hooks.retain(|hook| *hook != callbacks);
    if arguments.get(1).is_truthy() {
        hooks.push(callbacks);
    }
    Ok(engine.undefined())
}

/// `createResource(type, triggerId, object)`, which returns the new id.
fn create_resource(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let resource = AsyncResource {
        trigger_id: arguments.get(1).to_number()? as u32,
        ..AsyncResource::new(engine)
    };
    resource.emit_init(engine, &arguments.get(0).to_text()?, Some(arguments.get(2)))?;
    engine.to_value(resource.id)
}
