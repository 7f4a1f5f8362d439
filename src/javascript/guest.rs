//! The calls that the event loop makes to a JavaScript program.

use std::sync::Arc;

use super::compile::Code;
use super::engine::{Engine, JsError, JsResult, Limits, ObjectExt, Value};
use super::extensions::{dom, list_extensions, node};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::event_loop::{Call, Completion, Footprint, Guest, GuestOptions, PromiseId, Scheduler, ThrownValue};
use crate::semantics::errors::GuestError;

/// The native stack that Rust code may use beyond [`Limits::stack_bytes`], such as to print nested data.
const STACK_MARGIN_BYTES: usize = 8 << 20;

/// Creates a guest for `code`. Its engine starts with the first call.
pub(crate) fn create_guest(code: Arc<Code>, options: GuestOptions, limits: Limits) -> Box<dyn Guest> {
    Box::new(JavaScriptGuest {
        code,
        options,
        limits,
        uncaught: None,
        engine: None,
    })
}

/// Calls `work` on a stack that is large enough for any guest.
///
/// Each call of a guest ensures that for itself, at the cost of a few system calls. Wrapping a whole run or search in
/// this function saves them.
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    let stack_bytes = 2 * (Limits::DEFAULT_STACK_BYTES + STACK_MARGIN_BYTES);
    stacker::maybe_grow(stack_bytes, stack_bytes, work)
}

struct JavaScriptGuest {
    code: Arc<Code>,
    options: GuestOptions,
    limits: Limits,
    /// It holds a value of `engine`, so it must be dropped first.
    uncaught: Option<UncaughtError>,
    engine: Option<Engine>,
}

/// What [`Call::Uncaught`] emits.
struct UncaughtError {
    value: Value,
    thrown: ThrownValue,
    is_rejection: bool,
}

impl Guest for JavaScriptGuest {
    fn call(&mut self, call: Call<'_>, scheduler: &mut dyn Scheduler) -> Completion {
        let engine = match &mut self.engine {
            Some(engine) => engine,
            no_engine => {
                let extensions = list_extensions(&self.options.profile);
                match Engine::new(
                    self.code.clone(),
                    self.options,
                    self.limits,
                    scheduler.is_traced(),
                    extensions,
                ) {
                    Ok(engine) => no_engine.insert(engine),
                    Err(error) => {
                        let message = format!("the JavaScript engine cannot start: {error}");
                        let diagnostic = Diagnostic::error(DiagnosticCode::HostFailure, Span::NONE, message);
                        return Completion::Aborted(diagnostic.into());
                    }
                }
            }
        };
        let engine = &*engine;
        let mut dispatcher = Dispatcher {
            engine,
            uncaught: &mut self.uncaught,
        };
        let stack_bytes = self.limits.stack_bytes + STACK_MARGIN_BYTES;
        stacker::maybe_grow(stack_bytes, stack_bytes, || {
            engine.run_call(scheduler, || {
                dispatcher
                    .dispatch(call)
                    .unwrap_or_else(|error| dispatcher.handle_exception(error))
            })
        })
    }

    fn latest_footprint(&self) -> Footprint {
        self.engine.as_ref().map_or(Footprint::Shared, Engine::latest_footprint)
    }

    fn step_count(&self) -> u64 {
        self.engine.as_ref().map_or(0, Engine::step_count)
    }
}

struct Dispatcher<'a> {
    engine: &'a Engine,
    uncaught: &'a mut Option<UncaughtError>,
}

