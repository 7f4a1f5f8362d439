"""The web playground in Chromium: its size, its first answer, and the response to an edit."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import Harness, Measurement, ResultRow, Target

PLAYGROUND_DIRECTORY = Path(__file__).resolve().parents[1] / "editors" / "playground"
MAX_GZIPPED_BYTES = 2_000_000


def run_benchmarks(harness: Harness) -> Iterator[ResultRow]:
    if not all(shutil.which(command) for command in ("chromium", "npm", "clang")):
        return
    subprocess.run(["npm", "--silent", "run", "build"], cwd=PLAYGROUND_DIRECTORY, check=True, stdout=subprocess.DEVNULL)
    timing = json.loads(subprocess.check_output(["node", "out/scripts/timing.js"], cwd=PLAYGROUND_DIRECTORY))

    def get_measurement(name: str) -> Measurement:
        return Measurement(timing[name] / 1000)

    gzipped_bytes = timing["gzippedBytes"]
    load_measurement = get_measurement("coldLoadMedian")
    yield ResultRow(
        f"load the site ({gzipped_bytes / 1e6:.2f} MB gzipped)",
        load_measurement,
        target_label=f"{MAX_GZIPPED_BYTES / 1e6:g} MB, 1500 ms",
        is_target_met=gzipped_bytes <= MAX_GZIPPED_BYTES and load_measurement.seconds <= 1.5,
    )
    yield ResultRow("an edit to its orders, median", get_measurement("editMedian"))
    response_target = Target(max_seconds=0.05)
    yield response_target.create_row("an edit to its orders, 95th percentile", get_measurement("editP95"))
    yield response_target.create_row(
        "a key to its frame during a search, 95th percentile", get_measurement("typingP95")
    )
