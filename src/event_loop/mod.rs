//! The one model of the event loop. It knows no syntax, reads no clock and does no I/O.
//!
//! [`EventLoop`] is plain data that includes its own position, so the search can pause and clone it. It runs between a
//! [`Guest`], which executes the user's code, and a [`Host`], which provides the clock and the thread pool. `sources`
//! holds the queues, and `drivers` decides which queue runs next, as libuv or as the HTML standard does.

mod clock;
mod drain;
mod drivers;
mod fingerprint;
mod guest;
mod host;
mod inputs;
mod misconceptions;
mod observer;
mod process;
mod races;
mod requests;
mod sources;
mod termination;

pub(crate) use clock::TURNS_PER_MS;
pub(crate) use drivers::html::{LEEWAY_MS, LONG_DELAY_MS};
pub(crate) use fingerprint::Fingerprint;
pub use guest::*;
pub use host::*;
pub(crate) use inputs::InputChoice;
pub use inputs::{ExternalInputs, InputKind, SampledInput};
pub(crate) use observer::Observer;
pub(crate) use sources::pool::{FileRequest, POOL_THREAD_COUNT, PoolWork};
pub use termination::{FatalError, Termination, Warning};

use crate::runtime::Profile;
use clock::{DateSkew, WorkEstimator};
use drivers::Stage;
use drivers::html::TaskState;
use process::ProcessState;
use sources::EventSources;

/// A callback of the runtime itself. It occupies a queue slot and has no effect that a program can observe.
const INTERNAL_CALLBACK: CallbackId = CallbackId(u32::MAX);

/// The whole state of the loop. `T` is the host's [`Instant`].
#[derive(Clone, Debug)]
pub(crate) struct EventLoop<T> {
    profile: Profile,
    is_module: bool,
    stage: Stage,
    /// The number of loop iterations that have begun.
    turn: u64,
    /// The number of turns since the loop last slept.
    non_blocking_turn_count: u32,
    /// The latest clock sample, which libuv uses until it updates its time again.
    cached_time: Option<T>,
    date_skew: DateSkew,
    work: WorkEstimator,
    /// Whether the slow first print has happened.
    has_printed: bool,
    has_used_stderr: bool,
    may_race: bool,
    reads_clock: bool,
    sources: EventSources<T>,
    task: TaskState<T>,
    process: ProcessState,
}

/// The loop and its host, borrowed together for the duration of one step.
struct StepContext<'a, H: Host> {
    state: &'a mut EventLoop<H::Instant>,
    host: &'a mut H,
}

/// Why a step was unwound before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Interrupt {
    /// A callback threw, and the runtime or an `uncaughtException` listener handled the error.
    HandledThrow,
    /// The run has terminated.
    Terminated,
}

type StepResult<T = ()> = Result<T, Interrupt>;

/// Turns [`Interrupt::HandledThrow`] into success, for callers that continue after a handled throw.
#[inline]
fn ignore_handled_throw(result: StepResult) -> StepResult {
    match result {
        Err(Interrupt::Terminated) => result,
        Ok(()) | Err(Interrupt::HandledThrow) => Ok(()),
    }
}

impl<T: Instant> EventLoop<T> {
    /// Creates a loop that is about to run the top level of a script, or of an ES module if `is_module`.
    pub(crate) fn new(profile: Profile, is_module: bool) -> EventLoop<T> {
        let mut sources = EventSources::default();
        sources.pool.set_thread_count(profile.pool_thread_count);
        EventLoop {
            profile,
            is_module,
            stage: Stage::Script,
            turn: 0,
            non_blocking_turn_count: 0,
            cached_time: None,
            date_skew: DateSkew::Synchronized,
            work: WorkEstimator::default(),
            has_printed: false,
            has_used_stderr: false,
            may_race: false,
            reads_clock: false,
            sources,
            task: TaskState::default(),
            process: ProcessState::default(),
        }
    }

    /// Runs up to and including the next callback of a phase, or the next step of a pool job.
    ///
    /// Returns the termination if the run has ended.
    pub(crate) fn step<H: Host<Instant = T>>(&mut self, guest: &mut dyn Guest, host: &mut H) -> Option<Termination> {
        let is_browser = self.profile.is_browser();
        let mut context = StepContext { state: self, host };
        // An interrupt only ends the step: each phase stores its own progress, and resumes in the next one.
        let _interrupt = if is_browser {
            context.step_html(guest)
        } else {
            context.step_libuv(guest)
        };
        self.process.termination.take().map(|termination| *termination)
    }
}

impl<H: Host> StepContext<'_, H> {
    /// Calls `notify` with the host's observer, if the run has one.
    #[inline]
    fn notify_observer(&mut self, notify: impl FnOnce(&mut dyn Observer)) {
        if let Some(observer) = self.host.observer() {
            notify(observer);
        }
    }
}
