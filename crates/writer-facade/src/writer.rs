//! Writing a file to a sink that blocks.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use bytes::Bytes;

use crate::copy::StoredRowGroup;
use crate::encoder::FileEncoder;
use crate::error::{Error, Result};
use crate::finished::{Finished, Summary};
use crate::options::{Cancellation, Options};
use crate::output_file::OutputFile;

const BUFFER_BYTES: usize = 64 << 10;

/// Writes `batches` to `path` with the default options. To stream them, use a [`Writer`].
pub fn write(path: impl AsRef<Path>, batches: &[RecordBatch]) -> Result<Summary> {
    let schema = batches.first().ok_or(Error::NoSchema)?.schema();
    let mut writer = Writer::create(path, schema, &Options::default())?;
    for batch in batches {
        writer.write(batch)?;
    }
    writer.finish()
}

/// Writes one Parquet file, holding one encoded row group in memory.
///
/// The file is complete only once [`finish`](Self::finish) has succeeded.
#[must_use = "a file is not complete until `finish` is called"]
pub struct Writer<W: Write = OutputFile> {
    encoder: FileEncoder,
    sink: BufWriter<W>,
    /// What errors call the sink.
    path: Option<PathBuf>,
    /// What is done with the sink once the file is in it.
    commit: fn(&mut W, &Cancellation) -> Result<()>,
}

impl Writer<OutputFile> {
    /// Starts a file that will replace whatever is at `path`.
    ///
    /// Until [`finish`](Self::finish) succeeds `path` is untouched, whatever happens: see
    /// [`OutputFile`].
    pub fn create(path: impl AsRef<Path>, schema: SchemaRef, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        let file = OutputFile::create(path).map_err(|cause| Error::of_file(path, cause))?;
        Self::to_file(file, schema, options)
    }

    /// Like [`create`](Self::create), but fails if `path` exists, now or at the end.
    pub fn create_new(
        path: impl AsRef<Path>,
        schema: SchemaRef,
        options: &Options,
    ) -> Result<Self> {
        let path = path.as_ref();
        let file = OutputFile::create_new(path).map_err(|cause| Error::of_file(path, cause))?;
        Self::to_file(file, schema, options)
    }

    /// Starts a Parquet file in `file`, which [`finish`](Self::finish) commits.
    pub fn to_file(file: OutputFile, schema: SchemaRef, options: &Options) -> Result<Self> {
        let path = Some(file.path().into());
        Ok(Self { path, commit: commit_file, ..Self::new(file, schema, options)? })
    }
}

fn commit_file(file: &mut OutputFile, cancellation: &Cancellation) -> Result<()> {
    file.sync().map_err(|cause| Error::of_file(file.path(), cause))?;
    cancellation.check()?;
    file.publish().map_err(|cause| Error::of_file(file.path(), cause))
}

impl<W: Write> Writer<W> {
    /// Starts a file in `sink`, which needs no buffering. At the end it is only flushed: an
    /// [`OutputFile`] belongs in [`to_file`](Writer::to_file).
    pub fn new(sink: W, schema: SchemaRef, options: &Options) -> Result<Self> {
        Ok(Self {
            encoder: FileEncoder::new(schema, options)?,
            sink: BufWriter::with_capacity(BUFFER_BYTES, sink),
            path: None,
            commit: |_, _| Ok(()),
        })
    }

    /// The schema that the file was started with.
    pub fn schema(&self) -> &SchemaRef {
        &self.encoder.schema
    }

    /// How many rows it has been given.
    pub fn rows(&self) -> u64 {
        self.encoder.rows
    }

    /// How many of those rows are in the open row group.
    pub fn open_rows(&self) -> usize {
        self.encoder.open_rows
    }

    /// The size of the row groups that have ended.
    pub fn bytes_written(&self) -> u64 {
        self.encoder.position
    }

    /// About how many bytes wait in memory: the open row group, in which a page that is not yet
    /// compressed counts in full, and the footer so far.
    pub fn bytes_held(&self) -> usize {
        self.encoder.bytes_held()
    }

    /// Those of the [`bytes_held`](Self::bytes_held) that will go to the file as they are. The others
    /// have yet to shrink.
    pub fn bytes_ready(&self) -> usize {
        self.encoder.bytes_ready()
    }

    /// Compresses the full pages that wait until there are enough for every thread, which makes
    /// them [ready](Self::bytes_ready).
    pub fn compress_pages(&mut self) -> Result<()> {
        self.call(|encoder, _| encoder.compress_pages())
    }

