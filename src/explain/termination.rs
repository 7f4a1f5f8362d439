//! Why a run ends as it does, or does not end.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::{Analysis, IndexedTrace};
use super::explainer::{SCRIPT_JOB, TraceExplainer};
use super::explanation::{Explanation, Rule};
use super::text::capitalize_sentence;
use super::unexecuted::UnexecutedCause;
use crate::base::source::Span;
use crate::event_loop::{FatalError, GuestEvent, PromiseId, Termination};
use crate::host::Schedule;
use crate::run;
use crate::runtime::{Primitive, Queue};
use crate::trace::{Event, Trace};

/// A run that reaches the step limit after fewer callbacks than this is stuck inside one.
const MIN_REPEATING_JOB_COUNT: usize = 500;
/// The step limit of the run that looks for a handler which came too late.
const LATE_HANDLER_STEP_LIMIT: u64 = 3_000_000;
/// The maximum number of unexecuted callbacks that the explanation of a normal end lists.
const MAX_LISTED_CALLBACK_COUNT: usize = 3;

impl Analysis {
    /// Explains why order `order_index` ends as it does.
    pub(crate) fn explain_termination(&self, order_index: usize) -> Explanation {
        let explainer = self.explainer(order_index);
        let termination = &self.prediction.orders[order_index].termination;
        // A trace can be shorter than the predicted run, which then says how it ends.
        if explainer.trace.is_truncated && !matches!(termination, Termination::StepLimitExceeded(_)) {
            let empty_trace = IndexedTrace::new(Trace::new(Vec::new(), termination.clone(), true), &self.sources);
            return empty_trace
                .explainer(&self.program, &self.sources)
                .explain_termination();
        }
        explainer.explain_termination()
    }
}

