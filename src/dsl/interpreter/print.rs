//! `log`, and the description of the machine's values to the formatter.

use smallvec::SmallVec;

use super::machine::{AbruptCompletion, ExecutionResult, Machine};
use super::object::{Object, Record, RecordClass};
use super::slots::SlotRange;
use super::value::{UnpackedValue, Value};
use crate::base::cost::interpreter as cost;
use crate::event_loop::Stream;
use crate::semantics::inspect::{
    InspectOptions, ObjectKind, ObjectShape, PropertyKey, PropertyValue, Shape, ValueSource, format_arguments,
    inspect_value,
};

impl Machine<'_> {
    /// Calls `console.log` with the values in `arguments`.
    #[inline(never)]
    pub(super) fn print_line(&mut self, arguments: SlotRange) -> ExecutionResult {
        let arguments: SmallVec<[Value; 8]> = self.slots.read_range(arguments).collect();
        let mut source = MachineValues::new(self);
        let mut line = format_arguments(&mut source, &arguments);
        if let Some(abrupt) = source.first_error {
            return Err(abrupt);
        }

        line.push('\n');
        self.scheduler.print(Stream::Stdout, &line, self.current_span());
        self.add_cost(cost::PRINT + line.len() as u64);
        Ok(())
    }

    /// Returns the text that a report of the uncaught `value` shows.
    pub(super) fn format_thrown_value(&mut self, value: Value) -> String {
        if self.is_error(value) || value.is_string() {
            return self
                .convert_to_utf8(value)
                .unwrap_or_else(|_| "(too long to show)".into());
        }
        inspect_value(&mut MachineValues::new(self), &value, InspectOptions::default())
    }
}

/// The machine's values as a [`ValueSource`].
struct MachineValues<'m, 'a> {
    machine: &'m mut Machine<'a>,
    /// The formatter cannot fail, so an error that occurs while it runs is stored for its caller.
    first_error: Option<AbruptCompletion>,
    /// The total size of the strings returned so far. One line may contain the same long string many times.
    returned_bytes: usize,
}

impl<'m, 'a> MachineValues<'m, 'a> {
    fn new(machine: &'m mut Machine<'a>) -> Self {
        MachineValues {
            machine,
            first_error: None,
            returned_bytes: 0,
        }
    }

    /// Returns the result of `operation`, or a default value if this or an earlier operation has failed.
    fn run_or_default<T: Default>(&mut self, operation: impl FnOnce(&mut Machine) -> ExecutionResult<T>) -> T {
        if self.first_error.is_none() {
            match operation(self.machine) {
                Ok(result) => return result,
                Err(abrupt) => self.first_error = Some(abrupt),
            }
        }
        T::default()
    }

    fn describe_object(&mut self, object: Value, max_items: usize) -> ObjectShape<Value> {
        let mut properties = Vec::new();
        let kind = match self.machine.state.heap.get_object(object) {
            Some(Object::List(items)) => ObjectKind::Array {
                length: items.len(),
                items: items
                    .iter()
                    .take(max_items)
                    .copied()
                    .map(PropertyValue::Value)
                    .collect(),
            },
            Some(Object::Promise(promise)) => match promise.outcome() {
                None => ObjectKind::Pending,
                Some(Ok(value)) => ObjectKind::Fulfilled(value),
                Some(Err(reason)) => ObjectKind::Rejected(reason.value),
            },
            Some(Object::Handle(_)) => ObjectKind::Plain,
            Some(Object::Record(record)) => {
                properties = describe_properties(record);
                match record.class {
                    RecordClass::Error { name, .. } => ObjectKind::Error {
                        name: name.into(),
                        summary: self.convert_to_string(&object),
                    },
                    _ => ObjectKind::Plain,
                }
            }
            _ => ObjectKind::Function {
                name: self.machine.get_function_name(object).into(),
            },
        };

        // Only heap objects can be part of a cycle, so only they need distinct ids.
        let id = object.as_object().map_or(usize::MAX, |heap_ref| heap_ref.0 as usize);
        ObjectShape {
            properties,
            ..ObjectShape::new(id, self.machine.get_class_name(object), kind)
        }
    }
}

fn describe_properties(record: &Record) -> Vec<(PropertyKey, PropertyValue<Value>)> {
    let mut properties = Vec::new();
    for &(name, value) in &record.properties {
        let key = if Record::is_enumerable(name) {
            PropertyKey::Name(name.into())
        } else {
            PropertyKey::Hidden(name.into())
        };
        properties.push((key, PropertyValue::Value(value)));
    }
    properties
}

impl ValueSource for MachineValues<'_, '_> {
    type Value = Value;

    fn describe_value(&mut self, value: &Value, max_items: usize) -> Shape<Value> {
        self.machine.add_cost(cost::FORMATTED_VALUE);
        match value.unpack() {
            UnpackedValue::Undefined => Shape::Undefined,
            UnpackedValue::Null => Shape::Null,
            UnpackedValue::Boolean(boolean) => Shape::Bool(boolean),
            UnpackedValue::Number(number) => Shape::Number(number),
            UnpackedValue::Literal(_) | UnpackedValue::HeapString => Shape::String(self.convert_to_string(value)),
            _ => Shape::Object(self.describe_object(*value, max_items)),
        }
    }

    fn convert_to_string(&mut self, value: &Value) -> String {
        let returned_bytes = self.returned_bytes;
        let text = self.run_or_default(|machine| {
            machine.check_allocation(returned_bytes)?;
            machine.convert_to_utf8(*value)
        });
        self.returned_bytes += text.len();
        text
    }

    fn convert_to_json(&mut self, value: &Value) -> String {
        let mut json = String::new();
        let has_json_form = self.run_or_default(|machine| machine.write_json(*value, &mut json, 0));
        if has_json_form { json } else { "undefined".into() }
    }
}
