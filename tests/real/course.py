#!/usr/bin/env python3
"""Verify the course: a real runtime prints each `@expect` line of a puzzle, and no other under sampled schedules."""

import argparse
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from chromium import ScriptRunner, launch_chromium
from confirm import find_unconfirmed_expectations, format_expectation, read_directive_values, read_runtime
from interposer import Schedule, run_node
from processes import find_node, run_and_capture
from program import Program
from schedules import generate_single_change_schedules

COURSE_DIRECTORY = Path(__file__).resolve().parents[2] / "examples" / "course"
SLACK_MS = 5
MAX_CHROMIUM_RETRIES = 20
MAX_NODE_RETRIES = 100
# Busy-waits after each `setTimeout` call, so that the timer expires before the tasks that it races with.
BUSY_WAIT_PRELUDE = """{
  const originalSetTimeout = setTimeout;
  globalThis.setTimeout = (...timeoutArguments) => {
    const handle = originalSetTimeout(...timeoutArguments);
    const deadline = performance.now() + 120;
    while (performance.now() < deadline) {}
    return handle;
  };
}
"""


def find_node_mismatches(binary: str, path: Path, run_count: int) -> Iterator[str]:
    for order in find_unconfirmed_expectations(binary, path):
        yield f"Node did not print {order}"
    runtime = read_runtime(path)
    node_path = find_node(runtime)
    rng = random.Random(path.name)
    with tempfile.TemporaryDirectory() as directory:
        program = Program(binary, Path(shutil.copy(path, directory)), runtime)
        script_path = program.write_translation(Path(directory))
        baseline = run_node(node_path, script_path, Schedule())
        schedules = generate_single_change_schedules(baseline.clock_read_count, SLACK_MS, rng)
        results = [baseline]
        for schedule in rng.sample(schedules, min(run_count, len(schedules))):
            results.append(run_node(node_path, script_path, schedule))
    actual_orders = {" | ".join(result.order.stdout.splitlines()) for result in results}
    for order in actual_orders - set(read_directive_values(path, "expect")):
        yield f"Node also printed {order}"


def find_thread_pool_mismatches(path: Path, run_count: int) -> Iterator[str]:
    """Runs a JavaScript puzzle without the interposer, which does not control computations on the thread pool."""
    command = [find_node(read_runtime(path)), str(path)]
    environment = dict(assignment.split("=", 1) for assignment in read_directive_values(path, "env"))
    expected_orders = set(read_directive_values(path, "expect"))
    actual_orders = set()
    for run_index in range(run_count + MAX_NODE_RETRIES):
        if run_index >= run_count and expected_orders <= actual_orders:
            break
        actual_orders.add(format_expectation(run_and_capture(command, environment=environment).stdout))
    for order in expected_orders - actual_orders:
        yield f"Node did not print {order}"
    for order in actual_orders - expected_orders:
        yield f"Node also printed {order}"


def find_chromium_mismatches(binary: str, path: Path, run_count: int, run_script: ScriptRunner) -> Iterator[str]:
    translation = Program(binary, path, "browser").run_subcommand("js")
    expected_orders = set(read_directive_values(path, "expect"))
    actual_orders = {" | ".join(run_script(translation, False)) for _ in range(run_count)}
    for retry_index in range(MAX_CHROMIUM_RETRIES):
        if expected_orders <= actual_orders:
            break
        prelude = BUSY_WAIT_PRELUDE if retry_index % 2 == 1 else ""
        actual_orders.add(" | ".join(run_script(prelude + translation, False)))
    for order in expected_orders - actual_orders:
        yield f"Chromium did not print {order}"
    for order in actual_orders - expected_orders:
        yield f"Chromium also printed {order}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the loopdsl executable")
    parser.add_argument("--parts", type=int, default=1, help="the number of shards to divide the puzzles into")
    parser.add_argument("--part", type=int, default=0, help="the index of the shard to verify, modulo --parts")
    parser.add_argument("--runs", type=int, default=5, help="the number of runs per puzzle that sample other orders")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    shard_index = arguments.part % arguments.parts
    # pages.sh verifies the HTML puzzles, which need input events.
    script_paths = [path for path in COURSE_DIRECTORY.glob("*/*") if path.suffix != ".html"]
    paths = sorted(script_paths)[shard_index :: arguments.parts]
    mismatches_by_path = {}
    browser_paths = []
    for path in paths:
        if read_runtime(path) == "browser":
            browser_paths.append(path)
        elif path.suffix == ".js":
            mismatches_by_path[path] = list(find_thread_pool_mismatches(path, arguments.runs))
        else:
            mismatches_by_path[path] = list(find_node_mismatches(arguments.binary, path, arguments.runs))
    if browser_paths:
        with launch_chromium() as run_script:
            for path in browser_paths:
                mismatches = find_chromium_mismatches(arguments.binary, path, arguments.runs, run_script)
                mismatches_by_path[path] = list(mismatches)
    mismatch_count = 0
    for path in paths:
        for mismatch in mismatches_by_path[path]:
            mismatch_count += 1
            print(f"{path.name}: {mismatch}")
    print(f"{len(paths)} puzzles, {mismatch_count} mismatches")
    if mismatch_count > 0 or not paths:
        sys.exit(1)


if __name__ == "__main__":
    main()
