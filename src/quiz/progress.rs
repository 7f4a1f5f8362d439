//! A learner's progress. These types define the stored format, so every later release must deserialize what they
//! serialize.
//!
//! Unknown map entries and fields are preserved unchanged.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::course::get_chapter_range;
use super::{MISCONCEPTIONS, Misconception, StoreError, Topic, get_course_entries};

/// The version of the stored format that this release reads and writes.
const FORMAT_VERSION: u64 = 1;

/// The amount that each diagnosis adds to [`MisconceptionStats::remaining_review_count`].
const REVIEWS_PER_OCCURRENCE: u32 = 2;
const MAX_REMAINING_REVIEW_COUNT: u32 = 6;
/// The number of correct practice answers on a topic after which the next topic counts as reached.
const CORRECT_ANSWERS_TO_ADVANCE: u32 = 3;

/// The root object of the progress file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    version: u64,
    /// The id of the course puzzle that was last open.
    #[serde(rename = "current")]
    pub(crate) current_puzzle_id: Option<String>,
    /// The learner's choice of JavaScript over `.loop` listings, or `None` before the first choice.
    #[serde(rename = "javascript", default, skip_serializing_if = "Option::is_none")]
    pub(crate) prefers_javascript: Option<bool>,
    /// Keyed by the id of a course puzzle, or by the canonical path of a user's file.
    #[serde(rename = "puzzles")]
    pub(crate) puzzle_stats: BTreeMap<String, PuzzleStats>,
    /// The results of generated puzzles, keyed by topic name.
    #[serde(rename = "practice")]
    pub(crate) practice_stats: BTreeMap<String, PracticeStats>,
    /// Keyed by [`Misconception::id`].
    #[serde(rename = "misconceptions")]
    pub(crate) misconception_stats: BTreeMap<String, MisconceptionStats>,
    #[serde(flatten)]
    unknown_fields: Map<String, Value>,
}

/// The results of all attempts at one puzzle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PuzzleStats {
    /// Revealing the solution counts as an attempt.
    #[serde(rename = "tries")]
    attempt_count: u32,
    #[serde(rename = "solved")]
    is_solved: bool,
    /// Whether any session solved it at the first attempt, without a hint.
    #[serde(rename = "unaided")]
    is_solved_unaided: bool,
    #[serde(flatten)]
    unknown_fields: Map<String, Value>,
}

/// The results of the first attempts at the generated puzzles of one topic.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PracticeStats {
    #[serde(rename = "asked")]
    question_count: u32,
    #[serde(rename = "right")]
    correct_count: u32,
    #[serde(flatten)]
    unknown_fields: Map<String, Value>,
}

/// The history of one misconception.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct MisconceptionStats {
    /// The number of answers that were diagnosed with it.
    #[serde(rename = "seen")]
    pub(crate) occurrence_count: u32,
    /// The number of unaided correct answers, to puzzles that test it, that are needed until it is inactive.
    #[serde(rename = "owed")]
    pub(crate) remaining_review_count: u32,
    #[serde(flatten)]
    unknown_fields: Map<String, Value>,
}

/// One graded answer, or one request for the solution.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attempt<'a> {
    pub(crate) puzzle_id: Option<&'a str>,
    /// The topic, if the puzzle is generated.
    pub(crate) practice_topic: Option<Topic>,
    pub(crate) is_correct: bool,
    pub(crate) is_first_attempt: bool,
    pub(crate) has_used_hints: bool,
    pub(crate) diagnosed_misconception: Option<&'a Misconception>,
    /// The misconceptions that produce an incorrect answer to the puzzle.
    pub(crate) applicable_misconceptions: &'a [&'static Misconception],
}

/// The aggregated progress of one topic, as `quiz --progress --json` serializes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct TopicStats {
    #[serde(rename = "topic")]
    pub(crate) topic_name: &'static str,
    pub(crate) title: &'static str,
    #[serde(rename = "puzzles")]
    pub(crate) puzzle_count: usize,
    #[serde(rename = "solved")]
    pub(crate) solved_count: usize,
    #[serde(rename = "unaided")]
    pub(crate) unaided_count: usize,
    #[serde(rename = "practice_asked")]
    pub(crate) practice_question_count: u32,
    #[serde(rename = "practice_right")]
    pub(crate) practice_correct_count: u32,
}

impl Default for Progress {
    fn default() -> Progress {
        Progress {
            version: FORMAT_VERSION,
            current_puzzle_id: None,
            prefers_javascript: None,
            puzzle_stats: BTreeMap::new(),
            practice_stats: BTreeMap::new(),
            misconception_stats: BTreeMap::new(),
            unknown_fields: Map::new(),
        }
    }
}

