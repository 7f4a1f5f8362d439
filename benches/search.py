"""Searches that need a reduction or sampling, and searches that are cut short."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from harness import Harness, ResultRow, Target


@dataclass(frozen=True)
class SearchCase:
    file_name: str
    source: str
    max_seconds: float


READ_IMPORT = "const { readFile } = require('fs/promises');"
CASES = {
    "`Promise.all` over 20 reads": SearchCase(
        "join.js",
        READ_IMPORT + "Promise.all(Array.from({ length: 20 }, () => readFile(__filename))).then(() => console.log(1))",
        0.1,
    ),
    "the same with a pure `async` mapper": SearchCase(
        "mapper.js",
        READ_IMPORT
        + "const measure = async () => (await readFile(__filename, 'utf8')).trim().length;"
        + "Promise.all(Array.from({ length: 20 }, measure)).then((lengths) => console.log(lengths.length))",
        0.1,
    ),
    "`fib(40)`": SearchCase(
        "recursion.js", "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) } console.log(fib(40))", 1
    ),
    "4 random delays": SearchCase(
        "random.js", "for (const name of 'abcd') setTimeout(() => console.log(name), Math.random() * 100)", 1
    ),
    "12 reads that print": SearchCase("reads.loop", "for i in 0..12 { readFile { log i } }", 2),
    "the same in JavaScript": SearchCase(
        "reads.js", "for (let i = 0; i < 12; i++) require('fs').readFile(__filename, () => console.log(i))", 2
    ),
    "30 racing timers": SearchCase("timers.loop", "for i in 0..30 { timeout 30 - i { log i } }", 2),
}


def run_benchmarks(harness: Harness) -> Iterator[ResultRow]:
    for name, case in CASES.items():
        program_path = harness.write_file(case.file_name, case.source)
        prediction = json.loads(harness.measure_loopdsl("predict", program_path, "--json").stdout)
        completeness = "complete" if prediction["complete"] else "not complete"
        row_name = f"{name}: {len(prediction['orders']):,} found, {completeness}"
        yield Target(max_seconds=case.max_seconds).create_row(
            row_name, harness.measure_loopdsl("predict", program_path)
        )
