//! The browser's loop, from the HTML standard: one task, a microtask checkpoint, and at times a frame.
//!
//! Where the standard leaves the browser free, the host chooses: which task source is next, and when a frame comes.
//! Timers follow Chromium, also where it differs from the standard. `docs/browser.md` lists those differences.

mod rejections;
mod timers;

use smallvec::SmallVec;

use super::Stage;
use crate::event_loop::{
    Call, CallbackId, Guest, Host, Instant, PollTimeout, StepContext, StepResult, Termination, ignore_handled_throw,
};
use crate::runtime::Phase;
use rejections::RejectionReports;
pub(crate) use timers::{LEEWAY_MS, LONG_DELAY_MS};

/// The longest wait for a frame on a 60 Hz display.
const FRAME_INTERVAL_MS: i64 = 17;

/// The state of the running task. Only `rejection_reports` outlives a step, and the history of callbacks determines it.
#[derive(Clone, Debug)]
pub(crate) struct TaskState<T> {
    /// When the running task or frame began.
    start: Option<T>,
    /// The nesting level of the timer whose task is running, its microtasks included.
    timer_nesting_level: u8,
    rejection_reports: RejectionReports,
}

impl<T> Default for TaskState<T> {
    fn default() -> Self {
        TaskState {
            start: None,
            timer_nesting_level: 0,
            rejection_reports: RejectionReports::default(),
        }
    }
}

/// What the loop does in one step.
#[derive(Clone, Copy)]
enum NextAction {
    RunTimer,
    RunMessage,
    RunPageTask,
    RenderFrame,
    /// The loop has slept, and chooses again in the next step.
    Retry,
    Finish,
}

