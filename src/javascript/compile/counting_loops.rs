//! Recognizes loops that only count, such as `for (let i = 0; i < 2e9; i++) {}`, which tutorials use to block.
//!
//! A loop that only adds up its counter is recognized too.

use oxc::ast::AstKind;
use oxc::ast::ast::{AssignmentOperator, AssignmentTarget, BinaryOperator, Expression, Statement, UpdateOperator};
use oxc::span::GetSpan;

/// A variable that each iteration changes by a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Counter<'a> {
    pub name: &'a str,
    /// 1 or -1.
    pub increment: i8,
}

pub(super) struct CountingLoop<'a> {
    /// The counter that the loop's condition tests. It is also in `counters`.
    pub tested_counter: Counter<'a>,
    /// The source text of the value that `tested_counter` is compared with.
    pub bound: &'a str,
    pub counters: Vec<Counter<'a>>,
    /// The variable `total`, if the body is `total += tested_counter`.
    pub accumulator: Option<&'a str>,
}

/// Analyzes the iteration statement `statement` of the file whose content is `text`.
pub(super) fn recognize_counting_loop<'a>(statement: AstKind<'a>, text: &'a str) -> Option<CountingLoop<'a>> {
    let (test, update, body) = match statement {
        AstKind::ForStatement(statement) => (statement.test.as_ref()?, statement.update.as_ref(), &statement.body),
        AstKind::WhileStatement(statement) => (&statement.test, None, &statement.body),
        AstKind::DoWhileStatement(statement) => (&statement.test, None, &statement.body),
        _ => return None,
    };
    let updated_counter = match update {
        Some(update) => Some(parse_counter(update)?),
        None => None,
    };
    let accumulator = updated_counter.and_then(|counter| parse_accumulator(body, counter.name));
    let mut counters = Vec::from_iter(updated_counter);
    if accumulator.is_none() {
        collect_counters(body, &mut counters)?;
    }

    let (tested, bound, increment) = match test {
        Expression::BinaryExpression(test) => match test.operator {
            BinaryOperator::LessThan | BinaryOperator::LessEqualThan => (&test.left, Some(&test.right), 1),
            BinaryOperator::GreaterThan | BinaryOperator::GreaterEqualThan => (&test.left, Some(&test.right), -1),
            _ => return None,
        },
        // `while (n--)`
        other => (other, None, -1),
    };
    let name = match parse_counter(tested) {
        Some(counter) => {
            counters.push(counter);
            counter.name
        }
        None => tested.get_identifier_reference()?.name.as_str(),
    };
    let tested_counter = Counter { name, increment };

    let changes_once = counters
        .iter()
        .filter(|counter| counter.name == name)
        .eq([&tested_counter]);
    let sums_other_variable =
        accumulator.is_some() && (updated_counter != Some(tested_counter) || accumulator == Some(name));
    let changed_names: Vec<&str> = counters.iter().map(|counter| counter.name).chain(accumulator).collect();
    if !changes_once || sums_other_variable || !bound.is_none_or(|bound| is_loop_invariant(bound, &changed_names)) {
        return None;
    }
    let bound = bound.map_or("0", |bound| bound.span().source_text(text));
    Some(CountingLoop {
        tested_counter,
        bound,
        counters,
        accumulator,
    })
}

/// Returns `total` if `statement` is exactly `total += counter_name`.
fn parse_accumulator<'a>(statement: &'a Statement, counter_name: &str) -> Option<&'a str> {
    match statement {
        Statement::BlockStatement(block) if block.body.len() == 1 => parse_accumulator(&block.body[0], counter_name),
        Statement::ExpressionStatement(statement) => {
            let Expression::AssignmentExpression(assignment) = &statement.expression else {
                return None;
            };
            let AssignmentTarget::AssignmentTargetIdentifier(total) = &assignment.left else {
                return None;
            };
            if assignment.operator != AssignmentOperator::Addition || !assignment.right.is_specific_id(counter_name) {
                return None;
            }
            Some(total.name.as_str())
        }
        _ => None,
    }
}

/// Appends the counters of `statement` to `counters`. Returns `None` if `statement` has any other effect.
fn collect_counters<'a>(statement: &'a Statement, counters: &mut Vec<Counter<'a>>) -> Option<()> {
    match statement {
        Statement::EmptyStatement(_) => {}
        Statement::BlockStatement(block) => {
            for child in &block.body {
                collect_counters(child, counters)?;
            }
        }
        Statement::ExpressionStatement(statement) => counters.push(parse_counter(&statement.expression)?),
        _ => return None,
    }
    Some(())
}

fn parse_counter<'a>(expression: &'a Expression) -> Option<Counter<'a>> {
    let (target, increment) = match expression {
        Expression::UpdateExpression(update) if update.operator == UpdateOperator::Increment => (&update.argument, 1),
        Expression::UpdateExpression(update) => (&update.argument, -1),
        Expression::AssignmentExpression(assignment) if assignment.right.is_number_value(1.0) => {
            let target = assignment.left.as_simple_assignment_target()?;
            match assignment.operator {
                AssignmentOperator::Addition => (target, 1),
                AssignmentOperator::Subtraction => (target, -1),
                _ => return None,
            }
        }
        _ => return None,
    };
    if target.is_member_expression() {
        return None;
    }
    Some(Counter {
        name: target.get_identifier_name()?,
        increment,
    })
}

/// Returns whether `expression` has no side effect and reads none of `changed_names`.
fn is_loop_invariant(expression: &Expression, changed_names: &[&str]) -> bool {
    match expression.without_parentheses() {
        Expression::NumericLiteral(_) => true,
        Expression::Identifier(identifier) => !changed_names.contains(&identifier.name.as_str()),
        Expression::BinaryExpression(binary) => {
            is_loop_invariant(&binary.left, changed_names) && is_loop_invariant(&binary.right, changed_names)
        }
        _ => false,
    }
}
