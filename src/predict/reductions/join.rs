//! Explores a join, such as `Promise.all` over file reads, with one schedule for each job that can complete last.
//!
//! **Soundness.** The jobs form a *join* if nothing else is waiting and, whichever job is deferred, all others complete
//! locally (see [`super::commutation`]). Settling promises is monotone: if a subset of the jobs could trigger a call
//! that is not local, a probe that contains the subset would trigger it too. So every schedule is a permutation of
//! local completions followed by one last job, and is equivalent to the probe that defers that job.

use super::Reductions;
use super::commutation::find_local_completion;
use crate::event_loop::{CallbackId, EventLoop};
use crate::predict::clock::SymbolicInstant;
use crate::predict::memo::MemoizedGuest;
use crate::predict::stepper::SearchState;
use crate::predict::symbolic_host::SymbolicHost;
use crate::vfs::Files;

/// With fewer jobs, a probe costs as much as the search that it saves.
const MIN_JOB_COUNT: usize = 3;

/// Returns the jobs of `event_loop`, if they could form a join.
pub(crate) fn list_candidate_jobs(event_loop: &EventLoop<SymbolicInstant>) -> Option<Vec<CallbackId>> {
    if event_loop.count_pool_jobs() < MIN_JOB_COUNT || !event_loop.has_only_pool_work() {
        return None;
    }
    event_loop.list_deferrable_jobs()
}

/// Returns whether `jobs`, the candidates of `state`, form a join. Leaves `guest` at the history of `state`.
pub(crate) fn is_join(state: &SearchState, jobs: &[CallbackId], files: &Files, guest: &mut MemoizedGuest<'_>) -> bool {
    let initial_history = guest.current_history;
    // Deferring the last job follows the baseline schedule, so a probe that fails at once wastes no run of the guest.
    jobs.iter().rev().all(|deferred_job| {
        let is_local = are_other_jobs_local(state, *deferred_job, files, guest);
        guest.current_history = initial_history;
        is_local
    })
}

fn are_other_jobs_local(
    state: &SearchState,
    deferred_job: CallbackId,
    files: &Files,
    guest: &mut MemoizedGuest<'_>,
) -> bool {
    let mut event_loop = state.event_loop.clone();
    let mut host = SymbolicHost::new(files, Reductions::ALL);
    host.clock.state = state.clock.clone();
    host.deferred_job = Some(deferred_job);
    while event_loop.count_pool_jobs() > 1 {
        let history = guest.current_history;
        if event_loop.step(guest, &mut host).is_some() {
            return false;
        }
        if guest.current_history != history
            && find_local_completion(&guest.trie, history, guest.current_history).is_none()
        {
            return false;
        }
    }
    true
}
