//! Merges histories that differ only in the order of pool completions which commute.
//!
//! **Soundness.** A completion is *local* if every call of its step has a local footprint and does nothing but queue
//! microtasks, which the same step drains. Two local completions commute, so a run of them leaves the guest in a state
//! that depends only on their set. Any other call conflicts with everything, and ends the run.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::event_loop::Footprint;
use crate::predict::history::{Action, HistoryEdge, HistoryId, HistoryTrie};

/// Identifies a history up to the order of its trailing local completions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CanonicalHistory {
    /// The history up to the last call that is not part of a local completion.
    base: HistoryId,
    /// The sum of a digest of each local completion since `base`, which does not depend on their order.
    completion_digest: u64,
}

impl CanonicalHistory {
    /// Returns the form of a history that merges with no other.
    pub(crate) fn from_exact(history: HistoryId) -> CanonicalHistory {
        CanonicalHistory {
            base: history,
            completion_digest: 0,
        }
    }

    /// Returns the form after a step of the loop that took the guest from the history `before` to `after`.
    pub(crate) fn extend_by_step(self, trie: &HistoryTrie, before: HistoryId, after: HistoryId) -> CanonicalHistory {
        if before == after {
            return self;
        }
        let Some(edge) = find_local_completion(trie, before, after) else {
            return CanonicalHistory::from_exact(after);
        };
        let mut hasher = DefaultHasher::new();
        edge.hash(&mut hasher);
        CanonicalHistory {
            completion_digest: self.completion_digest.wrapping_add(hasher.finish()),
            ..self
        }
    }

    pub(crate) fn to_key_words(self) -> [u32; 3] {
        [
            self.base.0,
            self.completion_digest as u32,
            (self.completion_digest >> 32) as u32,
        ]
    }
}

/// Returns the edge of the pool completion, if the calls from `before` to `after` are one local completion.
pub(crate) fn find_local_completion(trie: &HistoryTrie, before: HistoryId, after: HistoryId) -> Option<HistoryEdge> {
    let mut node = trie.get_node(after);
    loop {
        let only_queues_microtasks = trie
            .get_actions(node)
            .iter()
            .all(|action| matches!(action, Action::QueueMicrotask(..)));
        if node.footprint != Footprint::Local || !only_queues_microtasks {
            return None;
        }
        match node.edge {
            HistoryEdge::PoolCompletion(..) if node.parent == before => return Some(node.edge),
            HistoryEdge::Call(_) if node.parent != before => node = trie.get_node(node.parent),
            _ => return None,
        }
    }
}
