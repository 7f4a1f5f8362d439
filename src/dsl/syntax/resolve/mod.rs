//! Name resolution: binds each name to its declaration, and finds the errors that need no run.

mod errors;
mod scopes;

use super::errors::MAX_ERRORS;
use super::tree::*;
use super::{Builtin, with_stack};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use errors::ResolveError;
use scopes::{FunctionScope, Scopes};

/// The initialisation offset of a binding that has a value throughout its scope.
const ALWAYS_INITIALIZED: u32 = 0;

/// The state of one walk over the tree.
struct Resolver<'a> {
    text: &'a str,
    scopes: Scopes<'a>,
    errors: Vec<Diagnostic>,
}

/// Fills in the bindings of `tree`, whose source is `text`, and returns the errors.
pub(super) fn resolve_names(tree: &mut Tree, text: &str) -> Vec<Diagnostic> {
    let mut resolver = Resolver {
        text,
        scopes: Scopes::new(text),
        errors: Vec::new(),
    };
    resolver.resolve_block(&mut tree.body, &mut []);
    tree.bindings = resolver.scopes.bindings;
    resolver.errors
}

impl Resolver<'_> {
    /// Records `error` at `span`. A diagnostic can need a search of all names, so none is built past the limit.
    fn report_error(&mut self, span: Span, error: ResolveError) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(error.to_diagnostic(span, self.text, &self.scopes));
        }
    }

    fn declare_name(&mut self, name: &mut Name, kind: BindingKind, scope: Span, initialization_offset: u32) {
        // A program that is one `for` statement has two scopes with the same span.
        let is_loop_variable = matches!(kind, BindingKind::Counter | BindingKind::Element);
        if !is_loop_variable && let Some(binding_id) = self.scopes.find_binding(&self.text[name.span.range()]) {
            let existing = &self.scopes.bindings[binding_id.0 as usize];
            if existing.scope == scope {
                self.report_error(
                    name.span,
                    ResolveError::DuplicateDeclaration {
                        first_declaration: existing.span,
                    },
                );
            }
        }
        name.binding = self.scopes.add_binding(name.span, kind, scope, initialization_offset);
    }

    fn resolve_reference(&mut self, name: &mut Name, is_assigned: bool) {
        let Some(binding_id) = self.scopes.find_binding(&self.text[name.span.range()]) else {
            self.report_error(name.span, ResolveError::UnknownName { is_assigned });
            return;
        };
        name.binding = binding_id;
        self.scopes.record_use(binding_id, name.span);

        let binding = &mut self.scopes.bindings[binding_id.0 as usize];
        binding.is_reassigned |= is_assigned;
        if is_assigned && binding.kind == BindingKind::Element {
            let declaration = binding.span;
            self.report_error(name.span, ResolveError::AssignmentToElement { declaration });
        }
    }

    /// Resolves `block` in a scope that also has `parameters`. As in JavaScript, declarations are visible from its start.
    fn resolve_block(&mut self, block: &mut Block, parameters: &mut [Name]) {
        let scope_start = self.scopes.enter_scope();
        for parameter in parameters {
            self.declare_name(parameter, BindingKind::Parameter, block.span, ALWAYS_INITIALIZED);
        }

        // While a block only sets names to literals, no code runs that could use one before its declaration.
        let mut has_run_code = false;
        for statement in &mut block.statements {
            match &mut statement.kind {
                StatementKind::Let { name, value } => {
                    has_run_code |= !value.as_ref().is_none_or(is_literal);
                    let initialization_offset = if has_run_code {
                        statement.span.end
                    } else {
                        ALWAYS_INITIALIZED
                    };
                    self.declare_name(name, BindingKind::Let, block.span, initialization_offset);
                }
                StatementKind::Function { name, .. } => {
                    self.declare_name(name, BindingKind::Function, block.span, ALWAYS_INITIALIZED)
                }
                _ => has_run_code = true,
            }
        }

        with_stack(|| {
            for statement in &mut block.statements {
                self.resolve_statement(statement);
            }
        });
        self.scopes.exit_scope(scope_start);
    }

    fn resolve_statement(&mut self, statement: &mut Statement) {
        let span = statement.span;
        match &mut statement.kind {
            StatementKind::Let { value, .. } | StatementKind::Return(value) => {
                self.resolve_expressions(value.as_mut_slice())
            }
            StatementKind::Throw(value) | StatementKind::Expression(value) => self.resolve_expression(value),
            StatementKind::Function { function, .. } => self.resolve_function(function, Some(span.start)),
            StatementKind::If { branches, else_block } => {
                for (condition, body) in branches {
                    self.resolve_expression(condition);
                    self.resolve_block(body, &mut []);
                }
                if let Some(else_block) = else_block {
                    self.resolve_block(else_block, &mut []);
                }
            }
            StatementKind::While { condition, body } => {
                self.resolve_expression(condition);
                self.resolve_loop_body(body);
            }
            StatementKind::ForRange { name, start, end, body } => {
                let scope_start = self.scopes.enter_scope();
                self.declare_name(name, BindingKind::Counter, span, start.span.end);
                self.resolve_expression(start);
                self.resolve_expression(end);
                self.resolve_loop_body(body);
                self.scopes.exit_scope(scope_start);
            }
            StatementKind::ForEach { name, list, body } => {
                let scope_start = self.scopes.enter_scope();
                self.declare_name(name, BindingKind::Element, span, list.span.end);
                self.resolve_expression(list);
                self.resolve_loop_body(body);
                self.scopes.exit_scope(scope_start);
            }
            StatementKind::Break | StatementKind::Continue => {
                if self.scopes.current_function().loop_depth == 0 {
                    self.report_error(span, ResolveError::JumpOutsideLoop);
                }
            }
            StatementKind::Try { body, catch, finally } => {
                self.resolve_block(body, &mut []);
                if let Some((parameter, catch_block)) = catch {
                    self.resolve_block(catch_block, parameter.as_mut_slice());
                }
                if let Some(finally_block) = finally {
                    self.resolve_block(finally_block, &mut []);
                }
            }
        }
    }

    fn resolve_loop_body(&mut self, body: &mut Block) {
        self.scopes.current_function().loop_depth += 1;
        self.resolve_block(body, &mut []);
        self.scopes.current_function().loop_depth -= 1;
    }

    /// Resolves `function`. `hoisted_start` is the start of its declaration, if it is hoisted.
    fn resolve_function(&mut self, function: &mut Function, hoisted_start: Option<u32>) {
        let hoisted_start = hoisted_start.or(self.scopes.current_function().hoisted_start);
        self.scopes.functions.push(FunctionScope {
            id: function.id,
            span: function.span,
            is_async: function.is_async,
            hoisted_start,
            loop_depth: 0,
            captures: Vec::new(),
        });
        self.resolve_block(&mut function.body, &mut function.parameters);
        function.captures = self
            .scopes
            .functions
            .pop()
            .expect("the function was pushed above")
            .captures;
    }

    fn resolve_expressions(&mut self, expressions: &mut [Expression]) {
        for expression in expressions {
            self.resolve_expression(expression);
        }
    }

    fn resolve_expression(&mut self, expression: &mut Expression) {
        use ExpressionKind::*;
        self.recognize_builtin_call(expression);
        with_stack(|| match &mut expression.kind {
            Number(_) | Text(_) | Boolean(_) | Null | Undefined => {}
            Name(name) => self.resolve_reference(name, false),
            Template(parts) => {
                for part in parts {
                    if let TemplatePart::Value(value) = part {
                        self.resolve_expression(value);
                    }
                }
            }
            List(items) | Log { arguments: items, .. } | Builtin { arguments: items, .. } => {
                self.resolve_expressions(items)
            }
            Group(value) | Unary(_, value) => self.resolve_expression(value),
            Function(function) | AsyncBlock(function) | NewPromise(function) | Thenable(function) => {
                self.resolve_function(function, None);
            }
            Schedule(schedule) => {
                self.resolve_expressions(schedule.argument.as_mut_slice());
                self.resolve_function(&mut schedule.callback, None);
            }
            Await { keyword_span, value } => {
                let function = self.scopes.current_function();
                if !function.is_async {
                    let function_span = function.span;
                    self.report_error(*keyword_span, ResolveError::AwaitOutsideAsync { function_span });
                }
                self.resolve_expression(value);
            }
            Binary { first, rest } => {
                self.resolve_expression(first);
                for (_, operand) in rest {
                    self.resolve_expression(operand);
                }
            }
            Assign { name, value, .. } => {
                self.resolve_reference(name, true);
                self.resolve_expression(value);
            }
            Chain { head, links } => {
                self.resolve_expression(head);
                self.resolve_links(links);
            }
        });
    }

    fn resolve_links(&mut self, links: &mut [Link]) {
        for pair in links.windows(2) {
            // The outcomes of `allSettled` hold the program's own values, which may be functions.
            if let (LinkKind::Member(name), LinkKind::Call(_)) = (&pair[0].kind, &pair[1].kind)
                && !matches!(name.as_str(), "value" | "reason")
            {
                self.report_error(pair[0].span, ResolveError::MethodCall { name });
            }
        }
        for link in links {
            match &mut link.kind {
                LinkKind::Call(arguments) => self.resolve_expressions(arguments),
                LinkKind::Index(index) => self.resolve_expression(index),
                LinkKind::Member(_) => {}
                LinkKind::Handler { callback, .. } => self.resolve_function(callback, None),
            }
        }
    }

    /// If `expression` starts with a call of a built-in function that no binding shadows, rewrites that call.
    fn recognize_builtin_call(&mut self, expression: &mut Expression) {
        let ExpressionKind::Chain { head, links } = &mut expression.kind else {
            return;
        };
        let first_link = &mut links[0];
        let (ExpressionKind::Name(_), LinkKind::Call(arguments)) = (&head.kind, &mut first_link.kind) else {
            return;
        };
        let name_span = head.span;
        let name = &self.text[name_span.range()];
        let (Some(builtin), None) = (Builtin::from_name(name), self.scopes.find_binding(name)) else {
            return;
        };

        let span = name_span.extend_to(first_link.span);
        let arguments = std::mem::take(arguments);
        if !builtin.info().argument_count.contains(&arguments.len()) {
            self.report_error(
                span,
                ResolveError::WrongArgumentCount {
                    builtin,
                    arguments: &arguments,
                },
            );
        }
        let call = Expression {
            span,
            kind: ExpressionKind::Builtin {
                builtin,
                name_span,
                arguments,
            },
        };
        links.remove(0);
        if links.is_empty() {
            *expression = call;
        } else {
            **head = call;
        }
    }
}

fn is_literal(expression: &Expression) -> bool {
    use ExpressionKind::*;
    matches!(expression.kind, Number(_) | Text(_) | Boolean(_) | Null | Undefined)
}
