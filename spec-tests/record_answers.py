"""record_answers.py CORPUS: renew each digest in answers.toml from the function that its entry names.

It needs liblzo2, Java, and the checker that `cargo xtask conformance` builds. No value comes from Lamella.
"""

import ctypes
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import pyarrow.parquet.encryption as pe
from pyspark.sql import SparkSession

HERE = Path(__file__).parent
INT96_UNITS = {"parquet_logical_types_simple.parquet": "ms"}
# Thrift fields as stated and as mended.
MENDS = {
    "bigdecimal": [("159a01", "159801")],  # Precision 77 to 76.
    "parquet_logical_types_simple": [("15041528", "1504155e"), ("1504153c", "1504159801")],  # 20 to 47, 30 to 76.
    "all_nulls_no_booleans": [("150e250218", "150e1520150218")],  # A missing type_length to 16.
    "nullable_interval_dictionary": [("252a4cbc0000", "252a")],  # The logical type UNKNOWN beside INTERVAL to none.
}


def pyarrow(path: Path, names: list[str] | None = None) -> pa.Table:
    """pyarrow's values, with ENUM as text and INTERVAL as its three numbers, as LogicalTypes.md has them."""
    file = pq.ParquetFile(path, coerce_int96_timestamp_unit=INT96_UNITS.get(path.name))
    table = file.read(names)
    leaves = (leaf for leaf in file.schema if names is None or leaf.name in names)
    columns = []
    for column in table.columns:
        kind = annotated(column.type, leaves)
        if kind == pa.month_day_nano_interval():
            parts = (stored and struct.unpack("<3I", stored) for stored in column.to_pylist())
            column = pa.array([part and (part[0], part[1], part[2] * 10**6) for part in parts], kind)
        columns.append(column if column.type == kind else column.cast(kind))
    return pa.table(columns, names=table.column_names)


