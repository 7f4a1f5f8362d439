//! Reports the entry to and the exit from each of the user's functions, in a traced run.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::{Engine, JsResult, Object, Value};
use crate::base::source::Span;
use crate::event_loop::GuestEvent;

/// One call of a function.
struct Frame {
    name: Arc<str>,
    span: Span,
    /// False once the function has returned or thrown, and while it is suspended.
    is_running: Cell<bool>,
    /// The site that was current when the function was entered or last resumed.
    caller_site: Cell<i32>,
}

/// The data of `__$f`, which QuickJS frees when the function ends.
struct FrameGuard(Rc<Frame>);

impl Drop for FrameGuard {
    fn drop(&mut self) {
        self.0.is_running.set(false);
    }
}

#[derive(Default)]
pub(super) struct CallStack {
    /// The frames that the trace has seen entered and not yet left, outermost first.
    reported: RefCell<Vec<Rc<Frame>>>,
}

impl Engine {
    /// Reports a call of the function `name` that is defined at `span`, and returns its frame object.
    pub(super) fn enter_frame(&self, name: Arc<str>, span: Span) -> JsResult<Value> {
        let frame = Rc::new(Frame {
            name,
            span,
            is_running: Cell::new(false),
            caller_site: Cell::new(0),
        });
        self.flush_events();
        if let Some(site) = self.find_latest_site().filter(|site| !site.span.is_none()) {
            self.with_scheduler_unflushed(|scheduler| scheduler.record_event(GuestEvent::Call { span: site.span }));
        }
        self.push_frame(frame.clone());
        let guard = Rc::new(FrameGuard(frame));
        self.create_host_object(self.sites.probe_object.clone(), &[], guard)
            .map(Object::into_value)
    }

    /// Reports that the function of `frame_object` runs again, if it was suspended.
    pub(super) fn resume_frame(&self, frame_object: &Value) {
        if !self.is_traced {
            return;
        }
        self.flush_events();
        if let Some(guard) = self.get_host_data::<FrameGuard>(frame_object)
            && !guard.0.is_running.get()
        {
            self.push_frame(guard.0.clone());
        }
    }

    /// Marks the function of `frame_object` as suspended. The next flush reports that, after the job of its `await`.
    pub(super) fn suspend_frame(&self, frame_object: &Value) {
        if let Some(guard) = self.get_host_data::<FrameGuard>(frame_object) {
            guard.0.is_running.set(false);
        }
    }

    fn push_frame(&self, frame: Rc<Frame>) {
        frame.is_running.set(true);
        frame.caller_site.set(self.get_current_site_id());
        let event = GuestEvent::Enter {
            name: frame.name.clone(),
            span: frame.span,
        };
        self.call_stack.reported.borrow_mut().push(frame);
        self.with_scheduler_unflushed(|scheduler| scheduler.record_event(event));
    }

    pub(super) fn report_left_frames(&self) {
        while let Some(frame) = self
            .call_stack
            .reported
            .borrow_mut()
            .pop_if(|frame| !frame.is_running.get())
        {
            self.set_current_site(frame.caller_site.get());
            self.with_scheduler_unflushed(|scheduler| scheduler.record_event(GuestEvent::Leave));
        }
    }

    /// Reports the exit from frames that an abort, or an implicit `await`, left on the stack.
    pub(super) fn leave_all_frames(&self) {
        for frame in self.call_stack.reported.borrow().iter() {
            frame.is_running.set(false);
        }
        self.report_left_frames();
    }
}
