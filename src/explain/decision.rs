//! Finds the fact that decides why one callback ran before another.
//!
//! Each job has a causal chain: the job that queued it, and so on back to the script. A *task* is a job that is neither
//! a tick nor a microtask. Two jobs of one drain are compared by their chains of ticks and microtasks, and any other two
//! by their chains of tasks. First-in-first-out order decides nothing by itself, so the comparison then moves on to the
//! jobs that queued the two.

use super::explainer::{SCRIPT_JOB, TraceExplainer};
use super::explanation::Rule;
use crate::event_loop::DelayCause;
use crate::runtime::{Phase, Queue};
use crate::trace::Event;

/// The fact that puts one job before another. Each job is an index into [`Trace::jobs`](crate::trace::Trace::jobs).
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct OrderingDecision {
    pub(super) rule: Rule,
    /// The job that `rule` puts first. It is the earlier job or one of its ancestors.
    pub(super) first_job: usize,
    /// The job that `rule` makes wait. It is the later job or one of its ancestors.
    pub(super) deferred_job: usize,
    /// The jobs that [`Rule::ChainLength`] counts, or whose delays [`Rule::Delays`] adds up, on each side.
    pub(super) chains: [Vec<usize>; 2],
    /// Two later jobs of one queue that inherit the order, if the rule applies only to their ancestors.
    pub(super) inheriting_jobs: Option<(usize, usize)>,
}

impl OrderingDecision {
    fn new(rule: Rule, first_job: usize, deferred_job: usize) -> OrderingDecision {
        OrderingDecision {
            rule,
            first_job,
            deferred_job,
            chains: Default::default(),
            inheriting_jobs: None,
        }
    }

    /// Creates a decision between the last jobs of two nonempty chains.
    fn from_chains(rule: Rule, first_chain: Vec<usize>, deferred_chain: Vec<usize>) -> OrderingDecision {
        let get_last = |chain: &[usize]| *chain.last().expect("the chain is not empty");
        let decision = OrderingDecision::new(rule, get_last(&first_chain), get_last(&deferred_chain));
        OrderingDecision {
            chains: [first_chain, deferred_chain],
            ..decision
        }
    }
}

