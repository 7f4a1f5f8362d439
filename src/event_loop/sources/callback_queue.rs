//! A first-in, first-out queue of callbacks that also supports removal from the middle.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::event_loop::CallbackId;

/// A queue up to this length is searched linearly rather than indexed.
const MAX_UNINDEXED_LENGTH: usize = 16;

/// A queue of callbacks, each with a value of type `V`.
///
/// Each entry has a *sequence number*: the number of entries that were pushed before it. A *batch* is the prefix of the
/// queue that was waiting when a phase began.
#[derive(Clone, Debug)]
pub(crate) struct CallbackQueue<V> {
    /// A removed entry leaves a tombstone, so that the others keep their sequence numbers. The front is never one.
    entries: VecDeque<Option<(CallbackId, V)>>,
    front_sequence_number: u64,
    /// Built by the first lookup that needs it. Most long queues never have one.
    sequence_numbers: Option<Box<FxHashMap<CallbackId, u64>>>,
    /// The first sequence number after the current batch.
    batch_end: u64,
}

impl<V> Default for CallbackQueue<V> {
    fn default() -> Self {
        CallbackQueue {
            entries: VecDeque::new(),
            front_sequence_number: 0,
            sequence_numbers: None,
            batch_end: 0,
        }
    }
}

impl<V: Copy> CallbackQueue<V> {
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Returns the number of entries, tombstones included.
    pub(crate) fn slot_count(&self) -> usize {
        self.entries.len()
    }

    /// Returns the sequence number of the front entry, which is the number of entries that have left before it.
    pub(crate) fn front_sequence_number(&self) -> u64 {
        self.front_sequence_number
    }

    /// Returns the sequence number that the next pushed entry gets.
    pub(crate) fn next_sequence_number(&self) -> u64 {
        self.front_sequence_number + self.entries.len() as u64
    }

    pub(crate) fn push(&mut self, callback: CallbackId, value: V) {
        let sequence_number = self.next_sequence_number();
        if let Some(sequence_numbers) = &mut self.sequence_numbers {
            sequence_numbers.insert(callback, sequence_number);
        }
        // Most timer lists never get a second entry.
        if self.entries.capacity() == 0 {
            self.entries.reserve_exact(1);
        }
        self.entries.push_back(Some((callback, value)));
    }

    pub(crate) fn front(&self) -> Option<(CallbackId, V)> {
        *self.entries.front()?
    }

    pub(crate) fn pop(&mut self) -> Option<(CallbackId, V)> {
        self.take_entry(0)
    }

    pub(crate) fn remove(&mut self, callback: CallbackId) -> Option<V> {
        let index = self.find_index(callback)?;
        let (_, value) = self.take_entry(index)?;
        Some(value)
    }

    pub(crate) fn get_mut(&mut self, callback: CallbackId) -> Option<&mut V> {
        let index = self.find_index(callback)?;
        let (_, value) = self.entries[index].as_mut()?;
        Some(value)
    }

    /// Makes the current entries the batch. Entries that are pushed later are not part of it.
    pub(crate) fn begin_batch(&mut self) {
        self.batch_end = self.next_sequence_number();
    }

    /// Returns whether an entry of the batch is still waiting.
    pub(crate) fn has_batch(&self) -> bool {
        !self.is_empty() && self.front_sequence_number < self.batch_end
    }

    /// Pops the front entry if it is part of the batch.
    pub(crate) fn pop_from_batch(&mut self) -> Option<(CallbackId, V)> {
        if self.has_batch() { self.pop() } else { None }
    }

    /// Iterates over the entries in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = QueueEntry<V>> {
        let numbered_slots = self.entries.iter().zip(self.front_sequence_number..);
        numbered_slots.filter_map(|(slot, sequence_number)| {
            let (callback, value) = (*slot)?;
            Some(QueueEntry {
                callback,
                value,
                is_in_batch: sequence_number < self.batch_end,
            })
        })
    }

    fn take_entry(&mut self, index: usize) -> Option<(CallbackId, V)> {
        let (callback, value) = self.entries.get_mut(index)?.take()?;
        if let Some(sequence_numbers) = &mut self.sequence_numbers {
            sequence_numbers.remove(&callback);
        }
        while let Some(None) = self.entries.front() {
            self.entries.pop_front();
            self.front_sequence_number += 1;
        }
        Some((callback, value))
    }

    fn find_index(&mut self, callback: CallbackId) -> Option<usize> {
        let is_match = |slot: &Option<(CallbackId, V)>| slot.is_some_and(|(candidate, _)| candidate == callback);
        if self.entries.back().is_some_and(is_match) {
            return Some(self.entries.len() - 1);
        }
        if self.entries.len() <= MAX_UNINDEXED_LENGTH || self.entries.front().is_some_and(is_match) {
            return self.entries.iter().position(is_match);
        }

        let sequence_numbers = self.sequence_numbers.get_or_insert_with(|| {
            let mut sequence_numbers = FxHashMap::default();
            for (slot, sequence_number) in self.entries.iter().zip(self.front_sequence_number..) {
                if let Some((entry_callback, _)) = slot {
                    sequence_numbers.insert(*entry_callback, sequence_number);
                }
            }
            Box::new(sequence_numbers)
        });
        let sequence_number = sequence_numbers.get(&callback)?;
        Some((sequence_number - self.front_sequence_number) as usize)
    }
}

/// One entry of a [`CallbackQueue`].
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct QueueEntry<V> {
    pub callback: CallbackId,
    pub value: V,
    pub is_in_batch: bool,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::test_support::create_proptest_config;

    #[test]
    fn batch_excludes_entries_pushed_after_it_began() {
        let mut queue = CallbackQueue::default();
        queue.push(CallbackId(1), ());
        queue.begin_batch();
        queue.push(CallbackId(2), ());

        assert_eq!(queue.pop_from_batch(), Some((CallbackId(1), ())));
        assert_eq!(queue.pop_from_batch(), None);
        assert_eq!(queue.pop(), Some((CallbackId(2), ())));
    }

    #[test]
    fn removing_last_entry_of_batch_ends_the_batch() {
        let mut queue = CallbackQueue::default();
        queue.push(CallbackId(1), ());
        queue.begin_batch();
        queue.push(CallbackId(2), ());
        queue.remove(CallbackId(1));

        assert!(!queue.has_batch());
    }

    proptest! {
        #![proptest_config(create_proptest_config(64))]

        #[test]
        fn behaves_like_a_vector(operations in prop::collection::vec((0..8u8, any::<prop::sample::Index>()), 0..300)) {
            let mut queue = CallbackQueue::default();
            let mut model: Vec<(CallbackId, u32)> = Vec::new();
            for (id, (operation, index)) in (0..).zip(operations) {
                if operation == 0 && !model.is_empty() {
                    prop_assert_eq!(queue.pop(), Some(model.remove(0)));
                } else if operation <= 2 && !model.is_empty() {
                    let (callback, value) = model.remove(index.index(model.len()));
                    prop_assert_eq!(queue.remove(callback), Some(value));
                    prop_assert_eq!(queue.remove(callback), None);
                } else {
                    queue.push(CallbackId(id), id * 10);
                    model.push((CallbackId(id), id * 10));
                }
                let entries: Vec<_> = queue.iter().map(|entry| (entry.callback, entry.value)).collect();
                prop_assert_eq!(&entries, &model);
            }
        }
    }
}
