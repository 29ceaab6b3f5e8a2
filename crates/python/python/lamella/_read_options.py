"""The keyword arguments that every reading function takes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypedDict

from lamella._options import Partitioning, StorageOptions, Strings, Unit

if TYPE_CHECKING:
    from lamella.encryption import FileDecryptionProperties


class FileOptions(TypedDict, total=False):
    """How each file is opened and decoded. The names and meanings are pyarrow's, but for the last two."""

    filesystem: Any
    decryption_properties: FileDecryptionProperties | None
    read_dictionary: Iterable[str] | None
    binary_type: Any
    list_type: Any
    arrow_extensions_enabled: bool
    coerce_int96_timestamp_unit: Unit | None
    page_checksum_verification: bool
    schema_depth_limit: int | None
    thrift_string_size_limit: int | None
    thrift_container_size_limit: int | None
    memory_pool: Any
    # These three tune pyarrow's own I/O, and cannot change a result.
    memory_map: bool
    buffer_size: int | None
    pre_buffer: bool
    strings: Strings
    storage_options: StorageOptions


class ReadOptions(FileOptions, total=False):
    """The same, and how files make one table."""

    schema: Any
    partitioning: Partitioning
    ignore_prefixes: Iterable[str] | None


FILE_OPTIONS = FileOptions.__optional_keys__
READ_OPTIONS = ReadOptions.__optional_keys__
