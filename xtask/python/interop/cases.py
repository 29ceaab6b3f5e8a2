"""Each table as Lamella writes it in each way, and as pyarrow writes it for reference."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from interop import tables


@dataclass
class Case:
    name: str
    columns: list[str]
    ours: Path
    #: pyarrow's file with PLAIN pages and no statistics, in which a reader can skip nothing.
    bare: Path
    #: pyarrow's file with its default options.
    usual: Path


def write_cases(cli: Path, folder: Path) -> Iterator[Case]:
    groups = [(tables.common(), tables.VARIANTS)]
    groups += [(table, {name: tables.SMALL_PARTS}) for name, table in tables.rare().items()]
    for group, (table, variants) in enumerate(groups):
        stream = folder / f"{group}.arrows"
        with pa.ipc.new_stream(stream, table.schema) as writer:
            writer.write_table(table, max_chunksize=700)

        # pyarrow stores date64 as days too, but its hint makes Polars turn them into timestamps.
        fields = [field.with_type(pa.date32()) if field.type == pa.date64() else field for field in table.schema]
        reference = table.cast(pa.schema(fields))
        bare = folder / f"{group}-bare.parquet"
        usual = folder / f"{group}-usual.parquet"
        pq.write_table(reference, bare, use_dictionary=False, write_statistics=False, compression="none")
        pq.write_table(reference, usual)

        for variant, (name, flags) in enumerate(variants.items()):
            ours = folder / f"{group}-{variant}.parquet"
            subprocess.run([cli, "rewrite", stream, ours, *flags], check=True)
            yield Case(name, table.column_names, ours, bare, usual)
