//! Memoizes guest calls in a trie keyed by call history, so that the real guest runs only for a new history.

use rustc_hash::FxHashMap;

use super::history::{Action, HistoryEdge, HistoryId, HistoryTrie, NodeEnd};
use super::recorder::{Divergence, Recorder, Recording};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::base::{DiagnosticCode, cost};
use crate::event_loop::{Call, Completion, Footprint, Guest, Scheduler, Stream};

/// A replay takes a snapshot after this many steps, unless copying the guest costs more.
const MIN_SNAPSHOT_INTERVAL_STEPS: u64 = 200;

/// Creates a guest at the start of a run.
pub(crate) type GuestFactory<'a> = Box<dyn Fn() -> Box<dyn Guest> + 'a>;

/// A guest that answers from a [`HistoryTrie`] where it can. The search rewinds it by setting `current_history`.
pub(crate) struct MemoizedGuest<'a> {
    /// The history that the next call extends.
    pub current_history: HistoryId,
    pub trie: HistoryTrie,
    create_guest: GuestFactory<'a>,
    /// The real guest that ran last, with its history. The next new call usually extends that history.
    latest_guest: Option<(HistoryId, Box<dyn Guest>)>,
    snapshots: FxHashMap<HistoryId, Box<dyn Guest>>,
    snapshot_bytes: usize,
    step_count: u64,
}

