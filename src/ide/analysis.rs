//! The analysis of one version of a document, within a budget that an editor can wait for.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::calls::{CallIndex, SchedulingCall};
use super::hints::Hint;
use crate::base::DiagnosticCode;
use crate::base::Language;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Source, Span};
use crate::event_loop::InputKind;
use crate::explain::{self, CallSite, OutputPosition};
use crate::javascript::CallRole;
use crate::predict::{Budget, predict};
use crate::program::{Options, Program};
use crate::runtime::Profile;

/// The input of hints, hovers and diagnostics for one version of a document.
pub(crate) struct DocumentAnalysis {
    pub(super) source: Source,
    pub(super) language: Language,
    pub(super) profile: Profile,
    /// `None` if the program has errors, or was not run to completion.
    pub(super) run: Option<RunAnalysis>,
    /// Why the analysis is incomplete, as a clause that can follow a colon.
    pub(super) truncation_reason: Option<String>,
    errors: Vec<Diagnostic>,
}

/// The results of running the program.
pub(super) struct RunAnalysis {
    pub(super) explanation: explain::Analysis,
    /// The scheduling calls that were reached, by the span of their keyword or callee.
    pub(super) sites: FxHashMap<Span, CallSite>,
    /// The output positions of the printing calls that were reached.
    pub(super) positions: FxHashMap<Span, OutputPosition>,
    /// Whether a call that is in no trace is unreachable.
    pub(super) is_exhaustive: bool,
}

/// The diagnostics and hints of a document. Every span is in the document itself.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Report {
    /// The errors that prevent the program from running.
    pub(crate) errors: Vec<Diagnostic>,
    /// The diagnostics that come from running it, which may reveal its order.
    pub(crate) run_diagnostics: Vec<Diagnostic>,
    pub(crate) hints: Vec<Hint>,
}

impl DocumentAnalysis {
    /// Loads `source` and predicts its orders.
    ///
    /// The JavaScript engine may never return, so a server calls this in a child process.
    pub(crate) fn from_run(source: Source, options: Options) -> DocumentAnalysis {
        let mut analysis = DocumentAnalysis::from_text(source.clone(), options, None);
        let program = match Program::load(source, options) {
            Ok(program) => program,
            Err(errors) => {
                analysis.errors = move_into_document(errors, &[]);
                return analysis;
            }
        };
        analysis.profile = program.profile;

        let prediction = match predict(&program, Budget::QUICK) {
            Ok(prediction) => prediction,
            Err(error) => {
                analysis.errors = move_into_document(vec![*error], &program.sources());
                analysis.truncation_reason = Some("the run was stopped at an error".into());
                return analysis;
            }
        };

        let explanation = explain::Analysis::new(program, prediction, Budget::QUICK.run);
        analysis.truncation_reason = find_truncation_reason(&explanation).map(String::from);
        analysis.run = Some(RunAnalysis {
            sites: explanation.find_call_sites(),
            positions: explanation.find_output_positions(),
            is_exhaustive: explanation.is_fully_traced(),
            explanation,
        });
        analysis
    }

    /// Analyses `source` without running it. With a `truncation_reason`, the analysis reports that it is incomplete.
    pub(crate) fn from_text(source: Source, options: Options, truncation_reason: Option<&str>) -> DocumentAnalysis {
        DocumentAnalysis {
            source,
            language: options.language,
            profile: options.runtime.unwrap_or_default(),
            run: None,
            truncation_reason: truncation_reason.map(convert_to_clause),
            errors: Vec::new(),
        }
    }

    /// Returns the diagnostics and hints.
    pub(crate) fn create_report(&self) -> Report {
        Report {
            errors: self.errors.clone(),
            run_diagnostics: self.collect_run_diagnostics(),
            hints: self.collect_hints(),
        }
    }

    /// Returns the loaded program, if it was run.
    pub(super) fn get_program(&self) -> Option<&Program> {
        Some(&self.run.as_ref()?.explanation.program)
    }

