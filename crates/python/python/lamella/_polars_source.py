"""Lamella behind Polars' two hooks for outside readers.

While Polars plans a query, it gives a *resolver* the columns, filters and limit that it needs. The resolver
answers with a scan of those rows. When that scan runs, Polars pulls its batches from a *file reader*.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl
from polars.io.external_reader import FileReader, FileReaderBuilder, ReaderCapabilities, scan_external_reader
from polars.lazyframe.resolver import FilterExpr, LazyFrameResolver, ResolvedLazyFrameProps

from lamella import _sql
from lamella._engine_source import EngineSource, changed_columns
from lamella._polars_conditions import split
from lamella._reader import Reader


class PolarsTable(LazyFrameResolver):
    def __init__(self, source: EngineSource) -> None:
        self.source = source
        self.stored_schema = schema_of(source.first_reader)
        self._schema = self.stored_schema.copy()
        # Polars makes every whole-number partition 64 bits wide.
        for name in source.first_reader.source.partition_names():
            if self._schema.get(name) == pl.Int32:
                self._schema[name] = pl.Int64

    def schema(self) -> pl.Schema:
        return self._schema

    def cse_eq(self, other: object) -> bool:
        """A query that uses one frame twice may read it once."""
        return other is self

    def resolve_lazyframe(
        self,
        *,
        projection: list[str] | None,
        limit: int | None,
        filters: list[FilterExpr],
        filter_drop_columns_idx: int | None,
        **_: Any,
    ) -> tuple[pl.LazyFrame, ResolvedLazyFrameProps]:
        """`limit` counts the rows before `filters`. Polars applies the filters that are not reported as applied."""
        wanted = list(self._schema) if projection is None else projection[:filter_drop_columns_idx]
        translated = []
        applied = []
        for position, condition in enumerate(filters):
            sql, rest = split(condition.expr, self._schema) if limit is None else (None, [condition.expr])
            if sql is not None:
                translated.append(sql)
            if rest:
                wanted += condition.expr.meta.root_names()
            else:
                applied.append(position)

        schema = pl.Schema({name: self._schema[name] for name in wanted})
        rows = SelectedRows(self, schema, _sql.all_of(translated) if translated else None)
        frame = scan_external_reader(rows, sources=["lamella"], schema=schema)
        return (frame if limit is None else frame.head(limit)), ResolvedLazyFrameProps(applied_filters=applied)


class SelectedRows(FileReaderBuilder, FileReader):
    """The rows of a table that pass a filter, which Polars takes for one file. It keeps nothing between runs."""

    def __init__(self, table: PolarsTable, schema: pl.Schema, sql: str | None) -> None:
        self._table = table
        self._schema = schema
        self._sql = sql

    def reader_capabilities(self) -> ReaderCapabilities:
        return ReaderCapabilities(pre_slice=True)

    def explain_properties(self) -> dict[str, str]:
        return {} if self._sql is None else {"filter": self._sql}

    def build_file_reader(self, source: str | bytes, multi_scan_context: dict[Any, Any]) -> FileReader:
        return self

    def schema(self) -> pl.Schema:
        return self._schema

    def n_rows_in_file(self, limit: int | None = None) -> int:
        return self._table.source.reader().query([], self._sql, limit=limit).count()

    def collect_batches(
        self, *, columns: Sequence[str], pre_slice: tuple[int, int | None] | None, **_: Any
    ) -> Iterator[pl.DataFrame]:
        offset, limit = pre_slice or (None, None)
        reader = self._table.source.reader()
        query = reader.query(list(columns), self._sql, offset=offset, limit=limit, threads=pl.thread_pool_size())
        if not columns:
            yield pl.DataFrame(height=query.count())
            return
        types: Any = {name: self._schema[name] for name in columns}
        needs_cast = None
        for batch in query.stream(False):
            frame = pl.DataFrame(batch)
            if needs_cast is None:
                needs_cast = self._differs(frame.schema, reader)
            yield frame.cast(types) if needs_cast else frame

    def _differs(self, found: pl.Schema, reader: Reader) -> bool:
        """Whether a run's types are not the frame's, as when a filter leaves out the files with the widest type."""
        stored = self._table.stored_schema
        if any(found[name] != stored[name] for name in found) and schema_of(reader) != stored:
            raise changed_columns(reader)
        return any(found[name] != self._schema[name] for name in found)


def schema_of(reader: Reader) -> pl.Schema:
    return pl.DataFrame(reader.query().schema(False)).schema
