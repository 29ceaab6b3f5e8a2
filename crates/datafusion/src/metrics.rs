//! What `EXPLAIN ANALYZE` shows of a scan.

use datafusion::physical_plan::metrics::{Count, ExecutionPlanMetricsSet, MetricBuilder};
use lamella::host::Plan;
use lamella::{GroupReport, Pruner};

#[derive(Clone)]
pub(crate) struct ScanMetrics {
    bytes_scanned: Count,
    pages_decoded: Count,
    /// Rows that were decoded, tested and dropped.
    rows_filtered_out: Count,
    row_groups_skipped: Count,
    rows_skipped: [(Pruner, Count); 4],
}

impl ScanMetrics {
    pub(crate) fn new(metrics: &ExecutionPlanMetricsSet, partition: usize) -> Self {
        let counter = |name: &'static str| MetricBuilder::new(metrics).counter(name, partition);
        Self {
            bytes_scanned: counter("bytes_scanned"),
            pages_decoded: counter("pages_decoded"),
            rows_filtered_out: counter("rows_filtered_out"),
            row_groups_skipped: counter("row_groups_skipped"),
            rows_skipped: [
                (Pruner::Statistics, counter("rows_skipped_by_statistics")),
                (Pruner::BloomFilter, counter("rows_skipped_by_bloom_filter")),
                (Pruner::PageIndex, counter("rows_skipped_by_page_index")),
                (Pruner::Dictionary, counter("rows_skipped_by_dictionary")),
            ],
        }
    }

    /// Adds the work of a plan that will run no further. Its `opening_bytes` were not read for it.
    pub(crate) fn add(&self, plan: &Plan, opening_bytes: u64) {
        let work = plan.metrics();
        self.bytes_scanned.add((work.bytes_read - opening_bytes) as usize);
        self.pages_decoded.add(work.pages_decoded as usize);
        for report in plan.explain().row_groups {
            self.add_row_group(&report);
        }
    }

    fn add_row_group(&self, report: &GroupReport) {
        let rows_left: u64 = report.rows_left.iter().map(|rows| rows.end - rows.start).sum();
        self.row_groups_skipped.add(usize::from(rows_left == 0));
        self.rows_filtered_out.add((rows_left - report.rows_matched) as usize);
        for (pruner, count) in &self.rows_skipped {
            let steps = report.steps.iter().filter(|step| step.pruner == *pruner);
            count.add(steps.map(|step| step.rows_skipped as usize).sum());
        }
    }
}
