//! Parquet as a file format of DataFusion's listing tables.

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::catalog::Session;
use datafusion::common::config::{ConfigField, TableParquetOptions};
use datafusion::common::{GetExt, Result, Statistics, not_impl_err, plan_err};
use datafusion::datasource::file_format::file_compression_type::FileCompressionType;
use datafusion::datasource::file_format::{FileFormat, FileFormatFactory, FileMeta};
use datafusion::datasource::physical_plan::{
    FileScanConfig, FileScanConfigBuilder, FileSinkConfig, FileSource,
};
use datafusion::datasource::sink::DataSinkExec;
use datafusion::datasource::source::DataSourceExec;
use datafusion::datasource::table_schema::TableSchema;
use datafusion::logical_expr::dml::InsertOp;
use datafusion::object_store::{ObjectMeta, ObjectStore};
use datafusion::physical_expr::{LexOrdering, LexRequirement};
use datafusion::physical_plan::ExecutionPlan;
use futures::{FutureExt, StreamExt, TryStreamExt};
use lamella::host::{FileInfo, output_schema};

use crate::footer::{external, load_footer};
use crate::schema::{scan_options, table_schema};
use crate::sink::LamellaSink;
use crate::source::LamellaSource;
use crate::statistics::FileSummary;
use crate::write_options::write_options;

const EXTENSION: &str = "parquet";

/// Makes a [`LamellaFormat`] from a session's Parquet options and a statement's `OPTIONS`.
#[derive(Debug, Default)]
pub struct LamellaFormatFactory;

/// Parquet, read and written by Lamella. Give it to `ListingOptions` to use it for one table only.
#[derive(Debug, Default)]
pub struct LamellaFormat {
    options: Arc<TableParquetOptions>,
}

impl LamellaFormat {
    /// The format under DataFusion's own Parquet `options`.
    pub fn new(options: TableParquetOptions) -> Self {
        Self { options: Arc::new(options) }
    }
}

impl GetExt for LamellaFormatFactory {
    fn get_ext(&self) -> String {
        EXTENSION.to_owned()
    }
}

impl FileFormatFactory for LamellaFormatFactory {
    fn create(
        &self,
        state: &dyn Session,
        format_options: &HashMap<String, String>,
    ) -> Result<Arc<dyn FileFormat>> {
        let mut options = state.default_table_options().parquet;
        // Keys of other namespaces are for DataFusion itself, or for an object store.
        for (key, value) in format_options {
            if let Some(key) = key.strip_prefix("format.") {
                options.set(key, value)?;
            }
        }
        Ok(Arc::new(LamellaFormat::new(options)))
    }

    fn default(&self) -> Arc<dyn FileFormat> {
        Arc::new(LamellaFormat::default())
    }
}

#[async_trait]
impl FileFormat for LamellaFormat {
    fn get_ext(&self) -> String {
        EXTENSION.to_owned()
    }

    fn get_ext_with_compression(&self, compression: &FileCompressionType) -> Result<String> {
        if compression.is_compressed() {
            return plan_err!(
                "a Parquet file compresses its pages, and cannot be compressed whole"
            );
        }
        Ok(self.get_ext())
    }

    fn compression_type(&self) -> Option<FileCompressionType> {
        None
    }

    async fn infer_schema(
        &self,
        state: &dyn Session,
        store: &Arc<dyn ObjectStore>,
        objects: &[ObjectMeta],
    ) -> Result<SchemaRef> {
        // A store may list files in any order, and the table's columns must not depend on it.
        let mut objects: Vec<_> = objects.iter().collect();
        objects.sort_by_key(|object| &object.location);
        let loads: Vec<_> =
            objects.iter().map(|it| cached_footer(state, store, it).boxed()).collect();
        let at_once = state.config_options().execution.meta_fetch_concurrency.get();
        let files: Vec<_> = futures::stream::iter(loads).buffered(at_once).try_collect().await?;
        table_schema(&files, &self.options.global)
    }

    async fn infer_stats(
        &self,
        state: &dyn Session,
        store: &Arc<dyn ObjectStore>,
        table_schema: SchemaRef,
        object: &ObjectMeta,
    ) -> Result<Statistics> {
        Ok(self.infer_stats_and_ordering(state, store, table_schema, object).await?.statistics)
    }

    async fn infer_ordering(
        &self,
        state: &dyn Session,
        store: &Arc<dyn ObjectStore>,
        table_schema: SchemaRef,
        object: &ObjectMeta,
    ) -> Result<Option<LexOrdering>> {
        Ok(self.infer_stats_and_ordering(state, store, table_schema, object).await?.ordering)
    }

    async fn infer_stats_and_ordering(
        &self,
        state: &dyn Session,
        store: &Arc<dyn ObjectStore>,
        table_schema: SchemaRef,
        object: &ObjectMeta,
    ) -> Result<FileMeta> {
        let file = cached_footer(state, store, object).await?;
        let options = scan_options(&self.options.global, Some(table_schema.clone()));
        let stored_schema = output_schema(&file, &options).map_err(external)?;
        let summary = FileSummary { footer: file.footer(), stored_schema: &stored_schema };
        let statistics = summary.statistics(&table_schema);
        Ok(FileMeta::new(statistics).with_ordering(summary.ordering(&table_schema)))
    }

    async fn create_physical_plan(
        &self,
        state: &dyn Session,
        config: FileScanConfig,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let Some(source) = config.file_source().downcast_ref::<LamellaSource>().cloned() else {
            return plan_err!("the scan's source is not that of LamellaFormat");
        };
        let footers = state.runtime_env().cache_manager.get_file_metadata_cache();
        let source = Arc::new(source.with_footer_cache(footers));
        let config = FileScanConfigBuilder::from(config).with_source(source).build();
        Ok(DataSourceExec::from_data_source(config))
    }

    async fn create_writer_physical_plan(
        &self,
        input: Arc<dyn ExecutionPlan>,
        _state: &dyn Session,
        config: FileSinkConfig,
        order: Option<LexRequirement>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        if config.insert_op != InsertOp::Append {
            return not_impl_err!("a Parquet table can only be appended to");
        }
        let options = write_options(&self.options, order.as_ref())?;
        let key_values = self.options.key_value_metadata.clone();
        let sink = Arc::new(LamellaSink::new(config, options, key_values));
        Ok(Arc::new(DataSinkExec::new(input, sink, order)))
    }

    fn file_source(&self, table_schema: TableSchema) -> Arc<dyn FileSource> {
        Arc::new(LamellaSource::new(table_schema, self.options.clone()))
    }
}

async fn cached_footer(
    state: &dyn Session,
    store: &Arc<dyn ObjectStore>,
    object: &ObjectMeta,
) -> Result<FileInfo> {
    let cache = state.runtime_env().cache_manager.get_file_metadata_cache();
    load_footer(store.as_ref(), object, Some(cache.as_ref())).await
}
