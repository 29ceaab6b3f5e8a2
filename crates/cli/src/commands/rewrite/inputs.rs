//! Files, folders, pipes and Arrow streams as one table.

use std::path::PathBuf;

use anyhow::Result;
use lamella::{Dataset, DatasetInput, DatasetOptions, Location, OpenOptions};

use super::streams::{ArrowStream, Sniffed, sniff};

pub struct Inputs {
    /// The one input, if that is an Arrow stream. It may need no temporary file.
    only_stream: Option<ArrowStream>,
    others: Vec<DatasetInput>,
    options: OpenOptions,
    /// Where the inputs are that the dataset knows no path for. A private file may be among them.
    pub stream_paths: Vec<PathBuf>,
}

impl Inputs {
    pub fn open(paths: &[PathBuf], options: OpenOptions) -> Result<Self> {
        let mut inputs =
            Self { only_stream: None, others: Vec::new(), options, stream_paths: Vec::new() };
        for path in paths {
            match sniff(path)? {
                Sniffed::Other => {
                    inputs.others.push(DatasetInput::At(Location::parse(path.as_os_str())?));
                    continue;
                }
                Sniffed::Arrow(stream) if paths.len() == 1 => inputs.only_stream = Some(stream),
                Sniffed::Arrow(stream) => inputs.add_spooled(stream.into_parquet()?)?,
                Sniffed::Pipe(file) => inputs.add_spooled(file)?,
            }
            inputs.stream_paths.push(if path == "-" { "/dev/stdin".into() } else { path.clone() });
        }
        Ok(inputs)
    }

    fn add_spooled(&mut self, file: lamella::FileSource) -> Result<()> {
        self.others.push(DatasetInput::Open(self.options.open_source(file)?));
        Ok(())
    }

    /// The one input, if that is an Arrow stream and `wanted`.
    pub fn take_only_stream(&mut self, wanted: bool) -> Option<ArrowStream> {
        self.only_stream.take_if(|_| wanted)
    }

    /// All the inputs that have not been taken.
    pub fn dataset(&mut self) -> Result<Dataset> {
        if let Some(stream) = self.only_stream.take() {
            self.add_spooled(stream.into_parquet()?)?;
        }
        let options = DatasetOptions::default().files(self.options.clone());
        Ok(options.open_inputs(std::mem::take(&mut self.others))?)
    }
}
