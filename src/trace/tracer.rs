//! The observer that turns the loop's notifications into records.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{AsyncId, Event, Record};
use crate::base::source::Span;
use crate::event_loop::{
    CallbackId, DelayCause, FatalError, GuestEvent, InputChoice, Observer, Origin, PromiseId, Stream, Timer,
};
use crate::runtime::{Phase, Primitive, Queue};

/// Passes each record to a sink as it happens, so that an endless run can be traced in constant memory.
pub(crate) struct Tracer {
    sink: Box<dyn FnMut(Record)>,
    turn: u64,
    phase: Phase,
    clock_ms: i64,
    running_id: Option<AsyncId>,
    last_id: AsyncId,
    /// Keyed by the guest's ids, which the guest reuses.
    callbacks: FxHashMap<CallbackId, ScheduledCallback>,
    /// Keyed by the span of the call that added the listener.
    listeners: FxHashMap<Span, ScheduledCallback>,
    is_in_listener: bool,
}

/// What the tracer remembers about a callback from the call that scheduled it.
#[derive(Clone, Copy)]
struct ScheduledCallback {
    id: AsyncId,
    scheduled_by: Option<AsyncId>,
    origin: Origin,
    /// The effective delay, if the callback is a timer.
    delay_ms: Option<u32>,
    /// The delay that the program passed, if the callback is a timer.
    requested_delay: Option<f64>,
}

/// The part of an [`Event::Queue`] that depends on the queue.
enum QueueDetail {
    None,
    /// The due time is `None` if the host's time is symbolic.
    DueMs(Option<i64>),
    EventName(Arc<str>),
    FilePath(Option<Arc<str>>),
}

impl Tracer {
    pub(crate) fn new(sink: impl FnMut(Record) + 'static) -> Tracer {
        Tracer {
            sink: Box::new(sink),
            turn: 0,
            phase: Phase::Script,
            clock_ms: 0,
            running_id: None,
            last_id: AsyncId::SCRIPT,
            callbacks: FxHashMap::default(),
            listeners: FxHashMap::default(),
            is_in_listener: false,
        }
    }

    fn emit_event(&mut self, event: Event) {
        (self.sink)(Record {
            turn: self.turn,
            phase: self.phase,
            clock_ms: self.clock_ms,
            running_id: self.running_id,
            event,
        });
    }

    fn create_callback(&mut self, origin: Origin) -> ScheduledCallback {
        self.last_id = AsyncId(self.last_id.0.wrapping_add(1));
        ScheduledCallback {
            id: self.last_id,
            scheduled_by: self.running_id,
            origin,
            delay_ms: None,
            requested_delay: None,
        }
    }

    fn emit_queue_event(&mut self, callback: ScheduledCallback, detail: QueueDetail) {
        let (due_ms, event_name, file_path) = match detail {
            QueueDetail::None => (None, None, None),
            QueueDetail::DueMs(due_ms) => (due_ms, None, None),
            QueueDetail::EventName(event_name) => (None, Some(event_name), None),
            QueueDetail::FilePath(file_path) => (None, None, file_path),
        };
        let Origin { primitive, span } = callback.origin;
        self.emit_event(Event::Queue {
            id: callback.id,
            primitive,
            queue: primitive.info().queue,
            span,
            delay_ms: callback.delay_ms,
            due_ms,
            event_name,
            requested_delay: callback.requested_delay,
            file_path,
        });
    }

    fn emit_start_event(&mut self, callback: ScheduledCallback) {
        let Origin { primitive, span } = callback.origin;
        self.running_id = Some(callback.id);
        self.emit_event(Event::Start {
            id: callback.id,
            scheduled_by: callback.scheduled_by,
            primitive: Some(primitive),
            queue: primitive.info().queue,
            span,
        });
    }

    /// Emits the event that `create_event` makes from the trace's id of `callback`, unless it is the runtime's own.
    fn emit_callback_event(&mut self, callback: CallbackId, create_event: impl FnOnce(AsyncId) -> Event) {
        if let Some(scheduled) = self.callbacks.get(&callback) {
            self.emit_event(create_event(scheduled.id));
        }
    }

    fn start_listener(&mut self, span: Span) {
        // A listener that the program's own `emit` calls is an ordinary function call.
        if self.running_id.is_some() && !self.is_in_listener {
            return;
        }
        self.end_callback();
        if let Some(listener) = self.listeners.get(&span) {
            self.emit_start_event(*listener);
            self.is_in_listener = true;
        }
    }
}

impl Observer for Tracer {
    fn enter_phase(&mut self, turn: u64, phase: Phase) {
        self.turn = turn;
        self.phase = phase;
        self.emit_event(Event::Phase);
    }

