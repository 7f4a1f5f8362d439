//! The interpreter's state, and its implementation of [`Guest`].

use std::collections::VecDeque;
use std::sync::Arc;

use super::call_stack::CallStack;
use super::code::Code;
use super::handles::BrowserHandles;
use super::heap::Heap;
use super::instruction::Pc;
use super::limits::OPERATIONS_PER_REPORT;
use super::object::Object;
use super::observers::MutationObservers;
use super::process::Process;
use super::slots::Slots;
use super::value::{HeapRef, Value};
use crate::base::cost::interpreter as cost;
use crate::base::source::Span;
use crate::dsl::syntax::tree::ProcessEvent;
use crate::event_loop::{Call, Completion, Guest, GuestEvent, GuestOptions, Origin, Scheduler};
use crate::runtime::MisconceptionModel;

/// One run of a compiled program.
#[derive(Clone)]
pub(super) struct Interpreter {
    code: Arc<Code>,
    slots: Box<[Value]>,
    state: State,
}

/// Everything that a run changes, apart from its slots.
#[derive(Clone)]
pub(super) struct State {
    pub(super) options: GuestOptions,
    pub(super) heap: Heap,
    pub(super) call_stack: CallStack,
    pub(super) process: Process,
    pub(super) observers: MutationObservers,
    pub(super) browser_handles: BrowserHandles,
    /// Jobs that a misconception model runs at the end of the current callback, bypassing the loop's queues.
    pub(super) eager_jobs: VecDeque<HeapRef>,
    pub(super) next_promise_id: u32,
    /// The cost of the run so far, in the unit of [`cost`].
    pub(super) instruction_count: u64,
    pub(super) instruction_limit: u64,
    /// The loop iterations and calls that remain until the next `Request::Work`.
    pub(super) operations_until_report: u32,
}

/// An interpreter connected to the event loop, for the duration of one [`Guest::call`].
pub(super) struct Machine<'a> {
    pub(super) code: &'a Code,
    pub(super) slots: Slots<'a>,
    pub(super) state: &'a mut State,
    pub(super) scheduler: &'a mut dyn Scheduler,
    pub(super) is_traced: bool,
    /// The instruction that is running, or the one that created the running job.
    pub(super) site: Pc,
}

/// A thrown value, and the instruction that first threw it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exception {
    pub(super) value: Value,
    pub(super) site: Pc,
}

/// Why code did not run to its end. It is boxed so that every [`ExecutionResult`] fits in CPU registers.
#[derive(Debug)]
pub(super) struct AbruptCompletion(Box<AbruptCause>);

#[derive(Debug)]
enum AbruptCause {
    Throw(Exception),
    /// The call from the loop ends with this completion. The program cannot catch it.
    Uncatchable(Completion),
}

/// The result of an operation that may throw, exit or exceed a limit.
pub(super) type ExecutionResult<T = ()> = Result<T, AbruptCompletion>;

impl AbruptCompletion {
    /// Returns the exception that a `catch` would receive, or else `self` as the error.
    pub(super) fn into_exception(self) -> ExecutionResult<Exception> {
        match *self.0 {
            AbruptCause::Throw(exception) => Ok(exception),
            AbruptCause::Uncatchable(_) => Err(self),
        }
    }
}

impl From<Exception> for AbruptCompletion {
    fn from(exception: Exception) -> AbruptCompletion {
        AbruptCompletion(Box::new(AbruptCause::Throw(exception)))
    }
}

impl From<Completion> for AbruptCompletion {
    fn from(completion: Completion) -> AbruptCompletion {
        AbruptCompletion(Box::new(AbruptCause::Uncatchable(completion)))
    }
}

impl Interpreter {
    pub(super) fn new(code: Arc<Code>, options: GuestOptions) -> Interpreter {
        let slots: Box<[Value]> = code.initial_slots.as_slice().into();
        let instruction_limit = match options.step_limit {
            Some(step_limit) => step_limit.saturating_mul(cost::INSTRUCTIONS_PER_STEP),
            None => u64::MAX,
        };
        let state = State {
            options,
            heap: Heap::new(),
            call_stack: CallStack::new(code.functions.len()),
            process: Process::default(),
            observers: MutationObservers::default(),
            browser_handles: BrowserHandles::default(),
            eager_jobs: VecDeque::new(),
            next_promise_id: 0,
            instruction_count: cost::START + slots.len() as u64 / cost::BULK_SLOTS_PER_INSTRUCTION,
            instruction_limit,
            operations_until_report: OPERATIONS_PER_REPORT,
        };
        Interpreter { code, slots, state }
    }
}

