//! The process around the loop: uncaught errors, unhandled rejections, and the exit.

use super::{
    Call, Completion, FatalError, Guest, Host, INTERNAL_CALLBACK, Interrupt, PromiseId, StepContext, StepResult,
    Termination, ignore_handled_throw,
};

/// Node's exit code for an uncaught error.
const EXIT_CODE_UNCAUGHT: i32 = 1;
/// Node's exit code for a throw from an `uncaughtException` listener.
const EXIT_CODE_LISTENER_THREW: i32 = 7;
/// Node's exit code for a top-level `await` that never settles.
const EXIT_CODE_UNSETTLED: i32 = 13;

/// The state of Node's `process` object that affects the loop.
#[derive(Clone, Debug, Default)]
pub(super) struct ProcessState {
    pub exit_code: Option<i32>,
    /// Whether the `exit` event has been emitted.
    pub is_exiting: bool,
    /// Whether the top level of an ES module has started and not finished.
    pub is_module_running: bool,
    /// Whether an `uncaughtException` listener has handled an error.
    pub has_handled_throw: bool,
    pub termination: Option<Box<Termination>>,
}

impl<H: Host> StepContext<'_, H> {
    /// Ends the run with `termination`. Always returns an error, which unwinds the step.
    pub(super) fn terminate(&mut self, termination: Termination) -> StepResult {
        self.state.process.termination = Some(Box::new(termination));
        Err(Interrupt::Terminated)
    }

    /// Acts on how a call to the guest ended.
    pub(super) fn handle_completion(&mut self, completion: Completion, guest: &mut dyn Guest) -> StepResult {
        match completion {
            Completion::Returned | Completion::NoListener(_) => Ok(()),
            Completion::Threw(thrown) => self.raise_uncaught(FatalError::from_throw(*thrown), guest),
            Completion::Exited(span) => {
                self.emit_exit(self.exit_code(), guest)?;
                self.terminate(Termination::Exited {
                    code: self.exit_code(),
                    span,
                })
            }
            Completion::StepLimitExceeded(span) => self.terminate(Termination::StepLimitExceeded(span)),
            Completion::Aborted(diagnostic) => self.terminate(Termination::Aborted(*diagnostic)),
        }
    }

    fn exit_code(&self) -> i32 {
        self.state.process.exit_code.unwrap_or(0)
    }

    fn raise_uncaught(&mut self, error: FatalError, guest: &mut dyn Guest) -> StepResult {
        self.notify_observer(|observer| observer.report_uncaught_error(&error));
        if self.state.profile.is_browser() {
            guest.report_error(&format!("Uncaught {}\n", error.thrown.text), error.thrown.span, self);
            return Err(Interrupt::HandledThrow);
        }
        match self.call_guest(Call::Uncaught, guest) {
            Completion::Returned => {
                // Node queues an empty immediate, so that the ticks which the throw left behind get their drain.
                self.state.sources.immediates.push(INTERNAL_CALLBACK);
                self.state.process.has_handled_throw = true;
                Err(Interrupt::HandledThrow)
            }
            Completion::NoListener(_) => self.crash_process(error, guest),
            Completion::Threw(thrown) => {
                let error = FatalError::from_throw(*thrown);
                self.terminate(Termination::Crashed {
                    code: EXIT_CODE_LISTENER_THREW,
                    error,
                })
            }
            completion => self.handle_completion(completion, guest),
        }
    }

    fn crash_process(&mut self, error: FatalError, guest: &mut dyn Guest) -> StepResult {
        if !self.state.process.is_exiting {
            self.state.process.is_exiting = true;
            self.state.process.exit_code = Some(EXIT_CODE_UNCAUGHT);
            match self.call_guest(Call::Exit(EXIT_CODE_UNCAUGHT), guest) {
                // Node reports only the first error, so a throw from an `exit` listener is lost.
                Completion::Threw(_) => {}
                completion => self.handle_completion(completion, guest)?,
            }
        }
        let code = self.state.process.exit_code.unwrap_or(EXIT_CODE_UNCAUGHT);
        self.terminate(Termination::Crashed { code, error })
    }

    /// Emits `rejectionHandled` and `unhandledRejection` for what has happened since the last report.
    pub(super) fn report_rejections(&mut self, guest: &mut dyn Guest) -> StepResult {
        for promise in self.state.sources.rejections.take_handled_late() {
            self.run_call(Call::HandledLate(promise), guest)?;
        }

        let reports_in_bulk = self.state.profile.reports_rejections_in_bulk;
        let batch = self.state.sources.rejections.begin_report();
        let mut result = Ok(());
        for promise in &batch {
            let is_still_unhandled = self.state.sources.rejections.mark_reported(*promise);
            if is_still_unhandled || reports_in_bulk {
                result = self.report_unhandled_rejection(*promise, guest);
            }
            if result.is_err() {
                break;
            }
        }

        // A listener's throw loses the rest of a bulk report. Older versions report the rest after the next drain.
        let retried_promises = if reports_in_bulk { &[][..] } else { &batch };
        self.state.sources.rejections.end_report(retried_promises);
        result
    }

    pub(super) fn report_unhandled_rejection(&mut self, promise: PromiseId, guest: &mut dyn Guest) -> StepResult {
        self.notify_observer(|observer| observer.report_unhandled_rejection(promise));
        match self.call_guest(Call::Unhandled(promise), guest) {
            Completion::NoListener(thrown) if self.state.profile.rejections_are_fatal => {
                let error = FatalError {
                    thrown: *thrown,
                    rejection: Some(promise),
                };
                ignore_handled_throw(self.raise_uncaught(error, guest))
            }
            Completion::NoListener(thrown) => {
                let is_browser = self.state.profile.is_browser();
                let prefix = if is_browser {
                    "Uncaught (in promise)"
                } else {
                    "UnhandledPromiseRejectionWarning:"
                };
                guest.report_error(&format!("{prefix} {}\n", thrown.text), thrown.span, self);
                Ok(())
            }
            completion => self.handle_completion(completion, guest),
        }
    }

    pub(super) fn emit_before_exit(&mut self, guest: &mut dyn Guest) -> StepResult {
        self.run_call(Call::BeforeExit(self.exit_code()), guest)?;
        self.drain(guest)
    }

    /// Emits `exit` with `code`, unless it has been emitted. Returns whether its listeners ran without a throw.
    fn emit_exit(&mut self, code: i32, guest: &mut dyn Guest) -> StepResult<bool> {
        if self.state.process.is_exiting {
            return Ok(false);
        }
        self.state.process.is_exiting = true;
        let result = self.run_call(Call::Exit(code), guest);
        ignore_handled_throw(result)?;
        Ok(result.is_ok())
    }

    /// Ends a run whose loop has no work left.
    pub(super) fn exit_naturally(&mut self, guest: &mut dyn Guest) -> StepResult {
        let process = &self.state.process;
        let is_unsettled = process.is_module_running && process.exit_code.is_none();
        let mut listener_argument = self.exit_code();
        if is_unsettled {
            self.state.process.exit_code = Some(EXIT_CODE_UNSETTLED);
            if self.state.profile.exit_listeners_see_unsettled {
                listener_argument = EXIT_CODE_UNSETTLED;
            }
        }
        if self.emit_exit(listener_argument, guest)? {
            ignore_handled_throw(self.drain(guest))?;
        }
        self.terminate(Termination::Finished {
            code: self.exit_code(),
            is_unsettled,
        })
    }
}
