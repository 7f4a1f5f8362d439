#!/usr/bin/env python3
"""Print random values with `console.log`, on Node 24 and on loopdsl, and compare the text."""

import argparse
import difflib
import json
import random
import subprocess
import sys

PRELUDE = "Error.stackTraceLimit = 0; class Point {} class Failure extends Error {} class List extends Array {}\n"
LEAF_EXPRESSIONS = [
    "undefined",
    "null",
    "true",
    "-0",
    "NaN",
    "1e21",
    "0.1 + 0.2",
    "10n",
    "Symbol('s')",
    "Point",
    "Failure",
    "() => {}",
    "async function run() {}",
    "function* items() {}",
    "new Date(0)",
    "/a+/g",
    "new Number(-0)",
    "new String('s')",
    "new WeakMap()",
    "new Promise(() => {})",
    "Buffer.from('ab')",
    "Buffer.alloc(51)",
    "new Uint8Array(9)",
    "new Error('boom')",
    "new Failure('a\\nb')",
    "Array(3)",
]
STRING_FRAGMENTS = (
    "a",
    "b",
    "timeout",
    "it's",
    '"q"',
    "two words",
    "line\n",
    "é",
    "日本",
    "😀",
    "\t",
    "$",
    "1",
    "\\",
    "`",
)
FORMAT_STRINGS = ("%s", "%d", "%i", "%f", "%O", "%c", "%%", "%s %s", "a%")
ASSIGNMENT_TARGETS = ("new Point()", "List.of(1)", "Object.create(null)", "() => {}")
MAX_VALUE_DEPTH = 4
MAX_PRINTED_DIFF_LINES = 60


def generate_string(rng: random.Random) -> str:
    fragment_count = rng.choice((1, 1, 1, 2, 5, 30))
    return json.dumps("".join(rng.choices(STRING_FRAGMENTS, k=fragment_count)))


def generate_children(rng: random.Random, max_depth: int) -> list[str]:
    child_count = rng.choice((0, 1, 1, 2, 3, 7))
    return [generate_value(rng, max_depth - 1) for _ in range(child_count)]


def generate_object(rng: random.Random, max_depth: int) -> str:
    properties = []
    for value in generate_children(rng, max_depth):
        key = rng.choice((generate_string(rng), "[Symbol()]", "key"))
        properties.append(f"{key}: {value}")
    return "{" + ", ".join(properties) + "}"


def generate_long_array(rng: random.Random) -> str:
    """Returns an array of numbers or of strings that is long enough for Node to group it into columns."""
    upper_bound = 10 ** rng.randint(1, 9)
    is_numeric = rng.choice((True, False))
    elements = []
    for _ in range(rng.choice((7, 12, 26, 100, 101, 130))):
        element = rng.randrange(upper_bound) if is_numeric else rng.choice(STRING_FRAGMENTS)
        elements.append(json.dumps(element))
    return "[" + ", ".join(elements) + "]"


def generate_value(rng: random.Random, max_depth: int) -> str:
    """Returns a JavaScript expression whose containers nest at most `max_depth` levels."""
    productions = [
        lambda: rng.choice(LEAF_EXPRESSIONS),
        lambda: generate_string(rng),
        lambda: str(rng.randrange(1000)),
    ]
    if max_depth > 0:
        productions += [
            lambda: generate_object(rng, max_depth),
            lambda: generate_object(rng, max_depth),
            lambda: generate_long_array(rng),
            lambda: f"[{', '.join(generate_children(rng, max_depth))}]",
            lambda: f"[, {', , '.join(generate_children(rng, max_depth))}]",
            lambda: f"new Set([{', '.join(generate_children(rng, max_depth))}])",
            lambda: f"new Map(Object.entries({generate_object(rng, max_depth)}))",
            lambda: f"Promise.resolve({generate_value(rng, max_depth - 1)})",
            lambda: f"new Error('outer', {{ cause: {generate_value(rng, max_depth - 1)} }})",
            lambda: f"Object.assign({rng.choice(ASSIGNMENT_TARGETS)}, {generate_object(rng, max_depth)})",
            lambda: f"((o) => (o.self = [o], o))({generate_object(rng, max_depth)})",
        ]
    production = rng.choice(productions)
    return production()


def generate_script(seed: int, value_count: int) -> str:
    """Returns a script that logs `value_count` values, every fourth one through a format string."""
    rng = random.Random(seed)
    script = PRELUDE
    for index in range(value_count):
        log_arguments = []
        if index % 4 == 0:
            log_arguments.append(json.dumps(rng.choice(FORMAT_STRINGS)))
        log_arguments.append(generate_value(rng, MAX_VALUE_DEPTH))
        script += f"try {{ console.log({', '.join(log_arguments)}) }} catch (error) {{ console.log(error.name) }}\n"
    return script


def capture_output_lines(command: list[str], stdin: str) -> list[str]:
    process = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return process.stdout.split("\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the loopdsl executable")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the script")
    parser.add_argument("--count", type=int, default=400, help="the number of values")
    arguments = parser.parse_args()
    script = generate_script(arguments.seed, arguments.count)
    expected_lines = capture_output_lines(["node24", "-"], script)
    actual_lines = capture_output_lines([arguments.binary, "run", "--virtual", "--lang", "js", "-"], script)
    summary = f"{arguments.count} values took {len(expected_lines)} lines"
    if actual_lines != expected_lines:
        diff_lines = list(difflib.unified_diff(expected_lines, actual_lines, "Node", "loopdsl", lineterm=""))
        print("\n".join(diff_lines[:MAX_PRINTED_DIFF_LINES]))
        print(f"{summary}, which differ")
        sys.exit(1)
    print(f"{summary}, which are the same")


if __name__ == "__main__":
    main()
