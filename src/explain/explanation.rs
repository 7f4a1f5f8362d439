//! An explanation as data.

use serde::Serialize;

use crate::base::DiagnosticCode;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::Span;

/// The kind of fact that an explanation rests on. The serialized names are documented in `docs/why.md`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Rule {
    // The order of two lines.
    ProgramOrder,
    ExecutorRunsAtOnce,
    AsyncFunctionStartsAtOnce,
    EmitCallsListeners,
    ImportRunsFirst,
    RunToCompletion,
    TicksBeforeMicrotasks,
    MicrotasksBeforeNewTicks,
    ModuleIsMicrotask,
    DrainBeforeTask,
    DeferredDrain,
    ChainLength,
    QueueOrder,
    Delays,
    DueTimes,
    TimerNotDue,
    TimerAlreadyDue,
    PhaseOrder,
    NextTurn,
    PoolJobPending,
    PoolCompletionOrder,
    CloseOrder,
    BrowserChoice,
    ProcessEvent,

    // A line that does not print.
    Cleared,
    Unreferenced,
    QueuedDuringExit,
    RunEndedFirst,
    PromiseUnsettled,
    HandlerSkipped,
    AwaitThrows,
    AlreadyResolved,
    EventNotEmitted,
    EmittedBeforeListener,
    SharedLoopVariable,
    BeyondSlack,
    CallNotReached,

    // The end of a run.
    LoopEmpty,
    Exit,
    UncaughtException,
    ErrorEventWithoutListener,
    UnhandledRejection,
    StepLimit,
    Aborted,

    /// The trace shows what happened, but no rule that is known to be the cause.
    #[default]
    Observed,
}

/// A claim about a run, with its reason and the source that it cites.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Explanation {
    pub(crate) rule: Rule,
    /// The claim, without a full stop.
    pub(crate) summary: String,
    /// The deciding fact.
    pub(crate) reason: String,
    /// The details, from the first cause to the result.
    pub(crate) steps: Vec<String>,
    /// The cited spans, each with what it does. The first is the primary one.
    pub(crate) labels: Vec<(Span, String)>,
    /// The numbers that `reason` cites, under their names in JSON.
    pub(crate) values: Vec<(&'static str, i64)>,
}

impl Explanation {
    pub(crate) fn new(rule: Rule, summary: impl Into<String>, reason: impl Into<String>) -> Explanation {
        Explanation {
            rule,
            summary: summary.into(),
            reason: super::text::capitalize_sentence(&reason.into()),
            ..Explanation::default()
        }
    }

    /// Cites `span` with `label`, unless it has no position or is already cited.
    pub(super) fn add_label(&mut self, span: Span, label: impl Into<String>) {
        if !span.is_none() && self.labels.iter().all(|(cited_span, _)| *cited_span != span) {
            self.labels.push((span, label.into()));
        }
    }

    pub(super) fn add_step(&mut self, sentence: impl AsRef<str>) {
        self.steps.push(super::text::capitalize_sentence(sentence.as_ref()));
    }

    /// Returns the summary and the labels, to be drawn on the source.
    pub(crate) fn to_diagnostic(&self, code: DiagnosticCode, severity: Severity) -> Diagnostic {
        let (span, label) = self.labels.first().cloned().unwrap_or_default();
        Diagnostic {
            label,
            related: self.labels.iter().skip(1).cloned().collect(),
            ..Diagnostic::new(code, severity, span, &self.summary)
        }
    }

    /// Returns the reason and the steps as one paragraph.
    pub(crate) fn to_paragraph(&self) -> String {
        let mut paragraph = self.reason.clone();
        for step in &self.steps {
            paragraph.push(' ');
            paragraph.push_str(step);
        }
        paragraph
    }
}
