"""One open file."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lamella import _pandas
from lamella._filters import Filters
from lamella._metadata import FileMetaData
from lamella._options import Source, is_location, names, positive, pyarrow, refuse_unknown, threads
from lamella._read_options import FILE_OPTIONS, FileOptions
from lamella._reader import Reader
from lamella._schema import ParquetSchema, checked_index
from lamella._sources import open_source
from lamella.errors import ArgumentError, StorageError, UnsupportedError

if TYPE_CHECKING:
    import pyarrow as pa
    from typing_extensions import Unpack


class ParquetReader:
    """What pyarrow's `ParquetFile.reader` adds to the file itself: columns by their numbers."""

    def __init__(self, file: ParquetFile) -> None:
        self._file = file

    @property
    def metadata(self) -> FileMetaData:
        return self._file.metadata

    def column_name_idx(self, column_name: str) -> int:
        """The number of the leaf column that has this path."""
        return {column.path: number for number, column in enumerate(self._file.schema)}[column_name]

    def read_column(self, column_index: int) -> pa.ChunkedArray:
        """The top-level column that has this number."""
        fields = self._file.schema_arrow.names
        return self._file.read([fields[checked_index(column_index, len(fields), "column")]]).column(0)


class ParquetFile:
    """One file, whose footer is read once. As in pyarrow, the column "a.b" is `a` with only its field `b`."""

    def __init__(
        self,
        source: Source,
        *,
        metadata: FileMetaData | None = None,
        common_metadata: FileMetaData | None = None,
        **options: Unpack[FileOptions],
    ) -> None:
        refuse_unknown(options, FILE_OPTIONS)
        if is_location(source) and options.get("filesystem") is None and os.path.isdir(source):  # type: ignore[arg-type]
            raise StorageError(f"Cannot open for reading: path '{source!s}' is a directory; use read_table")
        read_options: Any = {**options, "partitioning": None}
        opened = open_source(source, read_options).opened()
        self._reader: Reader | None = Reader(opened, read_options)
        self._file_object: Any = source if hasattr(source, "read") else None
        self.metadata = FileMetaData._read(opened.footer())
        self.common_metadata = common_metadata
        if metadata is not None and metadata._footer.to_bytes() != opened.footer().to_bytes():
            raise UnsupportedError("metadata= must be the file's own footer")

    def __enter__(self) -> ParquetFile:  # noqa: PYI034 (Self needs Python 3.11)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self, force: bool = False) -> None:
        """Lets go of the file. A file object stays open and usable, unless `force`."""
        if self._file_object is None or force:
            self._reader = None
        if self._file_object is not None and force:
            self._file_object.close()

    @property
    def closed(self) -> bool:
        return self._reader is None or bool(getattr(self._file_object, "closed", False))

    @property
    def reader(self) -> ParquetReader:
        return ParquetReader(self)

    @property
    def schema(self) -> ParquetSchema:
        return self.metadata.schema

    @cached_property
    def schema_arrow(self) -> pa.Schema:
        return self._open_reader().schema()

    @property
    def num_row_groups(self) -> int:
        return self.metadata.num_row_groups

    def read(
        self,
        columns: Iterable[str] | None = None,
        use_threads: bool = True,
        use_pandas_metadata: bool = False,
        *,
        filters: Filters = None,
    ) -> pa.Table:
        wanted = self._columns(columns, use_pandas_metadata)
        return self._open_reader().table(wanted, filters, threads=threads(use_threads))

    def read_row_group(
        self, i: int, columns: Iterable[str] | None = None, use_threads: bool = True, use_pandas_metadata: bool = False
    ) -> pa.Table:
        return self.read_row_groups([i], columns, use_threads, use_pandas_metadata)

    def read_row_groups(
        self,
        row_groups: Iterable[int],
        columns: Iterable[str] | None = None,
        use_threads: bool = True,
        use_pandas_metadata: bool = False,
    ) -> pa.Table:
        wanted = self._columns(columns, use_pandas_metadata)
        return self._open_reader().table(wanted, threads=threads(use_threads), row_groups=numbers(row_groups))

    def iter_batches(
        self,
        batch_size: int = 65536,
        row_groups: Iterable[int] | None = None,
        columns: Iterable[str] | None = None,
        use_threads: bool = True,
        use_pandas_metadata: bool = False,
        *,
        filters: Filters = None,
    ) -> Iterator[pa.RecordBatch]:
        """Batches of `batch_size` rows, across row groups and under a filter. Only the last may have fewer."""
        return self._open_reader().batches(
            self._columns(columns, use_pandas_metadata),
            filters,
            threads=threads(use_threads),
            batch_rows=positive("batch_size", batch_size),
            row_groups=None if row_groups is None else numbers(row_groups),
        )

    def scan_contents(self, columns: Iterable[str] | None = None, batch_size: int = 65536) -> int:
        """Decodes the columns, keeps nothing, and returns the number of rows."""
        query = self._open_reader().query(names(columns), batch_rows=positive("batch_size", batch_size))
        return sum(batch.num_rows for batch in query.stream(False))

    def take(self, indices: Iterable[int], columns: Iterable[str] | None = None, use_threads: bool = True) -> pa.Table:
        """The rows with these numbers, in this order. Only their pages are read."""
        asked = numbers(indices)
        rows = sorted(set(asked))
        table = self._open_reader().table(names(columns), threads=threads(use_threads), rows={"numbers": rows})
        if asked == rows:
            return table
        places = {row: place for place, row in enumerate(rows)}
        try:
            return table.take([places[row] for row in asked])
        except NotImplementedError:
            # pyarrow cannot take from string views.
            return pyarrow().concat_tables(table.slice(places[row], 1) for row in asked).combine_chunks()

    def _open_reader(self) -> Reader:
        if self._reader is None:
            raise ArgumentError("the file is closed")
        return self._reader

    def _columns(self, columns: Iterable[str] | None, with_index: bool) -> list[str] | None:
        wanted = names(columns)
        if wanted is None or not with_index:
            return wanted
        footers = [each for each in (self.metadata, self.common_metadata) if each is not None]
        notes = ((footer.metadata or {}).get(_pandas.KEY) for footer in footers)
        return wanted + _pandas.index_columns(next(filter(None, notes), None))


def numbers(values: Iterable[int]) -> list[int]:
    result = [operator.index(value) for value in values]
    if result and min(result) < 0:
        raise ArgumentError(f"rows and row groups are counted from 0, so there is no {min(result)}")
    return result


def read_metadata(
    where: Source, memory_map: bool = False, decryption_properties: Any = None, filesystem: Any = None, **options: Any
) -> FileMetaData:
    """The footer of one file."""
    return ParquetFile(where, decryption_properties=decryption_properties, filesystem=filesystem, **options).metadata
