//! A scan as a plain value: which columns, and which rows of which row groups.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use arrow_schema::SchemaRef;
use lamella_column_reader::ensure_room;
use lamella_file_metadata::Error as FooterError;

use crate::error::{ErrorKind, Result};
use crate::file::FileInfo;
use crate::lock::lock;
use crate::options::{RowChoice, ScanOptions};
use crate::progress::{Counters, MeteredSource, Metrics};
use crate::prune::{self, Pruning, PruningLog, RowGroupPlan};
use crate::query::Query;
use crate::ranges::RangeSet;
use crate::report::Explanation;
use crate::source::Source;

/// Less work than this, in stored bytes or values, is done before a thread could start on it.
const WORTH_A_THREAD: u64 = 256 << 10;
/// A generous share of the small allocations that a row group's plan and log take.
const ROW_GROUP_BYTES: usize = 1024;
/// Row groups are pruned so many at a time, which bounds the memory of their decoded footer entries.
const PRUNED_TOGETHER: usize = 4096;

/// What a scan will read, and a record of how far it has come.
pub struct Plan {
    pub(crate) query: Query,
    /// Those that may have wanted rows, in the order of the result.
    pub(crate) row_groups: Vec<RowGroupPlan>,
    /// Which of the rows that pass are returned. Without a filter this is all of them, since the
    /// offset and the limit are then applied to the row groups.
    pub(crate) returned_rows: Range<u64>,
    /// Whether Bloom filters and page indexes have had their turn. If not, each task gives it to them.
    pub(crate) has_used_indexes: bool,
    pub(crate) counters: Arc<Counters>,
    /// One for each row group that was asked for, if there is a filter.
    logs: Mutex<Vec<PruningLog>>,
}

impl Plan {
    /// Plans a scan from the footer alone. Each task asks its own row group's Bloom filters and
    /// page index when it starts.
    pub fn new(file: &FileInfo, options: ScanOptions) -> Result<Self> {
        Self::build(file, options, None).map_err(|error| error.in_file(file.name()))
    }

    /// Plans a scan, and asks all Bloom filters and page indexes at once. That takes two or three
    /// rounds of reads from `source`, however many row groups there are.
    pub fn with_indexes(
        file: &FileInfo,
        options: ScanOptions,
        source: Arc<dyn Source>,
    ) -> Result<Self> {
        Self::build(file, options, Some(source)).map_err(|error| error.in_file(file.name()))
    }

    fn build(
        file: &FileInfo,
        options: ScanOptions,
        source: Option<Arc<dyn Source>>,
    ) -> Result<Self> {
        let mut plan = Self {
            query: Query::new(file.clone(), options)?,
            row_groups: Vec::new(),
            returned_rows: 0..u64::MAX,
            has_used_indexes: source.is_some(),
            counters: Arc::default(),
            logs: Mutex::default(),
        };
        plan.counters.count_read(file.opening_range());
        let mut chosen = chosen_rows(&plan.query)?;
        let mut skip = plan.query.options.offset;
        let mut take = plan.query.options.limit.unwrap_or(u64::MAX);
        if plan.query.options.is_filtered() && take > 0 {
            plan.returned_rows = skip..skip.saturating_add(take);
            chosen.retain(|(_, rows)| !rows.is_empty());
            plan.row_groups = plan.pruned(chosen, source)?;
        } else {
            for (position, (number, rows)) in chosen.into_iter().enumerate() {
                let rows = rows.skip_and_take(&mut skip, &mut take);
                let predicate = plan.query.filter.predicate.clone();
                plan.row_groups.push(RowGroupPlan::new(number, position, rows, predicate));
            }
        }
        plan.row_groups.retain(|group| !group.rows.is_empty());
        Ok(plan)
    }

    /// What statistics and, given a `source`, indexes leave of the `chosen` rows.
    fn pruned(
        &self,
        chosen: Vec<(usize, RangeSet)>,
        source: Option<Arc<dyn Source>>,
    ) -> Result<Vec<RowGroupPlan>> {
        let bytes = source.map(|source| self.metered(source));
        let mut pruned = Vec::with_capacity(chosen.len());
        let mut chosen = chosen.into_iter().peekable();
        while chosen.peek().is_some() {
            let mut groups = Vec::new();
            for (number, rows) in chosen.by_ref().take(PRUNED_TOGETHER) {
                let mut group = Pruning::new(&self.query, self.start_log(number, rows));
                group.by_statistics();
                groups.push(group);
            }
            if let Some(bytes) = &bytes {
                prune::by_indexes(&mut groups, bytes)?;
            }
            for Pruning { mut plan, .. } in groups {
                self.log_pruning(&mut plan);
                pruned.push(plan);
            }
        }
        Ok(pruned)
    }

    fn start_log(&self, number: usize, rows: RangeSet) -> RowGroupPlan {
        let mut logs = lock(&self.logs);
        let rows_asked_for = rows.count();
        let predicate = self.query.filter.predicate.clone();
        let group = RowGroupPlan::new(number, logs.len(), rows, predicate);
        logs.push(PruningLog {
            row_group: number,
            rows: rows_asked_for,
            turns: Vec::new(),
            rows_left: group.rows.clone(),
            rows_matched: 0,
        });
        group
    }

