//! Maps the loop's callback ids to the work that they stand for.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::{Engine, JsResult, Value};
use crate::base::source::Span;
use crate::event_loop::{CallbackId, Origin};
use crate::vfs::FileOutcome;

/// The outcome is that of the task's file request, if it has one.
type Work = Box<dyn FnOnce(&Engine, Option<&FileOutcome>) -> JsResult<()>>;

/// Where a task waits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum QueueKind {
    /// In a queue of one of the loop's phases.
    Phase,
    Tick,
    Microtask,
}

struct Task {
    span: Span,
    queue_kind: QueueKind,
    async_context: Option<Value>,
    work: Work,
}

/// Receives the origin of each microtask that is queued.
type MicrotaskObserver = fn(&Engine, Origin);

/// What to do at the end of a chain of microtasks.
type DeferredWork = Box<dyn FnOnce(&Engine) -> JsResult<()>>;

#[derive(Default)]
pub(super) struct Tasks {
    pending: RefCell<FxHashMap<CallbackId, Task>>,
    next_id: Cell<u32>,
    pending_microtask_count: Cell<usize>,
    /// The call that scheduled the running task.
    running_span: Cell<Span>,
    async_context: RefCell<Option<Value>>,
    microtask_observer: Cell<Option<MicrotaskObserver>>,
}

impl Engine {
    pub(crate) fn create_callback_id(&self) -> CallbackId {
        CallbackId(self.tasks.next_id.replace(self.tasks.next_id.get().wrapping_add(1)))
    }

    /// Sets the `work` to do, once and in the current async context, when a phase of the loop calls `callback`.
    ///
    /// `span` is the call that scheduled it.
    pub(crate) fn register_callback(
        &self,
        callback: CallbackId,
        span: Span,
        work: impl FnOnce(&Engine, Option<&FileOutcome>) -> JsResult<()> + 'static,
    ) {
        let async_context = self.get_async_context();
        let task = Task {
            span,
            queue_kind: QueueKind::Phase,
            async_context,
            work: Box::new(work),
        };
        self.tasks.pending.borrow_mut().insert(callback, task);
    }

    pub(crate) fn unregister_callback(&self, callback: CallbackId) {
        self.tasks.pending.borrow_mut().remove(&callback);
    }

    pub(crate) fn queue_tick(&self, origin: Origin, work: impl FnOnce(&Engine) -> JsResult<()> + 'static) {
        self.flush_events();
        self.queue_unflushed(QueueKind::Tick, origin, self.get_async_context(), work);
    }

    pub(crate) fn queue_microtask(&self, origin: Origin, work: impl FnOnce(&Engine) -> JsResult<()> + 'static) {
        self.flush_events();
        self.queue_unflushed(QueueKind::Microtask, origin, self.get_async_context(), work);
    }

    /// Runs `work` at the end of a chain of `microtask_count` microtasks, which stand for Node's internal promises.
    pub(crate) fn run_after_microtasks(
        &self,
        microtask_count: u32,
        origin: Origin,
        work: DeferredWork,
    ) -> JsResult<()> {
        if microtask_count == 0 {
            return work(self);
        }
        self.queue_microtask(origin, move |engine| {
            engine.run_after_microtasks(microtask_count - 1, origin, work)
        });
        Ok(())
    }

    pub(super) fn queue_unflushed(
        &self,
        queue_kind: QueueKind,
        origin: Origin,
        async_context: Option<Value>,
        work: impl FnOnce(&Engine) -> JsResult<()> + 'static,
    ) {
        let callback = self.create_callback_id();
        let task = Task {
            span: origin.span,
            queue_kind,
            async_context,
            work: Box::new(|engine, _| work(engine)),
        };
        self.tasks.pending.borrow_mut().insert(callback, task);
        if queue_kind == QueueKind::Tick {
            self.with_scheduler_unflushed(|scheduler| scheduler.queue_tick(callback, origin));
            return;
        }
        self.tasks.pending_microtask_count.update(|count| count + 1);
        self.with_scheduler_unflushed(|scheduler| scheduler.queue_microtask(callback, origin));
        if let Some(observe) = self.tasks.microtask_observer.get() {
            observe(self, origin);
        }
    }

    /// Sets the function that is called after each microtask is queued.
    pub(crate) fn set_microtask_observer(&self, observer: Option<MicrotaskObserver>) {
        self.flush_events();
        self.tasks.microtask_observer.set(observer);
    }

    pub(crate) fn has_pending_microtasks(&self) -> bool {
        self.flush_events();
        self.tasks.pending_microtask_count.get() > 0
    }

    /// Runs the task that `callback` stands for, unless it was unregistered.
    pub(crate) fn run_task(&self, callback: CallbackId, outcome: Option<&FileOutcome>) -> JsResult<()> {
        let Some(task) = self.tasks.pending.borrow_mut().remove(&callback) else {
            return Ok(());
        };
        if task.queue_kind == QueueKind::Microtask {
            self.tasks.pending_microtask_count.update(|count| count - 1);
        }
        self.begin_callback(task.queue_kind, task.span);
        self.tasks.async_context.replace(task.async_context);
        (task.work)(self, outcome)
    }

    /// Starts a callback that the call at `span` scheduled, with no async context.
    pub(crate) fn begin_callback(&self, queue_kind: QueueKind, span: Span) {
        self.set_running_span(span);
        self.tasks.async_context.take();
        self.begin_clock_callback(queue_kind);
    }

    /// Returns the call that scheduled the running task.
    pub(crate) fn get_running_span(&self) -> Span {
        self.tasks.running_span.get()
    }

    pub(crate) fn set_running_span(&self, span: Span) {
        self.tasks.running_span.set(span);
    }

    /// Returns the value that each task and promise reaction inherits from the code that created it.
    pub(crate) fn get_async_context(&self) -> Option<Value> {
        self.tasks.async_context.borrow().clone()
    }

    /// Replaces the async context, and returns the previous one.
    pub(crate) fn replace_async_context(&self, async_context: Option<Value>) -> Option<Value> {
        self.flush_events();
        self.tasks.async_context.replace(async_context)
    }
}
