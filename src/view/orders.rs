//! Selects the orders that a page holds, and links them at the steps where they diverge.

use rustc_hash::FxHashMap;

use super::ViewOptions;
use super::data::{Divergence, PackedTrace};
use super::diagram::LoopDiagram;
use super::steps::pack_trace;
use super::tables::InternTables;
use crate::base::source::Span;
use crate::explain::Analysis;
use crate::trace::{AsyncId, Trace};

/// A page takes orders until it has [`MAX_ORDER_COUNT`], or their traces have [`MAX_RECORD_COUNT`] records.
const MAX_ORDER_COUNT: usize = 1000;
const MAX_RECORD_COUNT: usize = 200_000;
/// A page takes this many orders however long they are, so that it can show a race.
const MIN_ORDER_COUNT: usize = 2;

/// A trie of the callback sequences of the traces so far. Node 0 is the root.
#[derive(Default)]
struct CallbackTrie {
    children: FxHashMap<TrieEdge, TrieNode>,
}

/// A callback that runs after the sequence that ends at `parent_node_id`.
#[derive(PartialEq, Eq, Hash)]
struct TrieEdge {
    parent_node_id: usize,
    callback_id: AsyncId,
    span: Span,
}

/// A sequence of callbacks that some trace starts with.
#[derive(Clone, Copy)]
struct TrieNode {
    id: usize,
    /// The first trace that starts with it.
    first_trace_index: usize,
}

impl CallbackTrie {
    /// Inserts `trace` as `trace_index`, and returns the earlier trace that shares the longest prefix with it, or 0.
    fn insert_trace(&mut self, trace_index: usize, trace: &Trace) -> usize {
        let mut parent_node_id = 0;
        let mut nearest_trace_index = 0;
        for &job_index in &trace.execution_order {
            let job = &trace.jobs[job_index];
            let edge = TrieEdge {
                parent_node_id,
                callback_id: job.id,
                span: job.span,
            };
            let new_node = TrieNode {
                id: self.children.len() + 1,
                first_trace_index: trace_index,
            };
            let node = *self.children.entry(edge).or_insert(new_node);
            parent_node_id = node.id;
            if node.first_trace_index != trace_index {
                nearest_trace_index = node.first_trace_index;
            }
        }
        nearest_trace_index
    }
}

/// Packs the orders of `analysis` with the least slip, and the order that `options` requests.
pub(super) fn pack_orders(
    analysis: &Analysis,
    options: ViewOptions,
    diagram: &LoopDiagram,
    tables: &mut InternTables,
) -> Vec<PackedTrace> {
    let mut traces = Vec::<PackedTrace>::new();
    let mut trie = CallbackTrie::default();
    let mut record_count = 0;
    for order_index in 0..analysis.prediction.orders.len() {
        let has_capacity =
            order_index < MAX_ORDER_COUNT * options.effort && record_count < MAX_RECORD_COUNT * options.effort;
        let is_required = order_index < MIN_ORDER_COUNT || order_index == options.order_index;
        if !has_capacity && !is_required {
            continue;
        }
        record_count += analysis.trace(order_index).records.len();
        let mut trace = pack_trace(analysis, order_index, options.effort, diagram, tables);
        let trace_index = traces.len();
        let nearest_trace_index = trie.insert_trace(trace_index, analysis.trace(order_index));

        if let Some(nearest_trace) = traces.get_mut(nearest_trace_index) {
            let divergence = analysis.find_divergence(nearest_trace.order_index, order_index);
            let nearest_step_index = nearest_trace.find_step(divergence.records.0);
            let step_index = trace.find_step(divergence.records.1);
            let description = tables.intern_text(&divergence.cause);
            trace.divergences.push(Divergence {
                step_index,
                other_trace_index: nearest_trace_index,
                other_step_index: nearest_step_index,
                description,
            });
            nearest_trace.divergences.push(Divergence {
                step_index: nearest_step_index,
                other_trace_index: trace_index,
                other_step_index: step_index,
                description,
            });
        }
        traces.push(trace);
    }
    traces
}
