"""`pyarrow.compute` expressions as Lamella's filters, with pyarrow's meanings."""

from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from lamella import _sql
from lamella._expressions_tree import Call, Constant, FieldReference, Node, field_references, operands, parse
from lamella._sql import Untranslatable

COMPARISONS = {"equal": "=", "not_equal": "!=", "less": "<", "less_equal": "<=", "greater": ">", "greater_equal": ">="}

#: The wildcards before and after the text that each function looks for.
SEARCHES = {"starts_with": ("", "%"), "ends_with": ("%", ""), "match_substring": ("%", "%")}

#: The two values of `null_matching_behavior` that `is_in` has in Python.
NULL_MATCHES_NULL = 0
NULL_MATCHES_NOTHING = 1


class FilterColumn(NamedTuple):
    sql: str
    type: pa.DataType


def split(expression: pc.Expression, schema: pa.Schema) -> tuple[str | None, pc.Expression | None]:
    """The SQL that Lamella applies, and the expression that pyarrow must still apply to the rows that pass."""
    root = parse(expression)
    if root is None:
        return None, expression
    parts = list(operands(root, "and_kleene"))
    translated = []
    for part in parts:
        with suppress(Untranslatable):
            translated.append(condition(part, schema, depth=0))
    rest = None if len(translated) == len(parts) else expression
    return (_sql.all_of(translated) if translated else None), rest


def columns_of(expression: pc.Expression, schema: pa.Schema) -> list[str] | None:
    """The top-level columns that `expression` uses, or None if it may use any."""
    root = parse(expression)
    if root is None:
        return None
    names = dict.fromkeys(reference.path[0] for reference in field_references(root))
    return [name for name in names if schema.get_all_field_indices(name)]


def condition(node: Node, schema: pa.Schema, depth: int) -> str:
    """SQL that is true, false and null for the same rows as `node`."""
    if depth > _sql.MAX_DEPTH:
        raise Untranslatable
    match node:
        case FieldReference():
            return comparison(column(node, schema), "=", pa.scalar(True))
        case Call("and_kleene"):
            return _sql.all_of(condition(part, schema, depth + 1) for part in operands(node, "and_kleene"))
        case Call("or_kleene"):
            return _sql.any_of(condition(part, schema, depth + 1) for part in operands(node, "or_kleene"))
        case Call("invert", [operand]):
            return f"NOT ({condition(operand, schema, depth + 1)})"
        case Call(function, [FieldReference() as field, Constant(value)]) if function in COMPARISONS:
            return comparison(column(field, schema), COMPARISONS[function], value)
        case Call(function, [Constant(value), FieldReference() as field]) if function in COMPARISONS:
            return comparison(column(field, schema), _sql.SWAPPED[COMPARISONS[function]], value)
        # DuckDB spells `is_nan` this way.
        case Call("not_equal", [FieldReference() as field, same]) if field == same:
            return column_test("is_nan", column(field, schema), None)
        case Call(function, [FieldReference() as field], options):
            return column_test(function, column(field, schema), options)
        # DuckDB spells SQL's IN this way, since pyarrow's `is_in` is never null.
        case Call("if_else", [Call("is_valid", [field]), Call("is_in", [tested], options), Constant(otherwise)]) if (
            isinstance(field, FieldReference) and field == tested and not otherwise.is_valid
        ):
            return among(column(field, schema), options["value_set"].values.drop_null())
    raise Untranslatable


def column(reference: FieldReference, schema: pa.Schema) -> FilterColumn:
    parent = schema
    for name in reference.path:
        if not isinstance(parent, pa.Schema | pa.StructType) or parent.get_field_index(name) < 0:
            raise Untranslatable
        parent = parent.field(name).type
    value_type = parent.value_type if types.is_dictionary(parent) else parent
    return FilterColumn(_sql.name(reference.path), value_type)


def comparison(column: FilterColumn, operator: str, value: pa.Scalar) -> str:
    if column.type == pa.float32() and value.type == pa.float64() and operator not in ("=", "!="):
        operator, value = nearest_float32_bound(operator, value)
    operand = literal(value, column.type)
    if not types.is_floating(column.type):
        return f"{column.sql} {operator} {operand}"
    # In SQL, NaN equals itself and is above all numbers. For pyarrow it is only ever unequal.
    if operand == _sql.NAN:
        raise Untranslatable
    if operator in (">", ">="):
        return f"({column.sql} {operator} {operand} AND {column.sql} != {_sql.NAN})"
    return f"{column.sql} {operator} {operand}"