    /// Adds an entry to the file's key-value metadata, which starts as the schema's metadata.
    pub fn set_key_value(&mut self, key: impl Into<String>, value: impl Into<Vec<u8>>) {
        self.encoder.set_key_value(key.into(), value.into());
    }

    /// Adds the rows of `batch`.
    ///
    /// Its columns must have the file's names and types. They may differ in what Parquet does not
    /// store, such as the layout of strings and lists. If they do not fit, the batch is refused
    /// whole and the writer can go on; after any other error it cannot.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let leaves = self.encoder.accept(batch)?;
        self.call(|encoder, sink| {
            let mut rows = 0..batch.num_rows();
            while !rows.is_empty() {
                encoder.encode_some(&leaves, &mut rows)?;
                if encoder.is_row_group_full() {
                    write_row_group(encoder, sink)?;
                }
            }
            Ok(())
        })
    }

    /// Ends the open row group here, unless it is empty.
    pub fn end_row_group(&mut self) -> Result<()> {
        self.call(|encoder, sink| match encoder.open_rows {
            0 => Ok(()),
            _ => write_row_group(encoder, sink),
        })
    }

    /// Ends the open row group here, even if it has no rows.
    pub fn end_row_group_even_if_empty(&mut self) -> Result<()> {
        self.call(write_row_group)
    }

    /// Says whether [`append_row_group`](Self::append_row_group) would take `source`.
    ///
    /// Its columns must be stored as this file's are, which [`Options::like`] sees to. Neither file
    /// may be encrypted. Otherwise the error is [`Error::CannotAppend`].
    pub fn can_append(&self, source: &StoredRowGroup<'_>) -> Result<()> {
        self.encoder.accept_stored(source).map(drop)
    }

    /// Ends the open row group, and then copies `source` without decoding it. It keeps its codecs,
    /// encodings, statistics, page index, Bloom filters and declared order.
    ///
    /// `read` gives the bytes in a range of the file that it is in.
    pub fn append_row_group(
        &mut self,
        source: &StoredRowGroup<'_>,
        mut read: impl FnMut(Range<u64>) -> io::Result<Bytes>,
    ) -> Result<()> {
        let accepted = self.encoder.accept_stored(source)?;
        if source.rows() == 0 {
            return Ok(());
        }
        self.end_row_group()?;
        self.call(|encoder, sink| {
            encoder.open_stored(source, accepted)?;
            for _ in 0..source.copied_columns() {
                encoder.copy_chunk(source, &mut read, sink)?;
            }
            while encoder.write_part(sink)? {}
            Ok(())
        })
    }

    /// Writes the last row group and the footer. A path then gets its file.
    pub fn finish(self) -> Result<Summary> {
        Ok(self.close()?.summary)
    }

    /// Like [`finish`](Self::finish), and gives back the sink.
    pub fn into_inner(self) -> Result<W> {
        Ok(self.close()?.sink)
    }

    /// Like [`finish`](Self::finish), and gives back the sink and the footer.
    pub fn close(mut self) -> Result<Finished<W>> {
        self.end_row_group()?;
        let (summary, footer) = self.call(|encoder, sink| {
            let written = encoder.write_tail(sink)?;
            sink.flush().map_err(Error::of_sink)?;
            Ok(written)
        })?;
        let (mut sink, _) = self.sink.into_parts();
        (self.commit)(&mut sink, &self.encoder.cancellation)?;
        Ok(Finished { sink, summary, footer })
    }

    /// Runs `steps`, after whose failure or panic nothing more may be written.
    fn call<T>(
        &mut self,
        steps: impl FnOnce(&mut FileEncoder, &mut dyn Write) -> Result<T>,
    ) -> Result<T> {
        self.encoder.begin_call()?;
        match steps(&mut self.encoder, &mut self.sink) {
            Ok(outcome) => {
                self.encoder.end_call();
                Ok(outcome)
            }
            Err(Error::Io { path: None, cause }) => {
                Err(Error::Io { path: self.path.clone(), cause })
            }
            Err(other) => Err(other),
        }
    }
}

fn write_row_group(encoder: &mut FileEncoder, sink: &mut dyn Write) -> Result<()> {
    encoder.end_row_group()?;
    while encoder.write_part(sink)? {}
    Ok(())
}

impl<W: Write> fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("rows", &self.rows()).finish_non_exhaustive()
    }
}
