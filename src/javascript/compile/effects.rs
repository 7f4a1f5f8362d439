//! Finds code without side effects: code that commutes with other such code, and functions that can be memoized.
//!
//! Both analyses accept only the syntax that they list. A call of one of the program's own functions is allowed in
//! read-only code, because the entry probe of each function that is not read-only reports that at run time.

use oxc::ast::AstKind;
use oxc::ast::ast::{CallExpression, Expression, UnaryOperator};
use oxc::semantic::{AstNode, NodeId, SymbolId};
use oxc::span::GetSpan;

use super::parse::ParsedFile;

/// Built-in methods and functions that change nothing and call none of their arguments.
const READ_ONLY_METHODS: &[&str] = &[
    "at",
    "byteLength",
    "charAt",
    "charCodeAt",
    "concat",
    "endsWith",
    "entries",
    "includes",
    "indexOf",
    "isArray",
    "isDirectory",
    "isFile",
    "join",
    "keys",
    "lastIndexOf",
    "match",
    "padEnd",
    "padStart",
    "repeat",
    "slice",
    "split",
    "startsWith",
    "substring",
    "toFixed",
    "toLowerCase",
    "toString",
    "toUpperCase",
    "trim",
    "trimEnd",
    "trimStart",
    "values",
];
/// Built-in methods that change nothing themselves, but call an argument that is a function.
const HIGHER_ORDER_METHODS: &[&str] = &[
    "every",
    "filter",
    "find",
    "findIndex",
    "flatMap",
    "map",
    "reduce",
    "replace",
    "replaceAll",
    "some",
];
const READ_ONLY_GLOBAL_FUNCTIONS: &[&str] = &["Boolean", "Number", "String", "parseFloat", "parseInt"];

/// Returns whether the function `function_id` writes nothing but its own variables.
pub(super) fn is_read_only_function(file: &ParsedFile, function_id: NodeId) -> bool {
    file.list_descendants(function_id)
        .all(|node| is_read_only_node(file, node, function_id))
}

/// Returns whether the code that runs after the `await` expression `await_id` writes nothing but its function's variables.
pub(super) fn is_read_only_continuation(file: &ParsedFile, await_id: NodeId) -> bool {
    let nodes = file.semantic.nodes();
    let enclosing = nodes
        .ancestors(await_id)
        .find(|node| node.kind().is_function_like() || node.kind().is_iteration_statement());
    let Some(function) = enclosing.filter(|node| node.kind().is_function_like()) else {
        return false;
    };
    let await_range = nodes.kind(await_id).span();
    file.list_descendants(function.id()).all(|node| {
        let range = node.span();
        let has_finished = range.end <= await_range.start || await_range.contains_inclusive(range);
        has_finished || is_read_only_node(file, node, function.id())
    })
}

fn is_read_only_node(file: &ParsedFile, node: &AstNode, function_id: NodeId) -> bool {
    match node.kind() {
        AstKind::IdentifierReference(identifier) => {
            let reference = file.semantic.scoping().get_reference(identifier.reference_id());
            !reference.is_write()
                || reference
                    .symbol_id()
                    .is_some_and(|symbol| is_uncaptured_local(file, symbol, function_id))
        }
        AstKind::AssignmentExpression(assignment) => {
            assignment.left.get_identifier_name().is_some() && !assignment.left.is_member_expression()
        }
        AstKind::UpdateExpression(update) => !update.argument.is_member_expression(),
        AstKind::CallExpression(call) => is_read_only_call(file, call),
        AstKind::ArrayExpression(_)
        | AstKind::ArrowFunctionExpression(_)
        | AstKind::BindingProperty(_)
        | AstKind::CatchClause(_)
        | AstKind::CatchParameter(_)
        | AstKind::ChainExpression(_)
        | AstKind::ComputedMemberExpression(_)
        | AstKind::ExpressionStatement(_)
        | AstKind::ForStatement(_)
        | AstKind::IdentifierName(_)
        | AstKind::NullLiteral(_)
        | AstKind::ObjectExpression(_)
        | AstKind::ObjectPattern(_)
        | AstKind::ObjectProperty(_)
        | AstKind::RegExpLiteral(_)
        | AstKind::StaticMemberExpression(_)
        | AstKind::StringLiteral(_)
        | AstKind::TemplateElement(_)
        | AstKind::TemplateLiteral(_)
        | AstKind::ThisExpression(_)
        | AstKind::TryStatement(_)
        | AstKind::WhileStatement(_) => true,
        kind => is_arithmetic_syntax(kind),
    }
}

