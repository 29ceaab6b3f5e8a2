"""Reading and writing on Dask. A partition is one or more splits that the client planned."""

from __future__ import annotations

import os
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import dask
import dask.dataframe as dd
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dask.dataframe.utils import clear_known_categories
from dask.utils import parse_bytes

from lamella import _lamella
from lamella._filters import Filters
from lamella._options import (
    Location,
    Partitioning,
    StorageOptions,
    Unit,
    location,
    names,
    storage,
    to_table,
)
from lamella._reader import Reader as SourceReader
from lamella._write import write_table
from lamella.errors import ArgumentError, NotFoundError

__all__ = ["read_parquet", "to_parquet"]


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

    Only the columns that the computation uses are read. A file that changes after this call is an error.
    """
    # pandas keeps its strings with 64-bit offsets.
    source = SourceReader.open(
        path,
        partitioning=partitioning,
        storage_options=storage_options,
        strings="large",
        coerce_int96_timestamp_unit=coerce_int96_timestamp_unit,
    )
    wanted, size = names(columns), parse_bytes(blocksize)
    if wanted is not None:
        wanted += source.index_columns()
    schema, splits = source.query(wanted, source.tree(filters)).splits(size)
    # Dask runs the tasks in parallel.
    reader = Reader(pa.schema(schema), source.index_columns(), source.scan_json(threads=1), storage(storage_options))
    parts = list(gather(splits, size)) or [Splits()]
    meta = clear_known_categories(reader(Splits()))
    frame: dd.DataFrame = dd.from_map(reader, parts, meta=meta, label="lamella", enforce_metadata=False)
    return frame


class Splits:
    """The splits of one partition. Dask would search a plain list for tasks."""

    def __init__(self) -> None:
        self.each: list[str] = []


def gather(splits: list[tuple[str, int]], size: int) -> Iterator[Splits]:
    """Joins neighbours that fit in `size` bytes together, since a task costs more than a small file."""
    part, held = Splits(), 0
    for split, stored in splits:
        if part.each and held + stored > size:
            yield part
            part, held = Splits(), 0
        part.each.append(split)
        held += stored
    if part.each:
        yield part


class Reader:
    """A task's function. Dask passes it `columns` once it knows which are used."""

    def __init__(self, schema: pa.Schema, index: list[str], decoding: str, storage: dict[str, str]) -> None:
        self.schema, self.decoding, self.storage = schema, decoding, storage
        self.index = [name for name in index if name in schema.names]
        # pandas may know a column by another label than its name, such as the number 0.
        labels = schema.empty_table().to_pandas().columns
        self.names = dict(zip(labels, (name for name in schema.names if name not in self.index)))

    def __call__(self, splits: Splits, columns: Iterable[Any] | None = None) -> pd.DataFrame:
        wanted = self.schema.names if columns is None else [self.names[label] for label in columns] + self.index
        tables = [to_table(_lamella.read_split(split, wanted, self.decoding, self.storage)) for split in splits.each]
        schema = pa.schema([self.schema.field(name) for name in wanted], self.schema.metadata)
        # Unlike concat_tables, this keeps count of the rows when there are no columns.
        table = pa.Table.from_batches([batch for table in tables for batch in table.to_batches()], schema)
        return table.to_pandas(use_threads=False)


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
    """Writes a file for each partition, and for each value of `partition_on`, into a folder or under an s3:// URL.

    A file appears whole, under a name that a repeat of its task uses again, so a lost worker neither drops nor
    doubles rows. `overwrite` removes the earlier files once all the new ones are there. `write_options` go to
    `lamella.write_table`. With `compute=False`, the result is a `Delayed`.
    """
    folder = location(path).rstrip("/") if is_url(location(path)) else os.path.abspath(location(path))
    keys = [partition_on] if isinstance(partition_on, str) else list(partition_on or ())
    if unknown := [key for key in keys if key not in df.columns]:
        raise ArgumentError(f"partition_on names {unknown}, which the frame lacks")
    if keys and set(keys) == set(df.columns):
        raise ArgumentError("partition_on leaves no column for the files")
    if append and overwrite:
        raise ArgumentError("give append or overwrite, not both")
    earlier = [] if append else existing(folder, storage_options)
    if earlier and not overwrite:
        raise ArgumentError(f"there are files already, such as {earlier[0]}; pass append=True or overwrite=True")

    write_options = {"use_threads": False, "storage_options": storage_options, **write_options}
    run = f"{time.strftime('%Y%m%dT%H%M%S', time.gmtime())}-{uuid.uuid4().hex[:8]}"
    writes = [
        dask.delayed(write_partition)(
            part, folder, f"part-{run}-{n:06}.parquet", keys, write_index, schema, write_options
        )
        for n, part in enumerate(df.to_delayed())
    ]
    done = dask.delayed(remove_earlier)(writes, earlier, storage_options)
    return done.compute() if compute else done


def is_url(path: str) -> bool:
    return "://" in path


def existing(folder: str, storage_options: StorageOptions) -> list[str]:
    if not is_url(folder) and not os.path.exists(folder):
        return []
    try:
        return SourceReader.open(folder + "/", partitioning=None, storage_options=storage_options).source.names()
    except NotFoundError:
        return []


def write_partition(
    frame: pd.DataFrame,
    folder: str,
    name: str,
    keys: list[str],
    write_index: bool,
    schema: pa.Schema | None,
    options: dict[str, Any],
) -> None:
    table = pa.Table.from_pandas(frame, schema, preserve_index=write_index, nthreads=1)
    for folders, rows in partitions(table, keys):
        parent = "/".join([folder, *folders])
        if not is_url(folder):
            os.makedirs(parent, exist_ok=True)
        write_table(rows, f"{parent}/{name}", **options)


def partitions(table: pa.Table, keys: list[str]) -> Iterator[tuple[list[str], pa.Table]]:
    """The folders for each set of values of `keys`, and its rows without those columns."""
    if not keys:
        yield [], table
        return
    texts = {str(n): pc.cast(table[key], pa.large_string()) for n, key in enumerate(keys)}
    numbered = pa.table({**texts, "row": pa.array(range(table.num_rows), pa.int64())})
    groups = numbered.group_by(list(texts), use_threads=False).aggregate([("row", "list")])
    rest = table.drop_columns(keys)
    for values, rows in zip(groups.select(list(texts)).to_pylist(), groups["row_list"]):
        spelled = ("__HIVE_DEFAULT_PARTITION__" if it is None else quote(it, safe="") for it in values.values())
        yield [f"{quote(key, safe='')}={value}" for key, value in zip(keys, spelled)], rest.take(rows.values)


def remove_earlier(_writes: list[None], earlier: list[str], storage_options: StorageOptions) -> None:
    for name in earlier:
        if is_url(name):
            folder, _, file = name.rpartition("/")
            _lamella.remove(folder, [file], storage(storage_options))
        else:
            Path(name).unlink(missing_ok=True)
