"""Rewriting other writers' files must not change what pyarrow reads from them."""

import subprocess
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

SKIPPED = {
    "large_string_map.brotli.parquet": "skipped for its 2 GiB of map keys",
    "int96_from_spark.parquet": "skipped, as pyarrow misreads the original in every unit",
}

# pyarrow misreads these originals, so Lamella compares them with their copies. The conformance
# tests hold Lamella's reading of the originals to recorded answers.
MISREAD = {
    "spark_timestamp.snappy.parquet": "pyarrow leaves its dates in the old calendar",
    "nullable_interval_dictionary.parquet": "pyarrow takes its intervals for nulls",
}


def same(old: Any, new: Any) -> bool:
    if old.equals(new):
        return True
    try:
        new = new.cast(old.type)
    except pa.ArrowException:
        pass
    return bool(old.equals(new)) or repr(old.to_pylist()) == repr(new.to_pylist())


def outcome(cli: Path, path: Path, out: Path) -> str:
    if path.name in SKIPPED:
        return SKIPPED[path.name]
    if subprocess.run([cli, "scan", path], capture_output=True, check=False).returncode:
        return "skipped, as Lamella refuses the original"
    rewrite = subprocess.run([cli, "rewrite", path, out, "--force"], capture_output=True, text=True, check=False)
    if rewrite.returncode:
        return f"FAILED: {path}: {rewrite.stderr.strip()}"
    if path.name in MISREAD:
        if subprocess.run([cli, "diff", path, out], capture_output=True, check=False).returncode:
            return f"FAILED: {path}: lamella diff finds other rows"
        return f"the same in Lamella alone, as {MISREAD[path.name]}"
    try:
        old = pq.ParquetFile(path).read()
    except (pa.ArrowException, OSError, ValueError):
        return "rewritten, but pyarrow refuses the original"
    try:
        new = pq.ParquetFile(out).read()
        if (old.column_names, old.num_rows) != (new.column_names, new.num_rows):
            return f"FAILED: {path}: other columns or rows"
        # In nanoseconds, pyarrow wraps INT96 timestamps outside 1677 to 2262.
        coarse = cache(pq.ParquetFile(path, coerce_int96_timestamp_unit="us").read)
        columns = enumerate(zip(old.column_names, new.columns))
        changed = [name for at, (name, values) in columns if not (same(old[at], values) or same(coarse()[at], values))]
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        return f"FAILED: {path}: {error}"
    return f"FAILED: {path}: other values in {changed}" if changed else "the same"


def check(cli: Path, folder: Path, out: Path) -> int:
    """Prints the outcomes, and returns how many are failures."""
    outcomes = Counter(outcome(cli, path, out) for path in sorted(folder.rglob("*.parquet")) if path.is_file())
    for text, count in outcomes.most_common():
        print(f"corpus: {text}" if text.startswith("FAILED") else f"corpus: {count} {text}")
    return sum(text.startswith("FAILED") for text in outcomes)
