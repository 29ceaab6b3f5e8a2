"""What Dask's frames hold, what reaches the files, and what a write may delete. No cluster is needed."""

import datetime as dt
import operator
import random
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import dask
import dask.dataframe as dd
import lamella
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
import random_queries
from damaged_files import ROWS, write_damaged
from lamella.dask import read_parquet, to_parquet


@pytest.fixture(autouse=True)
def one_thread() -> Iterator[None]:
    with dask.config.set(scheduler="synchronous"):
        yield


def frame_of(*partitions: list[Any]) -> Any:
    """A frame with the column `v`, whose declared type is that of its first partition."""
    frames = [pd.DataFrame({"v": values}) for values in partitions]
    with dask.config.set({"dataframe.convert-string": False}):
        return dd.from_map(lambda frame: frame, frames, meta=frames[0], enforce_metadata=False)


@pytest.mark.parametrize("value", [[1, 2], {"x": 1}, Decimal("1.50"), dt.date(2024, 1, 2), b"\xff\x00", True, "text"])
def test_values_keep_their_types_both_ways(tmp_path: Path, value: Any) -> None:
    pq.write_table(pa.table({"v": [value, None]}), tmp_path / "in.parquet")
    frame = read_parquet(tmp_path / "in.parquet")
    assert pa.array(frame.compute()["v"]).to_pylist() == [value, None]
    to_parquet(frame, tmp_path / "out")
    assert pq.read_table(tmp_path / "out")["v"].to_pylist() == [value, None]


def test_later_conditions_reach_the_file(tmp_path: Path) -> None:
    trips = read_parquet(write_damaged(tmp_path / "f", columns=["note"], row_groups=[0, 2]))
    assert trips[trips.id.isin([1000, 1500])].fare.sum().compute() == 1250
    assert len(trips[trips.fare.between(500, 600) & (trips.id % 2 == 0)]) == 101
    later = trips[["id", "fare"]][trips.id >= 1000]
    assert later[later.fare < 501].id.compute().tolist() == [1000, 1001]


def test_counting_decodes_no_page(tmp_path: Path) -> None:
    assert len(read_parquet(write_damaged(tmp_path / "f", row_groups=[0, 1, 2]))) == ROWS


def test_a_condition_is_not_pushed_past_what_needs_all_rows(tmp_path: Path) -> None:
    trips = read_parquet(write_damaged(tmp_path / "f"))
    assert len(trips[(trips.id >= 1000) & (trips.id > trips.id.mean())]) == ROWS // 2
    assert trips[(trips.id >= 1000) & (trips.index < 1002)].id.compute().tolist() == [1000, 1001]
    assert trips.assign(late=trips[trips.id >= 1000].id).late.compute()[1000] == 1000


def test_filters_may_be_an_expression(tmp_path: Path) -> None:
    path = write_damaged(tmp_path / "f", columns=["note"], row_groups=[0])
    trips = read_parquet(path, ["id"], (pc.field("id") >= 1000) & (pc.field("fare") * 2 < 1003))
    assert trips.compute().to_dict("list") == {"id": [1000, 1001, 1002]}


def random_test(rng: random.Random, name: str) -> Any:
    """A function from a frame to a mask."""
    column = random_queries.COLUMNS[name]
    values = column.values + column.near_misses
    value = rng.choice(values + (["2024-10-27", "2024-10-27 03:30"] if pa.types.is_timestamp(column.type) else []))
    others = rng.sample(values, 2)
    compare = rng.choice(list(random_queries.COMPARISONS.values()))
    return rng.choice(
        [
            lambda frame: compare(frame[name], value),
            lambda frame: compare(frame[name], value),
            lambda frame: frame[name].between(*others),
            lambda frame: frame[name].isin(others),
            lambda frame: frame[name].isna(),
            lambda frame: frame[name].notnull(),
        ]
    )


