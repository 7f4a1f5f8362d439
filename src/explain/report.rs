//! The answers of `loopdsl why`: about the whole output, one line, or two lines.

use super::analysis::Analysis;
use super::explanation::Explanation;
use super::line_matching::{LineMatch, LineSelector};
use super::overview::LineReason;
use super::race::{Race, RaceOutcome};
use super::text::{format_count, quote_output};
use crate::predict::Margin;

/// The maximum number of output lines, races and distinct terminations that an overview explains.
const MAX_OVERVIEW_LINE_COUNT: usize = 100;
const MAX_OVERVIEW_RACE_COUNT: usize = 4;
const MAX_TERMINATION_COUNT: usize = 4;
/// The maximum number of lines that the error for an ambiguous argument lists.
const MAX_LISTED_MATCH_COUNT: usize = 8;

/// An answer of `loopdsl why`, with its parts in the order in which they are read.
#[derive(Debug, Default)]
pub(crate) struct Report {
    /// Sentences on how the question was understood.
    pub(crate) notes: Vec<String>,
    /// For the whole output: the lines of the first order.
    pub(crate) lines: Vec<LineReason>,
    /// The number of lines of the first order after `lines`.
    pub(crate) omitted_line_count: usize,
    /// The races that the answer depends on, each with a heading.
    pub(crate) races: Vec<(String, Race)>,
    pub(crate) sections: Vec<Section>,
    /// Sentences on the runs for which the answer holds, or on how to remove its race.
    pub(crate) conclusions: Vec<String>,
}

/// An explanation, and the order whose trace it is read from.
#[derive(Debug)]
pub(crate) struct Section {
    pub(crate) order_index: usize,
    /// Whether the explanation does not hold for every order, so that its order must be named.
    pub(crate) is_order_specific: bool,
    pub(crate) explanation: Explanation,
}

/// Why a question has no answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReportError {
    #[error(
        "the trace ends after {} of output, before that one; a higher `--effort` follows it further",
        format_count(*traced_line_count, "line")
    )]
    LineBeyondTrace { traced_line_count: usize },
    #[error("name two different lines; `{text}#2` is the second with that text")]
    SameLineTwice { text: String },
    #[error("{} is part of {}: {}; give more of the one that you mean", quote_output(text), format_count(matches.len(), "line"), format_matches(matches))]
    AmbiguousLine { text: String, matches: Vec<String> },
    #[error("no order prints {} {}", quote_output(text), format_count(*occurrence_count, "time"))]
    TooFewOccurrences { text: String, occurrence_count: usize },
    #[error("no output line has {}, and no unreached call would print it{}", quote_output(text), format_suggestion(suggestion.as_deref()))]
    UnknownLine { text: String, suggestion: Option<String> },
}

fn format_matches(matches: &[String]) -> String {
    let mut quoted: Vec<String> = matches
        .iter()
        .take(MAX_LISTED_MATCH_COUNT)
        .map(|text| quote_output(text))
        .collect();
    if matches.len() > MAX_LISTED_MATCH_COUNT {
        quoted.push("…".into());
    }
    quoted.join(", ")
}

fn format_suggestion(suggestion: Option<&str>) -> String {
    suggestion
        .map(|line| format!("; did you mean {}?", quote_output(line)))
        .unwrap_or_default()
}

impl Report {
    fn add_section(&mut self, order_index: usize, is_order_specific: bool, explanation: Explanation) {
        self.sections.push(Section {
            order_index,
            is_order_specific,
            explanation,
        });
    }
}

impl Analysis {
    /// Explains the whole output if `arguments` is empty, or else the line or the first two lines that they match.
    pub(crate) fn create_report(&self, arguments: &[&str]) -> Result<Report, ReportError> {
        let mut report = Report::default();
        let mut selectors = Vec::new();
        for argument in arguments.iter().take(2) {
            selectors.extend(self.resolve_argument(argument, &mut report)?);
        }
        match &selectors[..] {
            [] if arguments.is_empty() => self.add_overview(&mut report),
            [] => report.conclusions.extend(self.describe_slack_limit()),
            [selector] => self.add_line(&mut report, selector)?,
            [first, second, ..] if first == second => {
                return Err(ReportError::SameLineTwice {
                    text: arguments[0].into(),
                });
            }
            [first, second, ..] => self.add_line_pair(&mut report, [first, second])?,
        }
        report.conclusions.extend(self.describe_incompleteness());
        Ok(report)
    }

