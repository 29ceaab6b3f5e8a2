//! Queries give what they give on DataFusion's own reader, however the files are split.

mod common;

use std::path::{Path, PathBuf};

use common::{create_table, folder_from, lamella_session, own_session, run, sorted_rows};
use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::compute::concat_batches;
use datafusion::arrow::datatypes::DataType;
use datafusion::arrow::util::display::array_value_to_string;
use datafusion::common::runtime::SpawnedTask;
use datafusion::datasource::MemTable;
use datafusion::prelude::SessionContext;
use fastrand::Rng;

const PARTITIONS: [usize; 3] = [1, 2, 7];
const QUERIES_PER_FILE: usize = 6;
/// Larger files make an unoptimised DataFusion crawl.
const MOST_VALUES: u64 = 200_000;

/// Public files in which DataFusion's reader and Lamella see other values, and why.
const KNOWN_DIFFERENCES: &str = include_str!("corpus_differences.txt");

#[tokio::test(flavor = "multi_thread")]
async fn tpch_queries_agree() {
    let Some(data) = folder_from("LAMELLA_TPCH", "TPC-H") else { return };
    let Some(package) = folder_from("LAMELLA_SQLLOGICTEST", "TPC-H") else { return };
    let own = own_session(2);
    common::create_tpch_tables(&own, &data).await;
    let sessions = PARTITIONS.map(lamella_session);
    for session in &sessions {
        common::create_tpch_tables(session, &data).await;
    }
    for (query, number) in common::tpch_queries(&package).iter().zip(1..) {
        let expected = sorted_rows(&own, query).await.unwrap();
        for session in &sessions {
            assert_eq!(sorted_rows(session, query).await.unwrap(), expected, "query {number}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn random_queries_on_the_fixtures_agree() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../spec-tests/fixtures");
    assert_folder_agrees(&fixtures.canonicalize().unwrap()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn random_queries_on_the_corpus_agree() {
    if let Some(corpus) = folder_from("LAMELLA_CORPUS", "the public corpus") {
        assert_folder_agrees(&corpus).await;
    }
}

async fn assert_folder_agrees(folder: &Path) {
    let mut compared = 0;
    let mut failures = Vec::new();
    for path in parquet_files(folder) {
        let name = path.strip_prefix(folder).unwrap().display().to_string();
        let is_known = KNOWN_DIFFERENCES.lines().any(|line| line.starts_with(&format!("{name}:")));
        let Some(table) = own_reading(&path).await.filter(|_| !is_known) else { continue };
        compared += 1;
        if let Err(failure) = compare_queries(&path, table).await {
            failures.push(format!("{name}: {failure}"));
        }
    }
    println!("{compared} files compared");
    assert!(compared > 0);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn parquet_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(parquet_files(&path));
        } else if path.extension().is_some_and(|it| it == "parquet") {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// The whole file through DataFusion's own reader, unless that fails or the file is too large.
async fn own_reading(path: &Path) -> Option<RecordBatch> {
    let footer = lamella::ParquetFile::open(path).ok()?.footer().clone();
    let values = footer.num_rows() * footer.schema().num_columns() as u64;
    let bytes: u64 = footer.row_groups().iter().map(|group| group.total_byte_size).sum();
    if values == 0 || values > MOST_VALUES || bytes > 100 * MOST_VALUES {
        return None;
    }
    let path = path.to_owned();
    let read = SpawnedTask::spawn(async move {
        let context = own_session(1);
        create_table(&context, "t", &path).await.ok()?;
        let batches = run(&context, "SELECT * FROM t").await.ok()?;
        concat_batches(batches.first()?.schema_ref(), &batches).ok()
    });
    read.join().await.ok()?
}

/// The oracle queries the rows in memory, so that no statistics of the file can mislead it.
async fn compare_queries(path: &Path, table: RecordBatch) -> Result<(), String> {
    let oracle = SessionContext::new();
    let in_memory = MemTable::try_new(table.schema(), vec![vec![table.clone()]]).unwrap();
    oracle.register_table("t", std::sync::Arc::new(in_memory)).unwrap();
    let sessions = PARTITIONS.map(lamella_session);
    for session in &sessions {
        create_table(session, "t", path).await.map_err(|error| error.to_string())?;
    }

    let mut random = Rng::with_seed(table.num_rows() as u64);
    let mut queries = vec!["SELECT * FROM t".to_owned()];
    queries.extend((0..QUERIES_PER_FILE).map(|_| random_query(&mut random, &table)));
    for (sql, session) in queries.iter().zip(sessions.iter().cycle()) {
        // Not every type has every operator.
        let Ok(expected) = sorted_rows(&oracle, sql).await else { continue };
        let found = sorted_rows(session, sql).await.map_err(|error| format!("{sql}: {error}"))?;
        if found != expected {
            let first = found.iter().zip(&expected).find(|(found, expected)| found != expected);
            let counts = format!("{} rows for {}", found.len(), expected.len());
            return Err(format!(
                "{sql}: {counts}; found and expected: {:.300}",
                format!("{first:?}")
            ));
        }
    }
    Ok(())
}

fn random_query(random: &mut Rng, table: &RecordBatch) -> String {
    let column = quoted_name(table, random.usize(..table.num_columns()));
    let condition = random_condition(random, table, 2);
    match random.usize(..5) {
        0 => format!("SELECT count(*), count({column}), min({column}), max({column}) FROM t"),
        1 => format!("SELECT {column} FROM t WHERE {condition} ORDER BY 1 DESC LIMIT 3"),
        2 => format!("SELECT count(*) FROM t WHERE {column} IN (SELECT min({column}) FROM t)"),
        _ => format!("SELECT {column} FROM t WHERE {condition}"),
    }
}

fn random_condition(random: &mut Rng, table: &RecordBatch, depth: usize) -> String {
    if depth > 0 && random.bool() {
        let left = random_condition(random, table, depth - 1);
        let right = random_condition(random, table, depth - 1);
        let joint = random.choice(["AND", "OR", "AND NOT"]).unwrap();
        return format!("({left} {joint} {right})");
    }
    let number = random.usize(..table.num_columns());
    let column = quoted_name(table, number);
    let (Some(a), Some(b)) =
        (random_value(random, table, number), random_value(random, table, number))
    else {
        return format!("{column} IS {} NULL", random.choice(["", "NOT"]).unwrap());
    };
    match random.usize(..6) {
        0 => format!("{column} NOT IN ({a}, {b})"),
        1 => format!("{column} BETWEEN {a} AND {b}"),
        2 => format!("CAST({column} AS VARCHAR) LIKE '%1_%'"),
        _ => format!("{column} {} {a}", random.choice(["=", "!=", "<", "<=", ">", ">="]).unwrap()),
    }
}

/// One of the column's values as SQL, unless it is null or has no literal.
fn random_value(random: &mut Rng, table: &RecordBatch, column: usize) -> Option<String> {
    let array = table.column(column);
    let row = random.usize(..array.len());
    let data_type = array.data_type();
    if array.is_null(row) || data_type.is_nested() {
        return None;
    }
    let text = array_value_to_string(array, row).ok()?.replace('\'', "''");
    Some(match data_type {
        DataType::BinaryView | DataType::FixedSizeBinary(_) => format!("X'{text}'"),
        _ => format!("arrow_cast('{text}', '{data_type}')"),
    })
}

fn quoted_name(table: &RecordBatch, column: usize) -> String {
    format!("\"{}\"", table.schema_ref().field(column).name().replace('"', "\"\""))
}
