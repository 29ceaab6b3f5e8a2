//! The files of one partition, of which one at a time is open.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use lamella_writer::{Options, Writer};

use crate::error::{Error, Result};
use crate::folder::{Destination, FileSink};
use crate::options::{DatasetWriterOptions, Existing};
use crate::weight::value_bytes;

/// A file of a table that has been written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WrittenFile {
    /// Its path or URL.
    pub path: String,
    /// Its path from the table's folder on, with slashes between the names.
    pub relative_path: String,
    /// Its number of rows.
    pub rows: u64,
    /// Its size.
    pub bytes: u64,
    /// Its metadata in Thrift, if the options ask for it.
    pub footer: Option<Vec<u8>>,
}

/// What all the files of a table have in common.
pub(crate) struct FileFactory {
    pub destination: Arc<Destination>,
    /// Without the partition columns.
    pub schema: SchemaRef,
    pub options: DatasetWriterOptions,
    /// For files that are written side by side.
    single_threaded: Options,
    /// What tells this table's files from others in the folder, if there may be any.
    unique_part: String,
}

impl FileFactory {
    pub fn new(
        destination: Arc<Destination>,
        schema: SchemaRef,
        options: DatasetWriterOptions,
    ) -> Self {
        let unique_part = if options.existing == Existing::Refuse {
            String::new()
        } else {
            // The time comes first, so that later files are read later.
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
            format!(
                "{}-{:08x}-",
                now.as_millis(),
                RandomState::new().hash_one(std::process::id()) as u32
            )
        };
        let single_threaded = options.files.clone().threads(1);
        Self { destination, schema, options, single_threaded, unique_part }
    }

    fn file_name(&self, number: usize) -> Result<String> {
        match &self.options.file_name {
            None => Ok(format!("part-{}{number:05}.parquet", self.unique_part)),
            Some(template) if template.contains("{i}") || number == 0 => {
                Ok(template.replace("{i}", &number.to_string()))
            }
            Some(_) => Err(Error::Option(
                "a folder gets several files, so their name needs {i} in it".into(),
            )),
        }
    }
}

pub(crate) struct PartitionFiles {
    /// From the table's folder on, with a slash after each name.
    folders: String,
    open: Option<Box<OpenFile>>,
    pub written: Vec<WrittenFile>,
    /// What share of the bytes that were not yet compressed has ended up in the file, the last time.
    shrinkage: f64,
}

struct OpenFile {
    writer: Writer<FileSink>,
    relative_path: String,
}

impl PartitionFiles {
    pub fn new(folders: String) -> Self {
        Self { folders, open: None, written: Vec::new(), shrinkage: 1.0 }
    }

    /// The memory that the open file takes.
    pub fn bytes_held(&self) -> usize {
        self.open.as_ref().map_or(0, |open| open.writer.bytes_held())
    }

    /// Adds `batch` to the open file, and to further ones if that fills up. A file that it starts
    /// encodes on several threads if it `is_alone`. An empty batch still starts one.
    pub fn write(
        &mut self,
        batch: &RecordBatch,
        factory: &FileFactory,
        is_alone: bool,
    ) -> Result<()> {
        let options = &factory.options;
        let row_bytes = match options.file_bytes {
            Some(_) => value_bytes(batch) as f64 / batch.num_rows().max(1) as f64,
            None => 0.0,
        };
        let mut start = 0;
        loop {
            let mut open = match self.open.take() {
                Some(open) => open,
                None => self.start_file(factory, is_alone)?,
            };
            let mut rows = (batch.num_rows() - start) as u64;
            if let Some(most) = options.file_rows {
                rows = rows.min(most - open.writer.rows());
            }
            if let Some(most) = options.file_bytes {
                // Rows shrink as they are encoded, so without a least step they would only creep up.
                let room = (most as f64 - self.expected_size(&open.writer)).max(most as f64 / 32.0);
                rows = rows.min(((room / row_bytes) as u64).max(1));
            }
            let piece = batch.slice(start, rows as usize);
            let outcome =
                open.writer.write(&piece).and_then(|()| self.is_full(&mut open.writer, options));
            let is_full = outcome.map_err(|error| open.blame(error.into(), factory))?;
            self.open = Some(open);
            if is_full {
                self.close(factory)?;
            }
            start += rows as usize;
            if start == batch.num_rows() {
                return Ok(());
            }
        }
    }

