"""Reading the rows that match a SQL condition, with the named columns decoded."""

from protocol import Job, Measure

from jobs import read


def lamella(job: Job) -> Measure:
    return read.lamella(job, job.args["where"])


def polars(job: Job) -> Measure:
    return read.polars(job, job.args["where"])


def duckdb(job: Job) -> Measure:
    return read.duckdb(job, job.args["where"])


def clickhouse(job: Job) -> Measure:
    return read.clickhouse(job, job.args["where"])
