//! The clock of a real run, which does not count our engine's slowness as the program's time.

use std::time::{Duration, Instant};

/// Time that passes in real time while the loop is blocked, and by estimates while code runs.
///
/// The built-in engines are much faster or much slower than V8, depending on the code. If their time counted, a run
/// could print an order that Node never prints.
pub(super) struct RealClock {
    /// The time up to `resumed_at`.
    elapsed: Duration,
    /// When the loop was last blocked.
    resumed_at: Instant,
    /// How much of the real time since `resumed_at` counts.
    allowance: Duration,
}

impl RealClock {
    pub(crate) fn new() -> RealClock {
        RealClock {
            elapsed: Duration::ZERO,
            resumed_at: Instant::now(),
            allowance: Duration::ZERO,
        }
    }

    /// Returns the time since the start of the run.
    pub(crate) fn read_elapsed(&self) -> Duration {
        if self.allowance.is_zero() {
            return self.elapsed;
        }
        self.elapsed + self.resumed_at.elapsed().min(self.allowance)
    }

    /// Advances the clock by `duration` without waiting.
    pub(crate) fn skip_time(&mut self, duration: Duration) {
        self.elapsed += duration;
    }

    /// Lets up to `duration` more of the real running time count.
    pub(crate) fn allow_running_time(&mut self, duration: Duration) {
        self.allowance += duration;
    }

    /// Calls `block`, and counts all the real time that it takes.
    pub(crate) fn count_blocked_time(&mut self, block: impl FnOnce()) {
        self.elapsed = self.read_elapsed();
        self.allowance = Duration::ZERO;
        let block_start = Instant::now();
        block();
        self.resumed_at = Instant::now();
        self.elapsed += self.resumed_at - block_start;
    }
}
