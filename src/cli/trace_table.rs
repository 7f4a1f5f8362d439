//! A trace as a table: a row for each callback, and under it what the callback did.

use anstyle::{AnsiColor, Style};

use super::terminal::{BOLD, DIM, GREEN, RED, escape_controls};
use crate::base::source::{Source, Span};
use crate::event_loop::{DelayCause, Stream};
use crate::program::Program;
use crate::runtime::Queue;
use crate::trace::{AsyncId, Event, Record};

/// Formats the records of one run, in order.
pub(super) struct TraceTable {
    program: Program,
    sources: Vec<Source>,
    has_written_header: bool,
}

/// The fixed-width cells at the start of a row.
#[derive(Default)]
struct RowPrefix<'a> {
    turn: &'a str,
    phase: &'a str,
    queue: &'a str,
    queue_style: Style,
    line: &'a str,
    id: &'a str,
    parent_id: &'a str,
}

impl std::fmt::Display for RowPrefix<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let RowPrefix {
            turn,
            phase,
            queue,
            queue_style,
            line,
            id,
            parent_id,
        } = self;
        write!(
            formatter,
            "{turn:>4}  {phase:<10} {queue_style}{queue:<10}{queue_style:#} "
        )?;
        write!(formatter, "{line:>4} {id:>4} {parent_id:>4}  ")
    }
}

impl TraceTable {
    pub(super) fn new(program: &Program) -> TraceTable {
        TraceTable {
            program: program.clone(),
            sources: program.sources(),
            has_written_header: false,
        }
    }

    /// Returns the rows for `record`, after the header if they are the first. Returns `None` for an omitted event.
    pub(super) fn format_record(&mut self, record: &Record) -> Option<String> {
        let rows = self.format_event(record)?;
        if self.has_written_header {
            return Some(rows);
        }
        self.has_written_header = true;
        let header = RowPrefix {
            turn: "turn",
            phase: "phase",
            queue: "queue",
            queue_style: Style::new(),
            line: "line",
            id: "id",
            parent_id: "by",
        };
        Some(format!("{DIM}{header}what{DIM:#}\n{rows}"))
    }

    fn format_event(&self, record: &Record) -> Option<String> {
        let detail = match &record.event {
            Event::Start {
                id,
                scheduled_by,
                primitive,
                queue,
                span,
            } => {
                let (queue, queue_style) = get_queue_label(*queue);
                let prefix = RowPrefix {
                    turn: &record.turn.to_string(),
                    phase: record.phase.name(),
                    queue,
                    queue_style,
                    line: &self.format_location(*span),
                    id: &format_id(*id),
                    parent_id: &scheduled_by.map(format_id).unwrap_or_default(),
                };
                let name = primitive.map_or("top level", |primitive| self.program.primitive_name(primitive));
                return Some(format!("{prefix}{BOLD}{name}{BOLD:#}\n"));
            }
            Event::Queue {
                id,
                primitive,
                queue,
                span,
                due_ms,
                ..
            } => {
                let (queue, style) = get_queue_label(*queue);
                let name = self.program.primitive_name(*primitive);
                let mut row = format!("{}  {DIM}queues{DIM:#} {} {name}", RowPrefix::default(), format_id(*id));
                if !span.is_none() {
                    row += &format!(" (line {})", self.format_location(*span));
                }
                row += &format!(" → {style}{queue}{style:#}");
                if let Some(due_ms) = due_ms {
                    row += &format!(", due at {due_ms} ms");
                }
                return Some(row + "\n");
            }
            Event::Print { stream, text, .. } => return Some(format_print_rows(record, *stream, text)),
            Event::Clear { id, .. } => format!("  {DIM}clears{DIM:#} {}", format_id(*id)),
            Event::Reference { id, referenced, .. } => {
                let verb = if *referenced { "refs" } else { "unrefs" };
                format!("  {DIM}{verb}{DIM:#} {}", format_id(*id))
            }
            Event::Clock { ms, cause } => {
                let indent = if record.running_id.is_some() { "  " } else { "" };
                format!(
                    "{indent}{DIM}{} {ms} ms, to {} ms{DIM:#}",
                    describe_delay(*cause),
                    record.clock_ms
                )
            }
            Event::PoolStep {
                id,
                completed_steps,
                total_steps,
            } if completed_steps < total_steps => {
                format!(
                    "{DIM}{} finishes round trip {completed_steps} of {total_steps}{DIM:#}",
                    format_id(*id)
                )
            }
            Event::Unhandled { .. } => format!("{RED}a rejection has no handler{RED:#}"),
            Event::Uncaught { text, .. } => format!("{RED}uncaught{RED:#} {}", escape_controls(text)),
            Event::PoolStep { .. } | Event::Phase | Event::End | Event::Input { .. } | Event::Guest(_) => return None,
        };
        Some(format_detail_row(record, &detail))
    }

