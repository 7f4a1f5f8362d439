//! The identity of a loop state, by which the search recognizes a state that it has visited.

use std::hash::{Hash, Hasher};

use super::sources::EventSource;
use super::{EventLoop, Instant};

/// Terminates a sequence in the key, so that two adjacent sequences cannot be confused.
const SEQUENCE_END: u32 = u32::MAX - 1;

/// The identity of a loop state.
///
/// Two states with the same history of callbacks and equal `key_words` behave alike, given equal `instants`.
#[derive(Debug)]
pub(crate) struct Fingerprint<T> {
    /// The discrete part of the state, serialized without loss.
    pub key_words: Vec<u32>,
    /// Every instant that the state holds.
    pub instants: Vec<T>,
}

impl<T> Default for Fingerprint<T> {
    fn default() -> Self {
        Fingerprint {
            key_words: Vec::new(),
            instants: Vec::new(),
        }
    }
}

/// Lets a derived `Hash` implementation serialize a value into `key_words`. Nothing is actually hashed.
impl<T> Hasher for Fingerprint<T> {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(size_of::<u32>()) {
            self.key_words
                .push(chunk.iter().fold(0, |packed, byte| packed << 8 | u32::from(*byte)));
        }
    }

    fn write_u32(&mut self, value: u32) {
        self.key_words.push(value);
    }

    fn finish(&self) -> u64 {
        self.key_words.len() as u64
    }
}

impl<T> Fingerprint<T> {
    pub(super) fn add_value(&mut self, value: impl Hash) {
        value.hash(self);
    }

    pub(super) fn add_sequence(&mut self, values: impl IntoIterator<Item = impl Hash>) {
        for value in values {
            self.add_value(value);
        }
        self.key_words.push(SEQUENCE_END);
    }

    pub(super) fn add_instant(&mut self, instant: Option<T>) {
        self.key_words.push(instant.is_some().into());
        self.instants.extend(instant);
    }
}

impl<T: Instant> EventLoop<T> {
    /// Replaces the contents of `fingerprint` with the identity of this state.
    pub(crate) fn write_fingerprint(&self, fingerprint: &mut Fingerprint<T>) {
        // There is no `..` here, so that a new field cannot be omitted without a decision.
        let EventLoop {
            stage,
            turn,
            cached_time,
            date_skew,
            work,
            has_printed,
            sources,
            // These are constant during a run.
            profile: _,
            is_module: _,
            // The history of callbacks determines these.
            has_used_stderr: _,
            process: _,
            // These do not influence the next step.
            may_race: _,
            reads_clock: _,
            task: _,
            // This only feeds an estimate, and including it would prevent almost every merge.
            non_blocking_turn_count: _,
        } = self;

        fingerprint.key_words.clear();
        fingerprint.instants.clear();
        let is_first_turn = *turn <= 1;
        fingerprint.add_value((stage, is_first_turn, date_skew, work.fixed_speed, has_printed));
        fingerprint.add_instant(*cached_time);
        sources.write_fingerprint(fingerprint);
    }
}
