//! A uniform-cost search over priced zones, with subsumption. The cost of a path is its minimum slip.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::choices::ChoicePath;
use super::concrete::{BaselinePolicy, is_date_irrelevant, run_with_policy};
use super::history::HistoryTrie;
use super::memo::MemoizedGuest;
use super::order::ScheduleSource;
use super::order_set::OrderSet;
use super::path_tree::{PathId, PathTree};
use super::reductions::Reductions;
use super::replay_path::{ReplayPath, RunLimits};
use super::sampling::RandomPolicy;
use super::stepper::{Expansion, SearchState, Stepper};
use super::zone::Zone;
use super::{Budget, Margin, Order, Prediction, SearchProgress};
use crate::base::cost;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::event_loop::{Guest, InputKind, Termination};
use crate::program::Program;
use crate::run::RunSummary;

/// Receives the progress of a search, and returns false to stop it.
pub(crate) type ProgressCallback<'a> = &'a mut dyn FnMut(SearchProgress) -> bool;

/// Each run may take this many times the steps of the baseline run, plus a fixed share of the budget for one run.
const BASELINE_STEP_FACTOR: u64 = 4;
const LOOP_STEP_BUDGET_DIVISOR: u64 = 3000;
const GUEST_STEP_BUDGET_DIVISOR: u64 = 30;
/// Once one run has exceeded its step limit, others are likely to. The search then continues only for its budget
/// divided by this.
const TRUNCATED_BUDGET_DIVISOR: u64 = 20;
const MAX_TRUNCATED_ORDER_COUNT: usize = 8;
/// The memory that a search may hold for each step of its budget.
const MAX_BYTES_PER_BUDGET_STEP: u64 = 2;
const PROGRESS_INTERVAL_STEPS: u64 = 100_000;
/// The budget divided by this is reserved for random schedules, in case the systematic search cannot finish.
const SAMPLING_BUDGET_DIVISOR: u64 = 5;

// Estimates of memory use, in bytes.
const BYTES_PER_KEY_WORD_OF_STATE: usize = 6;
const BYTES_PER_FRONTIER_ENTRY: usize = 40;

/// A stored state, and how it was reached.
struct SearchNode {
    state: SearchState,
    path_id: PathId,
}

/// An expansion that has not been made: a node, and the choices that lead from it to an unexplored option.
struct FrontierEntry {
    node: Rc<SearchNode>,
    choices: ChoicePath,
}

/// Why an exploration stopped before its frontier was empty.
enum StopReason {
    BudgetExhausted,
    /// The progress callback has stopped the search.
    Cancelled,
    /// This new order is the first beyond the slack.
    FoundMargin(Box<Order>),
    Failed(SearchError),
}

/// Why a search has no result.
pub(crate) enum SearchError {
    /// The search must restart with these reductions.
    UnsoundReduction(Reductions),
    Aborted(Box<Diagnostic>),
}

