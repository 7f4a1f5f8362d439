//! Timers, immediates and animation frames: the callbacks that a program can cancel.

use rustc_hash::FxHashMap;

use super::abort::AbortReason;
use super::machine::{ExecutionResult, Machine};
use super::object::{Object, RecordClass};
use super::slots::Slot;
use super::value::{HeapRef, Value};
use crate::base::cost::interpreter as cost;
use crate::dsl::syntax::Builtin;
use crate::event_loop::{self, CallbackId};
use crate::semantics::arguments::check_delay;
use crate::semantics::handles::{HandleKind, HandleState, create_start_request};

/// A handle object. Its [`CallbackId`] is its index in the heap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Handle {
    /// A function, or the promise of a `sleep`.
    pub(super) callback: Value,
    /// A number. It is stored as a `Value` for that type's alignment.
    delay: Value,
    pub(super) state: HandleState,
}

impl Handle {
    /// Returns the loop's description of this handle, which is stored at `handle_ref`.
    fn to_loop_handle(self, handle_ref: HeapRef) -> event_loop::Handle {
        self.state
            .kind()
            .to_loop_handle(CallbackId(handle_ref.0), self.delay.to_number_or_nan())
    }
}

/// The numeric ids that a browser returns instead of handle objects.
#[derive(Clone, Debug, Default)]
pub(super) struct BrowserHandles {
    handles_by_id: FxHashMap<Value, HeapRef>,
    last_id: f64,
}

impl BrowserHandles {
    fn assign_id(&mut self, handle_ref: HeapRef) -> Value {
        self.last_id += 1.0;
        self.handles_by_id.insert(self.last_id.into(), handle_ref);
        self.last_id.into()
    }

    /// Removes the ids of the handles that the collector is about to free.
    pub(super) fn remove_unmarked(&mut self, marks: &[bool]) {
        self.handles_by_id.retain(|_, handle_ref| marks[handle_ref.0 as usize]);
    }
}

impl Machine<'_> {
    /// Schedules a timeout or an interval, and returns its handle.
    pub(super) fn start_timer(
        &mut self,
        kind: HandleKind,
        callback: Value,
        delay: Option<Value>,
    ) -> ExecutionResult<Value> {
        let delay = match delay {
            Some(delay) => self.convert_to_number(delay)?,
            None => 0.0,
        };
        if let Err(argument) = check_delay(delay, &self.state.options.profile) {
            return Err(self.abort_run(AbortReason::UnsupportedArgument(argument)));
        }
        Ok(self.start_handle(kind, callback, delay))
    }

    /// Schedules `callback`, and returns the value that identifies it to the program.
    pub(super) fn start_handle(&mut self, kind: HandleKind, callback: Value, delay: f64) -> Value {
        self.add_cost(cost::HANDLE);
        let handle = Handle {
            callback,
            delay: delay.into(),
            state: HandleState::new(kind),
        };
        let handle_ref = self.allocate(Object::Handle(handle));
        let request = create_start_request(handle.to_loop_handle(handle_ref), self.current_origin());
        self.scheduler.send_request(request);

        if self.state.options.profile.is_browser() {
            return self.state.browser_handles.assign_id(handle_ref);
        }
        handle_ref.into()
    }

    /// Runs the callback of the handle at `handle_ref`.
    #[inline(never)]
    pub(super) fn fire_handle(&mut self, handle_ref: HeapRef) -> ExecutionResult {
        // A callback that clears its own handle makes it inactive, and so no longer a root.
        self.slots.set(Slot::TEMPORARY_ROOT, handle_ref);

        let handle = self.state.heap.get_handle(handle_ref);
        let callback = handle.callback;
        let kind = handle.state.kind();
        let result = if handle.state.start_callback() {
            self.run_handle_callback(kind, callback)
        } else {
            Ok(())
        };
        self.state.heap.get_handle(handle_ref).state.finish_callback();
        result
    }

    fn run_handle_callback(&mut self, kind: HandleKind, callback: Value) -> ExecutionResult {
        if let Some(sleep_promise) = self.as_promise(callback) {
            self.site = self.state.heap.get_promise(sleep_promise).site;
            self.settle_promise(sleep_promise, Ok(Value::UNDEFINED));
            return Ok(());
        }

        // The search branches on each clock sample, so the clock is read only for a callback that can see it.
        let mut timestamp = None;
        if kind == HandleKind::Frame && self.get_parameter_count(callback) > 0 {
            timestamp = Some(Value::from(self.scheduler.read_clock() as f64));
        }
        self.invoke_callback(callback, timestamp.as_slice())?;
        Ok(())
    }

    /// Clears the handle or browser id `value`. Any other value is ignored.
    pub(super) fn clear_handle(&mut self, value: Value) {
        let handle_ref = match self.state.heap.get_object(value) {
            Some(Object::Handle(_)) => Some(value.to_heap_ref()),
            _ => self.state.browser_handles.handles_by_id.get(&value).copied(),
        };
        let Some(handle_ref) = handle_ref else {
            return;
        };

        let span = self.current_span();
        let handle = self.state.heap.get_handle(handle_ref);
        if let Some(request) = handle.state.clear(handle.to_loop_handle(handle_ref), span) {
            self.scheduler.send_request(request);
        }
    }

    /// Calls `method`, which is `ref`, `unref` or `refresh`, on `receiver`.
    pub(super) fn call_handle_method(&mut self, method: Builtin, receiver: Value) -> ExecutionResult {
        let method_name = method.info().name;
        let handle_ref = match self.state.heap.get_object(receiver) {
            Some(Object::Handle(_)) => receiver.to_heap_ref(),
            Some(Object::Record(record)) if matches!(record.class, RecordClass::Opaque(_)) => {
                return Err(self.abort_run(AbortReason::UnsupportedReceiver { method_name }));
            }
            _ => return Err(self.throw_missing_method(receiver, method_name)),
        };

        let origin = self.current_origin();
        let handle = self.state.heap.get_handle(handle_ref);
        let request = match (method, handle.to_loop_handle(handle_ref)) {
            (Builtin::Refresh, event_loop::Handle::Timer(timer)) => handle.state.refresh(timer, origin),
            (Builtin::Refresh, _) => return Err(self.throw_missing_method(receiver, method_name)),
            (_, loop_handle) => handle
                .state
                .set_referenced(loop_handle, method == Builtin::Ref, origin.span),
        };
        if let Some(request) = request {
            self.scheduler.send_request(request);
        }
        Ok(())
    }
}