    /// Returns the line that `argument` matches. If no order prints it, adds the reason to `report` and returns `None`.
    fn resolve_argument(&self, argument: &str, report: &mut Report) -> Result<Option<LineSelector>, ReportError> {
        let selector = match self.match_line(argument) {
            LineMatch::Whole(selector) => selector,
            LineMatch::Part(selector) => {
                report.notes.push(format!(
                    "{} is part of the line {}.",
                    quote_output(argument),
                    quote_output(&selector.text)
                ));
                selector
            }
            LineMatch::Ambiguous(matches) => {
                return Err(ReportError::AmbiguousLine {
                    text: argument.into(),
                    matches,
                });
            }
            LineMatch::None => {
                let explanation = self
                    .explain_absent_line(argument)
                    .ok_or_else(|| ReportError::UnknownLine {
                        text: argument.into(),
                        suggestion: self.suggest_line(argument),
                    })?;
                report.add_section(0, false, explanation);
                return Ok(None);
            }
        };
        if self.list_line_indices(&selector).iter().all(Option::is_none) {
            return Err(ReportError::TooFewOccurrences {
                occurrence_count: selector.occurrence_index + 1,
                text: selector.text,
            });
        }
        Ok(Some(selector))
    }

    /// Returns the index of the line of `selector` in each order.
    fn list_line_indices(&self, selector: &LineSelector) -> Vec<Option<usize>> {
        (0..self.prediction.orders.len())
            .map(|order_index| self.find_selected_line(order_index, selector))
            .collect()
    }

    fn add_overview(&self, report: &mut Report) {
        let orders = &self.prediction.orders;
        let explainer = self.explainer(0);
        let line_count = explainer
            .trace
            .printed_lines
            .len()
            .min(orders[0].lines.len())
            .min(MAX_OVERVIEW_LINE_COUNT);
        report.lines = (0..line_count)
            .map(|line_index| explainer.find_line_reason(line_index))
            .collect();
        report.omitted_line_count = orders[0].lines.len() - line_count;
        if orders.len() > 1 {
            report.notes.push(format!(
                "This is the first of {} possible orders, the one with no delays.",
                orders.len()
            ));
        }
        for race in self.races().iter().take(MAX_OVERVIEW_RACE_COUNT) {
            report
                .races
                .push((format!("Race: {}", race.format_title()), race.clone()));
        }
        self.add_shared_variables(report, 0..orders[0].lines.len());

        let get_termination = |order_index: usize| {
            (
                orders[order_index].termination.exit_code(),
                orders[order_index].fatal_message(),
            )
        };
        let mut order_indices = Vec::new();
        for order_index in 0..orders.len() {
            let is_new = order_indices
                .iter()
                .all(|other| get_termination(*other) != get_termination(order_index));
            if is_new && order_indices.len() < MAX_TERMINATION_COUNT {
                order_indices.push(order_index);
            }
        }
        for &order_index in &order_indices {
            report.add_section(
                order_index,
                order_indices.len() > 1,
                self.explain_termination(order_index),
            );
        }
    }

    /// Adds a section for each loop variable whose sharing changes one of the first order's `line_indices`.
    fn add_shared_variables(&self, report: &mut Report, line_indices: std::ops::Range<usize>) {
        let lines = &self.prediction.orders[0].lines;
        for variable in self.find_shared_variables() {
            if let Some(line_index) = line_indices
                .clone()
                .find(|index| variable.output_with_let[*index] != lines[*index])
            {
                report.add_section(0, false, self.explain_shared_variable(&variable, line_index));
            }
        }
    }

    fn add_line(&self, report: &mut Report, selector: &LineSelector) -> Result<(), ReportError> {
        let line_indices = self.list_line_indices(selector);
        let order_index = line_indices
            .iter()
            .position(Option::is_some)
            .expect("some order prints a resolved line");
        let line_index = line_indices[order_index].expect("this order prints the line");
        self.ensure_line_is_traced(order_index, line_index)?;

        let differing_orders = (0..line_indices.len()).filter(|index| line_indices[*index] != Some(line_index));
        let other_order = self.find_nearest_order(order_index, differing_orders);
        if let Some(other_order) = other_order {
            let difference = match line_indices[other_order] {
                Some(other_index) => format!("is line {}", other_index + 1),
                None => "does not print".into(),
            };
            let heading = format!(
                "Race: in order {}, {} {difference}",
                other_order + 1,
                quote_output(&selector.text)
            );
            report.races.push((
                heading,
                self.find_race(order_index.min(other_order), order_index.max(other_order)),
            ));
        }
        if order_index == 0 {
            self.add_shared_variables(report, line_index..line_index + 1);
        }
        report.add_section(
            order_index,
            other_order.is_some(),
            self.explainer(order_index).explain_line(line_index),
        );
        Ok(())
    }

