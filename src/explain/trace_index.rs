//! What the explanations derive from a trace once: call stacks, the promise behind each job, and the drains.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::source_text::{find_argument_text, narrow_to_callee};
use super::text::contains_word;
use crate::base::source::{Source, Span};
use crate::event_loop::{GuestEvent, PromiseId};
use crate::runtime::{Primitive, Queue};
use crate::trace::{Event, Job, Trace};

/// The maximum number of frames that are searched for the call behind a job.
const MAX_CALLER_DEPTH: usize = 6;

/// One call or resumption of a function of the program.
pub(super) struct Frame {
    /// Empty for an anonymous function.
    pub(super) name: Arc<str>,
    /// The function's definition.
    pub(super) span: Span,
    /// The call, or [`Span::NONE`] for a callback. A resumed function keeps its original call.
    pub(super) call_span: Span,
    pub(super) caller_frame: Option<usize>,
    pub(super) enter_record: usize,
    /// Whether the frame continues a function after an `await`.
    pub(super) is_resumed: bool,
}

/// What is known about a job beyond its [`Job`].
#[derive(Clone, Copy, Default)]
pub(super) struct JobDetails {
    /// The record at which the callback subscribed to a pending promise.
    pub(super) wait_record: Option<usize>,
    /// The record at which that promise settled.
    pub(super) settle_record: Option<usize>,
    /// Whether the job's promise is known to be rejected.
    pub(super) is_rejected: bool,
    /// The call of a helper function that gives a timer its delay, such as `sleep(49)`.
    pub(super) delay_call: Option<Span>,
    /// The call of the enclosing function, if that distinguishes the job from others of its span.
    pub(super) enclosing_call: Option<Span>,
    /// The position, from 1, among the jobs with the same name, if there are several.
    pub(super) ordinal: Option<usize>,
    /// The latest job that is neither a tick nor a microtask, and did not start after this one.
    pub(super) latest_task: usize,
    /// Equal for ticks, or microtasks, that ran with no other kind of job between them.
    pub(super) batch_id: usize,
}

/// The indexes of one [`Trace`].
#[derive(Default)]
pub(super) struct TraceIndex {
    pub(super) frames: Vec<Frame>,
    /// The top frame at each record.
    pub(super) frame_by_record: Vec<Option<usize>>,
    /// Parallel to [`Trace::jobs`].
    pub(super) jobs: Vec<JobDetails>,
}

impl TraceIndex {
    pub(super) fn new(trace: &Trace, sources: &[Source]) -> TraceIndex {
        let mut index = TraceIndex {
            jobs: vec![JobDetails::default(); trace.jobs.len()],
            ..TraceIndex::default()
        };
        index.link_promises(trace);
        index.build_frames(trace, sources);
        index.assign_batches(trace);
        index.find_calls(trace, sources);
        index.assign_ordinals(trace);
        index
    }

    /// Iterates over the frames at `record_index`, innermost first.
    pub(super) fn iter_stack(&self, record_index: usize) -> impl Iterator<Item = &Frame> {
        let get_frame = |frame_index: Option<usize>| Some(&self.frames[frame_index?]);
        std::iter::successors(get_frame(self.frame_by_record[record_index]), move |frame| {
            get_frame(frame.caller_frame)
        })
    }

    /// Returns the record of the program's call that created job `job_index`.
    pub(super) fn get_call_record(&self, trace: &Trace, job_index: usize) -> usize {
        self.jobs[job_index]
            .wait_record
            .unwrap_or(trace.jobs[job_index].queue_record)
    }

    /// Matches each microtask with the subscription and the settlement that led to it.
    fn link_promises(&mut self, trace: &Trace) {
        let mut waits_by_promise = FxHashMap::<PromiseId, VecDeque<usize>>::default();
        let mut ready_waits = VecDeque::new();
        let mut settlement = (0, false);
        let job_by_record: FxHashMap<usize, usize> = (trace.jobs.iter().enumerate())
            .map(|(job_index, job)| (job.queue_record, job_index))
            .collect();

        for (record_index, record) in trace.records.iter().enumerate() {
            match record.event {
                Event::Guest(GuestEvent::Wait { promise, .. }) => {
                    waits_by_promise.entry(promise).or_default().push_back(record_index);
                }
                Event::Guest(GuestEvent::Settle { promise, fulfilled, .. }) => {
                    ready_waits = waits_by_promise.remove(&promise).unwrap_or_default();
                    settlement = (record_index, fulfilled);
                }
                Event::Queue {
                    queue: Queue::Microtasks,
                    span,
                    ..
                } => {
                    let details = &mut self.jobs[job_by_record[&record_index]];
                    let has_same_span =
                        |wait_record: &mut usize| trace.records[*wait_record].event.span() == Some(span);
                    if let Some(wait_record) = ready_waits.pop_front_if(has_same_span) {
                        details.wait_record = Some(wait_record);
                        details.settle_record = Some(settlement.0);
                        details.is_rejected = !settlement.1;
                    } else if span.is_none() {
                        ready_waits.pop_front();
                    } else {
                        details.is_rejected = matches!(
                            trace.records[record_index - 1].event,
                            Event::Guest(GuestEvent::Handle { span: handler_span, .. }) if handler_span == span
                        );
                    }
                }
                Event::End => ready_waits.clear(),
                _ => {}
            }
        }
    }

