//! The queue policy of each wrong mental model. The quiz runs a program under these to diagnose a wrong answer.
//!
//! The real loop calls into this module only if its profile has a misconception.

use super::sources::timers::effective_delay_ms;
use super::{CallbackId, EventLoop, Guest, Host, Origin, Request, StepContext, StepResult};
use crate::runtime::{MisconceptionModel, Queue};

impl<T> EventLoop<T> {
    /// Returns whether the model omits the drain between two callbacks of one phase.
    pub(super) fn skips_drain_between_callbacks(&self) -> bool {
        self.profile
            .has_misconception(MisconceptionModel::NoDrainBetweenCallbacks)
    }
}

impl<H: Host> StepContext<'_, H> {
    /// Queues `callback`, which really belongs in the tick or microtask `queue`, where `model` puts it.
    #[cold]
    pub(super) fn queue_with_misconception(&mut self, model: MisconceptionModel, queue: Queue, callback: CallbackId) {
        let sources = &mut self.state.sources;
        match (model, queue) {
            (MisconceptionModel::OneQueue, _) => sources.immediates.push(callback),
            (MisconceptionModel::TicksAreMicrotasks, _) | (_, Queue::Microtasks) => sources.microtasks.push(callback),
            _ => sources.ticks.push(callback),
        }
    }

    /// Applies `model` to `request`. Returns true if that has handled the request completely.
    #[cold]
    pub(super) fn intercept_request(&mut self, model: MisconceptionModel, request: &Request) -> bool {
        match *request {
            Request::Timer(timer, origin) if effective_delay_ms(timer) == 1 && !timer.repeats => match model {
                MisconceptionModel::OneQueue => self.queue_in_single_queue(timer.callback, origin),
                MisconceptionModel::TimeoutBeforeImmediate if !self.state.profile.is_browser() => {
                    // The pending queue runs before every check phase.
                    self.notify_observer(|observer| observer.queue_callback(timer.callback, origin));
                    self.state.sources.pending.push(timer.callback);
                }
                _ => return false,
            },
            Request::Pending(callback, origin)
            | Request::Close(callback, origin)
            | Request::Message(callback, origin)
            | Request::Frame(callback, origin)
                if model == MisconceptionModel::OneQueue =>
            {
                self.queue_in_single_queue(callback, origin);
            }
            Request::Refresh { timer, .. } => {
                self.remove_redirected_callback(timer.callback);
                return false;
            }
            Request::Clear(handle, _) => {
                self.remove_redirected_callback(handle.callback());
                return false;
            }
            _ => return false,
        }
        true
    }

    /// Queues `callback` in the only queue of [`MisconceptionModel::OneQueue`], which is the immediate list.
    fn queue_in_single_queue(&mut self, callback: CallbackId, origin: Origin) {
        self.notify_observer(|observer| observer.queue_callback(callback, origin));
        self.state.sources.immediates.push(callback);
    }

    /// Removes `callback` from the queues to which [`Self::intercept_request`] may have sent it.
    fn remove_redirected_callback(&mut self, callback: CallbackId) {
        self.state.sources.immediates.remove(callback);
        self.state.sources.pending.remove(callback);
    }

    /// Drains the queues as `model` predicts.
    #[cold]
    pub(super) fn drain_with_misconception(&mut self, model: MisconceptionModel, guest: &mut dyn Guest) -> StepResult {
        match model {
            MisconceptionModel::PromisesBeforeTicks => self.drain_microtasks_first(guest),
            MisconceptionModel::ImmediateIsImmediate => {
                self.drain_queues(guest)?;
                self.run_immediates_early(guest)
            }
            _ => self.drain_queues(guest),
        }
    }

    /// Empties the microtask queue as `model` predicts.
    #[cold]
    pub(super) fn run_microtasks_with_misconception(
        &mut self,
        model: MisconceptionModel,
        guest: &mut dyn Guest,
    ) -> StepResult {
        while self.run_next_microtask(guest)? {
            if model == MisconceptionModel::TickInterruptsMicrotasks {
                self.run_ticks(guest)?;
            }
        }
        Ok(())
    }

    fn drain_microtasks_first(&mut self, guest: &mut dyn Guest) -> StepResult {
        while self.state.sources.has_drain_work() {
            self.run_microtasks(guest)?;
            while let Some(callback) = self.state.sources.ticks.pop() {
                self.run_callback(callback, guest)?;
                self.run_microtasks(guest)?;
            }
            self.report_rejections_if_idle(guest)?;
        }
        Ok(())
    }

    fn run_immediates_early(&mut self, guest: &mut dyn Guest) -> StepResult {
        while let Some(callback) = self.state.sources.immediates.pop() {
            self.run_callback(callback, guest)?;
            while self.state.sources.has_drain_work() {
                self.run_ticks(guest)?;
                self.run_microtasks(guest)?;
                self.report_rejections(guest)?;
            }
        }
        Ok(())
    }
}
