"""Reading files with every value decoded."""

from protocol import Job, Measure, time

from jobs.sessions import clickhouse_file, clickhouse_session, duckdb_connection


def lamella(job: Job, where: str | None = None) -> Measure:
    import lamella
    import pyarrow as pa

    def read() -> int:
        scan = lamella.scan(job.files, columns=job.columns or None, filters=where, use_threads=job.threads > 1)
        return sum(batch.num_rows for batch in pa.RecordBatchReader.from_stream(scan))

    return time(read)


def clickhouse(job: Job, where: str | None = None) -> Measure:
    session = clickhouse_session(job.threads)
    query = select(job, clickhouse_file(job.files), where) + " format Null"

    def read() -> None:
        session.query(query)

    return time(read)


def select(job: Job, table: str, where: str | None) -> str:
    rows = f"select {', '.join(job.columns) or '*'} from {table}"
    return f"{rows} where {where}" if where else rows


def polars(job: Job, where: str | None = None) -> Measure:
    import polars as pl

    def read() -> int:
        frame = pl.scan_parquet(job.files)
        if where:
            frame = frame.filter(pl.sql_expr(where))
        if job.columns:
            frame = frame.select(job.columns)
        if "stream" not in job.flags:
            return frame.collect(engine="in-memory").height
        if "keep" in job.flags:
            return frame.collect(engine="streaming").height
        return sum(batch.height for batch in frame.collect_batches())

    return time(read)


def duckdb(job: Job, where: str | None = None) -> Measure:
    connection = duckdb_connection(job.threads)
    rows = select(job, f"read_parquet({job.files})", where)

    def read() -> int | None:
        if "keep" in job.flags:
            return int(connection.sql(rows).to_arrow_table().num_rows)
        # Both queries decode every column into DuckDB's own vectors and convert nothing.
        if "profile" in job.flags:
            connection.execute(f"explain analyze {rows}").fetchall()
            return None
        counted = connection.sql(f"select count(*), first(columns(*)) from ({rows})")
        return int(counted.to_arrow_table()[0][0].as_py())

    return time(read)


def pyarrow(job: Job) -> Measure:
    import pyarrow as pa
    import pyarrow.parquet as pq

    pa.set_cpu_count(job.threads)
    options = {"columns": job.columns or None, "use_threads": job.threads > 1}
    strings = None
    if "dictionary" in job.flags:
        schema = pq.ParquetFile(job.files[0]).schema
        strings = [column.path for column in schema if column.physical_type == "BYTE_ARRAY"]

    def read_file(path: str) -> int:
        file = pq.ParquetFile(path, memory_map="map" in job.flags, pre_buffer=False, read_dictionary=strings)
        if "stream" not in job.flags:
            return int(file.read(**options).num_rows)
        batches = file.iter_batches(**options)
        return sum(batch.num_rows for batch in (list(batches) if "keep" in job.flags else batches))

    return time(lambda: sum(map(read_file, job.files)))
