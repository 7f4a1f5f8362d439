//! Jobs: the callbacks that the loop runs once and that a program cannot cancel.

use super::calls::HALT_AND_DISCARD;
use super::code::Code;
use super::instruction::Pc;
use super::machine::{Exception, ExecutionResult, Machine};
use super::object::Object;
use super::promises::Outcome;
use super::value::{HeapRef, Value};
use crate::base::cost::interpreter as cost;
use crate::event_loop::{CallbackId, GuestEvent, Origin};
use crate::runtime::{MisconceptionModel, Primitive};

/// A unit of deferred work. Its [`CallbackId`] is its index in the heap. It is packed to fill a heap object exactly.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(2))]
pub(super) struct Job {
    pub(super) kind: JobKind,
    /// Whether the loop holds the job, or it is running.
    pub(super) is_queued: bool,
    /// The instruction that created the job.
    pub(super) site: Pc,
    /// Each [`JobKind`] defines the meaning of `operand` and `target`.
    pub(super) operand: Value,
    pub(super) target: HeapRef,
    /// While the job waits for a promise, the job that subscribed before it. Afterwards, that promise.
    pub(super) link: HeapRef,
}

/// What a [`Job`] does. Its input is the outcome of the promise that it waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum JobKind {
    /// Calls `operand`.
    Call,
    /// Calls `operand` with the argument of the event of the job's primitive.
    Event,
    /// Passes a file's contents to the callback `operand`, or else to the promise `target`.
    Read,
    /// Calls `operand` if the input is a fulfilment, and resolves the promise `target`.
    Then,
    /// Calls `operand` if the input is a rejection, and resolves the promise `target`.
    Catch,
    /// Calls `operand`, waits for its result, and settles the promise `target` with the input.
    Finally,
    /// Settles `target` with the outcome of the promise `operand`, unless the input, from a `finally`, is a rejection.
    AfterFinally,
    /// Subscribes the promise `target` to the promise `operand`.
    Adopt,
    /// Settles the promise `target` with the input.
    Forward,
    /// Calls `operand` with the resolving functions of the promise `target`.
    CallWithResolvers,
    /// Passes the input to the combinator `target`. `operand` is the index of the input.
    CombinatorInput,
    /// Runs the coroutine `target` from its `await`. If the job waited for no promise, `operand` is the input.
    Resume,
    /// Runs the coroutine `target` from the instruction index `operand`.
    Start,
    /// Runs the suspended stack `target` from its `await`.
    ResumeStack,
    /// Decrements the cell `target`, and throws a module's error `operand` once that reaches zero.
    ThrowModuleError,
    /// Calls the pending mutation observers.
    NotifyObservers,
}

impl Job {
    #[inline(always)]
    pub(super) fn new(kind: JobKind, site: Pc, operand: Value, target: HeapRef) -> Job {
        Job {
            kind,
            is_queued: false,
            site,
            operand,
            target,
            link: HeapRef::NONE,
        }
    }

    /// Sets the job's link to `link`, and returns the previous one.
    #[inline(always)]
    pub(super) fn replace_link(&mut self, link: HeapRef) -> HeapRef {
        let previous_link = self.link;
        self.link = link;
        previous_link
    }

    /// Returns the origin that the trace shows for a job that waits for a promise.
    #[inline(always)]
    pub(super) fn get_reaction_origin(&self, code: &Code) -> Origin {
        let origin = code.get_origin(self.site);
        match self.kind {
            JobKind::AfterFinally | JobKind::Forward | JobKind::CombinatorInput => Origin {
                primitive: Primitive::Reaction,
                ..origin
            },
            _ => origin,
        }
    }
}

