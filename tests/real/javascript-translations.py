#!/usr/bin/env python3
"""Check that generated `.loop` programs and their JavaScript translations have the same predicted orders."""

import argparse
import math
import re
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "oracle"))

from generator import generate_general_program, generate_race_program
from interposer import Order
from program import RUNTIMES, CommandError, Program, collect_min_slips, format_order, get_script_name

# These primitives translate to sockets, which the JavaScript guest does not support.
SOCKET_PRIMITIVE_PATTERN = re.compile(r"\b(close|pending)( (async )?\{)")


class ComparisonResult(Enum):
    EQUAL = auto()
    DIFFERENT = auto()
    # A search was incomplete, or the program has more orders than --most-orders.
    SKIPPED = auto()


def predict_min_slips(program: Program) -> dict[Order, int] | None:
    """Maps each order to its minimum slip in ms. Returns None if the search is incomplete."""
    prediction = program.predict_orders()
    if not prediction["complete"]:
        return None
    return collect_min_slips(prediction["orders"])


def print_first_difference(prefix: str, min_slips: dict[Order, int], other_min_slips: dict[Order, int]) -> None:
    """Prints one entry of `min_slips` that `other_min_slips` lacks, if there is one."""
    differences = min_slips.items() - other_min_slips.items()
    if differences:
        order, slip_ms = min(differences)
        print(f"{prefix}, at slip {slip_ms}, {format_order(order)}", flush=True)


def compare_translation(binary: str, seed: int, max_order_count: float) -> ComparisonResult:
    runtime = RUNTIMES[seed // 2 % len(RUNTIMES)]
    label = f"seed {seed} on {runtime}"
    generate_program = generate_general_program if seed % 2 == 0 else generate_race_program
    source = SOCKET_PRIMITIVE_PATTERN.sub(r"immediate\2", generate_program(seed, runtime))
    with tempfile.TemporaryDirectory() as directory:
        original_program = Program.from_source(binary, Path(directory), source, runtime)
        translation = original_program.run_subcommand("js")
        script_path = Path(directory, get_script_name(translation))
        script_path.write_text(translation, encoding="utf-8")
        try:
            expected_slips = predict_min_slips(original_program)
            if expected_slips is None or len(expected_slips) > max_order_count:
                return ComparisonResult.SKIPPED
            actual_slips = predict_min_slips(replace(original_program, path=script_path))
        except CommandError as error:
            print(f"{label} was rejected:\n{error}", flush=True)
            return ComparisonResult.DIFFERENT
    if actual_slips is None:
        return ComparisonResult.SKIPPED
    if actual_slips == expected_slips:
        return ComparisonResult.EQUAL
    print_first_difference(f"{label}: only the original has", expected_slips, actual_slips)
    print_first_difference(f"{label}: only the translation has", actual_slips, expected_slips)
    return ComparisonResult.DIFFERENT


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the loopdsl executable")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first program")
    parser.add_argument("--count", type=int, default=48, help="the number of programs")
    parser.add_argument(
        "--most-orders", dest="max_order_count", type=int, default=math.inf, help="skip programs with more orders"
    )
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    result_counts = Counter(compare_translation(arguments.binary, seed, arguments.max_order_count) for seed in seeds)
    equal_count = result_counts[ComparisonResult.EQUAL]
    different_count = result_counts[ComparisonResult.DIFFERENT]
    skipped_count = result_counts[ComparisonResult.SKIPPED]
    print(
        f"{equal_count} translations have the same orders, {different_count} differ, and {skipped_count} were too large"
    )
    if different_count > 0 or skipped_count >= equal_count:
        sys.exit(1)


if __name__ == "__main__":
    main()
