"""Each command on a puzzle, and its scaling from a large input to one ten times that size."""

from collections.abc import Callable, Iterator
from pathlib import Path

from editor import generate_program
from harness import NO_TARGET, Harness, ResultRow
from puzzles import TWENTY_LINE_PROGRAM
from scaling import create_scaling_row

COMMANDS = (
    "run",
    "run --virtual",
    "run --trace",
    "run --trace --json",
    "predict",
    "predict --json",
    "predict --runtime all",
    "why",
    "check",
    "js",
    "fmt",
    "view -o -",
    "quiz --question",
)
# The two output lines that `why A B` compares.
SMALL_PROGRAM_WHY_ARGUMENTS = ("tick", "timeout 2")
LARGE_PROGRAM_WHY_ARGUMENTS = ("tick 0", "microtask 9")

# Writes an input of the given size, and returns its path.
InputWriter = Callable[[Harness, int], Path]


def write_program_directory(harness: Harness, file_count: int) -> Path:
    directory = harness.temporary_directory / f"directory{file_count}"
    directory.mkdir(exist_ok=True)
    for index in range(file_count):
        harness.write_file(f"{directory.name}/{index}.loop", TWENTY_LINE_PROGRAM)
    return directory


def write_script_with_imports(harness: Harness, import_count: int) -> Path:
    require_statements = []
    for index in range(import_count):
        harness.write_file(f"part{index}.js", f"module.exports = () => process.nextTick(() => console.log({index}))")
        require_statements.append(f"require('./part{index}.js')()\n")
    return harness.write_file("main.js", "".join(require_statements))


def write_long_script(harness: Harness, line_count: int) -> Path:
    lines = [f"queueMicrotask(() => console.log({index}));\n" for index in range(line_count)]
    return harness.write_file("long.js", "".join(lines))


def write_long_program(harness: Harness, line_count: int) -> Path:
    return harness.write_file("large.loop", generate_program(line_count))


def measure_scaling(
    harness: Harness, size_unit: str, command: str, write_input: InputWriter, small_size: int, *extra_arguments: str
) -> ResultRow:
    """Measures `command` on an input of `small_size`, and on one ten times that size."""
    large_size = 10 * small_size
    small_measurement = harness.measure_loopdsl(*command.split(), write_input(harness, small_size), *extra_arguments)
    large_measurement = harness.measure_loopdsl(*command.split(), write_input(harness, large_size), *extra_arguments)
    return create_scaling_row(f"`{command}`, {large_size:,} {size_unit}", small_measurement, large_measurement)


def run_benchmarks(harness: Harness) -> Iterator[ResultRow]:
    program_path = harness.write_file("small.loop", TWENTY_LINE_PROGRAM)
    for command in COMMANDS:
        yield NO_TARGET.create_row(f"`{command}`, 20 lines", harness.measure_loopdsl(*command.split(), program_path))
    why_measurement = harness.measure_loopdsl("why", program_path, *SMALL_PROGRAM_WHY_ARGUMENTS)
    yield NO_TARGET.create_row("`why A B`, 20 lines", why_measurement)
    yield NO_TARGET.create_row("`generate`", harness.measure_loopdsl("generate", "--seed", "1"))

    for command in COMMANDS:
        yield measure_scaling(harness, "lines", command, write_long_program, 500)
    yield measure_scaling(harness, "lines", "why", write_long_program, 500, *LARGE_PROGRAM_WHY_ARGUMENTS)
    for command in ("check", "fmt"):
        yield measure_scaling(harness, "files", command, write_program_directory, 30)
    yield measure_scaling(harness, "imports", "predict", write_script_with_imports, 19)
    yield measure_scaling(harness, "lines of JavaScript", "predict", write_long_script, 500)
