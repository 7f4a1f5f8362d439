//! The poll phase, which waits and delivers the completed steps of pool jobs.

use std::sync::Arc;

use super::PhaseProgress;
use crate::base::diagnostic::Diagnostic;
use crate::event_loop::sources::pool::PoolJob;
use crate::event_loop::sources::{EventSource, Liveness};
use crate::event_loop::{
    Call, CallbackId, FileRequest, Guest, Host, PollOutcome, PollTimeout, PoolWork, StepContext, StepResult,
    Termination, Warning,
};
use crate::runtime::Profile;
use crate::vfs::{FileError, FileOperation, FileOutcome};

impl<H: Host> StepContext<'_, H> {
    pub(super) fn run_poll_phase(&mut self, guest: &mut dyn Guest) -> StepResult<PhaseProgress> {
        let completed_callback = if self.state.sources.pool.is_polling() {
            let running_jobs = self.list_completable_jobs();
            self.host.take_next_completion(&running_jobs)
        } else {
            self.poll_host()
        };
        let Some(callback) = completed_callback else {
            self.state.sources.pool.end_poll();
            return Ok(PhaseProgress::Finished);
        };
        self.complete_pool_step(callback, guest)?;
        Ok(PhaseProgress::RanCallback)
    }

    /// Blocks in the host, and returns the callback of the first job whose step has completed.
    fn poll_host(&mut self) -> Option<CallbackId> {
        self.state.sources.pool.begin_poll();
        let timeout = self.compute_poll_timeout();
        let has_slept = self.wait_for_computations(timeout);
        let running_jobs = self.list_completable_jobs();
        let outcome = self.host.poll(timeout, &running_jobs);
        if has_slept || outcome == PollOutcome::TimedOut {
            self.state.non_blocking_turn_count = 0;
        } else {
            let has_file_job = self
                .state
                .sources
                .pool
                .eligible_jobs()
                .any(|job| job.completion_window.is_none());
            self.count_non_blocking_turn(has_file_job);
        }
        self.update_time();
        match outcome {
            PollOutcome::Completed(callback) => Some(callback),
            PollOutcome::TimedOut | PollOutcome::Empty => None,
        }
    }

    /// Applies the rule of `uv_backend_timeout`.
    fn compute_poll_timeout(&mut self) -> PollTimeout<H::Instant> {
        let sources = &self.state.sources;
        if sources.liveness() != Liveness::Waiting {
            return PollTimeout::Zero;
        }
        // Start-up often leaves a wake-up behind. Only unreferenced work can tell whether it did.
        if self.state.turn == 1 && sources.has_unreferenced_check_work() && self.host.choose_option(2) == 0 {
            return PollTimeout::Zero;
        }
        if self.state.profile.updates_time_before_poll {
            self.host.flush_pending_delay();
        }
        self.find_next_timer_due()
            .map_or(PollTimeout::Infinite, PollTimeout::Until)
    }

    fn complete_pool_step(&mut self, callback: CallbackId, guest: &mut dyn Guest) -> StepResult {
        let now = self.state.cached_time.expect("the poll has updated the time");
        let pool = &mut self.state.sources.pool;
        let job = pool.take_job(callback, now, |now, deadline| self.host.has_reached(now, deadline));
        let mut job = job.expect("the host completes only submitted jobs");
        job.completed_steps += 1;
        if job.result.is_none() {
            job.result = self.host.take_job_result(callback);
        }
        let total_steps = job.count_steps(&self.state.profile);
        self.notify_observer(|observer| observer.complete_pool_step(callback, job.completed_steps, total_steps));

        match (&job.work, &job.result) {
            (PoolWork::Computation(_), _) => self.run_callback(callback, guest)?,
            (_, Some(Err(diagnostic))) => {
                let diagnostic = Diagnostic {
                    span: job.span,
                    ..(**diagnostic).clone()
                };
                return self.terminate(Termination::Aborted(diagnostic.with_label("asked for here")));
            }
            (PoolWork::File(request), Some(Ok(outcome))) if job.completed_steps == total_steps => {
                self.deliver_file_outcome(&job, request, outcome.clone(), guest)?;
            }
            (PoolWork::File(_), Some(Ok(_)) | None) => {
                self.host.submit_next_step(callback);
                self.state.sources.pool.submit_next_step(job);
            }
        }
        self.drain(guest)
    }

    fn deliver_file_outcome(
        &mut self,
        job: &PoolJob<H::Instant>,
        request: &FileRequest,
        mut outcome: Arc<FileOutcome>,
        guest: &mut dyn Guest,
    ) -> StepResult {
        let FileRequest { operation, path } = request;
        // A read that fails in the same system request as the open has the path in its error.
        if self.state.profile.reads_in_one_pool_step
            && let (FileOutcome::Failed(error @ FileError { path: None, .. }), Some(path)) = (&*outcome, path)
        {
            let message = format!("{} '{path}'", error.message);
            outcome = Arc::new(FileOutcome::Failed(FileError {
                path: Some(path.to_string()),
                message,
                ..*error
            }));
        }
        if let FileOutcome::Failed(FileError {
            code: "ENOENT",
            path: Some(path),
            ..
        }) = &*outcome
        {
            self.host.emit_warning(Warning::MissingFile {
                path: path.clone(),
                span: job.span,
            });
        }

        // Node passes the result of a promise read through async functions of its own. That is observable only by the
        // microtasks that a handled throw has left waiting.
        let settles_in_microtask = *operation == FileOperation::PromiseRead && self.state.sources.has_drain_work();
        if settles_in_microtask {
            self.run_ahead_of_microtask_chain(count_microtasks_to_settle(&outcome, &self.state.profile), guest)?;
        }
        self.notify_observer(|observer| observer.start_callback(job.callback));
        self.run_call(Call::File(job.callback, &outcome), guest)?;
        if settles_in_microtask {
            self.run_microtasks(guest)?;
        }
        Ok(())
    }
}

/// Returns the number of microtasks between the last step of a promise read and the settling of its promise.
fn count_microtasks_to_settle(outcome: &FileOutcome, profile: &Profile) -> u8 {
    let counts = profile.promise_read_microtask_counts;
    match outcome {
        FileOutcome::Failed(error) if error.syscall == "read" => counts.read_failed,
        FileOutcome::Failed(_) => counts.open_failed,
        FileOutcome::Bytes(_) | FileOutcome::Stat { .. } => counts.succeeded,
    }
}
