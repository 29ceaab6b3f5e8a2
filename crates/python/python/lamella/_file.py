"""One open file."""

from __future__ import annotations

import json
import operator
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lamella import _lamella
from lamella._filters import Filters, query
from lamella._metadata import FileMetaData
from lamella._options import (
    Decoding,
    Source,
    StorageOptions,
    Strings,
    Unit,
    names,
    open_source,
    positive,
    pyarrow,
    threads,
    to_table,
)
from lamella.errors import ArgumentError

if TYPE_CHECKING:
    import pyarrow as pa


class ParquetFile:
    """One file, whose footer is read once. As in pyarrow, the column "a.b" is `a` with only its field `b`."""

    def __init__(
        self,
        source: Source,
        *,
        coerce_int96_timestamp_unit: Unit | None = None,
        page_checksum_verification: bool = True,
        strings: Strings = "stored",
        storage_options: StorageOptions = None,
    ) -> None:
        self._opened: _lamella.Source | None = open_source(source, None, storage_options).opened()
        self._decoding = Decoding(strings, coerce_int96_timestamp_unit, page_checksum_verification)

    def __enter__(self) -> ParquetFile:  # noqa: PYI034 (Self needs Python 3.11)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Lets go of the file. A file object stays open."""
        self._opened = None
        self.__dict__.pop("metadata", None)

    @property
    def closed(self) -> bool:
        return self._opened is None

    @cached_property
    def metadata(self) -> FileMetaData:
        return FileMetaData.of(self._source())

    @cached_property
    def schema_arrow(self) -> pa.Schema:
        return pyarrow().schema(self._query(None, True, False).schema(True))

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
        return to_table(self._query(columns, use_threads, use_pandas_metadata, filters).read())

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
        return to_table(self._query(columns, use_threads, use_pandas_metadata, row_groups=numbers(row_groups)).read())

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
        """Batches of at most `batch_size` rows. One also ends with its row group."""
        groups = None if row_groups is None else numbers(row_groups)
        rows = positive("batch_size", batch_size)
        read = self._query(columns, use_threads, use_pandas_metadata, filters, batch_rows=rows, row_groups=groups)
        reader = pyarrow().RecordBatchReader
        return (reader.from_stream(batch).read_next_batch() for batch in read.stream(True))

    def take(self, indices: Iterable[int], columns: Iterable[str] | None = None, use_threads: bool = True) -> pa.Table:
        """The rows with these numbers, in this order. Only their pages are read."""
        asked = numbers(indices)
        rows = sorted(set(asked))
        table = to_table(self._query(columns, use_threads, False, rows=rows).read())
        if asked == rows:
            return table
        places = {row: place for place, row in enumerate(rows)}
        try:
            return table.take([places[row] for row in asked])
        except NotImplementedError:
            # pyarrow cannot take from string views.
            return pyarrow().concat_tables(table.slice(places[row], 1) for row in asked).combine_chunks()

    def _source(self) -> _lamella.Source:
        if self._opened is None:
            raise ArgumentError("the file is closed")
        return self._opened

    def _query(
        self, columns: Iterable[str] | None, use_threads: bool, with_index: bool, filters: Filters = None, **rest: Any
    ) -> _lamella.Query:
        wanted = names(columns)
        if wanted is not None and with_index:
            wanted += index_columns(self._source())
        return query(self._source(), wanted, filters, self._decoding._replace(threads=threads(use_threads), **rest))


def numbers(values: Iterable[int]) -> list[int]:
    result = [operator.index(value) for value in values]
    if result and min(result) < 0:
        raise ArgumentError(f"rows and row groups are counted from 0, so there is no {min(result)}")
    return result


def index_columns(source: _lamella.Source) -> list[str]:
    """The columns that pandas made of an index, by the word of the first file."""
    pandas = json.loads(dict(source.file_metadata()["metadata"]).get(b"pandas", "{}"))
    return [name for name in pandas.get("index_columns", ()) if isinstance(name, str)]
