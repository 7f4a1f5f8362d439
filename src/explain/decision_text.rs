//! The sentence for each [`OrderingDecision`].

use super::decision::OrderingDecision;
use super::explainer::{SCRIPT_JOB, TraceExplainer};
use super::explanation::Rule;
use super::source_text::get_span_text;
use super::text::{capitalize_sentence, format_count, join_with_and};
use crate::event_loop::{DelayCause, LEEWAY_MS, LONG_DELAY_MS};
use crate::runtime::{Primitive, Queue};

/// A longer sum of delays is given as its total and its number of timers.
const MAX_SUM_TERM_COUNT: usize = 4;

/// Returns a clause on Chromium's coalescing of timers.
pub(super) fn describe_timer_leeway() -> String {
    format!("Chromium lets a timer of {LONG_DELAY_MS} ms or more wait up to {LEEWAY_MS} ms for a shorter one")
}

impl TraceExplainer<'_> {
    /// States `decision`. `subjects` name what its two sides lead to, such as two quoted output lines.
    pub(super) fn describe_decision(&self, decision: &OrderingDecision, subjects: &[String; 2]) -> String {
        let mut text = capitalize_sentence(&self.describe_rule(decision, subjects));
        if let Some((first_job, second_job)) = decision.inheriting_jobs {
            let queue_rule = match self.job(first_job).queue {
                Queue::Timers => "timers with the same delay run in the order in which they were set".into(),
                queue => format!("the {} is first in, first out", queue.name()),
            };
            text += &format!(
                " So {} is queued before {}, and {queue_rule}.",
                self.describe_job(first_job),
                self.describe_job(second_job)
            );
        }
        text
    }

    /// Returns the numbers that the sentence of `decision` cites.
    pub(super) fn list_decision_values(&self, decision: &OrderingDecision) -> Vec<(&'static str, i64)> {
        let [first_chain, deferred_chain] = &decision.chains;
        let get_due_ms = |job_index: usize| self.job(job_index).due_ms.expect("a traced timer has a due time");
        match decision.rule {
            Rule::Delays => vec![
                ("first_delay_ms", self.sum_delays(first_chain)),
                ("second_delay_ms", self.sum_delays(deferred_chain)),
            ],
            Rule::ChainLength => vec![
                ("first_count", first_chain.len() as i64),
                ("second_count", deferred_chain.len() as i64),
            ],
            Rule::DueTimes => vec![
                ("first_due_ms", get_due_ms(decision.first_job)),
                ("second_due_ms", get_due_ms(decision.deferred_job)),
            ],
            Rule::TimerNotDue => vec![("second_delay_ms", self.sum_delays(&[decision.deferred_job]))],
            _ => Vec::new(),
        }
    }

    fn describe_rule(&self, decision: &OrderingDecision, subjects: &[String; 2]) -> String {
        let OrderingDecision {
            first_job,
            deferred_job,
            ..
        } = *decision;
        let first = self.describe_job(first_job);
        let deferred = self.describe_job(deferred_job);
        match decision.rule {
            Rule::RunToCompletion => self.describe_run_to_completion(first_job, deferred_job),
            Rule::TicksBeforeMicrotasks => format!(
                "Node empties the nextTick queue before it turns to the microtask queue, so {first} goes ahead of {deferred}."
            ),
            Rule::MicrotasksBeforeNewTicks => format!(
                "once Node has begun on the microtask queue it empties it, {first} included. {} is queued meanwhile, and waits until then.",
                capitalize_sentence(&deferred)
            ),
            Rule::ModuleIsMicrotask => format!(
                "an ES module's top level is itself run from the microtask queue, so Node empties that queue before any tick: {first} goes ahead of {deferred}."
            ),
            Rule::DrainBeforeTask => format!(
                "{first} is in the {}, which is emptied before the event loop goes on, while {deferred} waits for {}.",
                self.job(first_job).queue.name(),
                self.describe_awaited_phase(deferred_job)
            ),
            Rule::DeferredDrain if self.program.profile.drains_between_callbacks => {
                format!("after an uncaught error, Node goes on to {first} before it runs {deferred}.")
            }
            Rule::DeferredDrain => format!(
                "on {}, ticks and microtasks wait until a whole list of timers or immediates has run, so {first} goes ahead of {deferred}.",
                self.program.profile.name
            ),
            Rule::ChainLength => self.describe_chain_lengths(decision, subjects),
            Rule::QueueOrder => self.describe_queue_order(first_job, deferred_job),
            Rule::Delays => self.describe_delays(decision, subjects),
            Rule::DueTimes => self.describe_due_times(first_job, deferred_job),
            Rule::TimerNotDue => format!(
                "{deferred} waits {}, and that had not passed when the loop {} {first}.",
                self.describe_delay(deferred_job),
                if self.is_browser() {
                    "ran"
                } else {
                    "last checked its timers before"
                },
            ),
            Rule::TimerAlreadyDue => format!(
                "{first} was already due when the loop checked its timers{}, and {deferred} had to wait for {}.",
                self.format_elapsed_suffix(self.job(first_job).queue_record..self.get_start_record(first_job)),
                self.describe_awaited_phase(deferred_job)
            ),
            Rule::PhaseOrder => format!(
                "{deferred} is queued {}. From there the loop reaches the {} phase, which runs {first}, before {}.",
                self.describe_time(self.job(deferred_job).queue_record),
                self.trace.turn_and_phase(self.get_start_record(first_job)).1.name(),
                self.describe_awaited_phase(deferred_job)
                    .replace("the loop's", "the next"),
            ),
            Rule::NextTurn => format!(
                "{deferred} is queued only during the check phase that runs {first}, so it waits until that phase is over."
            ),
            Rule::PoolJobPending => {
                format!(
                    "{deferred} runs on the thread pool, and the loop had not yet received its result when it ran {first}."
                )
            }
            Rule::PoolCompletionOrder => format!("the thread pool finished {first} before {deferred}."),
            Rule::CloseOrder => {
                format!(
                    "the close phase starts with the handle that was closed last, so {first} goes ahead of {deferred}."
                )
            }
            Rule::BrowserChoice => {
                format!("{first} and {deferred} wait in different queues, and the browser took the former first.")
            }
            Rule::ProcessEvent if self.job(deferred_job).queue == Queue::Listeners => {
                format!(
                    "{deferred} runs only when {}.",
                    self.describe_process_event(deferred_job)
                )
            }
            Rule::ProcessEvent => {
                format!(
                    "{first} runs as soon as {}, and waits in no queue.",
                    self.describe_process_event(first_job)
                )
            }
            _ => format!("{first} ran before {deferred} had its turn."),
        }
    }

    fn describe_run_to_completion(&self, running_job: usize, deferred_job: usize) -> String {
        let running = self.describe_job(running_job);
        let deferred = self.describe_job(deferred_job);
        let job = self.job(deferred_job);
        let call_record = self.index.get_call_record(self.trace, deferred_job);
        let is_called_by_running_job = self.trace.find_running_job(call_record) == Some(running_job);
        if is_called_by_running_job && get_span_text(job.span, self.sources) == "await" {
            return format!(
                "the `await`{} pauses only its own function, whose rest runs later, as a microtask. That cannot interrupt {running}.",
                self.format_location_suffix(job.span)
            );
        }
        if running_job == SCRIPT_JOB || job.parent == Some(running_job) {
            return format!(
                "no callback can interrupt {running}, and {deferred} has to wait for {}.",
                self.describe_awaited_phase(deferred_job)
            );
        }
        format!("{deferred} is queued only as a result of {running}, after that has finished.")
    }

    fn describe_chain_lengths(&self, decision: &OrderingDecision, subjects: &[String; 2]) -> String {
        let [first_chain, deferred_chain] = &decision.chains;
        let queue = self.job(decision.first_job).queue;
        let unit = match queue {
            Queue::Microtasks => "microtask",
            Queue::Ticks => "tick",
            Queue::Immediates => "immediate",
            Queue::Frames => "frame",
            _ => "task",
        };
        let targets = match decision.inheriting_jobs {
            Some(_) => [decision.first_job, decision.deferred_job].map(|job| self.describe_job(job)),
            None => subjects.clone(),
        };
        let mut text = format!(
            "it takes {} to reach {}, and {} in a row to reach {}. Each is queued only when the one before it has run, and joins the back of the {}.",
            format_count(first_chain.len(), unit),
            targets[0],
            deferred_chain.len(),
            targets[1],
            queue.name(),
        );
        if deferred_chain
            .iter()
            .any(|job| self.job(*job).primitive == Some(Primitive::Adopt))
        {
            text += " Resolving a promise with another promise or a thenable costs extra microtasks.";
        }
        text
    }

    fn describe_queue_order(&self, first_job: usize, deferred_job: usize) -> String {
        let first = self.describe_job(first_job);
        let deferred = self.describe_job(deferred_job);
        let settle_records = [first_job, deferred_job].map(|job| self.details(job).settle_record);
        match (self.job(first_job).queue, settle_records) {
            (Queue::Timers, _) => {
                // The longer description is the one that says why a requested delay was changed.
                let delays = [first_job, deferred_job].map(|job| self.describe_delay(job));
                let delay = delays
                    .into_iter()
                    .max_by_key(String::len)
                    .expect("there are two delays");
                format!(
                    "{first} is set before {deferred}. Both wait {delay}, and timers with the same delay run in the order in which they were set."
                )
            }
            (Queue::Listeners, _) => format!("{first} was added before {deferred}, and listeners run in that order."),
            (_, [Some(first_record), Some(deferred_record)]) if first_record == deferred_record => {
                format!(
                    "{first} and {deferred} wait for the same promise, and run in the order in which they began to wait."
                )
            }
            (_, [_, Some(_)]) => format!(
                "{first} is already in the microtask queue when the promise of {deferred} settles, and that queue is first in, first out."
            ),
            (queue, _) => format!(
                "{first} joins the {} before {deferred}, and that is first in, first out.",
                queue.name()
            ),
        }
    }

    fn describe_delays(&self, decision: &OrderingDecision, subjects: &[String; 2]) -> String {
        if let [[first_timer], [deferred_timer]] = decision.chains.each_ref().map(Vec::as_slice) {
            return format!(
                "{} waits {}, which is less than the {} of {}.",
                self.describe_job(*first_timer),
                self.describe_delay(*first_timer),
                self.describe_delay(*deferred_timer),
                self.describe_job(*deferred_timer)
            );
        }
        format!(
            "on the way to {} the timers take {}, which is less than the {} on the way to {}.",
            subjects[0],
            self.describe_delay_sum(&decision.chains[0]),
            self.describe_delay_sum(&decision.chains[1]),
            subjects[1]
        )
    }

    /// Returns "30 ms (10 on line 2 and 20 on line 3)" for the nonempty `timers`.
    pub(super) fn describe_delay_sum(&self, timers: &[usize]) -> String {
        let total_ms = self.sum_delays(timers);
        let get_term = |timer: &usize| (self.sum_delays(&[*timer]), self.get_cited_span(*timer));
        let mut terms = Vec::new();
        for repeated_timers in timers.chunk_by(|left, right| get_term(left) == get_term(right)) {
            let (delay_ms, span) = get_term(&repeated_timers[0]);
            let location = self.describe_location(span);
            terms.push(match repeated_timers.len() {
                1 if timers.len() == 1 => location,
                1 => format!("{delay_ms} on {location}"),
                repeat_count => format!("{repeat_count} × {delay_ms} on {location}"),
            });
        }
        if terms.len() > MAX_SUM_TERM_COUNT {
            return format!("{total_ms} ms ({} timers in a row)", timers.len());
        }
        format!("{total_ms} ms ({})", join_with_and(&terms))
    }

    fn describe_due_times(&self, first_job: usize, deferred_job: usize) -> String {
        let (first, deferred) = (self.job(first_job), self.job(deferred_job));
        let [first_timer, deferred_timer] = [first_job, deferred_job].map(|job_index| {
            let due_ms = self.job(job_index).due_ms.expect("a traced timer has a due time");
            let delay_ms = self.sum_delays(&[job_index]);
            format!(
                "{} is due at {due_ms} ms (set at {} ms, plus {delay_ms})",
                self.describe_job(job_index),
                due_ms - delay_ms
            )
        });
        let due_times = format!("{first_timer}, and {deferred_timer}.");
        if first.due_ms < deferred.due_ms {
            let elapsed = self.describe_elapsed_time(first.queue_record..deferred.queue_record);
            let suffix = elapsed.map(|clause| format!(" Between the two calls, {clause}."));
            return format!(
                "a delay counts from when its timer is set: {due_times}{}",
                suffix.unwrap_or_default()
            );
        }
        let tie_rule = if !self.is_browser() && first.due_ms == deferred.due_ms {
            "Node keeps one list of timers for each delay, and the list of the former came up first".into()
        } else if !self.is_browser() {
            "Node keeps one list of timers for each delay, and runs all the due timers of one list before the next list"
                .into()
        } else if deferred.delay_ms >= Some(LONG_DELAY_MS) && first.delay_ms < Some(LONG_DELAY_MS) {
            describe_timer_leeway()
        } else if first.delay_ms == Some(0) {
            "A timer with no delay is queued at once".into()
        } else {
            "The browser ran the former first".into()
        };
        format!("{due_times} {tie_rule}.")
    }

    /// Returns a clause on what took the most time within `record_range`, apart from waiting.
    fn describe_elapsed_time(&self, record_range: std::ops::Range<usize>) -> Option<String> {
        let causes = [
            DelayCause::Slip,
            DelayCause::FirstPrint,
            DelayCause::Turns,
            DelayCause::Compute,
            DelayCause::Busy,
        ];
        let totals = causes.map(|cause| (self.sum_elapsed_ms(record_range.clone(), cause), cause));
        let (total_ms, cause) = totals.into_iter().max_by_key(|(total_ms, _)| *total_ms)?;
        if total_ms == 0 {
            return None;
        }
        Some(match cause {
            DelayCause::FirstPrint => format!("the first print took {total_ms} ms"),
            DelayCause::Busy => format!("the program was busy for {total_ms} ms"),
            DelayCause::Slip => format!("the machine was held up for {total_ms} ms"),
            _ => format!("the program's own work took about {total_ms} ms"),
        })
    }

    fn format_elapsed_suffix(&self, record_range: std::ops::Range<usize>) -> String {
        self.describe_elapsed_time(record_range)
            .map(|clause| format!(" ({clause})"))
            .unwrap_or_default()
    }
}
