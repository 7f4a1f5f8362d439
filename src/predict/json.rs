//! A prediction in the form that `predict --json` prints.

use serde::Serialize;

use super::{Margin, Order, Prediction, ReplayToken};
use crate::event_loop::{InputKind, Stream};
use crate::host::PollRecord;
use crate::program::Program;
use crate::run;

/// The JSON of one prediction. `docs/commands.md` documents the fields.
#[derive(Serialize)]
pub(crate) struct PredictionJson<'a> {
    runtime: &'static str,
    #[serde(rename = "module")]
    is_module: bool,
    slack_ms: u32,
    complete: bool,
    #[serde(rename = "sampled", skip_serializing_if = "Vec::is_empty")]
    sampled_inputs: Vec<InputKind>,
    /// Absent if the margin is unknown, and null if no slip gives a new order.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_slip_ms: Option<Option<u64>>,
    orders: Vec<OrderJson<'a>>,
    /// The first order beyond the slack, if that is a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_failure: Option<OrderJson<'a>>,
    /// Sentences about what the result depends on.
    #[serde(rename = "remarks", skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// The JSON of one order.
#[derive(Serialize)]
struct OrderJson<'a> {
    /// The position among all orders, from 1. Present only if some orders are left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<usize>,
    stdout: Vec<&'a str>,
    stderr: Vec<&'a str>,
    exit_code: Option<i32>,
    slip_ms: u64,
    /// The stream of each line in turn, if the program wrote to stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    streams: Option<Vec<Stream>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    schedule: Option<ScheduleJson>,
    #[serde(rename = "replay")]
    replay_token: String,
}

/// The JSON of a schedule, for `--schedules`.
#[derive(Serialize)]
struct ScheduleJson {
    first_print_ms: u32,
    polls: Vec<PollRecord>,
}

impl Prediction {
    /// Returns the JSON form. With a `replay_step_limit`, each order also gets a schedule that produces it.
    ///
    /// With `selected_indices`, only those orders are included, each with its number.
    pub(crate) fn to_json<'a>(
        &'a self,
        program: &Program,
        replay_step_limit: Option<u64>,
        selected_indices: Option<&[usize]>,
    ) -> PredictionJson<'a> {
        let convert_order = |order| self.convert_order(order, program, replay_step_limit);
        let orders = match selected_indices {
            Some(indices) => indices
                .iter()
                .map(|index| OrderJson {
                    number: Some(index + 1),
                    ..convert_order(&self.orders[*index])
                })
                .collect(),
            None => self.orders.iter().map(convert_order).collect(),
        };
        PredictionJson {
            runtime: program.profile.name,
            is_module: program.is_module,
            slack_ms: program.slack,
            complete: self.complete,
            sampled_inputs: self.sampled_inputs.iter().map(|input| input.kind).collect(),
            next_slip_ms: match self.margin {
                Margin::None => Some(None),
                Margin::At(slip) => Some(Some(slip)),
                Margin::Unknown => None,
            },
            orders,
            next_failure: self.find_margin_failure().map(convert_order),
            warnings: Vec::new(),
        }
    }

    fn convert_order<'a>(&self, order: &'a Order, program: &Program, replay_step_limit: Option<u64>) -> OrderJson<'a> {
        let schedule = order.solve_schedule(program);
        let mut json = OrderJson {
            number: None,
            stdout: order.stdout(),
            stderr: order.stream_lines(Stream::Stderr).collect(),
            exit_code: order.termination.exit_code(),
            slip_ms: order.slip,
            streams: None,
            schedule: None,
            replay_token: ReplayToken::new(program, schedule.clone(), self.reads_clock).encode(),
        };
        if !json.stderr.is_empty() {
            json.streams = Some(order.lines.iter().map(|line| line.stream).collect());
        }
        json.stderr.extend(order.fatal_message());
        if let Some(step_limit) = replay_step_limit
            && !order.exceeds_step_limit()
        {
            let (first_print_ms, polls) = run::record_polls(program, schedule, step_limit);
            json.schedule = Some(ScheduleJson { first_print_ms, polls });
        }
        json
    }
}
