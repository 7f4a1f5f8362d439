//! The state of the answer that the learner is composing in the full-screen quiz.

use crate::quiz::{AnswerParseError, Question};

/// An editor that moves a question's lines, by selection or by typing, from a menu into the answer.
pub(super) struct AnswerEditor {
    pub(super) answer_lines: Vec<String>,
    /// The menu: the question's lines that are not yet in `answer_lines`.
    pub(super) remaining_lines: Vec<String>,
    /// An index into `remaining_lines`, or its length for the row that submits the answer.
    pub(super) selected_index: usize,
    /// The text that is typed but not yet committed.
    pub(super) input_text: String,
    offered_lines: Vec<String>,
    has_optional_lines: bool,
}

/// The effect of [`AnswerEditor::commit_input`].
pub(super) enum CommitResult {
    /// The input was appended to the answer.
    Appended,
    /// The input was a complete answer, which should be submitted.
    Complete,
}

impl AnswerEditor {
    /// Creates an editor with an empty answer to `question`.
    pub(super) fn new(question: &Question) -> AnswerEditor {
        AnswerEditor {
            answer_lines: Vec::new(),
            remaining_lines: question.shuffled_lines.clone(),
            selected_index: 0,
            input_text: String::new(),
            offered_lines: question.shuffled_lines.clone(),
            has_optional_lines: question.has_optional_lines(),
        }
    }

    pub(super) fn can_submit(&self) -> bool {
        self.remaining_lines.is_empty() || self.has_optional_lines
    }

    pub(super) fn has_input(&self) -> bool {
        !self.input_text.is_empty()
    }

    /// Returns the selected line, or `None` if the submit row is selected.
    pub(super) fn get_selected_line(&self) -> Option<&String> {
        self.remaining_lines.get(self.selected_index)
    }

    fn count_menu_rows(&self) -> usize {
        self.remaining_lines.len() + usize::from(self.can_submit())
    }

    /// Moves the selection down by one row, and wraps around at the end.
    pub(super) fn select_next_row(&mut self) {
        self.selected_index = (self.selected_index + 1) % self.count_menu_rows();
    }

    /// Moves the selection up by one row, and wraps around at the start.
    pub(super) fn select_previous_row(&mut self) {
        let row_count = self.count_menu_rows();
        self.selected_index = (self.selected_index + row_count - 1) % row_count;
    }

    /// Appends the selected line, if any, to the answer.
    pub(super) fn append_selected_line(&mut self) {
        if let Some(line) = self.get_selected_line() {
            self.answer_lines.push(line.clone());
        }
        self.reset_menu();
    }

    /// Keeps the first `line_count` lines of the answer, and returns the others to the menu.
    pub(super) fn truncate_answer(&mut self, line_count: usize) {
        self.answer_lines.truncate(line_count);
        self.reset_menu();
    }

    /// Clears the input, and recomputes `remaining_lines` from `answer_lines`.
    fn reset_menu(&mut self) {
        self.input_text.clear();
        self.remaining_lines = self.offered_lines.clone();
        for answer_line in &self.answer_lines {
            if let Some(index) = self.remaining_lines.iter().position(|line| line == answer_line) {
                self.remaining_lines.remove(index);
            }
        }
        let last_index = self.remaining_lines.len().saturating_sub(1);
        self.selected_index = self.selected_index.min(last_index);
    }

    pub(super) fn insert_character(&mut self, character: char) {
        self.input_text.push(character);
        self.select_matching_line();
    }

    /// Deletes the last character of the input or, if the input is empty, the last line of the answer.
    pub(super) fn delete_backward(&mut self) {
        if self.input_text.pop().is_some() {
            self.select_matching_line();
        } else if let Some(deleted_line) = self.answer_lines.pop() {
            self.reset_menu();
            // The answer may contain a line that the menu does not offer, such as one from stderr.
            self.selected_index = self.find_remaining_line(&deleted_line).unwrap_or(0);
        }
    }

    fn find_remaining_line(&self, text: &str) -> Option<usize> {
        self.remaining_lines.iter().position(|line| line == text)
    }

    /// Returns whether the input is a prefix of `line`, ignoring case.
    fn has_input_prefix(&self, line: &str) -> bool {
        let prefix = self.input_text.trim_start().to_lowercase();
        line.to_lowercase().starts_with(&prefix)
    }

    /// Selects the line that equals the input, or else the first line that starts with it.
    fn select_matching_line(&mut self) {
        if let Some(index) = self.find_remaining_line(self.input_text.trim()) {
            self.selected_index = index;
        } else if let Some(index) = self.remaining_lines.iter().position(|line| self.has_input_prefix(line)) {
            self.selected_index = index;
        }
    }

    /// Appends the selected line if the input is its prefix, or else the lines that `question` parses from the input.
    pub(super) fn commit_input(&mut self, question: &Question) -> Result<CommitResult, AnswerParseError> {
        let parse_result = question.parse_answer(&self.input_text);
        let parsed_line_count = parse_result.as_ref().map_or(0, Vec::len);
        let is_complete_answer = self.answer_lines.is_empty()
            && parsed_line_count > 1
            && parsed_line_count >= question.count_min_solution_lines();

        if !is_complete_answer && self.get_selected_line().is_some_and(|line| self.has_input_prefix(line)) {
            self.append_selected_line();
            return Ok(CommitResult::Appended);
        }

        let mut parsed_lines = parse_result?;
        parsed_lines.retain(|line| !line.is_empty());
        self.answer_lines.extend(parsed_lines);
        self.reset_menu();
        if is_complete_answer {
            Ok(CommitResult::Complete)
        } else {
            Ok(CommitResult::Appended)
        }
    }
}
