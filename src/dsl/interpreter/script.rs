//! The top level of a script or a module.

use super::calls::HALT_AND_DISCARD;
use super::code::TOP_LEVEL_FUNCTION;
use super::jobs::{Job, JobKind};
use super::machine::{Exception, ExecutionResult, Machine};
use super::object::Object;
use super::promises::Outcome;
use super::slots::SlotRange;
use super::value::Value;
use crate::dsl::syntax::tree::ProcessEvent;
use crate::event_loop::Request;
use crate::runtime::Primitive;

impl Machine<'_> {
    /// Runs the top level until it ends, or until the first `await` of a module.
    #[inline(never)]
    pub(super) fn run_script(&mut self) -> ExecutionResult {
        let mut outcome_target = Value::UNDEFINED;
        if self.state.options.is_module {
            self.scheduler.send_request(Request::ModuleRunning(true));
            // This sends the outcome of the top level to `finish_module`.
            outcome_target = Value::TRUE;
        }

        let top_level = Value::from_function_index(TOP_LEVEL_FUNCTION);
        let pc = self.enter_function(top_level, SlotRange::default(), HALT_AND_DISCARD, outcome_target)?;
        self.run_from(pc)
    }

    /// Reports that the top level of a module has ended with `outcome`.
    #[cold]
    pub(super) fn finish_module(&mut self, outcome: Outcome) {
        self.scheduler.send_request(Request::ModuleRunning(false));
        let Err(Exception { value, site }) = outcome else {
            return;
        };

        // The error passes through the promises of Node's module loader before it is thrown.
        let microtask_count = u32::from(self.state.options.profile.module_failure_microtask_count)
            + u32::from(self.code.has_top_level_await);
        let counter = self.allocate(Object::Cell(Value::from_internal_index(microtask_count)));
        self.queue_microtask(
            Job::new(JobKind::ThrowModuleError, site, value, counter),
            Primitive::Reaction,
        );
    }

    /// Runs a `job` of kind [`JobKind::ThrowModuleError`].
    pub(super) fn propagate_module_error(&mut self, job: Job) -> ExecutionResult {
        let counter = self.state.heap.get_cell(job.target);
        let remaining_count = counter.to_internal_index() - 1;
        *counter = Value::from_internal_index(remaining_count);
        if remaining_count > 0 {
            self.queue_microtask(job, Primitive::Reaction);
            return Ok(());
        }

        let exception = Exception {
            value: job.operand,
            site: job.site,
        };
        Err(self
            .store_uncaught_exception(exception, ProcessEvent::UnhandledRejection)
            .into())
    }
}
