//! Every order that Node's event loop can print, and why.
//!
//! [`Program::load`] parses `.loop`, JavaScript or TypeScript, [`run::simulate`] runs it on a virtual clock, and
//! [`predict()`] lists its orders.
//!
//! ```
//! use loopdsl::{Budget, Language, Options, Program, Source};
//!
//! let text = "Promise.resolve().then(() => console.log('promise')); process.nextTick(() => console.log('tick'))";
//! let options = Options { language: Language::Js, ..Options::default() };
//! let program = Program::load(Source::new("puzzle.js", None, text), options).unwrap();
//! let prediction = loopdsl::predict(&program, Budget::DEFAULT).unwrap();
//! assert!(prediction.complete && prediction.orders.len() == 1);
//! assert_eq!(prediction.orders[0].stdout(), ["tick", "promise"]);
//! ```
//!
//! The step limit undercounts some operations on very large JavaScript values, and the engine is written in C. Run
//! JavaScript that you do not trust in a separate process with a timeout.

// Most of the crate serves its front ends, so a build without them leaves that code unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

pub mod run;

mod base;
#[cfg(feature = "cli")]
mod cli;
mod dsl;
mod event_loop;
mod explain;
mod host;
mod ide;
mod javascript;
#[cfg(feature = "lsp")]
mod lsp;
mod paste;
mod predict;
mod program;
mod quiz;
mod runtime;
mod runtime_inference;
mod semantics;
mod trace;
#[cfg(feature = "cli")]
mod verify;
mod vfs;
mod view;
#[cfg(feature = "wasm")]
mod wasm;

pub use base::diagnostic::{Diagnostic, Fix, Severity};
pub use base::source::Source;
pub use base::source::Span;
pub use base::{DiagnosticCode, DiagnosticKind, Language};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use event_loop::{
    DelayCause, ExternalInputs, FatalError, InputKind, SampledInput, Stream, Termination, ThrownValue, Warning,
};
pub use host::Schedule;
pub use predict::Margin;
pub use predict::{Budget, Order, Prediction, predict};
pub use program::{Options, Program};
pub use runtime::Profile;
pub use trace::OutputLine;
pub use vfs::FileAccessPolicy;

#[cfg(test)]
mod test_support;
