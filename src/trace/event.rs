//! The events of a trace.

use std::sync::Arc;

use serde::Serialize;

use crate::base::source::Span;
use crate::event_loop::{DelayCause, GuestEvent, InputKind, PromiseId, Stream};
use crate::runtime::Primitive;
use crate::runtime::{Phase, Queue};

/// Identifies a scheduled callback. An interval, a refreshed timer and a listener keep their id across executions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) struct AsyncId(pub u32);

impl AsyncId {
    /// The top level, as in Node's `async_hooks`.
    pub(crate) const SCRIPT: AsyncId = AsyncId(1);
}

/// An event, with the position of the loop when it happened.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Record {
    /// 0 before the loop's first turn.
    pub turn: u64,
    pub phase: Phase,
    pub clock_ms: i64,
    /// The callback that is running.
    #[serde(rename = "running")]
    pub running_id: Option<AsyncId>,
    #[serde(flatten)]
    pub event: Event,
}

/// Something that happened in a run. The serialized form is that of `run --trace --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "camelCase")]
pub(crate) enum Event {
    /// The loop enters the record's phase.
    Phase,
    /// A callback joins a queue.
    Queue {
        id: AsyncId,
        #[serde(rename = "word")]
        primitive: Primitive,
        queue: Queue,
        span: Span,
        /// The effective delay of a timer, which identifies its list.
        #[serde(skip_serializing_if = "Option::is_none")]
        delay_ms: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        due_ms: Option<i64>,
        /// The event that a listener is added for.
        #[serde(rename = "listens", skip_serializing_if = "Option::is_none")]
        event_name: Option<Arc<str>>,
        /// The delay that the program passed to a timer.
        #[serde(skip)]
        requested_delay: Option<f64>,
        /// The path that the program passed to a file operation.
        #[serde(skip)]
        file_path: Option<Arc<str>>,
    },
    /// A callback leaves its queue and runs. `primitive` is `None` for the script.
    Start {
        id: AsyncId,
        scheduled_by: Option<AsyncId>,
        #[serde(rename = "word")]
        primitive: Option<Primitive>,
        queue: Queue,
        span: Span,
    },
    /// The running callback returns or throws.
    End,
    /// The program writes `text`, which need not be a whole line.
    Print { stream: Stream, text: Arc<str>, span: Span },
    /// The program cancels a callback.
    Clear { id: AsyncId, span: Span },
    /// The program calls `ref` or `unref`.
    Reference { id: AsyncId, referenced: bool, span: Span },
    /// The clock has moved by `ms`, to the record's time.
    Clock { ms: i64, cause: DelayCause },
    /// A pool job has completed one of its steps.
    #[serde(rename = "trip")]
    PoolStep {
        id: AsyncId,
        #[serde(rename = "done")]
        completed_steps: u32,
        #[serde(rename = "of")]
        total_steps: u32,
    },
    /// An input of the program, such as `Math.random`, takes the value with index `option`.
    Input { kind: InputKind, option: usize, span: Span },
    /// A drain has ended, and a rejected promise still has no handler.
    Unhandled { promise: PromiseId },
    /// An error has reached the process.
    Uncaught { text: Arc<str>, span: Span },
    /// A function call or a promise operation, as the guest reports it.
    #[serde(rename = "note")]
    Guest(GuestEvent),
}
