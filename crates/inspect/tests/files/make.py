"""Write the files that the salvage tests cut and damage: the same rows in three row groups, from each writer."""

from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

OUT = Path(__file__).parent
GROUP = 2048  # DuckDB's least
ROWS = range(2 * GROUP + 500)


def main() -> None:
    table = pa.table(
        {
            "id": pa.array([n // 4 for n in ROWS], pa.int32()),
            "kind": [None if n % 97 == 0 else ["oak", "ash", "elm"][n // 50 % 3] for n in ROWS],
            "flag": [n % 7 == 0 for n in ROWS],
            "point": [None if n % 301 == 0 else {"x": n // 600 / 2, "y": f"y{n // 900}"} for n in ROWS],
            "sizes": [None if n % 89 == 0 else [n // 100] * (n // 16 % 4) for n in ROWS],
        }
    )
    pages = {"max_rows_per_page": 512, "data_page_version": "1.0", "write_page_checksum": True}
    pq.write_table(table, OUT / "pyarrow.parquet", row_group_size=GROUP, write_page_index=True, **pages)
    pl.DataFrame(table).write_parquet(OUT / "polars.parquet", row_group_size=GROUP, data_page_size=4096)
    duckdb.register("source", table)
    duckdb.sql(f"copy source to '{OUT}/duckdb.parquet' (row_group_size {GROUP}, compression zstd)")


if __name__ == "__main__":
    main()
