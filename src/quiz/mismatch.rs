//! Analyzes an incorrect answer: its first incorrect line, the reason, and the misconceptions that produce it.

use super::grading::Answer;
use super::misconceptions::simulate_baseline;
use super::output_filter::SelectedLine;
use super::{Misconception, Question};
use crate::explain::{Explanation, LoopKeyword, Rule, format_count, join_with_and, quote_output};
use crate::predict::{Budget, Margin, predict};
use crate::program::{Options, Program};
use crate::runtime::{Queue, RUNTIMES};

/// The slack that is added to the program's, to find out whether an answer is possible on a slower machine.
const ADDITIONAL_SLACK_MS: u32 = 50;
const MAX_LISTED_JOBS_PER_QUEUE: usize = 6;

/// The difference between an incorrect answer and the closest predicted order.
#[derive(Debug)]
pub(crate) struct Mismatch {
    /// The 0-based index of the first line at which the answer differs from `closest_solution`.
    pub(crate) line_index: usize,
    pub(crate) closest_solution: Vec<String>,
    /// States the expected and the answered line at `line_index`.
    pub(crate) message: String,
    /// The queues at the time of the expected line.
    pub(crate) queue_snapshot: QueueSnapshot,
    pub(crate) explanation: Explanation,
    /// The misconceptions whose models produce the answer, most specific first.
    pub(crate) misconceptions: Vec<&'static Misconception>,
    /// The keyword of the program's loops, if the answer is the output with the other keyword.
    pub(crate) confused_loop_keyword: Option<LoopKeyword>,
    /// Whether no order prints the answered line, which is the expected line with other values.
    pub(crate) is_wrong_value: bool,
    /// One message for each other configuration (runtime, module type or slack) in which the answer is correct.
    pub(crate) configuration_notes: Vec<String>,
}

/// The contents of the queues at one record of a trace.
#[derive(Debug, Default)]
pub(crate) struct QueueSnapshot {
    /// Describes the record's position in the run, as an adverbial phrase.
    pub(crate) time_description: String,
    /// Each queue, with the display names of its jobs.
    pub(crate) queues: Vec<(Queue, Vec<String>)>,
}

/// The first difference between an answer and the filtered output of one order.
struct LineDifference<'a> {
    output_lines: Vec<SelectedLine<'a>>,
    /// The index of the difference, in both `output_lines` and the answer.
    index: usize,
    /// The answer's line at `index`, or `None` if the answer ends before it.
    answered_text: Option<&'a str>,
}

impl<'a> LineDifference<'a> {
    /// Returns the output line at the difference, or `None` if the output ends before it.
    fn get_expected_line(&self) -> Option<SelectedLine<'a>> {
        self.output_lines.get(self.index).copied()
    }

    /// Returns the first output line after the difference that has the answered text.
    fn find_later_occurrence(&self) -> Option<SelectedLine<'a>> {
        let answered_text = self.answered_text?;
        let remaining_lines = &self.output_lines[self.index..];
        remaining_lines.iter().copied().find(|line| line.text == answered_text)
    }

    /// Returns the number of output lines that have the answered text.
    fn count_occurrences(&self) -> usize {
        self.output_lines
            .iter()
            .filter(|line| Some(line.text) == self.answered_text)
            .count()
    }

    fn format_message(&self) -> String {
        let line_number = self.index + 1;
        let answered_text = quote_output(self.answered_text.unwrap_or_default());
        let mut message = match self.get_expected_line() {
            Some(expected_line) if self.answered_text.is_some() => {
                let expected_text = quote_output(expected_line.text);
                format!("Output line {line_number} is {expected_text}, not {answered_text}.")
            }
            Some(expected_line) => {
                let expected_text = quote_output(expected_line.text);
                format!("The output goes on: line {line_number} is {expected_text}.")
            }
            None => {
                let output_length = format_count(self.index, "line");
                format!("The output ends after {output_length}, with no {answered_text} to follow.")
            }
        };
        let occurrence_count = self.count_occurrences();
        if occurrence_count > 0 && self.find_later_occurrence().is_none() {
            message += &format!(
                " {answered_text} prints only {}.",
                format_count(occurrence_count, "time")
            );
        }
        message
    }
}

