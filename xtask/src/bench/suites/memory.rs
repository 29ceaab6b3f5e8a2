//! The peak resident memory of a command, which must not grow with the file or its row groups.

use anyhow::{Result, anyhow};
use bench_protocol::Job;
use serde_json::json;

use crate::bench::{Bench, Corpus, Program};

pub fn scan(bench: &mut Bench) -> Result<()> {
    peak(bench, "scan")
}

pub fn rewrite(bench: &mut Bench) -> Result<()> {
    peak(bench, "rewrite")
}

fn peak(bench: &mut Bench, command: &'static str) -> Result<()> {
    let mut inputs = bench.inputs_named(Corpus::Main, &["lineitem", "trips"])?;
    inputs.extend(bench.inputs(Corpus::Large)?);
    inputs.retain(|input| bench.wants(&input.name));
    let args = json!({ "cli": bench.build(Program::CLI)? });
    if bench.options.build_only {
        return Ok(());
    }
    println!("\n### Peak memory of lamella {command} --threads {}\n", bench.threads);
    println!("| File | File, MiB | Peak, MiB |\n|---|--:|--:|");
    for input in inputs {
        let job = Job { args: args.clone(), ..bench.job("cli", &input) };
        let measure = bench.ask(Program::Python(command), &job)?.map_err(|e| anyhow!(e))?;
        let size = input.files[0].metadata()?.len();
        let peak = measure.bytes.unwrap_or(0);
        println!("| {} | {} | {} |", input.name, size >> 20, peak >> 20);
    }
    Ok(())
}
