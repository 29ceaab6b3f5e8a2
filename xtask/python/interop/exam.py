"""A reader must give the same answers for Lamella's file as for pyarrow's file of the same table.

A type is recorded as lacking if the reader refuses pyarrow's file too.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from interop import tables
from interop.cases import Case
from interop.readers import READERS

SPARKS = {"spark", "spark-3.5"}

#: Features that are written only on request, and the readers that refuse them.
LACKS = {
    "alp": {"polars", "duckdb", *SPARKS},
    "delta_byte_array of fixed bytes": {"polars"},
    "byte_stream_split of fixed bytes": {"polars", "duckdb", "spark-3.5"},
    "byte_stream_split of unsigned": SPARKS,
    "byte_stream_split v1": {"spark-3.5"},
    "byte_stream_split v2": {"spark-3.5"},
    "smallest": {"spark-3.5"},
    "brotli v1": SPARKS,
    "brotli v2": SPARKS,
}


@dataclass
class Refusal:
    reason: str


def attempt(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # noqa: BLE001 (a panic in Polars is no Exception)
        # Spark's own message says only that the file failed.
        return Refusal(" ".join(str(error).rpartition("Caused by:")[2].split())[:300])


class ReaderExam:
    def __init__(self, name: str) -> None:
        reader = READERS[name]()
        self.name = name
        self.rows = cache(lambda path, *columns: attempt(lambda: reader.rows(path, list(columns))))
        self.ids = cache(lambda path, test: attempt(lambda: reader.ids(path, test)))
        # fastparquet gives wrong values, with no error, for pyarrow's own files once they have no statistics,
        # pages of version 2 or delta encodings.
        self.reads_only_usual_files = name == "fastparquet"
        self.agreeing_files = 0
        self.agreeing_filters = 0
        self.lacking: list[str] = []
        self.failures: list[str] = []

    def run(self, cases: list[Case]) -> int:
        """Prints the outcome, and returns how many checks failed."""
        asked = [case for case in cases if not (self.reads_only_usual_files and case.name in tables.UNUSUAL)]
        for case in asked:
            reference = case.usual if self.reads_only_usual_files else case.bare
            self.check_rows(case, reference)
            if case.name in tables.FILTERED:
                self.check_filters(case, reference)

        lacking = ", ".join(dict.fromkeys(self.lacking)) or "nothing"
        print(
            f"{self.name}: {self.agreeing_files} files and {self.agreeing_filters} filters agree; it lacks: {lacking}"
        )
        if len(asked) < len(cases):
            print(f"{self.name}: skipped {len(cases) - len(asked)} files with features that it cannot read")
        for failure in self.failures:
            print(f"{self.name}: FAILED: {failure}")
        return len(self.failures)

    def check_rows(self, case: Case, reference: Path) -> None:
        columns = self.readable_columns(case, reference)
        if columns == ["id"]:
            self.lacking.append(case.name)
            return
        self.lacking += [f"the column {name}" for name in case.columns if name not in columns]

        found = self.rows(case.ours, *columns)
        if isinstance(found, Refusal) and self.name in LACKS.get(case.name, ()):
            self.lacking.append(case.name)
        elif isinstance(found, Refusal):
            self.failures.append(f"{case.name}: {found.reason}")
        elif found != self.rows(reference, *columns):
            wrong = [name for name in columns if self.rows(reference, name) != self.rows(case.ours, name)]
            self.failures.append(f"{case.name}: other values in {wrong}")
        else:
            self.agreeing_files += 1

    def readable_columns(self, case: Case, reference: Path) -> list[str]:
        if not isinstance(self.rows(reference, *case.columns), Refusal):
            return case.columns
        return ["id", *(name for name in case.columns[1:] if not isinstance(self.rows(reference, name), Refusal))]

    def check_filters(self, case: Case, reference: Path) -> None:
        for test in tables.FILTERS:
            expected = self.ids(reference, test)
            found = self.ids(case.ours, test)
            if isinstance(expected, Refusal) and self.reads_only_usual_files:
                self.lacking.append(f"the column {test[0]}")
            elif found != expected or isinstance(found, Refusal):
                self.failures.append(f"{case.name}: {test} gives {found!s:.200}, not {expected!s:.200}")
            else:
                self.agreeing_filters += 1
