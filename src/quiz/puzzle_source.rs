//! The sequences of questions that a session can iterate over.

use std::ops::Range;
use std::rc::Rc;

use super::course::get_chapter_range;
use super::{PracticeGenerator, Progress, Puzzle, Question, Topic, get_course_entries};

/// An indexed sequence of questions.
pub(crate) enum PuzzleSource {
    /// The built-in course.
    Course,
    /// The questions from a user's file or directory.
    Files(Vec<Rc<Question>>),
    /// An infinite sequence of generated questions, which ignores the index.
    Practice(PracticeGenerator),
}

impl PuzzleSource {
    pub(crate) fn is_course(&self) -> bool {
        matches!(self, PuzzleSource::Course)
    }

    pub(crate) fn is_files(&self) -> bool {
        matches!(self, PuzzleSource::Files(_))
    }

    pub(crate) fn is_practice(&self) -> bool {
        matches!(self, PuzzleSource::Practice(_))
    }

    /// Returns the question at `index`, or `None` past the end. `progress` biases the choice of a generated question.
    pub(crate) fn load_question(&mut self, index: usize, progress: &Progress) -> Option<Rc<Question>> {
        match self {
            PuzzleSource::Course => {
                let entry = get_course_entries().get(index)?;
                let puzzle = Puzzle::from_course_entry(entry).ok()?;
                Question::from_puzzle(puzzle).ok().map(Rc::new)
            }
            PuzzleSource::Files(questions) => questions.get(index).cloned(),
            PuzzleSource::Practice(generator) => generator.generate_question(progress).map(Rc::new),
        }
    }

    /// Returns whether `progress` records the puzzle at `index` as solved.
    pub(crate) fn is_solved(&self, index: usize, progress: &Progress) -> bool {
        self.get_puzzle_id(index).is_some_and(|id| progress.is_solved(id))
    }

    fn get_puzzle_id(&self, index: usize) -> Option<&str> {
        match self {
            PuzzleSource::Course => Some(get_course_entries().get(index)?.id),
            PuzzleSource::Files(questions) => questions.get(index)?.puzzle.id.as_deref(),
            PuzzleSource::Practice(_) => None,
        }
    }

    /// Returns the index range of the group that contains `index`: its chapter, or all files. It is empty for practice.
    pub(crate) fn get_group_range(&self, index: usize) -> Range<usize> {
        match self {
            PuzzleSource::Course => match get_course_entries().get(index) {
                Some(entry) => get_chapter_range(entry.topic),
                None => 0..0,
            },
            PuzzleSource::Files(questions) => 0..questions.len(),
            PuzzleSource::Practice(_) => 0..0,
        }
    }

    /// Returns the index of the first unsolved puzzle, searching cyclically from the one that was last open.
    ///
    /// `topic` restricts the course to one chapter. If all puzzles are solved, returns the first index.
    pub(super) fn find_resume_index(&self, topic: Option<Topic>, progress: &Progress) -> usize {
        let index_range = match (self, topic) {
            (PuzzleSource::Course, Some(topic)) => get_chapter_range(topic),
            (PuzzleSource::Course, None) => 0..get_course_entries().len(),
            _ => self.get_group_range(0),
        };

        let mut search_start = index_range.start;
        if self.is_course()
            && let Some(current_id) = &progress.current_puzzle_id
            && let Some(current_index) = get_course_entries().iter().position(|entry| entry.id == current_id)
            && index_range.contains(&current_index)
        {
            search_start = current_index;
        }

        (search_start..index_range.end)
            .chain(index_range.start..search_start)
            .find(|index| !self.is_solved(*index, progress))
            .unwrap_or(index_range.start)
    }
}
