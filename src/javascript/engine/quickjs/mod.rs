//! The only `unsafe` code in the crate: the parts of QuickJS that rquickjs does not wrap.
//!
//! # Lifetimes
//!
//! rquickjs ties each value to a closure by a lifetime, but a guest must keep values between the loop's calls. The
//! aliases here use `'static` instead, which is sound under two rules that [`super::Engine`] upholds: every value is
//! dropped before its [`Vm`], and no value is stored outside its engine, such as in a `static`.

#![allow(unsafe_code)]

mod allocator;
mod bytecode;
mod host_object;
mod jobs;
mod objects;

use std::rc::Rc;

use rquickjs::promise::PromiseHookType;
use rquickjs::{Context, Runtime, qjs};

pub(super) use self::allocator::MemoryMeter;
pub(super) use self::bytecode::{Goal, compile_to_bytecode};
pub(super) use self::host_object::HostObject;
pub(super) use self::jobs::{Job, JobQueue};
pub(crate) use self::objects::{Attributes, ObjectExt, OwnProperty, ValueExt};

pub(crate) type Ctx = rquickjs::Ctx<'static>;
pub(crate) type Value = rquickjs::Value<'static>;
pub(crate) type Object = rquickjs::Object<'static>;
pub(crate) type Function = rquickjs::Function<'static>;
pub(crate) type Promise = rquickjs::Promise<'static>;
pub(crate) type Module = rquickjs::Module<'static>;
/// An error is `rquickjs::Error::Exception` while the thrown value is pending in the context.
pub(crate) type JsResult<T> = rquickjs::Result<T>;
pub(crate) type JsError = rquickjs::Error;

/// The callbacks through which QuickJS reports to the engine.
pub(super) struct Hooks {
    /// Called after every 10,000 calls and backward branches. Returning `true` throws an uncatchable error.
    pub on_interrupt: fn() -> bool,
    /// Called with a promise that is rejected with no handler (`false`), or that then gets one (`true`).
    pub on_rejection: fn(promise: Value, reason: Value, is_handled: bool),
    /// Called with a promise that is fulfilled, before its reactions are queued.
    pub on_fulfillment: Option<fn(promise: Value)>,
}

/// A QuickJS runtime with one context.
pub(super) struct Vm {
    // Fields are dropped in this order.
    pub ctx: Ctx,
    pub jobs: JobQueue,
    /// The class ids of a [`HostObject`] that is not callable, and of one that is.
    host_class_ids: [u32; 2],
    _context: Context,
    pub runtime: Runtime,
}

impl Vm {
    pub(crate) fn new(memory: Rc<MemoryMeter>, hooks: Hooks) -> JsResult<Vm> {
        let runtime = Runtime::new_with_alloc(allocator::MeteredAllocator::new(memory.clone()))?;
        let context = Context::full(&runtime)?;
        // SAFETY: `context` outlives `ctx`, and only the thread that created the runtime uses it.
        let ctx = unsafe { Ctx::from_raw(context.as_raw()) };
        let jobs = JobQueue::locate(&ctx, memory.first_allocation_bytes())?;

        runtime.set_interrupt_handler(Some(Box::new(hooks.on_interrupt)));
        runtime.set_host_promise_rejection_tracker(Some(Box::new(move |_, promise, reason, is_handled| {
            (hooks.on_rejection)(extend_value(promise), extend_value(reason), is_handled);
        })));
        if let Some(on_fulfillment) = hooks.on_fulfillment {
            runtime.set_promise_hook(Some(Box::new(move |_, hook_type, promise, _| {
                if hook_type == PromiseHookType::Resolve {
                    on_fulfillment(extend_value(promise));
                }
            })));
        }
        let host_class_ids = [
            HostObject::<false>::find_class_id(&ctx)?,
            HostObject::<true>::find_class_id(&ctx)?,
        ];
        Ok(Vm {
            ctx,
            jobs,
            host_class_ids,
            _context: context,
            runtime,
        })
    }

