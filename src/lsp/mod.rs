//! The language server. Only this module knows the protocol.
//!
//! Requests that need only the text are answered directly. Running a program is left to a `worker`: a child process of
//! this binary, which a newer edit or a timeout can end.

mod capabilities;
mod client_process;
mod code_actions;
mod convert;
mod document;
mod protocol;
mod run_configuration;
mod semantic_tokens;
mod settings;
mod state;
mod text;
mod transport;
mod worker;

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use tokio::sync::Mutex;
use tower_lsp::{LspService, Server};

use protocol::Backend;
use state::ServerState;
use worker::CommandFactory;
pub(crate) use worker::run_worker;

/// Requests that wait for an analysis must not block the edits behind them.
const MAX_CONCURRENT_MESSAGES: usize = 256;
const PIPE_CAPACITY_BYTES: usize = 1 << 20;

/// Serves one client on standard input and output. Returns whether the client sent `shutdown` before it left.
///
/// `create_worker_command` creates the command that calls [`run_worker`] in a new process.
pub(crate) fn serve_stdio(create_worker_command: CommandFactory) -> io::Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let create_backend = |client| Backend {
        state: Arc::new(ServerState::new(client, create_worker_command)),
    };
    let (service, socket) = LspService::build(create_backend)
        .custom_method(run_configuration::METHOD, Backend::get_run_configuration)
        .finish();
    let state = service.inner().state.clone();

    runtime.block_on(async {
        let (server_input_writer, server_input) = tokio::io::duplex(PIPE_CAPACITY_BYTES);
        let (server_output, server_output_reader) = tokio::io::duplex(PIPE_CAPACITY_BYTES);
        let stdout = Mutex::new(tokio::io::stdout());
        let server = Server::new(server_input, server_output, socket).concurrency_level(MAX_CONCURRENT_MESSAGES);
        // Each of the three ends when the one before it closes its pipe.
        let session = async {
            tokio::join!(
                transport::relay_input(tokio::io::stdin(), server_input_writer, &stdout),
                server.serve(service),
                transport::relay_output(server_output_reader, &stdout),
            )
        };
        tokio::select! {
            _ = session => {}
            () = state.client_exited.notified() => {}
        }
    });
    // A read of standard input may still be blocked.
    runtime.shutdown_background();
    Ok(state.is_shut_down.load(Ordering::Relaxed))
}
