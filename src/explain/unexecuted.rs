//! The callbacks that a run scheduled or awaited and did not run, and the reason for each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Analysis;
use super::explainer::TraceExplainer;
use super::explanation::{Explanation, Rule};
use super::source_text::get_span_text;
use crate::base::source::Span;
use crate::event_loop::{GuestEvent, PromiseId, Termination};
use crate::runtime::{Primitive, Queue};
use crate::trace::Event;

/// A call whose callback did not run.
#[derive(Clone, Copy, Debug)]
pub(super) struct UnexecutedCallback {
    pub(super) primitive: Primitive,
    pub(super) span: Span,
    pub(super) cause: UnexecutedCause,
    /// `None` if the callback never joined a queue.
    pub(super) job_index: Option<usize>,
    /// The record of the call.
    pub(super) record_index: usize,
}

/// Why a callback did not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum UnexecutedCause {
    /// The call at this span cancelled it.
    Cleared(Span),
    /// The call at this span unreferenced it, and the loop ended.
    Unreferenced(Span),
    QueuedDuringExit,
    /// An exit, a crash or the step limit came first.
    RunEndedFirst,
    /// Its promise, created at this span, did not settle.
    PromiseUnsettled(Span),
    /// Its promise settled the other way.
    HandlerSkipped,
    EventNotEmitted,
}

