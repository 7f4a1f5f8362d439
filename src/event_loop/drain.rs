//! Running one callback, and the drain of ticks, microtasks and rejections that follows it.

use std::mem::ManuallyDrop;

use super::{
    Call, CallbackId, Completion, Guest, Host, INTERNAL_CALLBACK, StepContext, StepResult, ignore_handled_throw,
};

impl<H: Host> StepContext<'_, H> {
    /// Sends `call` to the guest, and returns its completion without acting on it.
    #[inline]
    pub(super) fn call_guest(&mut self, call: Call<'_>, guest: &mut dyn Guest) -> Completion {
        let completion = guest.call(call, self);
        self.notify_observer(|observer| observer.end_callback());
        completion
    }

    /// Sends `call` to the guest, and acts on its completion.
    pub(super) fn run_call(&mut self, call: Call<'_>, guest: &mut dyn Guest) -> StepResult {
        let completion = self.call_guest(call, guest);
        self.handle_completion(completion, guest)
    }

    /// Runs `callback`, and acts on its completion.
    #[inline]
    pub(super) fn run_callback(&mut self, callback: CallbackId, guest: &mut dyn Guest) -> StepResult {
        if callback == INTERNAL_CALLBACK {
            return Ok(());
        }
        self.count_callback();
        self.notify_observer(|observer| observer.start_callback(callback));
        // Every callback takes this path, and moving or dropping a completion is measurable here.
        let completion = ManuallyDrop::new(guest.call(Call::Callback(callback), self));
        self.notify_observer(|observer| observer.end_callback());
        match *completion {
            Completion::Returned => Ok(()),
            _ => self.handle_completion(ManuallyDrop::into_inner(completion), guest),
        }
    }

    /// Runs all ticks, then all microtasks, and repeats while there are ticks. Only then reports the rejections that
    /// have no handler.
    #[inline]
    pub(super) fn drain(&mut self, guest: &mut dyn Guest) -> StepResult {
        if let Some(model) = self.state.profile.misconception {
            return self.drain_with_misconception(model, guest);
        }
        self.drain_queues(guest)
    }

    /// Performs [`Self::drain`] as the real runtime does.
    #[inline]
    pub(super) fn drain_queues(&mut self, guest: &mut dyn Guest) -> StepResult {
        while self.state.sources.has_drain_work() {
            self.run_ticks(guest)?;
            self.run_microtasks(guest)?;
            self.report_rejections_if_idle(guest)?;
        }
        Ok(())
    }

    /// Reports unhandled rejections, unless a tick is waiting, which could still handle one.
    #[inline]
    pub(super) fn report_rejections_if_idle(&mut self, guest: &mut dyn Guest) -> StepResult {
        let sources = &self.state.sources;
        if sources.ticks.is_empty() && !sources.rejections.is_empty() {
            self.report_rejections(guest)?;
        }
        Ok(())
    }

    /// Runs ticks until their queue is empty.
    pub(super) fn run_ticks(&mut self, guest: &mut dyn Guest) -> StepResult {
        while let Some(callback) = self.state.sources.ticks.pop() {
            self.run_callback(callback, guest)?;
        }
        Ok(())
    }

    /// Runs microtasks until their queue is empty.
    pub(super) fn run_microtasks(&mut self, guest: &mut dyn Guest) -> StepResult {
        if let Some(model) = self.state.profile.misconception {
            return self.run_microtasks_with_misconception(model, guest);
        }
        while self.run_next_microtask(guest)? {}
        Ok(())
    }

    /// Runs the first microtask. Returns false if there is none.
    #[inline]
    pub(super) fn run_next_microtask(&mut self, guest: &mut dyn Guest) -> StepResult<bool> {
        let Some(callback) = self.state.sources.microtasks.pop() else {
            return Ok(false);
        };
        // V8 reports a microtask's throw itself, and continues with the queue.
        ignore_handled_throw(self.run_callback(callback, guest))?;
        Ok(true)
    }

    /// Drains as far as the last of a chain of `chain_length` internal microtasks, whose first is queued now.
    #[cold]
    pub(super) fn run_ahead_of_microtask_chain(&mut self, chain_length: u8, guest: &mut dyn Guest) -> StepResult {
        for link_index in 0..chain_length {
            let preceding_count = self.state.sources.microtasks.len();
            if link_index == 0 {
                ignore_handled_throw(self.run_ticks(guest))?;
            }
            for _ in 0..preceding_count {
                self.run_next_microtask(guest)?;
            }
        }
        Ok(())
    }
}
