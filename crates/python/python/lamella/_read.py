"""Reading whole tables."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from lamella import _lamella
from lamella._file import ParquetFile, index_columns
from lamella._filters import Filters, query
from lamella._metadata import FileMetaData
from lamella._options import (
    Decoding,
    Partitioning,
    Source,
    StorageOptions,
    Strings,
    Unit,
    names,
    open_source,
    positive,
    pyarrow,
    threads,
    to_table,
)
from lamella.errors import ArgumentError

if TYPE_CHECKING:
    import pyarrow as pa


def read_table(
    source: Source,
    *,
    columns: Iterable[str] | None = None,
    filters: Filters = None,
    use_threads: bool = True,
    use_pandas_metadata: bool = False,
    read_dictionary: Iterable[str] | None = None,
    partitioning: Partitioning = "hive",
    coerce_int96_timestamp_unit: Unit | None = None,
    page_checksum_verification: bool = True,
    strings: Strings = "stored",
    storage_options: StorageOptions = None,
) -> pa.Table:
    """Reads a file, a folder, a glob, a URL, bytes or a file object, as `pyarrow.parquet.read_table` does.

    `filters` is SQL text, or pyarrow's lists of `(column, operator, value)`. `strings="view"` saves
    a copy of every string.
    """
    opened = open_source(source, partitioning, storage_options)
    decoding = Decoding(strings, coerce_int96_timestamp_unit, page_checksum_verification, threads(use_threads))
    wanted = names(columns)
    if wanted is not None and use_pandas_metadata:
        wanted += [name for name in index_columns(opened) if name not in wanted]
    table = to_table(query(opened, wanted, filters, decoding).read())
    if wanted is not None and table.column_names != wanted:
        table = one_column_each(table, wanted)
    for name in names(read_dictionary) or ():
        table = dictionary_encoded(table, name, is_required=wanted is None)
    return table


def one_column_each(table: pa.Table, wanted: list[str]) -> pa.Table:
    """As in pyarrow, a name may come twice, and "a.b" gives the field b alone."""
    arrow = pyarrow()
    fields, arrays = [], []
    for name in wanted:
        top, *path = [name] if name in table.column_names else name.split(".")
        if top not in table.column_names:
            raise ArgumentError(f"name the column {name!r} without quotes, or use scan")
        field, array = table.field(top), table[top]
        for part in path:
            if not arrow.types.is_struct(field.type):
                raise ArgumentError(f"{name!r} is inside a list or a map; ParquetFile.read and scan can select it")
            array = array.flatten()[field.type.get_field_index(part)]
            field = field.type.field(part).with_nullable(field.nullable or field.type.field(part).nullable)
        fields.append(field)
        arrays.append(array)
    return arrow.Table.from_arrays(arrays, schema=arrow.schema(fields, table.schema.metadata))


def dictionary_encoded(table: pa.Table, name: str, is_required: bool) -> pa.Table:
    if name not in table.column_names:
        if is_required:
            raise ArgumentError(f"read_dictionary names {name!r}, which is not a top-level column")
        return table
    array = table[name].dictionary_encode()
    return table.set_column(table.column_names.index(name), table.field(name).with_type(array.type), array)


class Scan:
    """A read that starts afresh whenever a library asks for its Arrow stream."""

    def __init__(self, query: _lamella.Query) -> None:
        self._query = query
        self._schema = query.schema(False)

    def __arrow_c_schema__(self) -> object:
        return self._schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._query.stream(False).capsule()


def scan(
    source: Source,
    *,
    columns: Iterable[str] | None = None,
    filters: Filters = None,
    batch_size: int | None = None,
    use_threads: bool = True,
    partitioning: Partitioning = "hive",
    coerce_int96_timestamp_unit: Unit | None = None,
    page_checksum_verification: bool = True,
    strings: Strings = "view",
    storage_options: StorageOptions = None,
) -> Scan:
    """Streams what `read_table` would read to Polars, DuckDB or any other Arrow consumer. It needs no pyarrow."""
    rows = positive("batch_size", batch_size)
    decoding = Decoding(strings, coerce_int96_timestamp_unit, page_checksum_verification, threads(use_threads), rows)
    return Scan(query(open_source(source, partitioning, storage_options), names(columns), filters, decoding))


def read_metadata(where: Source, *, storage_options: StorageOptions = None) -> FileMetaData:
    """The footer of one file."""
    return ParquetFile(where, storage_options=storage_options).metadata


def read_schema(where: Source, *, storage_options: StorageOptions = None) -> pa.Schema:
    """The schema that `read_table` would give."""
    schema: Any = query(open_source(where, "hive", storage_options), None, None, Decoding()).schema(True)
    return pyarrow().schema(schema)
