"""Reading on Dask. A partition is one or more splits that the client planned."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import dask.dataframe as dd
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dask.dataframe.dask_expr import new_collection
from dask.dataframe.dask_expr._expr import Filter, Index, determine_column_projection, is_filter_pushdown_available
from dask.dataframe.dask_expr._reductions import Len
from dask.dataframe.dask_expr._util import _convert_to_list
from dask.dataframe.dask_expr.io import FromMapProjectable
from dask.dataframe.utils import clear_known_categories, pyarrow_strings_enabled
from dask.utils import parse_bytes

from lamella import _lamella, _sql
from lamella._dask_conditions import ConditionTranslator
from lamella._expressions import columns_of
from lamella._filters import Filters
from lamella._options import Location, Partitioning, StorageOptions, Unit, names, storage, to_table
from lamella._reader import Reader


def read_parquet(
    path: Location | Sequence[Location],
    columns: Iterable[str] | None = None,
    filters: Filters = None,
    *,
    blocksize: int | str = "64MiB",
    partitioning: Partitioning = "hive",
    coerce_int96_timestamp_unit: Unit | None = None,
    storage_options: StorageOptions = None,
) -> dd.DataFrame:
    """A frame of the rows that `filters` keeps, in partitions of about `blocksize` stored bytes.

    Only the columns that the computation uses are read, and a later `df[...]` skips rows too.
    A file that changes after this call is an error.
    """
    reader = Reader.open(
        path,
        partitioning=partitioning,
        coerce_int96_timestamp_unit=coerce_int96_timestamp_unit,
        storage_options=storage_options,
        # pandas keeps its strings with 64-bit offsets.
        strings="large",
    )
    index = reader.index_columns()
    wanted = names(columns)
    if wanted is not None:
        wanted += [name for name in index if name not in wanted]
    plan = reader.plan(wanted, filters)
    partition_bytes = parse_bytes(blocksize)
    exported_schema, splits = plan.query.splits(partition_bytes)
    split_schema = pa.schema(exported_schema)

    read_partition = PartitionReader(
        split_schema=split_schema,
        frame_columns=split_schema.names if plan.schema is None else plan.schema.names,
        index=[name for name in index if name in split_schema.names],
        remainder=plan.remainder,
        # Dask runs the tasks in parallel.
        scan_json=reader.scan_json(threads=1),
        storage=storage(storage_options),
        uses_arrow_strings=pyarrow_strings_enabled(),
    )
    # `dd.from_map` would turn every column of Python objects, such as lists and dates, into text.
    expression = ReadParquet(
        func=read_partition,
        iterables=[list(gather(splits, partition_bytes)) or [Partition()]],
        columns=None,
        args=[],
        kwargs={"conditions": ()},
        columns_arg_required=True,
        user_meta=clear_known_categories(read_partition(Partition())),
        label="lamella",
    )
    return new_collection(expression)


class Partition:
    """The splits of one task. Dask would search a plain list for other tasks."""

    def __init__(self) -> None:
        self.splits: list[str] = []
        self.stored_bytes = 0


def gather(splits: list[tuple[str, int]], partition_bytes: int) -> Iterator[Partition]:
    """Joins neighbours that fit in one partition, since a task costs more than a small file."""
    partition = Partition()
    for split, stored_bytes in splits:
        if partition.splits and partition.stored_bytes + stored_bytes > partition_bytes:
            yield partition
            partition = Partition()
        partition.splits.append(split)
        partition.stored_bytes += stored_bytes
    if partition.splits:
        yield partition


@dataclass(eq=False)
class PartitionReader:
    """A task's function."""

    split_schema: pa.Schema
    #: The columns that the frame has, its index included. The splits also have those that `remainder` tests.
    frame_columns: list[str]
    index: list[str]
    #: The part of an expression in `filters` that pyarrow applies.
    remainder: pc.Expression | None
    scan_json: str
    storage: dict[str, str]
    uses_arrow_strings: bool
    #: pandas may know a column by another label than its name, such as the number 0.
    fields_by_label: dict[Any, pa.Field] = field(init=False)

    def __post_init__(self) -> None:
        labels = self.split_schema.empty_table().select(self.frame_columns).to_pandas().columns
        fields = [self.split_schema.field(name) for name in self.frame_columns if name not in self.index]
        self.fields_by_label = dict(zip(labels, fields))

    def __call__(
        self, partition: Partition, columns: Iterable[Any] | None = None, conditions: Sequence[str] = ()
    ) -> pd.DataFrame:
        """Dask passes `columns` once it knows which are used, and `conditions` as it pushes them down."""
        wanted = self.frame_columns
        if columns is not None:
            wanted = [self.fields_by_label[label].name for label in columns] + self.index
        sql = _sql.all_of(conditions) if conditions else None
        if self.remainder is None:
            table = self.read(partition, wanted, sql)
        else:
            tested = columns_of(self.remainder, self.split_schema)
            needed = self.split_schema.names if tested is None else list(dict.fromkeys(wanted + tested))
            table = self.read(partition, needed, sql).filter(self.remainder).select(wanted)
        string_types = {pa.large_string(): pd.StringDtype("pyarrow")} if self.uses_arrow_strings else {}
        return table.to_pandas(use_threads=False, types_mapper=string_types.get)

    def read(self, partition: Partition, columns: list[str], sql: str | None) -> pa.Table:
        batches = []
        for split in partition.splits:
            batches += to_table(_lamella.read_split(split, columns, self.scan_json, self.storage, sql)).to_batches()
        schema = pa.schema([self.split_schema.field(name) for name in columns], self.split_schema.metadata)
        # Unlike concat_tables, this keeps count of the rows when there are no columns.
        return pa.Table.from_batches(batches, schema)


