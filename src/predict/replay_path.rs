//! The path of the search to an order, from which a concrete schedule is solved on demand.

use std::sync::{Arc, Mutex, PoisonError};

use super::choices::ChoicePath;
use super::history::HistoryTrie;
use super::memo::MemoizedGuest;
use super::reductions::Reductions;
use super::stepper::{Expansion, SearchState, Stepper};
use super::witness::Witness;
use crate::host::Schedule;
use crate::program::Program;

/// The limits of each run of a search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunLimits {
    pub loop_steps: u64,
    pub guest_steps: u64,
}

impl RunLimits {
    /// Returns a memoized guest of `program` that starts with the histories of `trie`.
    pub(crate) fn create_memoized_guest(self, program: &Program, trie: HistoryTrie) -> MemoizedGuest<'_> {
        MemoizedGuest::new(Box::new(move || program.create_guest(Some(self.guest_steps))), trie)
    }
}

/// The choices from the start of a run to one order, with the settings under which they were made.
#[derive(Clone, Debug)]
pub(crate) struct ReplayPath {
    pub choices: ChoicePath,
    pub reductions: Reductions,
    pub varies_date: bool,
    pub run_limits: RunLimits,
    /// The trie of the search, which all its paths share, so that a replay need not run the program.
    pub shared_trie: Arc<Mutex<HistoryTrie>>,
}

impl ReplayPath {
    /// Replays the path with a witness, and solves that for a schedule of minimum slip.
    pub(crate) fn solve_schedule(&self, program: &Program) -> Schedule {
        let mut stepper = Stepper::new(program, self.reductions, self.run_limits.loop_steps);
        stepper.host.varies_date = self.varies_date;
        stepper.host.clock.witness = Some(Witness::default());
        stepper.host.clock.choices.restart(self.choices.clone());

        let mut shared_trie = self.shared_trie.lock().unwrap_or_else(PoisonError::into_inner);
        let mut guest = self
            .run_limits
            .create_memoized_guest(program, std::mem::take(&mut shared_trie));
        let mut state = Box::new(SearchState::new(program));
        while let Expansion::Paused(next_state) = stepper.expand_state(state, &mut guest) {
            state = next_state;
        }
        *shared_trie = guest.trie;

        let clock = &mut stepper.host.clock;
        let latest_variable = clock.state.latest.variable;
        clock.project_onto(&[latest_variable]);
        clock
            .witness
            .take()
            .expect("the witness was set above")
            .solve(latest_variable)
    }
}
