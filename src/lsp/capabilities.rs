//! The capabilities of the client, and those that the server declares in response.

use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use super::code_actions::FIX_ALL_KIND;
use super::semantic_tokens;

/// Hides or shows everything that reveals the order.
pub(super) const TOGGLE_HINTS_COMMAND: &str = "loopdsl.server.toggleHints";
/// Starts or stops the analysis of one JavaScript document.
pub(super) const TOGGLE_FILE_COMMAND: &str = "loopdsl.server.toggleFile";
/// Applies a quick fix, for a client that takes only commands as code actions.
pub(super) const APPLY_FIX_COMMAND: &str = "loopdsl.server.applyFix";

/// The `textDocument/` requests that are answered only for `.loop` documents.
const LOOP_ONLY_METHODS: &[&str] = &[
    "definition",
    "references",
    "documentHighlight",
    "rename",
    "documentSymbol",
    "foldingRange",
    "formatting",
];

/// The client capabilities that affect the server's responses.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ClientFeatures {
    pub(super) supports_snippets: bool,
    pub(super) supports_hint_refresh: bool,
    /// Whether a code action may carry its own edit.
    pub(super) supports_code_action_literals: bool,
    pub(super) supports_preferred_code_actions: bool,
    /// Whether the server may send `workspace/applyEdit`.
    pub(super) supports_apply_edit: bool,
    pub(super) supports_hierarchical_symbols: bool,
    /// Whether a diagnostic may point at related locations.
    pub(super) supports_related_information: bool,
    /// Whether Markdown is the first of its formats for a hover.
    pub(super) prefers_markdown_hover: bool,
    /// Whether it also sends JavaScript documents, for which it has its own formatter and outline.
    shares_javascript: bool,
}

impl ClientFeatures {
    pub(super) fn from_params(params: &InitializeParams) -> ClientFeatures {
        let capabilities = json!(params.capabilities);
        let is_enabled = |pointer| capabilities.pointer(pointer) == Some(&Value::Bool(true));
        let options = params.initialization_options.as_ref().unwrap_or(&Value::Null);
        ClientFeatures {
            supports_snippets: is_enabled("/textDocument/completion/completionItem/snippetSupport"),
            supports_hint_refresh: is_enabled("/workspace/inlayHint/refreshSupport"),
            supports_code_action_literals: capabilities["textDocument"]["codeAction"]["codeActionLiteralSupport"]
                .is_object(),
            supports_preferred_code_actions: is_enabled("/textDocument/codeAction/isPreferredSupport"),
            supports_apply_edit: is_enabled("/workspace/applyEdit"),
            supports_hierarchical_symbols: is_enabled("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            supports_related_information: is_enabled("/textDocument/publishDiagnostics/relatedInformation"),
            prefers_markdown_hover: capabilities["textDocument"]["hover"]["contentFormat"][0] == "markdown",
            shares_javascript: options["sharesJavaScript"] == true,
        }
    }

    /// Returns the capabilities that the server declares for all of the client's documents.
    pub(super) fn create_server_capabilities(self) -> ServerCapabilities {
        // The protocol allows a list of kinds only for a client that takes literals.
        let code_action_capability = if self.supports_code_action_literals {
            let code_action_kinds = Some(vec![CodeActionKind::QUICKFIX, FIX_ALL_KIND]);
            CodeActionOptions {
                code_action_kinds,
                ..CodeActionOptions::default()
            }
            .into()
        } else {
            true.into()
        };
        let common_capabilities = ServerCapabilities {
            text_document_sync: Some(TextDocumentSyncKind::INCREMENTAL.into()),
            hover_provider: Some(true.into()),
            inlay_hint_provider: Some(OneOf::Left(true)),
            code_action_provider: Some(code_action_capability),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(vec!["@".into()]),
                ..CompletionOptions::default()
            }),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: [TOGGLE_HINTS_COMMAND, TOGGLE_FILE_COMMAND, APPLY_FIX_COMMAND]
                    .map(String::from)
                    .into(),
                ..ExecuteCommandOptions::default()
            }),
            ..ServerCapabilities::default()
        };
        if self.shares_javascript {
            return common_capabilities;
        }
        ServerCapabilities {
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            document_highlight_provider: Some(OneOf::Left(true)),
            rename_provider: Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: WorkDoneProgressOptions::default(),
            })),
            document_symbol_provider: Some(OneOf::Left(true)),
            folding_range_provider: Some(true.into()),
            document_formatting_provider: Some(OneOf::Left(true)),
            semantic_tokens_provider: Some(semantic_tokens::create_capability()),
            ..common_capabilities
        }
    }

    /// Returns, for `.loop` documents only, the capabilities that [`Self::create_server_capabilities`] omitted.
    pub(super) fn create_registrations(self) -> Vec<Registration> {
        if !self.shares_javascript {
            return Vec::new();
        }
        let create_registration = |method: &&str| Registration {
            id: method.to_string(),
            method: format!("textDocument/{method}"),
            register_options: Some(json!({ "documentSelector": [{ "language": "loop" }], "prepareProvider": true })),
        };
        LOOP_ONLY_METHODS.iter().map(create_registration).collect()
    }
}
