//! Sessions with and without Lamella, and the scripts of DataFusion's own SQL tests.
#![allow(dead_code, reason = "each test uses a part")]

use std::path::{Path, PathBuf};

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::util::display::{ArrayFormatter, FormatOptions};
use datafusion::error::Result;
use datafusion::prelude::{SessionConfig, SessionContext};

pub const TPCH_TABLES: [&str; 8] =
    ["customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"];

/// A session on DataFusion's own reader that splits even small files among its `partitions`.
pub fn own_session(partitions: usize) -> SessionContext {
    let config = SessionConfig::new()
        .with_target_partitions(partitions)
        .with_repartition_file_min_size(1)
        .with_information_schema(true);
    SessionContext::new_with_config(config).enable_url_table()
}

pub fn lamella_session(partitions: usize) -> SessionContext {
    let context = own_session(partitions);
    lamella_datafusion::register(&context).unwrap();
    context
}

pub async fn run(context: &SessionContext, sql: &str) -> Result<Vec<RecordBatch>> {
    context.sql(sql).await?.collect().await
}

/// The rows of the result as text, in their order.
pub async fn rows(context: &SessionContext, sql: &str) -> Result<Vec<String>> {
    let options = FormatOptions::new().with_null("NULL");
    let mut rows = Vec::new();
    for batch in run(context, sql).await? {
        let columns = batch.columns().iter().map(|array| ArrayFormatter::try_new(array, &options));
        let columns: Vec<_> = columns.collect::<Result<_, _>>()?;
        for row in 0..batch.num_rows() {
            let cells: Vec<_> =
                columns.iter().map(|column| column.value(row).to_string()).collect();
            rows.push(cells.join("|"));
        }
    }
    Ok(rows)
}

pub async fn sorted_rows(context: &SessionContext, sql: &str) -> Result<Vec<String>> {
    let mut rows = rows(context, sql).await?;
    rows.sort();
    Ok(rows)
}

pub async fn create_table(context: &SessionContext, name: &str, path: &Path) -> Result<()> {
    let path = path.display();
    let sql =
        format!("CREATE OR REPLACE EXTERNAL TABLE {name} STORED AS PARQUET LOCATION '{path}'");
    run(context, &sql).await.map(drop)
}

/// The folder that the environment variable `name` gives, or else a line that says what is skipped.
pub fn folder_from(name: &str, skipped: &str) -> Option<PathBuf> {
    let folder = std::env::var_os(name).map(|folder| std::fs::canonicalize(folder).unwrap());
    if folder.is_none() {
        // Written past the test runner, which would hide it.
        let line = format!("SKIPPED: {skipped}, since {name} is not set\n");
        std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
    }
    folder
}

/// A statement or a query of a `.slt` script.
pub struct Record {
    pub line: usize,
    pub sql: String,
}

pub fn read_script(path: &Path) -> Vec<Record> {
    let text = std::fs::read_to_string(path).unwrap();
    let mut records = Vec::new();
    let mut lines = text.lines().enumerate();
    while let Some((number, line)) = lines.next() {
        if let Some(included) = line.strip_prefix("include ") {
            records.extend(read_script(&path.with_file_name(included)));
        } else if line.starts_with("statement ") || line.starts_with("query") {
            let rest = lines.by_ref().map(|(_, line)| line);
            let sql: Vec<_> = rest.take_while(|line| !line.is_empty() && *line != "----").collect();
            records.push(Record { line: number + 1, sql: sql.join("\n") });
        }
    }
    records
}

/// The 22 queries, from the `datafusion-sqllogictest` package at `package`.
pub fn tpch_queries(package: &Path) -> Vec<String> {
    let script = |number| package.join(format!("test_files/tpch/answers/q{number}.slt.part"));
    (1..=22).map(|number| read_script(&script(number)).swap_remove(0).sql).collect()
}

pub async fn create_tpch_tables(context: &SessionContext, folder: &Path) {
    for table in TPCH_TABLES {
        create_table(context, table, &folder.join(format!("{table}.parquet"))).await.unwrap();
    }
}
