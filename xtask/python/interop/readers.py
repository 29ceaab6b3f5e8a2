"""Each reader gives a file's rows in some form of its own, and the ids of the rows that pass a filter."""

import datetime
import importlib
import operator
import os
from decimal import Decimal
from pathlib import Path
from typing import Any, Protocol

from interop.tables import Filter

COMPARISONS = {"==": operator.eq, "<": operator.lt, ">": operator.gt, ">=": operator.ge}


class Reader(Protocol):
    def rows(self, path: Path, columns: list[str]) -> Any: ...
    def ids(self, path: Path, test: Filter) -> list[int]: ...


def comparable(table: Any) -> list[str]:
    """As text, in which NaN equals itself and the two zeros differ."""
    import pyarrow as pa

    exact = (column.cast("int64") if pa.types.is_timestamp(column.type) else column for column in table.columns)
    return [repr(column.to_pylist()) for column in exact]


class PyArrow:
    def rows(self, path: Path, columns: list[str]) -> Any:
        import pyarrow.parquet as pq

        table = pq.read_table(path, columns=columns, page_checksum_verification=True)
        return comparable(table)

    def ids(self, path: Path, test: Filter) -> list[int]:
        import pyarrow as pa
        import pyarrow.compute as pc
        import pyarrow.parquet as pq

        name, how, value = test
        column = pc.field(name)
        scalar = pa.scalar(value, pq.read_schema(path).field(name).type)
        wanted = column.is_null() if value is None else COMPARISONS[how](column, scalar)
        return list(pq.read_table(path, columns=["id"], filters=wanted)["id"].to_pylist())


def comparable_frame(frame: Any) -> list[str]:
    """Missing values are left out, since a missing string is None or NaN, depending on its page's encoding."""
    import numpy as np

    with np.printoptions(floatmode="unique"):
        return [repr(frame[name].dropna().to_dict()) for name in frame]


def ids_in_frame(frame: Any, test: Filter) -> list[int]:
    name, how, value = test
    if value is None:
        return list(frame["id"][frame[name].isna()])
    frame = frame.dropna()
    return list(frame["id"][COMPARISONS[how](frame[name], value)])


class Pandas:
    """With pyarrow underneath, it restores categories and turns nested values into objects."""

    def rows(self, path: Path, columns: list[str]) -> Any:
        import pandas as pd

        return comparable_frame(pd.read_parquet(path, columns=columns))

    def ids(self, path: Path, test: Filter) -> list[int]:
        import pandas as pd

        return ids_in_frame(pd.read_parquet(path, columns=list({"id", test[0]})), test)


class FastParquet:
    """A reader of its own, which skips row groups by their statistics."""

    def read(self, path: Path, columns: list[str], filters: list[Filter]) -> Any:
        return importlib.import_module("fastparquet").ParquetFile(str(path)).to_pandas(columns, filters=filters)

    def rows(self, path: Path, columns: list[str]) -> Any:
        frame = self.read(path, columns, [])
        # It knows a time of day only by the old annotation, which Lamella writes and pyarrow does not.
        for name in frame.select_dtypes("timedelta"):
            frame[name] = frame[name].dropna().astype("int64").astype("Int64")
        return comparable_frame(frame)

    def ids(self, path: Path, test: Filter) -> list[int]:
        import pandas as pd

        name, how, value = test
        # It has no exact form for dates and decimals.
        if isinstance(value, datetime.date):
            value = pd.Timestamp(value)
        elif isinstance(value, Decimal):
            value = float(value)
        test = (name, how, value)
        return ids_in_frame(self.read(path, list({"id", name}), [] if value is None else [test]), test)


class Polars:
    def rows(self, path: Path, columns: list[str]) -> Any:
        import polars as pl

        return comparable(pl.read_parquet(path, columns=columns).to_arrow())

    def ids(self, path: Path, test: Filter) -> list[int]:
        import polars as pl

        name, how, value = test
        wanted = pl.col(name).is_null() if value is None else COMPARISONS[how](pl.col(name), value)
        return pl.scan_parquet(path).filter(wanted).select("id").collect()["id"].to_list()


class DuckDB:
    def __init__(self) -> None:
        import duckdb

        self.connection = duckdb.connect()

    def rows(self, path: Path, columns: list[str]) -> Any:
        return comparable(self.connection.read_parquet(str(path)).select(*columns).to_arrow_table())

    def ids(self, path: Path, test: Filter) -> list[int]:
        name, how, value = test
        wanted = "is null" if value is None else f"{how} ?"
        values = [] if value is None else [value]
        query = f'select id from read_parquet(?) where "{name}" {wanted}'
        return [row for (row,) in self.connection.execute(query, [str(path), *values]).fetchall()]


class Spark:
    """Its own vectorised decoders, over the pages, indexes and Bloom filters of parquet-java."""

    def __init__(self) -> None:
        from pyspark.sql import SparkSession

        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        settings: dict[str, Any] = {
            "spark.master": "local[1]",
            "spark.log.level": "OFF",
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
            "spark.sql.codegen.wholeStage": False,
            "spark.hadoop.parquet.page.verify-checksum.enabled": True,
        }
        self.session = SparkSession.builder.config(map=settings).getOrCreate()
        self.frames: dict[Path, Any] = {}

    def frame(self, path: Path) -> Any:
        if path not in self.frames:
            self.frames[path] = self.session.read.parquet(str(path))
        return self.frames[path]

    def rows(self, path: Path, columns: list[str]) -> Any:
        as_json = f"to_json(struct({', '.join(f'`{name}`' for name in columns)}))"
        return [row[0] for row in self.frame(path).selectExpr(as_json).collect()]

    def ids(self, path: Path, test: Filter) -> list[int]:
        name, how, value = test
        frame = self.frame(path)
        wanted = frame[name].isNull() if value is None else COMPARISONS[how](frame[name], value)
        return [row[0] for row in frame.filter(wanted).select("id").collect()]


class OldSpark(Spark):
    def __init__(self) -> None:
        super().__init__()
        if not self.session.version.startswith("3.5."):
            raise SystemExit(f"Spark 3.5 must be first on PYTHONPATH, but this is {self.session.version}")


READERS: dict[str, type[Reader]] = {
    "pyarrow": PyArrow,
    "pandas": Pandas,
    "fastparquet": FastParquet,
    "polars": Polars,
    "duckdb": DuckDB,
    "spark": Spark,
    "spark-3.5": OldSpark,
}
