"""Test-case reduction for indented source text."""

from collections.abc import Callable


def get_indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def starts_with_closing_brace(line: str) -> bool:
    return line.lstrip().startswith("}")


def find_statement_end(lines: list[str], start_index: int) -> int:
    """Returns the index after the statement at `start_index`, including its nested lines and closing braces."""
    start_indentation = get_indentation(lines[start_index])
    for index in range(start_index + 1, len(lines)):
        indentation = get_indentation(lines[index])
        is_nested = indentation > start_indentation
        is_block_end = indentation == start_indentation and starts_with_closing_brace(lines[index])
        if not is_nested and not is_block_end:
            return index
    return len(lines)


def reduce_source(source: str, reproduces_failure: Callable[[str], bool]) -> str:
    """Removes statements from `source` until no removal leaves a text for which `reproduces_failure` is true."""
    lines = source.splitlines()
    index = 0
    has_removed_statement = False
    while index < len(lines):
        remaining_lines = lines[:index] + lines[find_statement_end(lines, index) :]
        if not starts_with_closing_brace(lines[index]) and reproduces_failure("\n".join(remaining_lines)):
            lines = remaining_lines
            has_removed_statement = True
        else:
            index += 1
    if not has_removed_statement:
        return source
    return reduce_source("\n".join(lines), reproduces_failure)
