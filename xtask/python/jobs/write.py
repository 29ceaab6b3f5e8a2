"""Writing a table that is already in the program's own memory, with its defaults but for the codec."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from protocol import Job, Measure, time

from jobs.sessions import clickhouse_file, clickhouse_session, duckdb_connection, sql_text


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


def lamella(job: Job) -> Measure:
    import lamella

    table = loaded(lamella.read_table, job.files[0])
    name, level = codec(job)
    # The peers write only PLAIN and dictionary pages, and so must any build of Lamella that races them.
    options: dict[str, Any] = {"compression": name, "compression_level": level, "compatible": True}
    return time_write(job, len(table), lambda out: lamella.write_table(table, out, **options))


def pyarrow(job: Job) -> Measure:
    import pyarrow.parquet as pq

    table = loaded(pq.read_table, job.files[0])
    name, level = codec(job)
    options = {"compression": name, "compression_level": level}
    return time_write(job, len(table), lambda out: pq.write_table(table, out, **options))


def polars(job: Job) -> Measure:
    import polars as pl

    frame = loaded(pl.read_parquet, job.files[0])
    name, level = codec(job)
    options = {"compression": name.replace("none", "uncompressed"), "compression_level": level}
    return time_write(job, len(frame), lambda out: frame.write_parquet(out, **options))


@lru_cache(maxsize=1)
def load_into_duckdb(threads: int, path: str) -> int:
    """Fills the table `source`, and returns its rows."""
    create = "create or replace table source as from read_parquet(?)"
    return int(duckdb_connection(threads).execute(create, [path]).fetchone()[0])


def duckdb(job: Job) -> Measure:
    rows = load_into_duckdb(job.threads, job.files[0])
    name, level = codec(job)
    options = f"compression {name.replace('none', 'uncompressed')}"
    if level:
        options += f", compression_level {level}"
    copy = f"copy source to ? (format parquet, {options})"
    return time_write(job, rows, lambda out: duckdb_connection(job.threads).execute(copy, [out]))


@lru_cache(maxsize=1)
def load_into_clickhouse(threads: int, path: str) -> int:
    """Fills the table `source`, and returns its rows."""
    session = clickhouse_session(threads)
    session.query("drop table if exists source")
    session.query(f"create table source engine = Memory as select * from {clickhouse_file([path])}")
    return int(str(session.query("select count() from source")))


def clickhouse(job: Job) -> Measure:
    rows = load_into_clickhouse(job.threads, job.files[0])
    name, level = codec(job)
    # By default ClickHouse also writes Bloom filters, which none of the others is asked for.
    settings = f"output_format_parquet_compression_method = {sql_text(name)}"
    settings += ", output_format_parquet_write_bloom_filter = 0"
    if level:
        settings += f", output_format_compression_level = {level}"

    def write(out: str) -> None:
        insert = f"insert into function {clickhouse_file([out])} select * from source settings {settings}"
        clickhouse_session(job.threads).query(insert)

    return time_write(job, rows, write)
