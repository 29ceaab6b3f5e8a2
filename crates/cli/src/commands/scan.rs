use std::hint::black_box;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use indicatif::{HumanBytes, HumanCount};

use crate::input::{Input, Selection};
use crate::progress::Progress;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella scan trips.parquet
  lamella scan trips.parquet --columns fare --threads 1 --json")]
pub struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    selection: Selection,
    /// Report as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let start = Instant::now();
    let mut batches = args.selection.scan(&args.input.dataset()?)?.batches()?;
    for batch in Progress::along(&mut batches) {
        black_box(batch?);
    }
    let metrics = batches.metrics();
    let time = start.elapsed();
    let report = if args.json {
        let report = serde_json::json!({
            "rows": metrics.rows,
            "bytes_read": metrics.bytes_read,
            "pages_decoded": metrics.pages_decoded,
            "seconds": time.as_secs_f64(),
        });
        report.to_string()
    } else {
        format!(
            "rows           {}\nbytes read     {}\npages decoded  {}\ntime           {time:.1?}",
            HumanCount(metrics.rows),
            HumanBytes(metrics.bytes_read),
            HumanCount(metrics.pages_decoded),
        )
    };
    writeln!(io::stdout(), "{report}")?;
    Ok(ExitCode::SUCCESS)
}
