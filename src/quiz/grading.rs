//! Grades an answer against the predicted orders.

use rustc_hash::FxHashSet;

use super::output_filter::OutputFilter;
use super::{Mismatch, Question};
use crate::trace::OutputLine;

/// The result of grading an answer.
#[derive(Debug)]
pub(crate) enum Grade {
    Correct,
    Incorrect(Box<Mismatch>),
    /// The answer matches no predicted order, but the search is incomplete.
    Inconclusive,
}

/// The lines of an answer, and the filter that selects the output lines to compare them with.
#[derive(Clone)]
pub(super) struct Answer<'a> {
    pub(super) lines: Vec<&'a str>,
    pub(super) filter: OutputFilter,
}

impl Answer<'_> {
    /// Returns whether the answer equals the filtered `output`.
    pub(super) fn matches_output(&self, output: &[OutputLine]) -> bool {
        self.filter.select_texts(output).eq(self.lines.iter().copied())
    }

    /// Returns the length of the common prefix of the answer and the filtered `output`.
    pub(super) fn count_matching_prefix(&self, output: &[OutputLine]) -> usize {
        self.filter
            .select_texts(output)
            .zip(&self.lines)
            .take_while(|(output_line, answer_line)| output_line == *answer_line)
            .count()
    }
}

impl Question {
    /// Grades `answer_lines`, which are correct if any predicted order prints them.
    pub(crate) fn grade_answer(&self, answer_lines: &[String]) -> Grade {
        let prediction = &self.analysis.prediction;
        let answer = self.normalize_answer(answer_lines);
        let mut answer_with_stderr = answer.clone();
        answer_with_stderr.filter.includes_stderr = true;

        for order in &prediction.orders {
            if answer.matches_output(&order.lines) || answer_with_stderr.matches_output(&order.lines) {
                return Grade::Correct;
            }
        }
        if !prediction.complete {
            return Grade::Inconclusive;
        }
        let order_index = self.find_closest_order(&answer);
        Grade::Incorrect(Box::new(self.analyze_mismatch(&answer, order_index)))
    }

    /// Infers the filter for `answer_lines`. Blank lines and stderr are optional, but are checked if they are present.
    fn normalize_answer<'a>(&self, answer_lines: &'a [String]) -> Answer<'a> {
        let orders = &self.analysis.prediction.orders;
        let all_lines = orders.iter().flat_map(|order| &order.lines);
        let mut stderr_only_lines: FxHashSet<&str> = all_lines.map(|line| line.text.trim()).collect();
        for line in &self.shuffled_lines {
            stderr_only_lines.remove(line.as_str());
        }
        let includes_stderr = answer_lines
            .iter()
            .any(|line| !line.is_empty() && stderr_only_lines.contains(line.as_str()));

        let mut filter = OutputFilter {
            includes_stderr,
            includes_blank_lines: true,
        };
        let blank_line_count = answer_lines.iter().filter(|line| line.is_empty()).count();
        let count_blank_lines =
            |output: &[OutputLine]| filter.select_texts(output).filter(|text| text.is_empty()).count();
        let has_matching_blank_lines = blank_line_count > 0
            && orders
                .iter()
                .any(|order| count_blank_lines(&order.lines) == blank_line_count);

        let mut lines: Vec<&str> = answer_lines.iter().map(String::as_str).collect();
        if !has_matching_blank_lines {
            filter.includes_blank_lines = false;
            lines.retain(|line| !line.is_empty());
        }
        Answer { lines, filter }
    }

    /// Returns the index of the order that has the longest common prefix with `answer`.
    ///
    /// Ties prefer an order of the same length as `answer`, then the lowest index.
    fn find_closest_order(&self, answer: &Answer) -> usize {
        let orders = &self.analysis.prediction.orders;
        let compute_similarity = |order_index: &usize| {
            let output = &orders[*order_index].lines;
            let has_same_length = answer.filter.select_texts(output).count() == answer.lines.len();
            (answer.count_matching_prefix(output), has_same_length)
        };
        // `max_by_key` returns the last maximum, so the indices are reversed.
        (0..orders.len())
            .rev()
            .max_by_key(compute_similarity)
            .expect("a complete prediction has at least one order")
    }
}
