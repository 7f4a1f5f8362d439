//! The state of an interactive quiz: the current question, its hints and attempts, and the learner's progress.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{
    Attempt, Grade, Misconception, Paragraph, ParagraphStyle, Progress, ProgressStore, PuzzleSource, Question,
    StoreError, Topic,
};

/// One run of the interactive quiz, independent of its front end.
pub(crate) struct Session {
    pub(crate) puzzle_source: PuzzleSource,
    /// The index of the current question in `puzzle_source`.
    pub(crate) question_index: usize,
    pub(crate) question_state: QuestionState,
    pub(crate) progress: Progress,
    /// The error that prevented the last change to `progress` from being saved.
    pub(crate) store_error: Option<StoreError>,
    /// Whether a `.loop` program is displayed as its JavaScript translation.
    pub(crate) displays_javascript: bool,
    /// The number of questions that this session has attempted.
    pub(crate) attempted_count: usize,
    /// The number of questions that this session has solved.
    pub(crate) solved_count: usize,
    /// `None` if the stored progress could not be loaded, so that it is never overwritten.
    store: Option<Box<dyn ProgressStore>>,
    current_question: CurrentQuestion,
}

/// The state of the current question.
#[derive(Debug)]
pub(crate) enum QuestionState {
    AwaitingAnswer,
    Graded { answer_lines: Vec<String>, grade: Grade },
    SolutionRevealed,
}

/// A question, and the session's counters for it.
struct CurrentQuestion {
    original: Rc<Question>,
    /// The cached result of [`Question::translate_to_javascript`].
    translation: OnceCell<Option<Question>>,
    revealed_hint_count: usize,
    attempt_count: usize,
}

impl CurrentQuestion {
    fn new(question: Rc<Question>) -> CurrentQuestion {
        CurrentQuestion {
            original: question,
            translation: OnceCell::new(),
            revealed_hint_count: 0,
            attempt_count: 0,
        }
    }
}

impl Session {
    /// Resumes `puzzle_source`, within `topic` if it is the course. Returns `None` if it has no question.
    ///
    /// If `store` is an error or cannot be loaded, the session starts with empty progress and saves nothing.
    pub(crate) fn new(
        mut puzzle_source: PuzzleSource,
        topic: Option<Topic>,
        store: Result<impl ProgressStore + 'static, StoreError>,
    ) -> Option<Session> {
        let mut progress = Progress::default();
        let mut usable_store: Option<Box<dyn ProgressStore>> = None;
        let mut store_error = None;
        match store {
            Ok(store) => match store.load_progress() {
                Ok(stored_progress) => {
                    progress = stored_progress;
                    usable_store = Some(Box::new(store));
                }
                Err(error) => store_error = Some(error),
            },
            Err(error) => store_error = Some(error),
        }

        let question_index = puzzle_source.find_resume_index(topic, &progress);
        let question = puzzle_source.load_question(question_index, &progress)?;
        Some(Session {
            puzzle_source,
            question_index,
            question_state: QuestionState::AwaitingAnswer,
            displays_javascript: progress.prefers_javascript == Some(true),
            progress,
            store_error,
            attempted_count: 0,
            solved_count: 0,
            store: usable_store,
            current_question: CurrentQuestion::new(question),
        })
    }

    /// Returns the current question. It is the translation if that is displayed and can be analyzed.
    pub(crate) fn get_question(&self) -> &Question {
        self.get_displayed_translation()
            .unwrap_or(&self.current_question.original)
    }

    fn get_displayed_translation(&self) -> Option<&Question> {
        if !self.displays_javascript {
            return None;
        }
        let CurrentQuestion {
            original, translation, ..
        } = &self.current_question;
        translation.get_or_init(|| original.translate_to_javascript()).as_ref()
    }

    /// Returns whether the line numbers in explanations refer to the displayed listing.
    pub(crate) fn has_matching_line_numbers(&self) -> bool {
        let is_listing_translated = self.displays_javascript && self.current_question.original.puzzle.is_translatable();
        !is_listing_translated || self.get_displayed_translation().is_some()
    }

