//! Reports the program's work to the loop, which estimates how long Node takes for it.
//!
//! The counts come from probes, and never from QuickJS's own counters, which differ between traced and untraced runs.
//! For the same reason work is reported only where the program itself sends something to the loop.

use std::cell::Cell;

use rquickjs::Atom;

use super::quickjs::Ctx;
use super::{Engine, JsResult};
use crate::event_loop::{Footprint, Request};
use crate::runtime::WorkUnit;

/// Fewer operations than this take under a millisecond on any machine, and are not reported yet.
const MIN_REPORTED_OPERATION_COUNT: u64 = 16_384;
/// Fewer bytes than this count as no work.
const MIN_REPORTED_BYTE_COUNT: usize = 4096;

pub(super) struct WorkCounter {
    /// The fields of `__$` to which read-only functions, and all other functions, add their operations.
    read_only_key: Atom<'static>,
    writing_key: Atom<'static>,
    /// The operations that loops have reported.
    loop_operation_count: Cell<u64>,
    reported_operation_count: Cell<u64>,
    /// The operations of writing functions when the current call became local. `None` if the call is not local.
    local_call_start: Cell<Option<u64>>,
    latest_footprint: Cell<Footprint>,
}

impl WorkCounter {
    pub(crate) fn new(ctx: &Ctx) -> JsResult<WorkCounter> {
        Ok(WorkCounter {
            read_only_key: Atom::from_str(ctx.clone(), "r")?,
            writing_key: Atom::from_str(ctx.clone(), "c")?,
            loop_operation_count: Cell::new(0),
            reported_operation_count: Cell::new(0),
            local_call_start: Cell::new(None),
            latest_footprint: Cell::new(Footprint::Shared),
        })
    }
}

impl Engine {
    fn read_counter(&self, key: &Atom<'static>) -> u64 {
        // A program that tampers with the probe object loses only its estimates.
        self.sites.probe_object.get::<_, f64>(key.clone()).unwrap_or(0.0) as u64
    }

    /// Returns the operations of read-only functions so far.
    pub(super) fn count_read_only_operations(&self) -> u64 {
        self.read_counter(&self.work.read_only_key)
    }

    /// Counts `operation_count` operations of read-only functions that were not really executed.
    pub(super) fn add_read_only_operations(&self, operation_count: u64) -> JsResult<()> {
        let total = self.count_read_only_operations().saturating_add(operation_count);
        self.sites
            .probe_object
            .set(self.work.read_only_key.clone(), total as f64)
    }

    pub(super) fn add_loop_operations(&self, operation_count: u64) {
        self.work
            .loop_operation_count
            .update(|total| total.saturating_add(operation_count));
    }

    /// Returns all operations of the run so far.
    pub(super) fn count_operations(&self) -> u64 {
        let function_operation_count = self
            .count_read_only_operations()
            .saturating_add(self.read_counter(&self.work.writing_key));
        function_operation_count.saturating_add(self.work.loop_operation_count.get())
    }

    /// Sends the unreported operations to the loop, unless they are few.
    pub(super) fn flush_work(&self) {
        let total = self.count_operations();
        let unreported_count = total.saturating_sub(self.work.reported_operation_count.get());
        if unreported_count >= MIN_REPORTED_OPERATION_COUNT {
            self.work.reported_operation_count.set(total);
            self.send_request(Request::Work(WorkUnit::Operation, unreported_count));
        }
    }

    /// Reports that a built-in function has copied, scanned or generated `byte_count` bytes.
    pub(crate) fn report_processed_bytes(&self, byte_count: usize) {
        if byte_count >= MIN_REPORTED_BYTE_COUNT {
            self.send_request(Request::Work(WorkUnit::ProcessedByte, byte_count as u64));
        }
    }

    /// Declares that the current call has a [`Footprint::Local`], unless it goes on to enter a function that writes or
    /// to call [`Engine::mark_call_shared`].
    pub(crate) fn mark_call_local(&self) {
        self.work
            .local_call_start
            .set(Some(self.read_counter(&self.work.writing_key)));
    }

    pub(super) fn mark_call_shared(&self) {
        self.work.local_call_start.set(None);
    }

    /// Determines the footprint of the call that is ending.
    pub(super) fn finish_footprint(&self) {
        let is_local = self
            .work
            .local_call_start
            .take()
            .is_some_and(|start| start == self.read_counter(&self.work.writing_key));
        self.work
            .latest_footprint
            .set(if is_local { Footprint::Local } else { Footprint::Shared });
    }

    pub(crate) fn latest_footprint(&self) -> Footprint {
        self.work.latest_footprint.get()
    }
}
