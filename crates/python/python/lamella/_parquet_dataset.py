"""Many files as one table, as `pyarrow.parquet.ParquetDataset` presents them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lamella import _pandas
from lamella._file import ParquetFile, read_metadata
from lamella._filesystems import resolve
from lamella._filters import Filters, alternatives, is_expression
from lamella._metadata import FileMetaData
from lamella._options import Source, is_location, names, pyarrow, require_type
from lamella._read import read_columns
from lamella._read_options import FILE_OPTIONS
from lamella._reader import Reader
from lamella._tables import copied_to_pool
from lamella.errors import NotFoundError

if TYPE_CHECKING:
    import pyarrow as pa


class Fragment:
    """One file of a dataset, without its partition columns."""

    def __init__(self, path: str, options: dict[str, Any]) -> None:
        self.path = path
        self._options = options

    def open(self) -> ParquetFile:
        return ParquetFile(self.path, **self._options)

    @cached_property
    def metadata(self) -> FileMetaData:
        return self.open().metadata

    @property
    def num_row_groups(self) -> int:
        return self.metadata.num_row_groups

    @property
    def physical_schema(self) -> pa.Schema:
        return self.open().schema_arrow

    def count_rows(self) -> int:
        return self.metadata.num_rows

    def to_table(self, columns: Iterable[str] | None = None, filter: Filters = None) -> pa.Table:
        return self.open().read(columns, filters=filter)

    def __repr__(self) -> str:
        return f"<lamella.Fragment path={self.path}>"


class ParquetDataset:
    """The files of a folder, a glob or a list, listed once. It takes the options of `read_table`."""

    def __init__(
        self,
        path_or_paths: Source,
        filesystem: Any = None,
        schema: pa.Schema | None = None,
        *,
        filters: Filters = None,
        **options: Any,
    ) -> None:
        self._describe(path_or_paths, filters, {"filesystem": filesystem, "schema": schema, **options})
        try:
            self._reader: Reader | None = Reader.open(path_or_paths, **self._options)
        except NotFoundError:
            if not self._is_folder():
                raise
            # As in pyarrow, a folder without files is a table without columns.
            self._reader = None

    @classmethod
    def _of_files(cls, source: Source, filters: Filters, options: dict[str, Any]) -> ParquetDataset:
        """A dataset that must have a file."""
        dataset = object.__new__(cls)
        dataset._describe(source, filters, options)
        dataset._reader = Reader.open(source, **options)
        return dataset

    def _describe(self, source: Source, filters: Filters, options: dict[str, Any]) -> None:
        is_tuples = not (filters is None or isinstance(filters, str) or is_expression(filters))
        self._source: Any = source
        self._filters = alternatives(filters) if is_tuples else filters
        self._options = options

    def __getstate__(self) -> dict[str, Any]:
        return {"source": self._source, "filters": self._filters, "options": self._options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        ParquetDataset.__init__(self, state["source"], filters=state["filters"], **state["options"])

    def equals(self, other: ParquetDataset) -> bool:
        require_type("other", other, ParquetDataset)
        return bool(self.files == other.files and self.filesystem == other.filesystem and self.schema == other.schema)

    def __eq__(self, other: object) -> bool:
        return self.equals(other) if isinstance(other, ParquetDataset) else NotImplemented

    @cached_property
    def schema(self) -> pa.Schema:
        if self._reader is None:
            return self._options.get("schema") or pyarrow().schema([])
        return self._reader.schema()

    @property
    def files(self) -> list[str]:
        return [] if self._reader is None else self._reader.source.names()

    @property
    def fragments(self) -> list[Fragment]:
        options = {name: value for name, value in self._options.items() if name in FILE_OPTIONS}
        filesystem = self._foreign_filesystem()
        options["filesystem"] = filesystem
        if filesystem is not None:
            options.pop("storage_options", None)
        return [Fragment(path, options) for path in self.files]

    @property
    def filesystem(self) -> Any:
        """The filesystem that `files` are in. It is None for Lamella's own URLs, and for a file object."""
        filesystem = self._foreign_filesystem()
        if filesystem is not None or not self._locations() or any("://" in name for name in self.files):
            return filesystem
        from pyarrow.fs import LocalFileSystem

        return LocalFileSystem()

    @property
    def partitioning(self) -> Any:
        """The partition columns, as a partitioning of pyarrow's."""
        given = self._options.get("partitioning", "hive")
        if given != "hive" or self._reader is None:
            return None if given == "hive" else given
        from pyarrow.dataset import HivePartitioning

        keys = self._reader.source.partition_names()
        return HivePartitioning(pyarrow().schema([it for it in self.schema if it.name in keys]))

    def read(
        self,
        columns: Iterable[str] | None = None,
        use_threads: bool = True,
        use_pandas_metadata: bool = False,
        memory_pool: Any = None,
    ) -> pa.Table:
        wanted = names(columns)
        if self._reader is None:
            empty = self.schema.empty_table()
            return empty if wanted is None else empty.select(wanted)
        note = self._pandas_note(self._reader) if use_pandas_metadata else None
        if wanted is not None:
            wanted += [name for name in _pandas.index_columns(note) if name not in wanted]
        table = read_columns(self._reader, wanted, self._filters, use_threads)
        if note is not None:
            table = table.replace_schema_metadata({_pandas.KEY: note} | (table.schema.metadata or {}))
        return copied_to_pool(table, memory_pool)

    def read_pandas(self, **options: Any) -> pa.Table:
        return self.read(use_pandas_metadata=True, **options)

    def _pandas_note(self, reader: Reader) -> bytes | None:
        """From the first file, or else from a summary file in the folder."""
        note = reader.source.footer().key_value(_pandas.KEY)
        if note is not None or not is_location(self._source) or self.files == [os.fspath(self._source)]:
            return note
        shared: Any = {name: self._options.get(name) for name in ("filesystem", "storage_options")}
        for name in ("_common_metadata", "_metadata"):
            try:
                summary = read_metadata(f"{os.fspath(self._source).rstrip('/')}/{name}", **shared)
            except (FileNotFoundError, NotADirectoryError):
                continue
            if note := (summary.metadata or {}).get(_pandas.KEY):
                return note
        return None

    def _locations(self) -> list[Any]:
        if isinstance(self._source, list | tuple):
            return list(self._source)
        return [self._source] if is_location(self._source) else []

    def _foreign_filesystem(self) -> Any:
        """The filesystem of pyarrow's or fsspec's that the files are read through, if any."""
        for location in self._locations():
            place = resolve(location, self._options.get("filesystem"), self._options.get("storage_options"))
            return None if place.filesystem is None else place.filesystem.inner
        return None

    def _is_folder(self) -> bool:
        if not is_location(self._source):
            return False
        place = resolve(self._source, self._options.get("filesystem"), self._options.get("storage_options"))
        return os.path.isdir(place.path) if place.filesystem is None else place.filesystem.is_folder(place.path)