impl Guest for Interpreter {
    fn call(&mut self, call: Call<'_>, scheduler: &mut dyn Scheduler) -> Completion {
        self.state.instruction_count += cost::CALLBACK;
        let mut machine = Machine {
            code: &self.code,
            slots: Slots::new(&mut self.slots),
            state: &mut self.state,
            is_traced: scheduler.is_traced(),
            scheduler,
            site: 0,
        };
        match machine.handle_call(call) {
            Ok(()) => Completion::Returned,
            Err(abrupt) => machine.complete_abruptly(abrupt),
        }
    }

    fn step_count(&self) -> u64 {
        self.state.instruction_count / cost::INSTRUCTIONS_PER_STEP
    }

    fn fork(&self) -> Option<Box<dyn Guest>> {
        Some(Box::new(self.clone()))
    }

    fn size_in_bytes(&self) -> usize {
        let heap = &self.state.heap;
        let heap_bytes = heap.used_bytes().max(size_of_val(heap.objects()));
        size_of::<Interpreter>() + heap_bytes + size_of_val(&*self.slots) + self.state.call_stack.size_in_bytes()
    }
}

impl Machine<'_> {
    #[inline(always)]
    fn handle_call(&mut self, call: Call<'_>) -> ExecutionResult {
        match call {
            Call::Callback(callback) => match self.state.heap[HeapRef(callback.0)] {
                Object::Job(_) => self.run_job(HeapRef(callback.0))?,
                _ => self.fire_handle(HeapRef(callback.0))?,
            },
            Call::Script => self.run_script()?,
            Call::File(callback, outcome) => self.finish_read(HeapRef(callback.0), outcome)?,
            Call::Uncaught => self.emit_uncaught_exception()?,
            Call::Unhandled(promise) => self.emit_unhandled_rejection(promise)?,
            // `.loop` cannot listen for `rejectionHandled`.
            Call::HandledLate(_) => {}
            Call::BeforeExit(exit_code) => self.emit_exit_event(ProcessEvent::BeforeExit, exit_code)?,
            Call::Exit(exit_code) => self.emit_exit_event(ProcessEvent::Exit, exit_code)?,
        }

        if self.state.eager_jobs.is_empty() {
            return Ok(());
        }
        self.run_eager_jobs()
    }

    #[cold]
    fn run_eager_jobs(&mut self) -> ExecutionResult {
        while let Some(job_ref) = self.state.eager_jobs.pop_front() {
            self.run_job(job_ref)?;
        }
        Ok(())
    }

    #[cold]
    fn complete_abruptly(&mut self, abrupt: AbruptCompletion) -> Completion {
        // `exit` does not unwind its frames, and the `exit` listeners run next.
        while !self.state.call_stack.is_empty() {
            self.pop_frame();
        }
        match *abrupt.0 {
            AbruptCause::Throw(exception) => self.store_uncaught_exception(exception, ProcessEvent::UncaughtException),
            AbruptCause::Uncatchable(completion) => completion,
        }
    }

    #[inline(always)]
    pub(super) fn allocate(&mut self, object: Object) -> HeapRef {
        self.state.heap.allocate(object)
    }

    #[inline]
    pub(super) fn has_misconception(&self, misconception: MisconceptionModel) -> bool {
        self.state.options.profile.has_misconception(misconception)
    }

    /// Returns the primitive and the span of [`Machine::site`].
    #[inline]
    pub(super) fn current_origin(&self) -> Origin {
        self.code.get_origin(self.site)
    }

    pub(super) fn current_span(&self) -> Span {
        self.current_origin().span
    }

    /// Records the result of `create_event` if the run is traced, and otherwise does not call it.
    #[inline(always)]
    pub(super) fn record_event(&mut self, create_event: impl FnOnce(&Self) -> GuestEvent) {
        if self.is_traced {
            self.record_event_unconditionally(create_event);
        }
    }

    #[cold]
    #[inline(never)]
    fn record_event_unconditionally(&mut self, create_event: impl FnOnce(&Self) -> GuestEvent) {
        let event = create_event(self);
        self.scheduler.record_event(event);
    }

    /// Returns `value` as an exception that the current instruction throws.
    pub(super) fn create_exception(&self, value: Value) -> Exception {
        Exception { value, site: self.site }
    }
}
