//! Finds the predicted order that a run on Node printed.
//!
//! A number that comes from the clock differs on each run, and every other number must be equal. To tell them apart, an
//! order is replayed with perturbed clock readings: the numbers that change depend on the clock.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::event_loop::Stream;
use crate::host::{ClockReading, Schedule, SchedulePolicy, SimulatedHost};
use crate::predict::{Order, Prediction};
use crate::program::Program;
use crate::run::{OutputCollector, run_on_host};
use crate::runtime::DurationRange;
use crate::trace::{AsyncId, Event, Tracer};
use crate::trace::{OutputBuffer, OutputLine};

/// 398 days, 1 hour, 1 minute, 1 second and 1 ms, which changes every field of a formatted date.
const DATE_OFFSET_MS: u64 = 398 * 86_400_000 + 3_661_001;
/// How much later each reading is than the one before. A small drift keeps the control flow and the format of a
/// duration; a large one shows through rounding.
const DRIFTS_MS: [u64; 5] = [0, 1, 13, 137, 61_001];

/// Matches outputs against the orders of one prediction.
pub(super) struct OrderMatcher<'a> {
    program: &'a Program,
    prediction: &'a Prediction,
    step_limit: u64,
    /// For each order, its clock-dependent numbers, computed on first use.
    clock_numbers: Vec<OnceCell<FxHashSet<NumberPosition>>>,
}

/// The position of a number in standard output.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct NumberPosition {
    line_index: usize,
    /// Counts the numbers of that line, from 0.
    number_index: usize,
}

impl<'a> OrderMatcher<'a> {
    /// `prediction` is that of `program`, and `step_limit` bounds each replay.
    pub(super) fn new(program: &'a Program, prediction: &'a Prediction, step_limit: u64) -> OrderMatcher<'a> {
        let clock_numbers = vec![OnceCell::new(); prediction.orders.len()];
        OrderMatcher {
            program,
            prediction,
            step_limit,
            clock_numbers,
        }
    }

    /// Returns the index of the order that prints `lines` and ends with `exit_code`, apart from clock readings.
    pub(super) fn find_order(&self, lines: &[String], exit_code: Option<i32>) -> Option<usize> {
        let orders = self.prediction.orders.iter().enumerate();
        let mut candidates = orders.filter(|(_, order)| order.termination.exit_code() == exit_code);
        if let Some((index, _)) = candidates.clone().find(|(_, order)| order.stdout() == lines) {
            return Some(index);
        }
        if !self.prediction.reads_clock {
            return None;
        }
        let (index, _) = candidates.find(|(index, order)| self.differs_only_in_readings(*index, order, lines))?;
        Some(index)
    }

    fn differs_only_in_readings(&self, order_index: usize, order: &Order, lines: &[String]) -> bool {
        let predicted_lines = order.stdout();
        if predicted_lines.len() != lines.len() {
            return false;
        }
        let mut differences = Vec::new();
        for (line_index, (predicted, observed)) in predicted_lines.iter().zip(lines).enumerate() {
            match find_changed_numbers(line_index, predicted, observed) {
                Some(positions) => differences.extend(positions),
                None => return false,
            }
        }
        let clock_numbers = self.clock_numbers[order_index].get_or_init(|| self.find_clock_numbers(order));
        differences.iter().all(|position| clock_numbers.contains(position))
    }

    fn find_clock_numbers(&self, order: &Order) -> FxHashSet<NumberPosition> {
        let schedule = order.solve_schedule(self.program);
        let unperturbed = PerturbedSchedule {
            schedule,
            offset_ms: 0,
            drift_ms: 0,
            perturbs_observed: false,
        };
        let baseline = self.replay(unperturbed.clone());
        let mut positions = FxHashSet::default();
        for perturbs_observed in [false, true] {
            for drift_ms in DRIFTS_MS {
                let offset_ms = if drift_ms == 0 { DATE_OFFSET_MS } else { 0 };
                let perturbed = self.replay(PerturbedSchedule {
                    offset_ms,
                    drift_ms,
                    perturbs_observed,
                    ..unperturbed.clone()
                });
                // If the readings changed which code runs, a changed number may belong to another line.
                if !perturbed.has_same_control_flow(&baseline) {
                    continue;
                }
                for (line_index, (before, after)) in baseline.stdout.iter().zip(&perturbed.stdout).enumerate() {
                    positions.extend(find_changed_numbers(line_index, &before.text, &after.text).unwrap_or_default());
                }
            }
        }
        positions
    }

    fn replay(&self, schedule: PerturbedSchedule) -> Replay {
        let recording = Rc::new(RefCell::new((Vec::new(), OutputBuffer::default())));
        let sink = recording.clone();
        let mut console = OutputCollector::new(0);
        let mut host = SimulatedHost::new(schedule, &self.program.files, &mut console);
        host.tracer = Some(Tracer::new(move |record| {
            let (callbacks, output) = &mut *sink.borrow_mut();
            match record.event {
                Event::Start { id, .. } => callbacks.push(id),
                Event::Print {
                    stream: Stream::Stdout,
                    text,
                    span,
                } => output.push(Stream::Stdout, &text, span),
                _ => {}
            }
        }));
        run_on_host(self.program, &mut host, Some(self.step_limit), |_| true);
        let (callbacks, output) = recording.take();
        Replay {
            callbacks,
            stdout: output.into_lines(),
        }
    }
}

