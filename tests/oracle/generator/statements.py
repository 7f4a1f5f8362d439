"""Generates programs that use every construct of the language."""

from dataclasses import dataclass, replace

from generator.base import format_block
from generator.expressions import MAX_DEPTH, PATH_EXPRESSIONS, ExpressionGenerator
from generator.scope import Scope, Variable, VariableType, create_assignable_variable

PROGRAM_STATEMENT_BUDGET = 45
LISTENER_STATEMENT_BUDGET = 6
# Each statement throws an error whose message comes from V8 or Node.
THROWING_STATEMENTS = (
    "nothing.x",
    "nothing[0]",
    "null.length",
    "five()",
    "[five][0]()",
    "five then { }",
    "nothing catch { }",
    "five.x.y",
    "for item in five { }",
    "for item in nothing { }",
    "(fn () { })()()",
    '"text" finally { }',
    "fn early() { return late }; early(); let late = 1",
    "fn dive() { dive() }; dive()",
    "fn early() { late = 2 }; early(); let late = 1",
    "(thenable { }) catch { }",
)
MODERN_THROWING_STATEMENTS = ("ref(five)", "unref(nothing)", "readFile nothing { }", "readFile [five] { }")
FORMAT_STRINGS = ('"%s and %s"', '"%d%%"', '"%i %f"', '"%j"', '"%O"', '"100%"', '"%c%s"')


@dataclass(frozen=True)
class Statement:
    source: str
    declared_variable: Variable | None = None


