"""A row group's declared order."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from lamella import _lamella
from lamella._options import pyarrow, require_type
from lamella.errors import ArgumentError

if TYPE_CHECKING:
    import pyarrow as pa


class SortingColumn(NamedTuple):
    """One key of a sort order. `column_index` counts leaf columns."""

    column_index: int
    descending: bool = False
    nulls_first: bool = False

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()

    @classmethod
    def from_ordering(
        cls, schema: pa.Schema, sort_keys: Iterable[str | tuple[str, str]], null_placement: str = "at_end"
    ) -> tuple[SortingColumn, ...]:
        """From the arguments of `pyarrow.compute.SortOptions`."""
        numbers = {path: number for number, path in enumerate(leaf_paths(schema))}
        if null_placement not in ("at_start", "at_end"):
            raise ArgumentError(f'null_placement is "at_start" or "at_end", not {null_placement!r}')
        columns = []
        for key in sort_keys:
            name, order = (key, "ascending") if isinstance(key, str) else key
            if order not in ("ascending", "descending"):
                raise ArgumentError(f'an order is "ascending" or "descending", not {order!r}')
            if name not in numbers:
                raise ArgumentError(f"the schema has no leaf column {name!r}")
            columns.append(cls(numbers[name], order == "descending", null_placement == "at_start"))
        return tuple(columns)

    @staticmethod
    def to_ordering(
        schema: pa.Schema, sorting_columns: Iterable[SortingColumn]
    ) -> tuple[tuple[tuple[str, str], ...], str]:
        """The sort keys and the null placement, as `pyarrow.compute.SortOptions` takes them."""
        paths = leaf_paths(schema)
        columns = list(sorting_columns)
        placements = {column.nulls_first for column in columns}
        if len(placements) > 1:
            raise ArgumentError("the columns have inconsistent null placement, which one ordering cannot express")
        keys = tuple((paths[it.column_index], "descending" if it.descending else "ascending") for it in columns)
        return keys, "at_start" if True in placements else "at_end"


def leaf_paths(schema: pa.Schema) -> list[str]:
    require_type("schema", schema, pyarrow().Schema)
    return _lamella.leaf_paths(schema)
