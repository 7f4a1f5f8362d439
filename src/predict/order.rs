//! One possible output, and the equivalence by which two runs count as the same order.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::callback_ids::StableIdTracker;
use super::history::{Action, HistoryEdge, HistoryNode, HistoryTrie};
use super::replay_path::ReplayPath;
use crate::event_loop::{Stream, Termination};
use crate::host::Schedule;
use crate::program::Program;
use crate::trace::OutputLine;

/// The number of lines that are kept of a run that exceeds its step limit.
const MAX_TRUNCATED_LINE_COUNT: usize = 1000;
/// The number of lines that distinguish two runs which exceed their step limit.
const COMPARED_TRUNCATED_LINE_COUNT: usize = 20;

/// One output that a program can print, with the way in which the run ends.
///
/// Two orders are equal if a user cannot tell them apart, whatever their slip.
#[derive(Clone, Debug)]
pub struct Order {
    /// The lines of both streams, in the order in which they were written.
    pub lines: Vec<OutputLine>,
    /// How the run ends.
    pub termination: Termination,
    /// The minimum slip that produces the order, in milliseconds. If the search was cut short, it is an upper bound.
    pub slip: u64,
    pub(super) schedule_source: ScheduleSource,
}

/// How to obtain a schedule that produces an order.
#[derive(Clone, Debug)]
pub(super) enum ScheduleSource {
    Baseline,
    Searched(ReplayPath),
    Sampled(Box<Schedule>),
}

impl Order {
    pub(super) fn new(mut lines: Vec<OutputLine>, termination: Termination, slip: u64) -> Order {
        if matches!(termination, Termination::StepLimitExceeded(_)) {
            lines.truncate(MAX_TRUNCATED_LINE_COUNT);
        }
        lines.shrink_to_fit();
        Order {
            lines,
            termination,
            slip,
            schedule_source: ScheduleSource::Baseline,
        }
    }

    /// Iterates over the text of the lines that were written to `stream`.
    pub fn stream_lines(&self, stream: Stream) -> impl Iterator<Item = &str> {
        self.lines
            .iter()
            .filter(move |line| line.stream == stream)
            .map(|line| &*line.text)
    }

    /// Returns the text of the lines that were written to standard output.
    pub fn stdout(&self) -> Vec<&str> {
        self.stream_lines(Stream::Stdout).collect()
    }

    /// Returns the text of the error that ended the run, if one did.
    pub fn fatal_message(&self) -> Option<&str> {
        match &self.termination {
            Termination::Crashed { error, .. } => Some(&error.thrown.text),
            _ => None,
        }
    }

    /// Returns whether the run crashes, exits with a code other than 0, or leaves a top-level `await` unsettled.
    pub fn is_failure(&self) -> bool {
        match self.termination {
            Termination::Crashed { .. } | Termination::Finished { is_unsettled: true, .. } => true,
            _ => self.termination.exit_code().is_some_and(|exit_code| exit_code != 0),
        }
    }

    /// Returns whether the step limit ended the run, so that `lines` is only the beginning of its output.
    pub fn exceeds_step_limit(&self) -> bool {
        matches!(self.termination, Termination::StepLimitExceeded(_))
    }

    /// Returns a schedule under which `program`, which this order was predicted for, prints it with the minimum slip.
    pub fn solve_schedule(&self, program: &Program) -> Schedule {
        match &self.schedule_source {
            ScheduleSource::Baseline => Schedule::calm(),
            ScheduleSource::Searched(replay_path) => replay_path.solve_schedule(program),
            ScheduleSource::Sampled(schedule) => (**schedule).clone(),
        }
    }

    fn compared_lines(&self) -> impl Iterator<Item = (Stream, &str)> {
        let line_count = if self.exceeds_step_limit() {
            COMPARED_TRUNCATED_LINE_COUNT
        } else {
            usize::MAX
        };
        self.lines
            .iter()
            .take(line_count)
            .map(|line| (line.stream, &*line.text))
    }

    fn compared_termination(&self) -> (Option<i32>, Option<&str>) {
        (self.termination.exit_code(), self.fatal_message())
    }
}

impl PartialEq for Order {
    fn eq(&self, other: &Order) -> bool {
        self.compared_termination() == other.compared_termination() && self.compared_lines().eq(other.compared_lines())
    }
}

impl Eq for Order {}

impl Hash for Order {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for line in self.compared_lines() {
            line.hash(hasher);
        }
        self.compared_termination().hash(hasher);
    }
}

/// Returns a digest that two runs share if they differ only in printed clock values.
///
/// That is the case if the same calls print from the same callbacks in the same sequence, and their texts are equal
/// apart from the numbers printed after the first clock read.
pub(super) fn compute_output_digest(trie: &HistoryTrie, nodes: &[&HistoryNode], exit_code: Option<i32>) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mut stable_ids = StableIdTracker::default();
    let mut has_read_clock = false;
    for node in nodes {
        stable_ids.visit_edge(node.edge);
        has_read_clock |= matches!(node.edge, HistoryEdge::ClockValue(_));
        for action in trie.get_actions(node) {
            stable_ids.visit_action(action);
            has_read_clock |= matches!(action, Action::PeekClock(_));
            let Action::Print(stream, text, span) = action else {
                continue;
            };
            (stream, span, stable_ids.running_id()).hash(&mut hasher);
            let is_ignored = |character: char| has_read_clock && (character.is_ascii_digit() || character == '.');
            for fragment in text.split(is_ignored).filter(|fragment| !fragment.is_empty()) {
                fragment.hash(&mut hasher);
            }
        }
    }
    exit_code.hash(&mut hasher);
    hasher.finish()
}
