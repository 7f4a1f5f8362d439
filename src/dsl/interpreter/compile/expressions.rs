//! Expressions. Compiling one returns the slot that holds its value, so a variable or a constant needs no instruction.

use super::Compiler;
use super::variables::FunctionIdentity;
use crate::base::source::Span;
use crate::dsl::interpreter::instruction::Instruction;
use crate::dsl::interpreter::slots::{Slot, SlotRange};
use crate::dsl::interpreter::value::Value;
use crate::dsl::syntax::tree::{BinaryOperator, Expression, ExpressionKind, Function, Name, Schedule};
use crate::dsl::syntax::{Builtin, with_stack};
use crate::runtime::Primitive;

/// The depth to which an expression is searched for side effects before it is assumed to have some.
const MAX_PURITY_DEPTH: u8 = 3;

impl<'a> Compiler<'a> {
    /// Compiles `expression`, and returns the slot that holds its value.
    pub(super) fn compile_expression(&mut self, expression: &'a Expression) -> Slot {
        self.compile_with_hint(expression, None)
    }

    /// Compiles `expression`, and returns the slot that holds its value, which may be `preferred_output`.
    /// Only the last instruction writes that slot, because the expression may also read it.
    pub(super) fn compile_with_hint(&mut self, expression: &'a Expression, preferred_output: Option<Slot>) -> Slot {
        let inner = strip_parentheses(expression);
        match &inner.kind {
            ExpressionKind::Number(number) => self.intern_constant((*number).into()),
            ExpressionKind::Text(text) => self.intern_literal(text),
            ExpressionKind::Boolean(boolean) => self.intern_constant((*boolean).into()),
            ExpressionKind::Null => self.intern_constant(Value::NULL),
            ExpressionKind::Undefined => self.intern_constant(Value::UNDEFINED),
            ExpressionKind::Name(name) => self.load_variable(*name),
            ExpressionKind::Function(function) => self.compile_closure(function, "", FunctionIdentity::Observable),
            ExpressionKind::Assign { name, operator, value } => {
                with_stack(|| self.compile_assignment(*name, *operator, value, expression.span))
            }
            ExpressionKind::Log {
                keyword_span,
                arguments,
                ..
            } => {
                let arguments = self.with_slot_scope(|compiler| compiler.compile_sequence(arguments));
                self.emit(Instruction::Log { arguments }, *keyword_span);
                self.intern_constant(Value::UNDEFINED)
            }
            _ => {
                let output = preferred_output.unwrap_or_else(|| self.allocate_locals(1));
                self.with_slot_scope(|compiler| compiler.compile_into(inner, output));
                output
            }
        }
    }

    /// Compiles `expression` so that its value is in `output`.
    fn compile_into(&mut self, expression: &'a Expression, output: Slot) {
        let span = expression.span;
        match &expression.kind {
            ExpressionKind::Template(parts) => self.compile_template(parts, output, span),
            ExpressionKind::Binary { first, rest } => self.compile_binary(first, rest, output, span),
            ExpressionKind::Unary(operator, operand) => {
                let input = self.compile_expression(operand);
                self.emit(
                    Instruction::Unary {
                        operator: *operator,
                        output,
                        input,
                    },
                    span,
                );
            }
            ExpressionKind::Chain { head, links } => self.compile_chain(head, links, output),
            ExpressionKind::List(items) => {
                let items = self.compile_sequence(items);
                self.emit(Instruction::NewList { output, items }, span);
            }
            ExpressionKind::Schedule(schedule) => self.compile_schedule(schedule, output),
            ExpressionKind::AsyncBlock(function) => {
                let callee = self.compile_callback(function);
                self.emit(
                    Instruction::Call {
                        output,
                        callee,
                        arguments: SlotRange::default(),
                    },
                    span,
                );
            }
            ExpressionKind::NewPromise(executor) => self.compile_new_promise(executor, output, span),
            ExpressionKind::Thenable(then) => {
                let then = self.compile_closure(then, "then", FunctionIdentity::Observable);
                self.emit(Instruction::NewThenable { output, then }, span);
            }
            ExpressionKind::Builtin {
                builtin,
                name_span,
                arguments,
            } => {
                self.compile_builtin_call(*builtin, arguments.first(), output, *name_span);
            }
            ExpressionKind::Await { keyword_span, value } => {
                let input = self.compile_expression(value);
                self.emit_with_primitive(Instruction::Await { output, input }, Primitive::Await, *keyword_span);
            }
            _ => {
                let input = self.compile_expression(expression);
                self.emit_move(output, input);
            }
        }
    }

    fn compile_schedule(&mut self, schedule: &'a Schedule, output: Slot) {
        let primitive = schedule.primitive;
        let argument = schedule
            .argument
            .as_ref()
            .map(|argument| self.compile_expression(argument));
        let callback = self.compile_callback(&schedule.callback);
        let instruction = match schedule.event {
            Some(event) => Instruction::AddListener {
                event,
                output,
                callback,
            },
            None => Instruction::Schedule {
                primitive,
                output,
                callback,
                argument,
            },
        };
        self.emit_with_primitive(instruction, primitive, schedule.keyword_span);
    }

