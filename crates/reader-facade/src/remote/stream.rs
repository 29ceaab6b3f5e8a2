//! Reading a dataset from async code.

pub use lamella_file_reader::{BatchStream, unblock};

use crate::{DatasetScan, Result};

impl DatasetScan {
    /// [`batches`](Self::batches) for async code.
    pub async fn stream(self) -> Result<BatchStream> {
        let batches = unblock(|| self.batches()).await?;
        Ok(BatchStream::new(batches.schema(), batches))
    }
}
