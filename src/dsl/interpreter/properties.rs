//! Lists and records, and the reading of a property from any value.

use super::abort::AbortReason;
use super::code::Function;
use super::machine::{ExecutionResult, Machine};
use super::object::{Object, Record, RecordClass};
use super::slots::SlotRange;
use super::value::{HeapRef, UnpackedValue, Value};
use crate::base::cost::interpreter as cost;

// The names that JavaScript's values inherit, separated by spaces. `.loop` has no methods, so reading one of these
// aborts the run instead of giving `undefined`.
const OBJECT_PROTOTYPE_NAMES: &str =
    "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf __proto__";
const ARRAY_PROTOTYPE_NAMES: &str = "at concat copyWithin entries every fill filter find findIndex findLast \
    findLastIndex flat flatMap forEach includes indexOf join keys lastIndexOf map pop push reduce reduceRight reverse \
    shift slice some sort splice toReversed toSorted toSpliced unshift values with";
const STRING_PROTOTYPE_NAMES: &str = "anchor at big blink bold charAt charCodeAt codePointAt concat endsWith fixed \
    fontcolor fontsize includes indexOf isWellFormed italics lastIndexOf link localeCompare match matchAll normalize \
    padEnd padStart repeat replace replaceAll search slice small split startsWith strike sub substr substring sup \
    toLocaleLowerCase toLocaleUpperCase toLowerCase toUpperCase toWellFormed trim trimEnd trimLeft trimRight trimStart";
const NUMBER_PROTOTYPE_NAMES: &str = "toExponential toFixed toPrecision";
const FUNCTION_PROTOTYPE_NAMES: &str = "apply arguments bind call caller prototype";
const PROMISE_PROTOTYPE_NAMES: &str = "then catch finally";
const HANDLE_PROTOTYPE_NAMES: &str = "close hasRef ref refresh unref";

impl<'a> Machine<'a> {
    pub(super) fn create_list(&mut self, items: Box<[Value]>) -> Value {
        self.add_cost(cost::LIST);
        self.allocate(Object::List(items)).into()
    }

    #[inline(never)]
    pub(super) fn create_list_from_slots(&mut self, items: SlotRange) -> Value {
        self.create_list(self.slots.read_range(items).collect())
    }

    pub(super) fn create_record(&mut self, class: RecordClass, properties: Vec<(&'static str, Value)>) -> Value {
        self.add_cost(cost::RECORD);
        self.allocate(Object::Record(Box::new(Record { class, properties })))
            .into()
    }

    /// Returns the compiled function of `value`, if it is a function that the program defines.
    pub(super) fn find_function(&self, value: Value) -> Option<&'a Function> {
        let function_index = match self.state.heap.get_object(value) {
            Some(Object::Closure { function_index, .. } | Object::LargeClosure { function_index, .. }) => {
                *function_index
            }
            _ => value.as_function_index()?,
        };
        Some(self.code.get_function(function_index))
    }

    pub(super) fn is_function(&self, value: Value) -> bool {
        self.find_function(value).is_some()
            || matches!(value.unpack(), UnpackedValue::Resolve(_) | UnpackedValue::Reject(_))
    }

    /// Returns `function.length`. It is 1 for the resolving functions of a promise.
    pub(super) fn get_parameter_count(&self, function: Value) -> u32 {
        self.find_function(function)
            .map_or(1, |function| function.parameter_count)
    }

