"""Writes the files that the browser tests open: `make_files.py FOLDER SET...`."""

import datetime
import decimal
import hashlib
import random
import struct
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'


def small(folder: Path) -> None:
    markup = pa.table({MARKUP: [MARKUP, "a\u202eb"], "group": [{MARKUP: [MARKUP]}, None]})
    pq.write_table(
        markup.replace_schema_metadata({MARKUP: MARKUP}),
        folder / "<img src=x>.parquet",
        write_page_index=True,
        bloom_filter_options={MARKUP: {"ndv": 10}},
    )

    birds = [[{"name": "Ada", "age": 3}, {"name": None, "age": 5}], [], None, [None]]
    pq.write_table(pa.table({"birds": birds}), folder / "nested.parquet")

    extremes = {
        "signed": pa.array([-(2**63), 2**53 + 1, 2**63 - 1]),
        "unsigned": pa.array([2**64 - 3, 2**64 - 2, 2**64 - 1], pa.uint64()),
    }
    pq.write_table(pa.table(extremes), folder / "extremes.parquet", use_dictionary=False)


def even(folder: Path) -> None:
    """Even numbers in four row groups of four pages: whole, cut off, and with a damaged page."""
    path = folder / "even.parquet"
    pq.write_table(
        pa.table({"id": range(0, 8000, 2), "label": [f"row {row}" for row in range(4000)]}),
        path,
        row_group_size=1000,
        max_rows_per_page=250,
        use_dictionary=False,
        write_page_index=True,
        write_page_checksum=True,
        bloom_filter_options={"id": {"ndv": 1000, "fpp": 0.001}},
    )
    data = bytearray(path.read_bytes())
    (folder / "cut.parquet").write_bytes(data[: len(data) // 2])
    data[pq.read_metadata(path).row_group(1).column(0).data_page_offset + 200] ^= 0xFF
    (folder / "damaged.parquet").write_bytes(data)


def huge_lists(folder: Path) -> None:
    pq.write_table(pa.table({f"c{number}": [number] for number in range(10_000)}), folder / "wide.parquet")
    pq.write_table(
        pa.table({"n": range(200_000)}),
        folder / "pages.parquet",
        use_dictionary=False,
        compression="none",
        max_rows_per_page=1,
        write_page_index=True,
    )


def many(folder: Path) -> None:
    """A few screens of columns, and of pages."""
    table = pa.table({f"c{number}": range(300) for number in range(200)})
    pq.write_table(table, folder / "many.parquet", use_dictionary=False, max_rows_per_page=1)


def spellings(folder: Path) -> None:
    rows = range(1000)
    start = datetime.datetime(2024, 1, 1, tzinfo=datetime.UTC)
    columns = {
        "hash": [hashlib.sha1(str(row).encode()).digest()[:8] for row in rows],
        "text": [f"v{row}" if row else "" for row in rows],
        "quoted": [f"'q{row}'" for row in rows],
        "lines": [f"a\n{row}\x1b" for row in rows],
        "moment": [start + datetime.timedelta(seconds=row, milliseconds=250) for row in rows],
        "price": [decimal.Decimal(row) / 100 for row in rows],
        "ratio": pa.array([row / 7 for row in rows], pa.float32()),
        "uuid": pa.array([hashlib.md5(str(row).encode()).digest() for row in rows], pa.uuid()),
    }
    filters = {name: {"ndv": 1000, "fpp": 0.0001} for name in columns}
    pq.write_table(pa.table(columns), folder / "spellings.parquet", use_dictionary=False, bloom_filter_options=filters)


def orders(folder: Path) -> None:
    """32 row groups of two pages."""
    columns = {
        "twice": [*range(1600), *range(1600)],
        "rising": range(3200),
        "text": ["\uff5a"] * 1600 + ["\U0001f600"] * 1600,
        "bare": range(3200),
    }
    pq.write_table(
        pa.table(columns),
        folder / "orders.parquet",
        row_group_size=100,
        max_rows_per_page=50,
        write_statistics=["twice", "rising", "text"],
        sorting_columns=[pq.SortingColumn(1)],
    )


def labels(folder: Path) -> None:
    columns = {
        "s": [{"v1.0": 1}, {"v1.0": None}],
        "m": pa.array([[("k", 1)], []], pa.map_(pa.string(), pa.int32())),
        "id": pa.array([0x41414141, 0x42424242], pa.int32()),
        "words": [["\u05d0\u05d1", "\u05d2\u05d3"], []],
        "Body Mass": [1, 9],
        "city": ["x", "y"],
        "": [1, 2],
        " ": [1, 2],
        "\u200b": [1, 2],
    }
    pq.write_table(pa.table(columns), folder / "labels.parquet")


def large(folder: Path) -> None:
    """Four times the rows that Compare samples."""
    generator = random.Random(0)
    rows = range(400_000)
    columns = {"id": rows, "score": [generator.randrange(1000) for _ in rows]}
    pq.write_table(pa.table(columns), folder / "large.parquet", row_group_size=100_000)


def encodings(folder: Path) -> None:
    rows = range(6000)
    columns = {
        "split": [row / 3 for row in rows],
        "delta": [f"head-{row}-tail" for row in rows],
        "keys": [f"key {row % 20}" for row in rows],
        "runs": [None] * 10 + ["a"] * 5000 + ["b"] * 990,
        "plain": rows,
    }
    pq.write_table(
        pa.table(columns),
        folder / "encodings.parquet",
        use_dictionary=["keys", "runs"],
        column_encoding={"split": "BYTE_STREAM_SPLIT", "delta": "DELTA_BYTE_ARRAY"},
    )

    lists = pa.table({"pairs": [[row, row] for row in range(400)]})
    pq.write_table(lists, folder / "lists.parquet", row_group_size=200, max_rows_per_page=100, use_dictionary=False)

    # pyarrow gives a dictionary of one entry a bit width of 1. Other writers give it 0.
    path = folder / "constant.parquet"
    schema = pa.schema([pa.field("same", pa.string(), nullable=False)])
    pq.write_table(pa.table({"same": ["x"] * 50}, schema), path, compression="none")
    chunk = pq.read_metadata(path).row_group(0).column(0)
    data = bytearray(path.read_bytes())
    # The chunk ends in the bit width, the run's header and its value.
    data[chunk.dictionary_page_offset + chunk.total_compressed_size - 3] = 0
    path.write_bytes(data)


def newer_types(folder: Path) -> None:
    """An Arrow stream, which the tests have Lamella write as Parquet."""
    parts = pa.struct([pa.field(name, pa.binary(), nullable=False) for name in ["metadata", "value"]])
    schema = pa.schema(
        [
            pa.field("variant", parts, metadata={"ARROW:extension:name": "arrow.parquet.variant"}),
            pa.field("place", pa.binary(), metadata={"ARROW:extension:name": "geoarrow.wkb"}),
        ]
    )
    key_a = b"\x01\x01\x00\x01a"
    variants = [{"metadata": key_a, "value": bytes(value)} for value in [[2, 1, 0, 0, 1, 4], [12, 7]]]
    places = [struct.pack("<BIdd", 1, 1, 30, 10), None]
    with pa.ipc.new_stream(folder / "newer_types.arrows", schema) as stream:
        stream.write_table(pa.table({"variant": variants, "place": places}, schema))


SETS = [small, even, huge_lists, many, spellings, orders, labels, large, encodings, newer_types]

if __name__ == "__main__":
    by_name = {write.__name__: write for write in SETS}
    for name in sys.argv[2:]:
        by_name[name](Path(sys.argv[1]))
