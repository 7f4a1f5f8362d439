//! A browser reports unhandled rejections in a task of its own, so a task that is ahead of it can still handle one.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::event_loop::{
    Call, Guest, Host, INTERNAL_CALLBACK, PromiseId, StepContext, StepResult, Timer, ignore_handled_throw,
};

/// The task that reports rejections. It is queued among the timers that have no delay.
const REPORT_TASK: Timer = Timer {
    callback: INTERNAL_CALLBACK,
    delay: 0.0,
    repeats: false,
};

/// The report tasks that are queued.
#[derive(Clone, Debug, Default)]
pub(super) struct RejectionReports {
    queue: VecDeque<RejectionReport>,
    /// For each promise id, the sequence number of the latest report that lists it. The guest may have reused the id
    /// of an earlier report for a new promise.
    latest_reports: FxHashMap<PromiseId, u64>,
}

/// What one report task emits.
#[derive(Clone, Debug)]
struct RejectionReport {
    unhandled: Vec<PromiseId>,
    handled_late: Vec<PromiseId>,
}

impl<H: Host> StepContext<'_, H> {
    pub(super) fn queue_rejection_report(&mut self) {
        if self.state.sources.rejections.is_empty() {
            return;
        }
        let due = self.compute_due_time(0);
        let sequence_number = self.state.sources.browser_timers.allocate_sequence_number();
        self.insert_browser_timer(REPORT_TASK, 0, due, sequence_number);

        let rejections = &mut self.state.sources.rejections;
        let report = RejectionReport {
            unhandled: rejections.begin_report(),
            handled_late: rejections.take_handled_late(),
        };
        let reports = &mut self.state.task.rejection_reports;
        for promise in &report.unhandled {
            reports.latest_reports.insert(*promise, sequence_number);
        }
        reports.queue.push_back(report);
        self.detect_race();
    }

    /// Runs the first queued report, whose task has `sequence_number`.
    pub(super) fn run_rejection_report(&mut self, sequence_number: u64, guest: &mut dyn Guest) -> StepResult {
        let report = self
            .state
            .task
            .rejection_reports
            .queue
            .pop_front()
            .expect("each report task has a report");
        for promise in report.handled_late {
            self.run_with_checkpoint(Call::HandledLate(promise), guest)?;
        }
        for promise in report.unhandled {
            let latest_reports = &mut self.state.task.rejection_reports.latest_reports;
            if latest_reports.get(&promise) != Some(&sequence_number) {
                continue;
            }
            latest_reports.remove(&promise);
            if self.state.sources.rejections.mark_reported(promise) {
                ignore_handled_throw(self.report_unhandled_rejection(promise, guest))?;
                self.run_microtasks(guest)?;
            }
        }
        self.queue_rejection_report();
        Ok(())
    }
}
