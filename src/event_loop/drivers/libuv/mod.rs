//! Node's phases, in libuv's order.

mod computations;
mod poll;
mod timers;

use super::Stage;
use crate::event_loop::sources::{EventSource, Liveness};
use crate::event_loop::{
    Call, EventLoop, Guest, Host, INTERNAL_CALLBACK, Instant, StepContext, StepResult, ignore_handled_throw,
};
use crate::runtime::Phase;

/// How far one call of a phase got.
enum PhaseProgress {
    /// It ran one callback, and may have more.
    RanCallback,
    /// It has nothing left.
    Finished,
}

impl<T: Instant> EventLoop<T> {
    /// Returns the stage that follows the current one. This function is the diagram of the loop.
    fn find_next_stage(&self) -> Stage {
        let select_if_alive = |next, otherwise| if self.is_alive() { next } else { otherwise };
        match self.stage {
            Stage::Script if self.starts_in_poll() => self.find_stage_after_poll(0),
            Stage::Script => select_if_alive(Stage::EarlyTimers, Stage::BeforeExit),
            Stage::EarlyTimers => Stage::Pending,
            Stage::Pending => Stage::Prepare,
            Stage::Prepare => Stage::Poll,
            Stage::Poll => self.find_stage_after_poll(0),
            Stage::PendingAgain(rerun_count) => self.find_stage_after_poll(rerun_count),
            Stage::NativeImmediates => Stage::Check,
            Stage::Check => Stage::Close,
            Stage::Close if self.profile.timers_run_last => Stage::Timers,
            Stage::Close => select_if_alive(Stage::EarlyTimers, Stage::BeforeExit),
            Stage::Timers => select_if_alive(Stage::Pending, Stage::BeforeExit),
            Stage::BeforeExit => select_if_alive(Stage::EarlyTimers, Stage::Exit),
            Stage::Exit | Stage::Task => Stage::Exit,
        }
    }

    /// Returns the next stage once the pending phase has run `rerun_count` times since the poll.
    fn find_stage_after_poll(&self, rerun_count: u8) -> Stage {
        if rerun_count < self.profile.max_pending_reruns && !self.sources.pending.is_empty() {
            Stage::PendingAgain(rerun_count + 1)
        } else {
            Stage::NativeImmediates
        }
    }

    fn is_alive(&self) -> bool {
        self.sources.liveness() != Liveness::Inactive
    }

    fn starts_in_poll(&self) -> bool {
        self.is_module && self.profile.module_starts_in_poll
    }

    fn drains_between_callbacks(&self) -> bool {
        self.profile.drains_between_callbacks && !self.skips_drain_between_callbacks()
    }
}

