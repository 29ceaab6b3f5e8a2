"""Runs the installed pyarrow's own Parquet tests with Lamella in the place of `pyarrow.parquet`.

Usage: python pyarrow_suite.py [pytest arguments]

It fails if too few pass. A few tests need the files of apache/parquet-testing: set PARQUET_TEST_DATA to its `data`
folder, or they are left out.
"""

import os
import sys
from pathlib import Path

import lamella
import pyarrow
import pytest

TARGET = 0.95
MODULES = (
    "basic",
    "compliant_nested_type",
    "data_types",
    "dataset",
    "datetime",
    "metadata",
    "pandas",
    "parquet_file",
    "parquet_writer",
)
REASONS_BY_MARK = {"s3": "use the network", "large_memory": "need gigabytes"}
REASONS_BY_NAME = {
    "test_parquet_file_hugginface_support": "use the network",
    "test_read_table_raises_value_error_when_ds_is_unavailable": "read the system's temporary folder",
}


def reason_to_leave_out(test: pytest.Function) -> str | None:
    if "parquet_test_datadir" in test.fixturenames and not os.environ.get("PARQUET_TEST_DATA"):
        return "need PARQUET_TEST_DATA"
    for mark in test.iter_markers():
        if mark.name in REASONS_BY_MARK:
            return REASONS_BY_MARK[mark.name]
    return REASONS_BY_NAME.get(test.originalname)


class Tally:
    """A pytest plugin that chooses the tests and counts their outcomes."""

    def __init__(self) -> None:
        self.left_out: dict[str, int] = {}
        self.outcomes: dict[str, str] = {}
        self.chosen = 0

    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        for test in list(items):
            if reason := reason_to_leave_out(test):
                items.remove(test)
                self.left_out[reason] = self.left_out.get(reason, 0) + 1

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.chosen = len(session.items)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.outcomes[report.nodeid] = "failed"
        elif report.when == "call" or report.skipped:
            # A test that fails as pyarrow expects it to has done what it does with pyarrow.
            self.outcomes[report.nodeid] = "passed" if hasattr(report, "wasxfail") else report.outcome

    def count(self, outcome: str) -> int:
        return list(self.outcomes.values()).count(outcome)


def main() -> int:
    sys.modules["pyarrow.parquet"] = lamella
    pyarrow.parquet = lamella
    folder = Path(pyarrow.__file__).parent / "tests" / "parquet"
    paths = [str(folder / f"test_{module}.py") for module in MODULES]
    arguments = ["-q", "--tb=no", "-p", "no:cacheprovider", "-W", "ignore::pytest.PytestUnknownMarkWarning"]
    tally = Tally()
    status = pytest.main([*arguments, *sys.argv[1:], *paths], plugins=[tally])
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        return status

    for reason, count in tally.left_out.items():
        print(f"SKIPPED: {count} tests that {reason}")
    if skipped := tally.count("skipped"):
        print(f"SKIPPED: {skipped} tests that pyarrow itself skips here")
    passed = tally.count("passed")
    total = tally.chosen - skipped
    print(f"{passed} of {total} tests of pyarrow {pyarrow.__version__} pass: {passed / max(total, 1):.1%}")
    return 0 if total > 0 and passed >= TARGET * total else 1


if __name__ == "__main__":
    sys.exit(main())
