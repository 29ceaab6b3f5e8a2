"""Writing a table as a folder of files."""

from __future__ import annotations

import os
import posixpath
import tempfile
import uuid
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from lamella import _lamella
from lamella._filesystems import FileSystem, Place, resolve
from lamella._inputs import Data, open_inputs
from lamella._metadata import FileMetaData
from lamella._options import Location, names, positive, storage, threads
from lamella._read_options import ReadOptions
from lamella._sources import visible
from lamella._write import row_group_rows
from lamella._write_options import is_for_spark, translate
from lamella.errors import ArgumentError, NotFoundError, UnsupportedError

BEHAVIORS = ("overwrite_or_ignore", "error", "delete_matching")
# These bound the memory and the open files of pyarrow's writer, or make it keep the order of rows. Lamella's own
# writer always keeps that order, fills its row groups, and takes any number of partitions.
PYARROW_TUNING = ("max_open_files", "max_partitions", "min_rows_per_group", "preserve_order")


class Layout(NamedTuple):
    """How the native writer spreads rows over files."""

    partition_by: list[str]
    bare_folders: bool
    file_name: str
    file_rows: int | None
    existing: str
    keep_footers: bool
    threads: int


class WrittenFile(NamedTuple):
    """What a `file_visitor` is told."""

    path: str
    metadata: FileMetaData
    size: int


def write_to_dataset(
    table: Data,
    root_path: Location,
    partition_cols: Iterable[str] | None = None,
    filesystem: Any = None,
    schema: Any = None,
    partitioning: Any = None,
    basename_template: str | None = None,
    use_threads: bool | None = None,
    file_visitor: Callable[[WrittenFile], object] | None = None,
    existing_data_behavior: str | None = None,
    **options: Any,
) -> None:
    """Writes a file for each set of values of `partition_cols`, as `pyarrow.parquet.write_to_dataset` does.

    By default the files are added to those in the folder. Other options are those of `write_table`.
    """
    collector = options.pop("metadata_collector", None)
    keys, bare_folders = partition_keys(partition_cols, partitioning, options.pop("partitioning_flavor", None))
    layout = Layout(
        partition_by=keys,
        bare_folders=bare_folders,
        file_name=basename_template or f"{uuid.uuid4().hex}-{{i}}.parquet",
        file_rows=positive("max_rows_per_file", options.pop("max_rows_per_file", None) or None),
        existing=existing_data_behavior or BEHAVIORS[0],
        keep_footers=collector is not None or file_visitor is not None,
        threads=threads(use_threads),
    )
    if layout.existing not in BEHAVIORS:
        raise ArgumentError(f"existing_data_behavior is one of {', '.join(BEHAVIORS)}, not {layout.existing!r}")
    storage_options = options.pop("storage_options", None)
    place = resolve(root_path, filesystem, storage_options)
    if not options.pop("create_dir", True):
        require_folder(place)
    sizes = [options.pop(name, None) for name in ("row_group_size", "chunk_size", "max_rows_per_group")]
    for name in PYARROW_TUNING:
        options.pop(name, None)
    file_options: Any = {**options, "use_threads": use_threads}
    if is_for_spark(file_options):
        raise UnsupportedError('flavor="spark" is for one file; pass use_deprecated_int96_timestamps=True')
    settings = translate(file_options, row_group_rows(next((size for size in sizes if size is not None), None)))
    schema, parts = open_inputs(table, schema)

    if place.filesystem is None:
        files = _lamella.write_dataset(schema, parts, place.path, layout, settings, storage(storage_options))
    else:
        earlier = earlier_files(place.filesystem, place, layout)
        # As with a local folder, nothing appears until every file is whole.
        with tempfile.TemporaryDirectory() as staging:
            files = _lamella.write_dataset(schema, parts, staging, layout, settings, {})
            upload(files, place.filesystem, place.path)
        remove_replaced(earlier, files, place.filesystem)

    for file in files if layout.keep_footers else ():
        metadata = FileMetaData._collected(file["footer"], settings.encryption is not None)
        metadata.set_file_path(file["relative_path"])
        if collector is not None:
            collector.append(metadata)
        if file_visitor is not None:
            file_visitor(WrittenFile(file["path"], metadata, file["size"]))


def partition_keys(columns: Iterable[str] | None, partitioning: Any, flavor: str | None) -> tuple[list[str], bool]:
    """The partition columns, and whether their folders are bare values, without `key=`."""
    if partitioning is None:
        return ([columns] if isinstance(columns, str) else names(columns) or []), False
    if columns is not None:
        raise ArgumentError("give partition_cols or partitioning, not both")
    if flavor not in (None, "hive"):
        raise UnsupportedError(f'partitioning_flavor is "hive" or None, not {flavor!r}')
    if isinstance(partitioning, list | tuple):
        return list(partitioning), flavor is None
    kind = type(partitioning).__name__
    if kind not in ("HivePartitioning", "DirectoryPartitioning"):
        raise UnsupportedError(f"partitions go into the names of folders, which a {kind} does not describe")
    return partitioning.schema.names, kind == "DirectoryPartitioning"


def require_folder(place: Place) -> None:
    if place.filesystem is not None:
        exists = place.filesystem.is_folder(place.path)
    else:
        # An object store has no folders to create.
        exists = "://" in place.path or os.path.isdir(place.path)
    if not exists:
        raise NotFoundError(f"{place.path}: there is no such folder, and create_dir is False")


def earlier_files(filesystem: FileSystem, place: Place, layout: Layout) -> list[str]:
    """The files of the table that is there, if the new ones may replace them."""
    if layout.existing == "overwrite_or_ignore":
        return []
    try:
        files = visible(filesystem.files(place.path), place, ReadOptions())
    except NotFoundError:
        return []
    if layout.existing == "error":
        raise ArgumentError(f'there are files already, such as {files[0]}, and existing_data_behavior is "error"')
    return files


def upload(files: list[dict[str, Any]], filesystem: FileSystem, root: str) -> None:
    for file in files:
        path = posixpath.join(root, file["relative_path"])
        filesystem.make_folder(posixpath.dirname(path))
        with open(file["path"], "rb") as staged:
            filesystem.upload(staged, path)
        file["path"] = path


def remove_replaced(earlier: list[str], files: list[dict[str, Any]], filesystem: FileSystem) -> None:
    """Removes the earlier Parquet files from each folder that has a new one."""
    new = {file["path"] for file in files}
    folders = {posixpath.dirname(path) for path in new}
    for path in earlier:
        if path not in new and posixpath.dirname(path) in folders and is_parquet(filesystem, path):
            filesystem.remove(path)


def is_parquet(filesystem: FileSystem, path: str) -> bool:
    with filesystem.open(path) as file:
        return file.read(4) in (b"PAR1", b"PARE")