impl TraceExplainer<'_> {
    pub(super) fn explain_termination(&self) -> Explanation {
        match &self.trace.termination {
            Termination::Crashed { code, error } => {
                let (mut explanation, kind) = match error.rejection {
                    Some(promise) => (
                        self.explain_unhandled_rejection(promise, error.thrown.span),
                        "unhandled rejection",
                    ),
                    None => (self.explain_uncaught_error(error), "uncaught error"),
                };
                explanation.summary = format!("An {kind} ends the run with code {code}: {}", error.thrown.text);
                explanation
            }
            Termination::Exited { code, span } => {
                let reason = format!(
                    "`exit`{} stops the process at once: `exit` listeners run, and nothing that is queued does.",
                    self.format_location_suffix(*span)
                );
                let mut explanation = Explanation::new(
                    Rule::Exit,
                    format!("The program calls `exit`, with code {code}"),
                    reason,
                );
                explanation.add_label(*span, "the run ends here");
                explanation
            }
            Termination::Finished { code, is_unsettled } => self.explain_normal_end(*code, *is_unsettled),
            Termination::StepLimitExceeded(span) => self.explain_step_limit(*span),
            Termination::Aborted(diagnostic) => {
                let mut explanation =
                    Explanation::new(Rule::Aborted, &diagnostic.message, "loopdsl stops the run there.");
                explanation.add_label(diagnostic.span, &diagnostic.label);
                explanation
            }
        }
    }

    fn explain_normal_end(&self, exit_code: i32, is_unsettled: bool) -> Explanation {
        let mut explanation = if self.is_browser() {
            Explanation::new(
                Rule::LoopEmpty,
                "The page becomes idle",
                "No task, timer or frame is left.",
            )
        } else {
            let reason = "No timer, immediate or request that keeps Node alive is left.";
            Explanation::new(
                Rule::LoopEmpty,
                format!("The run ends by itself, with code {exit_code}"),
                reason,
            )
        };
        if is_unsettled {
            explanation
                .add_step("The module's top level is still waiting at an `await`, which Node reports as code 13.");
        }
        let waiting_callbacks = self.list_unexecuted_callbacks().into_iter().filter(|callback| {
            matches!(
                callback.cause,
                UnexecutedCause::PromiseUnsettled(_) | UnexecutedCause::Unreferenced(_)
            )
        });
        for callback in waiting_callbacks.take(MAX_LISTED_CALLBACK_COUNT) {
            let cause = self.explain_unexecuted_callback(callback);
            explanation.add_step(cause.to_paragraph());
            for (span, label) in cause.labels {
                explanation.add_label(span, label);
            }
        }
        explanation
    }

    /// Explains the uncaught `error` that ends the run. The summary is left empty.
    fn explain_uncaught_error(&self, error: &FatalError) -> Explanation {
        let throw_span = error.thrown.span;
        let throw_suffix = self.format_location_suffix(throw_span);
        let mut explanation = Explanation::new(
            Rule::UncaughtException,
            "",
            format!("nothing catches the error that is thrown{throw_suffix}."),
        );
        explanation.add_label(throw_span, "thrown here");

        let uncaught_record = self
            .trace
            .records
            .iter()
            .rposition(|record| matches!(record.event, Event::Uncaught { .. }));
        if let Some(uncaught_record) = uncaught_record
            && let Some(&job_index) = self
                .trace
                .execution_order
                .iter()
                .rfind(|job| self.get_start_record(**job) < uncaught_record)
        {
            let job = self.job(job_index);
            if let Some(event_explanation) = self.explain_unhandled_error_event(job_index, uncaught_record) {
                explanation = event_explanation;
            } else if self.is_module_failure_step(job_index) {
                explanation.reason = match self.find_rejected_top_level_await() {
                    Some(span) => {
                        explanation.add_label(span, "throws it again");
                        format!(
                            "The `await`{} throws the error from {} again. Nothing catches it there, so the module fails.",
                            self.format_location_suffix(span),
                            self.describe_location(throw_span)
                        )
                    }
                    None => format!("Nothing catches the error that is thrown{throw_suffix}, so the module fails."),
                };
            } else if job_index != SCRIPT_JOB && job.queue != Queue::Listeners {
                explanation.add_label(job.span, "scheduled here; a `try` around this call is over by then");
                explanation.add_step(format!(
                    "It happens in {}, after {} has finished. A callback starts on an empty stack, so only a `try` inside it can catch the error.",
                    self.describe_job(job_index),
                    self.describe_parent(job_index)
                ));
            }
        }
        explanation.add_step("Node runs the `exit` listeners and stops, and nothing that is queued runs.");
        explanation
    }

    /// Returns whether job `job_index` is a promise job in a module. A throw in such a job only rejects a promise, so an
    /// uncaught error there is Node's report of a failed module.
    fn is_module_failure_step(&self, job_index: usize) -> bool {
        self.program.is_module
            && matches!(
                self.job(job_index).primitive,
                Some(Primitive::Reaction | Primitive::Await | Primitive::Adopt)
            )
    }

    /// Returns the last top-level `await` that resumed, if it got a rejection and the module did nothing afterwards.
    fn find_rejected_top_level_await(&self) -> Option<Span> {
        let job_index = *self.trace.execution_order.iter().rfind(|job_index| {
            let job = self.job(**job_index);
            let call_record = self.index.get_call_record(self.trace, **job_index);
            super::source_text::get_span_text(job.span, self.sources) == "await"
                && job.primitive == Some(Primitive::Await)
                && self.index.frame_by_record[call_record].is_none()
                && self.details(**job_index).is_rejected
        })?;
        let span = self.job(job_index).span;
        let tokens = super::source_text::FileTokens::new(span.file, span.find_source(self.sources)?);
        let is_in_try = tokens
            .iter_enclosing_brackets(tokens.find_token(span)?)
            .any(|open_index| tokens.get_text(open_index.wrapping_sub(1)) == "try");
        if is_in_try {
            return None;
        }
        Some(span)
    }

    /// Shows that `promise` was rejected at `rejection_span`, and where its handler came if that was only late.
    pub(super) fn explain_unhandled_rejection(&self, promise: PromiseId, rejection_span: Span) -> Explanation {
        let reason = format!(
            "the promise that is rejected{} still has no handler when the ticks and microtasks have run out, which is when {} checks.",
            self.format_location_suffix(rejection_span),
            self.get_runtime_name()
        );
        let mut explanation = Explanation::new(
            Rule::UnhandledRejection,
            "This rejection has no handler in time",
            reason,
        );
        explanation.add_label(rejection_span, "rejected here");

        // If the rejection ends the run, a late handler shows only in a run that survives it.
        let mut continued_trace = None;
        if self.program.profile.rejections_are_fatal {
            let mut lenient_program = self.program.clone();
            lenient_program.profile.rejections_are_fatal = false;
            let trace = run::record_trace(&lenient_program, Schedule::calm(), LATE_HANDLER_STEP_LIMIT);
            continued_trace = Some(IndexedTrace::new(trace, self.sources));
        }
        let explainer = continued_trace
            .as_ref()
            .map_or(*self, |trace| trace.explainer(self.program, self.sources));
        match find_late_handler(explainer.trace, promise, rejection_span) {
            Some((record_index, span)) => {
                explanation.add_label(span, "the handler comes only here");
                explanation.add_step(format!(
                    "The handler on {} is added only {}. Add it before the code that made the promise returns or awaits something slow.",
                    self.describe_location(span),
                    explainer.describe_time(record_index),
                ));
            }
            None => explanation.add_step("Give it a `catch`, or `await` it inside a `try`."),
        }
        explanation
    }

    /// Explains a run that reached the step limit in the code at `running_span`, if that is known.
    fn explain_step_limit(&self, running_span: Span) -> Explanation {
        let has_many_jobs = self.trace.execution_order.len() >= MIN_REPEATING_JOB_COUNT;
        let repeating_job = if has_many_jobs || running_span.is_none() {
            self.find_repeating_job()
        } else {
            None
        };
        let Some(job_index) = repeating_job else {
            let reason = format!(
                "The code{} is still running at the limit, and nothing else can run until it returns. If it is long but not endless, `--effort 10` goes ten times as far.",
                self.format_location_suffix(running_span)
            );
            let mut explanation = Explanation::new(
                Rule::StepLimit,
                "This code does not return within the limit on steps and memory",
                reason,
            );
            explanation.add_label(running_span, "still running here");
            return explanation;
        };

        let job = self.job(job_index);
        let name = self.describe_call_site(job_index);
        let (predicate, reason) = if job.queue.is_drained() {
            let queue_name = job.queue.name();
            (
                "starves the loop",
                format!(
                    "{name} is queued again and again. The {queue_name} must be empty before the loop goes on, so nothing else gets a turn."
                ),
            )
        } else if job.primitive == Some(Primitive::Interval) {
            (
                "is not cleared",
                format!("{name} keeps the loop alive, and nothing clears it within the limit on steps and memory."),
            )
        } else {
            (
                "keeps the loop going",
                format!("{name} is queued again and again, and has not stopped within the limit on steps and memory."),
            )
        };
        let mut explanation = Explanation::new(
            Rule::StepLimit,
            capitalize_sentence(&format!("{name} {predicate}")),
            reason,
        );
        explanation.add_label(job.span, "runs again and again");
        explanation
    }

    /// Returns a job of the call that keeps the second half of the run going. A task is preferred to the ticks and
    /// microtasks that it may cause.
    fn find_repeating_job(&self) -> Option<usize> {
        let execution_order = &self.trace.execution_order;
        let mut jobs_by_span = FxHashMap::<Span, Vec<usize>>::default();
        for &job_index in &execution_order[execution_order.len() / 2..] {
            jobs_by_span
                .entry(self.job(job_index).span)
                .or_default()
                .push(job_index);
        }
        jobs_by_span.remove(&Span::NONE);

        let max_count = jobs_by_span.values().map(Vec::len).max()?;
        let frequent_calls = jobs_by_span
            .values()
            .filter(|jobs| jobs.len() > 1 && jobs.len() * 100 >= max_count);
        let jobs =
            frequent_calls.max_by_key(|jobs| (!self.job(jobs[0]).queue.is_drained(), jobs.len(), Reverse(jobs[0])))?;
        Some(jobs[0])
    }
}

/// Returns the record and the span of the first handler that an unhandled rejection gets after it is reported. That
/// is the one of a promise that was rejected at `rejection_span`, or else of `promise`.
fn find_late_handler(trace: &Trace, promise: PromiseId, rejection_span: Span) -> Option<(usize, Span)> {
    let mut candidates = FxHashSet::from_iter([promise]);
    let mut reported_promise = None;
    for (record_index, record) in trace.records.iter().enumerate() {
        match record.event {
            Event::Guest(GuestEvent::Settle {
                promise,
                fulfilled: false,
                span,
            }) if span == rejection_span => {
                candidates.insert(promise);
            }
            Event::Unhandled { promise } if reported_promise.is_none() && candidates.contains(&promise) => {
                reported_promise = Some(promise);
            }
            Event::Guest(GuestEvent::Handle { promise, span }) if reported_promise == Some(promise) => {
                return Some((record_index, span));
            }
            _ => {}
        }
    }
    None
}
