"""One read of a `lamella.dataset`, with the methods of pyarrow's `Scanner`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from lamella._engine_source import EngineSource, changed_columns
from lamella._expressions import columns_of
from lamella._filters import Filters
from lamella._options import names, positive, threads, to_batch
from lamella._read import Scan
from lamella._reader import Plan, Reader

Columns = list[str] | Mapping[str, pc.Expression] | None


class Scanner:
    """Nothing is read until rows are asked for, and each method reads afresh."""

    def __init__(
        self,
        source: EngineSource,
        dataset_schema: pa.Schema,
        columns: Columns,
        filters: Filters,
        batch_size: int | None,
        use_threads: bool,
    ) -> None:
        self.dataset_schema = dataset_schema
        self._source = source
        self._filters = filters
        self._scan = {"threads": threads(use_threads), "batch_rows": positive("batch_size", batch_size)}

        # Lamella picks whole columns, each once. pyarrow then makes any other projection from those.
        selection: Any = columns if isinstance(columns, Mapping) else names(columns)
        is_plain = selection is None or are_whole_columns(selection, dataset_schema)
        self._projection = None if is_plain else selection
        self._columns: list[str] | None = selection if is_plain else columns_used_by(selection, dataset_schema)

        self._read_schema = dataset_schema
        if self._columns is not None:
            fields = [dataset_schema.field(name) for name in self._columns]
            self._read_schema = pa.schema(fields, dataset_schema.metadata)
        self.projected_schema = self._read_schema
        if self._projection is not None:
            self.projected_schema = self._project(self._read_schema.empty_table()).schema

    def to_reader(self) -> pa.RecordBatchReader:
        reader = self._source.reader()
        plan = self._plan(reader, limit=None)
        if plan.remainder is None and self._projection is None:
            # This stream runs no Python code, so DuckDB's threads need not wait for the GIL.
            stream = pa.RecordBatchReader.from_stream(Scan(plan))
            # DuckDB takes the arrays to have the dataset's types, without looking.
            if stream.schema == self._read_schema:
                return stream
        return pa.RecordBatchReader.from_batches(self.projected_schema, self._batches(reader, plan))

    def to_batches(self) -> Iterator[pa.RecordBatch]:
        reader = self._source.reader()
        return self._batches(reader, self._plan(reader, limit=None))

    def to_table(self) -> pa.Table:
        reader = self._source.reader()
        table = reader.table(self._columns, self._filters, **self._scan)
        # As in pyarrow, a table has the narrow dictionary keys that were written. A stream cannot promise those.
        if table.schema != self._read_schema and table.schema != self._source.first_reader.schema(self._columns):
            self._check_unchanged(reader)
            table = table.cast(self._read_schema)
        return self._project(table)

    def head(self, num_rows: int) -> pa.Table:
        """The first rows. The read stops when it has them."""
        batches = []
        rows = 0
        reader = self._source.reader()
        for batch in self._batches(reader, self._plan(reader, limit=num_rows)):
            batches.append(batch)
            rows += batch.num_rows
            if rows >= num_rows:
                break
        return pa.Table.from_batches(batches, self.projected_schema).slice(0, num_rows)

    def take(self, indices: Any) -> pa.Table:
        last = pc.max(indices).as_py()
        return self.head(0 if last is None else last + 1).take(indices)

    def count_rows(self) -> int:
        """From the footers alone, if there is no filter."""
        reader = self._source.reader()
        plan = reader.plan([], self._filters, **self._scan)
        if plan.remainder is None:
            return plan.query.count()
        tested = columns_of(plan.remainder, self.dataset_schema)
        return sum(batch.num_rows for batch in reader.batches(tested, self._filters, **self._scan))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_reader().__arrow_c_stream__(requested_schema)

    def _batches(self, reader: Reader, plan: Plan) -> Iterator[pa.RecordBatch]:
        is_checked = False
        for exported in plan.query.stream(False):
            batch = plan.finish(to_batch(exported))
            if batch.schema != self._read_schema:
                if not is_checked:
                    self._check_unchanged(reader)
                    is_checked = True
                batch = batch.cast(self._read_schema)
            if self._projection is None:
                yield batch
            else:
                yield from self._project(pa.Table.from_batches([batch])).to_batches()

    def _plan(self, reader: Reader, limit: int | None) -> Plan:
        plan = reader.plan(self._columns, self._filters, **self._scan)
        if limit is None or plan.remainder is not None:
            return plan
        return reader.plan(self._columns, self._filters, limit=limit, **self._scan)

    def _check_unchanged(self, reader: Reader) -> None:
        """A read may have narrower types than the dataset, if its filter leaves out some files, but no others."""
        if schema_of(reader) != self.dataset_schema:
            raise changed_columns(reader)

    def _project(self, table: pa.Table) -> pa.Table:
        if self._projection is None:
            return table
        return ds.dataset(table).to_table(columns=self._projection, use_threads=False)


def schema_of(reader: Reader) -> pa.Schema:
    return pa.schema(reader.query().schema(False))


def are_whole_columns(columns: Columns, schema: pa.Schema) -> bool:
    if not isinstance(columns, list) or len(set(columns)) < len(columns):
        return False
    return all(schema.get_field_index(name) >= 0 for name in columns)


def columns_used_by(projection: Any, schema: pa.Schema) -> list[str] | None:
    """The top-level columns that a projection needs, or None for all."""
    used = []
    if isinstance(projection, Mapping):
        for expression in projection.values():
            found = columns_of(expression, schema)
            if found is None:
                return None
            used += found
    else:
        used = [name if schema.get_field_index(name) >= 0 else name.split(".")[0] for name in projection]
    # With no column, pyarrow would lose count of the rows. It reports an unknown name itself.
    return [name for name in dict.fromkeys(used) if schema.get_field_index(name) >= 0] or schema.names[:1]