impl Dispatcher<'_> {
    fn dispatch(&mut self, call: Call<'_>) -> JsResult<Completion> {
        let engine = self.engine;
        match call {
            Call::Script => {
                engine.start()?;
                dom::page::start_loading(engine)?;
                node::async_hooks::run_in_main_scope(engine, || engine.run_entry())?;
            }
            Call::Callback(callback) => engine.run_task(callback, None)?,
            Call::File(callback, outcome) => engine.run_task(callback, Some(outcome))?,
            Call::Uncaught => return self.emit_uncaught_exception(),
            Call::Unhandled(promise) => return self.emit_unhandled_rejection(promise),
            Call::HandledLate(promise) => self.emit_rejection_handled(promise)?,
            Call::BeforeExit(code) => node::process::emit_before_exit(engine, code)?,
            Call::Exit(code) => node::process::emit_exit(engine, code)?,
        }
        engine.check_entry_settled()?;
        Ok(Completion::Returned)
    }

    /// Returns how a call ends that `error` has unwound.
    fn handle_exception(&mut self, error: JsError) -> Completion {
        let engine = self.engine;
        // The engine replaces the completion of an aborted call.
        let Ok(value) = engine.catch(error) else {
            return Completion::Returned;
        };
        let span = engine.find_throw_span(&value).unwrap_or(engine.get_running_span());
        if dom::errors::emit_on_window(engine, "error", std::slice::from_ref(&value)).unwrap_or(false) {
            return Completion::Returned;
        }
        let thrown = ThrownValue {
            text: engine.format_thrown_value(&value),
            span,
        };
        let is_rejection = engine.take_is_entry_failure();
        *self.uncaught = Some(UncaughtError {
            value,
            thrown: thrown.clone(),
            is_rejection,
        });
        Completion::Threw(thrown.into())
    }

    fn emit_uncaught_exception(&mut self) -> JsResult<Completion> {
        let Some(UncaughtError {
            value,
            thrown,
            is_rejection,
        }) = self.uncaught.take()
        else {
            return Ok(Completion::Returned);
        };
        let origin = if is_rejection {
            "unhandledRejection"
        } else {
            "uncaughtException"
        };
        let arguments = [value, self.engine.to_value(origin)?];
        node::process::emit_event(self.engine, "uncaughtExceptionMonitor", &arguments)?;
        if node::process::emit_event(self.engine, "uncaughtException", &arguments)? {
            return Ok(Completion::Returned);
        }
        Ok(Completion::NoListener(thrown.into()))
    }

    fn emit_unhandled_rejection(&mut self, id: PromiseId) -> JsResult<Completion> {
        let engine = self.engine;
        let Some(rejection) = engine.get_unhandled_rejection(id) else {
            return Ok(Completion::Returned);
        };
        let arguments = [rejection.reason.clone(), rejection.promise];
        let is_handled = if engine.profile.is_browser() {
            dom::errors::emit_on_window(engine, "unhandledrejection", &arguments)?
        } else {
            node::process::emit_event(engine, "unhandledRejection", &arguments)?
        };
        if is_handled {
            return Ok(Completion::Returned);
        }
        let describe = |value: &Value| ThrownValue {
            text: engine.format_thrown_value(value),
            span: rejection.span,
        };
        let completion = Completion::NoListener(describe(&rejection.reason).into());
        let value = self.convert_reason_to_error(rejection.reason)?;
        *self.uncaught = Some(UncaughtError {
            thrown: describe(&value),
            value,
            is_rejection: true,
        });
        Ok(completion)
    }

    /// Returns the error that Node raises for an unhandled rejection with `reason`.
    fn convert_reason_to_error(&self, reason: Value) -> JsResult<Value> {
        if reason
            .as_object()
            .is_some_and(|reason| reason.is_error() || reason.get_own_value("stack").is_some())
        {
            return Ok(reason);
        }
        let reason = &self.engine.summarize_value(&reason).format_for_v8();
        let text = GuestError::UnhandledRejection { reason }.to_text(&self.engine.profile);
        Ok(self.engine.create_error_from_text(&text)?.into_value())
    }

    fn emit_rejection_handled(&self, id: PromiseId) -> JsResult<()> {
        let Some(rejection) = self.engine.take_handled_rejection(id) else {
            return Ok(());
        };
        if self.engine.profile.is_browser() {
            dom::errors::emit_on_window(self.engine, "rejectionhandled", &[rejection.reason, rejection.promise])?;
        } else {
            node::process::emit_rejection_handled(self.engine, rejection.promise)?;
        }
        Ok(())
    }
}
