//! A state of the search, and the expansion from one state to the next.

use rustc_hash::FxHashMap;

use super::clock::{ClockState, SymbolicInstant};
use super::history::HistoryId;
use super::memo::MemoizedGuest;
use super::reductions::commutation::CanonicalHistory;
use super::reductions::{Reductions, join};
use super::symbolic_host::SymbolicHost;
use super::zone::ClockVariable;
use crate::base::cost;
use crate::base::source::Span;
use crate::event_loop::{CallbackId, EventLoop, Fingerprint, Termination};
use crate::program::Program;
use crate::vfs::Files;

/// An expansion with no choice continues for one step of the loop for each this many words of its key. Building and
/// storing the key of a large state after every step would take quadratic time.
const KEY_WORDS_PER_LOOP_STEP: usize = 128;

/// A point in a run from which the search can continue.
#[derive(Clone)]
pub(crate) struct SearchState {
    pub event_loop: EventLoop<SymbolicInstant>,
    pub clock: ClockState,
    /// Identifies the state of the guest.
    pub history: HistoryId,
    canonical_history: CanonicalHistory,
    has_completed_eagerly: bool,
    loop_step_count: u64,
    pub key_length: usize,
}

impl SearchState {
    /// Returns the state before the script of `program` runs.
    pub(crate) fn new(program: &Program) -> SearchState {
        SearchState {
            event_loop: EventLoop::new(program.profile, program.is_module),
            clock: ClockState::new(),
            history: HistoryId::ROOT,
            canonical_history: CanonicalHistory::from_exact(HistoryId::ROOT),
            has_completed_eagerly: false,
            loop_step_count: 0,
            key_length: 0,
        }
    }
}

/// How an expansion ended.
pub(crate) enum Expansion {
    /// It reached this state, whose key is [`Stepper::key`].
    Paused(Box<SearchState>),
    Terminated(Termination),
    /// The assumption of a reduction does not hold. The search must restart with these reductions.
    UnsoundReduction(Reductions),
}

/// Advances states on the symbolic host.
pub(crate) struct Stepper<'a> {
    pub host: SymbolicHost<'a>,
    files: &'a Files,
    max_loop_steps: u64,
    /// Whether the pool jobs that are waiting after a history form a join, for each history that was probed.
    join_probes: FxHashMap<HistoryId, bool>,
    /// Reused between states, as is `live_variables`, to avoid allocation.
    fingerprint: Fingerprint<SymbolicInstant>,
    live_variables: Vec<ClockVariable>,
}

