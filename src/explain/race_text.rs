//! What decides a race, and how to remove it.

use super::analysis::Analysis;
use super::decision::OrderingDecision;
use super::decision_text::describe_timer_leeway;
use super::explainer::TraceExplainer;
use super::explanation::Rule;
use super::race::Race;
use super::schedule::{SKEW_CLAUSE, describe_input};
use super::text::capitalize_sentence;
use crate::base::source::Span;
use crate::event_loop::{DelayCause, LONG_DELAY_MS};
use crate::runtime::{FIRST_PRINT, Queue};
use crate::trace::{Event, Job};

impl Analysis {
    /// Returns the race between two orders whose runs differ in an input, such as a value of `Math.random`.
    pub(super) fn describe_input_race(&self, order_indices: [usize; 2]) -> Option<Race> {
        let [first_inputs, second_inputs] = order_indices.map(|order_index| {
            self.trace(order_index)
                .records
                .iter()
                .filter_map(|record| match record.event {
                    Event::Input { kind, option, span } => Some((kind, option, span)),
                    _ => None,
                })
        });
        let ((kind, _, span), _) = first_inputs
            .zip(second_inputs)
            .find(|(first, second)| first != second)?;
        let location = self.explainer(order_indices[0]).format_location_suffix(span);
        Some(Race {
            lines: (None, None),
            spans: (span, Span::NONE),
            cause: format!("The two runs differ in {}{location}.", describe_input(kind)),
            advice: "If the order matters, await one before starting the other.".into(),
        })
    }

    /// Returns the race between two orders that run the same callbacks, as far as their traces go.
    pub(super) fn describe_race_without_callbacks(&self, order_indices: [usize; 2]) -> Race {
        let cause = if order_indices
            .iter()
            .any(|order_index| self.trace(*order_index).is_truncated)
        {
            "The two runs differ only later than a trace can follow."
        } else if self.prediction.reads_clock {
            "The program reads the clock, and what it does depends on the time."
        } else {
            "It depends on the timing of the run."
        };
        Race {
            lines: (None, None),
            spans: (Span::NONE, Span::NONE),
            cause: cause.into(),
            advice: "Do not let the output depend on how long things take.".into(),
        }
    }

    /// Returns the race that `decision`, of order `order_index`, settles between the orders `order_indices`.
    pub(super) fn describe_race(
        &self,
        order_index: usize,
        decision: &OrderingDecision,
        order_indices: [usize; 2],
    ) -> Race {
        let explainer = self.explainer(order_index);
        let jobs = [decision.first_job, decision.deferred_job];
        let mut cause = explainer.describe_race_cause(decision);
        if let Some(timer) = jobs
            .into_iter()
            .find(|job_index| explainer.job(*job_index).queue == Queue::Timers)
            && !explainer.is_browser()
        {
            cause.extend(
                self.describe_split_timers(explainer, timer, jobs)
                    .or_else(|| self.describe_time_source(explainer, jobs, order_indices))
                    .map(|sentence| format!(" {sentence}")),
            );
        }
        Race {
            lines: (None, None),
            spans: (explainer.get_cited_span(jobs[0]), explainer.get_cited_span(jobs[1])),
            cause,
            advice: explainer.describe_race_remedy(decision),
        }
    }

    /// Returns a sentence if, in some order, `timer` is due later than one that was set just before it with the same
    /// delay, and the other of `jobs` runs between the two.
    fn describe_split_timers(&self, explainer: TraceExplainer, timer: usize, jobs: [usize; 2]) -> Option<String> {
        let competitor = explainer.job(if jobs[0] == timer { jobs[1] } else { jobs[0] });
        let timer_job = explainer.job(timer);
        let is_same_job = |left: &Job, right: &Job| left.id == right.id && left.span == right.span;
        self.get_traced_orders().find_map(|order_index| {
            let other = self.explainer(order_index);
            let all_jobs = &other.trace.jobs;
            let timer_index = all_jobs.iter().position(|job| is_same_job(job, timer_job))?;
            let timer = &all_jobs[timer_index];
            let competitor_start = all_jobs.iter().find(|job| is_same_job(job, competitor))?.start_record?;
            let sibling_index = all_jobs[..timer_index].iter().rposition(|job| job.parent == timer.parent && job.delay_ms == timer.delay_ms)?;
            let sibling = &all_jobs[sibling_index];
            if sibling.due_ms >= timer.due_ms || !(sibling.start_record?..timer.start_record?).contains(&competitor_start) {
                return None;
            }
            Some(format!(
                "Each timer reads the clock when it is set, so it can be due {} ms later than {}, although their delays are equal.",
                timer.due_ms? - sibling.due_ms?,
                other.describe_job(sibling_index)
            ))
        })
    }

