"""A file's Parquet schema, under pyarrow's names."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lamella import _lamella
from lamella._options import pyarrow, require_type

if TYPE_CHECKING:
    import pyarrow as pa
    from typing_extensions import Self


class Description:
    """A part of a footer. Two are equal if they say the same."""

    def __init__(self) -> None:
        raise TypeError(f"Do not call {type(self).__name__}'s constructor directly; use lamella.read_metadata")

    @classmethod
    def _of(cls, **attributes: Any) -> Self:
        made = object.__new__(cls)
        vars(made).update(attributes)
        return made

    def _identity(self) -> Any:
        raise NotImplementedError

    def equals(self, other: Any) -> bool:
        require_type("other", other, type(self))
        return bool(self._identity() == other._identity())

    def __eq__(self, other: object) -> bool:
        return self.equals(other) if isinstance(other, type(self)) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def _listing(self, *attributes: str) -> str:
        lines = [f"<lamella.{type(self).__name__}>"]
        for name in attributes:
            lines.append(f"  {name}: {getattr(self, name)}".replace("\n", "\n  "))
        return "\n".join(lines)


def checked_index(index: int, count: int, what: str) -> int:
    if not 0 <= index < count:
        raise IndexError(f"there is no {what} {index}: there are {count}, numbered from 0")
    return index


class ParquetLogicalType(Description):
    """What a column's stored values mean."""

    _name: str
    _parameters: tuple[tuple[str, str | int | bool], ...]

    @property
    def type(self) -> str:
        return "UNKNOWN" if self._name in ("Null", "Interval") else self._name.upper()

    def to_json(self) -> str:
        return json.dumps({"Type": self._name, **dict(self._parameters)}, separators=(",", ":"))

    def _identity(self) -> Any:
        return self._name, self._parameters

    def __str__(self) -> str:
        if not self._parameters:
            return self._name
        spelled = (f"{key}={json.dumps(it) if isinstance(it, bool) else it}" for key, it in self._parameters)
        return f"{self._name}({', '.join(spelled)})"

    def __repr__(self) -> str:
        return f"<lamella.ParquetLogicalType {self}>"


class ColumnSchema(Description):
    """One leaf column."""

    name: str
    path: str
    max_definition_level: int
    max_repetition_level: int
    physical_type: str
    logical_type: ParquetLogicalType
    converted_type: str
    length: int
    precision: int
    scale: int

    def __init__(self, schema: ParquetSchema, index: int) -> None:
        require_type("schema", schema, ParquetSchema)
        column = schema._footer.column(checked_index(index, len(schema), "column"))
        name, parameters = column["logical_type"]
        column["logical_type"] = ParquetLogicalType._of(_name=name, _parameters=tuple(parameters.items()))
        vars(self).update(column)

    def _identity(self) -> Any:
        return tuple(vars(self).values())

    def __repr__(self) -> str:
        levels = ("max_definition_level", "max_repetition_level")
        return self._listing("name", "path", *levels, "physical_type", "logical_type", "converted_type")


class ParquetSchema(Description):
    """The leaf columns of a file."""

    _footer: _lamella.Footer
    _columns: dict[int, ColumnSchema]

    def __init__(self, container: Any) -> None:
        if not isinstance(getattr(container, "_footer", None), _lamella.Footer):
            raise TypeError(f"Argument 'container' must be a FileMetaData, not {type(container).__name__}")
        self._footer = container._footer
        self._columns = {}

    def __len__(self) -> int:
        return self._footer.num_columns

    def column(self, i: int) -> ColumnSchema:
        if i not in self._columns:
            self._columns[i] = ColumnSchema(self, i)
        return self._columns[i]

    __getitem__ = column

    def __iter__(self) -> Iterator[ColumnSchema]:
        return map(self.column, range(len(self)))

    @property
    def names(self) -> list[str]:
        return [column.name for column in self]

    def to_arrow_schema(self) -> pa.Schema:
        return pyarrow().schema(self._footer.arrow_schema())

    @cached_property
    def _text(self) -> str:
        return self._footer.schema_text()

    def _identity(self) -> Any:
        # The first line holds only the name of the root, which writers choose freely.
        return self._text.partition("\n")[2]

    def __repr__(self) -> str:
        return f"<lamella.ParquetSchema>\n{self._text}"
