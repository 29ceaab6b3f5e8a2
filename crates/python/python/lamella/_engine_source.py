"""A source that a query engine reads many times, and must see with the same columns each time."""

from __future__ import annotations

import copy

from lamella._options import Source, is_location
from lamella._partitioning import Folders
from lamella._read_options import ReadOptions
from lamella._reader import Reader
from lamella.errors import FileChangedError

#: Unlike `read_table`, the engines do not make dictionaries of partition columns.
PLAIN_HIVE = Folders(are_dictionaries=False)

TYPE_OPTIONS = frozenset({"strings", "read_dictionary", "binary_type", "schema"})


class EngineSource:
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._options = options.copy()
        if self._options.get("partitioning", "hive") == "hive":
            self._options["partitioning"] = PLAIN_HIVE
        self.has_default_types = not options.keys() & TYPE_OPTIONS
        self._source = source
        self._local_timestamps: list[str] = []
        self._is_for_duckdb = False
        self.first_reader = Reader.open(source, **self._options)

    def with_types(self, options: ReadOptions) -> EngineSource:
        """The same files, decoded into other types."""
        changed = copy.copy(self)
        changed._options = self._options | options
        changed.first_reader = changed._adapted(Reader(self.first_reader.source, changed._options))
        return changed

    def like_engines_reader(self, *, is_duckdb: bool) -> EngineSource:
        """The same files, in the types that Polars or DuckDB itself would read them into."""
        if "schema" in self._options:
            return self
        changed = copy.copy(self)
        changed._local_timestamps = self.first_reader.source.legacy_timestamps()
        changed._is_for_duckdb = is_duckdb
        chooses_unit = is_duckdb and self._options.get("coerce_int96_timestamp_unit") is None
        return changed.with_types({"coerce_int96_timestamp_unit": "us"} if chooses_unit else {})

    def reader(self) -> Reader:
        """A reader for one run. Folders are listed again, so that it sees the files that are there now."""
        if is_location(self._source) or isinstance(self._source, list | tuple):
            return self._adapted(Reader.open(self._source, **self._options))
        # A file object may allow only one pass, and the first reader has made it.
        return self.first_reader

    def _adapted(self, reader: Reader) -> Reader:
        reader.adapt_types(self._local_timestamps, self._is_for_duckdb)
        return reader


def changed_columns(reader: Reader) -> FileChangedError:
    """The error for a source whose schema is no longer the one that the engine planned with."""
    name = reader.source.names()[0]
    error = FileChangedError(f"{name}: the table's columns have changed since it was opened; open it again")
    error.file = name
    return error
