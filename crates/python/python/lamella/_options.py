"""Arguments that several functions share."""

import io
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any, Literal, NamedTuple, TypeAlias

from lamella import _lamella
from lamella.errors import ArgumentError

Location: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = Location | Sequence[Location] | bytes | bytearray | memoryview | IO[bytes]
StorageOptions: TypeAlias = Mapping[str, str | int | bool | None] | None
Strings: TypeAlias = Literal["stored", "view", "large", "dictionary", "bytes"]
Unit: TypeAlias = Literal["s", "ms", "us", "ns"]
Partitioning: TypeAlias = Literal["hive"] | None

# fsspec's names, which pandas and Dask have made familiar.
ALIASES = {"key": "access_key_id", "secret": "secret_access_key", "anon": "skip_signature", "region_name": "region"}


class Decoding(NamedTuple):
    """The options of each file's scan."""

    strings: Strings = "stored"
    int96_unit: Unit | None = None
    verify_checksums: bool = True
    threads: int = 0
    batch_rows: int | None = None
    row_groups: list[int] | None = None
    rows: list[int] | None = None


def threads(use_threads: bool) -> int:
    return 0 if use_threads else 1


def positive(name: str, value: int | None) -> int | None:
    if value is not None and value <= 0:
        raise ArgumentError(f"{name} must be above 0, not {value}")
    return value


def names(columns: Iterable[str] | None) -> list[str] | None:
    if isinstance(columns, str):
        raise TypeError(f"columns are a list of names, such as [{columns!r}]")
    return None if columns is None else list(columns)


def storage(options: StorageOptions) -> dict[str, str]:
    flat: dict[str, Any] = dict(options or {})
    flat |= flat.pop("client_kwargs", None) or {}
    return {ALIASES.get(key, key): str(value) for key, value in flat.items() if value is not None}


def location(path: Location) -> str:
    return os.path.expanduser(os.fsdecode(path))


def open_source(source: Any, partitioning: Partitioning, storage_options: StorageOptions) -> _lamella.Source:
    if partitioning not in ("hive", None):
        raise ArgumentError(f'partitioning is "hive" or None, not {partitioning!r}')
    # An open file of fsspec's can pass for a path too.
    if isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        source = [source]
    if isinstance(source, list | tuple):
        paths = [location(path) for path in source]
        return _lamella.Source.from_paths(paths, partitioning is not None, storage(storage_options))
    if storage_options:
        raise ArgumentError("storage_options are for URLs")
    if isinstance(source, io.TextIOBase):
        raise TypeError('the file is open as text; open it with "rb"')
    if isinstance(source, io.BytesIO):
        source = source.getvalue()
    elif hasattr(source, "read"):
        if hasattr(source, "seek") and getattr(source, "seekable", lambda: True)():
            return _lamella.Source.from_file(source)
        source = source.read()
    try:
        data = source if isinstance(source, bytes) else bytes(memoryview(source))
    except TypeError:
        kinds = "a path, a URL, a list of those, bytes or a binary file"
        raise TypeError(f"a source is {kinds}, not {type(source).__name__}") from None
    return _lamella.Source.from_bytes(data)


def pyarrow() -> Any:
    try:
        import pyarrow
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("this needs pyarrow: install it, or use lamella.scan", name="pyarrow") from error
    return pyarrow


def to_table(batches: _lamella.Batches) -> Any:
    return pyarrow().RecordBatchReader.from_stream(batches).read_all()
