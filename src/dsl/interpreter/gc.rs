//! The garbage collector: mark and sweep, with a worklist instead of recursion.
//!
//! It runs only at a safepoint (a function entry or the back edge of a loop), where every live value is in a slot or
//! another root. A stale value in a slot can only retain an object for longer than necessary.

use super::code::Code;
use super::machine::State;
use super::object::{Object, RecordClass};
use super::slots::Slots;
use super::value::{HeapRef, Value};

/// Frees the unreachable objects, and returns the number of heap entries that it visited.
pub(super) fn collect_garbage(state: &mut State, code: &Code, slots: Slots) -> usize {
    for (function_index, function) in code.functions.iter().enumerate() {
        if !state.call_stack.is_function_active(function_index) {
            slots.clear_range(function.locals);
        }
    }

    let objects = state.heap.objects();
    let mut marker = Marker {
        marks: vec![false; objects.len()],
        worklist: Vec::new(),
    };
    marker.mark_values(slots.iter());
    marker.mark_slice(state.call_stack.saved_locals());
    marker.mark_values(state.process.roots());
    marker.mark_values(state.observers.roots());
    for frame in state.call_stack.frames() {
        marker.mark_values([frame.outcome_target, frame.coroutine.into()]);
    }
    marker.drain_worklist(objects);

    // The loop refers to these objects by their indices.
    for (index, object) in objects.iter().enumerate() {
        let is_root = match object {
            Object::Job(job) => job.is_queued,
            Object::Handle(handle) => handle.state.is_active(),
            _ => false,
        };
        if is_root {
            marker.mark_object(HeapRef(index as u32));
            marker.drain_worklist(objects);
        }
    }

    state.browser_handles.remove_unmarked(&marker.marks);
    let root_count = slots.iter().len() + state.call_stack.saved_locals().len();
    state.heap.sweep(&marker.marks, root_count * size_of::<Value>());
    marker.marks.len()
}

/// The state of the mark phase.
struct Marker {
    /// Whether each heap entry is reachable.
    marks: Vec<bool>,
    /// The marked objects whose children have not been marked.
    worklist: Vec<HeapRef>,
}

impl Marker {
    /// Marks `heap_ref`, unless it is [`HeapRef::NONE`] or a stale reference past the end of the heap.
    fn mark_object(&mut self, heap_ref: HeapRef) {
        if let Some(is_marked @ false) = self.marks.get_mut(heap_ref.0 as usize) {
            *is_marked = true;
            self.worklist.push(heap_ref);
        }
    }

    fn mark_values(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            if let Some(heap_ref) = value.referent() {
                self.mark_object(heap_ref);
            }
        }
    }

    fn mark_slice(&mut self, values: &[Value]) {
        self.mark_values(values.iter().copied());
    }

    fn drain_worklist(&mut self, objects: &[Object]) {
        while let Some(heap_ref) = self.worklist.pop() {
            self.mark_children(&objects[heap_ref.0 as usize]);
        }
    }

    fn mark_children(&mut self, object: &Object) {
        match object {
            Object::Free { .. } | Object::ShortString { .. } | Object::String(_) => {}
            Object::Cell(value) => self.mark_slice(&[*value]),
            Object::Closure { captures, .. } => self.mark_slice(captures),
            Object::LargeClosure { captures: values, .. } | Object::List(values) | Object::Coroutine { values, .. } => {
                self.mark_slice(values);
            }
            Object::Rope { left, right, .. } => self.mark_slice(&[*left, *right]),
            Object::Record(record) => {
                self.mark_values(record.properties.iter().map(|(_, value)| *value));
                if let RecordClass::Error { message, .. } = record.class {
                    self.mark_slice(&[message]);
                }
            }
            // The value of a pending promise is the head of the list of its reactions.
            Object::Promise(promise) => self.mark_slice(&[promise.value]),
            Object::Resolvers { promise, .. } => self.mark_object(*promise),
            Object::Combinator(combinator) => {
                self.mark_object(combinator.promise);
                self.mark_object(combinator.results);
            }
            Object::Job(job) => self.mark_slice(&[job.operand, job.target.into(), job.link.into()]),
            Object::Handle(handle) => self.mark_slice(&[handle.callback]),
            Object::SuspendedStack(stack) => {
                self.mark_slice(&stack.locals);
                self.mark_values(stack.frames.iter().map(|frame| frame.outcome_target));
                self.mark_object(stack.result_promise);
            }
        }
    }
}
