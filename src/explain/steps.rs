//! A sentence for each event of a run, for a person who steps through it.

use super::analysis::Analysis;
use super::explainer::TraceExplainer;
use super::schedule::SKEW_CLAUSE;
use super::source_text::get_span_text;
use super::text::{capitalize_sentence, format_count, quote_output};
use crate::base::source::Span;
use crate::event_loop::{DelayCause, GuestEvent, Stream, Termination};
use crate::runtime::{Phase, Primitive, Queue};
use crate::trace::{Event, Record};

impl TraceExplainer<'_> {
    /// The description of the browser's paint, which has no record.
    pub(crate) const PAINT: &'static str =
        "The frame's callbacks and their microtasks are done, so the browser renders.";

    /// Returns a name of one or two words for job `job_index`, without its position.
    pub(crate) fn get_job_label(&self, job_index: usize) -> String {
        match self.job(job_index).primitive {
            None if self.program.is_module => "module".into(),
            None => "script".into(),
            Some(Primitive::On) => format!("on {}", self.get_event_name(job_index)),
            Some(primitive) => self.program.primitive_name(primitive).into(),
        }
    }

    /// Returns whether record `record_index` is the call with which a callback begins, which is no step of its own.
    pub(crate) fn enters_callback(&self, record_index: usize) -> bool {
        let is_prelude = |record: &Record| match record.event {
            // A browser sets an interval again before it calls it.
            Event::Queue { id, .. } => record.running_id == Some(id),
            Event::Guest(GuestEvent::Create { .. } | GuestEvent::Call { .. }) => true,
            _ => false,
        };
        let previous_record = self.trace.records[..record_index]
            .iter()
            .rfind(|record| !is_prelude(record));
        previous_record.is_some_and(|record| matches!(record.event, Event::Start { primitive: Some(_), .. }))
    }

    /// Describes record `record_index`, if it is worth a step. `job_index` is the job that it queues, starts, ends or
    /// changes.
    pub(crate) fn describe_record(&self, record_index: usize, job_index: Option<usize>) -> Option<String> {
        let name = || job_index.map_or("the callback".into(), |job_index| self.describe_job(job_index));
        let runtime = self.get_runtime_name();
        let sentence = match &self.trace.records[record_index].event {
            Event::Phase => self.describe_phase(record_index),
            Event::Queue { .. } => self.describe_job_queuing(job_index?),
            Event::Start { .. } => self.describe_job_start(job_index?),
            Event::End => match self.trace.records.get(record_index + 1).map(|record| &record.event) {
                Some(Event::Uncaught { .. }) => format!("{} throws, and the stack unwinds.", name()),
                _ => format!("{} is done, and the stack is empty.", name()),
            },
            Event::Print { stream, text, span } => {
                let subject = if span.is_none() {
                    runtime.into()
                } else {
                    self.describe_location(*span)
                };
                let stream_suffix = if *stream == Stream::Stderr { " as an error" } else { "" };
                format!(
                    "{subject} prints {}{stream_suffix}.",
                    quote_output(text.trim_end_matches('\n'))
                )
            }
            Event::Clear { .. } => format!("{} is cleared, and will not be called from now on.", name()),
            Event::Reference { referenced: true, .. } => format!("{} keeps the loop alive.", name()),
            Event::Reference { .. } => format!("{} no longer keeps the loop alive.", name()),
            Event::Clock { ms, cause } => self.describe_clock_change(*ms, *cause),
            Event::PoolStep {
                completed_steps,
                total_steps,
                ..
            } if completed_steps < total_steps => {
                format!(
                    "the thread pool has made round trip {completed_steps} of {total_steps} for {}, and starts the next.",
                    name()
                )
            }
            Event::PoolStep { .. } => format!("the thread pool has made the last round trip for {}.", name()),
            Event::Unhandled { .. } => format!("{runtime} looks for rejected promises with no handler, and finds one."),
            Event::Uncaught { text, .. } => format!("nothing catches {}, so it reaches {runtime}.", quote_output(text)),
            Event::Input { .. } => return None,
            Event::Guest(event) => self.describe_guest_event(record_index, event)?,
        };
        Some(capitalize_sentence(&sentence))
    }

    fn describe_phase(&self, record_index: usize) -> String {
        let phase = self.trace.records[record_index].phase;
        let (active_text, idle_text) = match phase {
            Phase::Timers => ("runs the timers that are due", "no timer is due"),
            Phase::Pending => ("reports errors that the system put off", "no error was put off"),
            Phase::Poll => (
                "waits for I/O or for the next timer",
                "no I/O is ready, and it does not wait",
            ),
            Phase::Check => ("runs the immediates", "there is no immediate"),
            Phase::Close => ("calls back closed handles", "no closed handle has a callback"),
            Phase::Prepare => return "the idle and prepare phases run only libuv's own work.".into(),
            Phase::Script => return "the program starts.".into(),
            Phase::BeforeExit => return "nothing keeps the loop alive, so Node emits `beforeExit`.".into(),
            Phase::Exit => return "there is still nothing to wait for, so Node emits `exit`.".into(),
            Phase::Task => return "the browser picks one task.".into(),
            Phase::Render => return "a frame is due, so the browser runs the frame callbacks that are waiting.".into(),
        };
        let mut phase_records = self.trace.records[record_index + 1..]
            .iter()
            .take_while(|record| record.event != Event::Phase);
        if phase_records.all(|record| {
            matches!(
                record.event,
                Event::Clock {
                    cause: DelayCause::Slip,
                    ..
                }
            )
        }) {
            format!("the loop passes through the {} phase: {idle_text}.", phase.name())
        } else {
            format!("the loop enters the {} phase, which {active_text}.", phase.name())
        }
    }

    fn describe_job_queuing(&self, job_index: usize) -> String {
        let job = self.job(job_index);
        let name = self.describe_job(job_index);
        if let Some(due_ms) = job.due_ms {
            return if job.parent.is_some_and(|parent| self.job(parent).id == job.id) {
                format!("{name} is set again, and is due at {due_ms} ms.")
            } else if job.delay_ms == Some(0) {
                format!("{name} has no delay, so its task is queued at once.")
            } else {
                format!(
                    "{name} waits {}, so it is due at {due_ms} ms.",
                    self.describe_delay(job_index)
                )
            };
        }
        let outcome = if self.details(job_index).is_rejected {
            "rejected"
        } else {
            "settled"
        };
        match (job.queue, job.primitive) {
            (_, Some(Primitive::Then | Primitive::Catch | Primitive::Finally)) => {
                format!("the promise is {outcome}, so {name} joins the microtask queue.")
            }
            (_, Some(Primitive::Await)) if !job.span.is_none() => {
                format!("what it waits for is {outcome}, so {name} joins the microtask queue.")
            }
            (Queue::Pool, _) => format!("{name} goes to the thread pool, which works while the program goes on."),
            (Queue::Listeners, _) => format!("{name} is added, and waits for its event."),
            (Queue::Ticks | Queue::Microtasks, _) => {
                format!(
                    "{name} joins the {}. It cannot run until the stack is empty.",
                    job.queue.name()
                )
            }
            _ => format!(
                "{name} joins the {}, and waits for {}.",
                job.queue.name(),
                self.describe_awaited_phase(job_index)
            ),
        }
    }

    /// Says in one sentence why job `job_index` is the one that starts when it does.
    pub(super) fn describe_job_start(&self, job_index: usize) -> String {
        let job = self.job(job_index);
        let name = self.describe_job(job_index);
        let sentence = match job.queue {
            Queue::Script => format!("{name} runs first, from top to bottom, before anything that it schedules."),
            Queue::Ticks => format!("the stack is empty, so Node runs the nextTick queue, and {name} is first in it."),
            Queue::Microtasks
                if self.details(job_index).is_rejected && get_span_text(job.span, self.sources) == "await" =>
            {
                format!(
                    "the awaited promise was rejected, so the `await`{} throws its error.",
                    self.format_location_suffix(job.span)
                )
            }
            Queue::Microtasks => {
                format!("the microtask queue is emptied before the loop goes on, and {name} is first in it.")
            }
            Queue::Timers => format!(
                "{name} was due at {} ms and the clock reads {} ms, so it runs.",
                job.due_ms.expect("a traced timer has a due time"),
                self.trace.records[self.get_start_record(job_index)].clock_ms,
            ),
            Queue::Pending => {
                format!("the pending phase reports errors that the system put off, and {name} is first in line.")
            }
            Queue::Pool => format!("the poll phase finds that the thread pool has finished {name}."),
            Queue::Immediates => {
                format!("the check phase runs the immediates that were queued when it began, and {name} is next.")
            }
            Queue::Closing => format!("the close phase calls back closed handles, last first, and {name} is next."),
            Queue::Listeners => format!("{name} runs because {}.", self.describe_process_event(job_index)),
            Queue::Messages => format!("the browser takes the next task from the message queue: {name}."),
            Queue::PageTasks => format!("the browser takes the page's next task: {name}."),
            Queue::Continuations => format!("the microtask queue is empty, so the task continues with {name}."),
            Queue::Frames => format!("a frame is about to be painted, and {name} is next among its callbacks."),
        };
        capitalize_sentence(&sentence)
    }

    fn describe_clock_change(&self, duration_ms: i64, cause: DelayCause) -> String {
        match cause {
            DelayCause::Sleep => format!(
                "nothing is ready, so {} sleeps for {duration_ms} ms.",
                self.get_runtime_name()
            ),
            DelayCause::Busy => {
                format!("the program is busy for {duration_ms} ms, and nothing else can run meanwhile.")
            }
            DelayCause::FirstPrint => {
                format!("the first print takes {duration_ms} ms, since Node sets up the stream then.")
            }
            DelayCause::Turns => format!("so many turns without a sleep take time: about {duration_ms} ms."),
            DelayCause::Compute => format!("the program's own work takes time: about {duration_ms} ms."),
            DelayCause::Slip => format!("the machine is held up for {duration_ms} ms."),
            DelayCause::Skew => format!("the two clocks do not tick together, so {SKEW_CLAUSE}."),
        }
    }

    fn describe_guest_event(&self, record_index: usize, event: &GuestEvent) -> Option<String> {
        let span = self.trace.records[record_index].event.span().unwrap_or(Span::NONE);
        let location = self.format_location_suffix(span);
        Some(match event {
            GuestEvent::Enter { .. } if self.enters_callback(record_index) => return None,
            GuestEvent::Enter { name, .. } => {
                let frame = self.index.iter_stack(record_index).next()?;
                match self.find_synchronous_call(frame) {
                    Some(call) => call.clause + ".",
                    None if name.is_empty() => format!("the function{location} is called, and runs at once."),
                    None => format!("`{name}` is called, and runs at once."),
                }
            }
            GuestEvent::Wait {
                primitive: Primitive::Await,
                ..
            } => {
                let subject = if self.index.frame_by_record[record_index].is_none() && self.program.is_module {
                    "its module, and any module that imports it,"
                } else {
                    "its function"
                };
                format!("the `await`{location} pauses {subject} until the promise settles.")
            }
            GuestEvent::Wait {
                primitive: Primitive::Reaction | Primitive::Adopt,
                ..
            } => {
                format!("a step{location} waits to pass on the result of a pending promise.")
            }
            GuestEvent::Wait { primitive, .. } => {
                format!(
                    "the `{}`{location} is in no queue yet: its promise is still pending.",
                    self.program.primitive_name(*primitive)
                )
            }
            // The span of a fulfilment is only the last call or `await` before it.
            GuestEvent::Settle { fulfilled: true, .. } => {
                "a promise is fulfilled, which wakes what waited for it.".into()
            }
            GuestEvent::Settle { .. } if get_span_text(span, self.sources).starts_with("throw") => {
                format!("a promise is rejected with the error from the `throw`{location}.")
            }
            GuestEvent::Settle { .. } => "a promise is rejected.".into(),
            GuestEvent::Handle { .. } => format!("the rejected promise gets a handler{location}."),
            GuestEvent::PassOn => "it has no handler for this outcome, so it passes the outcome on.".into(),
            GuestEvent::Subscribe { event, .. } => format!("a listener for `{event}` is added{location}."),
            GuestEvent::Emit {
                event, listener_count, ..
            } => {
                format!(
                    "`{event}` is emitted{location}, to {}.",
                    format_count(*listener_count as usize, "listener")
                )
            }
            GuestEvent::Leave | GuestEvent::Call { .. } | GuestEvent::Create { .. } => return None,
            GuestEvent::Listen { .. } | GuestEvent::Listener { .. } => return None,
        })
    }
}

impl Analysis {
    /// Returns the sentence that follows the `step_count` steps of order `order_index`, and the span that it is about.
    pub(crate) fn describe_last_step(&self, order_index: usize, step_count: usize) -> (String, Span) {
        let explanation = self.explain_termination(order_index);
        let truncation = format!("Cut short after {}.", format_count(step_count, "step"));
        let sentence = if matches!(
            self.prediction.orders[order_index].termination,
            Termination::StepLimitExceeded(_)
        ) {
            format!("{truncation} {}", explanation.to_paragraph())
        } else if self.trace(order_index).is_truncated {
            return (
                format!("{truncation} The run goes on to its end, and a higher `--effort` follows it further."),
                Span::NONE,
            );
        } else {
            format!("{}. {}", explanation.summary, explanation.to_paragraph())
        };
        (
            sentence,
            explanation.labels.first().map_or(Span::NONE, |(span, _)| *span),
        )
    }
}
