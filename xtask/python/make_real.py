"""Write the corpus of real tables, each saved with the defaults of pyarrow, Polars and DuckDB.

A third of the tables go in the folder `held-out`. Do not profile or tune on those: they show
whether a gain holds on data that nobody fitted the code to.
"""

import argparse
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from real import cargo, debian, installed

TUNING = {
    "cities": installed.cities,
    "flights": installed.flights,
    "large-cities": installed.large_cities,
    "lines": cargo.lines,
    "packages": debian.packages,
    "relations": debian.relations,
    "sources": cargo.sources,
    "tokens": cargo.tokens,
}
HELD_OUT = {
    "arrivals": installed.arrivals,
    "documents": cargo.documents,
    "place-names": installed.place_names,
    "tags": debian.tags,
}


def save(table: pa.Table, folder: Path, name: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pq.write_table(table, folder / f"{name}.pyarrow.snappy.parquet")
    pl.DataFrame(table).write_parquet(folder / f"{name}.polars.zstd.parquet")
    duckdb.from_arrow(table).write_parquet(str(folder / f"{name}.duckdb.snappy.parquet"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    out = parser.parse_args().out
    for name, make_table in TUNING.items():
        save(make_table(), out, name)
    for name, make_table in HELD_OUT.items():
        save(make_table(), out / "held-out", name)


if __name__ == "__main__":
    main()