def annotated(kind: pa.DataType, leaves: Iterator[Any]) -> pa.DataType:
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(annotated(field.type, leaves)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(annotated(kind.key_type, leaves), annotated(kind.item_type, leaves))
    if pa.types.is_list(kind):
        return pa.list_(annotated(kind.value_type, leaves))
    return {"ENUM": pa.string(), "INTERVAL": pa.month_day_nano_interval()}.get(next(leaves).converted_type, kind)


def version_1_twin(path: Path) -> pa.Table:
    return pyarrow(path.with_name(path.name.replace(".v2.", ".v1.")))


def lz4_twin(path: Path) -> pa.Table:
    return pyarrow(path.with_name(path.name.replace("lzo", "lz4")))


def spark_int96_note(path: Path) -> pa.Table:
    """The instants that int96_from_spark.md in apache/parquet-testing says Spark was given."""
    first = pq.ParquetFile(path, coerce_int96_timestamp_unit="us").read()["a"].cast(pa.int64()).to_pylist()[:-1]
    # 290000-12-30T23:00Z is 720 cycles of 400 years, each of 146,097 days, after 2000-12-30T23:00Z.
    last = (978_217_200 + 720 * 146_097 * 86_400) * 10**6
    return pa.table({"a": pa.array([*first, last], pa.timestamp("us"))})


def spark(path: Path) -> pa.Table:
    """Spark's values for one column of timestamps, which it moves from the old calendar to today's."""
    builder = SparkSession.builder.master("local[1]").config("spark.sql.session.timeZone", "UTC")
    session = builder.config("spark.driver.extraJavaOptions", "-Duser.timezone=UTC").getOrCreate()
    table = session.read.parquet(str(path))
    (name,) = table.columns
    microseconds = [row[0] for row in table.selectExpr(f"unix_micros({name})").collect()]
    return pa.table({name: pa.array(microseconds, pa.timestamp("us"))})


def liblzo2(path: Path) -> pa.Table:
    """pyarrow's values, once the one page of each chunk is turned into Zstandard of the same length."""
    library, data = ctypes.CDLL("liblzo2.so.2"), bytearray(path.read_bytes())
    group = pq.read_metadata(path).row_group(0)
    for chunk in map(group.column, range(group.num_columns)):
        end = chunk.data_page_offset + chunk.total_compressed_size
        header = chunk.total_compressed_size - stored_size(data, chunk.data_page_offset)
        at, page = chunk.data_page_offset + header, b""
        while at < end:
            size, stored = struct.unpack_from(">II", data, at)
            block, written = ctypes.create_string_buffer(size), ctypes.c_size_t(size)
            piece = bytes(data[at + 8 : at + 8 + stored])
            assert library.lzo1x_decompress_safe(piece, stored, block, ctypes.byref(written), None) == 0
            at, page = at + 8 + stored, page + block.raw
        frame = pa.Codec("zstd", 19).compress(page, asbytes=True)
        spare = chunk.total_compressed_size - header - len(frame) - 8
        data[chunk.data_page_offset + header : end] = frame + struct.pack(f"<II{spare}x", 0x184D2A50, spare)
        last_name = chunk.path_in_schema.split(".")[-1].encode()
        data = data.replace(last_name + b"\x15\x06", last_name + b"\x15\x0c")
    return pq.read_table(pa.BufferReader(bytes(data)))


def stored_size(data: bytearray, header: int) -> int:
    """The third field of a page header: a tag byte and a zigzag varint, like the two before it."""
    field = re.findall(rb"\x15([\x80-\xff]*[\x00-\x7f])", data[header : header + 18])[2]
    return int(sum((byte & 127) << 7 * place for place, byte in enumerate(field))) >> 1


def row_by_row(path: Path) -> pa.Table:
    return pa.Table.from_batches(pq.ParquetFile(path).iter_batches(batch_size=1))


def mended_footer(path: Path, read: Callable[[Path], pa.Table] = pyarrow) -> pa.Table:
    """pyarrow's values, once the columns' declarations are ones that it understands. No page changes."""
    data = path.read_bytes()
    start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    footer = data[start:-8]
    for stated, mended in MENDS[path.stem]:
        footer = footer.replace(bytes.fromhex(stated), bytes.fromhex(mended))
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        copy.write_bytes(data[:start] + footer + struct.pack("<I", len(footer)) + b"PAR1")
        return read(copy)


def decimals_as_stored(path: Path) -> pa.Table:
    (column,) = mended_footer(path).combine_chunks().columns
    stored = column.chunk(0).view(pa.binary(32)).to_pylist()
    return pa.table({"bigdec": [little_endian[::-1] for little_endian in stored]})


def julian_day_zero(path: Path) -> pa.Table:
    """pyarrow turns an INT96 of all zeros, the last value here, into 1970. It is 2,440,588 days earlier."""
    table = mended_footer(path)
    millis = [value or -2_440_588 * 86_400_000 for value in table["_INT96_RAW"].cast(pa.int64()).to_pylist()]
    return table.set_column(table.num_columns - 1, "_INT96_RAW", pa.array(millis, pa.timestamp("ms")))


def bare_bytes(path: Path) -> pa.Table:
    """One column's only page has a byte for each UINT_8; pyarrow reads the other columns."""

    def read(copy: Path) -> pa.Table:
        metadata, name = pq.read_metadata(copy), "Asset704cMethodId"
        names, data = metadata.schema.names, bytearray(copy.read_bytes())
        chunk = metadata.row_group(0).column(names.index(name))
        end = chunk.data_page_offset + chunk.total_compressed_size
        page = pa.decompress(data[end - stored_size(data, chunk.data_page_offset) : end], chunk.num_values, "snappy")
        others = pyarrow(copy, [other for other in names if other != name])
        return others.add_column(names.index(name), name, pa.array(list(page.to_pybytes()), pa.uint8()))

    return mended_footer(path, read)


def uniform_twin(path: Path) -> pa.Table:
    """pyarrow takes no column keys but wrapped ones, so it reads the same rows from the file that has one key."""
    keys = pe.create_decryption_properties(b"01234567890123456789012345678901"[: 32 if "aes256" in path.parts else 16])
    twin = path.with_name("uniform_encryption.parquet.encrypted")
    return pq.read_table(twin, decryption_properties=keys, coerce_int96_timestamp_unit="ms")


def counted_rows(path: Path) -> pa.Table:
    """Each value follows from its row's number."""
    if "key_material" in path.name:
        strings = [f"{'abcdefghij'[row % 10]}{row}" for row in range(100)]
        return pa.table({"integers": pa.array(range(100), pa.int32()), "strings": strings})
    rows = range(2000)
    return pa.table(
        {
            "double_field": [row + 0.5 for row in rows],
            "float_field": pa.array([row + 0.25 for row in rows], pa.float32()),
            "int32_field": pa.array(rows, pa.int32()),
            "name": [f"name_{row}" for row in rows],
        }
    )


def digest(table: pa.Table) -> str:
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table)
    command = [str(HERE.parent / "target/debug/conformance"), "--digest"]
    return subprocess.check_output(command, input=memoryview(stream.getvalue())).decode().strip()


def renew(entry: re.Match[str]) -> str:
    name, source = entry["file"], entry["source"]
    path, *_ = [*Path(sys.argv[1]).rglob(name), *(HERE / "fixtures").glob(name)]
    return f'file = "{name}"\nsource = "{source}"\ndigest = "{digest(globals()[source](path))}"'


if __name__ == "__main__":
    answers = HERE / "answers.toml"
    entry = r'file = "(?P<file>.*)"\nsource = "(?P<source>.*)"\ndigest = ".*"'
    answers.write_text(re.sub(entry, renew, answers.read_text()))
