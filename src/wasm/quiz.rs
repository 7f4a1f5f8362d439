//! The requests of the quiz. The page stores the progress: each request carries it, and each response returns it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::document::Document;
use super::error::{RequestError, RequestResult, resolve_name};
use crate::quiz::{
    Grade, PracticeGenerator, Progress, ProgressStore, Puzzle, PuzzleSource, Question, QuestionState, Session,
    StoreError, Topic, get_course_entries,
};

#[derive(Deserialize)]
#[serde(tag = "method", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum QuizRequest {
    /// Opens the course puzzle `puzzle_id`, or else resumes the course.
    OpenCourse {
        puzzle_id: Option<String>,
    },
    OpenPractice {
        topic: Option<String>,
        seed: u64,
    },
    OpenProgram {
        document: Document,
    },
    OpenNext,
    SubmitAnswer {
        lines: Vec<String>,
    },
    RevealHint,
    SelectLanguage {
        as_javascript: bool,
    },
    /// Fails unless the request's progress, which was read from `file_name`, is valid.
    ValidateProgress {
        file_name: PathBuf,
    },
}

/// The progress of the current request, as text.
#[derive(Clone, Default)]
struct TextStore(Rc<RefCell<Option<String>>>);

impl TextStore {
    fn parse_progress(&self, origin: &Path) -> Result<Progress, StoreError> {
        match self.0.borrow().as_deref() {
            Some(text) => Progress::from_json(text, origin),
            None => Ok(Progress::default()),
        }
    }
}

impl ProgressStore for TextStore {
    fn load_progress(&self) -> Result<Progress, StoreError> {
        self.parse_progress(Path::new("the stored progress"))
    }

    fn update_progress(&self, apply_change: &dyn Fn(&mut Progress)) -> Result<Progress, StoreError> {
        let mut progress = self.load_progress()?;
        apply_change(&mut progress);
        self.0.replace(Some(progress.to_json()));
        Ok(progress)
    }
}

#[derive(Default)]
pub(super) struct QuizService {
    store: TextStore,
    session: Option<Session>,
}

impl QuizService {
    pub(super) fn handle_request(&mut self, progress: Option<String>, request: QuizRequest) -> RequestResult {
        self.store.0.replace(progress);
        match request {
            QuizRequest::OpenCourse { puzzle_id } => self.open_course(puzzle_id.as_deref())?,
            QuizRequest::OpenPractice { topic, seed } => {
                let topic = topic.map(|name| resolve_name("topic", &name, Topic::from_name));
                let generator = PracticeGenerator::new(topic.transpose()?, None, Some(seed));
                self.start_session(PuzzleSource::Practice(generator));
            }
            QuizRequest::OpenProgram { document } => {
                self.session = None;
                let analysis = document.analyse_program()?;
                let question = Question::new(Puzzle::new(analysis.program.clone()), analysis);
                question.validate()?;
                self.start_session(PuzzleSource::Files(vec![Rc::new(question)]));
            }
            QuizRequest::OpenNext => {
                let session = self.get_session()?;
                if !session.open_question(session.question_index + 1) {
                    return Err(RequestError::NoQuestion);
                }
            }
            QuizRequest::SubmitAnswer { lines } => self.get_session()?.submit_answer(lines),
            QuizRequest::RevealHint => self.get_session()?.reveal_hint_or_solution(),
            QuizRequest::SelectLanguage { as_javascript } => self.get_session()?.select_language(as_javascript),
            QuizRequest::ValidateProgress { file_name } => {
                self.store.parse_progress(&file_name)?;
                return Ok(Value::Null);
            }
        }
        let progress = self.store.0.take();
        Ok(describe_session(self.get_session()?, progress))
    }

    fn get_session(&mut self) -> Result<&mut Session, RequestError> {
        self.session.as_mut().ok_or(RequestError::NoQuestion)
    }

    fn start_session(&mut self, puzzle_source: PuzzleSource) {
        self.session = Session::new(puzzle_source, None, Ok(self.store.clone()));
        // The playground's users write JavaScript, so that is the default listing of a built-in puzzle.
        if let Some(session) = &mut self.session {
            session.displays_javascript =
                !session.puzzle_source.is_files() && session.progress.prefers_javascript != Some(false);
        }
    }

    fn open_course(&mut self, puzzle_id: Option<&str>) -> Result<(), RequestError> {
        self.start_session(PuzzleSource::Course);
        if let Some(puzzle_id) = puzzle_id {
            let find_index = |id: &str| get_course_entries().iter().position(|entry| entry.id == id);
            let index = resolve_name("puzzle", puzzle_id, find_index)?;
            self.get_session()?.open_question(index);
        }
        Ok(())
    }
}

fn describe_session(session: &Session, progress: Option<String>) -> Value {
    let question = session.get_question();
    let puzzle = &question.puzzle;
    let is_translated = session.displays_javascript && puzzle.is_translatable();
    let listing = puzzle.create_listing(is_translated);
    let language = match (is_translated, puzzle.program.is_module) {
        (false, _) => puzzle.program.options.language.extension(),
        (true, false) => "js",
        (true, true) => "mjs",
    };
    let first_wrong_index = match &session.question_state {
        QuestionState::Graded {
            grade: Grade::Incorrect(mismatch),
            ..
        } => Some(mismatch.line_index),
        _ => None,
    };
    let active_misconceptions = session.progress.list_active_misconceptions();
    let misconceptions: Vec<&str> = active_misconceptions
        .iter()
        .map(|(misconception, _)| misconception.description)
        .collect();
    json!({
        "puzzleId": puzzle.id,
        "heading": session.format_heading(),
        "runtimeLabel": puzzle.describe_runtime(),
        "program": { "text": listing.text, "language": language, "runtime": puzzle.program.profile.name },
        "lineNumbers": listing.line_numbers,
        "isTranslatable": puzzle.is_translatable(),
        "lines": question.shuffled_lines,
        "hasOptionalLines": question.has_optional_lines(),
        "hasMoreHints": session.has_more_hints(),
        "isFinished": session.is_question_finished(),
        "firstWrongIndex": first_wrong_index,
        "feedback": session.build_feedback(),
        "chapters": describe_chapters(&session.progress),
        "misconceptions": misconceptions,
        "progress": progress,
        "storeError": session.store_error.as_ref().map(StoreError::to_string),
    })
}

fn describe_chapters(progress: &Progress) -> Vec<Value> {
    let mut chapters = Vec::new();
    for topic in Topic::ALL {
        let mut puzzles = Vec::new();
        for (index, entry) in get_course_entries().iter().enumerate() {
            if entry.topic == *topic {
                puzzles.push(json!({ "id": entry.id, "isSolved": PuzzleSource::Course.is_solved(index, progress) }));
            }
        }
        chapters.push(json!({ "stats": progress.compute_topic_stats(*topic), "puzzles": puzzles }));
    }
    chapters
}
