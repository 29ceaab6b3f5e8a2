"""The condition of a Dask `df[...]` as a filter for Lamella.

pandas still applies the condition afterwards, so a filter may keep rows that the condition drops, but
never the other way round.
"""

import datetime
import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from dask._task_spec import DataNode
from dask.dataframe.dask_expr import _accessor as accessors
from dask.dataframe.dask_expr import _expr as nodes
from pyarrow import types

from lamella import _sql
from lamella._expressions import is_text, literal
from lamella._sql import Untranslatable

COMPARISONS = {nodes.EQ: "=", nodes.NE: "!=", nodes.LT: "<", nodes.LE: "<=", nodes.GT: ">", nodes.GE: ">="}

#: The operators for the lower and the upper bound of `between`.
BOUNDS = {"both": (">=", "<="), "left": (">=", "<"), "right": (">", "<="), "neither": (">", "<")}

#: Operations whose result for a row does not depend on which other rows were read.
ROW_BY_ROW = (
    nodes.Projection,
    nodes.Binop,
    nodes.Unaryop,
    nodes.Between,
    nodes.Isin,
    nodes.IsNa,
    nodes.NotNull,
    nodes._DelayedExpr,
    accessors.FunctionMap,
    accessors.PropertyMap,
)


class ConditionTranslator:
    def __init__(self, read: Any, fields: Mapping[Any, pa.Field]) -> None:
        """`read` is the expression that reads the frame, and `fields` has the field for each column label."""
        self.read = read
        self.fields = fields

    def translate(self, predicate: Any) -> str | None:
        # In `df[(df.a > 0) & (df.b > df.b.mean())]`, skipping rows would change the mean.
        if not all(node._name == self.read._name or isinstance(node, ROW_BY_ROW) for node in predicate.walk()):
            return None
        try:
            return self.condition(predicate, depth=0)
        except Untranslatable:
            return None

    def condition(self, node: Any, depth: int) -> str:
        if depth > _sql.MAX_DEPTH:
            raise Untranslatable
        if isinstance(node, nodes.And):
            parts = []
            for side in (node.left, node.right):
                with suppress(Untranslatable):
                    parts.append(self.condition(side, depth + 1))
            if not parts:
                raise Untranslatable
            return _sql.all_of(parts)
        if isinstance(node, nodes.Or):
            return _sql.any_of([self.condition(node.left, depth + 1), self.condition(node.right, depth + 1)])
        if type(node) in COMPARISONS:
            return comparison(self.field(node.left), COMPARISONS[type(node)], node.right)
        if isinstance(node, nodes.Between) and node.inclusive in BOUNDS:
            lower, upper = BOUNDS[node.inclusive]
            field = self.field(node.frame)
            return _sql.all_of([comparison(field, lower, node.left), comparison(field, upper, node.right)])
        if isinstance(node, nodes.Isin):
            return among(self.field(node.frame), constants(node.operand("values")))
        if isinstance(node, nodes.IsNa):
            return is_missing(self.field(node.frame))
        if isinstance(node, nodes.NotNull):
            return f"{_sql.name([self.field(node.frame).name])} IS NOT NULL"
        return comparison(self.field(node), "=", True)

    def field(self, node: Any) -> pa.Field:
        """The field that `node` takes, unchanged, from the frame."""
        if not isinstance(node, nodes.Projection) or node.ndim != 1 or node.frame._name != self.read._name:
            raise Untranslatable
        return self.fields[node.columns[0]]


def comparison(field: pa.Field, operator: str, value: Any) -> str:
    # Categories compare by their position.
    if types.is_dictionary(field.type) and operator not in ("=", "!="):
        raise Untranslatable
    column = _sql.name([field.name])
    test = f"{column} {operator} {operand(value, value_type(field))}"
    # For most of pandas' types, a missing value differs from everything.
    return f"({test} OR {column} IS NULL)" if operator == "!=" else test


def among(field: pa.Field, values: list[Any]) -> str:
    # pandas casts the values that it looks for by other rules than those that it compares with.
    if not (types.is_integer(value_type(field)) or is_text(value_type(field))):
        raise Untranslatable
    return _sql.among(_sql.name([field.name]), [operand(value, value_type(field)) for value in values])


def is_missing(field: pa.Field) -> str:
    column = _sql.name([field.name])
    if types.is_floating(value_type(field)):
        return f"({column} IS NULL OR {column} = {_sql.NAN})"
    return f"{column} IS NULL"


def value_type(field: pa.Field) -> pa.DataType:
    return field.type.value_type if types.is_dictionary(field.type) else field.type


def constants(values: Any) -> list[Any]:
    """The values of an `isin`, if they need no computing."""
    tasks = list(values.obj.dask.values()) if isinstance(values, nodes._DelayedExpr) else []
    match tasks:
        case [DataNode(value=np.ndarray() | list() as held)]:
            return list(held)
    raise Untranslatable


def operand(value: Any, column_type: pa.DataType) -> str:
    if types.is_timestamp(column_type):
        return moment(value, column_type)
    if isinstance(value, np.integer | np.floating | np.bool_ | np.str_):
        value = value.item()
    # A column of integers becomes floats where it has a null, which rounds its large values.
    if isinstance(value, int | float) and (math.isnan(value) or abs(value) >= _sql.EXACT_IN_FLOAT64):
        raise Untranslatable
    try:
        return literal(pa.scalar(value), column_type)
    except (pa.ArrowException, TypeError):
        raise Untranslatable from None


def moment(value: Any, column_type: pa.TimestampType) -> str:
    if not isinstance(value, str | datetime.datetime | np.datetime64):
        raise Untranslatable
    try:
        timestamp = pd.Timestamp(value)
        # pandas reads text without an offset in the column's zone.
        if isinstance(value, str) and timestamp.tz is None:
            timestamp = timestamp.tz_localize(column_type.tz)
    except ValueError:
        raise Untranslatable from None
    is_zoned = column_type.tz is not None
    if timestamp is pd.NaT or is_zoned != (timestamp.tz is not None):
        raise Untranslatable
    return _sql.timestamp(int(timestamp.asm8.view("int64")), timestamp.unit, is_zoned)
