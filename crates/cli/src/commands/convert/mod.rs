mod inputs;
mod output;
mod text_flags;

use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use lamella::StringLayout;
use lamella_convert::export::{self, TextFormat};
use lamella_convert::{Format, import};
use lamella_writer::Writer;

use self::output::Destination;
use self::text_flags::TextFlags;
use super::rewrite::flags::Flags;
use super::rewrite::output::FileOutput;
use super::rewrite::protection::Protection;
use crate::failure::{note, usage};
use crate::input::{Input, Selection};
use crate::keys::Keys;
use crate::limits::Limits;
use crate::progress::Progress;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella convert sales.csv sales.parquet
  lamella convert trips/ trips.jsonl --where 'year = 2024'
  lamella convert 'logs/*.jsonl.gz' events.parquet")]
pub struct Args {
    /// Files, folders, globs or URLs of .csv, .tsv, .jsonl or .arrow; any Parquet that `cat` reads; or -
    #[arg(value_name = "IN", required = true, value_hint = clap::ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,
    /// The file or URL to write, or - for standard output. It appears only once it is whole
    #[arg(value_name = "OUT", value_hint = clap::ValueHint::FilePath)]
    output: PathBuf,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
    /// The format of IN: csv, tsv, jsonl or arrow [default: by its ending, or else Parquet]
    #[arg(long, value_name = "FORMAT", value_parser = format)]
    from: Option<Format>,
    /// The format of OUT: also arrows, for a stream [default: by its ending, or else Parquet]
    #[arg(long, value_name = "FORMAT", value_parser = format)]
    to: Option<Format>,
    #[command(flatten, next_help_heading = "Reading text")]
    text: TextFlags,
    #[command(flatten, next_help_heading = "Reading Parquet")]
    selection: Selection,
    #[command(flatten)]
    keys: Keys,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten, next_help_heading = "Writing Parquet")]
    flags: Flags,
    #[command(flatten)]
    protection: Protection,
}

fn format(name: &str) -> Result<Format> {
    Format::of_ending(name).context("write csv, tsv, jsonl, arrow or arrows")
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    let to = args.to.or_else(|| Format::of_path(&args.output));
    if to.is_none() {
        match inputs::expand(&args.inputs, args.from) {
            Ok(files) => args.inputs = files,
            // A folder with nothing to import is likely to hold Parquet, for which there is advice below.
            Err(_) if args.from.is_none() && args.inputs[0].is_dir() => {}
            Err(error) => return Err(error),
        }
    }
    let input = &args.inputs[0];
    let from = args.from.or_else(|| Format::of_input(input).filter(|_| !input.is_dir()));
    let is_other_format = |other: &PathBuf| Format::of_input(other) != from;
    if args.from.is_none() && from.is_some() && args.inputs.iter().any(is_other_format) {
        return Err(usage("all of IN must be of one format; --from chooses one in a folder"));
    }
    match (from, to) {
        (None, Some(to)) => args.export(to)?,
        (Some(_), Some(_)) => return Err(usage("IN or OUT must be Parquet")),
        (None, None) => {
            return Err(usage(
                "neither name ends in .csv, .tsv, .jsonl or .arrow; give --from or --to, or use \
                 `lamella rewrite` from Parquet to Parquet",
            ));
        }
        (Some(_), None) if !args.selection.is_everything() => {
            return Err(usage(
                "text and Arrow are converted whole; `lamella rewrite` can then choose rows and columns",
            ));
        }
        (Some(from), None) => args.import(from)?,
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn import(&self, format: Format) -> Result<()> {
        // A name such as a.xlsx or a.csv.gz must not be given to Parquet.
        if let Err(error) = FileOutput::new(&self.output, true) {
            let is_name = self.output != Path::new("-") && error.is::<clap::Error>();
            return Err(if is_name {
                usage("OUT is named like a format that `convert` does not write")
            } else {
                error
            });
        }
        let destination = Destination::new(&self.output, self.force)?;
        let inputs = inputs::open(&self.inputs, &self.keys, &self.limits)?;
        let threads = self.selection.threads();
        let reading = self.text.options(threads);
        let writing = self.protection.apply(self.flags.options().threads(threads))?;

        let notes = if let Some(path) = destination.ordinary_file() {
            let create = |schema| {
                Ok(Writer::to_file(destination.create(path, &self.inputs)?, schema, &writing)?)
            };
            let imported = import::to_parquet(&inputs, format, &reading, create)?;
            imported.writer.finish()?;
            imported.notes
        } else {
            // A late row can make the file start again, which a pipe cannot.
            let create = |schema| Ok(Writer::new(tempfile::tempfile()?, schema, &writing)?);
            let imported = import::to_parquet(&inputs, format, &reading, create)?;
            let mut whole = imported.writer.into_inner()?;
            whole.rewind()?;
            destination.write(&self.inputs, |out| {
                io::copy(&mut whole, out)?;
                Ok(())
            })?;
            imported.notes
        };
        for (name, text) in notes {
            note(format_args!("{name}: {text}"));
        }
        Ok(())
    }

    fn export(&self, format: Format) -> Result<()> {
        let destination = Destination::new(&self.output, self.force)?;
        let files = self.inputs.clone();
        let dataset =
            Input { files, keys: self.keys.clone(), limits: self.limits.clone() }.dataset()?;
        let mut scan = self.selection.scan(&dataset)?;
        let is_arrow = matches!(format, Format::ArrowFile | Format::ArrowStream);
        if is_arrow && !self.selection.strings_as_bytes {
            // Views would carry whole pages into the output, with rows that were not asked for.
            scan = scan.each_file(|scan| scan.strings(StringLayout::Offsets));
        }
        let batches = scan.clone().batches()?;
        let schema = batches.schema();
        let batches = Progress::along(batches);
        let delimited =
            |usual| TextFormat::Delimited { delimiter: self.text.delimiter.unwrap_or(usual) };
        let sources: Vec<_> = dataset.names().map(PathBuf::from).collect();
        destination.write(&sources, |out| {
            let text_format = match format {
                Format::ArrowStream => return Ok(export::arrow_stream(&schema, batches, out)?),
                Format::ArrowFile => {
                    let unpack = export::dictionaries_change(&schema, scan.batches()?)?;
                    return Ok(export::arrow_file(&schema, batches, unpack, out)?);
                }
                Format::Csv => delimited(b','),
                Format::Tsv => delimited(b'\t'),
                _ => TextFormat::JsonLines,
            };
            Ok(export::text(&schema, batches, text_format, self.selection.threads(), out)?)
        })
    }
}
