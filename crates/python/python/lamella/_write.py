"""Writing one file."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any

from lamella import _lamella
from lamella._destinations import Destination, write_bytes
from lamella._inputs import Data, open_inputs
from lamella._metadata import FileMetaData
from lamella._options import Location, positive
from lamella._write_options import WriteOptions, is_for_spark, translate
from lamella.errors import ArgumentError, Error

if TYPE_CHECKING:
    from typing_extensions import Unpack

# pyarrow's default and largest row groups.
DEFAULT_ROW_GROUP_ROWS = 1 << 20
MOST_ROW_GROUP_ROWS = 64 << 20


class TableOptions(WriteOptions, total=False):
    # The schema of an iterable of batches, which may have none to take it from.
    schema: Any
    # pyarrow's other name for `row_group_size`.
    chunk_size: int | None


class OpenFile:
    """A file that is being written."""

    def __init__(self, where: Any, schema: Any, row_group_rows: int | None, options: WriteOptions) -> None:
        if not hasattr(schema, "__arrow_c_schema__"):
            raise TypeError(f"a schema must have __arrow_c_schema__, which {type(schema).__name__} lacks")
        settings = translate(options, row_group_rows)
        self.is_encrypted = settings.encryption is not None
        self.collector = options.get("metadata_collector")
        self.destination = Destination(where, options.get("filesystem"), options.get("storage_options"))
        self.writer = _lamella.Writer(
            schema, self.destination.target, settings, self.destination.storage, is_for_spark(options)
        )

    def finish(self) -> None:
        footer = self.writer.finish()
        self.destination.commit()
        if self.collector is not None:
            self.collector.append(FileMetaData._collected(footer, self.is_encrypted))

    def discard(self) -> None:
        self.writer.discard()
        self.destination.discard()


def row_group_rows(size: int | None) -> int | None:
    # For pyarrow, -1 also means the default.
    return None if size == -1 else positive("row_group_size", size)


def write_table(
    table: Data,
    where: Location | IO[bytes],
    row_group_size: int | None = None,
    **options: Unpack[TableOptions],
) -> None:
    """Writes a table, anything else that has an Arrow stream, or an iterable of those, as one file.

    A path or a URL gets the whole file or keeps what it had. The options are `pyarrow.parquet.write_table`'s.
    `compatible=False` allows every encoding, and chooses the smallest by trying them on a sample.
    """
    rows = row_group_rows(options.pop("chunk_size", row_group_size))
    schema, parts = open_inputs(table, options.pop("schema", None))
    file = OpenFile(where, schema, rows, options)
    try:
        written = sum(file.writer.write(part) for part in parts)
        if written == 0:
            file.writer.write_empty_row_group()
        file.finish()
    finally:
        file.discard()


class ParquetWriter:
    """Writes one file piece by piece. Each piece is checked against `schema`, and starts a new row group.

    A path or a URL gets the file on `close`. If a `with` block ends in an exception, it keeps what it had.
    """

    def __init__(self, where: Location | IO[bytes], schema: Any, filesystem: Any = None, **options: Any) -> None:
        self.is_open = False
        self.where = where
        self.schema = schema
        self._process = os.getpid()
        all_options: Any = {"filesystem": filesystem, **options}
        self._file = OpenFile(where, schema, MOST_ROW_GROUP_ROWS, all_options)
        self.is_open = True

    def __enter__(self) -> ParquetWriter:  # noqa: PYI034 (Self needs Python 3.11)
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self.close()
        elif self._file.destination.is_file_object:
            # What has gone into a file object cannot be taken back, so it is made readable, as pyarrow does.
            with suppress(Error):
                self.close()
        else:
            self._discard()

    def __del__(self) -> None:
        """Closes a writer that was left open, which programs written for pyarrow rely on."""
        # A forked child must leave its parent's file alone.
        if not getattr(self, "is_open", False) or self._process != os.getpid():
            return
        has_program_failed = sys.is_finalizing() and hasattr(sys, "last_value")
        if self._file.writer.is_open and not has_program_failed:
            self.close()
        else:
            self._discard()

    def _discard(self) -> None:
        self.is_open = False
        self._file.discard()

    def write_table(self, table: Data, row_group_size: int | None = None) -> None:
        writer = self._writer()
        rows = row_group_rows(row_group_size) or DEFAULT_ROW_GROUP_ROWS
        _, parts = open_inputs(table, self.schema)
        if sum(writer.write(part, rows) for part in parts) == 0:
            writer.write_empty_row_group()
        else:
            writer.end_row_group()

    def write_batch(self, batch: Data, row_group_size: int | None = None) -> None:
        self.write_table(batch, row_group_size)

    def write(self, table_or_batch: Data, row_group_size: int | None = None) -> None:
        self.write_table(table_or_batch, row_group_size)

    def add_key_value_metadata(self, key_value_metadata: Mapping[Any, str | bytes]) -> None:
        for key, value in key_value_metadata.items():
            text = key.decode() if isinstance(key, bytes) else key
            self._writer().set_key_value(text, value.encode() if isinstance(value, str) else value)

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            try:
                self._file.finish()
            finally:
                self._file.discard()

    def _writer(self) -> _lamella.Writer:
        if not self.is_open:
            raise ArgumentError("the writer is closed")
        return self._file.writer


def write_metadata(
    schema: Any,
    where: Location | IO[bytes],
    metadata_collector: list[FileMetaData] | None = None,
    filesystem: Any = None,
    **options: Any,
) -> None:
    """Writes a file with no data: `_common_metadata`, or `_metadata` with the row groups of the collected footers."""
    storage_options = options.pop("storage_options", None)
    collected: list[FileMetaData] = []
    empty = io.BytesIO()
    ParquetWriter(empty, schema, metadata_collector=collected, **options).close()
    data = empty.getvalue()
    if metadata_collector:
        for footer in metadata_collector:
            collected[0].append_row_groups(footer)
        data = collected[0]._footer.as_file()
    write_bytes(data, where, filesystem, storage_options)
