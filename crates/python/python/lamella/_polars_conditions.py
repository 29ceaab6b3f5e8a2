"""Polars' predicates as Lamella's filters. Both put NaN above all numbers, and use SQL's logic for null.

An expression shows its kind only in its JSON form, which Polars does not keep stable. Whatever is not
recognised here is left to Polars.
"""

import json
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

import polars as pl

from lamella import _sql
from lamella._sql import Untranslatable

COMPARISONS = {"Eq": "=", "NotEq": "!=", "Lt": "<", "LtEq": "<=", "Gt": ">", "GtEq": ">="}
AND = ("And", "LogicalAnd")
OR = ("Or", "LogicalOr")

#: The operators for the lower and the upper bound of `is_between`.
BOUNDS = {"Both": (">=", "<="), "Left": (">=", "<"), "Right": (">", "<="), "None": (">", "<")}

REGEX_SYNTAX = re.compile(r"[\\.+*?()|\[\]{}^$]")

#: Decimals of up to this many digits stay distinct, and in order, as 64-bit floats.
FLOAT64_DIGITS = 15


class PolarsNode(NamedTuple):
    expression: pl.Expr
    json: Any

    def inputs(self) -> list["PolarsNode"]:
        match self.json:
            case {"BinaryExpr": {"left": left, "right": right}}:
                trees = [left, right]
            case {"Function": {"input": trees}}:
                pass
            case {"Cast": {"expr": inner}}:
                trees = [inner]
            case _:
                raise Untranslatable
        # `pop` gives the last input first.
        expressions = reversed(self.expression.meta.pop())
        return [PolarsNode(expression, tree) for expression, tree in zip(expressions, trees, strict=True)]

    def operands(self, operators: tuple[str, ...]) -> Iterator["PolarsNode"]:
        """The operands of a chain of one operator, such as the parts of `a & b & c`."""
        pending = [self]
        while pending:
            node = pending.pop()
            match node.json:
                case {"BinaryExpr": {"op": operator}} if operator in operators:
                    pending.extend(reversed(node.inputs()))
                case _:
                    yield node

    def constant(self) -> pl.Series:
        """The value of a literal, as a series of one row."""
        match self.json:
            case {"Literal": {"Scalar": _} | {"Dyn": _}}:
                return pl.select(self.expression).to_series()
        raise Untranslatable


class PolarsColumn(NamedTuple):
    path: list[str]
    stored_type: Any
    #: The type in which Polars compares the column, after a cast.
    compared_type: Any

    @property
    def sql(self) -> str:
        return _sql.name(self.path)


def split(predicate: pl.Expr, schema: pl.Schema) -> tuple[str | None, list[pl.Expr]]:
    """The SQL that Lamella applies, and the conditions that Polars must apply to the rows that pass."""
    try:
        root = PolarsNode(predicate, json.loads(predicate.meta.serialize(format="json")))
    except (pl.exceptions.PolarsError, RecursionError):
        return None, [predicate]
    translated = []
    rest = []
    for part in root.operands(AND):
        try:
            translated.append(condition(part, schema, depth=0))
        except Untranslatable:
            rest.append(part.expression)
    return (_sql.all_of(translated) if translated else None), rest


