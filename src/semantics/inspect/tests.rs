//! The formatter, on a value source of its own. Each expected text is what Node 24 prints for the same value.

use super::{InspectOptions, ObjectKind, ObjectShape, PropertyValue, Shape, ValueSource};
use super::{format_arguments, inspect_value};

/// A value source in which each value is the index of its shape.
#[derive(Default)]
struct ShapeTable(Vec<Shape<usize>>);

impl ValueSource for ShapeTable {
    type Value = usize;

    fn describe_value(&mut self, value: &usize, _max_items: usize) -> Shape<usize> {
        self.0[*value].clone()
    }

    fn convert_to_string(&mut self, value: &usize) -> String {
        format_arguments(self, &[*value])
    }

    fn convert_to_json(&mut self, _value: &usize) -> String {
        unreachable!("no test here uses %j")
    }
}

impl ShapeTable {
    fn add_shape(&mut self, shape: Shape<usize>) -> usize {
        self.0.push(shape);
        self.0.len() - 1
    }

    fn add_string(&mut self, text: &str) -> usize {
        self.add_shape(Shape::String(text.into()))
    }

    fn add_array(&mut self, items: &[usize]) -> usize {
        let kind = ObjectKind::Array {
            length: items.len(),
            items: items.iter().copied().map(PropertyValue::Value).collect(),
        };
        self.add_shape(Shape::Object(ObjectShape::new(self.0.len(), "Array", kind)))
    }

    fn inspect_value(&mut self, value: usize) -> String {
        inspect_value(self, &value, InspectOptions::default())
    }
}

#[test]
fn specifiers_consume_arguments_until_none_remains() {
    let mut table = ShapeTable::default();
    let arguments = ["%s|%d|%i|%f|%x|%%|%s", "a", "0x10", "12.9px", "1e2z"].map(|text| table.add_string(text));
    assert_eq!(format_arguments(&mut table, &arguments), "a|16|12|100|%x|%|%s");
}

#[test]
fn string_is_enclosed_in_quotes_that_it_does_not_contain() {
    let mut table = ShapeTable::default();
    let items = ["a\n", "it's", "'\"", "'\"`"].map(|text| table.add_string(text));
    let array = table.add_array(&items);
    assert_eq!(table.inspect_value(array), r#"[ 'a\n', "it's", `'"`, '\'"`' ]"#);
}

#[test]
fn long_array_of_numbers_is_printed_as_grid() {
    let mut table = ShapeTable::default();
    let items: Vec<_> = (5..13)
        .map(|number| table.add_shape(Shape::Number(number.into())))
        .collect();
    let array = table.add_array(&items);
    assert_eq!(table.inspect_value(array), "[\n  5,  6,  7,  8,\n  9, 10, 11, 12\n]");
}

#[test]
fn cycles_are_numbered_and_depth_is_limited() {
    let mut table = ShapeTable::default();
    let cycle = table.add_array(&[0]);
    assert_eq!(table.inspect_value(cycle), "<ref *1> [ [Circular *1] ]");

    let nested = (0..3).fold(cycle, |inner, _| table.add_array(&[inner]));
    assert_eq!(table.inspect_value(nested), "[ [ [ [Array] ] ] ]");
}
