"""Reading whole tables."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from lamella import _lamella
from lamella._filters import Filters, is_expression
from lamella._options import Source, names, positive, refuse_unknown, threads, to_batch
from lamella._read_options import READ_OPTIONS, ReadOptions
from lamella._reader import Plan, Reader
from lamella._sources import open_source
from lamella._tables import one_column_each
from lamella.errors import UnsupportedError

if TYPE_CHECKING:
    import pyarrow as pa
    from typing_extensions import Unpack


def read_table(
    source: Source,
    *,
    columns: Iterable[str] | None = None,
    filters: Filters = None,
    use_threads: bool = True,
    use_pandas_metadata: bool = False,
    **options: Unpack[ReadOptions],
) -> pa.Table:
    """Reads a file, a folder, a glob, a URL, bytes or a file object, as `pyarrow.parquet.read_table` does.

    `filters` is SQL text, a `pyarrow.compute` expression, or lists of `(column, operator, value)`.
    `strings="view"` saves a copy of every string.
    """
    if use_pandas_metadata:
        from lamella._parquet_dataset import ParquetDataset

        all_options: Any = options
        return ParquetDataset._of_files(source, filters, all_options).read(columns, use_threads, True)
    refuse_unknown(options, READ_OPTIONS)
    files = open_source(source, options)
    if filters is not None:
        # A filter needs the schema before the read starts.
        files = files.held()
    return read_columns(Reader(files, options), names(columns), filters, use_threads)


def read_columns(reader: Reader, wanted: list[str] | None, filters: Filters, use_threads: bool) -> pa.Table:
    table = reader.table(wanted, filters, threads=threads(use_threads))
    if wanted is None or table.column_names == wanted:
        return table
    return one_column_each(table, wanted)


def read_pandas(source: Source, columns: Iterable[str] | None = None, **options: Any) -> pa.Table:
    """`read_table`, with the columns of a pandas index added to `columns`."""
    return read_table(source, columns=columns, use_pandas_metadata=True, **options)


class Scan:
    """A read that starts afresh whenever a library asks for its Arrow stream."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._schema = plan.query.schema(False) if plan.schema is None else plan.schema

    def __arrow_c_schema__(self) -> object:
        return self._schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        # This function of Polars' asks for one stream, and reads from it at every `collect`.
        if sys._getframe(1).f_code.co_name == "scan_arrow_c_stream":
            if self._plan.remainder is not None:
                raise UnsupportedError("for a lazy frame with such a filter, use lamella.polars.scan_parquet")
            return _lamella.polars_lazy_stream(self._plan.query)
        stream = self._plan.query.stream(False)
        if self._plan.remainder is None:
            return stream.capsule()
        return self._filtered(stream).__arrow_c_stream__()

    def _filtered(self, stream: _lamella.Stream) -> Any:
        import pyarrow as pa

        batches = (self._plan.finish(to_batch(batch)) for batch in stream)
        return pa.RecordBatchReader.from_batches(pa.schema(self._schema), batches)


def scan(
    source: Source,
    *,
    columns: Iterable[str] | None = None,
    filters: Filters = None,
    batch_size: int | None = None,
    use_threads: bool = True,
    **options: Unpack[ReadOptions],
) -> Scan:
    """Streams what `read_table` would read to Polars, DuckDB or any other Arrow consumer. It needs no pyarrow."""
    # pyarrow applies what is left of an expression, and few of its functions take string views.
    options.setdefault("strings", "stored" if is_expression(filters) else "view")
    reader = Reader.open(source, **options)
    rows = positive("batch_size", batch_size)
    return Scan(reader.plan(names(columns), filters, threads=threads(use_threads), batch_rows=rows))


def read_schema(
    where: Source, memory_map: bool = False, decryption_properties: Any = None, filesystem: Any = None, **options: Any
) -> pa.Schema:
    """The schema that `read_table` would give."""
    return Reader.open(where, decryption_properties=decryption_properties, filesystem=filesystem, **options).schema()
