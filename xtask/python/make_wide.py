"""Write the shapes of data that make_corpus.py leaves out, one file for each."""

from collections.abc import Iterator
from typing import Any

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from make_corpus import arguments, trips, words

LATIN = "abcdefghijklmnopqrstuvwxyz"
Shape = tuple[str, dict[str, Any] | pa.Table, dict[str, Any]]


def types(rng: np.random.Generator, rows: int) -> Iterator[Shape]:
    def holes(share: float) -> np.ndarray:
        return rng.random(rows) < share

    flags = {f"p{n}": pa.array(holes(0.5 ** (1 + n % 8)), mask=holes(0.1 * (n % 3))) for n in range(24)}
    yield "booleans.plain", flags, {}
    yield "booleans.rle", flags, {"data_page_version": "2.0", "use_dictionary": False, "column_encoding": "RLE"}

    nanos = 1_700_000_000 * 10**9 + np.cumsum(rng.integers(0, 10**9, rows))
    days = nanos - nanos % (86_400 * 10**9)
    times = {"instant": pa.array(nanos, pa.timestamp("ns")), "day": pa.array(days, pa.timestamp("ns"), mask=holes(0.1))}
    yield "int96", times, {"use_deprecated_int96_timestamps": True, "store_schema": False}

    def decimals(digits: int, kind: pa.DataType) -> pa.Array:
        whole = pa.array(rng.integers(-(10**digits), 10**digits, rows), mask=holes(0.02))
        return whole.cast(pa.decimal256(60, 0)).cast(kind)

    kinds = [(9, pa.decimal128(12, 2)), (15, pa.decimal128(24, 6)), (18, pa.decimal128(38, 18))]
    kinds.append((18, pa.decimal256(60, 30)))
    yield "decimals", {f"d{kind.precision}": decimals(digits, kind) for digits, kind in kinds}, {}

    def fixed(width: int, count: int) -> pa.Array:
        return pa.Array.from_buffers(pa.binary(width), count, [None, pa.py_buffer(rng.bytes(width * count))])

    codes = fixed(3, 500).take(pa.array(rng.integers(0, 500, rows), mask=holes(0.1)))
    halves = rng.standard_normal(rows).astype(np.float16)
    yield "fixed-binary", {"uuid": fixed(16, rows), "sha1": fixed(20, rows), "code": codes, "half": halves}, {}


def distributions(rng: np.random.Generator, rows: int) -> Iterator[Shape]:
    text = words(rng, rows, LATIN)
    numbers = pa.array(rng.integers(0, 10**6, rows))
    columns = [text, numbers, pa.array(rng.random(rows))] * 4
    sparse = [pc.if_else(rng.random(rows) < 0.002, column, None) for column in columns]
    yield "nearly-all-null", {f"c{n}": column for n, column in enumerate(sparse)}, {}
    yield "one-run", {f"c{n}": pa.repeat(column[n], rows) for n, column in enumerate(columns)}, {}

    keys = rng.integers(0, rows // 4, rows)
    names = pc.binary_join_element_wise("customer#", pa.array(keys * 7919).cast("string"), "")
    many = {"key": keys * 1_000_003, "name": names, "ratio": keys / 7}
    yield "large-dictionaries", many, {"dictionary_pagesize_limit": 1 << 28, "row_group_size": rows}
    yield "dictionary-fallback", many, {"row_group_size": rows // 8}

    documents = pc.binary_join(lists(rng, words(rng, rows * 4, LATIN), 400, 0), " ")
    yield "long-strings", {"document": documents}, {}
    plain = {"id": np.arange(rows), "x": rng.random(rows), "y": rng.random(rows, dtype=np.float32), "word": text}
    required = pa.table(plain).cast(pa.schema([field.with_nullable(False) for field in pa.table(plain).schema]))
    options = {"use_dictionary": False, "compression": "none", "write_page_checksum": True}
    yield "plain-required-crc", required, options


def lists(rng: np.random.Generator, values: pa.Array, mean: float, nulls: float) -> pa.Array:
    ends = np.cumsum(rng.poisson(mean, int(len(values) / mean)))
    offsets = np.concatenate([[0], ends[ends <= len(values)]]).astype(np.int32)
    empty = np.diff(offsets) == 0
    return pa.ListArray.from_arrays(offsets, values, mask=pa.array(empty & (rng.random(len(empty)) < nulls)))


def nesting(rng: np.random.Generator, rows: int) -> Iterator[Shape]:
    deep = pa.array(rng.integers(0, 1000, rows * 2), mask=rng.random(rows * 2) < 0.1)
    for _ in range(5):
        label = words(rng, len(deep), LATIN)
        deep = lists(rng, pa.StructArray.from_arrays([label, deep], ["label", "inner"]), 2, 0.5)
    yield "deep-lists", {"tree": deep}, {}

    record = pa.array(rng.integers(0, 1000, rows))
    for _ in range(8):
        fields = [pa.array(rng.integers(0, 100, rows, dtype=np.int32)), record]
        record = pa.StructArray.from_arrays(fields, ["n", "inner"], mask=pa.array(rng.random(rows) < 0.05))
    yield "deep-structs", {"record": record}, {}


def layouts(rng: np.random.Generator, table: pa.Table) -> Iterator[Shape]:
    mixed = table.append_column("word", words(rng, len(table), LATIN))
    yield "tiny-pages", mixed, {"max_rows_per_page": 100}
    yield "tiny-row-groups", mixed.slice(0, len(mixed) // 2), {"row_group_size": 500}
    yield "one-row-group", mixed, {"row_group_size": len(mixed)}
    yield "gzip", mixed, {"compression": "gzip", "compression_level": 6}
    yield "brotli", mixed, {"compression": "brotli", "compression_level": 4}


def main() -> None:
    args = arguments(__doc__)
    rng = np.random.default_rng([args.seed, 2])
    rows = int(2e6 * args.scale)
    table = trips(rng, rows)
    for shapes in (types(rng, rows), distributions(rng, rows), nesting(rng, rows), layouts(rng, table)):
        for name, columns, options in shapes:
            pq.write_table(pa.table(columns), args.out / f"{name}.parquet", **options)

    pl.DataFrame(table).write_parquet(args.out / "trips.polars.parquet")
    duckdb.sql(f"copy (from '{args.out}/gzip.parquet') to '{args.out}/trips.duckdb-v2.parquet' (parquet_version v2)")
    (args.out / "small-files").mkdir(exist_ok=True)
    for n in range(len(table) // 1000):
        pq.write_table(table.slice(n * 200, 200), args.out / "small-files" / f"{n:05}.parquet")


if __name__ == "__main__":
    main()
