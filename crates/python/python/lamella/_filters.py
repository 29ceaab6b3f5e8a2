"""pyarrow's lists of tuples, with pyarrow's meanings, as a tree for the native module."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any, TypeAlias

from lamella._literals import NAN, Typed, Value, literal
from lamella.errors import ArgumentError

Condition: TypeAlias = tuple[str, str, Any]
# SQL text, lists of conditions, or a `pyarrow.compute.Expression`.
Filters: TypeAlias = Any
Tree: TypeAlias = "str | tuple[str, Sequence[Tree]] | tuple[str, str, Sequence[Value]]"

COMPARISONS = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
MEMBERSHIPS = ("in", "not in")
# The native module converts these itself, which is much quicker for a long list.
NATIVE_TYPES = {bool, int, float, str, bytes}


def alternatives(filters: Any) -> list[list[Condition]]:
    """The checked conditions. A row is kept if it meets all those of any inner list."""
    if not isinstance(filters, list | tuple):
        kinds = "SQL text, an expression or lists of (column, operator, value)"
        raise TypeError(f"filters are {kinds}, not {type(filters).__name__}")
    is_one_list = filters and filters[0] and isinstance(filters[0][0], str)
    groups: Any = [filters] if is_one_list else filters
    if not groups or not all(groups):
        raise ArgumentError("a list of filters is empty; pass None to keep every row")
    return [[checked(condition) for condition in group] for group in groups]


def checked(condition: Any) -> Condition:
    if isinstance(condition, str) or len(condition) != 3:
        raise ArgumentError(f"filters are a list of (column, operator, value), and {condition!r} is not one")
    column, symbol, operand = condition
    if symbol in MEMBERSHIPS:
        return column, symbol, members(symbol, operand)
    if symbol not in COMPARISONS:
        raise ArgumentError(f'"{symbol}" is not a valid operator; use {", ".join([*COMPARISONS, *MEMBERSHIPS])}')
    return column, symbol, operand


def members(symbol: str, operand: Any) -> list[Any]:
    if isinstance(operand, str | bytes) or not isinstance(operand, Iterable):
        raise TypeError(f"{symbol!r} takes a list or a set, not {type(operand).__name__}")
    array: Any = operand
    if hasattr(array, "to_pylist"):
        return list(array.to_pylist())
    # NumPy's `tolist` would turn times in nanoseconds into plain numbers.
    if getattr(getattr(array, "dtype", None), "kind", "") in ("i", "u", "f", "U"):
        return list(array.tolist())
    return list(operand)


def to_tree(filters: Any, holds_floats: Callable[[str], bool]) -> Tree:
    groups = alternatives(filters)
    return ("or", [("and", [condition_tree(each, holds_floats) for each in group]) for group in groups])


def condition_tree(condition: Condition, holds_floats: Callable[[str], bool]) -> Tree:
    column, symbol, operand = condition
    if symbol in MEMBERSHIPS:
        is_among = membership_tree(column, operand)
        return is_among if symbol == "in" else ("not", [is_among])

    # In SQL, NaN equals itself and is above all numbers. For pyarrow it is only ever unequal.
    value = literal(operand)
    if value == NAN:
        return ("not", [(column, "is null", [])]) if symbol == "!=" else (column, "in", [])
    test: Tree = (column, symbol, [value])
    is_number = isinstance(value, Typed) and value.kind == "number"
    if symbol in (">", ">=") and is_number and holds_floats(column):
        return ("and", [test, (column, "!=", [NAN])])
    return test


def membership_tree(column: str, operand: list[Any]) -> Tree:
    if set(map(type, operand)) <= NATIVE_TYPES:
        return (column, "in", operand)
    values = [value if type(value) in NATIVE_TYPES else literal(value) for value in operand]
    present = [value for value in values if value is not None]
    if len(present) == len(values):
        return (column, "in", present)
    return ("or", [(column, "in", present), (column, "is null", [])])


def is_expression(filters: Any) -> bool:
    return type(filters).__name__ == "Expression" and type(filters).__module__.startswith("pyarrow")


def filters_to_expression(filters: Filters) -> Any:
    """Lists of `(column, operator, value)` as a `pyarrow.compute.Expression`."""
    from pyarrow.compute import field

    def expression(condition: Condition) -> Any:
        column, symbol, operand = condition
        if symbol in COMPARISONS:
            return COMPARISONS[symbol](field(column), operand)
        is_among = field(column).isin(operand)
        return is_among if symbol == "in" else ~is_among

    if is_expression(filters):
        return filters
    return reduce(operator.or_, (reduce(operator.and_, map(expression, group)) for group in alternatives(filters)))


def _filters_to_expression(filters: Filters) -> Any:
    """pyarrow's earlier name for `filters_to_expression`, which programs written for it still call."""
    warnings.warn("_filters_to_expression is deprecated; use filters_to_expression", FutureWarning, stacklevel=2)
    return filters_to_expression(filters)
