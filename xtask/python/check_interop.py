"""Have other readers read and filter what `lamella rewrite` writes.

A reader must give the same answer for Lamella's file as for a plain one, without statistics, that pyarrow
wrote from the same table. A type is recorded as lacking if the reader refuses that file too.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from interop import corpus, encryption, tables
from interop.readers import READERS, Reader

#: Features that are written only on request, and the readers that refuse them.
LACKS = {
    "alp": {"polars", "duckdb", "spark"},
    "delta_byte_array of fixed bytes": {"polars"},
    "byte_stream_split of fixed bytes": {"polars", "duckdb"},
    "byte_stream_split of unsigned": {"spark"},
    "brotli v1": {"spark"},
    "brotli v2": {"spark"},
}


@dataclass
class Case:
    name: str
    columns: list[str]
    ours: Path
    plain: Path


@dataclass
class Refusal:
    reason: str


def write_cases(cli: Path, folder: Path) -> Iterator[Case]:
    groups = [(tables.common(), tables.VARIANTS)]
    groups += [(table, {name: tables.SMALL_PARTS}) for name, table in tables.rare().items()]
    for group, (table, variants) in enumerate(groups):
        stream, plain = folder / f"{group}.arrows", folder / f"{group}.parquet"
        with pa.ipc.new_stream(stream, table.schema) as writer:
            writer.write_table(table, max_chunksize=700)
        # pyarrow stores date64 as days too, but its hint makes Polars turn them into timestamps.
        fields = [field.with_type(pa.date32()) if field.type == pa.date64() else field for field in table.schema]
        pq.write_table(
            table.cast(pa.schema(fields)), plain, use_dictionary=False, write_statistics=False, compression="none"
        )
        for variant, (name, flags) in enumerate(variants.items()):
            ours = folder / f"{group}-{variant}.parquet"
            subprocess.run([cli, "rewrite", stream, ours, *flags], check=True)
            yield Case(name, table.column_names, ours, plain)


def attempt(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # noqa: BLE001 (a panic in Polars is no Exception)
        # Spark's own message says only that the file failed.
        return Refusal(" ".join(str(error).rpartition("Caused by:")[2].split())[:300])


def check(name: str, reader: Reader, cases: list[Case]) -> int:
    """Prints the outcome, and returns how many checks failed."""

    @cache
    def rows(path: Path, *columns: str) -> Any:
        return attempt(lambda: reader.rows(path, list(columns)))

    ids = cache(lambda path, test: attempt(partial(reader.ids, path, test)))
    failures, lacking, files, filters = [], [], 0, 0
    for case in cases:
        expected, found = rows(case.plain, *case.columns), rows(case.ours, *case.columns)
        if isinstance(found, Refusal) and (isinstance(expected, Refusal) or name in LACKS.get(case.name, ())):
            lacking.append(case.name)
        elif isinstance(found, Refusal):
            failures.append(f"{case.name}: {found.reason}")
        elif isinstance(expected, Refusal):
            lacking.append(f"{case.name} (as pyarrow writes it)")
        elif found != expected:
            wrong = [column for column in case.columns if rows(case.plain, column) != rows(case.ours, column)]
            failures.append(f"{case.name}: other values in {wrong}")
        else:
            files += 1
        for test in tables.FILTERS if case.name in tables.FILTERED else []:
            expected, found = ids(case.plain, test), ids(case.ours, test)
            filters += found == expected
            if found != expected or isinstance(found, Refusal):
                failures.append(f"{case.name}: {test} gives {found!s:.200}, not {expected!s:.200}")
    print(f"{name}: {files} files and {filters} filters agree; it lacks: {', '.join(lacking) or 'nothing'}")
    for failure in failures:
        print(f"{name}: FAILED: {failure}")
    return len(failures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", type=Path)
    parser.add_argument("--readers", default=",".join(READERS))
    parser.add_argument("--corpus", type=Path)
    args = parser.parse_args()
    names = [name for name in args.readers.split(",") if name]
    if unknown := set(names) - set(READERS):
        parser.error(f"no reader is called {unknown.pop()}")
    with tempfile.TemporaryDirectory() as scratch:
        cases = list(write_cases(args.cli, Path(scratch))) if names else []
        failures = sum(check(name, READERS[name](), cases) for name in names)
        if "pyarrow" in names:
            failures += encryption.check(args.cli, Path(scratch))
        if args.corpus:
            failures += corpus.check(args.cli, args.corpus, Path(scratch, "rewritten.parquet"))
    sys.exit(f"{failures} checks failed" if failures else 0)


if __name__ == "__main__":
    main()