    /// Lets JavaScript use `stack_bytes` of the native stack below the caller's frame.
    pub(crate) fn limit_stack(&self, stack_bytes: usize) {
        // SAFETY: the runtime is alive, and both functions only set its fields.
        unsafe {
            let runtime = qjs::JS_GetRuntime(self.ctx.as_raw().as_ptr());
            qjs::JS_UpdateStackTop(runtime);
            qjs::JS_SetMaxStackSize(runtime, stack_bytes as _);
        }
    }

    /// Lets a `catch` block handle `error`. QuickJS makes each `InternalError` uncatchable.
    pub(crate) fn make_catchable(&self, error: &Value) {
        // SAFETY: `error` is alive, and `JS_ClearUncatchableError` only borrows it.
        unsafe { qjs::JS_ClearUncatchableError(self.ctx.as_raw().as_ptr(), error.as_raw()) };
    }

    /// Throws an error that skips every `catch` and `finally` block.
    pub(crate) fn throw_uncatchable(&self) -> JsError {
        // SAFETY: `JS_NewError` returns an owned value, and `JS_SetUncatchableError` only borrows it.
        let error = unsafe { take_value(&self.ctx, qjs::JS_NewError(self.ctx.as_raw().as_ptr())) };
        match error {
            Ok(error) => {
                // SAFETY: `error` is alive.
                unsafe { qjs::JS_SetUncatchableError(self.ctx.as_raw().as_ptr(), error.as_raw()) };
                self.ctx.throw(error)
            }
            Err(out_of_memory) => out_of_memory,
        }
    }

    /// Adds `handler` as a reaction to both outcomes of `promise`, without reading any of its properties.
    pub(crate) fn add_reaction(&self, promise: &Value, handler: &Value) -> JsResult<()> {
        let (ctx, handler) = (self.ctx.as_raw().as_ptr(), handler.as_raw());
        // SAFETY: the arguments are borrowed, and the derived promise is returned owned.
        unsafe { take_value(&self.ctx, qjs::JS_PromiseThen(ctx, promise.as_raw(), handler, handler)) }.map(drop)
    }

    /// The specification's `PromiseResolve(%Promise%, value)`.
    pub(crate) fn resolve_promise(&self, value: &Value) -> JsResult<Value> {
        // SAFETY: `value` is borrowed, and the promise is returned owned.
        unsafe {
            take_value(
                &self.ctx,
                qjs::JS_NewSettledPromise(self.ctx.as_raw().as_ptr(), false, value.as_raw()),
            )
        }
    }

    pub(crate) fn mark_as_handled(&self, promise: &Value) {
        // SAFETY: `promise` is borrowed.
        unsafe { qjs::JS_PromiseMarkAsHandled(self.ctx.as_raw().as_ptr(), promise.as_raw()) }
    }
}

/// Takes ownership of `raw`, which a QuickJS function of `ctx` returned.
///
/// # Safety
///
/// The caller must own a reference to `raw`, and not free it.
unsafe fn take_value(ctx: &Ctx, raw: qjs::JSValue) -> JsResult<Value> {
    // SAFETY: by the caller's guarantee.
    unsafe {
        if qjs::JS_IsException(raw) {
            Err(JsError::Exception)
        } else {
            Ok(Value::from_raw(ctx.clone(), raw))
        }
    }
}

/// Gives a value that rquickjs passes to a callback the lifetime of this module's aliases.
fn extend_value(value: rquickjs::Value<'_>) -> Value {
    // SAFETY: the types differ only in their lifetime. See the module's documentation.
    unsafe { std::mem::transmute(value) }
}

/// Converts a module of the running engine to the lifetime that a callback of rquickjs must return.
pub(super) fn narrow_module<'js>(module: Module) -> rquickjs::Module<'js> {
    // SAFETY: the types differ only in their lifetime, and a runtime has one context.
    unsafe { std::mem::transmute(module) }
}

/// Converts a value of the running engine to the lifetime that a callback of rquickjs must return.
pub(super) fn narrow_value<'js>(value: Value) -> rquickjs::Value<'js> {
    // SAFETY: the types differ only in their lifetime, and a runtime has one context.
    unsafe { std::mem::transmute(value) }
}