impl Question {
    /// Compares the incorrect `answer` with the order at `order_index`.
    pub(super) fn analyze_mismatch(&self, answer: &Answer, order_index: usize) -> Mismatch {
        let output = &self.analysis.prediction.orders[order_index].lines;
        let line_index = answer.count_matching_prefix(output);
        let difference = LineDifference {
            output_lines: answer.filter.select_lines(output).collect(),
            index: line_index,
            answered_text: answer.lines.get(line_index).copied(),
        };
        let explanation = self.explain_difference(order_index, &difference);
        let queue_snapshot = match self.find_traced_index(order_index, difference.get_expected_line()) {
            Some(output_index) => self.capture_queues(order_index, output_index),
            None => QueueSnapshot::default(),
        };
        let matching_variant = self
            .scoping_variants
            .iter()
            .find(|variant| answer.matches_output(&variant.output));
        Mismatch {
            line_index,
            confused_loop_keyword: matching_variant.map(|variant| variant.original_keyword),
            is_wrong_value: self.is_wrong_value(&difference),
            closest_solution: difference.output_lines.iter().map(|line| line.text.into()).collect(),
            message: difference.format_message(),
            queue_snapshot,
            explanation,
            misconceptions: find_matching_misconceptions(&self.puzzle.program, answer),
            configuration_notes: self.describe_matching_configurations(answer),
        }
    }

    fn is_wrong_value(&self, difference: &LineDifference) -> bool {
        let (Some(answered_text), Some(expected_line)) = (difference.answered_text, difference.get_expected_line())
        else {
            return false;
        };
        let is_printed = self.solutions.iter().flatten().any(|line| line == answered_text);
        !is_printed
            && !self.value_matcher.is_logged_literal(answered_text)
            && self
                .value_matcher
                .differs_only_in_values(answered_text, expected_line.text)
    }

    /// Returns the output index of `line`, unless the trace of the order at `order_index` is truncated before it.
    fn find_traced_index(&self, order_index: usize, line: Option<SelectedLine>) -> Option<usize> {
        let output_index = line?.output_index;
        let traced_line_count = self.analysis.explainer(order_index).trace.printed_lines.len();
        if output_index >= traced_line_count {
            return None;
        }
        Some(output_index)
    }

    fn explain_difference(&self, order_index: usize, difference: &LineDifference) -> Explanation {
        if let Some(answered_text) = difference.answered_text
            && difference.count_occurrences() == 0
            && let Some(explanation) = self.explain_absent_line(order_index, answered_text)
        {
            return explanation;
        }
        let Some(expected_line) = difference.get_expected_line() else {
            return self.analysis.explain_termination(order_index);
        };
        let Some(expected_index) = self.find_traced_index(order_index, Some(expected_line)) else {
            return Explanation::default();
        };
        let explainer = self.analysis.explainer(order_index);
        match self.find_traced_index(order_index, difference.find_later_occurrence()) {
            Some(answered_index) => explainer.explain_line_pair(expected_index, answered_index),
            None => explainer.explain_line(expected_index),
        }
    }

    /// Explains why the order at `order_index` lacks the line `text`: either no order prints it, or a race decides.
    fn explain_absent_line(&self, order_index: usize, text: &str) -> Option<Explanation> {
        let Some(other_index) = self.analysis.find_order_with_line(text) else {
            // A literal that is only an operand, such as an array element, says nothing about which statements run.
            if !self.value_matcher.is_logged_literal(text) {
                return None;
            }
            return self.analysis.explain_absent_line(text);
        };
        let race = self
            .analysis
            .find_race(order_index.min(other_index), order_index.max(other_index));
        let summary = format!("{} prints only on the other side of a race", quote_output(text));
        Some(Explanation::new(Rule::Observed, summary, race.cause))
    }

