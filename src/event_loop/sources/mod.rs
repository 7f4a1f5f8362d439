//! Everything that can hold a waiting callback, one file for each queue.
//!
//! The loop's liveness, the search's state key and its race detection are all folds over [`EventSources`]. A field of
//! that struct must implement [`EventSource`], so a new queue cannot be omitted from any of them.

pub(crate) mod browser_timers;
mod callback_queue;
mod closing_handles;
mod frames;
mod immediates;
mod job_queue;
mod messages;
mod native_immediates;
mod page_tasks;
mod pending;
pub(crate) mod pool;
mod rejections;
pub(crate) mod timer_lists;
pub(crate) mod timers;

use super::{Fingerprint, Instant};

/// Whether a source keeps the loop alive. Later variants imply earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Liveness {
    /// The source does not prevent the process from exiting.
    Inactive,
    /// The source keeps the loop alive, and the poll may block on it.
    Waiting,
    /// The source has a callback that can run now, so the poll must not block.
    Ready,
}

impl Liveness {
    /// Returns `self` if `condition` holds, and otherwise [`Liveness::Inactive`].
    fn only_if(self, condition: bool) -> Liveness {
        if condition { self } else { Liveness::Inactive }
    }
}

/// How far the schedule can reorder the callbacks of a source against those of others.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Concurrency {
    /// Whether the source has callbacks whose position is fixed by the order of the phases. Those of all sources
    /// together form one sequence.
    pub has_phase_ordered_work: bool,
    /// The number of sequences of callbacks whose position depends on the clock, the pool or a choice of the runtime.
    pub independent_sequence_count: usize,
    /// Whether the source has callbacks that run only if something else keeps the loop running.
    pub has_unreferenced_work: bool,
}

impl Concurrency {
    fn from_phase_ordered_work(has_phase_ordered_work: bool) -> Concurrency {
        Concurrency {
            has_phase_ordered_work,
            ..Concurrency::default()
        }
    }

    fn from_independent_sequences(independent_sequence_count: usize) -> Concurrency {
        Concurrency {
            independent_sequence_count,
            ..Concurrency::default()
        }
    }

    fn combine(self, other: Concurrency) -> Concurrency {
        Concurrency {
            has_phase_ordered_work: self.has_phase_ordered_work || other.has_phase_ordered_work,
            independent_sequence_count: self.independent_sequence_count + other.independent_sequence_count,
            has_unreferenced_work: self.has_unreferenced_work || other.has_unreferenced_work,
        }
    }

    /// Returns the number of sequences that a schedule can interleave.
    pub(crate) fn sequence_count(self) -> usize {
        self.independent_sequence_count + usize::from(self.has_phase_ordered_work)
    }
}

/// A queue of the loop. `T` is the host's [`Instant`]. No method has a default, since a wrong one would hide orders.
pub(crate) trait EventSource<T> {
    /// Returns whether the source holds anything at all, referenced or not.
    fn has_entries(&self) -> bool;

    /// Returns whether the source keeps the loop alive.
    fn liveness(&self) -> Liveness;

    /// Returns how the callbacks of the source can race with others.
    fn concurrency(&self) -> Concurrency;

    /// Adds all state that the history of callbacks does not determine to `fingerprint`.
    fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>);
}

/// Declares [`EventSources`] and derives each of its folds from the one list of fields.
macro_rules! define_event_sources {
    ($($name:ident: $source:ty,)*) => {
        /// All queues of the loop.
        #[derive(Clone, Debug)]
        pub(crate) struct EventSources<T> {
            $(pub $name: $source,)*
        }

        impl<T> Default for EventSources<T> {
            fn default() -> Self {
                EventSources { $($name: Default::default(),)* }
            }
        }

        impl<T: Instant> EventSources<T> {
            /// Returns the number of sources that have entries.
            pub(crate) fn count_nonempty(&self) -> usize {
                0 $(+ usize::from(EventSource::<T>::has_entries(&self.$name)))*
            }
        }

        impl<T: Instant> EventSource<T> for EventSources<T> {
            fn has_entries(&self) -> bool {
                self.count_nonempty() > 0
            }

            #[inline]
            fn liveness(&self) -> Liveness {
                Liveness::Inactive $(.max(EventSource::<T>::liveness(&self.$name)))*
            }

            #[inline]
            fn concurrency(&self) -> Concurrency {
                Concurrency::default() $(.combine(EventSource::<T>::concurrency(&self.$name)))*
            }

            fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>) {
                $(self.$name.write_fingerprint(fingerprint);)*
            }
        }
    };
}

define_event_sources! {
    ticks: job_queue::JobQueue,
    microtasks: job_queue::JobQueue,
    rejections: rejections::Rejections,
    timers: timers::Timers<T>,
    pending: pending::PendingQueue,
    pool: pool::ThreadPool<T>,
    native_immediates: native_immediates::NativeImmediates,
    immediates: immediates::Immediates,
    closing_handles: closing_handles::ClosingHandles,
    browser_timers: browser_timers::BrowserTimers<T>,
    messages: messages::MessageQueue,
    page: page_tasks::PageTasks,
    frames: frames::FrameCallbacks<T>,
}

impl<T: Instant> EventSources<T> {
    /// Returns whether a drain would run or report anything.
    #[inline]
    pub(crate) fn has_drain_work(&self) -> bool {
        !self.ticks.is_empty() || !self.microtasks.is_empty() || !self.rejections.is_empty()
    }

    /// Returns whether the passing of time can affect a timer.
    pub(crate) fn has_timers(&self) -> bool {
        self.timers.has_entries() || self.browser_timers.has_entries()
    }

    /// Returns whether something runs in the check phase without preventing the poll from blocking.
    pub(crate) fn has_unreferenced_check_work(&self) -> bool {
        self.immediates.has_unreferenced() || !self.native_immediates.is_empty()
    }
}
