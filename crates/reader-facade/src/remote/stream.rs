//! Reading from async code.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::thread;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use futures_util::Stream;
use tokio::sync::{mpsc, oneshot};

use crate::{DatasetBatches, DatasetScan, Result, Scan};

/// Runs `work`, such as opening a file or a dataset, on a thread so that it blocks no executor.
pub async fn unblock<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = oneshot::channel();
    thread::Builder::new().spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(work))))?;
    receiver.await.map_err(std::io::Error::other)?.unwrap_or_else(|panic| resume_unwind(panic))
}

/// The batches of a scan, for any executor. They are decoded on threads, a little ahead of the
/// caller. Dropping the stream stops those.
#[derive(Debug)]
pub struct BatchStream {
    schema: SchemaRef,
    batches: mpsc::Receiver<thread::Result<Result<RecordBatch>>>,
}

impl BatchStream {
    fn new(mut batches: DatasetBatches) -> Result<Self> {
        let schema = batches.schema();
        let (sender, receiver) = mpsc::channel(1);
        thread::Builder::new().name("lamella".into()).spawn(move || {
            let send_all = || batches.try_for_each(|batch| sender.blocking_send(Ok(batch)).ok());
            if let Err(panic) = catch_unwind(AssertUnwindSafe(send_all)) {
                let _ = sender.blocking_send(Err(panic));
            }
        })?;
        Ok(Self { schema, batches: receiver })
    }

    /// The schema of every batch.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }
}

impl Stream for BatchStream {
    type Item = Result<RecordBatch>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let next = ready!(self.batches.poll_recv(context));
        Poll::Ready(next.map(|batch| batch.unwrap_or_else(|panic| resume_unwind(panic))))
    }
}

impl Scan {
    /// [`batches`](Self::batches) for async code.
    pub async fn stream(self) -> Result<BatchStream> {
        unblock(|| BatchStream::new(self.batches()?.into())).await
    }
}

impl DatasetScan {
    /// [`batches`](Self::batches) for async code.
    pub async fn stream(self) -> Result<BatchStream> {
        unblock(|| BatchStream::new(self.batches()?)).await
    }
}
