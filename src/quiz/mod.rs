//! The quiz: asks for a program's output order, grades the answer, and diagnoses the misconception behind a wrong one.
//!
//! A [`Puzzle`] is a program with its title, hints and lesson. A [`Question`] adds its prediction, and parses and grades
//! answers. A [`Session`] iterates over a [`PuzzleSource`] and updates the learner's [`Progress`]. This module does no
//! I/O: the front end renders its results and implements [`ProgressStore`].

mod answer_parser;
mod course;
mod feedback;
mod generator;
mod grading;
mod listing;
mod loop_scoping;
mod misconceptions;
mod mismatch;
mod output_filter;
mod practice;
mod progress;
mod puzzle;
mod puzzle_source;
mod question;
mod session;
mod store;
#[cfg(test)]
mod tests;
mod topic;
mod validation;
mod value_matcher;
mod worksheet;

pub(crate) use answer_parser::AnswerParseError;
pub(crate) use course::get_course_entries;
pub(crate) use feedback::{Paragraph, ParagraphStyle};
pub(crate) use generator::{DEFAULT_LEVEL, LEVEL_RANGE, generate_puzzle_source};
pub(crate) use grading::Grade;
pub(crate) use listing::Listing;
pub(crate) use misconceptions::{MISCONCEPTIONS, Misconception};
pub(crate) use mismatch::Mismatch;
pub(crate) use practice::PracticeGenerator;
pub(crate) use progress::{Attempt, Progress, TopicStats};
pub(crate) use puzzle::Puzzle;
pub(crate) use puzzle_source::PuzzleSource;
pub(crate) use question::Question;
pub(crate) use session::{QuestionState, Session};
pub(crate) use store::{ProgressStore, StoreError};
pub(crate) use topic::Topic;
pub(crate) use validation::InvalidPuzzle;
pub(crate) use worksheet::{WorksheetFormat, render_worksheet};
