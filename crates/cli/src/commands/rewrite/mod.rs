pub mod flags;
pub mod protection;
mod streams;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use lamella::StringLayout;
use lamella::metadata::keys;
use lamella_writer::{Options, Writer};

use self::streams::{Opened, Spool};
use super::usage;
use crate::input::{Input, Selection};
use crate::keys::Keys;
use crate::limits::Limits;
use crate::progress::Progress;

/// Write rows to a new Parquet file, merging several inputs into one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella rewrite old.parquet new.parquet --codec zstd:3
  lamella rewrite parts/ all.parquet --where \"year = 2024\" --bloom-filter user_id
  lamella rewrite trips.parquet trips.parquet --force --encoding pickup=delta")]
pub struct Args {
    /// Parquet files, folders, globs or URLs, Arrow IPC streams, or - for standard input
    #[arg(value_name = "IN", required = true, value_hint = clap::ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,
    /// The file to write, or - for standard output. It appears only once it is whole
    #[arg(value_name = "OUT", value_hint = clap::ValueHint::FilePath)]
    output: PathBuf,
    /// Replace OUT if it exists; it may then be an input too
    #[arg(long)]
    force: bool,
    #[command(flatten, next_help_heading = "What to read")]
    selection: Selection,
    #[command(flatten)]
    keys: Keys,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten, next_help_heading = "How to write")]
    flags: flags::Flags,
    #[command(flatten)]
    protection: protection::Protection,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let is_stdout = args.output == Path::new("-");
    if is_stdout && io::stdout().is_terminal() {
        return Err(usage("Parquet is binary; send it to a file or a pipe"));
    }
    let is_free = args.force || is_stdout || !args.output.exists();
    ensure!(is_free, "{} exists; add --force to replace it", args.output.display());

    let mut spool = Spool::default();
    let mut files = Vec::new();
    for path in &args.inputs {
        match streams::open(path)? {
            Opened::Arrow(stream) if args.inputs.len() == 1 && args.selection.is_everything() => {
                let writer = args.create(stream.schema())?;
                return writer.fill(stream);
            }
            Opened::Arrow(stream) => files.push(spool.arrow(stream)?),
            Opened::Pipe(bytes) => files.push(spool.parquet(bytes)?),
            Opened::Other => files.push(path.clone()),
        }
    }
    let dataset =
        Input { files, keys: args.keys.clone(), limits: args.limits.clone() }.dataset()?;
    if args.keys.are_given() {
        args.protection.check(&dataset)?;
    }
    let scan = args.selection.scan(&dataset)?;
    // Views are the quickest to read, but the new file should promise the layouts of the old.
    let mut schema = match args.selection.strings_as_bytes {
        true => scan.schema()?,
        false => scan.clone().each_file(|scan| scan.strings(StringLayout::Stored)).schema()?,
    };
    if !dataset.is_one_file() || !args.selection.keeps_columns() {
        // Spark would believe its own list of columns over the file's.
        Arc::make_mut(&mut schema).metadata.remove(keys::SPARK_SCHEMA);
    }
    let mut writer = args.create(schema)?;
    if let Some(first) = dataset.files().next() {
        // Entries that are text came with the schema.
        for entry in first?.footer().key_values() {
            if let (Ok(key), Some(value)) = (str::from_utf8(entry.key), entry.value)
                && str::from_utf8(value).is_err()
            {
                writer.set_key_value(key, value);
            }
        }
    }
    writer.fill(Progress::along(&mut scan.batches()?).map(|batch| Ok(batch?)))
}

impl Args {
    fn create(&self, schema: SchemaRef) -> Result<Destination> {
        let options: Options =
            self.protection.apply(self.flags.options().threads(self.selection.threads()))?;
        let writer = match (self.output == Path::new("-"), self.force) {
            (true, _) => Writer::new(io::stdout(), schema, &options).map(Destination::Stdout),
            (_, true) => Writer::create(&self.output, schema, &options).map(Destination::File),
            _ => Writer::create_new(&self.output, schema, &options).map(Destination::File),
        };
        writer.map_err(|error| match error {
            lamella_writer::Error::Option(reason) => usage(&crate::terminal::escape(&reason)),
            other => other.into(),
        })
    }
}

#[expect(clippy::large_enum_variant, reason = "there is only one")]
enum Destination {
    Stdout(Writer<io::Stdout>),
    File(Writer),
}

impl Destination {
    fn set_key_value(&mut self, key: &str, value: &[u8]) {
        match self {
            Self::Stdout(writer) => writer.set_key_value(key, value),
            Self::File(writer) => writer.set_key_value(key, value),
        }
    }

    fn fill(self, batches: impl Iterator<Item = Result<RecordBatch>>) -> Result<ExitCode> {
        match self {
            Self::Stdout(writer) => copy(batches, writer),
            Self::File(writer) => copy(batches, writer),
        }
    }
}

fn copy(
    batches: impl Iterator<Item = Result<RecordBatch>>,
    mut writer: Writer<impl io::Write>,
) -> Result<ExitCode> {
    for batch in batches {
        writer.write(&batch?)?;
    }
    writer.finish()?;
    Ok(ExitCode::SUCCESS)
}
