"""Writes the files that the browser tests open into the folder that the argument names."""

import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'


def main(folder: Path) -> None:
    markup = pa.table({MARKUP: [MARKUP, "a\u202eb"], "group": [{MARKUP: [MARKUP]}, None]})
    pq.write_table(
        markup.replace_schema_metadata({MARKUP: MARKUP}),
        folder / "<img src=x>.parquet",
        write_page_index=True,
        bloom_filter_options={MARKUP: {"ndv": 10}},
    )

    birds = [[{"name": "Ada", "age": 3}, {"name": None, "age": 5}], [], None, [None]]
    pq.write_table(pa.table({"birds": birds}), folder / "nested.parquet")

    extremes = {
        "signed": pa.array([-(2**63), 2**53 + 1, 2**63 - 1]),
        "unsigned": pa.array([2**64 - 3, 2**64 - 2, 2**64 - 1], pa.uint64()),
    }
    pq.write_table(pa.table(extremes), folder / "extremes.parquet", use_dictionary=False)

    # Even numbers in four row groups of four pages.
    even = pa.table({"id": range(0, 8000, 2), "label": [f"row {row}" for row in range(4000)]})
    pq.write_table(
        even,
        folder / "even.parquet",
        row_group_size=1000,
        max_rows_per_page=250,
        use_dictionary=False,
        write_page_index=True,
        write_page_checksum=True,
        bloom_filter_options={"id": {"ndv": 1000, "fpp": 0.001}},
    )
    data = bytearray((folder / "even.parquet").read_bytes())
    (folder / "cut.parquet").write_bytes(data[: len(data) // 2])
    data[pq.read_metadata(folder / "even.parquet").row_group(1).column(0).data_page_offset + 200] ^= 0xFF
    (folder / "damaged.parquet").write_bytes(data)

    pq.write_table(pa.table({f"c{number}": [number] for number in range(10_000)}), folder / "wide.parquet")
    pq.write_table(
        pa.table({"n": range(200_000)}),
        folder / "pages.parquet",
        use_dictionary=False,
        compression="none",
        max_rows_per_page=1,
        write_page_index=True,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
