"""Generates short programs whose timers, immediates and file reads race."""

from generator.base import BaseGenerator, format_block

MAX_DEPTH = 3
MAX_READ_COUNT = 2
DELAYS_MS = (0, 0, 0, 1, 1, 2, 3, 4, 5, 8, 10, 20)
READ_EXPRESSIONS = ("readFile", "readFile", 'readFile "missing.txt"', "read() then", 'read("missing.txt") catch')


class RaceGenerator(BaseGenerator):
    """A `depth` parameter is the number of callbacks that enclose the generated statement."""

    def __init__(self, seed: int, runtime: str) -> None:
        super().__init__(seed, runtime)
        self.statement_budget = self.rng.randint(4, 8)
        self.read_count = 0
        self.timer_names: list[str] = []

    def generate_callback(self, depth: int, *leading_statements: str) -> str:
        statement_count = self.choose_uniform(0, 0, 1, 1, 2) if depth < MAX_DEPTH else 0
        statements = []
        for _ in range(statement_count):
            if self.statement_budget > 0:
                statements.append(self.generate_statement(depth + 1))
        log_index = self.choose_uniform(0, len(statements))
        statements.insert(log_index, f"log {self.generate_label()}")
        return format_block([*leading_statements, *statements])

    def generate_timeout(self, depth: int) -> str:
        expression = f"timeout {self.choose_uniform(*DELAYS_MS)} {self.generate_callback(depth)}"
        if depth > 0:
            return expression
        timer_name = self.generate_unique_name("timer")
        self.timer_names.append(timer_name)
        return f"let {timer_name} = {expression}"

    def generate_interval(self) -> str:
        handle_name = self.generate_unique_name("every")
        counter_name = self.generate_unique_name("runs")
        termination_check = f"{counter_name} += 1; if {counter_name} == 2 {{ clear({handle_name}) }}"
        callback = self.generate_callback(MAX_DEPTH, termination_check)
        return f"let {counter_name} = 0\nlet {handle_name} = interval {self.choose_uniform(*DELAYS_MS)} {callback}"

    def generate_read(self, depth: int) -> str:
        self.read_count += 1
        return f"{self.choose_uniform(*READ_EXPRESSIONS)} {self.generate_callback(depth)}"

    def generate_async_sleep(self, depth: int) -> str:
        await_statement = f"await sleep({self.choose_uniform(*DELAYS_MS)})"
        return f"async {self.generate_callback(depth, await_statement)}"

    def generate_timer_operation(self) -> str:
        """Operates on a timer that is declared earlier in the source, so that no timer refreshes itself infinitely."""
        operations = ("clear", "refresh", "unref") if self.is_modern_runtime else ("clear",)
        return f"{self.choose_uniform(*operations)}({self.choose_uniform(*self.timer_names)})"

    def generate_statement(self, depth: int) -> str:
        self.statement_budget -= 1
        return self.choose_weighted(
            (6, lambda: self.generate_timeout(depth)),
            (0.7, self.generate_interval),
            (3, lambda: f"immediate {self.generate_callback(depth)}"),
            (2.5 if self.read_count < MAX_READ_COUNT else 0, lambda: self.generate_read(depth)),
            (2, lambda: f"{self.choose_uniform('tick', 'promise')} {self.generate_callback(depth)}"),
            (1, lambda: f"{self.choose_uniform('pending', 'close')} {self.generate_callback(depth)}"),
            (1, lambda: self.generate_async_sleep(depth)),
            (0.5, lambda: f"busy({self.choose_uniform(1, 2, 5)})"),
            (1, lambda: f"log {self.generate_label()}"),
            (1.5 if self.timer_names else 0, self.generate_timer_operation),
        )


def generate_race_program(seed: int, runtime: str) -> str:
    generator = RaceGenerator(seed, runtime)
    statements = []
    while generator.statement_budget > 0:
        statements.append(generator.generate_statement(depth=0))
    return generator.format_program(statements)