impl Machine<'_> {
    /// Stores `job` until the loop calls the returned id.
    #[inline(always)]
    pub(super) fn register_job(&mut self, job: Job) -> CallbackId {
        self.add_cost(cost::JOB);
        let job_ref = self.allocate(Object::Job(Job { is_queued: true, ..job }));
        CallbackId(job_ref.0)
    }

    /// Queues a new `job` as a microtask, which the trace shows as `primitive`.
    #[inline(always)]
    pub(super) fn queue_microtask(&mut self, job: Job, primitive: Primitive) {
        let callback = self.register_job(job);
        let origin = Origin {
            primitive,
            ..self.code.get_origin(job.site)
        };
        self.scheduler.queue_microtask(callback, origin);
    }

    /// Queues the job at `job_ref`, whose promise has settled.
    #[inline(always)]
    pub(super) fn queue_reaction(&mut self, job_ref: HeapRef) {
        let job = self.state.heap.get_job(job_ref);
        job.is_queued = true;
        let kind = job.kind;
        let origin = job.get_reaction_origin(self.code);

        if self.state.options.profile.misconception.is_some() && self.is_eager_reaction(kind) {
            self.state.eager_jobs.push_back(job_ref);
        } else {
            self.scheduler.queue_microtask(CallbackId(job_ref.0), origin);
        }
    }

    /// Returns whether the misconception model runs a reaction of this `kind` without queuing it.
    #[cold]
    fn is_eager_reaction(&self, kind: JobKind) -> bool {
        // Outside any frame, a promise is settled by the previous reaction in its chain.
        let is_settled_by_reaction = self.state.call_stack.is_empty()
            && matches!(
                self.current_origin().primitive,
                Primitive::Promise | Primitive::Then | Primitive::Catch | Primitive::Finally
            );
        (self.has_misconception(MisconceptionModel::ChainRunsAtOnce) && is_settled_by_reaction)
            || (self.has_misconception(MisconceptionModel::ReturnedPromiseIsFree) && kind == JobKind::Forward)
    }

    /// Runs and frees the job at `job_ref`. It stays in the heap while it runs, which keeps its references alive.
    #[inline(always)]
    pub(super) fn run_job(&mut self, job_ref: HeapRef) -> ExecutionResult {
        let job = *self.state.heap.get_job(job_ref);
        self.site = job.site;
        let result = match job.kind {
            JobKind::Call => self.invoke_callback(job.operand, &[]).map(drop),
            JobKind::Resume => {
                let input = self.get_job_input(job.link, job.operand);
                self.resume_coroutine(job.target, input)
            }
            JobKind::Then | JobKind::Catch => self.run_reaction(job),
            _ => self.run_uncommon_job(job_ref),
        };
        self.state.heap.remove_job(job_ref);
        result
    }

    /// Returns the outcome of the settled `promise` that a job waited for, or `default` if it waited for none.
    #[inline(always)]
    fn get_job_input(&mut self, promise: HeapRef, default: Value) -> Outcome {
        if promise == HeapRef::NONE {
            return Ok(default);
        }
        let outcome = self.state.heap.get_promise(promise).outcome();
        outcome.expect("a reaction runs after its promise has settled")
    }

    #[inline(always)]
    fn run_reaction(&mut self, job: Job) -> ExecutionResult {
        let outcome = match (self.get_job_input(job.link, Value::UNDEFINED), job.kind) {
            (Ok(value), JobKind::Then) | (Err(Exception { value, .. }), JobKind::Catch) => {
                self.call_handler(job, &[value])?
            }
            (input, _) => {
                self.record_event(|_| GuestEvent::PassOn);
                input
            }
        };
        self.resolve_or_reject(job.target, outcome);
        Ok(())
    }

    /// Calls the handler of the reaction `job`, and turns a throw from it into a rejected outcome.
    #[inline(always)]
    fn call_handler(&mut self, job: Job, arguments: &[Value]) -> ExecutionResult<Outcome> {
        let result = self.invoke_callback(job.operand, arguments);
        self.site = job.site;
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(abrupt) => Ok(Err(abrupt.into_exception()?)),
        }
    }

    #[inline(never)]
    fn run_uncommon_job(&mut self, job_ref: HeapRef) -> ExecutionResult {
        let job = *self.state.heap.get_job(job_ref);
        let input = self.get_job_input(job.link, Value::UNDEFINED);
        match job.kind {
            JobKind::Event => self.call_event_listener(job.operand)?,
            JobKind::Finally => self.run_finally_reaction(job, input)?,
            JobKind::AfterFinally => {
                let original_outcome = self.get_job_input(job.operand.to_heap_ref(), Value::UNDEFINED);
                self.settle_promise(job.target, input.and(original_outcome));
            }
            JobKind::Adopt => {
                let forward_job = Job::new(JobKind::Forward, job.site, Value::UNDEFINED, job.target);
                self.subscribe_job(job.operand.to_heap_ref(), forward_job);
            }
            JobKind::Forward => self.settle_promise(job.target, input),
            JobKind::CallWithResolvers => {
                let pc = self.call_with_resolvers(job.operand, job.target, HALT_AND_DISCARD)?;
                self.run_from(pc)?;
            }
            JobKind::CombinatorInput => {
                self.accept_combinator_input(job.target, job.operand.to_internal_index(), input)
            }
            JobKind::Start => self.start_coroutine(job.target, job.operand.to_internal_index())?,
            JobKind::ResumeStack => self.resume_whole_stack(job.target, input)?,
            JobKind::ThrowModuleError => self.propagate_module_error(job)?,
            JobKind::NotifyObservers => self.notify_observers()?,
            JobKind::Call | JobKind::Resume | JobKind::Then | JobKind::Catch | JobKind::Read => {
                unreachable!("`run_job` or `finish_read` runs a job of kind {:?}", job.kind)
            }
        }
        Ok(())
    }

    fn run_finally_reaction(&mut self, job: Job, input: Outcome) -> ExecutionResult {
        match self.call_handler(job, &[])? {
            Ok(value) if value.as_object().is_none() && self.has_misconception(MisconceptionModel::ChainRunsAtOnce) => {
                self.settle_promise(job.target, input);
            }
            Ok(value) => {
                let handler_promise = self.coerce_to_promise(value);
                let derived_promise = self.create_promise();
                let next_job = Job::new(JobKind::AfterFinally, job.site, job.link.into(), derived_promise);
                self.subscribe_job(handler_promise, next_job);
                self.resolve_promise(job.target, derived_promise.into());
            }
            Err(exception) => self.settle_promise(job.target, Err(exception)),
        }
        Ok(())
    }
}
