"""A million callbacks."""

from collections.abc import Iterator

from harness import Harness, ResultRow, Target

COUNTER_PRELUDE = "let n = 0\non exit { log n }\n"
# `N` is a placeholder for the callback count.
PROGRAM_TEMPLATES = {
    "ticks, each from the last": "fn next() { n += 1; if n < N { tick { next() } } }\nnext()",
    "ticks at once": "for i in 0..N { tick { n += i } }",
    "promise links in one chain": "let p = resolved(0)\nfor i in 0..N { p = p then { v => return v + 1 } }\n"
    "p then { v => n = v }",
    "promise links, each from the last": "fn next() { n += 1; if n < N { promise { next() } } }\nnext()",
    "awaits of a value": "async { for i in 0..N { n += await i } }",
    "awaits of a call": "async fn one() { return 1 }\nasync { for i in 0..N { n += await one() } }",
    "immediates, each from the last": "fn next() { n += 1; if n < N { immediate { next() } } }\nnext()",
    "immediates at once": "for i in 0..N { immediate { n += i } }",
    "timers of one delay": "for i in 0..N { timeout 0 { n += i } }",
    "timers of 50 delays": "for i in 0..N { timeout i % 50 { n += i } }",
}


def generate_program(template_name: str, callback_count: int) -> str:
    return COUNTER_PRELUDE + PROGRAM_TEMPLATES[template_name].replace("N", str(callback_count))


def run_benchmarks(harness: Harness) -> Iterator[ResultRow]:
    target = Target(min_node_speedup=2, max_node_memory_ratio=0.5)
    for name in PROGRAM_TEMPLATES:
        program_path = harness.write_file("million.loop", generate_program(name, 1_000_000))
        yield harness.compare_runtimes(name, program_path, target)