def test_random_conditions_mean_what_they_do_in_pandas(tmp_path: Path) -> None:
    pq.write_table(random_queries.table(0), tmp_path / "f", row_group_size=150)
    frame = read_parquet(tmp_path / "f")
    whole = frame.compute()
    rng = random.Random(0)
    compared = 0
    for _ in range(150):
        first, second = (random_test(rng, name) for name in rng.sample(list(random_queries.COLUMNS), 2))
        combine = rng.choice([operator.and_, operator.or_])
        try:
            expected = whole[combine(first(whole), second(whole))].id.tolist()
            kept = frame[combine(first(frame), second(frame))]
        except (TypeError, ValueError):
            continue
        assert kept.id.compute().tolist() == expected, str(kept.expr)
        assert len(kept) == len(expected), str(kept.expr)
        compared += 1
    assert compared > 90


def test_an_error_keeps_its_place(tmp_path: Path) -> None:
    with pytest.raises(lamella.InvalidFileError, match=r'trips\.parquet.*row group 1, column "fare"'):
        read_parquet(write_damaged(tmp_path / "trips.parquet", row_groups=[1])).fare.sum().compute()


@pytest.mark.parametrize(
    ("partitions", "expected_type"),
    [
        (([1, 2], [3, None], [None]), pa.int64()),
        (([1, 2], [2.5]), pa.float64()),
        (([None], [[1]], [[]]), pa.list_(pa.int64())),
        (([Decimal("1.5")], [Decimal("100.25")]), pa.decimal128(5, 2)),
        (([True], [None, False]), pa.bool_()),
    ],
)
def test_all_files_get_one_schema(tmp_path: Path, partitions: Any, expected_type: pa.DataType) -> None:
    to_parquet(frame_of(*partitions), tmp_path, write_index=False)
    assert [pq.read_schema(path).types for path in tmp_path.iterdir()] == [[expected_type]] * len(partitions)
    assert pq.read_table(tmp_path)["v"].to_pylist() == [value for values in partitions for value in values]


def test_partitions_with_no_common_type_are_an_error(tmp_path: Path) -> None:
    with pytest.raises(lamella.ArgumentError, match="no common schema"):
        to_parquet(frame_of([b"a"], [[1]]), tmp_path)


@pytest.mark.parametrize("keys", [[1.0, 2.5], ["1", "NULL"], ["a/b", "c=%20"], [dt.date(2024, 1, 2), dt.date(1, 1, 1)]])
def test_partition_values_come_back_as_they_were(tmp_path: Path, keys: list[Any]) -> None:
    # The second column makes the first partition's file be written again.
    frames = [pd.DataFrame({"key": [key], "v": [value]}) for key, value in zip(keys, [None, b"x"])]
    with dask.config.set({"dataframe.convert-string": False}):
        frame = dd.from_map(lambda frame: frame, frames, meta=frames[0], enforce_metadata=False)
    to_parquet(frame, tmp_path, partition_on="key", write_index=False)
    assert dict(read_parquet(tmp_path).compute()[["key", "v"]].values) == dict(zip(keys, [None, b"x"]))


def test_overwrite_deletes_only_the_folders_own_parquet_files(tmp_path: Path) -> None:
    for folder in ("run1", "run[1]"):
        to_parquet(frame_of([1]), tmp_path / folder)
    notes = tmp_path / "run[1]" / "notes.txt"
    notes.write_text("keep")
    to_parquet(frame_of([2]), tmp_path / "run[1]", overwrite=True)
    assert notes.exists()
    assert [pq.read_table(path)["v"].to_pylist() for path in sorted(tmp_path.glob("*/*.parquet"))] == [[1], [2]]

    (tmp_path / "run[1]" / "linked").symlink_to(tmp_path / "run1")
    with pytest.raises(lamella.Error, match="link"):
        to_parquet(frame_of([3]), tmp_path / "run[1]", overwrite=True)
    assert pq.read_table(tmp_path / "run1")["v"].to_pylist() == [1]
