//! `loopdsl lsp`.

use std::io;
use std::process::{self, Command};

use super::error::{CommandError, CommandResult, EXIT_CODE_SUCCESS, exit_code_for};
use crate::lsp;

/// The arguments of `loopdsl lsp`.
#[derive(clap::Args)]
pub(super) struct Args {
    /// Accepted because many editors pass it; there is no other transport
    #[arg(long)]
    stdio: bool,
    /// Be the child process in which the server runs programs
    #[arg(long = "worker", hide = true)]
    is_worker: bool,
}

/// Runs the server or its worker. The server's exit code is 1 if the client left without a `shutdown` request.
pub(super) fn run_command(args: Args) -> CommandResult {
    if args.is_worker {
        lsp::run_worker(|| process::exit(EXIT_CODE_SUCCESS.into())).map_err(CommandError::ServerFailed)?;
        return Ok(EXIT_CODE_SUCCESS);
    }
    let was_shut_down = lsp::serve_stdio(create_worker_command).map_err(CommandError::ServerFailed)?;
    Ok(exit_code_for(was_shut_down))
}

fn create_worker_command() -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["lsp", "--worker"]);
    Ok(command)
}
