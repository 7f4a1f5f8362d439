//! `while`, `for`, `break` and `continue`.

use super::{Compiler, JumpScope, UNPATCHED};
use crate::base::source::Span;
use crate::dsl::interpreter::code::{Loop, NonTerminationRank};
use crate::dsl::interpreter::instruction::{Instruction, Pc};
use crate::dsl::syntax::tree::{BinaryOperator, Block, Expression, ExpressionKind, Name};

impl<'a> Compiler<'a> {
    pub(super) fn compile_while_loop(&mut self, condition: &'a Expression, body: &'a Block, header_span: Span) {
        let rank = match condition.kind {
            ExpressionKind::Boolean(true) => NonTerminationRank::Unconditional,
            _ => NonTerminationRank::Conditional,
        };
        self.with_loop(Loop { header_span, rank }, |compiler| {
            let test_pc = compiler.next_pc();
            let exit_jump = compiler.compile_condition(condition);
            let exit_jumps = compiler.compile_loop_body(body, exit_jump);
            compiler.close_loop(test_pc, exit_jumps, header_span);
        });
    }

    /// Compiles `for name in start..end`, which evaluates `end` before each iteration.
    pub(super) fn compile_range_loop(
        &mut self,
        name: Name,
        start: &'a Expression,
        end: &'a Expression,
        body: &'a Block,
        header_span: Span,
    ) {
        self.with_loop(
            Loop {
                header_span,
                rank: NonTerminationRank::Counted,
            },
            |compiler| {
                compiler.declare_variable(name);
                let first_value = compiler.compile_assigned_value(name, start, None);
                compiler.store_variable(name, first_value);
                compiler.rebind_counter(name, false);

                let test_pc = compiler.next_pc();
                let exit_jump = compiler.with_slot_scope(|compiler| {
                    let counter = compiler.load_variable(name);
                    compiler.compile_comparison_jump(counter, BinaryOperator::Less, end, end.span)
                });
                let exit_jumps = compiler.compile_loop_body(body, exit_jump);

                // The fused instruction applies if the whole test is one instruction.
                if let Instruction::JumpUnlessLess { left, right, .. } = compiler.code.instructions[test_pc as usize] {
                    compiler.emit(
                        Instruction::RepeatRange {
                            counter: left,
                            end: right,
                            target: test_pc + 1,
                        },
                        header_span,
                    );
                }
                compiler.rebind_counter(name, true);
                compiler.close_loop(test_pc, exit_jumps, header_span);
            },
        );
    }

    /// Gives the next iteration its own counter `name`, distinct from the one that closures have captured.
    fn rebind_counter(&mut self, name: Name, should_increment: bool) {
        self.with_slot_scope(|compiler| {
            let counter = compiler.load_variable(name);
            if should_increment {
                compiler.emit(Instruction::Increment { counter }, name.span);
            }
            if compiler.is_in_cell(name) {
                compiler.emit_new_cell(name, counter);
            }
        });
    }

    pub(super) fn compile_for_each_loop(
        &mut self,
        name: Name,
        iterable: &'a Expression,
        body: &'a Block,
        header_span: Span,
    ) {
        self.with_loop(
            Loop {
                header_span,
                rank: NonTerminationRank::Counted,
            },
            |compiler| {
                compiler.declare_variable(name);
                let iterator = compiler.allocate_locals(2);
                let input = compiler.compile_expression(iterable);
                let start_pc = compiler.emit(Instruction::StartIteration { iterator, input }, iterable.span);
                let text_index = compiler.add_text_for_expression(iterable);
                compiler.set_operand_text(start_pc, text_index);

                let output = compiler.get_variable_slot(name);
                let test_pc = compiler.emit(
                    Instruction::NextItem {
                        output,
                        iterator,
                        target: UNPATCHED,
                    },
                    header_span,
                );
                if compiler.is_in_cell(name) {
                    compiler.emit_new_cell(name, output);
                }
                let exit_jumps = compiler.compile_loop_body(body, test_pc);
                compiler.close_loop(test_pc, exit_jumps, header_span);
            },
        );
    }

    /// Runs `compile_loop`, and attributes its instructions to `new_loop` unless an enclosing loop ranks as high.
    fn with_loop(&mut self, new_loop: Loop, compile_loop: impl FnOnce(&mut Self)) {
        let outer_index = self.function.loop_index;
        if outer_index.is_none_or(|index| self.code.loops[index as usize].rank < new_loop.rank) {
            self.function.loop_index = Some(self.code.loops.len() as u32);
            self.code.loops.push(new_loop);
        }
        compile_loop(self);
        self.function.loop_index = outer_index;
    }

    /// Compiles `body`, whose `continue` statements jump to its end. Returns `exit_jump` and the jumps of its `break`
    /// statements.
    fn compile_loop_body(&mut self, body: &'a Block, exit_jump: Pc) -> Vec<Pc> {
        self.function.jump_scopes.push(JumpScope::Loop {
            break_jumps: vec![exit_jump],
            continue_jumps: Vec::new(),
        });
        self.compile_block(body);
        let Some(JumpScope::Loop {
            break_jumps,
            continue_jumps,
        }) = self.function.jump_scopes.pop()
        else {
            unreachable!("the body leaves the jump scopes balanced")
        };
        self.patch_jumps(continue_jumps);
        break_jumps
    }

    /// Emits the back edge to `test_pc`, and points `exit_jumps` past it.
    fn close_loop(&mut self, test_pc: Pc, exit_jumps: Vec<Pc>, header_span: Span) {
        self.emit(Instruction::Repeat { target: test_pc }, header_span);
        self.patch_jumps(exit_jumps);
    }

    pub(super) fn compile_break(&mut self) {
        let jump = self.emit_jump_out_of_body();
        if let JumpScope::Loop { break_jumps, .. } = self.innermost_loop_scope() {
            break_jumps.push(jump);
        }
    }

    pub(super) fn compile_continue(&mut self) {
        let jump = self.emit_jump_out_of_body();
        if let JumpScope::Loop { continue_jumps, .. } = self.innermost_loop_scope() {
            continue_jumps.push(jump);
        }
    }

    /// Calls each `finally` block inside the innermost loop, and then emits a jump, whose index it returns.
    fn emit_jump_out_of_body(&mut self) -> Pc {
        let mut jump_scopes = std::mem::take(&mut self.function.jump_scopes);
        for scope in jump_scopes.iter_mut().rev() {
            let JumpScope::Finally {
                return_address,
                entry_jumps,
                ..
            } = scope
            else {
                break;
            };
            entry_jumps.push(self.emit_enter_finally(*return_address));
        }
        self.function.jump_scopes = jump_scopes;
        self.emit_jump()
    }

    fn innermost_loop_scope(&mut self) -> &mut JumpScope {
        let scope = self
            .function
            .jump_scopes
            .iter_mut()
            .rfind(|scope| matches!(scope, JumpScope::Loop { .. }));
        scope.expect("the resolver rejects `break` and `continue` outside a loop")
    }
}