    fn start_file(&self, factory: &FileFactory, is_alone: bool) -> Result<Box<OpenFile>> {
        let relative_path = format!("{}{}", self.folders, factory.file_name(self.written.len())?);
        let destination = &factory.destination;
        let sink = destination.create(&relative_path);
        let sink = sink.map_err(|it| {
            Error::of_path(destination.folder.join(&relative_path).to_string(), it)
        })?;
        let options = if is_alone { &factory.options.files } else { &factory.single_threaded };
        let mut writer = Writer::new(sink, factory.schema.clone(), options)?;
        for (key, value) in &factory.options.key_values {
            writer.set_key_value(key, value.clone());
        }
        Ok(Box::new(OpenFile { writer, relative_path }))
    }

    fn expected_size(&self, writer: &Writer<FileSink>) -> f64 {
        known_size(writer) as f64 + unready_bytes(writer) as f64 * self.shrinkage
    }

    /// Only ending a row group tells its size, so that is done once the file should be full.
    fn is_full(
        &mut self,
        writer: &mut Writer<FileSink>,
        options: &DatasetWriterOptions,
    ) -> lamella_writer::Result<bool> {
        /// A file that has this share of its size gets no further, small row group.
        const FULL_ENOUGH: f64 = 0.85;
        if options.file_rows == Some(writer.rows()) {
            return Ok(true);
        }
        let Some(most) = options.file_bytes else { return Ok(false) };
        if known_size(writer) + unready_bytes(writer) >= most {
            writer.compress_pages()?;
        }
        if self.expected_size(writer) < most as f64 {
            return Ok(false);
        }
        if writer.open_rows() > 0 {
            let known = known_size(writer);
            let unready = unready_bytes(writer);
            writer.end_row_group()?;
            self.shrinkage =
                known_size(writer).saturating_sub(known) as f64 / unready.max(1) as f64;
        }
        Ok(writer.rows() > 0 && self.expected_size(writer) >= most as f64 * FULL_ENOUGH)
    }

    /// Frees the memory of the open row group, by ending it.
    pub fn end_row_group(&mut self, factory: &FileFactory) -> Result<()> {
        match &mut self.open {
            Some(open) => {
                open.writer.end_row_group().map_err(|error| open.blame(error.into(), factory))
            }
            None => Ok(()),
        }
    }

    /// Ends the open file, if there is one.
    pub fn close(&mut self, factory: &FileFactory) -> Result<()> {
        let Some(open) = self.open.take() else {
            return Ok(());
        };
        let OpenFile { writer, relative_path } = *open;
        let path = factory.destination.folder.join(&relative_path).to_string();
        let finished = writer.close().map_err(|error| Error::from(error).or_at(&path))?;
        let closed = factory.destination.close(&relative_path, finished.sink);
        closed.map_err(|cause| Error::of_path(&path, cause))?;
        self.written.push(WrittenFile {
            path,
            relative_path,
            rows: finished.summary.rows,
            bytes: finished.summary.bytes,
            footer: factory.options.keeps_footers.then_some(finished.footer),
        });
        Ok(())
    }
}

impl OpenFile {
    fn blame(&self, error: Error, factory: &FileFactory) -> Error {
        error.or_at(factory.destination.folder.join(&self.relative_path).to_string())
    }
}

/// The bytes that the file is sure to have.
fn known_size(writer: &Writer<FileSink>) -> u64 {
    writer.bytes_written() + writer.bytes_ready() as u64
}

/// The bytes that are yet to be encoded or compressed.
fn unready_bytes(writer: &Writer<FileSink>) -> u64 {
    (writer.bytes_held() - writer.bytes_ready()) as u64
}
