"""The filesystems of pyarrow and fsspec. Their local paths go straight to the native module."""

from __future__ import annotations

import os
import posixpath
import sys
from typing import IO, Any, NamedTuple

from lamella._exceptions import build
from lamella._options import Location, StorageOptions, location
from lamella.errors import ArgumentError, NotFoundError

# Any other URL goes to fsspec, and so does one of these with the prefix below.
NATIVE_SCHEMES = ("file", "http", "https", "s3", "s3a", "gs", "gcs", "az", "azure", "abfs", "abfss", "hf")
FSSPEC_PREFIX = "fsspec+"
COPY_BYTES = 8 << 20


class Place(NamedTuple):
    """A path in a filesystem. Without one, it is a path or URL that the native module opens."""

    filesystem: FileSystem | None
    path: str


def resolve(where: Location, filesystem: Any, storage_options: StorageOptions = None) -> Place:
    if filesystem is None:
        return resolve_url(location(where), storage_options)
    if isinstance(filesystem, str):
        return resolve_url(filesystem.rstrip("/") + "/" + os.fsdecode(where).lstrip("/"), storage_options)
    if is_local(filesystem):
        return Place(None, location(where))
    if not isinstance(where, str):
        raise TypeError(f"path-like objects are only allowed with local files; pass a str for {type(filesystem)}")
    if storage_options:
        raise ArgumentError("give storage_options or a filesystem, not both")
    if hasattr(filesystem, "get_file_info"):
        return Place(ArrowFileSystem(filesystem), where)
    if hasattr(filesystem, "_strip_protocol"):
        return Place(FsspecFileSystem(filesystem), filesystem._strip_protocol(where))
    raise TypeError(f"a filesystem is pyarrow's, fsspec's or a URL, not {type(filesystem).__name__}")


def resolve_url(path: str, storage_options: StorageOptions) -> Place:
    scheme, separator, _ = path.partition("://")
    if not separator or scheme.lower() in NATIVE_SCHEMES:
        return Place(None, path)
    try:
        import fsspec  # type: ignore[import-untyped]
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"{scheme}:// URLs need fsspec", name="fsspec") from error
    url = path.removeprefix(FSSPEC_PREFIX)
    protocol = url.partition("://")[0].split("::")[0]
    if protocol not in fsspec.available_protocols() and protocol not in fsspec.registry:
        raise build("ArgumentError", f"Unrecognized filesystem type in URI: {scheme}://", False, {})
    filesystem, inner = fsspec.core.url_to_fs(url, **(storage_options or {}))
    return Place(None, inner) if is_local(filesystem) else Place(FsspecFileSystem(filesystem), inner)


def is_local(filesystem: Any) -> bool:
    # A subclass may do anything, so only the classes themselves count.
    modules = (sys.modules.get(name) for name in ("pyarrow.fs", "fsspec.implementations.local"))
    return any(module is not None and type(filesystem) is module.LocalFileSystem for module in modules)


class FileSystem:
    """What Lamella needs of a filesystem."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner

    def is_folder(self, path: str) -> bool:
        """It is an error if there is nothing at the path."""
        raise NotImplementedError

    def walk(self, folder: str) -> list[str]:
        """The files at any depth, by paths that start from the folder."""
        raise NotImplementedError

    def open(self, path: str) -> IO[bytes]:
        raise NotImplementedError

    def create(self, path: str) -> IO[bytes]:
        raise NotImplementedError

    def make_folder(self, path: str) -> None:
        raise NotImplementedError

    def remove(self, path: str) -> None:
        raise NotImplementedError

    def files(self, path: str) -> list[str]:
        """The full paths of the files in a folder, or the path itself if it is a file's."""
        if not self.is_folder(path):
            return [path]
        return [posixpath.join(path, name) for name in sorted(self.walk(path))]

    def upload(self, file: IO[bytes], path: str) -> None:
        file.seek(0)
        with self.create(path) as output:
            while piece := file.read(COPY_BYTES):
                output.write(piece)


class ArrowFileSystem(FileSystem):
    def is_folder(self, path: str) -> bool:
        info = self.inner.get_file_info(path)
        if info.type.name == "NotFound":
            raise NotFoundError(f"{path}: there is no such file or folder")
        return not info.is_file

    def walk(self, folder: str) -> list[str]:
        from pyarrow.fs import FileSelector

        entries = self.inner.get_file_info(FileSelector(folder, recursive=True))
        return [relative(entry.path, folder) for entry in entries if entry.is_file]

    def open(self, path: str) -> Any:
        return self.inner.open_input_file(path)

    def create(self, path: str) -> Any:
        # By default pyarrow compresses a stream whose name ends in `.gz`.
        return self.inner.open_output_stream(path, compression=None)

    def make_folder(self, path: str) -> None:
        self.inner.create_dir(path)

    def remove(self, path: str) -> None:
        self.inner.delete_file(path)


class FsspecFileSystem(FileSystem):
    def is_folder(self, path: str) -> bool:
        try:
            info = self.inner.info(path)
        except FileNotFoundError as error:
            raise NotFoundError(f"{path}: there is no such file or folder") from error
        return bool(info["type"] == "directory")

    def walk(self, folder: str) -> list[str]:
        return [relative(path, folder) for path in self.inner.find(folder)]

    def open(self, path: str) -> Any:
        return self.inner.open(path, "rb")

    def create(self, path: str) -> Any:
        return self.inner.open(path, "wb")

    def make_folder(self, path: str) -> None:
        self.inner.makedirs(path, exist_ok=True)

    def remove(self, path: str) -> None:
        # Unlike `rm`, this never reads the path as a glob.
        self.inner.rm_file(path)


def relative(path: str, folder: str) -> str:
    return posixpath.relpath(posixpath.join("/", path), posixpath.join("/", folder))
