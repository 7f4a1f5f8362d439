//! Generates practice questions, biased towards the learner's active misconceptions.

use fastrand::Rng;

use super::generator::{choose_element, get_prerequisite_topics};
use super::{LEVEL_RANGE, Misconception, Progress, Puzzle, Question, Topic, generate_puzzle_source};

use crate::base::Language;

/// Keeps a puzzle's seed short enough to type as `generate --seed`.
const SEED_UPPER_BOUND: u64 = 100_000;
/// The number of puzzles to generate in search of one that tests the target misconception.
const MAX_GENERATION_ATTEMPTS: usize = 60;
/// The probability that a question targets an active misconception, as a fraction.
const TARGET_PROBABILITY_NUMERATOR: u8 = 2;
const TARGET_PROBABILITY_DENOMINATOR: u8 = 3;
/// Bounds the weight that an edited progress file can give a misconception.
const MAX_MISCONCEPTION_WEIGHT: u32 = 100;
const INITIAL_LEVEL: i64 = 2;

/// An infinite source of generated questions.
pub(crate) struct PracticeGenerator {
    /// `None` chooses a topic that the learner has reached, for each question.
    topic: Option<Topic>,
    /// `None` adapts the level to the learner's results.
    level: Option<u8>,
    rng: Rng,
}

impl PracticeGenerator {
    /// Creates a generator for `topic` and `level`. With a `seed`, its choices are deterministic.
    pub(crate) fn new(topic: Option<Topic>, level: Option<u8>, seed: Option<u64>) -> PracticeGenerator {
        PracticeGenerator {
            topic,
            level,
            rng: seed.map_or_else(Rng::new, Rng::with_seed),
        }
    }

    /// Generates the next question. Its lesson is the correction of a misconception that it tests.
    pub(super) fn generate_question(&mut self, progress: &Progress) -> Option<Question> {
        let target = self.choose_target_misconception(progress);
        let topic = match (self.topic, target) {
            (Some(topic), _) => topic,
            (None, Some(misconception)) => misconception.topic,
            (None, None) => {
                let mut reached_topics = Topic::DEFAULT_RUNTIME_TOPICS.to_vec();
                reached_topics.retain(|topic| progress.has_reached_topic(*topic));
                choose_element(&mut self.rng, &reached_topics)
            }
        };
        let level = match (self.level, self.topic) {
            (Some(level), _) => level,
            (None, Some(_)) => compute_adaptive_level(progress, topic),
            (None, None) => compute_adaptive_level(progress, topic).min(get_max_reached_level(progress)),
        };

        let mut question = self.generate_targeted_question(topic, level, target)?;
        let lesson_misconception = target.or(question.applicable_misconceptions().first().copied())?;
        question.puzzle.lesson = lesson_misconception.correction.into();
        Some(question)
    }

    /// Samples an active misconception, weighted by its remaining review count, or `None` for an untargeted question.
    fn choose_target_misconception(&mut self, progress: &Progress) -> Option<&'static Misconception> {
        let mut weighted_misconceptions = Vec::new();
        for (misconception, stats) in progress.list_active_misconceptions() {
            let is_eligible = match self.topic {
                Some(topic) => topic == misconception.topic,
                None => progress.has_reached_topic(misconception.topic),
            };
            if is_eligible {
                let weight = stats.remaining_review_count.min(MAX_MISCONCEPTION_WEIGHT);
                weighted_misconceptions.extend(std::iter::repeat_n(misconception, weight as usize));
            }
        }
        if weighted_misconceptions.is_empty() {
            return None;
        }
        if self.rng.u8(..TARGET_PROBABILITY_DENOMINATOR) >= TARGET_PROBABILITY_NUMERATOR {
            return None;
        }
        Some(choose_element(&mut self.rng, &weighted_misconceptions))
    }

    /// Generates a question that tests `target`, or any question after [`MAX_GENERATION_ATTEMPTS`].
    fn generate_targeted_question(
        &mut self,
        topic: Topic,
        level: u8,
        target: Option<&'static Misconception>,
    ) -> Option<Question> {
        for _ in 0..MAX_GENERATION_ATTEMPTS {
            let Some(question) = self.generate_random_question(topic, level) else {
                continue;
            };
            if target.is_none_or(|misconception| question.applicable_misconceptions().contains(&misconception)) {
                return Some(question);
            }
        }
        self.generate_random_question(topic, level)
    }

    fn generate_random_question(&mut self, topic: Topic, level: u8) -> Option<Question> {
        let seed = self.rng.u64(..SEED_UPPER_BOUND);
        let source_text = generate_puzzle_source(seed, level, Some(topic))?;
        let puzzle = Puzzle::from_built_in_source(&source_text, Language::Loop).ok()?;
        Question::from_puzzle(puzzle).ok()
    }
}

/// Returns the highest level whose puzzles use only constructs from the topics that `progress` has reached.
fn get_max_reached_level(progress: &Progress) -> u8 {
    for level in LEVEL_RANGE {
        if !get_prerequisite_topics(level)
            .iter()
            .all(|topic| progress.has_reached_topic(*topic))
        {
            return level - 1;
        }
    }
    *LEVEL_RANGE.end()
}

/// Returns [`INITIAL_LEVEL`] plus half the difference between the correct and incorrect answer counts for `topic`.
fn compute_adaptive_level(progress: &Progress, topic: Topic) -> u8 {
    let stats = progress.compute_topic_stats(topic);
    let correct_count = i64::from(stats.practice_correct_count);
    let incorrect_count = i64::from(stats.practice_question_count) - correct_count;
    let level = INITIAL_LEVEL + (correct_count - incorrect_count).div_euclid(2);
    let min_level = i64::from(*LEVEL_RANGE.start());
    let max_level = i64::from(*LEVEL_RANGE.end());
    level.clamp(min_level, max_level) as u8
}