    fn build_frames(&mut self, trace: &Trace, sources: &[Source]) {
        let mut top_frame: Option<usize> = None;
        let mut call_span = Span::NONE;
        let mut suspended_frame: Option<usize> = None;
        for (record_index, record) in trace.records.iter().enumerate() {
            match &record.event {
                Event::Guest(GuestEvent::Call { span }) => call_span = narrow_to_callee(*span, sources),
                Event::Guest(GuestEvent::Enter { name, span }) => {
                    let resumed_frame = suspended_frame.take().filter(|index| self.frames[*index].span == *span);
                    if let Some(frame_index) = resumed_frame {
                        call_span = self.frames[frame_index].call_span;
                    }
                    self.frames.push(Frame {
                        name: name.clone(),
                        span: *span,
                        call_span: std::mem::take(&mut call_span),
                        caller_frame: top_frame,
                        enter_record: record_index,
                        is_resumed: resumed_frame.is_some(),
                    });
                    top_frame = Some(self.frames.len() - 1);
                }
                Event::Guest(GuestEvent::Leave) => {
                    top_frame = top_frame.and_then(|index| self.frames[index].caller_frame)
                }
                Event::Start {
                    primitive: Some(Primitive::Await),
                    ..
                } => {
                    let job_index = trace.find_running_job(record_index).expect("a job has just started");
                    suspended_frame = self.frame_by_record[self.get_call_record(trace, job_index)];
                }
                Event::End => {
                    top_frame = None;
                    suspended_frame = None;
                }
                _ => {}
            }
            self.frame_by_record.push(top_frame);
        }
    }

    fn assign_batches(&mut self, trace: &Trace) {
        let mut latest_task = 0;
        let mut batch_id = 0;
        let mut previous_queue = Queue::Script;
        for &job_index in &trace.execution_order {
            let queue = trace.jobs[job_index].queue;
            if !queue.is_drained() {
                latest_task = job_index;
            }
            if !queue.is_drained() || queue != previous_queue {
                batch_id += 1;
            }
            previous_queue = queue;
            self.jobs[job_index].latest_task = latest_task;
            self.jobs[job_index].batch_id = batch_id;
        }
    }

    /// Fills in [`JobDetails::delay_call`] and [`JobDetails::enclosing_call`].
    fn find_calls(&mut self, trace: &Trace, sources: &[Source]) {
        let mut literal_cache = FxHashMap::<(Span, u64), bool>::default();
        let mut has_literal = |span: Span, delay: f64| {
            *literal_cache.entry((span, delay.to_bits())).or_insert_with(|| {
                find_argument_text(span, sources).is_some_and(|text| contains_word(text, &delay.to_string()))
            })
        };

        let mut calls_by_span = FxHashMap::<Span, FxHashSet<Span>>::default();
        for (job_index, job) in trace.jobs.iter().enumerate() {
            // An interval's repetition was created by the same call as its predecessor.
            if let Some(parent) = job.parent.filter(|parent| trace.jobs[*parent].id == job.id) {
                self.jobs[job_index].delay_call = self.jobs[parent].delay_call;
                self.jobs[job_index].enclosing_call = self.jobs[parent].enclosing_call;
                continue;
            }
            let calls: Vec<Span> = (self.iter_stack(self.get_call_record(trace, job_index)))
                .take(MAX_CALLER_DEPTH)
                .filter(|frame| !frame.name.is_empty() && !frame.call_span.is_none())
                .map(|frame| frame.call_span)
                .collect();
            let details = &mut self.jobs[job_index];
            if let Some(delay) = get_requested_delay(trace, job)
                && !calls.is_empty()
                && !has_literal(job.span, delay)
            {
                details.delay_call = calls.iter().copied().find(|call| has_literal(*call, delay));
            }
            details.enclosing_call = calls.first().copied();
            calls_by_span
                .entry(job.span)
                .or_default()
                .insert(details.enclosing_call.unwrap_or_default());
        }

        for (job, details) in trace.jobs.iter().zip(&mut self.jobs) {
            let is_distinguishing = calls_by_span.get(&job.span).is_some_and(|calls| calls.len() > 1);
            if !is_distinguishing || details.delay_call.is_some() {
                details.enclosing_call = None;
            }
        }
    }

    fn assign_ordinals(&mut self, trace: &Trace) {
        let mut jobs_by_name = FxHashMap::<_, Vec<usize>>::default();
        for (job_index, (job, details)) in trace.jobs.iter().zip(&self.jobs).enumerate() {
            let name = (
                job.span,
                job.primitive,
                details.delay_call,
                details.enclosing_call,
                get_file_path(trace, job),
            );
            jobs_by_name.entry(name).or_default().push(job_index);
        }
        for job_indices in jobs_by_name.values().filter(|job_indices| job_indices.len() > 1) {
            for (position, job_index) in job_indices.iter().enumerate() {
                self.jobs[*job_index].ordinal = Some(position + 1);
            }
        }
    }
}

/// Returns the delay that the program passed to the timer `job`, before the runtime clamped it.
pub(super) fn get_requested_delay(trace: &Trace, job: &Job) -> Option<f64> {
    match trace.records[job.queue_record].event {
        Event::Queue { requested_delay, .. } => requested_delay,
        _ => None,
    }
}

/// Returns the path that the program passed to the file operation `job`.
pub(super) fn get_file_path<'a>(trace: &'a Trace, job: &Job) -> Option<&'a str> {
    match &trace.records[job.queue_record].event {
        Event::Queue { file_path, .. } => file_path.as_deref(),
        _ => None,
    }
}

impl Queue {
    /// Returns whether the queue is emptied after every callback, and has no phase of its own.
    pub(super) fn is_drained(self) -> bool {
        matches!(self, Queue::Ticks | Queue::Microtasks)
    }
}
