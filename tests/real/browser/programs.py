"""Generates seeded programs for the browser's event loop."""

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass

DELAYS_MS = (0, 0, 0, 0, 1, 2, 3, 4, 5, 10, 20, 40)
MAX_TASK_DEPTH = 3
# A callback at this depth contains no statement other than its `log`.
LEAF_DEPTH = 9

# Takes a nesting depth, and returns a statement.
Production = Callable[[int], str]


@dataclass(frozen=True)
class BrowserProgram:
    file_name: str
    source: str
    # True if it has only microtasks and timeouts of one delay, nested too shallowly for the 4 ms clamp.
    is_deterministic: bool = False


class SingleDelayGenerator:
    """Generates `.loop` with microtasks and timeouts of one delay. Each callback logs a unique number."""

    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.id_counter = itertools.count(1)
        # When this reaches 0, only microtasks are generated.
        self.task_budget = self.rng.randint(4, 7)
        self.delay_ms = self.rng.choice(DELAYS_MS)

    def generate_log(self) -> str:
        return f"log {next(self.id_counter)}"

    def sample_productions(
        self, productions: list[Production], depth: int, min_count: int, max_count: int
    ) -> list[str]:
        statements = []
        for _ in range(self.rng.randint(min_count, max_count)):
            production = self.rng.choice(productions)
            statements.append(production(depth))
        return statements

    def generate_body(self, depth: int) -> str:
        max_count = max(0, 2 - depth // 2)
        return "; ".join([self.generate_log(), *self.generate_statements(depth + 1, 0, max_count)])

    def generate_statements(self, depth: int, min_count: int, max_count: int) -> list[str]:
        if depth >= LEAF_DEPTH:
            return []
        if self.task_budget <= 0 or depth > MAX_TASK_DEPTH:
            return self.sample_productions(self.get_microtask_productions(), LEAF_DEPTH, 0, 1)
        productions = self.get_microtask_productions() + self.get_task_productions()
        return self.sample_productions(productions, depth, min_count, max_count)

    def generate_task_body(self, depth: int, task_count: int = 1) -> str:
        self.task_budget -= task_count
        return self.generate_body(depth)

    def get_microtask_productions(self) -> list[Production]:
        return [
            lambda depth: f"microtask {{ {self.generate_body(depth)} }}",
            lambda depth: f"promise {{ {self.generate_body(depth)} }} then {{ {self.generate_log()} }}",
            lambda depth: f"mutation {{ {self.generate_body(depth)} }}",
            lambda depth: f"async {{ {self.generate_log()}; await null; {self.generate_body(depth)} }}",
            lambda _depth: f"promise {{ return resolved(0) }} then {{ {self.generate_log()} }}",
        ]

    def choose_delay(self) -> int:
        return self.delay_ms

    def generate_timeout(self, depth: int) -> str:
        return f"timeout {self.choose_delay()} {{ {self.generate_task_body(depth)} }}"

    def generate_async_sleep(self, depth: int) -> str:
        return f"async {{ await sleep({self.choose_delay()}); {self.generate_task_body(depth)} }}"

    def get_task_productions(self) -> list[Production]:
        return [self.generate_timeout, self.generate_timeout, self.generate_timeout, self.generate_async_sleep]

    def generate_source(self) -> str:
        return "\n".join([*self.generate_statements(0, 3, 5), self.generate_log()])


class MixedTaskGenerator(SingleDelayGenerator):
    """Generates `.loop` with every task source, and with random delays."""

    def choose_delay(self) -> int:
        return self.rng.choice(DELAYS_MS)

    def generate_interval(self, depth: int) -> str:
        counter_name = f"n{next(self.id_counter)}"
        handle_name = f"h{counter_name}"
        repeat_count = self.rng.choice((2, 2, 3))
        first_iteration = f"if {counter_name} == 1 {{ {self.generate_task_body(depth + 1, repeat_count)} }}"
        termination_check = f"if {counter_name} == {repeat_count} {{ clear({handle_name}) }}"
        body = f"{counter_name} += 1; {self.generate_log()}; {first_iteration}; {termination_check}"
        return f"let {counter_name} = 0; let {handle_name} = interval {self.choose_delay()} {{ {body} }}"

    def generate_cancelled_task(self, depth: int) -> str:
        handle_name = f"h{next(self.id_counter)}"
        cancelled_primitive = self.rng.choice(("frame", f"timeout {self.choose_delay()}"))
        cancelling_primitive = self.rng.choice(("frame", "postMessage", "microtask", f"timeout {self.choose_delay()}"))
        declaration = f"let {handle_name} = {cancelled_primitive} {{ {self.generate_task_body(depth + 1, 2)} }}"
        return f"{declaration}; {cancelling_primitive} {{ clear({handle_name}) }}"

    def get_task_productions(self) -> list[Production]:
        frequent_productions: list[Production] = [
            self.generate_timeout,
            self.generate_timeout,
            lambda depth: f"postMessage {{ {self.generate_task_body(depth)} }}",
            lambda depth: f"frame {{ {self.generate_task_body(depth)} }}",
        ]
        rare_productions: list[Production] = [
            self.generate_interval,
            self.generate_cancelled_task,
            self.generate_async_sleep,
            lambda depth: f"timeout 0 {{ {self.generate_task_body(depth)}; throw error('oops') }}",
            lambda _depth: f"busy({self.rng.choice((3, 8, 25))})",
        ]
        return frequent_productions * 2 + rare_productions


class NestedTimerGenerator(MixedTaskGenerator):
    """Generates `.loop` whose body starts near the timer nesting level at which the 4 ms clamp applies."""

    def generate_source(self) -> str:
        self.task_budget = 4
        nesting_level = self.rng.randint(4, 7)
        body = "; ".join(self.generate_statements(1, 3, 4))
        timeout_source = (
            f"fn nest(n) {{ if n > 0 {{ timeout 0 {{ nest(n - 1) }} }} else {{ {body} }} }}\nnest({nesting_level})"
        )
        await_source = f"async {{ for i in 0..{nesting_level} {{ await sleep(0) }}; {body} }}"
        interval_body = f"n += 1; if n == {nesting_level} {{ {body} }}; if n > {nesting_level} {{ log 0; clear(h) }}"
        interval_source = f"let n = 0\nlet h = interval 0 {{ {interval_body} }}"
        return self.rng.choice((timeout_source, await_source, interval_source))


class JavaScriptGenerator(MixedTaskGenerator):
    """Generates JavaScript, for what `.loop` cannot express: reused message channels, and window events."""

    PRELUDE = (
        "const deliveries = new Map();\n"
        "const [a, b] = [new MessageChannel(), new MessageChannel()];\n"
        "a.port1.onmessage = b.port1.onmessage = window.onmessage = ({ data }) => deliveries.get(data)();\n"
        "const send = (to, callback) => { const key = deliveries.size; deliveries.set(key, callback); to.postMessage(key) };\n"
        "window.onunhandledrejection = (event) => { event.preventDefault(); event.reason() };\n"
    )

    def generate_log(self) -> str:
        return f"console.log({next(self.id_counter)})"

    def get_microtask_productions(self) -> list[Production]:
        return [lambda depth: f"queueMicrotask(() => {{ {self.generate_body(depth)} }})"]

    def get_task_productions(self) -> list[Production]:
        def create_production(template: str) -> Production:
            return lambda depth: template.format(f"() => {{ {self.generate_task_body(depth)} }}")

        templates = ["send(a.port2, {})", "send(b.port2, {})"] * 2
        templates += ["send(window, {})", "setTimeout({})", "setTimeout({}, 2)", "Promise.reject({})"]
        return [create_production(template) for template in templates]

    def generate_source(self) -> str:
        statements = [*self.generate_statements(0, 3, 5), self.generate_log()]
        return self.PRELUDE + ";\n".join(statements) + ";"


# Consecutive seeds use these classes round-robin.
GENERATOR_CLASSES = (
    SingleDelayGenerator,
    MixedTaskGenerator,
    NestedTimerGenerator,
    MixedTaskGenerator,
    JavaScriptGenerator,
    MixedTaskGenerator,
)


def generate_browser_program(seed: int) -> BrowserProgram:
    generator_class = GENERATOR_CLASSES[seed % len(GENERATOR_CLASSES)]
    extension = "js" if generator_class is JavaScriptGenerator else "loop"
    source = f"// @runtime browser\n{generator_class(seed).generate_source()}\n"
    is_deterministic = generator_class is SingleDelayGenerator
    return BrowserProgram(f"generated-{seed}.{extension}", source, is_deterministic)