    /// Returns a sentence if a known source of time differs between the two orders while `jobs` are waiting.
    fn describe_time_source(
        &self,
        explainer: TraceExplainer,
        jobs: [usize; 2],
        order_indices: [usize; 2],
    ) -> Option<String> {
        let [first, second] = order_indices.map(|order_index| self.explainer(order_index));
        if first.has_delay(DelayCause::Skew) != second.has_delay(DelayCause::Skew) {
            return Some(format!("It also matters whether {SKEW_CLAUSE}."));
        }
        let oldest_job = explainer.job(jobs[0].min(jobs[1]));
        let [first_ms, second_ms] = [first, second].map(|other| {
            let Some(job) = other.trace.jobs.iter().find(|job| job.id == oldest_job.id) else {
                return 0;
            };
            let competitors = other
                .trace
                .jobs
                .iter()
                .filter(|job| jobs.iter().any(|index| explainer.job(*index).id == job.id));
            let end_record = competitors
                .filter_map(|job| job.start_record)
                .min()
                .unwrap_or(job.queue_record);
            other.sum_elapsed_ms(job.queue_record..end_record, DelayCause::FirstPrint)
        });
        if first_ms == second_ms {
            return None;
        }
        Some(format!(
            "The program's first print falls in that time, and takes from 0 to {} ms.",
            FIRST_PRINT.max_ms
        ))
    }
}

impl TraceExplainer<'_> {
    fn describe_race_cause(&self, decision: &OrderingDecision) -> String {
        let OrderingDecision {
            first_job,
            deferred_job,
            ..
        } = *decision;
        let first = self.describe_job(first_job);
        let deferred = self.describe_job(deferred_job);
        if first_job == deferred_job {
            return format!(
                "It depends on whether {first}, which does not keep Node alive, gets its turn before the process exits."
            );
        }
        let is_long = |job_index: usize| self.job(job_index).delay_ms >= Some(LONG_DELAY_MS);
        match (self.job(first_job).queue, self.job(deferred_job).queue) {
            (Queue::Pool, Queue::Pool) => {
                format!("It depends on which the thread pool finishes first: {first} or {deferred}.")
            }
            (Queue::Pool, _) => {
                format!("It depends on whether the thread pool finishes {first} before the loop gets to {deferred}.")
            }
            (_, Queue::Pool) => {
                format!("It depends on whether the thread pool finishes {deferred} before the loop gets to {first}.")
            }
            (Queue::Frames, _) => format!(
                "It depends on whether the browser paints a frame, which runs {first}, before it gets to {deferred}."
            ),
            (_, Queue::Frames) => format!(
                "It depends on whether the browser paints a frame, which runs {deferred}, before it gets to {first}."
            ),
            (Queue::Timers, Queue::Timers) if self.is_browser() && is_long(first_job) != is_long(deferred_job) => {
                format!(
                    "{} and {deferred} are due close together, and {}.",
                    capitalize_sentence(&first),
                    describe_timer_leeway()
                )
            }
            (Queue::Timers, Queue::Timers) => self.describe_timer_race(decision),
            _ if self.is_browser() => {
                format!("The browser may take its next task from either queue: {first} or {deferred}.")
            }
            (Queue::Timers, _) => self.describe_timer_phase_race(first_job, deferred_job),
            (_, Queue::Timers) => self.describe_timer_phase_race(deferred_job, first_job),
            _ => format!(
                "It depends on which turn of the loop queues {first} and {deferred}, and so on the timing of what comes before."
            ),
        }
    }

    fn describe_timer_race(&self, decision: &OrderingDecision) -> String {
        let first = capitalize_sentence(&self.describe_job(decision.first_job));
        let deferred = self.describe_job(decision.deferred_job);
        let [first_chain, deferred_chain] = &decision.chains;
        if decision.rule == Rule::Delays && first_chain.len() + deferred_chain.len() > 2 {
            return format!(
                "{first} is due after {}, and {deferred} after {}. A timer can fire late, which delays every timer that is set after it, and the difference is only {} ms.",
                self.describe_delay_sum(first_chain),
                self.describe_delay_sum(deferred_chain),
                self.sum_delays(deferred_chain) - self.sum_delays(first_chain)
            );
        }
        format!(
            "{first} waits {} and {deferred} waits {}. Each counts from the moment that it is set, so it depends on how much time passes between the two calls.",
            self.describe_delay(decision.first_job),
            self.describe_delay(decision.deferred_job),
        )
    }

    /// Describes the race of `timer` with `other_job`, which is not a timer.
    fn describe_timer_phase_race(&self, timer: usize, other_job: usize) -> String {
        let timer_name = self.describe_job(timer);
        let other_name = self.describe_job(other_job);
        if self.job(other_job).queue.is_drained() {
            return format!(
                "It depends on whether {timer_name} is due together with the timer before it: on {}, such timers run with no ticks or microtasks between them, which holds up {other_name}.",
                self.program.profile.name
            );
        }
        format!(
            "{} waits {}. It depends on whether that has passed when the loop checks its timers on the way to {other_name}.",
            capitalize_sentence(&timer_name),
            self.describe_delay(timer)
        )
    }

    fn describe_race_remedy(&self, decision: &OrderingDecision) -> String {
        let first = self.describe_job(decision.first_job);
        if decision.first_job == decision.deferred_job {
            return capitalize_sentence(&format!("{first} is sure to run only if it stays referenced."));
        }
        let alternative_fix_text = match (
            self.job(decision.first_job).queue,
            self.job(decision.deferred_job).queue,
        ) {
            (Queue::Timers, Queue::Timers) => " Or move their delays further apart.",
            (Queue::Timers, Queue::Immediates) | (Queue::Immediates, Queue::Timers) => {
                " Inside an I/O callback, an immediate runs before any timer that is set beside it."
            }
            _ => "",
        };
        format!(
            "To make the order certain, start one from the callback of the other, or await one before starting the other.{alternative_fix_text}"
        )
    }
}
