#!/usr/bin/env python3
"""Compare `predict` with real Node, on generated programs with timers and file reads.

Node runs under the schedule of each predicted order, then under random schedules to detect a missing order, then
without the interposer.
"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path

from generator import generate_race_program
from interposer import Order, Schedule, run_node
from processes import find_node, run_and_capture
from program import RUNTIMES, Program, collect_min_slips, format_order, parse_order
from schedules import generate_random_schedules

# A run without the interposer can exceed the default slack. A search with this slack finds the slip that it had.
EXTENDED_SLACK_MS = 60
MAX_UNLISTED_RUN_RATIO = 0.005
FAILURE_COUNTER_NAMES = ("incomplete", "unreached", "missing")
COUNTER_NAMES = ("programs", "orders", "steered runs", "plain runs", *FAILURE_COUNTER_NAMES, "unlisted")


class PredictionChecker:
    """Checks the prediction for `program` against Node, and increments `counters`. `label` prefixes its messages."""

    def __init__(self, program: Program, label: str, counters: Counter[str]) -> None:
        self.program = program
        self.label = label
        self.counters = counters
        self.node_path = find_node(program.runtime)
        self.script_path = program.write_translation(program.path.parent)
        self.prediction = program.predict_orders("--schedules")
        self.predicted_slips = collect_min_slips(self.prediction["orders"])
        counters["programs"] += 1
        if not self.prediction["complete"]:
            self.report_failure("incomplete", "the search reached a limit")

    def report_failure(self, counter_name: str, message: str) -> None:
        self.counters[counter_name] += 1
        print(f"{self.label}: {counter_name}: {message}", flush=True)

    def check_predicted_schedules(self) -> None:
        """Checks soundness: Node prints each predicted order under its schedule, with no more than its slip."""
        for order_json in self.prediction["orders"]:
            self.counters["orders"] += 1
            expected_order = parse_order(order_json)
            result = run_node(self.node_path, self.script_path, Schedule.from_prediction(order_json["schedule"]))
            if result.order != expected_order or result.slip_ms > order_json["slip_ms"]:
                self.report_failure(
                    "unreached",
                    f"{format_order(expected_order)} at slip {order_json['slip_ms']}; "
                    f"Node printed {format_order(result.order)} at slip {result.slip_ms}",
                )

    def check_random_schedules(self, run_count: int, rng: random.Random) -> None:
        """Checks completeness: `run_count` random schedules give only predicted orders, and no lower slip."""
        baseline = run_node(self.node_path, self.script_path, Schedule())
        if baseline.order != parse_order(self.prediction["orders"][0]):
            self.report_failure("missing", f"the baseline order is {format_order(baseline.order)}")
        slack_ms = self.prediction["slack_ms"]
        schedules = generate_random_schedules(baseline.clock_read_count, slack_ms, [baseline.schedule], rng)
        for schedule in islice(schedules, run_count):
            self.counters["steered runs"] += 1
            result = run_node(self.node_path, self.script_path, schedule)
            predicted_slip_ms = self.predicted_slips.get(result.order)
            if predicted_slip_ms is None or result.slip_ms < predicted_slip_ms:
                self.report_failure("missing", f"{format_order(result.order)} at slip {result.slip_ms}, by {schedule}")

    def check_uncontrolled_runs(self, run_count: int) -> None:
        """Checks that `run_count` runs without the interposer print only predicted orders."""
        for _ in range(run_count):
            self.counters["plain runs"] += 1
            process = run_and_capture([self.node_path, self.script_path.name], self.script_path.parent, environment={})
            order = Order(process.stdout, process.returncode)
            if order not in self.predicted_slips:
                self.report_failure("unlisted", f"{format_order(order)}, {self.describe_required_slip(order)}")

    def describe_required_slip(self, order: Order) -> str:
        extended_prediction = self.program.predict_orders("--slack", str(EXTENDED_SLACK_MS))
        slip_ms = collect_min_slips(extended_prediction["orders"]).get(order)
        if slip_ms is None:
            return f"which no slip up to {EXTENDED_SLACK_MS} ms gives"
        return f"which needs slip {slip_ms}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", help="the loopdsl executable")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first program; it selects the runtime")
    parser.add_argument("--count", type=int, default=12, help="the number of programs")
    parser.add_argument("--steered", type=int, default=20, help="the number of random schedules per program")
    parser.add_argument(
        "--plain", type=int, default=10, help="the number of runs without the interposer; they need an idle machine"
    )
    parser.add_argument("--only-plain", action="store_true", help="skip the runs with the interposer")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    counters: Counter[str] = Counter()
    for seed in range(arguments.seed, arguments.seed + arguments.count):
        runtime = RUNTIMES[seed % len(RUNTIMES)]
        source = generate_race_program(seed, runtime)
        with tempfile.TemporaryDirectory() as directory:
            program = Program.from_source(arguments.binary, Path(directory), source, runtime)
            checker = PredictionChecker(program, f"seed {seed} on {runtime}", counters)
            if not arguments.only_plain:
                checker.check_predicted_schedules()
                checker.check_random_schedules(arguments.steered, random.Random(seed))
            checker.check_uncontrolled_runs(arguments.plain)
    print(", ".join(f"{counters[name]} {name}" for name in COUNTER_NAMES))
    has_failures = any(counters[name] > 0 for name in FAILURE_COUNTER_NAMES)
    if has_failures or counters["unlisted"] > MAX_UNLISTED_RUN_RATIO * counters["plain runs"]:
        sys.exit(1)


if __name__ == "__main__":
    main()
