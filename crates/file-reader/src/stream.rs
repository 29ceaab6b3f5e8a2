//! Blocking reads for async code: they run on other threads, so that they hold up no executor.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::{fmt, io};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use futures_channel::oneshot;
use futures_util::stream::{self, BoxStream, Stream, StreamExt};
use lamella_scan::Result;

use crate::scan::Scan;

/// Runs `work`, such as opening a file or a dataset, on a thread so that it blocks no executor.
pub async fn unblock<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = oneshot::channel();
    lamella_workers::spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(work)))))?;
    receiver.await.map_err(io::Error::other)?.unwrap_or_else(|panic| resume_unwind(panic))
}

/// The batches of a scan, for any executor. They are decoded on other threads. Dropping the stream
/// stops those.
pub struct BatchStream {
    schema: SchemaRef,
    batches: BoxStream<'static, Result<RecordBatch>>,
}

type BlockingBatches = Box<dyn Iterator<Item = Result<RecordBatch>> + Send>;

/// Dropping a scan waits for the reads that it has begun, so that too is left to another thread.
struct DroppedElsewhere(Option<BlockingBatches>);

impl Drop for DroppedElsewhere {
    fn drop(&mut self) {
        let batches = self.0.take();
        let _ = lamella_workers::spawn(move || drop(batches));
    }
}

impl BatchStream {
    /// A stream of `batches`, which have `schema` and may block.
    pub fn new(
        schema: SchemaRef,
        batches: impl Iterator<Item = Result<RecordBatch>> + Send + 'static,
    ) -> Self {
        let next = |mut batches: DroppedElsewhere| {
            unblock(move || {
                let batch = batches.0.as_mut().and_then(Iterator::next).transpose()?;
                Ok(batch.map(|batch| (batch, batches)))
            })
        };
        let batches = DroppedElsewhere(Some(Box::new(batches)));
        Self { schema, batches: stream::try_unfold(batches, next).boxed() }
    }

    /// The schema of every batch.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }
}

impl Stream for BatchStream {
    type Item = Result<RecordBatch>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.batches.poll_next_unpin(context)
    }
}

impl fmt::Debug for BatchStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BatchStream").field("schema", &self.schema).finish_non_exhaustive()
    }
}

impl Scan {
    /// [`batches`](Self::batches) for async code.
    pub async fn stream(self) -> Result<BatchStream> {
        let batches = unblock(|| self.batches()).await?;
        Ok(BatchStream::new(batches.schema(), batches))
    }
}