impl TraceExplainer<'_> {
    /// Returns the calls of the program whose callbacks did not run, in source order.
    pub(super) fn list_unexecuted_callbacks(&self) -> Vec<UnexecutedCallback> {
        let mut callbacks = self.list_unexecuted_reactions();
        callbacks.extend(self.list_unstarted_jobs());
        callbacks.retain(|callback| {
            !callback.span.is_none() && !matches!(callback.primitive, Primitive::Reaction | Primitive::Adopt)
        });
        callbacks.sort_by_key(|callback| (callback.span, callback.record_index));
        callbacks
    }

    fn has_finished(&self) -> bool {
        matches!(self.trace.termination, Termination::Finished { .. })
    }

    /// Returns the reactions whose promise did not settle, or settled the other way.
    fn list_unexecuted_reactions(&self) -> Vec<UnexecutedCallback> {
        let mut callbacks = Vec::new();
        let mut waits_by_promise = FxHashMap::<PromiseId, Vec<UnexecutedCallback>>::default();
        let mut creation_spans = FxHashMap::default();
        for (record_index, record) in self.trace.records.iter().enumerate() {
            match record.event {
                Event::Guest(GuestEvent::Create { promise, span }) => {
                    creation_spans.entry(promise).or_insert(span);
                }
                Event::Guest(GuestEvent::Wait {
                    promise,
                    primitive,
                    span,
                }) => {
                    let cause = if self.has_finished() {
                        UnexecutedCause::PromiseUnsettled(creation_spans.get(&promise).copied().unwrap_or(Span::NONE))
                    } else {
                        UnexecutedCause::RunEndedFirst
                    };
                    let callback = UnexecutedCallback {
                        primitive,
                        span,
                        cause,
                        job_index: None,
                        record_index,
                    };
                    waits_by_promise.entry(promise).or_default().push(callback);
                }
                Event::Guest(GuestEvent::Settle { promise, .. }) => {
                    waits_by_promise.remove(&promise);
                }
                Event::Guest(GuestEvent::PassOn) => {
                    let job_index = self.trace.find_running_job(record_index);
                    callbacks.extend(
                        job_index.and_then(|job| self.create_unexecuted_callback(job, UnexecutedCause::HandlerSkipped)),
                    );
                }
                _ => {}
            }
        }
        callbacks.extend(waits_by_promise.into_values().flatten());
        callbacks
    }

    /// Returns the jobs that joined a queue and did not start.
    fn list_unstarted_jobs(&self) -> Vec<UnexecutedCallback> {
        let mut unref_spans = FxHashMap::default();
        for record in &self.trace.records {
            if let Event::Reference {
                id,
                referenced: false,
                span,
            } = record.event
            {
                unref_spans.insert(id, span);
            }
        }

        let mut callbacks = Vec::new();
        for (job_index, job) in self
            .trace
            .jobs
            .iter()
            .enumerate()
            .filter(|(_, job)| job.start_record.is_none())
        {
            let cancel_event = job
                .cancel_record
                .map(|record_index| &self.trace.records[record_index].event);
            let cause = match (cancel_event, unref_spans.get(&job.id)) {
                (Some(Event::Clear { span, .. }), _) => UnexecutedCause::Cleared(*span),
                // The timer was restarted as another job.
                (Some(_), _) => continue,
                _ if job.queue == Queue::Listeners => UnexecutedCause::EventNotEmitted,
                _ if !self.has_finished() => UnexecutedCause::RunEndedFirst,
                (None, Some(span)) => UnexecutedCause::Unreferenced(*span),
                (None, None) => UnexecutedCause::QueuedDuringExit,
            };
            callbacks.extend(self.create_unexecuted_callback(job_index, cause));
        }
        callbacks
    }

    fn create_unexecuted_callback(&self, job_index: usize, cause: UnexecutedCause) -> Option<UnexecutedCallback> {
        let job = self.job(job_index);
        Some(UnexecutedCallback {
            primitive: job.primitive?,
            span: job.span,
            cause,
            job_index: Some(job_index),
            record_index: self.index.get_call_record(self.trace, job_index),
        })
    }

    /// Explains why `callback` did not run, citing both its call and what stopped it.
    pub(super) fn explain_unexecuted_callback(&self, callback: UnexecutedCallback) -> Explanation {
        let is_await = callback.primitive == Primitive::Await;
        let primitive_name = self.program.primitive_name(callback.primitive);
        let name = match callback.job_index {
            Some(job_index) => self.describe_job(job_index),
            None => format!("the `{primitive_name}`{}", self.format_location_suffix(callback.span)),
        };
        let summary = match callback.cause {
            UnexecutedCause::PromiseUnsettled(_) if is_await => {
                "This `await` waits for a promise that never settles".into()
            }
            _ if is_await => "The code after this `await` never runs".into(),
            _ => format!("The callback of this `{primitive_name}` never runs"),
        };
        let create = |rule: Rule, reason: String| {
            let mut explanation = Explanation::new(rule, &summary, reason);
            explanation.add_label(callback.span, if is_await { "waits here" } else { "scheduled here" });
            explanation
        };

        let mut explanation;
        match callback.cause {
            UnexecutedCause::Cleared(span) => {
                explanation = create(
                    Rule::Cleared,
                    format!(
                        "{name} is cleared{} before it can run.",
                        self.format_location_suffix(span)
                    ),
                );
                explanation.add_label(span, "cleared here");
            }
            UnexecutedCause::Unreferenced(span) => {
                let origin = if span == callback.span {
                    String::new()
                } else {
                    format!(" after the `unref`{}", self.format_location_suffix(span))
                };
                let reason = format!(
                    "{name} does not keep Node alive{origin}. Nothing else does either, so the process exits before it can run."
                );
                explanation = create(Rule::Unreferenced, reason);
                explanation.add_label(span, "from here on it does not keep Node alive");
            }
            UnexecutedCause::QueuedDuringExit => {
                let reason = format!(
                    "{name} is queued when the process is already exiting, and by then only microtasks still run."
                );
                explanation = create(Rule::QueuedDuringExit, reason);
            }
            UnexecutedCause::PromiseUnsettled(span) => {
                explanation = create(
                    Rule::PromiseUnsettled,
                    format!("{name} waits for a promise that is still pending when the run ends."),
                );
                if !self.add_missed_event(&mut explanation, callback) {
                    explanation.add_label(span, "this promise is still pending at the end");
                }
                if let Some(function) = self.describe_suspended_function(callback) {
                    explanation.add_step(format!("So {function} does not finish."));
                }
                if !self.is_browser() {
                    explanation.add_step("A pending promise does not keep Node alive.");
                }
            }
            UnexecutedCause::HandlerSkipped if callback.primitive == Primitive::Catch => {
                explanation = create(
                    Rule::HandlerSkipped,
                    format!("{name} is skipped, because its promise is fulfilled."),
                );
            }
            UnexecutedCause::HandlerSkipped => {
                // A `then` is also skipped if its argument is not a function.
                let is_rejected = callback
                    .job_index
                    .is_some_and(|job_index| self.details(job_index).is_rejected);
                let reason = if is_rejected {
                    format!("{name} is skipped, because its promise is rejected and it has no handler for that.")
                } else {
                    format!(
                        "{name} is skipped: it has no function for the way that its promise settled, so the result is passed on."
                    )
                };
                explanation = create(Rule::HandlerSkipped, reason);
            }
            UnexecutedCause::EventNotEmitted => {
                explanation = create(
                    Rule::EventNotEmitted,
                    format!("{name} waits for an event that is not emitted after it is added."),
                );
            }
            UnexecutedCause::RunEndedFirst => {
                let termination = self.explain_termination();
                explanation = create(
                    Rule::RunEndedFirst,
                    format!("{name} is still waiting when the run stops. {}", termination.reason),
                );
                explanation.steps = termination.steps;
                if let Some((span, label)) = termination.labels.into_iter().next() {
                    explanation.add_label(span, label);
                }
            }
        }
        explanation
    }

    /// Returns the name of the function or module that is suspended at `callback`, if that is an `await`.
    pub(super) fn describe_suspended_function(&self, callback: UnexecutedCallback) -> Option<String> {
        if get_span_text(callback.span, self.sources) != "await" {
            return None;
        }
        Some(match self.index.iter_stack(callback.record_index).next() {
            None if self.program.is_module => "the module's top level".into(),
            None => return None,
            Some(frame) if frame.name.is_empty() => {
                format!("the async function on {}", self.describe_location(frame.span))
            }
            Some(frame) => format!("`{}`", frame.name),
        })
    }

    /// Returns the spans of the calls whose callbacks ran.
    pub(super) fn collect_executed_spans(&self) -> FxHashSet<Span> {
        let skipped_jobs: FxHashSet<usize> = (self.trace.records.iter().enumerate())
            .filter(|(_, record)| record.event == Event::Guest(GuestEvent::PassOn))
            .filter_map(|(record_index, _)| self.trace.find_running_job(record_index))
            .collect();
        (self.trace.execution_order.iter())
            .filter(|job_index| !skipped_jobs.contains(job_index))
            .map(|job_index| self.job(*job_index))
            .filter(|job| !matches!(job.primitive, Some(Primitive::Adopt | Primitive::Reaction)))
            .map(|job| job.span)
            .collect()
    }
}

