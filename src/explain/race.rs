//! Finds the races between the orders of a prediction.

use rustc_hash::FxHashSet;

use super::analysis::Analysis;
use super::decision::OrderingDecision;
use super::explanation::Rule;
use super::text::quote_output;
use crate::base::source::Span;
use crate::runtime::Queue;
use crate::trace::{Event, OutputLine, Trace};

/// The maximum number of orders in which races are searched for.
const MAX_COMPARED_ORDER_COUNT: usize = 200;

/// Two things that can happen in either order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Race {
    /// The line that each of two orders prints where they differ, or `None` if it prints no more.
    pub(crate) lines: (Option<OutputLine>, Option<OutputLine>),
    /// The two calls whose callbacks compete.
    pub(crate) spans: (Span, Span),
    /// What decides the race.
    pub(crate) cause: String,
    /// How to make the order certain.
    pub(crate) advice: String,
}

/// The point at which the runs of two orders first differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Divergence {
    /// For each trace, the record at which it starts a callback that the other does not, or else its length.
    pub(crate) records: (usize, usize),
    pub(crate) cause: String,
}

/// An order that shows one outcome of a race.
#[derive(Clone, Copy, Debug)]
pub(super) struct RaceOutcome {
    pub(super) order_index: usize,
    /// The indices of the earlier and the later of the two racing lines, if the order prints both.
    pub(super) line_indices: Option<(usize, usize)>,
}

impl Race {
    /// Returns the two outcomes, as in `"a" or "b"`.
    pub(crate) fn format_title(&self) -> String {
        let format_side = |line: &Option<OutputLine>| {
            line.as_ref()
                .map_or("nothing more".into(), |line| quote_output(&line.text))
        };
        match &self.lines {
            (None, None) => "how the run ends".into(),
            (first_line, second_line) => format!("{} or {}", format_side(first_line), format_side(second_line)),
        }
    }
}

impl Analysis {
    /// Returns the races between the orders, one for each pair of calls. Of very many, it returns those with the least
    /// slip.
    pub(crate) fn races(&self) -> &[Race] {
        self.races.get_or_init(|| {
            let orders = &self.prediction.orders;
            let mut races = Vec::<Race>::new();
            let mut compared_prints = FxHashSet::default();
            for order_index in 1..orders.len().min(MAX_COMPARED_ORDER_COUNT) {
                if compared_prints.len() + 1 >= self.get_trace_limit() {
                    break;
                }
                let nearest_index = self
                    .find_nearest_order(order_index, 0..order_index)
                    .expect("there is an earlier order");
                let line_index = self.count_common_lines(nearest_index, order_index);
                let mut print_spans =
                    [nearest_index, order_index].map(|index| orders[index].lines.get(line_index).map(|line| line.span));
                print_spans.sort();
                if !compared_prints.insert(print_spans) {
                    continue;
                }
                let race = self.find_race(nearest_index, order_index);
                if races
                    .iter()
                    .all(|other| other.spans != race.spans && other.spans != (race.spans.1, race.spans.0))
                {
                    races.push(race);
                }
            }
            races
        })
    }

    /// Returns the first of `candidates` whose output has the longest common prefix with that of `order_index`.
    pub(super) fn find_nearest_order(
        &self,
        order_index: usize,
        candidates: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        candidates.min_by_key(|candidate| std::cmp::Reverse(self.count_common_lines(*candidate, order_index)))
    }

    fn count_common_lines(&self, first_order: usize, second_order: usize) -> usize {
        let [first_lines, second_lines] = [first_order, second_order].map(|index| &self.prediction.orders[index].lines);
        let line_pairs = first_lines.iter().zip(second_lines);
        line_pairs
            .take_while(|(first, second)| first.stream == second.stream && first.text == second.text)
            .count()
    }

    /// Returns the race at the first line in which the orders `first_order` and `second_order` differ.
    pub(crate) fn find_race(&self, first_order: usize, second_order: usize) -> Race {
        let line_index = self.count_common_lines(first_order, second_order);
        let get_line = |order_index: usize| self.prediction.orders[order_index].lines.get(line_index);
        let create_outcome = |order_index: usize, other_line: Option<&OutputLine>| {
            let printed_lines = &self.trace(order_index).printed_lines;
            let later_index =
                (line_index + 1..printed_lines.len()).find(|index| Some(&printed_lines[*index].line) == other_line);
            RaceOutcome {
                order_index,
                line_indices: later_index.map(|later_index| (line_index, later_index)),
            }
        };
        let outcomes = [
            create_outcome(first_order, get_line(second_order)),
            create_outcome(second_order, get_line(first_order)),
        ];
        Race {
            lines: (get_line(first_order).cloned(), get_line(second_order).cloned()),
            ..self.find_race_between(outcomes)
        }
    }

