"""Python's values, as the constants of a filter."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, TypeAlias

from lamella.errors import UnsupportedError


class Typed(NamedTuple):
    """A number, date, timestamp or duration, spelled as text."""

    kind: str
    text: str


Value: TypeAlias = bool | int | float | str | bytes | Typed | None


def number(digits: str) -> Typed:
    """A number in decimal notation, of which no digit is lost."""
    return Typed("number", digits)


NAN = number("nan")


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
            return number(str(int(value)))
        case int():
            return number(str(int(value)))
        case float():
            return number(str(value))
    return library_literal(value)


def library_literal(value: Any) -> Value:
    """For the types of the standard library, whose modules take long to import."""
    import datetime
    from decimal import Decimal
    from uuid import UUID

    match value:
        case Decimal():
            return number(str(value))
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
    raise UnsupportedError(f"a filter cannot compare with a {type(value).__name__}")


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
