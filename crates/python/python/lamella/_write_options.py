"""pyarrow's arguments for writing, as the options of the native writer."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict

from lamella import _lamella
from lamella._options import StorageOptions, names, positive, refuse_unknown, threads
from lamella.errors import ArgumentError, UnsupportedError

if TYPE_CHECKING:
    from lamella._sorting import SortingColumn
    from lamella.encryption import FileEncryptionProperties


class WriteOptions(TypedDict, total=False):
    """The keyword arguments of every writing function. The names and meanings are pyarrow's, but for the last three."""

    version: Literal["1.0", "2.4", "2.6"]
    flavor: str | None
    compression: str | Mapping[str, str] | None
    compression_level: int | Mapping[str, int] | None
    min_compression_savings: float | None
    use_dictionary: bool | Iterable[str] | None
    column_encoding: str | Mapping[str, str] | None
    use_byte_stream_split: bool | Iterable[str]
    write_statistics: bool | Iterable[str]
    write_page_index: bool
    write_page_checksum: bool
    bloom_filter_options: Mapping[str, bool | Mapping[str, float]] | None
    sorting_columns: Sequence[SortingColumn] | None
    data_page_size: int | None
    max_rows_per_page: int | None
    dictionary_pagesize_limit: int | None
    data_page_version: Literal["1.0", "2.0"] | None
    coerce_timestamps: Literal["ms", "us"] | None
    allow_truncated_timestamps: bool
    use_deprecated_int96_timestamps: bool | None
    write_time_adjusted_to_utc: bool
    store_decimal_as_integer: bool
    use_compliant_nested_type: bool
    store_schema: bool
    encryption_properties: FileEncryptionProperties | None
    use_content_defined_chunking: bool | Mapping[str, int]
    filesystem: Any
    metadata_collector: Any
    # These two tune pyarrow's own writer, and cannot change a value.
    write_batch_size: int | None
    writer_engine_version: str | None
    compatible: bool
    use_threads: bool | None
    storage_options: StorageOptions


class Settings(NamedTuple):
    """What the native writer is given. `json` is a `Layout` of `write_options.rs`."""

    json: str
    encryption: _lamella.FileEncryptionProperties | None


# pyarrow allows this much with version 1 pages, since it is its default.
DEFAULT_SAVINGS = 0.01
DEFAULT_FALSE_POSITIVE_RATE = 0.05
# pyarrow's "lz4" is the format's LZ4_RAW, not its deprecated LZ4.
CODEC_NAMES = {"none": "uncompressed", "lz4": "lz4_raw"}


def is_for_spark(options: WriteOptions) -> bool:
    return "spark" in (options.get("flavor") or "")


def translate(options: WriteOptions, row_group_rows: int | None) -> Settings:
    refuse_unknown(options, WriteOptions.__optional_keys__)
    if options.get("use_content_defined_chunking"):
        raise UnsupportedError("Lamella ends pages by their size, so use_content_defined_chunking must be False")
    version = options.get("version") or "2.6"
    if version not in ("1.0", "2.4", "2.6"):
        raise ArgumentError(f"Unsupported Parquet format version {version!r}; use '1.0', '2.4' or '2.6'")
    unit = options.get("coerce_timestamps")
    if unit not in (None, "ms", "us"):
        raise ArgumentError(f'coerce_timestamps is "ms", "us" or None, not {unit!r}')
    int96 = options.get("use_deprecated_int96_timestamps")
    order = options.get("sorting_columns") or ()

    columns = ColumnChoices(page_choices(options))
    choose_encodings(columns, options)
    choose_codecs(columns, options.get("compression", "snappy"), options.get("compression_level"))
    choose_bloom_filters(columns, options.get("bloom_filter_options"))
    layout = {
        "row_group_rows": row_group_rows,
        "threads": threads(options.get("use_threads")),
        "version": version,
        "timestamp_unit": unit,
        "truncate_timestamps": bool(options.get("allow_truncated_timestamps")),
        "int96_timestamps": is_for_spark(options) if int96 is None else bool(int96),
        "times_in_utc": bool(options.get("write_time_adjusted_to_utc")),
        "decimals_as_integers": bool(options.get("store_decimal_as_integer", True)),
        "standard_list_names": bool(options.get("use_compliant_nested_type", True)),
        "store_arrow_schema": bool(options.get("store_schema", True)),
        "sorting_columns": [(int(key.column_index), bool(key.descending), bool(key.nulls_first)) for key in order],
        "file": columns.file,
        "columns": list(columns.by_name.items()),
    }
    return Settings(json.dumps(layout), encryption(options.get("encryption_properties")))


def encryption(properties: Any) -> _lamella.FileEncryptionProperties | None:
    if properties is None or isinstance(properties, _lamella.FileEncryptionProperties):
        return properties
    raise TypeError("make encryption_properties with lamella.encryption; pyarrow's own do not give out their keys")


