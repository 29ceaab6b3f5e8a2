use std::process::ExitCode;

use anyhow::Result;
use lamella_inspect::Inspector;
use lamella_inspect::model::{HashProbe, Probe, Verdict};

use crate::input::Input;
use crate::inspection::{Report, cell, leaf, one_file};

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
    /// The value, read as the column's type; for bytes, text or 0x and hexadecimal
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
        let rows = probes.iter().flat_map(|probe| {
            let hashes =
                probe.hashes.iter().map(Some).chain(probe.hashes.is_empty().then_some(None));
            hashes.map(move |hash| row(probe, hash))
        });
        out.table(
            [">row group", "hash", ">block", ">at byte", "bit=state in each word", "verdict"],
            rows,
        )?;
    }
    out.finish()?;
    Ok(ExitCode::SUCCESS)
}

fn row(probe: &Probe, hash: Option<&HashProbe>) -> [String; 6] {
    let verdict = match probe.verdict {
        Verdict::Absent => "absent",
        Verdict::Maybe => "may be present",
        Verdict::Unknown => "unknown",
    };
    [
        probe.row_group.to_string(),
        cell(hash.map(|it| &it.hash)),
        cell(hash.map(|it| format!("{} of {}", it.block, it.blocks))),
        cell(hash.map(|it| it.bytes.start)),
        cell(
            hash.map(|it| {
                it.bits.map(|it| format!("{:>2}={}", it.bit, u8::from(it.set))).join(" ")
            }),
        ),
        probe.reason.as_ref().map_or(verdict.into(), |reason| format!("{verdict}: {reason}")),
    ]
}
