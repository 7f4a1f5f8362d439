//! Promises, which queue the same microtasks as V8's.

use super::call_stack::Continuation;
use super::instruction::Pc;
use super::jobs::{Job, JobKind};
use super::machine::{Exception, ExecutionResult, Machine};
use super::object::Object;
use super::slots::Slot;
use super::value::{HeapRef, Value};
use crate::base::cost::interpreter as cost;
use crate::event_loop::{GuestEvent, PromiseId, Request};
use crate::runtime::{MisconceptionModel, Primitive};
use crate::semantics::errors::GuestError;

/// How a promise settled, or how a function ended.
pub(super) type Outcome = Result<Value, Exception>;

/// A promise object.
#[derive(Clone, Copy, Debug)]
pub(super) struct Promise {
    /// The value or the reason. While the promise is pending, the job that subscribed last, which links to the others.
    pub(super) value: Value,
    id: PromiseId,
    /// The instruction that threw the reason. While the promise is pending, the `sleep` that created it, if any.
    pub(super) site: Pc,
    status: PromiseStatus,
    is_handled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PromiseStatus {
    Pending,
    Fulfilled,
    Rejected,
}

impl Promise {
    /// Returns how the promise settled, or `None` while it is pending.
    #[inline(always)]
    pub(super) fn outcome(&self) -> Option<Outcome> {
        match self.status {
            PromiseStatus::Pending => None,
            PromiseStatus::Fulfilled => Some(Ok(self.value)),
            PromiseStatus::Rejected => Some(Err(Exception {
                value: self.value,
                site: self.site,
            })),
        }
    }
}

impl Machine<'_> {
    /// Creates a pending promise.
    #[inline(always)]
    pub(super) fn create_promise(&mut self) -> HeapRef {
        let id = PromiseId(self.state.next_promise_id);
        self.state.next_promise_id = id.0.wrapping_add(1);
        self.add_cost(cost::PROMISE);
        self.record_event(move |machine| GuestEvent::Create {
            promise: id,
            span: machine.current_span(),
        });

        let promise = Promise {
            value: HeapRef::NONE.into(),
            id,
            site: 0,
            status: PromiseStatus::Pending,
            is_handled: false,
        };
        self.allocate(Object::Promise(promise))
    }

    #[inline(always)]
    pub(super) fn as_promise(&self, value: Value) -> Option<HeapRef> {
        match self.state.heap.get_object(value) {
            Some(Object::Promise(_)) => Some(value.to_heap_ref()),
            _ => None,
        }
    }

    /// Returns the `then` method of `value`, if it is a thenable that is not a promise.
    fn find_then_method(&self, value: Value) -> Option<Value> {
        match self.state.heap.get_object(value) {
            Some(Object::Record(record)) => record.get_property("then"),
            _ => None,
        }
    }

    /// Returns `Promise.resolve(value)`.
    #[inline]
    pub(super) fn coerce_to_promise(&mut self, value: Value) -> HeapRef {
        self.as_promise(value).unwrap_or_else(|| self.wrap_in_promise(value))
    }

    /// Returns `new Promise((resolve) => resolve(value))`.
    pub(super) fn wrap_in_promise(&mut self, value: Value) -> HeapRef {
        let promise = self.create_promise();
        self.resolve_promise(promise, value);
        promise
    }

    /// Returns `Promise.reject(exception.value)`.
    pub(super) fn create_rejected_promise(&mut self, exception: Exception) -> HeapRef {
        let promise = self.create_promise();
        self.settle_promise(promise, Err(exception));
        promise
    }

    /// Stores `new Promise(executor)` in `output`, and returns the `Pc` at which execution continues.
    #[inline(never)]
    pub(super) fn construct_promise(&mut self, output: Slot, executor: Value) -> ExecutionResult<Pc> {
        let promise = self.create_promise();
        self.slots.set(output, promise);

        let continuation = Continuation {
            pc: self.site + 1,
            result: Slot::DISCARD,
        };
        if self.has_misconception(MisconceptionModel::ExecutorIsAsync) {
            let job = Job::new(JobKind::CallWithResolvers, self.site, executor, promise);
            self.queue_microtask(job, Primitive::Microtask);
            return Ok(continuation.pc);
        }
        self.call_with_resolvers(executor, promise, continuation)
    }

