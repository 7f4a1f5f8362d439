#!/usr/bin/env python3
"""Benchmark loopdsl against Node and Bun, as whole processes, and print a Markdown table for each module.

A module is a file in this directory with a docstring and
`def run_benchmarks(harness: Harness) -> Iterator[ResultRow]`.
"""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from types import ModuleType

from harness import Harness, Measurement, ResultRow

BENCHMARK_DIRECTORY = Path(__file__).resolve().parent
COLUMN_NAMES = ("Benchmark", "Time", "Memory", "Node", "Faster by", "Share of its memory", "Bun", "Faster by", "Target")
TARGET_STATUS_LABELS = {True: "met", False: "**missed**", None: "not measured"}


def format_duration(measurement: Measurement | None) -> str:
    if measurement is None:
        return ""
    decimal_count = 2 if measurement.seconds < 0.01 else 0
    return f"{measurement.seconds * 1000:.{decimal_count}f} ms"


def format_speedup(loopdsl: Measurement, baseline: Measurement | None) -> str:
    if baseline is None:
        return ""
    return f"{baseline.seconds / loopdsl.seconds:.1f}x"


def format_row(row: ResultRow) -> str:
    peak_bytes = row.loopdsl.peak_bytes
    node_peak_bytes = row.node.peak_bytes if row.node else None
    cells = (
        row.name,
        format_duration(row.loopdsl),
        f"{peak_bytes / 1e6:.0f} MB" if peak_bytes else "",
        format_duration(row.node),
        format_speedup(row.loopdsl, row.node),
        f"{peak_bytes / node_peak_bytes:.2f}" if peak_bytes and node_peak_bytes else "",
        format_duration(row.bun),
        format_speedup(row.loopdsl, row.bun),
        f"{row.target_label}: {TARGET_STATUS_LABELS[row.is_target_met]}" if row.target_label else "",
    )
    return f"| {' | '.join(cells)} |"


def print_table_header(module: ModuleType) -> None:
    """Prints the first line of the docstring of `module` as a heading, then the column headers."""
    docstring = module.__doc__ or module.__name__
    title = docstring.splitlines()[0].rstrip(".")
    numeric_column_count = len(COLUMN_NAMES) - 2
    print(f"## {title}\n")
    print(f"| {' | '.join(COLUMN_NAMES)} |")
    print(f"| --- |{' ---: |' * numeric_column_count} --- |")


def build_release_binary() -> str:
    """Builds loopdsl in release mode, and returns the path of the executable."""
    project_directory = BENCHMARK_DIRECTORY.parent
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=project_directory, check=True)
    target_directory = project_directory / os.environ.get("CARGO_TARGET_DIR", "target")
    return str(target_directory / "release" / "loopdsl")


def import_benchmark_modules() -> dict[str, ModuleType]:
    """Imports each module of this directory that defines `run_benchmarks`, keyed by module name."""
    modules = {}
    for path in sorted(BENCHMARK_DIRECTORY.glob("*.py")):
        if path.stem == "run":
            continue
        module = importlib.import_module(path.stem)
        if hasattr(module, "run_benchmarks"):
            modules[path.stem] = module
    return modules


def parse_arguments(module_names: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "modules", nargs="*", metavar="MODULE", help=f"any of {', '.join(module_names)} (default: all modules)"
    )
    parser.add_argument(
        "--binary",
        default=os.environ.get("LOOPDSL"),
        help="the loopdsl executable to measure, without building (default: $LOOPDSL, or else a new release build)",
    )
    parser.add_argument("--check", action="store_true", help="exit with code 1 if a target is missed")
    arguments = parser.parse_args()
    unknown_names = [name for name in arguments.modules if name not in module_names]
    if unknown_names:
        parser.error(f"no such module: {', '.join(unknown_names)}")
    return arguments


def main() -> None:
    modules = import_benchmark_modules()
    arguments = parse_arguments(list(modules))
    binary = arguments.binary or build_release_binary()
    has_missed_target = False
    for module_name in arguments.modules or modules:
        module = modules[module_name]
        print_table_header(module)
        with tempfile.TemporaryDirectory() as temporary_directory:
            for row in module.run_benchmarks(Harness(binary, Path(temporary_directory))):
                print(format_row(row), flush=True)
                if row.is_target_met is False:
                    has_missed_target = True
        print()
    if arguments.check and has_missed_target:
        sys.exit(1)


if __name__ == "__main__":
    main()
