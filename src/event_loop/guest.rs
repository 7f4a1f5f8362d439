//! The contract between the loop and a guest, which runs the user's code.
//!
//! A guest is deterministic: the same calls, clock values and inputs make it send the same requests. The search relies on that
//! to run it once for each distinct history of callbacks, and reports a guest that diverges in a replay.

use std::sync::Arc;

use serde::Serialize;

use super::{ExternalInputs, InputChoice};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::runtime::{Primitive, Profile, WorkUnit};
use crate::vfs::{FileOperation, FileOutcome};

/// The guest's own id for something that it has scheduled.
///
/// The guest may reuse an id once the loop has released it: after a callback that does not repeat has run, or after
/// it has been cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CallbackId(pub u32);

/// The guest's own id for a promise. In a traced run, no two promises share an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct PromiseId(pub u32);

/// The call that scheduled a callback.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Origin {
    pub primitive: Primitive,
    /// Covers only the name of the primitive: `timeout`, `then`, `await` or `setTimeout`.
    pub span: Span,
}

/// A timeout or an interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timer {
    pub callback: CallbackId,
    /// The program's delay argument, converted to a number. The loop applies the runtime's clamping rules.
    pub delay: f64,
    pub repeats: bool,
}

/// Compares delays by their bits, so that a timer with a delay of NaN equals itself.
impl PartialEq for Timer {
    fn eq(&self, other: &Timer) -> bool {
        self.callback == other.callback
            && self.delay.to_bits() == other.delay.to_bits()
            && self.repeats == other.repeats
    }
}

/// Something that is currently scheduled: it is waiting, or it is an interval during its own callback.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Handle {
    Timer(Timer),
    Immediate(CallbackId),
    Frame(CallbackId),
}

impl Handle {
    pub(crate) fn callback(self) -> CallbackId {
        match self {
            Handle::Timer(Timer { callback, .. }) | Handle::Immediate(callback) | Handle::Frame(callback) => callback,
        }
    }
}

/// A standard output stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Stream {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}

/// What a guest requests from the loop.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    Timer(Timer, Origin),
    /// Restarts a timer that is waiting, is running or has fired. Not valid for a cleared timer.
    Refresh {
        timer: Timer,
        is_referenced: bool,
        origin: Origin,
    },
    Immediate(CallbackId, Origin),
    /// Node's own work at the start of the check phase, such as `destroy` hooks. It does not keep the loop alive.
    NativeImmediate(CallbackId),
    Pending(CallbackId, Origin),
    Close(CallbackId, Origin),
    /// A file operation on the thread pool, on the program's own file if `path` is `None`. The outcome arrives as
    /// [`Call::File`].
    File {
        callback: CallbackId,
        operation: FileOperation,
        path: Option<Arc<str>>,
        origin: Origin,
    },
    /// A job that occupies a thread of the pool for about `duration_micros`. The guest computes the result itself,
    /// and the completion arrives as [`Call::Callback`].
    Computation {
        callback: CallbackId,
        duration_micros: u64,
        origin: Origin,
    },
    /// The program has set `UV_THREADPOOL_SIZE`. As in libuv, that has no effect once the pool has had a job.
    PoolSize(u16),
    Frame(CallbackId, Origin),
    Message(CallbackId, Origin),
    /// A task of the HTML parser, a load event or a user's click.
    PageTask(CallbackId, Origin),
    /// Continues the browser's running task after its next microtask checkpoint.
    ContinueTask(CallbackId, Origin),
    Clear(Handle, Span),
    /// `ref` (true) or `unref` (false).
    Reference(Handle, bool, Span),
    /// The program blocks for this many milliseconds.
    Busy(u32),
    /// The program blocks until `Date.now()` has advanced by this many milliseconds, which is never 0.
    WaitForDate(u32),
    /// The program has done this many more units of work. The loop counts callbacks, requests and writes itself.
    Work(WorkUnit, u64),
    /// A promise was rejected with no handler. The guest retains it until it is handled or reported.
    Rejected(PromiseId),
    /// A promise that was announced as `Rejected` got its first handler.
    Handled(PromiseId),
    /// `process.exitCode` was set, or `exit` was given a code.
    ExitCode(i32),
    /// The top level of a module has started (true) or finished (false).
    ModuleRunning(bool),
    /// Something that the result depends on.
    Warning(Box<Diagnostic>),
}

