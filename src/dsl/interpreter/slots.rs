//! The machine's registers.
//!
//! Every variable, temporary and constant of the program has a fixed index in one array, so reading an operand needs
//! no frame pointer. The array holds the reserved slots, then the locals of each function, then the statics: the
//! constants, and the variables that exist only once. [`CallStack`](super::call_stack::CallStack) saves a function's
//! locals when it is re-entered.

use std::cell::Cell;

use super::value::Value;

/// An index into the array of slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Slot(pub(super) u32);

impl Slot {
    /// Receives results that are not used.
    pub(super) const DISCARD: Slot = Slot(0);
    /// Receives the result of a call that the machine makes itself.
    pub(super) const RESULT: Slot = Slot(1);
    /// Keeps a value alive that the machine needs after such a call.
    pub(super) const TEMPORARY_ROOT: Slot = Slot(2);
    /// The first of the two arguments of such a call.
    pub(super) const FIRST_ARGUMENT: Slot = Slot(3);
    /// The number of the slots above.
    pub(super) const RESERVED_COUNT: u32 = 5;

    /// Returns the slot that is `distance` after this one.
    #[inline(always)]
    pub(super) fn offset(self, distance: u32) -> Slot {
        Slot(self.0 + distance)
    }
}

/// Consecutive slots.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SlotRange {
    pub(super) first: Slot,
    pub(super) count: u32,
}

/// A view of the array of slots. It can be copied, so the dispatch loop keeps it in CPU registers across calls.
#[derive(Clone, Copy)]
pub(super) struct Slots<'a>(&'a [Cell<Value>]);

impl<'a> Slots<'a> {
    pub(super) fn new(values: &'a mut [Value]) -> Slots<'a> {
        Slots(Cell::from_mut(values).as_slice_of_cells())
    }

    #[inline(always)]
    pub(super) fn get(self, slot: Slot) -> Value {
        self.0[slot.0 as usize].get()
    }

    #[inline(always)]
    pub(super) fn set(self, slot: Slot, value: impl Into<Value>) {
        self.0[slot.0 as usize].set(value.into());
    }

    #[inline(always)]
    fn get_cells(self, range: SlotRange) -> &'a [Cell<Value>] {
        let start = range.first.0 as usize;
        &self.0[start..start + range.count as usize]
    }

    /// Iterates over the values in `range`.
    #[inline(always)]
    pub(super) fn read_range(self, range: SlotRange) -> impl ExactSizeIterator<Item = Value> + use<'a> {
        self.get_cells(range).iter().map(Cell::get)
    }

    /// Overwrites `range` with the start of `values`.
    #[inline(always)]
    pub(super) fn write_range(self, range: SlotRange, values: &[Value]) {
        for (cell, value) in self.get_cells(range).iter().zip(values) {
            cell.set(*value);
        }
    }

    /// Sets each slot in `range` to `undefined`.
    pub(super) fn clear_range(self, range: SlotRange) {
        for cell in self.get_cells(range) {
            cell.set(Value::UNDEFINED);
        }
    }

    /// Iterates over the values of all slots.
    pub(super) fn iter(self) -> impl ExactSizeIterator<Item = Value> + use<'a> {
        self.0.iter().map(Cell::get)
    }
}
