//! Generates small JavaScript programs that race. In the templates, each `$` becomes a distinct number.

use proptest::prelude::*;
use proptest::sample::select;

use super::programs::{GeneratedProgram, number_labels};
use crate::{Language, Options};

const PRELUDE: &str =
    "const fs = require('fs'); const log = console.log; const start = performance.now(); let handle;\n";

const STATEMENTS: &[&str] = &[
    "log('s$')",
    "log('s$')",
    "clearTimeout(handle)",
    "log(Math.floor(performance.now() - start) >= 2 ? 'late' : 'early')",
    "if (Math.floor(performance.now() - start) % 2) log('odd')",
    "if (Math.random() < 0.3) log('lucky')",
];
/// Each call takes its callback in place of `@`.
const CALLS: &[&str] = &[
    "setTimeout(@, 0)",
    "handle = setTimeout(@, 2)",
    "setImmediate(@)",
    "setImmediate(@)",
    "process.nextTick(@)",
    "Promise.resolve().then(@)",
    "fs.stat(__filename, @)",
];

/// Generates a program of timers, immediates and pool jobs, some of which act on the clock or on random numbers.
pub(crate) fn generate_clock_program() -> impl Strategy<Value = GeneratedProgram> {
    let callback_statement = (select(CALLS), select(STATEMENTS))
        .prop_map(|(call, statement)| call.replace('@', &format!("() => {{ log('c$'); {statement} }}")));
    let statement = prop_oneof![4 => callback_statement, 1 => select(STATEMENTS).prop_map(String::from)];
    (prop::collection::vec(statement, 2..4), 0..2u32).prop_map(|(statements, slack)| GeneratedProgram {
        text: format!("{PRELUDE}{}", spell_labels(&number_labels(&statements.join(";\n")))),
        options: Options {
            language: Language::Js,
            slack: Some(slack),
            ..Options::default()
        },
    })
}

/// Replaces the digits of each label with letters, since numbers printed after a clock read are not compared.
fn spell_labels(text: &str) -> String {
    let mut is_in_string = false;
    let spell_digit = |character: char| {
        is_in_string ^= character == '\'';
        match character.to_digit(10) {
            Some(digit) if is_in_string => char::from(b'A' + digit as u8),
            _ => character,
        }
    };
    text.chars().map(spell_digit).collect()
}

/// Ways to consume a promise read. Some commute with each other, and some only look as if they did.
const READS: &[&str] = &[
    "read()",
    "read()",
    "read().then(() => $)",
    "(async () => { const text = await read(); return text.length + $ })()",
    "(async () => read())()",
    "read().then(() => { results.push($) })",
    "read().then(results.push.bind(results, $)).then(() => 0)",
    "(async () => { await read(); return counter.next })()",
    "(async () => { await read(); return increment() })()",
    "(async () => { await read(); await gate; results.push($) })()",
    "read().then(() => total)",
    "read().then(() => total += $)",
    "Promise.race([read().then(() => $), stat().then(() => $)])",
    "Promise.all([read(), stat()]).then(() => log($))",
    "fs.stat('missing$').catch((error) => error.code)",
];
const JOIN_PRELUDE: &str = "const fs = require('fs').promises; const log = console.log;
const read = () => fs.stat(__filename).then(() => 'text'); const stat = () => fs.stat(__filename);
const results = []; let total = 0; const counter = { get next() { return ++total } };
function increment() { return ++total } let open; const gate = new Promise((resolve) => { open = resolve });\n";

/// Generates a program that joins three or four promise reads.
pub(crate) fn generate_join_program() -> impl Strategy<Value = GeneratedProgram> {
    let read = prop_oneof![select(&READS[..5]), select(READS)];
    (prop::collection::vec(read, 3..5), any::<bool>()).prop_map(|(reads, has_immediate)| {
        let gate_opener = if has_immediate {
            "setImmediate(open)"
        } else {
            "process.once('beforeExit', open)"
        };
        let report = "log(JSON.stringify([values, results.filter(Number.isInteger)]))";
        let body = format!(
            "{gate_opener};\nPromise.all([\n{}\n]).then((values) => {report})",
            reads.join(",\n")
        );
        GeneratedProgram {
            text: format!("{JOIN_PRELUDE}{}", number_labels(&body)),
            options: Options {
                language: Language::Js,
                slack: Some(0),
                ..Options::default()
            },
        }
    })
}
