//! Time, random numbers and the date in JavaScript, against what plain Node printed.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::support::{resolve_project_path, run_loopdsl};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Output {
    stdout: Vec<String>,
    exit_code: Option<i32>,
}

#[derive(Debug, Deserialize)]
struct PredictionJson {
    complete: bool,
    #[serde(default)]
    sampled: Vec<String>,
    orders: Vec<Output>,
}

impl PredictionJson {
    /// Returns each order's lines, joined by spaces.
    fn list_outputs(&self) -> BTreeSet<String> {
        self.orders.iter().map(|order| order.stdout.join(" ")).collect()
    }
}

fn predict_json(arguments: &[&str], stdin: &str) -> PredictionJson {
    let output = run_loopdsl(&[&["predict", "--json"], arguments].concat(), stdin);
    serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{arguments:?} {stdin}: {}", output.stderr))
}

fn predict_script(text: &str) -> PredictionJson {
    predict_json(&["-", "--lang", "js"], text)
}

#[track_caller]
fn assert_complete_orders(text: &str, expected: &[&str]) {
    let prediction = predict_script(text);
    assert!(prediction.complete, "{text}: {prediction:?}");
    assert_eq!(Vec::from_iter(prediction.list_outputs()), expected, "{text}");
}

#[test]
fn every_output_of_plain_node_is_listed() {
    const SINGLE_ORDER_PREFIXES: [&str; 4] = ["deadline-check", "time-slice", "promise-all", "recursion"];
    let record = std::fs::read_to_string(resolve_project_path("tests/cases/timing/observed.json")).unwrap();
    let observed_outputs: BTreeMap<String, Vec<Output>> = serde_json::from_str(&record).unwrap();
    assert_eq!(observed_outputs.len(), 15);
    for (name, outputs) in observed_outputs {
        let prediction = predict_json(&[&format!("tests/cases/timing/{name}")], "");
        for output in &outputs {
            assert!(
                prediction.orders.contains(output),
                "{name}: {output:?} is not in {prediction:?}"
            );
        }
        if SINGLE_ORDER_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            assert_eq!((prediction.complete, prediction.orders), (true, outputs), "{name}");
        }
    }
}

#[test]
fn each_form_of_busy_wait_blocks_for_its_duration() {
    for wait in [
        "const end = Date.now() + 30; while (Date.now() < end);",
        "const start = performance.now(); while (performance.now() - start < 30) Math.sqrt(2);",
        "const end = Date.now() + 30; while (true) { if (Date.now() >= end) break }",
        "const start = Date.now(); let now; do { now = Date.now() } while (now - start < 30);",
        "const start = Date.now(); for (;;) { const now = Date.now(); if (now - start >= 30) break }",
        "const now = () => Date.now(); const end = now() + 30; let count = 0; while (now() < end) count++;",
    ] {
        let text =
            format!("setTimeout(() => console.log('first'), 10); {wait} setTimeout(() => console.log('second'), 1)");
        assert_complete_orders(&text, &["first second"]);
    }
}

#[test]
fn ticks_that_poll_the_clock_wait_and_ticks_that_count_do_not() {
    let polling = "const end = Date.now() + 20;
        (function spin() { if (Date.now() < end) process.nextTick(spin); else console.log('done') })()";
    assert_complete_orders(polling, &["done"]);
    let counting = "const end = Date.now() + 50; let count = 0;
        (function step() {
            if (Date.now() > end) return console.log('timeout');
            if (++count < 1000) process.nextTick(step); else console.log('done');
        })()";
    assert_complete_orders(counting, &["done"]);
}

#[test]
fn deadline_around_real_work_samples_the_speed() {
    let prediction = predict_script(
        "const start = Date.now(); const items = [];
        for (let i = 0; i < 100000; i++) items.push({ i });
        console.log(Date.now() - start > 20 ? 'slow' : 'fast')",
    );
    assert_eq!(
        (prediction.complete, &prediction.sampled[..]),
        (false, &["speed".to_owned()][..])
    );
    assert_eq!(Vec::from_iter(prediction.list_outputs()), ["fast", "slow"]);
}

#[test]
fn large_output_and_large_data_take_time() {
    for work in [
        "for (let i = 0; i < 3000; i++) process.stderr.write('.')",
        "JSON.parse(JSON.stringify(Array(400000).fill('text')))",
        "require('fs').readFileSync('large')",
    ] {
        let text = format!(
            "// @file large 30MB\nconsole.log('start');
            setTimeout(() => console.log('long'), 30); {work}; setTimeout(() => console.log('short'), 1)"
        );
        assert_complete_orders(&text, &["start long short", "start short long"]);
    }
}

