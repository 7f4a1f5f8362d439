//! Presents QuickJS's promise jobs to the loop as microtasks, each with the call that it came from.
//!
//! A job does not say where it came from, so each reaction is tagged. `then` registers a [`Reaction`] in place of its
//! handlers. `await` registers QuickJS's own handler, so a marker reaction is added just before it: their jobs are then
//! adjacent, and run as one microtask. Only positions and async contexts rest on the tags, never the order.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rquickjs::promise::PromiseState;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::quickjs::{HostObject, Job, Promise, ValueExt};
use super::{Arguments, Engine, JsResult, Object, QueueKind, Value};
use crate::base::cost;
use crate::base::source::Span;
use crate::event_loop::{GuestEvent, Origin, PromiseId};
use crate::javascript::compile::SiteKind;
use crate::runtime::Primitive;

#[derive(Default)]
pub(super) struct Promises {
    /// The `await` whose job QuickJS queues next.
    upcoming_await: RefCell<Option<JobTag>>,
    /// The `then` or `await` that is adding a reaction.
    reacting_span: Cell<Span>,
    /// Whether the running job makes a promise follow a thenable.
    is_adopting: Cell<bool>,
    job_epilogue: Cell<Option<JobEpilogue>>,
    next_id: Cell<u32>,
    /// The promises that the trace knows as pending. It is empty in an untraced run.
    traced_ids: RefCell<FxHashMap<Value, PromiseId>>,
}

type JobEpilogue = fn(&Engine) -> JsResult<()>;

/// Where a job came from.
struct JobTag {
    origin: Origin,
    /// Whether the job has a local footprint, unless it enters a function that writes.
    is_local: bool,
    async_context: Option<Value>,
}

/// The data of a function that is both handlers of one reaction.
struct Reaction {
    origin: Origin,
    is_await_marker: bool,
    /// The value of [`JobTag::is_local`] if the promise is fulfilled.
    is_local: bool,
    /// Set when the job is queued.
    is_rejected: Cell<bool>,
}

// The captures of a reaction.
const ON_FULFILLED: usize = 0;
const ON_REJECTED: usize = 1;
const ASYNC_CONTEXT: usize = 2;
/// Undefined in an untraced run, in which the cycle would only delay freeing the promise.
const PROMISE: usize = 3;

impl Engine {
    pub(super) fn install_promise_hooks(&self) -> JsResult<()> {
        let prototype: Object = self.get_intrinsic("Promise")?.get("prototype")?;
        self.wrap_method(&prototype, "then", call_then)
    }

    /// Queues a microtask for each job that QuickJS has queued since the last call.
    #[inline]
    pub(super) fn report_new_jobs(&self) {
        while let Some(job) = self.vm.jobs.next_unseen_job() {
            self.report_job(job);
        }
    }

    fn report_job(&self, job: Job) {
        let Job::Reaction { handler, is_rejected } = job else {
            let primitive = if matches!(job, Job::ResolveThenable) {
                Primitive::Adopt
            } else {
                Primitive::Reaction
            };
            return self.queue_job(self.create_default_tag(primitive), false);
        };
        let Some((reaction, captures)) = self.find_reaction(&handler) else {
            let tag = self.promises.upcoming_await.take();
            return self.queue_job(tag.unwrap_or_else(|| self.create_default_tag(Primitive::Await)), false);
        };
        reaction.is_rejected.set(is_rejected);
        // QuickJS has no hook for the rejection of a promise that has a handler.
        self.record_settlement(&captures[PROMISE], !is_rejected, || {
            let reason = if is_rejected {
                captures[PROMISE].get_promise_result()
            } else {
                None
            };
            let throw_span = reason.and_then(|reason| self.find_throw_span(&reason));
            throw_span.unwrap_or_else(|| self.get_latest_span())
        });

        let async_context = Some(captures[ASYNC_CONTEXT].clone()).filter(|context| !context.is_undefined());
        let tag = JobTag {
            origin: reaction.origin,
            is_local: reaction.is_local && !is_rejected,
            async_context,
        };
        if !reaction.is_await_marker {
            return self.queue_job(tag, false);
        }
        match self.vm.jobs.next_unseen_job() {
            Some(Job::Reaction { handler, .. }) if self.find_reaction(&handler).is_none() => self.queue_job(tag, true),
            // The `await` did not happen, such as after a stack overflow. The marker's job does nothing.
            next_job => {
                self.queue_job(tag, false);
                if let Some(next_job) = next_job {
                    self.report_job(next_job);
                }
            }
        }
    }