    fn update_clock(&mut self, now_ms: i64, cause: DelayCause) {
        let duration_ms = now_ms - self.clock_ms;
        self.clock_ms = now_ms;
        if duration_ms > 0 || cause == DelayCause::Skew {
            self.emit_event(Event::Clock { ms: duration_ms, cause });
        }
    }

    fn queue_callback(&mut self, callback: CallbackId, origin: Origin) {
        let scheduled = self.create_callback(origin);
        self.callbacks.insert(callback, scheduled);
        self.emit_queue_event(scheduled, QueueDetail::None);
    }

    fn submit_pool_job(&mut self, callback: CallbackId, origin: Origin, path: Option<&str>) {
        let scheduled = self.create_callback(origin);
        self.callbacks.insert(callback, scheduled);
        self.emit_queue_event(scheduled, QueueDetail::FilePath(path.map(Arc::from)));
    }

    fn start_timer(&mut self, timer: Timer, origin: Origin, delay_ms: u32, due_ms: Option<i64>) {
        let scheduled = ScheduledCallback {
            delay_ms: Some(delay_ms),
            requested_delay: Some(timer.delay),
            ..self.create_callback(origin)
        };
        self.callbacks.insert(timer.callback, scheduled);
        self.emit_queue_event(scheduled, QueueDetail::DueMs(due_ms));
    }

    fn refresh_timer(&mut self, timer: Timer, origin: Origin, delay_ms: u32, due_ms: Option<i64>) {
        match self.callbacks.get(&timer.callback) {
            Some(scheduled) if scheduled.delay_ms.is_some() => self.rearm_timer(timer.callback, due_ms),
            _ => self.start_timer(timer, origin, delay_ms, due_ms),
        }
    }

    fn rearm_timer(&mut self, callback: CallbackId, due_ms: Option<i64>) {
        if let Some(scheduled) = self.callbacks.get(&callback) {
            self.emit_queue_event(*scheduled, QueueDetail::DueMs(due_ms));
        }
    }

    fn clear_callback(&mut self, callback: CallbackId, span: Span) {
        self.emit_callback_event(callback, |id| Event::Clear { id, span });
    }

    fn set_referenced(&mut self, callback: CallbackId, is_referenced: bool, span: Span) {
        self.emit_callback_event(callback, |id| Event::Reference {
            id,
            referenced: is_referenced,
            span,
        });
    }

    fn start_script(&mut self) {
        self.running_id = Some(AsyncId::SCRIPT);
        self.emit_event(Event::Start {
            id: AsyncId::SCRIPT,
            scheduled_by: None,
            primitive: None,
            queue: Queue::Script,
            span: Span::NONE,
        });
    }

    fn start_callback(&mut self, callback: CallbackId) {
        if let Some(scheduled) = self.callbacks.get(&callback) {
            self.emit_start_event(*scheduled);
        }
    }

    fn end_callback(&mut self) {
        if self.running_id.is_some() {
            self.emit_event(Event::End);
        }
        self.running_id = None;
        self.is_in_listener = false;
    }

    fn complete_pool_step(&mut self, callback: CallbackId, completed_steps: u32, total_steps: u32) {
        self.emit_callback_event(callback, |id| Event::PoolStep {
            id,
            completed_steps,
            total_steps,
        });
    }

    fn print(&mut self, stream: Stream, text: &str, span: Span) {
        self.emit_event(Event::Print {
            stream,
            text: text.into(),
            span,
        });
    }

    fn choose_input(&mut self, choice: InputChoice, option: usize) {
        self.emit_event(Event::Input {
            kind: choice.kind,
            option,
            span: choice.span,
        });
    }

    fn report_unhandled_rejection(&mut self, promise: PromiseId) {
        self.emit_event(Event::Unhandled { promise });
    }

    fn report_uncaught_error(&mut self, error: &FatalError) {
        self.emit_event(Event::Uncaught {
            text: error.thrown.text.as_str().into(),
            span: error.thrown.span,
        });
    }

    fn record_guest_event(&mut self, event: GuestEvent) {
        // The guest calls its listeners itself, but the trace shows them like any other callback.
        match event {
            GuestEvent::Listen {
                event: event_name,
                span,
            } => {
                let listener = self.create_callback(Origin {
                    primitive: Primitive::On,
                    span,
                });
                self.listeners.insert(span, listener);
                self.emit_queue_event(listener, QueueDetail::EventName(event_name));
            }
            GuestEvent::Listener { span } => self.start_listener(span),
            event => self.emit_event(Event::Guest(event)),
        }
    }
}
