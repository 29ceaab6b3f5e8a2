"""What Lamella raises. Each class is also the built-in exception that code would expect."""


class Error(Exception):
    """A cause and, as far as it is known, its place."""

    file: str | None = None
    row_group: int | None = None
    column: str | None = None
    page: int | None = None
    offset: int | None = None


class InvalidFileError(Error, ValueError):
    """A file is damaged or not Parquet, or files do not make one table."""


class ArgumentError(Error, ValueError):
    """A column, filter, option or value does not fit."""


class UnsupportedError(Error, NotImplementedError):
    """The input may be sound, but needs something that Lamella lacks."""


class StorageError(Error, OSError):
    """A disk or a server failed."""


class NotFoundError(StorageError, FileNotFoundError):
    """There is no such file, or no Parquet file in a folder."""


class AccessError(StorageError, PermissionError):
    """A disk or a server refused."""


class FileChangedError(StorageError):
    """A file was replaced while it was being read."""


class OutOfMemoryError(Error, MemoryError):
    """The values do not fit in memory. That says nothing against the file."""


class SchemaMismatchError(ArgumentError, RuntimeError):
    """The row groups of files with different schemas cannot go into one footer."""
