//! What a filter skips, in the words that `lamella explain` uses.

use std::collections::BTreeSet;
use std::ops::Range;

use lamella::{GroupReport, ParquetFile};
use serde::Serialize;

use super::Query;
use super::lists::Field;
use crate::error::Result;

#[derive(Serialize)]
pub(super) struct Explanation<'a> {
    rows_returned: u64,
    bytes_read: u64,
    pages_decoded: u64,
    /// The leaves that are tested.
    columns: Vec<&'a Field>,
    row_groups: Vec<Group>,
}

#[derive(Serialize)]
struct Group {
    row_group: usize,
    rows: u64,
    rows_left: Vec<Range<u64>>,
    rows_matched: u64,
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    pruner: String,
    rows_skipped: u64,
    /// A column, and what the pruner made of its condition.
    findings: Vec<[String; 2]>,
}

pub(super) fn explain<'a>(
    file: &ParquetFile,
    fields: &'a [Field],
    query: &Query,
) -> Result<Explanation<'a>> {
    let report = file.scan().filter(query.filter.parse()?).explain()?;
    let steps = report.row_groups.iter().flat_map(|group| &group.steps);
    let tested: BTreeSet<_> = steps.flat_map(|step| &step.findings).map(|it| &it.column).collect();
    Ok(Explanation {
        rows_returned: report.rows_returned,
        bytes_read: report.bytes_read,
        pages_decoded: report.pages_decoded,
        columns: fields.iter().filter(|it| it.is_leaf() && tested.contains(&it.path)).collect(),
        row_groups: report.row_groups.into_iter().map(Group::from).collect(),
    })
}

impl From<GroupReport> for Group {
    fn from(
        GroupReport { row_group, rows, rows_left, rows_matched, steps, .. }: GroupReport,
    ) -> Self {
        let steps = steps.into_iter().map(|step| Step {
            pruner: step.pruner.to_string(),
            rows_skipped: step.rows_skipped,
            findings: step
                .findings
                .into_iter()
                .map(|it| [it.column, it.outcome.to_string()])
                .collect(),
        });
        Self { row_group, rows, rows_left, rows_matched, steps: steps.collect() }
    }
}
