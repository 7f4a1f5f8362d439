"""Generates values, promises and callbacks."""

from abc import ABC, abstractmethod

from generator.base import BaseGenerator, format_block
from generator.scope import Scope, Variable, VariableType

MAX_DEPTH = 4
NUMBER_LITERALS = (
    "0",
    "1",
    "2",
    "3",
    "7",
    "10",
    "0.1",
    "1.5",
    "255",
    "1e21",
    "1e-7",
    "123456789012",
    "2s",
    "5ms",
    "1_000",
)
STRING_LITERALS = (
    '""',
    '"a"',
    "'b'",
    '"10"',
    '"9"',
    '" 3 "',
    '"0x1f"',
    '"1e3"',
    '"it\'s"',
    r'"a\nb"',
    r'"\"q\""',
    '"\u00e9"',
    '"a longer piece of text"',
    r'"\t"',
    '"Infinity"',
    '"length"',
)
KEYWORD_LITERALS = ("true", "false", "null", "undefined")
BINARY_OPERATORS = ("+", "+", "+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "&&", "||")
PROPERTY_NAMES = ("length", "message", "code", "name", "status", "value", "reason", "errors", "syscall", "nothing")
DELAY_LITERALS = ("0", "0", "1", "1", "2", "3", "5", "10", "20", "4ms", "0.01s")
PATH_EXPRESSIONS = ('"data.txt"', '"data.txt"', '"missing.txt"', '"."', '"data" + ".txt"')
# Repetition sets the relative frequency of each group.
WEIGHTED_LITERALS = NUMBER_LITERALS * 2 + STRING_LITERALS + KEYWORD_LITERALS * 3


class ExpressionGenerator(BaseGenerator, ABC):
    """The expression productions. A `max_height` parameter limits the height of the generated syntax tree."""

    @abstractmethod
    def generate_body(self, scope: Scope) -> list[str]:
        """Returns the statements of a block."""

    def generate_callback(self, scope: Scope, *argument_types: VariableType, is_throw_handled: bool = False) -> str:
        """Returns a callback that declares and logs a prefix of its arguments, which have `argument_types`."""
        is_async = self.sample_boolean(0.15)
        parameter_count = self.choose_uniform(0, 2, 2, 1)
        parameters = [
            Variable(self.generate_identifier(), argument_type, is_assignable=argument_type is VariableType.VALUE)
            for argument_type in argument_types[:parameter_count]
        ]
        body_scope = scope.enter_function(is_async=is_async, is_throw_handled=is_throw_handled)
        body_scope = body_scope.with_variables(*parameters)
        parameter_names = [parameter.name for parameter in parameters]
        log_statement = self.generate_log(*parameter_names)
        final_statements = [self.generate_return_or_throw(body_scope)] if is_throw_handled else []
        statements = [log_statement, *self.generate_body(body_scope), *final_statements]
        return format_block(statements, parameter_names, is_async)

    def generate_promise_callback(self, scope: Scope) -> str:
        return self.generate_callback(scope, VariableType.VALUE, is_throw_handled=True)

    def generate_return_or_throw(self, scope: Scope) -> str:
        return self.choose_weighted(
            (4, lambda: f"return {self.generate_value(scope)}"),
            (3, lambda: f"return {self.generate_promise(scope)}"),
            (1, lambda: f"return {self.generate_thenable(scope)}"),
            (1, lambda: f"throw {self.generate_error_value(scope)}"),
            (1, lambda: "return"),
        )

    def generate_log(self, *expressions: str) -> str:
        """Returns a statement that logs a unique label and `expressions`, which Node 10 receives as strings."""
        if not self.is_modern_runtime:
            expressions = tuple(f"`${{{expression}}}`" for expression in expressions)
        arguments = ", ".join([self.generate_label(), *expressions])
        return self.choose_uniform(f"log {arguments}", f"log {arguments}", f"log({arguments})")

    def generate_error_value(self, scope: Scope) -> str:
        """Returns a value to throw or to reject with."""
        return self.choose_uniform(
            f"error({self.generate_label()})",
            f"error({self.generate_label()})",
            self.generate_label(),
            self.generate_value(scope, max_height=1),
        )

    def generate_delay(self, scope: Scope) -> str:
        if self.sample_boolean(0.9):
            computed_delays = [f"{name} * 2" for name in scope.get_names(VariableType.COUNTER)]
            return self.choose_uniform(*DELAY_LITERALS, *computed_delays)
        coerced_delays = ['"2"', "-1", "null", "[3]", "0.5", "1e10"]
        if self.is_modern_runtime:
            coerced_delays.append("2.7")
        return self.choose_uniform(*coerced_delays)

    def generate_leaf_value(self, scope: Scope) -> str:
        """Returns a variable name or a literal."""
        names = scope.get_names(VariableType.VALUE, VariableType.COUNTER)
        if names and self.sample_boolean(0.55):
            return self.choose_uniform(*names)
        return self.choose_uniform(*WEIGHTED_LITERALS)

    def generate_value(self, scope: Scope, max_height: int = 2) -> str:
        if max_height == 0 or self.sample_boolean(0.25):
            return self.generate_leaf_value(scope)
        child_height = max_height - 1
        return self.choose_weighted(
            (6, lambda: self.generate_binary_expression(scope, child_height)),
            (1, lambda: self.choose_uniform("!", "-", "+") + self.generate_operand(scope, child_height)),
            (2, lambda: f"[{self.generate_value_list(scope, 4, child_height)}]"),
            (2, lambda: self.generate_template_literal(scope)),
            (1, lambda: self.generate_index_expression(scope, child_height)),
            (2, lambda: self.generate_member_expression(scope, child_height)),
            (0.5, lambda: f"error({self.choose_uniform('', self.generate_value(scope, child_height))})"),
            (1 if scope.get_assignable_names() else 0, lambda: self.generate_assignment(scope, child_height)),
            (2 if scope.get_names(VariableType.FUNCTION) else 0, lambda: self.generate_call(scope)),
            (2 if scope.is_async else 0, lambda: self.generate_await_expression(scope, child_height)),
        )

    def generate_value_list(self, scope: Scope, max_count: int, max_height: int) -> str:
        """Returns up to `max_count` comma-separated values."""
        return ", ".join(self.generate_items(0, max_count, lambda: self.generate_value(scope, max_height)))

    def generate_operand(self, scope: Scope, max_height: int) -> str:
        value = self.generate_value(scope, max_height)
        return f"({value})" if max_height > 0 else value

    def generate_binary_expression(self, scope: Scope, max_height: int) -> str:
        expression = self.generate_operand(scope, max_height)
        for _ in range(self.rng.randint(1, 2)):
            operator = self.choose_uniform(*BINARY_OPERATORS)
            expression += f" {operator} {self.generate_operand(scope, max_height)}"
        return expression

    def generate_template_literal(self, scope: Scope) -> str:
        content = ""
        for _ in range(self.rng.randint(1, 3)):
            content += self.choose_uniform(" ", "t", f"${{{self.generate_leaf_value(scope)}}}")
        return f"`{content}`"

    def generate_index_expression(self, scope: Scope, max_height: int) -> str:
        receiver = self.generate_value(scope, max_height)
        index = self.choose_uniform("0", "1", "-1", "0.5", self.generate_leaf_value(scope))
        return f"({receiver} || [4, 5])[{index}]"

    def generate_member_expression(self, scope: Scope, max_height: int) -> str:
        receiver = self.generate_value(scope, max_height)
        return f"({receiver} || 'text').{self.choose_uniform(*PROPERTY_NAMES)}"

    def generate_assignment(self, scope: Scope, max_height: int) -> str:
        variable_name = self.choose_uniform(*scope.get_assignable_names())
        operator = self.choose_uniform("=", "+=", "-=")
        return f"({variable_name} {operator} {self.generate_value(scope, max_height)})"

    def generate_call(self, scope: Scope) -> str:
        function_name = self.choose_uniform(*scope.get_names(VariableType.FUNCTION))
        return f"{function_name}({self.generate_value_list(scope, max_count=3, max_height=1)})"

    def generate_await_expression(self, scope: Scope, max_height: int) -> str:
        if scope.depth < MAX_DEPTH:
            return f"(await {self.generate_awaitable(scope.enter_block())})"
        return f"(await {self.generate_operand(scope, max_height)})"

    def generate_awaitable(self, scope: Scope) -> str:
        return self.choose_weighted(
            (2, lambda: self.generate_leaf_value(scope)),
            (5, lambda: self.generate_promise(scope)),
            (1, lambda: self.generate_thenable(scope)),
        )

    def generate_executor(self, scope: Scope) -> str:
        """Returns a callback that takes `resolve` and `reject`: a promise executor, or a thenable's `then`."""
        resolve_name = self.generate_unique_name("resolve")
        reject_name = self.generate_unique_name("reject")
        is_async = self.sample_boolean(0.1)
        body_scope = scope.enter_function(is_async=is_async, is_throw_handled=True).with_variables(
            Variable(resolve_name, VariableType.RESOLVER), Variable(reject_name, VariableType.RESOLVER)
        )
        if self.sample_boolean(0.8):
            resolution = self.generate_awaitable(body_scope.enter_function(is_throw_handled=True))
            settle_statement = f"{resolve_name}({resolution})"
        else:
            settle_statement = f"{reject_name}(1)"
        deferring_primitive = self.choose_uniform(None, None, None, "tick", "immediate", "timeout", "promise")
        if deferring_primitive is not None:
            settle_statement = f"{deferring_primitive} {format_block([settle_statement])}"
        statements = [self.generate_log(), *self.generate_body(body_scope), settle_statement]
        return format_block(statements, [resolve_name, reject_name], is_async)

    def generate_thenable(self, scope: Scope) -> str:
        if scope.depth >= MAX_DEPTH:
            return "resolved()"
        return f"thenable {self.generate_executor(scope)}"

    def choose_combinator(self) -> str:
        if self.is_modern_runtime:
            return self.choose_uniform("all", "race", "any", "allSettled")
        return self.choose_uniform("all", "race")

    def generate_combinator_call(self, scope: Scope) -> str:
        combinator = self.choose_combinator()
        elements = self.generate_items(0, 3, lambda: self.generate_awaitable(scope))
        return f"{combinator}([{', '.join(elements)}])"

    def generate_promise(self, scope: Scope) -> str:
        promise_names = scope.get_names(VariableType.PROMISE)
        if scope.depth >= MAX_DEPTH:
            return self.choose_uniform("resolved(1)", "resolved()", "sleep(1)", *promise_names)
        nested_scope = scope.enter_block()
        promise = self.choose_weighted(
            (3, lambda: f"resolved({self.generate_awaitable(nested_scope)})"),
            (1, lambda: f"rejected({self.generate_error_value(scope)})"),
            (3, lambda: f"promise {self.generate_promise_callback(scope)}"),
            (2, lambda: f"new promise {self.generate_executor(scope)}"),
            (2, lambda: f"(async {format_block(self.generate_async_body(scope.enter_function(is_async=True)))})"),
            (2, lambda: self.generate_combinator_call(nested_scope)),
            (
                0.1 if self.is_modern_runtime else 0,
                lambda: f"{self.choose_combinator()}({self.generate_leaf_value(scope)})",
            ),
            (1.5, lambda: f"sleep({self.generate_delay(scope)})"),
            (0.5, lambda: f"read({self.choose_uniform(*PATH_EXPRESSIONS)})"),
            (0.2, lambda: "read() then { text => return text.length > 0 }"),
            (3 if promise_names else 0, lambda: self.choose_uniform(*promise_names)),
        )
        max_reaction_count = 2 if scope.depth < 2 else 1
        for _ in range(self.rng.randint(0, max_reaction_count)):
            method_name = self.choose_uniform("then", "then", "then", "catch", "catch", "finally")
            promise += f" {method_name} {self.generate_promise_callback(nested_scope)}"
        return promise

    def generate_logged_await(self, scope: Scope) -> str:
        return self.generate_log(f"await {self.generate_awaitable(scope)}")

    def generate_async_body(self, scope: Scope) -> list[str]:
        return [*self.generate_body(scope), self.generate_logged_await(scope), self.generate_return_or_throw(scope)]
