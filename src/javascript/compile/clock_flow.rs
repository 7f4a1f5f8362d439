//! A data-flow analysis that follows a clock sample to each of its uses.
//!
//! A value is *inert* if it cannot affect control flow or scheduling: it is only converted, stored and printed.

use oxc::ast::AstKind;
use oxc::ast::ast::{AssignmentTarget, BinaryOperator, BindingPattern, CallExpression, Expression, FormalParameters};
use oxc::semantic::{NodeId, SymbolId};
use oxc::span::{GetSpan, Span as Range};
use rustc_hash::FxHashSet;

use super::callee::{BUILTIN_NAME_DEPTH, describe_expression};
use super::parse::ParsedFile;
use super::source_index::{CallRole, classify_callee};

/// Functions that only convert their arguments to other numbers or strings.
const CONVERSIONS: &[&str] = &[
    "Number",
    "String",
    "BigInt",
    "parseInt",
    "parseFloat",
    "process.hrtime",
    "Date",
];
/// Prefixes of the names of methods that only convert their receiver.
const CONVERSION_METHOD_PREFIXES: &[&str] = &["to", "get", "pad", "valueOf", "slice", "substr", "split"];
/// Methods and modules that read properties without naming them.
const REFLECTIVE_NAMES: &[&str] = &[
    "keys",
    "values",
    "entries",
    "ownKeys",
    "getOwnPropertyNames",
    "stringify",
    "assert",
    "node:assert",
    "util",
    "node:util",
];
/// A sample that reaches more nodes than this is assumed not to be inert.
const MAX_VISIT_COUNT: usize = 400;

pub(super) struct FlowAnalysis<'a> {
    file: &'a ParsedFile<'a>,
    /// A comparison that the sample may reach and still be inert, if only through sums and differences.
    allowed_comparison: Option<Range>,
    pub has_reached_comparison: bool,
    visited: FxHashSet<(NodeId, bool)>,
    visit_count: usize,
}