class ReadParquet(FromMapProjectable):  # type: ignore[misc]
    """Dask's expression for the read. Its base takes in column selections, and this adds conditions."""

    def _simplify_up(self, parent: Any, dependents: Any) -> Any:
        if type(parent) is Len and self.columns and not self._series:
            return Len(self.substitute_parameters({"columns": []}))
        if type(parent) is Index:
            return ReadIndex(self)
        if isinstance(parent, ReadIndex):
            used = _convert_to_list(determine_column_projection(self, parent, dependents))
            columns = [column for column in self.columns if column in used]
            return ReadIndex(self.substitute_parameters({"columns": columns})) if columns != self.columns else None
        if self._filter_passthrough_available(parent, dependents):
            return self.under_filter(parent)
        return super()._simplify_up(parent, dependents)

    def _filter_passthrough_available(self, parent: Any, dependents: Any) -> bool:
        """Whether `parent` is a filter that the read can help with. Until it has, Dask puts nothing between them."""
        return (
            isinstance(parent, Filter)
            and parent.frame._name == self._name
            and is_filter_pushdown_available(self, parent, dependents)
            and self.new_condition(parent) is not None
        )

    def new_condition(self, row_filter: Any) -> str | None:
        condition = ConditionTranslator(self, self.func.fields_by_label).translate(row_filter.predicate)
        return None if condition in self.operand("kwargs")["conditions"] else condition

    def under_filter(self, row_filter: Any) -> Any:
        """The same filter, over a read that already skips the rows that it can."""
        conditions = (*self.operand("kwargs")["conditions"], self.new_condition(row_filter))
        return row_filter.substitute(self, self.substitute_parameters({"kwargs": {"conditions": conditions}}))


class ReadIndex(Index):  # type: ignore[misc]
    """The index of a read. Dask turns `len(df[condition])` into a filter on this, and not on the read."""

    def _simplify_up(self, parent: Any, dependents: Any) -> Any:
        read = self.frame
        if isinstance(parent, Filter) and parent.frame._name == self._name and isinstance(read, ReadParquet):
            within_filter = {node._name for node in parent.walk()}
            users = (user() for node in parent.walk() if node is not parent for user in dependents[node._name])
            is_only_use = all(user is None or user._name in within_filter for user in users)
            if is_only_use and read.new_condition(parent) is not None:
                return read.under_filter(parent)
        return super()._simplify_up(parent, dependents)
