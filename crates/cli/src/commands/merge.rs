//! `lamella merge`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use lamella_dataset_writer::{Original, merge};
use lamella_writer::Options;

use super::rewrite::inputs::Inputs;
use super::rewrite::output::{FileOutput, check_outside_inputs, with_advice};
use super::rewrite::protection::Protection;
use crate::keys::Keys;
use crate::limits::Limits;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella merge january.parquet february.parquet winter.parquet
  lamella merge trips/ trips.parquet")]
pub struct Args {
    /// Parquet files, folders, globs or URLs, or - for standard input
    #[arg(value_name = "IN", required = true, value_hint = clap::ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,
    /// The file to write, or - for standard output. It appears only once it is whole
    #[arg(value_name = "OUT", value_hint = clap::ValueHint::FilePath)]
    output: PathBuf,
    /// Replace OUT if it exists; it may then be an input too
    #[arg(long)]
    force: bool,
    /// Use this many threads [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    keys: Keys,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    protection: Protection,
}

pub fn run(args: Args) -> Result<ExitCode> {
    write(&args).map_err(with_advice)?;
    Ok(ExitCode::SUCCESS)
}

fn write(args: &Args) -> Result<()> {
    let output = FileOutput::new(&args.output, args.force)?;
    check_outside_inputs(&args.output, &args.inputs)?;
    let mut inputs = Inputs::open(&args.inputs, args.limits.apply(args.keys.options()?))?;
    let dataset = inputs.dataset()?;

    let threads = args.threads.map_or(0, NonZeroUsize::get);
    let options = args.protection.apply(Options::default().threads(threads))?;
    let mut original = Original::of(&dataset.scan().threads(threads), options)?;
    original.paths.extend(inputs.stream_paths);
    args.protection.check(&original)?;

    let mut writer = output.start(&original)?;
    merge(&dataset, &mut writer, threads)?;
    output.finish(writer)
}