def nearest_float32_bound(operator: str, bound: pa.Scalar) -> tuple[str, pa.Scalar]:
    """The comparison with a 32-bit float that passes the same 32-bit floats as one with `bound`."""
    nearest = bound.cast(pa.float32())
    is_lower_bound = operator in (">", ">=")
    if bound.is_valid and nearest.as_py() > bound.as_py():
        return (">=" if is_lower_bound else "<"), nearest
    if bound.is_valid and nearest.as_py() < bound.as_py():
        return (">" if is_lower_bound else "<="), nearest
    return operator, nearest


def column_test(function: str, column: FilterColumn, options: pa.StructScalar) -> str:
    """A function of one column."""
    is_float = types.is_floating(column.type)
    match function:
        case "is_valid":
            return f"{column.sql} IS NOT NULL"
        case "is_null" if is_float and options is not None and options["nan_is_null"].as_py():
            return f"({column.sql} IS NULL OR {column.sql} = {_sql.NAN})"
        case "is_null":
            return f"{column.sql} IS NULL"
        case "is_nan" if is_float:
            return f"{column.sql} = {_sql.NAN}"
        case "is_in":
            return is_in(column, options["value_set"].values, options["null_matching_behavior"].as_py())
    if function not in (*SEARCHES, "match_like") or not is_text(column.type) or options["ignore_case"].as_py():
        raise Untranslatable
    pattern = options["pattern"].as_py()
    if function in SEARCHES:
        before, after = SEARCHES[function]
        return _sql.like(column.sql, before, pattern, after)
    if "\\" in pattern:
        raise Untranslatable
    return f"{column.sql} LIKE {_sql.text(pattern)}"


def is_in(column: FilterColumn, values: pa.Array, null_matching: int) -> str:
    if null_matching not in (NULL_MATCHES_NULL, NULL_MATCHES_NOTHING):
        raise Untranslatable
    # pyarrow looks floats up by their bits, so it tells the two zeros apart, and the many NaNs.
    if types.is_floating(column.type) and any(value == 0 or value != value for value in values.to_pylist()):  # noqa: PLR0124
        raise Untranslatable
    test = among(column, values.drop_null())
    if values.null_count and null_matching == NULL_MATCHES_NULL:
        return f"({test} OR {column.sql} IS NULL)"
    return f"({test} AND {column.sql} IS NOT NULL)"


def among(column: FilterColumn, values: pa.Array) -> str:
    return _sql.among(column.sql, [literal(value, column.type) for value in values])


def literal(value: pa.Scalar, column_type: pa.DataType) -> str:
    """`value` as SQL, if pyarrow compares it with such a column without rounding either."""
    if not value.is_valid:
        raise Untranslatable
    value_type = value.type
    is_exact_number = types.is_integer(value_type) or types.is_decimal(value_type)
    is_binary_number = types.is_integer(value_type) or types.is_floating(value_type)

    if types.is_integer(column_type) and (is_exact_number or is_binary_number):
        return _sql.exact_number(value.as_py())
    if types.is_decimal(column_type) and is_exact_number:
        return _sql.exact_number(value.as_py())
    if column_type in (pa.float32(), pa.float64()) and is_binary_number:
        return _sql.float_number(value.as_py(), column_type.bit_width)
    if is_text(column_type) and is_text(value_type):
        return _sql.text(value.as_py())
    if is_bytes(column_type) and is_bytes(value_type):
        return _sql.binary(value.as_py())
    if types.is_boolean(column_type) and types.is_boolean(value_type):
        return _sql.boolean(value.as_py())
    if types.is_date(column_type) and types.is_date32(value_type):
        return _sql.date(value.value)
    if types.is_time(column_type) and types.is_time(value_type):
        return _sql.time(value.value, value_type.unit)
    if types.is_timestamp(column_type) and types.is_timestamp(value_type):
        is_zoned = column_type.tz is not None
        if is_zoned == (value_type.tz is not None):
            return _sql.timestamp(value.value, value_type.unit, is_zoned)
    raise Untranslatable


def is_text(data_type: pa.DataType) -> bool:
    return data_type in (pa.string(), pa.large_string(), pa.string_view())


def is_bytes(data_type: pa.DataType) -> bool:
    return data_type in (pa.binary(), pa.large_binary(), pa.binary_view()) or types.is_fixed_size_binary(data_type)
