//! The scheduler that a real guest sees during the search.
//!
//! It first replays the part of a call that the trie already has, and checks that the guest repeats it exactly. It then
//! records the rest, and forwards that to the loop.

use super::history::{Action, HistoryEdge, HistoryId, HistoryTrie, NodeEnd, Query};
use crate::base::source::Span;
use crate::event_loop::{
    CallbackId, Completion, Footprint, GuestEvent, InputChoice, Origin, Request, Scheduler, Stream,
};

/// The error for a guest that did not repeat its recorded behaviour.
#[derive(Debug)]
pub(crate) struct Divergence;

/// The new node that is being recorded.
pub(crate) struct Recording<'a> {
    pub scheduler: &'a mut dyn Scheduler,
    pub parent: HistoryId,
    pub edge: HistoryEdge,
}

/// Replays and records one call to a guest.
pub(crate) struct Recorder<'a> {
    trie: &'a mut HistoryTrie,
    /// The nodes of this call that the guest has yet to repeat. The first is in progress.
    expected_nodes: &'a [HistoryId],
    /// The number of actions of the first expected node that the guest has repeated.
    repeated_action_count: usize,
    /// `None` if the whole call is replayed.
    recording: Option<Recording<'a>>,
    has_diverged: bool,
}

impl<'a> Recorder<'a> {
    /// Creates a recorder that expects `expected_nodes`, and then continues with `recording` if there is one.
    pub(crate) fn new(
        trie: &'a mut HistoryTrie,
        expected_nodes: &'a [HistoryId],
        recording: Option<Recording<'a>>,
    ) -> Self {
        Recorder {
            trie,
            expected_nodes,
            repeated_action_count: 0,
            recording,
            has_diverged: false,
        }
    }

    /// Ends the call with `completion`, and returns the history after it.
    pub(crate) fn finish_call(self, completion: &Completion, footprint: Footprint) -> Result<HistoryId, Divergence> {
        let end = NodeEnd::Completed(completion.clone());
        if self.has_diverged {
            return Err(Divergence);
        }
        match (self.expected_nodes, &self.recording) {
            ([], Some(recording)) => Ok(self.trie.insert_node(recording.parent, recording.edge, end, footprint)),
            ([history], None) if self.is_at_expected_end(&end) => Ok(*history),
            _ => Err(Divergence),
        }
    }

    /// Returns whether the guest has repeated the whole expected node, and that node has `end`.
    fn is_at_expected_end(&self, end: &NodeEnd) -> bool {
        let expected_node = self.expected_nodes.first().map(|history| self.trie.get_node(*history));
        self.find_expected_action().is_none() && expected_node.is_some_and(|node| node.end == *end)
    }

    fn find_expected_action(&self) -> Option<&Action> {
        let node = self.trie.get_node(*self.expected_nodes.first()?);
        self.trie.get_actions(node).get(self.repeated_action_count)
    }

    /// Returns the recording, if the replay is over and has matched.
    fn get_active_recording(&mut self) -> Option<&mut Recording<'a>> {
        if self.expected_nodes.is_empty() && !self.has_diverged {
            self.recording.as_mut()
        } else {
            None
        }
    }

    fn handle_action(&mut self, action: Action) {
        if let Some(recording) = self.get_active_recording() {
            action.send_to(recording.scheduler);
            self.trie.push_action(action);
        } else {
            self.has_diverged |= self.find_expected_action() != Some(&action);
            self.repeated_action_count += 1;
        }
    }

    /// Ends the current node with `query`, and returns the edge of the answer. Returns `None` after a divergence.
    fn answer_query(&mut self, query: Query) -> Option<HistoryEdge> {
        let end = NodeEnd::Query(query);
        if self.get_active_recording().is_some()
            && let Some(recording) = &mut self.recording
        {
            recording.parent = self
                .trie
                .insert_node(recording.parent, recording.edge, end, Footprint::Shared);
            recording.edge = query.send_to(recording.scheduler);
            return Some(recording.edge);
        }
        if !self.is_at_expected_end(&end) {
            self.has_diverged = true;
            return None;
        }
        self.expected_nodes = &self.expected_nodes[1..];
        self.repeated_action_count = 0;
        match self.expected_nodes.first() {
            Some(history) => Some(self.trie.get_node(*history).edge),
            None => Some(self.recording.as_ref()?.edge),
        }
    }
}

impl Scheduler for Recorder<'_> {
    fn queue_tick(&mut self, callback: CallbackId, origin: Origin) {
        self.handle_action(Action::QueueTick(callback, origin));
    }

    fn queue_microtask(&mut self, callback: CallbackId, origin: Origin) {
        self.handle_action(Action::QueueMicrotask(callback, origin));
    }

    fn send_request(&mut self, request: Request) {
        self.handle_action(Action::Request(request));
    }

    fn print(&mut self, stream: Stream, text: &str, span: Span) {
        self.handle_action(Action::Print(stream, text.into(), span));
    }

    // After a divergence the call's result is discarded, so any answer will do.

    fn read_clock(&mut self) -> u64 {
        match self.answer_query(Query::Clock) {
            Some(HistoryEdge::ClockValue(value)) => value,
            _ => 0,
        }
    }

    fn choose_input(&mut self, choice: InputChoice) -> usize {
        match self.answer_query(Query::Input(choice)) {
            Some(HistoryEdge::InputOption(option)) => option.into(),
            _ => 0,
        }
    }

    fn peek_clock(&mut self) -> u64 {
        let value = match self.get_active_recording() {
            Some(recording) => recording.scheduler.peek_clock(),
            None => match self.find_expected_action() {
                Some(Action::PeekClock(value)) => *value,
                // The comparison below reports the divergence.
                _ => 0,
            },
        };
        self.handle_action(Action::PeekClock(value));
        value
    }

    fn is_traced(&self) -> bool {
        false
    }

    fn record_event(&mut self, _: GuestEvent) {}
}
