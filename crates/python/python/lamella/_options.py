"""Arguments that reading and writing share."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import IO, Any, Literal, TypeAlias

from lamella import _lamella
from lamella.errors import ArgumentError

Location: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = Location | Sequence[Location] | bytes | bytearray | memoryview | IO[bytes]
StorageOptions: TypeAlias = Mapping[str, str | int | bool | None] | None
Strings: TypeAlias = Literal["stored", "view", "large", "dictionary", "bytes"]
Unit: TypeAlias = Literal["s", "ms", "us", "ns"]
# "hive", None, the names of folder levels, or what `pyarrow.dataset.partitioning` returns.
Partitioning: TypeAlias = Any

# fsspec's names, which pandas and Dask have made familiar.
ALIASES = {"key": "access_key_id", "secret": "secret_access_key", "anon": "skip_signature", "region_name": "region"}


def threads(use_threads: bool | None) -> int:
    """The native module's thread count, in which 0 means one for each core."""
    return 0 if use_threads or use_threads is None else 1


def positive(name: str, value: float | None) -> int | None:
    if value is None:
        return None
    if value < 1:
        raise ArgumentError(f"{name} must be above 0, not {value}")
    return int(value)


def refuse_unknown(options: Mapping[str, Any], known: Collection[str]) -> None:
    for name in options:
        if name not in known:
            raise TypeError(f"got an unexpected keyword argument {name!r}")


def require_type(name: str, value: object, expected: type) -> None:
    if not isinstance(value, expected):
        raise TypeError(f"Argument {name!r} has incorrect type: {type(value).__name__}, not {expected.__name__}")


def names(columns: Iterable[str] | None) -> list[str] | None:
    if isinstance(columns, str):
        raise TypeError(f"columns are a list of names, such as [{columns!r}]")
    return None if columns is None else list(columns)


def storage(options: StorageOptions) -> dict[str, str]:
    if not options:
        return {}
    flat: dict[str, Any] = dict(options)
    flat |= flat.pop("client_kwargs", None) or {}
    return {ALIASES.get(key, key): str(value) for key, value in flat.items() if value is not None}


def is_location(value: object) -> bool:
    # An open file of fsspec's has `__fspath__` too.
    if isinstance(value, str):
        return True
    return isinstance(value, os.PathLike) and not hasattr(value, "read") and not hasattr(value, "write")


def location(path: Location) -> str:
    text = path if isinstance(path, str) else os.fsdecode(path)
    return os.path.expanduser(text) if text.startswith("~") else text


def pyarrow() -> Any:
    try:
        import pyarrow
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("this needs pyarrow: install it, or use lamella.scan", name="pyarrow") from error
    return pyarrow


def to_batch(batch: _lamella.Batches) -> Any:
    return pyarrow().RecordBatchReader.from_stream(batch).read_next_batch()


def to_table(batches: _lamella.Batches) -> Any:
    return pyarrow().RecordBatchReader.from_stream(batches).read_all()
