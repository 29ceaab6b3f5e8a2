"""Shaping pyarrow's tables and batches as `pyarrow.parquet` does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from lamella import _lamella
from lamella._options import pyarrow, to_table
from lamella.errors import ArgumentError

if TYPE_CHECKING:
    import pyarrow as pa


def one_column_each(table: pa.Table, wanted: list[str]) -> pa.Table:
    """As in pyarrow's `read_table`, a name may come twice, and "a.b" gives the field b alone."""
    arrow = pyarrow()
    schema = table.schema
    positions = {name: position for position, name in enumerate(schema.names)}
    members: dict[tuple[str, ...], list[Any]] = {}
    fields = []
    arrays = []
    for name in wanted:
        path = [name] if name in positions else name.split(".")
        if path[0] not in positions:
            raise ArgumentError(f"name the column {name!r} without quotes, or use scan")
        field = schema.field(positions[path[0]])
        array = table.column(positions[path[0]])
        for depth, part in enumerate(path[1:], start=1):
            if not arrow.types.is_struct(field.type):
                raise ArgumentError(f"{name!r} is inside a list or a map; ParquetFile.read and scan can select it")
            parent = tuple(path[:depth])
            if parent not in members:
                members[parent] = array.flatten()
            array = members[parent][field.type.get_field_index(part)]
            member = field.type.field(part)
            field = member.with_nullable(field.nullable or member.nullable)
        fields.append(field)
        arrays.append(array)
    return arrow.Table.from_arrays(arrays, schema=arrow.schema(fields, schema.metadata))


def copied_to_pool(table: pa.Table, pool: Any) -> pa.Table:
    """The table in memory that `pool` allocated, and so accounts for."""
    if pool is None or table.num_columns == 0:
        return table
    arrow = pyarrow()
    columns = [
        arrow.chunked_array([arrow.concat_arrays([chunk], pool) for chunk in column.chunks], column.type)
        for column in table.columns
    ]
    return arrow.Table.from_arrays(columns, schema=table.schema)


def full_batches(batches: Iterable[pa.RecordBatch], rows: int) -> Iterator[pa.RecordBatch]:
    """The same rows in batches of `rows`, but for the last."""
    parts = []
    missing = rows
    for batch in batches:
        while batch.num_rows >= missing:
            parts.append(batch if batch.num_rows == missing else batch.slice(0, missing))
            yield from joined(parts)
            batch = batch.slice(missing)
            parts = []
            missing = rows
        if batch.num_rows > 0:
            parts.append(batch)
            missing -= batch.num_rows
    if parts:
        yield from joined(parts)


def joined(parts: list[pa.RecordBatch]) -> list[pa.RecordBatch]:
    """One batch, unless a column's strings take more than the 2 GiB that an array holds."""
    if len(parts) == 1:
        return parts
    table = pyarrow().Table.from_batches(parts)
    try:
        table = table.combine_chunks()
    except pyarrow().ArrowInvalid:
        # Together the parts have more categories than their narrow keys can number.
        table = to_table(_lamella.widen_keys(_lamella.Input(table.__arrow_c_stream__()))).combine_chunks()
    return list(table.to_batches())
