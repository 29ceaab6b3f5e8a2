"""The sources of this project's dependencies, as Cargo unpacked them in its registry folder."""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

LOCK_FILE = Path(__file__).parents[3] / "Cargo.lock"

# A few crates hold hundreds of megabytes of generated bindings, which would drown out the rest.
MAX_BYTES_PER_CRATE = 2_000_000

KEYWORDS = frozenset(
    [
        "as",
        "const",
        "else",
        "enum",
        "fn",
        "for",
        "if",
        "impl",
        "in",
        "let",
        "match",
        "mod",
        "mut",
        "pub",
        "return",
        "self",
        "struct",
        "use",
        "where",
    ]
)


@dataclass
class SourceFile:
    crate: str
    version: str
    path: str
    text: str


def crate_folders() -> Iterator[tuple[str, str, Path]]:
    """The name, version and folder of each crate in Cargo.lock that has been unpacked."""
    registry = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"), "registry/src")
    for name, version in re.findall(r'name = "(.+)"\nversion = "(.+)"\nsource', LOCK_FILE.read_text()):
        folder = next(registry.glob(f"*/{name}-{version}"), None)
        if folder:
            yield name, version, folder


def source_files(*endings: str) -> Iterator[SourceFile]:
    for crate, version, folder in crate_folders():
        bytes_left = MAX_BYTES_PER_CRATE
        for path in sorted(folder.rglob("*")):
            if path.suffix in endings and path.is_file() and path.stat().st_size <= bytes_left:
                bytes_left -= path.stat().st_size
                text = path.read_text(encoding="utf-8", errors="replace")
                yield SourceFile(crate, version, str(path.relative_to(folder)), text)


def whole_files(*endings: str) -> pa.Table:
    rows = [
        {
            "id": file_id,
            "crate": file.crate,
            "version": file.version,
            "path": file.path,
            "sha1": hashlib.sha1(file.text.encode()).hexdigest(),
            "lines": file.text.count("\n"),
            "text": file.text,
        }
        for file_id, file in enumerate(source_files(*endings))
    ]
    return pa.Table.from_pylist(rows)


def sources() -> pa.Table:
    """A row for each Rust file: text of up to megabytes."""
    return whole_files(".rs")


def documents() -> pa.Table:
    """A row for each README, changelog, manifest and C file: long text of other kinds."""
    return whole_files(".md", ".toml", ".txt", ".c", ".h")


def lines() -> pa.Table:
    """A row for each line of every second Rust file: sorted ids, names in long runs, and short text."""
    pieces = []
    first_id = 0
    for file in list(source_files(".rs"))[::2]:
        texts = file.text.split("\n")
        piece = {
            "id": range(first_id, first_id + len(texts)),
            "crate": [file.crate] * len(texts),
            "path": [file.path] * len(texts),
            "line": range(1, len(texts) + 1),
            "is_comment": [text.lstrip().startswith("//") for text in texts],
            "text": texts,
        }
        pieces.append(pa.table(piece))
        first_id += len(texts)
    return pa.concat_tables(pieces).combine_chunks()


def token_kind(token: str) -> str:
    if token in KEYWORDS:
        return "keyword"
    if token[0].isdigit():
        return "number"
    return "type" if token[0].isupper() else "name"


def tokens() -> pa.Table:
    """A row for each word of every eighth Rust file: rising offsets, and short skewed strings."""
    pieces = []
    for file_id, file in enumerate(list(source_files(".rs"))[::8]):
        matches = list(re.finditer(r"\w+", file.text))
        if matches:
            piece = {
                "file_id": [file_id] * len(matches),
                "crate": [file.crate] * len(matches),
                "position": [match.start() for match in matches],
                "kind": [token_kind(match[0]) for match in matches],
                "token": [match[0] for match in matches],
            }
            pieces.append(pa.table(piece))
    return pa.concat_tables(pieces).combine_chunks()
