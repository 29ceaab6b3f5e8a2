use std::path::PathBuf;

use anyhow::{Result, bail};
use lamella::{Dataset, DatasetInput, DatasetOptions, Location, ParquetFile};

use super::streams::{is_stream, open_stream};

use crate::keys::Keys;
use crate::limits::Limits;

#[derive(clap::Args)]
pub struct Input {
    /// Parquet files, folders, globs, URLs such as s3:// and https://, or - for standard input
    #[arg(required = true, value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub keys: Keys,
    #[command(flatten)]
    pub limits: Limits,
}

impl Input {
    /// All the files, as one table. Every command's input comes through here.
    pub fn dataset(&self) -> Result<Dataset> {
        let options = self.limits.apply(self.keys.options()?);
        let mut inputs = Vec::new();
        for path in &self.files {
            inputs.push(if is_stream(path) {
                DatasetInput::Open(open_stream(path, &options)?)
            } else {
                DatasetInput::At(Location::parse(path.as_os_str())?)
            });
        }
        Ok(DatasetOptions::default().files(options).open_inputs(inputs)?)
    }

    /// The file of a command that looks into just one.
    pub fn open(&self) -> Result<ParquetFile> {
        let dataset = self.dataset()?;
        let count = dataset.names().len();
        if count > 1 {
            let first = dataset.names().next().unwrap_or_default();
            bail!("this takes one file, but there are {count}, such as {first}");
        }
        Ok(dataset.files().next().expect("a dataset has a file")?)
    }
}
