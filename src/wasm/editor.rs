//! The requests of the code editor. Every offset counts bytes.

use serde::Deserialize;
use serde_json::{Value, json};

use super::document::{Document, DocumentCache};
use super::error::{RequestError, RequestResult};
use crate::base::Language;
use crate::ide::{DocumentAnalysis, list_completions};
use crate::paste::{PasteOptions, extract_program};
use crate::quiz::Puzzle;

#[derive(Deserialize)]
#[serde(tag = "method", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum EditorRequest {
    /// Lists the diagnostics and hints.
    Report,
    Hover {
        offset: usize,
    },
    Complete {
        offset: usize,
    },
    /// Extracts the program from pasted text.
    ExtractProgram {
        detects_language: bool,
    },
    /// Returns the title, and the text without the directives that reveal its orders.
    CreateListing,
}

#[derive(Default)]
pub(super) struct EditorService {
    analysis_cache: DocumentCache<DocumentAnalysis>,
}

impl EditorService {
    pub(super) fn handle_request(&mut self, document: Document, request: EditorRequest) -> RequestResult {
        let source = document.to_source()?;
        let options = document.to_options()?;
        let analyse_document =
            |_: &Document| Ok::<_, RequestError>(DocumentAnalysis::from_run(source.clone(), options));
        Ok(match request {
            EditorRequest::Report => {
                let analysis = self.analysis_cache.get_or_compute(document, analyse_document)?;
                json!(analysis.create_report())
            }
            EditorRequest::Hover { offset } => {
                let analysis = self.analysis_cache.get_or_compute(document, analyse_document)?;
                json!(analysis.create_hover(source.text.floor_char_boundary(offset)))
            }
            EditorRequest::Complete { offset } => {
                let offset = source.text.floor_char_boundary(offset);
                let profile = options.runtime.unwrap_or_default();
                json!(list_completions(&source.text, offset, options.language, &profile))
            }
            EditorRequest::ExtractProgram { detects_language } => {
                let language = if detects_language { None } else { Some(options.language) };
                extract_pasted_program(&document.text, language)
            }
            EditorRequest::CreateListing => {
                let puzzle = Puzzle::new(document.load_program()?);
                json!({ "title": puzzle.title, "text": puzzle.create_listing(false).text })
            }
        })
    }
}

/// Returns the program in `text`, or null if it has none or several.
fn extract_pasted_program(text: &str, language: Option<Language>) -> Value {
    let options = PasteOptions {
        language,
        ..PasteOptions::default()
    };
    match extract_program(text, options) {
        Ok(extraction) => json!({
            "text": extraction.text,
            "language": extraction.language.extension(),
            "changes": extraction.describe_changes(),
        }),
        Err(_) => Value::Null,
    }
}
