//! Errors and warnings about a program, and their rendering for a terminal.

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};
use serde::{Deserialize, Serialize};

use super::source::{Source, Span};
use super::{DiagnosticCode, DiagnosticKind};

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    /// The program cannot be run, or does not do what it declares.
    Error,
    /// The program runs, but probably not as intended.
    Warning,
    /// An explanation rather than a problem.
    Note,
}

/// A change to the source that resolves a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    /// What the change does, as an imperative phrase.
    pub title: String,
    /// Each span to replace, with its replacement text.
    pub edits: Vec<(Span, String)>,
}

/// An error, warning or explanation at a position in a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Diagnostic {
    /// Identifies the problem for programs. Unlike `message`, it is stable across releases.
    pub code: DiagnosticCode,
    /// How serious the problem is.
    pub severity: Severity,
    /// Describes the problem for people.
    pub message: String,
    /// The position of the problem.
    pub span: Span,
    /// A short phrase that is drawn under `span`.
    pub label: String,
    /// Other relevant spans, each with its label.
    pub related: Vec<(Span, String)>,
    /// Advice on what to change.
    pub help: Option<String>,
    /// An edit that resolves the problem.
    pub fix: Option<Fix>,
}

impl Diagnostic {
    pub(crate) fn new(code: DiagnosticCode, severity: Severity, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            code,
            severity,
            message: message.into(),
            span,
            label: "here".into(),
            related: Vec::new(),
            help: None,
            fix: None,
        }
    }

    pub(crate) fn error(code: DiagnosticCode, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, Severity::Error, span, message)
    }

    pub(crate) fn warning(code: DiagnosticCode, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, Severity::Warning, span, message)
    }

    pub(crate) fn with_label(mut self, label: impl Into<String>) -> Diagnostic {
        self.label = label.into();
        self
    }

    pub(crate) fn with_related(mut self, span: Span, label: impl Into<String>) -> Diagnostic {
        self.related.push((span, label.into()));
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Diagnostic {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn with_fix(mut self, title: impl Into<String>, edits: Vec<(Span, String)>) -> Diagnostic {
        self.fix = Some(Fix {
            title: title.into(),
            edits,
        });
        self
    }

    /// Returns the class of the problem.
    pub fn kind(&self) -> DiagnosticKind {
        self.code.kind()
    }

    /// Formats the position, the message and the help as one line. `sources` is indexed by [`Span::file`].
    pub fn format_summary(&self, sources: &[Source]) -> String {
        let mut summary = match self.span.find_source(sources) {
            Some(source) => format!(
                "{}:{}: {}",
                source.name,
                source.line_number(self.span.start),
                self.message
            ),
            None => self.message.clone(),
        };
        if let Some(help) = &self.help {
            summary.push(' ');
            summary.push_str(help);
        }
        summary
    }

    /// Draws the diagnostic on its source lines, with ANSI colours. `sources` is indexed by [`Span::file`].
    pub fn render(&self, sources: &[Source]) -> String {
        let (severity_name, severity_color) = match self.severity {
            Severity::Error => ("error", Color::Red),
            Severity::Warning => ("warning", Color::Yellow),
            Severity::Note => ("why", Color::Cyan),
        };
        let locate_span = |span: Span| Some((span.find_source(sources)?.name.clone(), span.range()));
        let main_file_name = sources.first().map(|source| source.name.clone()).unwrap_or_default();
        let location = locate_span(self.span).unwrap_or((main_file_name, 0..0));
        let mut report = Report::build(ReportKind::Custom(severity_name, severity_color), location)
            .with_config(Config::default().with_index_type(IndexType::Byte))
            .with_message(&self.message);

        let mut labels = vec![(self.span, &self.label, severity_color)];
        labels.extend(self.related.iter().map(|(span, label)| (*span, label, Color::Blue)));
        labels.sort_by_key(|(span, ..)| *span);
        for (span, label, color) in labels {
            if let Some(location) = locate_span(span) {
                report.add_label(Label::new(location).with_message(label).with_color(color));
            }
        }
        if let Some(help) = self.help.as_ref().or(self.fix.as_ref().map(|fix| &fix.title)) {
            report.set_help(help);
        }

        let texts = sources.iter().map(|source| (source.name.clone(), source.text.clone()));
        let mut rendered_bytes = Vec::new();
        match report.finish().write(ariadne::sources(texts), &mut rendered_bytes) {
            Ok(()) => String::from_utf8_lossy(&rendered_bytes).into_owned(),
            Err(_) => format!("{severity_name}: {}\n", self.message),
        }
    }
}