    fn create_default_tag(&self, primitive: Primitive) -> JobTag {
        let origin = Origin {
            primitive,
            span: self.get_latest_span(),
        };
        JobTag {
            origin,
            is_local: false,
            async_context: self.get_async_context(),
        }
    }

    /// Returns the data and the captures of `handler`, if it is a [`Reaction`].
    fn find_reaction(&self, handler: &Value) -> Option<(Rc<Reaction>, SmallVec<[Value; 4]>)> {
        HostObject::<true>::inspect(&self.vm, handler, |function| {
            Some((function.data.clone()?.downcast().ok()?, function.captures.clone()))
        })
    }

    /// The loop runs microtasks in the order in which they were queued, so this one's job is then the oldest.
    fn queue_job(&self, tag: JobTag, has_marker: bool) {
        self.meter.add_steps(cost::JS_PROMISE_JOB);
        let is_local = tag.is_local;
        let is_adoption = tag.origin.primitive == Primitive::Adopt;
        self.queue_unflushed(QueueKind::Microtask, tag.origin, tag.async_context, move |engine| {
            if is_local {
                engine.mark_call_local();
            }
            if has_marker {
                engine.vm.jobs.run_next_job()?;
            }
            engine.promises.is_adopting.set(is_adoption);
            let result = engine.run_job();
            engine.promises.is_adopting.set(false);
            result
        });
    }

    fn run_job(&self) -> JsResult<()> {
        self.vm.jobs.run_next_job()?;
        self.promises
            .job_epilogue
            .get()
            .map_or(Ok(()), |epilogue| epilogue(self))
    }

    /// Sets the function that runs at the end of each promise job, as part of the same microtask.
    pub(crate) fn set_job_epilogue(&self, epilogue: JobEpilogue) {
        self.promises.job_epilogue.set(Some(epilogue));
    }

    /// Keeps a rejection of `promise` from being reported as unhandled.
    pub(crate) fn mark_as_handled(&self, promise: &Value) {
        self.vm.mark_as_handled(promise);
    }

    /// Returns the promise for `value` that the `await` at `span` must wait for, before it runs any other code.
    ///
    /// `is_read_only` says that the code after the `await` writes nothing but its own variables.
    pub(crate) fn prepare_await(&self, span: Span, is_read_only: bool, value: &Value) -> JsResult<Value> {
        let promise = if self.profile.await_wraps_promises {
            let (promise, resolve, _) = self.ctx().promise()?;
            self.call(&resolve, &self.undefined(), std::slice::from_ref(value))?;
            promise.into_value()
        } else {
            self.vm.resolve_promise(value)?
        };
        self.flush_events();
        let origin = Origin {
            primitive: Primitive::Await,
            span,
        };
        self.announce_reaction(&promise, origin);
        if get_state(&promise) == PromiseState::Pending {
            let undefined = self.undefined();
            let marker = self.create_reaction(&promise, origin, true, is_read_only, [&undefined, &undefined])?;
            self.vm.add_reaction(&promise, &marker)?;
        } else {
            // The job is queued at once, so it needs no marker.
            let async_context = self.get_async_context();
            self.promises.upcoming_await.replace(Some(JobTag {
                origin,
                is_local: false,
                async_context,
            }));
        }
        Ok(promise)
    }

    fn create_reaction(
        &self,
        promise: &Value,
        origin: Origin,
        is_await_marker: bool,
        is_local: bool,
        handlers: [&Value; 2],
    ) -> JsResult<Value> {
        let async_context = self.get_async_context().unwrap_or_else(|| self.undefined());
        let traced_promise = if self.is_traced {
            promise.clone()
        } else {
            self.undefined()
        };
        let captures = [handlers[0].clone(), handlers[1].clone(), async_context, traced_promise];
        let reaction = Reaction {
            origin,
            is_await_marker,
            is_local,
            is_rejected: Cell::new(false),
        };
        self.create_closure(run_reaction, &captures, Some(Rc::new(reaction)))
    }

    fn announce_reaction(&self, promise: &Value, origin: Origin) {
        // The order of the reactions of one promise is shared state.
        self.mark_call_shared();
        self.promises.reacting_span.set(origin.span);
        if self.is_traced && get_state(promise) == PromiseState::Pending {
            let Origin { primitive, span } = origin;
            self.record_event(GuestEvent::Wait {
                promise: self.track_pending_promise(promise),
                primitive,
                span,
            });
        }
    }

