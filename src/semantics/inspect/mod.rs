//! The formatter: values and `console.log` lines as Node 24 prints them to a pipe.
//!
//! A guest implements [`ValueSource`], which describes one value at a time, so only what is printed is examined.

mod format;
mod heading;
mod layout;
mod printer;
mod quote;
mod shape;
#[cfg(test)]
mod tests;

pub(crate) use format::format_arguments;
pub(crate) use printer::inspect_value;
pub(super) use quote::quote_string;
pub(crate) use shape::{
    InspectOptions, MAX_BUFFER_BYTES, ObjectKind, ObjectShape, PropertyKey, PropertyValue, Shape, ValueSource,
};
