//! Conversion from the plain structs of `ide` to the protocol's types.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp::lsp_types::*;

use super::capabilities::{APPLY_FIX_COMMAND, ClientFeatures};
use super::document::Snapshot;
use super::text::DocumentText;
use crate::base::diagnostic::{self, Severity};
use crate::base::source::Span;
use crate::ide;

/// The argument of [`APPLY_FIX_COMMAND`].
#[derive(Serialize, Deserialize)]
pub(super) struct FixArgument {
    /// The version of the document that `edit` was computed for.
    pub(super) document: VersionedTextDocumentIdentifier,
    pub(super) edit: WorkspaceEdit,
}

pub(super) fn to_location(text: &DocumentText, uri: &Url, span: Span) -> Location {
    Location::new(uri.clone(), text.span_to_range(span))
}

/// Converts `diagnostic`, whose help becomes the second line of the message.
pub(super) fn to_diagnostic(
    text: &DocumentText,
    uri: &Url,
    diagnostic: &diagnostic::Diagnostic,
    features: ClientFeatures,
) -> Diagnostic {
    let severity = match diagnostic.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Note => DiagnosticSeverity::INFORMATION,
    };
    let message = match &diagnostic.help {
        Some(help) => format!("{}\n{help}", diagnostic.message),
        None => diagnostic.message.clone(),
    };
    let mut related_information = None;
    if features.supports_related_information && !diagnostic.related.is_empty() {
        let locations = diagnostic
            .related
            .iter()
            .map(|(span, label)| DiagnosticRelatedInformation {
                location: to_location(text, uri, *span),
                message: label.clone(),
            });
        related_information = Some(locations.collect());
    }
    Diagnostic {
        range: text.span_to_range(diagnostic.span),
        severity: Some(severity),
        source: Some("loopdsl".into()),
        message,
        related_information,
        ..Diagnostic::default()
    }
}

/// Returns the fix of `diagnostic` as a code action literal, or else as a command, if `features` allow either.
pub(super) fn to_code_action(
    snapshot: &Snapshot,
    uri: &Url,
    diagnostic: &diagnostic::Diagnostic,
    features: ClientFeatures,
) -> Option<CodeActionOrCommand> {
    let fix = diagnostic.fix.as_ref()?;
    let edit = to_workspace_edit(&snapshot.text, uri, fix.edits.iter().cloned());
    if features.supports_code_action_literals {
        return Some(CodeActionOrCommand::CodeAction(CodeAction {
            title: fix.title.clone(),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![to_diagnostic(&snapshot.text, uri, diagnostic, features)]),
            edit: Some(edit),
            is_preferred: if features.supports_preferred_code_actions {
                Some(true)
            } else {
                None
            },
            ..CodeAction::default()
        }));
    }
    if !features.supports_apply_edit {
        return None;
    }
    let document = VersionedTextDocumentIdentifier::new(uri.clone(), snapshot.version_number);
    let arguments = vec![json!(FixArgument { document, edit })];
    Some(Command::new(fix.title.clone(), APPLY_FIX_COMMAND.into(), Some(arguments)).into())
}

/// Converts `edits`, each a span and its new text, to an edit of the document at `uri`.
pub(super) fn to_workspace_edit(
    text: &DocumentText,
    uri: &Url,
    edits: impl Iterator<Item = (Span, String)>,
) -> WorkspaceEdit {
    let text_edits = edits.map(|(span, new_text)| text.create_edit(span, new_text)).collect();
    WorkspaceEdit::new([(uri.clone(), text_edits)].into())
}

pub(super) fn to_inlay_hint(text: &DocumentText, hint: &ide::Hint) -> InlayHint {
    let starts_document = hint.offset == 0;
    InlayHint {
        position: text.offset_to_position(hint.offset),
        label: InlayHintLabel::String(hint.label.clone()),
        padding_left: Some(!starts_document),
        padding_right: if starts_document { Some(true) } else { None },
        kind: None,
        text_edits: None,
        tooltip: None,
        data: None,
    }
}

pub(super) fn to_hover(text: &DocumentText, hover: ide::Hover, features: ClientFeatures) -> Hover {
    let range = text.span_to_range(hover.span);
    let content = if features.prefers_markdown_hover {
        MarkupContent {
            kind: MarkupKind::Markdown,
            value: hover.markdown,
        }
    } else {
        MarkupContent {
            kind: MarkupKind::PlainText,
            value: hover.to_plain_text(),
        }
    };
    Hover {
        contents: HoverContents::Markup(content),
        range: Some(range),
    }
}

pub(super) fn to_completion_item(completion: ide::Completion, features: ClientFeatures) -> CompletionItem {
    let kind = match completion.kind {
        ide::CompletionKind::Primitive => CompletionItemKind::EVENT,
        ide::CompletionKind::Keyword => CompletionItemKind::KEYWORD,
        ide::CompletionKind::Function => CompletionItemKind::FUNCTION,
        ide::CompletionKind::Variable => CompletionItemKind::VARIABLE,
        ide::CompletionKind::Property => CompletionItemKind::PROPERTY,
        ide::CompletionKind::Constant => CompletionItemKind::CONSTANT,
    };
    let mut item = CompletionItem {
        label: completion.label,
        kind: Some(kind),
        detail: completion.detail,
        documentation: completion.help.map(|help| Documentation::String(help.into())),
        ..CompletionItem::default()
    };
    if features.supports_snippets && completion.snippet.is_some() {
        item.insert_text_format = Some(InsertTextFormat::SNIPPET);
        item.insert_text = completion.snippet;
    }
    item
}

#[expect(deprecated, reason = "the struct cannot be built without its deprecated field")]
pub(super) fn to_document_symbol(text: &DocumentText, symbol: &ide::Symbol) -> DocumentSymbol {
    DocumentSymbol {
        name: symbol.name.clone(),
        kind: to_symbol_kind(symbol.kind),
        range: text.span_to_range(symbol.span),
        selection_range: text.span_to_range(symbol.name_span),
        children: Some(
            symbol
                .children
                .iter()
                .map(|child| to_document_symbol(text, child))
                .collect(),
        ),
        detail: None,
        tags: None,
        deprecated: None,
    }
}

/// Lists `symbols` and their descendants in source order. `container_name` is the name of their parent.
#[expect(deprecated, reason = "the struct cannot be built without its deprecated field")]
pub(super) fn flatten_symbols(
    text: &DocumentText,
    uri: &Url,
    symbols: &[ide::Symbol],
    container_name: Option<&str>,
) -> Vec<SymbolInformation> {
    let mut flattened = Vec::new();
    for symbol in symbols {
        flattened.push(SymbolInformation {
            name: symbol.name.clone(),
            kind: to_symbol_kind(symbol.kind),
            location: to_location(text, uri, symbol.span),
            container_name: container_name.map(String::from),
            tags: None,
            deprecated: None,
        });
        flattened.extend(flatten_symbols(text, uri, &symbol.children, Some(&symbol.name)));
    }
    flattened
}

fn to_symbol_kind(kind: ide::SymbolKind) -> SymbolKind {
    match kind {
        ide::SymbolKind::Function => SymbolKind::FUNCTION,
        ide::SymbolKind::Variable => SymbolKind::VARIABLE,
        ide::SymbolKind::Callback => SymbolKind::EVENT,
    }
}

pub(super) fn to_folding_range(range: ide::FoldingRange) -> FoldingRange {
    FoldingRange {
        start_line: range.first_line,
        end_line: range.last_line,
        kind: if range.is_comment {
            Some(FoldingRangeKind::Comment)
        } else {
            None
        },
        ..FoldingRange::default()
    }
}
