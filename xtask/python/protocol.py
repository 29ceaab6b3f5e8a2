"""The Python side of xtask/workers/protocol, which describes each field."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any


@dataclass
class Job:
    kind: str
    files: list[str]
    columns: list[str]
    threads: int
    flags: list[str]
    args: Any


@dataclass
class Measure:
    seconds: float
    rows: int | None = None
    bytes: int | None = None


def time(work: Callable[[], int | None]) -> Measure:
    """Times `work`, which returns its rows. Short work is repeated for 50 ms, and the quickest run counts."""
    began, seconds = perf_counter(), float("inf")
    while True:
        start = perf_counter()
        rows = work()
        seconds = min(seconds, perf_counter() - start)
        if perf_counter() - began > 0.05:
            return Measure(seconds, rows)
