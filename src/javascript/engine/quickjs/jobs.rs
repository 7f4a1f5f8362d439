//! A read-only view of QuickJS's job queue.
//!
//! The event loop must learn of each promise job when it is queued, but QuickJS's interface only says whether any job
//! is pending. So this module reads the queue, a circular doubly linked list, without changing it. It depends on the
//! layout of `JSJobEntry` in the pinned version, which [`JobQueue::locate`] verifies for each runtime.

use std::cell::Cell;
use std::ffi::c_int;
use std::ptr;

use rquickjs::qjs;

use super::{Ctx, JsError, JsResult, Value};

/// QuickJS's `struct list_head`.
#[repr(C)]
struct Link {
    previous: *const Link,
    next: *const Link,
}

/// QuickJS's `JSJobEntry`.
#[repr(C)]
struct JobEntry {
    link: Link,
    ctx: *mut qjs::JSContext,
    function: *const (),
    argument_count: c_int,
    arguments: [qjs::JSValue; 0],
}

/// The arguments of a reaction job are `resolve`, `reject`, the handler, whether it was rejected, and the value.
const REACTION_ARGUMENT_COUNT: c_int = 5;
const HANDLER_INDEX: usize = 2;
const IS_REJECTED_INDEX: usize = 3;
/// The arguments of a thenable job are the promise, the thenable and its `then`.
const THENABLE_ARGUMENT_COUNT: c_int = 3;

/// A job that has been queued and has not yet run.
pub(in crate::javascript::engine) enum Job {
    /// The specification's `NewPromiseReactionJob`. `handler` is undefined if the outcome is passed on.
    Reaction {
        handler: Value,
        is_rejected: bool,
    },
    /// The specification's `NewPromiseResolveThenableJob`.
    ResolveThenable,
    Other,
}

pub(in crate::javascript::engine) struct JobQueue {
    ctx: Ctx,
    /// The list's sentinel, inside the runtime.
    head: *const Link,
    /// The last pending job that `next_unseen_job` returned, or `head`.
    last_seen: Cell<*const Link>,
}

impl JobQueue {
    /// Finds the empty queue among the `runtime_bytes` of the runtime of `ctx`, by seeing which list a job joins.
    pub(super) fn locate(ctx: &Ctx, runtime_bytes: usize) -> JsResult<JobQueue> {
        unsafe extern "C" fn do_nothing(_: *mut qjs::JSContext, _: c_int, _: *mut qjs::JSValue) -> qjs::JSValue {
            qjs::JS_UNDEFINED
        }
        const MARKER: i32 = 0x100b;
        let raw_ctx = ctx.as_raw().as_ptr();

        // SAFETY: the runtime is one zero-initialized allocation of `runtime_bytes`, so each candidate is readable.
        // A candidate that pointed to itself is a list, and the only lists that `JS_EnqueueJob` can extend hold jobs
        // or arenas, both of which are larger than a `JobEntry` with one argument.
        let head = unsafe {
            let runtime = qjs::JS_GetRuntime(raw_ctx).cast::<u8>();
            let offsets = (0..=runtime_bytes - size_of::<Link>()).step_by(align_of::<Link>());
            let empty_lists: Vec<*const Link> = offsets
                .map(|offset| runtime.add(offset).cast::<Link>().cast_const())
                .filter(|link| (**link).previous == *link && (**link).next == *link)
                .collect();
            let mut marker = qjs::JS_MKVAL(qjs::JS_TAG_INT, MARKER);
            if qjs::JS_EnqueueJob(raw_ctx, Some(do_nothing), 1, &raw mut marker) < 0 {
                return Err(JsError::Allocation);
            }
            empty_lists.into_iter().find(|head| {
                let entry = (**head).next.cast::<JobEntry>();
                (**head).next != *head
                    && (*entry).ctx == raw_ctx
                    && (*entry).argument_count == 1
                    && qjs::JS_VALUE_GET_INT(read_argument(entry, 0)) == MARKER
            })
        };
        let head = head.expect("the pinned version of QuickJS has the layout of `JobEntry`");
        let queue = JobQueue {
            ctx: ctx.clone(),
            head,
            last_seen: Cell::new(head),
        };
        queue.run_next_job()?;
        Ok(queue)
    }

