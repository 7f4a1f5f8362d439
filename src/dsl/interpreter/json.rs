//! `JSON.stringify`, for the `%j` specifier of `log`.

use super::machine::{ExecutionResult, Machine};
use super::object::{Object, Record};
use super::value::Value;
use crate::base::cost::interpreter as cost;
use crate::dsl::syntax::with_stack;

impl Machine<'_> {
    /// Appends `value`, which is nested `depth` levels deep, to `json`. Returns whether it has a JSON form.
    /// Lists and records are immutable and promises show no contents, so there are no cycles.
    pub(super) fn write_json(&mut self, value: Value, json: &mut String, depth: usize) -> ExecutionResult<bool> {
        self.check_nesting_depth(depth)?;
        self.add_cost_checked(cost::FORMATTED_VALUE)?;
        self.check_allocation(json.len())?;
        if value == Value::UNDEFINED || self.is_function(value) {
            return Ok(false);
        }

        match self.state.heap.get_object(value) {
            Some(Object::List(items)) => {
                let items = items.clone();
                with_stack(|| self.write_json_array(&items, json, depth + 1))?;
            }
            Some(Object::Record(record)) => {
                let properties = record.properties.clone();
                with_stack(|| self.write_json_object(&properties, json, depth + 1))?;
            }
            Some(_) => json.push_str("{}"),
            None if value.is_string() => {
                let text = self.convert_to_utf8(value)?;
                json.push_str(&serde_json::Value::String(text).to_string());
            }
            None if value.as_number().is_some_and(|number| !number.is_finite()) => json.push_str("null"),
            None => json.push_str(&self.convert_to_utf8(value)?),
        }
        Ok(true)
    }

    fn write_json_array(&mut self, items: &[Value], json: &mut String, item_depth: usize) -> ExecutionResult {
        json.push('[');
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                json.push(',');
            }
            if !self.write_json(*item, json, item_depth)? {
                json.push_str("null");
            }
        }
        json.push(']');
        Ok(())
    }

    fn write_json_object(
        &mut self,
        properties: &[(&str, Value)],
        json: &mut String,
        value_depth: usize,
    ) -> ExecutionResult {
        json.push('{');
        let first_entry_offset = json.len();
        for (name, value) in properties {
            if !Record::is_enumerable(name) {
                continue;
            }
            let entry_offset = json.len();
            if entry_offset > first_entry_offset {
                json.push(',');
            }
            json.push_str(&format!("\"{name}\":"));
            if !self.write_json(*value, json, value_depth)? {
                json.truncate(entry_offset);
            }
        }
        json.push('}');
        Ok(())
    }
}
