//! `cargo xtask conformance`: a table of checks by section of the specification.

mod answers;
mod examples;
mod features;
mod files;
mod filters;
mod keys;
mod options;
mod report;
mod values;
mod variants;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::options::Options;
use crate::report::Report;

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    if options.digest {
        let stream = arrow_ipc::reader::StreamReader::try_new(std::io::stdin(), None)?;
        println!("{}", values::Table::new(&stream.schema(), stream)?.digest());
        return Ok(ExitCode::SUCCESS);
    }

    let mut report = Report::default();
    examples::check(&mut report);
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let mut found = files::check(&fixtures, &options, &mut report)?;
    if let Some(corpus) = &options.corpus {
        found = files::check(corpus, &options, &mut report)?;
    }
    ensure!(found > 0, "found no Parquet file to check");
    Ok(if report.print() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
