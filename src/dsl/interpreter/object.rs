//! The objects in the heap.

use std::sync::Arc;

use super::combinators::Combinator;
use super::coroutines::SuspendedStack;
use super::handles::Handle;
use super::jobs::Job;
use super::promises::Promise;
use super::value::{HeapRef, Value};

/// The number of captured values that fit in an object with no further allocation.
pub(super) const INLINE_CAPTURE_COUNT: usize = 2;
/// The number of UTF-16 code units that fit in an object with no further allocation.
pub(super) const INLINE_STRING_LENGTH: usize = 9;
pub(super) const OBJECT_BYTES: usize = size_of::<Object>();
/// The approximate overhead of the allocator for each block.
const ALLOCATION_OVERHEAD_BYTES: usize = 16;

/// One entry of the heap.
#[derive(Clone, Debug)]
#[repr(u8)]
#[rustfmt::skip]
pub(super) enum Object {
    /// An entry of the free list.
    Free { next: HeapRef },
    /// A variable that closures share.
    Cell(Value),
    Closure { function_index: u32, captures: [Value; INLINE_CAPTURE_COUNT] },
    LargeClosure { function_index: u32, captures: Box<[Value]> },
    ShortString { length: u8, code_units: [u16; INLINE_STRING_LENGTH] },
    String(Arc<[u16]>),
    /// The concatenation of two strings, which has not been flattened yet.
    Rope { left: Value, right: Value, length: u32 },
    List(Box<[Value]>),
    Record(Box<Record>),
    Promise(Promise),
    /// The state that a promise's `resolve` and `reject` share: only the first call of either has an effect.
    Resolvers { promise: HeapRef, is_already_resolved: bool },
    Combinator(Combinator),
    Job(Job),
    Handle(Handle),
    /// A suspended async function. `values` holds its locals, followed by its frame's `outcome_target`.
    Coroutine { function_index: u32, values: Box<[Value]> },
    SuspendedStack(Box<SuspendedStack>),
}

/// An object with named properties, which are immutable.
#[derive(Clone, Debug)]
pub(super) struct Record {
    pub(super) class: RecordClass,
    pub(super) properties: Vec<(&'static str, Value)>,
}

/// The constructor of a [`Record`].
#[derive(Clone, Copy, Debug)]
pub(super) enum RecordClass {
    Plain,
    Error {
        name: &'static str,
        message: Value,
    },
    /// One of the runtime's own classes, such as `Socket`, whose other properties are not modelled.
    Opaque(&'static str),
}

impl Record {
    /// Returns whether a record's property `name` is enumerable. Only the `errors` of an `AggregateError` is not.
    pub(super) fn is_enumerable(name: &str) -> bool {
        name != "errors"
    }

    pub(super) fn get_property(&self, name: &str) -> Option<Value> {
        let (_, value) = self.properties.iter().find(|(key, _)| *key == name)?;
        Some(*value)
    }
}

impl Object {
    /// Returns the approximate memory of the object, including the allocations that it owns.
    #[inline(always)]
    pub(super) fn size_in_bytes(&self) -> usize {
        let owned_bytes = match self {
            Object::LargeClosure { captures: values, .. } | Object::List(values) | Object::Coroutine { values, .. } => {
                size_of_val(&**values) + ALLOCATION_OVERHEAD_BYTES
            }
            Object::String(code_units) => size_of_val(&**code_units) + 2 * ALLOCATION_OVERHEAD_BYTES,
            Object::Record(record) => {
                size_of::<Record>() + size_of_val(&*record.properties) + ALLOCATION_OVERHEAD_BYTES
            }
            Object::SuspendedStack(stack) => size_of_val(&*stack.locals) + size_of_val(&*stack.frames),
            _ => 0,
        };
        OBJECT_BYTES + owned_bytes
    }

    /// Returns whether dropping the object frees memory.
    #[inline(always)]
    pub(super) fn owns_allocation(&self) -> bool {
        matches!(
            self,
            Object::LargeClosure { .. }
                | Object::String(_)
                | Object::List(_)
                | Object::Record(_)
                | Object::Coroutine { .. }
                | Object::SuspendedStack(_)
        )
    }
}

#[test]
fn object_occupies_24_bytes() {
    assert_eq!(OBJECT_BYTES, 24);
}
