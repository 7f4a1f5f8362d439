//! Matches the arguments of `why` with output lines.

use indexmap::IndexSet;

use super::analysis::Analysis;
use super::text::contains_word;
use crate::trace::OutputLine;

/// The maximum number of output lines that are compared with a misspelled argument.
const MAX_SUGGESTION_CANDIDATES: usize = 1000;
/// The Jaro-Winkler similarity above which a line is suggested.
const MIN_SUGGESTION_SIMILARITY: f64 = 0.7;

/// Identifies an output line in every order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LineSelector {
    /// The whole line, without surrounding white space.
    pub(super) text: String,
    /// The number of earlier lines with that text.
    pub(super) occurrence_index: usize,
}

impl LineSelector {
    /// Returns the index of the line in `lines`.
    pub(super) fn find_line(&self, lines: &[OutputLine]) -> Option<usize> {
        (0..lines.len())
            .filter(|index| lines[*index].text.trim() == self.text)
            .nth(self.occurrence_index)
    }
}

/// What an argument matches.
pub(super) enum LineMatch {
    Whole(LineSelector),
    /// The argument is part of the text of exactly one line.
    Part(LineSelector),
    /// The argument is part of each of these texts.
    Ambiguous(Vec<String>),
    None,
}

impl Analysis {
    /// Returns the index of the line that `selector` identifies in order `order_index`.
    pub(super) fn find_selected_line(&self, order_index: usize, selector: &LineSelector) -> Option<usize> {
        selector.find_line(&self.prediction.orders[order_index].lines)
    }

    /// Matches `argument`, which is a line or a part of one, optionally followed by `#` and an occurrence number.
    pub(super) fn match_line(&self, argument: &str) -> LineMatch {
        let all_lines = self.prediction.orders.iter().flat_map(|order| &order.lines);
        let texts: IndexSet<&str> = all_lines.map(|line| line.text.trim()).collect();
        let (text, occurrence_index) = match split_occurrence(argument.trim()) {
            Some(parts) if !texts.iter().any(|text| text.contains(argument.trim())) => parts,
            _ => (argument.trim(), 0),
        };
        let create_selector = |text: &str| LineSelector {
            text: text.into(),
            occurrence_index,
        };
        if texts.contains(text) {
            return LineMatch::Whole(create_selector(text));
        }

        let mut matches: Vec<&str> = texts.iter().copied().filter(|line| contains_word(line, text)).collect();
        // A number is not taken as part of a longer one.
        if matches.is_empty() && text.parse::<f64>().is_err() {
            matches = texts.iter().copied().filter(|line| line.contains(text)).collect();
        }
        let is_own_line = || {
            self.find_unprinted_literal(text)
                .is_some_and(|literal| literal.is_exact && literal.is_print_argument())
        };
        match matches[..] {
            [] => LineMatch::None,
            _ if is_own_line() => LineMatch::None,
            [line] => LineMatch::Part(create_selector(line)),
            _ => LineMatch::Ambiguous(matches.into_iter().map(String::from).collect()),
        }
    }

    /// Returns the line of the first order that is most similar to `text`, if it is similar enough.
    pub(super) fn suggest_line(&self, text: &str) -> Option<String> {
        let candidates = self.prediction.orders[0].lines.iter().take(MAX_SUGGESTION_CANDIDATES);
        let (similarity, line) = candidates
            .map(|line| (strsim::jaro_winkler(&line.text, text), line))
            .max_by(|left, right| left.0.total_cmp(&right.0))?;
        if similarity <= MIN_SUGGESTION_SIMILARITY {
            return None;
        }
        Some(line.text.to_string())
    }

    /// Returns the first order that prints the whole line `text`.
    pub(crate) fn find_order_with_line(&self, text: &str) -> Option<usize> {
        self.prediction
            .orders
            .iter()
            .position(|order| order.lines.iter().any(|line| line.text.trim() == text.trim()))
    }
}

/// Splits `text#2` into `text` and the occurrence index 1.
fn split_occurrence(argument: &str) -> Option<(&str, usize)> {
    let (text, number) = argument.rsplit_once('#')?;
    Some((text.trim(), number.parse::<usize>().ok()?.checked_sub(1)?))
}
