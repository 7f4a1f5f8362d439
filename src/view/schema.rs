//! Generates `editors/viewer/src/schema.ts` from the types of the page's data, and checks that it is current.

use super::data::{PackedTrace, PageData, SourceFile, declare_rows};
use super::diagram::{PhaseNode, QueueView};
use crate::test_support::resolve_project_path;

/// A type whose JSON form has a TypeScript type.
pub(super) trait TypeScriptType {
    /// Returns that type as it is written in TypeScript.
    fn format_type() -> String;
}

macro_rules! name_types {
    ($($type:ty => $name:expr,)*) => {
        $(impl TypeScriptType for $type {
            fn format_type() -> String {
                $name.into()
            }
        })*
    };
}

name_types! {
    bool => "boolean",
    u32 => "number",
    u64 => "number",
    i64 => "number",
    usize => "number",
    &str => "string",
    String => "string",
    [&str; 2] => "[string, string]",
}

impl<T: TypeScriptType> TypeScriptType for Option<T> {
    fn format_type() -> String {
        format!("{} | null", T::format_type())
    }
}

impl<T: TypeScriptType> TypeScriptType for Vec<T> {
    fn format_type() -> String {
        format!("Array<{}>", T::format_type())
    }
}

/// Defines `declare_objects` for structs that are serialized with camel-case keys. Each is destructured without `..`,
/// so a new field is a compile error until it is listed.
macro_rules! describe_objects {
    ($($name:ident { $($field:ident),* $(; skip $skipped_field:ident)? })*) => {
        name_types! { $($name => stringify!($name),)* }

        /// Returns the TypeScript declaration of each struct.
        fn declare_objects() -> Vec<String> {
            vec![$({
                let _list_all_fields = |$name { $($field: _,)* $($skipped_field: _)? }: $name| ();
                let properties = [$(format_property(stringify!($field), |object: &$name| &object.$field)),*];
                format!("interface {} {{\n{}}}", stringify!($name), properties.concat())
            }),*]
        }
    };
}

describe_objects! {
    SourceFile { name, text }
    PhaseNode { name, is_on_ring; skip kind }
    QueueView { name, caption, colours, is_drained, is_always_visible, has_timer_lists; skip queue }
    PackedTrace {
        order_index, slip_ms, schedule, termination, is_truncated, steps, items, items_by_queue, frames, badges, output,
        divergences; skip step_by_record
    }
    PageData {
        runtime, files, keywords, notices, nodes, queues, order_count, initial_trace_index, hides_future_output,
        traces, texts, locations
    }
}

/// Declares the property for `field_name`. The accessor serves only to infer the field's type.
fn format_property<Object, Field: TypeScriptType>(field_name: &str, _accessor: fn(&Object) -> &Field) -> String {
    format!("  {}: {};\n", to_camel_case(field_name), Field::format_type())
}

pub(super) fn to_camel_case(snake_case_name: &str) -> String {
    let mut name = snake_case_name.to_owned();
    while let Some(offset) = name.find('_') {
        let initial = name[offset + 1..offset + 2].to_ascii_uppercase();
        name.replace_range(offset..offset + 2, &initial);
    }
    name
}

#[test]
fn viewer_schema_matches_rust_types() {
    let mut expected = "// Generated from src/view by `UPDATE_SCHEMA=1 cargo test --lib viewer_schema`.\n".to_owned();
    for declaration in declare_rows().into_iter().chain(declare_objects()) {
        expected += &format!("\nexport {declaration}\n");
    }
    let path = resolve_project_path("editors/viewer/src/schema.ts");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), expected);
}
