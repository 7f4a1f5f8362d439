//! The outline of a program: its functions, variables and callbacks.

use crate::base::source::{Source, Span};
use crate::dsl::syntax::tokens::Tokens;
use crate::dsl::syntax::tree::{ExpressionKind, LinkKind, StatementKind};
use crate::dsl::syntax::{self, Node, with_stack};

/// Editors and JSON parsers recurse over symbols, so deeper ones are omitted.
const MAX_SYMBOL_DEPTH: usize = 32;
const MAX_NAME_WORDS: usize = 8;

/// What a symbol declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SymbolKind {
    Function,
    Variable,
    Callback,
}

/// One entry of the outline.
#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    pub(crate) name: String,
    pub(crate) kind: SymbolKind,
    /// The whole declaration or call.
    pub(crate) span: Span,
    /// The declared name, or the text in front of a callback.
    pub(crate) name_span: Span,
    pub(crate) children: Vec<Symbol>,
}

/// Returns the top-level symbols of `source`, or `None` if it has a syntax error.
pub(crate) fn find_symbols(source: &Source) -> Option<Vec<Symbol>> {
    let (tree, _) = syntax::parse_tokens(&Tokens::tokenize(&source.text));
    let mut symbols = Vec::new();
    collect_symbols(&source.text, Node::Block(&tree?.body), 0, &mut symbols);
    Some(symbols)
}

/// Appends the outermost symbols at or below `node` to `symbols`. `depth` counts the symbols around `node`.
fn collect_symbols(text: &str, node: Node, depth: usize, symbols: &mut Vec<Symbol>) {
    let Some(mut symbol) = create_symbol(text, node) else {
        with_stack(|| node.visit_children(&mut |child| collect_symbols(text, child, depth, symbols)));
        return;
    };
    if depth < MAX_SYMBOL_DEPTH {
        node.visit_children(&mut |child| collect_symbols(text, child, depth + 1, &mut symbol.children));
    }
    symbols.push(symbol);
}

/// Returns the symbol that `node` is, without its children.
fn create_symbol(text: &str, node: Node) -> Option<Symbol> {
    let create = |kind, span, name_span: Span| {
        let name_words: Vec<&str> = text[name_span.range()]
            .split_whitespace()
            .take(MAX_NAME_WORDS)
            .collect();
        Some(Symbol {
            name: name_words.join(" "),
            kind,
            span,
            name_span,
            children: Vec::new(),
        })
    };
    match node {
        Node::Statement(statement) => match &statement.kind {
            StatementKind::Function { name, .. } => create(SymbolKind::Function, statement.span, name.span),
            StatementKind::Let { name, .. } => create(SymbolKind::Variable, statement.span, name.span),
            _ => None,
        },
        Node::Expression(expression) => {
            let callback_span = match &expression.kind {
                ExpressionKind::Schedule(schedule) => schedule.callback.span,
                ExpressionKind::NewPromise(function) | ExpressionKind::Thenable(function) => function.span,
                ExpressionKind::AsyncBlock(function) => function.body.span,
                _ => return None,
            };
            let name_span = Span::new(expression.span.start as usize, callback_span.start as usize);
            create(SymbolKind::Callback, expression.span, name_span)
        }
        Node::Link(link) => match link.kind {
            LinkKind::Handler { keyword_span, .. } => create(SymbolKind::Callback, link.span, keyword_span),
            _ => None,
        },
        Node::Block(_) | Node::Function(_) => None,
    }
}
