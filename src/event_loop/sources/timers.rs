//! The state of Node's timers.

use smallvec::SmallVec;

use super::timer_lists::TimerLists;
use super::{Concurrency, EventSource, Liveness};
use crate::event_loop::{CallbackId, Fingerprint, Instant, Timer};

/// Returns the delay that Node uses for `timer`: a delay outside 1 to 2³¹ − 1 becomes 1, and a fraction is truncated.
pub(crate) fn effective_delay_ms(timer: Timer) -> u32 {
    if (1.0..=f64::from(i32::MAX)).contains(&timer.delay) {
        timer.delay as u32
    } else {
        1
    }
}

/// Node's timer lists, the libuv timer behind them, and the progress of the timers phase.
#[derive(Clone, Debug)]
pub(crate) struct Timers<T> {
    pub lists: TimerLists<T>,
    /// The number of timers that keep the loop alive, the running one included.
    pub referenced_count: usize,
    /// When the one libuv timer that stands for all lists is due. Clearing a timer does not move it.
    pub handle_due: Option<T>,
    /// The list expiry for which the libuv timer was last armed.
    pub armed_expiry: Option<T>,
    pub pass: Option<TimersPass<T>>,
    pub current: Option<CurrentTimer>,
}

/// The progress of one pass over the due timer lists.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimersPass<T> {
    /// The one clock sample that decides which timers are due.
    pub now: T,
    /// The delay of the list that is being run.
    pub current_delay_ms: Option<u32>,
    pub has_run_list: bool,
    /// Whether a timer of the current list has run.
    pub has_run_timer: bool,
}

/// The timer that the timers phase has found due.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CurrentTimer {
    /// It is still in its list, while the drain before it runs.
    Selected(CallbackId),
    /// It has left its list, and its callback is running.
    Running { callback: CallbackId, is_referenced: bool },
}

impl CurrentTimer {
    pub(crate) fn callback(self) -> CallbackId {
        match self {
            CurrentTimer::Selected(callback) | CurrentTimer::Running { callback, .. } => callback,
        }
    }
}

impl<T> Default for Timers<T> {
    fn default() -> Self {
        Timers {
            lists: TimerLists::default(),
            referenced_count: 0,
            handle_due: None,
            armed_expiry: None,
            pass: None,
            current: None,
        }
    }
}

impl<T: Instant> Timers<T> {
    /// Returns the number of timers in the lists, tombstones included.
    pub(crate) fn count(&self) -> usize {
        self.lists.iter().map(|(_, list)| list.timers.slot_count()).sum()
    }

    /// Returns whether the callback of `timer` is running.
    pub(crate) fn is_running(&self, timer: Timer) -> bool {
        matches!(self.current, Some(CurrentTimer::Running { callback, .. }) if callback == timer.callback)
    }

    /// Removes `timer` from its list or from the running slot. Returns whether it was referenced.
    pub(crate) fn unlink_timer(&mut self, timer: Timer) -> bool {
        let was_referenced = match self.current {
            Some(CurrentTimer::Running {
                callback,
                is_referenced,
            }) if callback == timer.callback => {
                self.current = None;
                is_referenced
            }
            _ => {
                let list = self.lists.get_mut(effective_delay_ms(timer));
                let entry = list.and_then(|list| list.remove(timer.callback));
                entry.is_some_and(|entry| entry.is_referenced)
            }
        };
        self.referenced_count -= usize::from(was_referenced);
        was_referenced
    }

    pub(crate) fn set_referenced(&mut self, timer: Timer, is_referenced: bool) {
        if let Some(flag) = self.find_referenced_flag(timer) {
            let was_referenced = std::mem::replace(flag, is_referenced);
            self.referenced_count = self.referenced_count + usize::from(is_referenced) - usize::from(was_referenced);
        }
    }

    fn find_referenced_flag(&mut self, timer: Timer) -> Option<&mut bool> {
        match &mut self.current {
            Some(CurrentTimer::Running {
                callback,
                is_referenced,
            }) if *callback == timer.callback => Some(is_referenced),
            _ => {
                let list = self.lists.get_mut(effective_delay_ms(timer))?;
                Some(&mut list.get_mut(timer.callback)?.is_referenced)
            }
        }
    }
}

impl<T: Instant> EventSource<T> for Timers<T> {
    fn has_entries(&self) -> bool {
        !self.lists.is_empty()
    }

    fn liveness(&self) -> Liveness {
        Liveness::Waiting.only_if(self.referenced_count > 0)
    }

    fn concurrency(&self) -> Concurrency {
        Concurrency {
            has_phase_ordered_work: false,
            independent_sequence_count: self.lists.iter().filter(|(_, list)| !list.timers.is_empty()).count(),
            has_unreferenced_work: self.count() > self.referenced_count,
        }
    }

    fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>) {
        fingerprint.add_instant(self.handle_due);
        fingerprint.add_instant(self.armed_expiry);
        fingerprint.add_instant(self.pass.map(|pass| pass.now));
        if let Some(pass) = self.pass {
            fingerprint.add_value((
                pass.current_delay_ms.unwrap_or(0),
                pass.has_run_list,
                pass.has_run_timer,
            ));
        }

        // Only the relative order of the ids matters, and the layout of the heap not at all.
        let mut lists: SmallVec<[_; 16]> = self.lists.iter().collect();
        lists.sort_unstable_by_key(|(_, list)| list.id);
        fingerprint.add_value(lists.len() as u32);
        for (delay_ms, list) in lists {
            fingerprint.add_value(delay_ms);
            fingerprint.instants.push(list.expiry);
            fingerprint
                .instants
                .extend(list.timers.iter().map(|entry| entry.value.start));
            fingerprint.add_sequence(list.timers.iter().map(|entry| entry.callback));
        }
    }
}
