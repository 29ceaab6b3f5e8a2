"""A `pyarrow.dataset.Dataset` that reads through Lamella, for pyarrow's users and for DuckDB."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
from pyarrow import fs

from lamella._dataset_scanner import Columns, Scanner
from lamella._engine_source import EngineSource
from lamella._filters import Filters, is_expression
from lamella._options import refuse_unknown
from lamella.errors import UnsupportedError

#: Arguments of `scanner` that tune pyarrow's own I/O, and cannot change a result.
TUNING_OPTIONS = frozenset({"batch_readahead", "fragment_readahead", "cache_metadata", "memory_pool"})


class Dataset(ds.UnionDataset):  # type: ignore[misc]
    """DuckDB calls `scanner` on any subclass of pyarrow's `Dataset`, with a query's columns and filter."""

    def __init__(self, source: EngineSource, schema: pa.Schema, condition: pc.Expression | None) -> None:
        super().__init__(schema, [ds.FileSystemDataset([unreadable_fragment()], schema, ds.ParquetFileFormat())])
        self._source = source
        self._condition = condition

    def scanner(
        self,
        columns: Columns = None,
        filter: Filters = None,
        batch_size: int | None = None,
        *,
        use_threads: bool = True,
        **tuning: Any,
    ) -> Scanner:
        """`filter` may also be SQL text or lists of tuples, unless the dataset came from `filter`."""
        refuse_unknown(tuning, TUNING_OPTIONS)
        return Scanner(self._source, self.schema, columns, self._with_condition(filter), batch_size, use_threads)

    def to_table(self, *arguments: Any, **options: Any) -> pa.Table:
        return self.scanner(*arguments, **options).to_table()

    def to_batches(self, *arguments: Any, **options: Any) -> Iterator[pa.RecordBatch]:
        return self.scanner(*arguments, **options).to_batches()

    def head(self, num_rows: int, *arguments: Any, **options: Any) -> pa.Table:
        return self.scanner(*arguments, **options).head(num_rows)

    def take(self, indices: Any, *arguments: Any, **options: Any) -> pa.Table:
        return self.scanner(*arguments, **options).take(indices)

    def count_rows(self, filter: Filters = None, **options: Any) -> int:
        return self.scanner(None, filter, **options).count_rows()

    def filter(self, expression: pc.Expression) -> Dataset:
        if not is_expression(expression):
            raise TypeError(f"filter takes a pyarrow.compute expression, not {type(expression).__name__}")
        return type(self)(self._source, self.schema, self._with_condition(expression))

    def sort_by(self, *arguments: Any, **options: Any) -> ds.InMemoryDataset:
        return in_memory(self).sort_by(*arguments, **options)

    def join(self, right_dataset: ds.Dataset, *arguments: Any, **options: Any) -> ds.InMemoryDataset:
        return in_memory(self).join(in_memory(right_dataset), *arguments, **options)

    def join_asof(self, right_dataset: ds.Dataset, *arguments: Any, **options: Any) -> ds.InMemoryDataset:
        return in_memory(self).join_asof(in_memory(right_dataset), *arguments, **options)

    def get_fragments(self, filter: pc.Expression | None = None) -> Any:
        raise UnsupportedError("a Lamella dataset has no fragments; use its scanner")

    def replace_schema(self, schema: pa.Schema) -> Any:
        raise UnsupportedError("give the schema to lamella.dataset")

    def __reduce__(self) -> Any:
        raise TypeError("a Lamella dataset cannot be pickled; open it in the other process")

    def _with_condition(self, filters: Filters) -> Filters:
        if self._condition is None:
            return filters
        if filters is None:
            return self._condition
        if not is_expression(filters):
            raise TypeError("a filtered dataset takes further filters only as pyarrow.compute expressions")
        return self._condition & filters


def in_memory(table: ds.Dataset) -> ds.Dataset:
    return ds.dataset(table.to_table()) if isinstance(table, Dataset) else table


@cache
def unreadable_fragment() -> ds.Fragment:
    """What pyarrow's C++ code finds inside a `Dataset`, since it cannot call methods written in Python.

    With no fragment, a function such as `Scanner.from_dataset` would silently give no rows. With this one it
    fails, and its message shows the path.
    """
    path = os.path.join(os.devnull, "a Lamella dataset gives rows only through its own methods, such as to_table")
    return ds.ParquetFileFormat().make_fragment(path, fs.LocalFileSystem())
