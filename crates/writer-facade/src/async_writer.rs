//! Writing a file to an async sink.

use std::future::poll_fn;
use std::ops::Range;
use std::pin::Pin;
use std::{fmt, io};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use bytes::Bytes;
use tokio::io::AsyncWrite;

use crate::copy::StoredRowGroup;
use crate::encoder::FileEncoder;
use crate::error::{Error, Result};
use crate::finished::{Finished, Summary};
use crate::options::Options;

/// Small column chunks are gathered until they come to this much.
const LEAST_SENT_BYTES: usize = 64 << 10;

/// A [`Writer`](crate::Writer) for an async sink. It writes the same bytes.
///
/// It encodes on the thread that polls it, whatever [`Options::threads`] says. It starts no thread,
/// waits only for its sink, and needs no particular runtime. If one of its futures is dropped
/// before it is ready, the file cannot be finished.
#[must_use = "a file is not complete until `finish` is awaited"]
pub struct AsyncWriter<W> {
    encoder: FileEncoder,
    sink: W,
    /// Bytes that the sink has yet to be given: about one column chunk.
    unsent: Vec<u8>,
}

impl<W: AsyncWrite + Unpin> AsyncWriter<W> {
    /// Starts a file in `sink`, which needs no buffering.
    pub fn new(sink: W, schema: SchemaRef, options: &Options) -> Result<Self> {
        let encoder = FileEncoder::new(schema, &options.clone().threads(1))?;
        Ok(Self { encoder, sink, unsent: Vec::new() })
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

    /// As [`Writer::bytes_held`](crate::Writer::bytes_held).
    pub fn bytes_held(&self) -> usize {
        self.encoder.bytes_held()
    }

    /// Adds an entry to the file's key-value metadata, which starts as the schema's metadata.
    pub fn set_key_value(&mut self, key: impl Into<String>, value: impl Into<Vec<u8>>) {
        self.encoder.set_key_value(key.into(), value.into());
    }

    /// As [`Writer::write`](crate::Writer::write).
    pub async fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let leaves = self.encoder.accept(batch)?;
        self.encoder.begin_call()?;
        let mut rows = 0..batch.num_rows();
        while !rows.is_empty() {
            self.encoder.encode_some(&leaves, &mut rows)?;
            if self.encoder.is_row_group_full() {
                self.encoder.end_row_group()?;
                self.send_row_group().await?;
            }
        }
        self.encoder.end_call();
        Ok(())
    }

    /// Ends the open row group here, unless it is empty.
    pub async fn end_row_group(&mut self) -> Result<()> {
        self.encoder.begin_call()?;
        if self.encoder.open_rows > 0 {
            self.encoder.end_row_group()?;
            self.send_row_group().await?;
        }
        self.encoder.end_call();
        Ok(())
    }

    /// As [`Writer::can_append`](crate::Writer::can_append).
    pub fn can_append(&self, source: &StoredRowGroup<'_>) -> Result<()> {
        self.encoder.accept_stored(source).map(drop)
    }

    /// As [`Writer::append_row_group`](crate::Writer::append_row_group). `read` is not awaited, so
    /// it should slice bytes that have already been fetched.
    pub async fn append_row_group(
        &mut self,
        source: &StoredRowGroup<'_>,
        mut read: impl FnMut(Range<u64>) -> io::Result<Bytes>,
    ) -> Result<()> {
        let accepted = self.encoder.accept_stored(source)?;
        if source.rows() == 0 {
            return Ok(());
        }
        self.end_row_group().await?;
        self.encoder.begin_call()?;
        self.encoder.open_stored(source, accepted)?;
        for _ in 0..source.copied_columns() {
            self.encoder.copy_chunk(source, &mut read, &mut self.unsent)?;
            self.send().await?;
        }
        self.send_row_group().await?;
        self.encoder.end_call();
        Ok(())
    }

    /// Writes the last row group and the footer, and shuts the sink down. That is what completes an
    /// upload.
    pub async fn finish(self) -> Result<Summary> {
        let mut finished = self.close().await?;
        let shutdown = poll_fn(|context| Pin::new(&mut finished.sink).poll_shutdown(context));
        shutdown.await.map_err(Error::of_sink)?;
        Ok(finished.summary)
    }

    /// Writes the last row group and the footer, and gives back the sink, flushed but still open.
    pub async fn into_inner(self) -> Result<W> {
        Ok(self.close().await?.sink)
    }

    /// Like [`into_inner`](Self::into_inner), and gives back the footer too.
    pub async fn close(mut self) -> Result<Finished<W>> {
        self.end_row_group().await?;
        let (summary, footer) = self.encoder.write_tail(&mut self.unsent)?;
        self.send().await?;
        let flush = poll_fn(|context| Pin::new(&mut self.sink).poll_flush(context));
        flush.await.map_err(Error::of_sink)?;
        Ok(Finished { sink: self.sink, summary, footer })
    }

    /// Sends what is left of the row group that has ended.
    async fn send_row_group(&mut self) -> Result<()> {
        while self.encoder.write_part(&mut self.unsent)? {
            if self.unsent.len() >= LEAST_SENT_BYTES {
                self.send().await?;
            }
        }
        self.send().await
    }

    async fn send(&mut self) -> Result<()> {
        let mut rest = self.unsent.as_slice();
        while !rest.is_empty() {
            let write = poll_fn(|context| Pin::new(&mut self.sink).poll_write(context, rest));
            match write.await.map_err(Error::of_sink)? {
                0 => return Err(Error::of_sink(io::ErrorKind::WriteZero.into())),
                written => rest = &rest[written..],
            }
        }
        self.unsent.clear();
        Ok(())
    }
}

impl<W> fmt::Debug for AsyncWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncWriter").field("rows", &self.encoder.rows).finish_non_exhaustive()
    }
}
