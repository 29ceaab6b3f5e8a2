//! Driving the scan of one file on DataFusion's executor.

use std::sync::Arc;

use datafusion::arrow::array::{RecordBatch, RecordBatchOptions};
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::common::Result;
use datafusion::execution::memory_pool::MemoryReservation;
use datafusion::object_store::{ObjectMeta, ObjectStore};
use datafusion::physical_expr::projection::{ProjectionExprs, Projector};
use datafusion::physical_expr::utils::reassign_expr_columns;
use datafusion::physical_expr::{PhysicalExprRef, PhysicalExprSimplifier};
use datafusion::physical_expr_common::physical_expr::snapshot_physical_expr;
use futures::stream::{self, BoxStream, StreamExt};
use lamella::host::{FileInfo, Plan, SharedPlan, Step, Task, output_schema};
use lamella::{ColumnChoice, ScanOptions, Source};

use crate::footer::{external, fetch};
use crate::leaves::leaves_read;
use crate::metrics::ScanMetrics;
use crate::predicate::{Trial, add_dynamic_filter, add_exact_filter};

/// Under a filter, this many of DataFusion's batches are tested at a time, so that what is left of
/// them is still worth a batch.
const FILTERED_BATCHES: usize = 4;

/// What has been pushed down into a scan.
#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) projection: ProjectionExprs,
    /// What the projection gives on the table's columns, once it has been adapted to a file's.
    pub(crate) output_schema: Option<SchemaRef>,
    /// Every row that is returned passes these.
    pub(crate) exact_filters: Vec<PhysicalExprRef>,
    /// These change while the query runs. A row that fails one may be dropped.
    pub(crate) dynamic_filters: Vec<PhysicalExprRef>,
    pub(crate) limit: Option<usize>,
    pub(crate) batch_rows: usize,
    pub(crate) last_row_group_first: bool,
}

impl Request {
    pub(crate) fn new(projection: ProjectionExprs) -> Self {
        Self {
            projection,
            output_schema: None,
            exact_filters: Vec::new(),
            dynamic_filters: Vec::new(),
            limit: None,
            batch_rows: 8192,
            last_row_group_first: false,
        }
    }
}

pub(crate) enum FileBytes {
    Local(Arc<dyn Source>),
    Stored { store: Arc<dyn ObjectStore>, object: ObjectMeta },
}

pub(crate) struct FileScan {
    file: FileInfo,
    bytes: FileBytes,
    /// The columns and the exact filters.
    options: ScanOptions,
    stored_schema: SchemaRef,
    dynamic_filters: Vec<(PhysicalExprRef, Arc<Trial>)>,
    /// Those that no plan has taken yet.
    row_groups: std::vec::IntoIter<usize>,
    running: Option<(SharedPlan, Task)>,
    projector: Projector,
    output_schema: SchemaRef,
    pub(crate) metrics: Option<ScanMetrics>,
    pub(crate) reservation: Option<MemoryReservation>,
}

impl FileScan {
    /// A scan of `row_groups`. The `request` is in terms of `stored_schema`, which `options` give.
    pub(crate) fn new(
        file: FileInfo,
        bytes: FileBytes,
        mut options: ScanOptions,
        stored_schema: SchemaRef,
        request: Request,
        mut row_groups: Vec<usize>,
    ) -> Result<Self> {
        let leaves = leaves_read(request.projection.expr_iter(), file.footer(), &stored_schema);
        options.columns = ColumnChoice::Leaves(leaves);
        options.limit = request.limit.map(|limit| limit as u64);
        options.batch_rows = Some(request.batch_rows);
        for filter in &request.exact_filters {
            add_exact_filter(&mut options, filter, &stored_schema)?;
        }
        if request.last_row_group_first {
            row_groups.reverse();
        }

        let decoded = output_schema(&file, &options).map_err(external)?;
        let projection =
            request.projection.try_map_exprs(|it| reassign_expr_columns(it, &decoded))?;
        let projector = projection.make_projector(&decoded)?;
        let dynamic_filters = request.dynamic_filters.into_iter().map(|it| (it, Arc::default()));
        Ok(Self {
            output_schema: request
                .output_schema
                .unwrap_or_else(|| projector.output_schema().clone()),
            file,
            bytes,
            options,
            stored_schema,
            dynamic_filters: dynamic_filters.collect(),
            row_groups: row_groups.into_iter(),
            running: None,
            projector,
            metrics: None,
            reservation: None,
        })
    }

    pub(crate) fn into_stream(self) -> BoxStream<'static, Result<RecordBatch>> {
        let next =
            |mut scan: Self| async { Ok(scan.next_batch().await?.map(|batch| (batch, scan))) };
        stream::try_unfold(self, next).boxed()
    }

    async fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        loop {
            let Some((_, task)) = &mut self.running else {
                if self.row_groups.len() == 0 {
                    return Ok(None);
                }
                self.running = Some(self.start_next()?);
                // A filter may drop whole row groups. Other tasks get a turn even so.
                tokio::task::coop::consume_budget().await;
                continue;
            };
            match (task.next().map_err(external)?, &self.bytes) {
                (Step::Batch(batch), _) => return self.project(&batch).map(Some),
                (Step::Need(ranges), FileBytes::Stored { store, object }) => {
                    for (range, bytes) in fetch(store.as_ref(), object, ranges).await? {
                        task.supply(range, bytes).map_err(external)?;
                    }
                    if let Some(reservation) = &self.reservation {
                        reservation.resize(task.supplied_bytes() as usize);
                    }
                }
                (Step::Need(_), FileBytes::Local(_)) => unreachable!("the task has the file"),
                (Step::Done, _) => self.stop_running(),
            }
        }
    }

    /// Plans all the row groups that are left or, if a filter may yet tighten, only the next.
    fn start_next(&mut self) -> Result<(SharedPlan, Task)> {
        let count = if self.dynamic_filters.is_empty() { usize::MAX } else { 1 };
        let mut options = self.options.clone();
        options.row_groups = Some(self.row_groups.by_ref().take(count).collect());
        let simplifier = PhysicalExprSimplifier::new(&self.stored_schema);
        for (filter, trial) in &self.dynamic_filters {
            let present_form = simplifier.simplify(snapshot_physical_expr(filter.clone())?)?;
            add_dynamic_filter(&mut options, &present_form, &self.stored_schema, trial)?;
        }
        if options.is_filtered() {
            options.batch_rows = options.batch_rows.map(|rows| rows * FILTERED_BATCHES);
        }

        let plan = Plan::new(&self.file, options).map_err(external)?.share();
        let task = match &self.bytes {
            FileBytes::Local(source) => plan.single_task().reading_from(source.clone()),
            FileBytes::Stored { .. } => plan.single_task(),
        };
        Ok((plan, task))
    }

    fn stop_running(&mut self) {
        if let (Some((plan, _)), Some(metrics)) = (self.running.take(), &self.metrics) {
            let opening = self.file.opening_range();
            metrics.add(&plan, opening.end - opening.start);
        }
    }

    /// A file's fields may differ from the table's in their metadata, and in whether they admit null.
    fn project(&self, decoded: &RecordBatch) -> Result<RecordBatch> {
        let (_, columns, rows) = self.projector.project_batch(decoded)?.into_parts();
        let options = RecordBatchOptions::new().with_row_count(Some(rows));
        Ok(RecordBatch::try_new_with_options(self.output_schema.clone(), columns, &options)?)
    }
}

/// A limit may end the stream early, and the work up to there still counts.
impl Drop for FileScan {
    fn drop(&mut self) {
        self.stop_running();
    }
}
