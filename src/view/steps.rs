//! Converts the records of a trace into the steps of a page.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::data::{Badge, Frame, Item, OutputLine, PackedTrace, Step};
use super::diagram::{LoopDiagram, NodeKind};
use super::tables::InternTables;
use crate::base::source::Span;
use crate::event_loop::{DelayCause, GuestEvent, PromiseId, Stream};
use crate::explain::{Analysis, TraceExplainer};
use crate::predict::Order;
use crate::runtime::{Phase, Primitive};
use crate::trace::{AsyncId, Event, Job, Record};

/// The number of steps that are shown of a run that exceeds the step limit.
const MAX_TRUNCATED_STEP_COUNT: usize = 3000;

/// The state while one trace is packed.
///
/// The first items are the trace's jobs, with the same indices. The waiters follow: one item for each callback while it
/// waits for a promise.
struct TracePacker<'a> {
    explainer: TraceExplainer<'a>,
    diagram: &'a LoopDiagram,
    tables: &'a mut InternTables,
    packed: PackedTrace,
    /// For each record that queues a job, the first job that it queues.
    job_by_record: FxHashMap<usize, usize>,
    latest_job_by_id: FxHashMap<AsyncId, usize>,
    running_item: Option<usize>,
    /// For each call in progress, the top frame that is drawn.
    call_stack: Vec<Option<usize>>,
    waiters_by_promise: FxHashMap<PromiseId, Vec<usize>>,
    /// The waiters whose promise has settled, and whose microtasks are about to be queued.
    ready_waiters: VecDeque<usize>,
}

/// Packs the trace of order `order_index`. `effort` multiplies [`MAX_TRUNCATED_STEP_COUNT`].
pub(super) fn pack_trace(
    analysis: &Analysis,
    order_index: usize,
    effort: usize,
    diagram: &LoopDiagram,
    tables: &mut InternTables,
) -> PackedTrace {
    let order = &analysis.prediction.orders[order_index];
    let explainer = analysis.explainer(order_index);
    let trace = explainer.trace;
    let mut job_by_record = FxHashMap::default();
    for (job_index, job) in trace.jobs.iter().enumerate() {
        // A listener that runs again is a copy of its first job, with the same record.
        job_by_record.entry(job.queue_record).or_insert(job_index);
    }
    let mut packer = TracePacker {
        explainer,
        diagram,
        tables,
        packed: PackedTrace {
            order_index,
            slip_ms: order.slip,
            is_truncated: trace.is_truncated,
            items: vec![Item::default(); trace.jobs.len()],
            items_by_queue: vec![Vec::new(); diagram.queues.len()],
            ..PackedTrace::default()
        },
        job_by_record,
        latest_job_by_id: FxHashMap::default(),
        running_item: None,
        call_stack: Vec::new(),
        waiters_by_promise: FxHashMap::default(),
        ready_waiters: VecDeque::new(),
    };

    let max_step_count = if order.exceeds_step_limit() {
        MAX_TRUNCATED_STEP_COUNT.saturating_mul(effort)
    } else {
        usize::MAX
    };
    for (record_index, record) in trace.records.iter().enumerate() {
        if packer.packed.steps.len() >= max_step_count {
            break;
        }
        packer.pack_record(record_index, record);
    }
    packer.pack_jobs();
    packer.remove_jobs_after_last_step();
    packer.pack_output();
    packer.pack_termination(analysis, order);
    packer.packed
}

