"""Each database's connection, made once for a worker."""

import importlib
from functools import cache
from typing import Any


@cache
def duckdb_connection(threads: int) -> Any:
    import duckdb

    connection = duckdb.connect(config={"threads": threads})
    connection.execute("set enable_progress_bar = false")
    return connection


@cache
def clickhouse_session(threads: int) -> Any:
    session = importlib.import_module("chdb.session").Session()
    session.query(f"set max_threads = {threads}, max_parsing_threads = {threads}")
    # This cache remembers which rows matched, so a repeated query would not do the work again.
    session.query("set use_query_condition_cache = 0")
    return session


def sql_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def clickhouse_file(paths: list[str]) -> str:
    """ClickHouse's table function for one file, or for several as a glob."""
    pattern = paths[0] if len(paths) == 1 else "{" + ",".join(paths) + "}"
    return f"file({sql_text(pattern)}, Parquet)"