impl<'a> Stepper<'a> {
    pub(crate) fn new(program: &'a Program, reductions: Reductions, max_loop_steps: u64) -> Stepper<'a> {
        Stepper {
            host: SymbolicHost::new(&program.files, reductions),
            files: &program.files,
            max_loop_steps,
            join_probes: FxHashMap::default(),
            fingerprint: Fingerprint::default(),
            live_variables: Vec::new(),
        }
    }

    /// Returns the key of the latest paused state. The zones of two states are comparable if their keys are equal.
    pub(crate) fn key(&self) -> &[u32] {
        &self.fingerprint.key_words
    }

    /// Steps the loop from `state` until the run terminates or a new state is worth storing.
    pub(crate) fn expand_state(&mut self, mut state: Box<SearchState>, guest: &mut MemoizedGuest<'_>) -> Expansion {
        guest.current_history = state.history;
        let join_jobs = self.find_join(&state, guest);
        std::mem::swap(&mut self.host.clock.state, &mut state.clock);
        self.host.has_completed_eagerly = state.has_completed_eagerly;
        let initial_choice_count = self.host.clock.choices.choice_count();
        if let Some(jobs) = join_jobs
            && let Some(expansion) = self.complete_all_but_one(&jobs, &mut state, guest)
        {
            return expansion;
        }
        let max_step_count = (state.key_length / KEY_WORDS_PER_LOOP_STEP).max(1);
        for _ in 0..max_step_count {
            if let Some(expansion) = self.step_loop(&mut state, guest) {
                return expansion;
            }
            if self.host.clock.choices.choice_count() > initial_choice_count {
                break;
            }
        }

        self.project_and_build_key(&state.event_loop);
        self.fingerprint
            .key_words
            .extend(state.canonical_history.to_key_words());
        std::mem::swap(&mut self.host.clock.state, &mut state.clock);
        state.has_completed_eagerly = self.host.has_completed_eagerly;
        state.key_length = self.fingerprint.key_words.len();
        Expansion::Paused(state)
    }

    /// Returns the pool jobs of `state`, if they form a join.
    fn find_join(&mut self, state: &SearchState, guest: &mut MemoizedGuest<'_>) -> Option<Vec<CallbackId>> {
        // After a local completion the jobs are a subset of those that have already failed their probe.
        if !self.host.reductions.explores_joins
            || state.canonical_history != CanonicalHistory::from_exact(state.history)
        {
            return None;
        }
        let jobs = join::list_candidate_jobs(&state.event_loop)?;
        let is_join = self
            .join_probes
            .entry(state.history)
            .or_insert_with(|| join::is_join(state, &jobs, self.files, guest));
        if *is_join { Some(jobs) } else { None }
    }

    /// Chooses which of `jobs` completes last, and completes the others. Returns `None` if the expansion can continue.
    fn complete_all_but_one(
        &mut self,
        jobs: &[CallbackId],
        state: &mut SearchState,
        guest: &mut MemoizedGuest<'_>,
    ) -> Option<Expansion> {
        let current_slip = self.host.current_slip;
        let index_from_end = self.host.clock.choices.choose_among_many(jobs.len(), current_slip);
        self.host.deferred_job = Some(jobs[jobs.len() - 1 - index_from_end]);
        let mut expansion = None;
        while expansion.is_none() && state.event_loop.count_pool_jobs() > 1 {
            expansion = self.step_loop(state, guest);
        }
        self.host.deferred_job = None;
        expansion
    }

    /// Takes one step of the loop. Returns `None` if the expansion can continue.
    fn step_loop(&mut self, state: &mut SearchState, guest: &mut MemoizedGuest<'_>) -> Option<Expansion> {
        let host = &mut self.host;
        let reductions = host.reductions;
        let event_loop = &mut state.event_loop;
        host.may_complete_eagerly =
            reductions.completes_steps_eagerly && event_loop.are_intermediate_pool_steps_invisible();
        host.may_end_poll = reductions.ends_lone_polls && host.deferred_job.is_none() && event_loop.is_polling_alone();

        let termination = event_loop.step(guest, host);
        state.canonical_history = if reductions.merges_commuting_histories {
            state
                .canonical_history
                .extend_by_step(&guest.trie, state.history, guest.current_history)
        } else {
            CanonicalHistory::from_exact(guest.current_history)
        };
        state.history = guest.current_history;
        state.loop_step_count += 1;
        host.clock.step_count += cost::SYMBOLIC_LOOP_STEP;
        host.has_completed_eagerly &= event_loop.has_pool_jobs();

        if host.has_read_clock && reductions.projects_start {
            return Some(Expansion::UnsoundReduction(Reductions {
                projects_start: false,
                ..reductions
            }));
        }
        if host.has_completed_eagerly && !event_loop.are_intermediate_pool_steps_invisible() {
            return Some(Expansion::UnsoundReduction(Reductions {
                completes_steps_eagerly: false,
                ..reductions
            }));
        }
        if termination.is_none() && state.loop_step_count > self.max_loop_steps {
            return Some(Expansion::Terminated(Termination::StepLimitExceeded(Span::NONE)));
        }
        termination.map(Expansion::Terminated)
    }

    /// Projects the zone onto the variables that `event_loop` refers to, and builds the state key.
    fn project_and_build_key(&mut self, event_loop: &EventLoop<SymbolicInstant>) {
        let clock = &mut self.host.clock;
        let fingerprint = &mut self.fingerprint;
        let latest = clock.state.latest;
        event_loop.write_fingerprint(fingerprint);
        fingerprint.instants.push(latest);
        if !self.host.reductions.projects_start {
            fingerprint.instants.push(SymbolicInstant::START);
        }

        let live_variables = &mut self.live_variables;
        live_variables.clear();
        live_variables.extend(fingerprint.instants.iter().map(|instant| instant.variable));
        live_variables.sort();
        live_variables.dedup();
        clock.project_onto(live_variables);

        // Variables are renamed to their rank, and offsets are relative to the latest instant, so that equal
        // situations at different times have equal keys.
        let find_rank = |variable: ClockVariable| live_variables.partition_point(|other| *other < variable) as u32;
        let split_into_words = |value: i64| [value as u32, (value >> 32) as u32];
        let key = &mut fingerprint.key_words;
        for instant in &fingerprint.instants {
            key.push(find_rank(instant.variable));
            key.extend(split_into_words(instant.offset_ms - latest.offset_ms));
        }
        key.extend(clock.state.zone.variables().iter().map(|variable| find_rank(*variable)));
        key.extend(split_into_words(clock.state.pending_ms));
        key.extend(split_into_words(clock.state.pending_spread_ms));
        clock.step_count += cost::STATE_KEY + key.len() as u64 / cost::KEY_WORDS_PER_STEP;
    }
}
