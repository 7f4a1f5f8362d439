//! Chains of calls, property reads and promise handlers, such as `f(1)[0] then { }`.

use super::Compiler;
use crate::base::source::Span;
use crate::dsl::interpreter::instruction::{Instruction, Pc};
use crate::dsl::interpreter::slots::Slot;
use crate::dsl::syntax::tree::{Expression, Link, LinkKind};

impl<'a> Compiler<'a> {
    /// Compiles `head`, followed by `links`, into `output`.
    pub(super) fn compile_chain(&mut self, head: &'a Expression, links: &'a [Link], output: Slot) {
        let accumulator = self.allocate_locals(1);
        let mut operand = self.compile_with_hint(head, Some(accumulator));

        // Only "... is not a function" shows the text of a chain.
        let has_call = links
            .iter()
            .any(|link| matches!(link.kind, LinkKind::Call(_) | LinkKind::Handler { .. }));
        let mut operand_text_index = if has_call {
            Some(self.add_text_for_expression(head))
        } else {
            None
        };

        for (index, link) in links.iter().enumerate() {
            let result = if index + 1 == links.len() { output } else { accumulator };
            let span = head.span.extend_to(link.span);
            let pc = self.with_slot_scope(|compiler| compiler.compile_link(link, operand, result, span));
            if let Some(text_index) = operand_text_index {
                self.set_operand_text(pc, text_index);
                operand_text_index = Some(self.add_text_for_link(text_index, link));
            }
            operand = result;
        }
    }

    /// Applies `link` to `operand`, and returns the index of the instruction that writes `output`.
    fn compile_link(&mut self, link: &'a Link, operand: Slot, output: Slot, span: Span) -> Pc {
        match &link.kind {
            LinkKind::Call(arguments) => {
                let callee = self.preserve_operand(operand, arguments);
                let arguments = self.compile_sequence(arguments);
                self.emit(
                    Instruction::Call {
                        output,
                        callee,
                        arguments,
                    },
                    span,
                )
            }
            LinkKind::Index(key) => {
                let object = self.preserve_operand(operand, [key]);
                let key = self.compile_expression(key);
                self.emit(Instruction::GetProperty { output, object, key }, span)
            }
            LinkKind::Member(name) => {
                let key = self.intern_literal(name);
                if name == "length" {
                    self.emit(
                        Instruction::GetLength {
                            output,
                            object: operand,
                            key,
                        },
                        span,
                    )
                } else {
                    self.emit(
                        Instruction::GetProperty {
                            output,
                            object: operand,
                            key,
                        },
                        span,
                    )
                }
            }
            LinkKind::Handler {
                primitive,
                keyword_span,
                callback,
            } => {
                let callback = self.compile_callback(callback);
                let instruction = Instruction::AddReaction {
                    output,
                    promise: operand,
                    callback,
                };
                self.emit_with_primitive(instruction, *primitive, *keyword_span)
            }
        }
    }
}
