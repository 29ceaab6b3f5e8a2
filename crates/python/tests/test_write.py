import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lamella
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import FIXTURES
from test_read import assert_same

TABLE = pa.table({"n": range(1000), "f": [0.5] * 1000, "s": ["a", "b"] * 500})


def written(table: Any, **options: Any) -> pq.ParquetFile:
    lamella.write_table(table, sink := io.BytesIO(), **options)
    return pq.ParquetFile(sink)


@pytest.mark.parametrize("name", ["logical.pyarrow", "nested.pyarrow.v1", "hinted.pyarrow", "no-rows.pyarrow"])
def test_pyarrow_reads_back_what_it_read(name: str, tmp_path: Path) -> None:
    table = pq.read_table(FIXTURES / f"{name}.parquet")
    lamella.write_table(table, tmp_path / "f")
    assert_same(pq.read_table(tmp_path / "f"), table)


def test_frames_and_slices() -> None:
    frame = pd.DataFrame({"c": pd.Categorical(["x", "y"], ["y", "x", "z"])}, pd.Index([5, 3], name="id"))
    pd.testing.assert_frame_equal(written(pa.Table.from_pandas(frame)).read().to_pandas(), frame)
    assert written(pl.DataFrame({"s": ["a", None]})).read().to_pydict() == {"s": ["a", None]}
    assert written(TABLE.slice(333, 10)).read() == TABLE.slice(333, 10)


@pytest.mark.parametrize(
    ("options", "attribute", "expected"),
    [
        ({}, "compression", ["SNAPPY"] * 3),
        ({"compression": None}, "compression", ["UNCOMPRESSED"] * 3),
        ({"compression": "ZSTD", "compression_level": 9}, "compression", ["ZSTD"] * 3),
        ({"compression": {"n": "gzip", "s": "lz4"}}, "compression", ["GZIP", "UNCOMPRESSED", "LZ4"]),
        ({"use_dictionary": ["n"]}, "has_dictionary_page", [True, False, False]),
        ({"use_dictionary": False}, "has_dictionary_page", [False] * 3),
        ({"write_statistics": ["s"]}, "is_stats_set", [False, False, True]),
        ({"write_page_index": False}, "has_column_index", [False] * 3),
        ({"row_group_size": 300}, "num_values", [300] * 3),
    ],
    ids=str,
)
def test_options(options: dict[str, Any], attribute: str, expected: list[Any]) -> None:
    file = written(TABLE, **options)
    assert [getattr(file.metadata.row_group(0).column(n), attribute) for n in range(3)] == expected
    assert file.read() == TABLE


def test_encodings() -> None:
    group = written(TABLE, column_encoding={"s": "DELTA_BYTE_ARRAY"}).metadata.row_group(0)
    assert "DELTA_BYTE_ARRAY" in group.column(2).encodings
    assert "BYTE_STREAM_SPLIT" in written(TABLE, use_byte_stream_split=["f"]).metadata.row_group(0).column(1).encodings


@pytest.mark.parametrize(
    "options",
    [
        {"compression": "zip"},
        {"compression_level": 3},
        {"use_dictionary": ["absent"]},
        {"column_encoding": {"s": "DELTA_BINARY_PACKED"}},
        {"bloom_filter_options": {"s": {"ndv": 0}}},
        {"row_group_size": 0},
    ],
    ids=str,
)
def test_options_that_do_not_fit(options: dict[str, Any]) -> None:
    with pytest.raises(lamella.ArgumentError):
        written(TABLE, **options)


