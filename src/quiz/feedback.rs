//! The feedback on an answer, as styled paragraphs that each front end renders.

use super::{AnswerParseError, Grade, Mismatch, Question};
use crate::dsl::syntax::Expectation;
use crate::explain::format_count;

const MAX_DISPLAYED_ORDERS: usize = 4;
const MAX_DISPLAYED_RACES: usize = 2;
const MAX_DISPLAYED_LINES: usize = 40;
const NOT_GRADED_LABEL: &str = "Not marked.";
const WRONG_VALUE_MESSAGE: &str = "No order prints your line. A line shows the values that its variables have at the \
    moment when it prints, after everything that has run before it.";
const SAMPLED_SEARCH_MESSAGE: &str = "No order found is this one, but the program depends on random numbers or on the \
    date, of which only samples were tried, so it may be possible.";
const INCOMPLETE_SEARCH_MESSAGE: &str = "No order found so far is this one, but the search was cut short, so it may be \
    possible. A lower `--slack` or a higher `--effort` may settle it.";

/// The role of a paragraph, which selects its colour and indentation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) enum ParagraphStyle {
    Success,
    Error,
    /// A race, a hint, or an answer that was not graded.
    Notice,
    Explanation,
    /// An indented row that belongs to the preceding paragraph.
    Detail,
}

/// One paragraph of feedback.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Paragraph {
    pub(crate) style: ParagraphStyle,
    /// A short, highlighted prefix of `text`. It may be empty.
    pub(crate) label: String,
    pub(crate) text: String,
}

impl Paragraph {
    pub(crate) fn new(style: ParagraphStyle, label: impl Into<String>, text: impl Into<String>) -> Paragraph {
        Paragraph {
            style,
            label: label.into(),
            text: text.into(),
        }
    }

    /// Returns the label and the text, without styling.
    pub(crate) fn to_plain_text(&self) -> String {
        format!("{} {}", self.label, self.text).trim().into()
    }
}

impl Question {
    /// Returns the feedback on `answer_lines`, whose grade is `grade`.
    pub(crate) fn describe_grade(&self, answer_lines: &[String], grade: &Grade) -> Vec<Paragraph> {
        match grade {
            Grade::Correct => {
                let mut paragraphs = vec![Paragraph::new(ParagraphStyle::Success, "Right.", "")];
                paragraphs.extend(self.describe_other_solutions(answer_lines));
                paragraphs.extend(self.describe_lesson());
                paragraphs
            }
            Grade::Incorrect(mismatch) => describe_mismatch(mismatch),
            Grade::Inconclusive => {
                let text = self.describe_incomplete_search();
                vec![Paragraph::new(ParagraphStyle::Notice, NOT_GRADED_LABEL, text)]
            }
        }
    }

    fn describe_incomplete_search(&self) -> String {
        let orders = &self.analysis.prediction.orders;
        let Some(order_index) = orders.iter().position(|order| order.exceeds_step_limit()) else {
            if self.analysis.prediction.is_sampled() {
                return SAMPLED_SEARCH_MESSAGE.into();
            }
            return INCOMPLETE_SEARCH_MESSAGE.into();
        };
        let explanation = self.analysis.explain_termination(order_index);
        format!(
            "The program does not end within the limit. {}",
            explanation.to_paragraph()
        )
    }

    /// Describes `error`. If its unknown line is a string literal of the program, also explains why it never prints.
    pub(crate) fn describe_parse_error(&self, error: &AnswerParseError) -> Vec<Paragraph> {
        let mut message = error.to_string();
        let mut explanation = None;
        if let AnswerParseError::UnknownLine { line, .. } = error {
            if self.analysis.prediction.is_sampled() {
                message += " (Random numbers or the date were only sampled, so that holds only for the samples.)";
            } else if !self.analysis.prediction.complete {
                message += " (The search was cut short, so that holds only for the orders that it found.)";
            } else if self.has_string_literal(line) {
                explanation = self.analysis.explain_absent_line(line);
            }
        }

        let mut paragraphs = vec![Paragraph::new(ParagraphStyle::Notice, NOT_GRADED_LABEL, message)];
        if let Some(explanation) = explanation {
            paragraphs.push(Paragraph::new(
                ParagraphStyle::Explanation,
                "Why:",
                explanation.to_paragraph(),
            ));
        }
        paragraphs
    }

    fn has_string_literal(&self, content: &str) -> bool {
        let source_text = &self.analysis.program.source.text;
        ['"', '\'', '`']
            .iter()
            .any(|delimiter| source_text.contains(&format!("{delimiter}{content}{delimiter}")))
    }