    /// Returns the line number of `span`, after its file name unless it is in the main file.
    fn format_location(&self, span: Span) -> String {
        match self.sources.get(span.file as usize) {
            Some(source) if span.file > 0 => format!("{}:{}", source.name, source.line_number(span.start)),
            Some(source) if !span.is_none() => source.line_number(span.start).to_string(),
            _ => String::new(),
        }
    }
}

/// Formats a row that holds `text`. It names the turn and the phase only if no callback's row above does.
fn format_detail_row(record: &Record, text: &str) -> String {
    if record.running_id.is_some() {
        return format!("{}{text}\n", RowPrefix::default());
    }
    let prefix = RowPrefix {
        turn: &record.turn.to_string(),
        phase: record.phase.name(),
        ..RowPrefix::default()
    };
    format!("{prefix}{text}\n")
}

fn format_print_rows(record: &Record, stream: Stream, text: &str) -> String {
    let (verb, style) = match stream {
        Stream::Stdout => ("prints", GREEN.bold()),
        Stream::Stderr => ("stderr", RED),
    };
    let mut rows = String::new();
    for line in text.lines() {
        rows += &format_detail_row(
            record,
            &format!("  {DIM}{verb}{DIM:#} {style}{}{style:#}", escape_controls(line)),
        );
    }
    rows
}

fn format_id(id: AsyncId) -> String {
    format!("#{}", id.0)
}

fn describe_delay(cause: DelayCause) -> &'static str {
    match cause {
        DelayCause::Sleep => "sleeps",
        DelayCause::Busy => "is busy for",
        DelayCause::FirstPrint => "first print takes",
        DelayCause::Turns | DelayCause::Compute => "long work takes",
        DelayCause::Slip => "the clock ticks",
        DelayCause::Skew => "Date.now() ticks ahead, and the clock moves",
    }
}

/// Returns the name and the style of `queue`.
fn get_queue_label(queue: Queue) -> (&'static str, Style) {
    match queue {
        Queue::Script => ("script", Style::new()),
        Queue::Ticks => ("nextTick", AnsiColor::Magenta.on_default()),
        Queue::Microtasks => ("microtasks", AnsiColor::Cyan.on_default()),
        Queue::Timers => ("timers", AnsiColor::Yellow.on_default()),
        Queue::Pending => ("pending", AnsiColor::Red.on_default()),
        Queue::Pool => ("pool", AnsiColor::Blue.on_default()),
        Queue::Immediates => ("immediates", AnsiColor::Green.on_default()),
        Queue::Closing => ("closing", AnsiColor::Red.on_default()),
        Queue::Listeners => ("listeners", Style::new()),
        Queue::Messages => ("messages", AnsiColor::Green.on_default()),
        Queue::PageTasks => ("page", AnsiColor::Red.on_default()),
        Queue::Continuations => ("same task", Style::new()),
        Queue::Frames => ("frames", AnsiColor::Blue.on_default()),
    }
}