    /// Returns `function.name`. It is empty for the resolving functions of a promise.
    pub(super) fn get_function_name(&self, function: Value) -> &'a str {
        self.find_function(function).map_or("", |function| &function.name)
    }

    /// Returns the name of the constructor of `object`, which is an object or a function.
    pub(super) fn get_class_name(&self, object: Value) -> &'static str {
        match self.state.heap.get_object(object) {
            Some(Object::List(_)) => "Array",
            Some(Object::Promise(_)) => "Promise",
            Some(Object::Handle(handle)) => handle.state.kind().class_name(),
            Some(Object::Record(record)) => match record.class {
                RecordClass::Plain => "Object",
                RecordClass::Error { name, .. } | RecordClass::Opaque(name) => name,
            },
            _ if self.find_function(object).is_some_and(|function| function.is_async) => "AsyncFunction",
            _ => "Function",
        }
    }

    /// Returns the list of the items of `iterable`, or `None` if it is not iterable.
    pub(super) fn collect_items(&mut self, iterable: Value) -> ExecutionResult<Option<HeapRef>> {
        match self.state.heap.get_object(iterable) {
            Some(Object::List(_)) => Ok(Some(iterable.to_heap_ref())),
            _ if iterable.is_string() => Ok(Some(self.split_code_points(iterable)?)),
            _ => Ok(None),
        }
    }

    /// Returns `object[key]`.
    #[inline(always)]
    pub(super) fn get_property(&mut self, object: Value, key: Value) -> ExecutionResult<Value> {
        match key.as_unsigned_integer() {
            Some(index) if !object.is_nullish() => self.get_element(object, index),
            _ => self.get_property_by_string(object, key),
        }
    }

    /// Returns `object[key]` for a `key` that is the string `length`.
    #[inline(always)]
    pub(super) fn get_length_property(&mut self, object: Value, key: Value) -> ExecutionResult<Value> {
        match self.find_sequence_length(object) {
            Some(length) => Ok(Value::from(f64::from(length))),
            None => self.get_property_by_string(object, key),
        }
    }

    /// Returns the length of a list or a string.
    #[inline(always)]
    fn find_sequence_length(&self, sequence: Value) -> Option<u32> {
        match self.state.heap.get_object(sequence) {
            Some(Object::List(items)) => Some(items.len() as u32),
            _ if sequence.is_string() => Some(self.get_string_length(sequence) as u32),
            _ => None,
        }
    }

    #[inline(always)]
    fn get_element(&mut self, object: Value, index: u64) -> ExecutionResult<Value> {
        let Ok(index) = usize::try_from(index) else {
            return Ok(Value::UNDEFINED);
        };
        if let Some(Object::List(items)) = self.state.heap.get_object(object) {
            return Ok(items.get(index).copied().unwrap_or(Value::UNDEFINED));
        }
        if object.is_string() {
            self.flatten_string(object)?;
            if let Some(&code_unit) = self.get_code_units(object).get(index) {
                return Ok(self.create_string_from_units(&[code_unit]));
            }
        }
        Ok(Value::UNDEFINED)
    }

    /// Returns `object[String(key)]`.
    #[inline(never)]
    fn get_property_by_string(&mut self, object: Value, key: Value) -> ExecutionResult<Value> {
        if object.is_nullish() {
            return Err(self.throw_property_of_nullish(object, key));
        }

        let name = self.convert_to_utf8(key)?;
        if let Ok(index) = name.parse::<u64>()
            && index.to_string() == name
        {
            return self.get_element(object, index);
        }

        self.add_cost(cost::PROPERTY);
        if let Some(value) = self.find_modelled_property(object, &name)? {
            return Ok(value);
        }
        if self.is_unmodelled_property(object, &name) {
            return Err(self.abort_run(AbortReason::UnsupportedProperty { name: &name }));
        }
        Ok(Value::UNDEFINED)
    }

    fn find_modelled_property(&mut self, object: Value, name: &str) -> ExecutionResult<Option<Value>> {
        let value = match (self.state.heap.get_object(object), name) {
            (Some(Object::Record(record)), _) => match (record.class, name) {
                (RecordClass::Error { message, .. }, "message") => Some(message),
                (RecordClass::Error { name: error_name, .. }, "name") => Some(self.create_string(error_name)),
                (RecordClass::Error { .. }, "stack") => Some(self.convert_to_string(object)?),
                _ => record.get_property(name),
            },
            (_, "name") if self.is_function(object) => Some(self.create_string(self.get_function_name(object))),
            (_, "length") if self.is_function(object) => Some(f64::from(self.get_parameter_count(object)).into()),
            (_, "length") => self.find_sequence_length(object).map(|length| f64::from(length).into()),
            _ => None,
        };
        Ok(value)
    }

    /// Returns whether `object` may have the property `name` in JavaScript, although it has none here.
    fn is_unmodelled_property(&mut self, object: Value, name: &str) -> bool {
        let prototype_names = match self.state.heap.get_object(object) {
            Some(Object::Record(record)) if matches!(record.class, RecordClass::Opaque(_)) => return true,
            Some(Object::Handle(_)) if name.starts_with('_') => return true,
            Some(Object::Handle(_)) => HANDLE_PROTOTYPE_NAMES,
            Some(Object::List(_)) => ARRAY_PROTOTYPE_NAMES,
            Some(Object::Promise(_)) => PROMISE_PROTOTYPE_NAMES,
            _ if self.is_function(object) => FUNCTION_PROTOTYPE_NAMES,
            _ if object.is_string() => STRING_PROTOTYPE_NAMES,
            _ if object.as_number().is_some() => NUMBER_PROTOTYPE_NAMES,
            _ => "",
        };

        let searched_bytes = prototype_names.len() + OBJECT_PROTOTYPE_NAMES.len();
        self.add_cost(searched_bytes as u64 / cost::NAME_BYTES_PER_INSTRUCTION);
        let mut inherited_names = prototype_names
            .split_whitespace()
            .chain(OBJECT_PROTOTYPE_NAMES.split_whitespace());
        inherited_names.any(|inherited_name| inherited_name == name)
    }
}
