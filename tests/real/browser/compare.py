#!/usr/bin/env python3
"""Compare Chromium's output with the orders from `loopdsl predict --runtime browser`.

Fails if Chromium prints an unlisted order, or if a deterministic program has more than one predicted order.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from chromium import OutputLines, ScriptRunner, launch_chromium
from programs import BrowserProgram, generate_browser_program

CASES_DIRECTORY = Path(__file__).resolve().parents[2] / "cases" / "browser"
# The slack of the search that finds the slip of an unlisted order.
EXTENDED_SLACK_MS = 60


@dataclass(frozen=True)
class Comparison:
    """The predicted orders of `program`, baseline first, and the number of Chromium runs that printed each order."""

    program: BrowserProgram
    predicted_orders: list[OutputLines]
    observed_counts: Counter[OutputLines]

    def get_unlisted_orders(self) -> list[OutputLines]:
        return [order for order in self.observed_counts if order not in self.predicted_orders]

    def count_unlisted_runs(self) -> int:
        return sum(self.observed_counts[order] for order in self.get_unlisted_orders())

    def count_baseline_runs(self) -> int:
        return self.observed_counts[self.predicted_orders[0]]

    def count_confirmed_orders(self) -> int:
        return sum(order in self.observed_counts for order in self.predicted_orders)

    def has_spurious_orders(self) -> bool:
        return self.program.is_deterministic and len(self.predicted_orders) > 1


def run_loopdsl(binary: str, program: BrowserProgram, *arguments: str) -> str:
    language = program.file_name.rpartition(".")[2]
    command = [binary, *arguments, "-", "--lang", language, "--runtime", "browser"]
    process = subprocess.run(command, input=program.source, capture_output=True, encoding="utf-8", check=False)
    if process.returncode != 0:
        raise SystemExit(f"{program.file_name}:\n{program.source}\n{process.stderr}")
    return process.stdout


def predict_min_slips(binary: str, program: BrowserProgram, slack_ms: str | None) -> dict[OutputLines, int]:
    """Maps each predicted order to its minimum slip in ms. The first key is the baseline order."""
    slack_flags = ["--slack", slack_ms] if slack_ms else []
    prediction = json.loads(run_loopdsl(binary, program, "predict", "--json", *slack_flags))
    min_slips: dict[OutputLines, int] = {}
    for order in prediction["orders"]:
        min_slips.setdefault(tuple(order["stdout"]), order["slip_ms"])
    return min_slips


def compare_program(
    binary: str, program: BrowserProgram, run_script: ScriptRunner, run_count: int, slack_ms: str | None
) -> Comparison:
    predicted_orders = list(predict_min_slips(binary, program, slack_ms))
    script_source = run_loopdsl(binary, program, "js") if program.file_name.endswith(".loop") else program.source
    is_module = program.file_name.endswith(".mjs")
    observed_counts = Counter(run_script(script_source, is_module) for _ in range(run_count))
    return Comparison(program, predicted_orders, observed_counts)


def print_mismatches(binary: str, comparison: Comparison) -> None:
    file_name = comparison.program.file_name
    for order in comparison.get_unlisted_orders():
        slip_ms = predict_min_slips(binary, comparison.program, str(EXTENDED_SLACK_MS)).get(order)
        explanation = "no slack lists it" if slip_ms is None else f"it needs {slip_ms} ms of slip"
        frequency = f"{comparison.observed_counts[order]} of {comparison.observed_counts.total()} runs"
        print(f"{file_name}: {frequency} printed {' | '.join(order)}; {explanation}", flush=True)
    if comparison.has_spurious_orders():
        print(f"{file_name}: {len(comparison.predicted_orders)} orders are listed, not one", flush=True)


def print_summary(comparisons: list[Comparison]) -> None:
    program_count = len(comparisons)
    run_count = sum(comparison.observed_counts.total() for comparison in comparisons)
    unlisted_run_count = sum(comparison.count_unlisted_runs() for comparison in comparisons)
    baseline_run_count = sum(comparison.count_baseline_runs() for comparison in comparisons)
    print(
        f"{program_count} programs, {run_count} runs: {unlisted_run_count} not listed, {baseline_run_count} baseline."
    )

    confirmed_count = sum(comparison.count_confirmed_orders() for comparison in comparisons)
    predicted_count = sum(len(comparison.predicted_orders) for comparison in comparisons)
    coverages = [comparison.count_confirmed_orders() / len(comparison.predicted_orders) for comparison in comparisons]
    mean_coverage = sum(coverages) / program_count
    print(f"Chromium printed {confirmed_count} of {predicted_count} predicted orders, {mean_coverage:.0%} per program.")

    single_order_count = sum(len(comparison.predicted_orders) == 1 for comparison in comparisons)
    spurious_count = sum(comparison.has_spurious_orders() for comparison in comparisons)
    print(f"{single_order_count} programs have one order; {spurious_count} that must have one have more.")


def write_recordings(comparisons: list[Comparison]) -> None:
    """Writes each program to CASES_DIRECTORY, and merges its observed orders into orders.json there."""
    recordings_path = CASES_DIRECTORY / "orders.json"
    recordings = json.loads(recordings_path.read_text()) if recordings_path.exists() else {}
    for comparison in comparisons:
        program = comparison.program
        (CASES_DIRECTORY / program.file_name).write_text(program.source, encoding="utf-8")
        recordings[program.file_name] = [
            {"stdout": order, "runs": run_count} for order, run_count in comparison.observed_counts.most_common()
        ]
    lines = [f"{json.dumps(file_name)}: {json.dumps(recordings[file_name])}" for file_name in sorted(recordings)]
    recordings_path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the loopdsl executable")
    parser.add_argument("files", nargs="*", type=Path, help="programs to run instead of generated ones")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first generated program")
    parser.add_argument("--count", type=int, default=500, help="the number of generated programs")
    parser.add_argument("--runs", type=int, default=5, help="the number of runs per program")
    parser.add_argument("--slack", help="the slack in ms, for a loaded machine (default: that of `predict`)")
    parser.add_argument(
        "--record", action="store_true", help=f"write the programs and Chromium's output to {CASES_DIRECTORY}"
    )
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    if arguments.files:
        programs = [BrowserProgram(path.name, path.read_text(encoding="utf-8")) for path in arguments.files]
    else:
        programs = [generate_browser_program(seed) for seed in range(arguments.seed, arguments.seed + arguments.count)]
    comparisons = []
    with launch_chromium() as run_script:
        for program in programs:
            comparison = compare_program(arguments.binary, program, run_script, arguments.runs, arguments.slack)
            print_mismatches(arguments.binary, comparison)
            comparisons.append(comparison)
    print_summary(comparisons)
    if arguments.record:
        write_recordings(comparisons)
    if any(comparison.get_unlisted_orders() or comparison.has_spurious_orders() for comparison in comparisons):
        sys.exit(1)


if __name__ == "__main__":
    main()