    /// Captures the queues just before the job that prints the line at `output_index` starts.
    ///
    /// If that job is the main script, or also printed the previous line, captures them at the print instead.
    fn capture_queues(&self, order_index: usize, output_index: usize) -> QueueSnapshot {
        const MAIN_SCRIPT_JOB_INDEX: usize = 0;

        let explainer = self.analysis.explainer(order_index);
        let trace = explainer.trace;
        let line = &trace.printed_lines[output_index];
        let previous_job_index = trace.printed_lines[..output_index]
            .last()
            .and_then(|previous_line| previous_line.job_index);

        let mut record_index = line.record_index;
        let time_description = match line.job_index {
            Some(job_index) if job_index == MAIN_SCRIPT_JOB_INDEX || Some(job_index) == previous_job_index => {
                format!("while {} is still running", explainer.describe_job(job_index))
            }
            Some(job_index) => {
                record_index = trace.jobs[job_index].start_record.unwrap_or(record_index);
                explainer.describe_time(record_index)
            }
            None => explainer.describe_time(record_index),
        };

        let mut queues = Vec::new();
        for (queue, jobs) in trace.queues_before(record_index) {
            let listed_jobs = jobs.iter().take(MAX_LISTED_JOBS_PER_QUEUE);
            let mut job_names: Vec<String> = listed_jobs.map(|job| explainer.describe_job(job.job_index)).collect();
            if jobs.len() > MAX_LISTED_JOBS_PER_QUEUE {
                job_names.push(format!("{} more", jobs.len() - MAX_LISTED_JOBS_PER_QUEUE));
            }
            queues.push((queue, job_names));
        }
        QueueSnapshot {
            time_description,
            queues,
        }
    }

    /// Returns a message for each of these in which `answer` is correct: other runtimes, the other module type, and a
    /// larger slack.
    fn describe_matching_configurations(&self, answer: &Answer) -> Vec<String> {
        let program = &self.puzzle.program;
        let mut messages = Vec::new();

        let mut runtime_names: Vec<String> = Vec::new();
        for profile in RUNTIMES.iter() {
            if profile.is_browser() || profile.name == program.profile.name {
                continue;
            }
            if matches_with_options(program, answer, |options| options.runtime = Some(*profile)) {
                runtime_names.push(profile.name.into());
            }
        }
        if !runtime_names.is_empty() {
            messages.push(format!(
                "Your order would be right on {}.",
                join_with_and(&runtime_names)
            ));
        }

        if matches_with_options(program, answer, |options| options.module = Some(!program.is_module)) {
            let other_module_type = if program.is_module { "CommonJS" } else { "an ES module" };
            messages.push(format!("Your order would be right in {other_module_type}."));
        }

        if self.analysis.prediction.margin != Margin::None
            && let Some(slip_ms) = find_required_slip(program, answer)
        {
            messages.push(format!(
                "Your order can happen, but only if the machine falls {slip_ms} ms behind, and the quiz allows {} ms.",
                program.slack
            ));
        }
        messages
    }
}

/// Returns whether `answer` is the baseline output of `program` after `change_options`.
fn matches_with_options(program: &Program, answer: &Answer, change_options: impl FnOnce(&mut Options)) -> bool {
    let Ok(reloaded_program) = program.reload(change_options) else {
        return false;
    };
    simulate_baseline(&reloaded_program).is_some_and(|output| answer.matches_output(&output))
}

/// Returns the slip in ms at which `program` prints `answer`, if [`ADDITIONAL_SLACK_MS`] is enough for that.
fn find_required_slip(program: &Program, answer: &Answer) -> Option<u64> {
    let mut relaxed_program = program.clone();
    relaxed_program.slack = program.slack.saturating_add(ADDITIONAL_SLACK_MS);
    let prediction = predict(&relaxed_program, Budget::QUICK).ok()?;
    let order = prediction
        .orders
        .iter()
        .find(|order| answer.matches_output(&order.lines))?;
    Some(order.slip)
}

/// Returns the misconceptions under which `program` can print `answer`.
///
/// A learner with a misconception may choose either outcome of a race, so all orders of each model are compared.
fn find_matching_misconceptions(program: &Program, answer: &Answer) -> Vec<&'static Misconception> {
    let mut misconceptions = Vec::new();
    for misconception in Misconception::iter_supported(program) {
        let outputs = misconception.predict_outputs(program);
        if outputs.iter().any(|output| answer.matches_output(output)) {
            misconceptions.push(misconception);
        }
    }
    misconceptions
}
