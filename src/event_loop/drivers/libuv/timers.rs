//! Starting, refreshing and clearing Node's timers, and the timers phase.

use super::PhaseProgress;
use crate::event_loop::sources::timer_lists::TimerEntry;
use crate::event_loop::sources::timers::{CurrentTimer, TimersPass, effective_delay_ms};
use crate::event_loop::{Call, CallbackId, Guest, Host, INTERNAL_CALLBACK, Instant, StepContext, StepResult, Timer};

impl<H: Host> StepContext<'_, H> {
    /// Starts `timer`, and returns the instant at which it is due.
    pub(crate) fn start_node_timer(&mut self, timer: Timer, is_referenced: bool) -> H::Instant {
        let start = self.update_time();
        self.state.sources.timers.referenced_count += usize::from(is_referenced);
        let entry = TimerEntry {
            start,
            repeats: timer.repeats,
            is_referenced,
        };
        self.insert_timer(timer.callback, effective_delay_ms(timer), entry)
    }

    /// Restarts `timer`, and returns the instant at which it is due.
    pub(crate) fn refresh_node_timer(&mut self, timer: Timer, is_referenced: bool) -> H::Instant {
        let timers = &mut self.state.sources.timers;
        if timer.repeats && timers.is_running(timer) {
            // An interval is re-armed from its start when it returns, even if it has refreshed itself.
            return self.update_time().add_ms(effective_delay_ms(timer).into());
        }
        timers.unlink_timer(timer);
        self.start_node_timer(timer, is_referenced)
    }

    pub(crate) fn clear_node_timer(&mut self, timer: Timer) {
        let timers = &mut self.state.sources.timers;
        let was_referenced = timers.unlink_timer(timer);
        timers.current.take_if(|current| current.callback() == timer.callback);

        // Node leaves the empty list of an unreferenced timer in the queue.
        let delay_ms = effective_delay_ms(timer);
        if was_referenced && timers.lists.get_mut(delay_ms).is_some_and(|list| list.is_empty()) {
            self.remove_timer_list(delay_ms);
        }
    }

    fn remove_timer_list(&mut self, delay_ms: u32) {
        let sources = &mut self.state.sources;
        sources
            .timers
            .lists
            .remove_list(delay_ms, |now, deadline| self.host.has_reached(now, deadline));
        if self.state.profile.timer_handle_per_list {
            // The list's own libuv handle closes, which takes a turn.
            sources.closing_handles.push(INTERNAL_CALLBACK);
        }
        if let Some(pass) = &mut sources.timers.pass
            && pass.current_delay_ms == Some(delay_ms)
        {
            pass.current_delay_ms = None;
        }
    }

    /// Appends a timer to the list of `delay_ms`, and returns the instant at which it is due.
    fn insert_timer(&mut self, callback: CallbackId, delay_ms: u32, entry: TimerEntry<H::Instant>) -> H::Instant {
        let timers = &mut self.state.sources.timers;
        let due = entry.start.add_ms(delay_ms.into());
        if timers.lists.get_mut(delay_ms).is_none() {
            timers
                .lists
                .create_list(delay_ms, due, |now, deadline| self.host.has_reached(now, deadline));
            // A new list re-arms the shared libuv timer only if it expires sooner.
            if !self.state.profile.timer_handle_per_list
                && timers
                    .armed_expiry
                    .is_none_or(|armed_expiry| !self.host.has_reached(due, armed_expiry))
            {
                timers.handle_due = Some(due);
                timers.armed_expiry = Some(due);
            }
        }
        timers
            .lists
            .get_mut(delay_ms)
            .expect("the list exists or was just created")
            .push(callback, entry);
        due
    }

    /// Returns the instant at which libuv's next timer is due.
    pub(super) fn find_next_timer_due(&self) -> Option<H::Instant> {
        let timers = &self.state.sources.timers;
        if self.state.profile.timer_handle_per_list {
            timers.lists.peek().map(|(_, expiry)| expiry)
        } else {
            timers.handle_due
        }
    }

    /// Begins a pass over the lists, if a libuv timer is due by the cached time.
    pub(super) fn begin_timers_pass(&mut self) {
        let (Some(cached_time), Some(due)) = (self.state.cached_time, self.find_next_timer_due()) else {
            return;
        };
        if !self.host.has_reached(cached_time, due) {
            return;
        }
        let now = self.update_time();
        let timers = &mut self.state.sources.timers;
        let mut pass = TimersPass {
            now,
            current_delay_ms: None,
            has_run_list: false,
            has_run_timer: false,
        };
        if self.state.profile.timer_handle_per_list {
            pass.current_delay_ms = timers.lists.peek().map(|(delay_ms, _)| delay_ms);
        }
        timers.pass = Some(pass);
        timers.handle_due = None;
        timers.armed_expiry = None;
    }

    pub(super) fn run_timers_phase(&mut self, guest: &mut dyn Guest) -> StepResult<PhaseProgress> {
        while let Some(pass) = self.state.sources.timers.pass {
            let result = match pass.current_delay_ms {
                Some(delay_ms) => self.run_next_timer_in_list(pass, delay_ms, guest),
                None => self.select_next_list(pass, guest).map(|()| false),
            };
            match result {
                Ok(true) => return Ok(PhaseProgress::RanCallback),
                Ok(false) => {}
                Err(interrupt) => {
                    self.restart_timers_pass();
                    return Err(interrupt);
                }
            }
        }
        Ok(PhaseProgress::Finished)
    }

    /// After a handled throw, Node enters its timer code again with the same clock sample.
    fn restart_timers_pass(&mut self) {
        let timers = &mut self.state.sources.timers;
        if let Some(pass) = &mut timers.pass {
            *pass = TimersPass {
                now: pass.now,
                current_delay_ms: None,
                has_run_list: false,
                has_run_timer: false,
            };
            timers.armed_expiry = None;
        }
        timers.current = None;
    }

    /// Makes the first list the current one if it has expired, and otherwise ends the pass.
    fn select_next_list(&mut self, pass: TimersPass<H::Instant>, guest: &mut dyn Guest) -> StepResult {
        // With a libuv timer for each list, a pass covers one list.
        let first_list = if self.state.profile.timer_handle_per_list {
            None
        } else {
            self.state.sources.timers.lists.peek()
        };
        let Some((delay_ms, expiry)) = first_list else {
            return self.end_timers_pass(None, guest);
        };
        if !self.host.has_reached(pass.now, expiry) {
            return self.end_timers_pass(Some(expiry), guest);
        }
        self.state.sources.timers.pass = Some(TimersPass {
            now: pass.now,
            current_delay_ms: Some(delay_ms),
            has_run_list: true,
            has_run_timer: false,
        });
        if pass.has_run_list && !self.state.skips_drain_between_callbacks() {
            self.drain(guest)?;
        }
        Ok(())
    }

    /// Runs the first timer of the list of `delay_ms` if it is due. Returns whether a callback ran.
    fn run_next_timer_in_list(
        &mut self,
        pass: TimersPass<H::Instant>,
        delay_ms: u32,
        guest: &mut dyn Guest,
    ) -> StepResult<bool> {
        let list = self.state.sources.timers.lists.get_mut(delay_ms);
        let Some((callback, entry)) = list.and_then(|list| list.front()) else {
            self.remove_timer_list(delay_ms);
            return Ok(false);
        };
        let due = entry.start.add_ms(delay_ms.into());
        if !self.host.has_reached(pass.now, due) {
            self.postpone_timer_list(delay_ms, due);
            self.state.sources.timers.pass = Some(TimersPass {
                current_delay_ms: None,
                ..pass
            });
            return Ok(false);
        }

        self.state.sources.timers.pass = Some(TimersPass {
            has_run_timer: true,
            ..pass
        });
        self.state.sources.timers.current = Some(CurrentTimer::Selected(callback));
        if pass.has_run_timer && self.state.drains_between_callbacks() {
            self.drain(guest)?;
        }

        // The drain may have cleared the timer. If it has only refreshed the timer, the timer still runs.
        let timers = &mut self.state.sources.timers;
        if timers.current.take().is_none() {
            return Ok(false);
        }
        let Some(entry) = timers.lists.get_mut(delay_ms).and_then(|list| list.remove(callback)) else {
            return Ok(false);
        };
        self.run_timer(callback, delay_ms, entry, guest)?;
        Ok(true)
    }

    fn postpone_timer_list(&mut self, delay_ms: u32, mut expiry: H::Instant) {
        if self.state.profile.timer_handle_per_list {
            let earliest_expiry = self.update_time().add_ms(1);
            expiry = self.select_later(expiry, earliest_expiry);
        }
        let lists = &mut self.state.sources.timers.lists;
        lists.postpone_list(delay_ms, expiry, |now, deadline| self.host.has_reached(now, deadline));
    }

    fn run_timer(
        &mut self,
        callback: CallbackId,
        delay_ms: u32,
        entry: TimerEntry<H::Instant>,
        guest: &mut dyn Guest,
    ) -> StepResult {
        self.state.sources.timers.current = Some(CurrentTimer::Running {
            callback,
            is_referenced: entry.is_referenced,
        });
        // Node re-arms an interval from the start of its callback, not from its end.
        let next_start = if entry.repeats { Some(self.update_time()) } else { None };
        self.notify_observer(|observer| observer.start_callback(callback));
        let completion = self.call_guest(Call::Callback(callback), guest);

        // The slot is empty if the callback has cleared its own timer, or has refreshed its own timeout.
        if let Some(CurrentTimer::Running { is_referenced, .. }) = self.state.sources.timers.current.take() {
            match next_start {
                Some(start) => self.rearm_interval(
                    callback,
                    delay_ms,
                    TimerEntry {
                        start,
                        repeats: true,
                        is_referenced,
                    },
                ),
                None => self.state.sources.timers.referenced_count -= usize::from(is_referenced),
            }
        }
        let result = self.handle_completion(completion, guest);
        self.detect_race();
        result
    }

    fn rearm_interval(&mut self, callback: CallbackId, delay_ms: u32, mut entry: TimerEntry<H::Instant>) {
        if self.state.profile.timer_handle_per_list {
            let earliest_start = self.update_time().add_ms(1 - i64::from(delay_ms));
            entry.start = self.select_later(entry.start, earliest_start);
        }
        let due = self.insert_timer(callback, delay_ms, entry);
        self.notify_observer(|observer| observer.rearm_timer(callback, due.as_millis()));
    }

    /// Re-arms the libuv timer for `next_expiry`, but at least 1 ms after the cached time, and then drains.
    fn end_timers_pass(&mut self, next_expiry: Option<H::Instant>, guest: &mut dyn Guest) -> StepResult {
        self.state.sources.timers.pass = None;
        if let (Some(expiry), Some(cached_time)) = (next_expiry, self.state.cached_time) {
            self.state.sources.timers.armed_expiry = Some(expiry);
            self.state.sources.timers.handle_due = Some(self.select_later(expiry, cached_time.add_ms(1)));
        }
        let result = self.drain(guest);
        if self.state.profile.timers_phase_repeats && self.state.process.termination.is_none() {
            self.begin_timers_pass();
        }
        result
    }
}
