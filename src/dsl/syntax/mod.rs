//! `.loop` as text: the parser, name resolution, directives, the formatter and the translation to JavaScript.

mod build;
mod builtin;
mod directives;
mod errors;
mod formatter;
mod layout;
mod literal;
mod operators;
mod resolve;
mod runtime;
#[cfg(test)]
mod tests;
pub(crate) mod tokens;
mod translate;
pub(crate) mod tree;
mod walk;

use pest::Parser;

pub(crate) use builtin::{BUILTINS, Builtin};
pub(crate) use directives::DIRECTIVES;
pub(crate) use directives::{Directives, Expectation};
pub(crate) use formatter::format_source;
pub(crate) use runtime::check_runtime;
pub(crate) use translate::{expression_to_javascript, to_javascript};
pub(crate) use tree::Tree;
pub(crate) use walk::Node;

use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Source, Span};
use errors::{ParseResult, SyntaxError};
use grammar::{Grammar, Rule};
use tokens::Tokens;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/loop.pest"]
    pub(super) struct Grammar;
}

/// How deeply brackets, prefix operators and the arguments of keywords may nest.
pub(crate) const MAX_NESTING: usize = 1000;

/// The size of the largest `.loop` program.
pub(crate) const MAX_SOURCE_BYTES: usize = 16 << 20;

/// Parses `source` and resolves its names.
pub(crate) fn parse_program(source: &Source) -> Result<Tree, Vec<Diagnostic>> {
    match parse_tokens(&Tokens::tokenize(&source.text)) {
        (Some(tree), errors) if errors.is_empty() => Ok(tree),
        (_, errors) => Err(errors),
    }
}

/// Parses `tokens` and resolves their names. Returns the tree unless there is a syntax error, and all errors.
///
/// An editor can use a tree that has name errors. In it, an undeclared name has [`tree::BindingId::UNKNOWN`].
pub(crate) fn parse_tokens(tokens: &Tokens) -> (Option<Tree>, Vec<Diagnostic>) {
    match parse_unresolved(tokens) {
        Ok(mut tree) => {
            let errors = resolve::resolve_names(&mut tree, tokens.text);
            (Some(tree), errors::explain_name_errors(tokens, errors))
        }
        Err(errors) => (None, errors),
    }
}

/// Parses `tokens` to a tree in which no name is resolved.
fn parse_unresolved(tokens: &Tokens) -> Result<Tree, Vec<Diagnostic>> {
    if tokens.text.len() > MAX_SOURCE_BYTES {
        return Err(vec![SyntaxError::SourceTooLarge.to_diagnostic(Span::NONE)]);
    }
    run_grammar(tokens).map_err(|error| errors::explain_syntax_error(tokens, *error))
}

fn run_grammar(tokens: &Tokens) -> ParseResult<Tree> {
    let layout = layout::compute_layout(tokens)?;
    with_stack_for_depth(layout.max_depth, || match Grammar::parse(Rule::program, &layout.text) {
        Ok(pairs) => build::build_tree(pairs, tokens),
        Err(error) => Err(errors::report_unexpected_token(tokens, &error).into()),
    })
}

/// Runs `recurse`, one level of a recursive walk, on a new stack segment if the current one is nearly full.
pub(crate) fn with_stack<T>(recurse: impl FnOnce() -> T) -> T {
    const RED_ZONE_BYTES: usize = 128 << 10;
    const SEGMENT_BYTES: usize = 2 << 20;
    stacker::maybe_grow(RED_ZONE_BYTES, SEGMENT_BYTES, recurse)
}

/// Runs `recurse`, which cannot call [`with_stack`] itself, with enough stack for `depth` levels of nesting.
fn with_stack_for_depth<T>(depth: usize, recurse: impl FnOnce() -> T) -> T {
    const BASE_BYTES: usize = 256 << 10;
    const BYTES_PER_LEVEL: usize = if cfg!(debug_assertions) { 64 << 10 } else { 8 << 10 };
    let required_bytes = BASE_BYTES + depth * BYTES_PER_LEVEL;
    stacker::maybe_grow(required_bytes, required_bytes, recurse)
}
