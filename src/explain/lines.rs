//! Explains the order of two printed lines, and the position of one.

use super::decision::OrderingDecision;
use super::explainer::{SCRIPT_JOB, TraceExplainer};
use super::explanation::{Explanation, Rule};
use super::source_text::{find_promise_constructor, get_span_text};
use super::text::{capitalize_sentence, quote_output};
use super::trace_index::Frame;
use crate::base::source::Span;
use crate::event_loop::GuestEvent;
use crate::runtime::Queue;
use crate::trace::{Event, PrintedLine};

/// The maximum number of jobs of a chain that a sentence names, and that are labelled.
const MAX_NAMED_LINK_COUNT: usize = 5;

/// A call that looks as if it deferred its function, but runs it at once.
pub(super) struct SynchronousCall {
    pub(super) rule: Rule,
    pub(super) span: Span,
    /// States the rule for this call, without a full stop.
    pub(super) clause: String,
}

impl TraceExplainer<'_> {
    /// Explains why line `earlier_index` of the trace's output prints before line `later_index`.
    pub(crate) fn explain_line_pair(&self, earlier_index: usize, later_index: usize) -> Explanation {
        let lines = [earlier_index, later_index].map(|index| &self.trace.printed_lines[index]);
        let subjects = lines.map(|printed| quote_output(&printed.line.text));
        let mut explanation = match (lines[0].job_index, lines[1].job_index) {
            (Some(first_job), Some(second_job)) if first_job == second_job => self.explain_within_job(lines, first_job),
            (Some(first_job), Some(second_job)) => self.explain_job_pair([first_job, second_job], &subjects),
            _ => Explanation::new(
                Rule::Observed,
                "",
                format!(
                    "{} itself prints one of them, as soon as it finds what it reports.",
                    self.get_runtime_name()
                ),
            ),
        };
        explanation.summary = format!("{} prints before {}", subjects[0], subjects[1]);
        if lines[0].line.span == lines[1].line.span {
            explanation.add_label(lines[0].line.span, "prints both");
        }
        for (printed, subject) in lines.iter().zip(&subjects) {
            explanation.add_label(printed.line.span, format!("prints {subject}"));
        }
        explanation
    }

    /// Explains why line `line_index` of the trace's output prints when it does.
    pub(crate) fn explain_line(&self, line_index: usize) -> Explanation {
        let printed = &self.trace.printed_lines[line_index];
        let subject = quote_output(&printed.line.text);
        let line_count = self.trace.printed_lines.len();
        let summary = format!("{subject} prints as line {} of {line_count}", line_index + 1);
        let line_reason = self.find_line_reason(line_index);
        let mut explanation = Explanation::new(line_reason.rule, summary, line_reason.sentence);
        explanation.add_label(printed.line.span, format!("prints {subject}"));

        let Some(job_index) = printed.job_index.filter(|job_index| *job_index != SCRIPT_JOB) else {
            return explanation;
        };
        explanation.add_step(self.describe_path(job_index, &subject));
        for link in self.trace.ancestors(job_index).take(MAX_NAMED_LINK_COUNT) {
            self.add_job_label(&mut explanation, link);
        }
        explanation
    }

    fn explain_job_pair(&self, jobs: [usize; 2], subjects: &[String; 2]) -> Explanation {
        let decision = self.decide_order(jobs[0], jobs[1]);
        let mut explanation = Explanation::new(decision.rule, "", self.describe_decision(&decision, subjects));
        explanation.values = self.list_decision_values(&decision);
        if self.is_drain_part_of_reason(&decision, jobs[0]) {
            explanation.reason += " The ticks and microtasks that a callback queues run before the next callback.";
        }
        for (job_index, subject) in jobs.into_iter().zip(subjects) {
            explanation.add_step(self.describe_path(job_index, subject));
        }

        self.add_job_label(&mut explanation, decision.first_job);
        self.add_job_label(&mut explanation, decision.deferred_job);
        for chain in decision
            .chains
            .iter()
            .filter(|chain| chain.len() <= MAX_NAMED_LINK_COUNT)
        {
            for job_index in chain {
                self.add_job_label(&mut explanation, *job_index);
            }
        }
        explanation
    }

    /// Returns whether `earlier_job` is a tick or a microtask that ran between the two tasks of `decision`, which share
    /// a phase. The order of those tasks alone would not put it first.
    fn is_drain_part_of_reason(&self, decision: &OrderingDecision, earlier_job: usize) -> bool {
        let get_position = |job_index: usize| {
            let record = &self.trace.records[self.job(job_index).start_record?];
            Some((record.turn, record.phase))
        };
        self.program.profile.drains_between_callbacks
            && decision.rule == Rule::QueueOrder
            && self.job(earlier_job).queue.is_drained()
            && self.details(earlier_job).latest_task == decision.first_job
            && (self.is_browser() || get_position(decision.first_job) == get_position(decision.deferred_job))
    }

    /// Explains the order of two `lines` that job `job_index` prints.
    fn explain_within_job(&self, lines: [&PrintedLine; 2], job_index: usize) -> Explanation {
        let spans = lines.map(|printed| printed.line.span);
        let records = lines.map(|printed| printed.record_index);
        let is_on_stack = |frame: &Frame, record_index: usize| {
            self.index
                .iter_stack(record_index)
                .any(|other| other.enter_record == frame.enter_record)
        };
        let finished_frames = self
            .index
            .iter_stack(records[0])
            .take_while(|frame| !is_on_stack(frame, records[1]));
        if let Some(call) = finished_frames
            .filter_map(|frame| self.find_synchronous_call(frame))
            .last()
        {
            let reason = format!("{}. The code after that call comes later.", call.clause);
            let mut explanation = Explanation::new(call.rule, "", reason);
            explanation.add_label(call.span, "runs at once");
            return explanation;
        }

        if self.is_import_before_importer(records, spans) {
            let reason = format!(
                "a module's own code starts only after the modules that it imports have run, so {} comes before {}.",
                self.describe_location(spans[0]),
                self.describe_location(spans[1])
            );
            return Explanation::new(Rule::ImportRunsFirst, "", reason);
        }
        let job_name = self.describe_job(job_index);
        let locations = spans.map(|span| self.describe_location(span));
        let reason = if locations[0] == locations[1] {
            format!("{job_name} prints both, one after the other, and no callback can interrupt it.")
        } else {
            format!(
                "{job_name} prints both, and its code reaches {} before {}.",
                locations[0], locations[1]
            )
        };
        Explanation::new(Rule::ProgramOrder, "", reason)
    }

    /// Returns whether the prints at `records`, whose calls are `spans`, are at the top levels of an imported ES module
    /// and of the main one.
    pub(super) fn is_import_before_importer(&self, records: [usize; 2], spans: [Span; 2]) -> bool {
        self.program.is_module
            && spans[0].file != 0
            && spans[1].file == 0
            && records
                .iter()
                .all(|record_index| self.index.frame_by_record[*record_index].is_none())
    }

    /// Returns the call that entered `frame`, if that is a promise's executor, an async function or a listener.
    pub(super) fn find_synchronous_call(&self, frame: &Frame) -> Option<SynchronousCall> {
        if let Some(span) = find_promise_constructor(frame.span, self.sources) {
            let constructor = get_span_text(span, self.sources);
            return Some(SynchronousCall {
                rule: Rule::ExecutorRunsAtOnce,
                span,
                clause: format!(
                    "`{constructor}` on {} calls its function at once",
                    self.describe_location(span)
                ),
            });
        }
        if frame.is_resumed || frame.call_span.is_none() {
            return None;
        }
        let is_emit_call =
            |event: &Event| matches!(event, Event::Guest(GuestEvent::Emit { span, .. }) if *span == frame.call_span);
        let job_start = self.get_start_record(self.trace.find_running_job(frame.enter_record)?);
        if self.trace.records[job_start..frame.enter_record]
            .iter()
            .any(|record| is_emit_call(&record.event))
        {
            return Some(SynchronousCall {
                rule: Rule::EmitCallsListeners,
                span: frame.call_span,
                clause: format!("{} calls its listeners at once", self.describe_call(frame.call_span)),
            });
        }

        let definition = get_span_text(frame.span, self.sources);
        let after_keyword = definition.strip_prefix("async")?;
        if !after_keyword.starts_with([' ', '(', '{']) || definition.split('(').next()?.contains('*') {
            return None;
        }
        let function = if frame.name.is_empty() {
            format!("the async function on {}", self.describe_location(frame.span))
        } else {
            format!("the async function `{}`", frame.name)
        };
        Some(SynchronousCall {
            rule: Rule::AsyncFunctionStartsAtOnce,
            span: frame.call_span,
            clause: format!("{function} starts as soon as it is called, and runs like any other until an `await`"),
        })
    }

    /// Describes the chain of jobs from the script to `job_index`, which prints `subject`.
    fn describe_path(&self, job_index: usize, subject: &str) -> String {
        let mut chain: Vec<usize> = Vec::new();
        for link in self.trace.ancestors(job_index).take_while(|link| *link != SCRIPT_JOB) {
            chain.push(link);
            if self.job(link).queue == Queue::Listeners {
                break;
            }
        }
        chain.reverse();
        if chain.is_empty() {
            return format!("{} prints {subject} as it runs.", self.describe_job(SCRIPT_JOB));
        }

        let time = self.describe_time(self.get_start_record(job_index));
        let last_link = self.describe_job(job_index);
        let earlier_links = match &chain[..chain.len() - 1] {
            [] => return format!("{last_link} prints {subject}, {time}."),
            [first, skipped @ ..] if chain.len() > MAX_NAMED_LINK_COUNT => {
                vec![self.describe_job(*first), format!("{} more callbacks", skipped.len())]
            }
            links => links.iter().map(|link| self.describe_job(*link)).collect(),
        };
        capitalize_sentence(&format!(
            "{} → {last_link}, which prints {subject} {time}.",
            earlier_links.join(" → ")
        ))
    }

    pub(super) fn add_job_label(&self, explanation: &mut Explanation, job_index: usize) {
        let job = self.job(job_index);
        let label = match job.queue {
            _ if self.details(job_index).ordinal.is_some() && job.queue == Queue::Timers => {
                "sets a timer each time".into()
            }
            Queue::Timers => format!("waits {}", self.describe_delay(job_index)),
            Queue::Pool => "runs on the thread pool".into(),
            Queue::Listeners => format!("listens for `{}`", self.get_event_name(job_index)),
            queue => format!("goes through the {}", queue.name()),
        };
        explanation.add_label(self.get_cited_span(job_index), label);
    }
}
