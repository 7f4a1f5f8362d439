//! The commands that work on the text of a program.

mod commands;
#[path = "../../src/dsl/syntax/tests/generators.rs"]
pub(crate) mod generators;