    /// The schema of every batch.
    pub fn schema(&self) -> SchemaRef {
        self.query.output.schema.clone()
    }

    /// The options that it was made from.
    pub fn options(&self) -> &ScanOptions {
        &self.query.options
    }

    /// The numbers of the row groups that are left to read, in the order of the result.
    pub fn row_groups(&self) -> impl ExactSizeIterator<Item = usize> {
        self.row_groups.iter().map(|group| group.number)
    }

    /// The rows that the scan goes through. A filter may keep fewer.
    pub fn total_rows(&self) -> u64 {
        self.row_groups.iter().map(|group| group.rows.count()).fold(0, u64::saturating_add)
    }

    /// How many rows the scan returns, if planning has settled that.
    pub fn settled_rows(&self) -> Option<u64> {
        let needs_test = self.row_groups.iter().any(|group| self.tests_rows_of(group));
        let Range { start, end } = self.returned_rows;
        (!needs_test).then(|| self.total_rows().clamp(start, end) - start)
    }

    /// The most threads that this much work can keep busy.
    pub fn useful_threads(&self) -> usize {
        let Query { file, output, filter, .. } = &self.query;
        let rows = self.total_rows();
        let fields = output.fields().len() + filter.columns().len();
        let share_of_rows = rows as f64 / file.footer().num_rows() as f64;
        let share_of_fields = fields as f64 / file.footer().schema().root().children().len() as f64;
        let stored_bytes = (file.size() as f64 * share_of_rows * share_of_fields) as u64;
        let values = rows.saturating_mul(fields as u64);
        usize::try_from(values.max(stored_bytes) / WORTH_A_THREAD + 1).unwrap_or(usize::MAX)
    }

    /// The work done so far.
    pub fn metrics(&self) -> Metrics {
        self.counters.metrics()
    }

    /// What has been skipped so far, and why.
    pub fn explain(&self) -> Explanation {
        let Query { file, options, filter, .. } = &self.query;
        let metrics = self.metrics();
        Explanation {
            filter: options.filter.as_ref().map(ToString::to_string),
            file_rows: file.footer().num_rows(),
            rows_returned: metrics.rows,
            file_bytes: file.size(),
            bytes_read: self.counters.distinct_bytes_read(),
            pages_decoded: metrics.pages_decoded,
            row_groups: lock(&self.logs).iter().map(|log| log.to_report(filter)).collect(),
        }
    }

    /// Whether the rows of `group` have to be decoded to tell which are wanted.
    pub(crate) fn tests_rows_of(&self, group: &RowGroupPlan) -> bool {
        let has_host_tests = !self.query.filter.host_tests.is_empty();
        group.is_undecided() || (has_host_tests && !group.rows.is_empty())
    }

    pub(crate) fn metered(&self, source: Arc<dyn Source>) -> MeteredSource {
        MeteredSource { file: self.query.file.clone(), source, counters: self.counters.clone() }
    }

    pub(crate) fn log_pruning(&self, group: &mut RowGroupPlan) {
        if self.query.options.is_filtered() {
            group.write_to(&mut lock(&self.logs)[group.position]);
        }
    }

    pub(crate) fn log_matches(&self, group: &RowGroupPlan, rows: usize) {
        if self.query.options.is_filtered() {
            lock(&self.logs)[group.position].rows_matched += rows as u64;
        }
    }
}

/// Each chosen row group's number, with its chosen rows.
fn chosen_rows(query: &Query) -> Result<Vec<(usize, RangeSet)>> {
    let groups = query.footer().row_groups();
    let numbers = match &query.options.row_groups {
        Some(numbers) => numbers.clone(),
        None => (0..groups.len()).collect(),
    };
    ensure_room(numbers.len() * ROW_GROUP_BYTES)?;
    let rows_of_file = rows_by_number(query)?;

    let mut chosen = Vec::with_capacity(numbers.len());
    for row_group in numbers {
        let missing = FooterError::NoSuchRowGroup { row_group, count: groups.len() };
        let group = groups.get(row_group).ok_or(missing)?;
        let first = group.first_row;
        let rows = match &rows_of_file {
            Some(rows) => {
                let in_group = rows.within(first..first + group.num_rows);
                in_group.map(|range| range.start - first..range.end - first).collect()
            }
            None => RangeSet::from(0..group.num_rows),
        };
        chosen.push((row_group, rows));
    }
    Ok(chosen)
}

/// The rows that were asked for by number. `None` stands for all.
fn rows_by_number(query: &Query) -> Result<Option<RangeSet>> {
    match &query.options.rows {
        RowChoice::All => Ok(None),
        RowChoice::Ranges(ranges) => Ok(Some(ranges.iter().cloned().collect())),
        RowChoice::Numbers(numbers) => {
            let count = query.footer().num_rows();
            match numbers.iter().max() {
                Some(&row) if row >= count => Err(ErrorKind::NoSuchRow { row, count }.into()),
                _ => Ok(Some(numbers.iter().map(|&row| row..row + 1).collect())),
            }
        }
    }
}
