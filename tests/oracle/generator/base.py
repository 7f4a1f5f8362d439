"""Seeded random choices, unique names and block formatting, for all generators."""

import itertools
import random
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

# Identifiers that JavaScript reserves, that the translation itself uses, or that contain unusual characters.
EDGE_CASE_IDENTIFIERS = (
    "class",
    "process",
    "console",
    "Promise",
    "var",
    "require",
    "setTimeout",
    "arguments",
    "eval",
    "this",
    "fs",
    "net",
    "Date",
    "Error",
    "yield",
    "static",
    "module",
    "NaN",
    "gr\u00f6\u00dfe",
    "$",
)


class BaseGenerator:
    """The random state for one program. The order of the calls to `rng` determines the program of each seed."""

    def __init__(self, seed: int, runtime: str) -> None:
        self.rng = random.Random(seed)
        # Node 10 lacks some primitives, and formats objects differently.
        self.is_modern_runtime = runtime != "node10"
        self.is_module = self.sample_boolean(0.35) and self.is_modern_runtime
        self.id_counter = itertools.count(1)
        self.unused_identifiers = list(EDGE_CASE_IDENTIFIERS)

    def sample_boolean(self, probability: float) -> bool:
        return self.rng.random() < probability

    def choose_uniform(self, *options: T) -> T:
        return self.rng.choice(options)

    def choose_weighted(self, *productions: tuple[float, Callable[[], T]]) -> T:
        """Chooses one of the (weight, function) pairs `productions`, and returns the result of its function."""
        weights = [weight for weight, _ in productions]
        functions = [function for _, function in productions]
        chosen_function = self.rng.choices(functions, weights)[0]
        return chosen_function()

    def generate_items(self, min_count: int, max_count: int, generate_item: Callable[[], str]) -> list[str]:
        return [generate_item() for _ in range(self.rng.randint(min_count, max_count))]

    def generate_label(self) -> str:
        """Returns a string literal that is unique in the program."""
        return f'"L{next(self.id_counter)}"'

    def generate_unique_name(self, prefix: str) -> str:
        return f"{prefix}{next(self.id_counter)}"

    def generate_identifier(self) -> str:
        """Returns an unused identifier, which is occasionally one of EDGE_CASE_IDENTIFIERS."""
        if self.unused_identifiers and self.sample_boolean(0.1):
            return self.unused_identifiers.pop(self.rng.randrange(len(self.unused_identifiers)))
        return self.generate_unique_name("v")

    def format_program(self, statements: Iterable[str]) -> str:
        directives = ["// @module"] if self.is_module else []
        return "\n".join([*directives, *statements, ""])


def format_block(statements: Iterable[str], parameters: Iterable[str] = (), is_async: bool = False) -> str:
    """Formats `statements` as an indented block that declares `parameters`."""
    text = "async {" if is_async else "{"
    parameter_list = ", ".join(parameters)
    if parameter_list:
        text += f" {parameter_list} =>"
    for statement in statements:
        for line in statement.split("\n"):
            text += f"\n  {line}"
    return text + "\n}"
