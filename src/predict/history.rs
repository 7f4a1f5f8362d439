//! The trie of every history of guest calls that the search has tried, with what the guest did in each call.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::source::Span;
use crate::event_loop::{Call, CallbackId, Completion, Footprint, InputChoice, Origin, Request, Scheduler, Stream};
use crate::trace::{OutputBuffer, OutputLine};
use crate::vfs::FileOutcome;

/// Identifies a sequence of calls to the guest, together with the clock values and inputs that it read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HistoryId(pub u32);

impl HistoryId {
    /// The empty history.
    pub(crate) const ROOT: HistoryId = HistoryId(0);
}

/// Identifies the outcome of a pool job within one trie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct OutcomeId(u32);

/// The input that a history adds to its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HistoryEdge {
    /// Any call except [`Call::File`].
    Call(Call<'static>),
    /// A [`Call::File`].
    PoolCompletion(CallbackId, OutcomeId),
    /// The value that the running call got from the clock.
    ClockValue(u64),
    /// The option that the running call got for an input.
    InputOption(u8),
    /// An error message of the runtime, in which the guest has no part.
    ErrorReport,
}

impl HistoryEdge {
    /// Returns whether the edge is the answer to a query of the running call, rather than a new call.
    pub(crate) fn continues_call(self) -> bool {
        matches!(self, HistoryEdge::ClockValue(_) | HistoryEdge::InputOption(_))
    }
}

/// A question of a guest whose answer can change what it does next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Query {
    Clock,
    Input(InputChoice),
}

impl Query {
    /// Sends the query to `scheduler`, and returns the edge of its answer.
    pub(crate) fn send_to(self, scheduler: &mut dyn Scheduler) -> HistoryEdge {
        match self {
            Query::Clock => HistoryEdge::ClockValue(scheduler.read_clock()),
            Query::Input(choice) => HistoryEdge::InputOption(scheduler.choose_input(choice) as u8),
        }
    }
}

/// How a node ends.
#[derive(Debug, PartialEq)]
pub(crate) enum NodeEnd {
    Completed(Completion),
    /// The call continues in the child of the answer.
    Query(Query),
}

/// One thing that a guest did during a call.
#[derive(Debug, PartialEq)]
pub(crate) enum Action {
    QueueTick(CallbackId, Origin),
    QueueMicrotask(CallbackId, Origin),
    Request(Request),
    Print(Stream, Arc<str>, Span),
    /// The guest peeked at the clock and got this value.
    PeekClock(u64),
}

impl Action {
    /// Repeats the action on `scheduler`.
    pub(crate) fn send_to(&self, scheduler: &mut dyn Scheduler) {
        match self {
            Action::QueueTick(callback, origin) => scheduler.queue_tick(*callback, *origin),
            Action::QueueMicrotask(callback, origin) => scheduler.queue_microtask(*callback, *origin),
            Action::Request(request) => scheduler.send_request(request.clone()),
            Action::Print(stream, text, span) => scheduler.print(*stream, text, *span),
            Action::PeekClock(_) => {
                scheduler.peek_clock();
            }
        }
    }

    /// Returns the new callback that the action schedules, if it schedules one.
    pub(crate) fn scheduled_callback(&self) -> Option<CallbackId> {
        match self {
            Action::QueueTick(callback, _) | Action::QueueMicrotask(callback, _) => Some(*callback),
            Action::Request(request) => request.scheduled_callback(),
            Action::Print(..) | Action::PeekClock(_) => None,
        }
    }
}

/// One call to the guest, or the part of one between two queries.
pub(crate) struct HistoryNode {
    pub parent: HistoryId,
    pub edge: HistoryEdge,
    /// Indices of the trie's actions.
    pub action_range: Range<u32>,
    pub end: NodeEnd,
    pub footprint: Footprint,
}

/// Distinguishes outcomes without hashing a file's contents. `Files` returns one allocation for each file.
#[derive(PartialEq, Eq, Hash)]
enum OutcomeKey {
    BytesAddress(usize),
    Other(FileOutcome),
}

/// A trie keyed by [`HistoryEdge`].
#[derive(Default)]
pub(crate) struct HistoryTrie {
    /// The node of history `n` is at index `n − 1`.
    nodes: Vec<HistoryNode>,
    actions: Vec<Action>,
    children: FxHashMap<(HistoryId, HistoryEdge), HistoryId>,
    outcomes: Vec<FileOutcome>,
    outcome_ids: FxHashMap<OutcomeKey, OutcomeId>,
    printed_bytes: usize,
}

impl std::fmt::Debug for HistoryTrie {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} histories", self.nodes.len())
    }
}

