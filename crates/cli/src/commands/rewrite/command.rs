//! The arguments of `rewrite`, and the way of the rows from the inputs to the output.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use arrow_array::RecordBatch;
use lamella::DatasetBatches;
use lamella_dataset_writer::{DatasetWriter, Error, Original, Sorter};

use super::flags::Flags;
use super::inputs::Inputs;
use super::layout::Layout;
use super::output::{FileOutput, check_outside_inputs, with_advice};
use super::protection::Protection;
use super::streams::ArrowStream;
use crate::input::Selection;
use crate::keys::Keys;
use crate::limits::Limits;
use crate::progress::Progress;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella rewrite old.parquet new.parquet --codec zstd:3
  lamella rewrite parts/ all.parquet --where \"year = 2024\" --bloom-filter user_id
  lamella rewrite trips.parquet trips.parquet --force --sort-by \"day desc, id\"
  lamella rewrite trips.parquet trips/ --partition-by year,month --file-bytes 256MB")]
pub struct Args {
    /// Parquet files, folders, globs or URLs, Arrow IPC streams, or - for standard input
    #[arg(value_name = "IN", required = true, value_hint = clap::ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,
    /// A file, a folder with / at its end, or - for standard output. It appears once it is whole
    #[arg(value_name = "OUT", value_hint = clap::ValueHint::AnyPath)]
    output: PathBuf,
    /// Replace OUT, or all the Parquet files under it; it may then be an input too
    #[arg(long)]
    force: bool,
    #[command(flatten, next_help_heading = "How to arrange the rows")]
    layout: Layout,
    #[command(flatten, next_help_heading = "What to read")]
    selection: Selection,
    #[command(flatten)]
    keys: Keys,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten, next_help_heading = "How to write")]
    flags: Flags,
    #[command(flatten)]
    protection: Protection,
}

/// The rows that are written.
enum Batches {
    Stream(Box<ArrowStream>),
    Scan(Box<DatasetBatches>),
}

impl Batches {
    fn send_to(self, mut take: impl FnMut(&RecordBatch) -> Result<()>) -> Result<()> {
        match self {
            Self::Stream(stream) => {
                for batch in stream {
                    take(&batch?)?;
                }
            }
            Self::Scan(batches) => {
                for batch in Progress::along(*batches) {
                    take(&batch?)?;
                }
            }
        }
        Ok(())
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    write(&args).map_err(with_advice)?;
    Ok(ExitCode::SUCCESS)
}

fn write(args: &Args) -> Result<()> {
    let is_folder = args.layout.makes_folder(&args.output)?;
    let file = (!is_folder).then(|| FileOutput::new(&args.output, args.force)).transpose()?;
    check_outside_inputs(&args.output, &args.inputs)?;

    let (original, batches) = args.read()?;
    match file {
        Some(file) => args.write_file(&file, original, batches),
        None => args.write_folder(original, batches),
    }
}

impl Args {
    fn read(&self) -> Result<(Original, Batches)> {
        let options = self.flags.options().threads(self.selection.threads());
        let options = self.protection.apply(options)?;
        let mut inputs = Inputs::open(&self.inputs, self.limits.apply(self.keys.options()?))?;
        let stream = inputs.take_only_stream(self.selection.is_everything());
        let (mut original, batches) = match stream {
            Some(stream) => {
                (Original::of_schema(stream.schema(), options), Batches::Stream(stream.into()))
            }
            None => {
                let scan = self.selection.scan(&inputs.dataset()?)?;
                let original = Original::of(&scan, options)?;
                self.protection.check(&original)?;
                (original, Batches::Scan(scan.batches()?.into()))
            }
        };
        original.paths.extend(inputs.stream_paths);
        Ok((original, batches))
    }

    /// Rows wait in temporary files no less protected than they are before or after.
    fn encrypts_spills(&self) -> bool {
        self.protection.encrypts() || self.keys.are_given()
    }

    fn write_file(
        &self,
        file: &FileOutput,
        mut original: Original,
        batches: Batches,
    ) -> Result<()> {
        let sort_keys = self.layout.sort_keys();
        if sort_keys.is_empty() {
            let mut writer = file.start(&original)?;
            batches.send_to(|batch| Ok(writer.write(batch)?))?;
            return file.finish(writer);
        }
        let options = self.layout.sorter_options().threads(self.selection.threads());
        let options = options.encrypt_spills(self.encrypts_spills());
        let mut sorter = Sorter::new(&original.schema, &sort_keys, options)?;
        original.options = original.options.sorted_by(sort_keys);
        let mut writer = file.start(&original)?;
        batches.send_to(|batch| Ok(sorter.push(batch)?))?;
        sorter.finish(|batch| writer.write(&batch).map_err(Error::from))?;
        file.finish(writer)
    }

    fn write_folder(&self, original: Original, batches: Batches) -> Result<()> {
        let options = (self.layout.folder_options(original.options, self.force))
            .copy_of(original.paths)
            .key_values(original.key_values)
            .threads(self.selection.threads())
            .encrypt_spills(self.encrypts_spills());
        let mut writer = DatasetWriter::create(&self.output, original.schema, &options)?;
        batches.send_to(|batch| Ok(writer.write(batch)?))?;
        writer.finish()?;
        Ok(())
    }
}
