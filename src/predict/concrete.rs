//! Runs of the memoized guest under one concrete schedule, which share their calls with the search.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::history::{Action, HistoryId};
use super::memo::MemoizedGuest;
use super::order::compute_output_digest;
use super::replay_path::RunLimits;
use crate::base::source::Span;
use crate::event_loop::{EventLoop, InputChoice, InputKind, Request, Termination};
use crate::host::{SchedulePolicy, SimulatedHost};
use crate::program::Program;
use crate::run::OutputCollector;
use crate::runtime::DurationRange;

/// The result of [`run_with_policy`]. The guest's current history is that of the run.
pub(crate) struct ConcreteRun<P> {
    pub termination: Termination,
    pub slip: u64,
    pub loop_step_count: u64,
    pub policy: P,
}

/// Runs `program` from its start on `guest`, with each decision made by `policy`.
pub(crate) fn run_with_policy<P: SchedulePolicy>(
    program: &Program,
    guest: &mut MemoizedGuest<'_>,
    run_limits: RunLimits,
    policy: P,
) -> ConcreteRun<P> {
    guest.current_history = HistoryId::ROOT;
    let mut console = OutputCollector::new(0);
    let mut host = SimulatedHost::new(policy, &program.files, &mut console);
    let mut event_loop = EventLoop::new(program.profile, program.is_module);
    let mut loop_step_count = 0;
    let termination = loop {
        loop_step_count += 1;
        match event_loop.step(guest, &mut host) {
            Some(termination) => break termination,
            None if loop_step_count > run_limits.loop_steps => break Termination::StepLimitExceeded(Span::NONE),
            None => {}
        }
    };
    ConcreteRun {
        termination,
        slip: host.slip_ms as u64,
        loop_step_count,
        policy: host.into_policy(),
    }
}

/// The baseline schedule, from the start date of option `date_option`.
#[derive(Default)]
pub(crate) struct BaselinePolicy {
    date_option: usize,
    /// The number of start dates that the guest offered, or 0 if it did not ask for one.
    date_option_count: usize,
}

impl SchedulePolicy for BaselinePolicy {
    fn choose_slip_ms(&mut self, _: i64) -> i64 {
        0
    }

    fn choose_duration_ms(&mut self, range: DurationRange) -> u32 {
        range.baseline_ms
    }

    fn choose_option(&mut self, _: usize, baseline_option: usize) -> usize {
        baseline_option
    }

    fn choose_input(&mut self, choice: InputChoice) -> usize {
        if choice.kind != InputKind::Date {
            return 0;
        }
        self.date_option_count = choice.option_count.into();
        self.date_option
    }

    fn choose_idle_ms(&mut self, range: DurationRange) -> u32 {
        range.baseline_ms
    }
}

/// Returns whether the baseline run reads the date, and yet behaves alike from each of the other start dates.
///
/// `baseline` must be the latest run of `guest`. Most programs use the date only to measure time, and this keeps their
/// prediction complete.
pub(crate) fn is_date_irrelevant(
    program: &Program,
    guest: &mut MemoizedGuest<'_>,
    run_limits: RunLimits,
    baseline: &ConcreteRun<BaselinePolicy>,
) -> bool {
    if baseline.policy.date_option_count == 0 {
        return false;
    }
    let baseline_digest = compute_behaviour_digest(guest, &baseline.termination);
    (1..baseline.policy.date_option_count).all(|date_option| {
        let run = run_with_policy(
            program,
            guest,
            run_limits,
            BaselinePolicy {
                date_option,
                date_option_count: 0,
            },
        );
        compute_behaviour_digest(guest, &run.termination) == baseline_digest
    })
}

/// Returns a digest of the latest run's output, apart from clock values, and of the delay of each timer.
fn compute_behaviour_digest(guest: &MemoizedGuest<'_>, termination: &Termination) -> u64 {
    let nodes = guest.trie.list_nodes(guest.current_history);
    let mut hasher = DefaultHasher::new();
    compute_output_digest(&guest.trie, &nodes, termination.exit_code()).hash(&mut hasher);
    for action in nodes.iter().flat_map(|node| guest.trie.get_actions(node)) {
        if let Action::Request(Request::Timer(timer, _)) = action {
            timer.delay.to_bits().hash(&mut hasher);
        }
    }
    hasher.finish()
}
