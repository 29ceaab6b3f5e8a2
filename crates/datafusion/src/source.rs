//! A scan as DataFusion's optimizer sees it, taking in what can be pushed down.

use std::fmt;
use std::sync::Arc;

use datafusion::common::Result;
use datafusion::common::config::{ConfigOptions, TableParquetOptions};
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::datasource::physical_plan::{FileOpener, FileScanConfig, FileSource};
use datafusion::datasource::table_schema::TableSchema;
use datafusion::execution::cache::cache_manager::FileMetadataCache;
use datafusion::execution::memory_pool::MemoryPool;
use datafusion::object_store::ObjectStore;
use datafusion::physical_expr::expressions::Column;
use datafusion::physical_expr::projection::ProjectionExprs;
use datafusion::physical_expr::{
    DynamicFilterTracking, EquivalenceProperties, PhysicalExprRef, PhysicalSortExpr,
    conjunction_opt,
};
use datafusion::physical_expr_adapter::DefaultPhysicalExprAdapterFactory;
use datafusion::physical_expr_common::physical_expr::is_volatile;
use datafusion::physical_plan::filter_pushdown::{FilterPushdownPropagation, PushedDown};
use datafusion::physical_plan::metrics::ExecutionPlanMetricsSet;
use datafusion::physical_plan::{
    DisplayFormatType, SortOrderPushdownResult, apply_expression_roots,
};

use crate::file_scan::Request;
use crate::leaves::merge_projection;
use crate::metrics::ScanMetrics;
use crate::opener::{LamellaOpener, Opening};

#[derive(Clone)]
pub(crate) struct LamellaSource {
    table_schema: TableSchema,
    options: Arc<TableParquetOptions>,
    request: Request,
    footers: Option<Arc<FileMetadataCache>>,
    memory_pool: Option<Arc<dyn MemoryPool>>,
    metrics: ExecutionPlanMetricsSet,
}

impl LamellaSource {
    pub(crate) fn new(table_schema: TableSchema, options: Arc<TableParquetOptions>) -> Self {
        let schema = table_schema.table_schema();
        let all_columns: Vec<_> = (0..schema.fields().len()).collect();
        Self {
            request: Request::new(ProjectionExprs::from_indices(&all_columns, schema)),
            table_schema,
            options,
            footers: None,
            memory_pool: None,
            metrics: ExecutionPlanMetricsSet::new(),
        }
    }

    pub(crate) fn with_footer_cache(self, footers: Arc<FileMetadataCache>) -> Self {
        Self { footers: Some(footers), ..self }
    }

    fn changed(&self, change: impl FnOnce(&mut Self)) -> Arc<dyn FileSource> {
        let mut source = self.clone();
        change(&mut source);
        Arc::new(source)
    }

    fn all_filters(&self) -> impl Iterator<Item = &PhysicalExprRef> {
        self.request.exact_filters.iter().chain(&self.request.dynamic_filters)
    }
}

impl FileSource for LamellaSource {
    fn create_file_opener(
        &self,
        store: Arc<dyn ObjectStore>,
        config: &FileScanConfig,
        partition: usize,
    ) -> Result<Arc<dyn FileOpener>> {
        let default_adapters = || Arc::new(DefaultPhysicalExprAdapterFactory) as _;
        Ok(Arc::new(LamellaOpener(Arc::new(Opening {
            store,
            is_local: config.object_store_url.as_str().starts_with("file:"),
            footers: self.footers.clone(),
            memory_pool: self.memory_pool.clone(),
            table_schema: self.table_schema.clone(),
            options: self.options.clone(),
            adapters: config.expr_adapter_factory.clone().unwrap_or_else(default_adapters),
            request: Request { limit: config.limit, ..self.request.clone() },
            metrics: ScanMetrics::new(&self.metrics, partition),
        }))))
    }

    fn table_schema(&self) -> &TableSchema {
        &self.table_schema
    }