impl Analysis {
    /// Returns the calls that are reached but whose callbacks run in no order, each with an order that shows it.
    pub(super) fn list_never_executed_callbacks(&self) -> Vec<(usize, UnexecutedCallback)> {
        let is_fully_traced = self.is_fully_traced();
        let mut callbacks = Vec::new();
        let mut excluded_spans = FxHashSet::default();
        for order_index in self.get_traced_orders() {
            let explainer = self.explainer(order_index);
            excluded_spans.extend(explainer.collect_executed_spans());
            for callback in explainer.list_unexecuted_callbacks() {
                // Without every order, only these causes are unlikely to depend on the schedule.
                let is_independent = self.prediction.complete
                    && !explainer.trace.is_truncated
                    && matches!(
                        callback.cause,
                        UnexecutedCause::PromiseUnsettled(_) | UnexecutedCause::QueuedDuringExit
                    );
                if is_fully_traced || is_independent {
                    callbacks.push((order_index, callback));
                }
            }
        }
        callbacks.retain(|(_, callback)| excluded_spans.insert(callback.span));
        callbacks
    }

    /// Returns a sentence for each async function of the first order that is still waiting when the run ends.
    pub(crate) fn describe_unfinished_functions(&self) -> Vec<String> {
        if !self.sources.iter().any(|source| source.text.contains("await")) {
            return Vec::new();
        }
        let Some(indexed_trace) = self.find_short_baseline_trace() else {
            return Vec::new();
        };
        let explainer = indexed_trace.explainer(&self.program, &self.sources);
        let mut sentences = Vec::new();
        for callback in explainer.list_unexecuted_callbacks() {
            if matches!(callback.cause, UnexecutedCause::PromiseUnsettled(_))
                && let Some(function) = explainer.describe_suspended_function(callback)
            {
                let location = explainer.describe_location(callback.span);
                let order_prefix = if self.prediction.orders.len() > 1 {
                    "in order 1, "
                } else {
                    ""
                };
                sentences.push(format!(
                    "{order_prefix}{function} is still waiting at the `await` on {location} when the run ends."
                ));
            }
        }
        sentences.dedup();
        sentences
    }
}
