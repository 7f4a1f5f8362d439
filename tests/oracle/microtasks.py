#!/usr/bin/env python3
"""Run generated async JavaScript on real Node and on loopdsl, and compare the order of the microtasks."""

import argparse
import sys
import tempfile
from pathlib import Path

from generator.promises import PromiseProgramGenerator
from processes import find_node, run_and_capture

PRELUDE = "const log = console.log; process.on('unhandledRejection', () => {});\n"
SEPARATOR = "--- end of program\n"
# loopdsl refuses these constructs, in which QuickJS takes a microtask more than V8.
KNOWN_REFUSALS = ("leaving an async `yield*` early", "beside another resource")
# The runtimes and seeds that are known to differ: `return()` with a rejecting value, at an async generator's `yield*`.
KNOWN_MISMATCHES = {("node20", 21), ("node22", 21)}
MAX_PRINTED_MISMATCHES = 3


def run_on_node(runtime: str, programs: list[str], directory: Path) -> list[str]:
    """Returns the output of each program. One process runs them all, each in an immediate of its own."""
    script = PRELUDE
    for program in programs:
        script += f"setImmediate(() => {{\n{program}\n}});\nsetImmediate(() => log({SEPARATOR.strip()!r}));\n"
    script_path = directory / "all.cjs"
    script_path.write_text(script)
    process = run_and_capture([find_node(runtime), str(script_path)])
    outputs = process.stdout.split(SEPARATOR)[:-1]
    if len(outputs) != len(programs):
        raise SystemExit(f"{runtime} ran {len(outputs)} of {len(programs)} programs:\n{process.stderr}")
    return outputs


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the loopdsl executable")
    parser.add_argument("--runtime", default="node24")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first program")
    parser.add_argument("--count", type=int, default=2000, help="the number of programs")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    programs = [PromiseProgramGenerator(seed, arguments.runtime).generate_program() for seed in seeds]
    mismatches = []
    refusal_count = 0
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        script_path = directory / "program.cjs"
        command = [arguments.binary, "run", "--virtual", "--runtime", arguments.runtime, str(script_path)]
        expected_outputs = run_on_node(arguments.runtime, programs, directory)
        for seed, program, expected in zip(seeds, programs, expected_outputs, strict=True):
            script_path.write_text(PRELUDE + program)
            process = run_and_capture(command)
            if any(refusal in process.stderr for refusal in KNOWN_REFUSALS) and expected.startswith(process.stdout):
                refusal_count += 1
            elif (arguments.runtime, seed) in KNOWN_MISMATCHES:
                print(f"seed {seed} is a known mismatch")
            elif process.stdout != expected or process.returncode != 0:
                report = f"{program}\nNode:    {expected.split()}\nloopdsl: {process.stdout.split()}\n{process.stderr}"
                mismatches.append(f"seed {seed}:\n{report}")

    print(*sorted(mismatches, key=len)[:MAX_PRINTED_MISMATCHES], sep="\n")
    print(f"{arguments.runtime}: {len(programs)} programs, {len(mismatches)} differ, {refusal_count} refused")
    sys.exit(1 if mismatches else 0)


if __name__ == "__main__":
    main()
