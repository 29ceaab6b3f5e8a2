"""Where a file is written."""

from __future__ import annotations

import io
from typing import IO, Any

from lamella import _lamella
from lamella._filesystems import resolve
from lamella._options import StorageOptions, is_location, storage
from lamella.errors import ArgumentError


class Destination:
    """A path, a URL or a file object. A file for another filesystem is sent there only once it is whole."""

    def __init__(self, where: Any, filesystem: Any = None, storage_options: StorageOptions = None) -> None:
        self.storage: dict[str, str] = {}
        self.is_file_object = not is_location(where)
        self._spool: IO[bytes] | None = None
        if self.is_file_object:
            self.target = checked_file(where, filesystem)
            return
        self._place = resolve(where, filesystem, storage_options)
        if self._place.filesystem is None:
            self.target = self._place.path
            self.storage = storage(storage_options)
        else:
            from tempfile import TemporaryFile

            self._spool = TemporaryFile()  # noqa: SIM115 (it lives until `commit` or `discard`)
            self.target = self._spool

    def commit(self) -> None:
        if self._spool is not None and self._place.filesystem is not None:
            with self._spool:
                self._place.filesystem.upload(self._spool, self._place.path)

    def discard(self) -> None:
        if self._spool is not None:
            self._spool.close()


def checked_file(file: Any, filesystem: Any) -> Any:
    if isinstance(file, io.TextIOBase):
        raise TypeError('the file is open as text; open it with "wb"')
    if not hasattr(file, "write"):
        raise TypeError(f"a table is written to a path, a URL or a binary file, not {type(file).__name__}")
    if filesystem is not None:
        raise ArgumentError("the specified path is file-like, so there is nothing for a filesystem to open")
    return file


def write_bytes(data: bytes, where: Any, filesystem: Any = None, storage_options: StorageOptions = None) -> None:
    destination = Destination(where, filesystem, storage_options)
    _lamella.write_bytes(data, destination.target, destination.storage)
    destination.commit()
