//! Testing the rows of one row group, a window at a time.
//!
//! The filter is applied in stages, and a stage's columns are decoded only for the rows that earlier
//! stages have left.

use std::ops::Range;
use std::time::Instant;

use arrow_array::{Array, ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_buffer::BooleanBuffer;
use arrow_schema::ArrowError;
use lamella_column_reader::Workspace;
use lamella_predicate::{Condition, Predicate};

use super::chunk_set::ChunkSet;
use super::column_group::pages_to_offer;
use super::context::Context;
use super::filter_reader::{DecodedRows, FilterReader};
use super::masks;
use super::stage::{Stage, Test};
use crate::error::{ErrorKind, Result};
use crate::prune::{Pruning, by_dictionaries};
use crate::query::{HostTest, Query};

pub(super) struct RowFilter {
    /// A place for each filter column, filled for those that this row group still needs.
    readers: Vec<Option<FilterReader>>,
    stages: Vec<Stage>,
    /// The first row of the window.
    first_row: u64,
    /// What is left of the window, with its first rows at the end. There is more than one part only
    /// where a column's values did not fit one batch.
    parts: Vec<Candidates>,
}

/// Some rows of the window on their way through the stages.
#[derive(Clone)]
struct Candidates {
    /// A bit for each row of the window.
    rows: BooleanBuffer,
    next_stage: usize,
    /// A place for each filter column, filled once it has been read for these rows.
    decoded: Vec<Option<DecodedRows>>,
}

/// Rows that have passed every stage.
pub(super) struct Matches {
    pub(super) first_row: u64,
    /// A bit for each row from `first_row` on.
    pub(super) rows: BooleanBuffer,
    /// Their values in the [`returned_fields`](RowFilter::returned_fields).
    pub(super) arrays: Vec<ArrayRef>,
}

impl RowFilter {
    /// Opens the `tested` chunks, and drops from the group's predicate what dictionaries settle.
    pub(super) fn open(
        context: &Context,
        group: &mut Pruning<'_>,
        tested: &ChunkSet,
        returned: &ChunkSet,
        workspace: &mut Workspace,
    ) -> Result<Self> {
        let query = context.query();
        let filter = &query.filter;
        let mut conditions = vec![Vec::new(); filter.columns().len()];
        for condition in group.plan.predicate.conditions() {
            conditions[filter.number_of(condition)].push(condition);
        }
        let mut readers = Vec::with_capacity(conditions.len());
        for (number, column) in filter.columns().iter().enumerate() {
            let chunks = match (tested.leaves_of(number), column.returned_as) {
                ([], _) => None,
                (_, Some(field)) => Some(returned.with_budgets(returned.leaves_of(field))),
                (leaves, None) => Some(tested.with_budgets(leaves)),
            };
            let open = |chunks| FilterReader::new(context, column, chunks, &conditions[number]);
            readers.push(chunks.map(open).transpose()?);
        }
        by_dictionaries(group, |condition| {
            let reader = opened(&mut readers, filter.number_of(condition));
            reader.test_dictionary(query, condition, workspace)
        })?;

        let stages = stages(query, &group.plan.predicate, tested);
        let mut is_needed = vec![false; readers.len()];
        for &number in stages.iter().flat_map(|stage| &stage.columns) {
            is_needed[number] = true;
        }
        for (reader, is_needed) in readers.iter_mut().zip(is_needed) {
            reader.take_if(|_| !is_needed);
        }
        Ok(Self { readers, stages, first_row: 0, parts: Vec::new() })
    }

    /// Says that every row of the row group will be tested. One thread does that, so idle threads
    /// may load the pages of the first stage for it.
    pub(super) fn expect_every_row(&mut self, threads: usize) {
        Stage::sort(&mut self.stages);
        let Some(Stage { columns, .. }) = self.stages.first() else { return };
        let Some(depth) = pages_to_offer(1.0 / columns.len() as f64, threads) else { return };
        for &number in columns {
            opened(&mut self.readers, number).share_pages(depth);
        }
    }

    /// The positions of the returned fields that are decoded here, and so by no column group.
    pub(super) fn returned_fields(&self, query: &Query) -> Vec<usize> {
        let columns = query.filter.columns().iter().zip(&self.readers);
        let read = columns.filter(|(_, reader)| reader.is_some());
        read.filter_map(|(column, _)| column.returned_as).collect()
    }

    /// Whether the last window has been seen to its end.
    pub(super) fn is_idle(&self) -> bool {
        self.parts.is_empty()
    }

    /// Begins a `window`, of whose rows those in `ranges` are tested.
    pub(super) fn start(&mut self, window: Range<u64>, ranges: impl Iterator<Item = Range<u64>>) {
        Stage::sort(&mut self.stages);
        self.first_row = window.start;
        self.parts.push(Candidates {
            rows: masks::of_rows(window, ranges),
            next_stage: 0,
            decoded: vec![None; self.readers.len()],
        });
    }

    /// Takes the next part of the window through the stages, and returns at most `limit` matches.
    pub(super) fn advance(
        &mut self,
        query: &Query,
        limit: usize,
        workspace: &mut Workspace,
    ) -> Result<Option<Matches>> {
        let Some(mut part) = self.parts.pop() else { return Ok(None) };
        match self.run_stages(query, &mut part, workspace) {
            Ok(0) => Ok(None),
            Ok(count) => self.finish(query, part, count, limit).map(Some),
            Err(error) => {
                // If the error is only that bytes are missing, the next call goes on from here.
                self.parts.push(part);
                Err(error)
            }
        }
    }

    /// Returns how many rows of `part` are left.
    fn run_stages(
        &mut self,
        query: &Query,
        part: &mut Candidates,
        workspace: &mut Workspace,
    ) -> Result<usize> {
        // A single stage needs no clock, and WebAssembly may have none.
        let is_timed = self.stages.len() > 1 && cfg!(not(target_family = "wasm"));
        let mut count = masks::count(&part.rows);
        while count > 0 && part.next_stage < self.stages.len() {
            let began = is_timed.then(Instant::now);
            self.decode_columns(query, part, workspace)?;
            let stage = &mut self.stages[part.next_stage];
            part.rows = match &stage.test {
                Test::Filter(predicate) => narrow(predicate, &part.rows, &mut |condition| {
                    let number = query.filter.number_of(condition);
                    opened(&mut self.readers, number).test(query, condition, part.column(number))
                })?,
                Test::Host(position) => ask_host(query, &query.filter.host_tests[*position], part)?,
            };
            let rows_left = masks::count(&part.rows);
            if let Some(began) = began {
                stage.record(began.elapsed(), part.rows.len(), count, rows_left);
            }
            count = rows_left;
            part.next_stage += 1;
        }
        Ok(count)
    }

    /// Decodes what the next stage of `part` needs. Rows that do not fit become a part of their own.
    fn decode_columns(
        &mut self,
        query: &Query,
        part: &mut Candidates,
        workspace: &mut Workspace,
    ) -> Result<()> {
        for &number in &self.stages[part.next_stage].columns {
            if part.decoded[number].is_some() {
                continue;
            }
            let column = &query.filter.columns()[number];
            let reader = opened(&mut self.readers, number);
            let (decoded, rest) =
                reader.read(query, column, self.first_row, &part.rows, workspace)?;
            if let Some(rows) = rest {
                self.parts.push(Candidates { rows, ..part.clone() });
                part.rows = decoded.rows.clone();
            }
            part.decoded[number] = Some(decoded);
        }
        Ok(())
    }

    /// The first of the `count` rows of `part`: at most `limit`, and no more than fit a batch.
    fn finish(
        &mut self,
        query: &Query,
        mut part: Candidates,
        mut count: usize,
        limit: usize,
    ) -> Result<Matches> {
        let columns = self.readers.iter().zip(&part.decoded);
        let fitting = columns.filter_map(|(reader, decoded)| {
            Some(reader.as_ref()?.rows_that_fit(decoded.as_ref()?))
        });
        let most = fitting.fold(limit, usize::min);
        if count > most {
            let (now, later) = masks::split(&part.rows, most);
            self.parts.push(Candidates { rows: later, ..part.clone() });
            part.rows = now;
            count = most;
        }
        let mut arrays = Vec::new();
        for (column, decoded) in query.filter.columns().iter().zip(part.decoded) {
            if let Some(decoded) = decoded
                && column.returned_as.is_some()
            {
                let array = decoded.into_array(&part.rows, count, column.node.field.data_type());
                arrays.push(array.map_err(|error| query.column_error(error))?);
            }
        }
        Ok(Matches { first_row: self.first_row, rows: part.rows, arrays })
    }
}

impl Candidates {
    fn column(&self, number: usize) -> &DecodedRows {
        self.decoded[number].as_ref().expect("a stage's columns are decoded before its test")
    }
}

fn opened(readers: &mut [Option<FilterReader>], number: usize) -> &mut FilterReader {
    readers[number].as_mut().expect("each column that is tested has a reader")
}

fn stages(query: &Query, predicate: &Predicate, tested: &ChunkSet) -> Vec<Stage> {
    let stage = |test, columns: Vec<usize>| {
        let row_bytes = columns.iter().map(|&number| tested.page_bytes_per_row(number)).sum();
        Stage::new(test, columns, row_bytes)
    };
    let parts = match predicate {
        Predicate::And(parts) => &parts[..],
        whole => std::slice::from_ref(whole),
    };
    let mut stages = Vec::new();
    for part in parts {
        stages.push(stage(Test::Filter(part.clone()), query.filter.numbers_of(part)));
    }
    for (position, test) in query.filter.host_tests.iter().enumerate() {
        stages.push(stage(Test::Host(position), test.columns.clone()));
    }
    stages
}

/// Those of `rows` that pass `predicate`, where `test` gives the rows that pass a condition.
fn narrow(
    predicate: &Predicate,
    rows: &BooleanBuffer,
    test: &mut impl FnMut(&Condition) -> Result<BooleanBuffer>,
) -> Result<BooleanBuffer> {
    match predicate {
        Predicate::Condition(condition) => Ok(rows & &test(condition)?),
        Predicate::And(parts) => {
            parts.iter().try_fold(rows.clone(), |rows, part| narrow(part, &rows, test))
        }
        Predicate::Or(parts) => {
            let mut passed = BooleanBuffer::new_unset(rows.len());
            for part in parts {
                passed = &passed | &narrow(part, rows, test)?;
            }
            Ok(passed)
        }
    }
}

/// Those rows of `part` that pass a host's predicate.
fn ask_host(query: &Query, test: &HostTest, part: &Candidates) -> Result<BooleanBuffer> {
    let count = masks::count(&part.rows);
    let mut arrays = Vec::with_capacity(test.columns.len());
    for (&number, field) in test.columns.iter().zip(test.schema.fields()) {
        let array = part.column(number).clone().into_array(&part.rows, count, field.data_type());
        arrays.push(array.map_err(|error| query.column_error(error))?);
    }
    let options = RecordBatchOptions::new().with_row_count(Some(count));
    let batch = RecordBatch::try_new_with_options(test.schema.clone(), arrays, &options)?;

    let answers = test.predicate.evaluate(&batch).map_err(ErrorKind::HostPredicate)?;
    if answers.len() != count {
        let cause = format!("a predicate gave {} answers for {count} rows", answers.len());
        return Err(ErrorKind::HostPredicate(ArrowError::InvalidArgumentError(cause)).into());
    }
    let passes = match answers.nulls() {
        Some(nulls) => answers.values() & nulls.inner(),
        None => answers.values().clone(),
    };
    Ok(masks::scatter(passes, &part.rows))
}
