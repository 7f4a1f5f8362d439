//! The host of the search: a symbolic clock, and a thread pool whose every outcome is a choice.

use super::clock::{SymbolicClock, SymbolicInstant};
use super::reductions::Reductions;
use crate::base::cost;
use crate::base::source::Span;
use crate::event_loop::{
    CallbackId, DelayCause, FileRequest, Host, InputChoice, InputKind, Observer, PollOutcome, PollTimeout, PoolResult,
    RunningJob, SampledInput, Stream, Warning,
};
use crate::host::perform_file_request;
use crate::runtime::DurationRange;
use crate::vfs::Files;

/// A host that stands for a whole zone of schedules.
pub(crate) struct SymbolicHost<'a> {
    pub clock: SymbolicClock,
    files: &'a Files,
    pub reductions: Reductions,
    /// A lower bound on the slip of the current path.
    pub current_slip: i64,
    /// Whether an intermediate pool step may complete with no choice during this step of the loop.
    pub may_complete_eagerly: bool,
    /// Whether the poll phase in progress may end with no choice during this step of the loop.
    pub may_end_poll: bool,
    /// The job that must complete last. While it is set, the others complete in order, with no choice.
    pub deferred_job: Option<CallbackId>,
    /// Whether the start date is a choice. If not, it takes its first option.
    pub varies_date: bool,
    /// The first use of each input that was sampled.
    pub sampled_inputs: Vec<SampledInput>,
    /// Whether a step was completed eagerly since the pool was last empty.
    pub has_completed_eagerly: bool,
    /// Whether any run has read or peeked at the clock.
    pub has_read_clock: bool,
    /// Whether any run has read a clock value that it may branch on.
    pub has_concretized_clock: bool,
    pub warnings: Vec<Warning>,
}

impl<'a> SymbolicHost<'a> {
    pub(crate) fn new(files: &'a Files, reductions: Reductions) -> SymbolicHost<'a> {
        SymbolicHost {
            clock: SymbolicClock::new(),
            files,
            reductions,
            current_slip: 0,
            may_complete_eagerly: false,
            may_end_poll: false,
            deferred_job: None,
            varies_date: true,
            sampled_inputs: Vec::new(),
            has_completed_eagerly: false,
            has_read_clock: false,
            has_concretized_clock: false,
            warnings: Vec::new(),
        }
    }

    /// Chooses one of `running_jobs` to complete its step. Completing none is an option if `skip_slip` gives its slip.
    fn choose_completion(&mut self, running_jobs: &[RunningJob], skip_slip: Option<i64>) -> Option<CallbackId> {
        let option_count = running_jobs.len() + usize::from(skip_slip.is_some());
        if let Some(deferred_job) = self.deferred_job {
            let index = running_jobs
                .iter()
                .position(|job| job.callback != deferred_job)
                .unwrap_or(running_jobs.len());
            self.record_choice(index, option_count);
            return running_jobs.get(index).map(|job| job.callback);
        }
        let eager_index = running_jobs
            .iter()
            .position(|job| job.is_intermediate_step && self.may_complete_eagerly);
        self.has_completed_eagerly |= eager_index.is_some();
        let get_min_slip = |option| match skip_slip {
            Some(skip_slip) if option == running_jobs.len() => skip_slip,
            _ => self.current_slip,
        };
        let index = eager_index.unwrap_or_else(|| self.clock.choices.choose_option(option_count, get_min_slip));
        self.record_choice(index, option_count);
        running_jobs.get(index).map(|job| job.callback)
    }

    pub(crate) fn record_sampled_input(&mut self, kind: InputKind, span: Span) {
        if !self.sampled_inputs.iter().any(|input| input.kind == kind) {
            self.sampled_inputs.push(SampledInput { kind, span });
        }
    }

    /// Adds a choice to the witness, as the simulated host will ask for it.
    fn record_choice(&mut self, option: usize, option_count: usize) {
        if option_count > 1 {
            self.clock
                .update_witness(|witness| witness.schedule.choices.push(option as u8));
        }
    }

    /// Polls until `due` while jobs are running. If none completes first, the whole sleep is slip.
    fn poll_jobs_until(&mut self, due: SymbolicInstant, running_jobs: &[RunningJob]) -> PollOutcome {
        let mut timed_out_state = self.clock.state.clone();
        timed_out_state.slip_until(due);
        match self.choose_completion(running_jobs, Some(timed_out_state.zone.compute_min_slip())) {
            Some(callback) => PollOutcome::Completed(callback),
            None => {
                self.clock.state = timed_out_state;
                PollOutcome::TimedOut
            }
        }
    }
}

impl Host for SymbolicHost<'_> {
    type Instant = SymbolicInstant;

