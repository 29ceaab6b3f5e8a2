//! `COPY … TO` and `INSERT INTO`, through Lamella's async writer.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;
use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::common::runtime::{JoinSet, SpawnedTask};
use datafusion::common::{DataFusionError, Result};
use datafusion::datasource::file_format::file_compression_type::FileCompressionType;
use datafusion::datasource::file_format::write::demux::DemuxedStreamReceiver;
use datafusion::datasource::file_format::write::{ObjectWriterBuilder, get_writer_schema};
use datafusion::datasource::physical_plan::{FileSink, FileSinkConfig};
use datafusion::datasource::sink::DataSink;
use datafusion::execution::memory_pool::{MemoryConsumer, MemoryReservation};
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::object_store::ObjectStore;
use datafusion::physical_plan::{DisplayAs, DisplayFormatType};
use lamella_writer::{AsyncWriter, Options};
use tokio::io::AsyncWrite;
use tokio::sync::mpsc::Receiver;

use crate::footer::external;

#[derive(Debug)]
pub(crate) struct LamellaSink {
    config: FileSinkConfig,
    options: Options,
    key_values: HashMap<String, Option<String>>,
}

impl LamellaSink {
    pub(crate) fn new(
        config: FileSinkConfig,
        options: Options,
        key_values: HashMap<String, Option<String>>,
    ) -> Self {
        Self { config, options, key_values }
    }
}

#[async_trait]
impl FileSink for LamellaSink {
    fn config(&self) -> &FileSinkConfig {
        &self.config
    }

    /// DataFusion divides the rows among files. Each file is written by a task of its own.
    async fn spawn_writer_tasks_and_join(
        &self,
        context: &Arc<TaskContext>,
        divider: SpawnedTask<Result<()>>,
        mut files: DemuxedStreamReceiver,
        store: Arc<dyn ObjectStore>,
    ) -> Result<u64> {
        let buffer_bytes =
            context.session_config().options().execution.objectstore_writer_buffer_size;
        let mut tasks = JoinSet::new();
        while let Some((file, batches)) = files.recv().await {
            let object = ObjectWriterBuilder::new(
                FileCompressionType::UNCOMPRESSED,
                &file.path,
                store.clone(),
            )
            .with_buffer_size(Some(buffer_bytes))
            .with_bytes_written_counter(file.size)
            .build()?;
            let schema = get_writer_schema(&self.config);
            let mut writer = AsyncWriter::new(object, schema, &self.options).map_err(external)?;
            for (key, value) in &self.key_values {
                writer.set_key_value(key, value.clone().unwrap_or_default());
            }
            let consumer = MemoryConsumer::new(format!("LamellaSink[{}]", file.path));
            tasks.spawn(write_rows(writer, batches, consumer.register(context.memory_pool())));
        }

        let mut writers = Vec::new();
        while let Some(written) = tasks.join_next().await {
            writers.push(written.map_err(|error| DataFusionError::ExecutionJoin(error.into()))??);
        }
        // The files get their footers only if the query has succeeded. One that failed halfway would
        // otherwise leave files that look whole.
        divider
            .join_unwind()
            .await
            .map_err(|error| DataFusionError::ExecutionJoin(error.into()))??;
        let rows = writers.iter().map(AsyncWriter::rows).sum();
        let finishing = writers.into_iter().map(AsyncWriter::finish);
        futures::future::try_join_all(finishing).await.map_err(external)?;
        Ok(rows)
    }
}

async fn write_rows<W: AsyncWrite + Unpin>(
    mut writer: AsyncWriter<W>,
    mut batches: Receiver<RecordBatch>,
    reservation: MemoryReservation,
) -> Result<AsyncWriter<W>> {
    while let Some(batch) = batches.recv().await {
        writer.write(&batch).await.map_err(external)?;
        if reservation.try_resize(writer.bytes_held()).is_err() {
            // A smaller row group is better than a failed query.
            writer.end_row_group().await.map_err(external)?;
            reservation.try_resize(writer.bytes_held())?;
        }
    }
    writer.end_row_group().await.map_err(external)?;
    Ok(writer)
}

#[async_trait]
impl DataSink for LamellaSink {
    fn schema(&self) -> &SchemaRef {
        self.config.output_schema()
    }

    async fn write_all(
        &self,
        data: SendableRecordBatchStream,
        context: &Arc<TaskContext>,
    ) -> Result<u64> {
        FileSink::write_all(self, data, context).await
    }
}

impl DisplayAs for LamellaSink {
    fn fmt_as(&self, _: DisplayFormatType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LamellaSink({})", self.config.original_url)
    }
}
