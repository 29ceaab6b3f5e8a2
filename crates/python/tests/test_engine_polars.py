"""`lamella.polars.scan_parquet`, against Polars' own reader."""

import datetime as dt
import random
import subprocess
import sys
from pathlib import Path

import lamella
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import random_queries
from conftest import FIXTURES
from damaged_files import GROUPS, ROWS, TABLE, write_damaged
from lamella.polars import scan_parquet
from legacy_files import write_legacy_timestamps
from polars.testing import assert_frame_equal


@pytest.mark.parametrize("name", ["penguins", "nested.polars", "logical.polars"])
def test_a_whole_file(name: str) -> None:
    path = FIXTURES / f"{name}.parquet"
    assert_frame_equal(scan_parquet(path).collect(), pl.read_parquet(path))


@pytest.mark.parametrize("seed", range(2))
def test_random_queries(tmp_path: Path, seed: int) -> None:
    path = tmp_path / "table.parquet"
    table = random_queries.table(seed)
    pq.write_table(table, path, row_group_size=150, max_rows_per_page=25, write_page_index=True)
    rng = random.Random(seed)
    compared = 0
    for _ in range(200):
        condition = random_queries.condition(rng).polars
        columns = rng.sample(table.column_names, rng.randint(1, 3))
        before = rng.choice([None, None, None, 250])
        after = rng.choice([10, 1000, 1000])
        try:
            expected = pl.scan_parquet(path, n_rows=before).filter(condition).select(columns).head(after).collect()
        except pl.exceptions.PolarsError:
            continue
        found = scan_parquet(path, n_rows=before).filter(condition)
        assert found.select(columns).head(after).collect().equals(expected), str(condition)
        assert min(found.select(pl.len()).collect().item(), after) == expected.height, str(condition)
        compared += 1
    assert compared > 170


def test_columns_and_filters_reach_the_file(tmp_path: Path) -> None:
    frame = scan_parquet(write_damaged(tmp_path / "f", columns=["note"], row_groups=[0]))
    # Only the first condition has a filter in Lamella.
    kept = frame.filter(pl.col("id") >= 1000, pl.col("fare") * 2 < 1003)
    assert kept.select("id").collect()["id"].to_list() == [1000, 1001, 1002]


def test_a_limit_reaches_the_file(tmp_path: Path) -> None:
    path = write_damaged(tmp_path / "f", row_groups=[1, 2])
    assert scan_parquet(path).head(2).collect().height == 2
    numbered = scan_parquet(path, n_rows=2, row_index_name="row", row_index_offset=5)
    assert numbered.collect().rows() == [(5, 0, 0.0, "0"), (6, 1, 0.5, "1")]


def test_a_count_reads_only_the_footer(tmp_path: Path) -> None:
    frame = scan_parquet(write_damaged(tmp_path / "f", row_groups=range(GROUPS)))
    assert frame.select(pl.len()).collect().item() == ROWS
    assert pl.SQLContext(trips=frame).execute("select count(*) from trips", eager=True).item() == ROWS


def test_a_python_function_in_a_predicate_is_applied(tmp_path: Path) -> None:
    is_even = pl.col("id").map_elements(lambda value: bin(value).endswith("0"), pl.Boolean)
    assert scan_parquet(write_damaged(tmp_path / "f")).filter(is_even).collect().height == ROWS // 2


def test_each_collect_reads_afresh(tmp_path: Path) -> None:
    pq.write_table(TABLE, tmp_path / "a.parquet")
    frame = scan_parquet(tmp_path)
    assert frame.head(3).collect().height == 3
    assert frame.join(frame, on="id").collect().height == ROWS
    pq.write_table(TABLE[:5], tmp_path / "a.parquet")
    pq.write_table(TABLE[:2], tmp_path / "b.parquet")
    assert frame.collect().height == 7

    (tmp_path / "b.parquet").unlink()
    pq.write_table(TABLE.set_column(0, "id", TABLE["fare"]), tmp_path / "a.parquet")
    with pytest.raises(Exception, match="columns have changed"):
        frame.collect()


