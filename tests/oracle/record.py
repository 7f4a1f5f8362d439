#!/usr/bin/env python3
"""Record the orders that a real Node prints for the programs in DIRECTORY, into DIRECTORY/orders.json."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from orders import sample_orders
from processes import find_node, run_and_capture
from program import CommandError, Program


def record_orders(
    program: Program, node_path: str, max_runs_without_progress: int, normalize_output: bool
) -> list[dict[str, Any]]:
    """Samples the orders of `program` on Node, and returns them in the orders.json format."""
    with tempfile.TemporaryDirectory() as directory:
        script_path = program.write_translation(Path(directory)) if program.path.suffix == ".loop" else program.path
        results = sample_orders(
            script_path,
            node_path,
            max_runs_without_progress=max_runs_without_progress,
            normalize_output=normalize_output,
        )
    return [
        {"stdout": result.order.stdout.splitlines(), "exit_code": result.order.exit_code, "slip_ms": result.slip_ms}
        for result in results
    ]


def detect_runtime(node_path: str) -> str:
    """Returns the runtime name for the major version of the executable at `node_path`, such as `node24`."""
    version = run_and_capture([node_path, "--version"]).stdout
    major_version = version.lstrip("v").split(".")[0]
    return f"node{major_version}"


def write_recordings(path: Path, recordings: dict[str, Any]) -> None:
    """Writes `recordings` as a JSON object with one program per line, sorted by file name."""
    lines = [f"{json.dumps(file_name)}: {json.dumps(recordings[file_name])}" for file_name in sorted(recordings)]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the loopdsl executable, which translates the .loop programs")
    parser.add_argument("directory", type=Path, help="contains the programs and their orders.json")
    parser.add_argument("names", nargs="*", help="the file names to record (default: all that orders.json lists)")
    parser.add_argument("--node", default="node", help="the Node executable; its version is the recording's key")
    parser.add_argument("--profile", help="the runtime to translate for, if loopdsl has no profile for that version")
    parser.add_argument("--runs", type=int, default=100, help="stop after this many consecutive runs find no new order")
    parser.add_argument(
        "--blur",
        action="store_true",
        dest="normalize_output",
        help="remove stack frames and mask durations, as in cases/puzzles",
    )
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    node_path = find_node(arguments.node)
    runtime = detect_runtime(node_path)
    recordings_path = arguments.directory / "orders.json"
    recordings = json.loads(recordings_path.read_text(encoding="utf-8"))
    for file_name in arguments.names or list(recordings):
        program = Program(arguments.binary, arguments.directory / file_name, arguments.profile or runtime)
        try:
            orders = record_orders(program, node_path, arguments.runs, arguments.normalize_output)
        except CommandError as error:
            print(f"{file_name} is skipped:\n{error}")
            continue
        orders_by_runtime = recordings.get(file_name, {}) | {runtime: orders}
        recordings[file_name] = dict(sorted(orders_by_runtime.items()))
        print(f"{file_name} on {runtime}: {len(orders)} found", flush=True)
        # Written after each program, so that an interruption loses no completed recording.
        write_recordings(recordings_path, recordings)


if __name__ == "__main__":
    main()
