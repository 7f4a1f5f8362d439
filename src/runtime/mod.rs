//! A runtime as data: its phases and queues, its scheduling primitives, its durations, and what differs between versions.

pub(crate) mod api;
mod durations;
mod dynamic_import;
pub(crate) mod environment;
mod phases;
mod primitives;
mod profile;

pub(crate) use durations::{DurationRange, FIRST_PRINT, WorkMeter, WorkUnit};
pub(crate) use dynamic_import::DynamicImportTiming;
pub(crate) use phases::{Phase, Queue};
pub(crate) use primitives::*;
pub use profile::*;
