//! The threads behind the real host's pool.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::{io, thread};

use mio::Waker;

use super::perform_file_request;
use crate::event_loop::{CallbackId, FileRequest, POOL_THREAD_COUNT, PoolResult};
use crate::vfs::Files;

/// One step of a pool job.
pub(super) struct PoolTask {
    pub callback: CallbackId,
    /// The first step does all the work. The others have none, and stand for Node's further system calls.
    pub work: Option<FileRequest>,
}

/// A completed [`PoolTask`], with a result if it had work.
pub(super) struct CompletedTask {
    pub callback: CallbackId,
    pub result: Option<PoolResult>,
}

/// What the worker threads share.
struct WorkerContext {
    tasks: Mutex<Receiver<PoolTask>>,
    completions: Sender<CompletedTask>,
    waker: Waker,
    files: Arc<Files>,
}

/// The worker threads, which end when this is dropped.
pub(super) struct ThreadPool {
    tasks: Sender<PoolTask>,
    pub completions: Receiver<CompletedTask>,
}

impl ThreadPool {
    /// Starts the threads. They signal each completion through `waker`.
    pub(crate) fn start(files: Arc<Files>, waker: Waker) -> io::Result<ThreadPool> {
        let (task_sender, task_receiver) = channel();
        let (completion_sender, completion_receiver) = channel();
        let context = Arc::new(WorkerContext {
            tasks: Mutex::new(task_receiver),
            completions: completion_sender,
            waker,
            files,
        });
        for _ in 0..POOL_THREAD_COUNT {
            let context = context.clone();
            thread::Builder::new()
                .name("pool".into())
                .spawn(move || run_worker(&context))?;
        }
        Ok(ThreadPool {
            tasks: task_sender,
            completions: completion_receiver,
        })
    }

    pub(crate) fn submit_task(&self, task: PoolTask) {
        self.tasks
            .send(task)
            .expect("the workers run for as long as the pool exists");
    }
}

/// Performs tasks until the pool is dropped.
fn run_worker(context: &WorkerContext) -> Option<()> {
    loop {
        let task = context.tasks.lock().ok()?.recv().ok()?;
        let result = task.work.map(|work| perform_file_request(&context.files, &work));
        context
            .completions
            .send(CompletedTask {
                callback: task.callback,
                result,
            })
            .ok()?;
        context.waker.wake().ok()?;
    }
}
