//! Which rows of a row group are read.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use arrow_array::{Array, ArrayRef, Int64Array};
use lamella_column_reader::{Selection, Workspace};

use super::chunk_set::ChunkSet;
use super::column_group::ColumnGroup;
use super::context::Context;
use super::masks;
use super::page_map::PageMap;
use super::partial_batch::PartialBatch;
use super::prefetch::Prefetcher;
use super::row_filter::RowFilter;
use crate::error::Result;
use crate::prune::{self, Pruning, RowGroupPlan};
use crate::ranges::RangeSet;

/// Hands out the wanted rows of one row group, a window at a time.
pub(crate) struct Selector {
    group: RowGroupPlan,
    /// The first row that no window has covered.
    next_row: u64,
    window_rows: usize,
    /// How many more rows the scan could want.
    rows_wanted: u64,
    /// Absent if no row needs a test.
    filter: Option<RowFilter>,
    /// The positions of the returned fields that the filter decodes, and then of the row numbers.
    fields: Arc<[usize]>,
    prefetcher: Prefetcher,
    /// The rows that the plan covers here, and that are not yet counted as scanned.
    rows_uncounted: u64,
}

/// Rows for every column group to read. There is at least one.
pub(crate) struct Window {
    pub(crate) rows: Selection,
    /// The fields that choosing the rows has already decoded.
    pub(crate) decoded: PartialBatch,
}

impl Selector {
    /// The selector of the `planned` rows, and the column groups that follow it.
    ///
    /// It changes nothing unless it succeeds, so it can start again once missing bytes have come.
    pub(crate) fn open(
        context: &Context,
        planned: &RowGroupPlan,
        workspace: &mut Workspace,
    ) -> Result<(Self, Vec<ColumnGroup>)> {
        let plan = &context.plan;
        let query = context.query();
        let group_rows = query.rows_in(planned.number);
        let mut pruning = Pruning::new(query, planned.clone());
        if !plan.has_used_indexes {
            prune::by_indexes(std::slice::from_mut(&mut pruning), &context.bytes)?;
        }

        let is_ruled_out = pruning.plan.rows.is_empty();
        let pages = PageMap::load(context, &pruning.plan)?;
        let fields = if is_ruled_out { &[] } else { query.output.fields() };
        let returned = ChunkSet::new(query, planned.number, &pages, fields.iter().enumerate())?;
        let mut window_rows = returned.batch_size.window_rows(group_rows);
        let mut prefetcher = Prefetcher::new(pages, &returned);
        let mut filter = None;
        if plan.tests_rows_of(&pruning.plan) {
            let tested = tested_chunks(context, &pruning.plan, &prefetcher.pages)?;
            window_rows = window_rows.min(tested.batch_size.window_rows(group_rows));
            prefetcher.before_testing(context, &pruning.plan.rows, &tested);
            let opened = RowFilter::open(context, &mut pruning, &tested, &returned, workspace)?;
            // The dictionaries may have left nothing to test.
            filter = plan.tests_rows_of(&pruning.plan).then_some(opened);
        } else {
            prefetcher.announce_rest(context, &pruning.plan.rows);
        }
        let mut group = pruning.plan;
        plan.log_pruning(&mut group);

        let mut fields = filter.as_ref().map_or(Vec::new(), |it| it.returned_fields(query));
        let mut column_groups = Vec::new();
        if !group.rows.is_empty() {
            column_groups = ColumnGroup::divide(context, returned, &fields);
        }
        let rows_wanted = plan.returned_rows.end;
        if rows_wanted >= group_rows && group.rows.count() == group_rows {
            if let Some(filter) = &mut filter {
                filter.expect_every_row(context.threads);
            } else {
                for column_group in &mut column_groups {
                    column_group.expect_every_row(context.threads);
                }
            }
        }
        if query.options.row_numbers.is_some() {
            fields.push(query.output.fields().len());
        }
        let selector = Self {
            group,
            next_row: 0,
            window_rows,
            rows_wanted,
            filter,
            fields: fields.into(),
            prefetcher,
            rows_uncounted: planned.rows.count(),
        };
        Ok((selector, column_groups))
    }

    /// The most rows that a window has.
    pub(crate) fn window_rows(&self) -> usize {
        self.window_rows
    }

    pub(crate) fn is_finished(&self) -> bool {
        let is_in_window = self.filter.as_ref().is_some_and(|filter| !filter.is_idle());
        let has_rows = is_in_window || self.group.rows.overlaps(self.next_row..u64::MAX);
        self.rows_wanted == 0 || !has_rows
    }

