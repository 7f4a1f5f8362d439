//! Probes at the points where a function is entered, suspended and left.
//!
//! In a traced run, each call of a function holds a frame object in the constant `__$f`. The engine frees it when the
//! function returns or throws, which reports the exit without a `try` statement that would change scoping.

use oxc::ast::AstKind;
use oxc::ast::ast::{
    ArrowFunctionBody, AwaitExpression, Expression, ForOfStatement, FunctionBody, ReturnStatement, YieldExpression,
};
use oxc::semantic::NodeId;
use oxc::span::GetSpan;

use super::{Instrumenter, ProbeLevel, SiteId, SiteKind};
use crate::javascript::compile::callee::{MESSAGE_DEPTH, describe_expression, find_name_span};
use crate::javascript::compile::effects::is_read_only_continuation;
use crate::javascript::compile::parse::is_async_function;

const NO_FRAME: &str = "0";

impl Instrumenter<'_> {
    /// Declares `__$f` at the start of the function or arrow function `node_id`.
    pub(super) fn instrument_function(&mut self, node_id: NodeId, kind: AstKind) {
        let body = match kind {
            AstKind::Function(function) => function.body.as_deref(),
            AstKind::ArrowFunctionExpression(arrow) => match &arrow.body {
                ArrowFunctionBody::FunctionBody(body) => Some(&**body),
                expression => {
                    let site = self.add_function_site(node_id);
                    self.edits.wrap(
                        expression.span(),
                        format!("{{const __$f=__$.enter({site});return "),
                        "}",
                    );
                    if arrow.r#async {
                        let return_site = self.add_keyword_site(arrow.span.start);
                        self.wrap_storing_operand(return_site, "__$f", expression.span());
                    }
                    None
                }
            },
            _ => None,
        };
        if let Some(body) = body {
            self.instrument_function_body(node_id, kind, body);
        }
    }

    fn instrument_function_body(&mut self, node_id: NodeId, kind: AstKind, body: &FunctionBody) {
        let site = self.add_function_site(node_id);
        self.insert_after_prologue(body, &format!("const __$f=__$.enter({site})"));
        if is_async_function(kind) {
            let end_site = self.add_keyword_site(body.span.end - 1);
            self.edits.insert(body.span.end - 1, format!(";__$.at({end_site},0)"));
        }
    }

    fn add_function_site(&mut self, node_id: NodeId) -> SiteId {
        let nodes = self.file.semantic.nodes();
        let (kind, parent_kind) = (nodes.kind(node_id), nodes.parent_kind(node_id));
        let definition = match parent_kind {
            AstKind::MethodDefinition(method) => method.span,
            AstKind::ObjectProperty(property) if property.method => property.span,
            _ => kind.span(),
        };
        let name = match (kind, parent_kind) {
            (AstKind::Function(function), _) if function.id.is_some() => function.name().map(|name| name.to_string()),
            (_, AstKind::MethodDefinition(method)) => method.key.name().map(String::from),
            (_, AstKind::ObjectProperty(property)) => property.key.name().map(String::from),
            (_, AstKind::PropertyDefinition(field)) => field.key.name().map(String::from),
            (_, AstKind::VariableDeclarator(variable)) => {
                variable.id.get_identifier_name().map(|name| name.to_string())
            }
            _ => None,
        };
        let span = self.file.stripped.map_function_range(definition.start..definition.end);
        self.add_site(
            span,
            SiteKind::Function {
                name: name.unwrap_or_default().into(),
            },
            false,
        )
    }

    /// Returns the expression for the frame of the function around `node_id`, if that function can be resumed.
    pub(super) fn get_frame_argument(&self, node_id: NodeId) -> &'static str {
        if self.level != ProbeLevel::Traced {
            return NO_FRAME;
        }
        for kind in self.file.semantic.nodes().ancestor_kinds(node_id) {
            match kind {
                AstKind::Function(function) if function.r#async || function.generator => return "__$f",
                AstKind::ArrowFunctionExpression(arrow) if arrow.r#async => return "__$f",
                AstKind::Function(_)
                | AstKind::ArrowFunctionExpression(_)
                | AstKind::FormalParameters(_)
                | AstKind::PropertyDefinition(_)
                | AstKind::StaticBlock(_) => break,
                _ => {}
            }
        }
        NO_FRAME
    }

    /// Passes `operand`, which follows the keyword at `keyword_offset`, through the method `probe` of `__$`.
    pub(super) fn wrap_operand(&mut self, probe: &str, node_id: NodeId, keyword_offset: u32, operand: &Expression) {
        let site = self.add_keyword_site(keyword_offset);
        let frame = self.get_frame_argument(node_id);
        self.edits
            .wrap(operand.span(), format!(" __$.{probe}({site},{frame},("), "))");
    }

    pub(super) fn instrument_await(&mut self, node_id: NodeId, expression: &AwaitExpression) {
        self.wrap_operand("await", node_id, expression.span.start, &expression.argument);
        if is_read_only_continuation(self.file, node_id)
            && let Some(site) = self.sites.last_mut()
        {
            site.kind = SiteKind::ReadOnlyAwait;
        }
    }

    /// In an async generator, `yield` awaits its operand.
    pub(super) fn instrument_yield(&mut self, node_id: NodeId, expression: &YieldExpression) {
        let probe = match (self.file.is_in_async_function(node_id), expression.delegate) {
            (true, true) => "delegate",
            (true, false) => "await",
            (false, _) if self.level == ProbeLevel::Traced => "suspend",
            (false, _) => return,
        };
        if let Some(operand) = &expression.argument {
            self.wrap_operand(probe, node_id, expression.span.start, operand);
            return;
        }
        // The parentheses of the probe must not join the next line, so a line break after `yield` needs a `;`.
        let site = self.add_keyword_site(expression.span.start);
        let frame = self.get_frame_argument(node_id);
        let nodes = self.file.semantic.nodes();
        let mut ancestors = nodes
            .ancestor_kinds(node_id)
            .take_while(|kind| kind.span().end == expression.span.end);
        let terminator = if ancestors.any(|kind| kind.is_statement()) {
            ";"
        } else {
            ""
        };
        self.edits
            .wrap(expression.span, "", format!(" __$.{probe}({site},{frame}){terminator}"));
    }

    /// In an async generator, `return` awaits its operand. In an async function, it resolves a promise.
    pub(super) fn instrument_return(&mut self, node_id: NodeId, statement: &ReturnStatement) {
        let Some(function) = self
            .file
            .find_enclosing_function(node_id)
            .filter(|kind| is_async_function(*kind))
        else {
            return;
        };
        let is_generator = matches!(function, AstKind::Function(function) if function.generator);
        match &statement.argument {
            Some(operand) if is_generator => self.wrap_operand("await", node_id, statement.span.start, operand),
            _ if self.level != ProbeLevel::Traced => {}
            Some(operand) => self.wrap_operand("at", node_id, statement.span.start, operand),
            None => {
                let site = self.add_keyword_site(statement.span.start);
                self.edits.wrap(statement.span, format!("{{__$.at({site},0);"), "}");
            }
        }
    }

    /// Passes the iterable of `for await` through an adapter that reports each implicit `await`.
    ///
    /// If the body throws, QuickJS does not await the closing of the iterator, so a `catch` around the loop does.
    pub(super) fn instrument_for_await(&mut self, node_id: NodeId, statement: &ForOfStatement) {
        let text = &self.file.stripped.text[statement.span.start as usize..];
        let await_offset = statement.span.start + text.find("await").unwrap_or(0) as u32;
        let await_site = self.add_keyword_site(await_offset);

        let description = describe_expression(&statement.right, MESSAGE_DEPTH);
        let message = match statement.right.without_parentheses() {
            Expression::CallExpression(_) => {
                format!("{description} is not a function or its return value is not async iterable")
            }
            _ => format!("{description} is not async iterable"),
        };
        let span = find_name_span(self.file, &statement.right);
        let iterable_site = self.add_site(
            span,
            SiteKind::AsyncIteration {
                message: message.into(),
            },
            false,
        );
        let frame = self.get_frame_argument(node_id);
        let ancestors = self.file.semantic.nodes().ancestor_kinds(node_id);
        let outermost_label = ancestors
            .take_while(|kind| matches!(kind, AstKind::LabeledStatement(_)))
            .last();
        let range = outermost_label.map_or(statement.span, |label| label.span());
        let await_close = "const __$c=__$a?.handleError(__$x);if(__$c)try{await __$c}catch{}";
        self.edits.wrap(
            range,
            "{let __$a;try{",
            format!("}}catch(__$x){{{await_close}throw __$x}}}}"),
        );
        let prefix = format!(" __$a=__$.forAwait({await_site},{frame},");
        self.edits
            .wrap(statement.right.span(), prefix, format!(",{iterable_site})"));
    }
}
