"""A source with its options, from which every kind of read starts."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from lamella import _lamella, _pandas
from lamella._filters import Filters, Tree, is_expression, to_tree
from lamella._options import Source, names, pyarrow, refuse_unknown, to_batch, to_table
from lamella._read_options import READ_OPTIONS, ReadOptions
from lamella._sources import check_footer_limits, open_source
from lamella._tables import copied_to_pool, full_batches
from lamella.errors import ArgumentError

if TYPE_CHECKING:
    import pyarrow as pa
    from typing_extensions import Unpack

# The values are the names in the Rust crates.
STRING_LAYOUTS = {
    "stored": "stored",
    "view": "view",
    "large": "large_offsets",
    "dictionary": "dictionary",
    "bytes": "bytes",
}
STRINGS_BY_BINARY_TYPE = {"binary": "offsets", "large_binary": "large_offsets", "binary_view": "view"}


def to_json(fields: tuple[tuple[str, Any], ...]) -> str:
    return json.dumps({name: value for name, value in fields if value is not None})


# Encoding the options would take a fifth of a small read. Lists of rows cannot be keys of the cache.
to_cached_json = lru_cache(maxsize=64)(to_json)


def string_layout(strings: str) -> str:
    if strings not in STRING_LAYOUTS:
        raise ArgumentError(f"strings is one of {', '.join(STRING_LAYOUTS)}, not {strings!r}")
    return STRING_LAYOUTS[strings]


class Types(NamedTuple):
    """Where the types are to differ from those that a scan decodes into."""

    dictionaries: list[str]
    large_lists: bool
    without_extensions: bool
    local_timestamps: Sequence[str] = ()
    for_duckdb: bool = False


DECODED_TYPES = Types([], large_lists=False, without_extensions=False)


class Plan(NamedTuple):
    query: _lamella.Query
    # The part of an expression that the native module cannot apply.
    remainder: Any = None
    # The schema of the result, if the remainder needs further columns.
    schema: Any = None

    def finish(self, rows: Any) -> Any:
        """Applies the remainder to a table or a batch."""
        if self.remainder is None:
            return rows
        from lamella._views import filtered

        rows = filtered(rows, self.remainder)
        if self.schema is None:
            return rows
        rows = rows.select(self.schema.names)
        # A struct was read whole if the remainder tests it.
        return rows if rows.schema == self.schema else rows.cast(self.schema)


class Reader:
    def __init__(self, source: _lamella.Source, options: ReadOptions) -> None:
        self.source = source
        self._pool = options.get("memory_pool")
        self._schema = options.get("schema")
        self._scan: dict[str, Any] = {"strings": "stored"}
        self._types = DECODED_TYPES
        if options:
            self._choose_decoding(options)
            self._choose_types(options)
            check_footer_limits(source, options)

    @classmethod
    def open(cls, source: Source, **options: Unpack[ReadOptions]) -> Reader:
        """Lists the files. Each query opens them afresh."""
        refuse_unknown(options, READ_OPTIONS)
        return cls(open_source(source, options), options)

    def _choose_decoding(self, options: ReadOptions) -> None:
        if (options.get("buffer_size") or 0) < 0:
            raise ArgumentError("buffer_size cannot be negative")
        self._scan["strings"] = string_layout(options.get("strings", "stored"))
        self._scan["int96_unit"] = options.get("coerce_int96_timestamp_unit")
        self._scan["verify_checksums"] = bool(options.get("page_checksum_verification", True))

    def _choose_types(self, options: ReadOptions) -> None:
        self._types = Types(names(options.get("read_dictionary")) or [], False, False)
        binary_type = options.get("binary_type")
        list_type = options.get("list_type")
        has_extensions = options.get("arrow_extensions_enabled", True)
        if binary_type is None and list_type is None and has_extensions:
            return
        if binary_type is not None and str(binary_type) not in STRINGS_BY_BINARY_TYPE:
            raise ArgumentError(f"binary_type is binary, large_binary or binary_view, not {binary_type}")
        if list_type not in (None, pyarrow().ListType, pyarrow().LargeListType):
            raise ArgumentError(f"list_type is ListType or LargeListType, not {list_type}")
        # As in pyarrow, these choices apply only to files that do not record their Arrow types.
        if self.source.footer().key_value(b"ARROW:schema") is not None:
            return
        if binary_type is not None:
            self._scan["strings"] = STRINGS_BY_BINARY_TYPE[str(binary_type)]
        large_lists = list_type is pyarrow().LargeListType
        self._types = self._types._replace(large_lists=large_lists, without_extensions=not has_extensions)

    def adapt_types(self, local_timestamps: Sequence[str], for_duckdb: bool) -> None:
        """Gives later reads the types that a query engine's own reader would."""
        self._types = self._types._replace(local_timestamps=local_timestamps, for_duckdb=for_duckdb)

    def index_columns(self) -> list[str]:
        """The columns that pandas made of an index, by the word of the first file."""
        return _pandas.index_columns(self.source.footer().key_value(_pandas.KEY))

    def scan_json(self, **scan: Any) -> str:
        """The `ScanOptions` of the Rust crates: this reader's, and the given fields."""
        fields = tuple((self._scan | scan).items())
        return to_json(fields) if "rows" in scan or "row_groups" in scan else to_cached_json(fields)

    def tree(self, filters: Filters) -> Tree | None:
        if filters is None or isinstance(filters, str):
            return filters
        return to_tree(filters, cache(self.source.holds_floats))

    def query(self, columns: list[str] | None = None, tree: Tree | None = None, **scan: Any) -> _lamella.Query:
        return _lamella.Query(self.source, columns, tree, self.scan_json(**scan), self._types, self._schema)

    def schema(self, columns: list[str] | None = None) -> pa.Schema:
        return pyarrow().schema(self.query(columns).schema(True))

    def plan(self, columns: list[str] | None, filters: Filters, **scan: Any) -> Plan:
        if filters is None or not is_expression(filters):
            return Plan(self.query(columns, self.tree(filters), **scan))
        from lamella._expressions import columns_of, split

        whole = self.schema()
        sql, remainder = split(filters, whole)
        if remainder is None or columns is None:
            return Plan(self.query(columns, sql, **scan), remainder)
        tested = columns_of(remainder, whole)
        needed = whole.names if tested is None else columns + tested
        return Plan(self.query(needed, sql, **scan), remainder, self.schema(columns))

    def table(self, columns: list[str] | None = None, filters: Filters = None, **scan: Any) -> pa.Table:
        plan = self.plan(columns, filters, **scan)
        return copied_to_pool(plan.finish(to_table(plan.query.read())), self._pool)

    def batches(self, columns: list[str] | None, filters: Filters, **scan: Any) -> Iterator[pa.RecordBatch]:
        """If `batch_rows` is given, every batch but the last has that many."""
        plan = self.plan(columns, filters, **scan)
        stream = plan.query.stream(True)
        batches = (plan.finish(to_batch(batch)) for batch in stream)
        if scan.get("batch_rows") is None:
            return batches
        return full_batches(batches, scan["batch_rows"])
