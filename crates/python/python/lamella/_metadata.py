"""A file's footer and its row groups, under pyarrow's names."""

from __future__ import annotations

from functools import cached_property
from typing import IO, Any

from lamella import _lamella
from lamella._chunk_metadata import ColumnChunkMetaData
from lamella._options import Location, require_type
from lamella._schema import Description, ParquetSchema, checked_index
from lamella._sorting import SortingColumn
from lamella.errors import SchemaMismatchError


class RowGroupMetaData(Description):
    """A run of rows, as one chunk for each column."""

    num_rows: int
    total_byte_size: int
    _number: int
    _footer: _lamella.Footer
    _schema: ParquetSchema

    @property
    def num_columns(self) -> int:
        return len(self._schema)

    @property
    def sorting_columns(self) -> tuple[SortingColumn, ...]:
        return tuple(SortingColumn(*key) for key in self._footer.sorting_columns(self._number))

    def column(self, i: int) -> ColumnChunkMetaData:
        return ColumnChunkMetaData._read(self._footer, self._number, i, self._schema.column(i))

    def to_dict(self) -> dict[str, Any]:
        return {
            "num_columns": self.num_columns,
            "num_rows": self.num_rows,
            "total_byte_size": self.total_byte_size,
            "columns": [self.column(number).to_dict() for number in range(self.num_columns)],
            "sorting_columns": [column.to_dict() for column in self.sorting_columns],
        }

    def _identity(self) -> Any:
        columns = tuple(self.column(number) for number in range(self.num_columns))
        return self.num_rows, self.total_byte_size, self.sorting_columns, columns

    def __repr__(self) -> str:
        return self._listing("num_columns", "num_rows", "total_byte_size", "sorting_columns")


class FileMetaData(Description):
    """A footer. It holds no file open."""

    # The footer's length in the file that it was read from. It is 0 for one that a writer collected.
    serialized_size: int
    # Appended footers are joined only when the result is needed, so that a loop of appends takes linear time.
    _parts: list[_lamella.Footer]

    @classmethod
    def _read(cls, footer: _lamella.Footer) -> FileMetaData:
        return cls._of(_parts=[footer], serialized_size=footer.size)

    @classmethod
    def _collected(cls, thrift: bytes, is_encrypted: bool) -> FileMetaData:
        footer = _lamella.Footer(thrift)
        return cls._of(_parts=[footer.marked_as_encrypted() if is_encrypted else footer], serialized_size=0)

    @property
    def _footer(self) -> _lamella.Footer:
        if len(self._parts) > 1:
            self._parts = [self._parts[0].with_row_groups_of(self._parts[1:])]
        return self._parts[0]

    @property
    def num_rows(self) -> int:
        return self._footer.num_rows

    @property
    def num_columns(self) -> int:
        return self._parts[0].num_columns

    @property
    def num_row_groups(self) -> int:
        return self._footer.num_row_groups

    @property
    def created_by(self) -> str:
        return self._parts[0].created_by or ""

    @property
    def format_version(self) -> str:
        return "1.0" if self._parts[0].version == 1 else "2.6"

    @property
    def metadata(self) -> dict[bytes, bytes] | None:
        return dict(self._parts[0].key_values()) or None

    @cached_property
    def schema(self) -> ParquetSchema:
        return ParquetSchema(self)

    def row_group(self, i: int) -> RowGroupMetaData:
        footer = self._footer
        rows, size = footer.row_group(checked_index(i, footer.num_row_groups, "row group"))
        return RowGroupMetaData._of(num_rows=rows, total_byte_size=size, _number=i, _footer=footer, _schema=self.schema)

    def set_file_path(self, path: str) -> None:
        """Names the file that holds the chunks, for a `_metadata` summary."""
        self._parts = [self._footer.with_file_path(path)]

    def append_row_groups(self, other: FileMetaData) -> None:
        require_type("other", other, FileMetaData)
        if self.schema != other.schema:
            difference = first_difference(self.schema, other.schema)
            raise SchemaMismatchError(f"AppendRowGroups requires equal schemas.\n{difference}")
        self._parts.extend(list(other._parts))

    def write_metadata_file(self, where: Location | IO[bytes]) -> None:
        """Writes a file that has this footer and no data."""
        from lamella._destinations import write_bytes

        write_bytes(self._footer.as_file(), where)

    def to_dict(self) -> dict[str, Any]:
        return {
            "created_by": self.created_by,
            "num_columns": self.num_columns,
            "num_rows": self.num_rows,
            "num_row_groups": self.num_row_groups,
            "row_groups": [self.row_group(number).to_dict() for number in range(self.num_row_groups)],
            "format_version": self.format_version,
            "serialized_size": self.serialized_size,
        }

    def _identity(self) -> Any:
        return self._footer.to_bytes()

    def __getstate__(self) -> dict[str, Any]:
        return {"_parts": [self._footer], "serialized_size": self.serialized_size}

    def __repr__(self) -> str:
        counts = ("num_columns", "num_rows", "num_row_groups")
        return self._listing("created_by", *counts, "format_version", "serialized_size")


def first_difference(own: ParquetSchema, other: ParquetSchema) -> str:
    if len(own) != len(other):
        return f"This schema has {len(own)} columns, other has {len(other)}"
    for number, (first, second) in enumerate(zip(own, other)):
        if first != second:
            return f"The two columns with index {number} differ.\n{first!r}\n{second!r}"
    return f"Their groups or field ids differ.\n{own!r}\n{other!r}"