    /// Enters `callee`, an executor or a thenable's `then`, with the resolving functions of `promise`.
    /// A throw from it rejects `promise`, unless that is already resolved.
    pub(super) fn call_with_resolvers(
        &mut self,
        callee: Value,
        promise: HeapRef,
        continuation: Continuation,
    ) -> ExecutionResult<Pc> {
        let resolvers = self.allocate(Object::Resolvers {
            promise,
            is_already_resolved: false,
        });
        let [resolve, reject] = Value::create_resolving_functions(resolvers);
        let arguments = self.store_arguments(&[resolve, reject]);
        self.enter_function(callee, arguments, continuation, reject)
    }

    /// Calls the `resolve` function of `resolvers` if `outcome` is `Ok`, and otherwise its `reject` function.
    pub(super) fn call_resolving_function(&mut self, resolvers: HeapRef, outcome: Outcome) {
        let Object::Resolvers {
            promise,
            ref mut is_already_resolved,
        } = self.state.heap[resolvers]
        else {
            unreachable!("expected Object::Resolvers")
        };
        if !std::mem::replace(is_already_resolved, true) {
            self.resolve_or_reject(promise, outcome);
        }
    }

    /// Resolves `promise` with the value of `outcome`, or rejects it with the exception.
    #[inline(always)]
    pub(super) fn resolve_or_reject(&mut self, promise: HeapRef, outcome: Outcome) {
        match outcome {
            Ok(value) if value.as_object().is_some() => self.resolve_promise(promise, value),
            Ok(value) => self.fulfil_promise(promise, value),
            Err(exception) => self.reject_promise(promise, exception),
        }
    }

    /// Fulfils `promise` with `value`, or makes it adopt the state of `value` if that is a thenable.
    pub(super) fn resolve_promise(&mut self, promise: HeapRef, value: Value) {
        match self.as_promise(value) {
            Some(inner) if inner == promise => {
                let error = self.create_error(GuestError::PromiseCycle);
                self.reject_promise(promise, self.create_exception(error));
            }
            Some(inner) if self.has_misconception(MisconceptionModel::ReturnedPromiseIsFree) => {
                self.mark_handled(inner);
                match self.state.heap.get_promise(inner).outcome() {
                    Some(outcome) => self.settle_promise(promise, outcome),
                    None => self.subscribe_job(inner, Job::new(JobKind::Forward, self.site, Value::UNDEFINED, promise)),
                }
            }
            Some(_) => self.queue_microtask(Job::new(JobKind::Adopt, self.site, value, promise), Primitive::Adopt),
            None => match self.find_then_method(value) {
                Some(then) => {
                    let job = Job::new(JobKind::CallWithResolvers, self.site, then, promise);
                    self.queue_microtask(job, Primitive::Adopt);
                }
                None => self.fulfil_promise(promise, value),
            },
        }
    }

    /// Fulfils or rejects the pending `promise`. Unlike resolution, this does not adopt a thenable.
    pub(super) fn settle_promise(&mut self, promise: HeapRef, outcome: Outcome) {
        match outcome {
            Ok(value) => self.fulfil_promise(promise, value),
            Err(exception) => self.reject_promise(promise, exception),
        }
    }

    #[inline(always)]
    fn fulfil_promise(&mut self, promise_ref: HeapRef, value: Value) {
        let promise = self.state.heap.get_promise(promise_ref);
        let last_reaction = std::mem::replace(&mut promise.value, value).to_heap_ref();
        promise.status = PromiseStatus::Fulfilled;

        let id = promise.id;
        self.record_settlement(id, true, self.site);
        if last_reaction != HeapRef::NONE {
            self.queue_reactions(promise_ref, last_reaction);
        }
    }

    fn reject_promise(&mut self, promise_ref: HeapRef, exception: Exception) {
        let promise = self.state.heap.get_promise(promise_ref);
        let last_reaction = std::mem::replace(&mut promise.value, exception.value).to_heap_ref();
        promise.status = PromiseStatus::Rejected;
        promise.site = exception.site;

        let Promise { id, is_handled, .. } = *promise;
        self.record_settlement(id, false, exception.site);
        if !is_handled {
            self.state.process.track_rejection(id, promise_ref);
            self.scheduler.send_request(Request::Rejected(id));
        }
        self.queue_reactions(promise_ref, last_reaction);
    }

