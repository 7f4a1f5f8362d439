//! The diagram of a runtime's event loop: a node for each phase, and the queues in which callbacks wait.

use serde::Serialize;

use crate::runtime::{Phase, Profile, Queue};

/// A colour on a light background, and on a dark one.
type ColourPair = [&'static str; 2];

const GREY: ColourPair = ["#556070", "#a3adbd"];
const MAGENTA: ColourPair = ["#a3219a", "#f08fe6"];
const CYAN: ColourPair = ["#096c7d", "#4fd0e3"];
const AMBER: ColourPair = ["#935400", "#f5b94e"];
const VIOLET: ColourPair = ["#6a3fd1", "#b9a0ff"];
const BLUE: ColourPair = ["#1d56c9", "#7fb0ff"];
const GREEN: ColourPair = ["#15703a", "#5fd38a"];
const RED: ColourPair = ["#b8283f", "#ff93a3"];

const NODE_PHASES: &[Phase] = &[
    Phase::Script,
    Phase::Timers,
    Phase::Pending,
    Phase::Prepare,
    Phase::Poll,
    Phase::Check,
    Phase::Close,
    Phase::BeforeExit,
    Phase::Exit,
];
const NODE_QUEUES: &[Queue] = &[
    Queue::Script,
    Queue::Ticks,
    Queue::Microtasks,
    Queue::Timers,
    Queue::Pending,
    Queue::Pool,
    Queue::Immediates,
    Queue::Closing,
    Queue::Listeners,
];
const BROWSER_QUEUES: &[Queue] = &[
    Queue::Script,
    Queue::Microtasks,
    Queue::Timers,
    Queue::Messages,
    Queue::Frames,
    Queue::PageTasks,
    Queue::Continuations,
    Queue::Listeners,
];

/// The state of the loop that a [`PhaseNode`] represents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeKind {
    Phase(Phase),
    /// The browser's microtask checkpoint. Node drains its microtasks within each phase.
    MicrotaskCheckpoint,
    Paint,
    Idle,
}

/// One node of the diagram.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PhaseNode {
    #[serde(skip)]
    pub(super) kind: NodeKind,
    pub(super) name: &'static str,
    /// Whether it is part of each iteration, and so is drawn on the ring.
    pub(super) is_on_ring: bool,
}

/// How one queue is drawn.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct QueueView {
    /// `None` for the callbacks that wait for a promise, and so are in no queue.
    #[serde(skip)]
    pub(super) queue: Option<Queue>,
    pub(super) name: &'static str,
    /// Says when the loop runs its callbacks.
    pub(super) caption: &'static str,
    /// Its colour on a light background, and on a dark one.
    pub(super) colours: ColourPair,
    /// Whether it is drained after every callback.
    pub(super) is_drained: bool,
    /// Whether it is drawn for a run that never uses it.
    pub(super) is_always_visible: bool,
    /// Whether each delay has a list of its own.
    pub(super) has_timer_lists: bool,
}

/// The nodes and the queues of one runtime, in display order. The first of each belongs to the script.
#[derive(Debug)]
pub(super) struct LoopDiagram {
    pub(super) nodes: Vec<PhaseNode>,
    pub(super) queues: Vec<QueueView>,
    is_browser: bool,
}

impl LoopDiagram {
    pub(super) fn new(profile: &Profile) -> LoopDiagram {
        let is_browser = profile.is_browser();
        let (nodes, runtime_queues) = if is_browser {
            (create_browser_nodes(), BROWSER_QUEUES)
        } else {
            (
                NODE_PHASES.iter().copied().map(PhaseNode::from_phase).collect(),
                NODE_QUEUES,
            )
        };
        let mut queues: Vec<_> = runtime_queues
            .iter()
            .map(|queue| QueueView::new(Some(*queue), is_browser))
            .collect();
        queues.push(QueueView::new(None, is_browser));
        LoopDiagram {
            nodes,
            queues,
            is_browser,
        }
    }

