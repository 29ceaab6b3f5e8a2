"""Timing the lamella command as a whole process."""

import os
import subprocess
from time import perf_counter

from protocol import Measure


def run_lamella(*arguments: str) -> Measure:
    """The time and the peak memory of one run. Its output is discarded."""
    command = [os.environ["LAMELLA_COMMAND"], *arguments]
    start = perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as child:
        assert child.stderr
        complaint = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
    seconds = perf_counter() - start
    if status:
        raise RuntimeError(complaint)
    return Measure(seconds, bytes=usage.ru_maxrss * 1024)
