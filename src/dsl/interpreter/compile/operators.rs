//! Binary operators, templates and conditions.

use super::expressions::strip_parentheses;
use super::{Compiler, UNPATCHED};
use crate::base::source::Span;
use crate::dsl::interpreter::instruction::{Instruction, Pc};
use crate::dsl::interpreter::slots::Slot;
use crate::dsl::syntax::tree::{BinaryOperator, Expression, ExpressionKind, TemplatePart};

impl<'a> Compiler<'a> {
    /// Emits `output = left operator right`, for an `operator` other than `&&` and `||`.
    pub(super) fn emit_binary(&mut self, operator: BinaryOperator, output: Slot, left: Slot, right: Slot, span: Span) {
        let instruction = match operator {
            BinaryOperator::Add => Instruction::Add { output, left, right },
            BinaryOperator::Subtract => Instruction::Subtract { output, left, right },
            BinaryOperator::Multiply => Instruction::Multiply { output, left, right },
            BinaryOperator::Remainder => Instruction::Remainder { output, left, right },
            _ => Instruction::Binary {
                operator,
                output,
                left,
                right,
            },
        };
        self.emit(instruction, span);
    }

    /// Compiles `first`, followed by the left-associative operations in `rest`, into `output`.
    pub(super) fn compile_binary(
        &mut self,
        first: &'a Expression,
        rest: &'a [(BinaryOperator, Expression)],
        output: Slot,
        span: Span,
    ) {
        let accumulator = self.allocate_locals(1);
        let mut left = self.compile_with_hint(first, Some(accumulator));
        for (index, (operator, operand)) in rest.iter().enumerate() {
            left = self.with_slot_scope(|compiler| {
                if let BinaryOperator::And | BinaryOperator::Or = operator {
                    compiler.emit_move(accumulator, left);
                    compiler.compile_short_circuit(accumulator, *operator, operand, span);
                    return accumulator;
                }

                let left = if left == accumulator {
                    left
                } else {
                    compiler.preserve_operand(left, [operand])
                };
                let right = compiler.compile_expression(operand);
                let result = if index + 1 == rest.len() { output } else { accumulator };
                compiler.emit_binary(*operator, result, left, right, span);
                result
            });
        }
        self.emit_move(output, left);
    }

    /// Compiles `accumulator = accumulator operator right`, for `&&` or `||`.
    fn compile_short_circuit(
        &mut self,
        accumulator: Slot,
        operator: BinaryOperator,
        right: &'a Expression,
        span: Span,
    ) {
        let is_truthy = operator == BinaryOperator::Or;
        let skip_jump = self.emit(
            Instruction::JumpIf {
                is_truthy,
                input: accumulator,
                target: UNPATCHED,
            },
            span,
        );
        let right = self.compile_with_hint(right, Some(accumulator));
        self.emit_move(accumulator, right);
        self.patch_jumps([skip_jump]);
    }

    /// Compiles a template as additions to a string, which is equivalent because no value has a custom conversion.
    pub(super) fn compile_template(&mut self, parts: &'a [TemplatePart], output: Slot, span: Span) {
        let accumulator = self.allocate_locals(1);
        let (mut left, remaining_parts) = match parts {
            [TemplatePart::Text(text), remaining_parts @ ..] => (self.intern_literal(text), remaining_parts),
            _ => (self.intern_literal(""), parts),
        };
        for (index, part) in remaining_parts.iter().enumerate() {
            let right = match part {
                TemplatePart::Text(text) => self.intern_literal(text),
                TemplatePart::Value(value) => self.with_slot_scope(|compiler| compiler.compile_expression(value)),
            };
            let result = if index + 1 == remaining_parts.len() {
                output
            } else {
                accumulator
            };
            self.emit_binary(BinaryOperator::Add, result, left, right, span);
            left = result;
        }
        self.emit_move(output, left);
    }

    /// Compiles `condition`, and returns the forward jump that is taken if it is falsy.
    pub(super) fn compile_condition(&mut self, condition: &'a Expression) -> Pc {
        self.with_slot_scope(|compiler| {
            if let ExpressionKind::Binary { first, rest } = &strip_parentheses(condition).kind
                && let [(operator, right)] = &rest[..]
                && is_comparison(*operator)
            {
                let left = compiler.compile_expression(first);
                return compiler.compile_comparison_jump(left, *operator, right, condition.span);
            }
            let input = compiler.compile_expression(condition);
            compiler.emit(
                Instruction::JumpIf {
                    is_truthy: false,
                    input,
                    target: UNPATCHED,
                },
                condition.span,
            )
        })
    }

    /// Compiles the comparison `left operator right`, and returns the forward jump that is taken if it is false.
    pub(super) fn compile_comparison_jump(
        &mut self,
        left: Slot,
        operator: BinaryOperator,
        right: &'a Expression,
        span: Span,
    ) -> Pc {
        let left = self.preserve_operand(left, [right]);
        let right = self.compile_expression(right);
        let target = UNPATCHED;
        // Conversions run none of the program's code, so swapping the operands is not observable.
        let instruction = match operator {
            BinaryOperator::Equal => Instruction::JumpIfEquality {
                is_equal: false,
                left,
                right,
                target,
            },
            BinaryOperator::NotEqual => Instruction::JumpIfEquality {
                is_equal: true,
                left,
                right,
                target,
            },
            BinaryOperator::Less => Instruction::JumpUnlessLess { left, right, target },
            BinaryOperator::Greater => Instruction::JumpUnlessLess {
                left: right,
                right: left,
                target,
            },
            BinaryOperator::LessOrEqual => Instruction::JumpUnlessLessOrEqual { left, right, target },
            BinaryOperator::GreaterOrEqual => Instruction::JumpUnlessLessOrEqual {
                left: right,
                right: left,
                target,
            },
            _ => unreachable!("{operator:?} is not a comparison"),
        };
        self.emit(instruction, span)
    }
}

fn is_comparison(operator: BinaryOperator) -> bool {
    use BinaryOperator::*;
    matches!(
        operator,
        Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual
    )
}
