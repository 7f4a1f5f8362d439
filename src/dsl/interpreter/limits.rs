//! The step limit, the memory limit, and the count of operations from which the loop estimates time.

use super::abort::AbortReason;
use super::gc::collect_garbage;
use super::machine::{AbruptCompletion, ExecutionResult, Machine};
use crate::base::source::Span;
use crate::event_loop::{Completion, Request};
use crate::runtime::WorkUnit;

/// The number of loop iterations and calls that one `Request::Work` reports.
pub(super) const OPERATIONS_PER_REPORT: u32 = 1 << 16;
/// The maximum live memory of a run that has a step limit. A search holds many such runs.
const BOUNDED_RUN_MEMORY_BYTES: usize = 128 << 20;
/// A higher step limit raises the memory limit to this many bytes for each step.
const MEMORY_BYTES_PER_STEP: u64 = 2;
/// The maximum live memory of a run that has no step limit.
const UNBOUNDED_RUN_MEMORY_BYTES: usize = 2 << 30;

impl Machine<'_> {
    /// Adds `instruction_count` to the cost of the run. The next safepoint checks the limit.
    #[inline(always)]
    pub(super) fn add_cost(&mut self, instruction_count: u64) {
        self.state.instruction_count += instruction_count;
    }

    /// Adds `instruction_count` to the cost of the run, and checks the limit now. It is for operations whose cost is
    /// proportional to their input.
    pub(super) fn add_cost_checked(&mut self, instruction_count: u64) -> ExecutionResult {
        self.add_cost(instruction_count);
        if self.state.instruction_count > self.state.instruction_limit {
            return Err(self.create_step_limit_error());
        }
        Ok(())
    }

    /// Collects garbage if that is due, and checks both limits. Every live value must be reachable from a root.
    #[inline(always)]
    pub(super) fn poll_safepoint(&mut self) -> ExecutionResult {
        if self.state.heap.needs_collection() || self.state.instruction_count > self.state.instruction_limit {
            return self.collect_and_check_limits();
        }
        Ok(())
    }

    /// Counts one iteration of a loop towards the estimated time, and polls the safepoint.
    #[inline(always)]
    pub(super) fn count_iteration(&mut self) -> ExecutionResult {
        self.count_operation();
        self.poll_safepoint()
    }

    /// Counts one loop iteration or call towards the estimated time.
    #[inline(always)]
    pub(super) fn count_operation(&mut self) {
        self.state.operations_until_report -= 1;
        if self.state.operations_until_report == 0 {
            self.report_computation();
        }
    }

    #[cold]
    fn report_computation(&mut self) {
        self.state.operations_until_report = OPERATIONS_PER_REPORT;
        self.scheduler
            .send_request(Request::Work(WorkUnit::Operation, OPERATIONS_PER_REPORT.into()));
    }

    #[cold]
    fn collect_and_check_limits(&mut self) -> ExecutionResult {
        let mut visited_object_count = 0;
        if self.state.heap.needs_collection() {
            visited_object_count = collect_garbage(self.state, self.code, self.slots);
        }
        self.add_cost_checked(visited_object_count as u64)?;

        if self.state.heap.used_bytes() <= self.memory_limit_bytes() {
            Ok(())
        } else if self.state.options.step_limit.is_some() {
            // A heap that grows gradually to its limit suggests a run that does not terminate, whose output is useful.
            Err(self.create_step_limit_error())
        } else {
            Err(self.create_memory_limit_error())
        }
    }

    fn memory_limit_bytes(&self) -> usize {
        let Some(step_limit) = self.state.options.step_limit else {
            return UNBOUNDED_RUN_MEMORY_BYTES;
        };
        BOUNDED_RUN_MEMORY_BYTES.max(step_limit.saturating_mul(MEMORY_BYTES_PER_STEP) as usize)
    }

    /// Checks an allocation of `byte_count` bytes before it is made. Up to half of the heap may be garbage.
    pub(super) fn check_allocation(&self, byte_count: usize) -> ExecutionResult {
        if self.state.heap.used_bytes() / 2 + byte_count > self.memory_limit_bytes() {
            return Err(self.create_memory_limit_error());
        }
        Ok(())
    }

    #[cold]
    fn create_memory_limit_error(&self) -> AbruptCompletion {
        let limit_bytes = self.memory_limit_bytes();
        AbortReason::MemoryLimitExceeded { limit_bytes }.into_abrupt_completion(self.find_non_terminating_span())
    }

    #[cold]
    fn create_step_limit_error(&self) -> AbruptCompletion {
        Completion::StepLimitExceeded(self.find_non_terminating_span()).into()
    }

    /// Returns the header of the active loop that is most likely to be infinite, or else the running function.
    fn find_non_terminating_span(&self) -> Span {
        let frames = self.state.call_stack.frames();
        let Some(innermost_frame) = frames.last() else {
            return self.current_span();
        };

        let call_sites = frames[1..].iter().map(|frame| frame.continuation.pc - 1);
        let active_sites = call_sites.chain([self.site]);
        let loop_indices = active_sites.filter_map(|site| self.code.sites[site as usize].loop_index);
        // Of loops with equal ranks, this selects the outermost.
        let active_loops = loop_indices.rev().map(|index| self.code.loops[index as usize]);
        if let Some(active_loop) = active_loops.max_by_key(|active_loop| active_loop.rank) {
            return active_loop.header_span;
        }

        let function_span = self.code.get_function(innermost_frame.function_index).span;
        if function_span.is_none() {
            self.current_span()
        } else {
            function_span
        }
    }
}
