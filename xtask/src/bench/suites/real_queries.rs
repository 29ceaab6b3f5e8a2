//! What is asked of each real table. The SQL is what Lamella, Polars, DuckDB and ClickHouse all accept.

use anyhow::{Context, Result};

pub struct TableQueries {
    table: &'static str,
    pub filters: [FilteredRead; 2],
    /// An aggregate over the whole table, which is called `t`.
    pub aggregate: &'static str,
}

pub struct FilteredRead {
    pub name: &'static str,
    pub condition: &'static str,
    /// The columns returned; none means all.
    pub columns: &'static [&'static str],
}

pub fn of_table(table: &str) -> Result<&'static TableQueries> {
    let queries = QUERIES.iter().find(|queries| queries.table == table);
    queries.with_context(|| format!("no queries are listed for the table {table}"))
}

const fn read(
    name: &'static str,
    condition: &'static str,
    columns: &'static [&'static str],
) -> FilteredRead {
    FilteredRead { name, condition, columns }
}

const QUERIES: &[TableQueries] = &[
    TableQueries {
        table: "cities",
        filters: [
            read("equality", "countrycode = 'NO'", &[]),
            read(
                "box",
                "latitude BETWEEN 40.0 AND 50.0 AND longitude > 0.0",
                &["name", "population"],
            ),
        ],
        aggregate: "SELECT timezone, sum(population), avg(latitude) FROM t GROUP BY timezone",
    },
    TableQueries {
        table: "flights",
        filters: [
            read("AND", "carrier = 'UA' AND dep_delay > 60.0", &[]),
            read("IN", "dest IN ('SFO', 'LAX', 'SEA')", &["tailnum", "air_time", "time_hour"]),
        ],
        aggregate: "SELECT origin, carrier, avg(arr_delay), sum(distance) FROM t GROUP BY origin, carrier",
    },
    TableQueries {
        table: "large-cities",
        filters: [
            read("range", "population > 1000000", &[]),
            read("prefix", "name LIKE 'San %'", &["name", "countrycode"]),
        ],
        aggregate: "SELECT countrycode, max(population), min(name) FROM t GROUP BY countrycode",
    },
    TableQueries {
        table: "lines",
        filters: [
            read("sorted range", "id BETWEEN 500000 AND 510000", &[]),
            read("LIKE", "text LIKE '%unsafe%'", &["path", "line", "text"]),
        ],
        aggregate: "SELECT crate, max(line), avg(length(text)) FROM t GROUP BY crate",
    },
    TableQueries {
        table: "packages",
        filters: [
            read("hash range", "sha256 >= 'ab' AND sha256 < 'ac'", &[]),
            read("AND", "section = 'python' AND size > 100000", &["package", "version", "depends"]),
        ],
        aggregate: "SELECT maintainer, sum(size), max(sha256) FROM t GROUP BY maintainer",
    },
    TableQueries {
        table: "relations",
        filters: [
            read("equality", "target = 'libssl3'", &[]),
            read("null", "kind = 'Depends' AND version IS NULL", &["package_id", "target"]),
        ],
        aggregate: "SELECT target, count(version), max(package_id) FROM t GROUP BY target",
    },
    TableQueries {
        table: "sources",
        filters: [
            read("equality", "crate = 'serde_json'", &[]),
            read("LIKE", "text LIKE '%transmute%'", &["crate", "path"]),
        ],
        aggregate: "SELECT crate, sum(lines), sum(length(text)) FROM t GROUP BY crate",
    },
    TableQueries {
        table: "tokens",
        filters: [
            read("equality", "token = 'Result'", &[]),
            read("sorted range", "file_id < 100 AND kind = 'number'", &["position", "token"]),
        ],
        aggregate: "SELECT crate, kind, max(position) FROM t GROUP BY crate, kind",
    },
    TableQueries {
        table: "arrivals",
        filters: [
            read("equality", "dest = 'DEN'", &[]),
            read("OR", "precip > 0.1 OR visib < 1.0", &["carrier", "arr_delay", "city"]),
        ],
        aggregate: "SELECT state, avg(arr_delay), max(wind_speed), min(temp) FROM t GROUP BY state",
    },
    TableQueries {
        table: "documents",
        filters: [
            read("suffix", "path LIKE '%.toml'", &[]),
            read("LIKE", "text LIKE '%deprecated%'", &["crate", "path", "sha1"]),
        ],
        aggregate: "SELECT crate, max(sha1), max(length(text)) FROM t GROUP BY crate",
    },
    TableQueries {
        table: "place-names",
        filters: [
            read("sorted range", "geonameid BETWEEN 3000000 AND 3050000", &[]),
            read("equality", "name = 'Springfield'", &["geonameid", "timezone"]),
        ],
        aggregate: "SELECT country, min(geonameid), max(name) FROM t GROUP BY country",
    },
    TableQueries {
        table: "tags",
        filters: [
            read("AND", "facet = 'implemented-in' AND tag = 'perl'", &[]),
            read("IN", "section IN ('games', 'sound')", &["package_id", "tag"]),
        ],
        aggregate: "SELECT facet, tag, min(package_id) FROM t GROUP BY facet, tag",
    },
];
