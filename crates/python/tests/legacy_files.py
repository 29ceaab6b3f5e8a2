"""Files as older writers make them."""

from pathlib import Path

import fastparquet
import pandas as pd
from fastparquet.writer import make_metadata, write_simple


def write_legacy_timestamps(path: Path) -> Path:
    """A column `moment` that is annotated TIMESTAMP_MILLIS, and has no logical type."""
    frame = pd.DataFrame({"moment": pd.to_datetime(["2019-06-01 12:00", "2020-01-01 03:00"]).as_unit("ms")})
    footer = make_metadata(frame, index_cols=[])
    footer.schema[1].logicalType = None
    footer.schema[1].converted_type = fastparquet.parquet_thrift.ConvertedType.TIMESTAMP_MILLIS
    write_simple(str(path), frame, footer)
    return path
