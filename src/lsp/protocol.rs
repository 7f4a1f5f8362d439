//! One handler for each message of the protocol.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::capabilities::{APPLY_FIX_COMMAND, ClientFeatures, TOGGLE_FILE_COMMAND, TOGGLE_HINTS_COMMAND};
use super::convert::{self, FixArgument};
use super::document::Document;
use super::state::ServerState;
use super::{client_process, code_actions, semantic_tokens};
use crate::dsl::syntax;
use crate::ide::{self, RenameError};

/// The receiver of tower-lsp's calls.
pub(super) struct Backend {
    pub(super) state: Arc<ServerState>,
}

impl Backend {
    /// Returns the declaration of the name at `cursor`, then its uses. A returned list is never empty.
    fn find_occurrences(&self, cursor: &TextDocumentPositionParams) -> Option<Vec<Location>> {
        let uri = &cursor.text_document.uri;
        let snapshot = self.state.get_loop_snapshot(uri)?;
        let offset = snapshot.text.position_to_offset(cursor.position);
        let spans = snapshot.get_name_index()?.find_occurrences(offset);
        if spans.is_empty() {
            return None;
        }
        Some(
            spans
                .iter()
                .map(|span| convert::to_location(&snapshot.text, uri, *span))
                .collect(),
        )
    }

    /// Hides the order if `argument` is true, shows it if it is false, and otherwise toggles it.
    async fn toggle_hints(&self, argument: &Value) -> Value {
        let is_hidden = argument.as_bool().unwrap_or(!self.state.get_settings().is_order_hidden);
        let changes = json!({ "hidden": is_hidden });
        self.state.update_settings(&changes).await;
        changes
    }

    /// Starts or stops the analysis of the document whose URI is the first of `arguments`.
    ///
    /// A second, boolean argument says which, and also applies to a document that is about to be opened.
    fn toggle_file(&self, arguments: &[Value]) -> Result<Value> {
        let uri = arguments.first().and_then(|uri| Url::deserialize(uri).ok());
        let uri = uri.ok_or_else(|| Error::invalid_params("The argument is a document's URI"))?;
        let is_enabled = arguments.get(1).and_then(Value::as_bool);
        if let Some(is_enabled) = is_enabled
            && !self.state.lock_documents().contains_key(&uri)
        {
            self.state.lock_pending_overrides().insert(uri.clone(), is_enabled);
        }
        self.state.update_document(&uri, |document| {
            document.enabled_override = Some(is_enabled.unwrap_or(document.analysis.is_none()));
        });
        Ok(json!({ "active": self.state.get_snapshot(&uri).is_some() }))
    }

