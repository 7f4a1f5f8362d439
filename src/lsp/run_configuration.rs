//! The `loopdsl/runConfiguration` request: what a client passes to the command line to run a document as the server
//! analyses it.

use std::path::PathBuf;

use serde::Serialize;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{DidOpenTextDocumentParams, Range};

use super::document::Document;
use super::protocol::Backend;
use crate::dsl::syntax::Directives;
use crate::paste::{PasteOptions, extract_program};
use crate::runtime_inference::resolve_runtime;

pub(super) const METHOD: &str = "loopdsl/runConfiguration";

/// The response to the request.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RunConfiguration {
    /// The value for `--lang`. For plain text, it is detected as for pasted text.
    language: &'static str,
    /// The value for `--runtime`.
    runtime: &'static str,
    /// The value for `--path`, which decides the module type. `None` for a document that is not a file.
    path: Option<PathBuf>,
    /// The value of each valid `@runtime` directive. Empty if `runtime` comes from the settings.
    runtime_ranges: Vec<Range>,
}

impl Backend {
    /// Answers for the text in `params`, so the document need not be open and no later edit affects the result.
    pub(super) async fn get_run_configuration(&self, params: DidOpenTextDocumentParams) -> Result<RunConfiguration> {
        let is_plain_text = params.text_document.language_id == "plaintext";
        let mut document = Document::from_item(params.text_document);
        if is_plain_text && let Ok(extraction) = extract_program(&document.text.raw, PasteOptions::default()) {
            document.language = extraction.language;
        }
        let source = &document.text.source;
        let (directives, _) = Directives::parse_leniently(&source.text);
        Ok(RunConfiguration {
            language: document.language.extension(),
            runtime: resolve_runtime(
                None,
                &directives,
                source,
                document.language,
                self.state.get_settings().runtime,
            )
            .profile
            .name,
            path: source.path.clone(),
            runtime_ranges: directives
                .runtime_spans
                .iter()
                .map(|span| document.text.span_to_range(*span))
                .collect(),
        })
    }
}
