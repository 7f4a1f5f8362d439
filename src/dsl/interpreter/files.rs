//! `readFile` and `read`.

use std::sync::Arc;

use super::abort::AbortReason;
use super::jobs::{Job, JobKind};
use super::machine::{ExecutionResult, Machine};
use super::object::Object;
use super::value::{HeapRef, Value};
use crate::base::cost::interpreter as cost;
use crate::event_loop::Request;
use crate::semantics::arguments::{ArgumentError, check_path};
use crate::vfs::{FileOperation, FileOutcome};

impl Machine<'_> {
    /// Calls `fs.readFile`. With no `path`, it reads the program's own file.
    pub(super) fn start_callback_read(&mut self, callback: Value, path: Option<Value>) -> ExecutionResult {
        let job = Job::new(JobKind::Read, self.site, callback, HeapRef::NONE);
        self.request_file(FileOperation::Read, path, job)
    }

    /// Calls `fs.promises.readFile`, and returns its promise. With no `path`, it reads the program's own file.
    pub(super) fn start_promise_read(&mut self, path: Option<Value>) -> ExecutionResult<HeapRef> {
        let promise = self.create_promise();
        let job = Job::new(JobKind::Read, self.site, Value::UNDEFINED, promise);
        if let Err(abrupt) = self.request_file(FileOperation::PromiseRead, path, job) {
            // Node validates the path in an inner async function, which it awaits.
            let inner_promise = self.create_rejected_promise(abrupt.into_exception()?);
            self.subscribe_job(
                inner_promise,
                Job {
                    kind: JobKind::Forward,
                    ..job
                },
            );
        }
        Ok(promise)
    }

    fn request_file(&mut self, operation: FileOperation, path: Option<Value>, job: Job) -> ExecutionResult {
        let path = match path {
            Some(path) => Some(self.validate_path(path, operation)?),
            None => None,
        };
        let callback = self.register_job(job);
        let origin = self.current_origin();
        self.scheduler.send_request(Request::File {
            callback,
            operation,
            path,
            origin,
        });
        self.add_cost_checked(cost::FILE_REQUEST)
    }

    fn validate_path(&mut self, path: Value, operation: FileOperation) -> ExecutionResult<Arc<str>> {
        let path = self.summarize_value(path)?;
        match check_path(path, operation, &self.state.options.profile) {
            Ok(path) => Ok(path.into()),
            Err(ArgumentError::Thrown(text)) => Err(self.throw_error_text(text)),
            Err(ArgumentError::Unsupported(argument)) => {
                Err(self.abort_run(AbortReason::UnsupportedArgument(argument)))
            }
        }
    }

    /// Frees the read job at `job_ref`, and passes `file_outcome` to its callback or promise.
    #[inline(never)]
    pub(super) fn finish_read(&mut self, job_ref: HeapRef, file_outcome: &FileOutcome) -> ExecutionResult {
        let Object::Job(Job {
            site,
            operand: callback,
            target: promise,
            ..
        }) = self.state.heap.remove(job_ref)
        else {
            unreachable!("expected Object::Job")
        };
        self.site = site;

        let is_content_visible = promise != HeapRef::NONE || self.get_parameter_count(callback) > 1;
        let outcome = match file_outcome {
            FileOutcome::Bytes(bytes) if is_content_visible => {
                self.check_string_allocation(bytes.len())?;
                Ok(self.create_string(&String::from_utf8_lossy(bytes)))
            }
            FileOutcome::Failed(file_error) => {
                let error = self.create_file_error(file_error);
                Err(self.create_exception(error))
            }
            _ => Ok(Value::UNDEFINED),
        };

        if promise != HeapRef::NONE {
            self.settle_promise(promise, outcome);
            return Ok(());
        }
        let arguments: &[Value] = match outcome {
            Ok(content) => &[Value::NULL, content],
            Err(exception) => &[exception.value],
        };
        self.invoke_callback(callback, arguments)?;
        Ok(())
    }
}
