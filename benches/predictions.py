"""Predicting all orders, against Node printing one."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from harness import Harness, ResultRow, Target
from puzzles import TWENTY_LINE_PROGRAM


@dataclass(frozen=True)
class PredictionCase:
    source: str
    target: Target


TIMERS_AND_READS_PROGRAM = """
log "start"
timeout 0 { log "a"; tick { log "tick" } }
timeout 0 { log "b" }
timeout 10 { log "c"; promise { log "promise" } }
timeout 15 { log "d" }
immediate { log "immediate" }
readFile { log "read 1"; timeout 0 { log "e" }; immediate { log "after read 1" } }
readFile { log "read 2"; timeout 5 { log "f" } }
"""
READS_AND_IMMEDIATES_PROGRAM = """
for i in 0..4 { readFile { log "read", i } }
fn next(n) { if n < 10 { immediate { log "immediate", n; next(n + 1) } } }
next(0)
"""
TERMINATING_CASES = {
    "20 lines": PredictionCase(TWENTY_LINE_PROGRAM, Target(min_node_speedup=10)),
    "6 timers and 2 reads": PredictionCase(TIMERS_AND_READS_PROGRAM, Target(min_node_speedup=10)),
    "10 racing timers": PredictionCase("for i in 0..10 { timeout 10 - i { log i } }", Target(max_seconds=0.2)),
    "4 reads against 10 immediates": PredictionCase(READS_AND_IMMEDIATES_PROGRAM, Target(max_seconds=1)),
    "1,000 equal timers": PredictionCase("for i in 0..1000 { timeout 0 { log i } }", Target(max_seconds=0.05)),
}
NON_TERMINATING_PROGRAMS = {
    "an interval": "interval 10 { log 1 }",
    "`while true`": "while true { }",
    "ticks that starve the loop": "fn again() { tick { again() } }\nagain()\ntimeout 0 { log 1 }",
    "ticks that multiply": "fn again() { tick { again() }; tick { again() } }\nagain()",
    "a list that grows": "let list = []\nwhile true { list = [list, 1] }",
}


def run_benchmarks(harness: Harness) -> Iterator[ResultRow]:
    for name, case in TERMINATING_CASES.items():
        program_path = harness.write_file("terminating.loop", case.source)
        prediction = json.loads(harness.measure_loopdsl("predict", program_path, "--json").stdout)
        measurement = harness.measure_loopdsl("predict", program_path)
        if not prediction["complete"]:
            yield ResultRow(f"{name}: cut short", measurement, target_label="complete", is_target_met=False)
            continue
        node_measurement = harness.measure_node(harness.write_translation(program_path))
        order_count = len(prediction["orders"])
        yield case.target.create_row(f"{name}: {order_count:,} found", measurement, node_measurement)
    for name, source in NON_TERMINATING_PROGRAMS.items():
        measurement = harness.measure_loopdsl("predict", harness.write_file("non-terminating.loop", source))
        yield Target(max_seconds=2, max_megabytes=500).create_row(f"endless: {name}", measurement)
