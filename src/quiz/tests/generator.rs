//! The puzzle generator.

use std::collections::HashSet;

use fastrand::Rng;

use super::{assert_correct, create_built_in_question};
use crate::quiz::{
    DEFAULT_LEVEL, Grade, LEVEL_RANGE, Listing, MISCONCEPTIONS, Question, Topic, generate_puzzle_source,
};
use crate::trace::OutputLine;

/// Asserts the postconditions of the generator for `source_text`, and that answers to it are graded correctly.
fn assert_valid_puzzle(source_text: &str, rng: &mut Rng) {
    let question = create_built_in_question(source_text);
    let line_count = question.shuffled_lines.len();
    let has_race = question.solutions.len() > 1;
    assert!(question.analysis.prediction.complete, "{source_text}");
    assert!(!question.applicable_misconceptions().is_empty(), "{source_text}");
    assert_eq!(has_race, source_text.contains("@topic races"), "{source_text}");
    assert!(!question.has_optional_lines(), "{source_text}");
    assert_eq!(line_count, source_text.matches("log ").count(), "{source_text}");
    assert!((3..=11).contains(&line_count), "{source_text}");

    for order in &question.analysis.prediction.orders {
        assert_correct(&question, &order.stdout().join(" | "));
    }

    let mut swapped_lines = question.solutions[0].clone();
    let swap_index = rng.usize(1..line_count);
    swapped_lines.swap(swap_index - 1, swap_index);
    for answer_lines in [&swapped_lines, &question.shuffled_lines] {
        if !question.solutions.contains(answer_lines) {
            let grade = question.grade_answer(answer_lines);
            assert!(matches!(grade, Grade::Incorrect(_)), "{source_text}");
        }
    }

    assert_misconceptions_are_diagnosed(&question, source_text);
}

/// Asserts that the incorrect answer of each misconception gets an explanation, and a diagnosis that produces it.
fn assert_misconceptions_are_diagnosed(question: &Question, source_text: &str) {
    let program = &question.puzzle.program;
    for misconception in MISCONCEPTIONS {
        let Some(output) = misconception.simulate_baseline(program) else {
            continue;
        };
        let answer_lines = collect_line_texts(&output);
        if question.solutions.contains(&answer_lines) {
            continue;
        }
        let Grade::Incorrect(mismatch) = question.grade_answer(&answer_lines) else {
            panic!("{source_text}")
        };
        let diagnosed_outputs = mismatch.misconceptions[0].predict_outputs(program);
        let produces_answer = diagnosed_outputs
            .iter()
            .any(|output| collect_line_texts(output) == answer_lines);
        assert!(produces_answer, "{source_text}");
        assert!(!mismatch.explanation.reason.is_empty(), "{source_text}");
    }
}

fn collect_line_texts(output: &[OutputLine]) -> Vec<String> {
    output.iter().map(|line| line.text.to_string()).collect()
}

#[test]
fn default_level_puzzles_are_valid_and_mostly_distinct() {
    let mut rng = Rng::with_seed(1);
    let mut distinct_programs = HashSet::new();
    for seed in 0..1000 {
        let source_text = generate_puzzle_source(seed, DEFAULT_LEVEL, None).unwrap();
        assert_valid_puzzle(&source_text, &mut rng);
        // Puzzles that differ only in their title or string literals count as equal.
        let text_without_literals: String = Listing::new(&source_text).text.split('"').step_by(2).collect();
        distinct_programs.insert(text_without_literals);
    }
    assert!(distinct_programs.len() >= 950, "{}", distinct_programs.len());
}

#[test]
fn level_1_puzzles_are_mostly_distinct() {
    let mut distinct_programs = HashSet::new();
    for seed in 0..1000 {
        let source_text = generate_puzzle_source(seed, 1, None).unwrap();
        distinct_programs.insert(Listing::new(&source_text).text);
    }
    assert!(distinct_programs.len() >= 950, "{}", distinct_programs.len());
}

#[test]
fn every_topic_and_level_has_valid_deterministic_puzzles() {
    let mut rng = Rng::with_seed(2);
    for &topic in Topic::ALL {
        for level in LEVEL_RANGE {
            for seed in [0, 1, u64::MAX] {
                let Some(source_text) = generate_puzzle_source(seed, level, Some(topic)) else {
                    panic!("no puzzle for topic {topic:?}, level {level}, seed {seed}")
                };
                assert_eq!(generate_puzzle_source(seed, level, Some(topic)).unwrap(), source_text);
                assert_valid_puzzle(&source_text, &mut rng);
            }
        }
    }
}

#[test]
fn ticks_puzzle_contains_tick() {
    let source_text = generate_puzzle_source(7, 2, Some(Topic::Ticks)).unwrap();
    assert!(source_text.contains("tick {"));
}
