"""The interface for benchmark modules: temporary files, process measurement, targets and result rows."""

import math
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

# A command runs MIN_RUN_COUNT times, then repeats until it reaches MAX_RUN_COUNT or TIME_BUDGET_SECONDS.
MIN_RUN_COUNT = 3
MAX_RUN_COUNT = 60
TIME_BUDGET_SECONDS = 1.0
# Start-up time differs up to twofold between builds of Node, so the baseline is the fastest of these commands.
NODE_COMMANDS = ("node", "node24")
TYPESCRIPT_NODE_COMMANDS = ("node24",)


@dataclass(frozen=True)
class Measurement:
    """The wall time, peak resident memory and output of one command."""

    seconds: float
    peak_bytes: int | None = None
    stdout: str = ""
    stderr: str = ""


@dataclass(frozen=True)
class ResultRow:
    """One row of the result table. `is_target_met` is None if there is no target, or it was not measured."""

    name: str
    loopdsl: Measurement
    node: Measurement | None = None
    bun: Measurement | None = None
    target_label: str = ""
    is_target_met: bool | None = None


@dataclass(frozen=True)
class CriterionResult:
    """The result of one criterion of a `Target`. `is_met` is None if a measurement that it needs is missing."""

    label: str
    is_met: bool | None


@dataclass(frozen=True)
class Target:
    """Performance criteria for one row. A field that has its default value sets no criterion."""

    min_node_speedup: float = 0
    min_bun_speedup: float = 0
    max_node_memory_ratio: float = math.inf
    max_seconds: float = math.inf
    max_megabytes: float = math.inf

    def _evaluate_criteria(
        self, loopdsl: Measurement, node: Measurement | None, bun: Measurement | None
    ) -> list[CriterionResult]:
        results = []
        if self.min_node_speedup > 0:
            is_met = loopdsl.seconds * self.min_node_speedup <= node.seconds if node else None
            results.append(CriterionResult(f"{self.min_node_speedup:g}x Node", is_met))
        if self.min_bun_speedup > 0:
            is_met = loopdsl.seconds * self.min_bun_speedup <= bun.seconds if bun else None
            results.append(CriterionResult(f"{self.min_bun_speedup:g}x Bun", is_met))
        if self.max_node_memory_ratio < math.inf:
            is_met = None
            if loopdsl.peak_bytes and node and node.peak_bytes:
                is_met = loopdsl.peak_bytes <= self.max_node_memory_ratio * node.peak_bytes
            results.append(CriterionResult(f"{self.max_node_memory_ratio:g} of its memory", is_met))
        if self.max_seconds < math.inf:
            results.append(CriterionResult(f"{self.max_seconds * 1000:g} ms", loopdsl.seconds <= self.max_seconds))
        if self.max_megabytes < math.inf:
            is_met = loopdsl.peak_bytes <= self.max_megabytes * 1e6 if loopdsl.peak_bytes else None
            results.append(CriterionResult(f"{self.max_megabytes:g} MB", is_met))
        return results

    def create_row(
        self, name: str, loopdsl: Measurement, node: Measurement | None = None, bun: Measurement | None = None
    ) -> ResultRow:
        """Evaluates the measurements. If no criterion fails but one lacks a measurement, the result is None."""
        results = self._evaluate_criteria(loopdsl, node, bun)
        is_target_met = None
        if any(result.is_met is False for result in results):
            is_target_met = False
        elif results and all(result.is_met for result in results):
            is_target_met = True
        target_label = ", ".join(result.label for result in results)
        return ResultRow(name, loopdsl, node, bun, target_label, is_target_met)


NO_TARGET = Target()


