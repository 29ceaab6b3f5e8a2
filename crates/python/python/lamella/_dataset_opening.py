"""The function `lamella.dataset`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from lamella._dataset import Dataset
from lamella._dataset_scanner import schema_of
from lamella._engine_source import EngineSource
from lamella._options import Source
from lamella._read_options import ReadOptions
from lamella._views import has_views
from lamella.errors import ArgumentError

if TYPE_CHECKING:
    from typing_extensions import Unpack


def dataset(source: Source, *, format: str = "parquet", **options: Unpack[ReadOptions]) -> Dataset:
    """A table that DuckDB can query by its variable's name, with the methods of pyarrow's datasets.

    Each query reads afresh, and only the columns and rows that it needs. `source` and the options are those of
    `lamella.read_table`.
    """
    if format != "parquet":
        raise ArgumentError(f'the format is "parquet", not {format!r}')
    engine_source = EngineSource(source, options)
    schema = schema_of(engine_source.first_reader)
    # DuckDB hands over no filter for a table that has a view in it, as the files from arrow-rs often say they do.
    if "strings" not in options and has_views(schema):
        engine_source = engine_source.with_types({"strings": "large"})
        schema = schema_of(engine_source.first_reader)
    return dataset_class()(engine_source, schema, None)


def dataset_class() -> type[Dataset]:
    """DuckDB can query either class. It is not imported for the sake of those who use only pyarrow."""
    if "duckdb" not in sys.modules:
        return Dataset
    try:
        from lamella._dataset_duckdb import DuckDBDataset
    except ImportError:
        # DuckDB's sources are not public, and differ between its versions.
        return Dataset
    return DuckDBDataset
