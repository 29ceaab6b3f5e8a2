//! The one file that a command writes: on disk, in an object store, or on standard output.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use lamella::remote::{Stores, Upload};
use lamella::{Dataset, Location, StoreOptions};
use lamella_dataset_writer::{Error, Original};
use lamella_writer::{OutputFile, OutputOptions, Writer};

use crate::failure::usage;
use crate::terminal::escape;

const OTHER_FORMATS: &str =
    "arrow arrows avro csv db feather ipc json jsonl ndjson orc sqlite tsv txt xls xlsx xml";
const COMPRESSED: &str = "br bz2 gz gzip lz4 xz zip zst";

/// A place that is fit for a Parquet file.
pub struct FileOutput {
    /// Absent for standard output.
    location: Option<Location>,
    may_replace: bool,
}

pub enum Sink {
    Stdout(io::Stdout),
    File(OutputFile),
    Object(Upload),
}

impl FileOutput {
    pub fn new(path: &Path, may_replace: bool) -> Result<Self> {
        if path == "-" {
            if io::stdout().is_terminal() {
                return Err(usage("Parquet is binary; send it to a file or a pipe"));
            }
            return Ok(Self { location: None, may_replace });
        }
        let location = Location::parse(path.as_os_str())?;
        if let Some(ending) = other_format(path) {
            let advice = "`lamella convert` writes other formats";
            return Err(usage(&escape(&format!(
                "{location} would hold Parquet, not {ending}; {advice}"
            ))));
        }
        let exists = match &location {
            Location::Path(path) if path.is_dir() => {
                bail!(
                    "{location} is a folder; name a file, or end it with / to write a table there"
                )
            }
            Location::Path(path) => path.exists(),
            Location::Url(url) if !may_replace => {
                Stores::default().exists(url).with_context(|| location.to_string())?
            }
            _ => false,
        };
        ensure!(may_replace || !exists, "{location} exists; add --force to replace it");
        Ok(Self { location: Some(location), may_replace })
    }

    /// Starts the file, as a copy of `original`.
    pub fn start(&self, original: &Original) -> Result<Writer<Sink>> {
        let sink = match &self.location {
            Some(Location::Path(path)) => {
                let options = OutputOptions::default().replace(self.may_replace);
                options.copy_of(&original.paths).create(path).map(Sink::File)
            }
            Some(Location::Url(url)) => {
                Upload::create(url, &StoreOptions::default()).map(Sink::Object)
            }
            _ => Ok(Sink::Stdout(io::stdout())),
        };
        let sink = sink.with_context(|| self.failure())?;
        let mut writer = Writer::new(sink, original.schema.clone(), &original.options)?;
        for (key, value) in &original.key_values {
            writer.set_key_value(key, value.clone());
        }
        Ok(writer)
    }

    /// Ends the file, and makes it appear.
    pub fn finish(&self, writer: Writer<Sink>) -> Result<()> {
        let committed = match writer.into_inner()? {
            Sink::Stdout(_) => Ok(()),
            Sink::File(file) => file.commit(),
            Sink::Object(upload) => upload.finish(),
        };
        committed.with_context(|| self.failure())
    }

    fn failure(&self) -> String {
        let name = self.location.as_ref().map_or("standard output".into(), Location::to_string);
        format!("cannot write {name}")
    }
}

/// The ending of `path`, if that is another format's. `a.parquet.gz` is a common name for Parquet.
fn other_format(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let is_among = |list: &str, ending: &str| list.split(' ').any(|other| other == ending);
    let ending = name.split('.').skip(1).filter(|ending| !is_among(COMPRESSED, ending)).last()?;
    is_among(OTHER_FORMATS, ending).then(|| ending.to_uppercase())
}

/// Fails if a later read of `inputs` would find the rows twice, once of them in `output`.
pub fn check_outside_inputs(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    if output == "-" {
        return Ok(());
    }
    let output = Location::parse(output.as_os_str())?;
    let resolved = resolve(&output);
    for input in inputs.iter().filter(|input| *input != "-") {
        let location = Location::parse(input.as_os_str())?;
        let folder = resolve(&location);
        let is_inside = resolved != folder && resolved.starts_with(&folder);
        let is_glob = !folder.exists() && input.to_string_lossy().contains(['*', '?', '[']);
        let matches = |files: Dataset| files.locations().any(|file| resolve(file) == resolved);
        let is_match = is_glob && resolved.exists() && Dataset::open(input).is_ok_and(matches);
        ensure!(
            !is_inside && !is_match,
            "{output} is inside the input {location}, which would then have its rows twice; \
             write it elsewhere"
        );
    }
    Ok(())
}

/// `location` as a path without links, as far as it exists.
fn resolve(location: &Location) -> PathBuf {
    let Location::Path(path) = location else {
        return location.to_string().into();
    };
    let path = std::path::absolute(path).unwrap_or_else(|_| path.clone());
    let resolved = path.ancestors().find_map(|start| {
        Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?).components().collect())
    });
    resolved.unwrap_or(path)
}

/// `error` in the command's own terms. A senseless option is an error of usage.
pub fn with_advice(error: anyhow::Error) -> anyhow::Error {
    let error = match error.downcast::<Error>() {
        Ok(Error::Read(cause)) => return cause.into(),
        Ok(Error::Write(cause)) => cause.into(),
        Ok(Error::Option(reason)) => return usage(&escape(&reason)),
        Ok(exists @ Error::Exists { .. }) => {
            return anyhow!("{exists}; add --force to replace them all, or --append");
        }
        Ok(other) => other.into(),
        Err(other) => other,
    };
    match error.downcast_ref() {
        Some(lamella_writer::Error::Option(reason)) => usage(&escape(reason)),
        _ => error,
    }
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::File(file) => file,
            Self::Object(upload) => upload,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
