//! The real host: the machine's clock, `mio::Poll` to block in, and threads for pool jobs.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mio::{Events, Poll, Token, Waker};
use rustc_hash::FxHashMap;

use super::real_clock::RealClock;
use super::thread_pool::{PoolTask, ThreadPool};
use super::{Console, compute_idle_range};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::event_loop::{
    CallbackId, DelayCause, FileRequest, Host, InputChoice, Millis, Observer, PollOutcome, PollTimeout, PoolResult,
    RunningJob, Stream, Warning,
};
use crate::runtime::DurationRange;
use crate::trace::Tracer;
use crate::vfs::Files;

/// A host that really sleeps and really reads files in parallel.
pub(crate) struct RealHost<'a> {
    pub tracer: Option<Tracer>,
    console: &'a mut dyn Console,
    files: Arc<Files>,
    poll: Poll,
    events: Events,
    /// Started by the first pool job.
    thread_pool: Option<ThreadPool>,
    /// The jobs whose step the latest poll found complete.
    completed_callbacks: VecDeque<CallbackId>,
    results: FxHashMap<CallbackId, PoolResult>,
    clock: RealClock,
    latest_sample_ms: i64,
}

impl<'a> RealHost<'a> {
    pub(crate) fn new(files: Arc<Files>, console: &'a mut dyn Console) -> io::Result<Self> {
        Ok(RealHost {
            tracer: None,
            console,
            files,
            poll: Poll::new()?,
            events: Events::with_capacity(1),
            thread_pool: None,
            completed_callbacks: VecDeque::new(),
            results: FxHashMap::default(),
            clock: RealClock::new(),
            latest_sample_ms: 0,
        })
    }

    /// Returns the current time, and attributes its change since the previous call to `cause` in the trace.
    fn read_clock_ms(&mut self, cause: DelayCause) -> i64 {
        let now_ms = self.clock.read_elapsed().as_millis() as i64;
        if let Some(tracer) = &mut self.tracer {
            tracer.update_clock(now_ms, cause);
        }
        now_ms
    }

    /// Blocks until one of `running_jobs` is complete or `timeout` has passed. A spurious wake-up does not end the wait.
    fn wait_for_completion(&mut self, timeout: Option<Duration>, running_jobs: &[RunningJob]) {
        self.console.flush();
        let deadline = timeout.map(|timeout| Instant::now() + timeout);
        while self.find_completed_job(running_jobs).is_none() {
            let remaining_time = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if remaining_time == Some(Duration::ZERO) {
                break;
            }
            // Only a signal makes the poll fail, and then the loop waits again.
            self.clock
                .count_blocked_time(|| drop(self.poll.poll(&mut self.events, remaining_time)));
            self.collect_completions();
        }
        self.read_clock_ms(DelayCause::Sleep);
    }

    /// Returns the first of `running_jobs` to have completed. A computation completes at its baseline time.
    fn find_completed_job(&self, running_jobs: &[RunningJob]) -> Option<CallbackId> {
        let is_due = |job: &&RunningJob| {
            job.baseline_completion_ms
                .is_some_and(|completion_ms| completion_ms <= self.clock.read_elapsed().as_millis() as i64)
        };
        if let Some(computation) = running_jobs.iter().find(is_due) {
            return Some(computation.callback);
        }
        let is_running = |callback: &CallbackId| running_jobs.iter().any(|job| job.callback == *callback);
        self.completed_callbacks.iter().copied().find(is_running)
    }

    fn collect_completions(&mut self) {
        let Some(thread_pool) = &self.thread_pool else {
            return;
        };
        for task in thread_pool.completions.try_iter() {
            self.completed_callbacks.push_back(task.callback);
            if let Some(result) = task.result {
                self.results.insert(task.callback, result);
            }
        }
    }

    fn get_or_start_thread_pool(&mut self) -> io::Result<&ThreadPool> {
        match &mut self.thread_pool {
            Some(thread_pool) => Ok(thread_pool),
            slot => {
                let waker = Waker::new(self.poll.registry(), Token(0))?;
                Ok(slot.insert(ThreadPool::start(self.files.clone(), waker)?))
            }
        }
    }

    /// Returns the time from the latest sample to `due`, which is what libuv sleeps for.
    fn compute_sleep_duration(&self, due: Millis) -> Duration {
        Duration::from_millis((due.0 - self.latest_sample_ms).max(0) as u64)
    }
}