    /// Returns the race that has both `outcomes`. Its `lines` are not set.
    pub(super) fn find_race_between(&self, outcomes: [RaceOutcome; 2]) -> Race {
        let order_indices = outcomes.map(|outcome| outcome.order_index);
        if let Some(race) = self.describe_input_race(order_indices) {
            return race;
        }
        let timed_decisions = outcomes
            .iter()
            .filter_map(|outcome| Some((outcome.order_index, self.find_timed_decision(*outcome)?)));
        // A comparison of delays has the numbers that a reader needs.
        let decision = timed_decisions.min_by_key(|(_, decision)| decision.rule != Rule::Delays);
        match decision.or_else(|| self.find_first_differing_decision(order_indices)) {
            Some((order_index, decision)) => self.describe_race(order_index, &decision, order_indices),
            None => self.describe_race_without_callbacks(order_indices),
        }
    }

    /// Returns the decision between the two lines of `outcome`, if another schedule could have reversed it.
    fn find_timed_decision(&self, outcome: RaceOutcome) -> Option<OrderingDecision> {
        let explainer = self.explainer(outcome.order_index);
        let (earlier_index, later_index) = outcome.line_indices?;
        let earlier_job = explainer.trace.printed_lines.get(earlier_index)?.job_index?;
        let later_job = explainer.trace.printed_lines.get(later_index)?.job_index?;
        if earlier_job == later_job {
            return None;
        }
        let decision = explainer.decide_order(earlier_job, later_job);
        let is_timed = match decision.rule {
            Rule::Delays | Rule::DueTimes | Rule::TimerNotDue | Rule::TimerAlreadyDue => true,
            Rule::PoolJobPending | Rule::PoolCompletionOrder | Rule::BrowserChoice => true,
            Rule::DeferredDrain => explainer.job(decision.first_job).queue == Queue::Timers,
            _ => false,
        };
        if !is_timed {
            return None;
        }
        Some(decision)
    }

    /// Returns the number of callbacks that two orders run alike.
    pub(super) fn count_common_jobs(&self, order_indices: [usize; 2]) -> usize {
        let [first_jobs, second_jobs] = order_indices.map(|order_index| {
            let trace = self.trace(order_index);
            trace
                .execution_order
                .iter()
                .map(|job_index| (trace.jobs[*job_index].id, trace.jobs[*job_index].span))
        });
        first_jobs
            .zip(second_jobs)
            .take_while(|(first, second)| first == second)
            .count()
    }

    /// Returns the decision at the first callback in which two orders differ, with the order that it is from.
    ///
    /// If the other order has ended by then, both jobs of the decision are the callback, which keeps nothing alive.
    fn find_first_differing_decision(&self, order_indices: [usize; 2]) -> Option<(usize, OrderingDecision)> {
        let position = self.count_common_jobs(order_indices);
        let find_decision = |order_index: usize, other_trace: &Trace| {
            let explainer = self.explainer(order_index);
            let first_job = *explainer.trace.execution_order.get(position)?;
            let start_record = explainer.get_start_record(first_job);
            let competing_job = other_trace
                .execution_order
                .get(position)
                .map(|job_index| &other_trace.jobs[*job_index]);
            let deferred_job = match competing_job.filter(|job| job.queue != Queue::Listeners) {
                Some(competing_job) => explainer.trace.jobs.iter().position(|job| {
                    job.id == competing_job.id
                        && job.span == competing_job.span
                        && job.queue_record < start_record
                        && job
                            .dequeue_record()
                            .is_none_or(|record_index| record_index > start_record)
                })?,
                None if explainer.is_unreferenced(first_job) => first_job,
                None => return None,
            };
            Some((order_index, explainer.decide_while_waiting(first_job, deferred_job)))
        };
        let [first_order, second_order] = order_indices;
        find_decision(first_order, self.trace(second_order))
            .or_else(|| find_decision(second_order, self.trace(first_order)))
    }

    /// Returns where the runs of the orders `first_order` and `second_order` first differ.
    pub(crate) fn find_divergence(&self, first_order: usize, second_order: usize) -> Divergence {
        let position = self.count_common_jobs([first_order, second_order]);
        let find_record = |trace: &Trace| {
            let job_index = trace.execution_order.get(position);
            job_index
                .and_then(|job_index| trace.jobs[*job_index].start_record)
                .unwrap_or(trace.records.len())
        };
        let outcomes = [first_order, second_order].map(|order_index| RaceOutcome {
            order_index,
            line_indices: None,
        });
        Divergence {
            records: (
                find_record(self.trace(first_order)),
                find_record(self.trace(second_order)),
            ),
            cause: self.find_race_between(outcomes).cause,
        }
    }
}

impl super::TraceExplainer<'_> {
    fn is_unreferenced(&self, job_index: usize) -> bool {
        let job_id = self.job(job_index).id;
        (self.trace.records.iter())
            .any(|record| matches!(record.event, Event::Reference { id, referenced: false, .. } if id == job_id))
    }
}