class StatementGenerator(ExpressionGenerator):
    """The statement productions. The program's variable `fuel` bounds the callbacks that can reschedule themselves."""

    def __init__(self, seed: int, runtime: str) -> None:
        super().__init__(seed, runtime)
        # When this reaches 0, `generate_body` returns no more statements.
        self.statement_budget = PROGRAM_STATEMENT_BUDGET

    def generate_body(self, scope: Scope) -> list[str]:
        if self.statement_budget <= 0 or scope.depth > MAX_DEPTH:
            return []
        return self.generate_statements(scope, self.choose_uniform(0, 1, 1, 2, 3))

    def generate_statements(self, scope: Scope, statement_count: int) -> list[str]:
        sources = []
        for _ in range(statement_count):
            self.statement_budget -= 1
            statement = self.generate_statement(scope)
            sources.append(statement.source)
            if statement.declared_variable is not None:
                scope = scope.with_variables(statement.declared_variable)
        return sources

    def generate_block(self, scope: Scope, *logged_expressions: str) -> str:
        return format_block([self.generate_log(*logged_expressions), *self.generate_body(scope.enter_block())])

    def generate_statement(self, scope: Scope) -> Statement:
        return self.choose_weighted(
            (5, lambda: self.generate_declaration(scope)),
            (15, lambda: Statement(self.generate_non_declaration(scope))),
        )

    def generate_declaration(self, scope: Scope) -> Statement:
        name = self.generate_identifier()

        def declare_variable(variable_type: VariableType, initializer: str) -> Statement:
            variable = Variable(name, variable_type, is_assignable=variable_type is VariableType.VALUE)
            return Statement(f"let {name} = {initializer}", variable)

        return self.choose_weighted(
            (4, lambda: declare_variable(VariableType.VALUE, self.generate_value(scope))),
            (0.3, lambda: Statement(f"let {name}", create_assignable_variable(name))),
            (2, lambda: declare_variable(VariableType.PROMISE, self.generate_promise(scope))),
            (2, lambda: declare_variable(VariableType.TIMER, self.generate_timeout(scope, self.generate_delay(scope)))),
            (1, lambda: declare_variable(VariableType.IMMEDIATE, self.generate_immediate(scope))),
            (3, lambda: self.generate_function(scope)),
            (1, lambda: self.generate_interval(scope)),
        )

    def generate_timeout(self, scope: Scope, delay: str) -> str:
        return f"timeout {delay} {self.generate_callback(scope)}"

    def generate_immediate(self, scope: Scope) -> str:
        return f"immediate {self.generate_callback(replace(scope, is_after_poll=True))}"

    def generate_function(self, scope: Scope) -> Statement:
        name = self.generate_unique_name("f")
        is_async = self.sample_boolean(0.4)
        parameter_names = self.generate_items(0, 2, self.generate_identifier)
        parameters = [create_assignable_variable(parameter_name) for parameter_name in parameter_names]
        body_scope = scope.enter_function(is_async=is_async).with_variables(*parameters)
        if is_async:
            body = self.generate_async_body(body_scope)
        else:
            body = [*self.generate_body(body_scope), f"return {self.generate_value(body_scope)}"]
        block = format_block([self.generate_log(*parameter_names), *body])
        parameters_and_block = f"({', '.join(parameter_names)}) {block}"
        keyword = "async fn" if is_async else "fn"
        call_statement = f"{name}({self.generate_leaf_value(scope)})"
        logged_expressions = [f"{name}.name", f"{name}.length"]
        if self.is_modern_runtime:
            logged_expressions.append(name)
        log_statement = self.generate_log(*logged_expressions)
        source = self.choose_uniform(
            f"{keyword} {name}{parameters_and_block}\n{call_statement}",
            f"{call_statement}\n{keyword} {name}{parameters_and_block}",
            f"let {name} = {keyword} {parameters_and_block}\n{log_statement}",
        )
        return Statement(source, Variable(name, VariableType.FUNCTION))

    def generate_interval(self, scope: Scope) -> Statement:
        handle = Variable(self.generate_unique_name("every"), VariableType.TIMER)
        counter_name = self.generate_unique_name("runs")
        body_scope = scope.enter_function().with_variables(handle)
        repeat_count = self.choose_uniform(1, 2, 3)
        termination_check = f"{counter_name} += 1; if {counter_name} >= {repeat_count} {{ clear({handle.name}) }}"
        block = format_block([self.generate_log(counter_name), *self.generate_body(body_scope)])
        # The check is on the opening line, so that the reducer cannot remove it and leave an infinite interval.
        block = block.replace("{", f"{{ {termination_check}", 1)
        delay = self.choose_uniform("", self.generate_delay(scope))
        return Statement(f"let {counter_name} = 0\nlet {handle.name} = interval {delay} {block}", handle)

    def generate_non_declaration(self, scope: Scope) -> str:
        resolver_names = scope.get_names(VariableType.RESOLVER)
        assignable_names = scope.get_assignable_names()
        handle_names = scope.get_names(VariableType.TIMER, VariableType.IMMEDIATE)
        operator = self.choose_uniform("=", "=", "+=", "-=", "*=", "/=", "%=")
        if scope.is_throw_handled:
            throw_weight = 1.5
        elif scope.is_in_function:
            throw_weight = 0.5
        else:
            throw_weight = 0.1
        return self.choose_weighted(
            (5, lambda: self.generate_log(*self.generate_items(1, 3, lambda: self.generate_value(scope)))),
            (0.4 if self.is_modern_runtime else 0, lambda: self.generate_formatted_log(scope)),
            (0.3 if self.is_modern_runtime else 0, lambda: self.generate_edge_case_log(scope)),
            (10, lambda: self.generate_scheduling_statement(scope)),
            (5, lambda: self.generate_promise_statement(scope)),
            (5, lambda: self.generate_control_flow(scope)),
            (3 if scope.is_async else 0, lambda: self.generate_logged_await(scope)),
            (
                2 if assignable_names else 0,
                lambda: f"{self.choose_uniform(*assignable_names)} {operator} {self.generate_value(scope)}",
            ),
            (3 if handle_names else 0, lambda: self.generate_handle_operation(scope, handle_names)),
            (
                2 if resolver_names else 0,
                lambda: f"{self.choose_uniform(*resolver_names)}({self.generate_awaitable(scope)})",
            ),
            (throw_weight, lambda: f"throw {self.generate_error_value(scope)}"),
            (0.4, lambda: f"busy({self.choose_uniform(1, 2, 5, 0, 1.5)})"),
            (0.1 if scope.is_in_function else 0, lambda: f"exit({self.choose_uniform('', 0, 3, 260)})"),
            (
                0.3,
                lambda: self.generate_listener(scope, self.choose_uniform("exit", "beforeExit", "unhandledRejection")),
            ),
        )

    def generate_formatted_log(self, scope: Scope) -> str:
        format_string = self.choose_uniform(*FORMAT_STRINGS)
        return f"log {format_string}, {self.generate_value(scope)}, {self.generate_value(scope, max_height=1)}"

    def generate_edge_case_log(self, scope: Scope) -> str:
        """Returns a statement that logs the length of a surrogate pair, or a promise."""
        return self.generate_log(self.choose_uniform('"\U0001f600".length', *scope.get_names(VariableType.PROMISE)))

    def generate_promise_statement(self, scope: Scope) -> str:
        promise = self.generate_promise(scope)
        catch_clause = f" catch {{ e => {self.generate_log('e')} }}"
        return promise + self.choose_uniform("", catch_clause, catch_clause, catch_clause)

    def generate_scheduling_statement(self, scope: Scope) -> str:
        after_poll_scope = replace(scope, is_after_poll=True)

        def generate_optional_delay() -> str:
            return self.choose_uniform("", self.generate_delay(scope), self.generate_delay(scope))

        def generate_read_with_path() -> str:
            path = self.choose_uniform(*PATH_EXPRESSIONS)
            return f"readFile {path} {self.generate_callback(after_poll_scope, VariableType.VALUE, VariableType.VALUE)}"

        return self.choose_weighted(
            (4, lambda: self.generate_timeout(scope, generate_optional_delay())),
            (3, lambda: self.generate_immediate(scope)),
            (3, lambda: f"tick {self.generate_callback(scope)}"),
            (2 if self.is_modern_runtime else 0, lambda: f"microtask {self.generate_callback(scope)}"),
            (1, lambda: f"pending {self.generate_callback(scope, VariableType.VALUE)}"),
            (1, lambda: f"close {self.generate_callback(scope, VariableType.VALUE)}"),
            (0.7, lambda: f"readFile {self.generate_callback(after_poll_scope, VariableType.VALUE)}"),
            (0.7, generate_read_with_path),
        )

    def generate_handle_operation(self, scope: Scope, handle_names: list[str]) -> str:
        name = self.choose_uniform(*handle_names)
        is_timer = name in scope.get_names(VariableType.TIMER)
        can_unref = self.is_modern_runtime and (is_timer or scope.is_after_poll)
        can_refresh = self.is_modern_runtime and is_timer
        return self.choose_weighted(
            (2, lambda: f"clear({self.choose_uniform(name, name, f'[{name}][0]', 'null')})"),
            (1 if self.is_modern_runtime else 0, lambda: f"ref({name})"),
            (2 if can_unref else 0, lambda: f"unref({name})"),
            (2 if can_refresh else 0, lambda: f"if fuel > 0 {{ fuel -= 1; refresh({name}) }}"),
        )

    def generate_listener(self, scope: Scope, event_name: str) -> str:
        """Returns a listener for `event_name`. Its body consumes `fuel`, because it may trigger its own event."""
        max_parameter_count = 1 if event_name in ("exit", "beforeExit") else 2
        parameter_names = self.generate_items(1, max_parameter_count, self.generate_identifier)
        first_parameter = Variable(parameter_names[0], VariableType.VALUE)
        body_scope = scope.enter_function().with_variables(first_parameter).enter_block()
        bounded_body = f"if fuel > 0 {format_block(['fuel -= 1', *self.generate_body(body_scope)])}"
        return f"on {event_name} {format_block([self.generate_log(*parameter_names), bounded_body], parameter_names)}"

    def generate_control_flow(self, scope: Scope) -> str:
        name = self.generate_unique_name("i")
        loop_scope = replace(scope, is_in_loop=True)
        counter_scope = loop_scope.with_variables(Variable(name, VariableType.COUNTER))
        element_scope = loop_scope.with_variables(Variable(name, VariableType.VALUE))
        jump_statements = []
        if scope.is_in_loop:
            jump_statements += ["break", "continue"] * 2
        if scope.is_in_function or not self.is_module:
            jump_statements += ["return", f"return {name!r}"]
        jump_weight = 4 if scope.depth > 0 else 0.1
        return self.choose_weighted(
            (3, lambda: self.generate_if_statement(scope)),
            (2, lambda: self.generate_range_loop(counter_scope, name)),
            (0.5, lambda: self.generate_counter_mutating_loop(counter_scope, name)),
            (1, lambda: f"for {name} in {self.generate_iterable(scope)} {self.generate_block(element_scope, name)}"),
            (1, lambda: f"let {name} = 0\nwhile ({name} += 1) < 3 {self.generate_block(counter_scope, name)}"),
            (3, lambda: self.generate_try_statement(scope)),
            (1, self.generate_caught_runtime_error),
            (0.5, lambda: self.generate_shadowing_block(scope)),
            (0.5, lambda: self.generate_recursive_function(name)),
            (jump_weight if jump_statements else 0, lambda: self.generate_conditional_jump(scope, jump_statements)),
        )

    def generate_range_loop(self, loop_scope: Scope, counter_name: str) -> str:
        range_start = self.choose_uniform(0, 0, 1)
        range_end = self.choose_uniform(0, 2, 3)
        return f"for {counter_name} in {range_start}..{range_end} {self.generate_block(loop_scope, counter_name)}"

    def generate_counter_mutating_loop(self, loop_scope: Scope, counter_name: str) -> str:
        statements = self.generate_body(loop_scope.enter_block())
        statements.append(f"if {counter_name} == 1 {{ {counter_name} += 1 }}")
        statements.append(self.generate_log(counter_name))
        return f"for {counter_name} in 0..4 {format_block(statements)}"

    def generate_recursive_function(self, name: str) -> str:
        declaration = f"fn {name}(n) {{ if n < 2 {{ return n }}; return {name}(n - 1) + {name}(n - 2) }}"
        log_statement = self.generate_log(f"{name}(6)")
        return f"{declaration}\n{log_statement}"

    def generate_conditional_jump(self, scope: Scope, jump_statements: list[str]) -> str:
        condition = self.generate_value(scope, max_height=1)
        return f"if {condition} {{ {self.choose_uniform(*jump_statements)} }}"

    def generate_iterable(self, scope: Scope) -> str:
        elements = self.generate_value_list(scope, max_count=3, max_height=1)
        return self.choose_uniform(f"[{elements}]", '"a\U0001f600"', "[1, 2]")

    def generate_if_statement(self, scope: Scope) -> str:
        branches = self.generate_items(1, 3, lambda: f"if {self.generate_value(scope)} {self.generate_block(scope)}")
        else_blocks = self.generate_items(0, 1, lambda: self.generate_block(scope))
        return " else ".join(branches + else_blocks)

    def generate_try_statement(self, scope: Scope) -> str:
        error_name = self.generate_identifier()
        has_catch = self.sample_boolean(0.75)
        try_scope = replace(scope.enter_block(), is_throw_handled=scope.is_throw_handled or has_catch)
        return_statement = f"return {self.generate_label()}"
        throw_statement = f"throw {self.generate_error_value(scope)}"
        final_statements = []
        if scope.is_in_loop:
            final_statements += ["break", "continue"]
        if scope.is_in_function:
            final_statements.append(return_statement)
        if try_scope.is_throw_handled:
            final_statements += [throw_statement] * 2
        final_statements.append(self.generate_log())

        try_body = [*self.generate_body(try_scope), self.choose_uniform(*final_statements)]
        source = f"try {format_block(try_body)}"
        if has_catch:
            catch_scope = scope.enter_block().with_variables(create_assignable_variable(error_name))
            catch_body = [self.generate_log(error_name), *self.generate_body(catch_scope)]
            source += f" catch {format_block(catch_body, [error_name])}"
        if not has_catch or self.sample_boolean(0.4):
            no_op_statements = ["0"] * 9
            finally_body = [self.generate_log(), *self.generate_body(scope.enter_block())]
            finally_body.append(self.choose_uniform(*final_statements, *no_op_statements))
            source += f" finally {format_block(finally_body)}"
        return source

    def generate_caught_runtime_error(self) -> str:
        candidates = list(THROWING_STATEMENTS)
        if self.is_modern_runtime:
            candidates += MODERN_THROWING_STATEMENTS
        try_block = format_block(["let nothing; let five = 5", self.choose_uniform(*candidates)])
        return f"try {try_block} catch {{ e => {self.generate_log('e.name', 'e.message')} }}"

    def generate_shadowing_block(self, scope: Scope) -> str:
        name = self.choose_uniform("same", *scope.get_names(VariableType.VALUE))
        block_scope = scope.enter_block().with_variables(create_assignable_variable(name))
        declaration = f"let {name} = {self.generate_label()}"
        return f"if true {format_block([declaration, self.generate_log(name), *self.generate_body(block_scope)])}"


def generate_general_program(seed: int, runtime: str) -> str:
    """Returns a program that may use any construct that `runtime` supports."""
    generator = StatementGenerator(seed, runtime)
    scope = Scope(is_async=generator.is_module and generator.sample_boolean(0.5))
    statements = generator.generate_statements(scope, generator.rng.randint(4, 10))
    generator.statement_budget = LISTENER_STATEMENT_BUDGET
    listener_probabilities = {
        "uncaughtException": 0.6 if generator.is_modern_runtime else 0,
        "unhandledRejection": 0.6,
        "exit": 0.2,
        "beforeExit": 0.2,
    }
    listeners = []
    for event_name, probability in listener_probabilities.items():
        if generator.sample_boolean(probability):
            listeners.append(generator.generate_listener(scope, event_name))
    return generator.format_program(["let fuel = 3", *listeners, *statements])
