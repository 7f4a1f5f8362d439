//! `await`: suspending a frame into the heap, and resuming it.

use super::call_stack::Frame;
use super::calls::HALT_AND_DISCARD;
use super::instruction::{HALT, Instruction, Pc};
use super::jobs::{Job, JobKind};
use super::machine::{ExecutionResult, Machine};
use super::object::Object;
use super::promises::Outcome;
use super::slots::Slot;
use super::value::{HeapRef, Value};
use crate::base::cost::interpreter as cost;
use crate::runtime::{MisconceptionModel, Primitive};

/// A whole call stack, suspended under [`MisconceptionModel::AwaitBlocks`].
#[derive(Clone, Debug)]
pub(super) struct SuspendedStack {
    /// Innermost first.
    pub(super) frames: Vec<Frame>,
    /// The locals of each of `frames`, in the same order.
    pub(super) locals: Vec<Value>,
    /// Substitutes for the result of the outermost frame.
    pub(super) result_promise: HeapRef,
}

impl Machine<'_> {
    /// Suspends the running function until `value` has settled, and returns the `Pc` of its caller.
    #[inline(never)]
    pub(super) fn await_value(&mut self, value: Value) -> ExecutionResult<Pc> {
        if self.has_misconception(MisconceptionModel::AwaitBlocks) {
            return self.suspend_whole_stack(value);
        }

        // A value that cannot be a thenable needs no promise: it takes one microtask on every runtime.
        let promise = match value.as_object() {
            None => None,
            Some(_) if self.state.options.profile.await_wraps_promises => Some(self.wrap_in_promise(value)),
            Some(_) => Some(self.coerce_to_promise(value)),
        };
        let (coroutine, caller_pc) = self.suspend_frame();
        let job = Job::new(JobKind::Resume, self.site, value, coroutine);
        match promise {
            Some(promise) => self.subscribe_job(promise, job),
            None => self.queue_microtask(job, Primitive::Await),
        }
        Ok(caller_pc)
    }

    /// Moves the running frame into a coroutine, and passes its promise to its caller.
    /// Returns the coroutine and the `Pc` of the caller.
    #[inline(always)]
    fn suspend_frame(&mut self) -> (HeapRef, Pc) {
        let frame = self.state.call_stack.current_frame_mut();
        let function_index = frame.function_index;
        let locals = self.slots.read_range(self.code.get_function(function_index).locals);
        let mut coroutine = frame.coroutine;
        if coroutine == HeapRef::NONE {
            let values = locals.chain([frame.outcome_target]).collect();
            coroutine = self.allocate(Object::Coroutine { function_index, values });
        } else if let Object::Coroutine { values, .. } = &mut self.state.heap[coroutine] {
            for (saved_value, value) in values.iter_mut().zip(locals) {
                *saved_value = value;
            }
        }

        let frame = self.pop_frame();
        (coroutine, self.continue_with(frame.continuation, frame.outcome_target))
    }

    /// Pushes the frame that `coroutine` holds onto the empty call stack.
    #[inline(always)]
    fn restore_frame(&mut self, coroutine: HeapRef) -> ExecutionResult {
        let state = &mut *self.state;
        let Object::Coroutine {
            function_index,
            ref values,
        } = state.heap[coroutine]
        else {
            unreachable!("expected Object::Coroutine")
        };
        let locals = self.code.get_function(function_index).locals;
        let outcome_target = values[locals.count as usize];
        let frame = Frame {
            function_index,
            continuation: HALT_AND_DISCARD,
            outcome_target,
            coroutine,
        };

        state.call_stack.push(frame, self.code, self.slots);
        self.slots.write_range(locals, values);
        self.add_cost(u64::from(locals.count) / cost::COROUTINE_SLOTS_PER_INSTRUCTION);
        self.begin_frame(function_index)
    }

    /// Runs `coroutine` from its `await`, which is [`Machine::site`] and evaluates to `outcome`.
    #[inline(always)]
    pub(super) fn resume_coroutine(&mut self, coroutine: HeapRef, outcome: Outcome) -> ExecutionResult {
        self.restore_frame(coroutine)?;
        let pc = self.finish_await(outcome)?;
        self.run_from(pc)
    }

    /// Completes the `await` at [`Machine::site`] with `outcome`, and returns the `Pc` at which execution continues.
    #[inline(always)]
    fn finish_await(&mut self, outcome: Outcome) -> ExecutionResult<Pc> {
        let Instruction::Await { output, .. } = self.code.instructions[self.site as usize] else {
            unreachable!("a frame is resumed at its await")
        };
        match outcome {
            Ok(value) => {
                self.slots.set(output, value);
                Ok(self.site + 1)
            }
            Err(exception) => self.unwind(exception),
        }
    }

    /// Applies [`MisconceptionModel::AsyncStartsLater`] to the frame that the call at `call_site` has just pushed.
    #[cold]
    pub(super) fn defer_async_function(&mut self, call_site: Pc) -> Pc {
        let entry_pc = Value::from_internal_index(self.site);
        let (coroutine, caller_pc) = self.suspend_frame();
        self.queue_microtask(
            Job::new(JobKind::Start, call_site, entry_pc, coroutine),
            Primitive::Microtask,
        );
        caller_pc
    }

    /// Runs a `coroutine` that [`Machine::defer_async_function`] suspended.
    #[cold]
    pub(super) fn start_coroutine(&mut self, coroutine: HeapRef, entry_pc: Pc) -> ExecutionResult {
        self.restore_frame(coroutine)?;
        self.run_from(entry_pc)
    }

    /// Awaits `value` under [`MisconceptionModel::AwaitBlocks`]: continues at once if it has settled, and otherwise
    /// suspends the callers too.
    #[cold]
    fn suspend_whole_stack(&mut self, value: Value) -> ExecutionResult<Pc> {
        let promise = self.coerce_to_promise(value);
        self.mark_handled(promise);
        if let Some(outcome) = self.state.heap.get_promise(promise).outcome() {
            return self.finish_await(Ok(outcome?));
        }

        let mut frames = Vec::new();
        let mut locals = Vec::new();
        while let Some(frame) = self.state.call_stack.frames().last() {
            locals.extend(
                self.slots
                    .read_range(self.code.get_function(frame.function_index).locals),
            );
            frames.push(self.pop_frame());
        }

        let result_promise = self.create_promise();
        self.slots.set(Slot::RESULT, result_promise);
        let stack = SuspendedStack {
            frames,
            locals,
            result_promise,
        };
        let stack_ref = self.allocate(Object::SuspendedStack(Box::new(stack)));
        self.subscribe_job(promise, Job::new(JobKind::ResumeStack, self.site, value, stack_ref));
        Ok(HALT)
    }

    /// Runs the [`SuspendedStack`] at `stack_ref` from its `await`, which evaluates to `outcome`.
    #[cold]
    pub(super) fn resume_whole_stack(&mut self, stack_ref: HeapRef, outcome: Outcome) -> ExecutionResult {
        let Object::SuspendedStack(mut stack) = self.state.heap[stack_ref].clone() else {
            unreachable!("expected Object::SuspendedStack")
        };
        self.slots.set(Slot::RESULT, Value::UNDEFINED);
        while let Some(frame) = stack.frames.pop() {
            let locals = self.code.get_function(frame.function_index).locals;
            let values = stack.locals.split_off(stack.locals.len() - locals.count as usize);
            self.state.call_stack.push(frame, self.code, self.slots);
            self.slots.write_range(locals, &values);
            self.begin_frame(frame.function_index)?;
        }

        let pc = self.finish_await(outcome)?;
        self.run_from(pc)?;
        self.resolve_promise(stack.result_promise, self.slots.get(Slot::RESULT));
        Ok(())
    }
}
