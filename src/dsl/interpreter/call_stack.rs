//! The stack of active calls.
//!
//! A function's locals have fixed slots (shallow binding). Only a call of a function that is already active moves
//! anything: it saves the locals of the outer activation, and the return restores them. A call does not clear the
//! locals, because compiled code writes each before it reads it.

use super::code::Code;
use super::instruction::Pc;
use super::slots::{Slot, Slots};
use super::value::{HeapRef, Value};
use crate::base::cost::interpreter as cost;

/// Node's stack holds between 10,000 and 12,500 small frames.
const MAX_FRAMES: usize = 11_000;
const MAX_SAVED_LOCALS: usize = 4 << 20;

/// Where execution continues when a function returns or suspends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Continuation {
    pub(super) pc: Pc,
    /// Receives the function's result.
    pub(super) result: Slot,
}

/// One activation of a function.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub(super) function_index: u32,
    pub(super) continuation: Continuation,
    /// What receives the function's outcome instead of its caller: an async function's promise, an executor's
    /// `reject` function, or `true` for a module's top level. It is `undefined` in an ordinary call.
    pub(super) outcome_target: Value,
    /// The object that the frame was resumed from, which its next `await` reuses.
    pub(super) coroutine: HeapRef,
}

/// The active frames, and the locals that inner activations have displaced.
#[derive(Clone, Debug)]
pub(super) struct CallStack {
    frames: Vec<Frame>,
    /// The number of frames of each function, by its index.
    activation_counts: Box<[u16]>,
    saved_locals: Vec<Value>,
}

impl CallStack {
    pub(super) fn new(function_count: usize) -> CallStack {
        CallStack {
            frames: Vec::new(),
            activation_counts: vec![0; function_count].into(),
            saved_locals: Vec::new(),
        }
    }

    /// Returns the frames, outermost first.
    pub(super) fn frames(&self) -> &[Frame] {
        &self.frames
    }

    pub(super) fn saved_locals(&self) -> &[Value] {
        &self.saved_locals
    }

    pub(super) fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    /// Returns whether another call must throw a stack overflow.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.frames.len() >= MAX_FRAMES || self.saved_locals.len() > MAX_SAVED_LOCALS
    }

    pub(super) fn is_function_active(&self, function_index: usize) -> bool {
        self.activation_counts[function_index] > 0
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        size_of_val(&*self.frames) + size_of_val(&*self.activation_counts) + size_of_val(&*self.saved_locals)
    }

    #[inline(always)]
    pub(super) fn current_frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("code runs in a frame")
    }

    /// Pushes `frame`, and returns the cost of saving locals. The slots are unchanged, so the arguments of a
    /// recursive call can still be read.
    #[inline(always)]
    pub(super) fn push(&mut self, frame: Frame, code: &Code, slots: Slots) -> u64 {
        self.frames.push(frame);
        let activation_count = &mut self.activation_counts[frame.function_index as usize];
        *activation_count += 1;
        if *activation_count == 1 {
            0
        } else {
            self.save_locals(frame.function_index, code, slots)
        }
    }

    /// Pops the innermost frame, and restores the locals of its function's previous activation.
    #[inline(always)]
    pub(super) fn pop(&mut self, code: &Code, slots: Slots) -> Frame {
        let frame = self.frames.pop().expect("code runs in a frame");
        let activation_count = &mut self.activation_counts[frame.function_index as usize];
        *activation_count -= 1;
        if *activation_count > 0 {
            self.restore_locals(frame.function_index, code, slots);
        }
        frame
    }

    #[inline(never)]
    fn save_locals(&mut self, function_index: u32, code: &Code, slots: Slots) -> u64 {
        let locals = code.get_function(function_index).locals;
        self.saved_locals.extend(slots.read_range(locals));
        u64::from(locals.count) / cost::BULK_SLOTS_PER_INSTRUCTION
    }

    #[inline(never)]
    fn restore_locals(&mut self, function_index: u32, code: &Code, slots: Slots) {
        let locals = code.get_function(function_index).locals;
        let start = self.saved_locals.len() - locals.count as usize;
        slots.write_range(locals, &self.saved_locals[start..]);
        self.saved_locals.truncate(start);
    }
}

#[cfg(test)]
mod tests {
    use super::super::code::Function;
    use super::super::slots::SlotRange;
    use super::*;

    #[test]
    fn only_reentrant_call_saves_and_restores_locals() {
        let function = Function {
            locals: SlotRange {
                first: Slot(1),
                count: 1,
            },
            ..Function::default()
        };
        let code = Code {
            functions: vec![function],
            ..Code::default()
        };
        let frame = Frame {
            function_index: 0,
            continuation: Continuation { pc: 0, result: Slot(0) },
            outcome_target: Value::UNDEFINED,
            coroutine: HeapRef::NONE,
        };
        let mut values = [Value::UNDEFINED; 2];
        let slots = Slots::new(&mut values);
        let mut stack = CallStack::new(1);

        stack.push(frame, &code, slots);
        assert!(stack.saved_locals().is_empty());
        slots.set(Slot(1), 1.0);
        stack.push(frame, &code, slots);
        slots.set(Slot(1), 2.0);

        stack.pop(&code, slots);
        assert_eq!(slots.get(Slot(1)), Value::from(1.0));
        assert!(stack.is_function_active(0));
        stack.pop(&code, slots);
        assert!(!stack.is_function_active(0) && stack.saved_locals().is_empty());
    }
}
