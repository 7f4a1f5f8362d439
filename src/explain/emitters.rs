//! Reasons that involve an event emitter: a listener that came too late, and an `error` event with no listener.

use super::explainer::TraceExplainer;
use super::explanation::{Explanation, Rule};
use super::source_text::FileTokens;
use super::unexecuted::{UnexecutedCallback, UnexecutedCause};
use crate::base::source::Span;
use crate::event_loop::GuestEvent;
use crate::runtime::Primitive;
use crate::trace::Event;

/// A listener whose event is not emitted after it is added.
pub(super) struct UncalledListener<'a> {
    event_name: &'a str,
    span: Span,
    /// The last call that emitted the event on the same emitter before the listener was added.
    earlier_emit_span: Option<Span>,
}

impl<'a> TraceExplainer<'a> {
    /// Returns the listener that record `record_index` adds, if its event is not emitted afterwards.
    pub(super) fn find_uncalled_listener(&self, record_index: usize) -> Option<UncalledListener<'a>> {
        let records = &self.trace.records;
        let Event::Guest(GuestEvent::Subscribe { emitter, event, span }) = &records[record_index].event else {
            return None;
        };
        let get_emit_span = |record: &crate::trace::Record| match &record.event {
            Event::Guest(GuestEvent::Emit {
                emitter: source,
                event: name,
                span,
                ..
            }) if source == emitter && name == event => Some(*span),
            _ => None,
        };
        if self.trace.is_truncated || records[record_index..].iter().find_map(get_emit_span).is_some() {
            return None;
        }
        Some(UncalledListener {
            event_name: event,
            span: *span,
            earlier_emit_span: records[..record_index].iter().rev().find_map(get_emit_span),
        })
    }

    /// Explains why `listener` is not called. The summary is left empty.
    pub(super) fn explain_uncalled_listener(&self, listener: &UncalledListener) -> Explanation {
        let event_name = listener.event_name;
        let location = self.describe_location(listener.span);
        let label = format!("listens for `{event_name}` from here on");
        if let Some(emit_span) = listener.earlier_emit_span {
            let reason = format!(
                "`{event_name}` is emitted{} before {location} starts to listen for it, and an emitter does not remember past events.",
                self.format_location_suffix(emit_span)
            );
            let mut explanation = Explanation::new(Rule::EmittedBeforeListener, "", reason);
            explanation.add_label(listener.span, label);
            explanation.add_label(emit_span, format!("emits `{event_name}` earlier"));
            return explanation;
        }

        let reason = format!("{location} listens for `{event_name}`, which is not emitted before the run ends.");
        let mut explanation = Explanation::new(Rule::EventNotEmitted, "", reason);
        let signal_timer = self.list_unexecuted_callbacks().into_iter().find(|callback| {
            matches!(callback.cause, UnexecutedCause::Unreferenced(_))
                && super::source_text::get_callee_text(callback.span, self.sources) == "AbortSignal.timeout"
        });
        if let Some(timer) = signal_timer.filter(|_| event_name == "abort") {
            let timer_explanation = self.explain_unexecuted_callback(timer);
            explanation.rule = Rule::Unreferenced;
            explanation.reason = format!("{} {}", timer_explanation.reason, explanation.reason);
            explanation.add_label(timer.span, "its timer does not keep Node alive");
        }
        explanation.add_label(listener.span, label);
        explanation
    }

    /// Makes `explanation` lead with a missed event, if the `await` of `callback` waits for one that its own operand
    /// listens for. Returns whether it does.
    pub(super) fn add_missed_event(&self, explanation: &mut Explanation, callback: UnexecutedCallback) -> bool {
        let (Some(source), Some(job_index)) = (
            callback.span.find_source(self.sources),
            self.trace.find_running_job(callback.record_index),
        ) else {
            return false;
        };
        let listeners: Vec<UncalledListener> = (self.get_start_record(job_index)..callback.record_index)
            .filter_map(|record_index| self.find_uncalled_listener(record_index))
            .collect();
        if listeners.is_empty() || callback.primitive != Primitive::Await {
            return false;
        }

        let tokens = FileTokens::new(callback.span.file, source);
        let Some(operand) = tokens
            .find_token(callback.span)
            .map(|index| tokens.find_statement_rest(index))
        else {
            return false;
        };
        let operand_listeners = listeners.iter().filter(|listener| {
            tokens
                .find_token(listener.span)
                .is_some_and(|index| operand.contains(&index))
        });
        // `events.once` also listens for `error`.
        let Some(listener) = operand_listeners
            .min_by_key(|listener| (listener.earlier_emit_span.is_none(), listener.event_name == "error"))
        else {
            return false;
        };
        let cause = self.explain_uncalled_listener(listener);
        let consequence = std::mem::replace(&mut explanation.reason, cause.reason);
        explanation.rule = cause.rule;
        explanation.steps.insert(0, consequence);
        for (span, label) in cause.labels {
            explanation.add_label(span, label);
        }
        true
    }

    /// Explains the uncaught error at `uncaught_record`, if job `job_index` caused it by emitting `error` with no
    /// listener. The summary is left empty.
    pub(super) fn explain_unhandled_error_event(
        &self,
        job_index: usize,
        uncaught_record: usize,
    ) -> Option<Explanation> {
        let is_unwinding = |event: &Event| matches!(event, Event::End | Event::Guest(GuestEvent::Leave));
        let last_action = self.trace.records[..uncaught_record]
            .iter()
            .rfind(|record| !is_unwinding(&record.event))?;
        let Event::Guest(GuestEvent::Emit {
            event,
            listener_count: 0,
            span,
            ..
        }) = &last_action.event
        else {
            return None;
        };
        if &**event != "error" {
            return None;
        }
        let reason = format!(
            "`error` is emitted{} while its emitter has no `error` listener, so `emit` throws the error.",
            self.format_location_suffix(*span)
        );
        let mut explanation = Explanation::new(Rule::ErrorEventWithoutListener, "", reason);
        explanation.add_label(*span, "emits `error`, with no listener yet");

        for callback in self.list_unexecuted_callbacks() {
            if callback.cause == UnexecutedCause::RunEndedFirst
                && let Some(waiting_job) = callback.job_index
                && let Some(listener_span) = self.find_error_listener_call(callback)
            {
                let decision = self.decide_while_waiting(job_index, waiting_job);
                explanation.add_step(format!(
                    "The `error` listener on {} comes too late: {} would add it, and has not run yet. {}",
                    self.describe_location(listener_span),
                    self.describe_job(waiting_job),
                    self.describe_decision(&decision, &Default::default())
                ));
                explanation.add_label(listener_span, "not reached in time");
                break;
            }
        }
        Some(explanation)
    }

    /// Returns a call such as `on('error', …)` in the code that `callback` would have run.
    fn find_error_listener_call(&self, callback: UnexecutedCallback) -> Option<Span> {
        let tokens = FileTokens::new(callback.span.file, callback.span.find_source(self.sources)?);
        let method_index = callback.find_skipped_tokens(&tokens)?.find(|index| {
            ["on", "once", "addListener"].contains(&tokens.get_text(*index))
                && tokens.get_literal_text(index + 2) == Some("error")
        })?;
        Some(tokens.get_span(method_index))
    }
}

impl UnexecutedCallback {
    /// Returns the range of `tokens` that the callback would have run, if its call is in that file.
    pub(super) fn find_skipped_tokens(&self, tokens: &FileTokens) -> Option<std::ops::Range<usize>> {
        let index = tokens.find_token(self.span)?;
        Some(if self.primitive == Primitive::Await {
            tokens.find_block_rest(index)
        } else {
            tokens.find_callback_range(index)
        })
    }
}
