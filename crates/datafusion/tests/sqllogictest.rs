//! The scripts of DataFusion's own SQL tests that use Parquet, run with its reader and with Lamella.
//!
//! The two results of each statement are compared with each other, and not with the script's, which
//! come from another version of DataFusion and from data that its package leaves out.
#![cfg(unix)]

mod common;

use std::os::unix::fs::symlink;
use std::path::Path;

use common::{Record, folder_from, lamella_session, own_session, read_script, sorted_rows};
use datafusion::common::runtime::SpawnedTask;
use datafusion::prelude::SessionContext;
use tempfile::TempDir;

/// Each statement whose results differ, as `script:line: reason`.
const KNOWN_DIFFERENCES: &str = include_str!("sqllogictest_differences.txt");

/// The scripts name their files relative to the working folder, so this test has its process to itself.
#[tokio::test(flavor = "multi_thread")]
async fn results_agree() {
    let Some(package) = folder_from("LAMELLA_SQLLOGICTEST", "DataFusion's SQL tests") else {
        return;
    };
    let corpus = folder_from("LAMELLA_CORPUS", "the SQL tests that read parquet-testing");
    let mut scripts = Vec::new();
    for entry in std::fs::read_dir(package.join("test_files")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        if path.extension().is_some_and(|it| it == "slt") && text.to_lowercase().contains("parquet")
        {
            scripts.push(path);
        }
    }
    scripts.sort();

    let mut agreed = 0;
    let mut unexplained = Vec::new();
    for script in &scripts {
        let mut records = read_script(script);
        // Plans name their reader, and so differ by design.
        records.retain(|record| !record.sql.trim_start().to_lowercase().starts_with("explain"));
        let expected = results(&records, own_session(4), &package, corpus.as_deref()).await;
        let found = results(&records, lamella_session(4), &package, corpus.as_deref()).await;
        for ((record, expected), found) in records.iter().zip(expected).zip(found) {
            let place = format!("{}:{}:", script.file_name().unwrap().display(), record.line);
            if expected.as_ref().ok() == found.as_ref().ok() {
                agreed += usize::from(found.is_ok());
            } else if !KNOWN_DIFFERENCES.lines().any(|line| line.starts_with(&place)) {
                let [expected, found] = [expected, found].map(|result| format!("{result:?}"));
                unexplained.push(format!(
                    "{place} {:.300}\n  own: {expected:.300}\n  Lamella: {found:.300}",
                    record.sql
                ));
            }
        }
    }
    println!("{agreed} statements of {} scripts succeed and agree", scripts.len());
    assert!(agreed > 1_000);
    assert!(unexplained.is_empty(), "{}", unexplained.join("\n"));
}

/// Runs `records` in a fresh folder that is laid out as DataFusion's repository is.
async fn results(
    records: &[Record],
    context: SessionContext,
    package: &Path,
    corpus: Option<&Path>,
) -> Vec<Result<Vec<String>, String>> {
    let root = TempDir::new().unwrap();
    let working = root.path().join("datafusion/sqllogictest");
    std::fs::create_dir_all(working.join("test_files/scratch")).unwrap();
    symlink(package.join("data"), working.join("data")).unwrap();
    if let Some(corpus) = corpus {
        symlink(corpus.join("parquet-testing"), root.path().join("parquet-testing")).unwrap();
    }
    std::env::set_current_dir(&working).unwrap();

    // Some queries return the path of a file, which has this name in it.
    let folder_name = root.path().file_name().unwrap().to_str().unwrap();
    let mut results = Vec::new();
    for record in records {
        let context = context.clone();
        let sql = record.sql.clone();
        let result =
            SpawnedTask::spawn(async move { sorted_rows(&context, &sql).await }).join().await;
        results.push(match result {
            Ok(Ok(rows)) => Ok(rows.iter().map(|row| row.replace(folder_name, "")).collect()),
            Ok(Err(error)) => Err(error.to_string()),
            Err(panic) => Err(panic.to_string()),
        });
    }
    results
}
