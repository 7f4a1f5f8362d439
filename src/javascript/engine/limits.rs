//! Counts steps, enforces the limits, and aborts a run.
//!
//! No limit depends on a clock. Steps come from three counts: QuickJS's calls and branches, the bytes that it
//! allocates, and the costs that ops declare.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::quickjs::MemoryMeter;
use super::{Engine, JsError, JsResult};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::base::{DiagnosticCode, cost};
use crate::event_loop::Completion;
use crate::runtime::Feature;

/// The resources that one guest may use, apart from steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// The size of the JavaScript heap. Exceeding it aborts the run.
    pub memory_bytes: usize,
    /// The native stack that JavaScript may use, which sets the depth at which a call throws `RangeError`.
    pub stack_bytes: usize,
}

impl Limits {
    /// Allows about as many nested calls as Node's default stack.
    pub(in crate::javascript) const DEFAULT_STACK_BYTES: usize = 6 << 20;

    /// Returns the default limits of a run. A higher `step_limit`, or none, also allows more memory.
    pub(crate) fn for_step_limit(step_limit: Option<u64>) -> Limits {
        /// This has room for the largest file that a program may read.
        const MIN_MEMORY_BYTES: u64 = 600 << 20;
        const MAX_MEMORY_BYTES: u64 = 2000 << 20;
        const MEMORY_BYTES_PER_STEP: u64 = 10;
        let memory_bytes = step_limit.unwrap_or(u64::MAX).saturating_mul(MEMORY_BYTES_PER_STEP);
        let memory_bytes = memory_bytes.clamp(MIN_MEMORY_BYTES, MAX_MEMORY_BYTES) as usize;
        Limits {
            memory_bytes,
            stack_bytes: Limits::DEFAULT_STACK_BYTES,
        }
    }
}

pub(super) struct Meter {
    pub limits: Limits,
    memory: Rc<MemoryMeter>,
    step_limit: u64,
    /// Without the steps for allocation.
    step_count: Cell<u64>,
    /// The steps that QuickJS has taken since it last called an op.
    steps_since_op: Cell<u64>,
    /// A loop that has run since the previous interrupt. QuickJS does not update its position at a backward branch.
    pub recent_loop_span: Cell<Span>,
    /// Why the current call must end. While it is set, each op throws an uncatchable error, because QuickJS turns such
    /// an error into a rejection in a promise executor or an async generator.
    abort_reason: RefCell<Option<Completion>>,
}

impl Meter {
    pub(crate) fn new(memory: Rc<MemoryMeter>, limits: Limits, step_limit: Option<u64>) -> Meter {
        let step_limit = step_limit.unwrap_or(u64::MAX);
        Meter {
            limits,
            memory,
            step_limit,
            step_count: Cell::new(0),
            steps_since_op: Cell::new(0),
            recent_loop_span: Cell::new(Span::NONE),
            abort_reason: RefCell::new(None),
        }
    }

    pub(crate) fn add_steps(&self, steps: u64) {
        let step_count = self.step_count.get().saturating_add(steps);
        self.step_count.set(step_count);
        let remaining_steps = self.step_limit.saturating_sub(step_count);
        self.memory
            .limit_total_bytes(remaining_steps.saturating_mul(cost::JS_ALLOCATED_BYTES_PER_STEP));
    }

    pub(crate) fn count_op(&self) {
        self.steps_since_op.set(0);
        self.add_steps(cost::JS_OP);
    }

    pub(crate) fn take_abort_reason(&self) -> Option<Completion> {
        self.abort_reason.take()
    }

    /// Gives the reason for a limit the span that `find_span` returns, if it has none yet.
    pub(crate) fn locate_abort_reason(&self, find_span: impl FnOnce() -> Span) {
        let mut reason = self.abort_reason.take();
        match &mut reason {
            Some(Completion::StepLimitExceeded(span)) if span.is_none() => *span = find_span(),
            Some(Completion::Aborted(diagnostic)) if diagnostic.span.is_none() => diagnostic.span = find_span(),
            _ => {}
        }
        self.abort_reason.replace(reason);
    }
}

impl Engine {
    /// Returns the work done so far, which is the same on every machine.
    pub(crate) fn step_count(&self) -> u64 {
        let allocation_steps = self.meter.memory.total_bytes() / cost::JS_ALLOCATED_BYTES_PER_STEP;
        self.meter.step_count.get().saturating_add(allocation_steps)
    }

