//! Callback ids that are the same under every schedule.
//!
//! A guest numbers its callbacks in the order in which it creates them, so its ids change with the schedule. A stable id
//! is derived from the callback that scheduled it and from its ordinal among that callback's children.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::history::{Action, HistoryEdge};
use crate::event_loop::{Call, CallbackId};

/// A digest of the path of ordinals from the script to a callback.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct StableCallbackId(u64);

/// Assigns stable ids while one history is traversed from its start.
#[derive(Default)]
pub(crate) struct StableIdTracker {
    stable_ids: FxHashMap<CallbackId, StableCallbackId>,
    running_id: StableCallbackId,
    /// The number of callbacks that the running one has scheduled.
    child_count: u32,
}

impl StableIdTracker {
    /// Returns the id of the running callback. The script and the process events share the default id.
    pub(crate) fn running_id(&self) -> StableCallbackId {
        self.running_id
    }

    pub(crate) fn visit_edge(&mut self, edge: HistoryEdge) {
        self.running_id = match edge {
            HistoryEdge::Call(Call::Callback(callback)) | HistoryEdge::PoolCompletion(callback, _) => {
                self.stable_ids.get(&callback).copied().unwrap_or_default()
            }
            HistoryEdge::Call(_) | HistoryEdge::ErrorReport => StableCallbackId::default(),
            HistoryEdge::ClockValue(_) | HistoryEdge::InputOption(_) => return,
        };
        self.child_count = 0;
    }

    pub(crate) fn visit_action(&mut self, action: &Action) {
        if let Some(callback) = action.scheduled_callback() {
            self.child_count += 1;
            let mut hasher = DefaultHasher::new();
            (self.running_id, self.child_count).hash(&mut hasher);
            self.stable_ids.insert(callback, StableCallbackId(hasher.finish()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::source::Span;
    use crate::event_loop::Origin;
    use crate::runtime::Primitive;

    fn run_callback(tracker: &mut StableIdTracker, call: Call<'static>, children: &[u32]) -> StableCallbackId {
        tracker.visit_edge(HistoryEdge::Call(call));
        for child in children {
            let origin = Origin {
                primitive: Primitive::Tick,
                span: Span::NONE,
            };
            tracker.visit_action(&Action::QueueTick(CallbackId(*child), origin));
        }
        tracker.running_id()
    }

    /// Runs callbacks 1 and 2 in `parent_order`. Returns the stable ids of their children, which are 3 and 4 in turn.
    fn list_child_ids(parent_order: [u32; 2]) -> [StableCallbackId; 2] {
        let mut tracker = StableIdTracker::default();
        run_callback(&mut tracker, Call::Script, &[1, 2]);
        run_callback(&mut tracker, Call::Callback(CallbackId(parent_order[0])), &[3]);
        run_callback(&mut tracker, Call::Callback(CallbackId(parent_order[1])), &[4]);
        [3, 4].map(|child| run_callback(&mut tracker, Call::Callback(CallbackId(child)), &[]))
    }

    #[test]
    fn id_depends_on_the_parent_and_not_on_the_schedule() {
        let [child_of_first, child_of_second] = list_child_ids([1, 2]);
        assert_ne!(child_of_first, child_of_second);
        assert_eq!(list_child_ids([2, 1]), [child_of_second, child_of_first]);
    }
}