impl<H: Host> StepContext<'_, H> {
    /// Runs one task or one frame, or sleeps.
    pub(crate) fn step_html(&mut self, guest: &mut dyn Guest) -> StepResult {
        let now = self.begin_task();
        if self.state.stage == Stage::Script {
            self.state.stage = Stage::Task;
            self.notify_observer(|observer| observer.start_script());
            return self.run_with_checkpoint(Call::Script, guest);
        }
        // Only the misconception of a single queue puts anything in the immediate list.
        if let Some(callback) = self.state.sources.immediates.pop() {
            return self.run_task(callback, guest);
        }
        match self.choose_next_action(now) {
            NextAction::RunTimer => {
                self.begin_turn(Phase::Task);
                self.run_browser_timer(guest)
            }
            NextAction::RunMessage => {
                self.begin_turn(Phase::Task);
                let callback = self.state.sources.messages.pop().expect("a message was chosen");
                self.run_task(callback, guest)
            }
            NextAction::RunPageTask => {
                self.begin_turn(Phase::Task);
                let (callback, ()) = self.state.sources.page.tasks.pop().expect("a page task was chosen");
                self.run_task(callback, guest)
            }
            NextAction::RenderFrame => self.render_frame(guest),
            NextAction::Retry => Ok(()),
            NextAction::Finish => self.terminate(Termination::Finished {
                code: 0,
                is_unsettled: self.state.process.is_module_running,
            }),
        }
    }

    fn begin_task(&mut self) -> H::Instant {
        let now = self.update_time();
        self.state.task.start = Some(now);
        self.state.task.timer_nesting_level = 0;
        now
    }

    fn begin_turn(&mut self, phase: Phase) {
        self.state.turn += 1;
        self.announce_phase(phase);
    }

    /// Chooses among the tasks that can run at `now`, or sleeps if there is none.
    fn choose_next_action(&mut self, now: H::Instant) -> NextAction {
        let sources = &mut self.state.sources;
        // The first option is the baseline choice.
        let mut options = SmallVec::<[NextAction; 4]>::new();
        if !sources.messages.is_empty() {
            options.push(NextAction::RunMessage);
        }
        if let Some(timer) = sources.browser_timers.entries.front_mut()
            && self.host.has_reached(now, timer.due)
        {
            let preceding_message_count = *timer
                .preceding_message_count
                .get_or_insert(sources.messages.posted_count());
            let was_queued_first = preceding_message_count <= sources.messages.delivered_count();
            options.insert(if was_queued_first { 0 } else { options.len() }, NextAction::RunTimer);
        }
        if !sources.page.tasks.is_empty() {
            options.insert(0, NextAction::RunPageTask);
        }
        if options.is_empty() {
            self.state.non_blocking_turn_count = 0;
            return self.wait_for_task(now);
        }
        if let Some(deadline) = sources.frames.deadline {
            let is_overdue = self.host.has_reached(now, deadline);
            options.insert(if is_overdue { 0 } else { options.len() }, NextAction::RenderFrame);
        }
        self.count_non_blocking_turn(options.len() > 1);
        options[self.host.choose_option(options.len())]
    }

    /// Sleeps until the next timer, or for a time of the browser's choosing before a frame.
    fn wait_for_task(&mut self, now: H::Instant) -> NextAction {
        let timer_due = self.state.sources.browser_timers.entries.front().map(|timer| timer.due);
        match (timer_due, self.state.sources.frames.deadline) {
            (None, None) => NextAction::Finish,
            (Some(timer_due), None) => self.sleep_until_timer(timer_due),
            (Some(timer_due), Some(frame_deadline)) if self.host.has_reached(frame_deadline, timer_due) => {
                if self.host.choose_option(2) == 0 {
                    return self.sleep_until_timer(timer_due);
                }
                self.host.idle_until(now, timer_due, None);
                self.begin_task();
                NextAction::RenderFrame
            }
            (_, Some(frame_deadline)) => {
                self.host.idle_until(now, frame_deadline, None);
                let now = self.begin_task();
                // A browser that wakes late may find a timer due as well.
                let is_timer_due = timer_due.is_some_and(|due| self.host.has_reached(now, due));
                if is_timer_due && self.host.choose_option(2) == 1 {
                    NextAction::RunTimer
                } else {
                    NextAction::RenderFrame
                }
            }
        }
    }

    fn sleep_until_timer(&mut self, due: H::Instant) -> NextAction {
        self.host.poll(PollTimeout::Until(due), &[]);
        NextAction::Retry
    }

    /// Runs the frame callbacks that were waiting when the frame began.
    fn render_frame(&mut self, guest: &mut dyn Guest) -> StepResult {
        self.begin_turn(Phase::Render);
        self.state.sources.frames.begin_frame();
        while let Some(callback) = self.state.sources.frames.pop() {
            self.run_task(callback, guest)?;
        }
        Ok(())
    }

    fn run_task(&mut self, callback: CallbackId, guest: &mut dyn Guest) -> StepResult {
        self.notify_observer(|observer| observer.start_callback(callback));
        self.run_with_checkpoint(Call::Callback(callback), guest)
    }

    /// Runs `call` and a microtask checkpoint, which queues a report of the remaining unhandled rejections.
    ///
    /// Each continuation of the task then runs in the same way.
    fn run_with_checkpoint(&mut self, call: Call<'_>, guest: &mut dyn Guest) -> StepResult {
        ignore_handled_throw(self.run_call(call, guest))?;
        self.run_microtasks(guest)?;
        self.queue_rejection_report();
        while let Some((callback, ())) = self.state.sources.page.continuations.pop() {
            self.notify_observer(|observer| observer.start_callback(callback));
            ignore_handled_throw(self.run_call(Call::Callback(callback), guest))?;
            self.run_microtasks(guest)?;
            self.queue_rejection_report();
        }
        Ok(())
    }

    pub(crate) fn request_frame(&mut self, callback: CallbackId) {
        if self.state.sources.frames.deadline.is_none() {
            self.state.sources.frames.deadline = Some(self.update_time().add_ms(FRAME_INTERVAL_MS));
        }
        self.state.sources.frames.push(callback);
    }
}
