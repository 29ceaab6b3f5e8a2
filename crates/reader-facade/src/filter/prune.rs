//! Ruling out row groups and pages before any is read.
//!
//! Reads come in rounds, each announced whole, so that a remote file costs a round trip for each
//! round and not for each row group.

use std::cell::OnceCell;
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
    let uses = |pruner| plan.options.pruners.contains(&pruner);
    // The splits that are still in question.
    let mut open = Vec::new();
    for split in &mut splits {
        (split.predicate, split.report) = (binding.predicate.clone(), start_report(plan, split));
        let group = Group::of(plan, binding, split);
        if uses(Pruner::Statistics) && split.is_open() {
            group.ask(Pruner::Statistics, split, |condition| group.by_statistics(condition));
        }
        open.extend(split.is_open().then_some((group, split)));
    }
    let few = open.len() <= FEW;
    let indexes = |open: &[(Group, &mut Split)]| -> Vec<Range<u64>> {
        let ranges = open.iter().flat_map(|(group, split)| index::ranges(group, split, few));
        if uses(Pruner::PageIndex) { ranges.collect() } else { Vec::new() }
    };
    if uses(Pruner::BloomFilter) {
        let along = if few { indexes(&open) } else { Vec::new() };
        bloom::prune(plan, &mut open, along)?;
        open.retain(|(_, split)| split.is_open());
    }
    if uses(Pruner::PageIndex) {
        plan.meter.announce(indexes(&open));
        open.iter_mut().try_for_each(|(group, split)| index::prune(group, split))?;
    }
    splits.retain(|split| split.predicate.as_constant() != Some(false));
    Ok(splits)
}

/// Returns the report's position.
fn start_report(plan: &Plan, split: &Split) -> usize {
    let mut reports = plan.reports();
    let rows = split.rows.count();
    let rows_left = split.rows.ranges().into();
    reports.push(GroupReport { row_group: split.row_group, rows, rows_left, ..Default::default() });
    reports.len() - 1
}

/// One row group, as the pruners see it.
pub(super) struct Group<'a> {
    pub(super) plan: &'a Plan,
    pub(super) binding: &'a Binding,
    pub(super) number: usize,
    pub(super) rows: u64,
    /// For each column of the binding, once a pruner has asked.
    described: Vec<OnceCell<Result<Box<Described<'a>>, Outcome>>>,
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
        let described = (0..binding.num_columns()).map(|_| OnceCell::new()).collect();
        Self { plan, binding, number: split.row_group, rows, described }
    }

    pub(super) fn describe(&self, condition: &Condition) -> Result<&Described<'a>, Outcome> {
        let number = self.binding.number(condition);
        let described = self.described[number].get_or_init(|| self.decode(number).map(Box::new));
        described.as_deref().map_err(Outcome::clone)
    }

    fn decode(&self, number: usize) -> Result<Described<'a>, Outcome> {
        let tested = self.binding.column(number);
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
        let before = split.rows.count();
        let report = &mut self.plan.reports()[split.report];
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
        let summary = leaf.chunk(meta, self.rows);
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
    let start = u64::try_from(offset?).ok()?;
    let len = u64::try_from(len?).ok()?;
    (start > 0 && len > 0 && start + len <= plan.file.source().len()).then_some(start..start + len)
}
