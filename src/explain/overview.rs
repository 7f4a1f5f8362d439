//! One short reason for each output line: why it follows the line before it.

use super::decision::OrderingDecision;
use super::explainer::{SCRIPT_JOB, TraceExplainer};
use super::explanation::Rule;
use super::text::{capitalize_sentence, format_count, quote_output};
use crate::runtime::Queue;
use crate::trace::{OutputLine, PrintedLine};

/// An output line, and why it prints where it does.
#[derive(Clone, Debug)]
pub(crate) struct LineReason {
    pub(crate) line: OutputLine,
    pub(crate) rule: Rule,
    pub(crate) sentence: String,
}

impl TraceExplainer<'_> {
    /// Returns why line `line_index` of the trace's output is the next to print.
    pub(super) fn find_line_reason(&self, line_index: usize) -> LineReason {
        let printed = &self.trace.printed_lines[line_index];
        let previous = self.trace.printed_lines[..line_index].last();
        let (rule, sentence) = match (previous.and_then(|line| line.job_index), printed.job_index) {
            (_, None) => (
                Rule::Observed,
                format!("{} itself reports this.", self.get_runtime_name()),
            ),
            (None, Some(SCRIPT_JOB)) => self.describe_next_statement(None, printed, SCRIPT_JOB),
            (None, Some(job_index)) => (
                Rule::Observed,
                format!("{} {}.", self.describe_job(job_index), self.describe_wait(job_index)),
            ),
            (Some(previous_job), Some(job_index)) if previous_job == job_index => {
                self.describe_next_statement(previous, printed, job_index)
            }
            (Some(previous_job), Some(job_index)) => {
                let decision = self.decide_order(previous_job, job_index);
                let previous_text = quote_output(&self.trace.printed_lines[line_index - 1].line.text);
                (
                    decision.rule,
                    self.summarize_decision(&decision, job_index, &previous_text),
                )
            }
        };
        LineReason {
            line: printed.line.clone(),
            rule,
            sentence: capitalize_sentence(&sentence),
        }
    }

    /// Describes how job `job_index` gets from the `previous` line, which it printed too, to `printed`.
    fn describe_next_statement(
        &self,
        previous: Option<&PrintedLine>,
        printed: &PrintedLine,
        job_index: usize,
    ) -> (Rule, String) {
        let previous_record = previous.map_or(0, |line| line.record_index);
        let mut new_frames = self
            .index
            .iter_stack(printed.record_index)
            .take_while(|frame| frame.enter_record > previous_record);
        if let Some(call) = new_frames.find_map(|frame| self.find_synchronous_call(frame)) {
            return (call.rule, call.clause + ".");
        }

        let job_name = self.describe_job(job_index);
        let location = self.describe_location(printed.line.span);
        match previous {
            None if self.program.is_module && printed.line.span.file != 0 => (
                Rule::ProgramOrder,
                format!("the top levels of the modules run first, and reach {location}."),
            ),
            None => (
                Rule::ProgramOrder,
                format!("{job_name} runs first, and reaches {location}."),
            ),
            Some(previous)
                if self.is_import_before_importer(
                    [previous_record, printed.record_index],
                    [previous.line.span, printed.line.span],
                ) =>
            {
                (
                    Rule::ImportRunsFirst,
                    format!("the main module starts after its imports, and reaches {location}."),
                )
            }
            Some(_) if job_index == SCRIPT_JOB => (Rule::ProgramOrder, format!("{job_name} goes on to {location}.")),
            Some(_) => (Rule::ProgramOrder, format!("the same callback goes on to {location}.")),
        }
    }

    /// States briefly why job `job_index` runs after the line `previous_text`, which `decision` puts first.
    fn summarize_decision(&self, decision: &OrderingDecision, job_index: usize, previous_text: &str) -> String {
        let OrderingDecision {
            first_job,
            deferred_job,
            ..
        } = *decision;
        let first = self.describe_job(first_job);
        let [first_chain, deferred_chain] = &decision.chains;
        let predicate = match decision.rule {
            Rule::RunToCompletion if first_job == SCRIPT_JOB || !self.job(deferred_job).queue.is_drained() => {
                self.describe_wait(deferred_job)
            }
            Rule::RunToCompletion => format!("is queued as a result of {first}"),
            Rule::TicksBeforeMicrotasks => "is a microtask, and those wait until the nextTick queue is empty".into(),
            Rule::MicrotasksBeforeNewTicks => {
                "was queued by a microtask, so it waits until all microtasks have run".into()
            }
            Rule::ModuleIsMicrotask => "waits for the microtasks, which go first after an ES module's top level".into(),
            Rule::DrainBeforeTask => format!(
                "{}, after the {} is empty",
                self.describe_wait(deferred_job),
                self.job(first_job).queue.name()
            ),
            Rule::ChainLength => {
                let unit = if self.job(deferred_job).queue == Queue::Microtasks {
                    "microtask"
                } else {
                    "callback"
                };
                format!(
                    "ends a chain of {}, and {previous_text} needed only {}",
                    format_count(deferred_chain.len(), unit),
                    first_chain.len()
                )
            }
            Rule::QueueOrder if self.job(deferred_job).queue == Queue::Timers => {
                format!("has the same delay as {first}, and was set later")
            }
            Rule::QueueOrder if self.job(deferred_job).queue == Queue::Listeners => format!("was added after {first}"),
            Rule::QueueOrder => format!("joined the {} after {first}", self.job(deferred_job).queue.name()),
            Rule::Delays => {
                let delay = match deferred_chain[..] {
                    [timer] => format!("waits {}", self.describe_delay(timer)),
                    _ => format!("ends a wait of {}", self.describe_delay_sum(deferred_chain)),
                };
                format!(
                    "{delay}, and {previous_text} needed only {} ms",
                    self.sum_delays(first_chain)
                )
            }
            Rule::TimerNotDue => format!("waits {}, so it was not yet due", self.describe_delay(deferred_job)),
            Rule::PhaseOrder | Rule::NextTurn | Rule::TimerAlreadyDue => format!(
                "waits for {}, which comes after the {} phase of {previous_text}",
                self.describe_awaited_phase(deferred_job),
                self.trace.turn_and_phase(self.get_start_record(first_job)).1.name()
            ),
            Rule::PoolJobPending => "had to wait for the thread pool".into(),
            Rule::PoolCompletionOrder => "is the next that the thread pool finishes".into(),
            _ => return self.describe_decision(decision, &[previous_text.into(), "this line".into()]),
        };

        let deferred = self.describe_job(deferred_job);
        if deferred_job == job_index {
            format!("{deferred} {predicate}.")
        } else {
            format!("{deferred} {predicate}. It leads to {}.", self.describe_job(job_index))
        }
    }

    /// Returns a predicate that says what job `job_index` waits for.
    fn describe_wait(&self, job_index: usize) -> String {
        let job = self.job(job_index);
        match job.queue {
            Queue::Timers => format!("runs once its delay of {} has passed", self.describe_delay(job_index)),
            Queue::Pool => "runs once the thread pool has finished".into(),
            Queue::Listeners => format!("runs when {}", self.describe_process_event(job_index)),
            Queue::Ticks | Queue::Microtasks => {
                let kind = if job.queue == Queue::Ticks { "tick" } else { "microtask" };
                match self.find_causing_task(job_index) {
                    Some(task) => format!("is a {kind}, which runs once {} has finished", self.describe_job(task)),
                    None => format!("runs as a {kind}"),
                }
            }
            _ => format!("waits for {}", self.describe_awaited_phase(job_index)),
        }
    }
}
