//! What every other layer uses: source files and spans, diagnostics, and the step costs behind the limits.

mod code;
pub(crate) mod cost;
pub(crate) mod diagnostic;
mod language;
pub(crate) mod source;

pub use code::{DiagnosticCode, DiagnosticKind};
pub use language::Language;
