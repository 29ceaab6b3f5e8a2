//! From one of DataFusion's files to a scan of it.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use datafusion::arrow::datatypes::{Schema, SchemaRef};
use datafusion::common::Result;
use datafusion::common::config::TableParquetOptions;
use datafusion::datasource::listing::{FileRange, PartitionedFile};
use datafusion::datasource::physical_plan::{FileOpenFuture, FileOpener};
use datafusion::datasource::table_schema::TableSchema;
use datafusion::execution::cache::cache_manager::FileMetadataCache;
use datafusion::execution::memory_pool::{MemoryConsumer, MemoryPool};
use datafusion::object_store::{GetOptions, GetResultPayload, ObjectMeta, ObjectStore};
use datafusion::physical_expr::{PhysicalExprRef, PhysicalExprSimplifier};
use datafusion::physical_expr_adapter::rewrite::rewrite_input_file_name_in_projection;
use datafusion::physical_expr_adapter::{
    PhysicalExprAdapterFactory, replace_columns_with_literals_keeping_metadata,
};
use lamella::host::{FileInfo, output_schema};
use lamella::{FileSource, Source};

use crate::file_scan::{FileBytes, FileScan, Request};
use crate::footer::{external, load_footer};
use crate::leaves::ROW_INDEX;
use crate::metrics::ScanMetrics;
use crate::schema::scan_options;

pub(crate) struct LamellaOpener(pub(crate) Arc<Opening>);

/// All that the files of one partition are opened with.
pub(crate) struct Opening {
    pub(crate) store: Arc<dyn ObjectStore>,
    /// Whether the store may hand out files on this machine.
    pub(crate) is_local: bool,
    pub(crate) footers: Option<Arc<FileMetadataCache>>,
    pub(crate) memory_pool: Option<Arc<dyn MemoryPool>>,
    pub(crate) table_schema: TableSchema,
    pub(crate) options: Arc<TableParquetOptions>,
    pub(crate) adapters: Arc<dyn PhysicalExprAdapterFactory>,
    /// In terms of the table's columns.
    pub(crate) request: Request,
    pub(crate) metrics: ScanMetrics,
}

impl FileOpener for LamellaOpener {
    fn open(&self, file: PartitionedFile) -> Result<FileOpenFuture> {
        let opening = self.0.clone();
        Ok(Box::pin(async move { Ok(opening.open(file).await?.into_stream()) }))
    }
}

impl Opening {
    async fn open(&self, file: PartitionedFile) -> Result<FileScan> {
        let object = &file.object_meta;
        let info = load_footer(self.store.as_ref(), object, self.footers.as_deref()).await?;
        let table_types = Some(self.table_schema.file_schema().clone());
        let mut options = scan_options(&self.options.global, table_types);
        if !self.table_schema.virtual_columns().is_empty() {
            options.row_numbers = Some(ROW_INDEX.to_owned());
        }
        let stored_schema = output_schema(&info, &options).map_err(external)?;
        let request = self.request_for(&file, &stored_schema)?;
        let row_groups = row_groups_in(&info, file.range.as_ref())?;
        let bytes = self.bytes_of(object).await?;

        let mut scan = FileScan::new(info, bytes, options, stored_schema, request, row_groups)?;
        scan.metrics = Some(self.metrics.clone());
        let consumer = || MemoryConsumer::new(format!("LamellaScan[{}]", object.location));
        scan.reservation = self.memory_pool.as_ref().map(|pool| consumer().register(pool));
        Ok(scan)
    }

    /// The request in terms of the columns that `file` stores: partition values become constants,
    /// missing columns nulls, and other types casts.
    fn request_for(&self, file: &PartitionedFile, stored_schema: &SchemaRef) -> Result<Request> {
        let table = &self.table_schema;
        let partition_names = table.table_partition_cols().iter().map(|it| it.name().as_str());
        let constants: HashMap<_, _> = partition_names.zip(&file.partition_values).collect();
        let fields = table.file_schema().fields().iter().chain(table.virtual_columns());
        let expected_schema = Arc::new(Schema::new(fields.cloned().collect::<Vec<_>>()));
        let adapter = self.adapters.create(expected_schema, stored_schema.clone())?;
        let simplifier = PhysicalExprSimplifier::new(stored_schema);
        let adapt = |expr: PhysicalExprRef| {
            let schema = table.table_schema();
            let expr = replace_columns_with_literals_keeping_metadata(expr, &constants, schema)?;
            simplifier.simplify(adapter.rewrite(expr)?)
        };
        let adapt_all = |filters: &[PhysicalExprRef]| -> Result<Vec<_>> {
            filters.iter().cloned().map(adapt).collect()
        };

        let file_name = file.object_meta.location.as_ref();
        let projection = self.request.projection.clone();
        let output_schema = projection.project_schema(table.table_schema())?;
        let projection = rewrite_input_file_name_in_projection(projection, file_name)?;
        Ok(Request {
            projection: projection.try_map_exprs(adapt)?,
            output_schema: Some(Arc::new(output_schema)),
            exact_filters: adapt_all(&self.request.exact_filters)?,
            dynamic_filters: adapt_all(&self.request.dynamic_filters)?,
            ..self.request.clone()
        })
    }

    /// A local file is read where it lies, a page at a time, as DataFusion's own CSV and JSON readers
    /// do. That spares a copy of every chunk, and keeps each page in the processor's cache.
    async fn bytes_of(&self, object: &ObjectMeta) -> Result<FileBytes> {
        if self.is_local {
            let reply = self.store.get_opts(&object.location, GetOptions::default()).await?;
            if reply.meta.size != object.size || reply.meta.last_modified != object.last_modified {
                let cause =
                    format!("{}: the file has changed since it was listed", object.location);
                return Err(io::Error::other(cause).into());
            }
            if let GetResultPayload::File(file, _) = reply.payload {
                let source: Arc<dyn Source> = Arc::new(FileSource::new(file, None)?);
                return Ok(FileBytes::Local(source));
            }
        }
        Ok(FileBytes::Stored { store: self.store.clone(), object: object.clone() })
    }
}

/// DataFusion splits a file by bytes. A row group belongs to the split in which it starts.
fn row_groups_in(file: &FileInfo, range: Option<&FileRange>) -> Result<Vec<usize>> {
    let footer = file.footer();
    let mut numbers = Vec::new();
    for (number, group) in footer.row_groups().iter().enumerate() {
        if group.num_rows == 0 {
            continue;
        }
        let is_in_split = match range {
            None => true,
            Some(range) if footer.schema().num_columns() == 0 => range.start == 0,
            Some(range) => {
                let start = footer.chunk_location(number, 0).map_err(external)?.range.start;
                // A damaged footer may put it past the end. The last split then reports that.
                range.contains(start.min(file.size() - 1) as i64)
            }
        };
        if is_in_split {
            numbers.push(number);
        }
    }
    Ok(numbers)
}
