//! The full-screen front end of the quiz: its state, its event loop and its key bindings.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::answer_editor::{AnswerEditor, CommitResult};
use super::chapter_menu::ChapterMenu;
use super::layout::render_screen;
use crate::cli::error::EXIT_CODE_INTERRUPTED;
use crate::quiz::{Grade, Paragraph, ParagraphStyle, PracticeGenerator, PuzzleSource, QuestionState, Session, Topic};

const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(100);
/// The time that the event loop has to return after a signal, before the signal handler exits the process.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(500);
const PAGE_SCROLL_ROW_COUNT: usize = 5;
const USAGE_TEXT: &str =
    "put the lines on the right in the order in which the program prints them. Choose one and press Enter, or type it.";

/// Set by the handler of SIGINT, SIGTERM and SIGHUP.
static HAS_RECEIVED_SIGNAL: AtomicBool = AtomicBool::new(false);

/// The state of the full-screen interface for one session.
pub(super) struct Screen<'a> {
    pub(super) session: &'a mut Session,
    pub(super) answer_editor: AnswerEditor,
    pub(super) feedback: Vec<Paragraph>,
    /// The index of the first visible row of the source pane. Rendering clamps it.
    pub(super) source_scroll_offset: usize,
    /// The index of the first visible row of the feedback pane. Rendering clamps it.
    pub(super) feedback_scroll_offset: usize,
    /// The menu that replaces the question while it is open.
    pub(super) chapter_menu: Option<ChapterMenu>,
    /// While the language prompt replaces the question, whether JavaScript is selected in it.
    pub(super) language_selection: Option<bool>,
    /// Setting this ends the event loop.
    exit_code: Option<u8>,
}

/// Runs `session` on the alternate screen, then restores the terminal. Returns the exit code.
pub(super) fn run_full_screen(session: &mut Session) -> io::Result<u8> {
    // In raw mode Ctrl-C is a key event, but a signal from another process must restore the terminal too.
    ctrlc::set_handler(handle_signal).map_err(io::Error::other)?;
    let loop_result = ratatui::try_init().and_then(|mut terminal| Screen::new(session).run_event_loop(&mut terminal));
    ratatui::try_restore()?;
    loop_result
}

fn handle_signal() {
    HAS_RECEIVED_SIGNAL.store(true, Ordering::Relaxed);
    // After a terminal hangup, crossterm's poll spins and never returns, so the event loop may not see the flag.
    std::thread::sleep(SHUTDOWN_TIMEOUT);
    let _ = ratatui::try_restore();
    std::process::exit(EXIT_CODE_INTERRUPTED.into());
}

/// Blocks until the next terminal event. Returns `None` if a signal arrives first.
fn wait_for_event() -> io::Result<Option<Event>> {
    let mut has_event = false;
    while !HAS_RECEIVED_SIGNAL.load(Ordering::Relaxed) {
        if has_event {
            return event::read().map(Some);
        }
        has_event = event::poll(SIGNAL_POLL_INTERVAL)?;
    }
    Ok(None)
}

