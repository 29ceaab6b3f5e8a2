//! Each way into Lamella, and each thing that is pushed down to it.

mod common;

use std::sync::Arc;

use common::{lamella_session, own_session, rows, run, sorted_rows};
use datafusion::execution::object_store::ObjectStoreUrl;
use datafusion::object_store::memory::InMemory;
use datafusion::prelude::{ParquetReadOptions, SessionContext};
use lamella::ParquetFile;
use tempfile::TempDir;

const ROWS: &str = "SELECT value AS id, 'name ' || (value % 100) AS name, \
    named_struct('low', value % 10, 'text', repeat(CAST(value AS VARCHAR), 20)) AS parts \
    FROM generate_series(0, 39999)";

/// A file that Lamella has written: `ROWS`, in ten row groups.
async fn written(context: &SessionContext) -> (TempDir, String) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("t.parquet").display().to_string();
    let options = "'format.max_row_group_size' 4000, 'format.compression' 'uncompressed'";
    run(context, &format!("COPY ({ROWS} ORDER BY id) TO '{path}' OPTIONS ({options})"))
        .await
        .unwrap();
    (folder, path)
}

/// The sum of a metric over the scans that Lamella runs for `sql`.
async fn metric(context: &SessionContext, sql: &str, name: &str) -> usize {
    let plan = context.sql(sql).await.unwrap().create_physical_plan().await.unwrap();
    datafusion::physical_plan::collect(plan.clone(), context.task_ctx()).await.unwrap();
    let mut total = 0;
    let mut nodes = vec![plan];
    while let Some(node) = nodes.pop() {
        let value = node.metrics().and_then(|metrics| metrics.sum_by_name(name));
        total += value.map_or(0, |value| value.as_usize());
        nodes.extend(node.children().into_iter().cloned());
    }
    total
}

#[tokio::test]
async fn copy_writes_what_datafusions_own_reader_reads() {
    let (_folder, path) = written(&lamella_session(2)).await;
    let file = ParquetFile::open(&path).unwrap();
    assert!(file.footer().created_by().unwrap().to_lowercase().contains("lamella"));
    assert_eq!(file.footer().row_groups().len(), 10);

    let own = own_session(1);
    let read = rows(&own, &format!("SELECT * FROM '{path}'")).await.unwrap();
    assert_eq!(read, rows(&own, ROWS).await.unwrap());
}

#[tokio::test]
async fn a_copy_that_fails_leaves_no_file() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("t.parquet");
    let failing = "SELECT 1 / (30000 - value) FROM generate_series(0, 39999)";
    let sql = format!("COPY ({failing}) TO '{}'", path.display());
    assert!(run(&lamella_session(1), &sql).await.is_err());
    assert!(!path.exists());
}

#[tokio::test]
async fn every_kind_of_table_is_scanned_by_lamella() {
    let context = lamella_session(2);
    let (_folder, path) = written(&context).await;
    common::create_table(&context, "created", path.as_ref()).await.unwrap();
    context.register_parquet("registered", &path, ParquetReadOptions::new()).await.unwrap();
    for table in ["created", "registered", &format!("'{path}'")] {
        let sql = format!("SELECT name FROM {table} WHERE id = 12345");
        assert_eq!(rows(&context, &sql).await.unwrap(), ["name 45"]);
        let explained = rows(&context, &format!("EXPLAIN ANALYZE {sql}")).await.unwrap().concat();
        assert!(explained.contains("file_type=lamella"), "{explained}");
        assert!(explained.contains("row_groups_skipped=9"), "{explained}");
    }
}

#[tokio::test]
async fn little_is_read_for_a_small_answer() {
    let context = lamella_session(1);
    let (_folder, path) = written(&context).await;
    common::create_table(&context, "t", path.as_ref()).await.unwrap();
    let everything = metric(&context, "SELECT * FROM t", "bytes_scanned").await;
    for (sql, expected) in [
        ("SELECT count(*), min(id), max(id) FROM t", "40000|0|39999"),
        ("SELECT sum(parts['low']) FROM t", "180000"),
        ("SELECT length(parts['text']) FROM t LIMIT 1", "20"),
        ("SELECT length(parts['text']) FROM t WHERE id * 2 = 20", "40"),
        ("SELECT length(parts['text']) FROM t ORDER BY id DESC LIMIT 1", "100"),
        ("SELECT length(parts['text']) FROM (VALUES (77)) AS v (k) JOIN t ON k = id", "40"),
    ] {
        assert_eq!(rows(&context, sql).await.unwrap(), [expected], "{sql}");
        let scanned = metric(&context, sql, "bytes_scanned").await;
        assert!(scanned < everything / 4, "{sql} read {scanned} of {everything}");
    }
}

