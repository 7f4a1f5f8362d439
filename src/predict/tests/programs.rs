//! Generates small `.loop` programs that race. In the templates, each `$` becomes a distinct number.

use proptest::prelude::*;
use proptest::sample::select;

use crate::runtime::RUNTIMES;
use crate::{Options, Program, Source};

const PRELUDE: &str = "let h = null; let t = null; let once = false
fn twice(ms) { return new promise { done => let n = 0; let i = interval ms { n += 1; if n == 2 { clear(i); done() } } } }
";
const UNCAUGHT_LISTENER: &str = "on uncaughtException { log 'caught'; promise { log 'then' } then { log 'again' } }\n";

const BROWSER_STATEMENTS: &[&str] = &["log $", "log $", "busy(2)", "clear(h)", "throw $"];
const BROWSER_CALLS: &[&str] = &[
    "timeout 0",
    "timeout 2",
    "h = timeout 1",
    "timeout 18",
    "timeout 33",
    "frame",
    "postMessage",
    "promise",
];

const NODE_STATEMENTS: &[&str] = &[
    "log $",
    "log $",
    "log $",
    "busy(2)",
    "clear(h)",
    "if h { unref(h) }",
    "if t && !once { once = true; refresh(t) }",
    "throw $",
];
const NODE_CALLS: &[&str] = &[
    "timeout 0",
    "timeout 0",
    "timeout 2",
    "h = timeout 3",
    "t = timeout 2",
    "timeout 17",
    "immediate",
    "immediate",
    "h = immediate",
    "tick",
    "promise",
    "readFile",
    "readFile 'none'",
    "read('none') catch",
    "pending",
    "close",
    "twice(2) then",
];

/// A program's text with the options to load it with.
#[derive(Clone, Debug)]
pub(crate) struct GeneratedProgram {
    pub text: String,
    pub options: Options,
}

impl GeneratedProgram {
    /// Loads the program, and rejects the test case if its runtime does not support it.
    pub(crate) fn load_or_reject(&self) -> Result<Program, TestCaseError> {
        Program::load(Source::new("test", None, &self.text), self.options)
            .map_err(|_| TestCaseError::reject("unsupported"))
    }
}

fn generate_body(statements: &'static [&str], calls: &'static [&str]) -> impl Strategy<Value = String> {
    let simple_statement = select(statements).prop_map(String::from);
    let statement = simple_statement.prop_recursive(3, 6, 2, move |nested_statement| {
        let parts = (
            select(calls),
            any::<bool>(),
            prop::collection::vec(nested_statement, 0..3),
        );
        parts.prop_map(|(call, logs_first, nested_statements)| {
            let nested_body = nested_statements.join("; ");
            if logs_first {
                format!("{call} {{ log $; {nested_body} }}")
            } else {
                format!("{call} {{ {nested_body}\nlog $ }}")
            }
        })
    });
    prop::collection::vec(statement, 2..5).prop_map(|statements| number_labels(&statements.join("\n")))
}

pub(crate) fn number_labels(template: &str) -> String {
    let parts = template.split_inclusive('$').enumerate();
    parts
        .map(|(index, part)| part.replace('$', &index.to_string()))
        .collect()
}

/// Generates a program for any runtime, with a slack below 4 ms.
pub(crate) fn generate_loop_program() -> impl Strategy<Value = GeneratedProgram> {
    (select(RUNTIMES), 0..4u32, 0..5u8).prop_flat_map(|(profile, slack, variant)| {
        let options = Options {
            runtime: Some(profile),
            slack: Some(slack),
            module: Some(variant == 1),
            ..Options::default()
        };
        let listener = if variant == 0 && !profile.is_browser() {
            UNCAUGHT_LISTENER
        } else {
            ""
        };
        let (statements, calls) = if profile.is_browser() {
            (BROWSER_STATEMENTS, BROWSER_CALLS)
        } else {
            (NODE_STATEMENTS, NODE_CALLS)
        };
        generate_body(statements, calls).prop_map(move |body| GeneratedProgram {
            text: format!("{PRELUDE}{listener}{body}"),
            options,
        })
    })
}