impl<'a> FlowAnalysis<'a> {
    pub(crate) fn new(file: &'a ParsedFile<'a>, allowed_comparison: Option<Range>) -> FlowAnalysis<'a> {
        let visited = FxHashSet::default();
        FlowAnalysis {
            file,
            allowed_comparison,
            has_reached_comparison: false,
            visited,
            visit_count: 0,
        }
    }

    /// Returns whether the value of `node_id` is inert. `is_linear` says that it is the sample plus or minus a term.
    pub(crate) fn is_inert(&mut self, node_id: NodeId, is_linear: bool) -> bool {
        self.visit_count += 1;
        if self.visit_count > MAX_VISIT_COUNT {
            return false;
        }
        if !self.visited.insert((node_id, is_linear)) {
            return true;
        }
        let nodes = self.file.semantic.nodes();
        let range = nodes.kind(node_id).span();
        let parent_id = nodes.parent_id(node_id);
        match nodes.kind(parent_id) {
            AstKind::ExpressionStatement(_) => true,
            AstKind::ParenthesizedExpression(_) => self.is_inert(parent_id, is_linear),
            AstKind::UnaryExpression(unary) if unary.operator.is_arithmetic() => self.is_inert(parent_id, is_linear),
            AstKind::TemplateLiteral(_) | AstKind::ArrayExpression(_) | AstKind::ObjectExpression(_) => {
                self.is_inert(parent_id, false)
            }
            AstKind::ObjectProperty(property) if property.value.span() == range => {
                property
                    .key
                    .static_name()
                    .is_some_and(|name| self.is_property_inert(&name))
                    || self.is_inert(parent_id, false)
            }
            AstKind::ComputedMemberExpression(member) if member.object.span() == range => {
                self.is_inert(parent_id, false)
            }
            AstKind::BinaryExpression(binary) if Some(binary.span) == self.allowed_comparison => {
                self.has_reached_comparison = true;
                is_linear
            }
            AstKind::BinaryExpression(binary) if binary.operator.is_arithmetic() => {
                let is_additive = matches!(binary.operator, BinaryOperator::Addition | BinaryOperator::Subtraction);
                self.is_inert(parent_id, is_linear && is_additive)
            }
            AstKind::StaticMemberExpression(member) => {
                let name = member.property.name.as_str();
                CONVERSION_METHOD_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                    && self.is_call_result_inert(parent_id, is_linear && name == "getTime")
            }
            AstKind::CallExpression(call) => self.is_argument_inert(call, parent_id, range),
            AstKind::VariableDeclarator(declarator) => self.is_binding_inert(&declarator.id, is_linear),
            AstKind::AssignmentExpression(assignment) if assignment.operator.is_assign() => match &assignment.left {
                AssignmentTarget::AssignmentTargetIdentifier(variable) => {
                    let symbol = self
                        .file
                        .semantic
                        .scoping()
                        .get_reference(variable.reference_id())
                        .symbol_id();
                    self.is_inert(parent_id, is_linear)
                        && symbol.is_some_and(|symbol| self.is_variable_inert(symbol, is_linear))
                }
                AssignmentTarget::StaticMemberExpression(member) => {
                    self.is_inert(parent_id, false) && self.is_property_inert(&member.property.name)
                }
                _ => false,
            },
            AstKind::PropertyDefinition(field) => field
                .key
                .static_name()
                .is_some_and(|name| self.is_property_inert(&name)),
            AstKind::ReturnStatement(_) | AstKind::ArrowFunctionExpression(_) => self.is_return_value_inert(node_id),
            _ => false,
        }
    }

    fn is_argument_inert(&mut self, call: &CallExpression, call_id: NodeId, argument_range: Range) -> bool {
        let callee = describe_expression(&call.callee, BUILTIN_NAME_DEPTH);
        if callee == "console.assert" || callee == "console.count" {
            return false;
        }
        if classify_callee(&callee) == Some(CallRole::Prints) {
            return true;
        }
        if CONVERSIONS.contains(&callee.as_str()) || callee.starts_with("Math.") {
            return self.is_inert(call_id, false);
        }
        let argument_index = call
            .arguments
            .iter()
            .position(|argument| argument.span() == argument_range);
        let parameter = argument_index.and_then(|index| self.find_parameters(&call.callee)?.items.get(index));
        parameter.is_some_and(|parameter| self.is_binding_inert(&parameter.pattern, false))
    }

    fn is_return_value_inert(&mut self, value_id: NodeId) -> bool {
        let nodes = self.file.semantic.nodes();
        let Some(function) = nodes.ancestors(value_id).find(|node| node.kind().is_function_like()) else {
            return false;
        };
        let binding = match (function.kind(), nodes.parent_kind(function.id())) {
            (AstKind::Function(declaration), _) if declaration.is_declaration() => declaration.id.as_ref(),
            (_, AstKind::VariableDeclarator(declarator)) => declarator.id.get_binding_identifier(),
            _ => None,
        };
        binding.is_some_and(|binding| {
            self.check_all_reads(binding.symbol_id(), |analysis, read| {
                analysis.is_call_result_inert(read, false)
            })
        })
    }

    /// Returns whether `callee_id` is called, and the result of that call is inert.
    fn is_call_result_inert(&mut self, callee_id: NodeId, is_linear: bool) -> bool {
        let nodes = self.file.semantic.nodes();
        let AstKind::CallExpression(call) = nodes.parent_kind(callee_id) else {
            return false;
        };
        call.callee.span() == nodes.kind(callee_id).span() && self.is_inert(nodes.parent_id(callee_id), is_linear)
    }

    /// Follows the property `name` of any object. It is not inert if the program can read it without naming it.
    fn is_property_inert(&mut self, name: &str) -> bool {
        if self.file.stripped.file != 0 {
            return false;
        }
        let nodes = self.file.semantic.nodes();
        let previously_visited = self.visited.clone();
        let is_inert = nodes.iter().all(|node| match node.kind() {
            AstKind::StaticMemberExpression(member) if member.property.name == name => {
                let is_assigned = matches!(nodes.parent_kind(node.id()), AstKind::AssignmentExpression(assignment)
                    if assignment.operator.is_assign() && assignment.left.span() == member.span);
                is_assigned || self.is_inert(node.id(), false)
            }
            AstKind::BindingProperty(property) if property.key.is_specific_static_name(name) => {
                self.is_binding_inert(&property.value, false)
            }
            AstKind::StringLiteral(literal) => {
                // A relative specifier loads a file that this analysis does not see.
                let text = literal.value.as_str();
                text != name && !text.starts_with('.') && !REFLECTIVE_NAMES.contains(&text)
            }
            AstKind::IdentifierName(identifier) => !REFLECTIVE_NAMES.contains(&identifier.name.as_str()),
            AstKind::ForInStatement(_) | AstKind::ObjectAssignmentTarget(_) | AstKind::WithStatement(_) => false,
            _ => true,
        });
        if !is_inert {
            // A visited node counts as inert, which the nodes of this failed attempt may not be.
            self.visited = previously_visited;
        }
        is_inert
    }

    fn is_binding_inert(&mut self, pattern: &BindingPattern, is_linear: bool) -> bool {
        pattern
            .get_binding_identifiers()
            .iter()
            .all(|binding| self.is_variable_inert(binding.symbol_id(), is_linear))
    }

    fn is_variable_inert(&mut self, symbol: SymbolId, is_linear: bool) -> bool {
        self.check_all_reads(symbol, |analysis, read| analysis.is_inert(read, is_linear))
    }

    /// Returns whether `predicate` holds for each read of `symbol`. An exported variable has unknown reads.
    fn check_all_reads(&mut self, symbol: SymbolId, mut predicate: impl FnMut(&mut Self, NodeId) -> bool) -> bool {
        let semantic = &self.file.semantic;
        let declaration_id = semantic.symbol_declaration(symbol).id();
        if semantic
            .nodes()
            .ancestor_kinds(declaration_id)
            .take(2)
            .any(|kind| kind.is_module_declaration())
        {
            return false;
        }
        let mut reads = semantic
            .symbol_references(symbol)
            .filter(|reference| reference.is_read());
        reads.all(|reference| predicate(self, reference.node_id()))
    }

    /// Returns the parameters of `callee`, if it names a function of this file and is never reassigned.
    fn find_parameters(&self, callee: &Expression) -> Option<&'a FormalParameters<'a>> {
        let symbol = self.file.resolve_symbol(callee)?;
        if self.file.semantic.scoping().symbol_is_mutated(symbol) {
            return None;
        }
        match self.file.semantic.symbol_declaration(symbol).kind() {
            AstKind::Function(function) => Some(&function.params),
            AstKind::VariableDeclarator(declarator) => match declarator.init.as_ref()? {
                Expression::ArrowFunctionExpression(arrow) => Some(&arrow.params),
                Expression::FunctionExpression(function) => Some(&function.params),
                _ => None,
            },
            _ => None,
        }
    }
}
