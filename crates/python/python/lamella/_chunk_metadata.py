"""What a footer says of one column chunk, under pyarrow's names."""

from __future__ import annotations

import struct
from functools import cached_property
from typing import Any

from lamella import _lamella
from lamella._options import to_table
from lamella._schema import ColumnSchema, Description, ParquetLogicalType
from lamella.errors import UnsupportedError

STRUCT_FORMATS = {"BOOLEAN": "<?", "INT32": "<i", "INT64": "<q", "FLOAT": "<f", "DOUBLE": "<d"}


def plain_value(scalar: Any) -> Any:
    """Python's own value, or else pyarrow's scalar: Python has no date past the year 9999."""
    try:
        return scalar.as_py()
    except OverflowError:
        return scalar


class Statistics(Description):
    """Bounds that the file's writer is known to get wrong are left out."""

    null_count: int | None
    distinct_count: int | None
    num_values: int
    _stored_bounds: tuple[bytes, bytes] | None
    _column: ColumnSchema
    _footer: _lamella.Footer
    _position: tuple[int, int]

    FIELDS = ("has_min_max", "min", "max", "null_count", "distinct_count", "num_values", "physical_type")

    @property
    def has_min_max(self) -> bool:
        return self._stored_bounds is not None

    @property
    def has_null_count(self) -> bool:
        return self.null_count is not None

    @property
    def has_distinct_count(self) -> bool:
        return self.distinct_count is not None

    @property
    def physical_type(self) -> str:
        return self._column.physical_type

    @property
    def logical_type(self) -> ParquetLogicalType:
        return self._column.logical_type

    @property
    def converted_type(self) -> str:
        return self._column.converted_type

    @property
    def min_raw(self) -> Any:
        return self._raw_bounds[0]

    @property
    def max_raw(self) -> Any:
        return self._raw_bounds[1]

    @property
    def min(self) -> Any:
        return self._bounds[0]

    @property
    def max(self) -> Any:
        return self._bounds[1]

    @cached_property
    def _raw_bounds(self) -> list[Any]:
        if self._stored_bounds is None:
            return [None, None]
        layout = STRUCT_FORMATS.get(self.physical_type)
        return [struct.unpack_from(layout, bound)[0] if layout else bound for bound in self._stored_bounds]

    @cached_property
    def _bounds(self) -> list[Any]:
        meaning = self.logical_type.type
        if self._stored_bounds is None or meaning in ("NONE", "UUID", "BSON", "ENUM", "JSON"):
            return self._raw_bounds
        if meaning == "STRING":
            # A bound may have been cut in the middle of a character.
            return [bound.decode(errors="replace") for bound in self._stored_bounds]
        if meaning == "INT":
            is_signed = bool(dict(self.logical_type._parameters)["isSigned"])
            return [int.from_bytes(bound, "little", signed=is_signed) for bound in self._stored_bounds]
        return [plain_value(column[0]) for column in to_table(self._footer.bounds(*self._position)).columns]

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.FIELDS}

    def _identity(self) -> Any:
        return self._stored_bounds, self.null_count, self.distinct_count, self.num_values, self.physical_type

    def __repr__(self) -> str:
        return self._listing(*self.FIELDS, "logical_type")


class GeoStatistics(Description):
    """The box around a chunk's geometries, and their well-known-binary type codes."""

    geospatial_types: list[int] | None
    xmin: float | None
    xmax: float | None
    ymin: float | None
    ymax: float | None
    zmin: float | None
    zmax: float | None
    mmin: float | None
    mmax: float | None

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def _identity(self) -> Any:
        return repr(self)

    def __repr__(self) -> str:
        return self._listing(*vars(self))


class ColumnChunkMetaData(Description):
    """One column of one row group."""

    file_offset: int
    file_path: str
    physical_type: str
    num_values: int
    path_in_schema: str
    statistics: Statistics | None
    geo_statistics: GeoStatistics | None
    compression: str
    encodings: tuple[str, ...]
    dictionary_page_offset: int | None
    data_page_offset: int
    total_compressed_size: int
    total_uncompressed_size: int
    bloom_filter_offset: int | None
    bloom_filter_length: int | None
    has_offset_index: bool
    has_column_index: bool
    metadata: dict[bytes, bytes] | None

    FIELDS = (
        "file_offset",
        "file_path",
        "physical_type",
        "num_values",
        "path_in_schema",
        "is_stats_set",
        "statistics",
        "geo_statistics",
        "compression",
        "encodings",
        "has_dictionary_page",
        "dictionary_page_offset",
        "data_page_offset",
        "total_compressed_size",
        "total_uncompressed_size",
        "bloom_filter_offset",
        "bloom_filter_length",
    )

    @classmethod
    def _read(cls, footer: _lamella.Footer, row_group: int, number: int, column: ColumnSchema) -> ColumnChunkMetaData:
        chunk = footer.chunk(row_group, number)
        if chunk["statistics"] is not None:
            context = {"_column": column, "_footer": footer, "_position": (row_group, number)}
            chunk["statistics"] = Statistics._of(**chunk["statistics"], **context)
        if chunk["geo_statistics"] is not None:
            chunk["geo_statistics"] = GeoStatistics._of(**chunk["geo_statistics"])
        chunk["encodings"] = tuple(chunk["encodings"])
        chunk["metadata"] = dict(chunk["metadata"]) or None
        return cls._of(**chunk, path_in_schema=column.path, physical_type=column.physical_type)

    @property
    def is_stats_set(self) -> bool:
        return self.statistics is not None

    @property
    def is_geo_stats_set(self) -> bool:
        return self.geo_statistics is not None

    @property
    def has_dictionary_page(self) -> bool:
        return self.dictionary_page_offset is not None

    @property
    def has_index_page(self) -> bool:
        raise UnsupportedError("the format never defined index pages; see has_column_index")

    @property
    def index_page_offset(self) -> int:
        raise UnsupportedError("the format never defined index pages; see has_column_index")

    def to_dict(self) -> dict[str, Any]:
        result = {name: getattr(self, name) for name in self.FIELDS}
        for name in ("statistics", "geo_statistics"):
            if result[name] is not None:
                result[name] = result[name].to_dict()
        return result

    def _identity(self) -> Any:
        return tuple(getattr(self, name) for name in self.FIELDS)

    def __repr__(self) -> str:
        return self._listing(*self.FIELDS)