impl TracePacker<'_> {
    /// Applies `record` to the state, and adds a step for it if it has a description.
    fn pack_record(&mut self, record_index: usize, record: &Record) {
        let affected_item = self.apply_event(record_index, &record.event);
        let affected_job = affected_item.filter(|item_index| *item_index < self.explainer.trace.jobs.len());
        let is_unobserved_fulfilment = self.ready_waiters.is_empty()
            && matches!(record.event, Event::Guest(GuestEvent::Settle { fulfilled: true, .. }));
        if !is_unobserved_fulfilment
            && let Some(description) = self.explainer.describe_record(record_index, affected_job)
        {
            let node_index = self.find_active_node(record, affected_job);
            self.push_step(
                record,
                node_index,
                affected_item,
                record.event.span().unwrap_or(Span::NONE),
                &description,
            );
        }
        self.packed
            .step_by_record
            .push(self.packed.steps.len().saturating_sub(1));

        if self.is_last_before_paint(record_index) {
            self.push_step(
                record,
                self.diagram.find_node(NodeKind::Paint),
                None,
                Span::NONE,
                TraceExplainer::PAINT,
            );
        }
    }

    /// Updates the call stack, the waiters and the badges for `event`, and returns the item that it affects.
    fn apply_event(&mut self, record_index: usize, event: &Event) -> Option<usize> {
        match *event {
            Event::Queue { id, .. } => {
                let job_index = *self.job_by_record.get(&record_index)?;
                self.latest_job_by_id.insert(id, job_index);
                self.link_ready_waiter(job_index);
                Some(job_index)
            }
            Event::Start { .. } => {
                self.running_item = self.explainer.trace.find_running_job(record_index);
                self.running_item
            }
            Event::End => {
                self.call_stack.clear();
                self.ready_waiters.clear();
                self.running_item.take()
            }
            Event::Clear { id, .. } => self.latest_job_by_id.get(&id).copied(),
            Event::Reference { id, referenced, .. } => self.add_badge(id, if referenced { "" } else { "unref" }),
            Event::PoolStep {
                id,
                completed_steps,
                total_steps,
            } => self.add_badge(id, &format!("{completed_steps}/{total_steps} trips")),
            Event::Guest(GuestEvent::Enter { ref name, span }) => {
                self.push_frame(name, span, record_index);
                None
            }
            Event::Guest(GuestEvent::Leave) => {
                self.call_stack.pop();
                None
            }
            Event::Guest(GuestEvent::Wait {
                promise,
                primitive,
                span,
            }) => Some(self.add_waiter(promise, primitive, span)),
            Event::Guest(GuestEvent::Settle { promise, .. }) => {
                self.ready_waiters
                    .extend(self.waiters_by_promise.remove(&promise).unwrap_or_default());
                None
            }
            _ => None,
        }
    }

    fn is_browser(&self) -> bool {
        self.explainer.program.profile.is_browser()
    }

    /// Returns the diagram's node for the step of `record`, which affects `affected_job`.
    fn find_active_node(&self, record: &Record, affected_job: Option<usize>) -> usize {
        if self.is_browser()
            && matches!(
                record.event,
                Event::Clock {
                    cause: DelayCause::Sleep,
                    ..
                }
            )
        {
            return self.diagram.find_node(NodeKind::Idle);
        }
        let running_job = if record.running_id.is_some() {
            self.running_item.or(affected_job)
        } else {
            None
        };
        let running_queue = running_job.map(|job_index| self.explainer.trace.jobs[job_index].queue);
        self.diagram.find_active_node(record.phase, running_queue)
    }

    fn push_step(
        &mut self,
        record: &Record,
        node_index: usize,
        affected_item: Option<usize>,
        span: Span,
        description: &str,
    ) {
        self.packed.steps.push(Step {
            turn: record.turn,
            clock_ms: record.clock_ms,
            node_index,
            running_item: self.running_item,
            top_frame: self.get_top_frame(),
            affected_item,
            location: self.tables.intern_span(span),
            description: self.tables.intern_text(description),
        });
    }

    fn get_top_frame(&self) -> Option<usize> {
        self.call_stack.last().copied().flatten()
    }

    /// Whether record `record_index` ends the last callback before the browser paints.
    fn is_last_before_paint(&self, record_index: usize) -> bool {
        let records = &self.explainer.trace.records;
        if !matches!(
            records[record_index],
            Record {
                event: Event::End,
                phase: Phase::Render,
                ..
            }
        ) {
            return false;
        }
        let mut rest_of_phase = records[record_index + 1..]
            .iter()
            .take_while(|record| record.event != Event::Phase);
        rest_of_phase.all(|record| record.running_id.is_none())
    }

    /// Enters the function `name`, which is empty if the function is anonymous.
    fn push_frame(&mut self, name: &str, span: Span, record_index: usize) {
        let is_callback = self.explainer.enters_callback(record_index);
        let mut top_frame = self.get_top_frame();
        // The running item itself represents an anonymous callback.
        if !(is_callback && name.is_empty()) {
            self.packed.frames.push(Frame {
                name: self
                    .tables
                    .intern_text(if name.is_empty() { "(anonymous)" } else { name }),
                location: self.tables.intern_span(span),
                caller_frame: top_frame,
            });
            top_frame = Some(self.packed.frames.len() - 1);
        }
        self.call_stack.push(top_frame);

        if is_callback {
            // The callback's frame is drawn from the step at which its item starts.
            let earlier_steps = self.packed.steps.iter_mut().rev();
            for step in earlier_steps.take_while(|step| step.running_item == self.running_item) {
                step.top_frame = top_frame;
            }
        }
    }

    /// Shows `text` on the latest job of `id` from the next step on, and returns that job.
    fn add_badge(&mut self, id: AsyncId, text: &str) -> Option<usize> {
        let item_index = *self.latest_job_by_id.get(&id)?;
        let text = self.tables.intern_text(text);
        self.packed.badges.push(Badge {
            item_index,
            step_index: self.packed.steps.len(),
            text,
        });
        Some(item_index)
    }

    /// Adds an item for the `primitive` at `span` that waits for `promise`, and returns its index.
    fn add_waiter(&mut self, promise: PromiseId, primitive: Primitive, span: Span) -> usize {
        let item_index = self.packed.items.len();
        let queue_index = self.diagram.find_queue(None);
        self.packed.items.push(Item {
            label: self
                .tables
                .intern_text(self.explainer.program.primitive_name(primitive)),
            location: self.tables.intern_span(span),
            queue_index,
            parent_item: self.running_item,
            enqueue_step: self.packed.steps.len(),
            ..Item::default()
        });
        self.packed.items_by_queue[queue_index].push(item_index);
        self.waiters_by_promise.entry(promise).or_default().push(item_index);
        item_index
    }

    /// Makes the new job `job_index` replace the first ready waiter, if there is one, at the next step.
    fn link_ready_waiter(&mut self, job_index: usize) {
        if let Some(waiter_index) = self.ready_waiters.pop_front() {
            self.packed.items[waiter_index].dequeue_step = Some(self.packed.steps.len());
            self.packed.items[job_index].waiter_item = Some(waiter_index);
        }
    }

    /// Fills in the item of each job, and lists it in its queue.
    fn pack_jobs(&mut self) {
        let jobs = &self.explainer.trace.jobs;
        let mut queued_jobs = Vec::new();
        for (job_index, job) in jobs.iter().enumerate() {
            let Some(item) = self.create_job_item(job_index, job) else {
                continue;
            };
            self.packed.items[job_index] = item;
            if job.primitive.is_some() && self.job_by_record[&job.queue_record] == job_index {
                queued_jobs.push(job_index);
            }
        }
        queued_jobs.sort_by_key(|job_index| jobs[*job_index].sort_key());
        for job_index in queued_jobs {
            let queue_index = self.packed.items[job_index].queue_index;
            self.packed.items_by_queue[queue_index].push(job_index);
        }
    }

    /// Returns the item of `job`, or `None` if it is queued after the last step.
    fn create_job_item(&mut self, job_index: usize, job: &Job) -> Option<Item> {
        let find_step = |record_index: Option<usize>| self.packed.step_by_record.get(record_index?).copied();
        let enqueue_step = find_step(Some(job.queue_record))?;
        Some(Item {
            label: self.tables.intern_text(&self.explainer.get_job_label(job_index)),
            location: self.tables.intern_span(job.span),
            queue_index: self.diagram.find_queue(Some(job.queue)),
            parent_item: job.parent,
            waiter_item: self.packed.items[job_index].waiter_item,
            enqueue_step,
            dequeue_step: find_step(job.dequeue_record()),
            start_step: find_step(job.start_record),
            end_step: find_step(job.end_record),
            delay_ms: job.delay_ms,
            due_ms: job.due_ms,
        })
    }

    /// Removes the items of the jobs that are queued after the last step, and renumbers the waiters that follow them.
    fn remove_jobs_after_last_step(&mut self) {
        let jobs = &self.explainer.trace.jobs;
        let packed = &mut self.packed;
        let last_retained_job = jobs
            .iter()
            .rposition(|job| job.queue_record < packed.step_by_record.len());
        let retained_count = last_retained_job.map_or(0, |job_index| job_index + 1);
        packed.items.drain(retained_count..jobs.len());

        let affected_items = packed.steps.iter_mut().filter_map(|step| step.affected_item.as_mut());
        let waiter_items = packed.items.iter_mut().filter_map(|item| item.waiter_item.as_mut());
        for item_index in affected_items
            .chain(waiter_items)
            .chain(packed.items_by_queue.iter_mut().flatten())
        {
            if *item_index >= jobs.len() {
                *item_index -= jobs.len() - retained_count;
            }
        }
    }

    fn pack_output(&mut self) {
        for printed in &self.explainer.trace.printed_lines {
            let Some(&step_index) = self.packed.step_by_record.get(printed.record_index) else {
                break;
            };
            self.packed.output.push(OutputLine {
                text: self.tables.intern_text(&printed.line.text),
                is_error: printed.line.stream == Stream::Stderr,
                step_index,
            });
        }
    }

    /// Adds the final step of `order`, with its fatal error, and the summaries of its termination and its schedule.
    fn pack_termination(&mut self, analysis: &Analysis, order: &Order) {
        let is_truncated = self.packed.is_truncated;
        let step_index = self.packed.steps.len();
        let previous_step = self.packed.steps.last().copied().unwrap_or_default();
        let node_index = if is_truncated {
            previous_step.node_index
        } else if self.is_browser() {
            self.diagram.find_node(NodeKind::Idle)
        } else {
            self.diagram.find_node(NodeKind::Phase(Phase::Exit))
        };
        let (description, span) = analysis.describe_last_step(self.packed.order_index, step_index);
        self.packed.steps.push(Step {
            node_index,
            affected_item: None,
            location: self.tables.intern_span(span),
            description: self.tables.intern_text(&description),
            ..previous_step
        });

        if !is_truncated && let Some(message) = order.fatal_message() {
            for line in message.lines() {
                self.packed.output.push(OutputLine {
                    text: self.tables.intern_text(line),
                    is_error: true,
                    step_index,
                });
            }
        }
        let termination = match order.termination.exit_code() {
            _ if is_truncated => "cut short".into(),
            Some(exit_code) if !self.is_browser() => format!("exit code {exit_code}"),
            _ => "done".into(),
        };
        self.packed.termination = self.tables.intern_text(&termination);
        self.packed.schedule = self.tables.intern_text(&self.explainer.describe_schedule());
    }
}
