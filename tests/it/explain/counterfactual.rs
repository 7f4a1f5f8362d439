//! Tests the reasons of `why` on generated programs: each cited line must hold what the rule says, and changing the
//! cited fact must make the reverse order possible. `WHY_PROGRAM_COUNT` sets the number of programs in each language.

use loopdsl::{Budget, Language, Options, Program, Source};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::Value;

use crate::support::run_loopdsl;

const DEFAULT_PROGRAM_COUNT: usize = 25;
const DELAY_STEP_MS: u64 = 20;

/// The construct of a [`Statement`].
#[derive(Clone, Copy, Debug, PartialEq)]
enum Construct {
    Log(usize),
    Executor,
    Tick,
    Then,
    Await,
    Immediate,
    Timeout(u64),
    /// An `await` of a helper function that sets a timer.
    Sleep(u64),
}

impl Construct {
    fn get_queue_name(self) -> &'static str {
        match self {
            Construct::Log(_) | Construct::Executor => "none",
            Construct::Tick => "tick",
            Construct::Then | Construct::Await => "microtask",
            Construct::Immediate => "immediate",
            Construct::Timeout(_) | Construct::Sleep(_) => "timer",
        }
    }

    fn get_delay_ms(self) -> u64 {
        match self {
            Construct::Timeout(delay_ms) | Construct::Sleep(delay_ms) => delay_ms,
            _ => 0,
        }
    }

    /// Returns the opening and the closing line of the construct.
    fn format_lines(self, language: Language) -> (String, String) {
        let (opening, closing) = match (self, language == Language::Loop) {
            (Construct::Log(id), true) => (format!("log 'p{id}'"), ""),
            (Construct::Log(id), false) => (format!("console.log('p{id}');"), ""),
            (Construct::Executor, true) => ("new promise {".into(), "}"),
            (Construct::Executor, false) => ("new Promise(() => {".into(), "});"),
            (Construct::Tick, true) => ("tick {".into(), "}"),
            (Construct::Tick, false) => ("process.nextTick(() => {".into(), "});"),
            (Construct::Then, true) => ("promise {".into(), "null }"),
            (Construct::Then, false) => ("Promise.resolve().then(() => {".into(), "});"),
            (Construct::Await, true) => ("async { await null".into(), "null }"),
            (Construct::Await, false) => ("(async () => { await null;".into(), "})();"),
            (Construct::Immediate, true) => ("immediate {".into(), "}"),
            (Construct::Immediate, false) => ("setImmediate(() => {".into(), "});"),
            (Construct::Timeout(delay_ms), true) => (format!("timeout {delay_ms} {{"), "}"),
            (Construct::Timeout(delay_ms), false) => return ("setTimeout(() => {".into(), format!("}}, {delay_ms});")),
            (Construct::Sleep(delay_ms), true) => (format!("async {{ await wait({delay_ms})"), "null }"),
            (Construct::Sleep(delay_ms), false) => (format!("(async () => {{ await wait({delay_ms});"), "})();"),
        };
        (opening, closing.into())
    }
}

#[derive(Clone, Debug)]
struct Statement {
    construct: Construct,
    body: Vec<Statement>,
}

/// The indices that lead from the top level to a statement.
type StatementPath = Vec<usize>;

fn generate_program() -> impl Strategy<Value = Vec<Statement>> {
    let delay_ms = (1..=4u64).prop_map(|step_count| step_count * DELAY_STEP_MS);
    let construct = prop_oneof![
        Just(Construct::Executor),
        Just(Construct::Tick),
        Just(Construct::Then),
        Just(Construct::Await),
        Just(Construct::Immediate),
        delay_ms.clone().prop_map(Construct::Timeout),
        delay_ms.prop_map(Construct::Sleep),
    ];
    let log = Just(Statement {
        construct: Construct::Log(0),
        body: Vec::new(),
    });
    let statement = log.prop_recursive(3, 12, 2, move |inner| {
        (construct.clone(), prop::collection::vec(inner, 1..3))
            .prop_map(|(construct, body)| Statement { construct, body })
    });
    prop::collection::vec(statement, 2..5)
}

/// Numbers the logs of `statements` in source order, and appends the path of each to `log_paths`.
fn number_logs(statements: &mut [Statement], prefix: &[usize], log_paths: &mut Vec<StatementPath>) {
    for (index, statement) in statements.iter_mut().enumerate() {
        let path = [prefix, &[index]].concat();
        number_logs(&mut statement.body, &path, log_paths);
        if let Construct::Log(id) = &mut statement.construct {
            *id = log_paths.len();
            log_paths.push(path);
        }
    }
}

