"""The language server's latency, from request to response (95th percentile)."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from harness import NO_TARGET, Harness, Measurement, ResultRow, Target
from lsp_client import DOCUMENT_PARAMS, FULL_RANGE_PARAMS, JsonObject, start_server

MEMORY_TEST_EDIT_COUNT = 10_000
MAX_MEMORY_GROWTH = 1.1
FIRST_HINT_LABEL = b'"#1"'


@dataclass(frozen=True)
class Document:
    language_id: str
    text: str


TEN_LINE_TEMPLATE = """async fn job{index}(name) {{
  log "start", name
  await resolved({index})
  log `end ${{name}}`
}}
tick {{ log "tick {index}" }}
promise {{ log "promise {index}" }} then {{ job{index}("then") }}
immediate {{
  microtask {{ log "microtask {index}" }}
}}
"""
# Races with the template's immediates, so that every edit needs a search.
RACING_TIMEOUT_SOURCE = 'timeout 0 { log "timeout" }\n'
JAVASCRIPT_SOURCE = """// @runtime node24
setTimeout(() => console.log("timeout"), 0);
setImmediate(() => console.log("immediate"));
Promise.resolve().then(() => console.log("promise")).then(() => console.log("then"));
process.nextTick(() => console.log("tick"));
(async () => { await null; console.log("await"); })();
"""
PATHOLOGICAL_DOCUMENTS = {
    "an endless loop": Document("loop", "while true { }\n"),
    "an explosive race": Document("loop", "for i in 0..40 { readFile { log i } }\n"),
    "a catastrophic regular expression": Document("javascript", '// @slack 5\n/(a+)+b/.test("a".repeat(99))\n'),
}
DEFAULT_REQUEST_PARAMS = DOCUMENT_PARAMS | {"position": {"line": 1, "character": 10}}
PARAMS_BY_METHOD: dict[str, JsonObject] = {
    "hover": {"position": {"line": 6, "character": 1}},
    "completion": {},
    "definition": {},
    "references": {"context": {"includeDeclaration": True}},
    "rename": {"newName": "renamed"},
    "documentSymbol": {},
    "foldingRange": {},
    "codeAction": FULL_RANGE_PARAMS | {"context": {"diagnostics": []}},
    "formatting": {"options": {"tabSize": 2, "insertSpaces": True}},
}


def generate_program(line_count: int) -> str:
    """Returns a `.loop` program of about `line_count` lines that has more than one order."""
    sections = [TEN_LINE_TEMPLATE.format(index=index) for index in range(line_count // 10)]
    return RACING_TIMEOUT_SOURCE + "".join(sections)


def measure_latency(
    send_request: Callable[[], bytes], sample_count: int, expected_substring: bytes = b"", quantile: float = 0.95
) -> Measurement:
    """Returns the `quantile` of the latencies. A response without `expected_substring` has infinite latency."""
    latencies = []
    for _ in range(sample_count):
        start_time = time.perf_counter()
        response = send_request()
        if expected_substring in response:
            latencies.append(time.perf_counter() - start_time)
        else:
            latencies.append(math.inf)
    latencies.sort()
    return Measurement(latencies[round(quantile * (sample_count - 1))])


def measure_requests(harness: Harness, line_count: int, sample_count: int, max_seconds: float) -> Iterator[ResultRow]:
    """Measures each request on a program of `line_count` lines. `max_seconds` is the target for inlay hints."""
    with start_server(harness.binary, "loop", generate_program(line_count)) as client:
        hint_latency = measure_latency(client.edit_and_request_hints, sample_count, FIRST_HINT_LABEL)
        measurement = Measurement(hint_latency.seconds, client.read_resident_bytes())
        yield Target(max_seconds=max_seconds).create_row(f"edit to hints, {line_count} lines", measurement)
        for method, params in PARAMS_BY_METHOD.items():
            send_request = partial(client.send_request, f"textDocument/{method}", DEFAULT_REQUEST_PARAMS | params)
            latency = measure_latency(send_request, sample_count // 2)
            yield NO_TARGET.create_row(f"{method}, {line_count} lines", latency)


def measure_memory_growth(harness: Harness) -> Iterator[ResultRow]:
    """Compares resident memory before and after many edits. Yields no row if it cannot be read."""
    with start_server(harness.binary, "loop", generate_program(30)) as client:
        warm_up_edit_count = MEMORY_TEST_EDIT_COUNT // 10
        measure_latency(client.edit_and_request_hints, warm_up_edit_count)
        initial_bytes = client.read_resident_bytes()
        latency = measure_latency(client.edit_and_request_hints, MEMORY_TEST_EDIT_COUNT)
        final_bytes = client.read_resident_bytes()
        if initial_bytes and final_bytes:
            yield ResultRow(
                f"{MEMORY_TEST_EDIT_COUNT} edits: {final_bytes / initial_bytes:.2f}x the memory",
                Measurement(latency.seconds, final_bytes),
                target_label=f"{MAX_MEMORY_GROWTH}x",
                is_target_met=final_bytes <= initial_bytes * MAX_MEMORY_GROWTH,
            )


def run_benchmarks(harness: Harness) -> Iterator[ResultRow]:
    yield from measure_requests(harness, line_count=100, sample_count=200, max_seconds=0.010)
    yield from measure_requests(harness, line_count=5_000, sample_count=40, max_seconds=0.100)
    with start_server(harness.binary, "javascript", JAVASCRIPT_SOURCE) as client:
        latency = measure_latency(client.edit_and_request_hints, 100, FIRST_HINT_LABEL)
        yield Target(max_seconds=0.025).create_row("edit to hints, JavaScript", latency)
    for name, document in PATHOLOGICAL_DOCUMENTS.items():
        with start_server(harness.binary, document.language_id, document.text) as client:
            max_latency = measure_latency(client.edit_and_request_hints, 8, b"cut short", quantile=1)
            yield Target(max_seconds=0.2).create_row(f"slowest edit to hints, {name}", max_latency)
    yield from measure_memory_growth(harness)
