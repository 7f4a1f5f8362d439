"""JavaScript and TypeScript: predicting all orders, against Node printing one."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import NO_TARGET, Harness, ResultRow, Target


@dataclass(frozen=True)
class PathologicalScript:
    source: str
    expected_exit_code: int


PROJECT_DIRECTORY = Path(__file__).resolve().parent.parent
TYPICAL_SCRIPT_PATHS = {
    "one order": "examples/javascript/interview.js",
    "timers against an immediate": "tests/cases/puzzles/async1-async2.js",
    "a race, then a read": "examples/javascript/race.js",
    "TypeScript with an emitter": "examples/javascript/emitter.ts",
}
PATHOLOGICAL_SCRIPTS = {
    "`while (true) {}`": PathologicalScript("while (true) {}", 0),
    "runaway recursion": PathologicalScript("function f() { f() } f()", 0),
    "a memory bomb": PathologicalScript("const all = []; for (;;) all.push(new Array(1e6).fill(1))", 2),
    "a catastrophic regular expression": PathologicalScript("/^(a+)+$/.test('a'.repeat(60) + 'b')", 2),
}
AWAIT_LOOP_SOURCE = "(async () => { for (let i = 0; i < 1e6; i++) await i; console.log('done') })()"
# `fib` has a side effect, so that it is interpreted and not memoized.
FIBONACCI_SOURCE = (
    "let calls = 0; function fib(n) { calls++; return n < 2 ? n : fib(n - 1) + fib(n - 2) } console.log(fib(30))"
)
UNUSED_LIBRARY_SOURCE = "".join(
    f"exports.scale{index} = (values) => values.filter((value) => value > {index}).map((value) => value * 2);\n"
    for index in range(1100)
)
FIVE_READS_SOURCE = (
    "require('./unused.js'); for (let i = 0; i < 5; i++) require('fs').readFile(__filename, () => console.log(i))"
)


def compare_prediction_with_node(harness: Harness, name: str, relative_path: str, target: Target) -> ResultRow:
    script_path = PROJECT_DIRECTORY / relative_path
    return target.create_row(name, harness.measure_loopdsl("predict", script_path), harness.measure_node(script_path))


def run_benchmarks(harness: Harness) -> Iterator[ResultRow]:
    for name, relative_path in TYPICAL_SCRIPT_PATHS.items():
        yield compare_prediction_with_node(harness, name, relative_path, Target(min_node_speedup=10))
    yield compare_prediction_with_node(harness, "counting to 2e9", "examples/javascript/blocking.js", NO_TARGET)
    fibonacci_path = harness.write_file("fibonacci.js", FIBONACCI_SOURCE)
    yield harness.compare_runtimes("`run`: fib(30)", fibonacci_path, Target(min_node_speedup=1 / 4))
    awaits_path = harness.write_file("awaits.js", AWAIT_LOOP_SOURCE)
    yield harness.compare_runtimes("`run`: a million awaits", awaits_path, Target(min_node_speedup=1 / 12))
    harness.write_file("unused.js", UNUSED_LIBRARY_SOURCE)
    measurement = harness.measure_loopdsl("predict", harness.write_file("reads.js", FIVE_READS_SOURCE))
    yield Target(max_seconds=1).create_row("120 orders with 100 KB of unused code", measurement)
    for name, script in PATHOLOGICAL_SCRIPTS.items():
        script_path = harness.write_file("pathological.js", script.source)
        measurement = harness.measure_loopdsl("predict", script_path, expected_exit_code=script.expected_exit_code)
        yield Target(max_seconds=2, max_megabytes=500).create_row(name, measurement)
