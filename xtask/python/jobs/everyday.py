"""Everyday jobs on one file, by the lamella command, DuckDB and Polars. `args["work"]` says which job.

Every file is written with Snappy. A peer's peak memory is that of its whole process, Python included.
"""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

from protocol import Job, Measure

from jobs.process import run_lamella
from jobs.sessions import duckdb_connection, sql_text

SHOWN_ROWS = 10


class Paths:
    def __init__(self, job: Job) -> None:
        scratch = Path(job.args["scratch"])
        self.source = job.files[0]
        #: The same rows as `source`, in other row groups.
        self.twin = str(scratch / "twin.parquet")
        self.csv = str(scratch / "source.csv")
        self.out_folder = scratch / "out"
        self.out_table = f"{self.out_folder}/table/"
        self.out_parquet = f"{self.out_folder}/out.parquet"
        self.out_csv = f"{self.out_folder}/out.csv"

    def clear_output(self) -> None:
        shutil.rmtree(self.out_folder, ignore_errors=True)
        self.out_folder.mkdir(parents=True)


def prepare(job: Job) -> Measure:
    """Writes the other inputs."""
    import pyarrow.parquet as pq

    paths = Paths(job)
    paths.clear_output()
    pq.write_table(pq.read_table(paths.source), paths.twin, row_group_size=200_000)
    duckdb_connection(job.threads).read_parquet(paths.source).write_csv(paths.csv)
    return Measure(0)


def lamella(job: Job) -> Measure:
    paths = Paths(job)
    source = paths.source
    snappy = "--codec=snappy"
    arguments = {
        "head": ["head", source, f"-n{SHOWN_ROWS}"],
        "tail": ["tail", source, f"-n{SHOWN_ROWS}"],
        "sample": ["sample", source, f"-n{SHOWN_ROWS}"],
        "count": ["count", source],
        "count-where": ["count", source, "--where", job.args["where"]],
        "stats": ["stats", source],
        "diff": ["diff", source, paths.twin],
        "merge": ["merge", source, paths.twin, paths.out_parquet],
        "partition": ["rewrite", source, paths.out_table, "--partition-by", job.args["partition_by"], snappy],
        "sort": ["rewrite", source, paths.out_parquet, "--sort-by", job.args["sort_by"], snappy],
        "to-csv": ["convert", source, paths.out_csv],
        "from-csv": ["convert", paths.csv, paths.out_parquet, snappy],
    }
    paths.clear_output()
    return run_lamella(*arguments[job.args["work"]])


def duckdb(job: Job) -> Measure:
    connection = duckdb_connection(job.threads)
    paths = Paths(job)
    source = sql_text(paths.source)
    twin = sql_text(paths.twin)
    out = sql_text(paths.out_parquet)
    rows = connection.execute(f"select count(*) from {source}").fetchone()[0]
    summaries = ", ".join(f"{name}(columns(*))" for name in ["count", "min", "max", "approx_count_distinct"])
    queries = {
        "head": f"from {source} limit {SHOWN_ROWS}",
        "tail": f"from read_parquet({source}, file_row_number = true) where file_row_number >= {rows - SHOWN_ROWS}",
        "sample": f"from {source} using sample {SHOWN_ROWS} rows",
        "count": f"select count(*) from {source}",
        "count-where": f"select count(*) from {source} where {job.args['where']}",
        "stats": f"select {summaries} from {source}",
        "diff": f"select count(*) from {source} a positional join {twin} b where a is distinct from b",
        "merge": f"copy (from read_parquet([{source}, {twin}])) to {out}",
        "partition": f"copy (from {source}) to {sql_text(paths.out_table)}"
        f" (format parquet, partition_by ({job.args['partition_by']}))",
        "sort": f"copy (from {source} order by {job.args['sort_by']}) to {out}",
        "to-csv": f"copy (from {source}) to {sql_text(paths.out_csv)}",
        "from-csv": f"copy (from {sql_text(paths.csv)}) to {out}",
    }
    return time_peer(paths, lambda: connection.execute(queries[job.args["work"]]).fetchall())


def polars(job: Job) -> Measure:
    import polars as pl

    paths = Paths(job)

    def source() -> pl.LazyFrame:
        return pl.scan_parquet(paths.source)

    def save(frame: pl.LazyFrame, target: Any = paths.out_parquet) -> None:
        frame.sink_parquet(target, compression="snappy", mkdir=True)

    # By default Polars takes a column's type from 100 rows, and fails if a later row does not fit it.
    inferred_rows = None if "infer-from-all" in job.flags else 100
    summaries = [
        getattr(pl.all(), name)().name.suffix(name) for name in ["null_count", "min", "max", "approx_n_unique"]
    ]
    works: dict[str, Callable[[], object]] = {
        "head": lambda: source().head(SHOWN_ROWS).collect(),
        "tail": lambda: source().tail(SHOWN_ROWS).collect(),
        "sample": lambda: source().collect().sample(SHOWN_ROWS),
        "count": lambda: source().select(pl.len()).collect(),
        "count-where": lambda: source().filter(pl.sql_expr(job.args["where"])).select(pl.len()).collect(),
        "stats": lambda: source().select(summaries).collect(),
        "diff": lambda: source().collect().equals(pl.read_parquet(paths.twin)),
        "merge": lambda: save(pl.scan_parquet([paths.source, paths.twin])),
        "partition": lambda: save(source(), pl.PartitionBy(paths.out_table, key=job.args["partition_by"])),
        "sort": lambda: save(source().sort(job.args["sort_by"])),
        "to-csv": lambda: source().sink_csv(paths.out_csv),
        "from-csv": lambda: save(pl.scan_csv(paths.csv, try_parse_dates=True, infer_schema_length=inferred_rows)),
    }
    return time_peer(paths, works[job.args["work"]])


def time_peer(paths: Paths, work: Callable[[], object]) -> Measure:
    paths.clear_output()
    # This sets the process's peak of resident memory back to what it holds now.
    Path("/proc/self/clear_refs").write_text("5")
    start = perf_counter()
    work()
    seconds = perf_counter() - start
    peak_kib = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return Measure(seconds, bytes=int(peak_kib) * 1024)