impl<H: Host> StepContext<'_, H> {
    /// Advances through the phases until one of them has run a callback.
    pub(crate) fn step_libuv(&mut self, guest: &mut dyn Guest) -> StepResult {
        loop {
            let progress = match self.state.stage {
                Stage::Script => self.run_single_step_stage(guest, Self::run_script)?,
                Stage::EarlyTimers | Stage::Timers => self.run_timers_phase(guest)?,
                Stage::Pending | Stage::PendingAgain(_) => self.run_pending_phase(guest)?,
                Stage::Prepare | Stage::Task => PhaseProgress::Finished,
                Stage::Poll => self.run_poll_phase(guest)?,
                Stage::NativeImmediates => self.run_native_immediates(guest)?,
                Stage::Check => self.run_check_phase(guest)?,
                Stage::Close => self.run_close_phase(guest)?,
                Stage::BeforeExit => self.run_single_step_stage(guest, Self::emit_before_exit)?,
                Stage::Exit => return self.exit_naturally(guest),
            };
            match progress {
                PhaseProgress::RanCallback => return Ok(()),
                PhaseProgress::Finished => self.enter_next_stage(),
            }
        }
    }

    /// Calls `run_stage`, and then leaves the stage even if a handled throw has interrupted it.
    fn run_single_step_stage(
        &mut self,
        guest: &mut dyn Guest,
        run_stage: impl FnOnce(&mut Self, &mut dyn Guest) -> StepResult,
    ) -> StepResult<PhaseProgress> {
        let result = run_stage(self, guest);
        if self.state.process.termination.is_none() {
            self.enter_next_stage();
        }
        result?;
        Ok(PhaseProgress::RanCallback)
    }

    fn enter_next_stage(&mut self) {
        let stage = self.state.find_next_stage();
        self.state.stage = stage;
        let first_stage_of_turn = if self.state.profile.timers_run_last {
            Stage::Pending
        } else {
            Stage::EarlyTimers
        };
        if stage == first_stage_of_turn {
            self.state.turn += 1;
        }

        match stage {
            Stage::EarlyTimers | Stage::Timers => {
                self.announce_phase(Phase::Timers);
                self.update_time();
                self.begin_timers_pass();
            }
            Stage::Pending | Stage::PendingAgain(_) => {
                self.announce_phase(Phase::Pending);
                self.state.sources.pending.begin_phase();
            }
            Stage::Prepare => self.announce_phase(Phase::Prepare),
            Stage::Poll => self.announce_phase(Phase::Poll),
            Stage::NativeImmediates => self.announce_phase(Phase::Check),
            Stage::Check => {
                let immediates = &mut self.state.sources.immediates;
                immediates.is_batch_outstanding = !immediates.queue.is_empty();
            }
            Stage::Close => {
                self.announce_phase(Phase::Close);
                self.state.sources.closing_handles.begin_phase();
            }
            Stage::BeforeExit => self.announce_phase(Phase::BeforeExit),
            Stage::Exit => self.announce_phase(Phase::Exit),
            Stage::Script | Stage::Task => unreachable!("no libuv stage leads to {stage:?}"),
        }
    }

    fn run_script(&mut self, guest: &mut dyn Guest) -> StepResult {
        if self.state.starts_in_poll() {
            self.state.turn = 1;
            self.announce_phase(Phase::Poll);
        }
        self.notify_observer(|observer| observer.start_script());
        ignore_handled_throw(self.run_call(Call::Script, guest))?;
        if self.state.is_module {
            // The top level of a module is itself inside a microtask, so that queue is finished first.
            self.run_microtasks(guest)?;
        }
        self.drain(guest)
    }

    fn run_pending_phase(&mut self, guest: &mut dyn Guest) -> StepResult<PhaseProgress> {
        let sources = &mut self.state.sources;
        let Some(callback) = sources.pending.pop() else {
            return Ok(PhaseProgress::Finished);
        };
        // A socket that fails closes its handle, and emits the error from a tick.
        sources.closing_handles.push(INTERNAL_CALLBACK);
        sources.ticks.push(callback);
        self.drain(guest)?;
        Ok(PhaseProgress::RanCallback)
    }

    fn run_native_immediates(&mut self, guest: &mut dyn Guest) -> StepResult<PhaseProgress> {
        if self.state.sources.native_immediates.is_empty() && !self.state.sources.has_drain_work() {
            return Ok(PhaseProgress::Finished);
        }
        self.run_single_step_stage(guest, |context, guest| {
            for callback in context.state.sources.native_immediates.take_all() {
                context.run_callback(callback, guest)?;
            }
            context.drain(guest)
        })
    }

    fn run_check_phase(&mut self, guest: &mut dyn Guest) -> StepResult<PhaseProgress> {
        let immediates = &mut self.state.sources.immediates;
        if !immediates.is_batch_outstanding {
            return Ok(PhaseProgress::Finished);
        }
        // A throw from the last immediate of a batch makes Node take a new batch in the same phase.
        let has_run_immediate = std::mem::take(&mut immediates.has_run_immediate);
        if !has_run_immediate && !immediates.queue.has_batch() {
            immediates.queue.begin_batch();
        }
        if has_run_immediate && immediates.queue.has_batch() && self.state.drains_between_callbacks() {
            self.drain(guest)?;
        }

        if let Some(callback) = self.state.sources.immediates.pop_from_batch() {
            self.run_callback(callback, guest)?;
            self.state.sources.immediates.has_run_immediate = true;
            return Ok(PhaseProgress::RanCallback);
        }
        self.state.sources.immediates.is_batch_outstanding = false;
        self.drain(guest)?;
        Ok(PhaseProgress::Finished)
    }

    fn run_close_phase(&mut self, guest: &mut dyn Guest) -> StepResult<PhaseProgress> {
        // A closing socket first cancels its connect request, which is a callback with a drain of its own.
        if self.state.sources.closing_handles.has_batch() {
            self.drain(guest)?;
        }
        let Some(callback) = self.state.sources.closing_handles.pop() else {
            return Ok(PhaseProgress::Finished);
        };
        self.run_callback(callback, guest)?;
        self.drain(guest)?;
        Ok(PhaseProgress::RanCallback)
    }
}
