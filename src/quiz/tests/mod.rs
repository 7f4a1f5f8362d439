//! Tests of the quiz, and their shared helpers.

mod answer_parser;
mod course;
mod generator;
mod grading;
mod listing;
mod misconceptions;
mod practice;
mod wrong_values;

use super::{Grade, Mismatch, Puzzle, Question};
use crate::test_support::load_program;
use crate::{Language, Options};

fn create_question(source_text: &str) -> Question {
    create_question_with_options(source_text, Options::default())
}

fn create_question_with_options(source_text: &str, options: Options) -> Question {
    Question::from_puzzle(Puzzle::new(load_program(source_text, options))).unwrap()
}

fn create_javascript_question(source_text: &str) -> Question {
    let options = Options {
        language: Language::Js,
        ..Options::default()
    };
    create_question_with_options(source_text, options)
}

fn create_built_in_question(source_text: &str) -> Question {
    Question::from_puzzle(Puzzle::from_built_in_source(source_text, Language::Loop).unwrap()).unwrap()
}

fn parse_and_grade(question: &Question, answer_text: &str) -> Grade {
    match question.parse_answer(answer_text) {
        Ok(answer_lines) => question.grade_answer(&answer_lines),
        Err(error) => panic!("{answer_text}: {error}"),
    }
}

#[track_caller]
fn assert_correct(question: &Question, answer_text: &str) {
    let grade = parse_and_grade(question, answer_text);
    assert!(matches!(grade, Grade::Correct), "{answer_text}: {grade:?}");
}

/// Asserts that `answer_text` is an incorrect answer to `question`, and returns its mismatch.
#[track_caller]
fn expect_mismatch(question: &Question, answer_text: &str) -> Mismatch {
    match parse_and_grade(question, answer_text) {
        Grade::Incorrect(mismatch) => *mismatch,
        grade => panic!("{answer_text}: {grade:?}"),
    }
}