    /// Adds `steps` for work that QuickJS does not count. Fails if the run is aborted, as it is past a limit.
    pub(crate) fn consume_steps(&self, steps: u64) -> JsResult<()> {
        self.meter.add_steps(steps);
        self.check_limits();
        if self.is_aborted() {
            self.meter.locate_abort_reason(|| self.get_call_span());
            return Err(self.vm.throw_uncatchable());
        }
        Ok(())
    }

    pub(super) fn handle_interrupt(&self) -> bool {
        self.meter.add_steps(cost::JS_INTERRUPT);
        self.meter.steps_since_op.update(|steps| steps + cost::JS_INTERRUPT);
        self.check_limits();
        let loop_span = self.meter.recent_loop_span.replace(Span::NONE);
        self.meter.locate_abort_reason(|| loop_span);
        self.is_aborted()
    }

    /// Requests an abort if a limit is exceeded. The error hook adds the span.
    pub(super) fn check_limits(&self) {
        if self.meter.memory.has_exceeded_live_limit() {
            let message = format!(
                "the program needs more than {} MB of memory",
                self.meter.limits.memory_bytes >> 20
            );
            let diagnostic = Diagnostic::error(DiagnosticCode::MemoryLimit, Span::NONE, message);
            self.request_abort(Completion::Aborted(diagnostic.into()));
        } else if self.step_count() > self.meter.step_limit {
            self.request_abort(Completion::StepLimitExceeded(Span::NONE));
        }
    }

    /// Replaces the step limit as the reason for an abort, if one regular expression has used most of the steps.
    pub(super) fn attribute_step_limit_to_regexp(&self) {
        let is_step_limit = matches!(
            *self.meter.abort_reason.borrow(),
            Some(Completion::StepLimitExceeded(_))
        );
        if is_step_limit && self.meter.steps_since_op.get() > self.meter.step_limit / 2 {
            let message = "this regular expression takes too long to match";
            let diagnostic = Diagnostic::error(DiagnosticCode::StepLimit, self.get_latest_span(), message)
                .with_help("a repetition inside another, as in `(a+)+`, can take exponential time");
            self.meter
                .abort_reason
                .replace(Some(Completion::Aborted(diagnostic.into())));
        }
    }

    pub(crate) fn is_aborted(&self) -> bool {
        self.meter.abort_reason.borrow().is_some()
    }

    /// Makes the current call end with `reason` at its next op or interrupt. The first reason stands.
    pub(crate) fn request_abort(&self, reason: Completion) {
        self.meter.abort_reason.borrow_mut().get_or_insert(reason);
    }

    /// Ends the current call with `reason`, without running a `catch` or `finally` block. Return the error at once.
    #[must_use]
    pub(crate) fn abort(&self, reason: Completion) -> JsError {
        self.request_abort(reason);
        self.vm.throw_uncatchable()
    }

    /// Ends the run with `diagnostic`.
    #[must_use]
    pub(crate) fn abort_with(&self, diagnostic: Diagnostic) -> JsError {
        self.abort(Completion::Aborted(diagnostic.into()))
    }

    /// Ends the run because the API `name`, such as `fs.writeFile`, is being used and is not modelled.
    #[must_use]
    pub(crate) fn abort_unsupported(&self, name: &str) -> JsError {
        let message = format!("`{name}` is not modelled");
        self.abort_with(Diagnostic::error(
            DiagnosticCode::UnsupportedApi,
            self.find_name_span(name),
            message,
        ))
    }

    /// Ends the run because the call in progress is not modelled, which `message` explains.
    #[must_use]
    pub(crate) fn abort_unsupported_call(&self, message: &str) -> JsError {
        self.abort_with(Diagnostic::error(
            DiagnosticCode::UnsupportedApi,
            self.get_call_span(),
            message,
        ))
    }

    /// Ends the run unless the runtime has `feature`, which the API `name` needs.
    pub(crate) fn require_feature(&self, feature: Feature, name: &str) -> JsResult<()> {
        if self.profile.supports(feature) {
            return Ok(());
        }
        let message = format!("`{name}` is not modelled on {}", self.profile.name);
        Err(self.abort_with(Diagnostic::error(
            DiagnosticCode::UnsupportedOnRuntime,
            self.find_name_span(name),
            message,
        )))
    }
}
