"""The metadata classes, against pyarrow's."""

import pickle
from pathlib import Path

import lamella
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from conftest import FIXTURES
from test_scan import python

COLUMN_ATTRIBUTES = ("name", "path", "max_definition_level", "max_repetition_level", "physical_type", "length")


@pytest.mark.parametrize("name", ["penguins", "logical.pyarrow", "nested.pyarrow.v1", "no-rows.pyarrow"])
def test_a_footer_says_what_pyarrow_says(name: str) -> None:
    ours = lamella.read_metadata(FIXTURES / f"{name}.parquet")
    theirs = pq.read_metadata(FIXTURES / f"{name}.parquet")
    assert ours.to_dict() == theirs.to_dict()
    assert ours.schema.to_arrow_schema() == theirs.schema.to_arrow_schema()
    for mine, other in zip(ours.schema, theirs.schema, strict=True):
        assert [getattr(mine, it) for it in COLUMN_ATTRIBUTES] == [getattr(other, it) for it in COLUMN_ATTRIBUTES]
        assert mine.logical_type.type == other.logical_type.type


def test_every_part_of_a_footer_pickles_and_compares() -> None:
    footer = lamella.read_metadata(FIXTURES / "penguins.parquet")
    group = footer.row_group(0)
    for part in (footer, footer.schema, footer.schema[1], group, group.column(1), group.column(1).statistics):
        copy = pickle.loads(pickle.dumps(part))
        assert copy == part
        assert hash(copy) == hash(part)
    assert group.column(0) != group.column(1)
    assert footer != lamella.read_metadata(FIXTURES / "logical.pyarrow.parquet")


def test_a_footer_is_read_without_pyarrow() -> None:
    code = "import sys; sys.modules['pyarrow'] = None; import lamella\n"
    code += "print(lamella.read_metadata(sys.argv[1]).to_dict()['row_groups'][0]['columns'][0]['statistics']['min'])"
    assert python(code, FIXTURES / "penguins.parquet") == "Adelie"


def test_importing_loads_nothing_else() -> None:
    code = "import sys; before = set(sys.modules); import lamella; print(*set(sys.modules) - before)"
    assert python(code) == "lamella"
    assert all(hasattr(lamella, name) for name in lamella.__all__)


def test_pyarrow_reads_a_table_through_its_summary(tmp_path: Path) -> None:
    table = pa.table({"n": [1, 2, 3]})
    footers: list[lamella.FileMetaData] = []
    for name in ("a", "b"):
        lamella.write_table(table, tmp_path / name, metadata_collector=footers)
        footers[-1].set_file_path(name)
    lamella.write_metadata(table.schema, tmp_path / "_metadata", footers)
    assert ds.parquet_dataset(tmp_path / "_metadata").to_table() == pa.concat_tables([table] * 2)
