//! The record of what happened in a run. Every explanation, hint and page is derived from it.

mod event;
mod history;
mod json;
mod output;
mod queues;
mod tracer;

pub(crate) use event::{AsyncId, Event, Record};
pub(crate) use history::{Job, PrintedLine, Trace};
pub(crate) use json::format_json_line;
pub(crate) use output::OutputBuffer;
pub use output::OutputLine;
pub(crate) use tracer::Tracer;
