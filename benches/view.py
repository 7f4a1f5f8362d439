"""The step-through page: writing it, opening it in Chromium, and rendering a step."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import Harness, Measurement, ResultRow, Target
from puzzles import TWENTY_LINE_PROGRAM

VIEWER_DIRECTORY = Path(__file__).resolve().parents[1] / "editors" / "viewer"
TIMING_SCRIPT_PATH = VIEWER_DIRECTORY / "out" / "scripts" / "timing.js"
MAX_PUZZLE_PAGE_BYTES = 150_000
# The trace of each program has slightly more than 100,000 steps.
LONG_TRACE_PROGRAMS = {
    "full queues": "for i in 0..12500 { immediate { log i; tick { log -i } } }",
    "one long chain": "fn again(n) { log n; if n < 10000 { immediate { again(n + 1) } } }\nagain(0)",
}


def run_npm(*arguments: str) -> None:
    subprocess.run(["npm", "--silent", *arguments], cwd=VIEWER_DIRECTORY, check=True, stdout=subprocess.DEVNULL)


def measure_long_trace(harness: Harness, name: str, source: str, page_path: Path) -> Iterator[ResultRow]:
    """Writes the page of `source` to `page_path`, and measures it in Chromium."""
    write_measurement = harness.measure_loopdsl("view", harness.write_file("long.loop", source), "-o", page_path)
    timing = json.loads(subprocess.check_output(["node", TIMING_SCRIPT_PATH, page_path]))
    yield ResultRow(f"{name}: write {timing['steps']:,} steps", write_measurement)
    yield Target(max_seconds=1).create_row(f"{name}: open", Measurement(timing["open"] / 1000))
    yield ResultRow(f"{name}: draw a step, median", Measurement(timing["median"] / 1000))
    yield ResultRow(f"{name}: draw a step, 95th percentile", Measurement(timing["usual"] / 1000))
    yield Target(max_seconds=0.016).create_row(f"{name}: draw a step, slowest", Measurement(timing["slowest"] / 1000))


def run_benchmarks(harness: Harness) -> Iterator[ResultRow]:
    page_path = harness.temporary_directory / "page.html"
    program_path = harness.write_file("puzzle.loop", TWENTY_LINE_PROGRAM)
    write_measurement = harness.measure_loopdsl("view", program_path, "-o", page_path)
    page_bytes = page_path.stat().st_size
    yield ResultRow(
        f"write a puzzle's page ({page_bytes // 1000} kB)",
        write_measurement,
        target_label=f"{MAX_PUZZLE_PAGE_BYTES // 1000} kB",
        is_target_met=page_bytes < MAX_PUZZLE_PAGE_BYTES,
    )
    if not (shutil.which("chromium") and shutil.which("npm")):
        return
    if not (VIEWER_DIRECTORY / "node_modules").exists():
        run_npm("ci")
    run_npm("run", "compile")
    for name, source in LONG_TRACE_PROGRAMS.items():
        yield from measure_long_trace(harness, name, source, page_path)
