//! Makes `await using` take as many microtasks as it does in V8.

use oxc::ast::AstKind;
use oxc::ast::ast::{Statement, VariableDeclaration};
use oxc::semantic::NodeId;
use oxc::span::{GetSpan, Span};

use super::Instrumenter;

impl Instrumenter<'_> {
    /// Instruments the `await using` `declaration`.
    ///
    /// Once a block has a resource, QuickJS awaits the disposal of each of its `using` declarations, even a synchronous
    /// or unreached one. So each later declaration starts a nested block.
    pub(super) fn instrument_await_using(&mut self, node_id: NodeId, declaration: &VariableDeclaration) {
        let statements: &[Statement] = match self.file.semantic.nodes().parent_kind(node_id) {
            AstKind::Program(program) => &program.body,
            AstKind::FunctionBody(body) => &body.statements,
            AstKind::BlockStatement(block) => &block.body,
            _ => &[],
        };
        let using_declarations: Vec<&VariableDeclaration> = statements
            .iter()
            .filter_map(|statement| match statement {
                Statement::VariableDeclaration(sibling) if sibling.kind.is_using() => Some(&**sibling),
                _ => None,
            })
            .collect();
        let has_other_resources = using_declarations.len() > 1 || declaration.declarations.len() > 1;
        let mut probe = has_other_resources.then_some("checkResource");
        for pair in using_declarations.windows(2) {
            let is_kind_change = pair[0].kind != pair[1].kind;
            if pair[1].span != declaration.span && !(pair[0].span == declaration.span && is_kind_change) {
                continue;
            }
            let rest_span = Span::new(pair[1].span.start, statements[statements.len() - 1].span().end);
            if self.can_become_block(node_id, statements, rest_span) {
                self.edits.wrap(rest_span, "{", "}");
            } else if is_kind_change {
                probe = Some("refuseResource");
            }
        }
        if !statements.is_empty() {
            self.hoist_initializer(declaration);
        }
        let Some(probe) = probe else { return };
        for resource in declaration
            .declarations
            .iter()
            .filter_map(|declarator| declarator.init.as_ref())
        {
            self.wrap_operand(probe, node_id, declaration.span.start, resource);
        }
    }

    /// Evaluates the initializer of `declaration` in a statement of its own, so that no disposal is awaited if it throws.
    fn hoist_initializer(&mut self, declaration: &VariableDeclaration) {
        let [declarator] = declaration.declarations.as_slice() else {
            return;
        };
        let Some(initializer) = &declarator.init else { return };
        let header_span = Span::new(declaration.span.start, initializer.span().start);
        let header = header_span.source_text(&self.file.stripped.text);
        if header.contains('/') {
            return;
        }
        // Edits only insert text, so the original header becomes a comment.
        let temporary = format!("__$r{}", header_span.start);
        let suffix = format!(";{}{temporary}", header.replace(['\n', '\r'], " "));
        self.edits.wrap(header_span, "/*", format!("*/let {temporary}="));
        self.edits.wrap(initializer.span(), "", suffix);
    }

    /// Returns whether braces around the `statements` in `rest_span` would hide no binding from the earlier ones.
    /// `node_id` is one of `statements`.
    fn can_become_block(&self, node_id: NodeId, statements: &[Statement], rest_span: Span) -> bool {
        let (nodes, scoping) = (self.file.semantic.nodes(), self.file.semantic.scoping());
        let has_module_declaration = statements
            .iter()
            .any(|statement| statement.is_module_declaration() && rest_span.contains_inclusive(statement.span()));
        let has_earlier_reference = scoping
            .iter_bindings_in(nodes.get_node(node_id).scope_id())
            .filter(|symbol_id| rest_span.contains_inclusive(scoping.symbol_span(*symbol_id)))
            .flat_map(|symbol_id| scoping.get_resolved_references(symbol_id))
            .any(|reference| nodes.kind(reference.node_id()).span().start < rest_span.start);
        !has_module_declaration && !has_earlier_reference
    }
}
