//! Blocks, declarations, branches and `return`.

use super::variables::FunctionIdentity;
use super::{Compiler, JumpScope, is_static};
use crate::base::source::Span;
use crate::dsl::interpreter::instruction::Instruction;
use crate::dsl::interpreter::value::Value;
use crate::dsl::syntax::tree::{Block, Expression, Function, Name, Statement, StatementKind};

impl<'a> Compiler<'a> {
    /// Compiles `block`. All of its variables exist, and its functions are defined, before its first statement runs.
    pub(super) fn compile_block(&mut self, block: &'a Block) {
        self.with_slot_scope(|compiler| {
            for statement in &block.statements {
                if let StatementKind::Let { name, .. } | StatementKind::Function { name, .. } = statement.kind {
                    compiler.declare_variable(name);
                }
            }
            for statement in &block.statements {
                if let StatementKind::Function { name, function } = &statement.kind {
                    compiler.with_slot_scope(|compiler| compiler.hoist_function(*name, function));
                }
            }
            for statement in &block.statements {
                compiler.with_slot_scope(|compiler| compiler.compile_statement(statement));
            }
        });
    }

    fn hoist_function(&mut self, name: Name, function: &'a Function) {
        let identity = if is_static(self.get_variable_slot(name)) {
            FunctionIdentity::Unobservable
        } else {
            FunctionIdentity::Observable
        };
        let closure = self.compile_closure(function, &self.tree.binding(name.binding).name, identity);
        self.store_variable(name, closure);
    }

    fn compile_statement(&mut self, statement: &'a Statement) {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Let { name, value } => {
                let input = match value {
                    Some(value) => self.compile_assigned_value(*name, value, self.find_direct_slot(*name)),
                    None => self.intern_constant(Value::UNDEFINED),
                };
                self.store_variable(*name, input);
            }
            StatementKind::Function { .. } => {}
            StatementKind::If { branches, else_block } => self.compile_if(branches, else_block.as_ref()),
            StatementKind::While { condition, body } => {
                self.compile_while_loop(condition, body, span.extend_to(condition.span));
            }
            StatementKind::ForRange { name, start, end, body } => {
                self.compile_range_loop(*name, start, end, body, span.extend_to(end.span));
            }
            StatementKind::ForEach { name, list, body } => {
                self.compile_for_each_loop(*name, list, body, span.extend_to(list.span));
            }
            StatementKind::Break => self.compile_break(),
            StatementKind::Continue => self.compile_continue(),
            StatementKind::Return(value) => self.compile_return(value.as_ref(), span),
            StatementKind::Throw(value) => {
                let input = self.compile_expression(value);
                self.emit(Instruction::Throw { input }, span);
            }
            StatementKind::Try { body, catch, finally } => match finally {
                Some(finally) => self.compile_try_finally(body, catch.as_ref(), finally),
                None => self.compile_try_catch(body, catch.as_ref()),
            },
            StatementKind::Expression(expression) => {
                self.compile_expression(expression);
            }
        }
    }

    fn compile_if(&mut self, branches: &'a [(Expression, Block)], else_block: Option<&'a Block>) {
        let mut exit_jumps = Vec::new();
        for (index, (condition, block)) in branches.iter().enumerate() {
            let skip_jump = self.compile_condition(condition);
            self.compile_block(block);
            if index + 1 < branches.len() || else_block.is_some() {
                exit_jumps.push(self.emit_jump());
            }
            self.patch_jumps([skip_jump]);
        }

        if let Some(block) = else_block {
            self.compile_block(block);
        }
        self.patch_jumps(exit_jumps);
    }

    /// Compiles a `return`, which first runs each enclosing `finally` block.
    fn compile_return(&mut self, value: Option<&'a Expression>, span: Span) {
        let mut result = match value {
            Some(value) => self.compile_expression(value),
            None => self.intern_constant(Value::UNDEFINED),
        };

        let mut jump_scopes = std::mem::take(&mut self.function.jump_scopes);
        for scope in jump_scopes.iter_mut().rev() {
            if let JumpScope::Finally {
                return_address,
                pending_result,
                entry_jumps,
            } = scope
            {
                self.emit_move(*pending_result, result);
                result = *pending_result;
                entry_jumps.push(self.emit_enter_finally(*return_address));
            }
        }
        self.function.jump_scopes = jump_scopes;
        self.emit(Instruction::Return { input: result }, span);
    }
}