    /// Returns whether to offer the choice of language: none is stored or given, and the current puzzle has both.
    pub(crate) fn should_offer_language(&self) -> bool {
        self.progress.prefers_javascript.is_none()
            && !self.displays_javascript
            && self.current_question.original.puzzle.is_translatable()
    }

    /// Switches between the `.loop` and JavaScript listings, if the current puzzle has both.
    pub(crate) fn toggle_language(&mut self) {
        if self.current_question.original.puzzle.is_translatable() {
            self.select_language(!self.displays_javascript);
        }
    }

    /// Displays and stores the choice `as_javascript`, and regrades the answer so that its explanation matches.
    pub(crate) fn select_language(&mut self, as_javascript: bool) {
        self.displays_javascript = as_javascript;
        self.update_progress(|progress| progress.prefers_javascript = Some(as_javascript));
        if let QuestionState::Graded { answer_lines, .. } = &self.question_state {
            self.question_state = QuestionState::Graded {
                answer_lines: answer_lines.clone(),
                grade: self.get_question().grade_answer(answer_lines),
            };
        }
    }

    /// Formats the chapter, position and title of the current question, such as "Timers 3/10: A tie".
    pub(crate) fn format_heading(&self) -> String {
        let title = &self.current_question.original.puzzle.title;
        if self.puzzle_source.is_practice() {
            return format!("Practice: {title}");
        }
        let group_range = self.puzzle_source.get_group_range(self.question_index);
        let position = format!("{}/{}", self.question_index - group_range.start + 1, group_range.len());
        if let Some(topic) = self.get_chapter_topic() {
            return format!("{} {position}: {title}", topic.title());
        }
        if group_range.len() > 1 {
            return format!("{position}: {title}");
        }
        title.clone()
    }

    /// Returns the topic of the current question, or `None` if it is not from the course.
    pub(crate) fn get_chapter_topic(&self) -> Option<Topic> {
        if !self.puzzle_source.is_course() {
            return None;
        }
        self.current_question.original.puzzle.find_topic()
    }

    /// Returns whether the current question is the last of its chapter, or of the user's files.
    pub(crate) fn is_last_in_group(&self) -> bool {
        self.question_index + 1 == self.puzzle_source.get_group_range(self.question_index).end
    }

    /// Makes the question at `index` the current one. Returns false, and changes nothing, if there is none.
    pub(crate) fn open_question(&mut self, index: usize) -> bool {
        let Some(question) = self.puzzle_source.load_question(index, &self.progress) else {
            return false;
        };
        if self.puzzle_source.is_course() {
            self.update_progress(|progress| progress.current_puzzle_id.clone_from(&question.puzzle.id));
        }
        self.question_index = index;
        self.question_state = QuestionState::AwaitingAnswer;
        self.current_question = CurrentQuestion::new(question);
        true
    }

    /// Resumes `puzzle_source`, within `topic` if it is the course.
    pub(crate) fn switch_puzzle_source(&mut self, puzzle_source: PuzzleSource, topic: Option<Topic>) {
        self.puzzle_source = puzzle_source;
        let index = self.puzzle_source.find_resume_index(topic, &self.progress);
        self.open_question(index);
    }

    /// Grades `answer_lines`, and records the attempt unless the grade is inconclusive.
    pub(crate) fn submit_answer(&mut self, answer_lines: Vec<String>) {
        let grade = self.get_question().grade_answer(&answer_lines);
        match &grade {
            Grade::Correct => self.record_attempt(true, None),
            Grade::Incorrect(mismatch) => self.record_attempt(false, mismatch.misconceptions.first().copied()),
            Grade::Inconclusive => {}
        }
        self.question_state = QuestionState::Graded { answer_lines, grade };
    }

    pub(crate) fn is_awaiting_answer(&self) -> bool {
        matches!(self.question_state, QuestionState::AwaitingAnswer)
    }