/// Returns the lines of the program, each with the path of its statement.
fn render_program(statements: &[Statement], language: Language) -> (String, Vec<StatementPath>) {
    fn append_lines(
        statements: &[Statement],
        prefix: &[usize],
        language: Language,
        lines: &mut Vec<(String, StatementPath)>,
    ) {
        for (index, statement) in statements.iter().enumerate() {
            let path = [prefix, &[index]].concat();
            let (opening, closing) = statement.construct.format_lines(language);
            lines.push((opening, path.clone()));
            append_lines(&statement.body, &path, language, lines);
            lines.push((closing, path));
        }
    }
    let helper = if language == Language::Loop {
        "fn wait(ms) { return sleep(ms) }"
    } else {
        "const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));"
    };
    let mut lines = vec![(helper.to_owned(), Vec::new())];
    append_lines(statements, &[], language, &mut lines);
    let (texts, paths): (Vec<String>, _) = lines.into_iter().unzip();
    (texts.join("\n"), paths)
}

fn get_statement<'a>(root: &'a mut Statement, path: &[usize]) -> &'a mut Statement {
    path.iter().fold(root, |statement, index| &mut statement.body[*index])
}

/// Returns the constructs on `path`, without its first `skipped_count`.
fn list_constructs(root: &mut Statement, path: &[usize], skipped_count: usize) -> Vec<Construct> {
    (skipped_count + 1..=path.len())
        .map(|length| get_statement(root, &path[..length]).construct)
        .collect()
}

fn count_common_indices(paths: [&[usize]; 2]) -> usize {
    paths[0]
        .iter()
        .zip(paths[1])
        .take_while(|(left, right)| left == right)
        .count()
}

/// Checks the two `cited` statements against `explanation`, and changes its fact in `root`. `logs` are the paths of the
/// earlier and the later line. Returns false if no single change stands for the fact.
fn change_cited_fact(root: &mut Statement, explanation: &Value, cited: [&[usize]; 2], logs: [&[usize]; 2]) -> bool {
    let rule = explanation["rule"].as_str().unwrap();
    let get_value = |name: &str| explanation["values"][name].as_u64().unwrap();
    let depth = count_common_indices(logs);
    let swap_branches = |root: &mut Statement| {
        get_statement(root, &logs[0][..depth])
            .body
            .swap(logs[0][depth], logs[1][depth])
    };
    let is_synchronous = |construct: &Construct| construct.get_queue_name() == "none";
    match rule {
        "program-order" | "executor-runs-at-once" => {
            assert!(
                logs.iter()
                    .all(|log| list_constructs(root, log, depth).iter().all(is_synchronous)),
                "{explanation}"
            );
            swap_branches(root);
            return true;
        }
        "run-to-completion" => {
            // Calling the later line's callbacks directly reverses the pair if they come first in the source.
            for length in depth + 1..logs[1].len() {
                get_statement(root, &logs[1][..length]).construct = Construct::Executor;
            }
            return logs[1] < logs[0];
        }
        _ => {}
    }

    assert!(
        logs[0].starts_with(cited[0]) && logs[1].starts_with(cited[1]),
        "{explanation}"
    );
    let constructs = cited.map(|path| get_statement(root, path).construct);
    let queue_names = constructs.map(Construct::get_queue_name);
    match rule {
        "delays" => {
            let totals = cited.map(|path| {
                list_constructs(root, path, depth)
                    .into_iter()
                    .map(Construct::get_delay_ms)
                    .sum::<u64>()
            });
            assert_eq!(
                totals,
                [get_value("first_delay_ms"), get_value("second_delay_ms")],
                "{explanation}"
            );
            let delay_ms = constructs[0].get_delay_ms() + totals[1] - totals[0] + DELAY_STEP_MS;
            get_statement(root, cited[0]).construct = Construct::Timeout(delay_ms);
            return true;
        }
        "chain-length" => {
            let statement = get_statement(root, cited[0]);
            let construct = if queue_names[0] == "timer" {
                Construct::Then
            } else {
                constructs[0]
            };
            for _ in get_value("first_count")..=get_value("second_count") {
                statement.body = vec![Statement {
                    construct,
                    body: std::mem::take(&mut statement.body),
                }];
            }
            return true;
        }
        "queue-order" => {
            assert_eq!(queue_names[0], queue_names[1], "{explanation}");
            swap_branches(root);
            return true;
        }
        "timer-not-due" => assert_eq!(
            constructs[1].get_delay_ms(),
            get_value("second_delay_ms"),
            "{explanation}"
        ),
        "ticks-before-microtasks" => assert_eq!(queue_names[0], "tick", "{explanation}"),
        "microtasks-before-new-ticks" => assert_eq!(queue_names[1], "tick", "{explanation}"),
        "drain-before-task" => assert!(["immediate", "timer"].contains(&queue_names[1]), "{explanation}"),
        _ => return false,
    }

    // Exchanging the two queues reverses the pair if the cited calls are the only ones on the way to the lines.
    let is_direct = (0..2).all(|side| {
        list_constructs(root, logs[side], depth)
            .iter()
            .filter(|construct| !is_synchronous(construct))
            .count()
            == 1
    });
    get_statement(root, cited[0]).construct = constructs[1];
    get_statement(root, cited[1]).construct = constructs[0];
    is_direct
}

