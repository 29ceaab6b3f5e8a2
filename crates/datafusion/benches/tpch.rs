//! Lamella against DataFusion's own reader, with and without its filter pushdown: whole scans and TPC-H.
//!
//! `LAMELLA_TPCH` is a folder from `tpchgen-cli parquet`, and `LAMELLA_SQLLOGICTEST` the unpacked
//! `datafusion-sqllogictest` package, which has the queries. `LAMELLA_SCANS` may name another folder
//! of files to scan. The arguments are the number of rounds, and then the cases to run.

#[path = "../tests/common/mod.rs"]
mod common;

use std::path::Path;
use std::time::Instant;

use common::{create_tpch_tables, folder_from, tpch_queries};
use datafusion::prelude::{SessionConfig, SessionContext};
use futures::TryStreamExt;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const READERS: [&str; 3] = ["own", "own, pushdown", "Lamella"];

struct Case {
    name: String,
    sql: String,
}

#[tokio::main]
async fn main() {
    let Some(data) = folder_from("LAMELLA_TPCH", "the benchmark") else { return };
    let Some(package) = folder_from("LAMELLA_SQLLOGICTEST", "the benchmark") else { return };
    let scanned = folder_from("LAMELLA_SCANS", "other files").unwrap_or_else(|| data.clone());
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let rounds = arguments.next().map_or(5, |rounds| rounds.parse().expect("a number of rounds"));
    let chosen: Vec<_> = arguments.collect();

    // One reader alone lets a tool such as `time` see its peak memory.
    let only = std::env::var("LAMELLA_READER").ok();
    let mut sessions = Vec::new();
    for reader in READERS.into_iter().filter(|it| only.as_ref().is_none_or(|only| only == it)) {
        let session = session(reader);
        create_tpch_tables(&session, &data).await;
        sessions.push((reader, session));
    }
    let queries = tpch_queries(&package).into_iter().zip(1..);
    let queries = queries.map(|(sql, number)| Case { name: format!("q{number}"), sql }).collect();
    for mut cases in [scans(&scanned), queries] {
        cases.retain(|case| chosen.is_empty() || chosen.iter().any(|it| is_chosen(&case.name, it)));
        race(&cases, &sessions, rounds).await;
    }
}

fn is_chosen(name: &str, choice: &str) -> bool {
    name == choice || name.trim_end_matches(char::is_numeric) == choice || name.ends_with(choice)
}

fn session(reader: &str) -> SessionContext {
    let mut config = SessionConfig::new();
    let parquet = &mut config.options_mut().execution.parquet;
    parquet.pushdown_filters = reader == "own, pushdown";
    parquet.reorder_filters = parquet.pushdown_filters;
    let context = SessionContext::new_with_config(config).enable_url_table();
    if reader == "Lamella" {
        lamella_datafusion::register(&context).unwrap();
    }
    context
}

/// `SELECT *` of each file in `folder` that is large enough to time.
fn scans(folder: &Path) -> Vec<Case> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.is_file() && path.metadata().unwrap().len() > 100_000);
    paths.retain(|path| path.extension().is_some_and(|it| it == "parquet"));
    paths.sort();
    let case = |path: &Path| Case {
        name: path.file_name().unwrap().display().to_string(),
        sql: format!("SELECT * FROM '{}'", path.display()),
    };
    paths.iter().map(|path| case(path)).collect()
}

/// Prints each reader's best time for each case. They take turns, so that they share any noise.
async fn race(cases: &[Case], sessions: &[(&str, SessionContext)], rounds: usize) {
    let mut ratios = Vec::new();
    for case in cases {
        let mut best = vec![f64::INFINITY; sessions.len()];
        for _ in 0..rounds {
            for ((_, session), best) in sessions.iter().zip(&mut best) {
                *best = best.min(milliseconds(session, &case.sql).await);
            }
        }
        print!("{:32}", case.name);
        for ((reader, _), time) in sessions.iter().zip(&best) {
            print!("  {reader} {time:7.1} ms");
        }
        if let [own, pushdown, lamella] = best[..] {
            ratios.push(own.min(pushdown) / lamella);
            print!("  {:.2}x", own.min(pushdown) / lamella);
        }
        println!();
    }
    if let Some(worst) = ratios.iter().copied().reduce(f64::min) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("geometric mean {mean:.2}x, worst {worst:.2}x\n");
    }
}

async fn milliseconds(session: &SessionContext, sql: &str) -> f64 {
    let began = Instant::now();
    let mut batches = session.sql(sql).await.unwrap().execute_stream().await.unwrap();
    while batches.try_next().await.unwrap().is_some() {}
    began.elapsed().as_secs_f64() * 1e3
}