    #[inline(always)]
    fn record_settlement(&mut self, promise: PromiseId, is_fulfilled: bool, site: Pc) {
        self.record_event(move |machine| GuestEvent::Settle {
            promise,
            fulfilled: is_fulfilled,
            span: machine.code.get_origin(site).span,
        });
    }

    /// Queues the jobs that waited for `promise` in the order of their subscription. `last_reaction` is the head of
    /// their list, which is linked in the opposite order.
    #[inline(never)]
    fn queue_reactions(&mut self, promise: HeapRef, last_reaction: HeapRef) {
        let mut reversed_head = HeapRef::NONE;
        let mut reaction = last_reaction;
        while reaction != HeapRef::NONE {
            let previous_reaction = self.state.heap.get_job(reaction).replace_link(reversed_head);
            reversed_head = reaction;
            reaction = previous_reaction;
        }

        let mut reaction = reversed_head;
        while reaction != HeapRef::NONE {
            let next_reaction = self.state.heap.get_job(reaction).replace_link(promise);
            self.queue_reaction(reaction);
            reaction = next_reaction;
        }
    }

    /// Records that the promise at `promise_ref` has a handler, and tells the loop if it was an unhandled rejection.
    #[inline(always)]
    pub(super) fn mark_handled(&mut self, promise_ref: HeapRef) {
        let promise = self.state.heap.get_promise(promise_ref);
        let was_handled = std::mem::replace(&mut promise.is_handled, true);
        if !was_handled && promise.status == PromiseStatus::Rejected {
            let id = promise.id;
            self.report_handled_rejection(id);
        }
    }

    #[cold]
    fn report_handled_rejection(&mut self, promise: PromiseId) {
        self.record_event(|machine| GuestEvent::Handle {
            promise,
            span: machine.current_span(),
        });
        self.state.process.untrack_rejection(promise);
        self.scheduler.send_request(Request::Handled(promise));
    }

    /// Queues `job` as a microtask once the promise at `promise_ref` has settled.
    #[inline(always)]
    pub(super) fn subscribe_job(&mut self, promise_ref: HeapRef, job: Job) {
        self.mark_handled(promise_ref);
        let Promise { id, status, value, .. } = *self.state.heap.get_promise(promise_ref);
        if status != PromiseStatus::Pending {
            let job_ref = self.allocate(Object::Job(Job {
                link: promise_ref,
                ..job
            }));
            return self.queue_reaction(job_ref);
        }

        let job_ref = self.allocate(Object::Job(Job {
            link: value.to_heap_ref(),
            ..job
        }));
        self.state.heap.get_promise(promise_ref).value = job_ref.into();
        self.record_event(move |machine| GuestEvent::Wait {
            promise: id,
            primitive: job.get_reaction_origin(machine.code).primitive,
            span: machine.current_span(),
        });
    }

    /// Calls the `then`, `catch` or `finally` of the current instruction on `promise`, and returns the derived promise.
    #[inline(never)]
    pub(super) fn add_reaction(&mut self, promise: HeapRef, handler: Value) -> HeapRef {
        let kind = match self.current_origin().primitive {
            Primitive::Catch => JobKind::Catch,
            Primitive::Finally => JobKind::Finally,
            _ => JobKind::Then,
        };
        let derived_promise = self.create_promise();
        self.subscribe_job(promise, Job::new(kind, self.site, handler, derived_promise));
        derived_promise
    }

    /// Calls the `then`, `catch` or `finally` of the current instruction on a `receiver` that is not a promise.
    /// Only a thenable has such a method, and only `then`.
    #[inline(never)]
    pub(super) fn call_thenable_method(
        &mut self,
        receiver: Value,
        handler: Value,
        continuation: Continuation,
    ) -> ExecutionResult<Pc> {
        let method_name = self.current_origin().primitive.info().javascript_name;
        match self.find_then_method(receiver) {
            Some(then) if method_name == "then" => {
                let arguments = self.store_arguments(&[handler]);
                self.enter_function(then, arguments, continuation, Value::UNDEFINED)
            }
            _ => Err(self.throw_missing_method(receiver, method_name)),
        }
    }
}
