"""Seeded random tables of nested types, made with numpy so that they can be large."""

from collections.abc import Callable
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Generator = np.random.Generator


def integers(rng: Generator, count: int, limit: int) -> pa.Array:
    """Numbers below `limit` in size, spread in one of the ways that lead a writer to different pages."""
    match rng.integers(4):
        case 0:
            numbers = rng.integers(-limit, limit, count)
        case 1:
            numbers = rng.integers(0, 5, count)
        case 2:
            numbers = np.sort(rng.integers(0, limit, count))
        case _:
            # A dictionary suits the first rows, and then overflows.
            numbers = np.where(np.arange(count) < count // 3, 7, rng.integers(-limit, limit, count))
    return pa.array(numbers, mask=null_mask(rng, count))


def null_mask(rng: Generator, count: int) -> np.ndarray:
    return np.asarray(rng.random(count) < rng.choice([0, 0.01, 0.5]))


def texts(rng: Generator, count: int) -> pa.Array:
    digits = integers(rng, count, 10**9).cast(pa.string())
    return pc.binary_join_element_wise("naïve text that fills pages and dictionaries", digits, " ")


def decimals(rng: Generator, count: int, precision: int) -> pa.Array:
    whole = integers(rng, count, 10 ** min(precision - 2, 18) - 1).cast(pa.decimal128(20, 0))
    return pc.multiply(whole, Decimal("0.01")).cast(pa.decimal128(precision, 2))


LEAVES: dict[str, Callable[[Generator, int], pa.Array]] = {
    "bool": lambda rng, count: pc.greater(integers(rng, count, 10), 2),
    "int8": lambda rng, count: integers(rng, count, 127).cast(pa.int8()),
    "int32": lambda rng, count: integers(rng, count, 2**31 - 1).cast(pa.int32()),
    "int64": lambda rng, count: integers(rng, count, 2**63 - 1),
    "uint32": lambda rng, count: pc.abs(integers(rng, count, 2**32 - 1)).cast(pa.uint32()),
    "float32": lambda rng, count: pc.divide(integers(rng, count, 2**20).cast(pa.float32()), pa.scalar(7, pa.float32())),
    "float64": lambda rng, count: pc.divide(integers(rng, count, 2**50), 7.0),
    "text": texts,
    "bytes": lambda rng, count: texts(rng, count).cast(pa.binary()),
    "date": lambda rng, count: integers(rng, count, 50_000).cast(pa.int32()).cast(pa.date32()),
    "moment": lambda rng, count: integers(rng, count, 10**15).cast(pa.timestamp("us", "UTC")),
    "local": lambda rng, count: integers(rng, count, 10**18).cast(pa.timestamp("ns")),
    "decimal9": lambda rng, count: decimals(rng, count, 9),
    "decimal30": lambda rng, count: decimals(rng, count, 30),
}


def nested(rng: Generator, count: int, depth: int) -> pa.Array:
    """Lists, maps and structs, `depth` levels above their leaves."""
    if depth == 0:
        return LEAVES[rng.choice(list(LEAVES))](rng, count)
    is_null = null_mask(rng, count)
    kind = rng.choice(["list", "map", "struct"])
    if kind == "struct":
        fields = [nested(rng, count, depth - 1), nested(rng, count, 0)]
        return pa.StructArray.from_arrays(fields, ["first", "second"], mask=pa.array(is_null))
    lengths = np.where(is_null, 0, rng.poisson(1.3, count))
    offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    elements = nested(rng, int(offsets[-1]), depth - 1)
    if kind == "list":
        return pa.ListArray.from_arrays(offsets, elements, mask=pa.array(is_null))
    keys = pa.array(np.arange(len(elements)) % 100).cast(pa.string())
    return pa.MapArray.from_arrays(offsets, keys, elements, mask=pa.array(is_null))


def categories(rng: Generator, count: int, labels: int) -> pa.Array:
    names = pc.binary_join_element_wise(
        "a label of some length, number", pa.array(range(labels)).cast(pa.string()), " "
    )
    keys = pa.array(rng.permutation(count) % labels, pa.int32(), mask=null_mask(rng, count))
    return pa.DictionaryArray.from_arrays(keys, names)


def table(rng: Generator, rows: int) -> pa.Table:
    columns = {"id": pa.array(range(rows))}
    for name in rng.choice(list(LEAVES), 5, replace=False):
        columns[str(name)] = LEAVES[name](rng, rows)
    for depth in (1, 2, 3):
        columns[f"nested{depth}"] = nested(rng, rows, depth)
    columns["few_labels"] = categories(rng, rows, 3)
    columns["many_labels"] = categories(rng, rows, rows // 3 + 1)
    return pa.table(columns)
