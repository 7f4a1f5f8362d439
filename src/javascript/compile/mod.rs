//! Turns source files into instrumented JavaScript. This layer uses oxc, and knows nothing of the engine.

mod callee;
mod clock_flow;
mod clock_reads;
mod clock_waits;
mod code;
mod commonjs_exports;
mod counting_loops;
mod edits;
mod effects;
mod html;
mod imports;
mod nesting;
mod outline;
mod parse;
mod positions;
mod probes;
mod random_uses;
mod resolve;
mod source_index;
mod typescript;
mod unit;

pub(super) use self::code::EntryFile;
pub(crate) use code::Code;
pub(crate) use code::Page;
pub(crate) use html::HtmlPage;
pub(crate) use outline::Outline;
pub(crate) use source_index::{CallRole, CallSite};
pub(crate) use unit::MAX_SOURCE_BYTES;

pub(super) use self::clock_reads::ClockUse;
pub(super) use self::code::{LoadError, Target};
pub(super) use self::html::{FlatNode, parse_fragment};
pub(super) use self::imports::ImportKind;
pub(super) use self::probes::{ITERATIONS_PER_PROBE, PROBE_OBJECT, Site, SiteId, SiteKind};
pub(super) use self::resolve::NodeError;
pub(super) use self::unit::{ModuleFormat, Unit, UnitId};
