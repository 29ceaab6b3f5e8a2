"""Debian's package index, as `apt-get update` last fetched it."""

import re
import subprocess
from functools import cache

import pyarrow as pa

TEXT_FIELDS = [
    "Package",
    "Source",
    "Version",
    "Maintainer",
    "Architecture",
    "Multi-Arch",
    "Section",
    "Priority",
    "Depends",
    "Recommends",
    "Description",
    "Description-md5",
    "Homepage",
    "Tag",
    "Filename",
    "MD5sum",
    "SHA256",
]
NUMBER_FIELDS = ["Installed-Size", "Size"]
RELATION_FIELDS = ["Pre-Depends", "Depends", "Recommends", "Suggests", "Breaks", "Conflicts", "Replaces", "Provides"]

# One package in a relation, such as `libc6 (>= 2.34)` or `python3:any`.
RELATION = re.compile(r"([^\s,|()]+)(?: \(([<=>]+) ([^)]+)\))?")


@cache
def stanzas() -> list[dict[str, str]]:
    """The fields of each package."""
    index = subprocess.run(["apt-cache", "dumpavail"], check=True, capture_output=True, encoding="utf-8").stdout
    if not index:
        raise SystemExit("Debian's package index is empty: run `apt-get update` first")
    unfolded = index.replace("\n ", " ")
    return [
        dict(line.partition(": ")[::2] for line in paragraph.split("\n"))
        for paragraph in unfolded.strip().split("\n\n")
    ]


def column_name(field: str) -> str:
    return field.lower().replace("-", "_")


def packages() -> pa.Table:
    """A row for each package: hashes, paths, and text of every length."""
    columns = {}
    for field in TEXT_FIELDS:
        columns[column_name(field)] = pa.array([stanza.get(field) for stanza in stanzas()], pa.string())
    for field in NUMBER_FIELDS:
        columns[column_name(field)] = pa.array([stanza.get(field) for stanza in stanzas()]).cast(pa.int64())
    return pa.table(columns)


def relations() -> pa.Table:
    """A row for each edge between two packages: sorted ids, and few-valued strings in runs."""
    rows: list[dict[str, object]] = []
    for package_id, stanza in enumerate(stanzas()):
        for kind in RELATION_FIELDS:
            for match in RELATION.finditer(stanza.get(kind, "")):
                target, operator, version = match.groups()
                rows.append(
                    {
                        "id": len(rows),
                        "package_id": package_id,
                        "package": stanza["Package"],
                        "kind": kind,
                        "target": target,
                        "operator": operator,
                        "version": version,
                    }
                )
    return pa.Table.from_pylist(rows)


def tags() -> pa.Table:
    """A row for each tag of each package, with the package's hash repeated beside it."""
    rows: list[dict[str, object]] = []
    for package_id, stanza in enumerate(stanzas()):
        for facet, value in re.findall(r"([\w-]+)::([^\s,]+)", stanza.get("Tag", "")):
            rows.append(
                {
                    "package_id": package_id,
                    "sha256": stanza.get("SHA256"),
                    "section": stanza.get("Section"),
                    "facet": facet,
                    "tag": value,
                }
            )
    return pa.Table.from_pylist(rows)
