//! The thread pool. A job takes one or more steps, and each step ends in a poll.

use std::collections::VecDeque;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Concurrency, EventSource, Liveness};
use crate::base::source::Span;
use crate::event_loop::{CallbackId, Fingerprint, Instant, PoolResult, RunningJob};
use crate::runtime::{DurationRange, Profile};
use crate::vfs::{FileOperation, FileOutcome};

/// The default number of jobs that run at once.
pub(crate) const POOL_THREAD_COUNT: usize = 4;
/// libuv allows 1,024 threads. A choice among the running jobs must fit in a byte, and no search could finish with more.
const MAX_THREAD_COUNT: u16 = 250;

/// A file operation, on the program's own file if `path` is `None`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FileRequest {
    pub operation: FileOperation,
    pub path: Option<Arc<str>>,
}

/// What a pool job does.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PoolWork {
    /// One or more system calls, each of which is instantaneous in the baseline schedule.
    File(FileRequest),
    /// One step that occupies its thread for this duration.
    Computation(DurationRange),
}

/// The interval in which a computation completes. Any later instant is slip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeWindow<T> {
    pub earliest: T,
    pub latest: T,
    /// The instant in the baseline schedule, or `None` if time is symbolic.
    pub baseline_ms: Option<i64>,
}

impl<T: Instant> TimeWindow<T> {
    fn from_instant(instant: T) -> TimeWindow<T> {
        TimeWindow {
            earliest: instant,
            latest: instant,
            baseline_ms: instant.as_millis(),
        }
    }

    fn add_duration(self, duration: DurationRange) -> TimeWindow<T> {
        TimeWindow {
            earliest: self.earliest.add_ms(duration.min_ms.into()),
            latest: self.latest.add_ms(duration.max_ms.into()),
            baseline_ms: self
                .baseline_ms
                .map(|start_ms| start_ms + i64::from(duration.baseline_ms)),
        }
    }
}

/// A job that has been submitted and has not called back.
#[derive(Clone, Debug)]
pub(crate) struct PoolJob<T> {
    pub callback: CallbackId,
    pub work: PoolWork,
    pub completed_steps: u32,
    /// The result of a file job, once the host has provided it.
    pub result: Option<PoolResult>,
    /// The call that submitted the job.
    pub span: Span,
    /// When a computation completes. While it waits for a thread, this assumes that it started on submission.
    pub completion_window: Option<TimeWindow<T>>,
}

impl<T> PoolJob<T> {
    /// Returns the total number of steps on the runtime of `profile`, or 1 while the result is not known.
    pub(crate) fn count_steps(&self, profile: &Profile) -> u32 {
        match (&self.work, &self.result) {
            (PoolWork::File(request), Some(Ok(outcome))) => count_file_steps(request.operation, outcome, profile),
            (PoolWork::File(_), Some(Err(_)) | None) | (PoolWork::Computation(_), _) => 1,
        }
    }

    pub(crate) fn to_running_job(&self, profile: &Profile) -> RunningJob {
        RunningJob {
            callback: self.callback,
            is_intermediate_step: self.completed_steps + 1 < self.count_steps(profile),
            baseline_completion_ms: self.completion_window.as_ref().and_then(|window| window.baseline_ms),
        }
    }
}

/// Returns the number of system calls that Node makes, one after another, for `operation`.
fn count_file_steps(operation: FileOperation, outcome: &FileOutcome, profile: &Profile) -> u32 {
    let byte_count = match outcome {
        FileOutcome::Bytes(bytes) => bytes.len() as u64,
        FileOutcome::Failed(error) if error.syscall == "read" => 0,
        FileOutcome::Failed(_) | FileOutcome::Stat { .. } => return 1,
    };
    let is_promise_read = operation == FileOperation::PromiseRead;
    let chunk_bytes = if is_promise_read {
        profile.promise_read_chunk_bytes
    } else {
        profile.read_chunk_bytes
    };
    let chunk_count = byte_count.div_ceil(chunk_bytes) as u32;
    let read_count = if is_promise_read && profile.promise_reads_past_end {
        chunk_count + 1
    } else {
        chunk_count.max(1)
    };

    if !profile.reads_in_one_pool_step {
        // Open, stat, the reads, and close.
        read_count + 3
    } else if read_count == 1 {
        1
    } else {
        // Open and stat together, the reads, and close.
        read_count + 2
    }
}

/// The jobs of the thread pool.
#[derive(Clone, Debug)]
pub(crate) struct ThreadPool<T> {
    /// In the order in which their current steps were submitted. The first `thread_count` have a thread.
    jobs: VecDeque<PoolJob<T>>,
    thread_count: usize,
    has_started: bool,
    /// During a poll phase, the number of jobs at the front that it can still deliver. A step that one of the phase's
    /// own callbacks submits must wait for the next poll.
    eligible_count: Option<usize>,
}

impl<T> Default for ThreadPool<T> {
    fn default() -> Self {
        ThreadPool {
            jobs: VecDeque::new(),
            thread_count: POOL_THREAD_COUNT,
            has_started: false,
            eligible_count: None,
        }
    }
}

