//! The peak resident memory of a command, which must not grow with the file or its row groups.

use anyhow::{Result, anyhow};

use crate::bench::case::Entry;
use crate::bench::corpus::Corpus;
use crate::bench::program::{Program, Version};
use crate::bench::race::Bench;

const MIB: u64 = 1 << 20;

pub fn scan(bench: &mut Bench) -> Result<()> {
    print_peaks(bench, "scan")
}

pub fn rewrite(bench: &mut Bench) -> Result<()> {
    print_peaks(bench, "rewrite")
}

fn print_peaks(bench: &mut Bench, command: &'static str) -> Result<()> {
    let mut inputs = Corpus::Generated.inputs_named(bench.options, &["lineitem", "trips"])?;
    inputs.extend(Corpus::Large.inputs(bench.options)?);
    inputs.extend(Corpus::Real.inputs_named(bench.options, &["lines", "sources"])?);
    inputs.retain(|input| bench.options.wants_case(&input.name));

    let program = Program::Command(command);
    bench.builder.command(program, Version::Present)?;
    if bench.options.build_only {
        return Ok(());
    }
    println!("\n### Peak memory of lamella {command} --threads {}\n", bench.threads());
    println!("| File | File, MiB | Peak, MiB |\n|---|--:|--:|");
    for input in inputs {
        let entry = Entry::lamella(program, &bench.job("cli", &input));
        let measure = bench.ask(&entry)?.map_err(|reason| anyhow!(reason))?;
        let size = input.files[0].metadata()?.len();
        let peak = measure.bytes.unwrap_or(0);
        println!("| {} | {} | {} |", input.name, size / MIB, peak / MIB);
    }
    Ok(())
}
