"""Ctrl-C, and running out of memory."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lamella
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from test_scan import python


@pytest.mark.parametrize(
    "work",
    [
        "lamella.write_table(table, path, **slow)",
        "writer = lamella.ParquetWriter(path, table.schema, **slow); writer.write(table); writer.close()",
        "lamella.write_to_dataset(table, os.path.dirname(path), basename_template='{i}', **slow)",
    ],
)
def test_ctrl_c_stops_a_write_and_keeps_the_old_file(tmp_path: Path, work: str) -> None:
    (path := tmp_path / "0").write_text("old")
    code = f"""
import os, signal, sys, threading, lamella, numpy as np, pyarrow as pa
signal.signal(signal.SIGINT, signal.default_int_handler)
table = pa.table({{"s": pa.array(np.random.default_rng(0).integers(0, 10**12, 1_000_000)).cast("string")}})
path = sys.argv[1]
slow = dict(compression="zstd", compression_level=19)
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {work}
except KeyboardInterrupt:
    print("interrupted")
"""
    assert python(code, path) == "interrupted"
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


class Wrapped:
    """A source that offers only Arrow's C stream."""

    def __init__(self, reader: pa.RecordBatchReader) -> None:
        self.__arrow_c_stream__ = reader.__arrow_c_stream__


@pytest.mark.parametrize("kind", ["iterable", "reader", "C stream"])
def test_ctrl_c_in_the_source_stays_a_keyboard_interrupt(tmp_path: Path, kind: str) -> None:
    def batches() -> Iterator[pa.RecordBatch]:
        yield pa.record_batch({"n": [1]})
        raise KeyboardInterrupt

    reader = pa.RecordBatchReader.from_batches(pa.schema({"n": pa.int64()}), batches())
    source: Any = {"iterable": batches(), "reader": reader, "C stream": Wrapped(reader)}[kind]
    with pytest.raises(KeyboardInterrupt):
        lamella.write_table(source, tmp_path / "f")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
def test_running_out_of_memory_is_a_memory_error(tmp_path: Path) -> None:
    repeated = pa.DictionaryArray.from_arrays(np.zeros(5000, "int32"), ["x" * 1_000_000])
    pq.write_table(pa.table({"s": repeated}), path := tmp_path / "f", store_schema=False)
    code = """
import resource, sys, lamella, pyarrow
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + (1 << 29),) * 2)
try:
    lamella.read_table(sys.argv[1], use_threads=False)
except MemoryError as error:
    print(error.column)
"""
    assert python(code, path) == "s"
