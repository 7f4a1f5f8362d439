//! The date at which a run starts, as an input that the search varies.

use crate::base::source::Span;
use crate::event_loop::{ExternalInputs, InputChoice, InputKind, Scheduler};

const SECOND: u64 = 1000;
const MINUTE: u64 = 60 * SECOND;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// The sampled start dates besides the caller's, in milliseconds after midnight of its day. None is in the past, which Node can no longer show.
///
/// They cover each day of the week, each part of the day, three seasons and the next year, with the smaller units spread
/// over their ranges.
const START_OFFSETS_MS: [u64; 6] = [
    DAY + 13 * HOUR + 31 * MINUTE + 29 * SECOND + 499,
    2 * DAY + 3 * HOUR + 59 * MINUTE + 58 * SECOND + 975,
    3 * DAY + 20 * HOUR + 14 * MINUTE + 7 * SECOND + 130,
    95 * DAY + 7 * HOUR + 44 * MINUTE + 42 * SECOND + 761,
    187 * DAY + 17 * HOUR + 7 * MINUTE + 15 * SECOND + 318,
    384 * DAY + 10 * HOUR + 22 * MINUTE + 51 * SECOND + 647,
];

/// The value of `Date.now()` at the start of one run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StartDate {
    date_ms: u64,
}

impl StartDate {
    pub(crate) fn new(inputs: ExternalInputs) -> StartDate {
        StartDate {
            date_ms: inputs.start_date_ms,
        }
    }

    /// Lets the search vary the date, which the call at `span` reads. A run may call this once.
    pub(crate) fn choose(&mut self, span: Span, scheduler: &mut dyn Scheduler) {
        let option_count = 1 + START_OFFSETS_MS.len() as u8;
        let option = scheduler.choose_input(InputChoice {
            kind: InputKind::Date,
            option_count,
            is_exhaustive: false,
            span,
        });
        if let Some(offset_index) = option.checked_sub(1) {
            self.date_ms = self.date_ms / DAY * DAY + START_OFFSETS_MS[offset_index];
        }
    }

    pub(crate) fn as_millis(self) -> u64 {
        self.date_ms
    }
}