    /// Returns whether the current question is solved, or its solution is revealed.
    pub(crate) fn is_question_finished(&self) -> bool {
        match &self.question_state {
            QuestionState::AwaitingAnswer => false,
            QuestionState::Graded { grade, .. } => matches!(grade, Grade::Correct),
            QuestionState::SolutionRevealed => true,
        }
    }

    pub(crate) fn has_more_hints(&self) -> bool {
        self.current_question.revealed_hint_count < self.current_question.original.list_hints().len()
    }

    /// Reveals the next hint or, after the last one, the solution, which counts as an incorrect attempt.
    pub(crate) fn reveal_hint_or_solution(&mut self) {
        if self.has_more_hints() {
            self.current_question.revealed_hint_count += 1;
            self.question_state = QuestionState::AwaitingAnswer;
        } else {
            self.record_attempt(false, None);
            self.question_state = QuestionState::SolutionRevealed;
        }
    }

    /// Returns the feedback for `question_state`: the revealed hints, the grade, or the solution.
    pub(crate) fn build_feedback(&self) -> Vec<Paragraph> {
        match &self.question_state {
            QuestionState::AwaitingAnswer => self.describe_revealed_hints(),
            QuestionState::Graded { answer_lines, grade } => {
                let mut paragraphs = self.get_question().describe_grade(answer_lines, grade);
                let has_line_references = paragraphs.iter().any(|paragraph| paragraph.text.contains(" on line "));
                if has_line_references && !self.has_matching_line_numbers() {
                    let text = "These line numbers are those of the .loop form.";
                    paragraphs.push(Paragraph::new(ParagraphStyle::Detail, "", text));
                }
                paragraphs
            }
            QuestionState::SolutionRevealed => self.get_question().describe_solution(),
        }
    }

    fn describe_revealed_hints(&self) -> Vec<Paragraph> {
        let hints = self.current_question.original.list_hints();
        let mut paragraphs = Vec::new();
        for (index, hint) in hints.iter().take(self.current_question.revealed_hint_count).enumerate() {
            let label = format!("Hint {}/{}:", index + 1, hints.len());
            paragraphs.push(Paragraph::new(ParagraphStyle::Notice, label, *hint));
        }
        paragraphs
    }

    fn record_attempt(&mut self, is_correct: bool, diagnosed_misconception: Option<&'static Misconception>) {
        let question = Rc::clone(&self.current_question.original);
        let practice_topic = if self.puzzle_source.is_practice() {
            question.puzzle.find_topic()
        } else {
            None
        };
        let attempt = Attempt {
            puzzle_id: question.puzzle.id.as_deref(),
            practice_topic,
            is_correct,
            is_first_attempt: self.current_question.attempt_count == 0,
            has_used_hints: self.current_question.revealed_hint_count > 0,
            diagnosed_misconception,
            applicable_misconceptions: question.applicable_misconceptions(),
        };

        self.current_question.attempt_count += 1;
        if attempt.is_first_attempt {
            self.attempted_count += 1;
        }
        if is_correct {
            self.solved_count += 1;
        }

        let is_course = self.puzzle_source.is_course();
        self.update_progress(|progress| {
            progress.record_attempt(&attempt);
            if is_course {
                progress.current_puzzle_id.clone_from(&question.puzzle.id);
            }
        });
    }

    /// Calls `apply_change` on the progress and saves it immediately, so that an abnormal exit loses no change.
    ///
    /// If saving fails, the change applies in memory only.
    fn update_progress(&mut self, apply_change: impl Fn(&mut Progress)) {
        let Some(store) = &self.store else {
            apply_change(&mut self.progress);
            return;
        };
        match store.update_progress(&apply_change) {
            Ok(saved_progress) => {
                self.progress = saved_progress;
                self.store_error = None;
            }
            Err(error) => {
                apply_change(&mut self.progress);
                self.store_error = Some(error);
            }
        }
    }
}
