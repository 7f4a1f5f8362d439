//! The translation of statements and blocks.

use super::JsWriter;
use crate::dsl::syntax::tree::*;
use crate::dsl::syntax::{Builtin, with_stack};

/// The longest source of a block that is written on one line.
const MAX_INLINE_BLOCK_BYTES: usize = 60;

impl JsWriter<'_> {
    /// Writes the statements and comments of `block`, each on a new line.
    pub(super) fn write_statements(&mut self, block: &Block) {
        for statement in &block.statements {
            self.write_comments_before(statement.span.start);
            self.start_line_at(statement.span.start);
            self.write_statement(statement);
            self.source_offset = statement.span.end;
        }
        self.write_comments_before(block.span.end);
    }

    /// Writes `prefix`, then `block` in braces.
    pub(super) fn write_block(&mut self, prefix: &str, block: &Block) {
        self.write_str(prefix);
        let block_source = &self.source_text[block.span.range()];
        let is_short = block_source.len() <= MAX_INLINE_BLOCK_BYTES && !block_source[1..].contains(['\n', '{']);
        let has_comment = self
            .pending_comments
            .first()
            .is_some_and(|comment| comment.start < block.span.end);
        with_stack(|| match &block.statements[..] {
            [] if !has_comment => self.write_str("{}"),
            [statement] if is_short && !has_comment => {
                self.write_str("{ ");
                self.write_statement(statement);
                self.write_str(" }");
            }
            _ if self.is_excerpt => self.write_str("{ … }"),
            _ => {
                self.write_str("{");
                self.source_offset = block.span.start + 1;
                self.indentation_level += 1;
                self.write_statements(block);
                self.indentation_level -= 1;
                self.start_line();
                self.write_str("}");
            }
        });
    }

    pub(super) fn write_parameters(&mut self, parameters: &[Name]) {
        self.write_str("(");
        for (index, parameter) in parameters.iter().enumerate() {
            if index > 0 {
                self.write_str(", ");
            }
            self.write_name(*parameter);
        }
        self.write_str(")");
    }

    fn write_statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Let { name, value } => self.write_declaration(*name, value.as_ref()),
            StatementKind::Function { name, function } => {
                self.write_str(if function.is_async {
                    "async function "
                } else {
                    "function "
                });
                self.write_name(*name);
                self.write_parameters(&function.parameters);
                self.write_block(" ", &function.body);
                self.restore_function_name(*name);
            }
            StatementKind::If { branches, else_block } => {
                for (index, (condition, body)) in branches.iter().enumerate() {
                    let prefix = if index == 0 { "if (" } else { " else if (" };
                    self.write_delimited(prefix, strip_parentheses(condition), ")");
                    self.write_block(" ", body);
                }
                if let Some(else_block) = else_block {
                    self.write_block(" else ", else_block);
                }
            }
            StatementKind::While { condition, body } => {
                self.write_delimited("while (", strip_parentheses(condition), ")");
                self.write_block(" ", body);
            }
            StatementKind::ForRange { name, start, end, body } => {
                let counter = self.translate_name(*name);
                self.write_delimited(&format!("for (let {counter} = "), start, &format!("; {counter} < "));
                self.write_operand(end, BinaryOperator::Less.precedence() + 1);
                self.write_block(&format!("; {counter}++) "), body);
            }
            StatementKind::ForEach { name, list, body } => {
                self.write_str("for (const ");
                self.write_name(*name);
                self.write_delimited(" of ", list, ")");
                self.write_block(" ", body);
            }
            StatementKind::Break => self.write_str("break;"),
            StatementKind::Continue => self.write_str("continue;"),
            StatementKind::Return(None) => self.write_str("return;"),
            StatementKind::Return(Some(value)) => self.write_delimited("return ", value, ";"),
            StatementKind::Throw(value) => self.write_delimited("throw ", value, ";"),
            StatementKind::Try { body, catch, finally } => {
                self.write_block("try ", body);
                if let Some((parameter, catch_block)) = catch {
                    self.write_str(" catch");
                    if let Some(parameter) = parameter {
                        self.write_str(" ");
                        self.write_parameters(&[*parameter]);
                    }
                    self.write_block(" ", catch_block);
                }
                if let Some(finally_block) = finally {
                    self.write_block(" finally ", finally_block);
                }
            }
            StatementKind::Expression(expression) => match expression.kind {
                // A lone string at the start of a function would be a directive, such as "use strict".
                ExpressionKind::Text(_) => self.write_delimited("(", expression, ");"),
                // In an excerpt `busy` is written as its loop, which ends in a semicolon of its own.
                ExpressionKind::Builtin {
                    builtin: Builtin::Busy, ..
                } if self.is_excerpt => self.write_expression(expression),
                _ => self.write_delimited("", expression, ";"),
            },
        }
    }

    fn write_declaration(&mut self, name: Name, value: Option<&Expression>) {
        let Some(value) = value else {
            self.write_str("let ");
            self.write_name(name);
            self.write_str(";");
            return;
        };
        let is_reassigned = self.tree.binding(name.binding).is_reassigned;
        self.write_str(if is_reassigned { "let " } else { "const " });
        self.write_name(name);
        self.write_delimited(" = ", value, ";");
        if matches!(value.kind, ExpressionKind::Function(_)) {
            self.restore_function_name(name);
        }
    }

    /// Makes a function that had to be renamed print under its original `name`.
    fn restore_function_name(&mut self, name: Name) {
        let original_name = &self.source_text[name.span.range()];
        let translated_name = self.translate_name(name);
        if translated_name != original_name && self.usage.is_used_as_value(self.tree, name.binding) {
            self.start_line();
            self.write_str(&format!(
                "Object.defineProperty({translated_name}, \"name\", {{ value: \"{original_name}\" }});"
            ));
        }
    }
}

fn strip_parentheses(expression: &Expression) -> &Expression {
    match &expression.kind {
        ExpressionKind::Group(inner) => inner,
        _ => expression,
    }
}
