//! `util.inspect`: the traversal of a value and its contents.

use super::heading::{self, format_bytes};
use super::layout::{Block, format_omitted_count, get_plural_suffix};
use super::quote;
use super::shape::{
    InspectOptions, MAX_BUFFER_BYTES, ObjectKind, ObjectShape, PropertyKey, PropertyValue, Shape, ValueSource,
};
use crate::semantics::number::format_number;

/// After this much output, further objects are collapsed: shared references can make the text grow exponentially.
const MAX_OUTPUT_BYTES: usize = 64 << 20;
/// Objects below this depth are collapsed whatever the `depth` option. Node's stack overflows at about the same depth.
const MAX_NESTING_DEPTH: usize = 1000;
/// With less native stack than the first size left, recursion continues on a new segment of the second size.
const STACK_RED_ZONE_BYTES: usize = 64 << 10;
const STACK_SEGMENT_BYTES: usize = 1 << 20;

/// Returns `util.inspect(value, options)`.
pub(crate) fn inspect_value<S: ValueSource>(source: &mut S, value: &S::Value, options: InspectOptions) -> String {
    let mut printer = Printer {
        source,
        options,
        ancestor_ids: Vec::new(),
        cycle_ids: Vec::new(),
        last_expanded_depth: 0,
        output_bytes: 0,
    };
    printer.format_value(value)
}

/// The state of one call of [`inspect_value`].
struct Printer<'a, S> {
    source: &'a mut S,
    options: InspectOptions,
    /// The objects whose contents are being formatted, outermost first.
    ancestor_ids: Vec<usize>,
    /// The objects that one of their own descendants refers to, in the order of their `<ref *N>` numbers.
    cycle_ids: Vec<usize>,
    /// The depth of the object whose contents were most recently entered.
    last_expanded_depth: usize,
    output_bytes: usize,
}

