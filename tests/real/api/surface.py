#!/usr/bin/env python3
"""Check that each API object has the same property names on loopdsl as on each real Node.

With --record, rewrite src/runtime/api_names.tsv from every Node and from Chromium instead.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from chromium import launch_chromium
from program import RUNTIMES

SCRIPT_PATH = Path(__file__).resolve().with_name("list-names.js")
TABLE_PATH = Path(__file__).resolve().parents[3] / "src" / "runtime" / "api_names.tsv"
TABLE_HEADER = """# The property names that each real runtime reports. `tests/real/api/surface.py --record` generates this file.
# Columns: the object, the runtimes, and the names. A name that `Object.keys` lists has the prefix `+`.
"""

# QuickJS cannot delete a well-known symbol, and it defines `stack` on the prototype instead of on each error.
ALLOWED_EXTRA_NAMES = {"Symbol": {"asyncDispose", "dispose", "matchAll"}, "Error.prototype": {"stack"}}

NamesByObject = dict[str, list[str]]


def run_script(command: list[str]) -> NamesByObject:
    process = subprocess.run([*command, SCRIPT_PATH], stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return dict(json.loads(line) for line in process.stdout.splitlines())


def record_table() -> None:
    names_by_runtime = {runtime: run_script([runtime]) for runtime in RUNTIMES}
    with launch_chromium() as run_in_chromium:
        lines = run_in_chromium(SCRIPT_PATH.read_text(encoding="utf-8"), False)
    names_by_runtime["browser"] = dict(json.loads(line) for line in lines)

    runtimes_by_property: dict[tuple[str, str], list[str]] = defaultdict(list)
    for runtime, names_by_object in names_by_runtime.items():
        for object_name, names in names_by_object.items():
            for name in names:
                runtimes_by_property[object_name, name].append(runtime)
    names_by_row: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (object_name, name), runtimes in runtimes_by_property.items():
        names_by_row[object_name, ",".join(runtimes)].append(name)
    rows = [f"{name}\t{runtimes}\t{' '.join(sorted(names))}\n" for (name, runtimes), names in names_by_row.items()]
    TABLE_PATH.write_text(TABLE_HEADER + "".join(sorted(rows)), encoding="utf-8")


def count_differences(binary: str, runtime: str) -> int:
    """Prints and counts the names that only one of loopdsl and the real `runtime` has."""
    expected_objects = run_script([runtime])
    actual_objects = run_script([binary, "run", "--virtual", "--runtime", runtime])
    difference_count = 0
    compared_count = 0
    for object_name in sorted(expected_objects.keys() | actual_objects.keys()):
        expected_names = {name.lstrip("+") for name in expected_objects.get(object_name, [])}
        actual_names = {name.lstrip("+") for name in actual_objects.get(object_name, [])}
        compared_count += len(expected_names)
        extra_names = actual_names - expected_names - ALLOWED_EXTRA_NAMES.get(object_name, set())
        for owner, names in (("Node", expected_names - actual_names), ("loopdsl", extra_names)):
            difference_count += len(names)
            if names:
                print(f"{runtime}: on {object_name}, only {owner} has {', '.join(sorted(names))}")
    print(f"{runtime}: {compared_count} names of {len(expected_objects)} objects, {difference_count} differences")
    return difference_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    mode_group = parser.add_mutually_exclusive_group(required=True)
    mode_group.add_argument("binary", nargs="?", help="the loopdsl executable")
    mode_group.add_argument("--record", action="store_true", help="rewrite the table")
    arguments = parser.parse_args()
    if arguments.record:
        record_table()
    elif sum(count_differences(arguments.binary, runtime) for runtime in RUNTIMES) > 0:
        sys.exit(1)


if __name__ == "__main__":
    main()
