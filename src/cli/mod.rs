//! The command line: one file for each command. Only this module prints and exits.

mod check;
mod error;
mod fmt;
mod generate;
mod input;
mod live_output;
mod lsp;
mod order_filter;
mod order_table;
mod predict;
mod quiz;
mod run;
mod settings;
mod terminal;
mod trace_table;
mod translate;
mod verify;
mod view;
mod why;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use error::{CommandResult, EXIT_CODE_ERROR, EXIT_CODE_SUCCESS};

/// Every order that Node's event loop can print, and why.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  loopdsl predict puzzle.js")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a program on a real event loop
    #[command(after_help = "Example:\n  loopdsl run puzzle.loop --trace")]
    Run(run::Args),
    /// List every order that a program can print
    #[command(after_help = "Example:\n  loopdsl predict puzzle.js --runtime all")]
    Predict(predict::Args),
    /// Explain why a line prints before another, when it does or never, or why the run ends
    #[command(after_help = "Example:\n  loopdsl why puzzle.loop tick promise")]
    Why(why::Args),
    /// Step through a run in a page
    #[command(after_help = "Example:\n  loopdsl view puzzle.loop -o puzzle.html")]
    View(view::Args),
    /// Predict the order yourself: the course, or a file or folder of your own
    #[command(after_help = "Example:\n  loopdsl quiz puzzle.loop --answer \"main | tick | promise\"")]
    Quiz(quiz::Args),
    /// Print a new puzzle
    #[command(after_help = "Example:\n  loopdsl generate --seed 7 --level 3")]
    Generate(generate::Args),
    /// Report errors and warnings, and compare `@expect` lines with the prediction
    #[command(after_help = "Example:\n  loopdsl check examples")]
    Check(check::Args),
    /// Print the JavaScript that a .loop program means
    #[command(after_help = "Example:\n  loopdsl js puzzle.loop > puzzle.js")]
    Js(translate::Args),
    /// Run a program on your own Node, and set what it printed beside the prediction
    #[command(after_help = "Example:\n  loopdsl verify puzzle.loop --runs 50")]
    Verify(verify::Args),
    /// Format .loop files in place
    #[command(after_help = "Example:\n  loopdsl fmt examples --check")]
    Fmt(fmt::Args),
    /// Start the language server on standard input and output
    #[command(after_help = "Example:\n  loopdsl lsp --stdio")]
    Lsp(lsp::Args),
    /// Print a script that completes commands in a shell
    #[command(after_help = "Example:\n  loopdsl completions bash > ~/.local/share/bash-completion/completions/loopdsl")]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process's arguments name, and returns its exit code.
pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let exit_code = match crate::javascript::with_stack(|| dispatch_command(command)) {
        Ok(exit_code) => exit_code,
        Err(error) => {
            error.report();
            EXIT_CODE_ERROR
        }
    };
    exit_code.into()
}

fn dispatch_command(command: Command) -> CommandResult {
    match command {
        Command::Run(args) => run::run_command(args),
        Command::Predict(args) => predict::run_command(args),
        Command::Why(args) => why::run_command(args),
        Command::View(args) => view::run_command(args),
        Command::Quiz(args) => quiz::run_command(args),
        Command::Generate(args) => generate::run_command(args),
        Command::Check(args) => check::run_command(args),
        Command::Js(args) => translate::run_command(args),
        Command::Verify(args) => verify::run_command(args),
        Command::Fmt(args) => fmt::run_command(args),
        Command::Lsp(args) => lsp::run_command(args),
        Command::Completions { shell } => print_completions(shell),
    }
}

fn print_completions(shell: clap_complete::Shell) -> CommandResult {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "loopdsl", &mut script);
    terminal::write_raw(&script);
    Ok(EXIT_CODE_SUCCESS)
}
