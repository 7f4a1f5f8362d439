//! The trace of a whole run, indexed by callback and by output line.

use rustc_hash::FxHashMap;

use super::{AsyncId, Event, OutputBuffer, OutputLine, Record};
use crate::base::source::Span;
use crate::event_loop::Termination;
use crate::runtime::{Phase, Primitive, Queue};

/// One stay of a callback in a queue, and its execution if that followed.
///
/// Each `*_record` field is an index into [`Trace::records`].
#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub id: AsyncId,
    /// `None` for the script.
    pub primitive: Option<Primitive>,
    pub queue: Queue,
    pub span: Span,
    /// The effective delay of a timer.
    pub delay_ms: Option<u32>,
    pub due_ms: Option<i64>,
    /// The job that queued this one, as an index into [`Trace::jobs`]. For an interval it is the previous repetition.
    pub parent: Option<usize>,
    pub queue_record: usize,
    pub start_record: Option<usize>,
    pub end_record: Option<usize>,
    /// Where the job was cleared, or was restarted as another job.
    pub cancel_record: Option<usize>,
}

/// A line of output, and what printed it.
#[derive(Clone, Debug)]
pub(crate) struct PrintedLine {
    pub line: OutputLine,
    pub record_index: usize,
    /// `None` for a message of the runtime itself.
    pub job_index: Option<usize>,
}

/// The records of one run, with the jobs and output lines that they describe.
#[derive(Clone, Debug)]
pub(crate) struct Trace {
    pub records: Vec<Record>,
    /// In the order in which they were queued. The script is first.
    pub jobs: Vec<Job>,
    pub printed_lines: Vec<PrintedLine>,
    pub termination: Termination,
    /// Whether the run continued past the last record.
    pub is_truncated: bool,
    /// The indices of the jobs that ran, in the order in which they started.
    pub execution_order: Vec<usize>,
}

impl Trace {
    pub(crate) fn new(records: Vec<Record>, termination: Termination, is_truncated: bool) -> Trace {
        let mut indexer = TraceIndexer::default();
        for (record_index, record) in records.iter().enumerate() {
            indexer.add_event(record_index, &record.event);
        }
        let lines = indexer.output.into_lines().into_iter().zip(indexer.line_origins);
        let printed_lines = lines
            .map(|(line, (record_index, job_index))| PrintedLine {
                line,
                record_index,
                job_index,
            })
            .collect();
        Trace {
            records,
            jobs: indexer.jobs,
            printed_lines,
            termination,
            is_truncated,
            execution_order: indexer.execution_order,
        }
    }

    /// Returns the index of the job that was running at `record_index`.
    pub(crate) fn find_running_job(&self, record_index: usize) -> Option<usize> {
        self.records.get(record_index)?.running_id?;
        let started_count = self
            .execution_order
            .partition_point(|job_index| self.jobs[*job_index].start_record <= Some(record_index));
        self.execution_order[..started_count].last().copied()
    }

    /// Iterates over `job_index`, the job that queued it, and so on back to the script.
    pub(crate) fn ancestors(&self, job_index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(job_index), |child_index| self.jobs[*child_index].parent)
    }

    /// Returns the turn and the phase of the record at `record_index`.
    pub(crate) fn turn_and_phase(&self, record_index: usize) -> (u64, Phase) {
        let record = &self.records[record_index];
        (record.turn, record.phase)
    }
}

/// Builds the jobs and output lines of a [`Trace`] from its events.
#[derive(Default)]
struct TraceIndexer {
    jobs: Vec<Job>,
    execution_order: Vec<usize>,
    /// The index of the latest job of each callback.
    latest_jobs: FxHashMap<AsyncId, usize>,
    running_job: Option<usize>,
    output: OutputBuffer,
    /// The record index and the job index of each line of `output`.
    line_origins: Vec<(usize, Option<usize>)>,
}

impl TraceIndexer {
    fn add_event(&mut self, record_index: usize, event: &Event) {
        let running_job = self.running_job;
        let create_job = |id, primitive, queue, span| Job {
            id,
            primitive,
            queue,
            span,
            delay_ms: None,
            due_ms: None,
            parent: running_job,
            queue_record: record_index,
            start_record: None,
            end_record: None,
            cancel_record: None,
        };
        match *event {
            Event::Queue {
                id,
                primitive,
                queue,
                span,
                delay_ms,
                due_ms,
                ..
            } => {
                self.cancel_waiting_job(id, record_index);
                let previous_job = self.latest_jobs.insert(id, self.jobs.len());
                let parent = running_job.or(previous_job);
                self.jobs.push(Job {
                    delay_ms,
                    due_ms,
                    parent,
                    ..create_job(id, Some(primitive), queue, span)
                });
            }
            Event::Start {
                id,
                primitive,
                queue,
                span,
                ..
            } => {
                let job_index = match self.latest_jobs.get(&id).copied() {
                    Some(job_index) if self.jobs[job_index].start_record.is_none() => job_index,
                    // A listener runs again without being queued again.
                    Some(job_index) => self.push_job(self.jobs[job_index].clone()),
                    // The script is never queued.
                    None => self.push_job(create_job(id, primitive, queue, span)),
                };
                self.jobs[job_index].start_record = Some(record_index);
                self.execution_order.push(job_index);
                self.running_job = Some(job_index);
            }
            Event::End => {
                if let Some(job_index) = self.running_job.take() {
                    self.jobs[job_index].end_record = Some(record_index);
                }
            }
            Event::Clear { id, .. } => self.cancel_waiting_job(id, record_index),
            Event::Print { stream, ref text, span } => {
                self.output.push(stream, text, span);
                self.line_origins
                    .resize(self.output.line_count(), (record_index, running_job));
            }
            _ => {}
        }
    }

    fn push_job(&mut self, job: Job) -> usize {
        self.jobs.push(job);
        self.jobs.len() - 1
    }

    fn cancel_waiting_job(&mut self, id: AsyncId, record_index: usize) {
        if let Some(&job_index) = self.latest_jobs.get(&id)
            && self.jobs[job_index].start_record.is_none()
        {
            self.jobs[job_index].cancel_record = Some(record_index);
        }
    }
}
