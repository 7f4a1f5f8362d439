//! The distinct orders that a search has found.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Order;
use super::history::{HistoryId, HistoryTrie};
use super::order::compute_output_digest;
use crate::base::cost;
use crate::event_loop::Termination;

// Estimates of memory use, in bytes.
const BYTES_PER_ORDER: usize = 300;
const BYTES_PER_LINE: usize = 64;

/// The orders in the sequence in which they were found, and the runs that are known to add nothing.
#[derive(Default)]
pub(crate) struct OrderSet {
    orders: IndexSet<Order, FxBuildHasher>,
    /// The history and the exit code of each terminated run.
    terminated_runs: FxHashSet<(HistoryId, Option<i32>)>,
    /// Present if runs can differ in printed clock values alone, and must then be merged.
    output_digests: Option<FxHashSet<u64>>,
    /// The number of orders that exceed their step limit.
    pub truncated_count: usize,
    pub step_count: u64,
    pub size_in_bytes: usize,
}

impl OrderSet {
    pub(crate) fn new(merges_clock_values: bool) -> OrderSet {
        OrderSet {
            output_digests: if merges_clock_values {
                Some(FxHashSet::default())
            } else {
                None
            },
            ..OrderSet::default()
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.orders.len()
    }

    /// Returns the order of the run that ended at `history`, unless an equivalent run has been seen.
    pub(crate) fn create_order_if_new(
        &mut self,
        trie: &HistoryTrie,
        history: HistoryId,
        termination: Termination,
        slip: u64,
    ) -> Option<Order> {
        let exit_code = termination.exit_code();
        if !self.terminated_runs.insert((history, exit_code)) {
            return None;
        }
        let nodes = trie.list_nodes(history);
        let order = Order::new(trie.collect_output(&nodes), termination, slip);
        self.step_count +=
            cost::ORDER_LINE * order.lines.len() as u64 + nodes.len() as u64 / cost::HISTORY_NODES_SCANNED_PER_STEP;

        if let Some(output_digests) = &mut self.output_digests
            && !output_digests.insert(compute_output_digest(trie, &nodes, exit_code))
        {
            return None;
        }
        if self.orders.contains(&order) {
            None
        } else {
            Some(order)
        }
    }

    pub(crate) fn insert(&mut self, order: Order) {
        let line_bytes: usize = order.lines.iter().map(|line| BYTES_PER_LINE + line.text.len()).sum();
        self.size_in_bytes += BYTES_PER_ORDER + line_bytes;
        self.truncated_count += usize::from(order.exceeds_step_limit());
        self.orders.insert(order);
    }

    /// Returns the first order, followed by the others by increasing slip.
    pub(crate) fn into_sorted_orders(self) -> Vec<Order> {
        let mut orders: Vec<Order> = self.orders.into_iter().collect();
        orders[1..].sort_by_key(|order| order.slip);
        orders
    }
}
