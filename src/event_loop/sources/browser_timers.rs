//! The browser's timers, in the order in which Chromium runs them.

use std::collections::VecDeque;

use super::{Concurrency, EventSource, Liveness};
use crate::event_loop::{CallbackId, Fingerprint, Timer};

/// One waiting timer of the browser.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BrowserTimer<T> {
    pub timer: Timer,
    pub due: T,
    /// The timer nesting level of the HTML standard.
    pub nesting_level: u8,
    /// The timer is sorted as if it were due this much later.
    pub leeway_ms: u8,
    /// The delay after clamping.
    pub delay_ms: u32,
    /// Increases in the order in which timers are set.
    pub sequence_number: u64,
    /// The number of messages that had been posted when its task was queued, or `None` while it is not due.
    pub preceding_message_count: Option<u64>,
}

/// The waiting timers of the browser.
#[derive(Clone, Debug)]
pub(crate) struct BrowserTimers<T> {
    /// Sorted by due time plus leeway, and then by sequence number.
    pub entries: VecDeque<BrowserTimer<T>>,
    last_sequence_number: u64,
}

impl<T> Default for BrowserTimers<T> {
    fn default() -> Self {
        BrowserTimers {
            entries: VecDeque::new(),
            last_sequence_number: 0,
        }
    }
}

impl<T> BrowserTimers<T> {
    pub(crate) fn allocate_sequence_number(&mut self) -> u64 {
        self.last_sequence_number += 1;
        self.last_sequence_number
    }

    pub(crate) fn remove(&mut self, callback: CallbackId) {
        // Most timers that are cleared are among the oldest or the newest, so search from both ends.
        let length = self.entries.len();
        let mut indices = (0..length.div_ceil(2)).flat_map(|index| [index, length - 1 - index]);
        if let Some(index) = indices.find(|index| self.entries[*index].timer.callback == callback) {
            self.entries.remove(index);
        }
    }
}

impl<T: Copy> EventSource<T> for BrowserTimers<T> {
    fn has_entries(&self) -> bool {
        !self.entries.is_empty()
    }

    fn liveness(&self) -> Liveness {
        Liveness::Waiting.only_if(self.has_entries())
    }

    fn concurrency(&self) -> Concurrency {
        Concurrency::from_independent_sequences(self.entries.len())
    }

    fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>) {
        fingerprint.instants.extend(self.entries.iter().map(|entry| entry.due));
        let entries = self.entries.iter();
        fingerprint.add_sequence(entries.map(|entry| (entry.timer.callback, entry.nesting_level, entry.leeway_ms)));
    }
}
