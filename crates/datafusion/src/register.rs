//! Putting Lamella in the place of DataFusion's own Parquet format.

use std::sync::Arc;

use datafusion::common::Result;
use datafusion::common::config::{ConfigOptions, TableParquetOptions};
use datafusion::common::tree_node::{Transformed, TreeNode};
use datafusion::datasource::physical_plan::{FileScanConfig, FileScanConfigBuilder, FileSource};
use datafusion::datasource::source::DataSourceExec;
use datafusion::execution::SessionStateBuilder;
use datafusion::execution::cache::cache_manager::FileMetadataCache;
use datafusion::physical_optimizer::PhysicalOptimizerRule;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::prelude::SessionContext;

use crate::format::LamellaFormatFactory;
use crate::source::LamellaSource;

/// Makes Lamella the Parquet format of `context`.
///
/// It then serves `CREATE EXTERNAL TABLE … STORED AS PARQUET`, `SELECT … FROM 'x.parquet'` and
/// `COPY … TO`, and the scans of tables from `register_parquet` and `read_parquet`.
pub fn register(context: &SessionContext) -> Result<()> {
    let state = context.state_ref();
    let mut state = state.write();
    state.register_file_format(Arc::new(LamellaFormatFactory), true)?;

    // The rule goes first, so that filters and limits are pushed into the scans that it makes.
    let footers = state.runtime_env().cache_manager.get_file_metadata_cache();
    let mut rules = state.physical_optimizers().to_vec();
    rules.insert(0, Arc::new(TakeOverScans { footers }));
    *state = SessionStateBuilder::new_from_existing(state.clone())
        .with_session_id(state.session_id().to_owned())
        .with_physical_optimizer_rules(rules)
        .build();
    Ok(())
}

/// `register_parquet` and `read_parquet` do not ask the session for its Parquet format, so their
/// scans are replaced once they have been planned.
struct TakeOverScans {
    footers: Arc<FileMetadataCache>,
}

impl PhysicalOptimizerRule for TakeOverScans {
    fn optimize(
        &self,
        plan: Arc<dyn ExecutionPlan>,
        config: &ConfigOptions,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let transformed = plan.transform_up(|node| {
            let scan = node.downcast_ref::<DataSourceExec>().map(DataSourceExec::data_source);
            match scan.and_then(|scan| scan.downcast_ref::<FileScanConfig>()) {
                Some(scan) if is_plain_parquet_scan(scan) => {
                    Ok(Transformed::yes(self.replacement(scan, config)?))
                }
                _ => Ok(Transformed::no(node)),
            }
        });
        Ok(transformed?.data)
    }

    fn name(&self) -> &str {
        "lamella_scans"
    }

    fn schema_check(&self) -> bool {
        true
    }
}

impl TakeOverScans {
    fn replacement(
        &self,
        scan: &FileScanConfig,
        config: &ConfigOptions,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let old = scan.file_source();
        let global = config.execution.parquet.clone();
        let options = Arc::new(TableParquetOptions { global, ..Default::default() });
        let source = LamellaSource::new(old.table_schema().clone(), options);
        let mut source: Arc<dyn FileSource> =
            Arc::new(source.with_footer_cache(self.footers.clone()));
        if let Some(projection) = old.projection() {
            source = source.try_pushdown_projection(projection)?.unwrap_or(source);
        }
        let scan = FileScanConfigBuilder::from(scan.clone()).with_source(source).build();
        Ok(DataSourceExec::from_data_source(scan))
    }
}

/// A table format may attach a filter or deleted rows to its scan, which only DataFusion's own
/// reader knows how to apply. Such a scan is left as it is.
fn is_plain_parquet_scan(scan: &FileScanConfig) -> bool {
    let source = scan.file_source();
    let mut files = scan.file_groups.iter().flat_map(|group| group.iter());
    source.file_type() == "parquet"
        && source.filter().is_none()
        && source.table_schema().virtual_columns().is_empty()
        && files.all(|file| file.extensions.is_empty() && file.arrow_schema.is_none())
}

impl std::fmt::Debug for TakeOverScans {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
