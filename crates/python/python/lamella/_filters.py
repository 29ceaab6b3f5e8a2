"""pyarrow's lists of tuples, with pyarrow's meanings, as a tree for the native module."""

import datetime
import math
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple, TypeAlias
from uuid import UUID

from lamella import _lamella
from lamella._options import Decoding
from lamella.errors import ArgumentError


class Number(NamedTuple):
    digits: str


Condition: TypeAlias = tuple[str, str, Any]
Filters: TypeAlias = str | Sequence[Condition] | Sequence[Sequence[Condition]] | None
Value: TypeAlias = bool | str | bytes | Number | None
Tree: TypeAlias = "str | tuple[str, Sequence[Tree]] | tuple[str, str, Sequence[Value]]"

NAN = Number("nan")
COMPARISONS = ("=", "==", "!=", "<", "<=", ">", ">=")


def query(source: _lamella.Source, columns: list[str] | None, filters: Filters, decoding: Decoding) -> _lamella.Query:
    if filters is None or isinstance(filters, str):
        return _lamella.Query(source, columns, filters, decoding)
    if not isinstance(filters, list | tuple):
        raise TypeError(f"filters are SQL text or lists of (column, operator, value), not {type(filters).__name__}")
    groups: Any = [filters] if filters and filters[0] and isinstance(filters[0][0], str) else filters
    if not groups or not all(groups):
        raise ArgumentError("a list of filters is empty; pass None to keep every row")
    holds_floats = cache(_lamella.Query(source, None, None, decoding).holds_floats)
    tree: Tree = ("or", [("and", [condition(each, holds_floats) for each in group]) for group in groups])
    return _lamella.Query(source, columns, tree, decoding)


def condition(parts: Any, holds_floats: Callable[[str], bool]) -> Tree:
    if isinstance(parts, str) or len(parts) != 3:
        raise ArgumentError(f"filters are a list of (column, operator, value), and {parts!r} is not one")
    column, operator, operand = parts
    if operator in ("in", "not in"):
        if isinstance(operand, str | bytes) or not isinstance(operand, Iterable):
            raise TypeError(f"{operator!r} takes a list or a set, not {type(operand).__name__}")
        values = [literal(value) for value in operand]
        among: list[Tree] = [(column, "in", [value for value in values if value is not None])]
        if None in values:
            among.append((column, "is null", []))
        return ("or", among) if operator == "in" else ("not", [("or", among)])
    if operator not in COMPARISONS:
        raise ArgumentError(f"{operator!r} is not one of {', '.join(COMPARISONS)}, in, not in")

    # In SQL, NaN equals itself and is above all numbers. For pyarrow it is only ever unequal.
    value = literal(operand)
    if value == NAN:
        return ("not", [(column, "is null", [])]) if operator == "!=" else (column, "in", [])
    test: Tree = (column, operator, [value])
    if operator in (">", ">=") and isinstance(value, Number) and holds_floats(column):
        return ("and", [test, (column, "!=", [NAN])])
    return test


def literal(value: Any) -> Value:
    kind = type(value).__name__
    if kind in ("NAType", "NaTType"):
        return None
    if kind == "datetime64":
        return None if str(value) == "NaT" else str(value)
    if hasattr(value, "as_py"):
        value = value.as_py()
    elif type(value).__module__ == "numpy" and kind != "timedelta64":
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
        case datetime.date() | datetime.time():
            return value.isoformat()
        case UUID():
            return value.bytes
    raise TypeError(f"a filter cannot compare with a {kind}")
