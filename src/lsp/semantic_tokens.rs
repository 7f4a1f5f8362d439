//! Highlights in the protocol's encoding of semantic tokens.

use tower_lsp::lsp_types::*;

use super::text::DocumentText;
use crate::ide::{HighlightKind, find_highlights};

/// The token type of each kind. A token refers to its type by its index here.
const TOKEN_TYPES: [(HighlightKind, SemanticTokenType); 9] = [
    (HighlightKind::Keyword, SemanticTokenType::KEYWORD),
    // Editors give `type` a colour of its own, which few give to `event`.
    (HighlightKind::Primitive, SemanticTokenType::TYPE),
    (HighlightKind::Function, SemanticTokenType::FUNCTION),
    (HighlightKind::Variable, SemanticTokenType::VARIABLE),
    (HighlightKind::Property, SemanticTokenType::PROPERTY),
    (HighlightKind::String, SemanticTokenType::STRING),
    (HighlightKind::Number, SemanticTokenType::NUMBER),
    (HighlightKind::Operator, SemanticTokenType::OPERATOR),
    (HighlightKind::Comment, SemanticTokenType::COMMENT),
];

/// Returns the capability that declares the legend and `textDocument/semanticTokens/full`.
pub(super) fn create_capability() -> SemanticTokensServerCapabilities {
    let token_types = TOKEN_TYPES.into_iter().map(|(_, token_type)| token_type).collect();
    SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types,
            token_modifiers: Vec::new(),
        },
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..SemanticTokensOptions::default()
    }
    .into()
}

/// Returns the tokens of the `.loop` document `text`, each positioned relative to the one before.
pub(super) fn encode_tokens(text: &DocumentText) -> SemanticTokens {
    let mut data = Vec::new();
    let mut previous_start = Position::default();
    for (span, kind) in find_highlights(&text.source.text) {
        let Range { start, end } = text.span_to_range(span);
        let line_start = if start.line == previous_start.line {
            previous_start.character
        } else {
            0
        };
        let type_index = TOKEN_TYPES.iter().position(|(listed_kind, _)| *listed_kind == kind);
        data.push(SemanticToken {
            delta_line: start.line - previous_start.line,
            delta_start: start.character - line_start,
            length: end.character - start.character,
            token_type: type_index.expect("every kind has a token type") as u32,
            token_modifiers_bitset: 0,
        });
        previous_start = start;
    }
    SemanticTokens { result_id: None, data }
}