impl Progress {
    /// Parses the stored form `text`. An error names `path` as its origin.
    pub(crate) fn from_json(text: &str, path: &Path) -> Result<Progress, StoreError> {
        let create_corruption_error = |reason: String| StoreError::Corrupt {
            path: path.to_owned(),
            reason,
        };
        let text = text.trim_start_matches('\u{feff}');
        let json: Value = serde_json::from_str(text).map_err(|error| create_corruption_error(error.to_string()))?;
        match json["version"].as_u64() {
            // Deserializing `text` instead of `json` gives an error its line and column.
            Some(FORMAT_VERSION) => {
                serde_json::from_str(text).map_err(|error| create_corruption_error(error.to_string()))
            }
            Some(version) if version > FORMAT_VERSION => Err(StoreError::UnsupportedVersion {
                path: path.to_owned(),
                version,
            }),
            _ => Err(create_corruption_error("it has no format version".into())),
        }
    }

    /// Returns the stored form.
    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    /// Updates the puzzle, practice and misconception statistics with `attempt`.
    pub(crate) fn record_attempt(&mut self, attempt: &Attempt) {
        let is_solved_unaided = attempt.is_correct && attempt.is_first_attempt && !attempt.has_used_hints;

        if let Some(puzzle_id) = attempt.puzzle_id {
            let stats = self.puzzle_stats.entry(puzzle_id.into()).or_default();
            stats.attempt_count = stats.attempt_count.saturating_add(1);
            stats.is_solved |= attempt.is_correct;
            stats.is_solved_unaided |= is_solved_unaided;
        }

        if let Some(topic) = attempt.practice_topic
            && attempt.is_first_attempt
        {
            let stats = self.practice_stats.entry(topic.name().into()).or_default();
            stats.question_count = stats.question_count.saturating_add(1);
            if attempt.is_correct {
                stats.correct_count = stats.correct_count.saturating_add(1);
            }
        }

        if let Some(misconception) = attempt.diagnosed_misconception {
            let stats = self.misconception_stats.entry(misconception.id.into()).or_default();
            stats.occurrence_count = stats.occurrence_count.saturating_add(1);
            let review_count = stats.remaining_review_count.saturating_add(REVIEWS_PER_OCCURRENCE);
            stats.remaining_review_count = review_count.min(MAX_REMAINING_REVIEW_COUNT);
        }

        if is_solved_unaided {
            for misconception in attempt.applicable_misconceptions {
                if let Some(stats) = self.misconception_stats.get_mut(misconception.id) {
                    stats.remaining_review_count = stats.remaining_review_count.saturating_sub(1);
                }
            }
        }
    }

    pub(super) fn is_solved(&self, puzzle_id: &str) -> bool {
        self.puzzle_stats.get(puzzle_id).is_some_and(|stats| stats.is_solved)
    }

    /// Returns whether `topic` is the first, or has been attempted, or follows a topic that is completed.
    ///
    /// A topic is completed by solving its whole chapter, or by [`CORRECT_ANSWERS_TO_ADVANCE`] practice puzzles.
    pub(super) fn has_reached_topic(&self, topic: Topic) -> bool {
        let Some(previous_index) = (topic as usize).checked_sub(1) else {
            return true;
        };
        let chapter_entries = &get_course_entries()[get_chapter_range(topic)];
        let is_attempted = chapter_entries
            .iter()
            .any(|entry| self.puzzle_stats.contains_key(entry.id));
        let previous_stats = self.compute_topic_stats(Topic::ALL[previous_index]);
        is_attempted
            || self.practice_stats.contains_key(topic.name())
            || previous_stats.solved_count == previous_stats.puzzle_count
            || previous_stats.practice_correct_count >= CORRECT_ANSWERS_TO_ADVANCE
    }

    /// Aggregates the results of the course chapter and the generated puzzles of `topic`.
    pub(crate) fn compute_topic_stats(&self, topic: Topic) -> TopicStats {
        let chapter_entries = &get_course_entries()[get_chapter_range(topic)];
        let chapter_stats: Vec<&PuzzleStats> = chapter_entries
            .iter()
            .filter_map(|entry| self.puzzle_stats.get(entry.id))
            .collect();
        let practice_stats = self.practice_stats.get(topic.name()).cloned().unwrap_or_default();
        TopicStats {
            topic_name: topic.name(),
            title: topic.title(),
            puzzle_count: chapter_entries.len(),
            solved_count: chapter_stats.iter().filter(|stats| stats.is_solved).count(),
            unaided_count: chapter_stats.iter().filter(|stats| stats.is_solved_unaided).count(),
            practice_question_count: practice_stats.question_count,
            practice_correct_count: practice_stats.correct_count,
        }
    }

    /// Returns the misconceptions whose remaining review count is positive, in descending order of that count.
    pub(crate) fn list_active_misconceptions(&self) -> Vec<(&'static Misconception, &MisconceptionStats)> {
        let mut active_misconceptions = Vec::new();
        for misconception in MISCONCEPTIONS {
            if let Some(stats) = self.misconception_stats.get(misconception.id)
                && stats.remaining_review_count > 0
            {
                active_misconceptions.push((misconception, stats));
            }
        }
        active_misconceptions.sort_by_key(|(_, stats)| Reverse(stats.remaining_review_count));
        active_misconceptions
    }
}
