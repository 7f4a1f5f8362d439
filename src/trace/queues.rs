//! The contents of the queues at one record of a trace.

use super::{Event, Job, Trace};
use crate::runtime::Queue;

/// A job in a queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct QueuedJob {
    /// An index into [`Trace::jobs`].
    pub job_index: usize,
    /// The completed and the total steps of a pool job, once its first step has completed.
    pub pool_steps: Option<(u32, u32)>,
}

/// Each nonempty queue, with its jobs in the order in which they would run. Timers are sorted by due time.
pub(crate) type QueueContents = Vec<(Queue, Vec<QueuedJob>)>;

impl Job {
    /// Returns the index of the record at which the job leaves its queue. A listener never does.
    pub(crate) fn dequeue_record(&self) -> Option<usize> {
        if self.queue == Queue::Listeners {
            return None;
        }
        self.start_record.or(self.cancel_record)
    }

    /// Returns a key that sorts jobs by queue, and within one queue in the order in which they leave it.
    pub(crate) fn sort_key(&self) -> impl Ord + use<> {
        // The loop's own rules order timers that are due together, so that order is read from the run.
        let timer_order = self
            .due_ms
            .map(|due_ms| (due_ms, self.start_record.unwrap_or(usize::MAX)));
        let is_last_in_first_out = self.queue == Queue::Closing;
        let arrival_order = if is_last_in_first_out {
            usize::MAX - self.queue_record
        } else {
            self.queue_record
        };
        (self.queue, timer_order, arrival_order)
    }

    fn is_waiting_before(&self, record_index: usize) -> bool {
        self.primitive.is_some()
            && self.queue_record < record_index
            && self
                .dequeue_record()
                .is_none_or(|dequeue_record| dequeue_record >= record_index)
    }
}

impl Trace {
    /// Returns the contents of the queues just before the record at `record_index`.
    pub(crate) fn queues_before(&self, record_index: usize) -> QueueContents {
        let mut job_indices: Vec<usize> = (0..self.jobs.len())
            .filter(|job_index| self.jobs[*job_index].is_waiting_before(record_index))
            .collect();
        job_indices.sort_by_key(|job_index| self.jobs[*job_index].sort_key());
        // A listener has a job for each time that it has run.
        job_indices.dedup_by_key(|job_index| self.jobs[*job_index].id);

        let mut contents = QueueContents::new();
        for job_index in job_indices {
            let job = &self.jobs[job_index];
            let queued_job = QueuedJob {
                job_index,
                pool_steps: self.find_pool_steps(job, record_index),
            };
            match contents.last_mut() {
                Some((queue, queued_jobs)) if *queue == job.queue => queued_jobs.push(queued_job),
                _ => contents.push((job.queue, vec![queued_job])),
            }
        }
        contents
    }

    fn find_pool_steps(&self, job: &Job, record_index: usize) -> Option<(u32, u32)> {
        if job.queue != Queue::Pool {
            return None;
        }
        let records = self.records.get(job.queue_record..record_index)?;
        records.iter().rev().find_map(|record| match record.event {
            Event::PoolStep {
                id,
                completed_steps,
                total_steps,
            } if id == job.id => Some((completed_steps, total_steps)),
            _ => None,
        })
    }
}
