"""The tables to write, the ways to write them, and the filters to run on them."""

import datetime as dt
import random
import re
import uuid
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import pyarrow as pa

ROWS = 3000
SMALL_PARTS = ["--row-group-rows=1000", "--page-rows=150"]
LONG = "shared prefix é" * 6
NAN = float("nan")

Filter = tuple[str, str, Any]


def table(columns: dict[str, tuple[Any, Callable[[int], Any]]], rng: random.Random) -> pa.Table:
    """A tenth of the values are null, as are a row group's first pages and a page in the middle of another."""

    def cell(make: Callable[[int], Any], row: int) -> Any:
        return None if row < 300 or 1500 <= row < 1650 or rng.random() < 0.1 else make(row)

    arrays = {name: pa.array([cell(make, row) for row in range(ROWS)], kind) for name, (kind, make) in columns.items()}
    return pa.table(arrays).add_column(0, pa.field("id", pa.int64(), nullable=False), [range(ROWS)])


def common() -> pa.Table:
    """Types that every reader has."""
    rng = random.Random(1)

    def some(make: Callable[[], Any]) -> list[Any]:
        return [None if rng.random() < 0.2 else make() for _ in range(rng.randrange(4))]

    def word() -> str:
        return rng.choice(["", "a", "gentoo", "chinstrap penguin", "пингвин"])

    point = pa.struct([("x", pa.int32()), ("tags", pa.list_(pa.string()))])
    columns: dict[str, tuple[Any, Callable[[int], Any]]] = {
        "flag": (pa.bool_(), lambda row: row > 2500 or rng.random() < 0.5),
        "i8": (pa.int8(), lambda _: rng.randrange(-128, 128)),
        "i32": (pa.int32(), lambda _: rng.choice([-(2**31), 2**31 - 1, rng.randrange(-(2**31), 2**31)])),
        "i64": (pa.int64(), lambda _: rng.choice([-(2**63), 2**63 - 1, rng.randrange(-(2**63), 2**63)])),
        "rising": (pa.int32(), lambda row: 2 * row - 3000),
        "same": (pa.int64(), lambda _: 7),
        "never": (pa.string(), lambda _: None),
        "u8": (pa.uint8(), lambda _: rng.randrange(256)),
        "u32": (pa.uint32(), lambda row: row * 1_400_000),
        "u64": (pa.uint64(), lambda row: row * 6 * 10**15),
        "f32": (pa.float32(), lambda row: row / 4 - 300),
        "f64": (pa.float64(), lambda row: rng.choice([0.0, -0.0]) if row < 1000 else rng.gauss(row, 1)),
        "nan": (pa.float64(), lambda row: NAN if 2100 <= row < 2400 or rng.random() < 0.01 else row / 2),
        "word": (pa.string(), lambda _: word()),
        "key": (pa.string(), lambda row: f"key/{2 * row:06}"),
        "long": (pa.string(), lambda row: f"{row // 200:02}{LONG}{row:04}"),
        "bytes": (pa.binary(), lambda row: bytes([row // 12]) + b"\xff" * rng.randrange(80)),
        "fixed": (pa.binary(3), lambda _: rng.randbytes(3)),
        "d9": (pa.decimal128(9, 2), lambda row: Decimal(row - 1400) / 4),
        "d18": (pa.decimal128(18, 3), lambda row: Decimal(row - 1400) * 10**9),
        "d30": (pa.decimal128(30, 4), lambda row: Decimal(row - 1400) * 10**20),
        "day": (pa.date32(), lambda row: dt.date(1966, 1, 1) + dt.timedelta(row)),
        "instant": (pa.timestamp("us", "UTC"), lambda row: (row - 1400) * 10**11),
        "local": (pa.timestamp("ms"), lambda row: row * 10**8),
        "numbers": (pa.list_(pa.int64()), lambda _: some(lambda: rng.randrange(100))),
        "grid": (pa.list_(pa.list_(pa.float64())), lambda _: some(lambda: some(rng.random))),
        "point": (point, lambda row: {"x": row if row % 3 else None, "tags": some(word)}),
        "points": (pa.list_(point), lambda row: some(lambda: {"x": row, "tags": some(word)})),
        "counts": (pa.map_(pa.string(), pa.int32()), lambda row: [(f"k{n}", n or None) for n in range(row % 4)]),
    }
    return table(columns, rng)


def rare() -> dict[str, pa.Table]:
    """Types that some reader may lack, each in a table of its own."""
    rng = random.Random(2)
    columns: dict[str, tuple[Any, Callable[[int], Any]]] = {
        "float16": (pa.float16(), lambda row: row / 8),
        "decimal32": (pa.decimal32(5, 1), lambda row: Decimal(row - 1400)),
        "decimal256": (pa.decimal256(60, 2), lambda row: Decimal(row - 1400) * 10**20),
        "seconds": (pa.timestamp("s", "Europe/Oslo"), lambda row: row * 10**5),
        "nanoseconds": (pa.timestamp("ns"), lambda row: row * 10**14 + 1),
        "date64": (pa.date64(), lambda row: row * 86_400_000),
        "time32": (pa.time32("s"), lambda row: row),
        "time64": (pa.time64("us"), lambda row: row * 10**7),
        "duration": (pa.duration("ms"), lambda row: row - 1400),
        "null": (pa.null(), lambda _: None),
        "uuid": (pa.uuid(), lambda _: uuid.UUID(int=rng.getrandbits(128)).bytes),
        "json": (pa.json_(), lambda row: f"[{row}]"),
        "views": (pa.string_view(), lambda row: "v" * (row % 20)),
        "categories": (pa.dictionary(pa.int8(), pa.string()), lambda _: rng.choice("zyx")),
        "vectors": (pa.list_(pa.float32(), 3), lambda row: [row, None, 0.5]),
        "large lists": (pa.large_list(pa.large_string()), lambda row: ["x"] * (row % 3)),
    }
    return {name: table({"value": column}, rng) for name, column in columns.items()}


BLOOM_FILTERS = "--bloom-filter=id,rising,i8,u32,f32,f64,word,key,long,d9,d30,day"
#: Columns for which some reader lacks an encoding. They get it in variants of their own.
EXEMPT = {
    "--encoding=delta_byte_array": ["--encoding=fixed=plain", "--encoding=d30=plain"],
    "--encoding=byte_stream_split": [f"--encoding={name}=plain" for name in ["fixed", "d30", "u32", "u64"]],
}
ENCODINGS = ["plain", "dictionary", "rle", "delta", "delta_length_byte_array", "delta_byte_array", "byte_stream_split"]

#: The flags of each way to write the common table.
VARIANTS = {
    "defaults": [],
    "indexed": [*SMALL_PARTS, BLOOM_FILTERS, "--sorted-by=id"],
    "fallback": [*SMALL_PARTS, BLOOM_FILTERS, "--dictionary=on", "--dictionary-bytes=1500", "--page-version=2"],
    "smallest": [*SMALL_PARTS, "--no-compatible"],
    "bare": ["--statistics=none", "--no-checksums"],
    "total order": [*SMALL_PARTS, "--total-order"],
    "alp": ["--encoding=alp"],
    **{
        f"{name} v{version}": [*SMALL_PARTS, flag, *EXEMPT.get(flag, []), f"--page-version={version}"]
        for name, flag in [(name, f"--codec={name}") for name in ["none", "snappy", "lz4", "gzip", "brotli", "zstd:9"]]
        + [(name, f"--encoding={name}") for name in ENCODINGS]
        for version in (1, 2)
    },
    "delta_byte_array of fixed bytes": ["--encoding=delta_byte_array"],
    "byte_stream_split of fixed bytes": ["--encoding=fixed=byte_stream_split", "--encoding=d30=byte_stream_split"],
    "byte_stream_split of unsigned": ["--encoding=u32=byte_stream_split", "--encoding=u64=byte_stream_split"],
}
FILTERED = ["indexed", "fallback"]
#: The variants that go beyond what other writers do by default: statistics, and PLAIN and dictionary pages of version 1.
UNUSUAL = {
    name
    for name, flags in VARIANTS.items()
    if re.search("--page-version=2|--no-compatible|--statistics=none|--encoding=(?!plain|dictionary)", " ".join(flags))
}

FILTERS: list[Filter] = [
    ("id", "==", 1999),
    ("rising", "==", -2),
    ("rising", "==", -3),
    ("rising", "<", -1000),
    ("i8", "==", -128),
    ("u32", ">", 2**31 - 1),
    ("u64", ">", 2**63 - 1),
    ("flag", "==", False),
    ("f32", "==", 100.25),
    ("f64", "==", 0.0),
    ("f64", ">=", 2500.0),
    ("nan", "<", 600.0),
    ("word", "==", "пингвин"),
    ("word", "==", ""),
    ("key", "==", "key/004002"),
    ("long", "==", f"13{LONG}2799"),
    ("long", ">", f"09{LONG}1990"),
    ("d9", "==", Decimal("-100.25")),
    ("d30", "<", Decimal(-(10**22))),
    ("day", ">=", dt.date(1973, 1, 1)),
    ("key", "is null", None),
]