    fn sample_clock(&mut self) -> SymbolicInstant {
        self.clock.take_sample()
    }

    fn flush_pending_delay(&mut self) {
        self.clock.flush_pending_delay();
    }

    fn has_reached(&mut self, now: SymbolicInstant, deadline: SymbolicInstant) -> bool {
        self.clock.has_reached(now, deadline)
    }

    fn advance_clock(&mut self, duration_ms: u32, cause: DelayCause) {
        let state = &mut self.clock.state;
        if cause != DelayCause::Skew {
            state.pending_ms += i64::from(duration_ms);
        }
        if cause.is_slip() {
            state.zone.constant_slip += i64::from(duration_ms);
        }
    }

    fn advance_clock_by_range(&mut self, range: DurationRange, _: DelayCause) {
        self.clock.add_estimate(range);
    }

    fn read_wall_clock(&mut self) -> u64 {
        self.has_read_clock = true;
        self.has_concretized_clock = true;
        // With the start projected away there is no value to give. The search restarts after this step.
        if self.reductions.projects_start {
            0
        } else {
            self.clock.concretize_time_ms(self.current_slip) as u64
        }
    }

    fn peek_wall_clock(&mut self) -> u64 {
        self.has_read_clock = true;
        if self.reductions.projects_start {
            0
        } else {
            self.clock.compute_min_time_ms() as u64
        }
    }

    fn submit_job(&mut self, _: CallbackId, request: &FileRequest) -> Option<PoolResult> {
        self.clock.step_count += cost::POOL_JOB;
        Some(perform_file_request(self.files, request))
    }

    fn poll(&mut self, timeout: PollTimeout<SymbolicInstant>, running_jobs: &[RunningJob]) -> PollOutcome {
        let completed_callback = match timeout {
            PollTimeout::Until(due) if !running_jobs.is_empty() => return self.poll_jobs_until(due, running_jobs),
            PollTimeout::Until(due) if self.clock.sleep_until(due) => return PollOutcome::TimedOut,
            PollTimeout::Until(_) => None,
            PollTimeout::Zero => self.take_next_completion(running_jobs),
            PollTimeout::Infinite => self.choose_completion(running_jobs, None),
        };
        completed_callback.map_or(PollOutcome::Empty, PollOutcome::Completed)
    }

    fn take_next_completion(&mut self, running_jobs: &[RunningJob]) -> Option<CallbackId> {
        if std::mem::take(&mut self.may_end_poll) {
            self.record_choice(running_jobs.len(), running_jobs.len() + 1);
            return None;
        }
        self.choose_completion(running_jobs, Some(self.current_slip))
    }

    fn choose_option(&mut self, option_count: usize) -> usize {
        let option = self.clock.choices.choose_option(option_count, |_| self.current_slip);
        self.record_choice(option, option_count);
        option
    }

    fn choose_input(&mut self, choice: InputChoice) -> usize {
        if choice.kind == InputKind::Date && !self.varies_date {
            self.record_choice(0, choice.option_count.into());
            return 0;
        }
        if !choice.is_exhaustive {
            self.record_sampled_input(choice.kind, choice.span);
        }
        self.choose_option(choice.option_count.into())
    }

    fn idle_until(&mut self, earliest: SymbolicInstant, latest: SymbolicInstant, _: Option<i64>) {
        self.clock.idle_until(earliest, latest);
    }

    fn print(&mut self, _: Stream, _: &str, _: Span) {
        // The history trie holds the output.
    }

    fn emit_warning(&mut self, warning: Warning) {
        warning.add_to(&mut self.warnings);
    }

    fn is_observed(&self) -> bool {
        false
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        None
    }
}
