//! The `.loop` guest: a compiler to register bytecode, and a machine that gives it JavaScript's semantics.
//!
//! The machine's whole state is a few vectors of plain data, so a fork is a copy. Calls, garbage collection and
//! dropping never recurse on the native stack, so no program can overflow it.

mod abort;
mod call_stack;
mod calls;
mod code;
mod combinators;
mod compile;
mod coroutines;
mod errors;
mod execute;
mod files;
mod gc;
mod handles;
mod heap;
mod instruction;
mod jobs;
mod json;
mod limits;
mod machine;
mod object;
mod observers;
mod operators;
mod primitives;
mod print;
mod process;
mod promises;
mod properties;
mod script;
mod slots;
mod strings;
#[cfg(test)]
mod tests;
mod value;

use std::sync::Arc;

pub(crate) use code::Code;
pub(crate) use compile::compile;

use crate::event_loop::{Guest, GuestOptions};

/// Creates a guest for `code` that has not yet run its top level.
pub(crate) fn create_guest(code: Arc<Code>, options: GuestOptions) -> Box<dyn Guest> {
    Box::new(machine::Interpreter::new(code, options))
}
