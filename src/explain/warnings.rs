//! The warnings of `check` and of the editor.

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Analysis;
use super::explanation::{Explanation, Rule};
use super::race::Race;
use super::text::quote_output;
use super::unexecuted::UnexecutedCause;
use crate::base::DiagnosticCode;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::Span;
use crate::event_loop::{DelayCause, GuestEvent, TURNS_PER_MS, Termination, Warning};
use crate::predict::Order;
use crate::runtime::Primitive;
use crate::trace::Event;

/// The maximum number of warnings of one kind.
const MAX_WARNING_COUNT: usize = 50;

impl Analysis {
    /// Returns warnings of races, non-termination, crashes, unhandled rejections and callbacks that never run, followed
    /// by the prediction's own warnings.
    pub(crate) fn collect_warnings(&self) -> Vec<Diagnostic> {
        let mut warnings: Vec<Diagnostic> = self.races().iter().map(create_race_warning).collect();
        let orders = &self.prediction.orders;
        let non_terminating_order = orders.iter().position(Order::exceeds_step_limit);
        let crashing_order = orders.iter().position(|order| order.fatal_message().is_some());
        for order_index in non_terminating_order.into_iter().chain(crashing_order) {
            warnings.push(convert_to_warning(&self.explain_termination(order_index)));
        }
        warnings.extend(self.list_nonfatal_rejection_warnings());

        // A `catch` that is not needed and a listener that is not called are no mistakes.
        let callbacks = self
            .list_never_executed_callbacks()
            .into_iter()
            .filter(|(_, callback)| {
                callback.primitive != Primitive::Catch && callback.cause != UnexecutedCause::EventNotEmitted
            });
        for (order_index, callback) in callbacks.take(MAX_WARNING_COUNT) {
            warnings.push(convert_to_warning(
                &self.explainer(order_index).explain_unexecuted_callback(callback),
            ));
        }
        warnings.extend(self.prediction.warnings.iter().map(create_warning_diagnostic));
        warnings
    }

    /// Returns a warning for each unhandled rejection that does not end the first order.
    fn list_nonfatal_rejection_warnings(&self) -> Vec<Diagnostic> {
        let explainer = self.explainer(0);
        let fatal_promise = match &explainer.trace.termination {
            Termination::Crashed { error, .. } => error.rejection,
            _ => None,
        };
        let mut rejection_spans = FxHashMap::default();
        let mut reported_spans = FxHashSet::default();
        let mut warnings = Vec::new();
        for record in &explainer.trace.records {
            match record.event {
                Event::Guest(GuestEvent::Settle {
                    promise,
                    fulfilled: false,
                    span,
                }) => {
                    rejection_spans.insert(promise, span);
                }
                Event::Unhandled { promise }
                    if Some(promise) != fatal_promise && warnings.len() < MAX_WARNING_COUNT =>
                {
                    let span = rejection_spans.get(&promise).copied().unwrap_or(Span::NONE);
                    if reported_spans.insert(span) {
                        warnings.push(convert_to_warning(
                            &explainer.explain_unhandled_rejection(promise, span),
                        ));
                    }
                }
                _ => {}
            }
        }
        warnings
    }
}

fn convert_to_warning(explanation: &Explanation) -> Diagnostic {
    let code = match explanation.rule {
        Rule::StepLimit => DiagnosticCode::StepLimit,
        Rule::UncaughtException | Rule::ErrorEventWithoutListener => DiagnosticCode::UncaughtException,
        Rule::UnhandledRejection => DiagnosticCode::UnhandledRejection,
        _ => DiagnosticCode::UnexecutedCallback,
    };
    explanation
        .to_diagnostic(code, Severity::Warning)
        .with_help(explanation.to_paragraph())
}

fn create_race_warning(race: &Race) -> Diagnostic {
    let print_spans = [&race.lines.0, &race.lines.1]
        .into_iter()
        .flatten()
        .map(|line| line.span);
    let span = [race.spans.0]
        .into_iter()
        .chain(print_spans)
        .find(|span| !span.is_none())
        .unwrap_or(Span::NONE);
    let mut warning = Diagnostic::warning(
        DiagnosticCode::Race,
        span,
        format!("A race: {}. {}", race.format_title(), race.cause),
    );
    if !race.spans.1.is_none() && race.spans.1 != span {
        warning = warning.with_related(race.spans.1, "the other side of the race");
    }
    warning.with_label("this races").with_help(&race.advice)
}

/// Returns `warning` as a note, with its span if it has one.
pub(crate) fn create_warning_diagnostic(warning: &Warning) -> Diagnostic {
    match warning {
        Warning::MissingFile { path, span } => {
            let message = format!(
                "There is no file {}, and a read that fails takes fewer turns.",
                quote_output(path)
            );
            let help = format!(
                "To supply a stand-in, add a line such as `// @file {} 1KB`.",
                path.escape_debug()
            );
            Diagnostic::new(DiagnosticCode::MissingFile, Severity::Note, *span, message).with_help(help)
        }
        Warning::Estimate(cause) => {
            let message = if *cause == DelayCause::Compute {
                "This rests on an estimate of how long the program's own work takes on Node.".into()
            } else {
                format!("This rests on an estimate: 1 ms for each {TURNS_PER_MS} turns that do not sleep.")
            };
            Diagnostic::new(DiagnosticCode::EstimatedDuration, Severity::Note, Span::NONE, message)
        }
        Warning::Guest(diagnostic) => (**diagnostic).clone(),
    }
}