class ColumnChoices:
    """What is set for all columns, and where single ones differ."""

    def __init__(self, file: dict[str, Any]) -> None:
        self.file = file
        self.by_name: defaultdict[str, dict[str, Any]] = defaultdict(dict)

    def choose(self, option: str, value: Any, on: Any = True, off: Any = None) -> None:
        """Sets `option` everywhere, by a mapping of columns, or `on` for a list of them and `off` elsewhere."""
        if isinstance(value, bool):
            self.file[option] = on if value else off
        elif value is None or isinstance(value, str):
            self.file[option] = value
        else:
            self.file[option] = off
            for name in names(value) or ():
                self.by_name[name][option] = value[name] if isinstance(value, Mapping) else on


def page_choices(options: WriteOptions) -> dict[str, Any]:
    version = options.get("data_page_version")
    if version not in (None, "1.0", "2.0"):
        raise ArgumentError(f"Unsupported Parquet data page version {version!r}; use '1.0' or '2.0'")
    savings = options.get("min_compression_savings")
    if savings is not None and not 0 <= savings <= 1:
        raise ArgumentError(f"min_compression_savings is from 0 to 1, not {savings}")
    if savings is not None and savings > DEFAULT_SAVINGS:
        if version == "1.0":
            raise ArgumentError("min_compression_savings requires V2 pages, since only they can stay uncompressed")
        version = "2.0"
    return {
        "dictionary_bytes": positive("dictionary_pagesize_limit", options.get("dictionary_pagesize_limit")),
        "page_bytes": positive("data_page_size", options.get("data_page_size")),
        "page_rows": positive("max_rows_per_page", options.get("max_rows_per_page")),
        "version_2_pages": version == "2.0",
        "min_compression_savings": savings if version == "2.0" else None,
        "checksums": bool(options.get("write_page_checksum", True)),
        "compatible": bool(options.get("compatible", True)),
    }


def choose_encodings(columns: ColumnChoices, options: WriteOptions) -> None:
    encoding = options.get("column_encoding")
    if not isinstance(encoding, str | Mapping | None):
        raise TypeError(f"column_encoding is a name, or a dict of columns and names, not {type(encoding).__name__}")
    split = options.get("use_byte_stream_split", False)
    if split and encoding:
        raise ArgumentError("give column_encoding or use_byte_stream_split, not both")
    columns.choose("encoding", encoding or split, on="byte_stream_split")
    columns.choose("dictionary", options.get("use_dictionary"), off=False)
    level = "pages" if options.get("write_page_index", True) else "chunks"
    columns.choose("statistics", options.get("write_statistics", True), on=level, off="none")


def choose_codecs(columns: ColumnChoices, compression: Any, levels: Any) -> None:
    def codec(column: str | None) -> str:
        given = compression.get(column) if isinstance(compression, Mapping) else compression
        level = levels.get(column) if isinstance(levels, Mapping) else levels
        name = CODEC_NAMES.get(str(given).lower(), str(given).lower())
        # One level may go with codecs that are chosen column by column, and some of those take none.
        is_exempt = name == "uncompressed" and isinstance(compression, Mapping)
        return name if level is None or is_exempt else f"{name}:{level}"

    columns.file["compression"] = codec(None)
    for by_column in (compression, levels):
        if isinstance(by_column, Mapping):
            for column in by_column:
                columns.by_name[column]["compression"] = codec(column)


def choose_bloom_filters(columns: ColumnChoices, filters: Any) -> None:
    if filters is None:
        return
    if not isinstance(filters, Mapping):
        raise TypeError("'bloom_filter_options' must be a dictionary with a key for each column")
    for column, given in filters.items():
        if given is not False:
            columns.by_name[column].update(bloom_filter(column, {} if given is True else dict(given)))


def bloom_filter(column: str, given: dict[str, Any]) -> dict[str, Any]:
    if unknown := given.keys() - {"fpp", "ndv"}:
        raise ArgumentError(f"a Bloom filter takes fpp and ndv, not {', '.join(unknown)}")
    rate = given.get("fpp", DEFAULT_FALSE_POSITIVE_RATE)
    subject = f"'bloom_filter_options:fpp' for column {column!r}"
    if not isinstance(rate, float | int):
        raise TypeError(f"{subject} must be a float")
    if not 0 < rate < 1:
        raise ArgumentError(f"{subject} must be in (0.0, 1.0), got {rate}")
    values = given.get("ndv")
    subject = f"'bloom_filter_options:ndv' for column {column!r}"
    if not isinstance(values, int | None):
        raise TypeError(f"{subject} must be an int")
    if values is not None and values <= 0:
        raise ArgumentError(f"{subject} must be greater than zero, got {values}")
    return {"bloom_filter": rate, "bloom_filter_values": values}
