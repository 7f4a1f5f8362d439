"""Exceeding each limit, with at most 6 GB of address space and 30 s of CPU time."""

from collections.abc import Iterator
from dataclasses import dataclass

from harness import Harness, ResultRow, Target

PRLIMIT_COMMAND = ("prlimit", f"--as={6 << 30}", "--cpu=30", "--")
DEFAULT_TARGET = Target(max_seconds=2, max_megabytes=500)
# For the searches and runs whose limits are higher.
HIGH_LIMIT_TARGET = Target(max_seconds=15, max_megabytes=3000)
# One more than the limit on files in a program.
IMPORT_COUNT = 2048
ALLOCATING_PROGRAM = "let list = []\nwhile true { list = [list, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] }"
ALLOCATING_SCRIPT = "const all = []; for (;;) all.push(new Uint8Array(1e7).fill(1))"
IMPORTING_SCRIPT = "".join(f"require('./part{index}.js')\n" for index in range(IMPORT_COUNT))


@dataclass(frozen=True)
class LimitCase:
    """A `source` that exceeds a limit of `command`. Its stdout or stderr must contain `expected_message`."""

    command: str
    file_extension: str
    source: str
    expected_exit_code: int
    expected_message: str
    target: Target = DEFAULT_TARGET


LIMIT_CASES = {
    "a `.loop` file": LimitCase("run", "loop", "log 1\n" * (3 << 20), 2, "16 MB"),
    "nesting in `.loop`": LimitCase("run", "loop", "[" * 100_000, 2, "nested too deeply"),
    "a JavaScript file": LimitCase("run", "js", "a();\n" * (1 << 18), 2, "1 MB"),
    "files in a program": LimitCase("run", "js", IMPORTING_SCRIPT, 2, "2047"),
    "nesting in JavaScript": LimitCase("run", "js", "[" * 100_000, 2, "nested more than"),
    "a stand-in": LimitCase("run", "loop", "// @file big 300MB\nreadFile 'big' { }", 2, "256 MB"),
    "a device": LimitCase("predict", "loop", "readFile '/dev/zero' { }", 2, "device"),
    "calls in `.loop`": LimitCase("run", "loop", "fn f() { f() }\nf()", 1, "RangeError"),
    "calls in JavaScript": LimitCase("run", "js", "function f() { f() } f()", 1, "RangeError"),
    "memory in `run`, `.loop`": LimitCase("run", "loop", ALLOCATING_PROGRAM, 2, "2048 MB", HIGH_LIMIT_TARGET),
    "memory in `run`, JavaScript": LimitCase("run", "js", ALLOCATING_SCRIPT, 2, "2000 MB", HIGH_LIMIT_TARGET),
    "steps of a run": LimitCase("predict", "loop", "while true { }", 0, "Cut short"),
    "output of a run": LimitCase("predict", "loop", "while true { log 'a line' }", 0, "Cut short"),
    "the search": LimitCase(
        "predict", "loop", "for i in 0..40 { readFile { log i } }", 0, "Cut short", HIGH_LIMIT_TARGET
    ),
    "the margin": LimitCase("predict", "loop", "for i in 0..9 { timeout 100 - 10 * i { } }", 0, "with up to 5 ms"),
    "values in `.loop`": LimitCase("predict", "loop", ALLOCATING_PROGRAM, 0, "Cut short"),
    "memory for JavaScript": LimitCase("predict", "js", ALLOCATING_SCRIPT, 2, "600 MB", HIGH_LIMIT_TARGET),
    "one regular expression": LimitCase("predict", "js", "/^(a+)+$/.test('a'.repeat(60) + 'b')", 2, "too long"),
    "a traced run": LimitCase("why", "loop", "for i in 0..1000000 { tick { } }", 0, "why"),
    "a page": LimitCase(
        "view -o -", "loop", "for i in 0..10 { timeout 10 - i { log i } }", 0, "least slip", HIGH_LIMIT_TARGET
    ),
    "a quiz": LimitCase("quiz", "loop", "for i in 0..201 { log i }", 2, "200"),
}


def run_benchmarks(harness: Harness) -> Iterator[ResultRow]:
    for index in range(IMPORT_COUNT):
        harness.write_file(f"part{index}.js", "")
    harness.environment["LOOPDSL_HOME"] = str(harness.temporary_directory)
    limited_command = (*PRLIMIT_COMMAND, harness.binary)
    for name, case in LIMIT_CASES.items():
        program_path = harness.write_file(f"limit.{case.file_extension}", case.source)
        measurement = harness.measure_command(
            *limited_command, *case.command.split(), program_path, expected_exit_code=case.expected_exit_code
        )
        if case.expected_message not in measurement.stdout + measurement.stderr:
            output_prefix = measurement.stdout[:500] + measurement.stderr[:500]
            raise SystemExit(f"{name}: expected {case.expected_message!r} in the output, got\n{output_prefix}")
        yield case.target.create_row(name, measurement)
    harness.write_file("progress.json", " " * (65 << 20))
    measurement = harness.measure_command(*limited_command, "quiz", "--progress", expected_exit_code=2)
    yield DEFAULT_TARGET.create_row("the progress file", measurement)