    /// Returns the `then` or `await` that most recently added a reaction.
    pub(super) fn get_reacting_span(&self) -> Span {
        self.promises.reacting_span.get()
    }

    pub(super) fn create_promise_id(&self) -> PromiseId {
        PromiseId(
            self.promises
                .next_id
                .replace(self.promises.next_id.get().wrapping_add(1)),
        )
    }

    /// Returns the id by which the trace knows `promise`, until its settlement is recorded.
    pub(super) fn track_pending_promise(&self, promise: &Value) -> PromiseId {
        *self
            .promises
            .traced_ids
            .borrow_mut()
            .entry(promise.clone())
            .or_insert_with(|| self.create_promise_id())
    }

    /// Records that the call at `span` has returned the new promise `value`.
    pub(super) fn report_creation(&self, value: &Value, span: Span) {
        if !self.is_traced || !value.is_promise() {
            return;
        }
        if let Some(id) = self.find_rejection_id(value) {
            return self.record_event(GuestEvent::Create { promise: id, span });
        }
        self.record_event(GuestEvent::Create {
            promise: self.track_pending_promise(value),
            span,
        });
        let state = get_state(value);
        if state != PromiseState::Pending {
            self.record_settlement(value, state == PromiseState::Resolved, || span);
        }
    }

    /// Records that `promise` is being settled now.
    pub(super) fn report_settlement(&self, promise: &Value, is_fulfilled: bool) {
        if self.promises.traced_ids.borrow().contains_key(promise) {
            self.record_settlement(promise, is_fulfilled, || self.get_call_span());
        }
    }

    pub(super) fn record_settlement(&self, promise: &Value, is_fulfilled: bool, get_span: impl FnOnce() -> Span) {
        if !self.is_traced {
            return;
        }
        let id = self.promises.traced_ids.borrow_mut().remove(promise);
        if let Some(id) = id {
            let event = GuestEvent::Settle {
                promise: id,
                fulfilled: is_fulfilled,
                span: get_span(),
            };
            self.with_scheduler_unflushed(|scheduler| scheduler.record_event(event));
        }
    }
}

/// `promise` must be a promise.
pub(super) fn get_state(promise: &Value) -> PromiseState {
    promise.as_promise().map_or(PromiseState::Pending, Promise::state)
}

/// `Promise.prototype.then`
fn call_then(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let (original, promise) = (&arguments.captures[0], arguments.this);
    if !promise.is_promise() {
        return engine.call(original, promise, arguments.values);
    }
    engine.consume_steps(cost::JS_THEN)?;
    let site = if engine.has_script_frame() {
        engine.get_current_site()
    } else {
        None
    };
    let span = site.as_ref().map_or(engine.get_running_span(), |site| site.span);
    let (promise_method, is_local) = match site.map(|site| site.kind) {
        Some(SiteKind::Call {
            promise_method,
            adds_local_reactions,
            ..
        }) => (promise_method, adds_local_reactions),
        _ => (None, engine.promises.is_adopting.get() && !engine.has_script_frame()),
    };
    let origin = Origin {
        primitive: promise_method.unwrap_or(Primitive::Reaction),
        span,
    };

    engine.announce_reaction(promise, origin);
    let handler = engine.create_reaction(promise, origin, false, is_local, [arguments.get(0), arguments.get(1)])?;
    let derived_promise = engine.call(original, promise, &[handler.clone(), handler])?;
    if promise_method.is_some() {
        engine.report_creation(&derived_promise, span);
    }
    Ok(derived_promise)
}

fn run_reaction(engine: &Engine, arguments: Arguments) -> JsResult<Value> {
    let reaction: &Reaction = arguments.data();
    if reaction.is_await_marker {
        return Ok(engine.undefined());
    }
    let is_rejected = reaction.is_rejected.get();
    if is_rejected {
        engine.complete_aggregate_error(arguments.get(0));
    }
    let handler = &arguments.captures[if is_rejected { ON_REJECTED } else { ON_FULFILLED }];
    if handler.is_function() {
        return engine.call(handler, &engine.undefined(), arguments.values);
    }
    engine.record_event(GuestEvent::PassOn);
    let value = arguments.get(0).clone();
    if is_rejected {
        Err(engine.ctx().throw(value))
    } else {
        Ok(value)
    }
}