#[test]
fn four_random_delays_give_every_order_and_are_reported_as_sampled() {
    let text = "for (const name of 'abcd') setTimeout(() => console.log(name), Math.random() * 1000)";
    let prediction = predict_script(text);
    assert_eq!(
        (prediction.complete, &prediction.sampled[..]),
        (false, &["random".to_owned()][..])
    );
    assert_eq!(prediction.orders.len(), 24);
    assert!(
        run_loopdsl(&["predict", "-", "--lang", "js"], text)
            .stdout
            .contains("Math.random")
    );
}

#[test]
fn random_draws_with_few_outcomes_are_enumerated() {
    assert_complete_orders(
        "console.log(Math.random() > 0.999 ? 'rare' : 'usual')",
        &["rare", "usual"],
    );
    assert_complete_orders("console.log(Math.floor(Math.random() * 3) + 1)", &["1", "2", "3"]);
    assert_complete_orders("console.log(Math.round(Math.random()))", &["0", "1"]);
}

#[test]
fn sampled_random_numbers_are_never_equal() {
    let prediction = predict_script("console.log(new Set(Array.from({ length: 9 }, Math.random)).size)");
    assert_eq!(Vec::from_iter(prediction.list_outputs()), ["9"]);
}

#[test]
fn real_run_draws_new_numbers_and_virtual_run_repeats() {
    let run_twice = |flags: &[&str]| {
        [(); 2].map(|()| {
            run_loopdsl(
                &[&["run", "-", "--lang", "js"], flags].concat(),
                "console.log(Math.random(), Date.now() > 1.76e12)",
            )
            .stdout
        })
    };
    let [first_real, second_real] = run_twice(&[]);
    assert_ne!(first_real, second_real);
    assert!(first_real.ends_with("true\n"));
    let [first_virtual, second_virtual] = run_twice(&["--virtual"]);
    assert_eq!(first_virtual, second_virtual);
}

#[test]
fn date_is_sampled_only_if_it_changes_the_behaviour() {
    let prediction = predict_script("console.log(new Date().getDay() === 3 ? 'Wednesday' : 'another day')");
    assert_eq!(
        (prediction.complete, &prediction.sampled[..]),
        (false, &["date".to_owned()][..])
    );
    assert_eq!(prediction.orders.len(), 2);
    assert_complete_orders(
        "const start = Date.now(); setTimeout(() => console.log(Date.now() - start >= 40 ? 'waited' : 'early'), 50)",
        &["waited"],
    );
}

#[test]
fn join_with_a_pure_mapper_has_one_order() {
    assert_complete_orders(
        "const fs = require('fs/promises');
        const measure = async (index) => { const text = await fs.readFile(__filename, 'utf8'); return text.trim().slice(0, 5) + index };
        Promise.all([...Array(20).keys()].map(measure)).then((texts) => console.log(texts[19]))",
        &["const19"],
    );
}

#[test]
fn real_run_does_not_count_the_engines_own_time() {
    let text = "setTimeout(() => console.log('long'), 60);
        let total = 0; for (let i = 0; i < 3e6; i++) total = (total + i * i) % 7;
        setTimeout(() => console.log('short'), 1)";
    assert_eq!(run_loopdsl(&["run", "-", "--lang", "js"], text).stdout, "short\nlong\n");
}

#[test]
fn trace_of_an_order_that_rests_on_an_estimate_prints_that_order() {
    let text = "setTimeout(() => console.log('long'), 5); [...Array(3000)].map((_, i) => [[i], [i], [i], { i }, { i }, { i }]);
        setTimeout(() => console.log('short'), 1)";
    let prediction = predict_json(&["-", "--lang", "js", "--slack", "0"], text);
    assert_eq!(prediction.orders.len(), 2);
    for (index, order) in prediction.orders.iter().enumerate() {
        let trace = run_loopdsl(
            &[
                "run",
                "-",
                "--lang",
                "js",
                "--slack",
                "0",
                "--order",
                &(index + 1).to_string(),
                "--trace",
                "--json",
            ],
            text,
        )
        .stdout;
        let print_events = trace.lines().filter(|line| line.contains(r#""event":"print""#));
        let texts = print_events.map(|line| {
            serde_json::from_str::<serde_json::Value>(line).unwrap()["text"]
                .as_str()
                .unwrap()
                .trim()
                .to_owned()
        });
        assert_eq!(Vec::from_iter(texts), order.stdout);
    }
}
