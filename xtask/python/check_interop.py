"""Have other readers read and filter what `lamella rewrite` writes."""

import argparse
import sys
import tempfile
from pathlib import Path

from interop import corpus, encryption
from interop.cases import write_cases
from interop.exam import ReaderExam
from interop.readers import READERS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", type=Path)
    parser.add_argument("--readers", required=True)
    parser.add_argument("--corpus", type=Path)
    args = parser.parse_args()
    names = [name for name in args.readers.split(",") if name]
    if unknown := set(names) - set(READERS):
        parser.error(f"no reader is called {unknown.pop()}")
    with tempfile.TemporaryDirectory() as scratch:
        cases = list(write_cases(args.cli, Path(scratch))) if names else []
        failures = sum(ReaderExam(name).run(cases) for name in names)
        if "pyarrow" in names:
            failures += encryption.check(args.cli, Path(scratch))
        if args.corpus:
            failures += corpus.check(args.cli, args.corpus, Path(scratch, "rewritten.parquet"))
    sys.exit(f"{failures} checks failed" if failures else 0)


if __name__ == "__main__":
    main()
