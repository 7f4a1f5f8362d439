//! Reasons, read from the trace. Every sentence about a phase, a queue or a race is worded here.
//!
//! `decision` finds the fact that decides the order of two callbacks, `decision_text` words it, and `report` assembles
//! the answers of `loopdsl why`. A sentence claims only what a trace, or a run of a changed program, shows.
//!
//! Sentences are plain text with code in backticks. What a program printed stands in double quotes, unescaped, so a
//! page or a hover must treat a sentence as text.

mod absent_line;
mod analysis;
mod call_sites;
mod decision;
mod decision_text;
mod emitters;
mod expectations;
mod explainer;
mod explanation;
mod json;
mod line_matching;
mod lines;
mod loop_scoping;
mod overview;
mod prediction_summary;
mod race;
mod race_text;
mod report;
mod schedule;
mod source_text;
mod steps;
mod termination;
mod text;
mod trace_index;
mod unexecuted;
mod variants;
mod warnings;

pub(crate) use analysis::Analysis;
pub(crate) use call_sites::{CallSite, OutputPosition};
pub(crate) use expectations::check_expectations;
pub(crate) use explainer::TraceExplainer;
pub(crate) use explanation::{Explanation, Rule};
pub(crate) use loop_scoping::{LoopKeyword, swap_loop_keyword};
pub(crate) use report::{Report, ReportError};
pub(crate) use schedule::describe_slip;
pub(crate) use text::{format_count, join_with_and, quote_output};
pub(crate) use variants::{find_order_of_other_module_type, group_by_runtime};
pub(crate) use warnings::create_warning_diagnostic;
