//! Stdout while a program runs: unbuffered for a few lines, buffered for millions, and flushed on Ctrl-C.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use super::error::EXIT_CODE_INTERRUPTED;
use super::terminal;

/// The number of writes that are unbuffered, before buffering is worth two threads.
const UNBUFFERED_WRITE_COUNT: usize = 64;
const BUFFER_CAPACITY_BYTES: usize = 64 << 10;
const FLUSH_INTERVAL: Duration = Duration::from_millis(25);
/// How long the last flush may block after Ctrl-C.
const INTERRUPT_FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

/// The output that has not reached stdout yet.
struct StdoutBuffer {
    bytes: Vec<u8>,
    /// The number of writes since the process started.
    write_count: usize,
}

static STDOUT_BUFFER: Mutex<StdoutBuffer> = Mutex::new(StdoutBuffer {
    bytes: Vec::new(),
    write_count: 0,
});
/// Parked while the buffer is empty, so that a waiting program uses no CPU.
static FLUSH_THREAD: OnceLock<Thread> = OnceLock::new();

fn lock_buffer() -> MutexGuard<'static, StdoutBuffer> {
    STDOUT_BUFFER.lock().unwrap_or_else(PoisonError::into_inner)
}

impl StdoutBuffer {
    fn flush(&mut self) {
        if !self.bytes.is_empty() {
            terminal::write_raw(&self.bytes);
            self.bytes.clear();
        }
    }
}

/// Writes `bytes` to stdout, within [`FLUSH_INTERVAL`].
pub(super) fn write_stdout(bytes: &[u8]) {
    let mut buffer = lock_buffer();
    if buffer.bytes.is_empty()
        && let Some(flush_thread) = FLUSH_THREAD.get()
    {
        flush_thread.unpark();
    }
    buffer.bytes.extend_from_slice(bytes);
    buffer.write_count += 1;
    if buffer.write_count == UNBUFFERED_WRITE_COUNT {
        enable_buffering();
    }

    let is_buffered = buffer.write_count > UNBUFFERED_WRITE_COUNT && FLUSH_THREAD.get().is_some();
    if !is_buffered || buffer.bytes.len() >= BUFFER_CAPACITY_BYTES {
        buffer.flush();
    }
}

/// Writes `text` to stderr, after everything that was written to stdout before it.
pub(super) fn write_stderr(text: &str) {
    flush_stdout();
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Writes the buffered output to stdout now.
pub(super) fn flush_stdout() {
    lock_buffer().flush();
}

/// Installs the Ctrl-C handler and starts the flush thread. If either fails, output stays unbuffered.
fn enable_buffering() {
    if ctrlc::set_handler(flush_and_exit).is_err() {
        return;
    }
    let flush_periodically = || loop {
        thread::park();
        thread::sleep(FLUSH_INTERVAL);
        flush_stdout();
    };
    if let Ok(handle) = thread::Builder::new().spawn(flush_periodically) {
        FLUSH_THREAD.get_or_init(|| handle.thread().clone());
    }
}

fn flush_and_exit() {
    // A reader that has stopped reading must not keep the process from ending.
    let _ = thread::Builder::new().spawn(|| {
        thread::sleep(INTERRUPT_FLUSH_TIMEOUT);
        std::process::exit(EXIT_CODE_INTERRUPTED.into())
    });
    // The lock is held until the exit, so that the program writes nothing more.
    let mut buffer = lock_buffer();
    buffer.flush();
    std::process::exit(EXIT_CODE_INTERRUPTED.into())
}
