"""pyarrow is the oracle."""

import io
import pickle
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path
from typing import Any

import lamella
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import FIXTURES

PENGUINS = FIXTURES / "penguins.parquet"
NAN = float("nan")


def assert_same(ours: pa.Table, theirs: pa.Table) -> None:
    ours.validate(full=True)
    assert ours.schema == theirs.schema
    assert ours.schema.metadata == theirs.schema.metadata
    assert [field.metadata or None for field in ours.schema] == [field.metadata or None for field in theirs.schema]
    assert ours.num_rows == theirs.num_rows
    for name, mine, other in zip(ours.column_names, ours.columns, theirs.columns):
        # NaN is not equal to itself, and equal dictionary arrays may have different dictionaries.
        assert mine.equals(other) or repr(mine.to_pylist()) == repr(other.to_pylist()), name


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.parquet")), ids=lambda path: path.name)
def test_fixtures_read_as_in_pyarrow(path: Path) -> None:
    ours = lamella.read_table(path)
    if path.name in ("logical.duckdb.v2.parquet", "physical.duckdb.v2.parquet"):
        # pyarrow refuses their delta encoding, so it reads the same table in the older encodings.
        path = path.with_name(path.name.replace("v2", "v1"))
    theirs = pq.read_table(path)
    # pyarrow leaves an INTERVAL as its twelve bytes.
    intervals = [field.name for field in ours.schema if pa.types.is_interval(field.type)]
    assert_same(ours.drop_columns(intervals), theirs.drop_columns(intervals))
    assert lamella.ParquetFile(path).schema_arrow == lamella.read_schema(path) == ours.schema


def test_pandas_gets_back_indexes_and_categories(tmp_path: Path) -> None:
    grade = pd.Categorical(["b", None, "a"], ["c", "b", "a"], ordered=True)
    frame = pd.DataFrame({"grade": grade, "n": pd.array([1, None, 3], "Int16")}, pd.Index([7, 5, 9], name="id"))
    frame.to_parquet(path := tmp_path / "f")
    assert_same(lamella.read_table(path), pq.read_table(path))
    pd.testing.assert_frame_equal(lamella.read_table(path).to_pandas(), frame)
    indexed = lamella.read_table(path, columns=["n"], use_pandas_metadata=True)
    pd.testing.assert_frame_equal(indexed.to_pandas(), frame[["n"]])


def test_dictionary_keys_stay_wide_only_if_they_must(tmp_path: Path) -> None:
    narrow = pa.dictionary(pa.int8(), pa.string())
    many = pa.chunked_array(pa.array([f"{part}{n}" for n in range(100)], narrow) for part in "ab")
    few = pa.array([["x"]] * 200, pa.list_(narrow))
    pq.write_table(pa.table({"many": many, "few": few}), path := tmp_path / "f")
    table = lamella.read_table(path)
    assert table.schema.types == [pa.dictionary(pa.int32(), pa.string()), few.type]
    assert table["many"].to_pylist() == many.to_pylist()
    assert table.to_pandas()["many"].tolist() == many.to_pylist()
    [batch] = lamella.ParquetFile(path).iter_batches()
    assert batch["many"].to_pylist() == many.to_pylist()


@pytest.fixture(scope="module")
def mixed(tmp_path_factory: pytest.TempPathFactory) -> Path:
    table = pa.table(
        {
            "i": [1, 2, None, 2**60 + 1],
            "f": [1.5, NAN, None, -0.5],
            "s": ["it's", "b", None, ""],
            "d": [date(2024, 1, n) for n in (1, 2, 3, 4)],
            "t": [datetime(2024, 1, 1, n, tzinfo=timezone.utc) for n in (1, 2, 3, 4)],
            "m": [Decimal("1.10"), Decimal("2.25"), None, None],
            "b": [True, False, None, True],
            "p": [{"x": 1, "y": "u"}, None, {"x": 3, "y": None}, {"x": None, "y": "v"}],
        }
    )
    pq.write_table(table, path := tmp_path_factory.mktemp("mixed") / "f", row_group_size=3)
    return path


@pytest.mark.parametrize(
    "options",
    [
        {"columns": ["s", "i"]},
        {"columns": ["i", "i"]},
        {"columns": ["p.y", "i", "p.x"]},
        {"columns": []},
        {"read_dictionary": ["s"]},
        {"filters": [("i", ">", 1), ("s", "!=", "b")], "columns": ["d"]},
        {"filters": [[("i", "=", 1)], [("b", "==", False)]]},
        {"filters": [["i", "<=", np.int64(2)]]},
        {"filters": [("i", "==", 2**60 + 1)]},
        {"filters": [("i", "in", {1, None})]},
        {"filters": [("i", "not in", [1])]},
        {"filters": [("i", "not in", [1, None])]},
        {"filters": [("i", "==", None)]},
        {"filters": [("f", ">", 0)]},
        {"filters": [("f", "<", NAN)]},
        {"filters": [("f", "!=", -0.5)]},
        {"filters": [("s", "in", ["it's", ""])]},
        {"filters": [("d", ">=", date(2024, 1, 3))]},
        {"filters": [("t", "<", pd.Timestamp("2024-01-01 04:00+01:00"))]},
        {"filters": [("m", "=", Decimal("1.10"))]},
    ],
    ids=str,
)
def test_arguments_mean_what_they_do_in_pyarrow(mixed: Path, options: dict[str, Any]) -> None:
    assert_same(lamella.read_table(mixed, **options), pq.read_table(mixed, **options))


