//! Lamella beside its peers. A suite lists cases, and a race times them and prints the table.

mod case;
mod chart;
mod corpus;
mod options;
mod program;
mod race;
mod row;
mod suites;
mod table;
mod worker;

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;

use self::options::Options;
use self::race::Bench;

/// Time Lamella beside its peers, alternating on the same pinned cores (Linux).
#[derive(clap::Args)]
pub struct Arguments {
    /// The suites to run
    #[arg(default_value = "real-read", value_parser = PossibleValuesParser::new(suites::names()))]
    suites: Vec<String>,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let mut bench = Bench::new(&arguments.options);
    for threads in &arguments.options.threads {
        bench.use_threads(threads.get());
        for suite in suites::named(&arguments.suites) {
            suite(&mut bench)?;
        }
    }
    let failures = bench.failures();
    ensure!(failures.is_empty(), "these cases have no result:\n{}", failures.join("\n"));
    Ok(())
}
