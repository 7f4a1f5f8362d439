//! A host whose clock is a number, and whose thread pool follows a schedule.

use super::{ClockReading, Console, PollRecord, SchedulePolicy, SlipRecord, compute_idle_range, perform_file_request};
use crate::base::source::Span;
use crate::event_loop::{
    CallbackId, DelayCause, FileRequest, Host, InputChoice, Millis, Observer, POOL_THREAD_COUNT, PollOutcome,
    PollTimeout, PoolResult, RunningJob, Stream, Warning,
};
use crate::runtime::{DurationRange, FIRST_PRINT};
use crate::trace::Tracer;
use crate::vfs::Files;

/// A deterministic host on a virtual clock. The policy `P` makes each decision.
pub(crate) struct SimulatedHost<'a, P> {
    /// The total slip so far.
    pub slip_ms: i64,
    pub first_print_ms: u32,
    pub tracer: Option<Tracer>,
    /// A log of the schedule, if one is requested. Its first record covers the time before the first poll.
    pub poll_records: Option<Vec<PollRecord>>,
    policy: P,
    console: &'a mut dyn Console,
    files: &'a Files,
    clock_ms: i64,
    /// The loop's latest sample, from which it computes a sleep.
    latest_sample_ms: i64,
    samples_since_poll: u32,
    completions_since_poll: usize,
    latest_stream: Stream,
}

impl<'a, P: SchedulePolicy> SimulatedHost<'a, P> {
    pub(crate) fn new(policy: P, files: &'a Files, console: &'a mut dyn Console) -> Self {
        SimulatedHost {
            slip_ms: 0,
            first_print_ms: FIRST_PRINT.baseline_ms,
            tracer: None,
            poll_records: None,
            policy,
            console,
            files,
            clock_ms: 0,
            latest_sample_ms: 0,
            samples_since_poll: 0,
            completions_since_poll: 0,
            latest_stream: Stream::Stdout,
        }
    }

    pub(crate) fn into_policy(self) -> P {
        self.policy
    }

    pub(crate) fn is_console_full(&self) -> bool {
        self.console.is_full()
    }

    fn add_time(&mut self, duration_ms: i64, cause: DelayCause) {
        if cause != DelayCause::Skew {
            self.clock_ms += duration_ms;
        }
        if cause.is_slip() {
            self.slip_ms += duration_ms;
        }
        if let Some(tracer) = &mut self.tracer {
            tracer.update_clock(self.clock_ms, cause);
        }
    }

    fn update_poll_record(&mut self, update: impl FnOnce(&mut PollRecord)) {
        if let Some(record) = self.poll_records.as_mut().and_then(|records| records.last_mut()) {
            update(record);
        }
    }

    /// Returns the index of the job that completes next in the baseline schedule, if one does in this poll.
    fn find_baseline_completion(&self, running_jobs: &[RunningJob]) -> Option<usize> {
        // Each of the default number of threads completes one step between two polls.
        if self.completions_since_poll >= POOL_THREAD_COUNT.max(running_jobs.len()) {
            return None;
        }
        running_jobs.iter().position(|job| {
            job.baseline_completion_ms
                .is_none_or(|completion_ms| completion_ms <= self.clock_ms)
        })
    }

    /// Chooses one of `running_jobs` to complete its step, or possibly none if `may_skip`.
    fn choose_completion(&mut self, running_jobs: &[RunningJob], may_skip: bool) -> Option<CallbackId> {
        let option_count = running_jobs.len() + usize::from(may_skip);
        let index = if option_count > 1 {
            let baseline_option = self.find_baseline_completion(running_jobs).unwrap_or(option_count - 1);
            self.policy
                .choose_completion(running_jobs, option_count, baseline_option)
        } else {
            0
        };
        let job = running_jobs.get(index)?;
        self.completions_since_poll += 1;
        self.update_poll_record(|record| record.completed_indices.push(index));
        Some(job.callback)
    }
}

