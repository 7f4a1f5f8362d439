//! `loopdsl predict`.

use serde_json::json;

use super::error::{CommandError, CommandResult, exit_code_for};
use super::order_filter::{self, OrderFilter};
use super::order_table::{self, MAX_SUMMARY_LINE_COUNT, Verbosity};
use super::settings::{ProgramArgs, RuntimeSelection};
use super::terminal::{self, BOLD, YELLOW, format_paragraph};
use crate::base::diagnostic::Diagnostic;
use crate::explain::{self, Analysis, format_count, join_with_and};
use crate::predict::Margin;
use crate::predict::PredictionJson;
use crate::program::{Options, Program};
use crate::runtime::Profile;

/// More orders than this get a summary instead of a table.
const MAX_COLUMN_COUNT: usize = 6;
const MAX_RACE_COUNT: usize = 6;
const MAX_UNFINISHED_FUNCTION_COUNT: usize = 3;

/// The arguments of `loopdsl predict`.
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    filter: OrderFilter,
    /// Write the result as JSON
    #[arg(long)]
    json: bool,
    /// Add to each order a schedule that produces it
    #[arg(long, requires = "json")]
    schedules: bool,
    /// Show every order and every line, however many
    #[arg(long, conflicts_with = "json")]
    full: bool,
}

/// Lists the program's orders on one runtime, or on all.
pub(super) fn run_command(args: Args) -> CommandResult {
    if args.program.settings.runtime == Some(RuntimeSelection::All) {
        return compare_runtimes(&args);
    }
    let analysis = args.program.settings.analyse_program(args.program.load_program()?)?;
    if args.json {
        terminal::write_json(&create_json(&analysis, &args));
    } else {
        let module_suffix = if analysis.program.is_module {
            ", as a module"
        } else {
            ""
        };
        let runtime_label = format!("{}{module_suffix}", analysis.program.profile.name);
        terminal::write_styled(&format_report(&analysis, &runtime_label, &args));
        report_other_module_type(&analysis);
    }
    let diagnostics: Vec<Diagnostic> = analysis
        .prediction
        .warnings
        .iter()
        .map(explain::create_warning_diagnostic)
        .collect();
    terminal::write_diagnostics(&diagnostics, &analysis.sources);
    Ok(exit_code_for(!args.filter.finds_failure(&analysis.prediction)))
}

fn create_json<'a>(analysis: &'a Analysis, args: &Args) -> PredictionJson<'a> {
    let schedule_step_limit = if args.schedules {
        Some(args.program.settings.get_budget().run)
    } else {
        None
    };
    let selected_indices = args.filter.select_orders(&analysis.prediction);
    analysis.create_prediction_json(schedule_step_limit, selected_indices.as_deref())
}

/// Formats the orders and the races of `analysis`, under a title that names `runtime_label`.
fn format_report(analysis: &Analysis, runtime_label: &str, args: &Args) -> String {
    let orders = &analysis.prediction.orders;
    let mut text = String::new();
    let mut order_count = format_count(orders.len(), "order");
    if analysis.prediction.is_cut_short {
        let reason = analysis.explain_step_limit().unwrap_or_else(|| {
            "the search used up its budget, so there may be more orders. \
             A lower `--slack` or a higher `--effort` may finish it."
                .into()
        });
        text += &format_paragraph("", &format!("{YELLOW}Cut short:{YELLOW:#} {reason}"));
    }
    for input in &analysis.prediction.sampled_inputs {
        text += &format_paragraph(
            "",
            &format!("{YELLOW}Sampled:{YELLOW:#} {}", input.describe(&analysis.sources)),
        );
    }
    if !analysis.prediction.complete {
        order_count.insert_str(0, "At least ");
    }
    text += &if orders.len() == 1 && analysis.prediction.complete && analysis.prediction.margin == Margin::None {
        format!("{BOLD}Always prints ({runtime_label}):{BOLD:#}\n\n")
    } else {
        format!(
            "{BOLD}{order_count} on {runtime_label}{BOLD:#}, {}\n\n",
            analysis.describe_margin()
        )
    };

    if let Some(selected_indices) = args.filter.select_orders(&analysis.prediction) {
        let verbosity = if args.full {
            Verbosity::Full
        } else {
            Verbosity::Abbreviated
        };
        text += &args
            .filter
            .format_selection(&analysis.prediction, &selected_indices, verbosity);
        return text + &order_filter::format_margin_failure(&analysis.prediction);
    }
    text += &if args.full {
        order_table::format_table(orders, Verbosity::Full)
    } else if orders.len() > MAX_COLUMN_COUNT {
        order_table::format_summary(orders) + &order_filter::format_termination_groups(orders)
    } else {
        order_table::format_table(orders, Verbosity::Abbreviated)
    };

    text += &order_filter::format_margin_failure(&analysis.prediction);

    for sentence in analysis
        .describe_unfinished_functions()
        .iter()
        .take(MAX_UNFINISHED_FUNCTION_COUNT)
    {
        text += &format_paragraph("", &format!("\n{YELLOW}Unfinished:{YELLOW:#} {sentence}"));
    }

    let races = analysis.races();
    if !races.is_empty() {
        text += "\n";
    }
    for race in races.iter().take(MAX_RACE_COUNT) {
        text += &format_paragraph(
            "",
            &format!("{YELLOW}Race:{YELLOW:#} {}. {}", race.format_title(), race.cause),
        );
    }
    text
}