    fn compile_new_promise(&mut self, executor: &'a Function, output: Slot, span: Span) {
        let executor = self.compile_callback(executor);
        // The promise is stored before its executor runs, and the executor may read the variable that is `output`.
        let promise = self.allocate_locals(1);
        self.emit_with_primitive(
            Instruction::NewPromise {
                output: promise,
                executor,
            },
            Primitive::Promise,
            span,
        );
        self.emit_move(output, promise);
    }

    fn compile_builtin_call(&mut self, builtin: Builtin, argument: Option<&'a Expression>, output: Slot, span: Span) {
        let argument_slot = argument.map(|argument| self.compile_expression(argument));
        let instruction = Instruction::CallBuiltin {
            builtin,
            output,
            argument: argument_slot,
        };
        let pc = self.emit_with_primitive(instruction, builtin.primitive().unwrap_or(Primitive::Reaction), span);

        // In JavaScript, such a builtin is a method of its argument, whose text an error message shows.
        let is_method = builtin.javascript_template().starts_with("$A.");
        if is_method && let Some(receiver) = argument {
            let text_index = self.add_text_for_expression(receiver);
            self.set_operand_text(pc, text_index);
        }
    }

    /// Compiles a `value` that is assigned to the variable `name`. A function literal takes the variable's name.
    pub(super) fn compile_assigned_value(
        &mut self,
        name: Name,
        value: &'a Expression,
        preferred_output: Option<Slot>,
    ) -> Slot {
        match &strip_parentheses(value).kind {
            ExpressionKind::Function(function) => self.compile_closure(
                function,
                &self.tree.binding(name.binding).name,
                FunctionIdentity::Observable,
            ),
            _ => self.compile_with_hint(value, preferred_output),
        }
    }

    /// Compiles `name = value`, or a compound assignment if there is an `operator`.
    fn compile_assignment(
        &mut self,
        name: Name,
        operator: Option<BinaryOperator>,
        value: &'a Expression,
        span: Span,
    ) -> Slot {
        let result = match operator {
            Some(operator) => {
                let current_value = self.load_variable(name);
                let left = self.preserve_operand(current_value, [value]);
                let right = self.compile_expression(value);
                let output = self.find_direct_slot(name).unwrap_or_else(|| self.allocate_locals(1));
                self.emit_binary(operator, output, left, right, span);
                output
            }
            None if self.tree.binding(name.binding).may_be_uninitialized => {
                let result = self.compile_assigned_value(name, value, None);
                // The load throws if the declaration has not run.
                self.load_variable(name);
                result
            }
            None => self.compile_assigned_value(name, value, self.find_direct_slot(name)),
        };
        self.store_variable(name, result);
        result
    }

    /// Returns a slot that still holds the value of `operand` after `later_expressions`, which may assign to it.
    pub(super) fn preserve_operand(
        &mut self,
        operand: Slot,
        later_expressions: impl IntoIterator<Item = &'a Expression>,
    ) -> Slot {
        if later_expressions
            .into_iter()
            .all(|expression| is_pure(expression, MAX_PURITY_DEPTH))
        {
            return operand;
        }
        let copy = self.allocate_locals(1);
        self.emit_move(copy, operand);
        copy
    }

    /// Compiles `expressions` into consecutive slots.
    pub(super) fn compile_sequence(&mut self, expressions: &'a [Expression]) -> SlotRange {
        let count = expressions.len() as u32;
        let first = self.allocate_locals(count);
        for (index, expression) in (0..).zip(expressions) {
            let output = first.offset(index);
            let input = self.with_slot_scope(|compiler| compiler.compile_with_hint(expression, Some(output)));
            self.emit_move(output, input);
        }
        SlotRange { first, count }
    }
}

pub(super) fn strip_parentheses(mut expression: &Expression) -> &Expression {
    while let ExpressionKind::Group(inner) = &expression.kind {
        expression = inner;
    }
    expression
}

/// Returns whether a search of `max_depth` levels proves that `expression` assigns nothing and calls nothing.
fn is_pure(expression: &Expression, max_depth: u8) -> bool {
    use ExpressionKind::*;
    let is_pure_operand = |operand| max_depth > 0 && is_pure(operand, max_depth - 1);
    match &strip_parentheses(expression).kind {
        Number(_) | Text(_) | Boolean(_) | Null | Undefined | Name(_) | Function(_) => true,
        Unary(_, operand) => is_pure_operand(operand),
        Binary { first, rest } => is_pure_operand(first) && rest.iter().all(|(_, operand)| is_pure_operand(operand)),
        _ => false,
    }
}
