//! Closures, calls, returns and the unwinding of exceptions.
//!
//! A method that transfers control returns the [`Pc`] at which execution continues.

use super::call_stack::{Continuation, Frame};
use super::code::{Function, TOP_LEVEL_FUNCTION};
use super::instruction::{HALT, Pc};
use super::machine::{Exception, ExecutionResult, Machine};
use super::object::{INLINE_CAPTURE_COUNT, Object};
use super::promises::Outcome;
use super::slots::{Slot, SlotRange, Slots};
use super::value::{HeapRef, UnpackedValue, Value};
use crate::base::cost::interpreter as cost;
use crate::event_loop::GuestEvent;
use crate::runtime::MisconceptionModel;
use crate::semantics::errors::GuestError;

/// The continuation of a call from outside any frame whose result is not used.
pub(super) const HALT_AND_DISCARD: Continuation = Continuation {
    pc: HALT,
    result: Slot::DISCARD,
};

impl Machine<'_> {
    /// Creates a closure of the function `function_index` from the current values of the slots that it captures.
    #[inline(never)]
    pub(super) fn create_closure(&mut self, function_index: u32) -> HeapRef {
        let captured_slots = &self.code.get_function(function_index).captured_slots;
        if captured_slots.len() > INLINE_CAPTURE_COUNT {
            let captures = captured_slots.iter().map(|slot| self.slots.get(*slot)).collect();
            return self.allocate(Object::LargeClosure {
                function_index,
                captures,
            });
        }

        let mut captures = [Value::UNDEFINED; INLINE_CAPTURE_COUNT];
        for (capture, slot) in captures.iter_mut().zip(captured_slots) {
            *capture = self.slots.get(*slot);
        }
        self.allocate(Object::Closure {
            function_index,
            captures,
        })
    }

    /// Calls `callee` with at most two `arguments` from outside any frame, runs it to its end, and returns its result.
    #[inline(always)]
    pub(super) fn invoke_callback(&mut self, callee: Value, arguments: &[Value]) -> ExecutionResult<Value> {
        let arguments = self.store_arguments(arguments);
        let continuation = Continuation {
            pc: HALT,
            result: Slot::RESULT,
        };
        let pc = self.enter_function(callee, arguments, continuation, Value::UNDEFINED)?;
        self.run_from(pc)?;
        Ok(self.slots.get(Slot::RESULT))
    }

    /// Stores at most two `arguments` in the slots that are reserved for the machine's own calls.
    #[inline(always)]
    pub(super) fn store_arguments(&mut self, arguments: &[Value]) -> SlotRange {
        let range = SlotRange {
            first: Slot::FIRST_ARGUMENT,
            count: arguments.len() as u32,
        };
        self.slots.write_range(range, arguments);
        range
    }

    /// Pushes a frame for `callee`, or runs it to its end if it is a native function.
    /// `outcome_target` becomes [`Frame::outcome_target`], unless `callee` is async.
    #[inline(always)]
    pub(super) fn enter_function(
        &mut self,
        callee: Value,
        arguments: SlotRange,
        continuation: Continuation,
        outcome_target: Value,
    ) -> ExecutionResult<Pc> {
        let state = &mut *self.state;
        let (function_index, captures): (u32, &[Value]) = match callee.as_function_index() {
            Some(function_index) => (function_index, &[]),
            None => match state.heap.get_object(callee) {
                Some(Object::Closure {
                    function_index,
                    captures,
                }) => (*function_index, captures),
                Some(Object::LargeClosure {
                    function_index,
                    captures,
                }) => (*function_index, captures),
                _ => return self.call_native_function(callee, arguments, continuation),
            },
        };
        if state.call_stack.is_full() {
            return Err(self.throw_error(GuestError::StackOverflow));
        }

        let function = self.code.get_function(function_index);
        let frame = Frame {
            function_index,
            continuation,
            outcome_target,
            coroutine: HeapRef::NONE,
        };
        state.instruction_count += cost::CALL + state.call_stack.push(frame, self.code, self.slots);
        if function.parameter_count > 0 || !captures.is_empty() {
            state.instruction_count += copy_inputs(self.slots, function, arguments, captures);
        }

        if self.is_traced && continuation.pc != HALT {
            self.record_event(|machine| GuestEvent::Call {
                span: machine.current_span(),
            });
        }
        if function.is_async {
            return self.start_async_function(function_index, function.entry_pc);
        }
        self.site = function.entry_pc;
        self.begin_frame(function_index)?;
        Ok(function.entry_pc)
    }

    /// Finishes the call of an async function, whose frame has been pushed.
    #[inline(never)]
    fn start_async_function(&mut self, function_index: u32, entry_pc: Pc) -> ExecutionResult<Pc> {
        let promise = self.create_promise();
        self.state.call_stack.current_frame_mut().outcome_target = promise.into();

        let call_site = std::mem::replace(&mut self.site, entry_pc);
        self.begin_frame(function_index)?;
        if self.has_misconception(MisconceptionModel::AsyncStartsLater) {
            return Ok(self.defer_async_function(call_site));
        }
        Ok(entry_pc)
    }

    #[inline(never)]
    fn call_native_function(
        &mut self,
        callee: Value,
        arguments: SlotRange,
        continuation: Continuation,
    ) -> ExecutionResult<Pc> {
        let argument = self.slots.read_range(arguments).next().unwrap_or(Value::UNDEFINED);
        match callee.unpack() {
            UnpackedValue::Resolve(resolvers) => self.call_resolving_function(resolvers, Ok(argument)),
            UnpackedValue::Reject(resolvers) => {
                self.call_resolving_function(resolvers, Err(self.create_exception(argument)));
            }
            _ => return Err(self.throw_not_a_function("")),
        }
        Ok(self.continue_with(continuation, Value::UNDEFINED))
    }

    /// Traces the entry of the function `function_index`, whose frame and locals are set up, and polls the safepoint.
    #[inline(always)]
    pub(super) fn begin_frame(&mut self, function_index: u32) -> ExecutionResult {
        if self.is_traced && function_index != TOP_LEVEL_FUNCTION {
            self.record_event(move |machine| {
                let function = machine.code.get_function(function_index);
                GuestEvent::Enter {
                    name: function.name.clone(),
                    span: function.span,
                }
            });
        }
        self.poll_safepoint()
    }

    #[inline(always)]
    pub(super) fn pop_frame(&mut self) -> Frame {
        let frame = self.state.call_stack.pop(self.code, self.slots);
        if self.is_traced && frame.function_index != TOP_LEVEL_FUNCTION {
            self.record_event(|_| GuestEvent::Leave);
        }
        frame
    }

    /// Passes `result` to `continuation`.
    #[inline(always)]
    pub(super) fn continue_with(&mut self, continuation: Continuation, result: Value) -> Pc {
        self.slots.set(continuation.result, result);
        continuation.pc
    }

    /// Returns `result` from the running function.
    #[inline(always)]
    pub(super) fn leave_function(&mut self, result: Value) -> Pc {
        if self.state.call_stack.current_frame_mut().outcome_target != Value::UNDEFINED {
            return self.leave_with_outcome(Ok(result));
        }
        let frame = self.pop_frame();
        self.continue_with(frame.continuation, result)
    }

    /// Pops a frame that has an `outcome_target`, and passes `outcome` to that target.
    #[inline(never)]
    fn leave_with_outcome(&mut self, outcome: Outcome) -> Pc {
        let frame = self.pop_frame();
        if frame.coroutine != HeapRef::NONE {
            self.state.heap.remove(frame.coroutine);
        }

        if let Some(promise) = frame.outcome_target.as_object() {
            self.resolve_or_reject(promise, outcome);
        } else if frame.function_index == TOP_LEVEL_FUNCTION {
            self.finish_module(outcome);
        } else if outcome.is_err() {
            self.call_resolving_function(frame.outcome_target.to_heap_ref(), outcome);
        }
        self.continue_with(frame.continuation, frame.outcome_target)
    }

    /// Pops frames until one catches `exception` or turns it into a rejection. Returns it as the error if none does.
    #[cold]
    pub(super) fn unwind(&mut self, exception: Exception) -> ExecutionResult<Pc> {
        while let Some(frame) = self.state.call_stack.frames().last() {
            if let Some(handler_index) = self.code.sites[self.site as usize].handler_index {
                let handler = self.code.exception_handlers[handler_index as usize];
                self.slots.set(handler.exception, exception.value);
                self.slots
                    .set(handler.exception.offset(1), Value::from_internal_index(exception.site));
                return Ok(handler.target);
            }
            if frame.outcome_target != Value::UNDEFINED {
                return Ok(self.leave_with_outcome(Err(exception)));
            }

            let return_pc = self.pop_frame().continuation.pc;
            if return_pc != HALT {
                self.site = return_pc - 1;
            }
        }
        Err(exception.into())
    }
}

/// Copies `arguments` and `captures` into the locals of `function`, and returns the cost of that.
/// It is out of line because many callbacks have no inputs.
#[inline(never)]
fn copy_inputs(slots: Slots, function: &Function, arguments: SlotRange, captures: &[Value]) -> u64 {
    let mut local = function.locals.first;
    for index in 0..function.parameter_count {
        let argument = if index < arguments.count {
            slots.get(arguments.first.offset(index))
        } else {
            Value::UNDEFINED
        };
        slots.set(local, argument);
        local = local.offset(1);
    }
    for capture in &captures[..function.captured_slots.len()] {
        slots.set(local, *capture);
        local = local.offset(1);
    }
    u64::from(local.0 - function.locals.first.0) / cost::INPUTS_PER_INSTRUCTION
}
