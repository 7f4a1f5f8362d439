//! Probes that record what V8's error message would name, if an operand is not iterable or cannot be destructured.

use oxc::ast::AstKind;
use oxc::ast::ast::{BindingPattern, Expression, FormalParameter, ObjectPattern, VariableDeclarator};
use oxc::semantic::NodeId;
use oxc::span::GetSpan;

use super::{Instrumenter, SiteKind};
use crate::javascript::compile::callee::{MESSAGE_DEPTH, describe_expression, find_name_span};

impl Instrumenter<'_> {
    pub(super) fn instrument_iterable(&mut self, operand: &Expression) {
        let expression = match operand.without_parentheses() {
            Expression::ArrayExpression(_) => return,
            Expression::CallExpression(call) => format!("{}(...)", describe_expression(&call.callee, MESSAGE_DEPTH)),
            _ => describe_expression(operand, MESSAGE_DEPTH),
        };
        let expression = expression.into();
        self.instrument_operand(operand, SiteKind::Iteration { expression });
    }

    pub(super) fn instrument_destructuring(&mut self, declarator: &VariableDeclarator) {
        match (&declarator.id, &declarator.init) {
            (BindingPattern::ArrayPattern(_), Some(operand)) => self.instrument_iterable(operand),
            (BindingPattern::ObjectPattern(pattern), Some(operand)) => {
                let message = format_destructuring_message(pattern, &describe_expression(operand, MESSAGE_DEPTH));
                self.instrument_operand(
                    operand,
                    SiteKind::Destructuring {
                        message: message.into(),
                    },
                );
            }
            _ => {}
        }
    }

    /// Gives an object pattern the default value `undefined`, whose evaluation sets the site.
    ///
    /// A default lowers the function's `length`, so it is omitted if the program may read that.
    pub(super) fn instrument_parameter(&mut self, node_id: NodeId, parameter: &FormalParameter) {
        let (BindingPattern::ObjectPattern(pattern), None) = (&parameter.pattern, &parameter.initializer) else {
            return;
        };
        let function_parent = self.file.semantic.nodes().ancestor_kinds(node_id).nth(2);
        let is_reaction =
            matches!(function_parent, Some(AstKind::CallExpression(call)) if call.callee_name() == Some("then"));
        if self.may_read_function_length && !is_reaction {
            return;
        }
        let message = format_destructuring_message(pattern, "undefined");
        let span = self.file.stripped.map_token(pattern.span.start);
        let site = self.add_site(
            span,
            SiteKind::Destructuring {
                message: message.into(),
            },
            true,
        );
        self.edits
            .wrap(pattern.span, "", format!("=(__$.s={site},__$.v=void 0)"));
    }

    fn instrument_operand(&mut self, operand: &Expression, kind: SiteKind) {
        let site = self.add_site(find_name_span(self.file, operand), kind, true);
        self.wrap_storing_operand(site, "0", operand.span());
    }
}

fn format_destructuring_message(pattern: &ObjectPattern, operand: &str) -> String {
    match pattern
        .properties
        .first()
        .and_then(|property| property.key.static_name())
    {
        Some(name) => format!("Cannot destructure property '{name}' of '{operand}'"),
        None => format!("Cannot destructure '{operand}'"),
    }
}
