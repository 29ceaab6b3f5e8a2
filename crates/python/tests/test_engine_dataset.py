"""`lamella.dataset` in DuckDB and pyarrow, and pyarrow's expressions as filters, against their own readers."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb
import lamella
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import random_queries
from damaged_files import GROUPS, ROWS, TABLE, write_damaged
from lamella import _dataset, _dataset_opening
from legacy_files import write_legacy_timestamps


@pytest.fixture(params=["as DuckDB's source", "as pyarrow's dataset"])
def connection(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Iterator[Any]:
    """A connection, for datasets that were opened after DuckDB was imported, and for those opened before."""
    if request.param == "as pyarrow's dataset":
        monkeypatch.setattr(_dataset_opening, "dataset_class", lambda: _dataset.Dataset)
    with duckdb.connect() as connection:
        yield connection


def write_random_table(folder: Path, seed: int) -> tuple[Path, Path]:
    """A file with statistics and one without. Given statistics, DuckDB and pyarrow lose rows that hold NaN."""
    table = random_queries.table(seed)
    pq.write_table(table, folder / "indexed", row_group_size=150, max_rows_per_page=25, write_page_index=True)
    pq.write_table(table, folder / "bare", write_statistics=False)
    return folder / "indexed", folder / "bare"


@pytest.mark.parametrize("zone", ["UTC", "America/New_York"])
def test_random_queries_in_duckdb(tmp_path: Path, connection: Any, zone: str) -> None:
    rng = random.Random(zone)
    indexed, bare = write_random_table(tmp_path, rng.randrange(100))
    connection.execute(f"set timezone = '{zone}'")
    connection.register("ours", lamella.dataset(indexed))
    connection.register("own", connection.read_parquet(str(bare)))
    for _ in range(120):
        column = rng.choice(list(random_queries.COLUMNS)).replace('"', '""')
        query = f'select id, "{column}"::text from {{}} where {random_queries.condition(rng).sql}'
        assert connection.sql(query.format("ours")).fetchall() == connection.sql(query.format("own")).fetchall(), query


@pytest.mark.parametrize("key", ["tiny", "double", "price", "text", "bytes", "day", "local", "nanos", "moment"])
def test_the_filters_that_duckdb_makes_of_a_join(tmp_path: Path, connection: Any, key: str) -> None:
    indexed, bare = write_random_table(tmp_path, 3)
    connection.register("ours", lamella.dataset(indexed))
    connection.register("own", connection.read_parquet(str(bare)))
    for remainder in range(5):
        connection.execute(f"create or replace table keys as select {key} from own where id % 200 = {remainder * 40}")
        query = f"select id from keys join {{}} using ({key}) order by id"
        assert connection.sql(query.format("ours")).fetchall() == connection.sql(query.format("own")).fetchall()


@pytest.mark.parametrize("seed", range(2))
def test_random_expressions(tmp_path: Path, seed: int) -> None:
    indexed, bare = write_random_table(tmp_path, seed)
    ours = lamella.dataset(indexed)
    own = ds.dataset(bare)
    rng = random.Random(seed)
    compared = 0
    for _ in range(200):
        condition = random_queries.condition(rng).arrow
        try:
            expected = own.to_table(["id"], condition)
        except pa.ArrowException:
            continue
        assert ours.to_table(["id"], condition) == expected, str(condition)
        assert ours.count_rows(condition) == expected.num_rows, str(condition)
        assert ours.head(5, ["id"], condition) == expected[:5], str(condition)
        compared += 1
    assert compared > 170


def test_every_reading_function_takes_an_expression(tmp_path: Path) -> None:
    path = write_damaged(tmp_path / "f", columns=["note"], row_groups=[0])
    # Only the first condition has a filter in Lamella.
    options: Any = {"columns": ["id"], "filters": (pc.field("id") >= 1000) & (pc.field("fare") * 2 < 1003)}
    expected = pa.table({"id": [1000, 1001, 1002]})
    assert lamella.read_table(path, **options) == expected
    assert pa.table(lamella.scan(path, **options)) == expected
    assert lamella.ParquetFile(path).read(**options) == expected
    assert pa.Table.from_batches(lamella.ParquetFile(path).iter_batches(**options)) == expected
    assert lamella.ParquetDataset(path, filters=options["filters"]).read(["id"]) == expected


def test_a_field_given_by_number_is_left_to_pyarrow(tmp_path: Path) -> None:
    dataset = lamella.dataset(write_damaged(tmp_path / "f"))
    assert dataset.to_table(["note"], pc.field(1) == 1.5).to_pylist() == [{"note": "3"}]
    assert dataset.count_rows(pc.field(1) < 1.5) == 3


def test_duckdb_finds_a_dataset_by_name_and_its_query_reaches_the_file(tmp_path: Path) -> None:
    trips = lamella.dataset(write_damaged(tmp_path / "f", columns=["note"], row_groups=[0, 2]))  # noqa: F841
    assert duckdb.execute("select sum(fare) from trips where id in (1000, 1500)").fetchall() == [(1250.0,)]


def test_duckdb_knows_the_row_count_and_hands_over_a_filter_that_nan_passes(tmp_path: Path) -> None:
    trips = lamella.dataset(write_damaged(tmp_path / "f", columns=["note"]))
    with duckdb.connect() as connection:
        connection.register("trips", trips)
        assert f"{ROWS} " in str(connection.execute("explain from trips").fetchall()).replace(",", "")
        # No row passes, so no note is decoded.
        assert connection.execute("select note from trips where fare > 2000").fetchall() == []


def test_duckdbs_filter_reaches_a_file_that_was_written_from_views(tmp_path: Path, connection: Any) -> None:
    views = TABLE.set_column(2, "note", TABLE["note"].cast(pa.string_view()))
    path = write_damaged(tmp_path / "f", row_groups=[0, 2], table=views)
    connection.register("trips", lamella.dataset(path))
    assert connection.sql("select note from trips where id = 1500").fetchall() == [("1500",)]
    partly_translated = (pc.field("id") == 1500) & (pc.field("fare") * 2 > 0)
    assert lamella.read_table(path, filters=partly_translated)["note"].to_pylist() == ["1500"]


def test_a_count_reads_only_the_footer_and_a_head_only_its_rows(tmp_path: Path) -> None:
    assert lamella.dataset(write_damaged(tmp_path / "f", row_groups=range(GROUPS))).count_rows() == ROWS
    assert lamella.dataset(write_damaged(tmp_path / "f", row_groups=[1, 2])).head(3) == TABLE[:3]


@pytest.mark.parametrize(
    "columns",
    [None, [], ["text", "id", "text"], ["point.double", "id"], {"twice": pc.field("id") * 2, "one": pc.scalar(1)}],
)
def test_projections_are_pyarrows(tmp_path: Path, columns: Any) -> None:
    _, path = write_random_table(tmp_path, 0)
    scanner = lamella.dataset(path).scanner(columns, pc.field("tiny") > 0, batch_size=100)
    expected = ds.dataset(path).to_table(columns, pc.field("tiny") > 0)
    assert scanner.projected_schema == expected.schema
    for found in (scanner.to_table(), scanner.to_reader().read_all(), pa.Table.from_batches(scanner.to_batches())):
        assert (found.num_rows, found.schema) == (expected.num_rows, expected.schema)
        # As text, NaN equals itself.
        assert str(found.to_pylist()) == str(expected.to_pylist())


def test_the_other_methods(tmp_path: Path) -> None:
    first_four = lamella.dataset(write_damaged(tmp_path / "f")).filter(pc.field("id") < 4)
    assert first_four.to_table(filter=pc.field("id") > 1) == TABLE[2:4]
    assert first_four.take([3, 0]) == TABLE.take([3, 0])
    assert first_four.sort_by([("id", "descending")]).to_table() == TABLE.take([3, 2, 1, 0])
    assert first_four.join(first_four, "id", right_suffix="2").count_rows() == 4
    with pytest.raises(OSError, match="only through its own methods"):
        ds.Scanner.from_dataset(first_four).to_table()


def test_each_query_reads_afresh(tmp_path: Path, connection: Any) -> None:
    pq.write_table(TABLE, tmp_path / "a.parquet")
    connection.register("trips", lamella.dataset(tmp_path))
    assert connection.sql("select count(*) from trips a join trips b using (id)").fetchall() == [(ROWS,)]
    pq.write_table(TABLE[:5], tmp_path / "a.parquet")
    assert connection.sql("select max(id) from trips").fetchall() == [(4,)]
    pq.write_table(TABLE.set_column(0, "id", TABLE["note"]), tmp_path / "a.parquet")
    with pytest.raises(duckdb.Error, match="columns have changed"):
        connection.sql("select max(id) from trips").fetchall()


def test_a_filter_that_leaves_only_narrow_files_keeps_the_types(tmp_path: Path, connection: Any) -> None:
    for part, kind in enumerate([pa.int8(), pa.int64()]):
        (tmp_path / f"part={part}").mkdir()
        pq.write_table(pa.table({"n": pa.array([100, 101], kind)}), tmp_path / f"part={part}" / "f.parquet")
    dataset = lamella.dataset(tmp_path)
    assert dataset.schema == pa.schema({"n": pa.int64(), "part": pa.int32()})
    assert dataset.to_table(filter=pc.field("part") == 0).schema == dataset.schema
    connection.register("parts", dataset)
    assert connection.sql("select n * 2 from parts where part = 0").fetchall() == [(200,), (202,)]


def test_an_error_keeps_its_place(tmp_path: Path, connection: Any) -> None:
    dataset = lamella.dataset(write_damaged(tmp_path / "trips.parquet", row_groups=[1]))
    place = r'trips\.parquet.*row group 1, column "fare"'
    connection.register("trips", dataset)
    with pytest.raises(duckdb.Error, match=place):
        connection.sql("select sum(fare) from trips").fetchall()
    with pytest.raises(lamella.InvalidFileError, match=place):
        dataset.to_table(["fare"])
    with pytest.raises(lamella.InvalidFileError, match=place):
        list(dataset.to_batches(["fare"]))


def assert_duckdb_agrees(path: Path, condition: str = "true") -> None:
    with duckdb.connect() as connection:
        connection.execute("set timezone = 'America/New_York'")
        connection.register("ours", lamella.dataset(path))
        connection.register("own", connection.read_parquet(str(path)))
        assert connection.table("ours").types == connection.table("own").types
        ours, own = (connection.sql(f"select columns(*)::text from {it} where {condition}") for it in ["ours", "own"])
        assert ours.fetchall() == own.fetchall() != []


@pytest.mark.parametrize("condition", ["half > 1", "price >= 2.5", "moment > '1970-01-01 00:00:00.0015'"])
@pytest.mark.parametrize("is_int96", [False, True])
def test_duckdb_gets_the_types_of_its_own_reader(tmp_path: Path, condition: str, is_int96: bool) -> None:
    table = {
        "half": pa.array([0.5, 1.5, None], pa.float32()).cast(pa.float16()),
        "price": pa.array(["1.25", "2.50", None]).cast(pa.decimal128(15, 2)),
        "moment": pa.array([1, 2, None], pa.timestamp("ms")),
    }
    pq.write_table(pa.table(table), tmp_path / "f", use_deprecated_int96_timestamps=is_int96)
    assert_duckdb_agrees(tmp_path / "f", condition)


def test_duckdb_gets_no_zone_for_a_timestamp_with_only_the_older_annotation(tmp_path: Path) -> None:
    assert_duckdb_agrees(write_legacy_timestamps(tmp_path / "f"), "moment > '2020-01-01'")


def test_duckdb_reads_a_shredded_variant(tmp_path: Path) -> None:
    rows = "select {'n': range, 'name': 'row ' || range}::variant as v from range(100)"
    duckdb.execute(f"copy ({rows}) to '{tmp_path}/f' (format parquet, shredding {{v: 'STRUCT(n BIGINT)'}})")
    assert "typed_value" in str(lamella.read_schema(tmp_path / "f"))
    assert_duckdb_agrees(tmp_path / "f")

    column = lamella.read_table(tmp_path / "f")["v"].combine_chunks()
    lamella.write_table(pa.table({"nested": pa.StructArray.from_arrays([column], ["v"])}), tmp_path / "nested")
    assert_duckdb_agrees(tmp_path / "nested")