impl<P: SchedulePolicy> Host for SimulatedHost<'_, P> {
    type Instant = Millis;

    fn sample_clock(&mut self) -> Millis {
        let duration_ms = self.policy.choose_slip_ms(self.clock_ms);
        let sample_index = self.samples_since_poll;
        if duration_ms > 0 {
            self.add_time(duration_ms, DelayCause::Slip);
            self.update_poll_record(|record| {
                record.slips.push(SlipRecord {
                    sample_index,
                    duration_ms,
                })
            });
        }
        self.samples_since_poll = sample_index.saturating_add(1);
        self.latest_sample_ms = self.clock_ms;
        Millis(self.clock_ms)
    }

    fn flush_pending_delay(&mut self) {
        self.latest_sample_ms = self.clock_ms;
    }

    fn has_reached(&mut self, now: Millis, deadline: Millis) -> bool {
        now >= deadline
    }

    fn advance_clock(&mut self, duration_ms: u32, cause: DelayCause) {
        if cause == DelayCause::Skew {
            let sample_index = self.samples_since_poll;
            self.update_poll_record(|record| record.skew_sample_index = Some(sample_index));
        }
        self.add_time(duration_ms.into(), cause);
    }

    fn advance_clock_by_range(&mut self, range: DurationRange, cause: DelayCause) {
        let duration_ms = self.policy.choose_duration_ms(range);
        if cause == DelayCause::FirstPrint {
            self.first_print_ms = duration_ms;
            let stream = self.latest_stream;
            self.update_poll_record(|record| record.first_print_stream = Some(stream));
        }
        self.add_time(duration_ms.into(), cause);
    }

    fn read_wall_clock(&mut self) -> u64 {
        self.clock_ms as u64 + self.policy.get_reading_offset(ClockReading::Observed)
    }

    fn peek_wall_clock(&mut self) -> u64 {
        self.clock_ms as u64 + self.policy.get_reading_offset(ClockReading::Printed)
    }

    fn submit_job(&mut self, _: CallbackId, request: &FileRequest) -> Option<PoolResult> {
        Some(perform_file_request(self.files, request))
    }

    fn poll(&mut self, timeout: PollTimeout<Millis>, running_jobs: &[RunningJob]) -> PollOutcome {
        self.samples_since_poll = 0;
        self.completions_since_poll = 0;
        if let Some(records) = &mut self.poll_records {
            records.push(PollRecord::default());
        }
        let may_skip = !matches!(timeout, PollTimeout::Infinite);
        if let Some(callback) = self.choose_completion(running_jobs, may_skip) {
            return PollOutcome::Completed(callback);
        }
        match timeout {
            PollTimeout::Until(due) if due.0 > self.latest_sample_ms => {
                // Sleeping while a job runs means that the pool is late.
                let cause = if running_jobs.is_empty() {
                    DelayCause::Sleep
                } else {
                    DelayCause::Slip
                };
                self.add_time(due.0 - self.latest_sample_ms, cause);
                self.update_poll_record(|record| record.has_slept = true);
                PollOutcome::TimedOut
            }
            _ => PollOutcome::Empty,
        }
    }

    fn take_next_completion(&mut self, running_jobs: &[RunningJob]) -> Option<CallbackId> {
        self.choose_completion(running_jobs, true)
    }

    fn choose_option(&mut self, option_count: usize) -> usize {
        if option_count > 1 {
            self.policy.choose_option(option_count, 0)
        } else {
            0
        }
    }

    fn choose_input(&mut self, choice: InputChoice) -> usize {
        if choice.option_count > 1 {
            self.policy.choose_input(choice)
        } else {
            0
        }
    }

    fn idle_until(&mut self, earliest: Millis, latest: Millis, baseline_ms: Option<i64>) {
        let range = compute_idle_range(self.latest_sample_ms, earliest, latest, baseline_ms);
        let duration_ms = self.policy.choose_idle_ms(range);
        self.add_time(duration_ms.into(), DelayCause::Sleep);
    }

    fn print(&mut self, stream: Stream, text: &str, span: Span) {
        self.latest_stream = stream;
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