    /// Returns the baseline solution, the other solutions and the lesson.
    pub(super) fn describe_solution(&self) -> Vec<Paragraph> {
        let baseline_solution = &self.solutions[0];
        let text = format_solution(baseline_solution);
        let mut paragraphs = vec![Paragraph::new(ParagraphStyle::Explanation, "Solution:", text)];
        paragraphs.extend(self.describe_other_solutions(baseline_solution));
        paragraphs.extend(self.describe_lesson());
        paragraphs
    }

    fn describe_lesson(&self) -> Option<Paragraph> {
        let lesson = &self.puzzle.lesson;
        if lesson.is_empty() {
            return None;
        }
        Some(Paragraph::new(ParagraphStyle::Explanation, "Lesson:", lesson))
    }

    /// Lists the solutions other than `excluded_solution`, and the races that cause them.
    fn describe_other_solutions(&self, excluded_solution: &[String]) -> Vec<Paragraph> {
        let other_count = self.solutions.len() - 1;
        if other_count == 0 {
            return Vec::new();
        }

        let is_complete = self.analysis.prediction.complete;
        let qualifier = if is_complete { "" } else { "at least " };
        let verb = if other_count == 1 { "is" } else { "are" };
        let summary = format!(
            "{qualifier}{} {verb} right too.",
            format_count(other_count, "other order")
        );
        let mut paragraphs = vec![Paragraph::new(ParagraphStyle::Notice, "A race:", summary)];

        let other_solutions = self.solutions.iter().filter(|solution| *solution != excluded_solution);
        for solution in other_solutions.take(MAX_DISPLAYED_ORDERS.min(other_count)) {
            paragraphs.push(Paragraph::new(ParagraphStyle::Detail, "", format_solution(solution)));
        }
        if other_count > MAX_DISPLAYED_ORDERS {
            let text = format!("… and {} more", other_count - MAX_DISPLAYED_ORDERS);
            paragraphs.push(Paragraph::new(ParagraphStyle::Detail, "", text));
        }
        for race in self.analysis.races().iter().take(MAX_DISPLAYED_RACES) {
            let text = format!("{}: {}", race.format_title(), race.cause);
            paragraphs.push(Paragraph::new(ParagraphStyle::Notice, "", text));
        }
        paragraphs
    }
}

fn describe_mismatch(mismatch: &Mismatch) -> Vec<Paragraph> {
    let mut paragraphs = vec![Paragraph::new(ParagraphStyle::Error, "Not quite.", &mismatch.message)];
    if let Some(misconception) = mismatch.misconceptions.first() {
        let text = format!(
            "That would be the order if {}. {}",
            misconception.description, misconception.correction
        );
        paragraphs.push(Paragraph::new(ParagraphStyle::Notice, "Likely cause:", text));
    }
    if let Some(keyword) = mismatch.confused_loop_keyword {
        paragraphs.push(Paragraph::new(
            ParagraphStyle::Notice,
            "Likely cause:",
            keyword.describe_confusion(),
        ));
    } else if mismatch.is_wrong_value {
        paragraphs.push(Paragraph::new(
            ParagraphStyle::Notice,
            "Wrong value:",
            WRONG_VALUE_MESSAGE,
        ));
    }
    if !mismatch.configuration_notes.is_empty() {
        let text = mismatch.configuration_notes.join(" ");
        paragraphs.push(Paragraph::new(ParagraphStyle::Notice, "Elsewhere:", text));
    }
    let snapshot = &mismatch.queue_snapshot;
    if !snapshot.queues.is_empty() {
        let text = format!("at that moment, {}:", snapshot.time_description);
        paragraphs.push(Paragraph::new(ParagraphStyle::Explanation, "Queues", text));
        for (queue, job_names) in &snapshot.queues {
            let label = format!("{}:", queue.name());
            paragraphs.push(Paragraph::new(ParagraphStyle::Detail, label, job_names.join(", ")));
        }
    }
    let explanation = &mismatch.explanation;
    if !explanation.reason.is_empty() {
        let text = format!("{}. {}", explanation.summary, explanation.to_paragraph());
        paragraphs.push(Paragraph::new(ParagraphStyle::Explanation, "Why:", text));
    }
    paragraphs
}

/// Joins `lines` with bars, truncated to [`MAX_DISPLAYED_LINES`].
fn format_solution(lines: &[String]) -> String {
    if lines.is_empty() {
        return "(no output)".into();
    }
    if lines.len() <= MAX_DISPLAYED_LINES {
        return Expectation::join_lines(lines);
    }
    let displayed_lines = Expectation::join_lines(&lines[..MAX_DISPLAYED_LINES]);
    let omitted_count = lines.len() - MAX_DISPLAYED_LINES;
    format!("{displayed_lines} | … {}", format_count(omitted_count, "more line"))
}
