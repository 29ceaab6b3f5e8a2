"""The Python package against pyarrow, Polars and Dask. `args["work"]` says which work."""

import os
import tempfile
from functools import cache, lru_cache
from typing import Any

from protocol import Job, Measure, time


def arrow(job: Job) -> Any:
    import pyarrow as pa
    import pyarrow.parquet as pq

    pa.set_cpu_count(job.threads)
    return pq


def lamella(job: Job) -> Measure:
    import lamella as ours

    match job.args["work"]:
        case "polars":
            import polars as pl

            return time(lambda: pl.DataFrame(ours.scan(source(job))).height)
        case "dask":
            from lamella.dask import read_parquet

            return aggregate(job, read_parquet)
    return tables(job, ours, {})


def pyarrow(job: Job) -> Measure:
    options = {"use_threads": job.threads > 1, "memory_map": "map" in job.flags, "pre_buffer": "lazy" not in job.flags}
    return tables(job, arrow(job), options)


def polars(job: Job) -> Measure:
    import polars as pl

    return time(lambda: pl.read_parquet(source(job)).height)


def dask(job: Job) -> Measure:
    import dask.dataframe as dd

    options: dict[str, Any] = {}
    if "arrow" in job.flags:
        options["filesystem"] = "arrow"
    if "row-groups" in job.flags:
        options["split_row_groups"] = True
    return aggregate(job, lambda path, **rest: dd.read_parquet(path, **rest, **options))


def source(job: Job) -> str:
    return job.files[0] if len(job.files) == 1 else os.path.dirname(job.files[0])


@lru_cache(1)
def table(path: str) -> Any:
    import pyarrow.parquet as pq

    return pq.read_table(path)


def tables(job: Job, library: Any, read_options: dict[str, bool]) -> Measure:
    if job.args["work"] == "read":
        return time(lambda: int(library.read_table(source(job), **read_options).num_rows))
    rows = table(source(job))
    # In memory, since only Lamella waits for the disk to hold the file.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        measure = time(lambda: library.write_table(rows, f"{folder}/f"))
        return Measure(measure.seconds, bytes=os.path.getsize(f"{folder}/f"))


@cache
def cluster(workers: int) -> Any:
    from distributed import Client

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    return Client(n_workers=workers, threads_per_worker=1, silence_logs=50, **local)


def aggregate(job: Job, read_parquet: Any) -> Measure:
    """From planning to the result. The count that it returns checks that both kept the same rows."""
    cluster(job.threads)
    key, value = job.columns
    filters = [tuple(condition) for condition in job.args["filters"]]

    def work() -> int:
        frame = read_parquet(folder, columns=job.columns, filters=filters)
        return int(frame.groupby(key)[value].agg(["sum", "count"]).compute()["count"].sum())

    with tempfile.TemporaryDirectory() as folder:
        for number in range(job.args["copies"]):
            os.symlink(job.files[0], f"{folder}/{number}.parquet")
        return time(work)
