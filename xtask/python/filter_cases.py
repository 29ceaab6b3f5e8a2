"""filter_cases.py SUITE FOLDER...: prints the tables of the suite `peers` or `selectivity` as JSON.

Literals that depend on the seed are looked up in the files.
"""

import json
import sys
from pathlib import Path
from typing import Any

import pyarrow.compute as pc
import pyarrow.parquet as pq

LINEITEM = "lineitem.pyarrow.snappy"
WEBLOG = "weblog.pyarrow.zstd"
TRIPS = "trips.pyarrow.snappy"
Q6 = (
    "l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'"
    " AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24"
)
REVENUE = "l_extendedprice l_discount"
Q1 = "l_quantity l_extendedprice l_discount l_tax l_returnflag l_linestatus"


def find(file: str) -> Path:
    return next(path for folder in sys.argv[2:] for path in Path(folder).glob(f"{file}.parquet"))


def case(name: str, file: str, where: str, columns: str = "") -> dict[str, object]:
    return {"name": name, "file": str(find(file)), "condition": where, "columns": columns.split()}


def column(file: str, name: str) -> Any:
    return pq.read_table(find(file), columns=[name])[0]


def value(file: str, name: str, share: float) -> Any:
    """The value this far into the file."""
    values = column(file, name)
    return values[int(share * len(values))].as_py()


def against_peers() -> dict[str, list[dict[str, object]]]:
    start = value(WEBLOG, "time", 0.40)
    end = value(WEBLOG, "time", 0.42)
    word = max(value(WEBLOG, "url", 0.3).split("/")[3:], key=len)
    keys = ", ".join(str(value(LINEITEM, "l_partkey", n / 10)) for n in range(10))
    writers = ["arrow-rs.snappy", "duckdb.snappy", "polars.zstd", "pyarrow.none"]
    return {
        "Filtered reads": [
            case("Q6", LINEITEM, Q6, REVENUE),
            case("look-up by Bloom filter", WEBLOG, f'"user" = {value(WEBLOG, "user", 0.7)}'),
            case("range on a sorted key", WEBLOG, f'"time" BETWEEN {start} AND {end}'),
            case("string equality", LINEITEM, "l_shipmode = 'MAIL'", "l_orderkey l_shipdate l_quantity"),
            case("LIKE", LINEITEM, "l_comment LIKE '%special%requests%'", "l_orderkey l_comment"),
            case("nullable columns", TRIPS, "tip > 8.0 AND passengers >= 2 AND toll IS NULL", "distance fare tip zone"),
            case("most rows kept", LINEITEM, "l_shipdate <= DATE '1998-09-02'", Q1),
            case("wide file", "wide.pyarrow.snappy", "feature_7 < 0.1", "feature_7 feature_5000 feature_9999"),
        ],
        "More filtered reads": [
            *(case(f"Q6, {writer}", f"lineitem.{writer}", Q6, REVENUE) for writer in writers),
            case("equality on long strings", "weblog.pyarrow.lz4", f"url = '{value(WEBLOG, 'url', 0.3)}'"),
            case("LIKE on long strings", "weblog.pyarrow.lz4", f"url LIKE '%/{word}%'", "time url"),
            case("IN", LINEITEM, f"l_partkey IN ({keys})", "l_orderkey l_partkey l_quantity"),
            case("OR", "flights.pandas.snappy", "dep_delay > 120.0 OR dest IN ('HNL', 'ANC')"),
            case("delta and split pages", "sensors.pyarrow.none", "label LIKE 'ab%'", "time celsius"),
            case("wide file, every column", "wide.pyarrow.snappy", "feature_7 < 0.1"),
        ],
    }


def against_full_read() -> dict[str, list[dict[str, object]]]:
    cases = []
    for file, name, columns in [
        ("lineitem.pyarrow.none", "l_suppkey", ""),
        (TRIPS, "distance", ""),
        (TRIPS, "distance", "distance"),
        ("tiny-pages", "distance", ""),
        ("tiny-row-groups", "distance", ""),
        ("tiny.pandas.snappy", "distance", ""),
    ]:
        values = column(file, name)
        for share in [0, 0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 1]:
            bound = pc.quantile(values, share, interpolation="lower")[0].as_py()
            title = f"{file}{columns and ', one column'}, {share:.1%}"
            cases.append(case(title, file, f"{name} {'<=' if share else '<'} {bound}", columns))
    return {"Filtering while reading, and afterwards": cases}


if __name__ == "__main__":
    suites = {"peers": against_peers, "selectivity": against_full_read}
    print(json.dumps(suites[sys.argv[1]]()))
