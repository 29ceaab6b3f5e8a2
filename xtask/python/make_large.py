"""Write lineitem and trips at ten times the rows, and each as one huge row group."""

import numpy as np
import pyarrow.parquet as pq
from make_corpus import arguments, tpch_lineitem, trips


def main() -> None:
    args = arguments(__doc__)
    tpch_lineitem(args.out / "lineitem.one-group.parquet", args.scale)
    tables = {
        "lineitem": pq.read_table(args.out / "lineitem.one-group.parquet"),
        "trips": trips(np.random.default_rng(args.seed), int(5e6 * args.scale)),
    }
    for name, table in tables.items():
        pq.write_table(table, args.out / f"{name}.one-group.parquet", row_group_size=len(table))
        with pq.ParquetWriter(args.out / f"{name}.ten-times.parquet", table.schema) as writer:
            for _ in range(10):
                writer.write_table(table)


if __name__ == "__main__":
    main()
