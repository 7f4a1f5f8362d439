//! Finds the calls of `Math.random` whose outcomes the search can enumerate exactly.

use oxc::ast::AstKind;
use oxc::ast::ast::{BinaryExpression, BinaryOperator, Expression};
use oxc::semantic::{AstNode, NodeId};
use oxc::span::GetSpan;

use super::parse::ParsedFile;
use crate::semantics::random::RandomUse;

/// A draw with more outcomes than this is sampled.
const MAX_BUCKET_COUNT: f64 = 10.0;

/// Returns what the program does with the result of the call `call_id`, if that is `Math.random()`.
pub(super) fn classify_random_use(file: &ParsedFile, call_id: NodeId) -> RandomUse {
    if find_math_function(file, file.semantic.nodes().kind(call_id)) != Some("random") {
        return RandomUse::Unknown;
    }
    let parent = find_parent_expression(file, call_id);
    if find_math_function(file, parent.kind()) == Some("round") {
        return RandomUse::Threshold(0.5);
    }
    let AstKind::BinaryExpression(binary) = parent.kind() else {
        return RandomUse::Unknown;
    };
    let Some(constant) = find_constant_operand(file, binary, call_id) else {
        return RandomUse::Unknown;
    };
    if binary.operator.is_compare() {
        return RandomUse::Threshold(constant);
    }
    let rounding = find_math_function(file, find_parent_expression(file, parent.id()).kind());
    if binary.operator == BinaryOperator::Multiplication
        && matches!(rounding, Some("floor" | "trunc" | "ceil"))
        && constant.fract() == 0.0
        && (1.0..=MAX_BUCKET_COUNT).contains(&constant)
    {
        return RandomUse::Buckets(constant as u8);
    }
    RandomUse::Unknown
}

fn find_parent_expression<'a>(file: &'a ParsedFile, node_id: NodeId) -> &'a AstNode<'a> {
    let mut ancestors = file.semantic.nodes().ancestors(node_id);
    let parent = ancestors.find(|node| !matches!(node.kind(), AstKind::ParenthesizedExpression(_)));
    parent.expect("an expression is inside the program")
}

/// Returns the name of the function, if `kind` calls one of `Math`.
fn find_math_function<'a>(file: &ParsedFile, kind: AstKind<'a>) -> Option<&'a str> {
    match &kind.as_call_expression()?.callee {
        Expression::StaticMemberExpression(member) if file.is_global(&member.object, "Math") => {
            Some(member.property.name.as_str())
        }
        _ => None,
    }
}

/// Returns the operand of `binary` other than `call_id`, if it is a number or a constant that is initialized to one.
fn find_constant_operand(file: &ParsedFile, binary: &BinaryExpression, call_id: NodeId) -> Option<f64> {
    let is_call_on_left = binary
        .left
        .span()
        .contains_inclusive(file.semantic.nodes().kind(call_id).span());
    let mut operand = if is_call_on_left { &binary.right } else { &binary.left };
    if let Some(symbol) = file.resolve_symbol(operand)
        && file.semantic.scoping().symbol_flags(symbol).is_const_variable()
        && let AstKind::VariableDeclarator(declarator) = file.semantic.symbol_declaration(symbol).kind()
        && declarator.id.is_binding_identifier()
    {
        operand = declarator.init.as_ref()?;
    }
    match operand {
        Expression::NumericLiteral(number) => Some(number.value),
        _ => None,
    }
}
