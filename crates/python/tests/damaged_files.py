"""Files with pages that cannot be read. A query that still succeeds on one has not touched those pages."""

from collections.abc import Container
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

GROUP_ROWS = 1000
GROUPS = 3
ROWS = GROUPS * GROUP_ROWS
TABLE = pa.table({"id": range(ROWS), "fare": [row / 2 for row in range(ROWS)], "note": map(str, range(ROWS))})


def write_damaged(
    path: Path, columns: Container[str] = (), row_groups: Container[int] = (), table: pa.Table = TABLE
) -> Path:
    """Writes the table, and wipes every chunk of these columns and of these row groups."""
    pq.write_table(table, path, row_group_size=GROUP_ROWS)
    data = bytearray(path.read_bytes())
    footer = pq.read_metadata(path)
    for group in range(GROUPS):
        for position, name in enumerate(table.column_names):
            if name in columns or group in row_groups:
                chunk = footer.row_group(group).column(position)
                start = chunk.dictionary_page_offset
                data[start : start + chunk.total_compressed_size] = bytes(chunk.total_compressed_size)
    path.write_bytes(data)
    return path