impl<S: ValueSource> Printer<'_, S> {
    fn indent_width(&self) -> usize {
        self.ancestor_ids.len() * 2
    }

    fn describe_value(&mut self, value: &S::Value) -> Shape<S::Value> {
        self.source.describe_value(value, self.options.max_items.max(1))
    }

    fn format_value(&mut self, value: &S::Value) -> String {
        let shape = self.describe_value(value);
        self.format_shape(shape)
    }

    fn format_shape(&mut self, shape: Shape<S::Value>) -> String {
        let text = match shape {
            Shape::Undefined => "undefined".into(),
            Shape::Null => "null".into(),
            Shape::Bool(boolean) => boolean.to_string(),
            Shape::Number(number) => format_number(number),
            Shape::BigInt(digits) => digits + "n",
            Shape::String(text) => quote::format_string(&text, self.options.line_width, self.indent_width()),
            Shape::Symbol(description) => format!("Symbol({description})"),
            Shape::Verbatim(text) => self.indent_lines(&text),
            Shape::Object(object) => {
                stacker::maybe_grow(STACK_RED_ZONE_BYTES, STACK_SEGMENT_BYTES, || self.format_object(object))
            }
        };
        self.output_bytes += text.len() + self.indent_width();
        text
    }

    /// Indents every line of `text` except the first.
    fn indent_lines(&self, text: &str) -> String {
        text.replace('\n', &format!("\n{}", " ".repeat(self.indent_width())))
    }

    fn format_object(&mut self, mut object: ObjectShape<S::Value>) -> String {
        if self.ancestor_ids.contains(&object.id) {
            return format!("[Circular *{}]", self.register_cycle(object.id));
        }
        match &object.kind {
            ObjectKind::Buffer { length, bytes } => {
                return format!("<Buffer {}>", format_bytes(bytes, *length, MAX_BUFFER_BYTES));
            }
            ObjectKind::Array { length, .. } if self.options.shows_length => {
                let length_property = (PropertyKey::Hidden("length".into()), PropertyValue::Number(*length));
                object.properties.insert(0, length_property);
            }
            _ => {}
        }

        let label = self.format_label(&mut object);
        let mut block = Block {
            opening: heading::format_opening(&object),
            is_list: object.kind.is_list(),
            ..Block::default()
        };
        if object.properties.is_empty() && object.kind.is_empty() {
            return label.unwrap_or_else(|| format!("{}{}", block.opening, block.closing_bracket()));
        }
        if self.ancestor_ids.len() > self.options.max_depth.min(MAX_NESTING_DEPTH)
            || self.output_bytes > MAX_OUTPUT_BYTES
        {
            return heading::format_collapsed(&object);
        }

        if let Some(label) = label {
            block.label = label;
            block.opening = "{".into();
        }
        self.expand_object(&object, block)
    }

    /// Formats the contents of `object` into `block`, and lays it out.
    fn expand_object(&mut self, object: &ObjectShape<S::Value>, mut block: Block) -> String {
        let depth = self.ancestor_ids.len();
        self.last_expanded_depth = depth;

        self.ancestor_ids.push(object.id);
        self.append_contents(&object.kind, &mut block);
        for (key, value) in &object.properties {
            block.is_numeric = false;
            block.entries.push(format!(
                "{}: {}",
                quote::format_key(key),
                self.format_property_value(value)
            ));
        }
        self.ancestor_ids.pop();

        if let Some(cycle_number) = self.find_cycle_number(object.id) {
            block.label = format!("<ref *{cycle_number}> {}", block.label).trim_end().into();
        }
        block.lay_out(self.indent_width(), self.last_expanded_depth - depth, &self.options)
    }

    fn find_cycle_number(&self, id: usize) -> Option<usize> {
        let index = self.cycle_ids.iter().position(|cycle_id| *cycle_id == id)?;
        Some(index + 1)
    }

    /// Records that the object `id` is part of a cycle, and returns its `<ref *N>` number.
    fn register_cycle(&mut self, id: usize) -> usize {
        if let Some(cycle_number) = self.find_cycle_number(id) {
            return cycle_number;
        }
        self.cycle_ids.push(id);
        self.cycle_ids.len()
    }

    /// Returns the text of an `object` that needs no braces unless it has properties.
    /// Removes the properties of an error that this text repeats.
    fn format_label(&mut self, object: &mut ObjectShape<S::Value>) -> Option<String> {
        match &object.kind {
            ObjectKind::Boxed(primitive) => {
                let shape = self.source.describe_value(primitive, 0);
                let class_name = match shape {
                    Shape::Bool(_) => "Boolean",
                    Shape::Number(_) => "Number",
                    Shape::BigInt(_) => "BigInt",
                    Shape::Symbol(_) => "Symbol",
                    _ => "String",
                };
                Some(format!("[{class_name}: {}]", self.format_shape(shape)))
            }
            ObjectKind::Error { summary, .. } => {
                object
                    .properties
                    .retain(|(key, value)| !self.is_in_error_summary(key, value, summary));
                let label = heading::format_label(object)?;
                Some(self.indent_lines(&label))
            }
            _ => heading::format_label(object),
        }
    }

    fn is_in_error_summary(&mut self, key: &PropertyKey, value: &PropertyValue<S::Value>, summary: &str) -> bool {
        let (PropertyKey::Name(name), PropertyValue::Value(value)) = (key, value) else {
            return false;
        };
        ["name", "message", "stack"].contains(&name.as_str())
            && matches!(self.source.describe_value(value, 0), Shape::String(text) if summary.contains(&text))
    }

    /// Appends the entries for the internal state of an object of this `kind` to `block`.
    fn append_contents(&mut self, kind: &ObjectKind<S::Value>, block: &mut Block) {
        let max_items = self.options.max_items;
        let mut omitted_count = 0;
        match kind {
            ObjectKind::Array { length, items } | ObjectKind::TypedArray { length, items } => {
                omitted_count = length.saturating_sub(self.append_list_items(items, block));
            }
            ObjectKind::Set { size, items } => {
                for item in items.iter().take(max_items) {
                    block.entries.push(self.format_value(item));
                }
                omitted_count = size.saturating_sub(max_items);
            }
            ObjectKind::Map { size, entries } => {
                for (key, value) in entries.iter().take(max_items) {
                    block
                        .entries
                        .push(format!("{} => {}", self.format_value(key), self.format_value(value)));
                }
                omitted_count = size.saturating_sub(max_items);
            }
            ObjectKind::ArrayBuffer { length, bytes } => {
                block.entries.push(format!(
                    "[Uint8Contents]: <{}>",
                    format_bytes(bytes, *length, max_items)
                ));
                block.entries.push(format!("[byteLength]: {length}"));
            }
            ObjectKind::Weak => block.entries.push("<items unknown>".into()),
            ObjectKind::Pending => block.entries.push("<pending>".into()),
            ObjectKind::Fulfilled(value) => block.entries.push(self.format_value(value)),
            ObjectKind::Rejected(reason) => block.entries.push(format!("<rejected> {}", self.format_value(reason))),
            _ => {}
        }

        if omitted_count > 0 {
            block.entries.push(format_omitted_count(omitted_count, "item"));
        }
    }

    /// Appends the first `max_items` of `items` to `block`, and returns the number of indices that they cover.
    fn append_list_items(&mut self, items: &[PropertyValue<S::Value>], block: &mut Block) -> usize {
        let mut index_count = 0;
        block.is_numeric = true;
        for item in items.iter().take(self.options.max_items) {
            index_count += match item {
                PropertyValue::Holes(hole_count) => *hole_count,
                _ => 1,
            };
            let shape = match item {
                PropertyValue::Value(value) => self.describe_value(value),
                _ => Shape::Verbatim(self.format_property_value(item)),
            };
            block.is_numeric &= matches!(shape, Shape::Number(_) | Shape::BigInt(_));
            block.entries.push(self.format_shape(shape));
        }
        index_count
    }

    fn format_property_value(&mut self, property_value: &PropertyValue<S::Value>) -> String {
        match property_value {
            PropertyValue::Value(value) => self.format_value(value),
            PropertyValue::Accessor { has_getter, has_setter } => match (has_getter, has_setter) {
                (true, true) => "[Getter/Setter]".into(),
                (true, false) => "[Getter]".into(),
                (false, true) => "[Setter]".into(),
                (false, false) => "undefined".into(),
            },
            PropertyValue::Number(number) => number.to_string(),
            PropertyValue::Holes(count) => format!("<{count} empty item{}>", get_plural_suffix(*count)),
        }
    }
}
