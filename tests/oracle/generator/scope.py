"""The variables and enclosing constructs at one position in a generated program."""

from dataclasses import dataclass, replace
from enum import Enum, auto


class VariableType(Enum):
    """Only a `VALUE` or a `COUNTER` is converted to a string, because that of a handle or function is not portable."""

    VALUE = auto()
    COUNTER = auto()
    PROMISE = auto()
    TIMER = auto()
    IMMEDIATE = auto()
    FUNCTION = auto()
    RESOLVER = auto()


@dataclass(frozen=True)
class Variable:
    name: str
    variable_type: VariableType
    is_assignable: bool = False


@dataclass(frozen=True)
class Scope:
    """An immutable lexical scope. Each `with_` or `enter_` method returns a new one."""

    variables: tuple[Variable, ...] = ()
    depth: int = 0
    is_async: bool = False
    is_in_function: bool = False
    is_in_loop: bool = False
    # Whether an exception thrown in this scope is caught or becomes a rejection.
    is_throw_handled: bool = False
    # Before the first poll, Node's start-up races with an unreferenced immediate, which interposer.c cannot control.
    is_after_poll: bool = False

    def with_variables(self, *new_variables: Variable) -> "Scope":
        """Declares `new_variables`, which shadow existing variables of the same name."""
        shadowed_names = {variable.name for variable in new_variables}
        visible_variables = [variable for variable in self.variables if variable.name not in shadowed_names]
        return replace(self, variables=(*visible_variables, *new_variables))

    def get_names(self, *variable_types: VariableType) -> list[str]:
        """Returns the names of the variables that have one of `variable_types`."""
        return [variable.name for variable in self.variables if variable.variable_type in variable_types]

    def get_assignable_names(self) -> list[str]:
        return [variable.name for variable in self.variables if variable.is_assignable]

    def enter_block(self) -> "Scope":
        return replace(self, depth=self.depth + 1)

    def enter_function(self, *, is_async: bool = False, is_throw_handled: bool = False) -> "Scope":
        return replace(
            self.enter_block(),
            is_async=is_async,
            is_in_function=True,
            is_in_loop=False,
            is_throw_handled=is_throw_handled or is_async,
        )


def create_assignable_variable(name: str) -> Variable:
    return Variable(name, VariableType.VALUE, is_assignable=True)