impl HistoryTrie {
    /// Returns the approximate size of the trie in memory.
    pub(crate) fn size_in_bytes(&self) -> usize {
        self.nodes.len() * 2 * size_of::<HistoryNode>() + self.actions.len() * size_of::<Action>() + self.printed_bytes
    }

    /// Returns the last node of `history`, which must not be the root.
    pub(crate) fn get_node(&self, history: HistoryId) -> &HistoryNode {
        &self.nodes[history.0 as usize - 1]
    }

    pub(crate) fn get_actions(&self, node: &HistoryNode) -> &[Action] {
        &self.actions[node.action_range.start as usize..node.action_range.end as usize]
    }

    pub(crate) fn find_child(&self, parent: HistoryId, edge: HistoryEdge) -> Option<HistoryId> {
        self.children.get(&(parent, edge)).copied()
    }

    /// Appends `action` to the node that the next call of [`Self::insert_node`] creates.
    pub(crate) fn push_action(&mut self, action: Action) {
        if let Action::Print(_, text, _) = &action {
            self.printed_bytes += text.len();
        }
        self.actions.push(action);
    }

    /// Adds a child of `parent` that has the actions pushed since the previous insertion.
    pub(crate) fn insert_node(
        &mut self,
        parent: HistoryId,
        edge: HistoryEdge,
        end: NodeEnd,
        footprint: Footprint,
    ) -> HistoryId {
        let first_action_index = self.nodes.last().map_or(0, |node| node.action_range.end);
        let action_range = first_action_index..self.actions.len() as u32;
        self.nodes.push(HistoryNode {
            parent,
            edge,
            action_range,
            end,
            footprint,
        });
        let history = HistoryId(self.nodes.len() as u32);
        self.children.insert((parent, edge), history);
        history
    }

    /// Returns the edge for `call`.
    pub(crate) fn create_edge(&mut self, call: Call<'_>) -> HistoryEdge {
        HistoryEdge::Call(match call {
            Call::File(callback, outcome) => {
                return HistoryEdge::PoolCompletion(callback, self.intern_outcome(outcome));
            }
            Call::Script => Call::Script,
            Call::Callback(callback) => Call::Callback(callback),
            Call::Uncaught => Call::Uncaught,
            Call::Unhandled(promise) => Call::Unhandled(promise),
            Call::HandledLate(promise) => Call::HandledLate(promise),
            Call::BeforeExit(code) => Call::BeforeExit(code),
            Call::Exit(code) => Call::Exit(code),
        })
    }

    fn intern_outcome(&mut self, outcome: &FileOutcome) -> OutcomeId {
        let key = match outcome {
            FileOutcome::Bytes(bytes) => OutcomeKey::BytesAddress(bytes.as_ptr().addr()),
            other => OutcomeKey::Other(other.clone()),
        };
        *self.outcome_ids.entry(key).or_insert_with(|| {
            self.outcomes.push(outcome.clone());
            OutcomeId(self.outcomes.len() as u32 - 1)
        })
    }

    pub(crate) fn get_outcome(&self, outcome_id: OutcomeId) -> &FileOutcome {
        &self.outcomes[outcome_id.0 as usize]
    }

    /// Returns the nearest ancestor of `history` that satisfies `is_start`, or else the root, and the histories from
    /// that ancestor (exclusive) to `history` (inclusive).
    pub(crate) fn find_path_from_ancestor(
        &self,
        history: HistoryId,
        is_start: impl Fn(HistoryId) -> bool,
    ) -> (HistoryId, Vec<HistoryId>) {
        let mut path = Vec::new();
        let mut ancestor = history;
        while ancestor != HistoryId::ROOT && !is_start(ancestor) {
            path.push(ancestor);
            ancestor = self.get_node(ancestor).parent;
        }
        path.reverse();
        (ancestor, path)
    }

    /// Returns the nodes of `history`, from first to last.
    pub(crate) fn list_nodes(&self, history: HistoryId) -> Vec<&HistoryNode> {
        let (_, path) = self.find_path_from_ancestor(history, |_| false);
        path.into_iter().map(|prefix| self.get_node(prefix)).collect()
    }

    /// Returns the lines that `nodes` print.
    pub(crate) fn collect_output(&self, nodes: &[&HistoryNode]) -> Vec<OutputLine> {
        let mut output = OutputBuffer::default();
        for action in nodes.iter().flat_map(|node| self.get_actions(node)) {
            if let Action::Print(stream, text, span) = action {
                output.push(*stream, text, *span);
            }
        }
        output.into_lines()
    }
}
