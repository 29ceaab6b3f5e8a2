//! Reading from an async source, on the caller's own executor. No thread is started, and nothing blocks.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use bytes::Bytes;
use futures_util::future::try_join_all;
use futures_util::stream::{self, Stream};
use lamella_scan::{
    Error, FileInfo, FooterReader, FooterStep, Plan, Result, ScanOptions, SharedPlan, Step, Task,
};

use crate::open::OpenOptions;

/// Random access to the bytes of one file, without blocking. Several reads may be under way at once.
#[expect(
    clippy::len_without_is_empty,
    reason = "an empty file is an error, not a case to test for"
)]
pub trait AsyncSource: Send + Sync {
    /// The size of the file.
    fn len(&self) -> u64;

    /// Exactly the bytes of `range`, which lies within the file.
    fn read(&self, range: Range<u64>) -> impl Future<Output = io::Result<Bytes>> + Send;

    /// What errors call the file.
    fn name(&self) -> Option<&str> {
        None
    }
}

/// An open Parquet file on an async source.
pub struct AsyncFile<S> {
    info: FileInfo,
    source: Arc<S>,
}

/// The batches of a scan of an [`AsyncFile`]. Each is decoded by the task that awaits it.
pub struct AsyncBatches<S> {
    plan: SharedPlan,
    task: Task,
    source: Arc<S>,
}

impl<S: AsyncSource> AsyncFile<S> {
    /// Reads the footer of the file that `source` holds.
    pub async fn open(source: S) -> Result<Self> {
        Self::open_with(source, OpenOptions::default()).await
    }

    /// [`open`](Self::open) under other limits, or with keys.
    pub async fn open_with(source: S, options: OpenOptions) -> Result<Self> {
        let mut reader = FooterReader::new(source.len(), source.name(), options.0);
        loop {
            match reader.next()? {
                FooterStep::Done(info) => return Ok(Self::with_info(info, source)),
                FooterStep::Need(ranges) => {
                    for (range, bytes) in read_all(&source, ranges).await? {
                        reader.supply(range, bytes)?;
                    }
                }
            }
        }
    }

    /// The file that `source` holds, whose footer has been read before. This reads nothing.
    pub fn with_info(info: FileInfo, source: S) -> Self {
        Self { info, source: Arc::new(source) }
    }

    /// The footer with all else that was learned on opening the file, which can be cached.
    pub fn info(&self) -> &FileInfo {
        &self.info
    }

    /// Plans a scan. Nothing is read until a batch is asked for.
    pub fn scan(&self, options: ScanOptions) -> Result<AsyncBatches<S>> {
        let plan = Plan::new(&self.info, options)?.share();
        Ok(AsyncBatches { task: plan.single_task(), plan, source: self.source.clone() })
    }
}

impl<S: AsyncSource> AsyncBatches<S> {
    /// The schema of every batch.
    pub fn schema(&self) -> SchemaRef {
        self.plan.schema()
    }

    /// The plan, which counts the work done so far and explains what was skipped.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The next batch. If the future is dropped or a read fails, no rows are lost: call it again.
    pub async fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        loop {
            match self.task.next()? {
                Step::Batch(batch) => return Ok(Some(batch)),
                Step::Done => return Ok(None),
                Step::Need(ranges) => {
                    for (range, bytes) in read_all(&*self.source, ranges).await? {
                        self.task.supply(range, bytes)?;
                    }
                }
            }
        }
    }

    /// The same batches as a stream, which ends after an error.
    pub fn into_stream(self) -> impl Stream<Item = Result<RecordBatch>> + Send {
        stream::try_unfold(self, |mut batches| async {
            Ok(batches.next_batch().await?.map(|batch| (batch, batches)))
        })
    }
}

/// Reads `ranges` side by side.
async fn read_all(
    source: &impl AsyncSource,
    ranges: Vec<Range<u64>>,
) -> Result<impl Iterator<Item = (Range<u64>, Bytes)>> {
    match try_join_all(ranges.iter().map(|range| source.read(range.clone()))).await {
        Ok(replies) => Ok(ranges.into_iter().zip(replies)),
        Err(error) => Err(Error::from(error).in_file(source.name())),
    }
}