def test_sql_and_views(mixed: Path) -> None:
    table = lamella.read_table(mixed, columns=["s"], filters="p.x IS NULL AND s LIKE '_'", strings="view")
    assert table == pa.table({"s": pa.array(["b"], pa.string_view())})
    assert lamella.ParquetFile(mixed, strings="view").take([1, 0, 1])["s"].to_pylist() == ["b", "it's", "b"]


def test_every_kind_of_source(tmp_path: Path) -> None:
    class Dribble(io.FileIO):
        def read(self, size: int | None = -1) -> bytes:
            return super().read(min(size or 0, 50_000))

    class Pipe(io.BufferedReader):
        def seekable(self) -> bool:
            return False

    table = pa.table({"a": np.arange(300_000), "b": np.arange(300_000.0)})
    pq.write_table(table, path := tmp_path / "f.parquet")
    data = path.read_bytes()
    with open(path, "rb") as file, Dribble(path) as raw, Pipe(io.FileIO(path)) as pipe:
        paths: list[Any] = [path, str(path), [path], tmp_path, f"{tmp_path}/*.parquet", path.as_uri()]
        for source in [*paths, data, bytearray(data), pa.py_buffer(data), io.BytesIO(data), file, raw, pipe]:
            assert lamella.read_table(source) == table


def test_partitions_are_pyarrows_but_keep_their_zeros(tmp_path: Path) -> None:
    table = pa.table({"n": [1, 2, 3], "year": [2023, 2024, 2024], "city": ["a/b", "São Paulo", "a/b"]})
    pq.write_to_dataset(table, folder := tmp_path / "t", ["year", "city"])
    assert_same(lamella.read_table(folder), pq.read_table(folder))
    options: Any = {"columns": ["city", "n"], "filters": [("year", ">", 2023)]}
    assert_same(lamella.read_table(folder, **options), pq.read_table(folder, **options))
    assert lamella.read_table(folder, partitioning=None).column_names == ["n"]
    pq.write_to_dataset(pa.table({"n": [1, 2], "zip": ["007", None]}), folder := tmp_path / "z", ["zip"])
    assert lamella.read_table(folder)["zip"].to_pylist() == ["007", None]


def test_parquet_file(mixed: Path) -> None:
    with lamella.ParquetFile(mixed) as ours:
        theirs = pq.ParquetFile(mixed)
        assert_same(ours.read(["p.y", "i"]), theirs.read(["p.y", "i"]))
        assert_same(ours.read_row_group(1), theirs.read_row_group(1))
        assert_same(ours.take([3, 0, 3]), theirs.read().take([3, 0, 3]))
        assert [batch["i"].to_pylist() for batch in ours.iter_batches(2, [0])] == [[1, 2], [None]]
        with pytest.raises(lamella.ArgumentError, match="no row 4"):
            ours.take([4])

        for name in ("num_rows", "num_columns", "num_row_groups", "created_by", "serialized_size", "metadata"):
            assert getattr(ours.metadata, name) == getattr(theirs.metadata, name), name
        for column in range(ours.metadata.num_columns):
            mine, other = (file.metadata.row_group(0).column(column) for file in (ours, theirs))
            assert mine.to_dict() == other.to_dict()
    with pytest.raises(ValueError, match="closed"):
        ours.read()


def test_errors_are_typed_and_keep_their_place(tmp_path: Path) -> None:
    pq.write_table(pa.table({"n": range(1000)}), path := tmp_path / "f", write_page_checksum=True)
    data = bytearray(path.read_bytes())
    data[100] ^= 1
    path.write_bytes(data)
    with pytest.raises(lamella.InvalidFileError, match="checksum|CRC") as caught:
        lamella.read_table(path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.row_group, error.column, error.page, error.offset) == (str(path), 0, "n", 0, 4)

    with pytest.raises(FileNotFoundError, match="absent"):
        lamella.read_table(tmp_path / "absent")
    with pytest.raises(lamella.ArgumentError, match='did you mean "species"'):
        lamella.read_table(PENGUINS, columns=["specie"])
    with pytest.raises(lamella.ArgumentError, match="not valid SQL"):
        lamella.read_table(PENGUINS, filters="species =")
    with pytest.raises(lamella.ArgumentError, match="no store option"):
        lamella.read_table(PENGUINS, storage_options={"colour": "red"})
    with pytest.raises(TypeError, match="colour"):
        lamella.read_table(PENGUINS, colour=None)  # type: ignore[call-arg]


def test_a_file_objects_own_error_comes_through() -> None:
    class Broken(io.FileIO):
        def read(self, size: int | None = -1) -> bytes:
            raise ZeroDivisionError

    with Broken(PENGUINS) as file, pytest.raises(ZeroDivisionError):
        lamella.read_table(file)


def test_nested_columns_are_read_as_dictionaries(tmp_path: Path) -> None:
    table = pa.table(
        {
            "p": [{"x": "a", "y": "b"}, None],
            "l": [["a", None], []],
            "m": pa.array([[("k", "v")], None], pa.map_(pa.string(), pa.string())),
            "n": [1, 2],
        }
    )
    pq.write_table(table, path := tmp_path / "f")
    chosen = ["p.y", "l.list.element", "m.key_value.value", "n"]
    assert_same(lamella.read_table(path, read_dictionary=chosen), pq.read_table(path, read_dictionary=chosen))
