//! The heap: one vector of objects that [`HeapRef`] indexes, with a free list.

use std::ops::{Index, IndexMut};

use super::combinators::Combinator;
use super::handles::Handle;
use super::jobs::Job;
use super::object::{OBJECT_BYTES, Object};
use super::promises::Promise;
use super::value::{HeapRef, Value};

/// A heap of at most this size is not collected.
const MIN_COLLECTION_THRESHOLD_BYTES: usize = 256 << 10;

/// The objects of one run.
#[derive(Clone, Debug)]
pub(super) struct Heap {
    objects: Vec<Object>,
    first_free: HeapRef,
    /// The size of all objects, including garbage.
    used_bytes: usize,
    collection_threshold_bytes: usize,
}

impl Heap {
    pub(super) fn new() -> Heap {
        Heap {
            objects: Vec::with_capacity(16),
            first_free: HeapRef::NONE,
            used_bytes: 0,
            collection_threshold_bytes: MIN_COLLECTION_THRESHOLD_BYTES,
        }
    }

    /// Stores `object`. This never collects garbage.
    #[inline(always)]
    pub(super) fn allocate(&mut self, object: Object) -> HeapRef {
        self.used_bytes += object.size_in_bytes();
        match self.objects.get_mut(self.first_free.0 as usize) {
            Some(entry @ &mut Object::Free { next }) => {
                overwrite_without_drop(entry, object);
                std::mem::replace(&mut self.first_free, next)
            }
            _ => {
                self.objects.push(object);
                HeapRef(self.objects.len() as u32 - 1)
            }
        }
    }

    /// Replaces the object at `heap_ref` with `object`, which may have another size.
    pub(super) fn replace(&mut self, heap_ref: HeapRef, object: Object) {
        self.used_bytes = self.used_bytes + object.size_in_bytes() - self[heap_ref].size_in_bytes();
        self[heap_ref] = object;
    }

    /// Frees an object that nothing else refers to, without waiting for the collector.
    pub(super) fn remove(&mut self, heap_ref: HeapRef) -> Object {
        let next = std::mem::replace(&mut self.first_free, heap_ref);
        self.used_bytes -= self[heap_ref].size_in_bytes();
        std::mem::replace(&mut self[heap_ref], Object::Free { next })
    }

    /// Frees the job at `job_ref`. It is faster than [`Heap::remove`], because a job owns no allocation.
    #[inline(always)]
    pub(super) fn remove_job(&mut self, job_ref: HeapRef) {
        let next = std::mem::replace(&mut self.first_free, job_ref);
        debug_assert!(matches!(self[job_ref], Object::Job(_)));
        overwrite_without_drop(&mut self[job_ref], Object::Free { next });
        self.used_bytes -= OBJECT_BYTES;
    }

    /// Returns the object that `value` is. Returns `None` for a primitive, and for a function that has no object.
    #[inline(always)]
    pub(super) fn get_object(&self, value: Value) -> Option<&Object> {
        Some(&self[value.as_object()?])
    }

    pub(super) fn objects(&self) -> &[Object] {
        &self.objects
    }

    pub(super) fn used_bytes(&self) -> usize {
        self.used_bytes
    }

    #[inline(always)]
    pub(super) fn needs_collection(&self) -> bool {
        self.used_bytes > self.collection_threshold_bytes
    }

    /// Frees each object whose entry in `marks` is false. `root_bytes` is the size of the roots that were scanned.
    pub(super) fn sweep(&mut self, marks: &[bool], root_bytes: usize) {
        let retained_length = match marks.iter().rposition(|is_marked| *is_marked) {
            Some(last_marked_index) => last_marked_index + 1,
            None => 0,
        };
        self.objects.truncate(retained_length);

        let mut first_free = HeapRef::NONE;
        let mut used_bytes = 0;
        for (index, (object, is_marked)) in self.objects.iter_mut().zip(marks).enumerate().rev() {
            if *is_marked {
                used_bytes += object.size_in_bytes();
                continue;
            }
            let garbage = std::mem::replace(object, Object::Free { next: first_free });
            if !garbage.owns_allocation() {
                // This skips an out-of-line call of the destructor.
                std::mem::forget(garbage);
            }
            first_free = HeapRef(index as u32);
        }
        self.first_free = first_free;
        self.used_bytes = used_bytes;

        // The allocations before the next collection amortize the cost of this one.
        self.collection_threshold_bytes = (2 * used_bytes + root_bytes)
            .max(size_of_val(&*self.objects))
            .max(MIN_COLLECTION_THRESHOLD_BYTES);
    }
}

/// Assigns `object` to an `entry` that owns no allocation, without the call of its destructor.
#[inline(always)]
fn overwrite_without_drop(entry: &mut Object, object: Object) {
    std::mem::forget(std::mem::replace(entry, object));
}

impl Index<HeapRef> for Heap {
    type Output = Object;

    #[inline(always)]
    fn index(&self, heap_ref: HeapRef) -> &Object {
        &self.objects[heap_ref.0 as usize]
    }
}

impl IndexMut<HeapRef> for Heap {
    #[inline(always)]
    fn index_mut(&mut self, heap_ref: HeapRef) -> &mut Object {
        &mut self.objects[heap_ref.0 as usize]
    }
}

/// Defines accessors for objects whose variant the machine knows, because it created the reference itself.
macro_rules! define_accessors {
    ($($name:ident: $variant:ident -> $content:ty;)*) => {
        impl Heap {$(
            #[inline(always)]
            pub(super) fn $name(&mut self, heap_ref: HeapRef) -> &mut $content {
                match &mut self[heap_ref] {
                    Object::$variant(content) => content,
                    _ => unreachable!(concat!("expected Object::", stringify!($variant))),
                }
            }
        )*}
    };
}

define_accessors! {
    get_cell: Cell -> Value;
    get_list: List -> [Value];
    get_promise: Promise -> Promise;
    get_combinator: Combinator -> Combinator;
    get_job: Job -> Job;
    get_handle: Handle -> Handle;
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn removed_entry_is_reused() {
        let mut heap = Heap::new();
        let first = heap.allocate(Object::Cell(Value::NULL));
        heap.allocate(Object::Cell(Value::NULL));
        heap.remove(first);
        assert_eq!(heap.used_bytes(), OBJECT_BYTES);
        assert_eq!(heap.allocate(Object::Cell(Value::TRUE)), first);
    }

    #[test]
    fn sweep_drops_unmarked_objects() {
        let code_units: Arc<[u16]> = Arc::new([0; 20]);
        let mut heap = Heap::new();
        let string = heap.allocate(Object::String(code_units.clone()));
        heap.allocate(Object::Cell(Value::NULL));
        heap.allocate(Object::Cell(Value::NULL));

        heap.sweep(&[false, true, false], 0);
        assert_eq!(Arc::strong_count(&code_units), 1);
        assert_eq!(heap.objects().len(), 2);
        assert_eq!(heap.used_bytes(), OBJECT_BYTES);
        assert_eq!(heap.allocate(Object::Cell(Value::TRUE)), string);
    }
}
