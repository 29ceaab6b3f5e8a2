"""pyarrow's ways to say how folders name partitions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from lamella._options import Partitioning, pyarrow
from lamella.errors import ArgumentError, UnsupportedError


class Folders(NamedTuple):
    """How folder names become columns."""

    # Whether they do at all.
    are_columns: bool = True
    # Whether those columns are dictionaries, as they are by default in pyarrow.
    are_dictionaries: bool = True
    # The column of each level, if the folders are bare values such as `2012/10`, and not `year=2012`.
    level_names: list[str] | None = None
    # A schema with the columns' types, if they are not to be inferred.
    types: Any = None


HIVE = Folders()
IGNORED = Folders(are_columns=False)


def folders(partitioning: Partitioning, relative_paths: Callable[[], list[str]]) -> Folders:
    if partitioning is None:
        return IGNORED
    if isinstance(partitioning, Folders):
        return partitioning
    if isinstance(partitioning, str):
        if partitioning != "hive":
            raise ArgumentError(f'partitioning is "hive", None, a list of names or pyarrow\'s, not {partitioning!r}')
        return HIVE
    if isinstance(partitioning, list | tuple):
        return Folders(are_dictionaries=False, level_names=list(partitioning))
    kind = type(partitioning).__name__
    if kind == "Schema":
        return declared(partitioning, has_keys=False)
    if kind in ("HivePartitioning", "DirectoryPartitioning"):
        return declared(partitioning.schema, has_keys=kind == "HivePartitioning")
    if kind == "PartitioningFactory" and partitioning.type_name in ("hive", "directory"):
        return declared(discovered(partitioning, relative_paths()), has_keys=partitioning.type_name == "hive")
    raise UnsupportedError(f"partitions come from the names of folders, which a {kind} does not describe")


def declared(schema: Any, has_keys: bool) -> Folders:
    return Folders(are_dictionaries=False, level_names=None if has_keys else schema.names, types=schema)


def discovered(factory: Any, paths: list[str]) -> Any:
    """The partition columns that pyarrow's factory finds in the paths. It tells its names in no other way."""
    from pyarrow import dataset, fs

    if not paths:
        return pyarrow().schema([])
    options = dataset.FileSystemFactoryOptions(partitioning=factory)
    # No fragment is inspected, so neither the filesystem nor the format is used.
    files = dataset.FileSystemDatasetFactory(fs.LocalFileSystem(), paths, dataset.IpcFileFormat(), options)
    return files.inspect(fragments=0)