/// Writes a note if the program prints another order under the other module type.
fn report_other_module_type(analysis: &Analysis) {
    let Some(order) = explain::find_order_of_other_module_type(&analysis.program, &analysis.prediction) else {
        return;
    };
    let module_type = if analysis.program.is_module {
        "as CommonJS"
    } else {
        "as an ES module (`--module`, or an .mjs file)"
    };
    let lines = order_table::join_lines(&order_table::format_lines(&order), MAX_SUMMARY_LINE_COUNT);
    terminal::write_note(&format!("{module_type} this gives another order: {lines}"));
}

/// Predicts on every runtime, and reports each group of runtimes that have the same orders.
fn compare_runtimes(args: &Args) -> CommandResult {
    let settings = &args.program.settings;
    let (source, options) = args.program.read_source()?;
    let load_program = |profile| {
        Program::load(
            source.clone(),
            Options {
                runtime: Some(profile),
                ..options
            },
        )
    };
    let (groups, rejections) = explain::group_by_runtime(load_program, settings.get_budget());
    if groups.is_empty() {
        let default_rejection = rejections
            .into_iter()
            .find(|(profile, _)| *profile == Profile::default());
        let (_, diagnostics) = default_rejection.expect("every runtime rejected the program");
        return Err(CommandError::InvalidProgram {
            diagnostics,
            sources: vec![source],
        });
    }

    let mut has_failure = false;
    let mut sections = Vec::new();
    let mut groups_json = Vec::new();
    for group in groups {
        let mut runtime_names = Vec::<String>::new();
        let mut analyses = Vec::new();
        for (program, prediction) in group.members {
            has_failure |= args.filter.finds_failure(&prediction);
            runtime_names.push(program.profile.name.into());
            analyses.push(settings.create_analysis(program, prediction));
        }
        if args.json {
            let results: Vec<PredictionJson> = analyses.iter().map(|analysis| create_json(analysis, args)).collect();
            groups_json.push(json!({ "runtimes": runtime_names, "changes": group.changes, "results": results }));
        } else {
            let mut section = String::new();
            for change in group.changes {
                section += &format_paragraph("", &format!("{BOLD}What differs:{BOLD:#} {change}."));
            }
            sections.push(section + &format_report(&analyses[0], &join_with_and(&runtime_names), args));
        }
    }

    let mut rejections_json = Vec::new();
    // Most programs for Node cannot run in a browser, so that is not worth reporting.
    for (profile, diagnostics) in rejections.iter().filter(|(profile, _)| !profile.is_browser()) {
        let reason = diagnostics.first().map_or("", |diagnostic| &diagnostic.message);
        rejections_json.push(json!({ "runtime": profile.name, "reason": reason }));
        sections.push(format_paragraph(
            "",
            &format!("{BOLD}Not on {}:{BOLD:#} {reason}", profile.name),
        ));
    }

    if args.json {
        terminal::write_json(&json!({ "groups": groups_json, "refused": rejections_json }));
    } else {
        terminal::write_styled(&sections.join("\n"));
    }
    Ok(exit_code_for(!has_failure))
}
