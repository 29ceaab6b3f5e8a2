"""Writing on Dask. Each task writes the files of one partition."""

from __future__ import annotations

import os
import time
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import dask
import dask.dataframe as dd
import pandas as pd
import pyarrow as pa
from pyarrow import types

from lamella import _lamella
from lamella._options import Location, StorageOptions, location, storage
from lamella._read import read_table
from lamella._write import write_table
from lamella._write_dataset import write_to_dataset
from lamella.errors import ArgumentError


def to_parquet(
    df: dd.DataFrame,
    path: Location,
    *,
    partition_on: str | Iterable[str] | None = None,
    write_index: bool = True,
    append: bool = False,
    overwrite: bool = False,
    schema: pa.Schema | None = None,
    compute: bool = True,
    storage_options: StorageOptions = None,
    **write_options: Any,
) -> Any:
    """Writes a file for each partition, and for each value of `partition_on`, into a folder or under a URL.

    All the files get one schema. A file appears whole, under a name that a repeat of its task uses again, so a
    lost worker neither drops nor doubles rows. `overwrite` removes the folder's earlier Parquet files once all the
    new ones are there. `write_options` go to `lamella.write_table`. With `compute=False`, the result is a `Delayed`.
    """
    folder = location(path)
    if "://" not in folder:
        # The workers may have another working directory.
        folder = os.path.abspath(folder)
    keys = [partition_on] if isinstance(partition_on, str) else list(partition_on or ())
    if unknown := [key for key in keys if key not in df.columns]:
        raise ArgumentError(f"partition_on names {unknown}, which the frame lacks")
    if keys and set(keys) == set(df.columns):
        raise ArgumentError("partition_on leaves no column for the files")
    if append and overwrite:
        raise ArgumentError("give append or overwrite, not both")
    earlier = [] if append else _lamella.table_files(folder, storage(storage_options))
    if earlier and not overwrite:
        raise ArgumentError(f"there are files already, such as {earlier[0]}; pass append=True or overwrite=True")

    writer = PartitionWriter(
        folder=folder,
        run=f"{time.strftime('%Y%m%dT%H%M%S', time.gmtime())}-{uuid.uuid4().hex[:8]}",
        keys=keys,
        write_index=write_index,
        given_schema=schema,
        declared_schema=pa.Schema.from_pandas(df._meta, preserve_index=write_index) if schema is None else schema,
        storage_options=storage_options,
        write_options={"use_threads": False, **write_options},
    )
    written = [dask.delayed(writer.write)(part, number) for number, part in enumerate(df.to_delayed())]
    common_schema = dask.delayed(unify)(written)
    conformed = [dask.delayed(writer.conform)(files, common_schema) for files in written]
    done = dask.delayed(writer.remove_earlier)(earlier, conformed)
    return done.compute() if compute else done


class WrittenFiles:
    """What one task wrote."""

    def __init__(self, paths: list[str], schema: pa.Schema) -> None:
        self.paths = paths
        self.schema = schema


@dataclass(eq=False)
class PartitionWriter:
    folder: str
    #: Sets the names of these files apart from those of any other call.
    run: str
    keys: list[str]
    write_index: bool
    given_schema: pa.Schema | None
    #: The types that Dask says the frame has. A column of Python objects has the null type.
    declared_schema: pa.Schema
    storage_options: StorageOptions
    write_options: dict[str, Any]

    def write(self, frame: pd.DataFrame, number: int) -> WrittenFiles:
        table = pa.Table.from_pandas(frame, self.given_schema, preserve_index=self.write_index, nthreads=1)
        table = with_declared_types(table, self.declared_schema)
        paths: list[str] = []
        write_to_dataset(
            table,
            self.folder,
            partition_cols=self.keys,
            basename_template=f"part-{self.run}-{number:06}-{{i}}.parquet",
            existing_data_behavior="overwrite_or_ignore",
            file_visitor=lambda file: paths.append(file.path),
            storage_options=self.storage_options,
            **self.write_options,
        )
        return WrittenFiles(paths, table.drop_columns([str(key) for key in self.keys]).schema)

    def conform(self, files: WrittenFiles, common_schema: pa.Schema) -> None:
        """Writes the files again if other partitions needed wider types.

        The type of a column of Python objects shows only in its values, and to look at all of those before
        the first write would keep the whole frame in memory.
        """
        if files.schema == common_schema:
            return
        for path in files.paths:
            table = read_table(path, partitioning=None, use_threads=False, storage_options=self.storage_options)
            widened = pa.Table.from_arrays(
                [column_as(table, field) for field in common_schema],
                schema=common_schema.with_metadata(table.schema.metadata or {}),
            )
            write_table(widened, path, storage_options=self.storage_options, **self.write_options)

    def remove_earlier(self, earlier: list[str], _after: list[None]) -> None:
        _lamella.remove(self.folder, earlier, storage(self.storage_options))


def with_declared_types(table: pa.Table, declared: pa.Schema) -> pa.Table:
    """Undoes what nulls do to a partition's types: integers become floats, and a column of only nulls has none."""
    for position, field in enumerate(table.schema):
        if declared.get_field_index(field.name) < 0:
            continue
        wanted = declared.field(field.name).type
        was_integer = types.is_integer(wanted) and types.is_floating(field.type)
        if was_integer or (types.is_null(field.type) and not types.is_dictionary(wanted)):
            try:
                table = table.set_column(position, field.with_type(wanted), table[position].cast(wanted))
            except pa.ArrowInvalid:
                # The floats are not whole, so the column stays floats, and the other partitions follow it.
                continue
    return table


def unify(written: list[WrittenFiles]) -> pa.Schema:
    try:
        return pa.unify_schemas([files.schema for files in written], promote_options="permissive")
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        raise ArgumentError(f"the partitions have no common schema, so give one with schema=: {error}") from None


def column_as(table: pa.Table, field: pa.Field) -> pa.ChunkedArray:
    """The column of this name in the field's type. A value that would change is an error."""
    if field.name not in table.column_names:
        return pa.chunked_array([pa.nulls(table.num_rows, field.type)])
    return table[field.name].cast(field.type)
