"""The lamella command as a process, and DuckDB doing the same work. Output is discarded."""

import os
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from protocol import Job, Measure, time

from jobs import duckdb_connection


def lamella(job: Job, *words: str) -> Measure:
    command = [job.args["cli"], *words, *job.files, f"--threads={job.threads}"]
    start = perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as child:
        assert child.stderr
        complaint = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(complaint)
    return Measure(perf_counter() - start, bytes=usage.ru_maxrss * 1024)


def scan(job: Job) -> Measure:
    return lamella(job, "scan")


def verify(job: Job) -> Measure:
    return lamella(job, "verify")


def rewrite(job: Job) -> Measure:
    with tempfile.TemporaryDirectory() as scratch:
        return lamella(replace(job, files=[*job.files, f"{scratch}/out.parquet"]), "rewrite")


def cat(job: Job) -> Measure:
    return lamella(job, "cat", f"--format={job.args['format']}")


def duckdb(job: Job) -> Measure:
    connection = duckdb_connection(job.threads)
    options = f"format {job.args['format'].removesuffix('l')}, use_tmp_file false"
    with tempfile.TemporaryDirectory() as scratch:
        # DuckDB removes its output after an error: let that be a link, not the device.
        sink = Path(scratch, "sink")
        sink.symlink_to(os.devnull)
        query = f"copy (from read_parquet({job.files})) to '{sink}' ({options})"
        return time(lambda: int(connection.execute(query).fetchone()[0]))