    fn add_line_pair(&self, report: &mut Report, selectors: [&LineSelector; 2]) -> Result<(), ReportError> {
        let [first_indices, second_indices] = selectors.map(|selector| self.list_line_indices(selector));
        let find_outcome = |earlier_indices: &[Option<usize>], later_indices: &[Option<usize>]| {
            (0..earlier_indices.len()).find_map(|order_index| {
                match (earlier_indices[order_index], later_indices[order_index]) {
                    (Some(earlier), Some(later)) if earlier < later => Some(RaceOutcome {
                        order_index,
                        line_indices: Some((earlier, later)),
                    }),
                    _ => None,
                }
            })
        };
        let [first_text, second_text] = selectors.map(|selector| quote_output(&selector.text));
        match (
            find_outcome(&first_indices, &second_indices),
            find_outcome(&second_indices, &first_indices),
        ) {
            (Some(forward), Some(reverse)) => {
                self.add_outcome(report, forward, true)?;
                self.add_outcome(report, reverse, true)?;
                let race = self.find_race_between([forward, reverse]);
                report.conclusions.push(race.advice.clone());
                report.races.push((
                    format!("{first_text} and {second_text} can print in either order"),
                    race,
                ));
            }
            (Some(forward), None) => {
                self.add_outcome(report, forward, false)?;
                report.conclusions.extend(self.describe_certainty(selectors));
            }
            (None, Some(reverse)) => {
                report.notes.push("It is the other way round.".into());
                self.add_outcome(report, reverse, false)?;
                report
                    .conclusions
                    .extend(self.describe_certainty([selectors[1], selectors[0]]));
            }
            (None, None) => {
                report.notes.push("No order that was found prints both.".into());
                self.add_line(report, selectors[0])?;
                self.add_line(report, selectors[1])?;
            }
        }
        Ok(())
    }

    fn add_outcome(
        &self,
        report: &mut Report,
        outcome: RaceOutcome,
        is_order_specific: bool,
    ) -> Result<(), ReportError> {
        let (earlier_index, later_index) = outcome.line_indices.expect("the order prints both lines");
        self.ensure_line_is_traced(outcome.order_index, later_index)?;
        let explanation = self
            .explainer(outcome.order_index)
            .explain_line_pair(earlier_index, later_index);
        report.add_section(outcome.order_index, is_order_specific, explanation);
        Ok(())
    }

    /// Fails if the trace of order `order_index` ends before it prints line `line_index`.
    fn ensure_line_is_traced(&self, order_index: usize, line_index: usize) -> Result<(), ReportError> {
        let traced_line_count = self.trace(order_index).printed_lines.len();
        if line_index >= traced_line_count {
            return Err(ReportError::LineBeyondTrace { traced_line_count });
        }
        Ok(())
    }

    /// Says for which runs the first of `selectors` is not printed after the second, if the prediction is complete.
    fn describe_certainty(&self, selectors: [&LineSelector; 2]) -> Option<String> {
        if !self.prediction.complete {
            return None;
        }
        if let Some(order) = &self.prediction.margin_order
            && let [Some(first_index), Some(second_index)] = selectors.map(|selector| selector.find_line(&order.lines))
            && first_index > second_index
        {
            return Some(format!(
                "They swap if the machine is held up for {0} ms; `--slack {0}` shows that order.",
                order.slip
            ));
        }
        Some(
            self.describe_slack_limit()
                .unwrap_or("No timing can change this.".into()),
        )
    }

    /// Returns a sentence on the slack, if a complete prediction may have more orders beyond it.
    fn describe_slack_limit(&self) -> Option<String> {
        let max_slip_ms = match self.prediction.margin {
            Margin::At(slip_ms) if self.prediction.complete => slip_ms.saturating_sub(1),
            Margin::Unknown if self.prediction.complete => self.program.slack.into(),
            _ => return None,
        };
        Some(format!(
            "This holds at least as long as the machine is held up for no more than {max_slip_ms} ms."
        ))
    }
}
