"""A puzzle, from process start to exit."""

from collections.abc import Iterator

from harness import Harness, ResultRow, Target

TWENTY_LINE_PROGRAM = """
log "start"
timeout 0 { log "timeout 1"; tick { log "tick in timeout" } }
timeout 1 { log "timeout 2"; promise { log "promise in timeout" } }
immediate { log "immediate"; immediate { log "next immediate" } }
async fn work(name) {
  log name, "begins"
  await null
  log name, "resumes"
  return name
}
work("a") then { name => log name, "is done" }
new promise { resolve => log "executor"; resolve(1) } then { n => log "then", n }
tick { log "tick"; microtask { log "microtask" } }
readFile {
  timeout 0 { log "timeout after I/O" }
  immediate { log "immediate after I/O" }
}
all([work("b"), resolved(2)]) then { both => log both }
on exit { log "exit" }
log "end"
"""


def run_benchmarks(harness: Harness) -> Iterator[ResultRow]:
    program_path = harness.write_file("puzzle.loop", TWENTY_LINE_PROGRAM)
    yield harness.compare_runtimes("20 lines", program_path, Target(min_node_speedup=10, min_bun_speedup=2))
