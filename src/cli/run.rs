//! `loopdsl run`.

use std::io::{self, IsTerminal, Write};

use super::error::{CommandError, CommandResult};
use super::settings::ProgramArgs;
use super::trace_table::TraceTable;
use super::{live_output, terminal};
use crate::base::DiagnosticCode;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::event_loop::{ExternalInputs, FatalError, Stream, Termination, Warning};
use crate::explain;
use crate::host::{Console, RealHost, Schedule, SimulatedHost};
use crate::predict::{Budget, ReplayToken, predict};
use crate::program::Program;
use crate::run::{RunSummary, run_on_host};
use crate::trace::{Tracer, format_json_line};

/// Enough to find a second order of a puzzle, in about a millisecond.
const RACE_PROBE_BUDGET: Budget = Budget {
    run: 300_000,
    search: 150_000,
    margin: 0,
};

/// The arguments of `loopdsl run`.
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// Run the calm schedule on a virtual clock: at once, and the same each time
    #[arg(long = "virtual")]
    is_virtual: bool,
    /// Run order N of `predict` on the virtual clock
    #[arg(long = "order", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    order_number: Option<u32>,
    /// Run the order of a `replay` token from `predict --json`, without a search
    #[arg(long = "replay", value_name = "TOKEN", conflicts_with = "order_number")]
    replay_token: Option<String>,
    /// Show each step, with its turn, phase and queue
    #[arg(long)]
    trace: bool,
    /// Write the trace as JSON, one event a line
    #[arg(long, requires = "trace")]
    json: bool,
}

/// Forwards a program's output to this process's streams, and collects its warnings.
struct ProcessConsole {
    /// True if a trace shows the output instead.
    is_muted: bool,
    warnings: Vec<Warning>,
}

impl Console for ProcessConsole {
    fn print(&mut self, stream: Stream, text: &str, _: Span) {
        if self.is_muted {
            return;
        }
        match stream {
            Stream::Stdout => live_output::write_stdout(text.as_bytes()),
            Stream::Stderr => live_output::write_stderr(text),
        }
    }

    fn emit_warning(&mut self, warning: Warning) {
        warning.add_to(&mut self.warnings);
    }
}

/// Runs the program once, and returns its own exit code.
pub(super) fn run_command(args: Args) -> CommandResult {
    let (program, schedule) = load_program_and_schedule(&args)?;
    let tracer = if args.json {
        Some(create_json_tracer(&program))
    } else if args.trace {
        Some(create_table_tracer(&program))
    } else {
        None
    };
    let mut console = ProcessConsole {
        is_muted: args.trace,
        warnings: Vec::new(),
    };

    let summary = if let Some(schedule) = schedule {
        let mut host = SimulatedHost::new(schedule, &program.files, &mut console);
        host.tracer = tracer;
        run_on_host(&program, &mut host, None, |_| true)
    } else {
        let mut host = RealHost::new(program.files.clone(), &mut console).map_err(CommandError::HostFailed)?;
        host.tracer = tracer;
        run_on_host(&program, &mut host, None, |_| true)
    };
    if args.json {
        let exit_event = serde_json::json!({ "event": "exit", "exit_code": summary.termination.exit_code() });
        live_output::write_stdout(format!("{exit_event}\n").as_bytes());
    }
    live_output::flush_stdout();

    let diagnostics: Vec<Diagnostic> = console
        .warnings
        .iter()
        .map(explain::create_warning_diagnostic)
        .collect();
    terminal::write_diagnostics(&diagnostics, &program.sources());
    report_termination(&program, &summary.termination)?;
    if io::stderr().is_terminal() && has_other_orders(&program, &summary) {
        terminal::write_note("this program has other possible orders; `loopdsl predict` lists them");
    }
    Ok(summary.termination.exit_code().unwrap_or(1) as u8)
}

/// Loads the program, and returns it with the schedule to simulate, or with `None` for a real run.
fn load_program_and_schedule(args: &Args) -> Result<(Program, Option<Schedule>), CommandError> {
    let settings = &args.program.settings;
    let (source, mut options) = args.program.read_source()?;
    let mut schedule = None;
    if let Some(encoded_token) = &args.replay_token {
        let token = ReplayToken::decode(encoded_token)?;
        token.apply_to_options(&source.text, &mut options)?;
        schedule = Some(token.into_schedule());
    } else if let Some(order_number) = args.order_number {
        let program = settings.compile_program(source.clone(), options)?;
        let orders = settings.predict_orders(&program)?.orders;
        let order_number = order_number as usize;
        let order = orders.get(order_number - 1).ok_or(CommandError::NoSuchOrder {
            order_number,
            order_count: orders.len(),
        })?;
        schedule = Some(order.solve_schedule(&program));
    } else if args.is_virtual {
        options.inputs = ExternalInputs::default();
        schedule = Some(Schedule::calm());
    } else {
        options.inputs = ExternalInputs::for_real_run();
    }
    Ok((settings.compile_program(source, options)?, schedule))
}

fn create_json_tracer(program: &Program) -> Tracer {
    let sources = program.sources();
    Tracer::new(move |record| live_output::write_stdout((format_json_line(&record, &sources) + "\n").as_bytes()))
}

fn create_table_tracer(program: &Program) -> Tracer {
    let mut table = TraceTable::new(program);
    let colour_choice = anstream::AutoStream::choice(&io::stdout());
    Tracer::new(move |record| {
        let Some(rows) = table.format_record(&record) else {
            return;
        };
        let mut buffer = anstream::AutoStream::new(Vec::new(), colour_choice);
        buffer.write_all(rows.as_bytes()).expect("a write to a vector succeeds");
        live_output::write_stdout(&buffer.into_inner());
    })
}

/// Explains an abnormal `termination` on stderr. Fails if the run was aborted.
fn report_termination(program: &Program, termination: &Termination) -> Result<(), CommandError> {
    match termination {
        Termination::Aborted(diagnostic) => {
            return Err(CommandError::InvalidProgram {
                diagnostics: vec![diagnostic.clone()],
                sources: program.sources(),
            });
        }
        Termination::Crashed { error, .. } => terminal::write_diagnostics(&[describe_crash(error)], &program.sources()),
        Termination::Finished { is_unsettled: true, .. } => terminal::write_note("a top-level `await` never settled"),
        _ => {}
    }
    Ok(())
}

fn describe_crash(error: &FatalError) -> Diagnostic {
    let thrown = &error.thrown;
    if error.rejection.is_some() {
        let message = format!("Unhandled rejection: {}", thrown.text);
        Diagnostic::error(DiagnosticCode::UnhandledRejection, thrown.span, message)
            .with_label("rejected here, with no handler by the end of the drain")
    } else {
        Diagnostic::error(
            DiagnosticCode::UncaughtException,
            thrown.span,
            format!("Uncaught {}", thrown.text),
        )
        .with_label("thrown here")
    }
}

/// Whether a brief search finds a second order of `program`, whose run gave `summary`.
fn has_other_orders(program: &Program, summary: &RunSummary) -> bool {
    summary.may_race
        && summary.guest_steps < RACE_PROBE_BUDGET.run
        && predict(program, RACE_PROBE_BUDGET).is_ok_and(|prediction| prediction.orders.len() > 1)
}
