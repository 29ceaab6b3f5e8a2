"""A file's footer, under pyarrow's names."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from lamella import _lamella
from lamella._options import to_table


@dataclass(frozen=True)
class Statistics:
    """Bounds that the file's writer is known to get wrong are left out."""

    min: Any
    max: Any
    has_min_max: bool
    null_count: int | None
    distinct_count: int | None

    @property
    def has_null_count(self) -> bool:
        return self.null_count is not None

    @staticmethod
    def of(bounds: _lamella.Batches | None, **counts: int | None) -> Statistics:
        row = {"min": None, "max": None} if bounds is None else to_table(bounds).to_pylist()[0]
        return Statistics(row["min"], row["max"], bounds is not None, **counts)


@dataclass(frozen=True)
class ColumnChunkMetaData:
    path_in_schema: str
    physical_type: str
    num_values: int
    compression: str
    encodings: tuple[str, ...]
    dictionary_page_offset: int | None
    data_page_offset: int
    total_compressed_size: int
    total_uncompressed_size: int
    statistics: Statistics | None

    @property
    def is_stats_set(self) -> bool:
        return self.statistics is not None

    @property
    def has_dictionary_page(self) -> bool:
        return self.dictionary_page_offset is not None


@dataclass(frozen=True)
class RowGroupMetaData:
    num_rows: int
    total_byte_size: int
    num_columns: int
    _number: int = field(repr=False)
    _source: _lamella.Source = field(repr=False, compare=False)

    def column(self, i: int) -> ColumnChunkMetaData:
        chunk = self._source.chunk_metadata(self._number, range(self.num_columns)[i])
        statistics = chunk.pop("statistics")
        chunk["encodings"] = tuple(chunk["encodings"])
        return ColumnChunkMetaData(**chunk, statistics=statistics and Statistics.of(**statistics))


@dataclass(frozen=True)
class FileMetaData:
    num_rows: int
    num_columns: int
    num_row_groups: int
    created_by: str | None
    serialized_size: int
    metadata: dict[bytes, bytes] | None = field(repr=False)
    _row_groups: list[RowGroupMetaData] = field(repr=False)

    def row_group(self, i: int) -> RowGroupMetaData:
        return self._row_groups[i]

    @staticmethod
    def of(source: _lamella.Source) -> FileMetaData:
        footer = source.file_metadata()
        sizes = enumerate(footer.pop("row_groups"))
        groups = [RowGroupMetaData(rows, size, footer["num_columns"], n, source) for n, (rows, size) in sizes]
        footer["metadata"] = dict(footer["metadata"]) or None
        return FileMetaData(**footer, num_row_groups=len(groups), _row_groups=groups)
