//! Node's timer lists: one for each delay, in a priority queue ordered by expiry and then by id.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::callback_queue::CallbackQueue;
use crate::event_loop::Instant;

/// One timer in a list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimerEntry<T> {
    /// The clock sample from which the delay counts.
    pub start: T,
    pub repeats: bool,
    pub is_referenced: bool,
}

/// The timers of one delay, in the order in which they were started.
#[derive(Clone, Debug)]
pub(crate) struct TimerList<T> {
    pub expiry: T,
    /// Breaks ties between equal expiries. A list gets a new id each time that it is postponed.
    pub id: u64,
    pub timers: CallbackQueue<TimerEntry<T>>,
}

/// A binary min-heap of timer lists.
///
/// Only the host can compare two expiries, and a comparison may be a choice point of the search. So the heap is our
/// own, and each method that reorders it takes `has_reached`, which is `Host::has_reached`.
#[derive(Clone, Debug)]
pub(crate) struct TimerLists<T> {
    /// Keyed by delay. The order of the map is the array of the heap.
    heap: IndexMap<u32, TimerList<T>, FxBuildHasher>,
    last_id: u64,
}

impl<T> Default for TimerLists<T> {
    fn default() -> Self {
        TimerLists {
            heap: IndexMap::default(),
            last_id: 0,
        }
    }
}

impl<T: Instant> TimerLists<T> {
    pub(crate) fn is_empty(&self) -> bool {
        self.heap.is_empty()
    }

    /// Iterates over each delay and its list, in heap order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &TimerList<T>)> {
        self.heap.iter().map(|(delay_ms, list)| (*delay_ms, list))
    }

    /// Returns the delay and the expiry of the list that expires first.
    pub(crate) fn peek(&self) -> Option<(u32, T)> {
        let (delay_ms, list) = self.heap.first()?;
        Some((*delay_ms, list.expiry))
    }

    /// Returns the timers of `delay_ms`, if that delay has a list.
    pub(crate) fn get_mut(&mut self, delay_ms: u32) -> Option<&mut CallbackQueue<TimerEntry<T>>> {
        Some(&mut self.heap.get_mut(&delay_ms)?.timers)
    }

    /// Adds an empty list for `delay_ms`, which must not have one.
    pub(crate) fn create_list(&mut self, delay_ms: u32, expiry: T, mut has_reached: impl FnMut(T, T) -> bool) {
        let list = TimerList {
            expiry,
            id: self.allocate_id(),
            timers: CallbackQueue::default(),
        };
        let (index, _) = self.heap.insert_full(delay_ms, list);
        self.sift_up(index, &mut has_reached);
    }

    /// Gives the list of `delay_ms` the later `expiry`, and a new id.
    pub(crate) fn postpone_list(&mut self, delay_ms: u32, expiry: T, mut has_reached: impl FnMut(T, T) -> bool) {
        let id = self.allocate_id();
        if let Some((index, _, list)) = self.heap.get_full_mut(&delay_ms) {
            list.expiry = expiry;
            list.id = id;
            self.sift_down(index, &mut has_reached);
        }
    }

    pub(crate) fn remove_list(&mut self, delay_ms: u32, mut has_reached: impl FnMut(T, T) -> bool) {
        if let Some((index, ..)) = self.heap.swap_remove_full(&delay_ms)
            && index < self.heap.len()
        {
            self.sift_down(index, &mut has_reached);
            self.sift_up(index, &mut has_reached);
        }
    }

    fn allocate_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    fn is_ordered_before(
        &self,
        first_index: usize,
        second_index: usize,
        has_reached: &mut impl FnMut(T, T) -> bool,
    ) -> bool {
        let first = &self.heap[first_index];
        let second = &self.heap[second_index];
        // A list with a higher id must expire strictly earlier to come first.
        let tie_break_ms = i64::from(first.id > second.id);
        has_reached(second.expiry, first.expiry.add_ms(tie_break_ms))
    }

    fn sift_up(&mut self, mut index: usize, has_reached: &mut impl FnMut(T, T) -> bool) {
        while index > 0 {
            let parent_index = (index - 1) / 2;
            if !self.is_ordered_before(index, parent_index, has_reached) {
                break;
            }
            self.heap.swap_indices(index, parent_index);
            index = parent_index;
        }
    }

    fn sift_down(&mut self, mut index: usize, has_reached: &mut impl FnMut(T, T) -> bool) {
        while 2 * index + 1 < self.heap.len() {
            let mut child_index = 2 * index + 1;
            if child_index + 1 < self.heap.len() && self.is_ordered_before(child_index + 1, child_index, has_reached) {
                child_index += 1;
            }
            if !self.is_ordered_before(child_index, index, has_reached) {
                break;
            }
            self.heap.swap_indices(index, child_index);
            index = child_index;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::event_loop::Millis;

    fn has_reached(now: Millis, deadline: Millis) -> bool {
        now >= deadline
    }

    fn create_lists(delays_and_expiries: &[(u32, i64)]) -> TimerLists<Millis> {
        let mut lists = TimerLists::default();
        for (delay_ms, expiry) in delays_and_expiries {
            lists.create_list(*delay_ms, Millis(*expiry), has_reached);
        }
        lists
    }

    fn pop_all_delays(mut lists: TimerLists<Millis>) -> Vec<u32> {
        let mut delays = Vec::new();
        while let Some((delay_ms, _)) = lists.peek() {
            delays.push(delay_ms);
            lists.remove_list(delay_ms, has_reached);
        }
        delays
    }

    #[test]
    fn lists_are_ordered_by_expiry_and_then_by_creation() {
        let lists = create_lists(&[(9, 9), (5, 7), (1, 3), (7, 7), (2, 7), (8, 8)]);
        assert_eq!(pop_all_delays(lists), [1, 5, 7, 2, 8, 9]);
    }

    #[test]
    fn postponed_list_follows_others_of_equal_expiry() {
        let mut lists = create_lists(&[(1, 1), (5, 5)]);
        lists.postpone_list(1, Millis(5), has_reached);
        assert_eq!(pop_all_delays(lists), [5, 1]);
    }

    #[test]
    fn removing_an_inner_list_keeps_the_heap_order() {
        let mut lists = create_lists(&[(1, 1), (10, 10), (2, 2), (11, 11), (12, 12), (3, 3)]);
        lists.remove_list(11, has_reached);
        assert_eq!(pop_all_delays(lists), [1, 2, 3, 10, 12]);
    }
}