/// What one replay ran and printed.
struct Replay {
    callbacks: Vec<AsyncId>,
    stdout: Vec<OutputLine>,
}

impl Replay {
    /// Whether the same callbacks ran and the same calls printed, in the same sequence.
    fn has_same_control_flow(&self, other: &Replay) -> bool {
        self.callbacks == other.callbacks
            && self
                .stdout
                .iter()
                .map(|line| line.span)
                .eq(other.stdout.iter().map(|line| line.span))
    }
}

/// A schedule under which the program reads a later time than the loop does.
#[derive(Clone)]
struct PerturbedSchedule {
    schedule: Schedule,
    /// What was added to the latest perturbed reading.
    offset_ms: u64,
    /// How much `offset_ms` grows with each perturbed reading.
    drift_ms: u64,
    /// Whether readings that the program acts on are perturbed too, and not only those that it prints.
    perturbs_observed: bool,
}

impl SchedulePolicy for PerturbedSchedule {
    fn choose_slip_ms(&mut self, clock: i64) -> i64 {
        self.schedule.choose_slip_ms(clock)
    }

    fn choose_duration_ms(&mut self, range: DurationRange) -> u32 {
        self.schedule.choose_duration_ms(range)
    }

    fn choose_option(&mut self, option_count: usize, baseline_option: usize) -> usize {
        self.schedule.choose_option(option_count, baseline_option)
    }

    fn choose_idle_ms(&mut self, range: DurationRange) -> u32 {
        self.schedule.choose_idle_ms(range)
    }

    fn get_reading_offset(&mut self, reading: ClockReading) -> u64 {
        if reading == ClockReading::Observed && !self.perturbs_observed {
            return 0;
        }
        self.offset_ms += self.drift_ms;
        self.offset_ms
    }
}

/// Returns the numbers in which `left` and `right` differ, or `None` if they differ in anything else.
fn find_changed_numbers(line_index: usize, left: &str, right: &str) -> Option<Vec<NumberPosition>> {
    let (left_texts, left_numbers) = split_numbers(left);
    let (right_texts, right_numbers) = split_numbers(right);
    if left_texts != right_texts {
        return None;
    }
    let changed = (0..left_numbers.len()).filter(|index| left_numbers[*index] != right_numbers[*index]);
    Some(
        changed
            .map(|number_index| NumberPosition {
                line_index,
                number_index,
            })
            .collect(),
    )
}

/// Splits `line` into the texts around its numbers, and the numbers, each with its fraction.
fn split_numbers(line: &str) -> (Vec<&str>, Vec<&str>) {
    let count_digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let (mut texts, mut numbers) = (Vec::new(), Vec::new());
    let mut rest = line;
    while let Some(start) = rest.find(|character: char| character.is_ascii_digit()) {
        let mut end = start + count_digits(&rest[start..]);
        if let Some(fraction_length @ 1..) = rest[end..].strip_prefix('.').map(count_digits) {
            end += 1 + fraction_length;
        }
        texts.push(&rest[..start]);
        numbers.push(&rest[start..end]);
        rest = &rest[end..];
    }
    texts.push(rest);
    (texts, numbers)
}
