"""The things that can be written, as Arrow streams for the native writer."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Protocol, TypeAlias

from lamella import _lamella
from lamella.errors import ArgumentError


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Data: TypeAlias = ArrowStream | Iterable[ArrowStream]


def open_inputs(data: Any, schema: Any = None) -> tuple[Any, Iterator[_lamella.Input]]:
    """The schema of `data`, unless one is given, and its parts. Each part has its own schema, which is checked."""
    if is_pyarrow_reader(data):
        # Through Arrow's C stream a batch would lose its own types, and an exception its class.
        return data.schema if schema is None else schema, map(to_input, data)
    if hasattr(data, "__arrow_c_stream__"):
        parts = iter([to_input(data)])
    elif isinstance(data, Iterable) and not isinstance(data, str | bytes | Mapping):
        parts = map(to_input, data)
    else:
        raise not_a_table(data)
    if schema is not None:
        return schema, parts
    first = next(parts, None)
    if first is None:
        raise ArgumentError("there are no batches to take a schema from; pass schema=")
    return first, itertools.chain([first], parts)


def is_pyarrow_reader(data: Any) -> bool:
    pyarrow = sys.modules.get("pyarrow")
    return pyarrow is not None and isinstance(data, pyarrow.RecordBatchReader)


def to_input(part: Any) -> _lamella.Input:
    if not hasattr(part, "__arrow_c_stream__"):
        raise not_a_table(part)
    return _lamella.Input(part.__arrow_c_stream__())


def not_a_table(data: Any) -> TypeError:
    return TypeError(f"a table or a batch must have __arrow_c_stream__, which {type(data).__name__} lacks")
