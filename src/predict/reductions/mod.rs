//! The reductions that shrink the search, each with a switch. `docs/search.md` gives their soundness arguments.

pub(crate) mod commutation;
pub(crate) mod join;

/// The reductions that a search applies.
///
/// Two of them assume something about the future of a run. If a state violates that assumption, the search starts
/// again without the reduction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reductions {
    /// Projects away the start of the run, so that states which differ by a shift in time merge.
    ///
    /// Sound while the program does not read the clock.
    pub projects_start: bool,
    /// Completes an intermediate step of a pool job at once, with no choice.
    ///
    /// Sound while those steps are invisible, since a job that is further on can still be delayed for any time.
    pub completes_steps_eagerly: bool,
    /// Ends a poll phase after one completion, if only the pool has work.
    ///
    /// Always sound: nothing runs before the next poll, which can deliver the same jobs.
    pub ends_lone_polls: bool,
    /// See [`commutation`].
    pub merges_commuting_histories: bool,
    /// See [`join`].
    pub explores_joins: bool,
}

impl Reductions {
    pub(crate) const ALL: Reductions = Reductions {
        projects_start: true,
        completes_steps_eagerly: true,
        ends_lone_polls: true,
        merges_commuting_histories: true,
        explores_joins: true,
    };
}
