//! Tests of the language as text: parsing, errors, directives, formatting and translation.

mod directives;
mod errors;
mod format;
mod fuzz;
pub(super) mod generators;
mod limits;
mod parse;
mod quick_fixes;
mod translate;

use crate::base::diagnostic::{Diagnostic, Fix};
use crate::base::source::Source;
use crate::dsl::syntax;
use crate::runtime::Profile;

fn create_source(text: &str) -> Source {
    Source::new("test.loop", None, text)
}

#[track_caller]
fn parse_valid(text: &str) -> syntax::Tree {
    syntax::parse_program(&create_source(text))
        .unwrap_or_else(|errors| panic!("{}", errors[0].render(&[create_source(text)])))
}

#[track_caller]
fn parse_errors(text: &str) -> Vec<Diagnostic> {
    syntax::parse_program(&create_source(text))
        .err()
        .unwrap_or_else(|| panic!("{text:?} has no error"))
}

#[track_caller]
fn translate(text: &str) -> String {
    syntax::to_javascript(&parse_valid(text), &create_source(text), &Profile::default(), false)
}

fn apply_fix(text: &str, fix: &Fix) -> String {
    let mut edits = fix.edits.clone();
    edits.sort_by_key(|edit| edit.0);
    let mut text = text.to_owned();
    edits
        .iter()
        .rev()
        .for_each(|(span, new)| text.replace_range(span.range(), new));
    text
}