impl Host for RealHost<'_> {
    type Instant = Millis;

    fn sample_clock(&mut self) -> Millis {
        self.latest_sample_ms = self.read_clock_ms(DelayCause::Slip);
        Millis(self.latest_sample_ms)
    }

    fn flush_pending_delay(&mut self) {
        self.sample_clock();
    }

    fn has_reached(&mut self, now: Millis, deadline: Millis) -> bool {
        now >= deadline
    }

    fn advance_clock(&mut self, duration_ms: u32, cause: DelayCause) {
        let duration = Duration::from_millis(duration_ms.into());
        match cause {
            DelayCause::Busy => {
                self.console.flush();
                let fraction = Duration::from_nanos(u64::from(self.clock.read_elapsed().subsec_nanos() % 1_000_000));
                self.clock
                    .count_blocked_time(|| std::thread::sleep(duration.saturating_sub(fraction)));
            }
            // A loop that spins until a timer is due should take as long as it does on Node.
            DelayCause::Turns | DelayCause::Slip => self.clock.allow_running_time(duration),
            _ => self.clock.skip_time(duration),
        }
        self.read_clock_ms(cause);
    }

    fn advance_clock_by_range(&mut self, range: DurationRange, cause: DelayCause) {
        self.advance_clock(range.baseline_ms, cause);
    }

    fn read_wall_clock(&mut self) -> u64 {
        self.read_clock_ms(DelayCause::Busy) as u64
    }

    fn submit_job(&mut self, callback: CallbackId, request: &FileRequest) -> Option<PoolResult> {
        match self.get_or_start_thread_pool() {
            Ok(thread_pool) => {
                thread_pool.submit_task(PoolTask {
                    callback,
                    work: Some(request.clone()),
                });
                None
            }
            Err(error) => {
                self.completed_callbacks.push_back(callback);
                let message = format!("the thread pool could not start: {error}");
                Some(Err(Box::new(Diagnostic::error(
                    DiagnosticCode::HostFailure,
                    Span::NONE,
                    message,
                ))))
            }
        }
    }

    fn submit_next_step(&mut self, callback: CallbackId) {
        if let Some(thread_pool) = &self.thread_pool {
            thread_pool.submit_task(PoolTask { callback, work: None });
        }
    }

    fn take_job_result(&mut self, callback: CallbackId) -> Option<PoolResult> {
        self.results.remove(&callback)
    }

    fn poll(&mut self, timeout: PollTimeout<Millis>, running_jobs: &[RunningJob]) -> PollOutcome {
        if !running_jobs.is_empty() {
            // Our turns are far shorter than Node's, so without a yield a job would lag by more turns than on Node.
            std::thread::yield_now();
            self.collect_completions();
        }
        let outcome_without_completion = match timeout {
            PollTimeout::Until(due) if due.0 > self.latest_sample_ms => {
                self.wait_for_completion(Some(self.compute_sleep_duration(due)), running_jobs);
                PollOutcome::TimedOut
            }
            PollTimeout::Infinite => {
                self.wait_for_completion(None, running_jobs);
                PollOutcome::TimedOut
            }
            PollTimeout::Zero | PollTimeout::Until(_) => PollOutcome::Empty,
        };
        self.take_next_completion(running_jobs)
            .map_or(outcome_without_completion, PollOutcome::Completed)
    }

    fn take_next_completion(&mut self, running_jobs: &[RunningJob]) -> Option<CallbackId> {
        let callback = self.find_completed_job(running_jobs)?;
        if let Some(index) = self
            .completed_callbacks
            .iter()
            .position(|completed| *completed == callback)
        {
            self.completed_callbacks.remove(index);
        }
        Some(callback)
    }

    fn choose_option(&mut self, _: usize) -> usize {
        0
    }

    fn choose_input(&mut self, _: InputChoice) -> usize {
        0
    }

    fn idle_until(&mut self, earliest: Millis, latest: Millis, baseline_ms: Option<i64>) {
        let range = compute_idle_range(self.latest_sample_ms, earliest, latest, baseline_ms);
        self.wait_for_completion(Some(Duration::from_millis(range.baseline_ms.into())), &[]);
    }

    fn print(&mut self, stream: Stream, text: &str, span: Span) {
        self.console.print(stream, text, span);
    }

    fn emit_warning(&mut self, warning: Warning) {
        self.console.emit_warning(warning);
    }

    fn is_observed(&self) -> bool {
        self.tracer.is_some()
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        Some(self.tracer.as_mut()?)
    }
}
