"""Parquet as a Polars `LazyFrame`, with its columns, filters and limit handed to Lamella."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import polars as pl
from polars.io.plugins import register_io_source

from lamella._engine_source import EngineSource, changed_columns
from lamella._options import Source
from lamella._polars_conditions import split
from lamella._read_options import ReadOptions
from lamella._reader import Reader
from lamella.errors import ArgumentError

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["scan_parquet"]

#: To count rows, Polars asks a source for its cheapest column. This one is all null, so no page is read for it.
#: It is dropped from the frame that the user gets.
COUNTING_COLUMN = "__lamella_rows"


def scan_parquet(
    source: Source,
    *,
    n_rows: int | None = None,
    row_index_name: str | None = None,
    row_index_offset: int = 0,
    **options: Unpack[ReadOptions],
) -> pl.LazyFrame:
    """A lazy frame of a file, a folder, a glob, a URL, bytes or a file object. Each `collect` reads afresh.

    `n_rows` and the row index are as in `polars.scan_parquet`. The other options are those of `lamella.read_table`.
    """
    options.setdefault("strings", "view")
    table = PolarsSource(EngineSource(source, options))
    if COUNTING_COLUMN in table.schema:
        raise ArgumentError(f"Polars cannot be given a column called {COUNTING_COLUMN}")
    schema = pl.Schema({COUNTING_COLUMN: pl.Null(), **table.schema})
    frame = register_io_source(table.frames, schema=schema, is_pure=True, explain_name="lamella")
    frame = frame.drop(COUNTING_COLUMN)
    if n_rows is not None:
        frame = frame.head(n_rows)
    if row_index_name is not None:
        frame = frame.with_row_index(row_index_name, row_index_offset)
    return frame


class PolarsSource:
    def __init__(self, source: EngineSource) -> None:
        self.source = source
        self.stored_schema = schema_of(source.first_reader)
        self.schema = self.stored_schema.copy()
        # Polars makes every whole-number partition 64 bits wide.
        for name in source.first_reader.source.partition_names():
            if self.schema.get(name) == pl.Int32:
                self.schema[name] = pl.Int64

    def frames(
        self, with_columns: list[str] | None, predicate: pl.Expr | None, n_rows: int | None, batch_rows: int | None
    ) -> Iterator[pl.DataFrame]:
        """What Polars calls for each run. `n_rows` counts the rows before `predicate` is applied."""
        wanted = [COUNTING_COLUMN, *self.schema] if with_columns is None else with_columns
        sql = None
        conditions = [] if predicate is None else [predicate]
        if predicate is not None and n_rows is None:
            sql, conditions = split(predicate, self.schema)
        tested = [name for condition in conditions for name in condition.meta.root_names()]
        columns = [name for name in dict.fromkeys(wanted + tested) if name != COUNTING_COLUMN]

        for frame in self.read(columns, sql, n_rows, batch_rows):
            if columns and COUNTING_COLUMN in wanted:
                frame = frame.with_columns(nulls(frame.height))
            if conditions:
                frame = frame.filter(conditions)
            yield frame if frame.columns == wanted else frame.select(wanted)

    def read(
        self, columns: list[str], sql: str | None, limit: int | None, batch_rows: int | None
    ) -> Iterator[pl.DataFrame]:
        """The rows that pass `sql`. With no `columns`, they have only the counting column."""
        reader = self.source.reader()
        query = reader.query(columns, sql, limit=limit, batch_rows=batch_rows, threads=pl.thread_pool_size())
        if not columns:
            yield nulls(query.count()).to_frame()
            return
        types: Any = {name: self.schema[name] for name in columns}
        needs_cast = None
        for batch in query.stream(False):
            frame = pl.DataFrame(batch)
            if needs_cast is None:
                needs_cast = self.differs(frame.schema, reader)
            yield frame.cast(types) if needs_cast else frame

    def differs(self, found: pl.Schema, reader: Reader) -> bool:
        """Whether a run's types are not the frame's, as when a filter leaves out the files with the widest type."""
        if any(found[name] != self.stored_schema[name] for name in found) and schema_of(reader) != self.stored_schema:
            raise changed_columns(reader)
        return any(found[name] != self.schema[name] for name in found)


def schema_of(reader: Reader) -> pl.Schema:
    return pl.DataFrame(reader.query().schema(False)).schema


def nulls(rows: int) -> pl.Series:
    return pl.Series(COUNTING_COLUMN, [None]).new_from_index(0, rows)
