"""Generating a puzzle and grading a wrong answer to it, as two processes, and starting the course."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator

from harness import NO_TARGET, Harness, Measurement, ResultRow, Target

SEEDS = range(100)
PERCENTILE_95_INDEX = 94


def measure_single_run(harness: Harness, *arguments: str, stdin: str = "", expected_exit_code: int = 0) -> Measurement:
    command = [harness.binary, *arguments]
    start_time = time.perf_counter()
    process = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)
    seconds = time.perf_counter() - start_time
    if process.returncode != expected_exit_code:
        raise SystemExit(
            f"{arguments}: expected exit code {expected_exit_code}, got {process.returncode}:\n{process.stderr}"
        )
    return Measurement(seconds, stdout=process.stdout)


def measure_generation_and_grading(harness: Harness, seed: int, level: int) -> float:
    """Returns the seconds to generate the puzzle for `seed` and `level`, plus the seconds to grade an answer."""
    generation = measure_single_run(harness, "generate", "--seed", str(seed), "--level", str(level))
    puzzle_source = generation.stdout
    question = json.loads(measure_single_run(harness, "quiz", "-", "--question", "--json", stdin=puzzle_source).stdout)
    # The shuffled lines match no misconception model, which is the worst case for grading.
    answer = " | ".join(question["lines"])
    grading = measure_single_run(harness, "quiz", "-", "--answer", answer, stdin=puzzle_source, expected_exit_code=1)
    return generation.seconds + grading.seconds


def measure_long_answer(harness: Harness, line_count: int) -> Measurement:
    """Measures the grading of an answer of `line_count` lines whose last two lines are swapped."""
    program_path = harness.write_file("long.loop", f"for i in 0..{line_count} {{ tick {{ log i }} }}")
    answer_lines = [*range(line_count - 2), line_count - 1, line_count - 2]
    answer = " ".join(map(str, answer_lines))
    return harness.measure_loopdsl("quiz", program_path, "--answer", answer, expected_exit_code=1)


def run_benchmarks(harness: Harness) -> Iterator[ResultRow]:
    target = Target(max_seconds=0.02)
    for level in (1, 3, 5):
        durations = sorted(measure_generation_and_grading(harness, seed, level) for seed in SEEDS)
        name = f"generate and grade, level {level}"
        yield target.create_row(f"{name}, median", Measurement(statistics.median(durations)))
        yield target.create_row(f"{name}, 95th percentile", Measurement(durations[PERCENTILE_95_INDEX]))
    harness.environment["LOOPDSL_HOME"] = str(harness.temporary_directory)
    yield NO_TARGET.create_row("the course's first question", harness.measure_loopdsl("quiz"))
    yield NO_TARGET.create_row("the whole course as a sheet", harness.measure_loopdsl("quiz", "--export"))
    for line_count in (1000, 10_000):
        yield NO_TARGET.create_row(f"grade {line_count:,} lines", measure_long_answer(harness, line_count))
