"""Parquet as a Polars `LazyFrame`, with its columns, filters and limit handed to Lamella."""

from __future__ import annotations

from typing import TYPE_CHECKING

import polars as pl

from lamella._engine_source import EngineSource
from lamella._options import Source
from lamella._polars_source import PolarsTable
from lamella._read_options import ReadOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["scan_parquet"]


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
    frame = PolarsTable(EngineSource(source, options).like_engines_reader(is_duckdb=False)).lazy()
    if n_rows is not None:
        frame = frame.head(n_rows)
    if row_index_name is not None:
        frame = frame.with_row_index(row_index_name, row_index_offset)
    return frame
