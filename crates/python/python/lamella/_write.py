"""Writing a table."""

import io
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import IO, Any, Literal, NamedTuple, Protocol, cast

from lamella import _lamella
from lamella._options import Location, StorageOptions, location, names, positive, storage, threads
from lamella.errors import ArgumentError


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


@dataclass
class Choices:
    """What is set for the file, or for one column."""

    compression: str | None = None
    encoding: str | None = None
    dictionary: bool | None = None
    dictionary_bytes: int | None = None
    page_bytes: int | None = None
    page_rows: int | None = None
    page_version: int | None = None
    checksums: bool | None = None
    statistics: Literal["none", "chunks", "pages"] | None = None
    compatible: bool | None = None
    bloom_filter: float | None = None


class Layout(NamedTuple):
    row_group_rows: int | None
    threads: int
    file: Choices
    columns: list[tuple[str, Choices]]


def write_table(
    table: ArrowStream,
    where: Location | IO[bytes],
    row_group_size: int | None = None,
    *,
    compression: str | Mapping[str, str] | None = "snappy",
    compression_level: int | Mapping[str, int] | None = None,
    use_dictionary: bool | Iterable[str] | None = None,
    write_statistics: bool | Iterable[str] = True,
    write_page_index: bool = True,
    write_page_checksum: bool = True,
    column_encoding: str | Mapping[str, str] | None = None,
    use_byte_stream_split: bool | Iterable[str] = False,
    data_page_size: int | None = None,
    max_rows_per_page: int | None = None,
    dictionary_pagesize_limit: int | None = None,
    data_page_version: Literal["1.0", "2.0"] = "1.0",
    bloom_filter_options: Mapping[str, bool | Mapping[str, float]] | None = None,
    compatible: bool = False,
    use_threads: bool = True,
    storage_options: StorageOptions = None,
) -> None:
    """Writes a table, or anything else that has an Arrow stream, as `pyarrow.parquet.write_table` does.

    A path or an s3:// URL gets the whole file or keeps what it had. Encodings that are not given are
    chosen by trying them on a sample; `compatible=True` keeps to those that the oldest readers know.
    """
    if not hasattr(table, "__arrow_c_stream__"):
        raise TypeError(f"a table must have __arrow_c_stream__, which {type(table).__name__} lacks")
    if isinstance(where, io.TextIOBase):
        raise TypeError('the file is open as text; open it with "wb"')
    if not hasattr(where, "write") and not isinstance(where, str | os.PathLike):
        raise TypeError(f"a table is written to a path, a URL or a binary file, not {type(where).__name__}")
    if data_page_version not in ("1.0", "2.0"):
        raise ArgumentError(f'data_page_version is "1.0" or "2.0", not {data_page_version!r}')

    file = Choices(
        dictionary_bytes=positive("dictionary_pagesize_limit", dictionary_pagesize_limit),
        page_bytes=positive("data_page_size", data_page_size),
        page_rows=positive("max_rows_per_page", max_rows_per_page),
        page_version=int(data_page_version[0]),
        checksums=write_page_checksum,
        compatible=compatible,
    )
    columns: defaultdict[str, Choices] = defaultdict(Choices)

    def choose(option: str, value: Any, on: Any = True, off: Any = None) -> None:
        """Sets `option` everywhere, by a mapping of columns, or `on` for a list of them and `off` elsewhere."""
        if value is None or isinstance(value, bool | str):
            setattr(file, option, on if value is True else off if value is False else value)
            return
        setattr(file, option, off)
        for name in names(value) or ():
            setattr(columns[name], option, value[name] if isinstance(value, Mapping) else on)

    if use_byte_stream_split and column_encoding:
        raise ArgumentError("give column_encoding or use_byte_stream_split, not both")
    choose("encoding", column_encoding or use_byte_stream_split, on="byte_stream_split")
    choose("dictionary", use_dictionary, off=False)
    choose("statistics", write_statistics, on="pages" if write_page_index else "chunks", off="none")
    choose("bloom_filter", {name: rate(it) for name, it in (bloom_filter_options or {}).items() if it is not False})

    def codec(column: str | None) -> str:
        name = compression.get(column or "") if isinstance(compression, Mapping) else compression
        level = compression_level.get(column or "") if isinstance(compression_level, Mapping) else compression_level
        # pyarrow's "lz4" is the format's LZ4_RAW, not its deprecated LZ4.
        name = {"none": "uncompressed", "lz4": "lz4_raw"}.get(str(name).lower(), str(name).lower())
        return name if level is None or compression is not None and name == "uncompressed" else f"{name}:{level}"

    file.compression = codec(None)
    for by_column in (compression, compression_level):
        for column in by_column if isinstance(by_column, Mapping) else ():
            columns[column].compression = codec(column)

    layout = Layout(positive("row_group_size", row_group_size), threads(use_threads), file, list(columns.items()))
    target = where if hasattr(where, "write") else location(cast(Location, where))
    _lamella.write(table.__arrow_c_stream__(), target, layout, storage(storage_options))


def rate(options: bool | Mapping[str, float]) -> float:
    """The false-positive rate of a Bloom filter. Its size follows from the values that it is given."""
    given = dict(options) if isinstance(options, Mapping) else {}
    if unknown := given.keys() - {"fpp"}:
        raise ArgumentError(f"a Bloom filter is sized for its values and takes only fpp, not {', '.join(unknown)}")
    return given.get("fpp", 0.05)
