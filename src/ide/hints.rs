//! Inlay hints: the phase and queue of each scheduling call, and the output position of each printing call.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::analysis::{DocumentAnalysis, RunAnalysis};
use crate::base::source::Span;
use crate::explain::{CallSite, OutputPosition};
use crate::runtime::{Phase, Primitive, Profile};

/// What a hint reports. Hints at one offset are displayed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum HintKind {
    /// A position in the output.
    Order,
    /// A phase and a queue.
    Phase,
    /// That the analysis is incomplete.
    Truncation,
}

/// A label that the editor displays at a byte offset of the document.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hint {
    pub(crate) offset: u32,
    pub(crate) kind: HintKind,
    pub(crate) label: String,
}

/// A hint about the call at `span`, before the end of that call has been located.
struct CallLabel {
    span: Span,
    kind: HintKind,
    text: String,
}

impl DocumentAnalysis {
    /// Returns all hints in source order.
    pub(super) fn collect_hints(&self) -> Vec<Hint> {
        let call_index = self.create_call_index();
        let is_exhaustive = self.run.as_ref().is_some_and(|run| run.is_exhaustive);

        let mut labels = Vec::new();
        for call in self.list_scheduling_calls(&call_index) {
            if self.find_site(call.span).is_none() {
                let suffix = if is_exhaustive { " · never reached" } else { "" };
                let text = format_destination(call.primitive, &self.profile) + suffix;
                labels.push(CallLabel {
                    span: call.span,
                    kind: HintKind::Phase,
                    text,
                });
            }
        }
        if let Some(run) = &self.run {
            labels.extend(self.label_reached_calls(run));
        }

        let mut hints: Vec<Hint> = labels
            .into_iter()
            .map(|label| Hint {
                offset: call_index.find_hint_offset(label.span),
                kind: label.kind,
                label: label.text,
            })
            .collect();
        if let Some(reason) = &self.truncation_reason {
            let first_line = self.source.text.lines().next().unwrap_or_default();
            hints.push(Hint {
                offset: first_line.len() as u32,
                kind: HintKind::Truncation,
                label: format!("analysis cut short: {reason}"),
            });
        }
        hints.sort_by_key(|hint| (hint.offset, hint.kind));
        hints
    }

    /// Labels the calls that `run` reached. Later calls come first, so an inner call's hint precedes its parent's.
    fn label_reached_calls(&self, run: &RunAnalysis) -> Vec<CallLabel> {
        let mut labels = Vec::new();
        for (&span, site) in &run.sites {
            if is_in_document(span) && !is_implicit(site.primitive) {
                labels.push(CallLabel {
                    span,
                    kind: HintKind::Phase,
                    text: self.format_site(site),
                });
            }
        }
        for (&span, position) in &run.positions {
            if is_in_document(span) {
                labels.push(CallLabel {
                    span,
                    kind: HintKind::Order,
                    text: format_position(position),
                });
            }
        }
        labels.sort_unstable_by_key(|label| Reverse(label.span));
        labels
    }

    fn format_site(&self, site: &CallSite) -> String {
        if site.phases.is_empty() {
            let suffix = if site.never_runs { " · never runs" } else { "" };
            return format_destination(site.primitive, &self.profile) + suffix;
        }
        let phase_names: Vec<&str> = site.phases.iter().map(|phase| phase.name()).collect();
        let mut label = format!("{} · {}", phase_names.join("/"), site.queue.name());
        if site.run_count > 1 {
            let lower_bound_suffix = if self.truncation_reason.is_some() { "+" } else { "" };
            label += &format!(" ×{}{lower_bound_suffix}", site.run_count);
        }
        label
    }
}

/// Whether `span` is in the document itself, not in an imported file or the runtime.
pub(super) fn is_in_document(span: Span) -> bool {
    span.file == 0 && !span.is_none()
}

/// Whether `primitive` is a job that the language adds, with no call in the source.
pub(super) fn is_implicit(primitive: Primitive) -> bool {
    matches!(primitive, Primitive::Adopt | Primitive::Reaction)
}

/// Returns the phase that runs the callback of `primitive` in every program, if there is one.
pub(super) fn get_fixed_phase(primitive: Primitive, profile: &Profile) -> Option<Phase> {
    match primitive.info().phase? {
        Phase::Timers if profile.is_browser() => Some(Phase::Task),
        phase => Some(phase),
    }
}

/// Formats the phase and queue of `primitive`, as far as they are known without a run.
pub(super) fn format_destination(primitive: Primitive, profile: &Profile) -> String {
    let queue_name = primitive.info().queue.name();
    match get_fixed_phase(primitive, profile) {
        Some(phase) => format!("{} · {queue_name}", phase.name()),
        None => queue_name.to_owned(),
    }
}

/// Formats `position` as `#3`, as `#2–3` in a race, as `#3?` if some orders omit it, or as `#3 ×4` for four lines.
pub(super) fn format_position(position: &OutputPosition) -> String {
    let (earliest, latest) = position.first_line_range;
    let mut label = if earliest == latest {
        format!("#{earliest}")
    } else {
        format!("#{earliest}–{latest}")
    };
    if !position.is_certain {
        label.push('?');
    }
    if position.line_count > 1 {
        label += &format!(" ×{}", position.line_count);
    }
    label
}