def condition(node: PolarsNode, schema: pl.Schema, depth: int) -> str:
    """SQL that is true, false and null for the same rows as `node`."""
    if depth > _sql.MAX_DEPTH:
        raise Untranslatable
    match node.json:
        case {"BinaryExpr": {"op": operator}} if operator in AND:
            return _sql.all_of(condition(part, schema, depth + 1) for part in node.operands(AND))
        case {"BinaryExpr": {"op": operator}} if operator in OR:
            return _sql.any_of(condition(part, schema, depth + 1) for part in node.operands(OR))
        case {"BinaryExpr": {"op": operator, "left": {"Literal": _}}} if operator in COMPARISONS:
            value, tested = node.inputs()
            return comparison(column(tested, schema), _sql.SWAPPED[COMPARISONS[operator]], value)
        case {"BinaryExpr": {"op": operator}} if operator in COMPARISONS:
            tested, value = node.inputs()
            return comparison(column(tested, schema), COMPARISONS[operator], value)
        case {"Function": {"function": {"Boolean": "Not"}}}:
            return f"NOT ({condition(node.inputs()[0], schema, depth + 1)})"
        case {"Function": {"function": {"Boolean": function}}}:
            tested, *arguments = node.inputs()
            return boolean_function(function, column(tested, schema), arguments)
        case {"Function": {"function": {"StringExpr": function}, "input": [_, _]}}:
            tested, pattern = node.inputs()
            return text_search(function, column(tested, schema), pattern.constant())
    flag = column(node, schema)
    if flag.stored_type != pl.Boolean:
        raise Untranslatable
    return f"{flag.sql} = TRUE"


def column(node: PolarsNode, schema: pl.Schema) -> PolarsColumn:
    match node.json:
        case {"Column": name} if name in schema:
            return PolarsColumn([name], schema[name], schema[name])
        case {"Function": {"function": {"StructExpr": {"FieldByName": name}}}}:
            parent = column(node.inputs()[0], schema)
            if isinstance(parent.stored_type, pl.Struct) and (field_type := parent.stored_type.to_schema().get(name)):
                return PolarsColumn([*parent.path, name], field_type, field_type)
        case {"Cast": _}:
            inner = column(node.inputs()[0], schema)
            target = pl.LazyFrame(schema=schema).select(node.expression).collect_schema().dtypes()[0]
            if inner.compared_type == inner.stored_type and keeps_order(inner.stored_type, target):
                return inner._replace(compared_type=target)
    raise Untranslatable


def keeps_order(stored: Any, target: Any) -> bool:
    """Whether a cast never fails, and leaves comparisons with the literals that `literals` accepts unchanged."""
    if stored.is_integer():
        is_wider = target == pl.Int64 and stored not in (pl.UInt64, pl.Int128)
        return bool(is_wider or target in (pl.Int128, pl.Float64))
    if stored.is_decimal() and target.is_decimal():
        has_whole_digits = target.precision - target.scale >= stored.precision - stored.scale
        return bool(has_whole_digits and target.scale >= stored.scale)
    if stored.is_decimal():
        return bool(target == pl.Float64 and stored.precision <= FLOAT64_DIGITS)
    if stored == pl.Date and target == pl.Datetime:
        return bool(target.time_zone is None and target.time_unit != "ns")
    if stored == pl.Datetime and target == pl.Datetime:
        return bool(stored.time_zone == target.time_zone and is_coarser(target, stored))
    return bool(stored == pl.Float32 and target == pl.Float64)


def is_coarser(first: pl.Datetime, second: pl.Datetime) -> bool:
    return _sql.NANOSECONDS_IN[first.time_unit] > _sql.NANOSECONDS_IN[second.time_unit]


def comparison(tested: PolarsColumn, operator: str, value: PolarsNode) -> str:
    if tested.stored_type == pl.Categorical and operator not in ("=", "!="):
        raise Untranslatable
    if tested.stored_type == pl.Datetime and tested.compared_type != tested.stored_type:
        return rounded_comparison(tested, operator, value.constant())
    (operand,) = literals(value.constant(), tested)
    return f"{tested.sql} {operator} {operand}"


def rounded_comparison(tested: PolarsColumn, operator: str, value: pl.Series) -> str:
    """Polars rounds a column of nanoseconds down to compare it with a `datetime`, which then stands for a range."""
    compared = tested.compared_type
    count = value.to_physical().item()
    # After 1970, it makes no difference whether Polars rounds down or towards zero.
    if value.dtype != compared or count is None or count <= 0:
        raise Untranslatable
    start = _sql.timestamp(count, compared.time_unit, compared.time_zone is not None)
    end = _sql.timestamp(count + 1, compared.time_unit, compared.time_zone is not None)
    within = f"({tested.sql} >= {start} AND {tested.sql} < {end})"
    return {
        "=": within,
        "!=": f"NOT {within}",
        "<": f"{tested.sql} < {start}",
        "<=": f"{tested.sql} < {end}",
        ">": f"{tested.sql} >= {end}",
        ">=": f"{tested.sql} >= {start}",
    }[operator]


