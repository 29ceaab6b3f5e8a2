"""A whole SQL query in `args["engine"]`, from naming its files to holding its result."""

from collections.abc import Callable
from typing import Any

from protocol import Job, Measure, time

from jobs.sessions import duckdb_connection


def lamella(job: Job) -> Measure:
    if job.args["engine"] == "duckdb":
        import lamella

        return in_duckdb(job, lamella.dataset)

    from lamella.polars import scan_parquet

    return in_polars(job, scan_parquet)


def duckdb(job: Job) -> Measure:
    return in_duckdb(job, duckdb_connection(job.threads).read_parquet)


def polars(job: Job) -> Measure:
    import polars as pl

    return in_polars(job, pl.scan_parquet)


def in_duckdb(job: Job, open_table: Callable[[str], Any]) -> Measure:
    connection = duckdb_connection(job.threads)

    def run() -> int:
        for name, path in job.args["tables"].items():
            connection.register(name, open_table(path))
        return int(connection.sql(job.args["sql"]).to_arrow_table().num_rows)

    return time(run)


def in_polars(job: Job, open_table: Callable[[str], Any]) -> Measure:
    import polars as pl

    def run() -> int:
        frames = {name: open_table(path) for name, path in job.args["tables"].items()}
        query: Any = pl.SQLContext(frames).execute(job.args["sql"])
        return int(query.collect().height)

    return time(run)
