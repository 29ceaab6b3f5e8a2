"""pyarrow's lists of tuples, with pyarrow's meanings, as a tree for the native module."""

from __future__ import annotations

import datetime
import math
import operator
import warnings
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import reduce
from typing import Any, NamedTuple, TypeAlias
from uuid import UUID

from lamella.errors import ArgumentError, UnsupportedError


class Typed(NamedTuple):
    """A number, date, timestamp or duration, spelled as text."""

    kind: str
    text: str


def Number(digits: str) -> Typed:
    """A number in decimal notation, of which no digit is lost."""
    return Typed("number", digits)


Condition: TypeAlias = tuple[str, str, Any]
# SQL text, lists of conditions, or a `pyarrow.compute.Expression`.
Filters: TypeAlias = Any
Value: TypeAlias = bool | int | float | str | bytes | Typed | None
Tree: TypeAlias = "str | tuple[str, Sequence[Tree]] | tuple[str, str, Sequence[Value]]"

NAN = Number("nan")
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


def literal(value: Any) -> Value:
    kind = type(value).__name__
    if kind in ("NAType", "NaTType"):
        return None
    if kind in ("datetime64", "timedelta64"):
        return numpy_time(value)
    if hasattr(value, "as_py"):
        value = value.as_py()
    elif type(value).__module__ == "numpy":
        value = value.item()
    match value:
        case None | bool() | str() | bytes():
            return value
        case float() if math.isnan(value):
            return NAN
        # The shortest form of a large whole float has zeros in place of its real digits.
        case float() if value.is_integer():
            return Number(str(int(value)))
        case int():
            return Number(str(int(value)))
        case float() | Decimal():
            return Number(str(value))
        case datetime.datetime():
            return Typed("timestamp", value.isoformat())
        case datetime.date():
            return Typed("date", value.isoformat())
        case datetime.time():
            return value.isoformat()
        case datetime.timedelta():
            microseconds = (value.days * 86_400 + value.seconds) * 10**6 + value.microseconds
            # Only the Timedelta of pandas has nanoseconds.
            return duration(microseconds * 1000 + getattr(value, "nanoseconds", 0))
        case UUID():
            return value.bytes
    raise UnsupportedError(f"a filter cannot compare with a {kind}")


def numpy_time(value: Any) -> Value:
    if str(value) == "NaT":
        return None
    if value.dtype.name.endswith("[ns]"):
        return Typed("timestamp", str(value)) if value.dtype.kind == "M" else duration(value.item())
    plain = value.item()
    # NumPy gives a bare count where Python's own types cannot hold the value.
    if isinstance(plain, int):
        raise UnsupportedError(f"a filter cannot compare with {value!r}")
    return literal(plain)


def duration(nanoseconds: int) -> Typed:
    seconds, fraction = divmod(abs(nanoseconds), 10**9)
    sign = "-" if nanoseconds < 0 else ""
    return Typed("duration", f"{sign}PT{seconds}.{fraction:09}S")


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
