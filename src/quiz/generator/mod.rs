//! Generates puzzles from a seed, by rejection sampling of random programs from a topic's grammar.

mod candidate;
mod grammar;

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::misconceptions::simulate_baseline;
use super::puzzle::load_built_in_program;
use super::{MISCONCEPTIONS, Topic};
use crate::base::Language;
use crate::base::source::Source;
use crate::predict::{Budget, predict};
use crate::program::Program;
use crate::runtime::Profile;
use crate::trace::OutputLine;
use candidate::{Candidate, generate_candidate};
pub(super) use grammar::get_prerequisite_topics;

/// The valid difficulty levels.
pub(crate) const LEVEL_RANGE: RangeInclusive<u8> = 1..=5;
pub(crate) const DEFAULT_LEVEL: u8 = 3;

/// Far more than any topic needs. The limit only prevents an infinite loop if a grammar has no acceptable program.
const MAX_CANDIDATES: usize = 10_000;
/// The maximum number of orders of a puzzle about races.
const MAX_RACE_ORDER_COUNT: usize = 3;

/// Returns the `.loop` source of the puzzle for `seed`, `level` and `topic`, or `None` if all candidates are rejected.
///
/// Without a `topic`, `seed` selects one of [`Topic::DEFAULT_RUNTIME_TOPICS`].
pub(crate) fn generate_puzzle_source(seed: u64, level: u8, topic: Option<Topic>) -> Option<String> {
    let level = level.clamp(*LEVEL_RANGE.start(), *LEVEL_RANGE.end());
    let topic = topic.unwrap_or_else(|| choose_element(&mut Rng::with_seed(seed), Topic::DEFAULT_RUNTIME_TOPICS));
    let hashed_seed = Rng::with_seed(seed).u64(..);
    let parameter_bits = (u64::from(level) << 8) | topic as u64;
    let mut rng = Rng::with_seed(hashed_seed ^ parameter_bits);

    let candidate = (0..MAX_CANDIDATES)
        .map(|_| generate_candidate(&mut rng, topic, level))
        .find(|candidate| is_acceptable(candidate, topic))?;
    let source_text = format!(
        "// @title {}, level {level}, no. {seed}\n// @topic {}\n{}",
        topic.title(),
        topic.name(),
        candidate.source_text
    );
    crate::dsl::syntax::format_source(&Source::new("puzzle.loop", None, &source_text)).ok()
}

/// Returns a uniformly random index below `length`. It samples 32 bits, so the result is platform-independent.
fn choose_index(rng: &mut Rng, length: usize) -> usize {
    rng.u32(..length as u32) as usize
}

/// Returns a uniformly random element of the non-empty slice `elements`, independently of the platform.
pub(super) fn choose_element<T: Copy>(rng: &mut Rng, elements: &[T]) -> T {
    elements[choose_index(rng, elements.len())]
}

/// Returns whether `candidate` is a valid puzzle for `topic`.
///
/// Every `log` statement must run once, the program must have a race exactly if the topic is [`Topic::Races`], and a
/// misconception of the topic must produce an impossible order.
fn is_acceptable(candidate: &Candidate, topic: Topic) -> bool {
    let Ok(program) = load_built_in_program(&candidate.source_text, Language::Loop) else {
        return false;
    };
    let Some(baseline_output) = simulate_baseline(&program) else {
        return false;
    };
    let mut misconception_outputs = simulate_misconceptions(&program, topic);
    misconception_outputs.retain(|output| *output != baseline_output);
    if misconception_outputs.is_empty() {
        return false;
    }
    if matches!(topic, Topic::Modules | Topic::Versions) && !differs_on_default_runtime(&program, &baseline_output) {
        return false;
    }

    let budget = Budget {
        search: Budget::QUICK.search / 10,
        ..Budget::QUICK
    };
    let Ok(prediction) = predict(&program, budget) else {
        return false;
    };
    let orders = &prediction.orders;
    let expected_order_counts = match topic {
        Topic::Races => 2..=MAX_RACE_ORDER_COUNT,
        _ => 1..=1,
    };
    if !prediction.complete || !expected_order_counts.contains(&orders.len()) {
        return false;
    }
    for order in orders {
        if order.lines.len() != candidate.log_count || order.termination.exit_code() != Some(0) {
            return false;
        }
    }
    misconception_outputs
        .iter()
        .any(|output| orders.iter().all(|order| order.lines != *output))
}

/// Returns the baseline output of `program` under each misconception of `topic`, or under all if it has none.
fn simulate_misconceptions(program: &Program, topic: Topic) -> Vec<Vec<OutputLine>> {
    let has_misconceptions = MISCONCEPTIONS.iter().any(|misconception| misconception.topic == topic);
    MISCONCEPTIONS
        .iter()
        .filter(|misconception| misconception.topic == topic || !has_misconceptions)
        .filter_map(|misconception| misconception.simulate_baseline(program))
        .collect()
}

/// Returns whether `program` prints something other than `baseline_output` as CommonJS on the default runtime.
fn differs_on_default_runtime(program: &Program, baseline_output: &[OutputLine]) -> bool {
    let mut default_program = program.clone();
    default_program.profile = Profile::default();
    default_program.is_module = false;
    simulate_baseline(&default_program).is_some_and(|output| output != baseline_output)
}
