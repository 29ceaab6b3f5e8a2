//! What a filter skips, in the words that `lamella explain` uses.

use std::collections::BTreeSet;
use std::ops::Range;

use lamella::{Filter, GroupReport};
use lamella_inspect::Inspector;
use serde::Serialize;

use super::damage::{Obstacle, scan_what_is_readable};
use super::lists::Field;
use super::query::Query;
use crate::error::Result;

#[derive(Serialize)]
pub(super) struct FilterReport<'a> {
    rows_returned: u64,
    bytes_read: u64,
    pages_decoded: u64,
    /// What the filter was probably meant to say.
    hint: Option<String>,
    /// The leaves that are tested.
    columns: Vec<&'a Field>,
    row_groups: Vec<RowGroupOutcome>,
    /// How many leaves were not read, since they need keys.
    columns_without_keys: usize,
    /// Why other columns, or some row groups, were not read.
    obstacles: Vec<Obstacle>,
}

#[derive(Serialize)]
struct RowGroupOutcome {
    row_group: usize,
    rows: u64,
    rows_left: Vec<Range<u64>>,
    rows_matched: u64,
    steps: Vec<PrunerOutcome>,
}

#[derive(Serialize)]
struct PrunerOutcome {
    pruner: String,
    rows_skipped: u64,
    /// A column, and what the pruner made of its condition.
    findings: Vec<[String; 2]>,
}

pub(super) fn explain<'a>(
    inspector: &Inspector,
    fields: &'a [Field],
    query: &Query,
) -> Result<FilterReport<'a>> {
    let file = inspector.file();
    let filter: Filter = query.filter.parse()?;
    let without_keys = BTreeSet::from_iter(inspector.overview().columns_without_keys);
    let top_fields = file.footer().schema().root().children().map(|field| field.column_range());
    let readable = top_fields.filter(|leaves| without_keys.range(leaves.clone()).next().is_none());
    let (report, obstacles) = scan_what_is_readable(file, readable.flatten().collect(), |scan| {
        scan.filter(filter.clone()).explain()
    })?;

    let steps = report.row_groups.iter().flat_map(|group| &group.steps);
    let findings = steps.flat_map(|step| &step.findings);
    let tested: BTreeSet<_> = findings.map(|finding| &finding.column).collect();
    let is_tested = |field: &&Field| field.column.is_some() && tested.contains(&field.path);
    Ok(FilterReport {
        rows_returned: report.rows_returned,
        bytes_read: report.bytes_read,
        pages_decoded: report.pages_decoded,
        hint: filter.hint(),
        columns: fields.iter().filter(is_tested).collect(),
        row_groups: report.row_groups.into_iter().map(RowGroupOutcome::from).collect(),
        columns_without_keys: without_keys.len(),
        obstacles,
    })
}

impl From<GroupReport> for RowGroupOutcome {
    fn from(report: GroupReport) -> Self {
        let steps = report.steps.into_iter().map(|step| {
            let findings = step.findings.into_iter();
            PrunerOutcome {
                pruner: step.pruner.to_string(),
                rows_skipped: step.rows_skipped,
                findings: findings.map(|it| [it.column, it.outcome.to_string()]).collect(),
            }
        });
        Self {
            row_group: report.row_group,
            rows: report.rows,
            rows_left: report.rows_left,
            rows_matched: report.rows_matched,
            steps: steps.collect(),
        }
    }
}

/// A filter that suits the first column that can be read.
pub(super) fn example(inspector: &Inspector) -> Option<String> {
    let schema = inspector.file().footer().schema();
    let summaries = (0..schema.num_columns()).flat_map(|column| inspector.column_summary(column));
    let summary = summaries.into_iter().find(|summary| !summary.needs_key)?;
    let leaf = schema.column(summary.column);
    let path = leaf.path();

    let least = summary.statistics.min.filter(|_| leaf.max_repetition() == 0);
    let Some(least) = least.filter(|least| !least.text.ends_with('…')) else {
        return Some(format!("{} IS NOT NULL", identifier(path[0])));
    };
    let name = Vec::from_iter(path.iter().map(|name| identifier(name))).join(".");
    let is_bytes = summary.logical_type.is_none() && summary.physical_type.contains("BYTE_ARRAY");
    let literal = match least.text {
        digits if is_bytes => format!("X'{digits}'"),
        number if least.number.is_some() && number.parse::<f64>().is_ok() => number,
        text => format!("'{}'", text.replace('\'', "''")),
    };
    let equality = format!("{name} = {literal}");
    let arrow_schema = inspector.file().arrow_schema().ok()?;
    let is_valid = equality.parse::<Filter>().is_ok_and(|it| it.bind(&arrow_schema).is_ok());
    Some(if is_valid { equality } else { format!("{} IS NOT NULL", quoted(path[0])) })
}

/// One name of a path, in quotes unless SQL reads it as it is.
fn identifier(name: &str) -> String {
    let is_word = name.starts_with(char::is_alphabetic)
        && name.chars().all(|character| character.is_alphanumeric() || character == '_');
    let as_filter = |name: &str| format!("{name} IS NULL").parse::<Filter>().ok();
    // A word such as `true` parses, but as something else.
    if is_word && as_filter(name).is_some_and(|bare| Some(bare) == as_filter(&quoted(name))) {
        return name.into();
    }
    quoted(name)
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
