//! QuickJS, connected to the event loop. This layer knows no API of Node or of a browser: extensions supply those.
//!
//! An [`Engine`] is one guest's state. Its methods are spread over the modules below by topic.

mod api_surface;
mod call_stack;
mod clock;
mod error_messages;
mod errors;
mod extension;
mod functions;
mod inspect;
mod intrinsic_names;
mod limits;
mod loops;
mod memoization;
mod modules;
mod probes;
mod promises;
mod quickjs;
mod rejections;
mod scheduler;
mod sites;
mod tasks;
mod work;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rquickjs::IntoJs;
use scoped_tls_hkt::scoped_thread_local;

pub(super) use self::api_surface::ApiPatch;
pub(super) use self::clock::STARTUP_MS;
pub(super) use self::extension::{Exports, Extension, include_script};
pub(super) use self::functions::{Arguments, Op};
pub(super) use self::inspect::inspect_op;
pub(crate) use self::limits::Limits;
pub(super) use self::quickjs::{Attributes, Function, JsError, JsResult, Object, ObjectExt, Value, ValueExt};
pub(super) use self::tasks::QueueKind;

use self::functions::call_op;
use self::quickjs::{Ctx, Hooks, MemoryMeter, Vm};
use super::compile::Code;
use crate::base::cost;
use crate::event_loop::{Completion, GuestOptions, Scheduler};
use crate::runtime::Profile;
use crate::semantics::random::RandomSource;

// QuickJS's callbacks carry no context, so during a call they find the engine and the loop here.
scoped_thread_local!(static ENGINE: Engine);
scoped_thread_local!(static mut SCHEDULER: for<'a> &'a mut (dyn Scheduler + 'a));

/// One instance of QuickJS that runs one program.
pub(super) struct Engine {
    pub code: Arc<Code>,
    pub profile: Profile,
    pub is_traced: bool,
    /// The built-ins that [`intrinsic_names::INTRINSIC_NAMES`] lists, before the program could replace them.
    intrinsics: Object,
    function_prototype: Object,
    meter: limits::Meter,
    sites: sites::Sites,
    tasks: tasks::Tasks,
    clock: clock::Clock,
    work: work::WorkCounter,
    memoization: memoization::Memoization,
    random: RefCell<RandomSource>,
    errors: errors::Errors,
    promises: promises::Promises,
    rejections: rejections::Rejections,
    call_stack: call_stack::CallStack,
    modules: modules::Modules,
    extensions: extension::Registry,
    /// The messages of the warnings that have been sent.
    warnings: RefCell<Vec<String>>,
    /// This is the last field, so that it is dropped after every value.
    vm: Vm,
}

impl Engine {
    /// Creates an engine with only the language's own globals. Call [`Engine::start`] in its first call.
    pub(crate) fn new(
        code: Arc<Code>,
        options: GuestOptions,
        limits: Limits,
        is_traced: bool,
        extensions: Vec<&'static Extension>,
    ) -> JsResult<Engine> {
        let memory = Rc::new(MemoryMeter::new(limits.memory_bytes));
        let hooks = Hooks {
            on_interrupt: || ENGINE.is_set() && Engine::with_current(Engine::handle_interrupt),
            on_rejection: |promise, reason, is_handled| {
                Engine::with_current(|engine| engine.track_rejection(promise, reason, is_handled));
            },
            on_fulfillment: if is_traced {
                Some(|promise| Engine::with_current(|engine| engine.report_settlement(&promise, true)))
            } else {
                None
            },
        };
        let vm = Vm::new(memory.clone(), hooks)?;
        vm.runtime.set_loader(modules::ModuleLoader, modules::ModuleLoader);

        let intrinsics = Object::new_proto(vm.ctx.clone(), None)?;
        let globals = vm.ctx.globals();
        for name in intrinsic_names::INTRINSIC_NAMES {
            intrinsics.set(*name, globals.get::<_, Value>(*name)?)?;
        }
        Ok(Engine {
            code,
            profile: options.profile,
            is_traced,
            intrinsics,
            function_prototype: Function::prototype(vm.ctx.clone()),
            meter: limits::Meter::new(memory, limits, options.step_limit),
            sites: sites::Sites::new(&vm.ctx)?,
            tasks: tasks::Tasks::default(),
            clock: clock::Clock::new(options.inputs),
            work: work::WorkCounter::new(&vm.ctx)?,
            memoization: memoization::Memoization::default(),
            random: RefCell::new(RandomSource::new(options.inputs)),
            errors: errors::Errors::default(),
            promises: promises::Promises::default(),
            rejections: rejections::Rejections::default(),
            call_stack: call_stack::CallStack::default(),
            modules: modules::Modules::default(),
            extensions: extension::Registry::new(extensions),
            warnings: RefCell::default(),
            vm,
        })
    }

    /// Installs the probes and the globals of each extension.
    pub(crate) fn start(&self) -> JsResult<()> {
        self.consume_steps(cost::JS_ENGINE_START)?;
        self.install_probes()?;
        self.install_error_hooks()?;
        self.install_promise_hooks()?;
        self.install_extensions()
    }

    /// Runs `work` as one call of the guest, which sends its requests to `scheduler`.
    ///
    /// `work` must handle exceptions. If the run is aborted, its result is replaced by the reason.
    pub(crate) fn run_call(&self, scheduler: &mut dyn Scheduler, work: impl FnOnce() -> Completion) -> Completion {
        let call = || {
            self.vm.limit_stack(self.meter.limits.stack_bytes);
            self.meter.add_steps(cost::JS_CALL);
            self.set_current_site(0);
            let completion = work();
            self.check_limits();
            self.finish_call();
            // An abort leaves its uncatchable error pending.
            self.ctx().catch();
            self.meter.take_abort_reason().unwrap_or(completion)
        };
        ENGINE.set(self, || SCHEDULER.set(scheduler, call))
    }

    /// Calls `work` with the engine whose [`Engine::run_call`] is in progress on this thread.
    fn with_current<T>(work: impl FnOnce(&Engine) -> T) -> T {
        ENGINE.with(work)
    }

    pub(crate) fn ctx(&self) -> &Ctx {
        &self.vm.ctx
    }

    pub(crate) fn global(&self) -> Object {
        self.ctx().globals()
    }

    /// Returns the original value of the global `name`, which must be among [`intrinsic_names::INTRINSIC_NAMES`].
    pub(crate) fn get_intrinsic(&self, name: &str) -> JsResult<Object> {
        self.intrinsics.get(name)
    }

    pub(crate) fn undefined(&self) -> Value {
        Value::new_undefined(self.ctx().clone())
    }

    pub(crate) fn null(&self) -> Value {
        Value::new_null(self.ctx().clone())
    }

    /// Converts a Rust string, number, boolean, `Option` or `Vec` to JavaScript.
    pub(crate) fn to_value(&self, value: impl IntoJs<'static>) -> JsResult<Value> {
        value.into_js(self.ctx())
    }

    /// `{}`
    pub(crate) fn create_object(&self) -> JsResult<Object> {
        Object::new(self.ctx().clone())
    }

    /// `Symbol.for(key)`
    pub(crate) fn get_registered_symbol(&self, key: &str) -> JsResult<Value> {
        rquickjs::Symbol::new_global(self.ctx().clone(), key).map(rquickjs::Symbol::into_value)
    }

    /// Returns a well-known symbol, such as `Symbol.toPrimitive` for the `name` `toPrimitive`.
    pub(crate) fn get_well_known_symbol(&self, name: &str) -> JsResult<Value> {
        self.get_intrinsic("Symbol")?.get(name)
    }
}
