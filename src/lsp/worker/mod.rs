//! Runs one document's analyses in a child process, so that no program can hang the server or exhaust its memory.

mod child;
mod messages;
mod process;
mod supervisor;

use std::io;
use std::process::Command;
use std::sync::{Arc, mpsc};
use std::thread;

use tokio::sync::oneshot;

pub(crate) use child::run_worker;
pub(super) use messages::{AnalysisInput, WorkerRequest, WorkerResponse};
use supervisor::{Job, Supervisor, SupervisorEvent};

/// Creates the command that calls [`run_worker`] in a new process.
pub(crate) type CommandFactory = fn() -> io::Result<Command>;

/// A handle to the supervisor thread of one document. Dropping it ends the thread and its process.
pub(super) struct Worker {
    event_sender: mpsc::Sender<SupervisorEvent>,
}

impl Worker {
    /// Starts the supervisor thread. The process starts with the first request.
    pub(super) fn start(create_command: CommandFactory) -> Worker {
        let (event_sender, event_receiver) = mpsc::channel();
        let supervisor = Supervisor::new(create_command, event_sender.clone(), event_receiver);
        thread::spawn(|| supervisor.run());
        Worker { event_sender }
    }

    /// Queues `request` about `input`. A request about a newer input cancels it, and closes the returned channel.
    pub(super) fn send_request(
        &self,
        input: Arc<AnalysisInput>,
        request: WorkerRequest,
    ) -> oneshot::Receiver<WorkerResponse> {
        let (response_sender, response_receiver) = oneshot::channel();
        // A failed send drops `response_sender`, which the caller sees as a cancellation.
        _ = self.event_sender.send(SupervisorEvent::JobSubmitted(Job {
            input,
            request,
            response_sender,
        }));
        response_receiver
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.event_sender.send(SupervisorEvent::DocumentClosed);
    }
}
