//! Finds the code that waits for the clock. Only that code moves the clock forward when it repeats.
//!
//! A loop that can also end for another reason, such as one that checks a deadline between items, is not a wait. Its
//! time is that of its work.

use oxc::ast::AstKind;
use oxc::ast::ast::{AssignmentTarget, Expression, ForStatement, Statement};
use oxc::semantic::{AstNode, NodeId};
use oxc::span::GetSpan;

use super::clock_reads::get_clock_callee;
use super::parse::ParsedFile;

/// A counter bound of at least this, around a body that only checks the clock, is a safeguard and not a real exit.
const MIN_SAFEGUARD_BOUND: f64 = 1e7;
/// The number of helper functions and variables through which a clock read is followed.
const MAX_INDIRECTION_DEPTH: u32 = 2;

/// Returns whether the loop `loop_id` can end only by the passing of time.
pub(super) fn is_waiting_loop(file: &ParsedFile, loop_id: NodeId) -> bool {
    let (test, body) = match file.semantic.nodes().kind(loop_id) {
        AstKind::WhileStatement(statement) => (Some(&statement.test), &statement.body),
        AstKind::DoWhileStatement(statement) => (Some(&statement.test), &statement.body),
        AstKind::ForStatement(statement) if has_safeguard_bound(statement) => (None, &statement.body),
        AstKind::ForStatement(statement) => (statement.test.as_ref(), &statement.body),
        _ => return false,
    };
    // With nothing else to change the condition, any clock read that happens in it is the reason for the loop.
    if is_empty_statement(body)
        && matches!(
            test,
            Some(Expression::BinaryExpression(_) | Expression::UnaryExpression(_))
        )
    {
        return true;
    }
    let test = test.filter(|test| !test.is_literal());
    if test.is_some_and(|test| !is_clock_condition(file, test)) {
        return false;
    }
    let mut exits = file
        .list_descendants(loop_id)
        .filter(|node| is_loop_exit(file, node, loop_id))
        .peekable();
    (test.is_some() || exits.peek().is_some()) && exits.all(|exit| is_guarded_by_clock(file, exit.id(), loop_id))
}

/// Returns whether the clock read `read_id` is in the only condition of a function, as in a callback that reschedules
/// itself until a deadline.
pub(super) fn is_polling_read(file: &ParsedFile, read_id: NodeId) -> bool {
    let nodes = file.semantic.nodes();
    let Some(function) = nodes.ancestors(read_id).find(|node| node.kind().is_function_like()) else {
        return false;
    };
    file.list_descendants(function.id()).all(|node| match node.kind() {
        AstKind::IfStatement(statement) => is_clock_condition(file, &statement.test),
        AstKind::ConditionalExpression(expression) => is_clock_condition(file, &expression.test),
        kind => !kind.is_iteration_statement(),
    })
}

fn is_empty_statement(statement: &Statement) -> bool {
    match statement {
        Statement::BlockStatement(block) => block.body.is_empty(),
        _ => matches!(statement, Statement::EmptyStatement(_)),
    }
}

fn has_safeguard_bound(statement: &ForStatement) -> bool {
    let has_large_bound = matches!(&statement.test, Some(Expression::BinaryExpression(comparison))
        if matches!(&comparison.right, Expression::NumericLiteral(bound) if bound.value >= MIN_SAFEGUARD_BOUND));
    let only_checks = match &statement.body {
        Statement::BlockStatement(block) => matches!(block.body[..], [Statement::IfStatement(_)]),
        body => matches!(body, Statement::IfStatement(_)),
    };
    has_large_bound && only_checks
}

/// Returns whether `node` is a statement that leaves the loop `loop_id`.
fn is_loop_exit(file: &ParsedFile, node: &AstNode, loop_id: NodeId) -> bool {
    let is_unlabelled_break = match node.kind() {
        AstKind::BreakStatement(statement) => statement.label.is_none(),
        AstKind::ReturnStatement(_) | AstKind::ThrowStatement(_) => false,
        _ => return false,
    };
    let mut inner_ancestors = file
        .semantic
        .nodes()
        .ancestors(node.id())
        .take_while(|ancestor| ancestor.id() != loop_id);
    !inner_ancestors.any(|ancestor| {
        let kind = ancestor.kind();
        let catches_break = kind.is_iteration_statement() || matches!(kind, AstKind::SwitchStatement(_));
        kind.is_function_like() || is_unlabelled_break && catches_break
    })
}

fn is_guarded_by_clock(file: &ParsedFile, exit_id: NodeId, loop_id: NodeId) -> bool {
    let mut inner_ancestors = file
        .semantic
        .nodes()
        .ancestors(exit_id)
        .take_while(|ancestor| ancestor.id() != loop_id);
    inner_ancestors
        .any(|ancestor| matches!(ancestor.kind(), AstKind::IfStatement(guard) if is_clock_condition(file, &guard.test)))
}

/// Returns whether each operand of the logical expression `condition` depends on the clock.
fn is_clock_condition(file: &ParsedFile, condition: &Expression) -> bool {
    match condition.without_parentheses() {
        Expression::LogicalExpression(logical) => {
            is_clock_condition(file, &logical.left) && is_clock_condition(file, &logical.right)
        }
        operand => depends_on_clock(file, operand.node_id(), MAX_INDIRECTION_DEPTH),
    }
}

/// Returns whether `node_id` reads the clock, or names a function or variable that does, within `remaining_depth` names.
fn depends_on_clock(file: &ParsedFile, node_id: NodeId, remaining_depth: u32) -> bool {
    let nodes = file.semantic.nodes();
    let mut subtree = std::iter::once(nodes.get_node(node_id)).chain(file.list_descendants(node_id));
    subtree.any(|node| match node.kind() {
        AstKind::IdentifierReference(identifier) if remaining_depth > 0 => {
            let Some(symbol) = file
                .semantic
                .scoping()
                .get_reference(identifier.reference_id())
                .symbol_id()
            else {
                return false;
            };
            let declaration = file.semantic.symbol_declaration(symbol);
            let is_evaluated_again = match declaration.kind() {
                AstKind::Function(_) => true,
                AstKind::VariableDeclarator(declarator) => {
                    declarator.init.as_ref().is_some_and(Expression::is_function)
                        || is_in_same_repetition(file, declaration.id(), node.id())
                }
                _ => false,
            };
            let mut assignments = file
                .semantic
                .symbol_references(symbol)
                .filter(|reference| reference.is_write());
            is_evaluated_again && depends_on_clock(file, declaration.id(), remaining_depth - 1)
                || assignments.any(|reference| {
                    let parent = nodes.parent_node(reference.node_id());
                    matches!(parent.kind(), AstKind::AssignmentExpression(assignment)
                        if matches!(assignment.left, AssignmentTarget::AssignmentTargetIdentifier(_)))
                        && depends_on_clock(file, parent.id(), 0)
                })
        }
        kind => get_clock_callee(kind).is_some(),
    })
}

/// Returns whether the innermost loop or function around `use_id` also contains `declaration_id`.
fn is_in_same_repetition(file: &ParsedFile, declaration_id: NodeId, use_id: NodeId) -> bool {
    let nodes = file.semantic.nodes();
    let mut ancestors = nodes.ancestor_kinds(use_id);
    let repetition = ancestors.find(|kind| kind.is_iteration_statement() || kind.is_function_like());
    repetition.is_some_and(|kind| kind.span().contains_inclusive(nodes.kind(declaration_id).span()))
}
