//! `lamella verify` against `lamella scan`, each as a whole process. A speed-up of 0.5 or more means
//! that verifying takes at most twice a scan's time.

use anyhow::Result;
use bench_protocol::Job;
use serde_json::json;

use crate::bench::{Bench, Case, Corpus, Entry, Program};

pub fn run(bench: &mut Bench) -> Result<()> {
    let inputs = bench.inputs(Corpus::Main)?;
    let cli = bench.build(Program::CLI)?;
    let cases = inputs.iter().map(|input| {
        let job = Job { args: json!({ "cli": cli }), ..bench.job("cli", input) };
        let entries = ["verify", "scan"].map(|command| Entry::python(command, &job));
        Case { name: input.name.clone(), entries: entries.into() }
    });
    bench.race("verify", cases.collect()).map(drop)
}
