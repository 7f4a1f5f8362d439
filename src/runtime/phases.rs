//! The names of the loop's phases and queues.

use serde::Serialize;

/// A phase of the event loop, as the trace names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Phase {
    /// The program's top level, before the loop starts.
    Script,
    Timers,
    Pending,
    /// libuv's idle and prepare phases, which run nothing of the user's.
    Prepare,
    Poll,
    Check,
    Close,
    BeforeExit,
    Exit,
    /// The browser runs one task.
    Task,
    /// The browser runs animation frames and paints.
    Render,
}

impl Phase {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Phase::Script => "script",
            Phase::Timers => "timers",
            Phase::Pending => "pending",
            Phase::Prepare => "idle/prepare",
            Phase::Poll => "poll",
            Phase::Check => "check",
            Phase::Close => "close",
            Phase::BeforeExit => "beforeExit",
            Phase::Exit => "exit",
            Phase::Task => "task",
            Phase::Render => "render",
        }
    }
}

/// The queue in which a callback waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Queue {
    /// The top level, which is never queued.
    Script,
    #[serde(rename = "nextTick")]
    Ticks,
    Microtasks,
    Timers,
    Pending,
    Pool,
    Immediates,
    Closing,
    Listeners,
    Messages,
    Frames,
    /// The HTML parser, the load events and the user's clicks.
    PageTasks,
    /// The rest of the running task, which waits for a microtask checkpoint.
    Continuations,
}

impl Queue {
    /// Returns the name of the queue for use in a sentence, after "the".
    pub(crate) fn name(self) -> &'static str {
        match self {
            Queue::Script => "script",
            Queue::Ticks => "nextTick queue",
            Queue::Microtasks => "microtask queue",
            Queue::Timers => "timer list",
            Queue::Pending => "pending queue",
            Queue::Pool => "thread pool",
            Queue::Immediates => "immediate list",
            Queue::Closing => "closing list",
            Queue::Listeners => "process listeners",
            Queue::Messages => "message queue",
            Queue::Frames => "frame list",
            Queue::PageTasks => "page's tasks",
            Queue::Continuations => "rest of the task",
        }
    }
}