def test_polars_own_lazy_scan_of_a_stream_reads_afresh(tmp_path: Path) -> None:
    frame = pl.scan_arrow_c_stream(lamella.scan(write_damaged(tmp_path / "f"), batch_size=100))
    assert frame.head(3).collect().height == 3
    for _ in range(2):
        assert frame.collect()["id"].to_list() == list(range(ROWS))
    assert frame.join(frame.filter(pl.col("id") < 150), on="id").collect().height == 150


def test_partitions_have_polars_types(tmp_path: Path) -> None:
    table = pl.DataFrame({"n": [1, 2, 3], "year": [2023, 2024, 2024], "day": [dt.date(2024, 1, 2)] * 3, "who": "me"})
    pq.write_to_dataset(table.to_arrow(), tmp_path, ["year", "day", "who"])
    recent = pl.col("year") > 2023
    assert_frame_equal(scan_parquet(tmp_path).filter(recent), pl.scan_parquet(tmp_path).filter(recent))


def test_a_filter_that_leaves_only_narrow_files_keeps_the_types(tmp_path: Path) -> None:
    for part, kind in enumerate([pa.int8(), pa.int64()]):
        (tmp_path / f"part={part}").mkdir()
        pq.write_table(pa.table({"n": pa.array([100], kind)}), tmp_path / f"part={part}" / "f.parquet")
    assert scan_parquet(tmp_path).filter(part=0).select(pl.col("n") * 2).collect().rows() == [(200,)]


def test_an_error_keeps_its_place(tmp_path: Path) -> None:
    frame = scan_parquet(write_damaged(tmp_path / "trips.parquet", row_groups=[1]))
    with pytest.raises(Exception, match=r'trips\.parquet.*row group 1, column "fare"'):
        frame.select("fare").collect()


def test_pyarrow_is_not_needed(tmp_path: Path) -> None:
    code = """
import sys
sys.modules["pyarrow"] = None
import lamella.polars, polars
print(lamella.polars.scan_parquet(sys.argv[1]).filter(polars.col("id").is_in([1, 2])).collect().height)
"""
    assert subprocess.check_output([sys.executable, "-c", code, write_damaged(tmp_path / "f")], text=True) == "2\n"


@pytest.mark.parametrize("engine", ["streaming", "in-memory"])
def test_slices_counts_and_top_rows_under_a_filter(tmp_path: Path, engine: str) -> None:
    path = write_damaged(tmp_path / "f")
    queries = [
        lambda frame: frame.tail(3),
        lambda frame: frame.slice(990, 20),
        lambda frame: frame.slice(-5, 2).select("note"),
        lambda frame: frame.select(pl.len()),
        lambda frame: frame.select(pl.lit(1), pl.len()),
        lambda frame: frame.with_row_index().filter(pl.col("index") == 7),
        lambda frame: frame.sort("fare", descending=True).head(2).select("note"),
        lambda frame: frame.join(frame, on="id").sort("id"),
    ]
    for query in queries:
        for condition in [pl.lit(True), pl.col("id") > 500, pl.col("id") % 2 == 0, pl.col("id") < 0]:
            found, expected = (query(scan(path).filter(condition)) for scan in (scan_parquet, pl.scan_parquet))
            assert_frame_equal(found.collect(engine=engine), expected.collect(engine=engine))


def test_each_count_reads_afresh(tmp_path: Path) -> None:
    pq.write_table(TABLE, tmp_path / "a.parquet")
    count = scan_parquet(tmp_path).select(pl.len())
    assert count.collect().item() == ROWS
    pq.write_table(TABLE[:2], tmp_path / "b.parquet")
    assert count.collect().item() == ROWS + 2


def test_a_timestamp_with_only_the_older_annotation_has_no_zone(tmp_path: Path) -> None:
    path = write_legacy_timestamps(tmp_path / "f")
    is_late = pl.col("moment") > dt.datetime(2020, 1, 1)
    assert_frame_equal(scan_parquet(path).filter(is_late).collect(), pl.scan_parquet(path).filter(is_late).collect())
