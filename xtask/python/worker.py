"""worker.py NAME: answers each job with the function NAME of the module jobs/<kind>.py."""

import importlib
import json
import sys
from dataclasses import asdict

from protocol import Job


def answer(job: Job) -> dict[str, object]:
    function = getattr(importlib.import_module(f"jobs.{job.kind}"), sys.argv[1])
    try:
        return {"Ok": asdict(function(job))}
    except Exception as error:  # noqa: BLE001 (a peer's refusal, of whatever class, is a result)
        return {"Err": f"{type(error).__name__}: {error}"}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(Job(**json.loads(line)))), flush=True)
