//! `loopdsl verify`.

use std::path::PathBuf;

use super::error::{CommandResult, EXIT_CODE_INTERRUPTED, exit_code_for};
use super::order_table::{format_heading, join_lines};
use super::settings::{ProgramArgs, RuntimeSelection};
use super::terminal::{self, BOLD, DIM, GREEN, RED, escape_controls};
use crate::explain::format_count;
use crate::predict::Prediction;
use crate::runtime::Profile;
use crate::verify::{Comparison, NodeExecutable, NodeScript, VerifyError};

/// An order from this index on is listed only if Node printed it.
const MAX_UNOBSERVED_ROW_COUNT: usize = 8;
const MAX_LINES_PER_ROW: usize = 30;

/// The arguments of `loopdsl verify`.
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    /// The Node to run
    #[arg(long = "node", value_name = "PATH", default_value = "node")]
    node_path: PathBuf,
    /// How many times to run it
    #[arg(long = "runs", value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    run_count: u32,
}

/// Runs the program on Node, and fails if any run prints an order that was not predicted.
pub(super) fn run_command(mut args: Args) -> CommandResult {
    let node = NodeExecutable::probe(&args.node_path)?;
    args.program
        .settings
        .runtime
        .get_or_insert(RuntimeSelection::Single(node.find_nearest_profile()));
    let settings = &args.program.settings;
    let program = args.program.load_program()?;
    if program.profile.is_browser() {
        return Err(VerifyError::BrowserRuntime.into());
    }
    let prediction = settings.predict_orders(&program)?;
    if prediction.orders[0].exceeds_step_limit() {
        return Err(VerifyError::StepLimitExceeded.into());
    }

    let script = NodeScript::prepare(&program)?;
    delete_on_interrupt(&script);
    let outputs = node.count_outputs(
        script.path(),
        program.files.directory(),
        &program.directives.environment_variables,
        args.run_count,
    )?;
    drop(script);
    let step_limit = settings.get_budget().run;
    let comparison = Comparison::new(&program, &prediction, outputs, step_limit, |program| {
        settings.predict_orders(program).ok()
    });

    terminal::write_styled(&format!(
        "{}\n\n{}\n{}\n",
        format_title(&node, &program.profile, args.run_count),
        format_table(&prediction, &comparison),
        format_conclusion(&comparison, program.slack)
    ));
    Ok(exit_code_for(comparison.count_unpredicted_runs() == 0))
}

/// Makes Ctrl-C delete a temporary `script`, since a signal runs no destructor.
fn delete_on_interrupt(script: &NodeScript) {
    let NodeScript::Temporary(file) = script else { return };
    let path = file.path().to_owned();
    let _ = ctrlc::set_handler(move || {
        let _ = std::fs::remove_file(&path);
        std::process::exit(EXIT_CODE_INTERRUPTED.into());
    });
}

fn format_title(node: &NodeExecutable, profile: &Profile, run_count: u32) -> String {
    let qualifier = if profile.major_version == Some(node.major_version) {
        ""
    } else if *profile == node.find_nearest_profile() {
        " (the nearest that is modelled)"
    } else {
        " (as asked)"
    };
    let runs = format_count(run_count as usize, "run");
    format!(
        "{BOLD}{runs} on Node {}, against {}{qualifier}{BOLD:#}",
        node.version, profile.name
    )
}

fn format_table(prediction: &Prediction, comparison: &Comparison) -> String {
    let mut text = format!("  {DIM}runs  order            output{DIM:#}\n");
    for (order_index, order) in prediction.orders.iter().enumerate() {
        let run_count = comparison.run_counts[order_index];
        if run_count > 0 || order_index < MAX_UNOBSERVED_ROW_COUNT {
            let label = format_heading(order_index, order);
            text += &format_row(run_count, &label, &order.stdout(), order.termination.exit_code());
        }
    }
    for unlisted in &comparison.unlisted_outputs {
        let label = match unlisted.slip_ms {
            Some(slip_ms) => format!("slip {slip_ms} ms"),
            None => "NOT PREDICTED".into(),
        };
        text += &format_row(
            unlisted.run_count,
            &label,
            &unlisted.output.lines,
            unlisted.output.exit_code,
        );
    }
    text
}

fn format_row(run_count: u32, label: &str, lines: &[impl AsRef<str>], exit_code: Option<i32>) -> String {
    let output = escape_controls(&join_lines(lines, MAX_LINES_PER_ROW));
    let termination = match exit_code {
        Some(0) | None => String::new(),
        Some(exit_code) => format!(" [exit code {exit_code}]"),
    };
    format!("  {run_count:>4}  {label:<16} {output}{termination}\n")
}

fn format_conclusion(comparison: &Comparison, slack_ms: u32) -> String {
    let unpredicted_count = comparison.count_unpredicted_runs() as usize;
    if unpredicted_count > 0 {
        format!(
            "{RED}{} printed an order that was not predicted.{RED:#}",
            format_count(unpredicted_count, "run")
        )
    } else if comparison.unlisted_outputs.is_empty() {
        format!("{GREEN}Every run printed a predicted order.{GREEN:#}")
    } else {
        format!(
            "{GREEN}Every run printed a possible order,{GREEN:#} some with more slip than the slack of {slack_ms} ms."
        )
    }
}
