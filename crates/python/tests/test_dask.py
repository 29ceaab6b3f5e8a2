"""On a real cluster of two worker processes, on loopback."""

import io
import os
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dask.dataframe as dd
import lamella
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from lamella.dask import read_parquet, to_parquet

ROWS = 40_000
FRAME = pd.DataFrame(
    {"id": np.arange(ROWS), "fare": np.arange(ROWS) % 97 / 2, "zip": np.array(["007", "a/b"])[np.arange(ROWS) % 2]}
)


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    # The scheduler serves its health checks at this address even with the dashboard off.
    local: dict[str, Any] = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **local) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(params=["folder", "s3"])
def place(request: pytest.FixtureRequest, tmp_path: Path, client: Client) -> tuple[str, Any]:
    client.wait_for_workers(2)
    if request.param == "folder":
        return str(tmp_path / "table"), None
    return f"s3://data/{tmp_path.name}", request.getfixturevalue("s3")


def assert_every_row_once(frame: pd.DataFrame) -> None:
    pd.testing.assert_frame_equal(frame.astype({"zip": str}).sort_values("id", ignore_index=True), FRAME)


def kill_once(marker: Path, target: str) -> None:
    """Makes the first worker that gets well into a read or a write die there."""
    import pyarrow as pa
    from lamella import _dask_read, _dask_write

    module: Any = _dask_read if target == "to_table" else _dask_write
    original = getattr(module, target)
    calls = iter(range(10**6))

    def die() -> None:
        if next(calls) >= 1:
            try:
                marker.touch(exist_ok=False)
            except FileExistsError:
                return
            os.kill(os.getpid(), signal.SIGKILL)

    def convert(batches: Any) -> Any:
        die()
        return original(batches)

    def write(table: Any, *args: Any, **options: Any) -> None:
        table = pa.table(table)

        def batches() -> Iterator[Any]:
            yield from table.slice(0, 100).to_batches()
            die()
            yield from table.slice(100).to_batches()

        original(pa.RecordBatchReader.from_batches(table.schema, batches()), *args, **options)

    setattr(module, target, convert if target == "to_table" else write)


def test_a_partitioned_table_survives_lost_workers(client: Client, place: tuple[str, Any], tmp_path: Path) -> None:
    path, storage = place
    client.run(kill_once, tmp_path / "writer died", "write_to_dataset")
    to_parquet(dd.from_pandas(FRAME, 6), path, partition_on="zip", write_index=False, storage_options=storage)
    assert (tmp_path / "writer died").exists()
    assert_every_row_once(lamella.read_table(path, storage_options=storage).to_pandas())

    client.wait_for_workers(2)
    client.run(kill_once, tmp_path / "reader died", "to_table")
    frame = read_parquet(path, blocksize=1, storage_options=storage)
    assert frame.npartitions == 12
    assert_every_row_once(frame.compute())
    assert (tmp_path / "reader died").exists()

    kept = read_parquet(path, ["fare"], [("zip", "=", "007"), ("id", "<", 100)], blocksize=1, storage_options=storage)
    assert kept.npartitions == 6
    assert (len(kept), kept.fare.sum().compute()) == (50, FRAME.fare[:100:2].sum())


def test_earlier_files_are_never_mixed_in_by_accident(place: tuple[str, Any]) -> None:
    path, storage = place
    frame = FRAME.set_index("id")
    to_parquet(dd.from_pandas(frame, 3), path, storage_options=storage)
    stale = read_parquet(path, storage_options=storage)
    with pytest.raises(lamella.ArgumentError, match="overwrite"):
        to_parquet(stale, path, storage_options=storage)
    to_parquet(stale[stale.fare > 40], path, overwrite=True, storage_options=storage)
    fares = read_parquet(path, ["fare"], storage_options=storage).compute()
    pd.testing.assert_frame_equal(fares, frame[frame.fare > 40][["fare"]])
    with pytest.raises(FileNotFoundError):
        stale.compute()
    to_parquet(dd.from_pandas(frame, 1), path, append=True, storage_options=storage)
    assert len(read_parquet(path, storage_options=storage)) == len(fares) + ROWS


def test_only_the_columns_in_use_are_read(client: Client, tmp_path: Path) -> None:
    lamella.write_table(FRAME, sink := io.BytesIO())
    data = bytearray(sink.getvalue())
    data[4:20] = bytes(16)
    (path := tmp_path / "f").write_bytes(data)
    assert read_parquet(path).fare.max().compute() == 48
    with pytest.raises(lamella.InvalidFileError) as caught:
        read_parquet(path).id.max().compute()
    assert caught.value.column == "id"

    stale = read_parquet(path)
    lamella.write_table(FRAME[1:], path)
    with pytest.raises(lamella.FileChangedError):
        stale.compute()
