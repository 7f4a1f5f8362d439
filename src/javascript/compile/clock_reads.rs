//! Finds the clock reads whose exact value cannot change what a program does. The search branches only on the others.

use oxc::ast::AstKind;
use oxc::ast::ast::Expression;
use oxc::semantic::NodeId;
use oxc::span::{GetSpan, Span as Range};
use rustc_hash::{FxHashMap, FxHashSet};

use super::callee::{BUILTIN_NAME_DEPTH, describe_expression};
use super::clock_flow::FlowAnalysis;
use super::clock_waits::{is_polling_read, is_waiting_loop};
use super::parse::ParsedFile;

const CLOCK_FUNCTIONS: &[&str] = &[
    "Date.now",
    "performance.now",
    "process.hrtime",
    "process.hrtime.bigint",
    "process.uptime",
];
/// Analyzing one read can take a pass over the file, so later reads are assumed to matter.
const MAX_ANALYZED_READS: usize = 200;
/// The number of declarations before a busy-wait loop in which its start time is looked for.
const MAX_PRECEDING_DECLARATIONS: usize = 3;

/// How a program uses a clock sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ClockUse {
    /// Its exact value may change what the program does.
    #[default]
    Exact,
    /// As [`ClockUse::Exact`], in a callback that may reschedule itself until a deadline.
    Polled,
    /// It only reaches printed text.
    Printed,
    /// It only serves a busy-wait loop that measures from its own start.
    Relative,
}

#[derive(Default)]
pub(super) struct ClockAnalysis {
    /// By call or `new` expression. A read that is absent is [`ClockUse::Exact`].
    pub uses: FxHashMap<NodeId, ClockUse>,
    /// Whether the exact value of a read of `Date` may change what the program does.
    pub depends_on_date: bool,
}

pub(super) fn analyze_clock_reads(file: &ParsedFile) -> ClockAnalysis {
    let nodes = file.semantic.nodes();
    let mut analysis = ClockAnalysis::default();
    let mut loops_with_reads = FxHashSet::default();
    let mut date_reads = Vec::new();
    let mut read_count = 0;
    for node in nodes.iter() {
        let Some(callee) = get_clock_callee(node.kind()) else {
            continue;
        };
        read_count += 1;
        if read_count <= MAX_ANALYZED_READS && FlowAnalysis::new(file, None).is_inert(node.id(), true) {
            analysis.uses.insert(node.id(), ClockUse::Printed);
            continue;
        }
        if describe_expression(callee, BUILTIN_NAME_DEPTH).starts_with("Date") {
            date_reads.push(node.id());
        }
        let mut ancestors = nodes
            .ancestors(node.id())
            .take_while(|ancestor| !ancestor.kind().is_function_like());
        if let Some(enclosing_loop) = ancestors.find(|ancestor| ancestor.kind().is_iteration_statement()) {
            loops_with_reads.insert(enclosing_loop.id());
        } else if read_count <= MAX_ANALYZED_READS && is_polling_read(file, node.id()) {
            analysis.uses.insert(node.id(), ClockUse::Polled);
        }
    }
    for loop_id in loops_with_reads
        .into_iter()
        .filter(|loop_id| is_waiting_loop(file, *loop_id))
    {
        for read_id in find_relative_reads(file, loop_id).unwrap_or_default() {
            analysis.uses.insert(read_id, ClockUse::Relative);
        }
    }
    analysis.depends_on_date = date_reads
        .iter()
        .any(|read_id| matches!(analysis.uses.get(read_id), None | Some(ClockUse::Polled)));
    analysis
}

/// Returns the callee, if `kind` reads the clock.
pub(super) fn get_clock_callee<'a>(kind: AstKind<'a>) -> Option<&'a Expression<'a>> {
    match kind {
        AstKind::CallExpression(call)
            if CLOCK_FUNCTIONS.contains(&describe_expression(&call.callee, BUILTIN_NAME_DEPTH).as_str()) =>
        {
            Some(&call.callee)
        }
        AstKind::NewExpression(new) if new.arguments.is_empty() && new.callee.is_specific_id("Date") => {
            Some(&new.callee)
        }
        _ => None,
    }
}

fn get_condition_range(kind: AstKind) -> Option<Range> {
    match kind {
        AstKind::ForStatement(statement) => statement.test.as_ref().map(GetSpan::span),
        AstKind::WhileStatement(statement) => Some(statement.test.span()),
        AstKind::DoWhileStatement(statement) => Some(statement.test.span()),
        AstKind::IfStatement(statement) => Some(statement.test.span()),
        _ => None,
    }
}

/// Returns the two reads of a loop that only waits for a duration after the read just before it.
fn find_relative_reads(file: &ParsedFile, loop_id: NodeId) -> Option<Vec<NodeId>> {
    let nodes = file.semantic.nodes();
    let loop_range = nodes.kind(loop_id).span();
    let condition = get_condition_range(nodes.kind(loop_id))?;
    let siblings: &[_] = match nodes.parent_kind(loop_id) {
        AstKind::Program(program) => &program.body,
        AstKind::FunctionBody(body) => &body.statements,
        AstKind::BlockStatement(block) => &block.body,
        _ => &[],
    };
    let preceding = &siblings[..siblings.partition_point(|sibling| sibling.span().start < loop_range.start)];
    let declarations = preceding.iter().rev().take(MAX_PRECEDING_DECLARATIONS);
    let first_declaration = declarations.take_while(|sibling| sibling.is_declaration()).last();
    let region = Range::new(
        first_declaration.map_or(loop_range.start, |first| first.span().start),
        loop_range.end,
    );

    // Node ids follow source order, so the region is a contiguous range of ids. It is scanned backwards.
    let is_in_region = |index: &usize| region.contains_inclusive(nodes.kind(NodeId::new(*index)).span());
    let last_index = (loop_id.index()..nodes.len()).take_while(is_in_region).last()?;
    let mut reads = Vec::new();
    for node_id in (0..=last_index).rev().take_while(is_in_region).map(NodeId::new) {
        match nodes.kind(node_id) {
            kind if get_clock_callee(kind).is_some() => reads.push(node_id),
            AstKind::CallExpression(call) if call.callee_name() == Some("getTime") => {}
            kind @ (AstKind::CallExpression(_)
            | AstKind::NewExpression(_)
            | AstKind::AwaitExpression(_)
            | AstKind::YieldExpression(_)) => {
                if kind.span().start >= loop_range.start {
                    return None;
                }
                break;
            }
            kind if kind.is_function_like() => break,
            _ => {}
        }
    }
    let only_reaches_condition = |read_id: &NodeId| {
        let mut flow = FlowAnalysis::new(file, Some(condition));
        flow.is_inert(*read_id, true) && flow.has_reached_comparison
    };
    if reads.len() == 2 && reads.iter().all(only_reaches_condition) {
        Some(reads)
    } else {
        None
    }
}
