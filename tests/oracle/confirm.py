#!/usr/bin/env python3
"""Check that real Node can print each `@expect` line of the `.loop` programs in the given directories."""

import argparse
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from interposer import Schedule, run_node
from processes import find_node
from program import Program

DEFAULT_RUNTIME = "node24"


def read_directive_values(path: Path, directive_name: str) -> list[str]:
    """Returns the text after each `// @directive_name` in the file at `path`."""
    return re.findall(rf"^// @{directive_name} (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)


def read_runtime(path: Path) -> str:
    """Returns the runtime that the file at `path` selects with `@runtime`, or DEFAULT_RUNTIME."""
    match = re.search(r"^// @runtime (\w+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return match[1] if match else DEFAULT_RUNTIME


def format_expectation(stdout: str) -> str:
    """Formats `stdout` as the value of an `@expect` directive."""
    escaped_lines = [line.strip().replace("|", "\\|") for line in stdout.splitlines()]
    return " | ".join(escaped_lines)


def find_unconfirmed_expectations(binary: str, path: Path) -> Iterator[str]:
    """Yields each `@expect` value of the file at `path` that Node prints under none of the predicted schedules."""
    runtime = read_runtime(path)
    actual_orders = set()
    with tempfile.TemporaryDirectory() as directory:
        program = Program(binary, Path(shutil.copy(path, directory)), runtime)
        script_path = program.write_translation(Path(directory))
        for predicted_order in program.predict_orders("--schedules")["orders"]:
            schedule = Schedule.from_prediction(predicted_order["schedule"])
            result = run_node(find_node(runtime), script_path, schedule)
            actual_orders.add(format_expectation(result.order.stdout))
    expected_orders = read_directive_values(path, "expect")
    if not expected_orders:
        yield "any @expect line"
    for expected_order in expected_orders:
        if expected_order not in actual_orders:
            yield expected_order


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the loopdsl executable")
    parser.add_argument("directories", nargs="+", type=Path)
    arguments = parser.parse_args()
    program_count = 0
    unconfirmed_count = 0
    for directory in arguments.directories:
        for path in sorted(directory.glob("*.loop")):
            program_count += 1
            for expected_order in find_unconfirmed_expectations(arguments.binary, path):
                unconfirmed_count += 1
                print(f"{path}: Node did not print {expected_order}")
    print(f"{program_count} programs, {unconfirmed_count} unconfirmed")
    if unconfirmed_count > 0 or program_count == 0:
        sys.exit(1)


if __name__ == "__main__":
    main()
