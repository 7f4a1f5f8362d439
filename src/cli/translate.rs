//! `loopdsl js`.

use super::error::{CommandError, CommandResult, EXIT_CODE_SUCCESS};
use super::settings::ProgramArgs;
use super::terminal;

/// The arguments of `loopdsl js`.
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    program: ProgramArgs,
}

/// Prints the JavaScript translation of a `.loop` program.
pub(super) fn run_command(args: Args) -> CommandResult {
    let program = args.program.load_program()?;
    let Some(script) = program.translate_to_javascript() else {
        return Err(CommandError::NotTranslatable {
            name: program.source.name,
        });
    };
    terminal::write_raw(script.as_bytes());
    Ok(EXIT_CODE_SUCCESS)
}