def test_a_failed_write_leaves_the_old_file(tmp_path: Path) -> None:
    def failing() -> Iterator[pa.RecordBatch]:
        yield from TABLE.to_batches()
        raise RuntimeError("the source broke")

    (path := tmp_path / "f").write_text("old")
    with pytest.raises(RuntimeError, match="the source broke"):
        lamella.write_table(pa.RecordBatchReader.from_batches(TABLE.schema, failing()), path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def encodings(file: pq.ParquetFile) -> set[str]:
    group = file.metadata.row_group(0)
    return {name for number in range(group.num_columns) for name in group.column(number).encodings}


def test_only_old_encodings_are_used_unless_others_are_allowed() -> None:
    table = pa.table({"id": range(0, 10**12, 10**8), "url": [f"https://example.com/{n:08}" for n in range(10_000)]})
    assert encodings(written(table)) <= {"PLAIN", "RLE", "RLE_DICTIONARY"}
    assert encodings(written(table, use_dictionary=False)) <= {"PLAIN", "RLE"}
    assert "DELTA_BINARY_PACKED" in encodings(written(table, compatible=False))


def test_polars_columns_of_nothing_but_nulls() -> None:
    frame = pl.DataFrame({"a": [None, None], "l": [[None], []], "s": [{"x": None, "y": 1}, None]})
    assert written(frame).read().to_pylist() == frame.to_dicts()


def test_an_iterable_of_batches_tables_and_frames() -> None:
    parts = [TABLE.to_batches()[0], TABLE, pl.DataFrame(TABLE)]
    assert written(iter(parts)).read() == pa.concat_tables([TABLE] * 3)
    assert written([], schema=TABLE.schema).read() == TABLE.schema.empty_table()
    with pytest.raises(lamella.ArgumentError, match="schema="):
        written([])


@pytest.mark.parametrize(
    ("declared", "given"),
    [
        (pa.array([1]), pa.array([3.0])),
        (pa.array([1]), pa.array(["3"])),
        (pa.array([1]), pa.array([-3], pa.int32())),
        (pa.array([1], pa.uint64()), pa.array([-3])),
        (pa.array([1], pa.timestamp("ms")), pa.array([1], pa.timestamp("ns"))),
        (pa.array([1], pa.timestamp("us", "UTC")), pa.array([1], pa.timestamp("us"))),
        (pa.array([1], pa.decimal128(20, 1)), pa.array([1], pa.decimal128(21, 2))),
        (pa.array([[1]]), pa.array([[3.0]])),
    ],
    ids=lambda array: str(array.type),
)
def test_a_batch_of_another_type_is_refused(declared: pa.Array, given: pa.Array) -> None:
    batches = [pa.record_batch({"a": declared}), pa.record_batch({"a": given})]
    for source in (batches, pa.RecordBatchReader.from_batches(batches[0].schema, batches)):
        with pytest.raises(ValueError, match="schema|column"):
            written(source)


def test_parquet_writer_goes_on_after_a_refused_batch(tmp_path: Path) -> None:
    with lamella.ParquetWriter(path := tmp_path / "f", TABLE.schema) as writer:
        writer.write_table(TABLE, row_group_size=600)
        with pytest.raises(lamella.ArgumentError, match="columns"):
            writer.write_table(TABLE.select(["s"]))
        writer.write_batch(TABLE.to_batches()[0])
        assert not path.exists()
    file = pq.ParquetFile(path)
    assert [file.metadata.row_group(n).num_rows for n in range(file.num_row_groups)] == [600, 400, 1000]
    assert file.read() == pa.concat_tables([TABLE] * 2)


def test_parquet_writer_keeps_the_old_file_if_its_block_fails(tmp_path: Path) -> None:
    (path := tmp_path / "f").write_text("old")
    with pytest.raises(ZeroDivisionError), lamella.ParquetWriter(path, TABLE.schema) as writer:
        writer.write_table(TABLE)
        raise ZeroDivisionError
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_writer_that_is_never_closed_still_gives_its_file(tmp_path: Path) -> None:
    lamella.ParquetWriter(tmp_path / "f", TABLE.schema).write_table(TABLE)
    assert pq.read_table(tmp_path / "f") == TABLE


def test_a_path_that_cannot_be_written_is_named(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match=r"cannot write .*missing.x\.parquet"):
        lamella.write_table(TABLE, tmp_path / "missing" / "x.parquet")
