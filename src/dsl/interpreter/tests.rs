//! Tests of whole programs.

mod browser;
mod limits;
mod misconceptions;
mod semantics;
mod trace_events;

use crate::run::{RunResult, simulate};
use crate::{Options, Program, Schedule, Termination, test_support};

const STEP_LIMIT: u64 = 200_000_000;

fn load_program(text: &str) -> Program {
    test_support::load_program(text, Options::default())
}

fn run_program(program: &Program) -> RunResult {
    simulate(program, Schedule::calm(), STEP_LIMIT)
}

/// Returns the output lines of the baseline run, joined by ` | `.
fn capture_output(program: &Program) -> String {
    let result = run_program(program);
    let lines: Vec<&str> = result.lines.iter().map(|line| &*line.text).collect();
    lines.join(" | ")
}

fn run_to_termination(text: &str, step_limit: u64) -> Termination {
    simulate(&load_program(text), Schedule::calm(), step_limit)
        .summary
        .termination
}
