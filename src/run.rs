//! One run of a program, on the virtual clock or on any other host.

use std::cell::RefCell;
use std::rc::Rc;

use crate::base::cost;
use crate::base::source::Span;
use crate::event_loop::{EventLoop, Host, Stream, Termination, Warning};
use crate::host::{Console, PollRecord, Schedule, SchedulePolicy, SimulatedHost};
use crate::program::Program;
use crate::trace::{Event, OutputBuffer, OutputLine, Trace, Tracer};

/// How a run went, apart from its output.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunSummary {
    /// How the run ended.
    pub termination: Termination,
    /// Whether another schedule may give another order.
    pub may_race: bool,
    /// Whether the program read the clock.
    pub reads_clock: bool,
    pub(crate) loop_steps: u64,
    pub(crate) guest_steps: u64,
}

/// The result of [`simulate`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunResult {
    /// The lines of both streams, in the order in which they were written.
    pub lines: Vec<OutputLine>,
    /// What the result depends on.
    pub warnings: Vec<Warning>,
    /// The milliseconds by which the machine fell behind.
    pub slip: u64,
    /// How the run went.
    pub summary: RunSummary,
}

/// Runs `program` under `schedule` on the virtual clock, for at most `step_limit` steps of about 10 ns.
///
/// ```
/// use loopdsl::{Options, Program, Schedule, Source};
///
/// let source = Source::new("a.loop", None, "promise { log 2 }; tick { log 1 }");
/// let program = Program::load(source, Options::default()).unwrap();
/// let outcome = loopdsl::run::simulate(&program, Schedule::calm(), 1_000_000);
/// assert_eq!(outcome.lines.iter().map(|line| &*line.text).collect::<Vec<_>>(), ["1", "2"]);
/// ```
pub fn simulate(program: &Program, schedule: Schedule, step_limit: u64) -> RunResult {
    simulate_with_policy(program, schedule, step_limit)
}

/// Runs `program` on the virtual clock for at most `step_limit` steps, with each decision made by `policy`.
pub(crate) fn simulate_with_policy(program: &Program, policy: impl SchedulePolicy, step_limit: u64) -> RunResult {
    let mut console = OutputCollector::new(step_limit);
    let mut host = SimulatedHost::new(policy, &program.files, &mut console);
    let mut summary = run_on_host(program, &mut host, Some(step_limit), |host| !host.is_console_full());
    let slip = host.slip_ms as u64;
    if console.is_full() && summary.termination.exit_code().is_some() {
        summary.termination = Termination::StepLimitExceeded(Span::NONE);
    }
    RunResult {
        lines: console.output.into_lines(),
        warnings: console.warnings,
        slip,
        summary,
    }
}

/// Runs `program` until it terminates, exceeds `step_limit`, or `should_continue` returns false.
pub(crate) fn run_on_host<H: Host>(
    program: &Program,
    host: &mut H,
    step_limit: Option<u64>,
    mut should_continue: impl FnMut(&H) -> bool,
) -> RunSummary {
    let mut guest = program.create_guest(step_limit);
    let mut event_loop = EventLoop::new(program.profile, program.is_module);
    let mut loop_steps = 0;
    let termination = loop {
        loop_steps += 1;
        if let Some(termination) = event_loop.step(&mut *guest, host) {
            break termination;
        }
        let exceeds_limit = step_limit.is_some_and(|limit| guest.step_count() + loop_steps * cost::LOOP_STEP > limit);
        if exceeds_limit || !should_continue(host) {
            break Termination::StepLimitExceeded(Span::NONE);
        }
    };
    RunSummary {
        termination,
        may_race: event_loop.may_race(),
        reads_clock: event_loop.reads_clock(),
        loop_steps,
        guest_steps: guest.step_count(),
    }
}

/// Runs `program` under `schedule` on the virtual clock, and returns its trace.
pub(crate) fn record_trace(program: &Program, schedule: Schedule, step_limit: u64) -> Trace {
    let max_record_count = (step_limit / cost::TRACE_RECORD) as usize;
    let records = Rc::new(RefCell::new(Vec::new()));
    let has_capacity = |records: &RefCell<Vec<_>>| records.borrow().len() < max_record_count;

    let sink_records = records.clone();
    let mut remaining_bytes = step_limit;
    let tracer = Tracer::new(move |record| {
        if let Event::Print { text, .. } = &record.event {
            remaining_bytes = remaining_bytes.saturating_sub(text.len() as u64);
        }
        let mut records = sink_records.borrow_mut();
        if remaining_bytes > 0 && records.len() < max_record_count {
            records.push(record);
        }
    });

    let mut console = OutputCollector::new(0);
    let mut host = SimulatedHost::new(schedule, &program.files, &mut console);
    host.tracer = Some(tracer);
    let termination = run_on_host(program, &mut host, Some(step_limit), |_| has_capacity(&records)).termination;
    let is_truncated = !has_capacity(&records) || matches!(termination, Termination::StepLimitExceeded(_));
    Trace::new(records.take(), termination, is_truncated)
}

/// Runs `program` under `schedule`, and returns the duration of the first print and a record of each poll.
pub(crate) fn record_polls(program: &Program, schedule: Schedule, step_limit: u64) -> (u32, Vec<PollRecord>) {
    let mut console = OutputCollector::new(0);
    let mut host = SimulatedHost::new(schedule, &program.files, &mut console);
    host.poll_records = Some(vec![PollRecord::default()]);
    run_on_host(program, &mut host, Some(step_limit), |_| true);
    (host.first_print_ms, host.poll_records.unwrap_or_default())
}

/// A console that keeps a bounded amount of output.
pub(crate) struct OutputCollector {
    output: OutputBuffer,
    warnings: Vec<Warning>,
    /// `None` once a write has not fitted.
    remaining_bytes: Option<u64>,
}

impl OutputCollector {
    pub(crate) fn new(capacity_bytes: u64) -> OutputCollector {
        OutputCollector {
            output: OutputBuffer::default(),
            warnings: Vec::new(),
            remaining_bytes: Some(capacity_bytes),
        }
    }
}

impl Console for OutputCollector {
    fn print(&mut self, stream: Stream, text: &str, span: Span) {
        let required_bytes = text.len() as u64 + cost::OUTPUT_WRITE;
        self.remaining_bytes = self
            .remaining_bytes
            .and_then(|remaining_bytes| remaining_bytes.checked_sub(required_bytes));
        if !self.is_full() {
            self.output.push(stream, text, span);
        }
    }

    fn emit_warning(&mut self, warning: Warning) {
        warning.add_to(&mut self.warnings);
    }

    fn is_full(&self) -> bool {
        self.remaining_bytes.is_none()
    }
}
