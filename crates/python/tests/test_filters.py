"""Filters on values that need more than a comparison of numbers."""

from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import lamella
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest


@pytest.fixture(scope="module")
def path(tmp_path_factory: pytest.TempPathFactory) -> Path:
    moments = [datetime(2024, 7, 1, 8 + n, tzinfo=timezone.utc) for n in range(4)]
    table = pa.table(
        {
            "n": range(4),
            "wait": pa.array([-(10**9), 1, 1500, 86_400 * 10**9], pa.duration("ns")),
            "at": pa.array(moments, pa.timestamp("us", "Europe/Paris")),
            "p": [{"x": n, "y": str(n)} for n in range(4)],
        }
    )
    pq.write_table(table, path := tmp_path_factory.mktemp("filters") / "f", row_group_size=3)
    return path


@pytest.mark.parametrize(
    ("filters", "kept"),
    [
        ([("wait", ">", timedelta(microseconds=1))], [2, 3]),
        ([("wait", "<=", timedelta(seconds=-1))], [0]),
        ([("wait", "=", pd.Timedelta(1500, "ns"))], [2]),
        ([("wait", "in", [np.timedelta64(1, "D"), np.timedelta64(1, "ns")])], [1, 3]),
        ([("wait", ">=", pa.scalar(1, pa.duration("s")))], [3]),
        ([("at", ">=", datetime(2024, 7, 1, 12))], [2, 3]),
        ([("at", "=", datetime(2024, 7, 1, 5, tzinfo=ZoneInfo("America/New_York")))], [1]),
        ("at < '2024-07-01 11:00'", [0]),
        ([("n", "in", np.array([3, 1]))], [1, 3]),
        ([("n", "in", [2.0, 10**30])], [2]),
        ([("n", "not in", pa.array([0, 2]))], [1, 3]),
        ([("n", "in", range(2, 200_000))], [2, 3]),
        (pc.field("n") > 1, [2, 3]),
        ((pc.field("n") > 0) & (pc.field("p", "y").cast(pa.int64()) < 3), [1, 2]),
    ],
    ids=lambda value: str(value)[:70],
)
def test_rows_that_are_kept(path: Path, filters: Any, kept: list[int]) -> None:
    assert lamella.read_table(path, columns=["n"], filters=filters).to_pydict() == {"n": kept}
    assert pa.table(lamella.scan(path, columns=["n"], filters=filters)).to_pydict() == {"n": kept}
    fields = lamella.ParquetFile(path).read(["p.x"], filters=filters)
    assert fields.to_pydict() == {"p": [{"x": n} for n in kept]}


def test_batches_are_full_across_row_groups_and_under_a_filter(tmp_path: Path) -> None:
    grades = pd.Categorical.from_codes(np.arange(1000) % 3, ["c", "a", "b"], ordered=True)
    pq.write_table(pa.table({"n": range(1000), "grade": grades}), tmp_path / "f", row_group_size=70)
    file = lamella.ParquetFile(tmp_path / "f")
    assert [batch.num_rows for batch in file.iter_batches(300)] == [300, 300, 300, 100]
    assert [batch.num_rows for batch in file.iter_batches(600, columns=[])] == [600, 400]
    batches = list(file.iter_batches(250, filters="grade != 'a'"))
    assert [batch.num_rows for batch in batches] == [250, 250, 167]
    assert pa.Table.from_batches(batches)["n"].to_pylist() == [n for n in range(1000) if n % 3 != 1]
    assert all(batch["grade"].dictionary.to_pylist() == ["c", "a", "b"] for batch in batches)
