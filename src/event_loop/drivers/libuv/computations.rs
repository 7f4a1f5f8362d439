//! How the poll waits for pool jobs that compute for some time, such as password hashes.

use smallvec::SmallVec;

use crate::event_loop::{Host, POOL_THREAD_COUNT, PollTimeout, RunningJob, StepContext};

impl<H: Host> StepContext<'_, H> {
    /// Returns the jobs with a thread whose current step may be complete by the cached time.
    pub(super) fn list_completable_jobs(&mut self) -> SmallVec<[RunningJob; POOL_THREAD_COUNT]> {
        let mut completable_jobs = SmallVec::new();
        for job in self.state.sources.pool.eligible_jobs() {
            if let (Some(window), Some(now)) = (job.completion_window, self.state.cached_time)
                && !self.host.has_reached(now, window.earliest)
            {
                continue;
            }
            completable_jobs.push(job.to_running_job(&self.state.profile));
        }
        completable_jobs
    }

    /// If only computations are running, sleeps until one of them completes or `timeout` ends, and updates the time.
    ///
    /// Unlike waiting for a file, that sleep is not slip. Returns whether the loop slept.
    pub(super) fn wait_for_computations(&mut self, timeout: PollTimeout<H::Instant>) -> bool {
        let windows: Option<SmallVec<[_; POOL_THREAD_COUNT]>> = self
            .state
            .sources
            .pool
            .eligible_jobs()
            .map(|job| job.completion_window)
            .collect();
        let Some((first_window, other_windows)) = windows.as_deref().and_then(<[_]>::split_first) else {
            return false;
        };
        let mut wake_window = *first_window;
        match timeout {
            PollTimeout::Zero => return false,
            PollTimeout::Until(due) => {
                wake_window.earliest = self.select_earlier(wake_window.earliest, due);
                wake_window.latest = self.select_earlier(wake_window.latest, due);
            }
            PollTimeout::Infinite => {}
        }
        for window in other_windows {
            wake_window.earliest = self.select_earlier(wake_window.earliest, window.earliest);
            wake_window.latest = self.select_earlier(wake_window.latest, window.latest);
            wake_window.baseline_ms = wake_window.baseline_ms.min(window.baseline_ms);
        }

        self.host.flush_pending_delay();
        self.host
            .idle_until(wake_window.earliest, wake_window.latest, wake_window.baseline_ms);
        self.update_time();
        true
    }
}
