#!/usr/bin/env python3
"""Run the full-screen quiz in a private tmux server, send it keys, and check the screen contents."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

FIRST_CHAPTER_PATHS = sorted((Path(__file__).resolve().parents[2] / "examples/course/01-stack").glob("*.loop"))
WAIT_TIMEOUT_SECONDS = 15
INTERRUPTED_EXIT_CODE = 130


@dataclass
class Terminal:
    """A tmux pane with a shell. `home_directory` is its working directory and its LOOPDSL_HOME."""

    binary: str
    home_directory: Path

    def run_tmux(self, *arguments: str) -> str:
        command = ["tmux", "-u", "-f", os.devnull, "-S", str(self.home_directory / "socket"), *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout

    def start_session(self) -> None:
        directory = str(self.home_directory)
        shell_command = f"env LOOPDSL_HOME={shlex.quote(directory)} sh"
        session_arguments = ("new-session", "-d", "-x", "80", "-y", "24", "-c", directory, shell_command)
        self.run_tmux(*session_arguments, ";", "set", "status", "off")

    def send_keys(self, *keys: str) -> None:
        self.run_tmux("send-keys", *keys)

    def send_line(self, text: str) -> None:
        self.send_keys("-l", text)
        self.send_keys("Enter")

    def resize_window(self, column_count: int, row_count: int) -> None:
        self.run_tmux("resize-window", "-x", str(column_count), "-y", str(row_count))

    def wait_for_text(self, *expected_texts: str, excluded_text: str | None = None) -> str:
        """Returns the screen contents once they include all of `expected_texts` and not `excluded_text`."""
        deadline = time.monotonic() + WAIT_TIMEOUT_SECONDS
        while True:
            screen = self.run_tmux("capture-pane", "-p")
            has_excluded_text = excluded_text is not None and excluded_text in screen
            if all(text in screen for text in expected_texts) and not has_excluded_text:
                return screen
            if time.monotonic() > deadline:
                raise SystemExit(f"expected {expected_texts} on this screen:\n{screen}")
            time.sleep(0.03)

    def start_quiz(self, arguments: str = "", command_prefix: str = "") -> None:
        """Starts the quiz. When it exits, the shell prints its exit code if the terminal settings are restored."""
        quiz_command = f"sh -c 'echo $$ > pid; exec \"$0\" quiz {arguments}' {shlex.quote(self.binary)}"
        shell_commands = (
            "clear",
            "settings=$(stty -g)",
            f"{command_prefix} {quiz_command}",
            "exit_code=$?",
            '[ "$settings" = "$(stty -g)" ] && echo "restored, code" $exit_code',
        )
        self.send_line("; ".join(shell_commands))

    def read_quiz_pid(self) -> int:
        return int((self.home_directory / "pid").read_text())

    def assert_clean_exit(self, expected_exit_code: int) -> None:
        """Asserts that the quiz exits, leaves the alternate screen and shows the cursor."""
        self.wait_for_text(f"restored, code {expected_exit_code}")
        assert self.run_tmux("display", "-p", "#{alternate_on} #{cursor_flag}").strip() == "0 1"


def solve_first_puzzle(terminal: Terminal) -> None:
    terminal.wait_for_text("The call stack 1/8: Top to bottom", "fn greet()", excluded_text="@expect")
    terminal.send_line("strat")
    terminal.wait_for_text('Is that a typo for "start"?')
    terminal.send_keys("C-u")
    for line_prefix in ("st", "e", "h"):
        terminal.send_line(line_prefix)
    terminal.wait_for_text("check my answer")
    terminal.send_keys("Enter")
    terminal.wait_for_text('line 2 is "hello", not "end"', "✓ start", "✗ end", "Why:")
    terminal.send_keys("?")
    terminal.wait_for_text("Hint 1/1:", "? solution", excluded_text="Lesson")
    terminal.send_keys("Tab")
    terminal.wait_for_text("function greet()")
    terminal.send_keys("Tab")
    if "▸ hello" not in terminal.wait_for_text("fn greet()"):
        terminal.send_keys("Down")
    terminal.send_keys("Enter", "Enter", "Enter")
    terminal.wait_for_text("Right.", "Lesson:")
    terminal.send_keys("Enter")


def check_resizing(terminal: Terminal) -> None:
    terminal.resize_window(20, 5)
    terminal.wait_for_text("The quiz needs")
    terminal.resize_window(120, 40)
    terminal.wait_for_text("─" * 70)
    terminal.resize_window(44, 14)
    terminal.wait_for_text("more: PgDn")
    terminal.resize_window(80, 24)
    terminal.wait_for_text("╯")


def solve_remaining_puzzles(terminal: Terminal) -> None:
    for puzzle_number, path in enumerate(FIRST_CHAPTER_PATHS[1:], start=2):
        terminal.wait_for_text(f"The call stack {puzzle_number}/8")
        if puzzle_number == 8:
            terminal.send_line("script, timeout, promise")
            terminal.wait_for_text(
                "every callback waited in one queue", "microtask queue: the promise on line 2", "Why:"
            )
            terminal.send_keys("Enter", "BSpace")
        expected_order = re.findall(r"@expect (.*)", path.read_text(encoding="utf-8"))[0]
        terminal.send_line(expected_order)
        terminal.wait_for_text("Right.")
        terminal.send_keys("Enter")
    terminal.wait_for_text('End of "The call stack": 8 of 8 solved', "▸ Timers")
    terminal.send_keys("Enter")
    terminal.wait_for_text("Timers 1/")


def check_first_chapter(terminal: Terminal) -> None:
    terminal.start_quiz()
    terminal.wait_for_text("In which language", "▸ JavaScript")
    terminal.send_keys("Down", "Enter")
    solve_first_puzzle(terminal)
    check_resizing(terminal)
    solve_remaining_puzzles(terminal)
    terminal.send_keys("C-c")
    terminal.assert_clean_exit(INTERRUPTED_EXIT_CODE)
    progress = json.loads((terminal.home_directory / "progress.json").read_text(encoding="utf-8"))
    puzzle_records = progress["puzzles"].values()
    assert sum(record["solved"] for record in puzzle_records) == 8, puzzle_records
    assert sum(record["unaided"] for record in puzzle_records) == 6, puzzle_records


def check_sigterm_during_practice(terminal: Terminal) -> None:
    terminal.start_quiz()
    terminal.wait_for_text("Timers 1/")
    terminal.send_keys("Escape")
    terminal.wait_for_text("Chapters")
    terminal.send_keys("p")
    terminal.wait_for_text("Practice: Timers")
    os.kill(terminal.read_quiz_pid(), signal.SIGTERM)
    terminal.assert_clean_exit(INTERRUPTED_EXIT_CODE)


def check_program_from_stdin(terminal: Terminal) -> None:
    terminal.start_quiz("-", command_prefix="echo 'timeout { log 1 }; immediate { log 2 }' |")
    terminal.wait_for_text("Your order")
    terminal.send_keys("Enter", "Enter", "Enter")
    terminal.wait_for_text("Right.", "1 other order is right too")
    terminal.send_keys("Enter")
    terminal.assert_clean_exit(0)


def check_typed_answer_with_optional_line(terminal: Terminal) -> None:
    program = "let t = timeout { log 1 }; immediate { log 2; log 3; clear(t) }"
    terminal.start_quiz("-", command_prefix=f"echo '{program}' |")
    terminal.wait_for_text("Your order", "some may not")
    terminal.send_line("2, 3")
    terminal.wait_for_text("Right.")
    terminal.send_keys("Enter")
    terminal.assert_clean_exit(0)


def is_process_running(pid: int) -> bool:
    """Returns False if the process `pid` does not exist or is a zombie."""
    process = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, encoding="utf-8", check=False)
    state = process.stdout.strip()
    return state != "" and not state.startswith("Z")


def check_terminal_hangup(terminal: Terminal) -> None:
    terminal.start_quiz()
    terminal.wait_for_text("Timers 1/")
    pid = terminal.read_quiz_pid()
    terminal.run_tmux("respawn-pane", "-k", "sh")
    deadline = time.monotonic() + WAIT_TIMEOUT_SECONDS
    while is_process_running(pid):
        if time.monotonic() > deadline:
            os.kill(pid, signal.SIGKILL)
            raise SystemExit(f"the quiz (pid {pid}) was still running {WAIT_TIMEOUT_SECONDS} s after a terminal hangup")
        time.sleep(0.1)


def main() -> None:
    with tempfile.TemporaryDirectory() as home_directory:
        terminal = Terminal(os.path.abspath(sys.argv[1]), Path(home_directory))
        terminal.start_session()
        try:
            check_first_chapter(terminal)
            check_sigterm_during_practice(terminal)
            check_program_from_stdin(terminal)
            check_typed_answer_with_optional_line(terminal)
            check_terminal_hangup(terminal)
        finally:
            terminal.run_tmux("kill-server")
    print("quiz: a whole chapter, resizing and interruption work")


if __name__ == "__main__":
    main()
