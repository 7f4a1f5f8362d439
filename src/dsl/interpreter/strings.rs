//! Strings, which are UTF-16 as in JavaScript. Concatenation creates a rope, so repeated appending takes linear time.

use smallvec::SmallVec;

use super::code::ASCII_LITERALS;
use super::machine::{ExecutionResult, Machine};
use super::object::{INLINE_STRING_LENGTH, OBJECT_BYTES, Object, RecordClass};
use super::value::{HeapRef, UnpackedValue, Value};
use crate::base::cost::interpreter as cost;
use crate::dsl::syntax::with_stack;
use crate::semantics::errors::GuestError;

/// V8's maximum string length.
const MAX_STRING_LENGTH: usize = (1 << 29) - 24;
/// The approximate depth of nested arrays at which V8's stack overflows while it converts them to text.
const MAX_NESTING_DEPTH: usize = 3000;

impl Machine<'_> {
    pub(super) fn create_string(&mut self, text: &str) -> Value {
        let code_units: SmallVec<[u16; 32]> = text.encode_utf16().collect();
        self.create_string_from_units(&code_units)
    }

    #[inline(always)]
    pub(super) fn create_string_from_units(&mut self, code_units: &[u16]) -> Value {
        match code_units {
            [ascii_unit @ 0..128] => Value::from_literal_index((*ascii_unit).into()),
            _ => self.allocate_string(code_units),
        }
    }

    fn allocate_string(&mut self, code_units: &[u16]) -> Value {
        self.add_cost(cost::STRING + code_units.len() as u64 / cost::COPIED_UNITS_PER_INSTRUCTION);
        let object = if code_units.len() <= INLINE_STRING_LENGTH {
            create_short_string(code_units, &[])
        } else {
            Object::String(code_units.into())
        };
        Value::from_heap_string(self.allocate(object))
    }

    /// Returns the code units of a `string` that is not a rope.
    #[inline(always)]
    pub(super) fn get_code_units(&self, string: Value) -> &[u16] {
        if let UnpackedValue::Literal(index) = string.unpack() {
            return match (index as usize).checked_sub(ASCII_LITERALS.len()) {
                Some(table_index) => &self.code.literals[table_index],
                None => std::slice::from_ref(&ASCII_LITERALS[index as usize]),
            };
        }
        match &self.state.heap[string.to_heap_ref()] {
            Object::ShortString { length, code_units } => &code_units[..usize::from(*length)],
            Object::String(code_units) => code_units,
            _ => unreachable!("expected a flat string"),
        }
    }

    #[inline(always)]
    fn get_heap_string(&self, string: Value) -> Option<&Object> {
        if string.is_heap_string() {
            Some(&self.state.heap[string.to_heap_ref()])
        } else {
            None
        }
    }

    #[inline(always)]
    pub(super) fn get_string_length(&self, string: Value) -> usize {
        match self.get_heap_string(string) {
            Some(Object::Rope { length, .. }) => *length as usize,
            _ => self.get_code_units(string).len(),
        }
    }

    pub(super) fn concatenate_strings(&mut self, left: Value, right: Value) -> ExecutionResult<Value> {
        let left_length = self.get_string_length(left);
        let right_length = self.get_string_length(right);
        if left_length == 0 {
            return Ok(right);
        }
        if right_length == 0 {
            return Ok(left);
        }

        let length = left_length + right_length;
        if length > MAX_STRING_LENGTH {
            return Err(self.throw_error(GuestError::InvalidStringLength));
        }
        let object = if length <= INLINE_STRING_LENGTH {
            create_short_string(self.get_code_units(left), self.get_code_units(right))
        } else {
            Object::Rope {
                left,
                right,
                length: length as u32,
            }
        };
        Ok(Value::from_heap_string(self.allocate(object)))
    }

    /// Checks both limits before a flat string of `length` code units is allocated.
    pub(super) fn check_string_allocation(&mut self, length: usize) -> ExecutionResult {
        self.check_allocation(length * size_of::<u16>())?;
        self.add_cost_checked(length as u64 / cost::SCANNED_UNITS_PER_INSTRUCTION)
    }

    /// Replaces `string` in the heap with a flat string, if it is a rope.
    #[inline(always)]
    pub(super) fn flatten_string(&mut self, string: Value) -> ExecutionResult {
        match self.get_heap_string(string) {
            Some(Object::Rope { length, .. }) => self.flatten_rope(string, *length as usize),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn flatten_rope(&mut self, rope: Value, length: usize) -> ExecutionResult {
        self.check_string_allocation(length)?;

        // Filling from the end keeps the worklist short for the usual rope, which is left-deep.
        let mut code_units = vec![0; length];
        let mut unfilled_length = length;
        let mut worklist = vec![rope];
        while let Some(string) = worklist.pop() {
            self.add_cost(1);
            if let Some(Object::Rope { left, right, .. }) = self.get_heap_string(string) {
                worklist.extend([*left, *right]);
                continue;
            }
            let leaf_units = self.get_code_units(string);
            let start = unfilled_length - leaf_units.len();
            code_units[start..unfilled_length].copy_from_slice(leaf_units);
            unfilled_length = start;
        }

        self.state
            .heap
            .replace(rope.to_heap_ref(), Object::String(code_units.into()));
        Ok(())
    }

    /// Returns `String(value)` as a Rust string. A lone surrogate becomes U+FFFD, as it does when Node writes it.
    pub(super) fn convert_to_utf8(&mut self, value: Value) -> ExecutionResult<String> {
        let string = self.convert_to_string(value)?;
        self.flatten_string(string)?;
        self.add_cost_checked(self.get_string_length(string) as u64 / cost::ENCODED_UNITS_PER_INSTRUCTION)?;
        Ok(String::from_utf16_lossy(self.get_code_units(string)))
    }

    /// Returns `String(value)`.
    pub(super) fn convert_to_string(&mut self, value: Value) -> ExecutionResult<Value> {
        let primitive = self.convert_to_primitive(value)?;
        let string = match primitive.unpack() {
            UnpackedValue::Undefined => self.create_string("undefined"),
            UnpackedValue::Null => self.create_string("null"),
            UnpackedValue::Boolean(boolean) => self.create_string(if boolean { "true" } else { "false" }),
            UnpackedValue::Number(number) => self.create_string(ryu_js::Buffer::new().format(number)),
            _ => primitive,
        };
        Ok(string)
    }

    /// Returns the primitive that `+` and `<` convert `value` to.
    #[inline(always)]
    pub(super) fn convert_to_primitive(&mut self, value: Value) -> ExecutionResult<Value> {
        match value.unpack() {
            UnpackedValue::Object | UnpackedValue::Function => self.convert_object_to_primitive(value),
            UnpackedValue::Resolve(_) | UnpackedValue::Reject(_) => {
                Ok(self.create_string("function () { [native code] }"))
            }
            _ => Ok(value),
        }
    }

    fn convert_object_to_primitive(&mut self, object: Value) -> ExecutionResult<Value> {
        if let Some(function) = self.find_function(object) {
            let code = self.code;
            return Ok(self.create_string(&code.source_text[function.span.range()]));
        }

        let heap_ref = object.to_heap_ref();
        let primitive = match &self.state.heap[heap_ref] {
            Object::List(_) => self.join_list(heap_ref, 0)?,
            Object::Promise(_) => self.create_string("[object Promise]"),
            // A timer converts to its id, whose value is unspecified.
            Object::Handle(handle) if handle.state.kind().is_timer() => f64::from(heap_ref.0 + 1).into(),
            Object::Record(record) if let RecordClass::Error { name, message } = record.class => {
                let separator = if self.get_string_length(message) == 0 { "" } else { ": " };
                let prefix = self.create_string(&format!("{name}{separator}"));
                self.concatenate_strings(prefix, message)?
            }
            _ => self.create_string("[object Object]"),
        };
        Ok(primitive)
    }

    /// Throws a stack overflow if V8 could not serialize a value that is nested `depth` levels deep.
    pub(super) fn check_nesting_depth(&mut self, depth: usize) -> ExecutionResult {
        if depth > MAX_NESTING_DEPTH {
            return Err(self.throw_error(GuestError::StackOverflow));
        }
        Ok(())
    }

    /// Returns `list.join()` for a `list` that is nested `depth` levels deep.
    fn join_list(&mut self, list: HeapRef, depth: usize) -> ExecutionResult<Value> {
        self.check_nesting_depth(depth)?;
        let separator = self.create_string(",");
        let mut joined = self.create_string("");
        for index in 0..self.state.heap.get_list(list).len() {
            // Lists that share their items can be exponentially longer as text than in memory.
            self.add_cost_checked(cost::JOINED_ITEM)?;
            self.check_allocation(0)?;
            if index > 0 {
                joined = self.concatenate_strings(joined, separator)?;
            }

            let item = self.state.heap.get_list(list)[index];
            let item_string = match self.state.heap.get_object(item) {
                Some(Object::List(_)) => with_stack(|| self.join_list(item.to_heap_ref(), depth + 1))?,
                _ if item.is_nullish() => continue,
                _ => self.convert_to_string(item)?,
            };
            joined = self.concatenate_strings(joined, item_string)?;
        }
        Ok(joined)
    }

    /// Returns a list with one string for each code point of `string`.
    pub(super) fn split_code_points(&mut self, string: Value) -> ExecutionResult<HeapRef> {
        self.flatten_string(string)?;
        self.check_allocation(self.get_string_length(string) * (OBJECT_BYTES + size_of::<Value>()))?;

        let code_units = self.get_code_units(string).to_vec();
        let is_surrogate_pair = |high: &u16, low: &u16| high & 0xfc00 == 0xd800 && low & 0xfc00 == 0xdc00;
        let code_points = code_units.chunk_by(is_surrogate_pair);
        let items = code_points
            .map(|code_point| self.create_string_from_units(code_point))
            .collect();
        Ok(self.allocate(Object::List(items)))
    }
}

/// Creates the string of `left` followed by `right`, which have at most [`INLINE_STRING_LENGTH`] code units together.
#[inline(always)]
fn create_short_string(left: &[u16], right: &[u16]) -> Object {
    let length = left.len() + right.len();
    let mut code_units = [0; INLINE_STRING_LENGTH];
    code_units[..left.len()].copy_from_slice(left);
    code_units[left.len()..length].copy_from_slice(right);
    Object::ShortString {
        length: length as u8,
        code_units,
    }
}
