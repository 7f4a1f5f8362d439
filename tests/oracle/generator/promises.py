"""Generates JavaScript whose output depends only on the order of microtasks."""

from generator.base import BaseGenerator

MAX_DEPTH = 3
# A chain of this many microtasks numbers each turn of the queue, so that one microtask more or less shows.
TURN_COUNT = 24
COMBINATORS = ("all", "allSettled", "any", "race")


class PromiseProgramGenerator(BaseGenerator):
    """Combines thenables, subclasses, async generators, combinators, `try` statements and `await using`."""

    def __init__(self, seed: int, runtime: str) -> None:
        super().__init__(seed, runtime)
        major_version = int(runtime.removeprefix("node"))
        self.has_delegation = major_version >= 20
        self.has_from_async = major_version >= 22
        self.has_using = major_version >= 24

    def generate_program(self) -> str:
        """Returns the body of a function that prints through `log`."""
        return "\n".join(
            [
                "class Subclass extends Promise {}",
                "const show = (value) => value instanceof Error ? value.name : JSON.stringify(value);",
                "const observe = (label, value) => Promise.resolve(value).then(",
                "  (result) => log(label, show(result)), (reason) => log(label, 'rejected', show(reason)));",
                *self.generate_items(1, 3, lambda: self.generate_observation(MAX_DEPTH)),
                f"(function count(turn) {{ log(turn); if (turn < {TURN_COUNT}) queueMicrotask(() => count(turn + 1)) }})(0);",
            ]
        )

    def generate_observation(self, depth: int) -> str:
        return f"observe({self.generate_label()}, {self.generate_promise(depth)});"

    def generate_value(self, depth: int) -> str:
        """Returns an expression that may be a plain value, a promise or a thenable."""
        if depth <= 0:
            label = self.generate_label()
            return self.choose_uniform(label, label, f"Promise.resolve({label})", f"Promise.reject({label})")
        return self.choose_weighted(
            (3, lambda: self.generate_value(0)),
            (3, lambda: self.generate_promise(depth)),
            (2, lambda: self.generate_thenable(depth)),
        )

    def generate_thenable(self, depth: int) -> str:
        value = self.generate_value(depth - 1)
        body = self.choose_uniform(
            f"resolve({value})",
            f"resolve({value}); reject(0)",
            f"reject({self.generate_label()})",
            f"throw {self.generate_label()}",
            f"queueMicrotask(() => resolve({value}))",
        )
        return f"({{ then(resolve, reject) {{ log({self.generate_label()}); {body} }} }})"

    def generate_promise(self, depth: int) -> str:
        constructor = self.choose_uniform("Promise", "Promise", "Promise", "Subclass")
        if depth <= 0:
            return f"{constructor}.{self.choose_uniform('resolve', 'resolve', 'reject')}({self.generate_label()})"
        child_depth = depth - 1
        return self.choose_weighted(
            (1, lambda: f"{constructor}.resolve({self.generate_value(child_depth)})"),
            (1, lambda: f"new {constructor}((resolve) => resolve({self.generate_value(child_depth)}))"),
            (3, lambda: self.generate_chain(child_depth)),
            (2, lambda: f"{constructor}.{self.rng.choice(COMBINATORS)}({self.generate_array(child_depth)})"),
            (5, lambda: f"(async () => {{ {self.generate_block(depth, is_generator=False)} }})()"),
            (3, lambda: self.generate_manual_iteration(depth)),
            (0.5 * self.has_from_async, lambda: self.generate_from_async(child_depth)),
        )

    def generate_from_async(self, depth: int) -> str:
        # V8 never finishes if a hand-written iterator's `return` rejects, so only these two sources are used.
        source = self.generate_array(depth) if self.sample_boolean(0.5) else self.generate_async_generator(depth)
        return f"Array.fromAsync({source}{self.choose_uniform('', ', async (item) => item')})"

    def generate_array(self, depth: int) -> str:
        return f"[{', '.join(self.generate_items(0, 3, lambda: self.generate_value(depth)))}]"

    def generate_chain(self, depth: int) -> str:
        result = self.choose_uniform(f"return {self.generate_value(depth)}", f"throw {self.generate_label()}", "")
        handler = f"{self.choose_uniform('', 'async ')}() => {{ log({self.generate_label()}); {result} }}"
        return f"{self.generate_promise(depth)}.{self.choose_uniform('then', 'catch', 'finally')}({handler})"

    def generate_async_generator(self, depth: int) -> str:
        return f"(async function* () {{ {self.generate_block(depth, is_generator=True)} }})()"

    def generate_manual_iteration(self, depth: int) -> str:
        """Returns a promise for the last of several requests that are queued on one async generator."""
        requests = []
        for _ in range(self.rng.randint(1, 5)):
            method = self.choose_uniform("next", "next", "next", "next", "return", "throw")
            argument = self.generate_value(1) if method == "return" else self.generate_label()
            separator = self.choose_uniform("", "", "await ")
            requests.append(f"{separator}observe({self.generate_label()}, generator.{method}({argument}));")
        return f"(async (generator) => {{ {' '.join(requests)} }})({self.generate_async_generator(depth)})"

    def generate_iterable(self, depth: int) -> str:
        yields = " ".join(self.generate_items(0, 2, lambda: f"yield {self.generate_value(depth)};"))
        close = self.choose_uniform("", f"return() {{ log({self.generate_label()}); return {self.generate_step()} }}")
        return self.choose_weighted(
            (2, lambda: self.generate_array(depth)),
            (4, lambda: self.generate_async_generator(depth)),
            (2, lambda: f"(function* () {{ try {{ {yields} }} finally {{ log({self.generate_label()}) }} }})()"),
            (
                2,
                lambda: (
                    "({ count: 0, [Symbol.asyncIterator]() { return this }, "
                    f"next() {{ return this.count++ < 2 ? {self.generate_step()} : {{ done: true }} }}, {close} }})"
                ),
            ),
        )

    def generate_step(self) -> str:
        """Returns what a method of a hand-written async iterator returns."""
        result = f"{{ value: {self.generate_label()}, done: false }}"
        return self.choose_uniform(result, f"Promise.resolve({result})", f"Promise.reject({self.generate_label()})")

    def generate_block(self, depth: int, is_generator: bool) -> str:
        statements = self.generate_items(1, 3, lambda: self.generate_statement(depth - 1, is_generator))
        if self.sample_boolean(0.35):
            value = self.generate_value(depth - 1)
            statements.append(self.choose_uniform(f"return {value};", f"return await {value};", "return;", "throw 0;"))
        return " ".join(statements)

    def generate_statement(self, depth: int, is_generator: bool) -> str:
        can_nest = depth > 0
        return self.choose_weighted(
            (2, lambda: f"log({self.generate_label()});"),
            (4, lambda: f"log(show(await {self.generate_value(depth)}));"),
            (6 * is_generator, lambda: f"log(show(yield {self.generate_value(depth)}));"),
            (is_generator * can_nest * self.has_delegation, lambda: f"yield* {self.generate_iterable(depth)};"),
            (3 * can_nest, lambda: self.generate_try(depth, is_generator)),
            (3 * can_nest, lambda: self.generate_for_await(depth, is_generator)),
            (0.5 * self.has_using, lambda: self.generate_using(depth)),
        )

    def generate_try(self, depth: int, is_generator: bool) -> str:
        catch = f"catch (error) {{ log(show(error)); {self.generate_block(depth, is_generator)} }}"
        finalizer = f"finally {{ {self.generate_block(depth, is_generator)} }}"
        handlers = self.choose_uniform(catch, finalizer, f"{catch} {finalizer}")
        return f"try {{ {self.generate_block(depth, is_generator)} }} {handlers}"

    def generate_for_await(self, depth: int, is_generator: bool) -> str:
        exit_statement = self.choose_uniform("", "", "break;", "continue;", "return 1;", "throw 2;")
        body = f"log(show(item)); {self.generate_statement(depth - 1, is_generator)} {exit_statement}"
        return f"for await (const item of {self.generate_iterable(depth)}) {{ {body} }}"

    def generate_using(self, depth: int) -> str:
        body = f"log({self.generate_label()}); return {self.generate_value(depth)}"
        resource = self.choose_uniform(
            f"{{ [Symbol.asyncDispose]() {{ {body} }} }}",
            f"{{ async [Symbol.asyncDispose]() {{ {body} }} }}",
            f"{{ [Symbol.dispose]() {{ log({self.generate_label()}) }} }}",
            "null",
        )
        return f"await using {self.generate_unique_name('resource')} = {resource};"
