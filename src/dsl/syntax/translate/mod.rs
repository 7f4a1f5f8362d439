//! Translates a `.loop` program to the JavaScript that it means, as a person would write it.

mod expression;
mod names;
mod prelude;
mod statement;
mod usage;
mod writer;

use super::{Node, Tree};
use crate::base::source::Source;
use crate::runtime::Profile;
use names::NameMap;
use usage::UsageAnalysis;
use writer::JsWriter;

/// Translates the whole program, with its comments. The result runs on plain Node, or in a page for the browser.
pub(crate) fn to_javascript(tree: &Tree, source: &Source, profile: &Profile, is_module: bool) -> String {
    let usage = UsageAnalysis::from_tree(tree, profile);
    let names = NameMap::new(tree, &usage);
    let mut writer = JsWriter::new(tree, source, &usage, &names, is_module);
    writer.pending_comments = &tree.comments;

    // The comments at the top of the file stay above the prelude.
    let first_statement = tree.body.statements.first();
    writer.write_comments_before(first_statement.map_or(tree.body.span.end, |statement| statement.span.start));
    let leading_comments = std::mem::take(&mut writer.output);
    writer.write_statements(&tree.body);
    let body = writer.output.trim_start_matches('\n');

    let mut lines = prelude::create_directive_lines(profile, is_module);
    if !leading_comments.trim().is_empty() {
        lines.push(leading_comments.trim().to_owned());
    }
    let prelude_lines = prelude::create_prelude_lines(&usage, &names, is_module);
    let has_prelude = !prelude_lines.is_empty();
    lines.extend(prelude_lines);
    if !body.is_empty() {
        if has_prelude {
            lines.push(String::new());
        }
        lines.push(body.to_owned());
    }
    lines.iter().flat_map(|line| [line.as_str(), "\n"]).collect()
}

/// Translates `node`, an expression or a link, for a hover. It has no prelude, and long callbacks become `{ … }`.
pub(crate) fn expression_to_javascript(tree: &Tree, source: &Source, is_module: bool, node: Node) -> String {
    let usage = UsageAnalysis::from_tree(tree, &Profile::default());
    let names = NameMap::default();
    let mut writer = JsWriter::new(tree, source, &usage, &names, is_module);
    writer.is_excerpt = true;
    match node {
        Node::Expression(expression) => writer.write_expression(expression),
        Node::Link(link) => writer.write_link(link),
        Node::Block(_) | Node::Statement(_) | Node::Function(_) => {}
    }
    writer.output
}
