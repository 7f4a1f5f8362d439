//! An open document, and one version of it with its analysis.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use tokio::sync::watch;
use tower_lsp::lsp_types::TextDocumentItem;

use super::text::DocumentText;
use super::worker::{AnalysisInput, Worker};
use crate::base::Language;
use crate::dsl::syntax::Directives;
use crate::ide::{DocumentAnalysis, NameIndex, Report};
use crate::runtime::Profile;
use crate::runtime_inference::resolve_runtime;

/// A document that the client has open.
pub(super) struct Document {
    pub(super) text: Arc<DocumentText>,
    pub(super) version_number: i32,
    pub(super) language: Language,
    /// Whether the user turned hints on or off for this JavaScript file.
    pub(super) enabled_override: Option<bool>,
    /// `None` for a JavaScript file that is not analysed.
    pub(super) analysis: Option<ActiveAnalysis>,
}

/// The latest snapshot of a document, and the worker that analyses it.
pub(super) struct ActiveAnalysis {
    pub(super) snapshot: Arc<Snapshot>,
    pub(super) worker: Worker,
}

/// One immutable version of a document, with the state of its analysis.
pub(super) struct Snapshot {
    pub(super) text: Arc<DocumentText>,
    pub(super) version_number: i32,
    pub(super) language: Language,
    pub(super) profile: Profile,
    pub(super) input: Arc<AnalysisInput>,
    pub(super) status: watch::Sender<AnalysisStatus>,
    /// Whether the client was given hints before the analysis had ended.
    pub(super) needs_hint_refresh: AtomicBool,
    name_index: OnceLock<Option<NameIndex>>,
}

/// The state of a snapshot's analysis. It changes from `Running` once, and to `Cancelled` at any time.
#[derive(Clone)]
pub(super) enum AnalysisStatus {
    Running,
    /// A newer snapshot has replaced this one.
    Cancelled,
    Completed(Arc<Report>),
    /// The worker process ended, and would end again on a retry. `report` comes from the text alone.
    Failed {
        report: Arc<Report>,
        reason: String,
    },
}

impl AnalysisStatus {
    /// Returns the report, if the analysis has ended with one.
    pub(super) fn get_report(&self) -> Option<Arc<Report>> {
        match self {
            AnalysisStatus::Completed(report) | AnalysisStatus::Failed { report, .. } => Some(report.clone()),
            AnalysisStatus::Running | AnalysisStatus::Cancelled => None,
        }
    }
}

impl Document {
    /// Creates the document for `item`, with no analysis yet.
    pub(super) fn from_item(item: TextDocumentItem) -> Document {
        let path = match item.uri.to_file_path() {
            Ok(path) if item.uri.scheme() == "file" && path.to_str().is_some() => Some(path),
            _ => None,
        };
        let display_path = path.as_deref().unwrap_or(Path::new(item.uri.path()));
        let file_name = display_path.file_name().unwrap_or("untitled".as_ref());
        let language = resolve_language(&item.language_id, Path::new(file_name));
        let text = DocumentText::new(file_name.to_string_lossy().into(), path.clone(), item.text);
        Document {
            text: Arc::new(text),
            version_number: item.version,
            language,
            enabled_override: None,
            analysis: None,
        }
    }

    /// Returns a snapshot of the current text, if it is to be analysed. `@runtime` overrides `default_runtime`.
    pub(super) fn create_snapshot(&self, default_runtime: Profile) -> Option<Snapshot> {
        let source = &self.text.source;
        let (directives, has_directive) = Directives::parse_leniently(&source.text);
        if self.language != Language::Loop && !self.enabled_override.unwrap_or(has_directive) {
            return None;
        }
        let profile = resolve_runtime(None, &directives, source, self.language, default_runtime).profile;
        let input = AnalysisInput {
            name: source.name.clone(),
            path: source.path.clone(),
            text: source.text.clone(),
            extension: self.language.extension().into(),
            runtime: profile.name.into(),
        };
        Some(Snapshot {
            text: self.text.clone(),
            version_number: self.version_number,
            language: self.language,
            profile,
            input: Arc::new(input),
            status: watch::Sender::new(AnalysisStatus::Running),
            needs_hint_refresh: AtomicBool::new(false),
            name_index: OnceLock::new(),
        })
    }
}

/// Only the extension of `file_name` tells `.mjs` from `.js`, but `language_id` may be the user's explicit choice.
fn resolve_language(language_id: &str, file_name: &Path) -> Language {
    let client_language = Language::from_name(language_id.trim_end_matches("react"));
    match (client_language, Language::from_path(file_name)) {
        (Some(Language::Loop), _) => Language::Loop,
        (Some(client_language), None | Some(Language::Loop)) => client_language,
        (_, extension_language) => extension_language.unwrap_or_default(),
    }
}

impl Snapshot {
    /// Returns the bindings of the text, or `None` if it has a syntax error. They are computed on first use.
    pub(super) fn get_name_index(&self) -> Option<&NameIndex> {
        self.name_index
            .get_or_init(|| NameIndex::from_source(&self.text.source))
            .as_ref()
    }

    /// Analyses the text without running it. `truncation_reason` tells the user why there is no more.
    pub(super) fn analyze_text(&self, truncation_reason: Option<&str>) -> DocumentAnalysis {
        DocumentAnalysis::from_text(self.text.source.clone(), self.input.to_options(), truncation_reason)
    }
}
