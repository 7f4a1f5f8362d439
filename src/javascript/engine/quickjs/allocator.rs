//! The allocator of a runtime, which measures its memory and enforces its limits.

use std::cell::Cell;
use std::ptr;
use std::rc::Rc;

use rquickjs::allocator::{Allocator, RustAllocator};

/// QuickJS serves small requests from arenas of about this size.
const ARENA_BYTES: usize = 4352;

/// The memory use of one runtime.
///
/// Past a limit, only allocations larger than an arena fail. QuickJS needs small ones to create the uncatchable error
/// that ends the run, and calls `abort()` in some places if it cannot.
pub(in crate::javascript::engine) struct MemoryMeter {
    max_live_bytes: usize,
    live_bytes: Cell<usize>,
    /// The sum of all allocations, which stands for the time that built-ins spend on copying.
    total_bytes: Cell<u64>,
    max_total_bytes: Cell<u64>,
    has_exceeded_live_limit: Cell<bool>,
    first_allocation_bytes: Cell<usize>,
}

impl MemoryMeter {
    pub(crate) fn new(max_live_bytes: usize) -> MemoryMeter {
        MemoryMeter {
            max_live_bytes,
            live_bytes: Cell::new(0),
            total_bytes: Cell::new(0),
            max_total_bytes: Cell::new(u64::MAX),
            has_exceeded_live_limit: Cell::new(false),
            first_allocation_bytes: Cell::new(0),
        }
    }

    pub(crate) fn total_bytes(&self) -> u64 {
        self.total_bytes.get()
    }

    /// Makes large allocations fail once [`MemoryMeter::total_bytes`] exceeds `max_total_bytes`.
    pub(crate) fn limit_total_bytes(&self, max_total_bytes: u64) {
        self.max_total_bytes.set(max_total_bytes);
    }

    pub(crate) fn has_exceeded_live_limit(&self) -> bool {
        self.has_exceeded_live_limit.get()
    }

    /// The size of QuickJS's `JSRuntime`, which it allocates first.
    pub(super) fn first_allocation_bytes(&self) -> usize {
        self.first_allocation_bytes.get()
    }

    /// Returns whether a block of `old_bytes` may become one of `new_bytes`.
    fn admit_resize(&self, old_bytes: usize, new_bytes: usize) -> bool {
        if self.first_allocation_bytes.get() == 0 {
            self.first_allocation_bytes.set(new_bytes);
        }
        let growth = new_bytes.saturating_sub(old_bytes);
        let live_bytes = self.live_bytes.get().saturating_add(growth);
        if live_bytes > self.max_live_bytes {
            self.has_exceeded_live_limit.set(true);
        }
        let is_past_limit = self.has_exceeded_live_limit.get() || self.total_bytes.get() > self.max_total_bytes.get();
        let is_small =
            new_bytes <= ARENA_BYTES && live_bytes < self.max_live_bytes.saturating_add(self.max_live_bytes / 2);
        if is_past_limit && !is_small && growth > 0 {
            return false;
        }
        self.total_bytes.set(self.total_bytes.get() + growth as u64);
        true
    }
}

pub(super) struct MeteredAllocator {
    meter: Rc<MemoryMeter>,
}

impl MeteredAllocator {
    pub(crate) fn new(meter: Rc<MemoryMeter>) -> MeteredAllocator {
        MeteredAllocator { meter }
    }

    /// Records that `block`, unless it is null, replaces one of `old_bytes`.
    fn record_block(&self, block: *mut u8, old_bytes: usize) -> *mut u8 {
        if !block.is_null() {
            // SAFETY: `RustAllocator` has just returned `block`.
            let new_bytes = unsafe { RustAllocator::usable_size(block) };
            self.meter
                .live_bytes
                .set(self.meter.live_bytes.get() - old_bytes + new_bytes);
        }
        block
    }
}

// SAFETY: each method returns null, or forwards to `RustAllocator` with the caller's arguments.
unsafe impl Allocator for MeteredAllocator {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        if !self.meter.admit_resize(0, size) {
            return ptr::null_mut();
        }
        self.record_block(RustAllocator.alloc(size), 0)
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        if !self.meter.admit_resize(0, count.saturating_mul(size)) {
            return ptr::null_mut();
        }
        self.record_block(RustAllocator.calloc(count, size), 0)
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        // SAFETY: the caller passes a block of this allocator.
        unsafe {
            self.meter
                .live_bytes
                .set(self.meter.live_bytes.get() - RustAllocator::usable_size(block));
            RustAllocator.dealloc(block);
        }
    }

    unsafe fn realloc(&mut self, block: *mut u8, new_size: usize) -> *mut u8 {
        if block.is_null() {
            return self.alloc(new_size);
        }
        // SAFETY: the caller passes a block of this allocator.
        unsafe {
            let old_size = RustAllocator::usable_size(block);
            if !self.meter.admit_resize(old_size, new_size) {
                return ptr::null_mut();
            }
            self.record_block(RustAllocator.realloc(block, new_size), old_size)
        }
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        // SAFETY: the caller passes a block of this allocator.
        unsafe { RustAllocator::usable_size(block) }
    }
}
