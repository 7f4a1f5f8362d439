//! Queries that tell the search whether, and where, schedules can differ.

use super::sources::EventSource;
use super::{CallbackId, EventLoop, Host, Instant, StepContext};

impl<T: Instant> EventLoop<T> {
    /// Returns whether another schedule may give another order than this run has so far.
    pub(crate) fn may_race(&self) -> bool {
        // A handled throw defers a drain, which then competes with whatever comes next.
        self.may_race || self.process.has_handled_throw
    }

    /// Returns whether the program has read the clock.
    pub(crate) fn reads_clock(&self) -> bool {
        self.reads_clock
    }

    /// Returns whether a pool job is unfinished.
    pub(crate) fn has_pool_jobs(&self) -> bool {
        !self.sources.pool.is_empty()
    }

    /// Returns whether the intermediate steps of pool jobs are invisible: they keep no other job from a thread, and the
    /// wake-ups and drains that they cause run nothing.
    pub(crate) fn are_intermediate_pool_steps_invisible(&self) -> bool {
        !self.sources.pool.has_queued_jobs()
            && !self.sources.has_unreferenced_check_work()
            && !self.process.has_handled_throw
    }

    /// Returns whether a poll phase is in progress and nothing but the pool has work. Ending that poll then loses no
    /// order, since the next poll can deliver the remaining jobs.
    pub(crate) fn is_polling_alone(&self) -> bool {
        self.sources.pool.is_polling() && self.has_only_pool_work()
    }

    /// Returns whether no queue but the pool has entries.
    pub(crate) fn has_only_pool_work(&self) -> bool {
        self.sources.count_nonempty() == usize::from(self.has_pool_jobs())
    }

    /// Returns the callbacks of the pool's jobs, if each job can be delayed until all others have completed.
    pub(crate) fn list_deferrable_jobs(&self) -> Option<Vec<CallbackId>> {
        self.sources.pool.list_deferrable_jobs()
    }

    /// Returns the number of unfinished pool jobs.
    pub(crate) fn count_pool_jobs(&self) -> usize {
        self.sources.pool.job_count()
    }

    /// Returns whether the waiting callbacks have one order under every schedule.
    ///
    /// A run in which this holds after every request and every timer has one order.
    fn is_totally_ordered(&self) -> bool {
        let concurrency = self.sources.concurrency();
        if concurrency.sequence_count() > 1 || concurrency.has_unreferenced_work {
            return false;
        }
        // Without a drain between timers, the time at which a list is split decides when the drain runs.
        let drains_between_timers = self.profile.drains_between_callbacks && self.profile.misconception.is_none();
        drains_between_timers || self.sources.timers.count() == 0 || !self.sources.has_drain_work()
    }
}

impl<H: Host> StepContext<'_, H> {
    /// Records that the run may race, if the waiting callbacks are not totally ordered.
    pub(super) fn detect_race(&mut self) {
        self.state.may_race = self.state.may_race || !self.state.is_totally_ordered();
    }
}