    /// Returns the run's information on the scheduling call at `span`, if the call was reached.
    pub(super) fn find_site(&self, span: Span) -> Option<&CallSite> {
        self.run.as_ref()?.sites.get(&span)
    }

    pub(super) fn create_call_index(&self) -> CallIndex<'_> {
        let tree = self.get_program().and_then(Program::tree);
        CallIndex::new(&self.source.text, self.language, tree)
    }

    /// Returns the scheduling calls in the text, whether or not they are reached.
    pub(super) fn list_scheduling_calls(&self, call_index: &CallIndex) -> Vec<SchedulingCall> {
        let Some(compiled) = self.get_program().and_then(Program::javascript) else {
            return call_index.find_scheduling_calls();
        };
        let mut calls = Vec::new();
        for site in compiled.call_sites() {
            if let CallRole::Schedules(primitive) = site.role
                && site.span.file == 0
            {
                calls.push(SchedulingCall {
                    primitive,
                    span: site.span,
                });
            }
        }
        calls
    }

    fn collect_run_diagnostics(&self) -> Vec<Diagnostic> {
        if let Some(RunAnalysis { explanation, .. }) = &self.run {
            let mut diagnostics = explanation.collect_warnings();
            // The editor's budget is small, so only a complete prediction is compared with `@expect`.
            if explanation.prediction.complete {
                diagnostics.extend(explain::check_expectations(
                    &explanation.program,
                    &explanation.prediction,
                ));
            }
            return move_into_document(diagnostics, &explanation.sources);
        }
        match &self.truncation_reason {
            Some(reason) if self.errors.is_empty() => {
                let message = format!("The analysis was cut short: {reason}.");
                vec![Diagnostic::warning(
                    DiagnosticCode::AnalysisIncomplete,
                    Span::NONE,
                    message,
                )]
            }
            _ => Vec::new(),
        }
    }
}

fn find_truncation_reason(explanation: &explain::Analysis) -> Option<&'static str> {
    let prediction = &explanation.prediction;
    if prediction.orders.iter().any(|order| order.exceeds_step_limit()) {
        Some("the program may never end")
    } else if prediction.is_cut_short {
        Some("there are too many schedules to try")
    } else if let Some(input) = prediction.sampled_inputs.first() {
        Some(match input.kind {
            InputKind::Random => "only some values of `Math.random` were tried",
            InputKind::Date => "only some dates were tried",
            InputKind::Speed => "only some machine speeds were tried",
        })
    } else if explanation.trace(0).is_truncated {
        Some("the run is too long to follow")
    } else {
        None
    }
}

/// Returns `sentence` with a lower-case first letter and no full stop.
fn convert_to_clause(sentence: &str) -> String {
    let mut characters = sentence.trim_end_matches('.').chars();
    let Some(first_character) = characters.next() else {
        return String::new();
    };
    first_character.to_lowercase().chain(characters).collect()
}

/// Replaces each span in an imported file with text, because an editor draws only on the document.
fn move_into_document(mut diagnostics: Vec<Diagnostic>, sources: &[Source]) -> Vec<Diagnostic> {
    for diagnostic in &mut diagnostics {
        inline_imported_span(&mut diagnostic.span, &mut diagnostic.message, sources);
        for (span, label) in &mut diagnostic.related {
            inline_imported_span(span, label, sources);
        }
        diagnostic
            .fix
            .take_if(|fix| fix.edits.iter().any(|(span, _)| span.file != 0));
    }
    diagnostics
}

/// If `span` is in an imported file, prefixes `message` with that file and line, and clears `span`.
fn inline_imported_span(span: &mut Span, message: &mut String, sources: &[Source]) {
    if span.file == 0 {
        return;
    }
    *message = match sources.get(span.file as usize) {
        Some(source) => format!("In {}, line {}: {message}", source.name, source.line_number(span.start)),
        None => format!("In an imported file: {message}"),
    };
    *span = Span::NONE;
}
