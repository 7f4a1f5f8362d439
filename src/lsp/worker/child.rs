//! The main loop of the worker process.

use std::io::{self, BufRead};
use std::sync::mpsc;
use std::thread;

use super::messages::{RequestMessage, WorkerRequest, WorkerResponse, write_json_line};
use crate::ide::DocumentAnalysis;
use crate::javascript;

/// Reads requests from standard input, and writes their responses to standard output.
///
/// When the server exits, another thread calls `exit_process`, because nothing else can interrupt the analysis.
pub(crate) fn run_worker(exit_process: fn() -> !) -> io::Result<()> {
    let (message_sender, message_receiver) = mpsc::channel();
    thread::spawn(move || {
        forward_requests(&message_sender);
        exit_process()
    });

    javascript::with_stack(|| {
        let mut current_analysis = None;
        for RequestMessage { input, request } in message_receiver {
            // The previous analysis is dropped after the response, which need not wait for that.
            let mut _previous_analysis = None;
            if let Some(input) = input {
                let options = input.to_options();
                _previous_analysis = current_analysis.replace(DocumentAnalysis::from_run(input.to_source(), options));
            }

            let analysis = current_analysis.as_ref().ok_or(io::ErrorKind::InvalidInput)?;
            let response = match request {
                WorkerRequest::Report => WorkerResponse::Report(analysis.create_report()),
                WorkerRequest::Hover(offset) => WorkerResponse::Hover(analysis.create_hover(offset)),
            };
            write_json_line(io::stdout(), &response)?;
        }
        Ok(())
    })
}

/// Sends each request on standard input to `message_sender`, until the input ends or is malformed.
fn forward_requests(message_sender: &mpsc::Sender<RequestMessage>) {
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        let Ok(message) = serde_json::from_str(&line) else {
            return;
        };
        if message_sender.send(message).is_err() {
            return;
        }
    }
}
