"""A program under test: runs loopdsl on its source file, and writes its JavaScript translation."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from interposer import Order
from processes import run_and_capture

RUNTIMES = ("node10", "node18", "node20", "node22", "node24", "node26")
DATA_FILE_NAME = "data.txt"
DATA_FILE_CONTENT = "caf\u00e9 \U0001f600\n"
# An unoptimised build takes about 20 s to reach the step limit of a search.
SEARCH_TIMEOUT_SECONDS = 180


class CommandError(Exception):
    """A loopdsl command exited with a non-zero code. The message is its stderr."""


@dataclass(frozen=True)
class Program:
    """The source file at `path`, as the loopdsl executable `binary` models it for `runtime`."""

    binary: str
    path: Path
    runtime: str

    @staticmethod
    def from_source(binary: str, directory: Path, source: str, runtime: str) -> "Program":
        """Writes the `.loop` text `source` to `directory`, with the data file that generated programs read."""
        (directory / DATA_FILE_NAME).write_text(DATA_FILE_CONTENT, encoding="utf-8")
        path = directory / "program.loop"
        path.write_text(source, encoding="utf-8")
        return Program(binary, path, runtime)

    def build_command(self, subcommand: str, *flags: str) -> list[str]:
        return [self.binary, subcommand, str(self.path), "--runtime", self.runtime, *flags]

    def run_subcommand(self, subcommand: str, *flags: str) -> str:
        """Returns the stdout of `subcommand`. Raises `CommandError` if its exit code is not 0."""
        process = run_and_capture(self.build_command(subcommand, *flags), timeout_seconds=SEARCH_TIMEOUT_SECONDS)
        if process.returncode != 0:
            raise CommandError(process.stderr)
        return process.stdout

    def write_translation(self, output_directory: Path) -> Path:
        """Writes the JavaScript translation, prefixed with the `process.ppid` read that starts LOOPDSL_SCHEDULE."""
        translation = self.run_subcommand("js")
        strict_directive = '"use strict"; ' if '"use strict";' in translation.splitlines() else ""
        script_path = output_directory / get_script_name(translation)
        script_path.write_text(f"{strict_directive}global.process.ppid;\n{translation}", encoding="utf-8")
        return script_path

    def run_with_virtual_clock(self) -> Order:
        process = run_and_capture(self.build_command("run", "--virtual"))
        return Order(process.stdout, process.returncode)

    def predict_orders(self, *flags: str) -> dict[str, Any]:
        """Returns the parsed output of `predict --json` with the additional `flags`."""
        prediction: dict[str, Any] = json.loads(self.run_subcommand("predict", "--json", *flags))
        return prediction


def get_script_name(translation: str) -> str:
    """Returns a file name whose extension selects the module system that `translation` needs."""
    return "program.mjs" if "// @module" in translation.splitlines() else "program.cjs"


def parse_order(order_json: dict[str, Any]) -> Order:
    """Converts an order from `predict --json` or from an orders.json file."""
    stdout = "".join(f"{line}\n" for line in order_json["stdout"])
    return Order(stdout, order_json["exit_code"])


def collect_min_slips(orders_json: list[dict[str, Any]]) -> dict[Order, int]:
    """Maps each order to its minimum slip in ms. `orders_json` is sorted by slip, and the result keeps that order.

    Orders that differ only in stderr are merged.
    """
    min_slips: dict[Order, int] = {}
    for order_json in orders_json:
        min_slips.setdefault(parse_order(order_json), order_json["slip_ms"])
    return min_slips


def format_order(order: Order) -> str:
    return f"{' | '.join(order.stdout.splitlines())} (exit {order.exit_code})"