    /// Returns the oldest pending job that this method has not returned before.
    #[inline]
    pub(crate) fn next_unseen_job(&self) -> Option<Job> {
        // SAFETY: `last_seen` is the sentinel or a pending job, because only `run_next_job` removes jobs.
        let link = unsafe { (*self.last_seen.get()).next };
        if link == self.head {
            return None;
        }
        self.last_seen.set(link);
        let entry = link.cast::<JobEntry>();
        // SAFETY: `entry` is a pending job, which owns `argument_count` arguments.
        unsafe {
            Some(match (*entry).argument_count {
                REACTION_ARGUMENT_COUNT if qjs::JS_IsBool(read_argument(entry, IS_REJECTED_INDEX)) => {
                    let handler = qjs::JS_DupValue(self.ctx.as_raw().as_ptr(), read_argument(entry, HANDLER_INDEX));
                    Job::Reaction {
                        handler: Value::from_raw(self.ctx.clone(), handler),
                        is_rejected: qjs::JS_VALUE_GET_BOOL(read_argument(entry, IS_REJECTED_INDEX)),
                    }
                }
                THENABLE_ARGUMENT_COUNT => Job::ResolveThenable,
                _ => Job::Other,
            })
        }
    }

    /// Runs the oldest pending job, if there is one.
    pub(crate) fn run_next_job(&self) -> JsResult<()> {
        // SAFETY: the sentinel lives as long as the runtime, and QuickJS writes a context pointer to `job_ctx`.
        let status = unsafe {
            if self.last_seen.get() == (*self.head).next {
                self.last_seen.set(self.head);
            }
            let mut job_ctx = ptr::null_mut();
            qjs::JS_ExecutePendingJob(qjs::JS_GetRuntime(self.ctx.as_raw().as_ptr()), &raw mut job_ctx)
        };
        if status < 0 { Err(JsError::Exception) } else { Ok(()) }
    }
}

/// Borrows an argument of `entry`.
///
/// # Safety
///
/// `entry` must be a pending job with more than `index` arguments.
unsafe fn read_argument(entry: *const JobEntry, index: usize) -> qjs::JSValue {
    // SAFETY: by the caller's guarantee.
    unsafe {
        (&raw const (*entry).arguments)
            .cast::<qjs::JSValue>()
            .add(index)
            .read_unaligned()
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::super::{Hooks, MemoryMeter, Vm};
    use super::*;

    fn list_unseen_jobs(vm: &Vm) -> Vec<String> {
        let describe_job = |job| match job {
            Job::Reaction { handler, is_rejected } => {
                let name = handler
                    .as_object()
                    .map(|handler| handler.get::<_, String>("name").unwrap());
                format!("{} {is_rejected}", name.unwrap_or("none".into()))
            }
            Job::ResolveThenable => "thenable".into(),
            Job::Other => "other".into(),
        };
        std::iter::from_fn(|| vm.jobs.next_unseen_job())
            .map(describe_job)
            .collect()
    }

    #[test]
    fn each_job_is_seen_once_before_it_runs() {
        let hooks = Hooks {
            on_interrupt: || false,
            on_rejection: |_, _, _| {},
            on_fulfillment: None,
        };
        let vm = Vm::new(Rc::new(MemoryMeter::new(usize::MAX)), hooks).unwrap();
        let script = "Promise.resolve().then(function first() {}).then(function second() {});
            Promise.reject().then();
            new Promise((resolve) => resolve({ then() {} }));";
        vm.ctx.eval::<(), _>(script).unwrap();
        assert_eq!(list_unseen_jobs(&vm), ["first false", "none true", "thenable"]);

        vm.jobs.run_next_job().unwrap();
        assert_eq!(list_unseen_jobs(&vm), ["second false"]);
        for _ in 0..3 {
            vm.jobs.run_next_job().unwrap();
        }
        assert!(list_unseen_jobs(&vm).is_empty() && !vm.runtime.is_job_pending());
    }
}
