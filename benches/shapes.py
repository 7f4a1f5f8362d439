"""Other workloads, with no target."""

from collections.abc import Iterator
from dataclasses import dataclass

from harness import Harness, ResultRow


@dataclass(frozen=True)
class ProgramTemplate:
    """A program whose run time is proportional to the placeholder `N` in `source`."""

    default_size: int
    source: str


PROGRAM_TEMPLATES = {
    "wide: async functions asleep at once": ProgramTemplate(
        200_000,
        """
        let n = 0
        async fn worker(i) { await sleep(1); await null; n += i }
        for i in 0..N { worker(i) }
        on exit { log n }""",
    ),
    "wide: combinators": ProgramTemplate(
        100_000,
        """
        let n = 0
        for i in 0..N { all([resolved(i), race([i, 2]), allSettled([rejected(1)])]) then { v => n += v[1] } }
        on exit { log n }""",
    ),
    "deep: promises that wait for promises": ProgramTemplate(
        300_000,
        """
        async fn down(n) { await null; if n == 0 { return 0 }; return 1 + await down(n - 1) }
        down(N) then { depth => log depth }""",
    ),
    "deep: recursion": ProgramTemplate(
        500,
        """
        fn down(n) { if n == 0 { return 0 }; return 1 + down(n - 1) }
        let total = 0
        for i in 0..N { total += down(5000) }
        log total""",
    ),
    "strings: building and reading one": ProgramTemplate(
        500_000,
        """
        let text = ""
        for i in 0..N { text += `item ${i}, ` }
        let commas = 0
        for i in 0..text.length { if text[i] == "," { commas += 1 } }
        log text.length, commas""",
    ),
    "strings: printing": ProgramTemplate(
        100_000,
        """
        for i in 0..N { log "line", i, [i, `#${i}`] }""",
    ),
    "closures: counters": ProgramTemplate(
        1_000_000,
        """
        fn counter(step) { let n = 0; return fn () { n += step; return n } }
        let total = 0
        for i in 0..N { let next = counter(i % 7); next(); total += next() }
        log total""",
    ),
    "lists: a linked list": ProgramTemplate(
        1_000_000,
        """
        let list = null
        for i in 0..N { list = [i, list] }
        let total = 0
        while list { total += list[0]; list = list[1] }
        log total""",
    ),
    "exceptions": ProgramTemplate(
        200_000,
        """
        let n = 0
        fn fail(i) { throw error("no") }
        for i in 0..N { try { fail(i) } catch { e => n += e.message.length } finally { n += 1 } }
        log n""",
    ),
    "arithmetic": ProgramTemplate(
        10_000_000,
        """
        let x = 1
        for i in 0..N { x = (x * 31 + i) % 1000003 }
        log x""",
    ),
}


def generate_program(template_name: str, scale_factor: float) -> str:
    template = PROGRAM_TEMPLATES[template_name]
    size = round(template.default_size * scale_factor)
    return template.source.replace("N", str(size))


def generate_long_program(line_count: int) -> str:
    lines = [f"tick {{ if n >= 0 {{ n += {index} }} }}\n" for index in range(line_count)]
    return "let n = 0\non exit { log n }\n" + "".join(lines)


def run_benchmarks(harness: Harness) -> Iterator[ResultRow]:
    for name in PROGRAM_TEMPLATES:
        yield harness.compare_runtimes(name, harness.write_file("workload.loop", generate_program(name, 1)))
    long_program_path = harness.write_file("long.loop", generate_long_program(20_000))
    yield harness.compare_runtimes("long: 20,000 lines", long_program_path)