#[tokio::test]
async fn an_order_that_holds_across_row_groups_spares_the_sort() {
    let context = lamella_session(1);
    let (_folder, path) = written(&context).await;
    let plan = rows(&context, &format!("EXPLAIN SELECT id FROM '{path}' ORDER BY id")).await;
    assert!(!plan.unwrap().concat().contains("SortExec"));
}

#[tokio::test]
async fn partitions_and_differing_schemas_read_as_with_datafusions_own_reader() {
    let folder = TempDir::new().unwrap();
    let root = folder.path().display();
    let writer = lamella_session(1);
    for (name, select) in [
        ("year=2025/a", "SELECT CAST(value AS INT) AS id FROM generate_series(1, 50)"),
        ("year=2026/b", "SELECT 'x' || value AS tag, value AS id FROM generate_series(40, 90)"),
    ] {
        run(&writer, &format!("COPY ({select}) TO '{root}/{name}.parquet'")).await.unwrap();
    }
    let create = format!(
        "CREATE EXTERNAL TABLE t (id BIGINT, tag VARCHAR, year INT) STORED AS PARQUET \
         PARTITIONED BY (year) LOCATION '{root}/'"
    );
    let sessions = [own_session(2), lamella_session(2)];
    for session in &sessions {
        run(session, &create).await.unwrap();
    }
    for condition in
        ["true", "tag IS NULL", "id > 45 AND year = 2025", "tag = 'x41' OR id + year = 2030"]
    {
        let sql = format!("SELECT * FROM t WHERE {condition}");
        let expected = sorted_rows(&sessions[0], &sql).await.unwrap();
        assert!(!expected.is_empty());
        assert_eq!(sorted_rows(&sessions[1], &sql).await.unwrap(), expected, "{condition}");
    }
}

#[tokio::test]
async fn an_object_store_serves_ranges() {
    let context = lamella_session(3);
    let url = ObjectStoreUrl::parse("memory://store").unwrap();
    context.register_object_store(url.as_ref(), Arc::new(InMemory::new()));
    let options = "'format.max_row_group_size' 4000, 'format.compression' 'uncompressed'";
    let copy = format!("COPY ({ROWS}) TO 'memory://store/t.parquet' OPTIONS ({options})");
    run(&context, &copy).await.unwrap();
    for condition in ["true", "id = 31234", "parts['text'] LIKE '%999%' AND id % 2 = 1"] {
        let stored = format!("SELECT * FROM 'memory://store/t.parquet' WHERE {condition}");
        let expected =
            sorted_rows(&context, &format!("SELECT * FROM ({ROWS}) WHERE {condition}")).await;
        assert_eq!(sorted_rows(&context, &stored).await.unwrap(), expected.unwrap());
    }
}

#[tokio::test]
async fn floats_compare_as_datafusion_compares_them() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("t.parquet").display().to_string();
    let values = "SELECT CAST(column1 AS DOUBLE) AS x \
        FROM (VALUES ('-NaN'), ('NaN'), ('-0.0'), ('0.0'), ('1.5'), ('-inf'), (NULL))";
    let context = lamella_session(1);
    run(&context, &format!("COPY ({values}) TO '{path}'")).await.unwrap();
    for condition in ["x < 1", "x > 1", "x = 0", "x >= 0", "x != 0", "NOT x <= 0", "x IN (0, 1.5)"]
    {
        let expected = rows(&context, &format!("SELECT x FROM ({values}) WHERE {condition}")).await;
        let found = rows(&context, &format!("SELECT x FROM '{path}' WHERE {condition}")).await;
        assert_eq!(found.unwrap(), expected.unwrap(), "{condition}");
    }
}

#[tokio::test]
async fn an_error_names_its_file_and_place() {
    let context = lamella_session(2);
    let (_folder, path) = written(&context).await;
    let chunk = ParquetFile::open(&path).unwrap().footer().chunk_location(3, 0).unwrap().range;
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[chunk.end as usize - 1] ^= 1;
    std::fs::write(&path, bytes).unwrap();

    let error =
        run(&context, &format!("SELECT sum(id) FROM '{path}'")).await.unwrap_err().to_string();
    assert!(error.contains("t.parquet: row group 3, column \"id\", page"), "{error}");
}
