use std::collections::HashSet;
use std::process::ExitCode;

use anyhow::{Result, bail};
use lamella_inspect::Inspector;
use lamella_inspect::model::{HashProbe, Probe, Verdict};

use crate::input::Input;
use crate::inspection::{Report, cell, leaf, one_file, short};

/// Ask each row group's Bloom filter whether a column may hold a value
#[derive(clap::Args)]
#[command(mut_arg("files", one_file))]
#[command(
    after_help = "A hash has one bit in each of its block's eight words. A value is absent if any is 0.

Examples:
  lamella bloom trips.parquet --column vendor CMT
  lamella bloom trips.parquet --column day 2024-03-01 --json"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The value, as `cat` prints it or as it is written in SQL
    #[arg(index = 2, allow_negative_numbers = true)]
    value: String,
    /// The leaf column, such as a or b.c
    #[arg(long, short, value_name = "NAME")]
    column: String,
    /// Report as one JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let inspector = Inspector::new(args.input.open()?);
    let probes = inspector.probe(leaf(&inspector, &args.column)?, &args.value)?;
    let mut out = Report::new();
    if args.json {
        out.json(&probes)?;
    } else {
        table(&probes, &mut out)?;
    }
    out.finish()?;
    if probes.iter().any(|probe| probe.verdict == Verdict::NeedsKey) {
        bail!("the column is encrypted: give its key with --key-file");
    }
    Ok(ExitCode::SUCCESS)
}

fn table(probes: &[Probe], out: &mut Report) -> Result<()> {
    let mut lookups: Vec<_> = probes.iter().flat_map(|probe| &probe.hashes).collect();
    let mut shown = HashSet::new();
    lookups.retain(|lookup| shown.insert(&lookup.hash));
    let rows = lookups
        .iter()
        .map(|lookup| [short(&lookup.value, 40), short(&lookup.hashed, 40), lookup.hash.clone()]);
    if !lookups.is_empty() {
        out.table(["value", "bytes hashed", "hash"], rows)?;
        out.line("")?;
    }

    let mut rows = Vec::new();
    for probe in probes {
        if probe.hashes.is_empty() {
            rows.push(row(probe, None));
        }
        rows.extend(probe.hashes.iter().map(|hash| row(probe, Some(hash))));
    }
    let titles = [">row group", "hash", ">block", ">at byte", "bit=state in each word", "verdict"];
    Ok(out.table(titles, rows)?)
}

fn row(probe: &Probe, hash: Option<&HashProbe>) -> [String; 6] {
    let verdict = match (probe.verdict, &probe.reason) {
        (Verdict::Absent, None) => "absent".into(),
        (Verdict::Absent, Some(reason)) => format!("absent: {reason}"),
        (Verdict::Maybe, _) => "may be present".into(),
        (_, reason) => format!("unknown: {}", cell(reason.as_ref())),
    };
    let bits = |hash: &HashProbe| {
        hash.bits.map(|asked| format!("{:>2}={}", asked.bit, u8::from(asked.set))).join(" ")
    };
    [
        probe.row_group.to_string(),
        cell(hash.map(|hash| &hash.hash)),
        cell(hash.map(|hash| format!("{} of {}", hash.block, hash.blocks))),
        cell(hash.map(|hash| hash.bytes.start)),
        cell(hash.map(bits)),
        verdict,
    ]
}
