"""Streams for other libraries, and living with threads, signals and forks."""

import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

import duckdb
import lamella
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import FIXTURES
from polars.testing import assert_frame_equal


@pytest.fixture(scope="module")
def large(tmp_path_factory: pytest.TempPathFactory) -> Path:
    table = pa.table({"a": np.arange(600_000), "b": np.arange(600_000) % 7})
    pq.write_table(table, path := tmp_path_factory.mktemp("large") / "f.parquet", row_group_size=100_000)
    return path


def python(code: str, *args: object) -> str:
    command = [sys.executable, "-c", code, *map(str, args)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=120).stdout.strip()


@pytest.mark.parametrize("name", ["penguins", "nested.polars", "logical.polars"])
def test_polars(name: str) -> None:
    path = FIXTURES / f"{name}.parquet"
    assert_frame_equal(pl.DataFrame(lamella.scan(path)), pl.read_parquet(path))


def test_duckdb_reads_a_scan_as_often_as_it_likes(large: Path) -> None:
    with open(large, "rb") as file, duckdb.connect() as connection:
        for source in (large, file):
            connection.register("rows", lamella.scan(source, filters="b = 0"))
            for _ in range(2):
                assert connection.sql("select count(*), max(a) from rows").fetchall() == [(85_715, 599_998)]


def test_an_error_in_a_stream_keeps_its_place(large: Path) -> None:
    data = bytearray(large.read_bytes())
    data[4:20] = bytes(16)
    with pytest.raises(Exception, match='row group 0, column "a"'):
        pl.DataFrame(lamella.scan(data))


def test_scan_needs_no_pyarrow(large: Path) -> None:
    code = "import sys; sys.modules['pyarrow'] = None; import lamella, polars\n"
    assert python(code + "print(polars.DataFrame(lamella.scan(sys.argv[1])).height)", large) == "600000"


def test_the_gil_is_released() -> None:
    """Only a Python thread can answer the request."""
    with socket.create_server(("127.0.0.1", 0)) as server:

        def refuse() -> None:
            with server.accept()[0] as connection:
                connection.recv(10_000)
                connection.sendall(b"HTTP/1.1 404 \r\nContent-Length: 0\r\n\r\n")

        threading.Thread(target=refuse).start()
        with pytest.raises(lamella.NotFoundError):
            lamella.read_table(f"http://127.0.0.1:{server.getsockname()[1]}/f")


@pytest.mark.parametrize(
    "work",
    [
        "lamella.read_table(f'http://127.0.0.1:{silent.getsockname()[1]}/f')",
        "lamella.read_table([sys.argv[1]] * 20_000, columns=['b'], filters='a < 0 OR b = 3', use_threads=False)",
        "polars.DataFrame(lamella.scan(sys.argv[1], batch_size=1))",
    ],
)
def test_ctrl_c(large: Path, work: str) -> None:
    code = f"""
import os, signal, socket, sys, threading, lamella, polars
signal.signal(signal.SIGINT, signal.default_int_handler)
silent = socket.create_server(("127.0.0.1", 0))
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    try:
        {work}
        os._exit(1)
    except Exception:
        threading.Event().wait(0.1)
except KeyboardInterrupt:
    print("interrupted")
"""
    assert python(code, large) == "interrupted"


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_read_and_write(large: Path, s3: dict[str, str]) -> None:
    table = lamella.read_table(large)
    lamella.write_table(table, "s3://data/fork", storage_options=s3)
    remote, begun = lamella.ParquetFile("s3://data/fork", storage_options=s3), lamella.ParquetFile(large).iter_batches()
    next(begun)
    if (child := os.fork()) == 0:
        try:
            assert lamella.read_table(large) == table
            assert remote.read() == table
            lamella.write_table(table, "s3://data/child", storage_options=s3)
            with pytest.raises(lamella.ArgumentError, match="fork"):
                next(begun)
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert lamella.read_table("s3://data/child", storage_options=s3) == remote.read() == table


def test_a_file_that_is_overwritten_during_a_scan_is_an_error(tmp_path: Path) -> None:
    def write(value: int) -> None:
        pq.write_table(pa.table({"n": np.full(2_000_000, value)}), path, compression="none", use_dictionary=False)

    path = tmp_path / "f"
    write(1)
    batches = lamella.ParquetFile(path).iter_batches(1000, use_threads=False)
    next(batches)
    write(2)
    with pytest.raises(lamella.FileChangedError):
        for batch in batches:
            assert batch["n"].unique().to_pylist() == [1]
