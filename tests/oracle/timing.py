#!/usr/bin/env python3
"""Compare `predict` with plain Node on generated JavaScript that works, loads modules, reads the clock or is random.

Run it on an idle machine: a run that falls behind by more than the slack prints an order that is rightly not listed.
"""

import argparse
import json
import random
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from processes import find_node, run_and_capture

TIMER_DELAYS_MS = (0, 0, 1, 5, 10, 20, 50, 120)


class ProgramGenerator:
    """Generates one program from `seed`. Each printed line is a distinct letter."""

    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.label_count = 0

    def create_print(self) -> str:
        self.label_count += 1
        return f"console.log('{chr(ord('@') + self.label_count)}');"

    def create_work(self) -> str:
        size = self.rng.choice((1_000, 10_000, 50_000, 200_000))
        return self.rng.choice(
            (
                f"{{ let s = 0; for (let i = 0; i < {size * 5}; i++) s += Math.sqrt(i); }}",
                f"for (let i = 0; i < {size * 200}; i++);",
                f"Array.from({{ length: {size // 5} }}, (_, i) => (i * 7919) % 50021).sort((a, b) => a - b);",
                f"{{ const rows = []; for (let i = 0; i < {size // 2}; i++) rows.push({{ i, name: 'r' + i }}); }}",
                f"JSON.parse(JSON.stringify(Array.from({{ length: {size // 4} }}, (_, i) => ({{ i }}))));",
                f"(function fib(n) {{ return n < 2 ? n : fib(n - 1) + fib(n - 2) }})({self.rng.randint(15, 34)});",
                "require('assert');",
                "require('crypto');",
                "require('fs').promises;",
                "require('events'); require('util');",
            )
        )

    def create_clock_loop(self) -> str:
        duration_ms = self.rng.choice((3, 8, 30))
        item_count = self.rng.choice((10, 500, 50_000))
        deadline_check = f"if (Date.now() - start > 100) {{ {self.create_print()} break; }}"
        return self.rng.choice(
            (
                f"{{ const end = Date.now() + {duration_ms}; while (Date.now() < end); }}",
                f"{{ const start = performance.now(); while (performance.now() - start < {duration_ms}); }}",
                f"{{ const start = Date.now(); for (let i = 0; i < {item_count}; i++) {deadline_check} }}",
            )
        )

    def create_callback(self, depth: int) -> str:
        body = self.create_print()
        if depth == 0 and self.rng.random() < 0.4:
            body += self.create_statement(depth + 1)
        callback = f"() => {{ {body} }}"
        kind = self.rng.random()
        if kind < 0.65:
            return f"setTimeout({callback}, {self.rng.choice(TIMER_DELAYS_MS)});"
        if kind < 0.72:
            return f"setTimeout({callback}, Math.random() * 60);"
        if kind < 0.78:
            return f"setTimeout({callback}, Math.random() < 0.5 ? 0 : 40);"
        if kind < 0.92:
            return f"setImmediate({callback});"
        return f"Promise.resolve().then({callback});"

    def create_statement(self, depth: int) -> str:
        kind = self.rng.random()
        if kind < 0.5:
            return self.create_callback(depth)
        return self.create_work() if kind < 0.85 else self.create_clock_loop()

    def create_program(self) -> str:
        statements = [self.create_callback(0), self.create_work()]
        statements += [self.create_statement(0) for _ in range(self.rng.randint(0, 2))]
        statements.append(self.create_callback(0))
        return "\n".join(statements) + "\n"


@dataclass
class Totals:
    """Counts over the programs whose prediction is complete."""

    program_count: int = 0
    run_count: int = 0
    listed_run_count: int = 0
    order_count: int = 0
    observed_order_count: int = 0


def compare_program(binary: str, node_path: str, program_path: Path, run_count: int, totals: Totals) -> None:
    """Adds the program at `program_path` to `totals` if its prediction is complete, and prints each unlisted run."""
    process = run_and_capture([binary, "predict", str(program_path), "--json"], timeout_seconds=120)
    if process.returncode != 0:
        raise SystemExit(f"{program_path.read_text()}\n{process.stderr}")
    prediction = json.loads(process.stdout)
    if not prediction["complete"]:
        return
    listed_outputs = {tuple(order["stdout"]) for order in prediction["orders"]}
    node_command = [node_path, str(program_path)]
    outputs = [tuple(run_and_capture(node_command, environment={}).stdout.splitlines()) for _ in range(run_count)]
    unlisted_outputs = [output for output in outputs if output not in listed_outputs]
    if unlisted_outputs:
        print(f"{program_path.name}: not listed: {unlisted_outputs}\n{program_path.read_text()}")
    totals.program_count += 1
    totals.run_count += run_count
    totals.listed_run_count += run_count - len(unlisted_outputs)
    totals.order_count += len(listed_outputs)
    totals.observed_order_count += len(listed_outputs.intersection(outputs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the loopdsl executable")
    parser.add_argument("--count", type=int, default=200, help="the number of programs")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first program")
    parser.add_argument("--runs", type=int, default=10, help="the number of runs of Node for each program")
    parser.add_argument("--min-listed", type=float, default=0.999, help="the share of runs that must be listed")
    arguments = parser.parse_args()

    node_path = find_node("node24")
    totals = Totals()
    with tempfile.TemporaryDirectory() as directory:
        for seed in range(arguments.seed, arguments.seed + arguments.count):
            program_path = Path(directory) / f"seed-{seed}.js"
            program_path.write_text(ProgramGenerator(seed).create_program())
            compare_program(arguments.binary, node_path, program_path, arguments.runs, totals)
    print(f"complete: {totals.program_count} of {arguments.count} programs")
    print(f"listed: {totals.listed_run_count} of their {totals.run_count} runs")
    print(f"observed: {totals.observed_order_count} of their {totals.order_count} orders")
    sys.exit(totals.run_count == 0 or totals.listed_run_count < arguments.min_listed * totals.run_count)


if __name__ == "__main__":
    main()
