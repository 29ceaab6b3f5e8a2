//! One row group as the pruners see it, and the first of them: the footer's statistics.

use std::cell::OnceCell;

use lamella_file_metadata::{ColumnChunk, ColumnMetaData};
use lamella_predicate::{Condition, Leaf};

use super::answers::{Answer, Unusable};
use super::row_group::RowGroupPlan;
use crate::query::Query;
use crate::ranges::RangeSet;
use crate::report::Pruner;

/// A row group while it is being pruned.
pub(crate) struct Pruning<'a> {
    pub(crate) plan: RowGroupPlan,
    pub(super) chunks: FilterChunks<'a>,
}

/// The footer's entries for the filter's columns in one row group, each decoded at most once.
pub(super) struct FilterChunks<'a> {
    pub(super) query: &'a Query,
    pub(super) row_group: usize,
    /// All the rows of the row group.
    pub(super) rows: u64,
    entries: Vec<OnceCell<Result<Box<ChunkEntry<'a>>, Unusable>>>,
}

/// What the footer says of the chunk that a condition tests.
pub(super) struct ChunkEntry<'a> {
    /// The number of the leaf column.
    pub(super) column: usize,
    pub(super) leaf: &'a Leaf,
    pub(super) chunk: ColumnChunk<'a>,
    pub(super) meta: ColumnMetaData<'a>,
}

/// Whether every row passes a condition, or none does. `None` if that depends on the row.
pub(super) type Verdict = Result<Option<bool>, Unusable>;

impl<'a> Pruning<'a> {
    pub(crate) fn new(query: &'a Query, plan: RowGroupPlan) -> Self {
        let chunks = FilterChunks {
            query,
            row_group: plan.number,
            rows: query.rows_in(plan.number),
            entries: query.filter.columns().iter().map(|_| OnceCell::new()).collect(),
        };
        Self { plan, chunks }
    }

    pub(crate) fn by_statistics(&mut self) {
        self.ask(Pruner::Statistics, |chunks, condition| {
            let ChunkEntry { leaf, meta, .. } = chunks.entry(condition)?;
            let summary = leaf.chunk(meta, chunks.rows);
            match (condition.judge(&summary), summary.doubt) {
                (None, Some(doubt)) if condition.needs_values() => Err(doubt.into()),
                (verdict, _) => Ok(verdict),
            }
        });
    }

    /// Gives `pruner` its turn, if it has one: each condition that `judge` settles is dropped.
    pub(super) fn ask(
        &mut self,
        pruner: Pruner,
        mut judge: impl FnMut(&FilterChunks<'a>, &Condition) -> Verdict,
    ) {
        let query = self.chunks.query;
        if !query.uses(pruner) || !self.plan.is_undecided() {
            return;
        }
        let mut answers = Vec::new();
        self.plan.predicate = self.plan.predicate.simplify(&mut |condition| {
            let verdict = judge(&self.chunks, condition);
            let settled = verdict.as_ref().ok().copied().flatten();
            let answer = match verdict {
                Ok(Some(passes)) => Answer::Settled { passes },
                Ok(None) => Answer::Undecided,
                Err(reason) => Answer::Unusable(reason),
            };
            answers.push((query.filter.number_of(condition), answer));
            settled
        });
        let is_hopeless = self.plan.predicate.as_constant() == Some(false);
        let no_rows = is_hopeless.then(RangeSet::default);
        self.plan.record_turn(pruner, no_rows.as_ref(), answers);
    }
}

impl<'a> FilterChunks<'a> {
    pub(super) fn entry(&self, condition: &Condition) -> Result<&ChunkEntry<'a>, Unusable> {
        let number = self.query.filter.number_of(condition);
        let entry = self.entries[number].get_or_init(|| self.decode(number));
        entry.as_deref().map_err(Unusable::clone)
    }

    fn decode(&self, number: usize) -> Result<Box<ChunkEntry<'a>>, Unusable> {
        let query = self.query;
        let Some((column, leaf)) = &query.filter.columns()[number].leaf else {
            return Err(Unusable::Because("it is not a leaf column"));
        };
        let chunk = query.footer().column_chunk(self.row_group, *column);
        let mut chunk = chunk.map_err(Unusable::damaged)?;
        let is_readable =
            chunk.crypto_metadata.is_none() || query.file.chunk(self.row_group, *column).is_ok();
        match chunk.meta_data.take() {
            Some(meta) if is_readable => {
                Ok(Box::new(ChunkEntry { column: *column, leaf, chunk, meta }))
            }
            _ => Err(Unusable::Because("it is encrypted, and its key is missing")),
        }
    }
}
