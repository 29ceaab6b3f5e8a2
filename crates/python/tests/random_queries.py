"""A table of awkward values, and seeded random conditions on it in each engine's own language."""

import datetime as dt
import operator
import random
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

ROWS = 600
NAN = float("nan")
INFINITY = float("inf")
OSLO = ZoneInfo("Europe/Oslo")

FLOATS = [NAN, -INFINITY, -1.5, -0.0, 0.0, 0.1, 0.5, 3.0, 1e30, INFINITY]
TEXTS = ["", "a", "ab", "a%b", "a_b", "a!b", "a\\b", "a\nb", "it's", "B", "é", "a long text, past twelve bytes"]
DECIMALS = [Decimal(text) for text in ["-10.00", "-0.01", "0.00", "0.05", "0.07", "0.10", "3.00", "9999999.99"]]
DATES = [dt.date(1600, 2, 29), dt.date(1969, 12, 31), dt.date(1970, 1, 1), dt.date(2024, 10, 27)]
LOCAL_TIMES = [
    dt.datetime.fromisoformat(text) for text in ["1969-12-31 23:59:59.999", "2024-10-27", "2024-10-27 02:30"]
]
# Clocks in Oslo show 02:30 twice on this day.
MOMENTS = [dt.datetime(2024, 10, 27, hour, 30, tzinfo=dt.timezone.utc) for hour in range(4)]
JUST_AFTER = dt.timedelta(microseconds=1)


@dataclass
class Column:
    type: pa.DataType
    values: list[Any]
    #: Further values to compare with, some of which the column's type cannot hold.
    near_misses: list[Any]


COLUMNS = {
    "tiny": Column(pa.int8(), [-128, -1, 0, 1, 3, 127], [2, 300, -0.5, 2.5, 3.0]),
    "big": Column(pa.int64(), [-(2**63), -1, 0, 3, 2**53, 2**53 + 1, 2**63 - 1], [2, 0.5, 2.0**53]),
    "unsigned": Column(pa.uint32(), [0, 3, 2**31, 2**32 - 1], [-1, 2]),
    "double": Column(pa.float64(), FLOATS, [3, 0.25]),
    "single": Column(pa.float32(), FLOATS, [3, 0.25]),
    "price": Column(pa.decimal128(9, 2), DECIMALS, [3, 0.05, 0.07, 0.1, Decimal("0.055")]),
    "text": Column(pa.string(), TEXTS, ["aa", "00ff"]),
    'an "odd".name': Column(pa.string(), TEXTS, []),
    "label": Column(pa.dictionary(pa.int32(), pa.string()), ["b", "a", "c"], ["d"]),
    "bytes": Column(pa.binary(), [b"", b"\x00", b"\x00\xff", b"00ff"], [b"\x01"]),
    "flag": Column(pa.bool_(), [False, True], []),
    "day": Column(pa.date32(), DATES, [dt.date(2000, 1, 1), *LOCAL_TIMES]),
    "clock": Column(pa.time64("us"), [dt.time(0), dt.time(12, 30, 0, 5), dt.time(23, 59, 59)], [dt.time(12, 30)]),
    "local": Column(pa.timestamp("ms"), LOCAL_TIMES, [LOCAL_TIMES[1] + JUST_AFTER, DATES[3]]),
    "nanos": Column(pa.timestamp("ns"), LOCAL_TIMES, [LOCAL_TIMES[1] + JUST_AFTER]),
    "moment": Column(pa.timestamp("us", "Europe/Oslo"), MOMENTS, [moment.astimezone(OSLO) for moment in MOMENTS]),
}
#: The struct `point` has this field.
NESTED = "double"


def table(seed: int) -> pa.Table:
    """Values come in runs, so that statistics rule out some row groups and pages."""
    rng = random.Random(seed)

    def array(column: Column) -> pa.Array:
        values: list[Any] = []
        while len(values) < ROWS:
            values += [rng.choice([None, *column.values])] * rng.choice([1, 1, 2, 5, 40])
        return pa.array(values[:ROWS], column.type)

    arrays = {name: array(column) for name, column in COLUMNS.items()}
    # Python's datetimes have no nanoseconds.
    arrays["nanos"] = pc.add(arrays["nanos"], pa.array([row % 2 for row in range(ROWS)], pa.duration("ns")))
    is_null = pa.array([rng.random() < 0.1 for _ in range(ROWS)])
    point = pa.StructArray.from_arrays([array(COLUMNS[NESTED])], [NESTED], mask=is_null)
    return pa.table({"id": range(ROWS), **arrays, "point": point})


