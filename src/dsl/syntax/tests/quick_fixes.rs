//! A quick fix keeps the meaning of the JavaScript that it converts.

use std::collections::BTreeSet;

use crate::base::diagnostic::Diagnostic;
use crate::{Budget, Language, Options, Program, Source};

use super::{apply_fix, create_source};

const MAX_FIX_COUNT: usize = 200;

/// Programs that convert, each with the lines that Node 24 prints for it.
const CONVERTIBLE: &[(&str, &str)] = &[
    ("let n = 2; if (++n === 3) { console.log('three') }", "three"),
    ("let n = '5'; n++; console.log(n)", "6"),
    ("let n = 1; console.log(--n * 2, ++n + 1)", "0 2"),
    (
        "var n = 0; for (var i = 0; i <= 2; i++) { n += i }\nconsole.log(n)",
        "3",
    ),
    (
        "for (let i = 0; i < 2; i++) { setTimeout(() => console.log(i), 0) }",
        "0|1",
    ),
    ("for (const x of [5, 6]) console.log(x)", "5|6"),
    ("const f = () =>\n  7\nconsole.log(f())", "7"),
    (
        "const f = () => Promise.resolve(1)\n  .then(v => v + 1)\nf().then(console.log)",
        "2",
    ),
    ("Promise.resolve(1).then(v => v\n  + 1).then(v => console.log(v))", "2"),
    (
        "Promise.resolve().then(() => console.log(1) || 2).then(v => console.log(v))",
        "1|2",
    ),
    ("Promise.resolve().then(console.log)", "undefined"),
    (
        "function value(v) { console.log(v) }\nPromise.resolve(4).then(value)",
        "4",
    ),
    (
        "function f(e, origin) { console.log(origin) }\nprocess.on('uncaughtException', f); throw 1",
        "uncaughtException",
    ),
    (
        "new Promise(resolve => setTimeout(resolve, 1)).then(() => console.log('done'))",
        "done",
    ),
    (
        "var t = setInterval(() => { console.log('once'); clearInterval(t) }, 1)",
        "once",
    ),
    (
        "const h = setImmediate(() => console.log(1)); clearImmediate(h); setTimeout(() => console.log(2))",
        "2",
    ),
    ("let x = 1; if (x) x\nconsole.log(x)", "1"),
    ("console.log (1) + 2", "1"),
    ("let man = 1; console.log(NaN, man)", "NaN 1"),
    ("total = 2; console.log(total)", "2"),
];

/// Programs that `.loop` cannot express, each with a part of the reason.
const INEXPRESSIBLE: &[(&str, &str)] = &[
    (
        "for (var i = 0; i < 3; i++) { setTimeout(() => console.log(i), 0) }",
        "share one `var i`",
    ),
    ("let n = 0; if (n++ < 2) { console.log(n) }", "the old `n`"),
    ("let n = 0; console.log(n++)", "the old `n`"),
    ("for (const i in [5, 6]) { console.log(i) }", "gives the keys"),
    ("var x = 1; if (x) { var x = 2 }\nconsole.log(x)", "the same variable"),
    ("console.log(x); var x = 1", "before this declaration"),
    (
        "f(); var x = 1; function f() { console.log(x) }",
        "before this declaration",
    ),
    (
        "let x = 0; function f() { if (true) { var x = 1 }\nconsole.log(x) }\nf()",
        "outside this block",
    ),
    (
        "for (const v of [1, 2]) { var x = v; process.nextTick(() => console.log(x)) }",
        "shares one `x`",
    ),
    ("let i = 9; for (i = 0; i < 2; i++) { }\nconsole.log(i)", "an outer `i`"),
    ("for (let i = 0; i <= 1.5; i++) { console.log(i) }", "needs `while`"),
    (
        "for (let i = 0; i < 3 && true; i++) { console.log(i) }",
        "needs `while`",
    ),
    (
        "const c = 1; try { c = 2 } catch (e) { console.log('threw') }",
        "`TypeError`",
    ),
    (
        "function f() { return 1 }\nif (true) { function f() { return 2 } }\nconsole.log(f())",
        "outside this block",
    ),
    ("console.error('problem')", "stderr"),
    ("const print = console.log; console.log(1)", "not a value"),
    (
        "let f = () => console.log(1); setTimeout(f); f = () => console.log(2)",
        "never reassigned",
    ),
    (
        "const v = 2; Promise.resolve(1).then(v).then(console.log)",
        "never reassigned",
    ),
    (
        "function g() { return 0 }\nsetTimeout(function g() { console.log(g.length) })",
        "refers to itself",
    ),
    ("setTimeout(v => console.log(v), 0, 'extra')", "extra arguments"),
    (
        "const h = setImmediate(() => console.log(1)); clearTimeout(h)",
        "another kind",
    ),
    ("function race() { return 1 }\nconsole.log(Promise.race([]))", "shadow"),
    ("Promise.all([1], [2]).then(console.log)", "takes one argument"),
    ("let u; console.log(u == null)", "converts types"),
    ("let sum = 1\n  + 2\nconsole.log(sum)", "continues the previous line"),
    ("console.log(6 & 3)", "bitwise"),
    ("console.log(010)", "reads it as 8"),
    (r"console.log('\101')", "escape"),
    ("let a = 1; let b = 2; [a, b] = [b, a]; console.log(a)", "destructuring"),
    ("function f() { console.log('tag') }\nf`x`", "tagged templates"),
    ("let string = v => 0; console.log(String(1))", "no `String`"),
    ("function f() { g = 1 }\ng = 2; f(); console.log(g)", "Declare it once"),
];

