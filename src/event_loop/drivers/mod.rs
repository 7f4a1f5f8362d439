//! The two drivers, which decide which source runs next: libuv's phases for Node, and the HTML event loop.

pub(crate) mod html;
mod libuv;

use super::{Host, StepContext};
use crate::runtime::Phase;

/// The position of the loop. It is finer than [`Phase`], since some phases occur twice in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    Script,
    /// Timers that are followed by a turn, whether or not the loop is still alive.
    EarlyTimers,
    Pending,
    Prepare,
    Poll,
    /// The pending phase after the poll, with the number of times that it has run since.
    PendingAgain(u8),
    /// The start of the check phase.
    NativeImmediates,
    Check,
    Close,
    Timers,
    BeforeExit,
    Exit,
    /// The browser, once its script has run.
    Task,
}

impl<H: Host> StepContext<'_, H> {
    /// Tells the observer that the current turn enters `phase`.
    fn announce_phase(&mut self, phase: Phase) {
        let turn = self.state.turn;
        self.notify_observer(|observer| observer.enter_phase(turn, phase));
    }
}