impl Request {
    /// Returns the new callback that this request schedules, if it schedules one.
    pub(crate) fn scheduled_callback(&self) -> Option<CallbackId> {
        // There is no wildcard here, so that a new request cannot be omitted without a decision.
        match *self {
            Request::Timer(Timer { callback, .. }, _)
            | Request::Immediate(callback, _)
            | Request::NativeImmediate(callback)
            | Request::Pending(callback, _)
            | Request::Close(callback, _)
            | Request::File { callback, .. }
            | Request::Computation { callback, .. }
            | Request::Frame(callback, _)
            | Request::PageTask(callback, _)
            | Request::ContinueTask(callback, _)
            | Request::Message(callback, _) => Some(callback),
            Request::Refresh { .. }
            | Request::Clear(..)
            | Request::Reference(..)
            | Request::Busy(_)
            | Request::WaitForDate(_)
            | Request::Work(..)
            | Request::PoolSize(_)
            | Request::Rejected(_)
            | Request::Handled(_)
            | Request::ExitCode(_)
            | Request::ModuleRunning(_)
            | Request::Warning(_) => None,
        }
    }
}

/// What a guest reports for the trace. It does so only if [`Scheduler::is_traced`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "note", rename_all = "camelCase")]
pub(crate) enum GuestEvent {
    /// A function of the user's is called or resumed. `span` is its whole definition, and `name` may be empty.
    Enter { name: Arc<str>, span: Span },
    /// The innermost function returns, throws or suspends.
    Leave,
    /// A `then`, `catch`, `finally` or `await` subscribes to a promise that is still pending.
    Wait {
        promise: PromiseId,
        #[serde(rename = "word")]
        primitive: Primitive,
        span: Span,
    },
    /// `new Promise`, a `then`, a combinator or the call of an async function creates a promise.
    Create { promise: PromiseId, span: Span },
    /// A promise settles. The microtasks of its reactions are queued next.
    Settle {
        promise: PromiseId,
        fulfilled: bool,
        span: Span,
    },
    /// A promise that was rejected with no handler gets one.
    Handle { promise: PromiseId, span: Span },
    /// The running reaction has no handler for this outcome and propagates it, as `then` does with a rejection.
    PassOn,
    /// A listener is added for a process event. `span` is the method name `on`.
    Listen { event: Arc<str>, span: Span },
    /// The listener that was added at `span` is about to run.
    Listener { span: Span },
    /// The call at `span` causes the `Enter` that follows. A callback or a resumed function has no such event.
    Call { span: Span },
    /// The call at `span` adds a listener for `event` to the event emitter with the guest's id `emitter`.
    Subscribe { emitter: u32, event: Arc<str>, span: Span },
    /// The call at `span` is about to emit `event` on the event emitter with the guest's id `emitter`.
    Emit {
        emitter: u32,
        event: Arc<str>,
        #[serde(rename = "listeners")]
        listener_count: u32,
        span: Span,
    },
}

/// The loop, as a guest sees it.
pub(crate) trait Scheduler {
    /// Appends `callback` to the nextTick queue.
    fn queue_tick(&mut self, callback: CallbackId, origin: Origin);

    /// Appends `callback` to the microtask queue.
    fn queue_microtask(&mut self, callback: CallbackId, origin: Origin);

    /// Applies `request` to the loop.
    fn send_request(&mut self, request: Request);

    /// Writes `text` unchanged, so a line must include its newline. `span` is the call that printed it.
    fn print(&mut self, stream: Stream, text: &str, span: Span);