/// One search for the orders of a program.
pub(crate) struct Search<'a> {
    program: &'a Program,
    budget: Budget,
    run_limits: RunLimits,
    stepper: Stepper<'a>,
    guest: MemoizedGuest<'a>,
    /// Receives the guest's trie when the search ends.
    shared_trie: Arc<Mutex<HistoryTrie>>,
    /// A stack of entries for each minimum slip.
    frontier: BTreeMap<i64, Vec<FrontierEntry>>,
    /// For each state key, the zones of which none subsumes another.
    visited_zones: FxHashMap<Box<[u32]>, SmallVec<[Zone; 1]>>,
    paths: PathTree,
    orders: OrderSet,
    step_limit: u64,
    next_progress_step: u64,
    used_bytes: usize,
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        program: &'a Program,
        budget: Budget,
        reductions: Reductions,
        baseline: &RunSummary,
    ) -> Search<'a> {
        let is_baseline_truncated = matches!(baseline.termination, Termination::StepLimitExceeded(_));
        let baseline_factor = if is_baseline_truncated { 0 } else { BASELINE_STEP_FACTOR };
        let run_limits = RunLimits {
            loop_steps: baseline_factor * baseline.loop_steps + budget.run / LOOP_STEP_BUDGET_DIVISOR,
            guest_steps: baseline_factor * baseline.guest_steps + budget.run / GUEST_STEP_BUDGET_DIVISOR,
        };
        let mut search = Search {
            program,
            budget,
            run_limits,
            stepper: Stepper::new(program, reductions, run_limits.loop_steps),
            guest: run_limits.create_memoized_guest(program, HistoryTrie::default()),
            shared_trie: Arc::default(),
            frontier: BTreeMap::new(),
            visited_zones: FxHashMap::default(),
            paths: PathTree::default(),
            orders: OrderSet::new(!reductions.projects_start),
            step_limit: if is_baseline_truncated {
                budget.search / TRUNCATED_BUDGET_DIVISOR
            } else {
                budget.search - budget.search / SAMPLING_BUDGET_DIVISOR
            },
            next_progress_step: PROGRESS_INTERVAL_STEPS,
            used_bytes: 0,
        };
        let root = SearchNode {
            state: SearchState::new(program),
            path_id: None,
        };
        search.push_frontier_entry(0, Rc::new(root), ChoicePath::new());
        search
    }

    /// Lists the orders within the slack, and then searches for the first one beyond it.
    pub(crate) fn run(
        mut self,
        baseline: &Order,
        report_progress: ProgressCallback<'_>,
    ) -> Result<Prediction, SearchError> {
        self.orders.insert(baseline.clone());
        if !self.stepper.host.reductions.projects_start && !baseline.exceeds_step_limit() {
            self.examine_baseline_clock_use();
        }
        let is_cut_short = match self.explore_frontier(self.program.slack.into(), report_progress) {
            Ok(()) => self.orders.truncated_count > 0,
            Err(StopReason::BudgetExhausted) if self.orders.truncated_count == 0 => {
                if let Err(StopReason::Failed(error)) = self.sample_schedules(report_progress) {
                    return Err(error);
                }
                true
            }
            Err(StopReason::Failed(error)) => return Err(error),
            Err(StopReason::BudgetExhausted | StopReason::Cancelled | StopReason::FoundMargin(_)) => true,
        };

        let host = &mut self.stepper.host;
        if host.clock.has_skipped_values {
            host.record_sampled_input(InputKind::Speed, Span::NONE);
        }
        let mut prediction = Prediction {
            orders: Vec::new(),
            complete: !is_cut_short && host.sampled_inputs.is_empty(),
            is_cut_short,
            sampled_inputs: std::mem::take(&mut host.sampled_inputs),
            margin: Margin::Unknown,
            margin_order: None,
            warnings: std::mem::take(&mut host.warnings),
            reads_clock: host.has_read_clock,
        };
        // Each further millisecond gives a program that reads the clock a new value, so that search would not end.
        if prediction.complete && !host.has_concretized_clock {
            self.find_margin(&mut prediction, report_progress)?;
        }

        if let Ok(mut shared_trie) = self.shared_trie.lock() {
            *shared_trie = self.guest.trie;
        }
        prediction.orders = self.orders.into_sorted_orders();
        Ok(prediction)
    }

    /// Runs the baseline schedule on the memoized guest, so that a run with other clock values is recognized as it, and
    /// decides whether the start date must be varied.
    fn examine_baseline_clock_use(&mut self) {
        let run = run_with_policy(
            self.program,
            &mut self.guest,
            self.run_limits,
            BaselinePolicy::default(),
        );
        self.orders
            .create_order_if_new(&self.guest.trie, self.guest.current_history, run.termination.clone(), 0);
        self.stepper.host.varies_date = !is_date_irrelevant(self.program, &mut self.guest, self.run_limits, &run);
    }

    fn find_margin(
        &mut self,
        prediction: &mut Prediction,
        report_progress: ProgressCallback<'_>,
    ) -> Result<(), SearchError> {
        self.step_limit = self.count_steps() + self.budget.margin;
        match self.explore_frontier(i64::MAX, report_progress) {
            Ok(()) if self.stepper.host.sampled_inputs.is_empty() => prediction.margin = Margin::None,
            Err(StopReason::FoundMargin(order)) => {
                prediction.margin = Margin::At(order.slip);
                prediction.margin_order = Some(*order);
            }
            Err(StopReason::Failed(error @ SearchError::UnsoundReduction(_))) => return Err(error),
            _ => {}
        }
        Ok(())
    }

    /// Runs random schedules within the slack until the budget is exhausted.
    fn sample_schedules(&mut self, report_progress: ProgressCallback<'_>) -> Result<(), StopReason> {
        self.frontier.clear();
        self.visited_zones = FxHashMap::default();
        self.used_bytes = 0;
        self.step_limit = self.count_steps() + self.budget.search / SAMPLING_BUDGET_DIVISOR;
        let slack_ms = self.program.slack;
        let mut sample_count = 0;
        for run_index in 0.. {
            self.check_budget(slack_ms.into(), report_progress)?;
            let policy = RandomPolicy::new(run_index, slack_ms, sample_count, self.stepper.host.varies_date);
            let run = run_with_policy(self.program, &mut self.guest, self.run_limits, policy);
            self.stepper.host.clock.step_count += run.loop_step_count * cost::SYMBOLIC_LOOP_STEP;
            sample_count = run.policy.sample_count;
            if run.slip <= slack_ms.into()
                && let Some(mut order) = self.create_order_if_new(run.termination, run.slip)?
            {
                order.schedule_source = ScheduleSource::Sampled(Box::new(run.policy.schedule));
                self.insert_order(order)?;
            }
        }
        Ok(())
    }

    fn count_steps(&self) -> u64 {
        self.stepper.host.clock.step_count + self.guest.step_count() + self.orders.step_count
    }

    fn push_frontier_entry(&mut self, min_slip: i64, node: Rc<SearchNode>, choices: ChoicePath) {
        self.frontier
            .entry(min_slip)
            .or_default()
            .push(FrontierEntry { node, choices });
    }

    /// Expands every frontier entry whose slip is at most `max_slip`, cheapest first.
    fn explore_frontier(&mut self, max_slip: i64, report_progress: ProgressCallback<'_>) -> Result<(), StopReason> {
        while let Some(mut cheapest_entries) = self.frontier.first_entry()
            && *cheapest_entries.key() <= max_slip
        {
            let slip = *cheapest_entries.key();
            let Some(entry) = cheapest_entries.get_mut().pop() else {
                cheapest_entries.remove();
                continue;
            };
            self.check_budget(slip, report_progress)?;
            self.expand_entry(entry, slip)?;
        }
        Ok(())
    }

    fn check_budget(&mut self, slip: i64, report_progress: ProgressCallback<'_>) -> Result<(), StopReason> {
        let step_count = self.count_steps();
        let total_bytes = (self.used_bytes + self.guest.size_in_bytes() + self.orders.size_in_bytes) as u64;
        if step_count > self.step_limit || total_bytes > self.budget.search * MAX_BYTES_PER_BUDGET_STEP {
            return Err(StopReason::BudgetExhausted);
        }
        if step_count > self.next_progress_step {
            self.next_progress_step = step_count + PROGRESS_INTERVAL_STEPS;
            let used_budget_fraction = step_count as f64 / self.step_limit as f64;
            if !report_progress(SearchProgress {
                order_count: self.orders.len(),
                slip: slip as u64,
                used_budget_fraction,
            }) {
                return Err(StopReason::Cancelled);
            }
        }
        Ok(())
    }

    fn expand_entry(&mut self, entry: FrontierEntry, slip: i64) -> Result<(), StopReason> {
        let node = entry.node;
        self.stepper.host.current_slip = slip;
        self.stepper.host.clock.choices.restart(entry.choices);
        let expansion = self.stepper.expand_state(Box::new(node.state.clone()), &mut self.guest);
        let choices = std::mem::take(&mut self.stepper.host.clock.choices.path);
        self.push_alternatives(&node, slip);

        match expansion {
            Expansion::UnsoundReduction(reductions) => {
                return Err(StopReason::Failed(SearchError::UnsoundReduction(reductions)));
            }
            Expansion::Terminated(termination) => {
                let min_slip = self.stepper.host.clock.state.zone.compute_min_slip();
                if min_slip > slip {
                    // Orders are recorded cheapest first, so this one is expanded again when its turn comes.
                    self.push_frontier_entry(min_slip, node, choices);
                } else {
                    self.record_terminated_run(termination, slip as u64, node.path_id, &choices)?;
                }
            }
            Expansion::Paused(state) => {
                if self.insert_unless_subsumed(&state.clock.zone) {
                    let min_slip = state.clock.zone.compute_min_slip().max(slip);
                    let path_id = self.paths.extend_path(node.path_id, &choices);
                    let successor = SearchNode { state: *state, path_id };
                    self.push_frontier_entry(min_slip, Rc::new(successor), ChoicePath::new());
                }
            }
        }
        Ok(())
    }

    /// Adds the options that the latest expansion of `node` did not take to the frontier.
    fn push_alternatives(&mut self, node: &Rc<SearchNode>, slip: i64) {
        let clock = &mut self.stepper.host.clock;
        if !clock.choices.alternatives.is_empty() {
            self.used_bytes += size_of::<SearchNode>()
                + BYTES_PER_KEY_WORD_OF_STATE * node.state.key_length
                + size_of::<i64>() * node.state.clock.zone.bound_count();
        }
        for alternative in clock.choices.alternatives.drain(..) {
            clock.step_count += cost::FRONTIER_ENTRY + alternative.path.len() as u64 / cost::PATH_CHOICES_PER_STEP;
            self.used_bytes += BYTES_PER_FRONTIER_ENTRY + alternative.path.len();
            let entry = FrontierEntry {
                node: node.clone(),
                choices: alternative.path,
            };
            self.frontier
                .entry(alternative.min_slip.max(slip))
                .or_default()
                .push(entry);
        }
    }

    /// Stores `zone` for the state that was just reached. Returns false if a stored zone subsumes it.
    fn insert_unless_subsumed(&mut self, zone: &Zone) -> bool {
        let zone_bytes = size_of::<Zone>() + size_of::<i64>() * zone.bound_count();
        let key = self.stepper.key();
        match self.visited_zones.get_mut(key) {
            Some(visited_zones) => {
                let cost_per_zone = cost::ZONE_SUBSUMPTION + zone.bound_count() as u64 / cost::SCANNED_BOUNDS_PER_STEP;
                self.stepper.host.clock.step_count += visited_zones.len() as u64 * cost_per_zone;
                if visited_zones.iter().any(|visited_zone| visited_zone.subsumes(zone)) {
                    return false;
                }
                visited_zones.retain(|visited_zone| !zone.subsumes(visited_zone));
                visited_zones.push(zone.clone());
            }
            None => {
                self.used_bytes += zone_bytes + size_of_val(key);
                self.visited_zones.insert(key.into(), smallvec::smallvec![zone.clone()]);
            }
        }
        self.used_bytes += zone_bytes;
        true
    }

    /// Records the run that has just terminated, if its order is new. `last_choices` follow the path of `path_id`.
    fn record_terminated_run(
        &mut self,
        termination: Termination,
        slip: u64,
        path_id: PathId,
        last_choices: &[u8],
    ) -> Result<(), StopReason> {
        let Some(mut order) = self.create_order_if_new(termination, slip)? else {
            return Ok(());
        };
        let mut choices = self.paths.collect_choices(path_id);
        choices.extend_from_slice(last_choices);
        self.used_bytes += choices.len();
        order.schedule_source = ScheduleSource::Searched(ReplayPath {
            choices,
            reductions: self.stepper.host.reductions,
            varies_date: self.stepper.host.varies_date,
            run_limits: self.run_limits,
            shared_trie: self.shared_trie.clone(),
        });
        if slip <= self.program.slack.into() {
            self.insert_order(order)
        } else if order.exceeds_step_limit() {
            Err(StopReason::BudgetExhausted)
        } else {
            Err(StopReason::FoundMargin(Box::new(order)))
        }
    }

    /// Returns the order of the run that has just terminated, unless an equivalent one is known.
    fn create_order_if_new(&mut self, termination: Termination, slip: u64) -> Result<Option<Order>, StopReason> {
        match termination {
            Termination::Aborted(diagnostic) => {
                return Err(StopReason::Failed(SearchError::Aborted(diagnostic.into())));
            }
            Termination::StepLimitExceeded(_) => {
                self.step_limit = self
                    .step_limit
                    .min(self.count_steps() + self.budget.search / TRUNCATED_BUDGET_DIVISOR);
            }
            _ => {}
        }
        Ok(self
            .orders
            .create_order_if_new(&self.guest.trie, self.guest.current_history, termination, slip))
    }

    fn insert_order(&mut self, order: Order) -> Result<(), StopReason> {
        self.orders.insert(order);
        if self.orders.truncated_count >= MAX_TRUNCATED_ORDER_COUNT {
            return Err(StopReason::BudgetExhausted);
        }
        Ok(())
    }
}
