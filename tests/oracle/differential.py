#!/usr/bin/env python3
"""Compare `run --virtual` with real Node's baseline run, on generated programs that use every construct."""

import argparse
import sys
import tempfile
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from subprocess import TimeoutExpired

from generator import generate_general_program
from interposer import Order, Schedule, run_node
from processes import find_node
from program import RUNTIMES, CommandError, Program, format_order
from reducer import reduce_source


@dataclass(frozen=True)
class Mismatch:
    """The differing orders that loopdsl and Node print for one program."""

    loopdsl_order: Order
    node_order: Order

    def format_first_difference(self) -> str:
        """Formats the first differing line, or else the exit codes, as the pair (loopdsl, Node)."""
        loopdsl_lines = [*self.loopdsl_order.stdout.splitlines(), f"exit {self.loopdsl_order.exit_code}"]
        node_lines = [*self.node_order.stdout.splitlines(), f"exit {self.node_order.exit_code}"]
        for loopdsl_line, node_line in zip_longest(loopdsl_lines, node_lines):
            if loopdsl_line != node_line:
                return str((loopdsl_line, node_line))
        return ""


def find_mismatch(binary: str, source: str, runtime: str) -> Mismatch | None:
    """Runs `source` on loopdsl and on Node. Returns None if their orders are equal."""
    with tempfile.TemporaryDirectory() as directory:
        program = Program.from_source(binary, Path(directory), source, runtime)
        node_order = run_node(find_node(runtime), program.write_translation(Path(directory)), Schedule()).order
        loopdsl_order = program.run_with_virtual_clock()
    if loopdsl_order == node_order:
        return None
    return Mismatch(loopdsl_order, node_order)


def check_seed(binary: str, seed: int, runtime: str, should_reduce: bool) -> bool:
    """Returns whether loopdsl matches Node on the program for `seed`, and prints the mismatch if not."""

    def reproduces_mismatch(candidate_source: str) -> bool:
        try:
            return find_mismatch(binary, candidate_source, runtime) is not None
        except (CommandError, TimeoutExpired):
            return False

    source = generate_general_program(seed, runtime)
    try:
        mismatch = find_mismatch(binary, source, runtime)
    except CommandError as error:
        print(f"seed {seed} on {runtime} was rejected:\n{error}", flush=True)
        return False
    if mismatch is None:
        return True
    if should_reduce:
        reduced_source = reduce_source(source, reproduces_mismatch)
        reduced_mismatch = find_mismatch(binary, reduced_source, runtime) or mismatch
        print(reduced_source)
        print(f"  loopdsl: {format_order(reduced_mismatch.loopdsl_order)}")
        print(f"  Node: {format_order(reduced_mismatch.node_order)}")
    print(f"seed {seed} on {runtime} differs: {mismatch.format_first_difference()}", flush=True)
    return False


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the loopdsl executable")
    parser.add_argument(
        "--runtime", action="append", choices=RUNTIMES, help="the runtimes to use, round-robin (default: all)"
    )
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first program")
    parser.add_argument("--count", type=int, default=60, help="the number of programs")
    parser.add_argument("--reduce", action="store_true", help="minimize and print each program that differs")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    runtimes = arguments.runtime or RUNTIMES
    match_count = 0
    for seed in range(arguments.seed, arguments.seed + arguments.count):
        if check_seed(arguments.binary, seed, runtimes[seed % len(runtimes)], arguments.reduce):
            match_count += 1
    print(f"{match_count} of {arguments.count} programs printed the same as Node")
    if match_count < arguments.count or match_count == 0:
        sys.exit(1)


if __name__ == "__main__":
    main()
