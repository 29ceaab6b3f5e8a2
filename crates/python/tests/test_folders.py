"""Folders of files, on disk and in other filesystems."""

import uuid
from pathlib import Path
from typing import Any

import fsspec
import lamella
import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.fs
import pyarrow.parquet as pq
import pytest
from fsspec.implementations.memory import MemoryFileSystem  # type: ignore[import-untyped]

TABLE = pa.table({"n": [1, 2, 3], "city": ["a/b", "São Paulo", "a/b"]})


@pytest.fixture(params=["local", "pyarrow", "fsspec"])
def place(request: pytest.FixtureRequest, tmp_path: Path) -> tuple[str, Any]:
    """An absent folder, and its filesystem."""
    if request.param == "local":
        return str(tmp_path / "t"), None
    if request.param == "pyarrow":
        return "t", pyarrow.fs.SubTreeFileSystem(str(tmp_path), pyarrow.fs.LocalFileSystem())
    return f"/{uuid.uuid4().hex}/t", MemoryFileSystem()


def rows(table: pa.Table) -> list[tuple[Any, ...]]:
    return sorted(tuple(row.values()) for row in table.to_pylist())


def test_pyarrow_and_lamella_read_each_others_folders(place: tuple[str, Any]) -> None:
    folder, filesystem = place
    lamella.write_to_dataset(TABLE, folder, ["city"], filesystem)
    pq.write_to_dataset(TABLE, folder, ["city"], filesystem)
    for library in (lamella, pq):
        assert rows(library.read_table(folder, filesystem=filesystem)) == rows(pa.concat_tables([TABLE] * 2))
    dataset = lamella.ParquetDataset(folder, filesystem, filters=[("city", "=", "a/b")])
    assert sorted(dataset.read(["n"])["n"].to_pylist()) == [1, 1, 3, 3]
    assert sum(fragment.count_rows() for fragment in dataset.fragments) == 6
    assert dataset.partitioning.schema.names == ["city"]


def test_what_becomes_of_existing_data(place: tuple[str, Any]) -> None:
    folder, filesystem = place
    lamella.write_to_dataset(TABLE, folder, ["city"], filesystem, existing_data_behavior="error")
    with pytest.raises(lamella.ArgumentError):
        lamella.write_to_dataset(TABLE, folder, ["city"], filesystem, existing_data_behavior="error")
    update = pa.table({"n": [9], "city": ["a/b"]})
    lamella.write_to_dataset(update, folder, ["city"], filesystem, existing_data_behavior="delete_matching")
    assert rows(lamella.read_table(folder, filesystem=filesystem)) == [(2, "São Paulo"), (9, "a/b")]


def test_a_failed_write_leaves_the_table_as_it_was(place: tuple[str, Any]) -> None:
    folder, filesystem = place
    lamella.write_to_dataset(TABLE, folder, ["city"], filesystem)
    batches = [TABLE, pa.table({"n": ["x"], "city": ["c"]})]
    with pytest.raises(lamella.ArgumentError):
        lamella.write_to_dataset(batches, folder, ["city"], filesystem, existing_data_behavior="delete_matching")
    assert rows(lamella.read_table(folder, filesystem=filesystem)) == rows(TABLE)


def test_an_fsspec_url() -> None:
    url = f"memory://{uuid.uuid4().hex}/f.parquet"
    lamella.write_table(TABLE, url)
    assert lamella.read_table(url) == pq.read_table(f"fsspec+{url}") == TABLE


@pytest.mark.parametrize(
    "partitioning",
    [["year"], ds.partitioning(field_names=["year"]), ds.partitioning(pa.schema({"year": pa.int16()}))],
    ids=["names", "factory", "types"],
)
def test_folders_that_are_bare_values(tmp_path: Path, partitioning: Any) -> None:
    pq.write_to_dataset(pa.table({"n": [1, 2], "year": [2023, 2024]}), tmp_path, partitioning=["year"])
    assert lamella.read_table(tmp_path, partitioning=partitioning) == pq.read_table(tmp_path, partitioning=partitioning)


def test_a_schema_casts_adds_and_drops_columns(tmp_path: Path) -> None:
    pq.write_table(TABLE, tmp_path / "a")
    schema = pa.schema({"later": pa.string(), "n": pa.float64()})
    for source in (tmp_path, tmp_path / "a"):
        assert lamella.read_table(source, schema=schema) == pq.read_table(source, schema=schema)


@pytest.mark.parametrize("dtype", ["Int64", "UInt8", "int64[pyarrow]", "string"])
def test_a_partition_of_a_nullable_type_reaches_pandas(tmp_path: Path, dtype: str) -> None:
    frame = pd.DataFrame({"key": pd.Series([1, 2, None], dtype="Int64").astype(dtype), "n": [0, 1, 2]})
    frame.to_parquet(tmp_path / "t", partition_cols=["key"])
    keys = lamella.read_table(tmp_path / "t").to_pandas().sort_values("n").key
    assert keys.isna().tolist() == [False, False, True]
    assert [int(key) for key in keys.dropna()] == [1, 2]


def test_a_file_that_databricks_has_removed_is_left_out_on_any_file_system(tmp_path: Path) -> None:
    for job in (1, 2):
        lamella.write_table(pa.table({"job": [job]}), tmp_path / f"part-0-tid-{job}-a.parquet")
    (tmp_path / "_committed_2").write_text('{"added":["part-0-tid-2-a.parquet"],"removed":["part-0-tid-1-a.parquet"]}')
    for source, filesystem in [(tmp_path, None), (tmp_path.name, fsspec.filesystem("dir", path=str(tmp_path.parent)))]:
        assert lamella.read_table(source, filesystem=filesystem).to_pylist() == [{"job": 2}]
