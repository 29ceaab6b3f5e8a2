//! Ruling out row groups and pages before any is read.
//!
//! Reads come in rounds, each announced whole, so that a remote file costs a round trip for each
//! round and not for each row group.

use std::ops::Range;

use lamella_file_metadata::{ColumnChunk, ColumnMetaData};
use lamella_predicate::{Condition, Leaf, Predicate};

use super::{Binding, Finding, GroupReport, Outcome, Pruner, RowRanges, Step, bloom, index};
use crate::Result;
use crate::plan::{Plan, Split};

/// For up to this many row groups, fetching every index at once beats another round trip.
const FEW: usize = 4;

/// Narrows the plan's splits, drops those that are left empty, and starts the reports.
pub(crate) fn prune(plan: &Plan, mut splits: Vec<Split>) -> Result<Vec<Split>> {
    let Some(binding) = &plan.binding else { return Ok(splits) };
    for split in &mut splits {
        let (mut reports, rows) = (plan.reports(), split.rows.count());
        (split.predicate, split.report) = (binding.predicate.clone(), reports.len());
        let rows_left = split.rows.ranges().into();
        reports.push(GroupReport {
            row_group: split.row_group,
            rows,
            rows_left,
            ..Default::default()
        });
    }
    let uses = |pruner| plan.options.pruners.contains(&pruner);
    if uses(Pruner::Statistics) {
        for split in open(&mut splits) {
            let group = Group::of(plan, binding, split);
            group.ask(Pruner::Statistics, split, |condition| group.by_statistics(condition));
        }
    }
    let few = open(&mut splits).count() <= FEW;
    let indexes = |splits: &mut [Split]| -> Vec<Range<u64>> {
        let ranges = open(splits)
            .flat_map(|split| index::ranges(&Group::of(plan, binding, split), split, few));
        if uses(Pruner::PageIndex) { ranges.collect() } else { Vec::new() }
    };
    if uses(Pruner::BloomFilter) {
        let along = if few { indexes(&mut splits) } else { Vec::new() };
        bloom::prune(plan, binding, open(&mut splits).collect(), along)?;
    }
    if uses(Pruner::PageIndex) {
        plan.meter.announce(indexes(&mut splits));
        open(&mut splits)
            .try_for_each(|split| index::prune(&Group::of(plan, binding, split), split))?;
    }
    splits.retain(|split| split.predicate.as_constant() != Some(false));
    Ok(splits)
}

/// The splits that are still in question.
fn open(splits: &mut [Split]) -> impl Iterator<Item = &mut Split> {
    splits.iter_mut().filter(|split| split.predicate.as_constant().is_none())
}

/// One row group, as the pruners see it.
pub(super) struct Group<'a> {
    pub(super) plan: &'a Plan,
    pub(super) binding: &'a Binding,
    pub(super) number: usize,
    pub(super) rows: u64,
}

/// What the footer says of the chunk that a condition tests.
pub(super) struct Described<'a> {
    pub(super) column: usize,
    pub(super) leaf: &'a Leaf,
    pub(super) chunk: ColumnChunk<'a>,
    pub(super) meta: ColumnMetaData<'a>,
}

impl<'a> Group<'a> {
    pub(super) fn of(plan: &'a Plan, binding: &'a Binding, split: &Split) -> Self {
        let rows = plan.file.footer().row_groups()[split.row_group].num_rows;
        Self { plan, binding, number: split.row_group, rows }
    }

    pub(super) fn describe(&self, condition: &Condition) -> Result<Described<'a>, Outcome> {
        let tested = self.binding.column(self.binding.number(condition));
        let (column, leaf) =
            tested.leaf.as_ref().ok_or_else(|| Outcome::unusable("it is not a leaf column"))?;
        let mut chunk = self
            .plan
            .file
            .footer()
            .column_chunk(self.number, *column)
            .map_err(Outcome::unusable)?;
        let meta = chunk.meta_data.take().filter(|_| {
            chunk.crypto_metadata.is_none() || self.plan.file.chunk(self.number, *column).is_ok()
        });
        Ok(Described {
            column: *column,
            leaf,
            meta: meta
                .ok_or_else(|| Outcome::unusable("it is encrypted, and its key is missing"))?,
            chunk,
        })
    }

    /// Drops from the split's predicate each condition that `judge` settles, and reports it.
    pub(super) fn ask(
        &self,
        pruner: Pruner,
        split: &mut Split,
        mut judge: impl FnMut(&Condition) -> Result<Option<bool>, Outcome>,
    ) {
        let mut findings = Vec::new();
        split.predicate = split.predicate.simplify(&mut |condition| {
            let outcome = judge(condition).map_or_else(|reason| reason, Outcome::of);
            let verdict = outcome.verdict();
            findings.push(Finding::new(condition, outcome));
            verdict
        });
        let none = (split.predicate.as_constant() == Some(false)).then(RowRanges::default);
        self.narrow(pruner, split, none.as_ref(), findings);
    }

    /// Reports a step that leaves the split only `rows`, or else all that it has.
    pub(super) fn narrow(
        &self,
        pruner: Pruner,
        split: &mut Split,
        rows: Option<&RowRanges>,
        findings: Vec<Finding>,
    ) {
        let (before, report) = (split.rows.count(), &mut self.plan.reports()[split.report]);
        if let Some(rows) = rows {
            split.rows = split.rows.intersection(rows);
            report.rows_left = split.rows.ranges().into();
        }
        if split.rows.is_empty() {
            split.predicate = Predicate::constant(false);
        }
        report.steps.push(Step { pruner, rows_skipped: before - split.rows.count(), findings });
    }

    fn by_statistics(&self, condition: &Condition) -> Result<Option<bool>, Outcome> {
        let Described { leaf, meta, .. } = self.describe(condition)?;
        let summary = leaf.chunk(&meta, self.rows);
        match (condition.judge(&summary), summary.doubt) {
            (None, Some(doubt)) if condition.needs_values() => Err(Outcome::unusable(doubt)),
            (verdict, _) => Ok(verdict),
        }
    }
}

/// The bytes that the footer gives for an index or a filter, if they are within the file.
pub(super) fn stated_range(
    plan: &Plan,
    offset: Option<i64>,
    len: Option<i32>,
) -> Option<Range<u64>> {
    let (start, len) = (u64::try_from(offset?).ok()?, u64::try_from(len?).ok()?);
    (start > 0 && len > 0 && start + len <= plan.file.source().len()).then_some(start..start + len)
}
