"""Finding the files behind a source."""

from __future__ import annotations

import io
import os
from typing import Any, NamedTuple

from lamella import _lamella
from lamella._exceptions import build
from lamella._filesystems import Place, relative, resolve
from lamella._options import is_location, location, names, storage
from lamella._partitioning import HIVE, IGNORED, Folders, folders
from lamella._read_options import ReadOptions
from lamella.errors import ArgumentError


class Opening(NamedTuple):
    """How the native module finds and opens files."""

    folders: Folders
    ignore_prefixes: list[str] | None
    storage: dict[str, str]
    nesting_depth: int | None
    decryption: _lamella.FileDecryptionProperties | None


DEFAULT_OPENING = Opening(HIVE, None, {}, None, None)


def open_source(source: Any, options: ReadOptions) -> _lamella.Source:
    if is_location(source):
        path = location(source)
        # The commonest call skips the steps below, which would double the time of a small read.
        if not options and "://" not in path:
            return _lamella.Source.from_paths([path], DEFAULT_OPENING)
        return open_locations([source], options)
    if isinstance(source, list | tuple):
        return open_locations(source, options)
    if options.get("storage_options") or options.get("filesystem") is not None:
        raise ArgumentError("storage_options and filesystem are for paths and URLs")
    return open_contents(source, opening(options, HIVE))


def opening(options: ReadOptions, partitions: Folders, storage_options: Any = None) -> Opening:
    decryption = options.get("decryption_properties")
    if decryption is not None and not isinstance(decryption, _lamella.FileDecryptionProperties):
        raise TypeError("make decryption_properties with lamella.encryption; pyarrow's own do not give out their keys")
    # pyarrow counts the root of the schema as a level.
    levels = options.get("schema_depth_limit")
    depth = None if levels is None else max(levels - 1, 0)
    return Opening(partitions, names(options.get("ignore_prefixes")), storage(storage_options), depth, decryption)


def open_locations(locations: Any, options: ReadOptions) -> _lamella.Source:
    places = [resolve(each, options.get("filesystem"), options.get("storage_options")) for each in locations]

    def relative_paths() -> list[str]:
        found = open_places(places, options, IGNORED).names()
        if len(places) > 1:
            return found
        return [relative(name.replace(os.sep, "/"), places[0].path.replace(os.sep, "/")) for name in found]

    return open_places(places, options, folders(options.get("partitioning", "hive"), relative_paths))


def open_places(places: list[Place], options: ReadOptions, partitions: Folders) -> _lamella.Source:
    filesystems = [place.filesystem for place in places if place.filesystem is not None]
    if not filesystems:
        paths = [place.path for place in places]
        return _lamella.Source.from_paths(paths, opening(options, partitions, options.get("storage_options")))
    filesystem = filesystems[0]
    if len(filesystems) < len(places) or any(other.inner != filesystem.inner for other in filesystems):
        raise ArgumentError("the paths of one table must be in one filesystem")
    found = [filesystem.files(place.path) for place in places]
    if len(places) == 1 and found[0] != [places[0].path]:
        root = places[0].path
        paths = found[0]
    else:
        root = ""
        paths = [path for place, files in zip(places, found) for path in visible(files, place, options)]
    return _lamella.Source.from_listing(root, paths, filesystem.open, opening(options, partitions))


def visible(files: list[str], place: Place, options: ReadOptions) -> list[str]:
    """Those files of one among several places that belong to its table."""
    if files == [place.path] or place.filesystem is None:
        return files
    return _lamella.Source.from_listing(place.path, files, place.filesystem.open, opening(options, IGNORED)).names()


def open_contents(source: Any, how: Opening) -> _lamella.Source:
    if isinstance(source, io.TextIOBase):
        raise TypeError('the file is open as text; open it with "rb"')
    if type(source) is io.BytesIO:
        source = source.getvalue()
    elif hasattr(source, "read"):
        if hasattr(source, "seek") and getattr(source, "seekable", lambda: True)():
            return _lamella.Source.from_file(source, how)
        source = source.read()
    try:
        data = source if isinstance(source, bytes) else bytes(memoryview(source))
    except TypeError:
        kinds = "a path, a URL, a list of those, bytes or a binary file"
        raise TypeError(f"a source is {kinds}, not {type(source).__name__}") from None
    return _lamella.Source.from_bytes(data, how)


def check_footer_limits(source: _lamella.Source, options: ReadOptions) -> None:
    """Applies pyarrow's limits on the parts of a footer, if any are given. Lamella's own is on the whole."""
    limits = {
        "thrift_string_size_limit": options.get("thrift_string_size_limit"),
        "thrift_container_size_limit": options.get("thrift_container_size_limit"),
    }
    if all(limit is None for limit in limits.values()):
        return
    for file, sizes in zip(source.names(), source.footer_sizes()):
        for (name, limit), size in zip(limits.items(), sizes):
            if limit is not None and size > limit:
                cause = f"Exceeded size limit {name}={limit} with a part of {size}"
                raise build("InvalidFileError", f"{file}: Couldn't deserialize thrift: {cause}", True, {"file": file})