/// Applies offered fixes until none is left. `choose_fix` maps the number of offered fixes to the index of one.
fn apply_all_fixes(javascript: &str, mut choose_fix: impl FnMut(usize) -> usize) -> Result<Program, Vec<Diagnostic>> {
    let mut text = javascript.to_owned();
    for _ in 0..MAX_FIX_COUNT {
        let errors = match Program::load(create_source(&text), Options::default()) {
            Ok(program) => return Ok(program),
            Err(errors) => errors,
        };
        let fixes: Vec<_> = errors.iter().filter_map(|error| error.fix.as_ref()).collect();
        if fixes.is_empty() {
            return Err(errors);
        }
        text = apply_fix(&text, fixes[choose_fix(fixes.len())]);
    }
    panic!("the fixes never end for\n{javascript}\nand have reached\n{text}");
}

/// Returns each order's stdout, joined by `|`, and its exit code.
fn predict_orders(program: &Program) -> BTreeSet<(String, Option<i32>)> {
    let prediction = crate::predict(program, Budget::DEFAULT).unwrap();
    assert!(prediction.complete, "{}", program.source.text);
    prediction
        .orders
        .iter()
        .map(|order| (order.stdout().join("|"), order.termination.exit_code()))
        .collect()
}

#[test]
fn converted_programs_print_what_node_prints() {
    let mut failures = Vec::new();
    for (javascript, expected) in CONVERTIBLE {
        let orders = apply_all_fixes(javascript, |_| 0).map(|program| predict_orders(&program));
        if orders != Ok(BTreeSet::from([(expected.to_string(), Some(0))])) {
            failures.push(format!("{javascript:?} gives {orders:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn inexpressible_programs_get_a_reason_and_no_fix() {
    let mut failures = Vec::new();
    for (javascript, reason) in INEXPRESSIBLE {
        let errors = apply_all_fixes(javascript, |_| 0).err().unwrap_or_default();
        let summaries: Vec<String> = errors.iter().map(|error| error.format_summary(&[])).collect();
        if !summaries
            .iter()
            .any(|summary| summary.contains(reason) && summary.contains("can stay JavaScript"))
        {
            failures.push(format!("{javascript:?} gives {summaries:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn braces_never_move_an_else_to_another_if() {
    let javascript = "if (false) if (true) { console.log(1) } else { console.log(2) }";
    assert!(apply_all_fixes(javascript, |_| 0).is_err());
}

#[test]
fn no_fix_swaps_a_primitive_for_one_with_another_queue() {
    for text in [
        "// @runtime browser\ntick { }",
        "// @runtime node24\nframe { }",
        "// @runtime node10\nmicrotask { }",
    ] {
        assert!(apply_all_fixes(text, |_| 0).is_err(), "{text}");
    }
}

/// Statement templates. `§` is a nested statement list, `¤` an expression, and `¶` a name that is unique to one use.
const STATEMENTS: &[&str] = &[
    "console.log(¤)",
    "console.log('¶', ¤)",
    "n++",
    "--n",
    "s++",
    "n = ¤",
    "const ¶ = ¤; §; console.log(¶)",
    "var ¶ = ¤; §; console.log(¶)",
    "if (¤) console.log('¶')",
    "if (¤) { § } else { § }",
    "for (let ¶ = 0; ¶ < 2; ¶++) { console.log(¶); § }",
    "for (let ¶ = 1; ¶ <= 2; ¶ += 1) { process.nextTick(() => console.log(¶)) }",
    "for (const ¶ of [5, 6]) { console.log(¶); § }",
    "setTimeout(() => { § }, 0)",
    "setTimeout(function () { § }, 2)",
    "setImmediate(() => console.log(¤))",
    "process.nextTick(() => { § })",
    "queueMicrotask(async () => { await ¤; § })",
    "function ¶(v) { console.log(v); § }\nPromise.resolve(¤).then(¶)",
    "const ¶ = v =>\n v + ¤\nconsole.log(¶(1))",
    "Promise.resolve(1)\n.then(v => v\n + ¤)\n.then(console.log)",
    "Promise.resolve().then(() => console.log('¶') || ¤).then(v => { console.log(v) })",
    "new Promise((resolve, reject) => { §; reject(¤) }).catch(e => console.log(e)).finally(() => { § })",
    "try { §; throw new Error('¶') } catch (e) { console.log(e.message) }",
    "const ¶ = setTimeout(() => console.log('¶'), 1); clearTimeout(¶)",
    "(async () => { §; await null; console.log('¶') })()",
];

/// Templates whose nearest `.loop` form has another meaning, at least in some contexts.
const HAZARDOUS_STATEMENTS: &[&str] = &[
    "for (var ¶ = 0; ¶ < 2; ¶++) { setTimeout(() => console.log(¶), 0) }",
    "for (var ¶ = 0; ¶ < 2; ¶++) { console.log(¶); § }",
    "for (const ¶ in [5, 6]) { console.log(¶) }",
    "for (let ¶ = 0; ¶ <= 0.5; ¶++) { console.log(¶) }",
    "var shared = ¤; §; console.log(shared)",
    "if (¤) { var n = 7 }",
    "var ¶; console.log(¶); ¶ = 1",
    "var ¶ = n++; process.nextTick(() => console.log(¶))",
    "console.log(n++)",
    "console.log(n == '0', ¤)",
    "console.log(n & 2)",
    "console.error('¶')",
    "const ¶ = 1; try { ¶ = 2 } catch (e) { console.log('threw') }",
    "let ¶ = () => console.log(1); process.nextTick(¶); ¶ = () => console.log(2)",
    "const ¶ = setImmediate(() => console.log('¶')); clearTimeout(¶)",
    "if (¤) if (¤) { § } else { § }",
    "[n, s] = [s, n]",
];

const EXPRESSIONS: &[&str] = &[
    "0",
    "1",
    "'a'",
    "n",
    "s",
    "n + 1",
    "++n",
    "--n * 2",
    "n === 1",
    "++n !== 2",
    "`${n}`",
];

struct Generator {
    random: fastrand::Rng,
    name_count: usize,
}

impl Generator {
    fn generate_program(&mut self) -> String {
        format!(
            "let n = 0; let s = '5';\n{};\nconsole.log(n, s);\n",
            self.generate_statements(2)
        )
    }

    fn generate_statements(&mut self, depth: usize) -> String {
        let statements: Vec<String> = (0..self.random.usize(1..=depth + 1))
            .map(|_| self.expand(depth))
            .collect();
        statements.join(";\n")
    }

    /// Expands one random template, with statement lists nested at most `depth` deep.
    fn expand(&mut self, depth: usize) -> String {
        let templates = if self.random.usize(..8) == 0 {
            HAZARDOUS_STATEMENTS
        } else {
            STATEMENTS
        };
        let candidates: Vec<_> = templates
            .iter()
            .filter(|template| depth > 0 || !template.contains('§'))
            .collect();
        let template = self.random.choice(candidates).unwrap();
        self.name_count += 1;
        let name = format!("name{}", self.name_count);
        let mut statement = String::new();
        for character in template.chars() {
            match character {
                '§' => statement += &self.generate_statements(depth - 1),
                '¤' => statement += self.random.choice(EXPRESSIONS).unwrap(),
                '¶' => statement += &name,
                _ => statement.push(character),
            }
        }
        statement
    }
}

#[test]
fn fixes_in_any_order_keep_the_orders_of_generated_javascript() {
    let program_count: u64 = std::env::var("PROPTEST_CASES").map_or(80, |count| count.parse().unwrap());
    let mut converted_count = 0;
    for seed in 0..program_count {
        let mut generator = Generator {
            random: fastrand::Rng::with_seed(seed),
            name_count: 0,
        };
        let javascript = generator.generate_program();
        let Ok(converted) = apply_all_fixes(&javascript, |fix_count| generator.random.usize(..fix_count)) else {
            continue;
        };
        converted_count += 1;
        let options = Options {
            language: Language::from_name("js").unwrap(),
            ..Options::default()
        };
        let original = Program::load(Source::new("test.js", None, &javascript), options).expect(&javascript);
        let converted_text = &converted.source.text;
        assert_eq!(
            predict_orders(&converted),
            predict_orders(&original),
            "{javascript}\nbecame\n{converted_text}"
        );
    }
    assert!(
        converted_count * 2 >= program_count,
        "only {converted_count} of {program_count} programs convert"
    );
}