    /// Asks the client to apply the edit in `argument`, unless the document has changed since it was computed.
    async fn apply_fix(&self, argument: &Value) -> Result<Value> {
        let FixArgument { document, edit } =
            FixArgument::deserialize(argument).map_err(|error| Error::invalid_params(error.to_string()))?;
        let snapshot = self.state.get_snapshot(&document.uri);
        if snapshot.is_none_or(|snapshot| snapshot.version_number != document.version) {
            return Err(Error::content_modified());
        }
        self.state.client.apply_edit(edit).await?;
        Ok(Value::Null)
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let features = *self
            .state
            .client_features
            .get_or_init(|| ClientFeatures::from_params(&params));
        if let Some(process_id) = params.process_id {
            let state = self.state.clone();
            tokio::spawn(async move {
                if client_process::wait_for_exit(process_id).await.is_ok() {
                    state.client_exited.notify_one();
                }
            });
        }
        self.state
            .update_settings(&params.initialization_options.unwrap_or_default())
            .await;
        Ok(InitializeResult {
            capabilities: features.create_server_capabilities(),
            server_info: Some(ServerInfo {
                name: "loopdsl".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        let registrations = self.state.get_client_features().create_registrations();
        if !registrations.is_empty() {
            let client = self.state.client.clone();
            tokio::spawn(async move { client.register_capability(registrations).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.state.is_shut_down.store(true, Ordering::Relaxed);
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.state.update_settings(&params.settings).await;
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let uri = params.text_document.uri.clone();
        let mut document = Document::from_item(params.text_document);
        document.enabled_override = self.state.lock_pending_overrides().remove(&uri);
        self.state.lock_documents().insert(uri.clone(), document);
        self.state.restart_analysis(&uri);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.state.update_document(&params.text_document.uri, |document| {
            document.version_number = params.text_document.version;
            for change in params.content_changes {
                document.text = Arc::new(document.text.apply_change(change));
            }
        });
    }

    /// Analyses again each other document that may import or read the saved file.
    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        let saved_uri = &params.text_document.uri;
        let file_name = match self.state.lock_documents().get(saved_uri) {
            Some(document) => document.text.source.name.clone(),
            None => return,
        };
        let file_stem = file_name.split('.').next().unwrap_or_default();
        let mut dependent_uris = self
            .state
            .find_analyzed_documents(|document| document.text.raw.contains(file_stem));
        dependent_uris.retain(|uri| uri != saved_uri);

        for uri in &dependent_uris {
            self.state.restart_analysis(uri);
        }
        if !dependent_uris.is_empty() {
            self.state.refresh_hints();
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let closed_document = self.state.lock_documents().remove(&params.text_document.uri);
        if closed_document.is_some_and(|document| document.analysis.is_some()) {
            self.state.publish_diagnostics(&params.text_document.uri).await;
        }
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let argument = params.arguments.first().unwrap_or(&Value::Null);
        let result = match params.command.as_str() {
            TOGGLE_HINTS_COMMAND => self.toggle_hints(argument).await,
            TOGGLE_FILE_COMMAND => self.toggle_file(&params.arguments)?,
            APPLY_FIX_COMMAND => self.apply_fix(argument).await?,
            _ => return Err(Error::invalid_params("There is no such command")),
        };
        Ok(Some(result))
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let Some((snapshot, report)) = self.state.wait_for_report(&params.text_document.uri).await else {
            return Ok(None);
        };
        let settings = self.state.get_settings();
        let requested_span = snapshot.text.range_to_span(params.range);
        let hints = report
            .hints
            .iter()
            .filter(|hint| settings.is_hint_visible(hint.kind) && requested_span.contains_cursor(hint.offset as usize))
            .map(|hint| convert::to_inlay_hint(&snapshot.text, hint));
        Ok(Some(hints.collect()))
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams {
            text_document,
            position,
        } = params.text_document_position_params;
        let Some(snapshot) = self.state.get_snapshot(&text_document.uri) else {
            return Ok(None);
        };
        let offset = snapshot.text.position_to_offset(position);
        let hover = self.state.request_hover(&text_document.uri, &snapshot, offset).await;
        Ok(hover.map(|hover| convert::to_hover(&snapshot.text, hover, self.state.get_client_features())))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        Ok(code_actions::list_code_actions(&self.state, params).await)
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        let snapshot = self.state.get_loop_snapshot(&params.text_document.uri);
        Ok(snapshot.map(|snapshot| semantic_tokens::encode_tokens(&snapshot.text).into()))
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let TextDocumentPositionParams {
            text_document,
            position,
        } = params.text_document_position;
        let Some(snapshot) = self.state.get_snapshot(&text_document.uri) else {
            return Ok(None);
        };
        let offset = snapshot.text.position_to_offset(position);
        let features = self.state.get_client_features();
        let items = ide::list_completions(&snapshot.text.source.text, offset, snapshot.language, &snapshot.profile)
            .into_iter()
            .map(|completion| convert::to_completion_item(completion, features));
        Ok(Some(CompletionResponse::Array(items.collect())))
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let occurrences = self.find_occurrences(&params.text_document_position_params);
        Ok(occurrences.map(|locations| locations[0].clone().into()))
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let Some(mut locations) = self.find_occurrences(&params.text_document_position) else {
            return Ok(None);
        };
        if !params.context.include_declaration {
            locations.remove(0);
        }
        Ok(Some(locations))
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        let Some(locations) = self.find_occurrences(&params.text_document_position_params) else {
            return Ok(None);
        };
        let highlights = locations.iter().map(|location| DocumentHighlight {
            range: location.range,
            kind: None,
        });
        Ok(Some(highlights.collect()))
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        let locations = self.find_occurrences(&params).unwrap_or_default();
        let range_at_cursor = locations
            .iter()
            .map(|location| location.range)
            .find(|range| (range.start..=range.end).contains(&params.position));
        Ok(range_at_cursor.map(PrepareRenameResponse::Range))
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let TextDocumentPositionParams {
            text_document,
            position,
        } = params.text_document_position;
        let Some(snapshot) = self.state.get_loop_snapshot(&text_document.uri) else {
            return Ok(None);
        };
        let offset = snapshot.text.position_to_offset(position);
        let spans = snapshot
            .get_name_index()
            .ok_or(RenameError::SyntaxError)
            .and_then(|name_index| name_index.find_rename_spans(offset, &params.new_name))
            .map_err(|error| Error::invalid_params(error.to_string()))?;
        let edits = spans.into_iter().map(|span| (span, params.new_name.clone()));
        Ok(Some(convert::to_workspace_edit(
            &snapshot.text,
            &text_document.uri,
            edits,
        )))
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        let uri = &params.text_document.uri;
        let Some(snapshot) = self.state.get_loop_snapshot(uri) else {
            return Ok(None);
        };
        let Some(symbols) = ide::find_symbols(&snapshot.text.source) else {
            return Ok(None);
        };
        let response = if self.state.get_client_features().supports_hierarchical_symbols {
            let nested_symbols = symbols
                .iter()
                .map(|symbol| convert::to_document_symbol(&snapshot.text, symbol));
            DocumentSymbolResponse::Nested(nested_symbols.collect())
        } else {
            DocumentSymbolResponse::Flat(convert::flatten_symbols(&snapshot.text, uri, &symbols, None))
        };
        Ok(Some(response))
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        let Some(snapshot) = self.state.get_loop_snapshot(&params.text_document.uri) else {
            return Ok(None);
        };
        let ranges = ide::find_folding_ranges(&snapshot.text.source);
        Ok(Some(ranges.into_iter().map(convert::to_folding_range).collect()))
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        let Some(snapshot) = self.state.get_loop_snapshot(&params.text_document.uri) else {
            return Ok(None);
        };
        let source = &snapshot.text.source;
        match syntax::format_source(source) {
            Ok(formatted_text) => Ok(Some(snapshot.text.compute_edits(&formatted_text))),
            Err(errors) => {
                let line_number = source.line_number(errors[0].span.start);
                // The message quotes none of the document, since an editor renders links in it.
                let message =
                    format!("loopdsl cannot format this file until the error on line {line_number} is fixed.");
                self.state.client.show_message(MessageType::WARNING, message).await;
                Ok(None)
            }
        }
    }
}