def boolean_function(function: Any, tested: PolarsColumn, arguments: list[PolarsNode]) -> str:
    match function:
        case "IsNull":
            return f"{tested.sql} IS NULL"
        case "IsNotNull":
            return f"{tested.sql} IS NOT NULL"
        case "IsNan" if tested.stored_type.is_float():
            return f"{tested.sql} = {_sql.NAN}"
        case "IsNotNan" if tested.stored_type.is_float():
            return f"{tested.sql} != {_sql.NAN}"
        case {"IsBetween": {"closed": closed}} if closed in BOUNDS:
            return _sql.all_of(comparison(tested, *bound) for bound in zip(BOUNDS[closed], arguments, strict=True))
        case {"IsIn": {"nulls_equal": False}}:
            values = arguments[0].constant()
            if isinstance(values.dtype, pl.List) and not values.has_nulls():
                return _sql.among(tested.sql, literals(values[0].drop_nulls(), tested))
    raise Untranslatable


def text_search(function: Any, tested: PolarsColumn, pattern: pl.Series) -> str:
    part = pattern.item()
    if tested.stored_type != pl.String or not isinstance(part, str):
        raise Untranslatable
    match function:
        case "StartsWith":
            return _sql.like(tested.sql, "", part, "%")
        case "EndsWith":
            return _sql.like(tested.sql, "%", part, "")
        case {"Contains": {"literal": is_literal}} if is_literal or not REGEX_SYNTAX.search(part):
            return _sql.like(tested.sql, "%", part, "%")
    raise Untranslatable


def literals(values: pl.Series, tested: PolarsColumn) -> list[str]:
    """`values` as SQL, if Polars compares them with the column without rounding either."""
    if values.has_nulls():
        raise Untranslatable
    stored = tested.stored_type
    given: Any = values.dtype
    if stored.is_numeric():
        return numbers(values, tested)
    if stored in (pl.String, pl.Categorical) and given in (pl.String, pl.Categorical):
        return [_sql.text(value) for value in values]
    if stored == pl.Date and given == tested.compared_type == pl.Datetime:
        return [_sql.timestamp(count, given.time_unit, is_zoned=False) for count in values.to_physical()]
    if stored != given or stored != tested.compared_type:
        raise Untranslatable
    if stored == pl.Binary:
        return [_sql.binary(value) for value in values]
    if stored == pl.Boolean:
        return [_sql.boolean(value) for value in values]
    if stored == pl.Date:
        return [_sql.date(days) for days in values.to_physical()]
    if stored == pl.Time:
        return [_sql.time(count, "ns") for count in values.to_physical()]
    if stored == pl.Datetime:
        return [_sql.timestamp(count, given.time_unit, given.time_zone is not None) for count in values.to_physical()]
    raise Untranslatable


def numbers(values: pl.Series, tested: PolarsColumn) -> list[str]:
    stored = tested.stored_type
    compared = tested.compared_type
    given = values.dtype
    if (compared.is_integer() and given.is_integer()) or (compared.is_decimal() and given.is_decimal()):
        return [_sql.exact_number(value) for value in values]
    if compared not in (pl.Float32, pl.Float64) or given != compared:
        raise Untranslatable
    if stored.is_float():
        return [_sql.float_number(value, 32 if stored == pl.Float32 else 64) for value in values]
    if stored.is_integer():
        return [_sql.exact_number(value) for value in values]
    if not all(math.isfinite(value) for value in values):
        raise Untranslatable
    # A short decimal rounds to a given float only if it is that float's shortest form.
    return [_sql.exact_number(Decimal(repr(value))) for value in values]