    fn with_batch_size(&self, batch_size: usize) -> Arc<dyn FileSource> {
        self.changed(|source| source.request.batch_rows = batch_size)
    }

    fn with_memory_pool(&self, pool: &Arc<dyn MemoryPool>) -> Option<Arc<dyn FileSource>> {
        Some(self.changed(|source| source.memory_pool = Some(pool.clone())))
    }

    fn filter(&self) -> Option<PhysicalExprRef> {
        conjunction_opt(self.all_filters().cloned())
    }

    fn exact_filter(&self) -> Option<PhysicalExprRef> {
        conjunction_opt(self.request.exact_filters.iter().cloned())
    }

    fn projection(&self) -> Option<&ProjectionExprs> {
        Some(&self.request.projection)
    }

    fn metrics(&self) -> &ExecutionPlanMetricsSet {
        &self.metrics
    }

    fn file_type(&self) -> &str {
        "lamella"
    }

    fn fmt_extra(&self, format: DisplayFormatType, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.filter(), format) {
            (None, _) => Ok(()),
            (Some(filter), DisplayFormatType::TreeRender) => writeln!(f, "predicate={filter}"),
            (Some(filter), _) => write!(f, ", predicate={filter}"),
        }
    }

    fn try_pushdown_filters(
        &self,
        filters: Vec<PhysicalExprRef>,
        _config: &ConfigOptions,
    ) -> Result<FilterPushdownPropagation<Arc<dyn FileSource>>> {
        let mut source = self.clone();
        let mut answers = Vec::with_capacity(filters.len());
        for filter in filters {
            if DynamicFilterTracking::classify(&filter).contains_dynamic_filter() {
                // It only saves work: the join or the sort that made it tests every row itself.
                source.request.dynamic_filters.push(filter);
                answers.push(PushedDown::No);
            } else if is_volatile(&filter) {
                answers.push(PushedDown::No);
            } else {
                source.request.exact_filters.push(filter);
                answers.push(PushedDown::Yes);
            }
        }
        let result = FilterPushdownPropagation::with_parent_pushdown_result(answers);
        if source.all_filters().count() == self.all_filters().count() {
            return Ok(result);
        }
        Ok(result.with_updated_node(Arc::new(source)))
    }

    fn try_pushdown_sort(
        &self,
        order: &[PhysicalSortExpr],
        properties: &EquivalenceProperties,
    ) -> Result<SortOrderPushdownResult<Arc<dyn FileSource>>> {
        let Some(first) = order.first() else { return Ok(SortOrderPushdownResult::Unsupported) };
        if properties.ordering_satisfy(order.iter().cloned())? {
            return Ok(SortOrderPushdownResult::Exact { inner: Arc::new(self.clone()) });
        }
        // Tables mostly grow in ascending order of the columns that are sorted on. Reading from the
        // end then finds the top rows first, and their dynamic filter rules out the rest.
        let is_sorted_in_part = properties.ordering_satisfy([first.clone()])?;
        if first.options.descending && first.expr.is::<Column>() && !is_sorted_in_part {
            let inner = self.changed(|source| source.request.last_row_group_first = true);
            return Ok(SortOrderPushdownResult::Inexact { inner });
        }
        Ok(SortOrderPushdownResult::Unsupported)
    }

    fn try_pushdown_projection(
        &self,
        projection: &ProjectionExprs,
    ) -> Result<Option<Arc<dyn FileSource>>> {
        let mut source = self.clone();
        let (table_schema, merged) =
            merge_projection(&self.table_schema, &self.request.projection, projection)?;
        source.table_schema = table_schema;
        source.request.projection = merged;
        Ok(Some(Arc::new(source)))
    }

    fn apply_expressions(
        &self,
        visit: &mut dyn FnMut(&PhysicalExprRef) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        let projected = self.request.projection.iter().map(|column| &column.expr);
        apply_expression_roots(self.all_filters().chain(projected), visit)
    }
}
