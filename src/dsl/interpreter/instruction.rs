//! The instruction set.

use super::slots::{Slot, SlotRange};
use crate::dsl::syntax::Builtin;
use crate::dsl::syntax::tree::{BinaryOperator, ProcessEvent, UnaryOperator};
use crate::runtime::Primitive;

/// A program counter: the index of an instruction.
pub(super) type Pc = u32;

/// The return address of a call that the machine makes itself. Jumping to it ends the dispatch loop.
pub(super) const HALT: Pc = Pc::MAX;

/// An instruction. It writes `output` last, so `output` may also be one of its inputs.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
#[rustfmt::skip]
pub(super) enum Instruction {
    Move { output: Slot, input: Slot },
    /// Allocates a cell, which holds a variable that closures share.
    NewCell { output: Slot, input: Slot },
    ReadCell { output: Slot, cell: Slot },
    WriteCell { cell: Slot, input: Slot },
    /// Throws if the declaration of the variable in `input` has not run.
    CheckInitialized { input: Slot },

    Add { output: Slot, left: Slot, right: Slot },
    Subtract { output: Slot, left: Slot, right: Slot },
    Multiply { output: Slot, left: Slot, right: Slot },
    Remainder { output: Slot, left: Slot, right: Slot },
    /// Applies an operator that has no instruction of its own. `&&` and `||` are compiled to jumps.
    Binary { operator: BinaryOperator, output: Slot, left: Slot, right: Slot },
    Unary { operator: UnaryOperator, output: Slot, input: Slot },
    Increment { counter: Slot },

    NewList { output: Slot, items: SlotRange },
    GetProperty { output: Slot, object: Slot, key: Slot },
    /// A faster `GetProperty` for a `key` that is the literal `length`.
    GetLength { output: Slot, object: Slot, key: Slot },

    Jump { target: Pc },
    /// Jumps if the truthiness of `input` is `is_truthy`.
    JumpIf { is_truthy: bool, input: Slot, target: Pc },
    /// Jumps if the result of `left === right` is `is_equal`.
    JumpIfEquality { is_equal: bool, left: Slot, right: Slot, target: Pc },
    JumpUnlessLess { left: Slot, right: Slot, target: Pc },
    JumpUnlessLessOrEqual { left: Slot, right: Slot, target: Pc },
    /// Jumps back for the next iteration of a loop.
    Repeat { target: Pc },
    /// Fuses the `Increment`, the `Repeat` and the test of a range loop. It falls through to them, and changes
    /// nothing, unless `counter` and `end` are numbers and another iteration follows.
    RepeatRange { counter: Slot, end: Slot, target: Pc },
    /// Stores the items of `input` as a list in `iterator`, and the index 0 in the slot after it.
    StartIteration { iterator: Slot, input: Slot },
    /// Reads the next item of `iterator`, or jumps if there is none.
    NextItem { output: Slot, iterator: Slot, target: Pc },

    /// Calls a `finally` block as a subroutine.
    EnterFinally { return_address: Slot, target: Pc },
    LeaveFinally { return_address: Slot },
    Throw { input: Slot },
    /// Throws the exception that an [`ExceptionHandler`](super::code::ExceptionHandler) stored in `exception`.
    Rethrow { exception: Slot },

    NewClosure { output: Slot, function_index: u32 },
    Call { output: Slot, callee: Slot, arguments: SlotRange },
    Return { input: Slot },
    Await { output: Slot, input: Slot },

    NewPromise { output: Slot, executor: Slot },
    NewThenable { output: Slot, then: Slot },
    /// Calls `then`, `catch` or `finally`, whichever is the primitive of its site.
    AddReaction { output: Slot, promise: Slot, callback: Slot },
    Schedule { primitive: Primitive, output: Slot, callback: Slot, argument: Option<Slot> },
    AddListener { event: ProcessEvent, output: Slot, callback: Slot },
    CallBuiltin { builtin: Builtin, output: Slot, argument: Option<Slot> },
    Log { arguments: SlotRange },
}

impl Instruction {
    /// Calls `visit` with each slot operand, and with the first slot of each range.
    pub(super) fn visit_slots(&mut self, mut visit: impl FnMut(&mut Slot)) {
        use Instruction::*;
        let operands: &mut [&mut Slot] = match self {
            Jump { .. } | Repeat { .. } => &mut [],
            CheckInitialized { input } | JumpIf { input, .. } | Throw { input } | Return { input } => &mut [input],
            Increment { counter } => &mut [counter],
            EnterFinally { return_address, .. } | LeaveFinally { return_address } => &mut [return_address],
            Rethrow { exception } => &mut [exception],
            NewClosure { output, .. } => &mut [output],
            Log { arguments } => &mut [&mut arguments.first],
            Move { output, input }
            | NewCell { output, input }
            | Unary { output, input, .. }
            | Await { output, input } => &mut [output, input],
            ReadCell { output, cell } => &mut [output, cell],
            WriteCell { cell, input } => &mut [cell, input],
            Add { output, left, right }
            | Subtract { output, left, right }
            | Multiply { output, left, right }
            | Remainder { output, left, right }
            | Binary {
                output, left, right, ..
            } => &mut [output, left, right],
            NewList { output, items } => &mut [output, &mut items.first],
            GetProperty { output, object, key } | GetLength { output, object, key } => &mut [output, object, key],
            JumpIfEquality { left, right, .. }
            | JumpUnlessLess { left, right, .. }
            | JumpUnlessLessOrEqual { left, right, .. } => &mut [left, right],
            RepeatRange { counter, end, .. } => &mut [counter, end],
            StartIteration { iterator, input } => &mut [iterator, input],
            NextItem { output, iterator, .. } => &mut [output, iterator],
            Call {
                output,
                callee,
                arguments,
            } => &mut [output, callee, &mut arguments.first],
            NewPromise { output, executor } => &mut [output, executor],
            NewThenable { output, then } => &mut [output, then],
            AddReaction {
                output,
                promise,
                callback,
            } => &mut [output, promise, callback],
            Schedule {
                output,
                callback,
                argument: Some(argument),
                ..
            } => &mut [output, callback, argument],
            Schedule { output, callback, .. } | AddListener { output, callback, .. } => &mut [output, callback],
            CallBuiltin {
                output,
                argument: Some(argument),
                ..
            } => &mut [output, argument],
            CallBuiltin { output, .. } => &mut [output],
        };
        for operand in operands {
            visit(operand);
        }
    }
}
