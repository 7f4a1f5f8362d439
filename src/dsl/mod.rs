//! The `.loop` language: its syntax, and the interpreter that runs it as a guest of the event loop.

pub(crate) mod interpreter;
pub(crate) mod syntax;
