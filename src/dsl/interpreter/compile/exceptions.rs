//! `try`, `catch` and `finally`.

use super::{Compiler, JumpScope, UNPATCHED};
use crate::base::source::Span;
use crate::dsl::interpreter::code::ExceptionHandler;
use crate::dsl::interpreter::instruction::{Instruction, Pc};
use crate::dsl::interpreter::slots::Slot;
use crate::dsl::syntax::tree::{Block, Name};

/// The parameter and the block of a `catch`.
type CatchClause = (Option<Name>, Block);

impl<'a> Compiler<'a> {
    pub(super) fn compile_try_catch(&mut self, body: &'a Block, catch: Option<&'a CatchClause>) {
        let Some((parameter, catch_block)) = catch else {
            return self.compile_block(body);
        };
        let exception = self.allocate_locals(2);
        let handler_index = self.with_exception_handler(exception, |compiler| compiler.compile_block(body));
        let exit_jump = self.emit_jump();

        self.code.exception_handlers[handler_index].target = self.next_pc();
        if let Some(name) = *parameter {
            self.declare_variable(name);
            self.store_variable(name, exception);
        }
        self.compile_block(catch_block);
        self.patch_jumps([exit_jump]);
    }

    /// Compiles `finally_block` once, as a subroutine that each exit from `body` and `catch` calls.
    pub(super) fn compile_try_finally(
        &mut self,
        body: &'a Block,
        catch: Option<&'a CatchClause>,
        finally_block: &'a Block,
    ) {
        let return_address = self.allocate_locals(1);
        let exception = self.allocate_locals(2);
        // An exit is either a return or a throw, so the two can share a slot.
        let scope = JumpScope::Finally {
            return_address,
            pending_result: exception,
            entry_jumps: Vec::new(),
        };
        self.function.jump_scopes.push(scope);
        let handler_index = self.with_exception_handler(exception, |compiler| compiler.compile_try_catch(body, catch));
        let Some(JumpScope::Finally { mut entry_jumps, .. }) = self.function.jump_scopes.pop() else {
            unreachable!("the body leaves the jump scopes balanced")
        };
        entry_jumps.push(self.emit_enter_finally(return_address));
        let exit_jump = self.emit_jump();

        self.code.exception_handlers[handler_index].target = self.next_pc();
        entry_jumps.push(self.emit_enter_finally(return_address));
        self.emit(Instruction::Rethrow { exception }, Span::NONE);

        self.patch_jumps(entry_jumps);
        self.compile_block(finally_block);
        self.emit(Instruction::LeaveFinally { return_address }, Span::NONE);
        self.patch_jumps([exit_jump]);
    }

    /// Emits a call of a `finally` block, and returns its index for [`Compiler::patch_jumps`].
    pub(super) fn emit_enter_finally(&mut self, return_address: Slot) -> Pc {
        self.emit(
            Instruction::EnterFinally {
                return_address,
                target: UNPATCHED,
            },
            Span::NONE,
        )
    }

    /// Runs `compile_body` under a new handler that stores a throw in `exception`. Returns the index of that handler,
    /// whose target the caller sets.
    fn with_exception_handler(&mut self, exception: Slot, compile_body: impl FnOnce(&mut Self)) -> usize {
        let handler_index = self.code.exception_handlers.len();
        self.code.exception_handlers.push(ExceptionHandler {
            target: UNPATCHED,
            exception,
        });

        let outer_index = self.function.handler_index.replace(handler_index as u32);
        compile_body(self);
        self.function.handler_index = outer_index;
        handler_index
    }
}
