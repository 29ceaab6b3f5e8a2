"""One module per kind of job, with one function per program. Each function imports its own library."""

from functools import cache
from typing import Any


@cache
def duckdb_connection(threads: int) -> Any:
    import duckdb

    connection = duckdb.connect(config={"threads": threads})
    connection.execute("set enable_progress_bar = false")
    return connection