impl<'a> MemoizedGuest<'a> {
    pub(crate) fn new(create_guest: GuestFactory<'a>, trie: HistoryTrie) -> MemoizedGuest<'a> {
        MemoizedGuest {
            current_history: HistoryId::ROOT,
            trie,
            create_guest,
            latest_guest: None,
            snapshots: FxHashMap::default(),
            snapshot_bytes: 0,
            step_count: 0,
        }
    }

    /// Returns a real guest that has been through `history`.
    fn restore_guest(&mut self, history: HistoryId) -> Result<Box<dyn Guest>, Divergence> {
        let latest_guest = self.latest_guest.take();
        let latest_history = latest_guest.as_ref().map(|(latest_history, _)| *latest_history);
        let has_guest = |ancestor| latest_history == Some(ancestor) || self.snapshots.contains_key(&ancestor);
        let (ancestor, path) = self.trie.find_path_from_ancestor(history, has_guest);

        let mut guest = match latest_guest {
            Some((latest_history, guest)) if latest_history == ancestor => guest,
            _ => self.fork_or_create_guest(ancestor),
        };
        self.replay_path(&mut *guest, &path)?;
        Ok(guest)
    }

    /// Returns a copy of the snapshot at `history`, or a new guest if that is the root.
    fn fork_or_create_guest(&mut self, history: HistoryId) -> Box<dyn Guest> {
        if let Some(guest) = self.snapshots.get(&history).and_then(|snapshot| snapshot.fork()) {
            self.step_count += guest.size_in_bytes() as u64 / cost::GUEST_BYTES_COPIED_PER_STEP;
            return guest;
        }
        let guest = (self.create_guest)();
        self.step_count += guest.step_count();
        guest
    }

    /// Takes `guest` through the calls of `path`, with snapshots on the way.
    fn replay_path(&mut self, guest: &mut dyn Guest, path: &[HistoryId]) -> Result<(), Divergence> {
        let initial_step_count = guest.step_count();
        let mut snapshot_step_count = initial_step_count;
        let mut remaining_path = path;
        while let [first_node, later_nodes @ ..] = remaining_path {
            let continues_call = |history: &&HistoryId| self.trie.get_node(**history).edge.continues_call();
            let node_count = 1 + later_nodes.iter().take_while(continues_call).count();
            let (call_nodes, later_calls) = remaining_path.split_at(node_count);
            remaining_path = later_calls;

            let outcome;
            let call = match self.trie.get_node(*first_node).edge {
                HistoryEdge::Call(call) => call,
                HistoryEdge::PoolCompletion(callback, outcome_id) => {
                    outcome = self.trie.get_outcome(outcome_id).clone();
                    Call::File(callback, &outcome)
                }
                HistoryEdge::ClockValue(_) | HistoryEdge::InputOption(_) | HistoryEdge::ErrorReport => continue,
            };
            let mut recorder = Recorder::new(&mut self.trie, call_nodes, None);
            let completion = guest.call(call, &mut recorder);
            let history = recorder.finish_call(&completion, guest.latest_footprint())?;

            let copy_cost = guest.size_in_bytes() as u64 / cost::GUEST_BYTES_COPIED_PER_STEP;
            if guest.step_count() - snapshot_step_count > MIN_SNAPSHOT_INTERVAL_STEPS.max(copy_cost)
                && let Some(snapshot) = guest.fork()
            {
                snapshot_step_count = guest.step_count();
                self.snapshot_bytes += guest.size_in_bytes();
                self.snapshots.insert(history, snapshot);
            }
        }
        self.step_count += guest.step_count() - initial_step_count + cost::HISTORY_NODE_VISIT * path.len() as u64;
        Ok(())
    }

    /// Runs `call` on the real guest. The loop has already received the actions up to `recording.parent`.
    fn record_call(&mut self, call: Call<'_>, recording: Recording<'_>) -> Result<Completion, Divergence> {
        let call_start = self.current_history;
        let mut guest = self.restore_guest(call_start)?;
        let (_, expected_nodes) = self
            .trie
            .find_path_from_ancestor(recording.parent, |history| history == call_start);

        let initial_step_count = guest.step_count();
        let recording = Recording {
            scheduler: &mut *recording.scheduler,
            ..recording
        };
        let mut recorder = Recorder::new(&mut self.trie, &expected_nodes, Some(recording));
        let completion = guest.call(call, &mut recorder);
        self.current_history = recorder.finish_call(&completion, guest.latest_footprint())?;
        self.step_count += guest.step_count() - initial_step_count + cost::HISTORY_NODE_INSERT;
        self.latest_guest = Some((self.current_history, guest));
        Ok(completion)
    }
}

impl Guest for MemoizedGuest<'_> {
    fn call(&mut self, call: Call<'_>, scheduler: &mut dyn Scheduler) -> Completion {
        let mut parent = self.current_history;
        let mut edge = self.trie.create_edge(call);
        while let Some(history) = self.trie.find_child(parent, edge) {
            let node = self.trie.get_node(history);
            for action in self.trie.get_actions(node) {
                action.send_to(scheduler);
            }
            self.step_count += cost::HISTORY_NODE_VISIT + cost::ACTION_REPLAY * node.action_range.len() as u64;
            match &node.end {
                NodeEnd::Completed(completion) => {
                    self.current_history = history;
                    return completion.clone();
                }
                NodeEnd::Query(query) => {
                    parent = history;
                    edge = query.send_to(scheduler);
                }
            }
        }
        match self.record_call(
            call,
            Recording {
                scheduler,
                parent,
                edge,
            },
        ) {
            Ok(completion) => completion,
            Err(Divergence) => Completion::Aborted(Box::new(create_divergence_error())),
        }
    }

    fn report_error(&mut self, text: &str, span: Span, _: &mut dyn Scheduler) {
        let parent = self.current_history;
        self.current_history = self
            .trie
            .find_child(parent, HistoryEdge::ErrorReport)
            .unwrap_or_else(|| {
                self.trie.push_action(Action::Print(Stream::Stderr, text.into(), span));
                self.trie.insert_node(
                    parent,
                    HistoryEdge::ErrorReport,
                    NodeEnd::Completed(Completion::Returned),
                    Footprint::Shared,
                )
            });
    }

    fn step_count(&self) -> u64 {
        self.step_count
    }

    fn size_in_bytes(&self) -> usize {
        self.trie.size_in_bytes() + self.snapshot_bytes
    }
}

