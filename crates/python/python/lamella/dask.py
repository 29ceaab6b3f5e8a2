"""Reading and writing Dask frames."""

from lamella._dask_read import read_parquet
from lamella._dask_write import to_parquet

__all__ = ["read_parquet", "to_parquet"]
