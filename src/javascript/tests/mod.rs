//! The JavaScript and TypeScript guest.

mod browser;
mod clock;
mod files;
mod limits;
mod positions;
mod puzzles;
mod translations;
mod unsupported;

use crate::base::diagnostic::Diagnostic;
use crate::{Budget, Language, Options, Program, Source};

use crate::test_support::{options_for_runtime, predict_orders};

fn options_for_javascript(runtime: &str) -> Options {
    Options {
        language: Language::Js,
        ..options_for_runtime(runtime)
    }
}

/// Each order, with its lines joined by ` | `.
fn list_orders(text: &str, runtime: &str) -> Vec<String> {
    predict_orders(text, options_for_javascript(runtime))
        .orders
        .iter()
        .map(|order| order.stdout().join(" | "))
        .collect()
}

/// The first error, whether it comes from compiling or from running.
fn expect_error(source: Source, options: Options) -> Diagnostic {
    match Program::load(source, options) {
        Ok(program) => *crate::predict(&program, Budget::DEFAULT).expect_err("it should be refused"),
        Err(mut errors) => errors.remove(0),
    }
}

/// The text that the first error points at, and its message.
fn expect_error_at(text: &str, runtime: &str) -> (String, String) {
    let error = expect_error(Source::new("test.js", None, text), options_for_javascript(runtime));
    (text[error.span.range()].into(), error.message)
}