impl Screen<'_> {
    fn new(session: &mut Session) -> Screen<'_> {
        let language_selection = if session.should_offer_language() {
            Some(true)
        } else {
            None
        };
        Screen {
            language_selection,
            answer_editor: AnswerEditor::new(session.get_question()),
            session,
            feedback: vec![Paragraph::new(ParagraphStyle::Explanation, "To play:", USAGE_TEXT)],
            source_scroll_offset: 0,
            feedback_scroll_offset: 0,
            chapter_menu: None,
            exit_code: None,
        }
    }

    fn run_event_loop(&mut self, terminal: &mut DefaultTerminal) -> io::Result<u8> {
        loop {
            terminal.draw(|frame| render_screen(frame, self))?;
            match wait_for_event()? {
                Some(Event::Key(key_event)) if key_event.kind != KeyEventKind::Release => {
                    self.handle_key_event(key_event);
                }
                Some(_) => {}
                None => return Ok(EXIT_CODE_INTERRUPTED),
            }
            if let Some(exit_code) = self.exit_code {
                return Ok(exit_code);
            }
        }
    }

    fn handle_key_event(&mut self, key_event: KeyEvent) {
        // Windows reports AltGr, which produces printable characters, as Ctrl with Alt.
        let modifiers = key_event.modifiers;
        let has_control_modifier = modifiers.contains(KeyModifiers::CONTROL) && !modifiers.contains(KeyModifiers::ALT);
        match key_event.code {
            KeyCode::Char(character) if has_control_modifier => match character {
                'c' => self.exit_code = Some(EXIT_CODE_INTERRUPTED),
                'd' => self.request_exit(),
                'h' => self.handle_key(KeyCode::Backspace),
                'j' => self.handle_key(KeyCode::Enter),
                'u' => self.answer_editor.input_text.clear(),
                _ => {}
            },
            key => self.handle_key(key),
        }
    }

    fn request_exit(&mut self) {
        self.exit_code = Some(0);
    }

    fn handle_key(&mut self, key: KeyCode) {
        if let Some(is_javascript_selected) = self.language_selection {
            self.handle_language_key(is_javascript_selected, key);
            return;
        }
        match self.chapter_menu.take() {
            Some(menu) => self.chapter_menu = self.handle_menu_key(menu, key),
            None => self.handle_question_key(key),
        }
    }

    fn handle_language_key(&mut self, is_javascript_selected: bool, key: KeyCode) {
        match key {
            KeyCode::Up | KeyCode::Down | KeyCode::Tab | KeyCode::BackTab => {
                self.language_selection = Some(!is_javascript_selected)
            }
            KeyCode::Enter | KeyCode::Char(' ') => {
                self.session.select_language(is_javascript_selected);
                self.language_selection = None;
            }
            KeyCode::Esc | KeyCode::Char('q') => self.request_exit(),
            _ => {}
        }
    }

    /// Applies `key` to `menu`. Returns the menu, or `None` if `key` closes it.
    fn handle_menu_key(&mut self, mut menu: ChapterMenu, key: KeyCode) -> Option<ChapterMenu> {
        let topic = menu.get_selected_topic();
        match key {
            KeyCode::Up => menu.select_previous_row(),
            KeyCode::Down => menu.select_next_row(),
            KeyCode::Enter if topic.is_some() => {
                self.switch_puzzle_source(PuzzleSource::Course, topic);
                return None;
            }
            KeyCode::Enter | KeyCode::Char('p') => {
                let generator = PracticeGenerator::new(topic, None, None);
                self.switch_puzzle_source(PuzzleSource::Practice(generator), topic);
                return None;
            }
            KeyCode::Char('q') => self.request_exit(),
            KeyCode::Esc => return None,
            _ => {}
        }
        Some(menu)
    }

    /// Handles the keys that apply in every question state, and dispatches the others by state.
    fn handle_question_key(&mut self, key: KeyCode) {
        let has_input = self.answer_editor.has_input();
        match key {
            KeyCode::Esc if has_input => self.answer_editor.input_text.clear(),
            KeyCode::Esc if self.session.puzzle_source.is_files() => self.request_exit(),
            KeyCode::Esc => self.chapter_menu = Some(ChapterMenu::new(self.session)),
            KeyCode::Tab | KeyCode::BackTab => {
                self.session.toggle_language();
                self.refresh_feedback();
            }
            KeyCode::PageUp => {
                self.source_scroll_offset = self.source_scroll_offset.saturating_sub(PAGE_SCROLL_ROW_COUNT);
            }
            KeyCode::PageDown => self.source_scroll_offset += PAGE_SCROLL_ROW_COUNT,
            KeyCode::Left if !has_input && !self.session.puzzle_source.is_practice() => {
                if let Some(previous_index) = self.session.question_index.checked_sub(1) {
                    self.open_question(previous_index);
                }
            }
            KeyCode::Right if !has_input => {
                self.open_question(self.session.question_index + 1);
            }
            KeyCode::Char('?') if !has_input => self.reveal_hint_or_solution(),
            KeyCode::F(1) => self.reveal_hint_or_solution(),
            _ if self.session.is_awaiting_answer() => self.handle_editor_key(key),
            _ => self.handle_feedback_key(key),
        }
    }

    /// Handles `key` while the learner composes an answer.
    fn handle_editor_key(&mut self, key: KeyCode) {
        let editor = &mut self.answer_editor;
        match key {
            KeyCode::Up => editor.select_previous_row(),
            KeyCode::Down => editor.select_next_row(),
            KeyCode::Backspace | KeyCode::Delete => editor.delete_backward(),
            KeyCode::Enter if editor.has_input() => match editor.commit_input(self.session.get_question()) {
                Ok(CommitResult::Complete) => self.submit_answer(),
                Ok(CommitResult::Appended) => self.refresh_feedback(),
                Err(error) => self.feedback = self.session.get_question().describe_parse_error(&error),
            },
            KeyCode::Enter if editor.get_selected_line().is_none() => self.submit_answer(),
            KeyCode::Enter | KeyCode::Char(' ') if !editor.has_input() => editor.append_selected_line(),
            KeyCode::Char(character) => editor.insert_character(character),
            _ => {}
        }
    }

    /// Handles `key` while a grade or the solution is displayed.
    fn handle_feedback_key(&mut self, key: KeyCode) {
        let is_finished = self.session.is_question_finished();
        match key {
            KeyCode::Up => self.feedback_scroll_offset = self.feedback_scroll_offset.saturating_sub(1),
            KeyCode::Down => self.feedback_scroll_offset += 1,
            KeyCode::Enter if is_finished => self.advance_to_next_question(),
            KeyCode::Enter | KeyCode::Backspace if !is_finished => self.retry_question(),
            _ => {}
        }
    }

    fn refresh_feedback(&mut self) {
        self.feedback = self.session.build_feedback();
        self.feedback_scroll_offset = 0;
    }

    /// Resets the editor, the scroll offsets and the feedback for a new question.
    fn reset_question_view(&mut self) {
        self.answer_editor = AnswerEditor::new(self.session.get_question());
        self.source_scroll_offset = 0;
        self.refresh_feedback();
    }

    fn switch_puzzle_source(&mut self, puzzle_source: PuzzleSource, topic: Option<Topic>) {
        self.session.switch_puzzle_source(puzzle_source, topic);
        self.reset_question_view();
    }

    /// Displays the question at `index`. Returns false if there is none.
    fn open_question(&mut self, index: usize) -> bool {
        if !self.session.open_question(index) {
            return false;
        }
        self.reset_question_view();
        true
    }

    /// Opens the next question. Also opens the menu at the end of a chapter, and exits after the last file.
    fn advance_to_next_question(&mut self) {
        let next_index = self.session.question_index + 1;
        if let Some(topic) = self.session.get_chapter_topic()
            && self.session.is_last_in_group()
        {
            self.chapter_menu = Some(ChapterMenu::from_finished_chapter(topic, &self.session.progress));
            self.open_question(next_index);
        } else if !self.open_question(next_index) {
            self.request_exit();
        }
    }

    fn submit_answer(&mut self) {
        self.session.submit_answer(self.answer_editor.answer_lines.clone());
        self.refresh_feedback();
    }

    /// Returns to the editor, with the correct prefix of the previous answer.
    fn retry_question(&mut self) {
        let previous_state = std::mem::replace(&mut self.session.question_state, QuestionState::AwaitingAnswer);
        if let QuestionState::Graded { grade, .. } = previous_state
            && let Grade::Incorrect(mismatch) = grade
        {
            self.answer_editor.truncate_answer(mismatch.line_index);
        }
        self.refresh_feedback();
    }

    fn reveal_hint_or_solution(&mut self) {
        if self.session.is_question_finished() {
            return;
        }
        self.retry_question();
        self.session.reveal_hint_or_solution();
        self.refresh_feedback();
        if self.session.is_awaiting_answer() {
            // Scrolls to the newest hint, which is the last paragraph.
            self.feedback_scroll_offset = usize::MAX;
        }
    }
}
