//! The `process` object: its events, uncaught exceptions, unhandled rejections and `exit`.

use rustc_hash::FxHashMap;

use super::abort::AbortReason;
use super::instruction::Pc;
use super::machine::{AbruptCompletion, Exception, ExecutionResult, Machine};
use super::object::RecordClass;
use super::slots::Slot;
use super::value::{HeapRef, Value};
use crate::dsl::syntax::tree::ProcessEvent;
use crate::event_loop::{Completion, GuestEvent, PromiseId, Request, ThrownValue};

/// The state of the `process` object.
#[derive(Clone, Debug, Default)]
pub(super) struct Process {
    listeners: Vec<Listener>,
    /// The rejected promises that have no handler and have not been reported.
    unhandled_rejections: FxHashMap<PromiseId, HeapRef>,
    /// Whether listeners are running. The loop may still report a promise that they handle.
    is_emitting: bool,
    uncaught_exception: Option<UncaughtException>,
    /// The `process` value, once `on` has returned it.
    object: Option<Value>,
}

/// A listener of a process event.
#[derive(Clone, Copy, Debug)]
struct Listener {
    event: ProcessEvent,
    callback: Value,
    /// The instruction that added the listener.
    site: Pc,
}

/// The arguments of the next `uncaughtException` event.
#[derive(Clone, Copy, Debug)]
struct UncaughtException {
    exception: Exception,
    /// `UnhandledRejection` if the exception came through a promise, and otherwise `UncaughtException`.
    origin: ProcessEvent,
}

impl Process {
    /// Iterates over the values that the collector must keep.
    pub(super) fn roots(&self) -> impl Iterator<Item = Value> {
        let callbacks = self.listeners.iter().map(|listener| listener.callback);
        let promises = self.unhandled_rejections.values().map(|promise| Value::from(*promise));
        let thrown_value = self.uncaught_exception.map(|uncaught| uncaught.exception.value);
        callbacks.chain(promises).chain(thrown_value).chain(self.object)
    }

    /// Retains `promise`, which was rejected with no handler, until it is handled or reported.
    pub(super) fn track_rejection(&mut self, id: PromiseId, promise: HeapRef) {
        self.unhandled_rejections.insert(id, promise);
    }

    /// Releases the rejected promise `id`, which now has a handler.
    pub(super) fn untrack_rejection(&mut self, id: PromiseId) {
        if !self.is_emitting {
            self.unhandled_rejections.remove(&id);
        }
    }
}

impl Machine<'_> {
    /// Calls `process.on(event, callback)`, and returns `process`.
    #[inline(never)]
    pub(super) fn add_listener(&mut self, event: ProcessEvent, callback: Value) -> Value {
        self.state.process.listeners.push(Listener {
            event,
            callback,
            site: self.site,
        });
        self.record_event(|machine| GuestEvent::Listen {
            event: event.name().into(),
            span: machine.current_span(),
        });

        if let Some(object) = self.state.process.object {
            return object;
        }
        let object = self.create_record(RecordClass::Opaque("process"), Vec::new());
        self.state.process.object = Some(object);
        object
    }

    /// Calls the current listeners of `event`, and returns whether there were any. The caller keeps `arguments` alive.
    fn emit_event(&mut self, event: ProcessEvent, arguments: &[Value]) -> ExecutionResult<bool> {
        let mut listeners = self.state.process.listeners.clone();
        self.add_cost(listeners.len() as u64);
        listeners.retain(|listener| listener.event == event);

        self.state.process.is_emitting = true;
        let result = self.call_listeners(&listeners, arguments);
        self.state.process.is_emitting = false;
        result?;
        Ok(!listeners.is_empty())
    }

    fn call_listeners(&mut self, listeners: &[Listener], arguments: &[Value]) -> ExecutionResult {
        for listener in listeners {
            self.site = listener.site;
            self.record_event(|machine| GuestEvent::Listener {
                span: machine.current_span(),
            });
            self.invoke_callback(listener.callback, arguments)?;
        }
        Ok(())
    }

    /// Emits `event`, which is `exit` or `beforeExit`, with `exit_code`.
    #[inline(never)]
    pub(super) fn emit_exit_event(&mut self, event: ProcessEvent, exit_code: i32) -> ExecutionResult {
        self.emit_event(event, &[f64::from(exit_code).into()])?;
        Ok(())
    }

    /// Stores `exception` for the next `uncaughtException` event, whose second argument is the name of `origin`.
    /// Returns the completion that reports it to the loop.
    pub(super) fn store_uncaught_exception(&mut self, exception: Exception, origin: ProcessEvent) -> Completion {
        self.state.process.uncaught_exception = Some(UncaughtException { exception, origin });
        Completion::Threw(self.describe_exception(exception))
    }

    pub(super) fn describe_exception(&mut self, exception: Exception) -> Box<ThrownValue> {
        let text = self.format_thrown_value(exception.value);
        let span = self.code.get_origin(exception.site).span;
        Box::new(ThrownValue { text, span })
    }

    /// Emits `uncaughtException` with the stored exception.
    #[inline(never)]
    pub(super) fn emit_uncaught_exception(&mut self) -> ExecutionResult {
        let Some(UncaughtException { exception, origin }) = self.state.process.uncaught_exception else {
            return Ok(());
        };
        let origin_name = self.create_string(origin.name());
        self.slots.set(Slot::TEMPORARY_ROOT, origin_name);

        let had_listeners = self.emit_event(ProcessEvent::UncaughtException, &[exception.value, origin_name])?;
        if had_listeners {
            return Ok(());
        }
        Err(Completion::NoListener(self.describe_exception(exception)).into())
    }

    /// Emits `unhandledRejection` for the promise `id`. With no listener, stores the error that Node throws for it.
    #[inline(never)]
    pub(super) fn emit_unhandled_rejection(&mut self, id: PromiseId) -> ExecutionResult {
        let Some(&promise) = self.state.process.unhandled_rejections.get(&id) else {
            return Ok(());
        };
        let Some(Err(reason)) = self.state.heap.get_promise(promise).outcome() else {
            unreachable!("only rejected promises are tracked")
        };

        let had_listeners = self.emit_event(ProcessEvent::UnhandledRejection, &[reason.value, promise.into()]);
        self.state.process.unhandled_rejections.remove(&id);
        if had_listeners? {
            return Ok(());
        }

        self.site = reason.site;
        let error = self.create_unhandled_rejection_error(reason.value)?;
        self.state.process.uncaught_exception = Some(UncaughtException {
            exception: self.create_exception(error),
            origin: ProcessEvent::UnhandledRejection,
        });
        Err(Completion::NoListener(self.describe_exception(reason)).into())
    }

    /// Calls `process.exit(exit_code)`, and returns the completion that ends the current call.
    pub(super) fn exit_process(&mut self, exit_code: Value) -> AbruptCompletion {
        match exit_code.as_number() {
            Some(exit_code) if exit_code.fract() == 0.0 && exit_code.abs() <= f64::from(i32::MAX) => {
                self.scheduler.send_request(Request::ExitCode(exit_code as i32));
            }
            _ if exit_code.is_nullish() => {}
            _ => return self.abort_run(AbortReason::NonIntegerExitCode),
        }
        Completion::Exited(self.current_span()).into()
    }
}
