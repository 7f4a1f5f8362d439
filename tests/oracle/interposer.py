"""Runs a real Node.js with interposer.c preloaded, which controls its clock and thread pool. Linux only."""

import hashlib
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from processes import run_and_capture

INTERPOSER_SOURCE_PATH = Path(__file__).resolve().with_name("interposer.c")
BASELINE_FIRST_PRINT_MS = 3
MAX_FIRST_PRINT_MS = 15
DURATION_PATTERN = re.compile(r"\d[\d.]* ?m?s(?![^\W_])")


class Order(NamedTuple):
    """The observable result of one run."""

    stdout: str
    exit_code: int


class Slip(NamedTuple):
    """Advances the clock by `duration_ms` at the event loop's clock read number `clock_read_index`."""

    clock_read_index: int
    duration_ms: int


@dataclass(frozen=True)
class Schedule:
    """The inputs of interposer.c, which documents them. The default is the baseline: no slip and no I/O delay."""

    slips: tuple[Slip, ...] = ()
    seed: int = 0
    io_delay_ms: int = 0
    first_print_ms: int = BASELINE_FIRST_PRINT_MS
    encoded_polls: str = ""

    @staticmethod
    def from_prediction(predicted_schedule: dict[str, Any]) -> "Schedule":
        """Encodes the `schedule` field of an order from `predict --schedules` for LOOPDSL_SCHEDULE."""
        numbers: list[int] = []
        for poll in predicted_schedule["polls"]:
            numbers.append(int(poll["slept"]))
            numbers.append(len(poll["finished"]))
            numbers.extend(poll["finished"])
            numbers.append(len(poll["slips"]))
            for slip in poll["slips"]:
                numbers.extend((slip["reading"], slip["ms"]))
            numbers.append(poll.get("skew_after", -1))
        return Schedule(first_print_ms=predicted_schedule["first_print_ms"], encoded_polls=" ".join(map(str, numbers)))

    def to_environment(self) -> dict[str, str]:
        return {
            "LOOPDSL_SLIPS": ",".join(f"{slip.clock_read_index}:{slip.duration_ms}" for slip in self.slips),
            "LOOPDSL_SEED": str(self.seed),
            "LOOPDSL_IO_DELAY_MS": str(self.io_delay_ms),
            "LOOPDSL_FIRST_PRINT_MS": str(self.first_print_ms),
            "LOOPDSL_SCHEDULE": self.encoded_polls,
        }


@dataclass(frozen=True)
class RunResult:
    """The result of one run of Node under `schedule`."""

    order: Order
    slip_ms: int
    schedule: Schedule
    # The number of times that the event loop read its clock.
    clock_read_count: int


@cache
def build_interposer() -> Path:
    """Compiles interposer.c, unless a build of the same source exists, and returns the shared library's path."""
    source_digest = hashlib.sha256(INTERPOSER_SOURCE_PATH.read_bytes()).hexdigest()[:12]
    library_path = Path(tempfile.gettempdir(), f"loopdsl-interposer-{source_digest}.so")
    if not library_path.exists():
        # The rename is atomic, so a concurrent process never loads a partial file.
        temporary_path = library_path.with_suffix(f".{os.getpid()}")
        flags = ["-O2", "-U_FORTIFY_SOURCE", "-shared", "-fPIC"]
        subprocess.run(["cc", *flags, "-o", temporary_path, INTERPOSER_SOURCE_PATH, "-ldl", "-lpthread"], check=True)
        temporary_path.rename(library_path)
    return library_path


def run_node(node_path: str, script_path: Path, schedule: Schedule, normalize_output: bool = False) -> RunResult:
    """Runs `script_path` under `schedule`. `normalize_output` removes stack frames and masks durations."""
    with tempfile.NamedTemporaryFile("r") as report_file:
        environment = schedule.to_environment() | {
            "LD_PRELOAD": str(build_interposer()),
            "LOOPDSL_REPORT": report_file.name,
            "UV_USE_IO_URING": "0",
            "UV_THREADPOOL_SIZE": "4",
            "NODE_OPTIONS": "--stack-trace-limit=0" if normalize_output else "",
        }
        process = run_and_capture([node_path, script_path.name], script_path.parent, environment)
        # The report is empty if a signal terminated Node.
        report_fields = report_file.read().split() or ["0", "0"]
    clock_read_count, slip_ms = map(int, report_fields)
    stdout = DURATION_PATTERN.sub("#ms", process.stdout) if normalize_output else process.stdout
    return RunResult(Order(stdout, process.returncode), slip_ms, schedule, clock_read_count)
