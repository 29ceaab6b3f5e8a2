"""The Python side of xtask/workers/protocol, which describes each field."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

#: Shorter work is repeated for this long.
REPEAT_SECONDS = 0.02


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
    """Times `work`, which returns its rows if it knows them. Of several runs, the quickest counts."""
    deadline = perf_counter() + REPEAT_SECONDS
    seconds = float("inf")
    while True:
        start = perf_counter()
        rows = work()
        seconds = min(seconds, perf_counter() - start)
        if perf_counter() > deadline:
            return Measure(seconds, rows)
