//! The statement kinds of generated puzzles, and the kinds that each topic and level uses.

use crate::quiz::Topic;
use crate::runtime::{Availability, Primitive};

/// A production of the generator: a statement, or a few that belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StatementKind {
    Log,
    /// A synchronous function, and a call to it.
    SyncCall,
    /// One callback. If it is a timeout, its delay is 0.
    Callback(Primitive),
    /// A timeout whose delay is too long to race.
    LongTimeout,
    /// A `new promise` with an executor, and a `then`.
    PromiseExecutor,
    PromiseChain,
    /// A promise chain whose first callback returns a promise.
    PromiseAdoption,
    /// A promise chain that rejects, and has a `catch`.
    CaughtRejection,
    /// An async function, and a call to it.
    AsyncCall,
    /// An async block that catches an awaited rejection.
    TryAwait,
    /// A callback that schedules both a timeout and an immediate.
    TimeoutAndImmediate,
    /// An `exit` or `beforeExit` listener.
    ExitListener,
    TopLevelAwait,
}

use StatementKind::*;

pub(super) const TIMEOUT: StatementKind = Callback(Primitive::Timeout);
pub(super) const IMMEDIATE: StatementKind = Callback(Primitive::Immediate);
const PROMISE: StatementKind = Callback(Primitive::Promise);
const MICROTASK: StatementKind = Callback(Primitive::Microtask);
const TICK: StatementKind = Callback(Primitive::Tick);
const PENDING: StatementKind = Callback(Primitive::Pending);
const CLOSE: StatementKind = Callback(Primitive::Close);
const READ_FILE: StatementKind = Callback(Primitive::ReadFile);
const POST_MESSAGE: StatementKind = Callback(Primitive::PostMessage);
const FRAME: StatementKind = Callback(Primitive::Frame);
const MUTATION: StatementKind = Callback(Primitive::Mutation);

/// The kinds that every topic may use, each paired with its minimum level.
const COMMON_KINDS: &[(u8, StatementKind)] = &[
    (1, Log),
    (1, TIMEOUT),
    (1, PROMISE),
    (1, MICROTASK),
    (2, TICK),
    (2, PromiseExecutor),
    (3, PromiseChain),
    (3, AsyncCall),
    (3, IMMEDIATE),
    (4, TICK),
    (4, PromiseAdoption),
    (5, CaughtRejection),
    (5, TimeoutAndImmediate),
];

/// Returns the topics that teach the entries of [`COMMON_KINDS`] whose minimum level is `level`.
pub(in crate::quiz) fn get_prerequisite_topics(level: u8) -> &'static [Topic] {
    match level {
        2 => &[Topic::Promises, Topic::Ticks],
        3 => &[Topic::Await, Topic::Chains, Topic::Phases],
        5 => &[Topic::Errors],
        _ => &[],
    }
}

/// Returns the directive line that the puzzles of `topic` start with, or an empty string.
pub(super) fn get_directive(topic: Topic) -> &'static str {
    match topic {
        Topic::Modules => "// @module\n",
        Topic::Versions => "// @runtime node10\n",
        Topic::Browser => "// @runtime browser\n",
        _ => "",
    }
}

/// Returns groups of alternatives. Every puzzle of `topic` has one statement from each group.
pub(super) fn get_required_kinds(topic: Topic) -> &'static [&'static [StatementKind]] {
    match topic {
        Topic::Stack => &[&[SyncCall], &[TIMEOUT]],
        Topic::Timers => &[&[TIMEOUT], &[TIMEOUT]],
        Topic::Promises => &[&[PromiseExecutor]],
        Topic::Ticks => &[&[TICK], &[PROMISE, MICROTASK]],
        Topic::Await => &[&[AsyncCall], &[Log]],
        Topic::Chains => &[&[PromiseChain, PromiseAdoption], &[PromiseChain, PROMISE]],
        Topic::Phases => &[&[TimeoutAndImmediate]],
        Topic::Errors => &[&[CaughtRejection, TryAwait]],
        Topic::Exit => &[&[ExitListener], &[TIMEOUT, IMMEDIATE, LongTimeout]],
        Topic::Races => &[&[TIMEOUT], &[IMMEDIATE, READ_FILE]],
        Topic::Modules => &[&[TICK], &[PROMISE, PromiseChain, TopLevelAwait]],
        Topic::Versions => &[&[AsyncCall, IMMEDIATE]],
        Topic::Browser => &[&[POST_MESSAGE, FRAME, MUTATION]],
        Topic::Pool => &[&[READ_FILE]],
    }
}

/// Returns the kinds that the other statements of a puzzle are sampled from. A duplicate entry doubles the probability.
pub(super) fn list_optional_kinds(topic: Topic, level: u8) -> Vec<StatementKind> {
    let mut kinds = Vec::new();
    for &(min_level, kind) in COMMON_KINDS {
        if min_level <= level && kind.is_available(topic) {
            kinds.push(kind);
        }
    }
    let topic_kinds: &[StatementKind] = match topic {
        Topic::Stack => &[Log],
        Topic::Timers => &[LongTimeout, LongTimeout],
        Topic::Promises => &[PROMISE, PromiseChain],
        Topic::Ticks => &[TICK, TICK],
        Topic::Await => &[AsyncCall],
        Topic::Chains | Topic::Errors => &[PromiseChain],
        Topic::Phases => &[IMMEDIATE, CLOSE, TICK, PENDING],
        Topic::Exit | Topic::Races | Topic::Pool => &[TICK],
        Topic::Modules => &[TopLevelAwait],
        Topic::Versions => &[PromiseChain, IMMEDIATE, TICK],
        Topic::Browser => &[POST_MESSAGE, MUTATION],
    };
    kinds.extend(topic_kinds);
    kinds
}

impl StatementKind {
    /// Returns whether the runtime of `topic` supports this kind.
    fn is_available(self, topic: Topic) -> bool {
        match (topic, self) {
            (Topic::Versions, MICROTASK) | (Topic::Browser, TimeoutAndImmediate) => false,
            (Topic::Browser, Callback(primitive)) => !matches!(primitive.info().availability, Availability::Node(_)),
            _ => true,
        }
    }

    /// The number of lines that a statement of this kind prints without nested statements.
    pub(super) fn min_line_count(self) -> u32 {
        match self {
            Log | SyncCall | Callback(_) | LongTimeout | ExitListener | TopLevelAwait => 1,
            PromiseExecutor | PromiseChain | PromiseAdoption | CaughtRejection | AsyncCall | TryAwait => 2,
            TimeoutAndImmediate => 3,
        }
    }

    /// The maximum number of statements of this kind in one block.
    pub(super) fn max_count_per_block(self) -> usize {
        match self {
            TimeoutAndImmediate | TryAwait | CaughtRejection | PromiseAdoption | PromiseExecutor | ExitListener => 1,
            Log | SyncCall | Callback(_) | LongTimeout | PromiseChain | AsyncCall | TopLevelAwait => 2,
        }
    }

    /// Returns whether this kind may occur inside a callback. The other kinds are hard to read there.
    pub(super) fn can_be_nested(self) -> bool {
        matches!(self, Callback(_) | LongTimeout | PromiseChain)
    }

    /// Returns whether this kind has a body that may contain other statements.
    pub(super) fn has_body(self) -> bool {
        self.can_be_nested() || matches!(self, SyncCall | PromiseExecutor | AsyncCall | TimeoutAndImmediate)
    }
}