    /// Returns the index of the node of `kind`, or that of the script if this runtime draws no such node.
    pub(super) fn find_node(&self, kind: NodeKind) -> usize {
        self.nodes.iter().position(|node| node.kind == kind).unwrap_or(0)
    }

    /// Returns the index of the node that is active in `phase`, while a callback from `running_queue` or none runs.
    pub(super) fn find_active_node(&self, phase: Phase, running_queue: Option<Queue>) -> usize {
        if self.is_browser && running_queue == Some(Queue::Microtasks) {
            return self.find_node(NodeKind::MicrotaskCheckpoint);
        }
        self.find_node(NodeKind::Phase(phase))
    }

    /// Returns the index of the view of `queue`, or that of the script if this runtime draws no such queue.
    pub(super) fn find_queue(&self, queue: Option<Queue>) -> usize {
        self.queues.iter().position(|view| view.queue == queue).unwrap_or(0)
    }
}

impl PhaseNode {
    fn from_phase(phase: Phase) -> PhaseNode {
        let is_on_ring = !matches!(phase, Phase::Script | Phase::BeforeExit | Phase::Exit);
        PhaseNode {
            kind: NodeKind::Phase(phase),
            name: phase.name(),
            is_on_ring,
        }
    }
}

fn create_browser_nodes() -> Vec<PhaseNode> {
    let create_ring_node = |kind, name| PhaseNode {
        kind,
        name,
        is_on_ring: true,
    };
    vec![
        PhaseNode::from_phase(Phase::Script),
        PhaseNode::from_phase(Phase::Task),
        create_ring_node(NodeKind::MicrotaskCheckpoint, "microtasks"),
        create_ring_node(NodeKind::Phase(Phase::Render), "frames"),
        create_ring_node(NodeKind::Paint, "render"),
        PhaseNode {
            kind: NodeKind::Idle,
            name: "idle",
            is_on_ring: false,
        },
    ]
}

impl QueueView {
    fn new(queue: Option<Queue>, is_browser: bool) -> QueueView {
        let create_view = |name, caption, colours| QueueView {
            queue,
            name,
            caption,
            colours,
            is_drained: matches!(queue, Some(Queue::Ticks | Queue::Microtasks)),
            is_always_visible: !matches!(
                queue,
                None | Some(Queue::Script | Queue::Listeners | Queue::PageTasks | Queue::Continuations)
            ),
            has_timer_lists: queue == Some(Queue::Timers) && !is_browser,
        };
        match queue {
            Some(Queue::Script) => create_view("script", "first", GREY),
            Some(Queue::Ticks) => create_view("nextTick", "after each callback", MAGENTA),
            Some(Queue::Microtasks) if is_browser => create_view("microtasks", "after each callback", CYAN),
            Some(Queue::Microtasks) => create_view("microtasks", "after the ticks", CYAN),
            Some(Queue::Timers) if is_browser => create_view("timers", "a task each", AMBER),
            Some(Queue::Timers) => create_view("timers", "timers phase", AMBER),
            Some(Queue::Pending) => create_view("pending", "pending phase", VIOLET),
            Some(Queue::Pool) => create_view("thread pool", "poll phase", BLUE),
            Some(Queue::Immediates) => create_view("immediates", "check phase", GREEN),
            Some(Queue::Closing) => create_view("close", "close phase", RED),
            Some(Queue::Messages) => create_view("messages", "a task each", GREEN),
            Some(Queue::Frames) => create_view("frames", "before a render", BLUE),
            Some(Queue::PageTasks) => create_view("page", "a task each", VIOLET),
            Some(Queue::Continuations) => create_view("same task", "after the microtasks", RED),
            Some(Queue::Listeners) => create_view("listeners", "on their event", GREY),
            None => create_view("promises", "in no queue yet", GREY),
        }
    }
}
