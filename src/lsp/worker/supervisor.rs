//! The thread that feeds one document's requests to its worker process, and ends that process when it is too slow.

use std::collections::VecDeque;
use std::io;
use std::ops::ControlFlow;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::process::WorkerProcess;
use super::{AnalysisInput, CommandFactory, WorkerRequest, WorkerResponse};

/// How long a superseded analysis may run in all. Most end by then, so their process can be reused.
const CANCEL_DELAY: Duration = Duration::from_millis(10);
/// The last resort. Budgets end an analysis long before.
const ANALYSIS_TIMEOUT: Duration = Duration::from_secs(20);
/// How long a document without requests keeps its process.
const IDLE_TIMEOUT: Duration = Duration::from_secs(300);

/// A request that waits for its response.
pub(super) struct Job {
    pub(super) input: Arc<AnalysisInput>,
    pub(super) request: WorkerRequest,
    pub(super) response_sender: oneshot::Sender<WorkerResponse>,
}

impl Job {
    fn has_same_input(&self, other: &Job) -> bool {
        Arc::ptr_eq(&self.input, &other.input)
    }

    fn send_response(self, response: WorkerResponse) {
        // The requester may have stopped waiting.
        _ = self.response_sender.send(response);
    }
}

/// An input of the supervisor thread.
pub(super) enum SupervisorEvent {
    JobSubmitted(Job),
    /// A process wrote `response`, or closed its output if that is `None`.
    ProcessOutput {
        process_id: u32,
        response: Option<WorkerResponse>,
    },
    DocumentClosed,
}

/// Runs one job at a time, on at most one process.
pub(super) struct Supervisor {
    create_command: CommandFactory,
    /// Cloned for the thread that reads each process's output.
    event_sender: mpsc::Sender<SupervisorEvent>,
    event_receiver: mpsc::Receiver<SupervisorEvent>,
    /// The waiting jobs, all about the latest input.
    queued_jobs: VecDeque<Job>,
    idle_process: Option<WorkerProcess>,
}

impl Supervisor {
    pub(super) fn new(
        create_command: CommandFactory,
        event_sender: mpsc::Sender<SupervisorEvent>,
        event_receiver: mpsc::Receiver<SupervisorEvent>,
    ) -> Supervisor {
        Supervisor {
            create_command,
            event_sender,
            event_receiver,
            queued_jobs: VecDeque::new(),
            idle_process: None,
        }
    }

    /// Runs jobs until the document is closed.
    pub(super) fn run(mut self) {
        loop {
            let control_flow = match self.queued_jobs.pop_front() {
                Some(job) if job.response_sender.is_closed() => continue,
                Some(job) => self.run_job(job),
                None => self.wait_for_event(),
            };
            if control_flow.is_break() {
                return;
            }
        }
    }

    /// Handles one event while no job is running. Breaks if the document is closed.
    fn wait_for_event(&mut self) -> ControlFlow<()> {
        match self.event_receiver.recv_timeout(IDLE_TIMEOUT) {
            Ok(SupervisorEvent::JobSubmitted(job)) => self.enqueue_job(job),
            Ok(SupervisorEvent::DocumentClosed) => return ControlFlow::Break(()),
            // Output that no job asked for means that the process has failed.
            Ok(SupervisorEvent::ProcessOutput { process_id, .. }) => {
                self.idle_process.take_if(|process| process.id() == process_id);
            }
            Err(_) => self.idle_process = None,
        }
        ControlFlow::Continue(())
    }

    /// Queues `job`, and cancels the queued jobs about another input.
    fn enqueue_job(&mut self, job: Job) {
        self.queued_jobs.retain(|queued_job| queued_job.has_same_input(&job));
        self.queued_jobs.push_back(job);
    }

    /// Sends `job` to the idle process or to a new one, and returns that process.
    fn dispatch_job(&mut self, job: &Job) -> io::Result<WorkerProcess> {
        let mut process = match self.idle_process.take() {
            Some(process) => process,
            None => WorkerProcess::spawn(self.create_command, self.event_sender.clone())?,
        };
        process.send_request(&job.input, job.request)?;
        Ok(process)
    }

    /// Runs `job` until it has a response or is cancelled. Breaks if the document is closed.
    fn run_job(&mut self, job: Job) -> ControlFlow<()> {
        let process = match self.dispatch_job(&job) {
            Ok(process) => process,
            Err(error) => {
                job.send_response(WorkerResponse::Failed(format!("its process could not start ({error})")));
                return ControlFlow::Continue(());
            }
        };

        let start_time = Instant::now();
        let response = loop {
            let is_superseded = self
                .queued_jobs
                .back()
                .is_some_and(|latest_job| !latest_job.has_same_input(&job));
            let time_limit = if is_superseded { CANCEL_DELAY } else { ANALYSIS_TIMEOUT };
            match self
                .event_receiver
                .recv_timeout(time_limit.saturating_sub(start_time.elapsed()))
            {
                Ok(SupervisorEvent::JobSubmitted(new_job)) => self.enqueue_job(new_job),
                Ok(SupervisorEvent::DocumentClosed) => return ControlFlow::Break(()),
                Ok(SupervisorEvent::ProcessOutput { process_id, .. }) if process_id != process.id() => {}
                Ok(SupervisorEvent::ProcessOutput { response, .. }) => {
                    break response.unwrap_or_else(|| WorkerResponse::Failed("its process crashed".into()));
                }
                Err(_) if is_superseded => return ControlFlow::Continue(()),
                Err(_) => {
                    break WorkerResponse::Failed(format!("it took more than {} seconds", ANALYSIS_TIMEOUT.as_secs()));
                }
            }
        };

        if !matches!(response, WorkerResponse::Failed(_)) {
            self.idle_process = Some(process);
        }
        job.send_response(response);
        ControlFlow::Continue(())
    }
}