    /// Goes through some more rows, and returns those that are wanted, if any are.
    pub(crate) fn advance(
        &mut self,
        context: &Context,
        workspace: &mut Workspace,
    ) -> Result<Option<Window>> {
        let selected = if self.is_finished() { None } else { self.select(context, workspace)? };
        let window = selected.map(|(rows, arrays)| self.hand_out(context, rows, arrays));
        if self.is_finished() {
            // What a pruner or a limit has cut off counts as gone through.
            self.count_scanned(context, self.rows_uncounted);
        }
        Ok(window)
    }

    /// The next wanted rows, and their values in the fields that the filter decodes.
    fn select(
        &mut self,
        context: &Context,
        workspace: &mut Workspace,
    ) -> Result<Option<(Selection, Vec<ArrayRef>)>> {
        if self.filter.as_ref().is_none_or(RowFilter::is_idle) {
            let window = self.next_window(context);
            match &mut self.filter {
                Some(filter) => filter.start(window.clone(), self.group.rows.within(window)),
                None => return Ok(Some((selection(&self.group.rows, window), Vec::new()))),
            }
        }
        let Some(filter) = &mut self.filter else { return Ok(None) };
        let limit = self.rows_wanted.try_into().unwrap_or(usize::MAX);
        let matches = filter.advance(context.query(), limit, workspace)?;
        Ok(matches.map(|found| (Selection::masked(found.first_row, &found.rows), found.arrays)))
    }

    fn next_window(&mut self, context: &Context) -> Range<u64> {
        let window = self.group.rows.window(self.next_row, self.window_rows as u64);
        self.next_row = window.end;
        let rows = self.group.rows.within(window.clone()).map(|rows| rows.end - rows.start).sum();
        self.count_scanned(context, rows);
        window
    }

    fn count_scanned(&mut self, context: &Context, rows: u64) {
        self.rows_uncounted -= rows;
        context.plan.counters.rows_scanned.fetch_add(rows, Relaxed);
    }

    fn hand_out(
        &mut self,
        context: &Context,
        rows: Selection,
        mut arrays: Vec<ArrayRef>,
    ) -> Window {
        let query = context.query();
        self.prefetcher.before_reading(context, &self.group.rows, &rows);
        self.rows_wanted = self.rows_wanted.saturating_sub(rows.len() as u64);
        context.plan.log_matches(&self.group, rows.len());
        if query.options.row_numbers.is_some() {
            let group_start = query.footer().row_groups()[self.group.number].first_row;
            arrays.push(row_numbers(group_start, &rows));
        }
        // A window with no arrays must weigh something too, or any number of them could wait.
        let array_bytes: usize = arrays.iter().map(|array| array.get_buffer_memory_size()).sum();
        let bytes = size_of::<Window>() + array_bytes;
        let decoded = PartialBatch { rows: rows.len(), fields: self.fields.clone(), arrays, bytes };
        Window { rows, decoded }
    }
}

/// The chunks of the filter columns that `group` still needs, by those columns' numbers.
fn tested_chunks(context: &Context, group: &RowGroupPlan, pages: &PageMap) -> Result<ChunkSet> {
    let query = context.query();
    let numbers = query.filter.numbers_with_host(&group.predicate);
    let nodes = numbers.into_iter().map(|number| (number, &query.filter.columns()[number].node));
    ChunkSet::new(query, group.number, pages, nodes)
}

/// Those of `rows` that are in `window`, which starts and ends with one of them.
fn selection(rows: &RangeSet, window: Range<u64>) -> Selection {
    let has_gaps = rows.within(window.clone()).nth(1).is_some();
    if has_gaps {
        Selection::masked(window.start, &masks::of_rows(window.clone(), rows.within(window)))
    } else {
        Selection::range(window.start, (window.end - window.start) as usize)
    }
}

fn row_numbers(group_start: u64, rows: &Selection) -> ArrayRef {
    let Range { start, end } = rows.span();
    let number = |row: u64| group_start.wrapping_add(row) as i64;
    let mut numbers = Vec::with_capacity(rows.len());
    match rows.mask() {
        Some(mask) => mask.for_each_one(|position| numbers.push(number(start + position as u64))),
        None => numbers.extend((start..end).map(number)),
    }
    Arc::new(Int64Array::from(numbers))
}