@dataclass
class Condition:
    sql: str
    polars: pl.Expr
    arrow: pc.Expression


COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def condition(rng: random.Random, depth: int = 2) -> Condition:
    kind = rng.choice(["test", "test", "test", "and", "or", "not"]) if depth else "test"
    if kind == "test":
        return column_test(rng)
    left = condition(rng, depth - 1)
    if kind == "not":
        return Condition(f"NOT ({left.sql})", ~left.polars, ~left.arrow)
    right = condition(rng, depth - 1)
    combine = operator.and_ if kind == "and" else operator.or_
    sql = f"({left.sql}) {kind} ({right.sql})"
    return Condition(sql, combine(left.polars, right.polars), combine(left.arrow, right.arrow))


def column_test(rng: random.Random) -> Condition:
    name = rng.choice(list(COLUMNS))
    column = COLUMNS[name]
    sql = '"' + name.replace('"', '""') + '"'
    polars = pl.col(name)
    arrow = pc.field(name)
    if name == NESTED and rng.random() < 0.5:
        sql = f"point.{sql}"
        polars = pl.col("point").struct.field(name)
        arrow = pc.field("point", name)
    value = rng.choice(column.values + column.near_misses)

    match rng.choice(["compare", "compare", "compare", "swapped", "between", "in", "null", "special"]):
        case "swapped":
            return Condition(f"{literal(value)} < {sql}", pl.lit(value) < polars, pc.scalar(value) < arrow)
        case "between":
            high = rng.choice(column.values)
            between = f"{sql} BETWEEN {literal(value)} AND {literal(high)}"
            return Condition(
                between, polars.is_between(pl.lit(value), pl.lit(high)), (arrow >= value) & (arrow <= high)
            )
        case "in":
            values = [*rng.sample(column.values, 2), rng.choice([None, *column.values])]
            among = f"{sql} IN ({', '.join(map(literal, values))})"
            return Condition(among, polars.is_in(values), arrow.isin(values))
        case "null":
            return Condition(f"{sql} IS NULL", polars.is_null(), arrow.is_null(nan_is_null=rng.random() < 0.5))
        case "special" if pa.types.is_floating(column.type):
            return Condition(f"isnan({sql})", polars.is_nan(), arrow.is_nan())
        case "special" if pa.types.is_string(column.type):
            return text_test(rng, Condition(sql, polars, arrow), value[:2])
        case "special" if pa.types.is_boolean(column.type):
            return Condition(sql, polars, arrow)
        case "special" if name == "tiny":
            # Lamella's filters cannot compare two columns.
            return Condition("tiny < id", polars < pl.col("id"), arrow < pc.field("id"))
    symbol, compare = rng.choice(list(COMPARISONS.items()))
    return Condition(f"{sql} {symbol} {literal(value)}", compare(polars, pl.lit(value)), compare(arrow, value))


def text_test(rng: random.Random, column: Condition, part: str) -> Condition:
    arguments = f"({column.sql}, {literal(part)})"
    text = column.polars.str
    return rng.choice(
        [
            Condition(f"starts_with{arguments}", text.starts_with(part), pc.starts_with(column.arrow, part)),
            Condition(f"ends_with{arguments}", text.ends_with(part), pc.ends_with(column.arrow, part)),
            Condition(
                f"contains{arguments}", text.contains(part, literal=True), pc.match_substring(column.arrow, part)
            ),
            Condition(f"{column.sql} LIKE 'a_b'", text.contains("a.b"), pc.match_like(column.arrow, "a_b")),
        ]
    )


def literal(value: Any) -> str:
    """`value` in DuckDB's SQL."""
    match value:
        case None:
            return "NULL"
        case float():
            return f"'{value}'::DOUBLE"
        case str():
            return "'" + value.replace("'", "''") + "'"
        case bytes():
            return f"from_hex('{value.hex()}')"
        case dt.datetime():
            return f"{'TIMESTAMPTZ' if value.tzinfo else 'TIMESTAMP'} '{value}'"
        case dt.date():
            return f"DATE '{value}'"
        case dt.time():
            return f"TIME '{value}'"
    return str(value)
