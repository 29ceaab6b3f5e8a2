use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, anyhow, bail, ensure};
use arrow_schema::TimeUnit;
use indicatif::{HumanBytes, HumanCount};
use lamella_inspect::{Error, Recovery, Salvage, SalvageOptions};
use lamella_writer::{Options, OutputOptions, Writer};

use crate::input::{Input, time_unit};
use crate::inspection::{Report, counted, one_file, span, without_footer};
use crate::progress::Progress;

/// The exit status when some of the data is recovered and some is lost.
const PARTIAL: u8 = 3;

/// Write the rows of a damaged file that can be trusted to a new one, and say which are lost
#[derive(clap::Args)]
#[command(mut_arg("files", |files| one_file(files).value_name("IN")))]
#[command(
    after_help = "The exit status is 0 if everything is recovered, 3 if some of it is, and 1 if nothing is.

Examples:
  lamella salvage damaged.parquet rescued.parquet
  lamella salvage damaged.parquet rescued.parquet --keep-nulls
  lamella salvage cut-off.parquet rescued.parquet --like yesterday.parquet"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The file to write, which must not exist
    #[arg(index = 2, value_name = "OUT", value_hint = clap::ValueHint::FilePath)]
    output: PathBuf,
    /// If IN has no footer: a sound file with the same schema, writer and codecs
    #[arg(long, value_name = "GOOD", value_hint = clap::ValueHint::FilePath)]
    like: Option<PathBuf>,
    /// With --like: the rows in each row group but the last, if the pages leave that open
    #[arg(long, value_name = "N", requires = "like")]
    row_group_rows: Option<NonZeroU64>,
    /// Keep rows that have lost some columns, with nulls in those
    #[arg(long)]
    keep_nulls: bool,
    /// Write the rows of an encrypted file, unencrypted
    #[arg(long)]
    plaintext: bool,
    /// Read INT96 timestamps in this unit [default: one that holds them all]
    #[arg(long, value_name = "UNIT", value_parser = time_unit())]
    int96_unit: Option<TimeUnit>,
    /// Report as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    ensure!(
        !args.output.exists(),
        "{} exists, and salvage writes over nothing",
        args.output.display()
    );
    let inputs = args.input.files.clone();
    let salvage = plan(&mut args)?;
    let recovery = salvage.recovery();
    let is_written = recovery.recovered > 0 || recovery.is_complete();
    if is_written {
        write(&salvage, &inputs, &args.output)?;
    }
    let printed = print(recovery, is_written, &args);
    // A loss must show in the status even if nobody reads the report to its end.
    if !recovery.is_complete() {
        return Ok(if is_written { ExitCode::from(PARTIAL) } else { ExitCode::FAILURE });
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

/// Nobody can read the `output` who cannot read the `inputs`.
fn write(salvage: &Salvage, inputs: &[PathBuf], output: &Path) -> Result<()> {
    let file = OutputOptions::default().replace(false).copy_of(inputs).create(output)?;
    // A category that no row has is kept, unless it may be the value of a row that was lost.
    let is_complete = salvage.recovery().is_complete();
    let options = Options::default().like(salvage.footer()).unused_categories(is_complete);
    let mut writer = Writer::to_file(file, salvage.schema(), &options)?;
    let progress = Progress::new(salvage.recovery().recovered);
    salvage.read(|batch| {
        progress.advance(batch.num_rows() as u64);
        anyhow::Ok(writer.write(&batch)?)
    })?;
    writer.finish()?;
    Ok(())
}

fn plan(args: &mut Args) -> Result<Salvage> {
    let options = SalvageOptions {
        keep_nulls: args.keep_nulls,
        plaintext: args.plaintext,
        row_group_rows: args.row_group_rows.map(NonZeroU64::get),
        int96_unit: args.int96_unit,
        threads: 0,
    };
    let planned = match args.input.open() {
        Ok(file) => Salvage::new(file, &options),
        Err(error) => match (without_footer(&error), &args.like) {
            (None, _) => return Err(error),
            (Some(_), None) => bail!(
                "{error:#}\nOnly the footer has the schema. \
                 Name a sound file that has the same one with --like."
            ),
            (Some(source), Some(like)) => {
                args.input.files = vec![like.clone()];
                Salvage::without_footer(source, &args.input.open()?, &options)
            }
        },
    };
    planned.map_err(|error| match error {
        Error::Encrypted => anyhow!("{error}; pass --plaintext if that is what you want"),
        other => other.into(),
    })
}

fn print(recovery: &Recovery, is_written: bool, args: &Args) -> Result<()> {
    let mut out = Report::new();
    if args.json {
        let mut report = serde_json::to_value(recovery)?;
        report["complete"] = recovery.is_complete().into();
        out.json(&report)?;
        return Ok(out.finish()?);
    }
    let losses = recovery.losses.iter().map(|loss| {
        let nulled =
            if args.keep_nulls && loss.field != loss.column { loss.field.as_str() } else { "" };
        [
            span(&loss.rows),
            loss.row_group.to_string(),
            loss.column.clone(),
            nulled.into(),
            loss.cause.clone(),
        ]
    });
    out.table([">rows lost", ">row group", "column", "null is all of", "cause"], losses)?;
    if !recovery.losses.is_empty() {
        out.line("")?;
    }
    if !recovery.dropped.is_empty() {
        let spans: Vec<_> = recovery.dropped.iter().map(span).collect();
        out.line(format_args!("Left out: rows {}.", spans.join(", ")))?;
    }
    if let Some(tail) = &recovery.tail {
        let first = recovery.rows;
        let size = HumanBytes(tail.bytes.end - tail.bytes.start);
        out.line(format_args!(
            "Lost: any rows from {first} on ({size} from byte {}): {}.",
            tail.bytes.start, tail.cause
        ))?;
        if tail.ambiguous && args.row_group_rows.is_none() {
            out.line(
                "If you know how many rows the writer put in a row group, pass --row-group-rows.",
            )?;
        }
    }
    if is_written && recovery.unchecked_pages > 0 {
        let pages = counted(recovery.unchecked_pages, "page");
        out.line(format_args!(
            "No CRC covers {pages}: a changed value that still decodes cannot be seen there."
        ))?;
    }
    let rows = counted(recovery.recovered, "row");
    let output = args.output.display();
    let summary = if !is_written {
        "Nothing could be recovered, so no file was written.".into()
    } else if recovery.is_complete() {
        format!("Recovered all {rows} to {output}.")
    } else if recovery.tail.is_none() {
        format!("Recovered {rows} of {} to {output}.", HumanCount(recovery.rows))
    } else {
        format!("Recovered {rows} to {output}.")
    };
    out.line(summary)?;
    Ok(out.finish()?)
}
