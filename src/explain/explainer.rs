//! The names that sentences give to jobs, source positions and points in a run.

use super::source_text::{format_call, get_span_text};
use super::text::{format_ordinal, is_identifier_character};
use super::trace_index::{JobDetails, TraceIndex, get_file_path, get_requested_delay};
use crate::base::source::{Source, Span};
use crate::program::Program;
use crate::runtime::{Phase, Primitive, Queue};
use crate::trace::{Event, Job, Trace};

/// The index of the top level in [`Trace::jobs`].
pub(super) const SCRIPT_JOB: usize = 0;

/// Describes one trace in sentences.
#[derive(Clone, Copy)]
pub(crate) struct TraceExplainer<'a> {
    pub(crate) program: &'a Program,
    pub(crate) sources: &'a [Source],
    pub(crate) trace: &'a Trace,
    pub(super) index: &'a TraceIndex,
}

impl<'a> TraceExplainer<'a> {
    pub(super) fn job(&self, job_index: usize) -> &'a Job {
        &self.trace.jobs[job_index]
    }

    pub(super) fn details(&self, job_index: usize) -> &'a JobDetails {
        &self.index.jobs[job_index]
    }

    /// Returns the record at which job `job_index` starts, or `usize::MAX` if it does not.
    pub(super) fn get_start_record(&self, job_index: usize) -> usize {
        self.job(job_index).start_record.unwrap_or(usize::MAX)
    }

    pub(super) fn is_browser(&self) -> bool {
        self.program.profile.is_browser()
    }

    pub(super) fn get_runtime_name(&self) -> &'static str {
        if self.is_browser() { "the browser" } else { "Node" }
    }

    /// Returns "line 3", with the file's name if the program has several.
    pub(crate) fn describe_location(&self, span: Span) -> String {
        let Some(source) = span.find_source(self.sources) else {
            return "an unknown line".into();
        };
        let line_number = source.line_number(span.start);
        if self.sources.len() > 1 {
            format!("line {line_number} of {}", self.program.files.get_relative_name(source))
        } else {
            format!("line {line_number}")
        }
    }

    /// Returns " on line 3", or nothing for [`Span::NONE`]. The column follows if the line repeats the span's text.
    pub(super) fn format_location_suffix(&self, span: Span) -> String {
        let Some(source) = span.find_source(self.sources) else {
            return String::new();
        };
        let line_range = source.line_index().line(source.line_number(span.start) - 1);
        let line_text = line_range.map_or("", |range| &source.text[range]);
        let span_text = get_span_text(span, self.sources);
        let words = line_text.split(|character| !is_identifier_character(character) && !"\"'".contains(character));
        let location = self.describe_location(span);
        if words.filter(|word| *word == span_text).count() > 1 {
            format!(" on {location}, column {}", source.column_number(span.start))
        } else {
            format!(" on {location}")
        }
    }

    /// Returns "`wait(1000)` on line 7" for the call whose callee ends with `span`.
    pub(super) fn describe_call(&self, span: Span) -> String {
        format!(
            "{} on {}",
            format_call(span, self.sources),
            self.describe_location(span)
        )
    }

    /// Returns the span that stands for job `job_index`: the program's call of a helper, or else the job's own.
    pub(super) fn get_cited_span(&self, job_index: usize) -> Span {
        self.details(job_index).delay_call.unwrap_or(self.job(job_index).span)
    }

    /// Returns a name for job `job_index` that no other job has, such as "the `then` on line 3".
    pub(crate) fn describe_job(&self, job_index: usize) -> String {
        let job = self.job(job_index);
        let details = self.details(job_index);
        let mut name = self.describe_call_site(job_index);

        let mut qualifiers = Vec::new();
        if let Some(call_span) = details.enclosing_call {
            qualifiers.push(format!("in {}", self.describe_call(call_span)));
        }
        if let Some(ordinal) = details.ordinal
            && !job.span.is_none()
        {
            qualifiers.push(format!("{} time", format_ordinal(ordinal)));
        }
        if !qualifiers.is_empty() {
            name += &format!(" ({})", qualifiers.join(", "));
        }
        name
    }

    /// Returns the name of the call that created job `job_index`, which other jobs may share.
    pub(super) fn describe_call_site(&self, job_index: usize) -> String {
        let job = self.job(job_index);
        match (job.primitive, self.details(job_index).delay_call) {
            (None, _) if self.program.is_module => "the module's top level".into(),
            (None, _) => "the script".into(),
            (_, Some(call_span)) => format!("the timer of {}", self.describe_call(call_span)),
            (Some(primitive), None) => {
                self.describe_callback(job_index, primitive) + &self.format_location_suffix(job.span)
            }
        }
    }

    /// Returns the name of job `job_index` without its position.
    fn describe_callback(&self, job_index: usize, primitive: Primitive) -> String {
        let job = self.job(job_index);
        let primitive_name = self.program.primitive_name(primitive);
        let span_text = get_span_text(job.span, self.sources);
        match primitive {
            Primitive::Await | Primitive::Adopt | Primitive::Reaction if job.span.is_none() => {
                "an internal promise step".into()
            }
            Primitive::Await if span_text == "for" => "the next round of the `for await`".into(),
            Primitive::Await if span_text == "await" => "the code after the `await`".into(),
            Primitive::Await => "the implicit `await`".into(),
            Primitive::Adopt => "the step that subscribes to the inner promise".into(),
            Primitive::Reaction => "the step that passes on the result".into(),
            Primitive::Continuation => "the next step of the same task".into(),
            Primitive::On => format!("the `{}` listener", self.get_event_name(job_index)),
            _ => match get_file_path(self.trace, job) {
                Some(path) => {
                    let file_name = path.rsplit(['/', '\\']).next().unwrap_or(path).replace('`', "'");
                    let operation = if primitive == Primitive::Stat { "`stat`" } else { "read" };
                    format!("the {operation} of `{file_name}`")
                }
                // A function of the runtime, such as `AbortSignal.timeout`, has set the timer.
                None if job.queue == Queue::Timers && !span_text.is_empty() && span_text != primitive_name => {
                    format!("the timer of {}", format_call(job.span, self.sources))
                }
                None => format!("the `{primitive_name}`"),
            },
        }
    }

    /// Returns the name of the job that queued job `job_index`.
    pub(super) fn describe_parent(&self, job_index: usize) -> String {
        match self.job(job_index).parent {
            Some(parent) => self.describe_job(parent),
            None => self.get_runtime_name().into(),
        }
    }

    /// Returns the process event that the listener `job_index` was added for.
    pub(super) fn get_event_name(&self, job_index: usize) -> &str {
        match &self.trace.records[self.job(job_index).queue_record].event {
            Event::Queue {
                event_name: Some(event_name),
                ..
            } => event_name,
            _ => "process",
        }
    }

    /// Returns a clause that says when the listener `job_index` runs.
    pub(super) fn describe_process_event(&self, job_index: usize) -> String {
        match self.get_event_name(job_index) {
            "exit" => "the process exits".into(),
            "beforeExit" => "the loop has run out of work".into(),
            "uncaughtException" => "an error goes uncaught".into(),
            "unhandledRejection" => "the ticks and microtasks have run out and a rejection still has no handler".into(),
            event_name => format!("`{event_name}` is emitted"),
        }
    }

    /// Returns what job `job_index` waits for once it is queued, such as "the check phase".
    pub(super) fn describe_awaited_phase(&self, job_index: usize) -> String {
        match self
            .job(job_index)
            .primitive
            .and_then(|primitive| primitive.info().phase)
        {
            Some(Phase::Render) => "the next frame".into(),
            Some(_) if self.is_browser() => "a task of its own".into(),
            Some(phase) => format!("the loop's {} phase", phase.name()),
            None if self.job(job_index).queue == Queue::Continuations => "its turn".into(),
            None => format!("its turn in the {}", self.job(job_index).queue.name()),
        }
    }

    /// Returns the effective delay of the timer `job_index`, with the reason if the program requested another.
    pub(super) fn describe_delay(&self, job_index: usize) -> String {
        let job = self.job(job_index);
        let delay_ms = job.delay_ms.expect("a timer has a delay");
        let requested = get_requested_delay(self.trace, job).unwrap_or(delay_ms.into());
        if requested > f64::from(i32::MAX) {
            format!(
                "{delay_ms} ms ({requested} is too large, so {} uses {delay_ms} ms)",
                self.get_runtime_name()
            )
        } else if self.is_browser() && f64::from(delay_ms) > requested.max(0.0) {
            format!("{delay_ms} ms (the minimum for deeply nested timers)")
        } else if self.is_browser() || requested >= 1.0 {
            format!("{delay_ms} ms")
        } else if requested == 0.0 {
            "1 ms (Node treats 0 as 1)".into()
        } else {
            "1 ms (Node's minimum)".into()
        }
    }

    /// Returns the position of the loop at `record_index`, such as "in the poll phase of turn 2".
    pub(crate) fn describe_time(&self, record_index: usize) -> String {
        match self.trace.turn_and_phase(record_index) {
            _ if self.trace.find_running_job(record_index) == Some(SCRIPT_JOB) => "during the top level".into(),
            (_, Phase::Script) => "right after the top level, before the loop starts".into(),
            (0, Phase::Timers) => "in the timers phase before the first turn".into(),
            (_, Phase::BeforeExit) => "when the loop has run out of work (`beforeExit`)".into(),
            (_, Phase::Exit) => "as the process exits".into(),
            (turn, Phase::Task) => format!("in the task of turn {turn}"),
            (turn, Phase::Render) => format!("in the frame of turn {turn}"),
            (turn, phase) => format!("in the {} phase of turn {turn}", phase.name()),
        }
    }
}
