"""The lamella command as a process, and DuckDB doing the same work. Output is discarded."""

import os
import tempfile
from pathlib import Path

from protocol import Job, Measure, time

from jobs.process import run_lamella
from jobs.sessions import duckdb_connection


def run_on_files(job: Job, command: str, *last: str) -> Measure:
    return run_lamella(command, *job.files, *last, f"--threads={job.threads}")


def scan(job: Job) -> Measure:
    return run_on_files(job, "scan")


def verify(job: Job) -> Measure:
    return run_on_files(job, "verify")


def rewrite(job: Job) -> Measure:
    with tempfile.TemporaryDirectory() as scratch:
        return run_on_files(job, "rewrite", f"{scratch}/out.parquet")


def cat(job: Job) -> Measure:
    return run_on_files(job, "cat", f"--format={job.args['format']}")


def duckdb(job: Job) -> Measure:
    connection = duckdb_connection(job.threads)
    options = f"format {job.args['format'].removesuffix('l')}, use_tmp_file false"
    with tempfile.TemporaryDirectory() as scratch:
        # DuckDB removes its output after an error: let that be a link, not the device.
        sink = Path(scratch, "sink")
        sink.symlink_to(os.devnull)
        query = f"copy (from read_parquet({job.files})) to '{sink}' ({options})"
        return time(lambda: int(connection.execute(query).fetchone()[0]))
