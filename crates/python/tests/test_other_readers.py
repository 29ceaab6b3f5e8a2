"""Other libraries must read from Lamella's default files what they read from pyarrow's files of the same table."""

import datetime as dt
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb
import lamella
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import random_tables
from polars.testing import assert_frame_equal

#: Enough to fill several pages of any type, and to overflow a dictionary of 1 MiB with 8-byte values.
ROWS = 200_000


def check_pyarrow(ours: Path, theirs: Path) -> None:
    found = without_dictionaries(pq.read_table(ours, page_checksum_verification=True))
    assert found.sort_by("id").equals(without_dictionaries(pq.read_table(theirs)).sort_by("id"))


def without_dictionaries(table: pa.Table) -> pa.Table:
    """Two writers may put the same labels in another order."""
    fields = [it.with_type(it.type.value_type) if pa.types.is_dictionary(it.type) else it for it in table.schema]
    return table.cast(pa.schema(fields))


def check_pandas(ours: Path, theirs: Path) -> None:
    # pandas is slow to make and compare nested objects, so it gets those only for a sample of the rows.
    flat = [field.name for field in pq.ParquetDataset(theirs).schema if not pa.types.is_nested(field.type)]
    for options in ({"columns": flat}, {"filters": [("id", "in", range(0, ROWS, 997))]}):
        found = pd.read_parquet(ours, **options).sort_values("id", ignore_index=True)
        expected = pd.read_parquet(theirs, **options).sort_values("id", ignore_index=True)
        assert found.dtypes.astype(str).to_dict() == expected.dtypes.astype(str).to_dict()
        for name in expected:
            if name not in flat:
                assert repr(found[name].tolist()) == repr(expected[name].tolist()), name
            else:
                assert found[name].astype(object).equals(expected[name].astype(object)), name


def check_polars(ours: Path, theirs: Path) -> None:
    assert_frame_equal(pl.read_parquet(ours).sort("id"), pl.read_parquet(theirs).sort("id"), check_exact=True)


def check_duckdb(ours: Path, theirs: Path) -> None:
    def read(path: Path) -> pa.Table:
        files = f"{path}/**/*.parquet" if path.is_dir() else str(path)
        with duckdb.connect() as connection:
            return connection.read_parquet(files).to_arrow_table().sort_by("id")

    assert read(ours).equals(read(theirs))


CHECKS = [check_pyarrow, check_pandas, check_polars, check_duckdb]


@pytest.fixture(scope="module", params=range(3))
def files(request: Any, tmp_path_factory: pytest.TempPathFactory) -> tuple[Path, Path]:
    rng = np.random.default_rng(request.param)
    table = random_tables.table(rng, ROWS)
    folder = tmp_path_factory.mktemp("files")
    batches = table.to_batches(max_chunksize=rng.choice([ROWS, 30_001]))
    lamella.write_table(pa.Table.from_batches(batches), folder / "ours.parquet")
    pq.write_table(table, folder / "theirs.parquet")
    return folder / "ours.parquet", folder / "theirs.parquet"


@pytest.mark.parametrize("check", CHECKS)
def test_a_random_file(files: tuple[Path, Path], check: Callable[[Path, Path], None]) -> None:
    check(*files)


PARTITION_VALUES: list[list[Any]] = [
    [-1, 0, 2024],
    ["a/b", "c=d", "50% off", "é", " padded "],
    [dt.date(1969, 12, 31), dt.date(2024, 2, 29)],
    [True, False],
]


def partitioned_table(seed: int) -> pa.Table:
    """A random table with the keys `outer` and `inner`. One partition has a single row, to make the files differ."""
    rng = np.random.default_rng([seed, 1])
    table = random_tables.table(rng, 5000)
    for name, values in (("outer", PARTITION_VALUES[seed]), ("inner", PARTITION_VALUES[seed - 1])):
        choices = rng.integers(1, len(values), len(table))
        choices[0] = 0
        table = table.append_column(name, pa.array(values).take(choices))
    return table


@pytest.mark.parametrize("seed", range(len(PARTITION_VALUES)))
def test_a_random_folder(tmp_path: Path, seed: int) -> None:
    table = partitioned_table(seed)
    lamella.write_to_dataset(table, tmp_path / "ours", ["outer", "inner"])
    pq.write_to_dataset(table, tmp_path / "theirs", ["outer", "inner"])
    for check in CHECKS:
        check(tmp_path / "ours", tmp_path / "theirs")


def write_with_duckdb(table: pa.Table, folder: Path, keys: list[str]) -> None:
    with duckdb.connect() as connection:
        connection.from_arrow(table).write_parquet(str(folder), partition_by=keys)


def write_with_polars(table: pa.Table, folder: Path, keys: list[str]) -> None:
    # Polars has no type for maps.
    flat = table.drop_columns([field.name for field in table.schema if "map<" in str(field.type)])
    pl.DataFrame(flat).write_parquet(folder, partition_by=keys)


@pytest.mark.parametrize("seed", range(len(PARTITION_VALUES)))
@pytest.mark.parametrize("write", [lamella.write_to_dataset, pq.write_to_dataset, write_with_duckdb, write_with_polars])
def test_lamella_reads_each_writers_folder_as_the_table_that_was_written(tmp_path: Path, write: Any, seed: int) -> None:
    table = partitioned_table(seed)
    write(table, tmp_path / "table", ["outer", "inner"])
    found = lamella.read_table(tmp_path / "table")
    assert {"outer", "inner", "many_labels"} <= set(found.column_names)
    expected = without_dictionaries(table).select(found.column_names)
    assert found.cast(expected.schema).sort_by("id").equals(expected)
