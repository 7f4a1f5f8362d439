//! Describes what the machine did in a run.

use super::explainer::TraceExplainer;
use super::text::join_with_and;
use crate::event_loop::{DelayCause, InputKind};
use crate::runtime::{FIRST_PRINT, Queue};
use crate::trace::Event;

/// The maximum number of events that the description of a schedule names.
const MAX_SCHEDULE_CLAUSE_COUNT: usize = 6;

/// Describes [`DelayCause::Skew`].
pub(super) const SKEW_CLAUSE: &str = "the busy-wait ends 1 ms early by the loop's clock";

/// Describes the condition under which order `order_index`, whose slip is `slip_ms`, happens.
pub(crate) fn describe_slip(order_index: usize, slip_ms: u64) -> String {
    match (order_index, slip_ms) {
        (0, _) => "no delays".into(),
        (_, 0) => "also with no delay".into(),
        _ => format!("if delayed {slip_ms} ms"),
    }
}

pub(super) fn describe_input(kind: InputKind) -> &'static str {
    match kind {
        InputKind::Random => "the value of `Math.random`",
        InputKind::Date => "the date that the program reads",
        InputKind::Speed => "the time that the program's own work takes",
    }
}

impl TraceExplainer<'_> {
    pub(super) fn has_delay(&self, expected_cause: DelayCause) -> bool {
        (self.trace.records.iter())
            .any(|record| matches!(record.event, Event::Clock { cause, .. } if cause == expected_cause))
    }

    /// Returns a sentence on the machine's part in this run: its delays, and when pool jobs finish.
    pub(crate) fn describe_schedule(&self) -> String {
        let mut clauses = Vec::new();
        for (record_index, record) in self.trace.records.iter().enumerate() {
            if clauses.len() == MAX_SCHEDULE_CLAUSE_COUNT {
                break;
            }
            match record.event {
                Event::Clock {
                    ms,
                    cause: DelayCause::FirstPrint,
                } if self.has_short_timer(record_index) => {
                    clauses.push(format!("the first print takes {ms} ms"));
                }
                Event::Clock {
                    ms,
                    cause: DelayCause::Slip,
                } => clauses.push(match self.trace.find_running_job(record_index) {
                    Some(job_index) => format!(
                        "the machine is held up for {ms} ms during {}",
                        self.describe_job(job_index)
                    ),
                    None => format!(
                        "the machine is held up for {ms} ms {}",
                        self.describe_time(record_index)
                    ),
                }),
                Event::Clock {
                    cause: DelayCause::Skew,
                    ..
                } => clauses.push(SKEW_CLAUSE.into()),
                Event::Start { queue: Queue::Pool, .. } => {
                    let job_index = self
                        .trace
                        .find_running_job(record_index)
                        .expect("a job has just started");
                    clauses.push(format!(
                        "{} finishes in turn {}",
                        self.describe_job(job_index),
                        record.turn
                    ));
                }
                _ => {}
            }
        }
        if !self.has_delay(DelayCause::Slip) {
            clauses.push("nothing holds the machine up".into());
        }
        format!("{}.", join_with_and(&clauses))
    }

    /// Returns whether a timer is waiting at `record_index` that the duration of the first print can make due.
    fn has_short_timer(&self, record_index: usize) -> bool {
        self.trace.jobs.iter().any(|job| {
            job.delay_ms.is_some_and(|delay_ms| delay_ms <= FIRST_PRINT.max_ms)
                && job.queue_record < record_index
                && job
                    .dequeue_record()
                    .is_none_or(|dequeue_record| dequeue_record > record_index)
        })
    }
}
