"""Starts child processes and captures their output."""

import shutil
import subprocess
from pathlib import Path

DEFAULT_TIMEOUT_SECONDS = 20


def run_and_capture(
    command: list[str],
    working_directory: Path | None = None,
    environment: dict[str, str] | None = None,
    timeout_seconds: int = DEFAULT_TIMEOUT_SECONDS,
) -> subprocess.CompletedProcess[str]:
    """Runs `command` with an empty stdin. Raises `subprocess.TimeoutExpired` after `timeout_seconds`."""
    return subprocess.run(
        command,
        cwd=working_directory,
        env=environment,
        timeout=timeout_seconds,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def find_node(command_name: str) -> str:
    """Returns the full path of `command_name`, because Node is started with no PATH."""
    node_path = shutil.which(command_name)
    if node_path is None:
        raise SystemExit(f"{command_name} is not on PATH")
    return node_path