    /// Returns the whole milliseconds since the start of the run. The search tries each possible value.
    fn read_clock(&mut self) -> u64;

    /// Returns the whole milliseconds since the start of the run, for a value that is only printed, as by
    /// `console.timeEnd`. The search does not branch on it.
    fn peek_clock(&mut self) -> u64;

    /// Returns the index of the option that an input takes in this run. The search tries each option.
    fn choose_input(&mut self, choice: InputChoice) -> usize;

    /// Returns whether the guest should call [`Scheduler::record_event`].
    fn is_traced(&self) -> bool;

    /// Adds `event` to the trace.
    fn record_event(&mut self, event: GuestEvent);
}

/// What the loop tells a guest to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Call<'a> {
    /// The top level. That of a module is called from inside a microtask drain.
    Script,
    Callback(CallbackId),
    /// The callback of a [`Request::File`], with the outcome.
    File(CallbackId, &'a FileOutcome),
    /// Emit `uncaughtException` with the value behind the last `Threw` or `NoListener` completion.
    Uncaught,
    /// Emit `unhandledRejection`.
    Unhandled(PromiseId),
    /// Emit `rejectionHandled`.
    HandledLate(PromiseId),
    /// Emit `beforeExit` with this exit code.
    BeforeExit(i32),
    /// Emit `exit` with this exit code.
    Exit(i32),
}

/// A thrown value, or the reason of a rejection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThrownValue {
    /// The value as text without a stack, such as `Error: boom`.
    pub text: String,
    /// The `throw` or the rejection.
    pub span: Span,
}

/// How a [`Call`] ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Completion {
    Returned,
    /// Nothing caught a throw. The guest retains the value for [`Call::Uncaught`].
    Threw(Box<ThrownValue>),
    /// [`Call::Uncaught`] or [`Call::Unhandled`] found no listener. After the latter, the guest retains the error that
    /// Node would raise for the rejection.
    NoListener(Box<ThrownValue>),
    /// The program called `exit` at this span. The loop emits the `exit` event.
    Exited(Span),
    /// The guest exceeded its step limit in the loop or function at this span.
    StepLimitExceeded(Span),
    /// The program needs something that is not modelled, or exceeded a limit of size or memory.
    Aborted(Box<Diagnostic>),
}

/// The settings with which a guest starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GuestOptions {
    pub profile: Profile,
    pub is_module: bool,
    /// The maximum [`Guest::step_count`] of one run, or `None` for no limit.
    pub step_limit: Option<u64>,
    pub inputs: ExternalInputs,
}

/// What a call to a guest may have changed in the program's own state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Footprint {
    /// Anything. The call conflicts with every other call.
    Shared,
    /// Only the call's own variables, the promise that belongs to it, and counters of `Promise.all` and
    /// `Promise.allSettled`. Two such calls commute.
    Local,
}

/// Runs the user's code for the loop.
pub(crate) trait Guest {
    /// Runs `call`, and sends what it schedules or prints to `scheduler`.
    fn call(&mut self, call: Call<'_>, scheduler: &mut dyn Scheduler) -> Completion;

    /// Writes `text`, the runtime's own message about the error at `span`, to stderr.
    fn report_error(&mut self, text: &str, span: Span, scheduler: &mut dyn Scheduler) {
        scheduler.print(Stream::Stderr, text, span);
    }

    /// Returns the steps consumed so far, start-up included. The count is the same on every machine.
    fn step_count(&self) -> u64;

    /// Returns the footprint of the latest call.
    fn latest_footprint(&self) -> Footprint {
        Footprint::Shared
    }

    /// Returns an independent copy, if the guest can make one. The search replays a guest that cannot.
    fn fork(&self) -> Option<Box<dyn Guest>> {
        None
    }

    /// Returns the approximate number of bytes that [`Guest::fork`] copies.
    fn size_in_bytes(&self) -> usize {
        0
    }
}