fn create_divergence_error() -> Diagnostic {
    let message = "the program behaved differently in two runs of the same schedule";
    Diagnostic::error(DiagnosticCode::ReplayDiverged, Span::NONE, message)
        .with_help("It depends on something that loopdsl does not control, so its orders cannot be listed.")
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::event_loop::{CallbackId, GuestEvent, InputChoice, Origin, Request};

    /// Accepts every action.
    struct NullScheduler;

    impl Scheduler for NullScheduler {
        fn queue_tick(&mut self, _: CallbackId, _: Origin) {}
        fn queue_microtask(&mut self, _: CallbackId, _: Origin) {}
        fn send_request(&mut self, _: Request) {}
        fn print(&mut self, _: Stream, _: &str, _: Span) {}
        fn read_clock(&mut self) -> u64 {
            7
        }
        fn peek_clock(&mut self) -> u64 {
            7
        }
        fn choose_input(&mut self, _: InputChoice) -> usize {
            1
        }
        fn is_traced(&self) -> bool {
            false
        }
        fn record_event(&mut self, _: GuestEvent) {}
    }

    /// The script of a test guest. It receives the number of guests that were created before this one.
    type Script = fn(u32, &mut dyn Scheduler) -> Completion;

    struct ScriptedGuest {
        instance_index: u32,
        script: Script,
    }

    impl Guest for ScriptedGuest {
        fn call(&mut self, call: Call<'_>, scheduler: &mut dyn Scheduler) -> Completion {
            match call {
                Call::Script => (self.script)(self.instance_index, scheduler),
                _ => Completion::Returned,
            }
        }

        fn step_count(&self) -> u64 {
            0
        }
    }

    /// Runs `script` followed by one callback, then by another, which replays it. Returns whether that diverged.
    fn detects_divergence(script: Script) -> bool {
        let instance_count = Cell::new(0);
        let create_guest = || -> Box<dyn Guest> {
            Box::new(ScriptedGuest {
                instance_index: instance_count.replace(instance_count.get() + 1),
                script,
            })
        };
        let mut guest = MemoizedGuest::new(Box::new(create_guest), HistoryTrie::default());
        guest.call(Call::Script, &mut NullScheduler);
        let history_after_script = guest.current_history;
        guest.call(Call::Callback(CallbackId(1)), &mut NullScheduler);
        guest.current_history = history_after_script;
        let completion = guest.call(Call::Callback(CallbackId(2)), &mut NullScheduler);

        assert_eq!(instance_count.get(), 2);
        matches!(completion, Completion::Aborted(error) if error.code == DiagnosticCode::ReplayDiverged)
    }

    #[test]
    fn deterministic_guest_replays_with_its_clock_values() {
        assert!(!detects_divergence(|_, scheduler| {
            let text = format!("{} {}", scheduler.read_clock(), scheduler.peek_clock());
            scheduler.print(Stream::Stdout, &text, Span::NONE);
            Completion::Returned
        }));
    }

    #[test]
    fn replay_detects_another_request() {
        assert!(detects_divergence(|instance_index, scheduler| {
            scheduler.send_request(Request::Busy(instance_index));
            Completion::Returned
        }));
    }

    #[test]
    fn replay_detects_a_missing_request() {
        assert!(detects_divergence(|instance_index, scheduler| {
            if instance_index == 0 {
                scheduler.send_request(Request::Busy(1));
            }
            Completion::Returned
        }));
    }

    #[test]
    fn replay_detects_an_extra_clock_read() {
        assert!(detects_divergence(|instance_index, scheduler| {
            if instance_index > 0 {
                scheduler.read_clock();
            }
            Completion::Returned
        }));
    }

    #[test]
    fn replay_detects_another_completion() {
        assert!(detects_divergence(|instance_index, _| match instance_index {
            0 => Completion::Returned,
            _ => Completion::Exited(Span::NONE),
        }));
    }
}
