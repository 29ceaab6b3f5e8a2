"""Writing a table that is already in the program's own memory, with its defaults but for the codec."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from protocol import Job, Measure, time

from jobs import duckdb_connection


@lru_cache(maxsize=1)
def loaded(load: Callable[[str], Any], path: str) -> Any:
    return load(path)


def codec(job: Job) -> tuple[str, int | None]:
    name, _, level = job.args["codec"].partition(":")
    return name, int(level) if level else None


def time_write(job: Job, rows: int, write: Callable[[str], object]) -> Measure:
    out = Path(job.args["out"])

    def work() -> int:
        out.unlink(missing_ok=True)
        write(str(out))
        return rows

    measure = time(work)
    measure.bytes = out.stat().st_size
    out.unlink()
    return measure


def pyarrow(job: Job) -> Measure:
    import pyarrow.parquet as pq

    table, (name, level) = loaded(pq.read_table, job.files[0]), codec(job)
    return time_write(
        job, len(table), lambda out: pq.write_table(table, out, compression=name, compression_level=level)
    )


def polars(job: Job) -> Measure:
    import polars as pl

    frame, (name, level) = loaded(pl.read_parquet, job.files[0]), codec(job)
    name = name.replace("none", "uncompressed")
    return time_write(job, len(frame), lambda out: frame.write_parquet(out, compression=name, compression_level=level))


@lru_cache(maxsize=1)
def duckdb_table(threads: int, path: str) -> int:
    create = "create or replace table source as from read_parquet(?)"
    return int(duckdb_connection(threads).execute(create, [path]).fetchone()[0])


def duckdb(job: Job) -> Measure:
    rows, (name, level) = duckdb_table(job.threads, job.files[0]), codec(job)
    options = f"compression {name.replace('none', 'uncompressed')}" + (f", compression_level {level}" if level else "")
    copy = f"copy source to ? (format parquet, {options})"
    return time_write(job, rows, lambda out: duckdb_connection(job.threads).execute(copy, [out]))
