"""Reads and writes Apache Parquet, with pyarrow's names for things.

Each name is loaded when it is first used, so that importing the package costs next to nothing.
"""

# Importing `typing` for this constant would take longer than all the rest.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from lamella import encryption, errors
    from lamella._chunk_metadata import ColumnChunkMetaData, GeoStatistics, Statistics
    from lamella._dataset_opening import dataset
    from lamella._file import ParquetFile, read_metadata
    from lamella._filters import filters_to_expression
    from lamella._metadata import FileMetaData, RowGroupMetaData
    from lamella._parquet_dataset import ParquetDataset
    from lamella._read import Scan, read_pandas, read_schema, read_table, scan
    from lamella._schema import ColumnSchema, ParquetLogicalType, ParquetSchema
    from lamella._sorting import SortingColumn
    from lamella._write import ParquetWriter, write_metadata, write_table
    from lamella._write_dataset import write_to_dataset
    from lamella.encryption import FileDecryptionProperties, FileEncryptionProperties
    from lamella.errors import (
        AccessError,
        ArgumentError,
        Error,
        FileChangedError,
        InvalidFileError,
        NotFoundError,
        OutOfMemoryError,
        SchemaMismatchError,
        StorageError,
        UnsupportedError,
    )

    __version__: str

__all__ = [
    "AccessError",
    "ArgumentError",
    "ColumnChunkMetaData",
    "ColumnSchema",
    "Error",
    "FileChangedError",
    "FileDecryptionProperties",
    "FileEncryptionProperties",
    "FileMetaData",
    "GeoStatistics",
    "InvalidFileError",
    "NotFoundError",
    "OutOfMemoryError",
    "ParquetDataset",
    "ParquetFile",
    "ParquetLogicalType",
    "ParquetSchema",
    "ParquetWriter",
    "RowGroupMetaData",
    "Scan",
    "SchemaMismatchError",
    "SortingColumn",
    "Statistics",
    "StorageError",
    "UnsupportedError",
    "dataset",
    "encryption",
    "errors",
    "filters_to_expression",
    "read_metadata",
    "read_pandas",
    "read_schema",
    "read_table",
    "scan",
    "write_metadata",
    "write_table",
    "write_to_dataset",
]

_SUBMODULES = ("encryption", "errors")
_NAMES_BY_MODULE = {
    "_chunk_metadata": ("ColumnChunkMetaData", "GeoStatistics", "Statistics"),
    "_dataset_opening": ("dataset",),
    "_file": ("ParquetFile", "read_metadata"),
    "_filters": ("filters_to_expression", "_filters_to_expression"),
    "_metadata": ("FileMetaData", "RowGroupMetaData"),
    "_parquet_dataset": ("ParquetDataset",),
    "_read": ("Scan", "read_pandas", "read_schema", "read_table", "scan"),
    "_schema": ("ColumnSchema", "ParquetLogicalType", "ParquetSchema"),
    "_sorting": ("SortingColumn",),
    "_write": ("ParquetWriter", "write_metadata", "write_table"),
    "_write_dataset": ("write_to_dataset",),
    "encryption": ("FileDecryptionProperties", "FileEncryptionProperties"),
    "errors": tuple(name for name in __all__ if name.endswith("Error")),
}


def _load(name: str) -> object:
    from importlib import import_module

    if name in _SUBMODULES:
        return import_module(f"lamella.{name}")
    if name == "__version__":
        return import_module("lamella._lamella").VERSION
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            globals()[name] = getattr(import_module(f"lamella.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'lamella' has no attribute {name!r}")


# Hidden from type checkers, which would otherwise accept any misspelled name.
if not TYPE_CHECKING:
    __getattr__ = _load


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
