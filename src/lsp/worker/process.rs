//! The server's handle to a worker process.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{Arc, mpsc};
use std::thread;

use super::messages::{RequestMessage, write_json_line};
use super::supervisor::SupervisorEvent;
use super::{AnalysisInput, CommandFactory, WorkerRequest};

const OUTPUT_BUFFER_BYTES: usize = 1 << 16;

/// A running worker process. Dropping it kills the process.
pub(super) struct WorkerProcess {
    child: Child,
    /// The input that was sent last, whose analysis the process retains.
    current_input: Option<Arc<AnalysisInput>>,
}

impl WorkerProcess {
    /// Starts a process, and a thread that forwards its responses to `event_sender`.
    pub(super) fn spawn(
        create_command: CommandFactory,
        event_sender: mpsc::Sender<SupervisorEvent>,
    ) -> io::Result<WorkerProcess> {
        let mut child = create_command()?.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let process_id = child.id();
        let output = child.stdout.take().expect("stdout is piped");
        thread::spawn(move || forward_responses(process_id, output, &event_sender));
        Ok(WorkerProcess {
            child,
            current_input: None,
        })
    }

    pub(super) fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends `request`, with `input` unless the process already has it.
    pub(super) fn send_request(&mut self, input: &Arc<AnalysisInput>, request: WorkerRequest) -> io::Result<()> {
        let previous_input = self.current_input.replace(input.clone());
        let is_cached = previous_input.is_some_and(|previous_input| Arc::ptr_eq(&previous_input, input));
        let input = if is_cached { None } else { Some(input.clone()) };
        write_json_line(
            self.child.stdin.as_mut().expect("stdin is piped"),
            &RequestMessage { input, request },
        )
    }
}

impl Drop for WorkerProcess {
    fn drop(&mut self) {
        // The process may already have exited.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Sends each response in `output` to `event_sender`, then `None` at the end or at a malformed line.
fn forward_responses(process_id: u32, output: ChildStdout, event_sender: &mpsc::Sender<SupervisorEvent>) {
    let lines = BufReader::with_capacity(OUTPUT_BUFFER_BYTES, output)
        .lines()
        .map_while(Result::ok);
    let responses = lines.map_while(|line| serde_json::from_str(&line).ok());
    for response in responses.map(Some).chain([None]) {
        if event_sender
            .send(SupervisorEvent::ProcessOutput { process_id, response })
            .is_err()
        {
            return;
        }
    }
}
