"""A dataset that is also one of DuckDB 2's own sources.

DuckDB treats any other dataset as pyarrow's: it knows no row count to order joins by, keeps back the filters that
pyarrow gets wrong, and hands over none at all if strings are views.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, reduce
from operator import and_

import pyarrow as pa
from duckdb._sources import ArrowScanSource
from duckdb._sources.nodes import Node, Untranslatable
from duckdb._sources.to_arrow import to_arrow

from lamella._dataset import Dataset
from lamella._dataset_scanner import schema_of
from lamella._expressions import is_text, split
from lamella._metadata import FileMetaData
from lamella.errors import Error

#: A text column that takes fewer bytes than this for each row, before compression, repeats a few values.
#: DuckDB then works on each distinct value once, if it gets the column as a dictionary.
DICTIONARY_BYTES_PER_ROW = 2


class DuckDBDataset(Dataset, ArrowScanSource):
    schema_is_stable = True

    @property
    def obj(self) -> DuckDBDataset:
        """The object that a source stands for."""
        return self

    def rows(self) -> int:
        """An estimate for the planner."""
        return self._rows_when_opened

    def __arrow_c_schema__(self) -> object:
        return self._in_duckdbs_layout.schema.__arrow_c_schema__()

    def accepts(self, predicate: Node) -> bool:
        """Whether Lamella applies all of `predicate`. If not, DuckDB does."""
        try:
            _, rest = split(to_arrow(predicate, self._filter_schema), self._filter_schema)
        except Untranslatable:
            return False
        return rest is None

    def stream(self, columns: Sequence[int] | None, filters: Sequence[Node]) -> tuple[object, bool]:
        """The rows that pass `filters`, and whether they have been narrowed to `columns`."""
        names = None if columns is None else [self.schema.field(position).name for position in columns]
        conditions = [to_arrow(predicate, self._filter_schema) for predicate in filters]
        condition = reduce(and_, conditions) if conditions else None
        scanner = self._in_duckdbs_layout.scanner(names, condition)
        return scanner.__arrow_c_stream__(), names is not None

    @cached_property
    def _rows_when_opened(self) -> int:
        return self._source.first_reader.query([]).count()

    @cached_property
    def _filter_schema(self) -> pa.Schema:
        """DuckDB writes no filter for a view or a narrow decimal, but compares times in the types that it was given."""
        given = self._in_duckdbs_layout.schema
        fields = zip(self.schema, given, strict=True)
        return pa.schema([theirs if holds_timestamps(ours.type) else ours for ours, theirs in fields])

    @cached_property
    def _in_duckdbs_layout(self) -> Dataset:
        """The same table in the types of DuckDB's own reader, with its text as views and dictionaries."""
        # A filter from `filter` may be left to pyarrow, few of whose functions take those.
        if self._condition is not None or not self._source.has_default_types:
            return Dataset(self._source, self.schema, self._condition)
        footer = FileMetaData._read(self._source.first_reader.source.footer())
        source = self._source.with_types({"strings": "view", "read_dictionary": few_valued(footer, self.schema)})
        source = source.like_engines_reader(is_duckdb=True)
        return Dataset(source, schema_of(source.first_reader), None)


def holds_timestamps(data_type: pa.DataType) -> bool:
    if pa.types.is_struct(data_type):
        return any(holds_timestamps(field.type) for field in data_type)
    return bool(pa.types.is_timestamp(data_type))


def few_valued(footer: FileMetaData, schema: pa.Schema) -> list[str]:
    """The text columns that repeat a few values, to judge by the first row group."""
    text_columns = {field.name for field in schema if is_text(field.type)}
    if not text_columns or not footer.num_row_groups:
        return []
    row_group = footer.row_group(0)
    found = []
    for position, column in enumerate(footer.schema):
        if column.path not in text_columns:
            continue
        # The metadata of a column may be encrypted with a key that no query needs.
        with suppress(Error):
            chunk = row_group.column(position)
            is_small = chunk.total_uncompressed_size < DICTIONARY_BYTES_PER_ROW * chunk.num_values
            if chunk.has_dictionary_page and is_small:
                found.append(column.path)
    return found