def create_environment() -> dict[str, str]:
    """Returns this process's environment without the variables that configure Node or Bun."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("NODE_", "BUN_"))}


@dataclass
class Harness:
    """Measures the loopdsl executable `binary` and other runtimes, on files in `temporary_directory`."""

    binary: str
    temporary_directory: Path
    environment: dict[str, str] = field(default_factory=create_environment)

    def write_file(self, name: str, text: str) -> Path:
        """Writes `text` to the file `name` in the temporary directory, and returns its path."""
        path = self.temporary_directory / name
        path.write_text(text, encoding="utf-8")
        return path

    def write_translation(self, program_path: Path) -> Path:
        """Writes the JavaScript translation of the `.loop` file at `program_path`, and returns its path."""
        process = subprocess.run([self.binary, "js", program_path], capture_output=True, encoding="utf-8", check=True)
        extension = ".mjs" if "// @module" in process.stdout.splitlines() else ".cjs"
        return self.write_file(program_path.stem + extension, process.stdout)

    def _measure_single_run(self, command: Sequence[str | Path], expected_exit_code: int) -> Measurement:
        start_time = time.perf_counter()
        process = subprocess.run(
            command, env=self.environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        seconds = time.perf_counter() - start_time
        stdout = process.stdout.decode(errors="replace")
        stderr = process.stderr.decode(errors="replace")
        if process.returncode != expected_exit_code:
            raise SystemExit(f"{command}: expected exit code {expected_exit_code}, got {process.returncode}:\n{stderr}")
        return Measurement(seconds, None, stdout, stderr)

    def _measure_peak_bytes(self, command: Sequence[str | Path], expected_exit_code: int) -> int | None:
        # The peak of a direct child process would include Python's own memory, so GNU time starts the command.
        gnu_time_path = shutil.which("gtime") or shutil.which("time")
        if gnu_time_path is None:
            return None
        with tempfile.NamedTemporaryFile("r") as report_file:
            self._measure_single_run([gnu_time_path, "-f", "%M", "-o", report_file.name, *command], expected_exit_code)
            peak_kibibytes = int(report_file.read().split()[-1])
        return peak_kibibytes * 1024

    def measure_command(self, *command: str | Path, expected_exit_code: int = 0) -> Measurement:
        """Measures the median wall time of `command`, and its peak memory if GNU time is installed."""
        # The memory measurement is also the warm-up run.
        peak_bytes = self._measure_peak_bytes(command, expected_exit_code)
        first_run = self._measure_single_run(command, expected_exit_code)
        durations = [first_run.seconds]
        while len(durations) < MAX_RUN_COUNT:
            if len(durations) >= MIN_RUN_COUNT and sum(durations) >= TIME_BUDGET_SECONDS:
                break
            durations.append(self._measure_single_run(command, expected_exit_code).seconds)
        return Measurement(statistics.median(durations), peak_bytes, first_run.stdout, first_run.stderr)

    def measure_loopdsl(self, *arguments: str | Path, expected_exit_code: int = 0) -> Measurement:
        """Measures `binary` with the command-line `arguments`."""
        return self.measure_command(self.binary, *arguments, expected_exit_code=expected_exit_code)

    def _measure_fastest_runtime(self, command_names: Sequence[str], script_path: Path) -> Measurement | None:
        executable_paths = set()
        for command_name in command_names:
            executable_path = shutil.which(command_name)
            if executable_path is not None:
                executable_paths.add(os.path.realpath(executable_path))
        measurements = [self.measure_command(path, script_path) for path in executable_paths]
        return min(measurements, key=lambda measurement: measurement.seconds, default=None)

    def measure_node(self, script_path: Path) -> Measurement | None:
        """Measures the fastest installed Node on `script_path`. Returns None if Node is not installed."""
        command_names = TYPESCRIPT_NODE_COMMANDS if script_path.suffix == ".ts" else NODE_COMMANDS
        return self._measure_fastest_runtime(command_names, script_path)

    def measure_bun(self, script_path: Path) -> Measurement | None:
        """Measures Bun on `script_path`. Returns None if Bun is not installed."""
        return self._measure_fastest_runtime(["bun"], script_path)

    def compare_runtimes(self, name: str, program_path: Path, target: Target = NO_TARGET) -> ResultRow:
        """Measures `loopdsl run`, Node and Bun. Exits unless loopdsl and Node print the same lines, in any order."""
        script_path = self.write_translation(program_path) if program_path.suffix == ".loop" else program_path
        loopdsl = self.measure_loopdsl("run", program_path)
        node = self.measure_node(script_path)
        if node and sorted(loopdsl.stdout.splitlines()) != sorted(node.stdout.splitlines()):
            raise SystemExit(f"{name}: the stdout lines of Node differ from those of loopdsl")
        return target.create_row(name, loopdsl, node, self.measure_bun(script_path))