/// Returns whether the program `text` can print the line `first_text` before the line `second_text`.
fn can_print_before(text: &str, language: Language, first_text: &str, second_text: &str) -> bool {
    let options = Options {
        language,
        ..Options::default()
    };
    let program = Program::load(Source::new("changed", None, text), options).unwrap();
    let prediction = loopdsl::predict(
        &program,
        Budget {
            margin: 0,
            ..Budget::DEFAULT
        },
    )
    .unwrap();
    prediction.orders.iter().any(|order| {
        let find_line = |text: &str| order.stdout().iter().position(|line| *line == text).unwrap();
        find_line(first_text) < find_line(second_text)
    })
}

fn check_generated_programs(language: Language) {
    let program_count =
        std::env::var("WHY_PROGRAM_COUNT").map_or(DEFAULT_PROGRAM_COUNT, |count| count.parse().unwrap());
    let mut runner = TestRunner::deterministic();
    let mut checked_count = 0;
    let mut failures = Vec::new();
    for _ in 0..program_count {
        let mut root = Statement {
            construct: Construct::Executor,
            body: generate_program().new_tree(&mut runner).unwrap().current(),
        };
        let mut log_paths = Vec::new();
        number_logs(&mut root.body, &[], &mut log_paths);
        let log_ids: Vec<usize> = (0..log_paths.len()).collect();
        let mut pair = prop::sample::subsequence(log_ids, 2)
            .new_tree(&mut runner)
            .unwrap()
            .current();
        let (text, line_paths) = render_program(&root.body, language);
        let arguments = pair.iter().map(|id| format!("p{id}")).collect::<Vec<_>>();
        let output = run_loopdsl(
            &[
                "why",
                "-",
                "--lang",
                language.extension(),
                "--json",
                &arguments[0],
                &arguments[1],
            ],
            text.as_str(),
        );
        let report: Value =
            serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{text}\n{}", output.stderr));
        let explanation = &report["explanations"][0];
        assert_ne!(explanation["rule"], "observed", "{text}\n{explanation}");
        // The reverse order of a race is possible without any change.
        if !report["races"].as_array().unwrap().is_empty() {
            continue;
        }

        if !explanation["summary"]
            .as_str()
            .unwrap()
            .starts_with(&format!("\"{}\"", arguments[0]))
        {
            pair.reverse();
        }
        let cited_line_paths =
            [0, 1].map(|index| &line_paths[explanation["citations"][index]["line"].as_u64().unwrap() as usize - 1][..]);
        if change_cited_fact(
            &mut root,
            explanation,
            cited_line_paths,
            [0, 1].map(|index| &log_paths[pair[index]][..]),
        ) {
            checked_count += 1;
            let (changed_text, _) = render_program(&root.body, language);
            if !can_print_before(
                &changed_text,
                language,
                &format!("p{}", pair[1]),
                &format!("p{}", pair[0]),
            ) {
                failures.push(format!("{text}\n{}: {}", explanation["summary"], explanation["reason"]));
            }
        }
    }
    println!(
        "{checked_count} of {program_count} answers were checked by a change, and {} failed",
        failures.len()
    );
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(checked_count * 3 >= program_count);
}

#[test]
fn changing_the_cited_fact_reverses_the_pair_in_loop() {
    check_generated_programs(Language::Loop);
}

#[test]
fn changing_the_cited_fact_reverses_the_pair_in_javascript() {
    check_generated_programs(Language::Js);
}