impl TraceExplainer<'_> {
    /// Returns why job `earlier` started before job `later`. Both must have started, and they must differ.
    pub(super) fn decide_order(&self, earlier: usize, later: usize) -> OrderingDecision {
        let mut decision = self.compare_jobs(earlier, later);
        let mut inheriting_jobs = None;
        while decision.rule == Rule::QueueOrder
            && let Some(first_parent) = self.job(decision.first_job).parent
            && let Some(deferred_parent) = self.job(decision.deferred_job).parent
            && self.get_start_record(first_parent) < self.get_start_record(deferred_parent)
        {
            inheriting_jobs = Some((decision.first_job, decision.deferred_job));
            decision = self.compare_jobs(first_parent, deferred_parent);
        }
        OrderingDecision {
            inheriting_jobs,
            ..decision
        }
    }

    fn compare_jobs(&self, earlier: usize, later: usize) -> OrderingDecision {
        let is_drained = |job_index: usize| self.job(job_index).queue.is_drained();
        if self.job(later).queue != Queue::Listeners && self.is_ancestor(earlier, later) {
            return OrderingDecision::new(Rule::RunToCompletion, earlier, later);
        }
        if is_drained(earlier) && self.details(earlier).latest_task == self.details(later).latest_task {
            return self.compare_within_drain(earlier, later);
        }
        let (Some(first_task), Some(second_task)) = (self.find_causing_task(earlier), self.find_causing_task(later))
        else {
            return OrderingDecision::new(Rule::Observed, earlier, later);
        };

        if self.get_start_record(second_task) <= self.get_start_record(first_task) {
            return self.decide_while_waiting(earlier, self.find_waiting_ancestor(later, earlier));
        }
        if self.job(second_task).queue == Queue::Listeners {
            return self.decide_while_waiting(earlier, second_task);
        }
        if self.is_ancestor(first_task, second_task) {
            let next_task = self.list_task_chain(second_task, first_task)[0];
            return self.decide_while_waiting(earlier, next_task);
        }
        self.compare_tasks(first_task, second_task)
    }

    /// Compares two ticks or microtasks that ran with no task between them.
    fn compare_within_drain(&self, earlier: usize, later: usize) -> OrderingDecision {
        let batch_id = self.details(earlier).batch_id;
        if self.details(later).batch_id != batch_id {
            let later_jobs = self
                .trace
                .ancestors(later)
                .take_while(|job| self.details(*job).batch_id > batch_id);
            return self.decide_while_waiting(earlier, later_jobs.last().unwrap_or(later));
        }

        let common_ancestor = self.find_common_ancestor(earlier, later);
        let [first_chain, deferred_chain] = [earlier, later].map(|last_job| {
            let is_link = |job: &usize| Some(*job) != common_ancestor && self.details(*job).batch_id == batch_id;
            let mut chain: Vec<usize> = self.trace.ancestors(last_job).take_while(is_link).collect();
            chain.reverse();
            chain
        });
        if first_chain.len() < deferred_chain.len() {
            OrderingDecision::from_chains(Rule::ChainLength, first_chain, deferred_chain)
        } else {
            self.decide_while_waiting(first_chain[0], deferred_chain[0])
        }
    }

    /// Compares two tasks of which neither leads to the other.
    fn compare_tasks(&self, earlier: usize, later: usize) -> OrderingDecision {
        let first_chain = self.list_task_chain(earlier, later);
        let deferred_chain = self.list_task_chain(later, earlier);
        let waiting_job = self.find_waiting_ancestor(later, earlier);
        let all_jobs = || first_chain.iter().chain(&deferred_chain);
        // A listener runs at its event, not as a result of the job that added it.
        if all_jobs().any(|job| self.job(*job).queue == Queue::Listeners) {
            return self.decide_while_waiting(earlier, waiting_job);
        }
        if let Some(decision) = self.compare_delays(&first_chain, &deferred_chain, waiting_job) {
            return decision;
        }

        let is_parallel = first_chain.len() == deferred_chain.len()
            && (first_chain.iter().zip(&deferred_chain)).all(|(first, second)| self.is_queued_ahead(*first, *second));
        if is_parallel {
            return OrderingDecision::new(Rule::QueueOrder, first_chain[0], deferred_chain[0]);
        }
        if first_chain.len() < deferred_chain.len() && all_jobs().all(|job| self.is_same_fifo_queue(*job, earlier)) {
            return OrderingDecision::from_chains(Rule::ChainLength, first_chain, deferred_chain);
        }

        let get_phase = |job: usize| {
            self.job(job)
                .start_record
                .map(|record| self.trace.turn_and_phase(record))
        };
        if self.job(earlier).queue == Queue::Immediates
            && get_phase(earlier) == get_phase(waiting_job)
            && let Some(next_task) = deferred_chain.iter().find(|job| **job > waiting_job)
            && get_phase(earlier) != get_phase(*next_task)
        {
            return OrderingDecision::new(Rule::NextTurn, earlier, *next_task);
        }
        self.decide_while_waiting(earlier, waiting_job)
    }

    /// Returns a decision if the timers of `deferred_chain` add up to more than those of `first_chain`, and that
    /// difference is what separates them. `waiting_job` was waiting when the last of `first_chain` started.
    fn compare_delays(
        &self,
        first_chain: &[usize],
        deferred_chain: &[usize],
        waiting_job: usize,
    ) -> Option<OrderingDecision> {
        let is_timer = |job: &usize| self.job(*job).queue == Queue::Timers;
        let [first_timers, deferred_timers] =
            [first_chain, deferred_chain].map(|chain| chain.iter().copied().filter(is_timer).collect::<Vec<_>>());
        let difference_ms = self.sum_delays(&deferred_timers) - self.sum_delays(&first_timers);
        let earlier = *first_chain.last()?;
        // One millisecond decides between two timers, but not between a timer and a phase.
        let min_difference_ms = if is_timer(&earlier) && is_timer(&waiting_job) {
            1
        } else {
            2
        };
        if difference_ms < min_difference_ms {
            return None;
        }

        if first_timers.is_empty() {
            let timer = *deferred_timers.iter().max_by_key(|job| self.job(**job).delay_ms)?;
            let clock_ms = self.trace.records[self.get_start_record(earlier)].clock_ms;
            if self.job(timer).due_ms <= Some(clock_ms) {
                return None;
            }
            return Some(OrderingDecision::new(Rule::TimerNotDue, earlier, timer));
        }
        if let ([first_timer], [deferred_timer]) = (&first_timers[..], &deferred_timers[..]) {
            let records = self.job(*first_timer).queue_record..self.job(*deferred_timer).queue_record;
            let blocked_ms = self.sum_elapsed_ms(records.clone(), DelayCause::Busy)
                + self.sum_elapsed_ms(records, DelayCause::Compute);
            if blocked_ms > difference_ms {
                return None;
            }
        }
        Some(OrderingDecision::from_chains(
            Rule::Delays,
            first_timers,
            deferred_timers,
        ))
    }

    /// Returns the rule by which `first_job` started while `deferred_job` had not.
    pub(super) fn decide_while_waiting(&self, first_job: usize, deferred_job: usize) -> OrderingDecision {
        let (first, deferred) = (self.job(first_job), self.job(deferred_job));
        let start_record = self.get_start_record(first_job);
        let deferred_parent_queue = deferred.parent.map(|parent| self.job(parent).queue);
        let rule = match (first.queue, deferred.queue) {
            _ if self.get_start_record(deferred_job) <= start_record => Rule::Observed,
            _ if self.is_queued_ahead(first_job, deferred_job) => Rule::QueueOrder,
            (Queue::Listeners, _) | (_, Queue::Listeners) => Rule::ProcessEvent,
            (Queue::Ticks, Queue::Microtasks) => Rule::TicksBeforeMicrotasks,
            (Queue::Microtasks, Queue::Ticks) if deferred.parent == Some(SCRIPT_JOB) && self.program.is_module => {
                Rule::ModuleIsMicrotask
            }
            (Queue::Microtasks, Queue::Ticks) if deferred_parent_queue == Some(Queue::Microtasks) => {
                Rule::MicrotasksBeforeNewTicks
            }
            (first_queue, deferred_queue) if deferred_queue.is_drained() => {
                let is_deferred = !self.program.profile.drains_between_callbacks
                    || self.has_uncaught_error(deferred.queue_record..start_record);
                if is_deferred && !first_queue.is_drained() {
                    Rule::DeferredDrain
                } else {
                    Rule::Observed
                }
            }
            (Queue::Ticks | Queue::Microtasks, _) => Rule::DrainBeforeTask,
            (Queue::Timers, Queue::Timers) => Rule::DueTimes,
            (Queue::Pool, Queue::Pool) => Rule::PoolCompletionOrder,
            (Queue::Closing, Queue::Closing) if first.queue_record > deferred.queue_record => Rule::CloseOrder,
            (_, Queue::Pool) => Rule::PoolJobPending,
            (_, Queue::Timers) => match self.find_last_timer_check(deferred_job, first_job) {
                Some(clock_ms) if deferred.due_ms > Some(clock_ms) => Rule::TimerNotDue,
                _ if self.is_browser() => Rule::BrowserChoice,
                Some(_) => Rule::Observed,
                None => Rule::PhaseOrder,
            },
            (Queue::Timers | Queue::Messages | Queue::Frames | Queue::PageTasks, _) if self.is_browser() => {
                Rule::BrowserChoice
            }
            (Queue::Timers, _) => Rule::TimerAlreadyDue,
            _ => Rule::PhaseOrder,
        };
        OrderingDecision::new(rule, first_job, deferred_job)
    }

    /// Returns the clock at the last time before `first_job` started at which the loop could have run `timer`.
    pub(super) fn find_last_timer_check(&self, timer: usize, first_job: usize) -> Option<i64> {
        let start_record = self.get_start_record(first_job);
        if self.is_browser() {
            return Some(self.trace.records[start_record].clock_ms);
        }
        let records = self.trace.records.get(self.job(timer).queue_record..start_record)?;
        let check = records
            .iter()
            .rfind(|record| record.event == Event::Phase && record.phase == Phase::Timers)?;
        Some(check.clock_ms)
    }

    /// Returns the total effective delay of `timers`.
    pub(super) fn sum_delays(&self, timers: &[usize]) -> i64 {
        timers
            .iter()
            .filter_map(|timer| self.job(*timer).delay_ms)
            .map(i64::from)
            .sum()
    }

    /// Returns the milliseconds that pass with `cause` within `record_range`, which may be empty or reversed.
    pub(super) fn sum_elapsed_ms(&self, record_range: std::ops::Range<usize>, cause: DelayCause) -> i64 {
        let mut total_ms = 0;
        for record in self.trace.records.get(record_range).unwrap_or_default() {
            if let Event::Clock {
                ms,
                cause: record_cause,
            } = record.event
                && record_cause == cause
            {
                total_ms += ms;
            }
        }
        total_ms
    }

    pub(super) fn has_uncaught_error(&self, record_range: std::ops::Range<usize>) -> bool {
        let records = self.trace.records.get(record_range).unwrap_or_default();
        records
            .iter()
            .any(|record| matches!(record.event, Event::Uncaught { .. }))
    }

    /// Returns whether `first_job` joined a first-in-first-out queue before `second_job` joined the same one.
    fn is_queued_ahead(&self, first_job: usize, second_job: usize) -> bool {
        self.is_same_fifo_queue(first_job, second_job)
            && self.job(first_job).queue_record < self.job(second_job).queue_record
    }

    fn is_same_fifo_queue(&self, first_job: usize, second_job: usize) -> bool {
        let (first, second) = (self.job(first_job), self.job(second_job));
        if first.queue != second.queue {
            return false;
        }
        match first.queue {
            Queue::Pool | Queue::Closing => false,
            // Two listeners are in order only within one emission of their event.
            Queue::Listeners => {
                self.get_event_name(first_job) == self.get_event_name(second_job)
                    && self.details(first_job).ordinal.unwrap_or(1) == self.details(second_job).ordinal.unwrap_or(1)
            }
            _ => first.delay_ms == second.delay_ms,
        }
    }

    /// Returns whether `ancestor` is `descendant`, or leads to it.
    pub(super) fn is_ancestor(&self, ancestor: usize, descendant: usize) -> bool {
        // A parent has a lower index than its children.
        self.trace.ancestors(descendant).find(|job| *job <= ancestor) == Some(ancestor)
    }

    fn find_common_ancestor(&self, mut first_job: usize, mut second_job: usize) -> Option<usize> {
        while first_job != second_job {
            if first_job > second_job {
                first_job = self.job(first_job).parent?;
            } else {
                second_job = self.job(second_job).parent?;
            }
        }
        Some(first_job)
    }

    /// Returns `job_index` if it is a task, or else the task whose ticks and microtasks lead to it.
    pub(super) fn find_causing_task(&self, job_index: usize) -> Option<usize> {
        self.trace
            .ancestors(job_index)
            .find(|job| !self.job(*job).queue.is_drained())
    }

    /// Returns the tasks that lead to `task` but not to `other_task`, oldest first and ending with `task`.
    fn list_task_chain(&self, task: usize, other_task: usize) -> Vec<usize> {
        let common_ancestor = self.find_common_ancestor(task, other_task);
        let mut chain: Vec<usize> = (self.trace.ancestors(task))
            .take_while(|job| Some(*job) != common_ancestor)
            .filter(|job| !self.job(*job).queue.is_drained())
            .collect();
        chain.reverse();
        chain
    }

    /// Returns the oldest of `job_index` and its ancestors that started after `running_job`.
    fn find_waiting_ancestor(&self, job_index: usize, running_job: usize) -> usize {
        let start_record = self.get_start_record(running_job);
        let later_jobs = self
            .trace
            .ancestors(job_index)
            .take_while(|job| self.get_start_record(*job) > start_record);
        later_jobs.last().unwrap_or(job_index)
    }
}
