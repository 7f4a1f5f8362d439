//! The code actions of a document: a quick fix for each diagnostic that has one, and fix-all.

use tower_lsp::lsp_types::*;

use super::convert;
use super::document::Snapshot;
use super::state::ServerState;
use crate::base::Language;
use crate::ide;

/// The kind that editors request for "Fix All" and for fixes on save.
pub(super) const FIX_ALL_KIND: CodeActionKind = CodeActionKind::new("source.fixAll.loopdsl");

/// Returns the actions that `params` asks for, or `None` if the document is not analysed.
pub(super) async fn list_code_actions(state: &ServerState, params: CodeActionParams) -> Option<CodeActionResponse> {
    let uri = &params.text_document.uri;
    let features = state.get_client_features();
    let only = params.context.only.as_deref();
    let mut actions = Vec::new();

    if only.is_none_or(|kinds| includes_kind(kinds, &CodeActionKind::QUICKFIX)) {
        let (snapshot, report) = state.wait_for_report(uri).await?;
        let requested_span = snapshot.text.range_to_span(params.range);
        for diagnostic in state.get_settings().filter_diagnostics(&report) {
            if diagnostic.span.start <= requested_span.end && requested_span.start <= diagnostic.span.end {
                actions.extend(convert::to_code_action(&snapshot, uri, diagnostic, features));
            }
        }
        // Beside a single fix, fix-all is worth offering only if it does more.
        if !actions.is_empty() && features.supports_code_action_literals {
            actions.extend(create_fix_all(&snapshot, uri, CodeActionKind::QUICKFIX, 2));
        }
    }
    if only.is_some_and(|kinds| includes_kind(kinds, &FIX_ALL_KIND)) && features.supports_code_action_literals {
        actions.extend(create_fix_all(&*state.get_snapshot(uri)?, uri, FIX_ALL_KIND, 1));
    }
    Some(actions)
}

/// Whether `kind` is one of `requested_kinds` or below one. Kinds form a hierarchy, whose root is the empty kind.
fn includes_kind(requested_kinds: &[CodeActionKind], kind: &CodeActionKind) -> bool {
    requested_kinds.iter().any(|requested| {
        let suffix = kind.as_str().strip_prefix(requested.as_str());
        *requested == CodeActionKind::EMPTY || suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('.'))
    })
}

/// Returns an action of `kind` that applies all fixes of `snapshot`, if there are at least `min_fix_count`.
fn create_fix_all(
    snapshot: &Snapshot,
    uri: &Url,
    kind: CodeActionKind,
    min_fix_count: usize,
) -> Option<CodeActionOrCommand> {
    if snapshot.language != Language::Loop {
        return None;
    }
    let fixed = ide::apply_all_fixes(&snapshot.text.source.text);
    if fixed.fix_count < min_fix_count {
        return None;
    }
    Some(CodeActionOrCommand::CodeAction(CodeAction {
        title: "Apply all fixes".into(),
        kind: Some(kind),
        edit: Some(WorkspaceEdit::new(
            [(uri.clone(), snapshot.text.compute_edits(&fixed.text))].into(),
        )),
        ..CodeAction::default()
    }))
}