/// Returns whether `kind` only declares, branches or computes.
fn is_arithmetic_syntax(kind: AstKind) -> bool {
    match kind {
        AstKind::UnaryExpression(unary) => unary.operator != UnaryOperator::Delete,
        AstKind::VariableDeclaration(declaration) => !declaration.kind.is_using(),
        AstKind::BigIntLiteral(_)
        | AstKind::BinaryExpression(_)
        | AstKind::BindingIdentifier(_)
        | AstKind::BlockStatement(_)
        | AstKind::BooleanLiteral(_)
        | AstKind::ConditionalExpression(_)
        | AstKind::EmptyStatement(_)
        | AstKind::FormalParameter(_)
        | AstKind::FormalParameters(_)
        | AstKind::FunctionBody(_)
        | AstKind::IfStatement(_)
        | AstKind::LogicalExpression(_)
        | AstKind::NumericLiteral(_)
        | AstKind::ParenthesizedExpression(_)
        | AstKind::ReturnStatement(_)
        | AstKind::VariableDeclarator(_) => true,
        _ => false,
    }
}

/// Returns whether `symbol` is declared in the function `function_id`, and no inner function refers to it.
fn is_uncaptured_local(file: &ParsedFile, symbol: SymbolId, function_id: NodeId) -> bool {
    let is_directly_inside = |node_id| {
        let mut ancestors = file.semantic.nodes().ancestors(node_id);
        ancestors
            .find(|node| node.kind().is_function_like())
            .is_some_and(|function| function.id() == function_id)
    };
    is_directly_inside(file.semantic.symbol_declaration(symbol).id())
        && file
            .semantic
            .symbol_references(symbol)
            .all(|reference| is_directly_inside(reference.node_id()))
}

fn is_read_only_call(file: &ParsedFile, call: &CallExpression) -> bool {
    let Expression::StaticMemberExpression(member) = &call.callee else {
        return file.find_local_function(&call.callee).is_some()
            || READ_ONLY_GLOBAL_FUNCTIONS
                .iter()
                .any(|name| file.is_global(&call.callee, name));
    };
    let method_name = member.property.name.as_str();
    if file.is_global(&member.object, "Math") {
        return method_name != "random";
    }
    if file.is_global(&member.object, "JSON") {
        return call.arguments.len() == 1;
    }
    // A variable could hold a built-in function with a side effect, which has no entry probe.
    let has_only_literal_arguments = call.arguments.iter().all(|argument| {
        argument.as_expression().is_some_and(|argument| {
            argument.is_literal()
                || argument.is_function()
                || file.is_global(argument, "Boolean")
                || file.is_global(argument, "Number")
        })
    });
    READ_ONLY_METHODS.contains(&method_name)
        || HIGHER_ORDER_METHODS.contains(&method_name) && has_only_literal_arguments
}

/// Returns the callees of the recursive calls of the function `function_id`, if it is worth memoizing.
///
/// That is so if it calls itself more than once, and its result depends only on its arguments.
pub(super) fn find_memoizable_calls(file: &ParsedFile, function_id: NodeId) -> Option<Vec<NodeId>> {
    match file.semantic.nodes().kind(function_id) {
        AstKind::Function(function) if !function.r#async && !function.generator => {}
        AstKind::ArrowFunctionExpression(arrow) if !arrow.r#async => {}
        _ => return None,
    }
    let function_range = file.semantic.nodes().kind(function_id).span();
    let mut recursive_callees = Vec::new();
    for node in file.list_descendants(function_id) {
        let is_allowed = match node.kind() {
            AstKind::CallExpression(call) if file.find_local_function(&call.callee) == Some(function_id) => {
                recursive_callees.push(call.callee.node_id());
                true
            }
            AstKind::CallExpression(call) => call.callee.is_member_expression(),
            AstKind::StaticMemberExpression(member) => {
                file.is_global(&member.object, "Math") && member.property.name != "random"
            }
            AstKind::IdentifierName(_) => true,
            AstKind::IdentifierReference(identifier) => {
                match file
                    .semantic
                    .scoping()
                    .get_reference(identifier.reference_id())
                    .symbol_id()
                {
                    Some(symbol) => {
                        let is_own_variable =
                            function_range.contains_inclusive(file.semantic.scoping().symbol_span(symbol));
                        is_own_variable || recursive_callees.last() == Some(&node.id())
                    }
                    None => identifier.name == "Math",
                }
            }
            kind => is_arithmetic_syntax(kind),
        };
        if !is_allowed {
            return None;
        }
    }
    if recursive_callees.len() > 1 {
        Some(recursive_callees)
    } else {
        None
    }
}