impl<T: Instant> ThreadPool<T> {
    pub(crate) fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    pub(crate) fn job_count(&self) -> usize {
        self.jobs.len()
    }

    /// Returns whether a job is waiting for a thread.
    pub(crate) fn has_queued_jobs(&self) -> bool {
        self.jobs.len() > self.thread_count
    }

    /// Sets the number of threads, unless the pool has started.
    pub(crate) fn set_thread_count(&mut self, thread_count: u16) {
        if !self.has_started {
            self.thread_count = thread_count.clamp(1, MAX_THREAD_COUNT).into();
        }
    }

    /// Adds a job. `submission_time` is required for a computation.
    pub(crate) fn submit_job(
        &mut self,
        callback: CallbackId,
        work: PoolWork,
        result: Option<PoolResult>,
        span: Span,
        submission_time: Option<T>,
    ) {
        let completion_window = match (&work, submission_time) {
            (PoolWork::Computation(duration), Some(now)) => Some(TimeWindow::from_instant(now).add_duration(*duration)),
            _ => None,
        };
        self.has_started = true;
        self.jobs.push_back(PoolJob {
            callback,
            work,
            completed_steps: 0,
            result,
            span,
            completion_window,
        });
    }

    /// Queues the next step of `job` behind all waiting steps.
    pub(crate) fn submit_next_step(&mut self, job: PoolJob<T>) {
        self.jobs.push_back(job);
    }

    /// Returns whether a poll phase is in progress.
    pub(crate) fn is_polling(&self) -> bool {
        self.eligible_count.is_some()
    }

    pub(crate) fn begin_poll(&mut self) {
        self.eligible_count = Some(self.jobs.len());
    }

    pub(crate) fn end_poll(&mut self) {
        self.eligible_count = None;
    }

    /// Iterates over the jobs that have a thread, and that the current poll phase may deliver.
    pub(crate) fn eligible_jobs(&self) -> impl Iterator<Item = &PoolJob<T>> {
        self.jobs
            .iter()
            .take(self.eligible_count.unwrap_or(0).min(self.thread_count))
    }

    /// Returns the callbacks of all jobs, if they are file jobs that can settle a promise, and one of them can stall without blocking the others.
    pub(crate) fn list_deferrable_jobs(&self) -> Option<Vec<CallbackId>> {
        let may_settle_promise =
            |job: &PoolJob<T>| matches!(&job.work, PoolWork::File(request) if request.operation != FileOperation::Read);
        if self.thread_count == 1 || !self.jobs.iter().all(may_settle_promise) {
            return None;
        }
        Some(self.jobs.iter().map(|job| job.callback).collect())
    }

    /// Removes the job of `callback`, whose step was found complete at `now`, and gives its thread to the next job.
    ///
    /// `has_reached` is `Host::has_reached`.
    pub(crate) fn take_job(
        &mut self,
        callback: CallbackId,
        now: T,
        mut has_reached: impl FnMut(T, T) -> bool,
    ) -> Option<PoolJob<T>> {
        let index = self.jobs.iter().position(|job| job.callback == callback)?;
        if let Some(eligible_count) = &mut self.eligible_count {
            *eligible_count = eligible_count.saturating_sub(1);
        }
        let job = self.jobs.remove(index)?;

        if let Some(next_job) = self.jobs.get_mut(self.thread_count - 1)
            && let (PoolWork::Computation(duration), Some(window)) = (&next_job.work, &mut next_job.completion_window)
        {
            // The thread became free when its step really ended, which can be long before the loop noticed.
            window.latest = now.add_ms(duration.max_ms.into());
            if let Some(delayed_window) = job.completion_window.map(|freed| freed.add_duration(*duration)) {
                window.baseline_ms = window.baseline_ms.max(delayed_window.baseline_ms);
                if has_reached(delayed_window.earliest, window.earliest) {
                    window.earliest = delayed_window.earliest;
                }
            }
        }
        Some(job)
    }
}

impl<T: Instant> EventSource<T> for ThreadPool<T> {
    fn has_entries(&self) -> bool {
        !self.is_empty()
    }

    fn liveness(&self) -> Liveness {
        Liveness::Waiting.only_if(!self.is_empty())
    }

    fn concurrency(&self) -> Concurrency {
        Concurrency::from_independent_sequences(self.jobs.len())
    }

    fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>) {
        // The jobs that have a thread may complete in any order, so their order is not part of the state.
        let mut indexed_jobs: SmallVec<[_; 8]> = self.jobs.iter().enumerate().collect();
        indexed_jobs[..self.jobs.len().min(self.thread_count)].sort_unstable_by_key(|(_, job)| job.callback);

        let eligible_count = self.eligible_count.unwrap_or(0);
        fingerprint.add_value(self.is_polling());
        fingerprint.add_sequence(
            indexed_jobs
                .iter()
                .map(|(index, job)| (job.callback, job.completed_steps, *index < eligible_count)),
        );
        for window in indexed_jobs.iter().filter_map(|(_, job)| job.completion_window) {
            fingerprint.instants.extend([window.earliest, window.latest]);
        }
    }
}
