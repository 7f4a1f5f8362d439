//! The scheduling primitives and the built-in functions.

use super::abort::AbortReason;
use super::jobs::{Job, JobKind};
use super::machine::{ExecutionResult, Machine};
use super::object::RecordClass;
use super::slots::Slot;
use super::value::{HeapRef, Value};
use crate::dsl::syntax::Builtin;
use crate::event_loop::{CallbackId, Completion, Origin, Request};
use crate::runtime::Primitive;
use crate::semantics::handles::HandleKind;

impl Machine<'_> {
    /// Schedules `callback` with `primitive`, and returns the value of that expression.
    /// `argument` holds the primitive's delay or path.
    #[inline(always)]
    pub(super) fn schedule_callback(
        &mut self,
        primitive: Primitive,
        callback: Value,
        argument: Option<Slot>,
    ) -> ExecutionResult<Value> {
        let job = Job::new(JobKind::Call, self.site, callback, HeapRef::NONE);
        match primitive {
            Primitive::Tick => {
                let callback_id = self.register_job(job);
                self.scheduler.queue_tick(callback_id, self.current_origin());
                Ok(Value::UNDEFINED)
            }
            Primitive::Microtask => {
                self.queue_microtask(job, primitive);
                Ok(Value::UNDEFINED)
            }
            Primitive::Promise => {
                let target = self.create_promise();
                self.queue_microtask(
                    Job {
                        kind: JobKind::Then,
                        target,
                        ..job
                    },
                    primitive,
                );
                Ok(target.into())
            }
            _ => self.schedule_with_request(primitive, callback, argument),
        }
    }

    /// Schedules `callback` with a `primitive` that reaches the loop as a [`Request`], or through an observer.
    #[inline(never)]
    fn schedule_with_request(
        &mut self,
        primitive: Primitive,
        callback: Value,
        argument: Option<Slot>,
    ) -> ExecutionResult<Value> {
        let argument = argument.map(|slot| self.slots.get(slot));
        match primitive {
            Primitive::Timeout => self.start_timer(HandleKind::Timeout, callback, argument),
            Primitive::Interval => self.start_timer(HandleKind::Interval, callback, argument),
            Primitive::Immediate => Ok(self.start_handle(HandleKind::Immediate, callback, 0.0)),
            Primitive::Frame => Ok(self.start_handle(HandleKind::Frame, callback, 0.0)),
            Primitive::ReadFile => {
                self.start_callback_read(callback, argument)?;
                Ok(Value::UNDEFINED)
            }
            Primitive::Pending => Ok(self.create_socket(callback, Request::Pending)),
            Primitive::Close => Ok(self.create_socket(callback, Request::Close)),
            Primitive::PostMessage => {
                self.request_event(callback, Request::Message);
                Ok(Value::UNDEFINED)
            }
            Primitive::Mutation => {
                self.queue_observer(callback);
                Ok(Value::UNDEFINED)
            }
            _ => unreachable!("{primitive:?} takes no callback of its own"),
        }
    }

    /// Sends the request that `create_request` builds, for an event that calls `listener`.
    fn request_event(&mut self, listener: Value, create_request: fn(CallbackId, Origin) -> Request) {
        let callback_id = self.register_job(Job::new(JobKind::Event, self.site, listener, HeapRef::NONE));
        self.scheduler
            .send_request(create_request(callback_id, self.current_origin()));
    }

    fn create_socket(&mut self, listener: Value, create_request: fn(CallbackId, Origin) -> Request) -> Value {
        self.request_event(listener, create_request);
        self.create_record(RecordClass::Opaque("Socket"), Vec::new())
    }

    /// Calls the `listener` of a socket or a message port with the argument of its event.
    pub(super) fn call_event_listener(&mut self, listener: Value) -> ExecutionResult {
        let argument = match self.current_origin().primitive {
            _ if self.get_parameter_count(listener) == 0 => Value::UNDEFINED,
            Primitive::Pending => self.create_connect_error(),
            Primitive::Close => Value::FALSE,
            _ => self.create_record(RecordClass::Opaque("MessageEvent"), vec![("data", 0.0.into())]),
        };
        self.invoke_callback(listener, &[argument])?;
        Ok(())
    }

    /// Calls `builtin` with the value in the slot `argument`, and returns its result.
    #[inline(never)]
    pub(super) fn call_builtin(&mut self, builtin: Builtin, argument: Option<Slot>) -> ExecutionResult<Value> {
        let argument = argument.map(|slot| self.slots.get(slot));
        let value = argument.unwrap_or(Value::UNDEFINED);
        let result = match builtin {
            Builtin::Resolved => self.coerce_to_promise(value).into(),
            Builtin::Rejected => self.create_rejected_promise(self.create_exception(value)).into(),
            Builtin::All | Builtin::Race | Builtin::Any | Builtin::AllSettled => {
                self.start_combinator(builtin, value)?.into()
            }
            Builtin::Sleep => {
                let promise = self.create_promise();
                self.state.heap.get_promise(promise).site = self.site;
                self.start_timer(HandleKind::Timeout, promise.into(), argument)?;
                promise.into()
            }
            Builtin::Read => self.start_promise_read(argument)?.into(),
            Builtin::Clear => {
                self.clear_handle(value);
                Value::UNDEFINED
            }
            Builtin::Ref | Builtin::Unref | Builtin::Refresh => {
                self.call_handle_method(builtin, value)?;
                value
            }
            Builtin::Busy => {
                self.busy_wait(value)?;
                Value::UNDEFINED
            }
            Builtin::Exit => return Err(self.exit_process(value)),
            Builtin::Error => {
                let message = if value == Value::UNDEFINED {
                    self.create_string("")
                } else {
                    self.convert_to_string(value)?
                };
                self.create_record(RecordClass::Error { name: "Error", message }, Vec::new())
            }
        };
        Ok(result)
    }

    /// Blocks for `duration` milliseconds, as a loop on `Date.now()` does.
    fn busy_wait(&mut self, duration: Value) -> ExecutionResult {
        let duration = self.convert_to_primitive(duration)?;
        if duration.is_string() {
            return Err(self.abort_run(AbortReason::BusyDurationIsString));
        }

        let duration_ms = self.convert_to_number(duration)?.ceil();
        if duration_ms == f64::INFINITY && self.state.options.step_limit.is_some() {
            return Err(Completion::StepLimitExceeded(self.current_span()).into());
        }
        if duration_ms > f64::from(i32::MAX) {
            return Err(self.abort_run(AbortReason::BusyDurationTooLong));
        }
        if duration_ms > 0.0 {
            self.scheduler.send_request(Request::WaitForDate(duration_ms as u32));
        }
        Ok(())
    }
}
