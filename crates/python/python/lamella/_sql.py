"""The pieces of a filter's SQL text, for the modules that translate each engine's conditions."""

import datetime
import math
import re
import struct
from collections.abc import Iterable, Sequence
from decimal import Decimal

NAN = "'NaN'"

#: The operator that means the same when the two sides of a comparison are swapped.
SWAPPED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

NANOSECONDS_IN = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}

#: Every whole number of a smaller size is exact as a 64-bit float.
EXACT_IN_FLOAT64 = 2**53

#: Conditions that nest deeper are left to the engine, since the SQL parser has a limit of its own.
MAX_DEPTH = 10

EPOCH = datetime.datetime(1970, 1, 1)


class Untranslatable(Exception):
    """Lamella has no filter with exactly this meaning, so the engine must apply the condition."""


def name(path: Sequence[str]) -> str:
    """A column, or a field inside structs."""
    return ".".join('"' + part.replace('"', '""') + '"' for part in path)


def all_of(conditions: Iterable[str]) -> str:
    return "(" + " AND ".join(conditions) + ")"


def any_of(conditions: Iterable[str]) -> str:
    return "(" + " OR ".join(conditions) + ")"


def among(column: str, literals: Sequence[str]) -> str:
    if not literals:
        raise Untranslatable
    return f"{column} IN ({', '.join(literals)})"


def like(column: str, before: str, part: str, after: str) -> str:
    """A test for `part`, taken literally, between the wildcards `before` and `after`."""
    pattern = before + re.sub("[%_!]", r"!\g<0>", part) + after
    return f"{column} LIKE {text(pattern)} ESCAPE '!'"


def boolean(value: bool) -> str:
    return "TRUE" if value else "FALSE"


def text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def binary(value: bytes) -> str:
    return f"X'{value.hex()}'"


def exact_number(value: float | Decimal) -> str:
    """A number for an integer or decimal column."""
    # An engine compares such a column with a float by rounding the column, which changes large values.
    if isinstance(value, float) and not abs(value) < EXACT_IN_FLOAT64:
        raise Untranslatable
    return format(Decimal(value), "f")


def float_number(value: float, bits: int) -> str:
    """A number for a float column of this width, which must hold the number exactly."""
    if math.isnan(value):
        return NAN
    if math.isinf(value):
        return text(repr(value))
    try:
        nearest = struct.unpack("f", struct.pack("f", value))[0] if bits == 32 else float(value)
    except OverflowError:
        raise Untranslatable from None
    if nearest != value:
        raise Untranslatable
    return repr(nearest)


def date(days: int) -> str:
    """A date, from the days since 1970."""
    return f"DATE '{after_epoch(days * 86_400).date().isoformat()}'"


def timestamp(count: int, unit: str, is_zoned: bool) -> str:
    """A timestamp, from the number of `unit` since 1970."""
    seconds, nanoseconds = divmod(count * NANOSECONDS_IN[unit], 10**9)
    offset = "+00:00" if is_zoned else ""
    return f"TIMESTAMP '{after_epoch(seconds).isoformat()}.{nanoseconds:09}{offset}'"


def time(count: int, unit: str) -> str:
    """A time of day, from the number of `unit` since midnight."""
    seconds, nanoseconds = divmod(count * NANOSECONDS_IN[unit], 10**9)
    if not 0 <= seconds < 86_400:
        raise Untranslatable
    return f"TIME '{after_epoch(seconds).time().isoformat()}.{nanoseconds:09}'"


def after_epoch(seconds: int) -> datetime.datetime:
    try:
        return EPOCH + datetime.timedelta(seconds=seconds)
    except OverflowError:
        raise Untranslatable from None
