//! Probes that count the work of function calls, and that memoize pure recursive functions.
//!
//! They are the same in traced and untraced runs, so that both estimate the same time.

use oxc::ast::AstKind;
use oxc::ast::ast::{ArrowFunctionBody, BinaryOperator, FunctionBody};
use oxc::semantic::NodeId;
use oxc::span::GetSpan;

use super::Instrumenter;
use crate::javascript::compile::effects::{find_memoizable_calls, is_read_only_function};
use crate::javascript::compile::parse::ParsedFile;

/// The number of operations that an allocation or a call of a built-in counts as.
const ALLOCATION_WEIGHT: u32 = 5;
/// A long body seldom runs whole, so its weight is capped.
const MAX_WEIGHT: u32 = 50;

/// The work of one iteration of a loop or one call of a function, outside its inner loops and functions.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BodyWork {
    /// The number of syntax nodes, from which our own engine's steps are estimated.
    pub node_count: u32,
    allocation_count: u32,
}

impl BodyWork {
    /// Returns the number of operations, from which Node's time is estimated.
    pub(crate) fn count_operations(self) -> u32 {
        (1 + self.allocation_count.saturating_mul(ALLOCATION_WEIGHT)).min(MAX_WEIGHT)
    }
}

/// Returns the work of each loop and function, by node id.
pub(super) fn measure_bodies(file: &ParsedFile) -> Vec<BodyWork> {
    let nodes = file.semantic.nodes();
    let mut owner_indices = vec![0; nodes.len()];
    let mut bodies = vec![BodyWork::default(); nodes.len()];
    for node in nodes.iter() {
        let owner_index = owner_indices[nodes.parent_id(node.id()).index()];
        let is_owner = node.kind().is_function_like() || node.kind().is_iteration_statement();
        owner_indices[node.id().index()] = if is_owner { node.id().index() } else { owner_index };
        bodies[owner_index].node_count += 1;
        bodies[owner_index].allocation_count += u32::from(may_allocate(file, node.kind()));
    }
    bodies
}

fn may_allocate(file: &ParsedFile, kind: AstKind) -> bool {
    match kind {
        AstKind::CallExpression(call) => match call.callee.as_member_expression() {
            Some(member) => !file.is_global(member.object(), "Math"),
            None => false,
        },
        AstKind::BinaryExpression(binary) => {
            binary.operator == BinaryOperator::Addition
                && (binary.left.is_string_literal() || binary.right.is_string_literal())
        }
        AstKind::ArrayExpression(_)
        | AstKind::NewExpression(_)
        | AstKind::ObjectExpression(_)
        | AstKind::TemplateLiteral(_) => true,
        _ => kind.is_function_like(),
    }
}

impl Instrumenter<'_> {
    pub(super) fn instrument_work(&mut self, node_id: NodeId, kind: AstKind) {
        match kind {
            AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) => self.instrument_function_work(node_id, kind),
            AstKind::IdentifierReference(callee) if self.memoized_callees.contains(&node_id) => {
                self.edits
                    .wrap(callee.span, format!("(__$.m?__$.memoize({}):", callee.name), ")");
            }
            _ => {}
        }
    }

    /// Adds the work of the function or arrow function `node_id` to a counter when it is entered.
    fn instrument_function_work(&mut self, node_id: NodeId, kind: AstKind) {
        let counter = if is_read_only_function(self.file, node_id) {
            "r"
        } else {
            "c"
        };
        let increment = format!("__$.{counter}+={}", self.bodies[node_id.index()].count_operations());
        match kind {
            AstKind::Function(function) => {
                if let Some(body) = &function.body {
                    self.insert_after_prologue(body, &increment);
                }
            }
            AstKind::ArrowFunctionExpression(arrow) => match &arrow.body {
                ArrowFunctionBody::FunctionBody(body) => self.insert_after_prologue(body, &increment),
                expression => self.edits.wrap(expression.span(), format!("({increment},"), ")"),
            },
            _ => {}
        }
        self.memoized_callees
            .extend(find_memoizable_calls(self.file, node_id).unwrap_or_default());
    }

    /// Inserts `statement` after the directives at the start of `body`.
    pub(super) fn insert_after_prologue(&mut self, body: &FunctionBody, statement: &str) {
        let prologue_end = body
            .directives
            .last()
            .map_or(body.span.start + 1, |directive| directive.span.end);
        self.edits.insert(prologue_end, format!(";{statement};"));
    }
}
