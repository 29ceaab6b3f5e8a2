"""Reads and writes Apache Parquet, with pyarrow's names for things."""

from lamella._file import ParquetFile
from lamella._lamella import VERSION
from lamella._metadata import ColumnChunkMetaData, FileMetaData, RowGroupMetaData, Statistics
from lamella._read import Scan, read_metadata, read_schema, read_table, scan
from lamella._write import write_table
from lamella.errors import (
    AccessError,
    ArgumentError,
    Error,
    FileChangedError,
    InvalidFileError,
    NotFoundError,
    StorageError,
    UnsupportedError,
)

__version__ = VERSION
__all__ = [
    "AccessError",
    "ArgumentError",
    "ColumnChunkMetaData",
    "Error",
    "FileChangedError",
    "FileMetaData",
    "InvalidFileError",
    "NotFoundError",
    "ParquetFile",
    "RowGroupMetaData",
    "Scan",
    "Statistics",
    "StorageError",
    "UnsupportedError",
    "read_metadata",
    "read_schema",
    "read_table",
    "scan",
    "write_table",
]
