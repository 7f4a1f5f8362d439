//! Names the callee of a call expression.

use oxc::ast::ast::Expression;
use oxc::span::GetSpan;

use super::parse::ParsedFile;
use crate::base::source::Span;

/// The number of links of a member or call chain that an error message shows.
pub(super) const MESSAGE_DEPTH: u8 = 12;
/// Enough links for the longest built-in name, `process.hrtime.bigint`.
pub(super) const BUILTIN_NAME_DEPTH: u8 = 2;

const INTERMEDIATE_VALUE: &str = "(intermediate value)";

/// Returns the span of the token that names `callee`: `then` in `a.b().then`.
pub(super) fn find_name_span(file: &ParsedFile, callee: &Expression) -> Span {
    match callee.without_parentheses() {
        Expression::StaticMemberExpression(member) => file.stripped.map_token(member.property.span.start),
        Expression::ComputedMemberExpression(member) => file.stripped.map_token(member.expression.span().start),
        Expression::CallExpression(call) => find_name_span(file, &call.callee),
        other => file.stripped.map_token(other.span().start),
    }
}

/// Formats `expression` as V8 does in an error message, to at most `max_depth` levels.
pub(super) fn describe_expression(expression: &Expression, max_depth: u8) -> String {
    let describe_child = |child: &Expression| describe_expression(child, max_depth - 1);
    match expression.without_parentheses() {
        Expression::Identifier(identifier) => identifier.name.to_string(),
        Expression::ThisExpression(_) => "this".into(),
        Expression::NumericLiteral(literal) => literal.value.to_string(),
        Expression::StringLiteral(literal) => format!("\"{}\"", literal.value),
        Expression::BooleanLiteral(literal) => literal.value.to_string(),
        Expression::NullLiteral(_) => "null".into(),
        Expression::ObjectExpression(object) => format!("{{{}}}", INTERMEDIATE_VALUE.repeat(object.properties.len())),
        _ if max_depth == 0 => INTERMEDIATE_VALUE.into(),
        Expression::ArrayExpression(array) => {
            let elements = array.elements.iter().map(|element| match element.as_expression() {
                Some(element) => describe_child(element),
                None => INTERMEDIATE_VALUE.into(),
            });
            format!("[{}]", elements.collect::<Vec<_>>().join(","))
        }
        Expression::UnaryExpression(unary) => {
            format!("({}{})", unary.operator.as_str(), describe_child(&unary.argument))
        }
        Expression::BinaryExpression(binary) => {
            describe_operation(&binary.left, binary.operator.as_str(), &binary.right, max_depth)
        }
        Expression::LogicalExpression(logical) => {
            describe_operation(&logical.left, logical.operator.as_str(), &logical.right, max_depth)
        }
        Expression::ConditionalExpression(_) => INTERMEDIATE_VALUE.repeat(3),
        Expression::StaticMemberExpression(member) => {
            let separator = if member.optional { "?." } else { "." };
            format!("{}{separator}{}", describe_child(&member.object), member.property.name)
        }
        Expression::ComputedMemberExpression(member) => match &member.expression {
            Expression::StringLiteral(key) => format!("{}.{}", describe_child(&member.object), key.value),
            key => format!("{}[{}]", describe_child(&member.object), describe_child(key)),
        },
        Expression::CallExpression(call) => describe_child(&call.callee) + "(...)",
        _ => INTERMEDIATE_VALUE.into(),
    }
}

fn describe_operation(left: &Expression, operator: &str, right: &Expression, max_depth: u8) -> String {
    let left_operator = match left {
        Expression::BinaryExpression(binary) => Some(binary.operator.as_str()),
        Expression::LogicalExpression(logical) => Some(logical.operator.as_str()),
        _ => None,
    };
    let left_text = describe_expression(left, max_depth - 1);
    let right_text = describe_expression(right, max_depth - 1);
    // V8 prints `a + b + c` inside one pair of parentheses.
    if left_operator == Some(operator)
        && max_depth > 1
        && let Some(unclosed_text) = left_text.strip_suffix(')')
    {
        return format!("{unclosed_text} {operator} {right_text})");
    }
    format!("({left_text} {operator} {right_text})")
}
